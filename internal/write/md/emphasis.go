package md

import (
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/write/fragment"
)

// chooseDelimiters gives each emphasis the first delimiter that CommonMark parses correctly in its context: asterisks,
// underscores, or else HTML tags.
func (p *inlineWriter) chooseDelimiters() {
	var enclosing []string
	for i, t := range p.tokens {
		switch t.kind {
		case openingToken:
			opening, closing := p.selectDelimiters(i, enclosing)
			p.tokens[i].value, p.tokens[t.closing].value = opening, closing
			enclosing = append(enclosing, opening)
		case closingToken:
			enclosing = enclosing[:len(enclosing)-1]
		}
	}
}

func (p *inlineWriter) selectDelimiters(i int, enclosing []string) (opening, closing string) {
	formats := p.tokens[i].formats
	candidates := []string{"*", "_"}
	switch {
	case len(formats) > 1:
		candidates = []string{"***"}
	case formats[0] == doc.Strong:
		candidates = []string{"**", "__"}
	case formats[0] == doc.Strike:
		candidates = []string{"~~"}
	}
	for _, delimiter := range candidates {
		if p.canUseDelimiter(delimiter, i, enclosing) {
			return delimiter, delimiter
		}
	}
	for _, format := range formats {
		opening, closing = opening+"<"+fragment.GetFormatTag(format)+">", "</"+fragment.GetFormatTag(format)+">"+closing
	}
	return opening, closing
}

// canUseDelimiter reports whether delimiter would open at token i and close at its closing token, without merging with
// or closing any of enclosing.
func (p *inlineWriter) canUseDelimiter(delimiter string, i int, enclosing []string) bool {
	end := p.tokens[i].closing
	if end == i+1 || !isFlanking(delimiter, p.getRuneBefore(i), p.getRuneAfter(i)) ||
		!isFlanking(delimiter, p.getRuneAfter(end), p.getRuneBefore(end)) {
		return false
	}
	first := p.getRuneAfter(i)
	if strings.ContainsRune(")]", first) || delimiter[0] == '_' && isPunctuation(first) &&
		(delimiter != "_" || first != '.') || strings.ContainsRune(")]%", p.getRuneBefore(i)) {
		return false // It could be parsed as a fill-in blank, or as arithmetic.
	}
	last, next := p.getRuneBefore(end), p.getRuneAfter(end)
	if strings.ContainsRune(")]%", last) && isWordRune(next) || len(delimiter) == 1 && next == '(' {
		return false
	}
	mergesWith := func(j int) bool {
		return 0 <= j && j < len(p.tokens) && p.tokens[j].kind != textToken &&
			strings.HasPrefix(p.tokens[j].value, delimiter[:1])
	}
	// Delimiter runs of lengths 1 and 2 never pair inside a word.
	mayClose := !unicode.IsSpace(p.getRuneBefore(i)) && slices.ContainsFunc(enclosing, func(outer string) bool {
		return outer[0] == delimiter[0] && (len(outer)+len(delimiter) != 3 || isPunctuation(p.getRuneAfter(i)))
	})
	return !mergesWith(i-1) && !mergesWith(end+1) && !mayClose
}

// isFlanking applies CommonMark's flanking rule to the runes outer and inner on either side of delimiter.
func isFlanking(delimiter string, outer, inner rune) bool {
	if unicode.IsSpace(inner) {
		return false
	}
	// Beside a digit or between capitals, a delimiter could be parsed as arithmetic.
	if isWordRune(outer) && (unicode.IsNumber(outer) || unicode.IsNumber(inner) ||
		unicode.IsUpper(outer) && unicode.IsUpper(inner)) {
		return false
	}
	// GitHub and newer parsers disagree on whether a symbol is punctuation, so neither is relied on.
	return unicode.IsSpace(outer) || unicode.IsPunct(outer) || outer < unicode.MaxASCII && isPunctuation(outer) ||
		delimiter[0] != '_' && !isPunctuation(inner)
}

func isPunctuation(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
