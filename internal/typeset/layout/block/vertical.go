package block

import (
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// VerticalText is the formatting context of a box whose writing-mode is vertical. It rotates the result of Inner.
type VerticalText struct{ Inner box.FormattingContext }

// layoutLines returns the content of b before rotation, and the length of its lines. That is the box's height if it is
// definite, and otherwise that of the longest unwrapped line.
func (v VerticalText) layoutLines(b *box.Box, c box.Constraints) (content *fragment.Fragment, length float64) {
	const tolerance = 0.01
	inner := box.Constraints{Page: c.Page, Width: c.MaxHeight, MaxHeight: c.Page.Paper.Width}
	if length = c.Height; length < tolerance {
		length = min(v.Inner.Measure(b, inner).Max+tolerance, c.MaxHeight)
	}
	inner.Width = length
	return fragment.Join(v.Inner.Layout(b, inner)), length
}

// Layout implements box.FormattingContext.
func (v VerticalText) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	content, length := v.layoutLines(b, c)
	_, transform := b.Style.WritingMode.Rotate(frame.Box{X: c.X, Width: c.Width, Height: length})
	content.Items = fragment.MapPainted(content.Items, frame.Group{Transform: transform}.Wrap)
	return []*fragment.Fragment{{Content: content.Content, Height: length}}
}

// Measure implements box.FormattingContext.
func (v VerticalText) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	edges := b.Style.ComputeEdges(c.Width)
	c.Height = b.Style.Height.Resolve(c.Page.Height) - edges[style.Top] - edges[style.Bottom]
	content, _ := v.layoutLines(b, c)
	return box.IntrinsicWidths{Min: content.Height, Max: content.Height}
}
