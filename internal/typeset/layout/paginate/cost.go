package paginate

import (
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// Costs, as the fraction of the page height that would be equally bad to leave empty.
const (
	// extraPageCost is that of one more page.
	extraPageCost = 0.2
	// shortPageCost is that of a last page whose text is shorter than MinLastPageHeight.
	shortPageCost = 0.3
	// redeferralCost is that of deferring a float again.
	redeferralCost = 0.15
	// textAfterFillCost is that of continuing the text below a growing image, on a page that the text does not end on.
	textAfterFillCost = 1
)

const (
	// minimizedPageCost is the cost of a page under MinimizePages. It lies between those of ordinary and of
	// prohibitive penalties.
	minimizedPageCost = fragment.AvoidPenalty * fragment.AvoidPenalty / 10
	// balancedGapWeight scales the cost of uneven columns in a band that does not end at the bottom of the page.
	balancedGapWeight = 0.25
	// shrinkThreshold, in points, makes any shrinking cost as much as a small gap.
	shrinkThreshold = 4
)

func (p *paginator) pageCost() float64 {
	if p.MinimizePages {
		return minimizedPageCost
	}
	return square(extraPageCost * p.Height)
}

// computePageCost is the cost function of the search. It sums the squares of the page's gaps and break penalties, so
// that several small gaps cost less than one large gap. next is the fragment after the page, or nil.
func (p *paginator) computePageCost(page *Page, next *fragment.Fragment) float64 {
	cost := p.pageCost()
	if page.FullPage != nil {
		return cost
	}
	if page.isFull && next != nil {
		cost += square(next.PagePenalty)
	}
	hasFill, endsWithFill := findFill(page)
	switch {
	case hasFill && page.isFull && !endsWithFill && !p.MinimizePages:
		cost += square(textAfterFillCost * p.Height)
	case !hasFill && !page.isFull && p.Height-page.UnusedHeight() < p.MinLastPageHeight:
		cost += square(shortPageCost * p.Height)
	case len(page.Bands) == 0 && page.isFull:
		cost += square(page.limit - sumStackHeights(page.TopFloats))
	}
	for i, band := range page.Bands {
		switch isLast := i == len(page.Bands)-1; {
		case isLast && p.idealBottom > 0:
			cost += computeBandCost(band, min(page.limit, p.idealBottom), 1, true)
		case isLast && page.isFull && !hasFill:
			cost += computeBandCost(band, page.limit, 1, true)
		default:
			cost += computeBandCost(band, band.Bottom(), balancedGapWeight, isLast && page.isFull)
		}
	}
	return cost
}

// computeBandCost returns the mean cost of the columns of band, which should end at target. endsPage adds the penalty
// of the break after its last column.
func computeBandCost(band Band, target, gapWeight float64, endsPage bool) (cost float64) {
	count, last := countColumns(band.Set), len(band.Columns)-1
	for i := range band.Columns {
		column := &band.Columns[i]
		if isForced(column.Next) {
			continue
		}
		cost += gapWeight * computeGapCost(target-column.Y-column.NaturalHeight, column.Stretch)
		if column.Next != nil && (i < last || endsPage) {
			cost += computeBreakCost(column.Next, len(column.Fragments), column.Fragments[0])
		}
	}
	return (cost + gapWeight*float64(count-1-last)*square(target-band.Top())) / float64(count)
}

// computeGapCost returns the cost of a column that ends gap above its target, or must shrink if gap is negative.
// The part of gap that stretch can absorb counts half.
func computeGapCost(gap, stretch float64) float64 {
	if gap < -fragment.Epsilon {
		return square(shrinkThreshold - 1.5*gap)
	}
	return square(gap - min(gap, stretch)/2)
}

// computeBreakCost returns the cost of a break before next, in a column of fragmentCount fragments from first.
func computeBreakCost(next *fragment.Fragment, fragmentCount int, first *fragment.Fragment) float64 {
	// A single line from the middle of a paragraph is both a widow and an orphan.
	if fragmentCount == 1 && first.Baseline > 0 && next.SpaceBefore == 0 && next.Penalty > 0 {
		return square(max(next.Penalty, fragment.WidowOrphanPenalty))
	}
	return square(next.Penalty)
}

func isForced(next *fragment.Fragment) bool { return next != nil && next.Break != fragment.NoBreak }

// findFill reports whether page has a growing fragment, and whether that is its last fragment.
func findFill(page *Page) (hasFill, isLast bool) {
	for _, band := range page.Bands {
		for i := range band.Columns {
			fragments := band.Columns[i].Fragments
			hasFill, isLast = hasFill || slices.ContainsFunc(fragments, isGrowing),
				isGrowing(fragments[len(fragments)-1])
		}
	}
	return hasFill, isLast
}

func sumStackHeights(stacks []fragment.Stack) (height float64) {
	for i := range stacks {
		height += stacks[i].NaturalHeight
	}
	return height
}
