package block

import (
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/paginate"
	"rulebook/internal/typeset/style"
)

// MultiColumn is the multi-column formatting context. Inner lays out the content at the width of one column.
type MultiColumn struct {
	Inner box.FormattingContext
	Count int
	// MinColumnWidth, in points, reduces Count where the columns would be narrower.
	MinColumnWidth float64
}

func (m MultiColumn) newColumnSet(s *style.Style, c box.Constraints) *fragment.ColumnSet {
	set := &fragment.ColumnSet{Count: m.Count, X: c.X, Gap: s.ColumnGap, Rule: s.ColumnRule}
	for ; ; set.Count-- {
		set.Width = (c.Width - set.Gap*float64(set.Count-1)) / float64(set.Count)
		if set.Count == 1 || set.Width >= m.MinColumnWidth {
			return set
		}
	}
}

// Layout implements box.FormattingContext. In the root flow, the paginator fills the columns page by page. Elsewhere
// they are balanced here, into rows that are never split.
func (m MultiColumn) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	set := m.newColumnSet(b.Style, c)
	if set.Count == 1 {
		return m.Inner.Layout(b, c)
	}
	if c.IsRootFlow && c.Columns.Count == 1 && b.Style.BreakInside != style.AvoidBreak {
		c.Span = &fragment.ColumnSet{Count: 1, X: c.X, Width: c.Width}
		c.Columns, c.Width, c.IsSpanning = set, set.Width, false
		fragments := m.Inner.Layout(b, c)
		setColumns(fragments, set)
		return fragments
	}
	const maxRowFraction = 0.8
	c = c.Isolate()
	c.Columns, c.Width, c.MaxHeight = set, set.Width, maxRowFraction*c.MaxHeight
	fragments := m.Inner.Layout(b, c)
	setColumns(fragments, set)
	return balanceIntoRows(fragments, c)
}

func setColumns(fragments []*fragment.Fragment, set *fragment.ColumnSet) {
	for _, f := range fragments {
		if f.Columns == nil {
			f.Columns = set
		}
	}
}

// balanceIntoRows distributes fragments over rows of columns, each at most c.MaxHeight tall.
func balanceIntoRows(fragments []*fragment.Fragment, c box.Constraints) (rows []*fragment.Fragment) {
	if len(fragments) == 0 {
		return nil
	}
	// Footnotes belong at the bottom of the page, and not of these columns.
	footnotes := make([][]*fragment.Footnote, len(fragments))
	for i, f := range fragments {
		footnotes[i], f.Footnotes, f.Flexible = f.Footnotes, nil, nil
	}
	pages := paginate.Paginate(fragments, paginate.Options{Height: c.MaxHeight})
	for i, f := range fragments {
		f.Footnotes = footnotes[i]
	}
	for i, page := range pages {
		row := &fragment.Fragment{Height: page.Bottom()}
		if i > 0 {
			row.SpaceBefore = c.Page.LineHeight
		}
		for _, band := range page.Bands {
			row.Items = append(row.Items, band.DrawRules()...)
		}
		for stack := range page.Stacks() {
			stack.AddTo(&row.Content)
		}
		rows = append(rows, row)
	}
	return rows
}

// Measure implements box.FormattingContext.
func (m MultiColumn) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	widths, count := m.Inner.Measure(b, c), float64(m.Count)
	return box.IntrinsicWidths{Min: widths.Min, Max: count*widths.Max + (count-1)*b.Style.ColumnGap}
}
