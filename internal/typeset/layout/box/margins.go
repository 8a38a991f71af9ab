package box

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/style"
)

// Margin is a set of adjoining vertical margins.
type Margin struct{ positive, negative float64 }

// Collapse returns the set of m and other.
func (m Margin) Collapse(other Margin) Margin {
	return Margin{max(m.positive, other.positive), min(m.negative, other.negative)}
}

// Height is the space that the collapsed margins take. It is never negative, so boxes do not overlap.
func (m Margin) Height() float64 { return max(0, m.positive+m.negative) }

func newMargin(length float64) Margin { return Margin{max(length, 0), min(length, 0)} }

// IsFloat reports whether b floats to a side of the text or to an edge of the page.
func (b *Box) IsFloat() bool {
	return b.Style.Float != doc.AlignAuto || b.Style.PageFloat != style.VerticalAlignUnset
}

// ComputeMargin returns the margin of b at side, style.Top or style.Bottom, collapsed with those of its descendants.
func (b *Box) ComputeMargin(side int, containingWidth float64) Margin {
	return b.computeMargin(side, containingWidth, false)
}

// computeMargin is ComputeMargin. With isTrimmed, it counts only the margins of divisions.
func (b *Box) computeMargin(side int, containingWidth float64, isTrimmed bool) (margin Margin) {
	length := b.ComputeOwnMargin(side, containingWidth)
	if side == style.Top {
		switch {
		case length < 0:
		case b.KeepsTopMargin:
			length = 0
		case b.FollowsHeading && b.Kind == Heading:
			length /= 2
		case b.FollowsHeading:
			length = 0
		}
	}
	if !isTrimmed || b.Kind == Division {
		margin = newMargin(length)
	}
	if child := b.getEdgeChild(side); child != nil && b.collapsesWithChild(side, containingWidth) {
		margin = margin.Collapse(child.computeMargin(side, containingWidth, isTrimmed))
	}
	return margin
}

// getEdgeChild returns the in-flow child that touches side, or nil.
func (b *Box) getEdgeChild(side int) *Box {
	if !b.CollapsesMargins || len(b.Children) == 0 {
		return nil
	}
	child := b.Children[0]
	if side == style.Bottom {
		child = b.Children[len(b.Children)-1]
	}
	if child.IsFloat() {
		return nil
	}
	return child
}

func (b *Box) collapsesWithChild(side int, containingWidth float64) bool {
	s := b.Style
	hasEdge := s.Border[side].Width+s.Padding[side].Resolve(containingWidth) > 0
	return !hasEdge && (side == style.Top || s.Height.Auto && s.MinHeight.Resolve(1) == 0)
}

// computeInnerMargins returns the margins of the first and last child that stay inside b. Those of text blocks are
// trimmed, so that padding alone separates text from the border.
func (b *Box) computeInnerMargins(c Constraints) (top, bottom float64) {
	compute := func(side int) float64 {
		if child := b.getEdgeChild(side); child != nil && (c.IsItem || !b.collapsesWithChild(side, c.Width)) {
			return child.computeMargin(side, c.Width, true).Height()
		}
		return 0
	}
	return compute(style.Top), compute(style.Bottom)
}

// computeTopOverlap returns how much of a negative top margin the box's own border and padding absorb.
func (b *Box) computeTopOverlap(containingWidth float64) float64 {
	margin := b.Style.Margin[style.Top].Resolve(containingWidth)
	if margin >= 0 {
		return 0
	}
	return min(-margin, b.Style.ComputeEdges(containingWidth)[style.Top])
}

// ComputeOwnMargin returns the margin of b at side without collapsing, which may be negative.
func (b *Box) ComputeOwnMargin(side int, containingWidth float64) float64 {
	margin := b.Style.Margin[side].Resolve(containingWidth)
	if side == style.Top {
		margin += b.computeTopOverlap(containingWidth)
	}
	return margin
}
