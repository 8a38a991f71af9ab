package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
)

// punctuationSpacer adds the non-breaking spaces of French punctuation to one run of text.
type punctuationSpacer struct {
	// isCanadian is set for Canadian French, which has no space before ; ! or ? unless the author types one.
	isCanadian bool
	// last is the previous rune, or 0 at the start.
	last rune
}

// spaceChapterPunctuation must run after the headings have their ids, so that it changes no anchor.
func spaceChapterPunctuation(l locale.Locale, chapter *doc.Chapter) {
	if !l.SpacesPunctuation() {
		return
	}
	chapter.Title = doc.Plain(spacePunctuation(l, []doc.Inline{&doc.Text{Value: chapter.Title}}))
	for block := range chapter.AllBlocks() {
		for _, textRun := range doc.TextRunSlots(block) {
			*textRun = spacePunctuation(l, *textRun)
		}
	}
}

func spacePunctuation(l locale.Locale, inlines []doc.Inline) []doc.Inline {
	if !l.SpacesPunctuation() {
		return inlines
	}
	return (&punctuationSpacer{isCanadian: strings.HasSuffix(l.Lang, "-CA")}).spaceInlines(inlines)
}

func (s *punctuationSpacer) spaceInlines(inlines []doc.Inline) (spaced []doc.Inline) {
	for i, inline := range inlines {
		next := findFirstRune(inlines[i+1:])
		switch n := inline.(type) {
		case *doc.Text:
			spaced = append(spaced, s.spaceText(n, next)...)
			continue
		case *doc.LineBreak:
			if space := getSpaceBetween(s.last, next); space != "" && !n.Hard {
				inline = &doc.Text{Value: space}
			}
			s.last = ' '
		case *doc.Styled, *doc.Span, *doc.Term:
			*doc.InlineSlot(n) = s.spaceInlines(doc.ChildInlines(n))
		case *doc.Link:
			if doc.Plain(n.Inlines) != n.URL {
				n.Inlines = s.spaceInlines(n.Inlines)
			}
		default:
			s.last = ')'
		}
		spaced = append(spaced, inline)
	}
	return spaced
}

// spaceText splits text after each space that it inserts, so that the other runes keep their positions.
func (s *punctuationSpacer) spaceText(text *doc.Text, after rune) (pieces []doc.Inline) {
	runes := append([]rune(text.Value), after)
	var piece strings.Builder
	start := 0
	flush := func(end int) {
		pos := text.Pos
		if !text.Figure.IsPrinted() {
			pos = pos.Right(start)
		}
		pieces, start = append(pieces, &doc.Text{Value: piece.String(), Pos: pos, Figure: text.Figure}), end
		piece.Reset()
	}
	for i, r := range runes[:len(runes)-1] {
		if space := getSpaceBetween(s.last, runes[i+1]); r == ' ' && space != "" {
			r, _ = utf8.DecodeRuneInString(space)
		} else if s.needsSpace(r, runes[i+1]) {
			piece.WriteString(getSpaceBetween(s.last, r))
			flush(i)
		}
		piece.WriteRune(r)
		s.last = r
	}
	flush(len(runes) - 1)
	return pieces
}

// needsSpace reports whether a space is missing before r. It is not after a digit, as in 12:30 and d6!, or in a word.
func (s *punctuationSpacer) needsSpace(r, next rune) bool {
	switch {
	case unicode.IsSpace(r) || unicode.IsSpace(s.last) || s.last == 0:
		return false
	case s.last == '«' || r == '»':
		return true
	case r != ':' && (s.isCanadian || !strings.ContainsRune(";!?", r)):
		return false
	}
	endsClause := next == 0 || unicode.IsSpace(next) || strings.ContainsRune("»”!?…", next)
	return endsClause && (unicode.IsLetter(s.last) || strings.ContainsRune(")]»”%…", s.last))
}

// getSpaceBetween returns the non-breaking space that belongs between two runes, or "".
func getSpaceBetween(before, after rune) string {
	switch {
	case before == '«' || after == '»' || after == ':':
		return locale.NoBreakSpace
	case strings.ContainsRune(";!?%", after):
		return locale.NarrowNoBreakSpace
	}
	return ""
}

func findFirstRune(inlines []doc.Inline) rune {
	for inline := range doc.Inlines(inlines) {
		switch n := inline.(type) {
		case *doc.Text:
			r, _ := utf8.DecodeRuneInString(n.Value)
			return r
		case *doc.LineBreak:
			return ' '
		case *doc.Code, *doc.Image:
			return '('
		}
	}
	return 0
}
