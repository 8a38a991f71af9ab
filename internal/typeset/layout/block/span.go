package block

import (
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// Costs of deferring a box, as fractions of the page height.
const (
	// placeholderCost is that of leaving a placeholder in an otherwise empty section.
	placeholderCost = 0.1
	// pageFloatCost is that of moving a float: top or float: bottom box to a later page.
	pageFloatCost = 0.2
)

func canHaveLeadIn(b *box.Box) bool {
	return b.Kind != box.Heading && b.Kind != box.Paragraph && b.Style.PageFloat == style.VerticalAlignUnset
}

// countLeadIn returns how many children from index on would span the columns together with a spanning box after them:
// headings and, if no columns have started below the last spanning box, one short paragraph.
func (f *flow) countLeadIn(index int) (count int) {
	if f.c.Span == nil {
		return 0
	}
	rest := f.children[index:]
	for count < len(rest) && rest[count].Kind == box.Heading && !rest[count].Style.ColumnSpan &&
		(count == 0 || rest[count].BreakBefore == fragment.NoBreak) {
		count++
	}
	if count == len(rest) || rest[count].BreakBefore != fragment.NoBreak && count > 0 {
		return count - 1
	}
	followsSpan := len(f.fragments) > 0 && f.fragments[len(f.fragments)-1].Columns == f.c.Span
	if count > 0 && followsSpan && count+1 < len(rest) && rest[count].Kind == box.Paragraph {
		const maxLineCount = 3.5
		next := rest[count+1]
		if canHaveLeadIn(next) && next.NeedsSpan(f.c) && rest[count].Measure(f.c).Max <= maxLineCount*f.c.Span.Width {
			count++
		}
	}
	return count
}

// layoutSpanningGroup lays out the children from first to target across the columns. If the child at target is
// deferred, the headings before it stay in the text, at the width of a column.
func (f *flow) layoutSpanningGroup(first, target int) {
	f.clearFloats()
	start := len(f.fragments)
	for index := first; index < target; index++ {
		f.layoutChild(index, true)
	}
	headings, fragments := f.children[first:target], f.layoutChild(target, true)
	if len(headings) == 0 || headings[len(headings)-1].Kind != box.Heading {
		f.addPlaceholder(target, fragments)
		return
	}
	if len(fragments) == 0 || fragments[0].Alternative == nil || f.fragments[start] == fragments[0] {
		return
	}
	if f.isLastBeforeBreak(target) && fragment.SumHeights(f.fragments[start:]) <= f.c.Page.Height {
		fragments[0].Alternative = nil // No text could take its place.
		return
	}
	alternative, context, c := fragments[0].Alternative, f.Context, f.c
	if title := f.Labeler.NewTitle(headings[len(headings)-1], f.children[target]); title != nil {
		titled := slices.Concat(title.Layout(c.ForSpan()), fragments)
		titled[len(titled)-len(fragments)] = new(*fragments[0])
		first := titled[len(titled)-len(fragments)]
		first.SpaceBefore, first.Alternative = title.Style.Size/4, nil
		if fragment.SumHeights(titled) <= c.Page.Height {
			alternative.Float.Fragments = titled
		}
	}
	replacement := slices.Clip(headings)
	alternative.PenaltyAfter = fragment.KeepWithPreviousPenalty
	if placeholder := f.newPlaceholder(target, alternative); placeholder != nil {
		replacement = append(replacement, placeholder)
	}
	group := f.fragments[start:]
	c.Span = nil
	alternative.Count, alternative.Height = len(group), fragment.SumHeights(group)
	alternative.LayoutReplacement = func() []*fragment.Fragment { return context.layoutBoxes(replacement, c) }
	fragments[0].Alternative, group[0].Alternative = nil, alternative
}

// isLastBeforeBreak reports whether the flow ends, or has a forced break, after the child at index.
func (f *flow) isLastBeforeBreak(index int) bool {
	return index+1 == len(f.children) || f.children[index+1].BreakBefore != fragment.NoBreak ||
		f.children[index+1].PenaltyBefore >= fragment.KeepWithPreviousPenalty
}

// addPlaceholder makes a placeholder replace fragments when they are deferred, if they are all that a section holds.
func (f *flow) addPlaceholder(index int, fragments []*fragment.Fragment) {
	child := f.children[index]
	if len(fragments) == 0 || child.Kind != box.Table && child.Kind != box.Image || fragments[0].Alternative == nil {
		return
	}
	alternative, c := fragments[0].Alternative, f.c
	if index > 0 && f.children[index-1].Kind == box.Heading && f.isLastBeforeBreak(index) &&
		alternative.Height < maxFloatHeight*c.Page.Height {
		fragments[0].Alternative = nil
		return
	}
	if placeholder := f.newPlaceholder(index, alternative); placeholder != nil {
		if f.children[index-1].NeedsSpan(c) {
			c = c.ForSpan()
		}
		alternative.PenaltyAfter = fragment.KeepWithPreviousPenalty
		alternative.LayoutReplacement = func() []*fragment.Fragment { return placeholder.Layout(c) }
	}
}

// newPlaceholder returns the placeholder for the child at index, and adds its destination to the float of alternative.
// It returns nil unless the child is all that its section holds.
func (f *flow) newPlaceholder(index int, alternative *fragment.Alternative) *box.Box {
	if index == 0 || f.children[index-1].Kind != box.Heading {
		return nil
	}
	if !f.isLastBeforeBreak(index) {
		if next := f.children[index+1]; next.Kind != box.Heading ||
			next.HeadingLevel > f.children[index-1].HeadingLevel {
			return nil
		}
	}
	destination, first := new(frame.Destination), alternative.Float.Fragments[0]
	first.Items = append(first.Items, fragment.Marker{Value: destination})
	alternative.Cost = max(alternative.Cost, placeholderCost*f.c.Page.Height)
	return f.Labeler.NewPlaceholder(f.children[index], destination)
}

// layoutPageFloat lays out the child at index if it floats to the top or the bottom of a page, and reports whether it
// does. Such a box stays in the flow if it is taller than a page or is inside another box.
func (f *flow) layoutPageFloat(index int) bool {
	child, c := f.children[index], f.c
	if child.Style.PageFloat == style.VerticalAlignUnset || !c.IsRootFlow {
		return false
	}
	if c.Span != nil {
		c = c.ForSpan()
	}
	fragments := child.Layout(c)
	if len(fragments) == 0 || fragments[0].FullPage != nil || fragment.SumHeights(fragments) > c.Page.Height {
		return false
	}
	f.clearFloats()
	f.startChild(index)
	for _, inner := range fragments {
		inner.Alternative = nil
	}
	fragment.MakeDeferrable(fragments, pageFloatCost*c.Page.Height)
	float := fragments[0].Alternative.Float
	float.Placement = fragment.PageTop
	if child.Style.PageFloat == style.VerticalAlignBottom {
		float.Placement = fragment.PageBottom
	}
	float.HasHeading = slices.ContainsFunc(fragments, func(f *fragment.Fragment) bool { return f.HeadingLevel > 0 })
	margin := f.margin
	f.append(fragments)
	f.margin = margin // The boxes on each side of the float become adjacent.
	return true
}
