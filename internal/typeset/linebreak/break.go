package linebreak

import (
	"math"
	"slices"
	"sync"
)

// maxActive limits the work for each item, even if the items have no width. No real line has this many break points.
const maxActive = 1024

// Break splits a paragraph into the lines with the fewest demerits, in linear time. items need not end in glue or a
// penalty.
//
// It never fails. Content that cannot be broken to fit gets an Overfull line; to avoid one, split a word that is wider
// than the line into boxes with penalties between them.
func Break(items []Item, options Options) []Line {
	if len(items) == 0 {
		return nil
	}
	if width, ok := fitSingleLine(items, options); ok {
		return []Line{{End: len(items), Width: width}}
	}
	b := breakers.Get().(*breaker)
	defer breakers.Put(b)
	b.reset(items, options)
	for i, item := range items {
		if canBreak(items, i) {
			b.breakAt(i, item)
		}
	}
	b.breakAt(len(items), Penalty(0, Forced, false))
	return b.collectLines()
}

func fitSingleLine(items []Item, options Options) (width float64, ok bool) {
	for _, item := range items {
		if item.Kind != KindPenalty {
			width += item.Width
		}
		if item.isForced() || width+options.getIndent(0) > options.Width+epsilon {
			return 0, false
		}
	}
	return width, true
}

func canBreak(items []Item, i int) bool {
	if items[i].Kind == KindGlue {
		return i > 0 && items[i-1].Kind == KindBox
	}
	return items[i].Kind == KindPenalty && items[i].Cost < Never
}

// node is the lowest-demerit sequence of breaks that ends at an item with a given fitness.
type node struct {
	demerits float64
	// end is the item broken at, and next the first of the following line.
	end, next int32
	previous  int32
	// line is the number of lines so far, capped at len(Indents).
	line    int32
	fitness fitness
	flagged bool
}

type breaker struct {
	Options
	items []Item
	// sums[i] is the extent of the items before i.
	sums  []extent
	nodes []node
	// A line may still start from nodes[active:].
	active int
	// indented is the last node that an indented line starts from.
	indented int
}

var breakers = sync.Pool{New: func() any { return new(breaker) }}

func (b *breaker) reset(items []Item, options Options) {
	b.Options, b.items, b.active, b.indented = options, items, 0, 0
	b.nodes = append(b.nodes[:0], node{end: -1, previous: -1, fitness: decent})
	b.sums = append(b.sums[:0], extent{})
	var sum extent
	for _, item := range items {
		if item.Kind != KindPenalty {
			sum.width += item.Width
		}
		if options.Justify {
			sum.stretch += item.Stretch
			sum.shrink += item.Shrink
		}
		b.sums = append(b.sums, sum)
	}
}

// measureLine measures the line from a node to an item, without any hyphen.
func (b *breaker) measureLine(from *node, end int) extent {
	line := b.sums[end].subtract(b.sums[min(int(from.next), end)])
	line.width += b.getIndent(from.line)
	return line
}

func (b *breaker) breakAt(end int, breakItem Item) {
	newest := b.nodes[len(b.nodes)-1]
	if end < int(newest.next) {
		return // There is no box since the last break point.
	}
	b.active = max(b.active, len(b.nodes)-maxActive)
	for b.nodes[b.active].end != newest.end && b.isOverfull(b.measureLine(&b.nodes[b.active], end)) {
		b.active++
	}
	nodeCount, next := len(b.nodes), b.findLineStart(end, breakItem)
	addNode := func(n node, class fitness) {
		n.end, n.next, n.fitness, n.flagged = int32(end), int32(next), class, breakItem.Flagged
		if n.line = b.getNextLineNumber(&b.nodes[n.previous]); int(n.line) < len(b.Indents) {
			b.indented = len(b.nodes)
		}
		b.nodes = append(b.nodes, n)
	}
	// Candidates that give the following lines different widths are not compared with each other.
	first, last := int32(len(b.Indents)), int32(0)
	for i := b.active; i <= b.indented; i++ {
		first = min(first, b.getNextLineNumber(&b.nodes[i]))
		last = max(last, b.getNextLineNumber(&b.nodes[i]))
	}
	if b.indented < nodeCount-1 {
		last = int32(len(b.Indents))
	}
	for line := first; line <= last; line++ {
		best, minDemerits := b.findCandidates(nodeCount, line, end, breakItem)
		for class, n := range best {
			if n.demerits <= minDemerits+adjacentDemerits && !math.IsInf(minDemerits, 1) {
				addNode(n, fitness(class))
			}
		}
	}
	if len(b.nodes) == nodeCount {
		if breakItem.Kind == KindPenalty && breakItem.Width > 0 && !breakItem.isForced() &&
			!b.isOverfull(b.measureLine(&newest, end)) {
			return // only the hyphen does not fit, and the rest of the word may
		}
		addNode(b.newOverfullCandidate(), tight)
	}
	if breakItem.isForced() {
		b.active = nodeCount
	}
}

func (b *breaker) getNextLineNumber(from *node) int32 { return min(from.line+1, int32(len(b.Indents))) }

// findCandidates returns the best node of each fitness class for a break at the item end, and their minimum demerits.
// It considers those of the first nodeCount nodes whose next line is lineNumber.
func (b *breaker) findCandidates(
	nodeCount int, lineNumber int32, end int, breakItem Item,
) (best [fitnessCount]node, minDemerits float64) {
	minDemerits, floor := math.Inf(1), math.Inf(1)
	for class := range best {
		best[class].demerits = minDemerits
	}
	for i := b.active; i < nodeCount; i++ {
		if b.nodes[i].demerits < floor {
			floor = b.nodes[i].demerits
		}
	}
	for i := b.active; i < nodeCount; i++ {
		from := &b.nodes[i]
		line := b.measureLine(from, end)
		if breakItem.Kind == KindPenalty {
			line.width += breakItem.Width
		}
		if b.isOverfull(line) || b.getNextLineNumber(from) != lineNumber {
			continue
		}
		ratio := b.computeAdjustmentRatio(line, breakItem.isForced())
		demerits := computeLineDemerits(ratio)
		if ratio > 0 && i > b.indented && floor+demerits > minDemerits+adjacentDemerits {
			break // every later start gives a looser line still
		}
		class := b.classifyFitness(ratio)
		total := from.demerits + demerits + computeBreakDemerits(breakItem, from.flagged, from.fitness, class)
		if total < best[class].demerits {
			best[class] = node{demerits: total, previous: int32(i)}
			minDemerits = min(minDemerits, total)
		}
	}
	return best, minDemerits
}

// newOverfullCandidate starts the line at the latest node, which minimizes the overflow.
func (b *breaker) newOverfullCandidate() node {
	from := len(b.nodes) - 1
	return node{demerits: b.nodes[from].demerits + overfullDemerits, previous: int32(from)}
}

// findLineStart skips the glue and penalties that are discarded after a break at the item end.
func (b *breaker) findLineStart(end int, breakItem Item) int {
	next := end
	if breakItem.Kind == KindPenalty {
		next++
	}
	for next < len(b.items) && b.items[next].Kind != KindBox && !b.items[next].isForced() {
		next++
	}
	return next
}

func (b *breaker) collectLines() []Line {
	last := b.active
	for i := last; i < len(b.nodes); i++ {
		if b.nodes[i].demerits < b.nodes[last].demerits {
			last = i
		}
	}
	count := 0
	for n := &b.nodes[last]; n.previous >= 0; n = &b.nodes[n.previous] {
		count++
	}
	lines := make([]Line, 0, count)
	for n := &b.nodes[last]; n.previous >= 0; n = &b.nodes[n.previous] {
		from := &b.nodes[n.previous]
		if from.next < n.end || from.previous < 0 || b.items[from.end].isForced() {
			lines = append(lines, b.buildLine(from, int(n.end)))
		}
	}
	slices.Reverse(lines)
	return lines
}

func (b *breaker) buildLine(from *node, end int) Line {
	measured := b.measureLine(from, end)
	last := end == len(b.items) || b.items[end].isForced()
	if end < len(b.items) && b.items[end].Kind == KindPenalty {
		measured.width += b.items[end].Width
	}
	line := Line{Start: int(from.next), End: end, Width: measured.width, Overfull: b.isOverfull(measured)}
	line.Width -= b.getIndent(from.line)
	if shortfall := b.Width - measured.width; shortfall < 0 && measured.shrink > epsilon {
		line.Ratio = max(shortfall/measured.shrink, -1)
	} else if shortfall > 0 && measured.stretch > epsilon && !last {
		line.Ratio = shortfall / measured.stretch
	}
	return line
}
