package html

import (
	"net/url"
)

// coverFile is the title page.
const coverFile = "index.html"

// escapePath returns the relative URL of the output file at path. All pages are in one directory, so it is valid from
// each.
func escapePath(path string) string { return (&url.URL{Path: path}).String() }

// appendFragment appends anchor to address as a URL fragment, unless anchor is "".
func appendFragment(address, anchor string) string {
	return address + (&url.URL{Fragment: anchor}).String()
}
