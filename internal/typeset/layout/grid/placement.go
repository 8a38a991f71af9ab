package grid

import (
	"slices"
	"strings"

	"rulebook/internal/typeset/layout/item"
	"rulebook/internal/typeset/style"
)

// A span is the tracks from start up to end. Until placement is complete, 0 is the first explicit track.
type span struct{ start, end int }

func (s span) length() int { return s.end - s.start }

// A gridItem is an item with its grid area.
type gridItem struct {
	*item.Item
	spans [2]span
	// isPlaced is set for each axis in which the span has a definite position.
	isPlaced [2]bool
	// baselineOffset is the distance by which baseline alignment lowers the item.
	baselineOffset float64
}

// resolveLine returns the index of line, which is the start (edge 0) or end (edge 1) of an item in axis. It reports
// false for auto and for a span.
func resolveLine(line style.GridLine, axis, edge int, areas *style.GridAreas, explicitCount int) (int, bool) {
	switch {
	case line.Number > 0:
		return line.Number - 1, true
	case line.Number < 0:
		return explicitCount + 1 + line.Number, true
	case line.Name == "":
		return 0, false
	case areas != nil:
		if lines, ok := areas.Lines[line.Name]; ok {
			return lines[axis][edge], true
		}
		for namedEdge, suffix := range [2]string{"-start", "-end"} {
			if lines, ok := areas.Lines[strings.TrimSuffix(line.Name, suffix)]; ok {
				return lines[axis][namedEdge], true
			}
		}
	}
	return explicitCount + 1, true // An unknown name is the first implicit line.
}

func newGridItem(child *item.Item, areas *style.GridAreas, explicitCounts [2]int) *gridItem {
	it := &gridItem{Item: child}
	for axis, lines := range child.Style.GridLines {
		start, hasStart := resolveLine(lines[0], axis, 0, areas, explicitCounts[axis])
		end, hasEnd := resolveLine(lines[1], axis, 1, areas, explicitCounts[axis])
		switch it.isPlaced[axis] = hasStart || hasEnd; {
		case hasStart && hasEnd:
			it.spans[axis] = span{min(start, end), max(start, end, min(start, end)+1)}
		case hasEnd:
			it.spans[axis] = span{end - max(lines[0].Span, 1), end}
		case hasStart || lines[0].Span == 0:
			it.spans[axis] = span{start, start + max(lines[1].Span, 1)}
		default:
			it.spans[axis] = span{0, lines[0].Span}
		}
	}
	return it
}

// A placer runs the automatic placement algorithm. It fills one track of majorAxis, normally a row, at a time.
type placer struct {
	majorAxis, minorAxis int
	isDense              bool
	// bounds holds the tracks of the implicit grid in each axis.
	bounds [2]span
	// occupied lists the minor spans that items take in each major track.
	occupied map[int][]span
}

// placeItems positions items, and returns the tracks of the implicit grid in each axis.
func placeItems(items []*gridItem, flow style.GridAutoFlow, explicitCounts [2]int) [2]span {
	p := placer{
		majorAxis: style.Vertical, minorAxis: style.Horizontal, isDense: flow.IsDense, occupied: map[int][]span{},
	}
	if flow.IsByColumn {
		p.majorAxis, p.minorAxis = p.minorAxis, p.majorAxis
	}
	for axis := range p.bounds {
		p.bounds[axis].end = explicitCounts[axis]
		for _, it := range items {
			if it.isPlaced[axis] {
				p.bounds[axis] = span{
					min(p.bounds[axis].start, it.spans[axis].start), max(p.bounds[axis].end, it.spans[axis].end),
				}
			}
		}
	}
	minorBounds := &p.bounds[p.minorAxis]
	for _, it := range items {
		if minorBounds.end = max(minorBounds.end,
			minorBounds.start+it.spans[p.minorAxis].length()); it.isPlaced == [2]bool{true, true} {
			p.occupy(it)
		}
	}
	p.placeLockedItems(items)
	p.placeAutomaticItems(items)
	return p.bounds
}

func (p *placer) occupy(it *gridItem) {
	for track := it.spans[p.majorAxis].start; track < it.spans[p.majorAxis].end; track++ {
		p.occupied[track] = append(p.occupied[track], it.spans[p.minorAxis])
	}
	for axis, s := range it.spans {
		p.bounds[axis].end = max(p.bounds[axis].end, s.end)
	}
}

// findFreeStart returns the first minor index from start on at which length tracks are free in all of major.
func (p *placer) findFreeStart(major span, start, length int) int {
	for track := major.start; track < major.end; track++ {
		taken := p.occupied[track]
		if i := slices.IndexFunc(taken, func(s span) bool { return s.start < start+length && s.end > start }); i >= 0 {
			start, track = taken[i].end, major.start-1
		}
	}
	return start
}

// placeLockedItems places the items that have a position only in the major axis.
func (p *placer) placeLockedItems(items []*gridItem) {
	cursors := map[int]int{}
	for _, it := range items {
		if !it.isPlaced[p.majorAxis] || it.isPlaced[p.minorAxis] {
			continue
		}
		major, length := it.spans[p.majorAxis], it.spans[p.minorAxis].length()
		start, ok := cursors[major.start]
		if !ok || p.isDense {
			start = p.bounds[p.minorAxis].start
		}
		start = p.findFreeStart(major, start, length)
		it.spans[p.minorAxis], cursors[major.start] = span{start, start + length}, start+length
		p.occupy(it)
	}
}

// placeAutomaticItems places the items that have no position in the major axis.
func (p *placer) placeAutomaticItems(items []*gridItem) {
	minorBounds, firstOpen := p.bounds[p.minorAxis], p.bounds[p.majorAxis].start
	major, minor := firstOpen, minorBounds.start
	for _, it := range items {
		if it.isPlaced[p.majorAxis] {
			continue
		}
		if p.isDense {
			for p.findFreeStart(span{firstOpen, firstOpen + 1}, minorBounds.start, 1) >= minorBounds.end {
				firstOpen++
			}
			major, minor = firstOpen, minorBounds.start
		}
		allowed, length := minorBounds, it.spans[p.minorAxis].length()
		if it.isPlaced[p.minorAxis] {
			allowed = it.spans[p.minorAxis]
		}
		for ; ; major, minor = major+1, allowed.start {
			it.spans[p.majorAxis] = span{major, major + it.spans[p.majorAxis].length()}
			if minor = p.findFreeStart(it.spans[p.majorAxis], max(minor, allowed.start),
				length); minor+length <= allowed.end {
				break
			}
		}
		it.spans[p.minorAxis] = span{minor, minor + length}
		p.occupy(it)
		minor += length
	}
}
