// Package numeral finds numbers in text, and writes them in digits and in English.
package numeral

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	units = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tens   = []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	scales = []struct {
		size int
		name string
	}{{1_000_000, "million"}, {1000, "thousand"}, {100, "hundred"}}
	irregularOrdinals = map[string]string{
		"one": "first", "two": "second", "three": "third", "five": "fifth",
		"eight": "eighth", "nine": "ninth", "twelve": "twelfth",
	}
)

// MaxSpelled is the largest number that SpellCardinal accepts.
const MaxSpelled = 999_999_999

// SpellCardinal returns n in English words, such as "one hundred and twenty-one".
func SpellCardinal(n int) string {
	switch {
	case n < 0:
		return "minus " + SpellCardinal(-n)
	case n < 20:
		return units[n]
	case n < 100 && n%10 == 0:
		return tens[n/10-2]
	case n < 100:
		return tens[n/10-2] + "-" + units[n%10]
	}
	scale := scales[0]
	for _, scale = range scales {
		if n >= scale.size {
			break
		}
	}
	words := SpellCardinal(n/scale.size) + " " + scale.name
	switch remainder := n % scale.size; {
	case remainder == 0:
		return words
	case remainder < 100:
		return words + " and " + SpellCardinal(remainder)
	default:
		return words + " " + SpellCardinal(remainder)
	}
}

// SpellOrdinal returns n as an English ordinal, such as "twenty-first".
func SpellOrdinal(n int) string {
	words := SpellCardinal(n)
	lastWordStart := strings.LastIndexAny(words, " -") + 1
	if irregular, ok := irregularOrdinals[words[lastWordStart:]]; ok {
		return words[:lastWordStart] + irregular
	}
	if stem, ok := strings.CutSuffix(words, "y"); ok {
		return stem + "ieth"
	}
	return words + "th"
}

// HasDigit reports whether text holds a digit of any script, or a sign such as ½.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsNumber) }

// ContainsNumber reports whether text contains a digit, or a word that SpellCardinal or SpellOrdinal can return.
func ContainsNumber(text string) bool {
	if HasDigit(text) {
		return true
	}
	for _, token := range Tokenize(strings.ToLower(text)) {
		if IsNumberWord(token) || token == "zero" || token == "one" || getOrdinalWords()[token] {
			return true
		}
	}
	return false
}

var getOrdinalWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{"hundredth": true, "thousandth": true, "millionth": true}
	for n := range 100 {
		set[SpellOrdinal(n)] = true
	}
	return set
})

// HasNumberWord reports whether text holds a number word, as IsNumberWord defines it.
func HasNumberWord(text string) bool {
	for _, token := range Tokenize(text) {
		if IsNumberWord(token) {
			return true
		}
	}
	return false
}

// IsNumberWord reports whether token is an English cardinal from "two" up. "One" is excluded, because it is often a
// pronoun.
func IsNumberWord(token string) bool {
	if len(token) < len("two") || len(token) > len("seventeen") {
		return false
	}
	token = strings.ToLower(token)
	return slices.Contains(units[2:], token) || slices.Contains(tens, token) ||
		token == "hundred" || token == "thousand" || token == "million" || token == "dozen"
}

// Tokenize yields each run of letters and digits, with its byte offset. A point
// or comma between digits stays inside the run: "17.6", "2d6", "1,200kg".
func Tokenize(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, afterDigit := -1, false
		for i, r := range text {
			isInToken := unicode.IsLetter(r) || unicode.IsNumber(r)
			if afterDigit && (r == '.' || r == ',') {
				next, _ := utf8.DecodeRuneInString(text[i+1:])
				isInToken = unicode.IsDigit(next)
			}
			afterDigit = unicode.IsDigit(r)
			if isInToken && start < 0 {
				start = i
			} else if !isInToken && start >= 0 {
				if !yield(start, text[start:i]) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(start, text[start:])
		}
	}
}
