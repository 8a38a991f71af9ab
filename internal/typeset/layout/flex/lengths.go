package flex

import (
	"math"

	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/item"
	"rulebook/internal/typeset/style"
)

// A flexItem is an item with the inputs of its main size.
type flexItem struct {
	*item.Item
	baseSize, minSize float64
	// hasDefiniteBasis is set if baseSize does not depend on the content.
	hasDefiniteBasis bool
	isFrozen         bool
}

// newFlexItem sets the size of child in axis, the main axis, to its hypothetical main size.
func newFlexItem(child *item.Item, axis int) *flexItem {
	var minContent, maxContent float64
	if axis == style.Horizontal {
		widths := child.MeasureContentWidths()
		minContent, maxContent = widths.Min, widths.Max
	} else {
		maxContent = child.MeasureContentHeight()
		minContent, child.HasForcedHeight = maxContent, true
	}
	it, basis := &flexItem{Item: child}, child.Style.FlexBasis
	specified, isSpecified := child.SpecifiedSize(axis)
	switch {
	case basis.IsContent, basis.IsPercentage && child.Base[axis] == item.Indefinite:
	case basis.Auto:
		it.baseSize, it.hasDefiniteBasis = specified, isSpecified
	default:
		it.baseSize, it.hasDefiniteBasis = item.Resolve(basis.Length, child.Base[axis])
	}
	if !it.hasDefiniteBasis {
		it.baseSize = maxContent
	}
	it.baseSize = max(it.baseSize, child.EdgeSum(axis))
	if _, hasMinSize := child.MinSize(axis); !hasMinSize {
		if it.minSize = minContent; isSpecified {
			it.minSize = min(specified, minContent)
		}
	}
	it.Size[axis] = it.clampMainSize(axis, it.baseSize)
	return it
}

func (it *flexItem) clampMainSize(axis int, size float64) float64 {
	return it.Clamp(axis, max(size, it.minSize))
}

// limitContribution returns width, or the hypothetical width if the item cannot grow or shrink from its basis to width.
func (it *flexItem) limitContribution(width float64) float64 {
	isInflexible := it.Style.FlexGrow == 0 && it.baseSize < width || it.Style.FlexShrink == 0 && it.baseSize > width
	if isInflexible && it.hasDefiniteBasis {
		return it.Size[style.Horizontal]
	}
	return width
}

// resolveFlexibleLengths changes the main sizes of the items of one line from hypothetical to final, as in section 9.7
// of the specification.
func (f *container) resolveFlexibleLengths(items []*flexItem) {
	axis := f.mainAxis
	isGrowing := f.sumOuterSizes(items) < f.size[axis]
	// getFactors returns the item's flex factor, and its weight in the distribution.
	getFactors := func(it *flexItem) (factor, weight float64) {
		if isGrowing {
			return it.Style.FlexGrow, it.Style.FlexGrow
		}
		return it.Style.FlexShrink, it.Style.FlexShrink * (it.baseSize - it.EdgeSum(axis))
	}
	for _, it := range items {
		factor, _ := getFactors(it)
		it.isFrozen = factor == 0 || isGrowing && it.baseSize > it.Size[axis] ||
			!isGrowing && it.baseSize < it.Size[axis]
	}
	violations, initialFree := make([]float64, len(items)), 0.0
	for isFirst := true; ; isFirst = false {
		var factorSum, weightSum, violationSum float64
		for _, it := range items {
			if !it.isFrozen {
				factor, weight := getFactors(it)
				it.Size[axis], factorSum, weightSum = it.baseSize, factorSum+factor, weightSum+weight
			}
		}
		if factorSum == 0 {
			return
		}
		free := f.size[axis] - f.sumOuterSizes(items)
		if isFirst {
			initialFree = free
		}
		if factorSum < 1 && math.Abs(initialFree*factorSum) < math.Abs(free) {
			free = initialFree * factorSum
		}
		for i, it := range items {
			if it.isFrozen {
				continue
			}
			target := it.baseSize
			if _, weight := getFactors(it); weight > 0 && free > 0 == isGrowing {
				target += free * weight / weightSum
			}
			it.Size[axis] = it.clampMainSize(axis, target)
			violations[i] = it.Size[axis] - target
			violationSum += violations[i]
		}
		for i, it := range items {
			it.isFrozen = it.isFrozen || math.Abs(violationSum) < fragment.Epsilon || violations[i]*violationSum > 0
		}
	}
}
