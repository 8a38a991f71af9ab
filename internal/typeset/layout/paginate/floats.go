package paginate

import (
	"slices"

	"rulebook/internal/typeset/layout/fragment"
)

// maxQueuedFloats limits how many floats text may precede at once, which keeps them near their references.
const maxQueuedFloats = 3

// floatQueue holds the deferred floats, oldest first. It is a comparable value.
type floatQueue struct {
	floats [maxQueuedFloats]*fragment.Float
	length int
}

func (q *floatQueue) all() []*fragment.Float { return q.floats[:q.length] }

func (q *floatQueue) push(float *fragment.Float) { q.floats[q.length], q.length = float, q.length+1 }

// remove dequeues the floats for which matches is true, and returns them as another queue.
func (q *floatQueue) remove(matches func(index int, float *fragment.Float) bool) (removed floatQueue) {
	var kept floatQueue
	for i, float := range q.all() {
		if matches(i, float) {
			removed.push(float)
		} else {
			kept.push(float)
		}
	}
	*q = kept
	return removed
}

func isFullPage(float *fragment.Float) bool { return float.Fragments[0].FullPage != nil }

// flowsIn reports whether float returns to the flow in set, on a page that it shares.
func flowsIn(float *fragment.Float, set *fragment.ColumnSet) bool {
	return float.Placement == fragment.NextColumn && getColumns(float) == set && !isFullPage(float)
}

func (q *floatQueue) hasFloatIn(set *fragment.ColumnSet) bool {
	return slices.ContainsFunc(q.all(), func(float *fragment.Float) bool {
		return flowsIn(float, set)
	})
}

// blocks reports whether f may not be placed before the queued floats.
func (q *floatQueue) blocks(f *fragment.Fragment) bool {
	if q.length == 0 {
		return false
	}
	if f.HeadingLevel > 0 && slices.ContainsFunc(q.all(), func(float *fragment.Float) bool {
		return float.HasHeading
	}) {
		return true
	}
	if f.FullPage != nil {
		return !f.IsContinuation && slices.ContainsFunc(q.all(), isFullPage)
	}
	return f.Alternative != nil && f.Alternative.Float != nil && q.hasFloatIn(f.Columns)
}

// canTake reports whether there is an alternative, and the queue has capacity for its float.
func (q *floatQueue) canTake(alternative *fragment.Alternative) bool {
	return alternative != nil && (alternative.Float == nil || q.length < maxQueuedFloats)
}

func getColumns(float *fragment.Float) *fragment.ColumnSet { return float.Fragments[0].Columns }

// spliceKey identifies a spliced segment, so that equal states of the search have equal positions. floats is empty for
// the segment of an alternative.
type spliceKey struct {
	position position
	floats   floatQueue
}

// applyAlternative returns the position at which the flow continues if the alternative at start is taken.
func (p *paginator) applyAlternative(start position) position {
	key := spliceKey{position: start}
	if result, ok := p.splices[key]; ok {
		return result
	}
	replaced := start.fragment()
	alternative, penalty := replaced.Alternative, replaced.Penalty
	var fragments []*fragment.Fragment
	if alternative.LayoutReplacement != nil {
		fragments, penalty = alternative.LayoutReplacement(), alternative.PenaltyAfter
		fragments[0].SpaceBefore, fragments[0].Penalty = replaced.SpaceBefore, replaced.Penalty
		fragments[0].Break = fragment.NoBreak
	}
	rest := start.advance(alternative.Count)
	if next := rest.fragment(); next != nil && penalty > next.Penalty {
		next = new(*next)
		next.Penalty = penalty
		fragments, rest = append(fragments, next), rest.advance(1)
	}
	p.splices[key] = newSegment(fragments, rest)
	return p.splices[key]
}

// insertFloats returns the position of a flow that has floats before the fragment at rest.
func (p *paginator) insertFloats(floats floatQueue, rest position) position {
	if floats.length == 0 {
		return rest
	}
	key := spliceKey{rest, floats}
	if result, ok := p.splices[key]; ok {
		return result
	}
	var fragments []*fragment.Fragment
	for _, float := range floats.all() {
		first := *float.Fragments[0]
		first.SpaceBefore, first.Penalty, first.PagePenalty, first.Break = p.FloatGap, 0, 0, fragment.NoBreak
		first.Alternative = &fragment.Alternative{
			Count: len(float.Fragments), Height: fragment.SumHeights(float.Fragments), Float: float,
			Cost: redeferralCost * p.Height,
		}
		fragments = append(append(fragments, &first), float.Fragments[1:]...)
	}
	if next := rest.fragment(); next != nil {
		next = new(*next)
		next.SpaceBefore, next.Penalty, next.PagePenalty = max(next.SpaceBefore, p.FloatGap), 0, 0
		fragments, rest = append(fragments, next), rest.advance(1)
		// If the floats interrupt a paragraph, its first line after them is an orphan when it ends a column.
		if second := rest.fragment(); second != nil && next.Baseline > 0 && second.SpaceBefore == 0 &&
			second.Penalty > 0 {
			second = new(*second)
			second.Penalty = max(second.Penalty, fragment.WidowOrphanPenalty)
			fragments, rest = append(fragments, second), rest.advance(1)
		}
	}
	p.splices[key] = newSegment(fragments, rest)
	return p.splices[key]
}
