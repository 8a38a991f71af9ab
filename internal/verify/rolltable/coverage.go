package rolltable

import (
	"cmp"
	"slices"
)

// coverage measures how well a column's ranges cover the totals of its dice.
type coverage struct {
	// Of the boundaries between consecutive ranges, a contiguous one has no gap or overlap, and at a repeat both ranges
	// start from the same total.
	boundaryCount, contiguousCount, repeatCount int
	// hasWideRange is set when some range holds more than one total.
	hasWideRange bool
	// lowOffset and highOffset are the distances of the ranges' ends from the lowest and highest totals.
	lowOffset, highOffset int
}

func (c *candidate) measureCoverage() coverage {
	var sorted []Range
	for r := range c.allRanges {
		sorted = append(sorted, *r)
	}
	slices.SortFunc(sorted, func(a, b Range) int { return cmp.Compare(a.Low, b.Low) })
	s, runs := coverage{boundaryCount: len(sorted) - 1}, ComputeReachable(c.Dice)
	for i, r := range sorted {
		s.hasWideRange = s.hasWideRange || r.Low < r.High
		switch {
		case i == 0:
		case r.Low == sorted[i-1].Low:
			s.repeatCount++
		case r.Low == findNextTotal(runs, sorted[i-1].High):
			s.contiguousCount++
		}
	}
	if low := sorted[0].Low; low != -Unbounded {
		s.lowOffset = max(low-c.Dice.Min(), c.Dice.Min()-low)
	}
	if high := sorted[s.boundaryCount].High; high != Unbounded {
		s.highOffset = max(high-c.Dice.Max(), c.Dice.Max()-high)
	} else {
		s.highOffset = max(sorted[s.boundaryCount].Low-c.Dice.Max(), 0)
	}
	return s
}

func findNextTotal(runs []Range, total int) int {
	i, _ := slices.BinarySearchFunc(runs, total+1, func(r Range, n int) int { return cmp.Compare(r.High, n) })
	if i == len(runs) {
		return total + 1
	}
	return max(runs[i].Low, total+1)
}

// isRollColumn reports whether the column holds totals of its dice, perhaps with defects, and not other numbers. The
// less explicit the header, the better the ranges must fit.
func (c *candidate) isRollColumn() bool {
	s, spread := c.measureCoverage(), c.Dice.Max()-c.Dice.Min()+1
	switch {
	case c.header.origin == inAttribute:
		return true
	case s.repeatCount > 1 && 2*s.repeatCount >= s.boundaryCount:
		// The dice start again for each terrain, or for each face of another die.
		return false
	case c.header.origin == inTextAbove && c.Label != "" && isRollLabel(c.Label) && (c.mayBeModified || c.Modified):
		return true
	case c.header.origin == inTextAbove && !c.header.modified && !c.Explodes && s.lowOffset+s.highOffset > 1:
		// With such a mismatch, the dice in the text above are probably for something else.
		return false
	case c.header.bare && c.column == 0:
		// A few scattered totals, such as 1 and 20, are special cases.
		return s.hasWideRange || s.contiguousCount == s.boundaryCount || 2*(s.boundaryCount+1) >= spread ||
			s.contiguousCount > 3 && 3*s.contiguousCount >= 2*s.boundaryCount
	case s.hasWideRange:
		ends := s.lowOffset == 0 && s.highOffset == 0
		return ends && s.repeatCount == 0 || 2*s.contiguousCount >= s.boundaryCount &&
			(s.lowOffset == 0 || s.highOffset == 0 || c.Modified)
	}
	tolerance := 0
	if c.column == 0 && c.header.origin == inHeader || c.header.bare && c.selectsText() {
		tolerance = max(spread/5, 1)
	}
	return s.lowOffset+s.highOffset <= tolerance && 3*s.contiguousCount >= 2*s.boundaryCount
}

// selectsText reports whether the first entry's result is text. In a column that counts dice by level, it is a number.
func (c *candidate) selectsText() bool {
	results := c.Entries[0].Results
	return len(results) > 0 && parseRanges(gridCell{cell: results[0].Cell}.getText()) == nil
}

// listsFacePairs reports whether cells such as "1-1" and "1-2" under two dice are pairs of faces, and not ranges.
func (c *candidate) listsFacePairs() bool {
	count, sides := getPlainDice(c.Dice)
	return count == 2 && c.highestTotal <= sides && normalizeCell(gridCell{cell: c.Entries[0].Cell}.getText()) == "1-1"
}

// isThresholdList reports whether every row is a threshold to reach, as in 5+, 10+
// and 15+. A roll may then earn one row, several or none.
func (c *candidate) isThresholdList() bool {
	rising, falling := true, true
	for r := range c.allRanges {
		rising, falling = rising && r.High == Unbounded, falling && r.Low == -Unbounded
	}
	return rising || falling
}
