package figure

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/numeral"
)

func (c *collector) collectTable(table *doc.Table, section string) {
	c.collectTextRun(table.Caption, Location{Section: section})
	if caption := makeLabel(table.Caption); caption != "" {
		section = strings.TrimPrefix(section+sectionSeparator+caption, sectionSeparator)
	}
	headers := make([]string, len(table.Columns))
	for _, row := range table.Head {
		for _, cell := range row.Cells {
			c.collectTextRun(cell.Inlines, Location{Section: section, Row: "heading", Column: formatColumnNumber(cell)})
			text := makeLabel(cell.Inlines)
			for i := cell.Column; i <= cell.Column+cell.ExtraColumns && i < len(headers); i++ {
				headers[i] = strings.TrimSpace(headers[i] + " " + text)
			}
		}
	}
	labelColumn, name := findRowLabelColumn(table), ""
	for _, row := range table.Body {
		// A row has the label of the row above if that cell spans both.
		if cell := findCell(row, labelColumn); cell != nil {
			if name = makeLabel(cell.Inlines); name != "" && !hasLetter(name) {
				name = strings.TrimSpace(headers[labelColumn] + " " + name)
			}
		}
		for _, cell := range row.Cells {
			c.collectTextRun(cell.Inlines, Location{
				Section: section, Row: name, Column: cmp.Or(headers[cell.Column], formatColumnNumber(cell)),
			})
		}
	}
}

func formatColumnNumber(cell *doc.Cell) string { return fmt.Sprint("column ", cell.Column+1) }

// findRowLabelColumn returns the column that labels the rows: the first, unless it holds numbers and the second holds
// names, as in a roll table.
func findRowLabelColumn(table *doc.Table) int {
	if len(table.Columns) > 1 && !containsLabels(table, 0) && containsLabels(table, 1) {
		return 1
	}
	return 0
}

// containsLabels reports whether column holds distinct names. In the first column a minority may contain digits, so
// that adding a "10-foot pole" does not relabel every row.
func containsLabels(table *doc.Table, column int) bool {
	const maxLabelLength = 32
	seen, numberedCount := map[string]bool{}, 0
	for _, row := range table.Body {
		if cell := findCell(row, column); cell != nil {
			name := makeLabel(cell.Inlines)
			if seen[name] || !hasLetter(name) || column > 0 && len(name) > maxLabelLength {
				return false
			}
			if seen[name] = true; numeral.HasDigit(name) || containsFigure(cell) {
				numberedCount++
			}
		}
	}
	return numberedCount == 0 || column == 0 && 2*numberedCount < len(seen)
}

func containsFigure(cell *doc.Cell) bool {
	for inline := range doc.Inlines(cell.Inlines) {
		if text, ok := inline.(*doc.Text); ok && text.Figure.IsNumber() {
			return true
		}
	}
	return false
}

func findCell(row *doc.Row, column int) *doc.Cell {
	for _, cell := range row.Cells[:min(len(row.Cells), column+1)] {
		if cell.Column == column {
			return cell
		}
	}
	return nil
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }
