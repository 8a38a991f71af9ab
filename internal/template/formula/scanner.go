package formula

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
)

// A scanner consumes a formula's source and builds its printed form.
type scanner struct {
	// remaining is the unread source. It does not start with white space.
	remaining string
	printed   doc.Expression
	// err is the first error. After it, remaining is empty, so parsing ends.
	err error
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
	s.remaining = ""
}

func (s *scanner) failExpecting(expected string) {
	if s.remaining == "" {
		s.fail("expected %s at the end", expected)
	}
	s.fail("expected %s before %q", expected, s.remaining)
}

// advance consumes length bytes, which print as token, and the white space after them.
func (s *scanner) advance(length int, token doc.ExpressionToken) {
	afterToken := s.remaining[length:]
	s.remaining = strings.TrimLeftFunc(afterToken, unicode.IsSpace)
	s.printed = append(s.printed, token)
	switch space := afterToken[:len(afterToken)-len(s.remaining)]; {
	case strings.Contains(space, "\u00a0"):
		s.printed = append(s.printed, doc.ExpressionToken{Text: "\u00a0"})
	case space != "":
		s.printed = append(s.printed, doc.ExpressionToken{Text: " "})
	}
}

// startsWith reports whether the remaining source starts with text, and not in the middle of a name.
func (s *scanner) startsWith(text string) bool {
	after, found := strings.CutPrefix(s.remaining, text)
	last, _ := utf8.DecodeLastRuneInString(text)
	next, _ := utf8.DecodeRuneInString(after)
	// In "STR x2", the x is an operator.
	return found && (!isNameRune(last) || !isNameRune(next) || text == "x" && unicode.IsDigit(next))
}

// accept consumes the longest of spellings that comes next, and prints the first of them.
func (s *scanner) accept(spellings ...string) bool {
	length := 0
	for _, spelling := range spellings {
		if s.startsWith(spelling) {
			length = max(length, len(spelling))
		}
	}
	if length == 0 {
		return false
	}
	text := spellings[0]
	if 'a' <= text[0] && text[0] <= 'z' { // An operator that prints as a word needs spaces.
		if last := len(s.printed) - 1; last >= 0 && text != "not" && strings.TrimSpace(s.printed[last].Text) != "" {
			text = " " + text
		}
		if next, _ := utf8.DecodeRuneInString(s.remaining[length:]); !unicode.IsSpace(next) {
			text += " "
		}
	}
	s.advance(length, doc.ExpressionToken{Text: text})
	return true
}

func (s *scanner) acceptOperator(operators []operator) (operator, bool) {
	for _, candidate := range operators {
		if s.accept(candidate.spellings...) {
			return candidate, true
		}
	}
	return operator{}, false
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.failExpecting(text)
	}
}

func isNameRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
