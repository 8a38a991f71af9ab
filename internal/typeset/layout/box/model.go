package box

import (
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

const (
	// maxNarrowingDepth is the nesting depth from which decorated boxes stop narrowing text below MinTextWidth.
	maxNarrowingDepth = 3
	// MaxUnbrokenFraction is the fraction of the page height up to which a box or a section is never split.
	MaxUnbrokenFraction = 0.25
	// LongBoxPenalty is the penalty, in lines, of a break in a taller box.
	LongBoxPenalty = 6
)

// computeEdges returns the border plus padding of each side. A list's formatting context applies its left padding.
func (b *Box) computeEdges(containingWidth float64) [4]float64 {
	edges := b.Style.ComputeEdges(containingWidth)
	if b.Kind == List {
		edges[style.Left] = b.Style.Border[style.Left].Width
	}
	return edges
}

// ClampWidth applies max-width and min-width to the width of the border box.
func (b *Box) ClampWidth(width, containingWidth float64) float64 {
	if !b.Style.MaxWidth.Auto {
		width = min(width, b.Style.MaxWidth.Resolve(containingWidth))
	}
	return max(width, b.Style.MinWidth.Resolve(containingWidth))
}

// ResolveWidth returns the x and the width of the border box of b, which never overflows c on the right.
func (b *Box) ResolveWidth(c Constraints) (x, width float64) {
	if c.IsItem {
		return c.Item.X, c.Item.Width
	}
	s := b.Style
	left, right := s.Margin[style.Left], s.Margin[style.Right]
	available := c.Width - left.Resolve(c.Width) - right.Resolve(c.Width)
	if s.Width.Auto && !c.InFlexOrGrid && available < min(c.Width, b.computeMinWidth(c)) {
		return c.X, c.Width
	}
	width = available
	switch {
	case !s.Width.Auto:
		width = s.Width.Resolve(c.Width)
	case s.StartsVerticalText:
		width = b.MeasureContent(c).Max
	case s.AspectRatio > 0 && s.Height.Points > 0:
		width = s.Height.Points * s.AspectRatio
	}
	x, width = c.X+left.Resolve(c.Width), max(0, min(b.ClampWidth(width, c.Width), available))
	if !c.InFlexOrGrid && (len(b.Children) > 0 || b.Kind == Paragraph || b.Kind == Heading) {
		width = max(width, min(c.Width, s.Size))
	} else if c.InFlexOrGrid {
		edges := b.computeEdges(c.Width)
		width = max(width, edges[style.Left]+edges[style.Right])
	}
	switch {
	case left.Auto && right.Auto:
		x += (available - width) / 2
	case left.Auto:
		x += available - width
	}
	return x, width
}

// computeMinWidth returns the content width below which the horizontal margins and edges of b are dropped.
func (b *Box) computeMinWidth(c Constraints) float64 {
	if b.Kind == Division && c.Depth < maxNarrowingDepth {
		return b.Style.Size
	}
	return MinTextWidth * b.Style.Size
}

// computeHeights returns the minimum height of the border box, and its definite height or 0. A box grows beyond both
// to contain its content.
func (b *Box) computeHeights(c Constraints, width float64) (minimum, definite float64) {
	base := c.Height
	if base == 0 {
		base = c.Page.Height
	}
	if definite = b.Style.Height.Resolve(base); b.Style.Height.Auto && b.Style.AspectRatio > 0 {
		definite = width / b.Style.AspectRatio
	}
	if c.IsItem && c.Item.Height > 0 {
		return c.Item.Height, c.Item.Height
	}
	if minimum = max(definite, b.Style.MinHeight.Resolve(base)); definite > 0 {
		definite = minimum
	}
	return minimum, definite
}

// layoutBoxModel lays out the content of b inside its borders and padding.
func (b *Box) layoutBoxModel(c Constraints) []*fragment.Fragment {
	s := b.Style
	x, width := b.ResolveWidth(c)
	edges := b.computeEdges(c.Width)
	minHeight, definiteHeight := b.computeHeights(c, width)
	contentWidth := width - edges[style.Left] - edges[style.Right]
	isTooNarrow := !c.IsItem && !c.InFlexOrGrid && s.Width.Auto && !s.StartsVerticalText && contentWidth < width &&
		(c.Depth > 0 && contentWidth < b.computeMinWidth(c) || contentWidth < s.Size)
	if isTooNarrow {
		edges[style.Left], edges[style.Right] = 0, 0
	}
	inner := c.Indent(x+edges[style.Left]-c.X, c.X+c.Width-x-width+edges[style.Right])
	inner.Width, inner.IsItem, inner.IsHeightFlexed = max(inner.Width, 0), false, c.IsItem && c.IsHeightFlexed
	inner.Height = max(0, definiteHeight-edges[style.Top]-edges[style.Bottom])
	top, bottom := b.computeInnerMargins(c)
	top, bottom = top+edges[style.Top], bottom+edges[style.Bottom]
	if isTooNarrow && len(b.Absolutes) == 0 || !b.isPaintedAsUnit() && top+bottom+minHeight == 0 {
		fragments := b.Context.Layout(b, inner)
		b.keepTogether(fragments, c)
		return fragments
	}

	// A negative top margin draws the box that far above its fragments, as for a band that runs off the page.
	overlap := b.computeTopOverlap(c.Width)
	top -= overlap
	decoration := &fragment.Decoration{X: x, Width: width, Draw: s.Draw}
	if overlap > 0 {
		decoration.Draw = func(at frame.Box) []frame.Item {
			at.Y, at.Height = at.Y-overlap, at.Height+overlap
			return s.Draw(at)
		}
	}
	inset := min(top, bottom, c.Page.Height/8)
	inner.Span, inner.IsRootFlow, inner.Depth = nil, false, c.Depth+1
	inner.MaxHeight -= max(2*inset, min(top+bottom, c.MaxHeight/4))
	inner.Exclusions = TranslateExclusions(inner.Exclusions, top)
	fragments := wrapInPadding(b.Context.Layout(b, inner), decoration, top, bottom, inset)
	if extra := min(minHeight-overlap, c.Page.Paper.Height) - fragment.SumHeights(fragments); extra > 0 {
		fragments[0].Height += extra * s.VerticalAlign.Fraction()
		fragments[len(fragments)-1].Height += extra * (1 - s.VerticalAlign.Fraction())
	}
	b.keepTogether(fragments, c)
	if len(b.Absolutes) > 0 {
		fragments = b.placeAbsolutes(fragments, frame.Box{X: x, Width: width}, c)
	}
	return fragments
}

// wrapInPadding returns content between two fragments of the heights top and bottom, all within decoration. inset is
// the padding on each side of a break.
func wrapInPadding(
	content []*fragment.Fragment, decoration *fragment.Decoration, top, bottom, inset float64,
) []*fragment.Fragment {
	first, last := &fragment.Fragment{Height: top, Decoration: decoration}, &fragment.Fragment{Height: bottom}
	fragments := slices.Concat([]*fragment.Fragment{first}, content, []*fragment.Fragment{last})
	for _, f := range fragments[1:] {
		f.Decorate(decoration)
		f.InsetTop, f.InsetBottom, f.IsContinuation = f.InsetTop+inset, f.InsetBottom+inset, true
	}
	fragments[1].Penalty, last.Penalty = fragment.KeepWithPreviousPenalty, fragment.KeepWithPreviousPenalty
	return fragments
}

// keepTogether sets the penalties within b from its break-inside property and its height.
func (b *Box) keepTogether(fragments []*fragment.Fragment, c Constraints) {
	s := b.Style
	isRequested := s.BreakInside == style.AvoidBreak
	if len(fragments) < 2 || !isRequested && !s.ColumnSpan && !s.HasDecoration() {
		return
	}
	if set := fragments[len(fragments)-1].Columns; set != nil && set != c.Columns && set.Count > 1 {
		return // The paginator must be free to balance the box's own columns.
	}
	height, penalty := fragment.SumHeights(fragments), LongBoxPenalty*c.Page.LineHeight
	if isRequested && height <= c.Page.Height || height <= MaxUnbrokenFraction*c.Page.Height {
		penalty = fragment.AvoidPenalty
	}
	fragment.KeepTogether(fragments, penalty)
}
