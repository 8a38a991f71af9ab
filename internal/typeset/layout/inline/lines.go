package inline

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/linebreak"
	"rulebook/internal/typeset/style"
)

// hairline is the thickness of an underline, in ems.
const hairline = 0.055

// lineBuilder draws the lines of a paragraph, one at a time.
type lineBuilder struct {
	measurer
	element *frame.Element
	// words backs the words of every line.
	words []*font.Word
	// runs are those of the current line in logical order, and visualOrder has them from left to right.
	runs        []run
	visualOrder []*run
}

// lineBounds is the space for one line, and how the line fills it.
type lineBounds struct {
	x, width float64
	align    doc.Align
	// wraps is set if the line ends for lack of space, and mayShrink unless it is too wide to be closed up.
	wraps, mayShrink bool
}

// LayoutLines breaks the paragraph into lines between x and x+width, as the content of element. insets shorten the
// first lines.
func (p *Paragraph) LayoutLines(x, width float64, element *frame.Element, insets ...Inset) []Line {
	l := p.layouter
	breaks, minWidth := p.findBreaks(width, insets)
	b := &l.lineBuilder
	b.measurer, b.element = measurer{Paragraph: p, maxWidth: minWidth}, element
	b.words = make([]*font.Word, 0, len(l.shaped.words)+max(len(breaks)-1, 0))
	lines := make([]Line, len(breaks))
	var lineEnds []int
	for i, broken := range breaks {
		start, end := l.itemOffsets[broken.Start], l.itemOffsets[broken.End]
		bounds := lineBounds{x: x, width: width, align: p.getAlignment(len(breaks))}
		if bounds.mayShrink = !broken.Overfull || broken.Ratio != 0; i < len(insets) {
			bounds.x, bounds.width = x+insets[i].Left, width-insets[i].Left-insets[i].Right
		}
		var isHyphenated, isContinued bool
		if broken.End < len(l.items) {
			isHyphenated, bounds.wraps = l.items[broken.End].Flagged, l.items[broken.End].Cost != linebreak.Forced
			isContinued = bounds.wraps && p.text[end] != ' '
		}
		b.collectRuns(start, end, isHyphenated, isContinued)
		var deferred []frame.Item
		if slices.ContainsFunc(b.runs, func(r run) bool { return r.pageReference != nil }) {
			deferred = b.deferLine(bounds)
		}
		if lines[i] = b.drawLine(bounds); deferred != nil {
			lines[i].Items = deferred
		}
		if lines[i].Hyphenated, lines[i].Wraps = isHyphenated, bounds.wraps; len(p.markers) > 0 {
			lineEnds = append(lineEnds, end)
		}
	}
	return l.attachMarkers(p.markers, lines, lineEnds, x, element)
}

// attachMarkers adds each of markers to its line. It must come last, because a footnote reuses the layouter's buffers.
func (l *Layouter) attachMarkers(
	markers []marker, lines []Line, lineEnds []int, x float64, parent *frame.Element,
) []Line {
	if len(lines) == 0 && len(markers) > 0 {
		lines = []Line{{}}
	}
	i := 0
	for _, m := range markers {
		for i+1 < len(lines) && m.offset >= lineEnds[i] {
			i++
		}
		if reference, ok := m.value.(*doc.NoteRef); !ok {
			lines[i].Items = append(lines[i].Items, fragment.Marker{X: x, Value: m.value})
		} else if footnote := l.References.LayoutFootnote(reference, parent); footnote != nil {
			lines[i].Footnotes = append(lines[i].Footnotes, footnote)
		}
	}
	return lines
}

// drawLine positions the current runs within bounds, and draws them.
func (b *lineBuilder) drawLine(bounds lineBounds) Line {
	line := Line{Width: b.justify(bounds), Baseline: b.style.Baseline()}
	b.positionRuns(bounds.x + (bounds.width-line.Width)*float64(max(bounds.align, doc.AlignLeft)-doc.AlignLeft)/2)
	descent := b.style.LineHeight() - line.Baseline
	for i := range b.runs {
		switch s := b.runs[i].span; {
		case s.image != nil:
			_, height := b.computeImageSize(s.image)
			line.Baseline = max(line.Baseline, height-b.computeImageDescent(height))
		case s.field != nil && s.field.Lines > 1:
			descent = max(descent, float64(s.field.Lines)*b.style.LineHeight()-b.style.Baseline())
		case s.decorated != nil && s.decorated.Height.Points > b.style.LineHeight():
			top, height := s.computeDecorationExtent()
			line.Baseline, descent = max(line.Baseline, -top), max(descent, top+height)
		}
	}
	line.Height, line.Items = line.Baseline+descent, make([]frame.Item, 0, len(b.runs))
	b.drawDecorations(&line)
	for i := range b.runs {
		b.drawRun(&line, &b.runs[i])
	}
	return line
}

// computeDecorationExtent returns the top of the border box of s.decorated relative to the baseline, and its height.
func (s *span) computeDecorationExtent() (top, height float64) {
	const ascent, descent = 0.85, 0.24 // ems
	edges := s.decorated.ComputeEdges(0)
	top = -s.baselineShift - ascent*s.size - edges[style.Top]
	height = (ascent+descent)*s.size + edges[style.Top] + edges[style.Bottom]
	if specified := s.decorated.Height.Points; specified > 0 {
		return top + (height-specified)/2, specified
	}
	return top, height
}

// drawDecorations draws the backgrounds and borders of the inline elements on line.
func (b *lineBuilder) drawDecorations(line *Line) {
	var bounds frame.Box
	for i := range b.runs {
		r := &b.runs[i]
		if r.decorated == nil {
			continue
		}
		top, height := r.computeDecorationExtent()
		bounds = bounds.Union(frame.Box{X: r.text.X, Y: line.Baseline + top, Width: r.width, Height: height})
		if i+1 == len(b.runs) || b.runs[i+1].decorated != r.decorated {
			line.Items, bounds = append(line.Items, r.decorated.Draw(bounds)...), frame.Box{}
		}
	}
}

func (b *lineBuilder) drawRun(line *Line, r *run) {
	const strikeHeight, underlineHeight = 0.29, -0.11 // ems above the baseline
	text := r.text
	text.Y, text.Element = line.Baseline-r.baselineShift, b.getSpanElement(r.span)
	area := frame.Box{X: text.X, Width: r.width, Height: line.Height}
	switch {
	case r.field != nil:
		line.Items = append(line.Items, b.drawField(r.span, area, text.Y)...)
		return
	case r.isPadding:
		return
	case r.image != nil:
		line.Items = append(line.Items, b.drawImage(r.image, text.X, line.Baseline, text.Element)...)
	default:
		line.Items = append(line.Items, text)
	}
	if r.strike {
		line.Items = append(line.Items, r.drawRule(area, text.Y-strikeHeight*r.size))
	}
	if r.underline {
		line.Items = append(line.Items, r.drawRule(area, text.Y-underlineHeight*r.size))
	}
	if r.link != nil && text.Element != nil {
		line.addLinkArea(r.link, text.Element, area)
	}
}

// drawRule returns a hairline across area at y, in the color of s.
func (s *span) drawRule(area frame.Box, y float64) frame.Rect {
	area.Y, area.Height = y, hairline*s.size
	return frame.Rect{Box: area, Style: frame.ShapeStyle{Filled: true, Fill: s.color, Transparency: s.transparency}}
}
