package source

import "strings"

// A backslash escapes Markdown in prose, but shows in code and raw HTML. So
// each of the 32 ASCII punctuation marks in a printed value is swapped for one
// of Unicode's 32 noncharacters from U+FDD0, which mean nothing to Markdown
// anywhere, and swapped back after parsing.
const (
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	firstMask   = '\uFDD0'
	lastMask    = '\uFDEF'
	// maskPrefix starts the UTF-8 form of every mask.
	maskPrefix = "\xef\xb7"
)

// Mask returns s as one line that Markdown reads as plain text.
func Mask(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case isMask(r):
			return '\uFFFD'
		case r < 0x80:
			if i := strings.IndexByte(punctuation, byte(r)); i >= 0 {
				return firstMask + rune(i)
			}
		}
		return r
	}, s)
}

// Unmask restores the punctuation that Mask hid, one character for one.
func Unmask(s string) string {
	if !strings.Contains(s, maskPrefix) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if isMask(r) {
			return rune(punctuation[r-firstMask])
		}
		return r
	}, s)
}

func isMask(r rune) bool { return firstMask <= r && r <= lastMask }
