package doc

import "golang.org/x/text/language"

// The text directions, as HTML's dir attribute names them.
const (
	LeftToRight = "ltr"
	RightToLeft = "rtl"
)

// Direction returns the text direction of the book's language.
func (b *Book) Direction() string {
	script, _ := language.Make(b.Lang).Script()
	switch script.String() {
	case "Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm":
		return RightToLeft
	}
	return LeftToRight
}
