package inline

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/style"
)

// flattener converts a tree of inlines to one string and its spans, in the layouter's buffers.
type flattener struct {
	*Layouter
	style   style.TextStyle
	markers []marker
}

// NewParagraph returns the paragraph of inlines.
func (l *Layouter) NewParagraph(inlines []doc.Inline, textStyle style.TextStyle) *Paragraph {
	f, base := l.newFlattener(textStyle)
	f.addContent(inlines, &textStyle, base)
	return f.finish()
}

// newTemporaryParagraph is NewParagraph without copying the buffers. The result is valid until the next paragraph.
func (l *Layouter) newTemporaryParagraph(inlines []doc.Inline, textStyle style.TextStyle) *Paragraph {
	f, base := l.newFlattener(textStyle)
	f.addContent(inlines, &textStyle, base)
	l.temporary = Paragraph{
		layouter: l, style: textStyle, text: string(l.text), spans: l.spans, sourceOffsets: l.sourceOffsets,
		markers: f.markers,
	}
	return &l.temporary
}

// NewPlainParagraph returns a paragraph of text that has no markup and no source position.
func (l *Layouter) NewPlainParagraph(text string, textStyle style.TextStyle) *Paragraph {
	f, base := l.newFlattener(textStyle)
	f.addProse(text, diag.Pos{}, base)
	return f.finish()
}

// NewGeneratedParagraph returns the paragraph of the content property of a pseudo-element.
func (l *Layouter) NewGeneratedParagraph(content style.Content, textStyle style.TextStyle) *Paragraph {
	f, base := l.newFlattener(textStyle)
	base.isGenerated = true
	f.addContentItems(content, textStyle.Owner, base)
	return f.finish()
}

func (l *Layouter) newFlattener(textStyle style.TextStyle) (flattener, spanStyle) {
	l.text, l.spans, l.sourceOffsets = l.text[:0], l.spans[:0], l.sourceOffsets[:0]
	return flattener{Layouter: l, style: textStyle}, spanStyle{
		size: textStyle.Size, tracking: textStyle.Tracking * textStyle.Size, font: l.GetFont(textStyle),
		color: textStyle.Color, transparency: textStyle.Transparency, shadows: textStyle.TextShadows,
		transform: textStyle.TextTransform, underline: textStyle.Underline, strike: textStyle.Strike,
		noWrap: textStyle.NoWrap,
	}
}

func (f *flattener) finish() *Paragraph {
	return &Paragraph{
		layouter: f.Layouter, style: f.style, text: string(f.text), markers: f.markers,
		spans: slices.Clone(f.spans), sourceOffsets: slices.Clone(f.sourceOffsets),
	}
}

// addContent adds inlines between the ::before and ::after text of textStyle.
func (f *flattener) addContent(inlines []doc.Inline, textStyle *style.TextStyle, current spanStyle) {
	if len(inlines) > 0 {
		f.addPseudoElement(textStyle.Before, current)
		f.addInlines(inlines, textStyle.Owner, current)
		f.addPseudoElement(textStyle.After, current)
	}
}

func (f *flattener) addPseudoElement(s *style.Style, current spanStyle) {
	if s != nil {
		current.isGenerated = true
		f.addElement(s, current, func(inner spanStyle) { f.addContentItems(s.Content, s, inner) })
	}
}

func (f *flattener) addContentItems(content style.Content, s *style.Style, current spanStyle) {
	for i, item := range content {
		if item.Image != nil {
			f.addImage(item.Image, s, current)
		}
		if item.Function == "target-counter" {
			f.addPageLabel(item.Option, current)
			continue
		}
		for line := range strings.Lines(content[i : i+1].Text(s.FormatCounter)) {
			text, hasNewline := strings.CutSuffix(line, "\n")
			if f.addProse(text, diag.Pos{}, current); hasNewline {
				f.addNewline(current)
			}
		}
	}
}

// addElement adds the margins and padding of an inline element with the style s, and between them calls addChildren
// with its span style. Sizes are scaled like the paragraph's own font size.
func (f *flattener) addElement(s *style.Style, current spanStyle, addChildren func(spanStyle)) {
	scale := f.style.Size / f.style.Owner.Size
	current.size, current.baselineShift, current.font = scale*s.Size, scale*s.BaselineShift, f.GetFont(s.TextStyle)
	if s.BaselineShift == 0 {
		current.size = max(current.size, min(s.Cascade().MinFontSize(), f.style.Size))
	}
	current.tracking, current.transform = s.Tracking*current.size, s.TextTransform
	current.color, current.transparency, current.shadows = s.Color, s.Transparency, s.TextShadows
	current.underline, current.strike = s.Underline, s.Strike
	outer := current
	if current.noWrap = s.NoWrap; s.HasDecoration() || s.Height.Points > 0 {
		current.decorated = s
	}
	edges, freeWidth := s.ComputeEdges(0), 0.0
	left, right := scale*edges[style.Left], scale*edges[style.Right]
	if s.Width.Points > 0 {
		freeWidth = max(0, scale*s.Width.Points-left-right-f.measureChildren(addChildren, current))
	}
	freeBefore := freeWidth * float64(max(s.Align, doc.AlignLeft)-doc.AlignLeft) / 2
	f.addPadding(scale*s.Margin[style.Left].Points, outer)
	f.addPadding(left+freeBefore, current)
	addChildren(current)
	f.addPadding(right+freeWidth-freeBefore, current)
	f.addPadding(scale*s.Margin[style.Right].Points, outer)
}

// measureChildren returns the width of the text that addChildren adds, and leaves the buffers unchanged.
func (f *flattener) measureChildren(addChildren func(spanStyle), current spanStyle) (width float64) {
	text, spans, sourceOffsets, markers := f.text, f.spans, f.sourceOffsets, f.markers
	f.text, f.spans, f.sourceOffsets, f.markers = nil, nil, nil, nil
	addChildren(current)
	for _, s := range f.spans {
		spanText := string(f.text[s.start:s.end])
		width += s.face.Width(spanText, s.size) + s.tracking*float64(utf8.RuneCountInString(spanText))
	}
	f.text, f.spans, f.sourceOffsets, f.markers = text, spans, sourceOffsets, markers
	return width
}

func (f *flattener) addInlines(inlines []doc.Inline, parent *style.Style, current spanStyle) {
	var styles []*style.Style
	for i, node := range inlines {
		if anchor := f.References.GetAnchor(node); anchor != nil {
			f.markers = append(f.markers, marker{len(f.text), anchor})
		}
		switch n := node.(type) {
		case *doc.Text:
			f.addProse(n.Value, n.Pos, current)
		case *doc.Field:
			f.addField(n, current)
		case *doc.Term:
			f.markers = append(f.markers, marker{len(f.text), n})
			f.addInlines(n.Inlines, parent, current)
		case *doc.LineBreak:
			if n.Hard {
				f.addNewline(current)
			} else {
				f.addProse(" ", diag.Pos{}, current)
			}
		default:
			if styles == nil {
				styles = parent.ComputeInlines(inlines)
			}
			if !styles[i].Hidden {
				f.addStyledInline(node, styles[i], parent, current)
			}
		}
	}
}

func (f *flattener) addStyledInline(node doc.Inline, s, parent *style.Style, current spanStyle) {
	switch n := node.(type) {
	case *doc.Styled:
		f.addElement(s, current, func(inner spanStyle) { f.addContent(n.Inlines, &s.TextStyle, inner) })
	case *doc.Span:
		f.addElement(s, current, func(inner spanStyle) {
			f.addPseudoElement(s.Before, inner) // An empty span has them too, which is how an icon is made.
			f.addInlines(n.Inlines, s, inner)
			f.addPseudoElement(s.After, inner)
		})
	case *doc.Code:
		current.isCode = true
		f.addElement(s, current, func(inner spanStyle) {
			for _, part := range n.Parts {
				f.addText(part.Value, part.Pos, inner)
			}
		})
	case *doc.Link:
		f.addLink(n, n, s, parent, current)
	case *doc.Image:
		f.addImage(n, parent, current)
	case *doc.NoteRef:
		f.markers, current.noteRef = append(f.markers, marker{len(f.text), n}), n
		f.addElement(s, current, func(inner spanStyle) { f.addText(strconv.Itoa(n.Note.Number), diag.Pos{}, inner) })
	}
}

// addPadding adds empty space at which no line breaks.
func (l *Layouter) addPadding(width float64, current spanStyle) {
	const noBreakSpace = "\u00a0"
	if width > 0 {
		current.isPadding, current.tracking = true, width-current.font.Width(noBreakSpace, current.size)
		l.addText(noBreakSpace, diag.Pos{}, current)
	}
}

func (l *Layouter) addNewline(current spanStyle) {
	l.addPlaceholder("\n", span{spanStyle: current})
}

// addPlaceholder adds s with text that is measured but not drawn.
func (l *Layouter) addPlaceholder(text string, s span) {
	s.start, s.end, s.face = len(l.text), len(l.text)+len(text), s.font.Face()
	l.text, l.spans = append(l.text, text...), append(l.spans, s)
}

// addProse adds text with text-transform applied and spaces collapsed.
func (f *flattener) addProse(text string, pos diag.Pos, current spanStyle) {
	if current.transform != style.NoTextTransform {
		text = current.transform.Apply(text, f.text, f.style.Owner.Language())
	}
	for text != "" {
		if n := len(f.text); n == 0 || f.text[n-1] == ' ' || f.text[n-1] == '\n' {
			trimmed := strings.TrimLeft(text, " \t")
			text, pos = trimmed, pos.Right(len(text)-len(trimmed))
		}
		end := len(text)
		if doubleSpace := strings.Index(text, "  "); doubleSpace >= 0 {
			end = doubleSpace + 1
		}
		f.addText(text[:end], pos, current)
		if end < len(text) {
			pos = pos.After(text[:end])
		}
		text = text[end:]
	}
}

// addText adds text unchanged, in the faces that have its glyphs.
func (l *Layouter) addText(text string, pos diag.Pos, current spanStyle) {
	posOffset := 0
	if pos.File != "" {
		l.sourceOffsets = append(l.sourceOffsets, sourceOffset{len(l.text), pos})
	}
	for run := range current.font.Runs(text) {
		if run.Missing {
			pos, posOffset = pos.After(text[posOffset:run.Offset]), run.Offset
			l.reportMissingGlyph(run, pos)
		}
		start := len(l.text)
		l.text = append(l.text, run.Text...)
		if n := len(l.spans); n > 0 && l.spans[n-1].canExtend(run.Face, current) {
			l.spans[n-1].end = len(l.text)
		} else {
			l.spans = append(l.spans, span{start: start, end: len(l.text), face: run.Face, spanStyle: current})
		}
	}
}

func (s *span) canExtend(face *font.Face, next spanStyle) bool {
	return s.face == face && s.spanStyle == next && !s.isAtomic()
}

// isAtomic reports whether no line may break within s.
func (s *span) isAtomic() bool { return s.image != nil || s.pageReference != nil }
