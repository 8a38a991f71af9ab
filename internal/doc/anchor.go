package doc

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Anchor returns GitHub's anchor for a heading's text. It is "" for text of
// nothing but punctuation.
func Anchor(text string) string {
	if strings.ContainsAny(text, "Σİ") {
		text = cases.Lower(language.Und).String(text) // Of all letters, only these two are not lowered one for one.
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.In(r, unicode.Letter, unicode.Nd, unicode.Nl, unicode.Mark, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// NormalizeAnchor is Anchor with single hyphens, and none at its ends.
func NormalizeAnchor(text string) string {
	return strings.Join(strings.FieldsFunc(Anchor(text), func(r rune) bool { return r == '-' }), "-")
}

// Anchor returns GitHub's anchor for the heading, which ignores images.
func (h *Heading) Anchor() string {
	var words []Inline
	for _, inline := range h.Inlines {
		if _, ok := inline.(*Image); !ok {
			words = append(words, inline)
		}
	}
	return Anchor(Plain(words))
}

// UniqueNames generates unique names, numbering repeats as GitHub numbers anchors: range, range-1, range-2.
type UniqueNames map[string]int

// Reserve returns name or, if it is already reserved, its next unused numbered form.
func (n UniqueNames) Reserve(name string) string {
	unique := name
	for {
		if _, exists := n[unique]; !exists {
			n[unique] = 0
			return unique
		}
		n[name]++
		unique = name + "-" + strconv.Itoa(n[name])
	}
}
