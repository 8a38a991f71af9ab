package paginate

import (
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// bandSearch enumerates the ways to fill one band of a page.
type bandSearch struct {
	*pageSearch
	// above are the page's earlier bands.
	above []Band
	set   *fragment.ColumnSet
	// y is the band's top, and height the space below it.
	y, height float64
}

// searchBand adds the candidates whose next band starts at start, below the bands above.
func (s *pageSearch) searchBand(above []Band, start cursor) {
	first := start.position.fragment()
	b := bandSearch{pageSearch: s, above: above, set: first.Columns, y: s.top}
	if len(above) > 0 {
		b.y = above[len(above)-1].Bottom() + max(first.SpaceBefore, s.BandGap)
	}
	b.height = s.Height - s.reserved - b.y
	columns := []*columnState{nil}
	for index := 0; index < countColumns(b.set) && len(columns) > 0; index++ {
		base := len(s.columnBuffer)
		for _, previous := range columns {
			column := columnState{cursor: start, index: index, previous: previous}
			if previous != nil {
				column.cursor, column.isPinned, column.readyCount = previous.cursor, previous.isPinned,
					previous.queue.length
			} else if len(above) == 0 {
				column.readyCount = start.queue.length
			}
			b.fillColumn(column)
		}
		b.closeCompleteBands(base)
		columns = b.selectColumns(s.columnBuffer[base:])
		s.columnBuffer = s.columnBuffer[:base]
		columns = slices.DeleteFunc(columns, func(column *columnState) bool {
			endsPage := column.isEmpty() || index == countColumns(b.set)-1
			if endsPage {
				s.addPage(b.appendBand(column, false), column.cursor)
			}
			return endsPage
		})
	}
}

// closeCompleteBands continues the page after each column in columnBuffer[base:] that ends the band.
func (b *bandSearch) closeCompleteBands(base int) {
	type state struct {
		position position
		queue    floatQueue
	}
	var visited []state
	for i := base; i < len(b.columnBuffer); i++ { // closeBand may append.
		if !b.columnBuffer[i].endsBand {
			continue
		}
		column := b.columnBuffer[i]
		if key := (state{column.position, column.queue}); !slices.Contains(visited, key) {
			visited = append(visited, key)
			b.closeBand(&column)
		}
	}
}

// closeBand balances the band that ends with last, and then ends the page or continues it with the next band.
func (b *bandSearch) closeBand(last *columnState) {
	bands, next := b.appendBand(last, true), last.position.fragment()
	b.addPage(bands, last.cursor)
	if next == nil || next.Break == fragment.PageBreak {
		return
	}
	isBlocked := countColumns(b.set) > 1 && last.queue.hasFloatIn(next.Columns)
	if !isBlocked {
		b.searchBand(bands, last.cursor)
	}
	// If the spanning box is deferred, the text after it continues in this band's columns.
	if len(bands) > 0 && countColumns(b.set) > 1 && last.queue.canTake(next.Alternative) {
		top := bands[len(bands)-1].Bottom() + max(next.SpaceBefore, b.BandGap)
		if isBlocked || next.FullPage != nil || top+next.Alternative.Height > b.y+b.height {
			column := *last
			column.endsBand = false
			b.takeAlternative(&column)
			b.fillColumn(column)
		}
	}
}

// selectColumns returns copies of the best columns that end within the band, at most one for each state of the flow.
func (b *bandSearch) selectColumns(columns []columnState) (selected []*columnState) {
	for len(selected) < b.breaksPerColumn {
		var best *columnState
		for i := range columns {
			if column := &columns[i]; !column.endsBand && (best == nil || column.rank < best.rank) {
				best = column
			}
		}
		margin := float64(countColumns(b.set)) * b.getPruningMargin()
		if best == nil || len(selected) > 0 && best.rank > selected[0].rank+margin {
			break
		}
		chosen := *best
		selected = append(selected, &chosen)
		for i := range columns {
			if columns[i].position == chosen.position && columns[i].queue == chosen.queue {
				columns[i].endsBand = true
			}
		}
	}
	return selected
}

// appendBand returns the page's bands, with the one that ends with last. It is balanced if it is complete, or if that
// costs less.
func (b *bandSearch) appendBand(last *columnState, isComplete bool) []Band {
	var columns []fragment.Stack
	for column := last; column != nil; column = column.previous {
		if !column.isEmpty() {
			columns = append(columns, b.newStack(column.fragments(), column.position.fragment()))
		}
	}
	if len(columns) == 0 {
		return b.above
	}
	slices.Reverse(columns)
	band := b.newBand(columns)
	// Columns that differ by less than this fraction of the page height are already even.
	const unevenFraction = 0.04
	isUneven := len(columns) < countColumns(b.set) || slices.ContainsFunc(columns, func(column fragment.Stack) bool {
		return column.Bottom() < band.Bottom()-unevenFraction*b.Height
	})
	if countColumns(b.set) > 1 && !last.isPinned && (isComplete || isUneven) {
		balanced, ok := b.balanceBand(band, isComplete)
		bottom := b.y + b.height
		if ok && (isComplete || computeBandCost(balanced, bottom, 1, true) < computeBandCost(band, bottom, 1, true)) {
			band = balanced
		}
	}
	return append(slices.Clip(b.above), band)
}

func (b *bandSearch) newStack(fragments []*fragment.Fragment, next *fragment.Fragment) fragment.Stack {
	stack := fragment.NewStack(fragments, next, b.SpaceStretch)
	if excess := stack.NaturalHeight - b.height; excess > fragment.Epsilon && stack.Stretch > 0 {
		stack.AdjustmentRatio = -excess / stack.Stretch
	}
	return stack
}

func (b *bandSearch) newBand(columns []fragment.Stack) Band {
	for i := range columns {
		if columns[i].Y = b.y; i > 0 {
			columns[i].X = float64(i) * (b.set.Width + b.set.Gap)
		}
	}
	return Band{Set: b.set, Columns: columns}
}

// balanceBand redistributes the fragments of band evenly over its columns. It fails if that needs a prohibitive break.
func (b *bandSearch) balanceBand(band Band, isComplete bool) (Band, bool) {
	// Above a spanning box on a dense page, what one column keeps together leaves the others empty.
	const densePenaltyWeight = 0.15
	var fragments []*fragment.Fragment
	for _, column := range band.Columns {
		fragments = append(fragments, column.Fragments...)
	}
	next, penaltyWeight := band.Columns[len(band.Columns)-1].Next, 1.0
	if isComplete && b.MinimizePages && next != nil && next.Break != fragment.PageBreak {
		penaltyWeight = densePenaltyWeight
	}
	height := b.height
	if next != nil {
		height -= next.InsetBottom
	}
	ends := b.balancer.findBreaks(fragments, b.set.Count, height, penaltyWeight)
	var columns []fragment.Stack
	start := 0
	for _, end := range ends {
		if end == len(fragments) && end > start {
			columns = append(columns, b.newStack(fragments[start:end], next))
		} else if end > start {
			columns = append(columns, b.newStack(fragments[start:end], fragments[end]))
		}
		start = end
	}
	return b.newBand(columns), ends != nil
}
