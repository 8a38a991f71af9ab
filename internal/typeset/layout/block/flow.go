package block

import (
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// flow is the state of one block layout.
type flow struct {
	*Context
	c         box.Constraints
	children  []*box.Box
	fragments []*fragment.Fragment
	// y is the bottom of the last fragment.
	y float64
	// margin, penalty and forcedBreak apply before the next fragment.
	margin      box.Margin
	penalty     float64
	forcedBreak fragment.Break
	// skipsMargin is set after a side float, which has already applied the next child's top margin.
	skipsMargin bool
	// exclusions include the inherited ones, and floatBottom is the bottom of the flow's own side floats.
	exclusions  []box.Exclusion
	floatBottom float64
	// sideFloats and childStarts are recorded from the first side float on, for addSideFloatAlternatives.
	sideFloats  []sideFloat
	childStarts map[int]int
	// headingEnd is the index of the first fragment after the last heading, or 0.
	headingEnd int
}

// layoutFrom lays out the child at index, and any that must be laid out with it. It returns the next index.
func (f *flow) layoutFrom(index int) int {
	if f.layoutPageFloat(index) || f.layoutSideFloat(index) {
		return index + 1
	}
	target := index + f.countLeadIn(index)
	if target < len(f.children) && canHaveLeadIn(f.children[target]) && f.children[target].NeedsSpan(f.c) {
		f.layoutSpanningGroup(index, target)
		return target + 1
	}
	end := max(target, index+1)
	for ; index < end; index++ {
		fragments := f.layoutChild(index, f.children[index].NeedsSpan(f.c))
		f.addPlaceholder(index, fragments)
	}
	return end
}

// layoutChild appends the fragments of the in-flow child at index, and returns them.
func (f *flow) layoutChild(index int, isSpanning bool) []*fragment.Fragment {
	child, c := f.children[index], f.c
	f.startChild(index)
	if index > 0 && !f.skipsMargin {
		f.margin = f.margin.Collapse(child.ComputeMargin(style.Top, c.Width))
	}
	if isSpanning {
		f.clearFloats()
		c = c.ForSpan()
	} else if len(f.exclusions) > 0 {
		c = f.fitBesideFloats(child)
	}
	fragments := child.Layout(c)
	if child.ListMarker != nil {
		fragments = AttachListMarker(child, fragments, c)
	}
	if len(fragments) > 0 {
		f.keepWithHeading(child, fragments)
		f.append(fragments)
		if child.Kind == box.Heading {
			fragments[0].HeadingLevel, f.headingEnd = uint8(child.HeadingLevel), len(f.fragments)
		}
	}
	f.margin = f.margin.Collapse(child.ComputeMargin(style.Bottom, c.Width))
	return fragments
}

// startChild applies the break properties of the child at index.
func (f *flow) startChild(index int) {
	child := f.children[index]
	if child.BreakBefore != fragment.NoBreak {
		f.clearFloats()
	}
	f.penalty, f.forcedBreak = max(f.penalty, child.PenaltyBefore), max(f.forcedBreak, child.BreakBefore)
	if f.childStarts != nil {
		f.childStarts[index] = len(f.fragments)
	}
}

// append adds fragments, which must not be empty, after the pending margin and break.
func (f *flow) append(fragments []*fragment.Fragment) {
	first := fragments[0]
	first.SpaceBefore = max(first.SpaceBefore, f.margin.Height())
	first.Penalty, first.Break = max(first.Penalty, f.penalty), max(first.Break, f.forcedBreak)
	f.margin, f.penalty, f.forcedBreak, f.skipsMargin = box.Margin{}, 0, fragment.NoBreak, false
	for _, next := range fragments {
		if f.y < f.floatBottom-fragment.Epsilon {
			f.keepBesideFloat(next)
		}
		f.fragments, f.y = append(f.fragments, next), f.y+next.SpaceBefore+next.Height
	}
}
