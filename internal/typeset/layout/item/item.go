// Package item implements what flex and grid layout share: sizing and aligning their items, and converting the placed
// items to fragments.
//
// An axis is style.Horizontal or style.Vertical. Sizes are those of the border box, unless they are called outer.
package item

import (
	"cmp"
	"math"
	"slices"

	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// Indefinite is the size of a container whose size depends on its content.
var Indefinite = math.Inf(1)

// sides holds the start side and end side of each axis.
var sides = [2][2]int{style.Horizontal: {style.Left, style.Right}, style.Vertical: {style.Top, style.Bottom}}

// Item is a child of a flex or grid container.
type Item struct {
	*box.Box
	// Base is the size of the containing block, to which percentages refer. It may be Indefinite.
	Base [2]float64
	// Start is relative to the container's content box.
	Start, Size [2]float64
	// HasForcedHeight is set if the container chose the height, which then overrides the item's own.
	HasForcedHeight bool
	// IsHeightFlexed is as in box.Constraints.
	IsHeightFlexed bool

	constraints box.Constraints
	cache       *Cache
}

// Cache holds the measurements of the items of one container. Without it, the cost of nested containers would be
// exponential in their depth. It is not safe for concurrent use.
type Cache struct {
	widths  map[measurementKey]box.IntrinsicWidths
	heights map[measurementKey]heightMeasurement
}

type measurementKey struct {
	box                      *box.Box
	page                     *box.Page
	base                     [2]float64
	width, height, maxHeight float64
}

type heightMeasurement struct{ height, baseline float64 }

// NewItems returns the children of container, sorted by their order property. c is the container's content box.
func (cache *Cache) NewItems(container *box.Box, c box.Constraints) []*Item {
	if cache.widths == nil {
		cache.widths, cache.heights = map[measurementKey]box.IntrinsicWidths{}, map[measurementKey]heightMeasurement{}
	}
	c = c.Isolate()
	c.InFlexOrGrid = true
	items := make([]*Item, len(container.Children))
	for i, child := range container.Children {
		items[i] = &Item{Box: child, Base: [2]float64{Indefinite, Indefinite}, constraints: c, cache: cache}
	}
	slices.SortStableFunc(items, func(a, b *Item) int { return cmp.Compare(a.Style.Order, b.Style.Order) })
	return items
}

// GetContainerSize returns the size of the content box c of container, and the minimum of its height.
func GetContainerSize(container *box.Box, c box.Constraints) (size [2]float64, minHeight float64) {
	if c.Height > fragment.Epsilon {
		return [2]float64{c.Width, c.Height}, c.Height
	}
	edges := container.Style.ComputeEdges(c.Width)
	minHeight = container.Style.MinHeight.Resolve(c.Page.Height) - edges[style.Top] - edges[style.Bottom]
	return [2]float64{c.Width, Indefinite}, max(0, minHeight)
}

// Resolve returns length in points. It reports false for auto, and for a percentage of an Indefinite base.
func Resolve(length style.Length, base float64) (float64, bool) {
	if base == Indefinite {
		return length.Points, !length.Auto && length.Fraction == 0
	}
	return length.Resolve(base), !length.Auto
}

// getPercentBase returns the base of the item's percentage margins and padding.
func (it *Item) getPercentBase() float64 {
	if it.Base[style.Horizontal] == Indefinite {
		return 0
	}
	return it.Base[style.Horizontal]
}

// Margins returns the start margin and the end margin in axis. An auto margin is 0.
func (it *Item) Margins(axis int) (start, end float64) {
	margin, base := &it.Style.Margin, it.getPercentBase()
	return margin[sides[axis][0]].Resolve(base), margin[sides[axis][1]].Resolve(base)
}

// MarginSum returns the sum of the Margins in axis.
func (it *Item) MarginSum(axis int) float64 {
	start, end := it.Margins(axis)
	return start + end
}

// OuterSize returns Size plus the margins in axis.
func (it *Item) OuterSize(axis int) float64 { return it.Size[axis] + it.MarginSum(axis) }

// AutoMargins returns 1 for each of the start and end margins in axis that is auto, and 0 for the others.
func (it *Item) AutoMargins(axis int) (start, end float64) {
	if it.Style.Margin[sides[axis][0]].Auto {
		start = 1
	}
	if it.Style.Margin[sides[axis][1]].Auto {
		end = 1
	}
	return start, end
}

// HasAutoMargin reports whether either margin in axis is auto.
func (it *Item) HasAutoMargin(axis int) bool {
	start, end := it.AutoMargins(axis)
	return start+end > 0
}

// EdgeSum returns the sum of the borders and padding in axis.
func (it *Item) EdgeSum(axis int) float64 {
	edges := it.Style.ComputeEdges(it.getPercentBase())
	return edges[sides[axis][0]] + edges[sides[axis][1]]
}

// SpecifiedSize returns the width or height property, and whether it is definite.
func (it *Item) SpecifiedSize(axis int) (float64, bool) {
	size, ok := Resolve([2]style.Length{it.Style.Width, it.Style.Height}[axis], it.Base[axis])
	return max(size, it.EdgeSum(axis)), ok
}

// MinSize returns min-width or min-height, and whether it is other than auto.
func (it *Item) MinSize(axis int) (float64, bool) {
	length := [2]style.Length{it.Style.MinWidth, it.Style.MinHeight}[axis]
	size, _ := Resolve(length, it.Base[axis])
	return max(size, it.EdgeSum(axis)), !length.Auto
}

// Clamp limits size by the item's minimum and maximum size in axis.
func (it *Item) Clamp(axis int, size float64) float64 {
	if maximum, ok := Resolve([2]style.Length{it.Style.MaxWidth, it.Style.MaxHeight}[axis], it.Base[axis]); ok {
		size = min(size, maximum)
	}
	minimum, _ := it.MinSize(axis)
	return max(size, minimum)
}

// getConstraints returns the item's containing block. The container's width replaces an Indefinite one.
func (it *Item) getConstraints() box.Constraints {
	c := it.constraints
	if it.Base[style.Horizontal] != Indefinite {
		c.Width = it.Base[style.Horizontal]
	}
	if c.Height = 0; it.Base[style.Vertical] != Indefinite {
		c.Height = it.Base[style.Vertical]
	}
	return c
}

func (it *Item) newKey(c box.Constraints) measurementKey {
	return measurementKey{it.Box, c.Page, [2]float64{c.Width, c.Height}, c.Item.Width, c.Item.Height, c.MaxHeight}
}

// MeasureContentWidths returns the intrinsic widths of the item, regardless of its width properties.
func (it *Item) MeasureContentWidths() box.IntrinsicWidths {
	c := it.getConstraints()
	key := it.newKey(c)
	widths, ok := it.cache.widths[key]
	if !ok {
		widths = it.MeasureContent(c)
		it.cache.widths[key] = widths
	}
	return widths
}

// MeasureWidths returns the intrinsic widths of the item with its width properties applied.
func (it *Item) MeasureWidths() box.IntrinsicWidths {
	width, isSpecified := it.SpecifiedSize(style.Horizontal)
	widths := box.IntrinsicWidths{Min: width, Max: width}
	if !isSpecified {
		widths = it.MeasureContentWidths()
	}
	return box.IntrinsicWidths{Min: it.Clamp(style.Horizontal, widths.Min), Max: it.Clamp(style.Horizontal, widths.Max)}
}

// FitContent returns the width of an item that is not stretched, when its outer width should not exceed available.
func (it *Item) FitContent(available float64) float64 {
	widths := it.MeasureWidths()
	return max(widths.Min, min(widths.Max, available-it.MarginSum(style.Horizontal)))
}

// minForcedHeight stands for a forced height of 0, because box.Constraints.ForItem takes 0 as auto. A box still grows
// to contain its content.
const minForcedHeight = fragment.Epsilon / 2

func (it *Item) measureHeight(forcedHeight float64) heightMeasurement {
	c := it.getConstraints().ForItem(0, it.Size[style.Horizontal], forcedHeight)
	key := it.newKey(c)
	measurement, ok := it.cache.heights[key]
	if !ok {
		joined := fragment.Join(it.Layout(c))
		measurement = heightMeasurement{joined.Height, cmp.Or(joined.Baseline, joined.Height)}
		it.cache.heights[key] = measurement
	}
	return measurement
}

// MeasureHeight returns the height of the item at its current width, with its height properties applied.
func (it *Item) MeasureHeight() float64 { return it.measureHeight(0).height }

// MeasureContentHeight is MeasureHeight regardless of the item's height properties.
func (it *Item) MeasureContentHeight() float64 {
	if it.Kind == box.Image || it.Kind == box.Table || it.Style.Height.Auto && it.Style.MinHeight.Auto {
		return it.MeasureHeight()
	}
	return it.measureHeight(minForcedHeight).height
}

// MeasureAscent returns the distance from the item's top margin edge to its first baseline, or to its bottom edge if it
// has no text.
func (it *Item) MeasureAscent() float64 {
	top, _ := it.Margins(style.Vertical)
	return top + it.measureHeight(0).baseline
}

// CanStretch reports whether alignment makes the item fill its area in axis.
func (it *Item) CanStretch(axis int, alignment style.Alignment) bool {
	isAuto := [2]style.Length{it.Style.Width, it.Style.Height}[axis].Auto
	return (alignment == style.AlignNormal || alignment == style.AlignStretch) && isAuto && !it.HasAutoMargin(axis)
}

// Stretch makes the item's outer size in axis equal to areaSize, within its limits.
func (it *Item) Stretch(axis int, areaSize float64) {
	it.Size[axis] = it.Clamp(axis, areaSize-it.MarginSum(axis))
	it.HasForcedHeight = it.HasForcedHeight || axis == style.Vertical
}

// Align positions the item in the area from areaStart to areaStart+areaSize. fraction is the part of the free space
// that goes before it, unless it has auto margins.
func (it *Item) Align(axis int, areaStart, areaSize, fraction float64) {
	free := areaSize - it.OuterSize(axis)
	if start, end := it.AutoMargins(axis); start+end > 0 {
		free, fraction = max(free, 0), start/(start+end)
	}
	margin, _ := it.Margins(axis)
	it.Start[axis] = areaStart + margin + limitOverflow(axis, free)*fraction
}

// limitOverflow returns the free space to distribute. Content never overflows upward, where it would cover other text.
func limitOverflow(axis int, free float64) float64 {
	if axis == style.Vertical {
		return max(free, 0)
	}
	return free
}

// GetFraction returns the part of the free space that alignment puts before the content. isReversed exchanges
// flex-start and flex-end, and flex-start is the default.
func GetFraction(alignment style.Alignment, isReversed bool) float64 {
	switch {
	case alignment == style.AlignStart:
		return 0
	case alignment == style.AlignEnd:
		return 1
	case alignment == style.AlignCenter:
		return 0.5
	case (alignment == style.AlignFlexEnd) != isReversed:
		return 1
	}
	return 0
}

// Distribute divides free space in axis around count items or tracks. It returns the space before the first from the
// left or top, and that added between each two.
func Distribute(
	axis int, alignment style.Alignment, isReversed bool, free float64, count int,
) (before, between float64) {
	n := float64(count)
	switch isSpread := alignment == style.AlignSpaceAround || alignment == style.AlignSpaceEvenly; {
	case alignment == style.AlignSpaceBetween && free > 0 && count > 1:
		return 0, free / (n - 1)
	case isSpread && (free <= 0 || count == 0):
		return 0, 0
	case alignment == style.AlignSpaceAround:
		return free / n / 2, free / n
	case alignment == style.AlignSpaceEvenly:
		return free / (n + 1), free / (n + 1)
	}
	return limitOverflow(axis, free) * GetFraction(alignment, isReversed), 0
}
