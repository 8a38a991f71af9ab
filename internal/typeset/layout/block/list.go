package block

import (
	"slices"

	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// MarkerGap is the space between a list marker and its item, in ems.
const MarkerGap = 0.45

// List is the formatting context of a list. The markers of its items lie in its left padding, which grows to fit them.
type List struct {
	Block *Context
	// MinIndent is a lower bound of that padding, in points.
	MinIndent float64
}

func (l List) computeIndent(b *box.Box, c box.Constraints) float64 {
	indent := max(l.MinIndent, b.Style.Padding[style.Left].Resolve(c.Width))
	for _, item := range b.Children {
		if item.ListMarker != nil {
			if width := item.ListMarker.Measure(c).Max; width > 0 {
				indent = max(indent, width+MarkerGap*item.ListMarker.Style.Size)
			}
		}
	}
	return indent
}

// Layout implements box.FormattingContext.
func (l List) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	indent := l.computeIndent(b, c)
	if c.Width-indent < min(box.MinTextWidth*b.Style.Size, 2*indent) ||
		c.Width-indent < box.MinTextWidth*b.Style.Size && c.MarkerWidth > 0 {
		indent = 0
	}
	c = c.Indent(indent, 0)
	c.MarkerWidth, c.IsRootFlow = indent, false
	return l.Block.Layout(b, c)
}

// Measure implements box.FormattingContext.
func (l List) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	widths, indent := l.Block.Measure(b, c), l.computeIndent(b, c)
	return box.IntrinsicWidths{Min: widths.Min + indent, Max: widths.Max + indent}
}

// AttachListMarker adds the marker of item beside the first line among fragments. The marker gets a line of its own if
// the item does not start with text, or the list is too narrow for an indent.
func AttachListMarker(item *box.Box, fragments []*fragment.Fragment, c box.Constraints) []*fragment.Fragment {
	const tolerance = 0.01
	index := slices.IndexFunc(fragments, func(f *fragment.Fragment) bool { return f.Baseline > 0 || len(f.Items) > 0 })
	hasOwnLine := c.MarkerWidth == 0 || index < 0 || fragments[index].Baseline == 0 ||
		fragments[index].Columns != c.Columns
	top := 0.0
	if !hasOwnLine {
		top = fragment.SumHeights(fragments[:index])
	}
	inset, _ := c.ComputeInsets(top, top+item.Style.LineHeight())
	x, width := c.X+inset-c.MarkerWidth, c.MarkerWidth-MarkerGap*item.ListMarker.Style.Size
	if c.MarkerWidth == 0 {
		width = min(item.ListMarker.Measure(c).Max, c.Width)
	}
	lines := item.ListMarker.Layout(c.ForItem(x, max(0, width)+tolerance, 0))
	if len(lines) == 0 {
		return fragments
	}
	marker := fragment.Join(lines)
	if hasOwnLine {
		if len(fragments) > 0 {
			fragments[0].RaisePenalty(fragment.KeepWithPreviousPenalty)
		}
		marker.Columns = c.Columns
		return slices.Insert(fragments, 0, marker)
	}
	line := fragments[index]
	var content fragment.Content
	content.Add(marker.Content, 0, line.Baseline-marker.Baseline)
	line.Items = append(content.Items, line.Items...)
	return fragments
}
