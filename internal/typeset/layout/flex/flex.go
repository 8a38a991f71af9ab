// Package flex implements the flex formatting context of CSS Flexible Box Layout.
package flex

import (
	"cmp"
	"slices"

	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/item"
	"rulebook/internal/typeset/style"
)

// Context is the formatting context of one flex container.
type Context struct{ cache item.Cache }

// A container is the state of one flex layout. Its arrays are indexed by axis.
type container struct {
	*style.FlexAndGrid
	mainAxis, crossAxis int
	// size is that of the content box. Its height is item.Indefinite until it has been computed from the items.
	size, gap [2]float64
	minHeight float64
}

// A line is the items between two wraps.
type line struct {
	items     []*flexItem
	crossSize float64
	// ascent is the largest of the items that are aligned by their baselines.
	ascent float64
}

// Layout implements box.FormattingContext.
func (context *Context) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	f := &container{FlexAndGrid: &b.Style.FlexAndGrid, mainAxis: b.Style.FlexDirection.MainAxis}
	f.crossAxis = 1 - f.mainAxis
	f.size, f.minHeight = item.GetContainerSize(b, c)
	for axis := range f.gap {
		f.gap[axis], _ = item.Resolve(f.Gap[axis], f.size[axis])
	}
	children := context.cache.NewItems(b, c)
	items := make([]*flexItem, len(children))
	for i, child := range children {
		if child.Base = f.size; f.mainAxis == style.Vertical {
			f.setColumnItemWidth(child)
			if c.IsHeightFlexed {
				child.Base[style.Vertical] = item.Indefinite
			}
		}
		items[i] = newFlexItem(child, f.mainAxis)
		child.IsHeightFlexed = child.HasForcedHeight && child.Base[style.Vertical] == item.Indefinite &&
			!items[i].hasDefiniteBasis
	}
	lines := f.breakLines(items)
	if f.size[f.mainAxis] == item.Indefinite {
		f.size[f.mainAxis] = max(f.minHeight, f.sumOuterSizes(items))
	}
	for _, l := range lines {
		f.resolveFlexibleLengths(l.items)
		f.alignMainAxis(l.items)
		f.computeCrossSize(l)
	}
	f.alignLines(lines)
	return item.LayoutRows(children, c, f.size[style.Vertical])
}

func (f *container) getAlignment(it *item.Item) style.Alignment {
	return cmp.Or(it.Style.AlignSelf, f.AlignItems)
}

// setColumnItemWidth sets the width at which the height of an item in a column is measured.
func (f *container) setColumnItemWidth(it *item.Item) {
	if width := f.size[style.Horizontal]; f.FlexWrap == style.FlexNoWrap &&
		it.CanStretch(style.Horizontal, f.getAlignment(it)) {
		it.Stretch(style.Horizontal, width)
	} else {
		it.Size[style.Horizontal] = it.FitContent(width)
	}
}

// sumOuterSizes returns the main size of items with their margins and gaps.
func (f *container) sumOuterSizes(items []*flexItem) float64 {
	sum := f.gap[f.mainAxis] * float64(max(len(items)-1, 0))
	for _, it := range items {
		sum += it.OuterSize(f.mainAxis)
	}
	return sum
}

func (f *container) breakLines(items []*flexItem) (lines []*line) {
	used := 0.0
	for _, it := range items {
		used += f.gap[f.mainAxis] + it.OuterSize(f.mainAxis)
		if lines == nil || f.FlexWrap != style.FlexNoWrap && used > f.size[f.mainAxis]+fragment.Epsilon {
			lines, used = append(lines, &line{}), it.OuterSize(f.mainAxis)
		}
		last := lines[len(lines)-1]
		last.items = append(last.items, it)
	}
	return lines
}

// alignMainAxis positions the items of a line by their auto margins and justify-content.
func (f *container) alignMainAxis(items []*flexItem) {
	axis, isReversed := f.mainAxis, f.FlexDirection.IsReversed
	free, autoMarginCount, autoMargin := f.size[axis]-f.sumOuterSizes(items), 0.0, 0.0
	for _, it := range items {
		start, end := it.AutoMargins(axis)
		autoMarginCount += start + end
	}
	if autoMarginCount > 0 && free > 0 {
		autoMargin, free = free/autoMarginCount, 0
	}
	position, between := item.Distribute(axis, f.JustifyContent, isReversed, free, len(items))
	if isReversed {
		items = slices.Clone(items)
		slices.Reverse(items)
	}
	for _, it := range items {
		margin, _ := it.Margins(axis)
		autoStart, autoEnd := it.AutoMargins(axis)
		it.Start[axis] = position + margin + autoStart*autoMargin
		position += it.OuterSize(axis) + (autoStart+autoEnd)*autoMargin + f.gap[axis] + between
	}
}

func (f *container) isBaselineAligned(it *item.Item) bool {
	return f.crossAxis == style.Vertical && f.getAlignment(it) == style.AlignBaseline &&
		!it.HasAutoMargin(style.Vertical)
}

// computeCrossSize sets the cross size that l and its items have before they are stretched.
func (f *container) computeCrossSize(l *line) {
	descent := 0.0
	for _, it := range l.items {
		if f.crossAxis == style.Vertical {
			it.Size[style.Vertical] = it.MeasureHeight()
		}
		if l.crossSize = max(l.crossSize, it.OuterSize(f.crossAxis)); f.isBaselineAligned(it.Item) {
			ascent := it.MeasureAscent()
			l.ascent, descent = max(l.ascent, ascent), max(descent, it.OuterSize(style.Vertical)-ascent)
		}
	}
	l.crossSize = max(l.crossSize, l.ascent+descent)
}

// alignLines computes the container's cross size, and positions the lines and their items in the cross axis.
func (f *container) alignLines(lines []*line) {
	axis, isReversed := f.crossAxis, f.FlexWrap == style.FlexWrapReverse
	used := f.gap[axis] * float64(max(len(lines)-1, 0))
	for _, l := range lines {
		used += l.crossSize
	}
	if f.size[axis] == item.Indefinite {
		f.size[axis] = max(used, f.minHeight)
	}
	free := f.size[axis] - used
	isStretched := f.AlignContent == style.AlignNormal || f.AlignContent == style.AlignStretch
	if f.FlexWrap == style.FlexNoWrap || isStretched && free > 0 {
		for _, l := range lines {
			l.crossSize += free / float64(len(lines))
		}
		free = 0
	}
	position, between := item.Distribute(axis, f.AlignContent, isReversed, free, len(lines))
	if isReversed {
		slices.Reverse(lines)
	}
	for _, l := range lines {
		f.alignCrossAxis(l, position)
		position += l.crossSize + f.gap[axis] + between
	}
}

// alignCrossAxis stretches and positions the items of l, which starts at position.
func (f *container) alignCrossAxis(l *line, position float64) {
	axis, isReversed := f.crossAxis, f.FlexWrap == style.FlexWrapReverse
	ascent := l.ascent
	if isReversed { // The items with a common baseline touch the bottom of the line instead.
		ascent = l.crossSize
		for _, it := range l.items {
			if f.isBaselineAligned(it.Item) {
				ascent = min(ascent, l.crossSize-it.OuterSize(axis)+it.MeasureAscent())
			}
		}
	}
	for _, it := range l.items {
		alignment := f.getAlignment(it.Item)
		if it.CanStretch(axis, alignment) {
			it.Stretch(axis, l.crossSize)
		}
		if f.isBaselineAligned(it.Item) {
			it.Align(axis, position+ascent-it.MeasureAscent(), l.crossSize, 0)
		} else {
			it.Align(axis, position, l.crossSize, item.GetFraction(alignment, isReversed))
		}
	}
}

// Measure implements box.FormattingContext.
func (context *Context) Measure(b *box.Box, c box.Constraints) (widths box.IntrinsicWidths) {
	s := b.Style
	for i, child := range context.cache.NewItems(b, c) {
		contribution, margins := child.MeasureWidths(), child.MarginSum(style.Horizontal)
		if s.FlexDirection.MainAxis == style.Vertical {
			widths.Min, widths.Max = max(widths.Min, contribution.Min+margins),
				max(widths.Max, contribution.Max+margins)
			continue
		}
		it, gap := newFlexItem(child, style.Horizontal), s.Gap[style.Horizontal].Points*float64(min(i, 1))
		widths.Max += gap + margins + it.limitContribution(contribution.Max)
		if s.FlexWrap == style.FlexNoWrap {
			widths.Min += gap + margins + it.limitContribution(contribution.Min)
		} else {
			widths.Min = max(widths.Min, margins+contribution.Min)
		}
	}
	widths.Max = max(widths.Max, widths.Min)
	return widths
}
