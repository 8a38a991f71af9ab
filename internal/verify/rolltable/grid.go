package rolltable

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// grid is a table in which a spanning cell appears at every position that it covers. Its first headerLineCount lines
// are the header.
type grid struct {
	lines           [][]gridCell
	headerLineCount int
}

type gridCell struct {
	row  *doc.Row
	cell *doc.Cell
}

func newGrid(table *doc.Table) grid {
	rows := slices.Concat(table.Head, table.Body)
	g := grid{lines: makeLines(len(rows), len(table.Columns)), headerLineCount: max(len(table.Head), 1)}
	for y, row := range rows {
		for _, cell := range row.Cells {
			for _, line := range g.lines[y:min(y+cell.ExtraRows+1, len(rows))] {
				for x := cell.Column; x <= cell.Column+cell.ExtraColumns && x < len(line); x++ {
					line[x] = gridCell{row, cell}
				}
			}
		}
	}
	return g
}

func makeLines(count, width int) [][]gridCell {
	lines := make([][]gridCell, count)
	for y := range lines {
		lines[y] = make([]gridCell, width)
	}
	return lines
}

// transpose returns g with its rows as columns.
func (g grid) transpose() grid {
	t := grid{lines: makeLines(len(g.lines[0]), len(g.lines)), headerLineCount: 1}
	for y, line := range g.lines {
		for x, s := range line {
			t.lines[x][y] = s
		}
	}
	return t
}

// getLabels gives the text above each column, from all the header's lines.
func (g grid) getLabels() []string {
	labels := make([]string, len(g.lines[0]))
	for x := range labels {
		var parts []string
		for _, line := range g.lines[:g.headerLineCount] {
			parts = append(parts, line[x].getText())
		}
		labels[x] = strings.TrimSpace(strings.Join(slices.Compact(parts), " "))
	}
	return labels
}

// getText returns the cell's text without superscripts, which are note marks: 12¹ is not 121.
func (s gridCell) getText() string {
	if s.cell == nil {
		return ""
	}
	return doc.Plain(slices.DeleteFunc(slices.Clone(s.cell.Inlines), isSuperscript))
}

func isSuperscript(inline doc.Inline) bool {
	styled, ok := inline.(*doc.Styled)
	return ok && styled.Format == doc.Superscript
}
