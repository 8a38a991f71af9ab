package linebreak

import (
	"strings"
	"unicode/utf8"
)

// IsNonBreaking reports whether the space between before and after is inside a game expression, such as "2d6 + 4", "11
// (2d6)" or "DC 15".
func IsNonBreaking(previous, after string) bool {
	if previous == "" || after == "" {
		return false
	}
	last, next := previous[len(previous)-1], after[0]
	if isLetter(next) && next != 'd' && next != 'D' && next != 'x' {
		return false
	}
	word := previous[strings.LastIndexByte(previous, ' ')+1:]
	switch {
	case isOperator(word):
		return startsWithNumberOrDice(after) &&
			endsWithNumber(strings.TrimSuffix(previous[:len(previous)-len(word)], " "))
	case last >= 'A' && last <= 'Z':
		return isDigit(next) && isAbbreviation(strings.TrimLeft(word, "(["))
	case !endsWithNumber(previous):
		return false
	case next == '(':
		return startsWithDice(after[1:])
	}
	_, size := utf8.DecodeRuneInString(after)
	rest, spaced := strings.CutPrefix(after[size:], " ")
	return isOperator(after[:size]) && startsWithNumberOrDice(rest) &&
		(spaced || startsWithDice(strings.TrimLeft(word, "([")))
}

func isOperator(word string) bool {
	switch word {
	case "+", "-", "−", "–", "×", "x", "*", "÷", "/", "±":
		return true
	}
	return false
}

func isAbbreviation(word string) bool {
	return len(word) >= 2 && len(word) <= 3 && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

func endsWithNumber(text string) bool {
	text = strings.TrimRight(text, ")%")
	return text != "" && isDigit(text[len(text)-1])
}

func startsWithNumberOrDice(text string) bool {
	return text != "" && isDigit(text[0]) || startsWithDice(text)
}

// startsWithDice also accepts W, the German notation for a die.
func startsWithDice(text string) bool {
	text = strings.TrimLeft(text, "0123456789")
	return len(text) > 1 && strings.IndexByte("dDwW", text[0]) >= 0 &&
		(isDigit(text[1]) || text[1] == '%' || text[1] == 'F')
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
