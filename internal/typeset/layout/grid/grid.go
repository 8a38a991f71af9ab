// Package grid implements the grid formatting context of CSS Grid Layout.
package grid

import (
	"cmp"
	"slices"

	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/item"
	"rulebook/internal/typeset/style"
)

// Context is the formatting context of one grid container.
type Context struct{ cache item.Cache }

// A container is the state of one grid layout. Its arrays are indexed by axis.
type container struct {
	*style.FlexAndGrid
	children []*item.Item
	items    []*gridItem
	// sizes holds the sizing function of each track. An empty track of repeat(auto-fit) is removed.
	sizes [2][]style.TrackSize
}

func (context *Context) newContainer(b *box.Box, c box.Constraints, size [2]float64, minHeight float64) *container {
	g := &container{FlexAndGrid: &b.Style.FlexAndGrid, children: context.cache.NewItems(b, c)}
	var explicitCounts [2]int
	var repeated [2]span
	for axis, list := range g.GridTemplate {
		count := len(list.AutoRepeat) * countRepetitions(list, g.Gap[axis], size[axis], [2]float64{0, minHeight}[axis])
		repeated[axis] = span{list.AutoRepeatIndex, list.AutoRepeatIndex + count}
		g.sizes[axis] = slices.Clone(list.Tracks)
		for i := range count {
			g.sizes[axis] = slices.Insert(g.sizes[axis], list.AutoRepeatIndex+i,
				list.AutoRepeat[i%len(list.AutoRepeat)])
		}
		if explicitCounts[axis] = len(g.sizes[axis]); g.GridAreas != nil {
			explicitCounts[axis] = max(explicitCounts[axis], g.GridAreas.TrackCounts[axis])
		}
	}
	for _, child := range g.children {
		g.items = append(g.items, newGridItem(child, g.GridAreas, explicitCounts))
	}
	for axis, bounds := range placeItems(g.items, g.GridAutoFlow, explicitCounts) {
		if !g.GridTemplate[axis].IsAutoFit {
			repeated[axis] = span{}
		}
		g.createTracks(axis, bounds, repeated[axis])
	}
	return g
}

// countRepetitions returns how often the automatic repetition of list fits in size. If size is indefinite, it returns
// the count that reaches minSize.
func countRepetitions(list style.TrackList, gapLength style.Length, size, minSize float64) int {
	gap, _ := item.Resolve(gapLength, size)
	sumSizes := func(tracks []style.TrackSize, floor float64) (sum float64) {
		for _, track := range tracks {
			minimum, _ := item.Resolve(track.Min.Length, size)
			maximum, _ := item.Resolve(track.Max.Length, size)
			sum += max(minimum, maximum, floor) + gap
		}
		return sum
	}
	const onePixel = 0.75
	others, period := sumSizes(list.Tracks, 0)-gap, sumSizes(list.AutoRepeat, onePixel)
	if period == 0 {
		return 0
	}
	count := (size-others)/period + fragment.Epsilon
	if size == item.Indefinite {
		count = (minSize-others)/period + 1 - fragment.Epsilon
	}
	return int(max(1, min(count, float64(style.MaxGridLine/len(list.AutoRepeat)))))
}

// createTracks replaces the explicit tracks of axis by those in bounds, without the empty ones in collapsible, and
// converts the items' spans to indexes of them.
func (g *container) createTracks(axis int, bounds, collapsible span) {
	isUsed := map[int]bool{}
	for _, it := range g.items {
		for track := max(it.spans[axis].start, collapsible.start); track < min(it.spans[axis].end,
			collapsible.end); track++ {
			isUsed[track] = true
		}
	}
	explicit, implicit := g.sizes[axis], g.GridAutoTracks[axis]
	if len(implicit) == 0 {
		implicit = []style.TrackSize{{}}
	}
	var sizes []style.TrackSize
	lineIndexes := make([]int, bounds.length()+1)
	for track := bounds.start; track < bounds.end; track++ {
		switch count := len(implicit); {
		case track >= collapsible.start && track < collapsible.end && !isUsed[track]:
		case track < 0:
			sizes = append(sizes, implicit[(track%count+count)%count])
		case track < len(explicit):
			sizes = append(sizes, explicit[track])
		default:
			sizes = append(sizes, implicit[(track-len(explicit))%count])
		}
		lineIndexes[track+1-bounds.start] = len(sizes)
	}
	g.sizes[axis] = sizes
	for _, it := range g.items {
		it.spans[axis] = span{
			lineIndexes[it.spans[axis].start-bounds.start], lineIndexes[it.spans[axis].end-bounds.start],
		}
	}
}

// Measure implements box.FormattingContext.
func (context *Context) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	g := context.newContainer(b, c, [2]float64{item.Indefinite, item.Indefinite}, 0)
	columns := g.newSizer(style.Horizontal, item.Indefinite)
	minWidth := columns.sumSizes()
	columns.growTracks(0)
	return box.IntrinsicWidths{Min: minWidth, Max: columns.sumSizes()}
}

// Layout implements box.FormattingContext.
func (context *Context) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	size, minHeight := item.GetContainerSize(b, c)
	g := context.newContainer(b, c, size, minHeight)
	columns := g.newSizer(style.Horizontal, c.Width)
	columns.growTracks(0)
	g.alignItems(columns, c.Width)

	g.computeBaselineOffsets()
	rows := g.newSizer(style.Vertical, size[style.Vertical])
	rows.growTracks(minHeight)
	height := size[style.Vertical]
	if height == item.Indefinite {
		height = max(rows.sumSizes(), minHeight)
		// Percentages were treated as auto in order to find the height, and now refer to it.
		isPercentage := func(track style.TrackSize) bool {
			return track.Min.Length.Fraction+track.Max.Length.Fraction != 0
		}
		if g.Gap[style.Vertical].Fraction != 0 || slices.ContainsFunc(g.sizes[style.Vertical], isPercentage) {
			rows = g.newSizer(style.Vertical, height)
			rows.growTracks(0)
		}
	}
	g.alignItems(rows, height)
	return item.LayoutRows(g.children, c, height)
}

func (g *container) getContentAlignment(axis int) style.Alignment {
	return [2]style.Alignment{g.JustifyContent, g.AlignContent}[axis]
}

func (g *container) getSelfAlignment(it *gridItem, axis int) style.Alignment {
	if axis == style.Horizontal {
		return cmp.Or(it.Style.JustifySelf, g.JustifyItems)
	}
	return cmp.Or(it.Style.AlignSelf, g.AlignItems)
}

// computeBaselineOffsets aligns the baselines of the items that start in the same row and request it.
func (g *container) computeBaselineOffsets() {
	aligned := slices.DeleteFunc(slices.Clone(g.items), func(it *gridItem) bool {
		return g.getSelfAlignment(it, style.Vertical) != style.AlignBaseline || it.HasAutoMargin(style.Vertical)
	})
	ascents := map[int]float64{}
	for _, it := range aligned {
		row := it.spans[style.Vertical].start
		ascents[row] = max(ascents[row], it.MeasureAscent())
	}
	for _, it := range aligned {
		it.baselineOffset = ascents[it.spans[style.Vertical].start] - it.MeasureAscent()
	}
}

// alignItems positions the tracks of s in a content box of the given size, and then each item in its area.
func (g *container) alignItems(s *sizer, size float64) {
	axis := s.axis
	position, between := item.Distribute(axis, g.getContentAlignment(axis), false, size-s.sumSizes(), len(s.tracks))
	starts := make([]float64, len(s.tracks))
	for i, t := range s.tracks {
		starts[i], position = position, position+t.size+s.gap+between
	}
	for _, it := range g.items {
		first, last, alignment := it.spans[axis].start, it.spans[axis].end-1, g.getSelfAlignment(it, axis)
		start, areaSize := starts[first], starts[last]+s.tracks[last].size-starts[first]
		switch it.Base[axis] = areaSize; {
		case it.CanStretch(axis, alignment):
			it.Stretch(axis, areaSize)
		case axis == style.Horizontal:
			it.Size[axis] = it.FitContent(areaSize)
		default:
			it.Size[axis], start = it.MeasureHeight(), start+it.baselineOffset
		}
		it.Align(axis, start, areaSize, item.GetFraction(alignment, false))
	}
}
