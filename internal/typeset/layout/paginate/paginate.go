// Package paginate chooses the column and page breaks of a flow of fragments, and places its floats and footnotes.
//
// It is a shortest-path search. A node is a breakToken, an edge is one candidate page, and computePageCost is the
// weight of an edge. The search advances one page at a time and keeps the best few tokens, so it takes linear time.
package paginate

import (
	"cmp"
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// Options are the constraints on a pagination.
type Options struct {
	// Height is that of the content area. The first page starts at FirstPageOffset within it.
	Height, FirstPageOffset float64
	// BandGap is the minimum space between bands, FloatGap that around a float, and FootnoteGap that above footnotes.
	BandGap, FloatGap, FootnoteGap float64
	// MinLastPageHeight is the least content that should be on the page before a forced break or the end.
	MinLastPageHeight float64
	// SpaceStretch is the fraction by which a margin may grow.
	SpaceStretch float64
	// MaxShrink is the fraction of its stretch by which a column may shrink.
	MaxShrink float64
	// MinimizePages ranks the page count above all but the prohibitive penalties.
	MinimizePages bool
	// EvenPages distributes the fragments evenly over the minimum number of pages.
	EvenPages bool
	// StartsOnLeftPage gives the side of the first page, which a spread depends on.
	StartsOnLeftPage bool
}

// The limits of the search: the tokens kept after each page, and the breaks tried for each column.
const (
	beamWidth, breaksPerColumn         = 6, 4
	evenBeamWidth, evenBreaksPerColumn = 16, 12
	// maxEvenPages bounds the wider search. A longer flow is packed in order.
	maxEvenPages = 8
)

// paginator is the state of one search.
type paginator struct {
	Options
	beamWidth, breaksPerColumn int
	// idealBottom is the y at which every page should end, or 0 for the bottom of the content area.
	idealBottom float64
	splices     map[spliceKey]position
	// columnBuffer is a stack of the column candidates of the bands that are being searched.
	columnBuffer []columnState
	balancer     balancer
}

// pageCandidate is a page and, through previous, the cheapest known pages before it.
type pageCandidate struct {
	page     Page
	previous *pageCandidate
	next     breakToken
	// cost is the sum for all pages so far, and priority adds an estimate for the rest.
	cost, priority float64
}

// Paginate distributes fragments over pages. It returns at least one page.
func Paginate(fragments []*fragment.Fragment, options Options) []Page {
	if len(fragments) == 0 {
		return []Page{{}}
	}
	p := &paginator{
		Options: options, beamWidth: beamWidth, breaksPerColumn: breaksPerColumn, splices: map[spliceKey]position{},
	}
	start := breakToken{position: newSegment(fragments, position{})}
	pages := p.search(start)
	if options.EvenPages && len(pages) > 1 && len(pages) <= maxEvenPages {
		p.beamWidth, p.breaksPerColumn = evenBeamWidth, evenBreaksPerColumn
		p.idealBottom = min(options.Height, start.remainingHeight()/float64(len(pages)))
		if even := p.search(start); len(even) == len(pages) {
			pages = even
		}
	}
	for i := range pages {
		p.adjustPage(&pages[i])
	}
	return pages
}

// search returns the pages of the cheapest path that it finds from start to the end of the flow.
func (p *paginator) search(start breakToken) (pages []Page) {
	var best *pageCandidate
	beam := []*pageCandidate{{next: start}}
	for pageIndex := 0; len(beam) > 0; pageIndex++ {
		var candidates []*pageCandidate
		for _, previous := range beam {
			candidates = p.appendCandidates(candidates, previous, pageIndex)
		}
		for _, candidate := range candidates {
			if candidate.next.isEnd() && (best == nil || candidate.cost < best.cost) {
				best = candidate
			}
		}
		beam = p.selectBeam(candidates, best)
	}
	for ; best.previous != nil; best = best.previous {
		pages = append(pages, best.page)
	}
	slices.Reverse(pages)
	return pages
}

// selectBeam returns the most promising unfinished candidates that could still cost less than best, which may be nil.
func (p *paginator) selectBeam(candidates []*pageCandidate, best *pageCandidate) (beam []*pageCandidate) {
	slices.SortStableFunc(candidates, func(a, b *pageCandidate) int { return cmp.Compare(a.priority, b.priority) })
	margin := p.getPruningMargin()
	for _, candidate := range candidates {
		if len(beam) == p.beamWidth || len(beam) > 0 && candidate.priority > beam[0].priority+margin {
			break
		}
		if candidate.next.isEnd() || best != nil && candidate.cost+p.pageCost() >= best.cost {
			continue
		}
		if !slices.ContainsFunc(beam, func(other *pageCandidate) bool { return other.next.equal(&candidate.next) }) {
			beam = append(beam, candidate)
		}
	}
	return beam
}

// getPruningMargin returns how much more than the best one a candidate may cost, and still be continued.
func (p *paginator) getPruningMargin() float64 {
	const margin = 0.3 // of the page height
	return max(square(margin*p.Height), p.pageCost())
}

func square(x float64) float64 { return x * x }
