package item

import (
	"cmp"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// A placedItem is an item that has been laid out.
type placedItem struct {
	*Item
	fragments   []*fragment.Fragment
	top, bottom float64
	// paintIndex is the item's index in painting order.
	paintIndex int
}

// LayoutRows lays out items, whose Start and Size are final, and returns the fragments of a container whose content box
// is c and has the given height. Items that overlap vertically form a row, which is split only if it is taller than a
// column.
func LayoutRows(items []*Item, c box.Constraints, height float64) (fragments []*fragment.Fragment) {
	placed := make([]placedItem, len(items))
	for i, it := range items {
		placed[i] = it.place(c.X, i)
	}
	slices.SortStableFunc(placed, func(a, b placedItem) int { return cmp.Compare(a.top, b.top) })
	y := 0.0
	for len(placed) > 0 {
		// The first row starts at the top of the container, and the last ends at its bottom.
		top, bottom, count := placed[0].top, placed[0].bottom, 1
		for ; count < len(placed) && placed[count].top < max(bottom-fragment.Epsilon, top+fragment.Epsilon); count++ {
			bottom = max(bottom, placed[count].bottom)
		}
		row := placed[:count]
		if placed = placed[count:]; fragments == nil {
			top = 0
		}
		if bottom = max(bottom, top); len(placed) == 0 {
			bottom = max(bottom, min(height, top+c.MaxHeight))
		}
		slices.SortFunc(row, func(a, b placedItem) int { return cmp.Compare(a.paintIndex, b.paintIndex) })
		rowFragments := layoutRow(row, top, bottom, c.MaxHeight)
		first := rowFragments[0]
		first.SpaceBefore, first.Penalty = max(0, top-y), row[0].PenaltyBefore
		for _, it := range row {
			first.Break = max(first.Break, it.BreakBefore)
		}
		fragments, y = append(fragments, rowFragments...), bottom
	}
	if fragments == nil && height > 0 {
		return []*fragment.Fragment{{Height: min(height, c.MaxHeight)}}
	}
	return fragments
}

// place lays the item out in a container whose content box starts at x.
func (it *Item) place(x float64, paintIndex int) placedItem {
	height := 0.0
	if it.HasForcedHeight {
		height = max(it.Size[style.Vertical], minForcedHeight)
	}
	c := it.getConstraints().ForItem(x+it.Start[style.Horizontal], it.Size[style.Horizontal], height)
	c.IsHeightFlexed = it.IsHeightFlexed
	fragments := it.Layout(c)
	if it.ListMarker != nil {
		c.X, c.MarkerWidth = c.Item.X, it.ListMarker.Measure(c).Max+block.MarkerGap*it.ListMarker.Style.Size
		fragments = block.AttachListMarker(it.Box, fragments, c)
	}
	top, laidOutHeight := it.Start[style.Vertical], fragment.SumHeights(fragments)
	if overflow := laidOutHeight - height; it.HasForcedHeight && overflow > 1 {
		reportOverflow(fragments,
			"this text overflows its grid or flex item by %.0f pt; increase the height, or use minmax()", overflow)
	}
	left, right := it.Margins(style.Horizontal)
	start := it.Start[style.Horizontal]
	if overflow := max(left-start, start+c.Item.Width+right-it.constraints.Width); overflow > 1 {
		reportOverflow(fragments,
			"this item overflows the side of its grid or flex container by %.0f pt; reduce the widths", overflow)
	}
	return placedItem{it, fragments, top, top + laidOutHeight, paintIndex}
}

// reportOverflow adds a warning at the first text of fragments. format has one verb, for overflow in points.
func reportOverflow(fragments []*fragment.Fragment, format string, overflow float64) {
	for _, f := range fragments {
		for _, item := range f.Items {
			if text, ok := item.(frame.Text); ok && text.Pos.File != "" {
				f.Items = append(f.Items, fragment.Marker{Value: diag.Warnf(text.Pos, format, overflow)})
				return
			}
		}
	}
}

// layoutRow returns the fragments of the row of items between top and bottom.
func layoutRow(row []placedItem, top, bottom, maxHeight float64) []*fragment.Fragment {
	// An item that is alone in its row can break like any block.
	if only := row[0]; len(row) == 1 && len(only.fragments) > 0 && only.top == top && only.bottom == bottom {
		for _, f := range only.fragments {
			f.Columns = nil
		}
		return only.fragments
	}
	if bottom-top > maxHeight+fragment.Epsilon {
		return splitRow(row, top, bottom)
	}
	result := &fragment.Fragment{Height: bottom - top}
	for _, it := range row {
		joined := fragment.Join(it.fragments)
		if result.Add(joined.Content, 0, it.top-top); result.Baseline == 0 && joined.Baseline > 0 {
			result.Baseline = it.top - top + joined.Baseline
		}
	}
	return []*fragment.Fragment{result}
}

// splitRow returns a fragment for each y at which a fragment of any item starts. The items' other fragments overhang.
func splitRow(row []placedItem, top, bottom float64) []*fragment.Fragment {
	var background []frame.Item
	stacks, offsets := make([]fragment.Stack, len(row)), []float64{top}
	for i, it := range row {
		stacks[i] = fragment.NewStack(it.fragments, nil, 0)
		stacks[i].Y = it.top
		background = append(background, stacks[i].DrawBackground()...)
		for _, extent := range stacks[i].All() {
			offsets = append(offsets, max(top, extent.Top))
		}
	}
	slices.Sort(offsets)
	offsets = append(slices.Compact(offsets), bottom)
	result := make([]*fragment.Fragment, len(offsets)-1)
	for i := range result {
		result[i] = &fragment.Fragment{
			Height: offsets[i+1] - offsets[i], Decoration: clipBackground(background, offsets[i]),
		}
	}
	for _, stack := range stacks {
		previous := -1
		for f, extent := range stack.All() {
			index, _ := slices.BinarySearch(offsets[:len(result)], extent.Top)
			target := result[index]
			target.Add(f.Content, 0, extent.Top-offsets[index])
			target.Overhang = max(target.Overhang, extent.Height+f.Overhang-target.Height)
			target.Baseline = cmp.Or(target.Baseline, f.Baseline)
			// A break anywhere after the item's previous fragment is a break before f.
			for i := previous + 1; previous >= 0 && i <= index; i++ {
				result[i].RaisePenalty(f.Penalty)
			}
			previous = index
		}
	}
	return result
}

// clipBackground returns the decoration of the fragment that starts at the y offset of background, or nil.
func clipBackground(background []frame.Item, offset float64) *fragment.Decoration {
	if len(background) == 0 {
		return nil
	}
	bounds := frame.ComputeBounds(background)
	return &fragment.Decoration{X: bounds.X, Width: bounds.Width, Draw: func(area frame.Box) []frame.Item {
		const overlap = 0.1 // prevents seams in viewers
		clip := frame.Box{X: bounds.X, Y: offset, Width: bounds.Width, Height: area.Height + overlap}
		transform := frame.Translate(area.X-bounds.X, area.Y-offset)
		return []frame.Item{frame.Group{Transform: transform, Clip: clip.Outline(), Items: background}}
	}}
}
