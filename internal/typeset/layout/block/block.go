// Package block implements the formatting contexts that stack boxes: block, list, multi-column and rows of inline
// blocks.
package block

import (
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// FloatLabeler creates the text that connects a deferred table or image with its section.
type FloatLabeler interface {
	// NewTitle returns a copy of heading to put above target, or nil if target needs none.
	NewTitle(heading, target *box.Box) *box.Box
	// NewPlaceholder returns a line that gives the page of destination, for a section that holds only target.
	NewPlaceholder(target *box.Box, destination *frame.Destination) *box.Box
}

// Context is the block formatting context, which places children one below another.
type Context struct{ Labeler FloatLabeler }

// Layout implements box.FormattingContext.
func (context *Context) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	return context.layoutBoxes(b.Children, c)
}

func (context *Context) layoutBoxes(children []*box.Box, c box.Constraints) []*fragment.Fragment {
	f := flow{Context: context, c: c, children: children, exclusions: c.Exclusions}
	f.c.Exclusions = nil
	for index := 0; index < len(children); {
		index = f.layoutFrom(index)
	}
	f.containFloats()
	f.addSideFloatAlternatives()
	return f.fragments
}

// Measure implements box.FormattingContext.
func (context *Context) Measure(b *box.Box, c box.Constraints) (widths box.IntrinsicWidths) {
	for _, child := range b.Children {
		measure := child.Measure
		if child.Style.Width.Fraction != 0 { // The percentage would refer to the width that is being measured.
			measure = child.MeasureContent
		}
		margins, childWidths := sumSideMargins(child, c.Width), measure(c)
		widths.Min, widths.Max = max(widths.Min, childWidths.Min+margins), max(widths.Max, childWidths.Max+margins)
	}
	return widths
}

func sumSideMargins(b *box.Box, containingWidth float64) float64 {
	return b.Style.Margin[style.Left].Resolve(containingWidth) + b.Style.Margin[style.Right].Resolve(containingWidth)
}
