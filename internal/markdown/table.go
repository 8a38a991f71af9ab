package markdown

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
)

func convertTable(s *state, node *syntax.Table) *doc.Table {
	convertCell := func(cell syntax.Cell) []doc.Inline {
		if cell.Node != nil {
			return s.inlines.convertTextRun(cell.Node)
		}
		s.text.quotes = quoteState{}
		return trimInlines(s.text.appendText(nil, cell.Segment, prose))
	}
	s.inlines.isInCell = true
	table := &doc.Table{Pos: s.Pos(node.Pos()), Columns: node.Columns, Caption: convertCell(node.Caption)}
	rows := make([]*doc.Row, len(node.Rows))
	for y, sourceRow := range node.Rows {
		// A regular row is padded here, and loses its extra cells, which are empty.
		cellCount := len(node.Columns)
		if node.HasSpans {
			cellCount = len(sourceRow.Cells)
		}
		cells := make([]doc.Cell, max(cellCount, len(sourceRow.Cells)))
		for x, cell := range sourceRow.Cells {
			cells[x] = doc.Cell{ExtraColumns: cell.ExtraColumns, ExtraRows: cell.ExtraRows, Inlines: convertCell(cell)}
		}
		rows[y] = &doc.Row{Pos: s.Pos(sourceRow.Offset), Cells: make([]*doc.Cell, cellCount)}
		for x := range cellCount {
			cells[x].Column, rows[y].Cells[x] = x, &cells[x]
		}
	}
	s.inlines.isInCell = false
	table.Head, table.Body = slices.Clip(rows[:node.HeadRowCount]), rows[node.HeadRowCount:]
	if node.HasSpans {
		layOutGrid(s, table, node.Pos())
	}
	return normalizeHead(table)
}

// layOutGrid sets the column of each cell in table, which is at offset. It shortens the spans that overlap or leave
// the head or the body, adds the missing columns, and fills the gaps with empty cells.
func layOutGrid(s *state, table *doc.Table, offset int) {
	isCovered := map[*doc.Row][]bool{}
	covers := func(row *doc.Row, x int) bool { return x < len(isCovered[row]) && isCovered[row][x] }
	for _, rows := range [][]*doc.Row{table.Head, table.Body} {
		for y, row := range rows {
			x := 0
			for _, cell := range row.Cells {
				for covers(row, x) {
					x++
				}
				end := x + 1
				for end <= x+min(cell.ExtraColumns, syntax.MaxColumns) && !covers(row, end) {
					end++
				}
				s.CheckColumns(end, offset)
				cell.Column, cell.ExtraColumns, cell.ExtraRows = x, end-x-1, min(cell.ExtraRows, len(rows)-1-y)
				for _, spanned := range rows[y : y+cell.ExtraRows+1] {
					missing := max(end-len(isCovered[spanned]), 0)
					s.CountCells(missing, offset)
					isCovered[spanned] = append(isCovered[spanned], make([]bool, missing)...)
					copy(isCovered[spanned][x:], slices.Repeat([]bool{true}, end-x))
				}
				table.Columns = append(table.Columns, make([]doc.Align, max(end-len(table.Columns), 0))...)
			}
		}
	}
	for _, row := range slices.Concat(table.Head, table.Body) {
		s.CountCells(len(table.Columns)-len(isCovered[row]), offset)
		for x := range table.Columns {
			if !covers(row, x) {
				row.Cells = append(row.Cells, &doc.Cell{Column: x})
			}
		}
		slices.SortFunc(row.Cells, func(a, b *doc.Cell) int { return a.Column - b.Column })
	}
}

// normalizeHead removes a blank header. A bold first row then becomes the header, as word processors export it so.
func normalizeHead(table *doc.Table) *doc.Table {
	hasContent := func(cell *doc.Cell) bool { return len(cell.Inlines) > 0 }
	if slices.ContainsFunc(table.Head, func(row *doc.Row) bool { return slices.ContainsFunc(row.Cells, hasContent) }) {
		return table
	}
	isBold := func(row *doc.Row) bool {
		filled := slices.DeleteFunc(slices.Clone(row.Cells), func(cell *doc.Cell) bool { return !hasContent(cell) })
		return len(filled) >= max(1, len(row.Cells)-1, min(2, len(row.Cells))) &&
			!slices.ContainsFunc(filled, func(cell *doc.Cell) bool {
				return unwrapBold(cell.Inlines) == nil || cell.ExtraRows > 0
			})
	}
	if table.Head = nil; len(table.Body) >= 2 && isBold(table.Body[0]) && !isBold(table.Body[1]) {
		table.Head, table.Body = table.Body[:1:1], table.Body[1:]
		for _, cell := range table.Head[0].Cells {
			cell.Inlines = unwrapBold(cell.Inlines)
		}
	}
	return table
}
