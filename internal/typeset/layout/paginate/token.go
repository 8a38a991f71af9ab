package paginate

import (
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// segment is an immutable run of fragments. The flow is one segment; alternatives and floats add short ones that link
// back into it.
type segment struct {
	fragments []*fragment.Fragment
	next      position
	// remainingHeights[i] estimates the page height that the flow needs from fragments[i] on.
	remainingHeights []float64
}

// position identifies a fragment. The zero position is the end of the flow.
type position struct {
	segment *segment
	index   int
}

// newSegment returns the position of the first of fragments, which continue at next.
func newSegment(fragments []*fragment.Fragment, next position) position {
	if len(fragments) == 0 {
		return next
	}
	s := &segment{fragments, next, make([]float64, len(fragments))}
	height := next.remainingHeight()
	for i, f := range slices.Backward(fragments) {
		height += (f.SpaceBefore + f.Height) / float64(countColumns(f.Columns))
		s.remainingHeights[i] = height
	}
	return position{segment: s}
}

func countColumns(set *fragment.ColumnSet) int {
	if set == nil {
		return 1
	}
	return set.Count
}

// fragment returns the fragment at p, or nil at the end.
func (p position) fragment() *fragment.Fragment {
	if p.segment == nil {
		return nil
	}
	return p.segment.fragments[p.index]
}

func (p position) advance(count int) position {
	p.index += count
	for p.segment != nil && p.index >= len(p.segment.fragments) {
		p = position{p.segment.next.segment, p.segment.next.index + p.index - len(p.segment.fragments)}
	}
	return p
}

func (p position) remainingHeight() float64 {
	if p.segment == nil {
		return 0
	}
	return p.segment.remainingHeights[p.index]
}

// breakToken is the state of the flow between two pages.
type breakToken struct {
	position position
	queue    floatQueue
	// footnotes are the fragments of footnotes that continue from earlier pages.
	footnotes []*fragment.Fragment
}

func (t *breakToken) isEnd() bool {
	return t.position.segment == nil && t.queue.length == 0 && len(t.footnotes) == 0
}

func (t *breakToken) equal(other *breakToken) bool {
	return t.position == other.position && t.queue == other.queue && len(t.footnotes) == len(other.footnotes)
}

func (t *breakToken) remainingHeight() float64 {
	height := t.position.remainingHeight() + fragment.SumHeights(t.footnotes)
	for _, float := range t.queue.all() {
		height += fragment.SumHeights(float.Fragments) / float64(countColumns(getColumns(float)))
	}
	return height
}
