package box

import (
	"cmp"
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// ShrinkToFit returns the width of b when it is only as wide as its content, within available.
func (b *Box) ShrinkToFit(c Constraints, available float64) float64 {
	const tolerance = 0.01 // keeps text that was measured to fit from wrapping
	width := b.Measure(c).Max
	if b.Style.Width.Auto && b.Kind != Image {
		width += tolerance
	}
	return min(width, available)
}

// layoutAbsolute lays out b in a containing block of the size of area. It returns the box as one fragment at x = 0,
// and its bounds relative to area.
func (b *Box) layoutAbsolute(area frame.Box, page *Page) (*fragment.Fragment, frame.Box) {
	s, c := b.Style, Constraints{Page: page, Width: area.Width, Height: area.Height, MaxHeight: page.Paper.Height}
	var insets [4]float64
	for side := range insets {
		base := [2]float64{area.Height, area.Width}[side%2]
		insets[side] = s.Inset[side].Resolve(base) + s.Margin[side].Resolve(area.Width)
	}
	available := style.InsetSides(frame.Box{Width: area.Width, Height: area.Height}, insets)
	isSet := func(side int) bool { return !s.Inset[side].Auto }
	bounds := frame.Box{Width: b.ClampWidth(available.Width, area.Width)}
	switch {
	case !s.Width.Auto:
		bounds.Width = b.Measure(c).Max
	case !isSet(style.Left) || !isSet(style.Right):
		bounds.Width = b.ShrinkToFit(c, available.Width)
	}
	if isSet(style.Top) && isSet(style.Bottom) && s.Height.Auto {
		bounds.Height = max(0, available.Height)
	}
	joined := fragment.Join(b.Layout(c.ForItem(0, max(0, bounds.Width), bounds.Height)))
	bounds.Height = joined.Height
	align := func(start, end int, free float64) float64 {
		switch {
		case isSet(start) && isSet(end) && s.Margin[start].Auto && s.Margin[end].Auto:
			return free / 2
		case isSet(end) && !isSet(start):
			return free
		}
		return 0
	}
	bounds.X = available.X + align(style.Left, style.Right, available.Width-bounds.Width)
	bounds.Y = available.Y + align(style.Top, style.Bottom, available.Height-bounds.Height)
	return joined, bounds
}

// placeAbsolutes adds b.Absolutes to fragments, which have the x and width of borderBox. It joins the fragments if they
// fit in a column.
func (b *Box) placeAbsolutes(fragments []*fragment.Fragment, borderBox frame.Box, c Constraints) []*fragment.Fragment {
	borderBox.Height = fragment.SumHeights(fragments)
	var borders [4]float64
	for side := range borders {
		borders[side] = b.Style.Border[side].Width
	}
	paddingBox := style.InsetSides(borderBox, borders)
	backgroundCount := 0
	if borderBox.Height <= c.MaxHeight+fragment.Epsilon {
		backgroundCount = len(b.Style.Draw(borderBox))
		fragments = []*fragment.Fragment{fragment.Join(fragments)}
	}
	first, last := fragments[0], fragments[len(fragments)-1]
	byZIndex := func(a, b *Box) int { return cmp.Compare(a.Style.ZIndex, b.Style.ZIndex) }
	for _, child := range slices.SortedStableFunc(slices.Values(b.Absolutes), byZIndex) {
		joined, bounds := child.layoutAbsolute(paddingBox, c.Page)
		target, y := first, paddingBox.Y+bounds.Y
		if child.Style.Inset[style.Top].Auto && !child.Style.Inset[style.Bottom].Auto {
			target, y = last, y-(borderBox.Height-last.Height)
		}
		var content fragment.Content
		content.Add(joined.Content, paddingBox.X+bounds.X, y)
		index := len(target.Items)
		if child.Style.ZIndex < 0 && target == first {
			index = min(backgroundCount, index)
			backgroundCount += len(content.Items)
		}
		target.Items = slices.Insert(target.Items, index, content.Items...)
		target.Footnotes = append(target.Footnotes, content.Footnotes...)
	}
	return fragments
}

// layoutOnPage returns b, which is positioned on the page, as content relative to its static position.
func (b *Box) layoutOnPage(c Constraints) fragment.Content {
	item := fragment.OutOfFlow{Origin: b.Origin, ZIndex: b.Style.ZIndex, UsesStaticY: true, Pos: b.Pos}
	var joined *fragment.Fragment
	var bounds frame.Box
	if b.Origin == fragment.OuterMargin {
		c = Constraints{Page: c.Page, Width: c.Page.MarginNoteWidth, MaxHeight: c.Page.Height}
		joined, bounds.Width = fragment.Join(b.Layout(c.ForItem(0, c.Width, 0))), c.Width
	} else {
		area := frame.Box{Width: c.Page.Width, Height: c.Page.Height}
		if b.Origin == fragment.Paper {
			area = c.Page.Paper
		}
		inset := b.Style.Inset
		joined, bounds = b.layoutAbsolute(area, c.Page)
		item.UsesStaticX = inset[style.Left].Auto && inset[style.Right].Auto && b.Origin != fragment.Paper
		item.UsesStaticY = inset[style.Top].Auto && inset[style.Bottom].Auto && b.Origin != fragment.Paper
	}
	painted, others := fragment.SplitPainted(joined.Items)
	for _, part := range painted {
		item.Items = append(item.Items, part.Translate(bounds.X, bounds.Y))
	}
	item.Width, item.Height = bounds.Width, joined.Height
	return fragment.Content{Items: append(others, item), Footnotes: joined.Footnotes}
}
