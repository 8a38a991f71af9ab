package block

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

const (
	// wordSpace is the space between two inline blocks, in ems.
	wordSpace = 0.25
	// maxHeightWithFootnotes is the fraction of a column that an unsplit inline block with footnotes may take.
	maxHeightWithFootnotes = 0.7
)

// InlineBlocks is the formatting context of consecutive inline-level boxes. It wraps them into rows like words, with
// their tops aligned.
type InlineBlocks struct{}

// Layout implements box.FormattingContext.
func (InlineBlocks) Layout(b *box.Box, c box.Constraints) (rows []*fragment.Fragment) {
	row, used := &fragment.Fragment{}, 0.0
	endRow := func() {
		aligned := &fragment.Fragment{Height: row.Height, Baseline: row.Baseline}
		aligned.Add(row.Content, (c.Width-used)*float64(max(b.Style.Align, doc.AlignLeft)-doc.AlignLeft)/2, 0)
		rows, row, used = append(rows, aligned), &fragment.Fragment{}, 0
	}
	for _, child := range b.Children {
		margins := sumSideMargins(child, c.Width)
		width, space := child.ShrinkToFit(c, max(0, c.Width-margins)), wordSpace*b.Style.Size
		if used > 0 && used+space+margins+width > c.Width+fragment.Epsilon {
			endRow()
		}
		if used > 0 {
			used += space
		}
		margin := &child.Style.Margin
		item := fragment.Join(child.Layout(c.ForItem(c.X+used+margin[style.Left].Resolve(c.Width), width, 0)))
		top := max(0, margin[style.Top].Resolve(c.Width))
		maxHeight := c.MaxHeight
		if len(item.Footnotes) > 0 {
			maxHeight *= maxHeightWithFootnotes
		}
		if top+item.Height > maxHeight { // It must be split, so it gets rows of its own.
			if used > 0 {
				endRow()
			}
			rows = append(rows, child.Layout(c.ForItem(c.X+margin[style.Left].Resolve(c.Width), width, 0))...)
			continue
		}
		if row.Add(item.Content, 0, top); row.Baseline == 0 && item.Baseline > 0 {
			row.Baseline = top + item.Baseline
		}
		row.Height = max(row.Height, top+item.Height+max(0, margin[style.Bottom].Resolve(c.Width)))
		used += margins + width
	}
	if used > 0 {
		endRow()
	}
	return rows
}

// Measure implements box.FormattingContext.
func (InlineBlocks) Measure(b *box.Box, c box.Constraints) (widths box.IntrinsicWidths) {
	for i, child := range b.Children {
		margins, childWidths := sumSideMargins(child, c.Width), child.Measure(c)
		widths.Min, widths.Max = max(widths.Min, childWidths.Min+margins), widths.Max+childWidths.Max+margins
		if i > 0 {
			widths.Max += wordSpace * b.Style.Size
		}
	}
	return widths
}
