package font

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	classes "golang.org/x/text/unicode/bidi"
)

// BidiRun is a part of a paragraph that has one direction.
type BidiRun struct {
	// End is the byte offset of its end.
	End int
	// Level is the embedding level: even for left-to-right text and odd for right-to-left text.
	Level uint8
}

// SplitBidiRuns applies the Unicode bidirectional algorithm (UAX #9) to text. It returns nil if all of text is
// left-to-right. The base direction is that of the book, unless every letter has the opposite direction.
func SplitBidiRuns(text string, bookRightToLeft bool) (bidiRuns []BidiRun, rightToLeft bool) {
	if text == "" || !bookRightToLeft && !mayContainRightToLeft(text) {
		return nil, false
	}
	runes := []rune(text)
	var hasLeftToRight, hasRightToLeft bool
	for _, r := range runes {
		class, _ := classes.LookupRune(r)
		hasLeftToRight = hasLeftToRight || class.Class() == classes.L
		hasRightToLeft = hasRightToLeft || class.Class() == classes.R || class.Class() == classes.AL
	}
	base := bidi.LeftToRight
	if rightToLeft = hasRightToLeft && !hasLeftToRight ||
		bookRightToLeft && hasRightToLeft == hasLeftToRight; rightToLeft {
		base = bidi.RightToLeft
	} else if !hasRightToLeft {
		return nil, false
	}
	var paragraph bidi.Paragraph
	runs, end := paragraph.Segment(maskDiceNotation(runes), base), 0
	add := func(part []rune, level bidi.Level) {
		if len(part) > 0 {
			end += len(string(part))
			bidiRuns = append(bidiRuns, BidiRun{end, uint8(level)})
		}
	}
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		part := runes[run.Start:run.End]
		if run.Level == 2 && !rightToLeft {
			// The library merges a number that belongs to the preceding right-to-left run into the following run.
			n := measureNumber(part)
			add(part[:n], 2)
			part, run.Level = part[n:], 0
		}
		add(part, run.Level)
	}
	bidiRuns[len(bidiRuns)-1].End = len(text)
	return bidiRuns, rightToLeft
}

// mayContainRightToLeft looks at the first bytes of characters, which is far faster than decoding them.
func mayContainRightToLeft(text string) bool {
	for i := range len(text) {
		if c := text[i]; c >= 0xD6 && (c <= 0xE0 || c >= 0xEF) {
			return true
		}
	}
	return false
}

// maskDiceNotation returns a copy of text with substitute characters, so that the algorithm neither separates the 2 of
// "2d6" from its d nor moves the sign of "+2" to the right.
func maskDiceNotation(text []rune) []rune {
	runes := slices.Clone(text)
	for i, r := range slices.Backward(text) {
		var next rune
		if i+1 < len(runes) {
			next = runes[i+1]
		}
		switch class, _ := classes.LookupRune(r); {
		case class.Class() == classes.B:
			runes[i] = '\t' // the library stops at a new paragraph
		case r >= '0' && r <= '9' && next < utf8.RuneSelf && unicode.IsLetter(next):
			runes[i] = next
		case (r == '+' || r == '-' || r == '−' || r == '±') && i+1 < len(text) && unicode.IsDigit(text[i+1]) &&
			(i == 0 || text[i-1] == ' ' || text[i-1] == '('):
			runes[i] = next
		}
	}
	return runes
}

// measureNumber returns the length of the number, such as "1,250" or "50%", at the start of text.
func measureNumber(text []rune) (length int) {
	for i, r := range text {
		switch class, _ := classes.LookupRune(r); class.Class() {
		case classes.EN, classes.AN, classes.ET:
			length = i + 1
		case classes.CS, classes.ES:
		default:
			return length
		}
	}
	return length
}

// Reorder converts parts from logical order to visual order, from left to right.
func Reorder[T any](parts []T, level func(T) uint8) {
	var highest uint8
	for _, part := range parts {
		highest = max(highest, level(part))
	}
	for ; highest > 0; highest-- {
		for start := 0; start < len(parts); start++ {
			end := start
			for end < len(parts) && level(parts[end]) >= highest {
				end++
			}
			slices.Reverse(parts[start:end])
			start = end
		}
	}
}
