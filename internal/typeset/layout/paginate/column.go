package paginate

import (
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// columnState is a partly filled column, and through previous the band's earlier columns.
type columnState struct {
	cursor
	previous *columnState
	index    int
	// The column's fragments are head followed by tail. tail is a part of a segment, so extending it copies nothing.
	head, tail []*fragment.Fragment
	// height and stretch are the sums for the fragments. overhangBottom is the lowest y that a side float reaches.
	height, stretch, overhangBottom float64
	// readyCount is how many of the queued floats were deferred before this column, and so may be placed in it.
	readyCount int
	// isPinned is set if a float interrupts a paragraph at the top of a column, which balancing would move.
	isPinned bool
	// endsBand is set if no more fragments of the column set follow on the page.
	endsBand bool
	// gapSum, gapCost and breakCost are sums over the band so far, and rank orders the candidates for one column.
	gapSum, gapCost, breakCost, rank float64
}

func (c *columnState) isEmpty() bool { return len(c.head)+len(c.tail) == 0 }

func (c *columnState) fragments() []*fragment.Fragment {
	if len(c.head) == 0 {
		return c.tail
	}
	return slices.Concat(c.head, c.tail)
}

// push appends the fragment at the cursor, and advances.
func (c *columnState) push() {
	all, index, length := c.position.segment.fragments, c.position.index, len(c.tail)
	if length > 0 && (index < length || &all[index-length] != &c.tail[0]) {
		c.head, length = c.fragments(), 0
	}
	c.tail, c.position = all[index-length:index+1], c.position.advance(1)
}

// takeAlternative applies the alternative at the cursor of c.
func (b *bandSearch) takeAlternative(c *columnState) {
	alternative := c.position.fragment().Alternative
	if alternative.Float != nil {
		c.queue.push(alternative.Float)
	}
	c.position, c.cost = b.applyAlternative(c.position), c.cost+square(alternative.Cost)
}

// fillColumn appends fragments to c for as long as they fit, and adds each possible end to columnBuffer.
func (b *bandSearch) fillColumn(c columnState) {
	base, start := len(b.columnBuffer), c.position
	if c.isEmpty() && c.previous != nil {
		b.addColumnEnd(&c, start.fragment())
	}
	for {
		b.insertReadyFloats(&c)
		next := c.position.fragment()
		isAtStart := c.isEmpty() && c.position == start
		if next != nil && (isAtStart || !isForced(next)) && b.extractPageFloat(&c, next) {
			continue
		}
		if next == nil || next.Columns != b.set || next.Break == fragment.PageBreak && (!isAtStart || c.index != 0) {
			b.endBand(&c, next, base)
			return
		}
		if !c.isEmpty() {
			if isForced(next) && b.fits(&c, next.InsetBottom) {
				b.columnBuffer = b.columnBuffer[:base]
			}
			if !b.isDominated(&c, next) {
				b.addColumnEnd(&c, next)
			}
			if isForced(next) {
				return
			}
		}
		isBlocked := c.queue.blocks(next)
		if b.shouldTryAlternative(&c, next, isBlocked) {
			branch := c
			b.takeAlternative(&branch)
			b.fillColumn(branch)
			base = len(b.columnBuffer)
		}
		if isBlocked || next.FullPage != nil || !b.appendFragment(&c, next) {
			return
		}
	}
}

// isDominated reports whether a break before next is bad, and a break a few fragments later fits and is no worse.
func (b *bandSearch) isDominated(c *columnState, next *fragment.Fragment) bool {
	// maxUsefulGap is a fraction of the page height. lookahead passes the widow and orphan penalties at the end of a
	// paragraph and the start of the next.
	maxUsefulGap, lookahead := 0.13, 6
	if b.MinimizePages { // The page count matters more than a gap, so more candidates are kept.
		maxUsefulGap, lookahead = 0.15, 1
	}
	gap := b.height - c.height
	if gap < maxUsefulGap*b.Height && next.Penalty < fragment.AvoidPenalty || b.idealBottom > 0 ||
		c.queue.length > 0 || isGrowing(c.tail[len(c.tail)-1]) {
		return false
	}
	current, position := next, c.position
	for range lookahead {
		position = position.advance(1)
		following := position.fragment()
		gap -= current.SpaceBefore + current.Height
		if following == nil || following.Columns != b.set || current.Overhang+following.InsetBottom > gap ||
			isForced(current) || len(current.Footnotes) > 0 || current.Alternative != nil {
			return false
		}
		if following.Penalty <= next.Penalty && following.PagePenalty <= next.PagePenalty {
			return true
		}
		if next.Penalty == 0 || current.Overhang > 0 { // A free break is worth trying even with a gap.
			return false
		}
		current = following
	}
	return false
}

// insertReadyFloats moves the floats that wait for this column into the flow, if the cursor of c is at the top of the
// column or between two blocks.
func (b *bandSearch) insertReadyFloats(c *columnState) {
	if c.readyCount == 0 {
		return
	}
	next := c.position.fragment()
	isInsideBlock := false
	if next != nil && next.Columns == b.set && !isForced(next) {
		isInsideBlock = next.Penalty >= fragment.AvoidPenalty || next.SpaceBefore == 0 && next.Penalty > 0
		if next.IsContinuation || isInsideBlock && !c.isEmpty() {
			return
		}
	}
	floats := c.queue.remove(func(i int, float *fragment.Float) bool {
		return i < c.readyCount && flowsIn(float, b.set)
	})
	c.position, c.readyCount = b.insertFloats(floats, c.position), 0
	c.isPinned = c.isPinned || floats.length > 0 && isInsideBlock && c.index > 0
}

// extractPageFloat moves a float: top or float: bottom box at the cursor of c to the page's inserts, or else to the
// queue. It reports false for any other fragment, and if the queue is full.
func (b *bandSearch) extractPageFloat(c *columnState, next *fragment.Fragment) bool {
	alternative := next.Alternative
	if alternative == nil || alternative.Float == nil || alternative.Float.Placement == fragment.NextColumn {
		return false
	}
	isFirst := !slices.ContainsFunc(c.queue.all(), func(float *fragment.Float) bool {
		return float.Placement != fragment.NextColumn
	})
	switch inserts := b.addPageFloat(c.inserts, alternative.Float); {
	case isFirst && b.reserve(inserts):
		c.inserts, c.position = inserts, b.applyAlternative(c.position)
	case c.queue.canTake(alternative):
		b.takeAlternative(c)
	default:
		return false
	}
	return true
}

func (b *bandSearch) shouldTryAlternative(c *columnState, next *fragment.Fragment, isBlocked bool) bool {
	if !c.queue.canTake(next.Alternative) {
		return false
	}
	// closeBand defers a box that follows columns, so that the text continues in the same band.
	if c.isEmpty() && len(b.above) > 0 && countColumns(b.above[len(b.above)-1].Set) > countColumns(b.set) {
		return false
	}
	height := next.Alternative.Height
	if !c.isEmpty() {
		height += next.SpaceBefore
	}
	return isBlocked || next.FullPage != nil || c.height+height > b.height+fragment.Epsilon
}

// fits reports whether c, with extra height below it, fits in the band when it is shrunk as far as allowed.
func (b *bandSearch) fits(c *columnState, extra float64) bool {
	return max(c.height+extra, c.overhangBottom)-b.MaxShrink*c.stretch <= b.height+fragment.Epsilon
}

// appendFragment adds next to c. It reports false if next or its footnotes do not fit.
func (b *bandSearch) appendFragment(c *columnState, next *fragment.Fragment) bool {
	space, stretch := next.SpaceBefore, next.ComputeStretch(b.SpaceStretch)
	if c.isEmpty() {
		space, stretch = next.HeaderHeight(), next.Stretch
	}
	if available := b.height - c.height - space; next.Flexible != nil && b.canShrink(c, next, available) {
		next = next.Resize(available)
		c.position = newSegment([]*fragment.Fragment{next}, position{})
	}
	c.height, c.stretch = c.height+space+next.Height, c.stretch+stretch
	c.overhangBottom = max(c.overhangBottom, c.height+next.Overhang)
	if !b.fits(c, 0) {
		return false
	}
	if len(next.Footnotes) > 0 {
		if c.inserts = b.addFootnotes(c.inserts, next); !b.reserve(c.inserts) {
			return false
		}
	}
	c.push()
	return true
}

// canShrink reports whether next ends the flow, and would need a page of its own unless it shrinks to available.
func (b *bandSearch) canShrink(c *columnState, next *fragment.Fragment, available float64) bool {
	return !next.Flexible.Grows && available < next.Height && available >= next.Flexible.MinHeight &&
		c.index == countColumns(b.set)-1 && c.position.advance(1).segment == nil
}

// endBand records that c reaches next, which is not in the band. The ends from base on are those of c so far.
func (b *bandSearch) endBand(c *columnState, next *fragment.Fragment, base int) {
	if next != nil && !b.fits(c, next.InsetBottom) {
		return
	}
	// Floats that were deferred in this column go into the next one.
	if c.queue.hasFloatIn(b.set) && c.index+1 < countColumns(b.set) && !c.isEmpty() {
		b.addColumnEnd(c, nil)
		return
	}
	isCheapBreak := next == nil || isForced(next) || next.Penalty+next.PagePenalty == 0
	if isCheapBreak && c.height <= b.height && b.idealBottom == 0 && b.nextReserved > b.Height {
		b.columnBuffer = b.columnBuffer[:base] // An earlier break could only leave a larger gap.
	}
	c.endsBand = true
	b.columnBuffer = append(b.columnBuffer, *c)
}

// addColumnEnd adds the candidate in which c ends before next, which may be nil.
func (b *bandSearch) addColumnEnd(c *columnState, next *fragment.Fragment) {
	inset := 0.0
	if next != nil && !c.isEmpty() {
		inset = next.InsetBottom
	}
	if !b.fits(c, inset) && !c.isEmpty() {
		return
	}
	b.columnBuffer = append(b.columnBuffer, *c)
	end, count := &b.columnBuffer[len(b.columnBuffer)-1], countColumns(b.set)
	if previous := c.previous; previous != nil {
		end.gapSum, end.gapCost, end.breakCost = previous.gapSum, previous.gapCost, previous.breakCost
	}
	gap := b.height - c.height - inset
	if b.idealBottom > 0 {
		gap = min(gap, b.idealBottom-b.y-c.height)
	}
	switch {
	case c.isEmpty():
		emptyCount := float64(count - c.index)
		end.gapSum, end.gapCost = end.gapSum+emptyCount*gap, end.gapCost+emptyCount*square(gap)
	case !isForced(next) && !isGrowing(c.tail[len(c.tail)-1]):
		end.gapSum, end.gapCost = end.gapSum+max(0, gap), end.gapCost+computeGapCost(gap, c.stretch)
		if next != nil {
			end.breakCost += computeBreakCost(next, len(c.head)+len(c.tail), c.tail[0])
		}
	}
	end.rank = end.gapCost + end.breakCost + float64(count)*c.cost
	if next != nil && (c.index == count-1 || c.isEmpty()) {
		// Balancing may share the gaps among the columns.
		end.rank += float64(count)*square(next.PagePenalty) + (square(end.gapSum)/float64(count)-end.gapCost)/2
	}
}
