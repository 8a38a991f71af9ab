package page

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// marginBox is a box in the margin of a page, with its text.
type marginBox struct {
	*style.Style
	text  string
	align doc.Align
	// area is the space for the box, including its margins.
	area frame.Box
	// maxWidth is the width of the text and its edges and margins, or the specified width.
	maxWidth float64
}

// marginPainter draws the margin boxes of one page.
type marginPainter struct {
	*Template
	layouter  *inline.Layouter
	variables Variables
	items     []frame.Item
}

// DrawMargins returns the running heads, the page number and the other margin boxes. They are all artifacts.
func (t *Template) DrawMargins(layouter *inline.Layouter, variables Variables) []frame.Item {
	p := marginPainter{Template: t, layouter: layouter, variables: variables}
	xs := [4]float64{0, t.BorderBox.X, t.BorderBox.X + t.BorderBox.Width, t.Trim.Width}
	ys := [4]float64{0, t.BorderBox.Y, t.BorderBox.Y + t.BorderBox.Height, t.Trim.Height}
	getCell := func(column, row int) frame.Box {
		return frame.Box{X: xs[column], Y: ys[row], Width: xs[column+1] - xs[column], Height: ys[row+1] - ys[row]}
	}
	for i, edge := range [2]string{"top", "bottom"} {
		row := getCell(1, 2*i)
		boxes := []marginBox{
			p.newBox(edge+"-left", row, doc.AlignLeft), p.newBox(edge+"-center", row, doc.AlignCenter),
			p.newBox(edge+"-right", row, doc.AlignRight),
		}
		distributeRow(boxes, row, t.Style.Size)
		boxes = append(boxes, p.newBox(edge+"-left-corner", getCell(0, 2*i), doc.AlignRight),
			p.newBox(edge+"-right-corner", getCell(2, 2*i), doc.AlignLeft))
		p.drawRow(boxes, i == 0)
	}
	for i, side := range [2]string{"left", "right"} {
		for position, suffix := range [3]string{"-top", "-middle", "-bottom"} {
			if b := p.newBox(side+suffix, getCell(2*i, 1), doc.AlignCenter); b.Style != nil {
				p.drawSideBox(b, style.VerticalAlignTop+style.VerticalAlign(position), i == 0)
			}
		}
	}
	return p.items
}

// newBox returns the margin box with name. Its Style is nil if the page has none.
func (p *marginPainter) newBox(name string, area frame.Box, align doc.Align) marginBox {
	b := marginBox{Style: p.Style.MarginBoxes[name], area: area, align: align}
	if b.Style == nil {
		return b
	}
	b.text = b.Content.Text(p.variables.Evaluate)
	if b.Align != doc.AlignAuto && b.Align != p.Style.Align {
		b.align = b.Align
	}
	if !b.Width.Auto {
		b.maxWidth = b.Width.Resolve(area.Width)
	} else if b.text != "" {
		edges := b.ComputeEdges(area.Width)
		b.maxWidth = p.measureText(b) + edges[style.Left] + edges[style.Right] +
			b.Margin[style.Left].Resolve(area.Width) + b.Margin[style.Right].Resolve(area.Width)
	}
	return b
}

func (p *marginPainter) measureText(b marginBox) float64 {
	const tolerance = 0.01
	_, width := p.layouter.NewPlainParagraph(b.text, b.TextStyle).Measure()
	return width + tolerance
}

// distributeRow divides row among its left, center and right boxes. The center one is centered and complete if
// possible, and the shorter of the others is complete before the longer.
func distributeRow(boxes []marginBox, row frame.Box, gap float64) {
	left, center, right := boxes[0].maxWidth, boxes[1].maxWidth, boxes[2].maxWidth
	shorter := min(left, right, 0.45*row.Width)
	if center > 0 {
		center = max(0, min(center+2*gap, row.Width-shorter))
	}
	start := (row.Width - center) / 2
	switch {
	case center == 0 && left < right:
		start = max(shorter, min(start, row.Width-right-gap))
	case center == 0:
		start = min(row.Width-shorter, max(start, left+gap))
	case start < shorter && left < right:
		start = shorter
	case start < shorter:
		start = row.Width - shorter - center
	}
	boxes[0].area.Width = start
	boxes[1].area.X, boxes[1].area.Width = row.X+start, center
	boxes[2].area.X, boxes[2].area.Width = row.X+start+center, row.Width-start-center
	if longer := &boxes[0]; center == 0 && shorter > 0 {
		if right > left {
			longer = &boxes[2]
		}
		longer.maxWidth = longer.area.Width - gap
	}
}

// computeBounds returns the border box and the content box of b. A specified height is positioned by align.
func (b marginBox) computeBounds(align style.VerticalAlign) (border, content frame.Box) {
	var margins [4]float64
	for side := range margins {
		margins[side] = b.Margin[side].Resolve(b.area.Width)
	}
	border = style.InsetSides(b.area, margins)
	if !b.Height.Auto {
		height := b.Height.Resolve(b.area.Height)
		border.Y, border.Height = border.Y+(border.Height-height)*align.Fraction(), height
	}
	if width := b.Width.Resolve(b.area.Width); !b.Width.Auto && width < border.Width {
		border.X, border.Width = border.X+(border.Width-width)*float64(b.align-doc.AlignLeft)/2, width
	}
	return border, style.InsetSides(border, b.ComputeEdges(b.area.Width))
}

func (b marginBox) getVerticalAlign() style.VerticalAlign {
	return cmp.Or(b.VerticalAlign, style.VerticalAlignMiddle)
}

func (b marginBox) computeBaseline(content frame.Box) float64 {
	return content.Y + (content.Height-b.LineHeight())*b.getVerticalAlign().Fraction() + b.Baseline()
}

// drawRow draws the boxes above or below the text. Those with the same vertical-align share a baseline, and all move
// inward as far as SafeMargin requires and the margin allows.
func (p *marginPainter) drawRow(boxes []marginBox, isTop bool) {
	const ascent, descent, clearance = 0.78, 0.24, 0.6 // ems
	const minTrimDistance = 4
	boxes = slices.DeleteFunc(boxes, func(b marginBox) bool { return b.Style == nil })
	baselines, inward, direction := map[style.VerticalAlign]float64{}, style.VerticalAlignTop, -1.0
	if isTop {
		inward, direction = style.VerticalAlignBottom, 1
	}
	for _, b := range boxes {
		if _, content := b.computeBounds(inward); b.text != "" {
			baselines[b.getVerticalAlign()] = max(baselines[b.getVerticalAlign()], b.computeBaseline(content))
		}
	}
	required, available := 0.0, p.Trim.Height
	for _, b := range boxes {
		if b.text == "" {
			continue
		}
		top, bottom := baselines[b.getVerticalAlign()]-ascent*b.Size, baselines[b.getVerticalAlign()]+descent*b.Size
		paintedTop, paintedBottom := top, bottom
		if border, _ := b.computeBounds(inward); b.HasDecoration() {
			paintedTop, paintedBottom = min(top, border.Y), max(bottom, border.Y+border.Height)
		}
		if isTop {
			required, available = max(required, SafeMargin-top),
				min(available, b.area.Height-paintedBottom-clearance*b.Size)
		} else {
			required = max(required, bottom-p.Trim.Height+SafeMargin)
			available = min(available, paintedTop-b.area.Y-clearance*b.Size)
		}
	}
	shift := max(0, min(required, available))
	if isTop && required-shift > SafeMargin-minTrimDistance {
		return // The margin is too narrow for a running head.
	}
	for _, b := range boxes {
		border, content := b.computeBounds(inward)
		border.Y, content.Y = border.Y+direction*shift, baselines[b.getVerticalAlign()]+direction*shift
		p.drawBox(b, border,
			DrawLine(p.layouter, b.text, b.TextStyle, b.align, content, min(content.Width, b.maxWidth)))
	}
}

// drawSideBox draws b, which is in the left or right margin, in the third of that margin that position selects. The
// text is rotated if writing-mode says so or if it is too wide, and the box grows to fit it. A decorated box without
// margins is a thumb tab: it keeps clear of the text area, and bleeds off the page.
func (p *marginPainter) drawSideBox(b marginBox, position style.VerticalAlign, isLeft bool) {
	const tabGap, tabPadding = 1.2, 1.0 // ems
	innerSide, outerSide := style.Left, style.Right
	if isLeft {
		innerSide, outerSide = outerSide, innerSide
	}
	var gap, bleed [4]float64
	if b.HasDecoration() && b.Margin[innerSide] == (style.Length{}) {
		gap[innerSide] = min(tabGap*p.Style.Cascade().Body.Size, b.area.Width/3)
	}
	b.area = style.InsetSides(b.area, gap)
	if b.HasDecoration() && !b.Width.Auto {
		b.align = map[bool]doc.Align{true: doc.AlignLeft, false: doc.AlignRight}[isLeft]
	}
	side, textWidth, mode := b.area, p.measureText(b), b.WritingMode
	b.area.Height /= 3
	_, content := b.computeBounds(position)
	if mode == style.HorizontalText && textWidth > content.Width {
		mode = map[bool]style.WritingMode{true: style.CounterclockwiseText, false: style.ClockwiseText}[isLeft]
	}
	if mode != style.HorizontalText && b.Height.Auto {
		b.area.Height = min(side.Height, b.area.Height+max(0, textWidth+2*tabPadding*b.Size-content.Height))
	}
	b.area.Y += (side.Height - b.area.Height) * position.Fraction()
	border, content := b.computeBounds(position)
	if touchesEdge := border.X < 0.01 || border.X+border.Width > p.Trim.Width-0.01; touchesEdge {
		bleed[outerSide] = p.Paper.X
	}
	line, transform := mode.Rotate(content)
	line.Y = b.computeBaseline(line)
	align := doc.AlignCenter
	if b.Align != p.Style.Align {
		align = cmp.Or(b.Align, align)
	}
	text := DrawLine(p.layouter, b.text, b.TextStyle, align, line, line.Width)
	if mode == style.HorizontalText {
		for i := range text {
			text[i] = text[i].Translate(content.X, content.Y)
		}
	} else if len(text) > 0 {
		text = []frame.Item{frame.Group{Transform: transform, Items: text}}
	}
	p.drawBox(b, style.InsetSides(border, bleed), text)
}

func (p *marginPainter) drawBox(b marginBox, border frame.Box, text []frame.Item) {
	if border.Width > 0 && border.Height > 0 {
		text = append(b.Draw(border), text...)
	}
	p.items = append(p.items, b.ApplyEffects(border, text)...)
}

// DrawLine draws text as one line of artifacts, aligned in area with its baseline at area.Y. Text that is wider than
// maxWidth is scaled down if that suffices, and otherwise truncated with an ellipsis.
func DrawLine(
	layouter *inline.Layouter, text string, textStyle style.TextStyle, align doc.Align, area frame.Box,
	maxWidth float64,
) (items []frame.Item) {
	const maxBytes = 400 // more than any line holds
	textStyle.Align, textStyle.Justify, textStyle.Hyphenate = doc.AlignLeft, false, false
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	const minScale, tolerance = 0.75, 0.5
	if _, width := layouter.NewPlainParagraph(text, textStyle).Measure(); width > maxWidth &&
		width*minScale < maxWidth {
		textStyle.Size *= maxWidth / (width + tolerance)
	}
	for text != "" && text != "…" && maxWidth > 0 {
		lines := layouter.NewPlainParagraph(text, textStyle).LayoutLines(0, maxWidth, nil)
		if len(lines) > 1 {
			runes := []rune(strings.TrimSuffix(text, "…"))
			text = strings.TrimSpace(string(runes[:min(len(runes)-1, 2*len(runes)/len(lines)*7/8)])) + "…"
			continue
		}
		for _, line := range lines {
			x := area.X + (area.Width-line.Width)*float64(align-doc.AlignLeft)/2
			for _, item := range line.Items {
				items = append(items, item.Translate(x, area.Y-line.Baseline))
			}
		}
		break
	}
	return items
}
