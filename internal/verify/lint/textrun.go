package lint

import (
	"sort"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// textRun is a run of prose without its markup, and where each part came from.
type textRun struct {
	text     string
	segments []segment
	// lastOffset is the previous argument of getPos, and runeCount the characters before it in its segment. They keep
	// getPos linear over a long paragraph.
	lastOffset, runeCount int
}

type segment struct {
	start  int
	source *doc.Text
}

// flattenText returns the text of inlines, with "|" in place of code, struck-out text and images, and without
// superscripts.
func flattenText(inlines []doc.Inline) *textRun {
	var (
		p    textRun
		text strings.Builder
		add  func([]doc.Inline)
	)
	add = func(inlines []doc.Inline) {
		for _, inline := range inlines {
			switch n := inline.(type) {
			case *doc.Text:
				p.segments = append(p.segments, segment{text.Len(), n})
				text.WriteString(n.Value)
			case *doc.LineBreak:
				text.WriteByte(' ')
			case *doc.Link:
				add(n.Inlines)
			case *doc.Span:
				add(n.Inlines)
			case *doc.Term:
				add(n.Inlines)
			case *doc.Code, *doc.Image:
				text.WriteByte('|')
			case *doc.Styled:
				if n.Format == doc.Strike {
					text.WriteByte('|')
				} else if n.Format != doc.Superscript {
					add(n.Inlines)
				}
			}
		}
	}
	add(inlines)
	p.text = text.String()
	return &p
}

// getPos returns the source position of the text at offset.
func (p *textRun) getPos(offset int) diag.Pos {
	at := p.segments[max(sort.Search(len(p.segments), func(i int) bool { return p.segments[i].start > offset })-1, 0)]
	if at.source.Figure.IsPrinted() || offset < at.start {
		return at.source.Pos
	}
	if p.lastOffset <= at.start || p.lastOffset > offset {
		p.lastOffset, p.runeCount = at.start, 0
	}
	p.runeCount += utf8.RuneCountInString(p.text[p.lastOffset:offset])
	p.lastOffset = offset
	return at.source.Pos.Right(p.runeCount)
}

func containsAny(inlines []doc.Inline, characters string) bool {
	for inline := range doc.Inlines(inlines) {
		if text, ok := inline.(*doc.Text); ok && strings.ContainsAny(text.Value, characters) {
			return true
		}
	}
	return false
}
