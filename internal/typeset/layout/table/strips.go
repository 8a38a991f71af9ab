package table

import "rulebook/internal/doc"

// findStripEnds returns the end column of each strip of a table that is too wide even at its minimum font size. It
// returns nil if the table fits in width.
func (m *measurement) findStripEnds(width float64) (ends []int) {
	const maxWordWidth = 9 // ems; a longer word is split instead
	em := m.cellStyle.Size
	getWidth := func(i int) float64 { return min(m.columns[i].widths[minContent], maxWordWidth*em) + 2*minPadding*em }
	used := getWidth(0)
	for i, start := 1, 1; i < len(m.columns); i++ {
		if used += getWidth(i); used > width+tolerance && i > start {
			ends, start, used = append(ends, i), i, getWidth(0)+getWidth(i)
		}
	}
	if len(ends) == 0 {
		return nil
	}
	return append(ends, len(m.columns))
}

// splitIntoStrips splits table into tables of fewer columns, each of which repeats the first column.
func splitIntoStrips(table *doc.Table, ends []int) []*doc.Table {
	head, body := splitRows(table.Head, ends), splitRows(table.Body, ends)
	strips, start := make([]*doc.Table, len(ends)), 1
	for i, end := range ends {
		aligns := append([]doc.Align{table.Columns[0]}, table.Columns[start:end]...)
		strips[i], start = &doc.Table{
			Pos: table.Pos, Attrs: table.Attrs, Columns: aligns, Head: head[i], Body: body[i],
		}, end
	}
	strips[0].Caption = table.Caption
	return strips
}

// splitRows returns the rows of each strip. A cell that spans several strips appears in each.
func splitRows(rows []*doc.Row, ends []int) [][]*doc.Row {
	strips := make([][]*doc.Row, len(ends))
	for _, row := range rows {
		cells, start := row.Cells, 1
		for i, end := range ends {
			stripRow := &doc.Row{Pos: row.Pos}
			if len(row.Cells) > 0 && row.Cells[0].Column == 0 {
				key := *row.Cells[0]
				key.ExtraColumns = max(0, min(key.ExtraColumns+1, end)-start)
				stripRow.Cells = append(stripRow.Cells, &key)
			}
			for len(cells) > 0 && cells[0].Column+cells[0].ExtraColumns < start {
				cells = cells[1:]
			}
			for _, c := range cells {
				if c.Column >= end {
					break
				}
				if clipped := *c; c.Column > 0 {
					first, last := max(c.Column, start), min(c.Column+c.ExtraColumns, end-1)
					clipped.Column, clipped.ExtraColumns = first-start+1, last-first
					stripRow.Cells = append(stripRow.Cells, &clipped)
				}
			}
			strips[i], start = append(strips[i], stripRow), end
		}
	}
	return strips
}
