package style

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// TextTransform is a value of text-transform.
type TextTransform uint8

// The TextTransform values.
const (
	NoTextTransform TextTransform = iota
	Uppercase
	Lowercase
	Capitalize
)

// Language returns the element's BCP 47 language tag, in lower case.
func (s *Style) Language() string { return s.matchState.Language }

// Apply changes the case of text, in the language lang, as a browser does. preceding is the earlier text of the
// paragraph, which determines whether text starts a word.
func (t TextTransform) Apply(text string, preceding []byte, lang string) string {
	// Only Turkish and Azerbaijani have their own rules for ASCII letters.
	isSimple := !strings.HasPrefix(lang, "tr") && !strings.HasPrefix(lang, "az") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	switch {
	case t == Uppercase && isSimple:
		return strings.ToUpper(text)
	case t == Uppercase:
		return cases.Upper(language.Make(lang)).String(text)
	case t == Lowercase:
		return cases.Lower(language.Make(lang)).String(text)
	case t == Capitalize:
		return capitalizeWords(text, preceding)
	}
	return text
}

func capitalizeWords(text string, preceding []byte) string {
	previous, size := utf8.DecodeLastRune(preceding)
	beforePrevious, _ := utf8.DecodeLastRune(preceding[:len(preceding)-size])
	return strings.Map(func(r rune) rune {
		continuesWord := unicode.In(previous, unicode.Letter, unicode.Digit, unicode.Mark, unicode.Pc, unicode.Cf) ||
			strings.ContainsRune("'’·", previous) && unicode.In(beforePrevious, unicode.Letter, unicode.Mark)
		if beforePrevious, previous = previous, r; continuesWord {
			return r
		}
		return unicode.ToTitle(r)
	}, text)
}
