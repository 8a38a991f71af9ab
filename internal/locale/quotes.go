package locale

import "strings"

// The spaces at which no line breaks.
const (
	NoBreakSpace       = "\u00a0"
	NarrowNoBreakSpace = "\u202f"
)

// Quotes are the marks that straight quotes become.
type Quotes struct {
	// Double and Single each hold the opening mark and the closing one.
	Double, Single [2]string
}

// quotes holds the marks for " and then for ', by language or by language and region.
var quotes = map[string]string{
	"ar": "«»“”", "cs": "„“‚‘", "da": "»«›‹", "de": "„“‚‘", "de-CH": "«»‹›", "de-LI": "«»‹›", "el": "«»“”",
	"es": "«»“”", "es-MX": "“”‘’",
	"fa": "«»‹›", "fi": "””’’", "fr": "«»“”", "he": "””’’", "hu": "„”»«", "it": "«»“”", "ja": "「」『』", "nb": "«»‘’",
	"no": "«»‘’",
	"pl": "„”«»", "pt-PT": "«»“”", "ro": "„”«»", "ru": "«»„“", "sk": "„“‚‘", "sv": "””’’", "uk": "«»„“",
	"zh-TW": "「」『』", "zh-HK": "「」『』", "zh-Hant": "「」『』",
}

// Quotes returns the language's quotation marks. French ones bring their spaces.
func (l Locale) Quotes() Quotes {
	marks := "“”‘’"
	if override, ok := lookUp(quotes, l); ok {
		marks = override
	}
	characters := strings.Split(marks, "")
	if l.SpacesPunctuation() {
		characters[0], characters[1] = characters[0]+NoBreakSpace, NoBreakSpace+characters[1]
	}
	return Quotes{[2]string(characters[:2]), [2]string(characters[2:])}
}

// Quote puts text in the language's double quotation marks.
func (l Locale) Quote(text string) string {
	marks := l.Quotes().Double
	return marks[0] + text + marks[1]
}

// SpacesPunctuation reports whether a space stands inside « » and before : ; ! and ?.
func (l Locale) SpacesPunctuation() bool { return l.Language() == "fr" }

// lookUp finds the entry for the longest start of the locale's tag.
func lookUp[T any](table map[string]T, l Locale) (entry T, found bool) {
	for tag := l.Lang; tag != ""; tag = tag[:max(strings.LastIndex(tag, "-"), 0)] {
		if entry, found = table[tag]; found {
			break
		}
	}
	return entry, found
}
