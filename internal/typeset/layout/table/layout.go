package table

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// Fractions of the page height.
const (
	// maxUnbrokenTable is the tallest table that is never split.
	maxUnbrokenTable = 1.0 / 3
	// maxUnbrokenRow is the tallest row that is never split, and the tallest header that is repeated.
	maxUnbrokenRow = 1.0 / 3
	// splitPenalty is the penalty of a break in a table that would fit in one column.
	splitPenalty = 0.14
	// deferralCost is the cost of moving a spanning table after the text that follows it.
	deferralCost = 0.08
)

// layout returns the fragments of the table, as the content of element. continued marks its repeated header.
func (g *grid) layout(element *frame.Element, continued string) []*fragment.Fragment {
	c, s := g.c, g.source.Style
	edges := s.ComputeEdges(c.Width)
	decoration := &fragment.Decoration{Width: edges[style.Left] + g.width + edges[style.Right]}
	decoration.X, decoration.Draw = g.computeX(decoration.Width), s.Draw
	g.x = decoration.X + edges[style.Left]

	var caption, head []*fragment.Fragment
	children := elementCursor{parent: element}
	if len(g.source.Caption) > 0 && !g.captionStyle.Hidden {
		text := g.layouter.NewParagraph(g.source.Caption, g.captionStyle.TextStyle)
		caption = layoutCaption(text, g.captionStyle, decoration, children.next(frame.RoleCaption))
	}
	head = []*fragment.Fragment{{Height: edges[style.Top]}}
	headCount := len(g.source.Head)
	if headCount == len(g.rows) { // PDF/UA allows no head without a body.
		head = append(head, g.layoutSection(children.next(frame.RoleTableBody), true)...)
	} else if headCount > 0 {
		head = append(head, g.layoutSection(children.next(frame.RoleTableHead), true)...)
	}
	body := g.layoutSection(children.next(frame.RoleTableBody), false)
	bottom := &fragment.Fragment{Height: edges[style.Bottom], Penalty: fragment.KeepWithPreviousPenalty}
	fragments := slices.Concat(caption, head, body, []*fragment.Fragment{bottom})
	for i, f := range fragments {
		if f.IsContinuation = i > 0; i >= len(caption) {
			f.Decoration = decoration
		}
	}
	fragment.KeepTogether(fragments[:len(caption)+len(head)+1], fragment.KeepWithPreviousPenalty)

	height := fragment.SumHeights(fragments)
	fitsOnPage := height <= c.Page.Height
	isUnbroken := c.Page.IsDense || height <= maxUnbrokenTable*c.Page.Height ||
		(g.source.IsForm() || s.BreakInside == style.AvoidBreak) && fitsOnPage
	if len(body) > 1 {
		g.setRowPenalties(body, isUnbroken, fitsOnPage)
		header := g.newRepeatedHeader(head, decoration, continued)
		for _, f := range body[1:] {
			f.Header, f.InsetBottom = header, edges[style.Bottom]
		}
	}
	if c.IsSpanning && c.IsRootFlow && !c.Page.IsDense && (isUnbroken || len(caption) > 0 && fitsOnPage) {
		fragment.MakeDeferrable(fragments, deferralCost*c.Page.Height)
	}
	reportSplitOnScreen(fragments, g.source.Pos, c.Page)
	return fragments
}

// computeX returns the left edge of the table's border box, which is width wide.
func (g *grid) computeX(width float64) float64 {
	c, margin := g.c, &g.source.Style.Margin
	switch {
	case c.IsItem:
		return c.Item.X
	case margin[style.Left].Auto && margin[style.Right].Auto:
		return c.X + (c.Width-width)/2
	case margin[style.Left].Auto:
		return c.X + c.Width - width
	}
	return c.X + max(0, margin[style.Left].Resolve(c.Width))
}

// setRowPenalties sets the penalties between the fragments of body. The first or last row is not left alone in a
// column, unless it is as tall as a paragraph.
func (g *grid) setRowPenalties(body []*fragment.Fragment, isUnbroken, fitsOnPage bool) {
	const paragraphLines = 4
	isShort := func(row *fragment.Fragment) bool {
		return isUnbroken || row.Height < paragraphLines*g.cellStyle.LineHeight()
	}
	for i, f := range body[1:] {
		switch {
		case i == 0 && isShort(body[0]), i == len(body)-2 && isShort(f):
			f.RaisePenalty(fragment.WidowOrphanPenalty)
		case isUnbroken:
			f.RaisePenalty(fragment.AvoidPenalty)
		case fitsOnPage:
			f.Penalty += splitPenalty * g.c.Page.Height
		}
	}
}

// layoutCaption lays out text in the style s, above the table that has the decoration table.
func layoutCaption(
	text *inline.Paragraph, s *style.Style, table *fragment.Decoration, element *frame.Element,
) []*fragment.Fragment {
	edges := s.ComputeEdges(table.Width)
	decoration := &fragment.Decoration{X: table.X, Width: table.Width, Draw: s.Draw}
	width := max(table.Width-edges[style.Left]-edges[style.Right], table.Width/2)
	fragments := slices.Concat(
		[]*fragment.Fragment{{Height: edges[style.Top]}},
		inline.NewFragments(text.LayoutLines(table.X+edges[style.Left], width, element), s, 0),
		[]*fragment.Fragment{{Height: edges[style.Bottom]}},
	)
	for _, f := range fragments {
		f.Decoration, f.Baseline = decoration, 0
	}
	return append(fragments, &fragment.Fragment{Height: max(0, s.Margin[style.Bottom].Points)})
}

// newRepeatedHeader returns what precedes the table's rows in later columns: the caption with the text continued, the
// top border, and the header rows. A part that is too tall is omitted.
func (g *grid) newRepeatedHeader(
	head []*fragment.Fragment, decoration *fragment.Decoration, continued string,
) []*fragment.Fragment {
	const maxCaptionLines = 2
	if fragment.SumHeights(head) > maxUnbrokenRow*g.c.Page.Height {
		head = head[:1]
	}
	s := g.source.Style.ComputeChild(style.Element{Tag: "caption", Classes: "continued"})
	if s.Hidden || len(head) == 1 && len(g.source.Caption) == 0 {
		return fragment.Repeat(head)
	}
	text := g.layouter.NewPlainParagraph(doc.Plain(g.source.Caption)+" "+continued, s.TextStyle)
	if text.CountLines(decoration.Width) > maxCaptionLines {
		text = g.layouter.NewPlainParagraph(continued, s.TextStyle)
	}
	return append(layoutCaption(text, s, decoration, nil), fragment.Repeat(head)...)
}
