package source

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capitalize returns text with a capital first letter.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToTitle(first)) + text[size:]
}

// UnescapePath undoes percent-encoding. A path that has a bare %, as "100% off.md" does, stays as it is.
func UnescapePath(escaped string) string {
	if decoded, err := url.PathUnescape(escaped); err == nil {
		return decoded
	}
	return escaped
}

// MakeContinuationPrefix returns the indentation that continues a line starting with markers, its list and quote
// markers.
func MakeContinuationPrefix(markers string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markers)
}
