package paginate

import (
	"math"
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// balancer finds even column breaks by dynamic programming. It reuses its buffers.
type balancer struct {
	// paths[c][i] is the cheapest way to put the first i fragments in c columns.
	paths [][]balancePath
	// offsets[i] is the height of the first i fragments.
	offsets []float64
}

type balancePath struct {
	cost float64
	// start is the index of the first fragment in the last column.
	start int
}

func (b *balancer) reset(fragments []*fragment.Fragment, columnCount int) {
	size := len(fragments) + 1
	b.paths = slices.Grow(b.paths[:0], columnCount+1)[:columnCount+1]
	for c := range b.paths {
		b.paths[c] = slices.Grow(b.paths[c][:0], size)[:size]
		for i := range b.paths[c] {
			b.paths[c][i] = balancePath{cost: math.Inf(1)}
		}
	}
	b.paths[0][0].cost, b.offsets = 0, append(b.offsets[:0], 0)
	for i, f := range fragments {
		b.offsets = append(b.offsets, b.offsets[i]+f.SpaceBefore+f.Height)
	}
}

// findBreaks returns the end index of each of columnCount columns of at most maxHeight, with the least sum of squared
// heights and weighted penalties. It returns nil if that needs a prohibitive break.
func (b *balancer) findBreaks(fragments []*fragment.Fragment, columnCount int, maxHeight, penaltyWeight float64) []int {
	// Of two equally even results, the one with more in the earlier columns is preferred.
	const laterColumnBias = 0.06
	b.reset(fragments, columnCount)
	count, lastForced := len(fragments), 0
	for i, f := range fragments {
		if isForced(f) {
			lastForced = i
		}
	}
	for c := range columnCount {
		weight := 1 + laterColumnBias*float64(c)/float64(columnCount)
		from, to := b.paths[c], b.paths[c+1]
		to[count] = balancePath{from[count].cost, count}
		for start, first := range fragments {
			end := start + 1
			if c == columnCount-1 {
				end = count
			}
			if math.IsInf(from[start].cost, 1) || c == columnCount-1 && start < lastForced {
				continue
			}
			for header := first.HeaderHeight(); end <= count; end++ {
				// length includes the margin that the break drops, so that dropping one is no gain.
				length, next := header+b.offsets[end]-b.offsets[start], getFragment(fragments, end)
				height, breakCost := length-first.SpaceBefore, 0.0
				if height > maxHeight+fragment.Epsilon {
					break
				}
				if next != nil {
					if height += next.InsetBottom; !isForced(next) {
						breakCost = computeBreakCost(next, end-start, first)
					}
				}
				cost := from[start].cost + weight*square(length) + square(penaltyWeight)*breakCost
				if breakCost < square(fragment.AvoidPenalty) && height <= maxHeight+fragment.Epsilon &&
					cost < to[end].cost {
					to[end] = balancePath{cost, start}
				}
				if isForced(next) {
					break
				}
			}
		}
	}
	if math.IsInf(b.paths[columnCount][count].cost, 1) {
		return nil
	}
	ends := make([]int, columnCount)
	for c, end := columnCount, count; c > 0; c-- {
		ends[c-1], end = end, b.paths[c][end].start
	}
	return ends
}
