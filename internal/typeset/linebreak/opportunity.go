package linebreak

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// SoftHyphen marks where an author allows a word to be hyphenated.
const SoftHyphen = "\u00AD"

// Segment is text that no line may break inside, and the break after it.
type Segment struct {
	// Start and End bound the printed text in bytes, and Next is the Start of
	// the following segment. From End to Next are the spaces, soft hyphen or
	// newline that vanish at a break.
	Start, End, Next int
	// Space says that spaces follow the text.
	Space bool
	// Hyphen says that a soft hyphen follows it.
	Hyphen bool
	// Mandatory says that a newline follows it.
	Mandatory bool
}

// Segments splits text at each line break opportunity of UAX #14, with three exceptions: a numeric range such as 11–20
// is not split, an em dash stays with the word on its left, and Thai has its own rules. text should be a whole
// paragraph, since a style change is not a break opportunity. A segment may contain spaces, such as a no-break space or
// the one in "quoi ?".
func Segments(text string) iter.Seq[Segment] {
	return func(yield func(Segment) bool) {
		for start := 0; start < len(text); {
			if end, next, ok := matchPlainWord(text, start); ok {
				if !yield(Segment{Start: start, End: end, Next: next, Space: next > end}) {
					return
				}
				start = next
				continue
			}
			next := start + measureFirstSegment(text[start:])
			for start < next {
				end := start + findThaiBreak(text[start:next])
				if !yield(newSegment(text, start, end)) {
					return
				}
				start = end
			}
		}
	}
}

// matchPlainWord is a fast path for an ASCII word, with any closing punctuation, that another such word follows.
func matchPlainWord(text string, start int) (end, next int, ok bool) {
	end = start
	for end < len(text) && isAlphanumeric(text[end]) {
		end++
	}
	if end == start {
		return 0, 0, false
	}
	for end < len(text) && text[end] != ' ' && strings.IndexByte(".,;:!?)", text[end]) >= 0 {
		end++
	}
	next = end
	for next < len(text) && text[next] == ' ' {
		next++
	}
	return end, next, next == len(text) || next > end && isAlphanumeric(text[next])
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// measureFirstSegment returns the length of the first segment, by the full rules.
func measureFirstSegment(text string) int {
	rest, state := text, -1
	for {
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if !isInsideRange(segment, rest) && !isBeforeDash(segment, rest) {
			return len(text) - len(rest)
		}
	}
}

func isInsideRange(previous, after string) bool {
	low, ok := strings.CutSuffix(previous, "–")
	last, _ := utf8.DecodeLastRuneInString(low)
	first, _ := utf8.DecodeRuneInString(after)
	return ok && unicode.IsDigit(last) && unicode.IsDigit(first)
}

func isBeforeDash(previous, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(previous)
	return strings.HasPrefix(after, "—") && !unicode.IsSpace(last)
}

func newSegment(text string, start, next int) Segment {
	raw := text[start:next]
	line := strings.TrimRight(raw, "\n\v\f\r\u0085\u2028\u2029")
	words := strings.TrimRight(line, " ")
	printed := strings.TrimRight(words, SoftHyphen)
	return Segment{
		Start:     start,
		End:       start + len(printed),
		Next:      next,
		Space:     len(words) < len(line),
		Hyphen:    len(printed) < len(words) && len(words) == len(raw) && next < len(text),
		Mandatory: len(line) < len(raw),
	}
}

// Characters splits text into grapheme clusters, between which a word that is wider than its line is broken.
func Characters(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, state := text, -1; rest != ""; {
			var character string
			character, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
			if !yield(character) {
				return
			}
		}
	}
}
