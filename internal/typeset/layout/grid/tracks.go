package grid

import (
	"cmp"
	"math"
	"slices"

	"rulebook/internal/typeset/layout/item"
	"rulebook/internal/typeset/style"
)

var infinity = math.Inf(1)

// A track is a row or a column, during the track sizing algorithm of section 12 of the specification.
type track struct {
	style.TrackSize
	// size is the base size, and limit the growth limit.
	size, limit          float64
	isInfinitelyGrowable bool
}

func (t *track) isFlexible() bool { return t.Max.Kind == style.BreadthFlex }

// A contribution holds the outer sizes that an item needs from the tracks that it spans.
type contribution struct {
	tracks                          []*track
	minimum, minContent, maxContent float64
	spansFlexibleTrack              bool
}

// A sizer computes the track sizes of one axis.
type sizer struct {
	axis int
	// available is the size of the content box, or item.Indefinite.
	available, gap      float64
	stretchesAutoTracks bool
	tracks              []*track
	contributions       []contribution
}

// newSizer returns the tracks of axis with their intrinsic sizes resolved. growTracks completes their sizes.
func (g *container) newSizer(axis int, available float64) *sizer {
	alignment := g.getContentAlignment(axis)
	s := &sizer{axis: axis, available: available}
	s.stretchesAutoTracks = alignment == style.AlignNormal || alignment == style.AlignStretch
	s.gap, _ = item.Resolve(g.Gap[axis], available)
	for _, size := range g.sizes[axis] {
		t := &track{TrackSize: size}
		t.size, t.limit = s.resolveBreadth(&t.Min, 0), s.resolveBreadth(&t.Max, infinity)
		t.limit = max(t.limit, t.size)
		s.tracks = append(s.tracks, t)
	}
	for _, it := range g.items {
		s.contributions = append(s.contributions, s.computeContribution(it))
	}
	s.resolveIntrinsicSizes()
	return s
}

// resolveBreadth returns the length of breadth, or else defaultSize. A percentage of an indefinite size becomes auto.
func (s *sizer) resolveBreadth(breadth *style.TrackBreadth, defaultSize float64) float64 {
	if breadth.Kind == style.BreadthLength {
		if length, ok := item.Resolve(breadth.Length, s.available); ok {
			return max(length, 0)
		}
		breadth.Kind = style.BreadthAuto
	}
	return defaultSize
}

func (s *sizer) sumGaps(tracks []*track) float64 { return s.gap * float64(max(len(tracks)-1, 0)) }

// sumSizes returns the size of the grid.
func (s *sizer) sumSizes() float64 {
	sum := s.sumGaps(s.tracks)
	for _, t := range s.tracks {
		sum += t.size
	}
	return sum
}

func (s *sizer) computeContribution(it *gridItem) contribution {
	axis := s.axis
	c := contribution{tracks: s.tracks[it.spans[axis].start:it.spans[axis].end]}
	if axis == style.Horizontal {
		widths := it.MeasureWidths()
		c.minContent, c.maxContent = widths.Min, widths.Max
	} else {
		c.minContent = it.MeasureHeight()
		c.maxContent = c.minContent
	}
	// fixedLimit is finite if all the tracks have a fixed maximum.
	hasAutoMinimum, fixedLimit := false, s.sumGaps(c.tracks)
	for _, t := range c.tracks {
		hasAutoMinimum, fixedLimit = hasAutoMinimum || t.Min.Kind == style.BreadthAuto, fixedLimit+t.limit
		c.spansFlexibleTrack = c.spansFlexibleTrack || t.isFlexible()
	}
	margins := it.MarginSum(axis) + it.baselineOffset
	minSize, hasMinSize := it.MinSize(axis)
	switch _, isSpecified := it.SpecifiedSize(axis); {
	case isSpecified:
		c.minimum = c.minContent
	case !hasMinSize && hasAutoMinimum && (len(c.tracks) == 1 || !c.spansFlexibleTrack):
		c.minimum = max(minSize, min(c.minContent, fixedLimit-margins))
	default:
		c.minimum = minSize
	}
	c.minimum, c.minContent, c.maxContent = c.minimum+margins, c.minContent+margins, c.maxContent+margins
	return c
}

// A sizingPhase increases the sizes or limits of some tracks to fit one kind of contribution.
type sizingPhase struct {
	growsLimit bool
	// kinds are the sizing functions of the affected tracks: the maximum if growsLimit is set, else the minimum.
	kinds []style.BreadthKind
	// overflowKinds are the maximum sizing functions of the tracks that are the first to grow beyond their limits.
	overflowKinds []style.BreadthKind
	getSize       func(contribution) float64
}

var (
	intrinsicKinds  = []style.BreadthKind{style.BreadthAuto, style.BreadthMaxContent, style.BreadthMinContent}
	maxContentKinds = intrinsicKinds[:2]
	sizingPhases    = []sizingPhase{
		{false, intrinsicKinds, intrinsicKinds, func(c contribution) float64 { return c.minimum }},
		{false, intrinsicKinds[1:], intrinsicKinds, func(c contribution) float64 { return c.minContent }},
		{false, intrinsicKinds[1:2], maxContentKinds, func(c contribution) float64 { return c.maxContent }},
		{true, intrinsicKinds, intrinsicKinds, func(c contribution) float64 { return c.minContent }},
		{true, maxContentKinds, intrinsicKinds, func(c contribution) float64 { return c.maxContent }},
	}
)

// resolveIntrinsicSizes fits the tracks to groups of items, by increasing span. Those that span a flexible track form
// the last group.
func (s *sizer) resolveIntrinsicSizes() {
	getGroup := func(c contribution) int {
		if c.spansFlexibleTrack {
			return math.MaxInt
		}
		return len(c.tracks)
	}
	slices.SortStableFunc(s.contributions, func(a, b contribution) int { return cmp.Compare(getGroup(a), getGroup(b)) })
	for rest := s.contributions; len(rest) > 0; {
		count := 1
		for count < len(rest) && getGroup(rest[count]) == getGroup(rest[0]) {
			count++
		}
		for _, phase := range sizingPhases {
			s.runPhase(phase, rest[:count])
		}
		rest = rest[count:]
	}
	for _, t := range s.tracks {
		if t.limit == infinity {
			t.limit = t.size
		}
	}
}

// getAffectedSize returns the size of t that phase increases.
func (phase sizingPhase) getAffectedSize(t *track) float64 {
	if phase.growsLimit && t.limit != infinity {
		return t.limit
	}
	return t.size
}

func (s *sizer) runPhase(phase sizingPhase, group []contribution) {
	planned := map[*track]float64{}
	for _, c := range group {
		var affected []*track
		extra := phase.getSize(c) - s.sumGaps(c.tracks)
		for _, t := range c.tracks {
			kind := t.Min.Kind
			if extra -= phase.getAffectedSize(t); phase.growsLimit {
				kind = t.Max.Kind
			}
			if slices.Contains(phase.kinds, kind) && (t.isFlexible() || !c.spansFlexibleTrack) {
				affected = append(affected, t)
			}
		}
		for i, increase := range phase.distribute(affected, max(extra, 0)) {
			planned[affected[i]] = max(planned[affected[i]], increase)
		}
	}
	for _, t := range s.tracks {
		increase, isAffected := planned[t]
		t.isInfinitelyGrowable = isAffected && phase.growsLimit && t.limit == infinity &&
			len(phase.kinds) == len(intrinsicKinds)
		if isAffected && phase.growsLimit {
			t.limit = phase.getAffectedSize(t) + increase
		} else {
			t.size += increase
			t.limit = max(t.limit, t.size)
		}
	}
}

// distribute returns how much of extra each of the affected tracks gets.
func (phase sizingPhase) distribute(affected []*track, extra float64) []float64 {
	capacities, flexSum := make([]float64, len(affected)), 0.0
	for i, t := range affected {
		if capacities[i] = t.limit - phase.getAffectedSize(t); phase.growsLimit && t.isInfinitelyGrowable {
			capacities[i] = infinity
		}
		flexSum += t.Max.Flex
	}
	if flexSum > 0 {
		for i, t := range affected {
			capacities[i] = extra * t.Max.Flex / flexSum
		}
		return capacities
	}
	increases, extra := distributeEqually(extra, capacities)
	var preferred []int
	for _, isFallback := range [2]bool{false, true} {
		for i, t := range affected {
			if isFallback || slices.Contains(phase.overflowKinds, t.Max.Kind) {
				preferred = append(preferred, i)
			}
		}
		if preferred != nil {
			break
		}
	}
	for _, i := range preferred {
		increases[i] += extra / float64(len(preferred))
	}
	return increases
}

// distributeEqually divides space into shares that are equal unless they reach their capacities. It also returns the
// remainder.
func distributeEqually(space float64, capacities []float64) (shares []float64, remainder float64) {
	order := make([]int, len(capacities))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(capacities[a], capacities[b]) })
	shares = make([]float64, len(capacities))
	for n, i := range order {
		shares[i] = min(capacities[i], space/float64(len(order)-n))
		space -= shares[i]
	}
	return shares, space
}

// growTracks maximizes the tracks, expands the flexible ones and stretches the auto ones. minSize is the minimum size
// of the grid if s.available is indefinite.
func (s *sizer) growTracks(minSize float64) {
	capacities := make([]float64, len(s.tracks))
	for i, t := range s.tracks {
		capacities[i] = t.limit - t.size
	}
	increases, _ := distributeEqually(max(0, s.available-s.sumSizes()), capacities)
	for i, t := range s.tracks {
		t.size += increases[i]
	}
	target := s.available
	if target == item.Indefinite {
		s.expandFlexibleTracks(s.computeIntrinsicFrSize())
		target = minSize
	}
	if s.sumSizes() < target {
		s.expandFlexibleTracks(s.findFrSize(s.tracks, target))
	}
	autoTracks := slices.DeleteFunc(slices.Clone(s.tracks), func(t *track) bool {
		return t.Max.Kind != style.BreadthAuto
	})
	if free := target - s.sumSizes(); free > 0 && s.stretchesAutoTracks {
		for _, t := range autoTracks {
			t.size += free / float64(len(autoTracks))
		}
	}
}

func (s *sizer) expandFlexibleTracks(frSize float64) {
	for _, t := range s.tracks {
		t.size = max(t.size, frSize*t.Max.Flex)
	}
}

// computeIntrinsicFrSize returns the smallest size of 1fr at which every flexible track fits its content.
func (s *sizer) computeIntrinsicFrSize() (frSize float64) {
	for _, t := range s.tracks {
		if t.isFlexible() {
			frSize = max(frSize, t.size/max(t.Max.Flex, 1))
		}
	}
	for _, c := range s.contributions {
		if c.spansFlexibleTrack {
			frSize = max(frSize, s.findFrSize(c.tracks, c.maxContent))
		}
	}
	return frSize
}

// findFrSize returns the size of 1fr at which tracks fill space. A track whose base size is larger keeps that.
func (s *sizer) findFrSize(tracks []*track, space float64) float64 {
	for frSize := infinity; ; {
		leftover, flexSum := space-s.sumGaps(tracks), 0.0
		for _, t := range tracks {
			if t.Max.Flex > 0 && t.size <= frSize*t.Max.Flex {
				flexSum += t.Max.Flex
			} else {
				leftover -= t.size
			}
		}
		next := max(0, leftover/max(flexSum, 1))
		if next >= frSize {
			return frSize
		}
		frSize = next
	}
}
