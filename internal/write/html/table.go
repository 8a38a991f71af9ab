package html

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/chart"
	"rulebook/internal/write/fragment"
)

// maxTableCharacters is the approximate width of a chapter's text column, in characters of a table.
const maxTableCharacters = 76

// writeTable writes table in a container that scrolls horizontally when the page is too narrow.
func (b *pageWriter) writeTable(table *doc.Table) {
	class := "table-block"
	minimum := fragment.EstimateMinWidth(table)
	if minimum > maxTableCharacters || table.Has("wide") {
		class += " wide"
	}
	b.WriteRaw(`<div class="`, class, `"><div class="table-frame"`, b.dice.formatTableAttr(table),
		formatSizeStyle(table, minimum), ">\n")
	b.WriteDefaultBlock(table)
	b.WriteRaw("</div>")
	b.writeRollButtons(table)
	b.WriteRaw("</div>\n")
}

// formatSizeStyle returns a style attribute with table's minimum width and, for a form whose labels fit unwrapped, the
// width of each blank column.
func formatSizeStyle(table *doc.Table, minimum int) string {
	const minBlankWidth, padding, maxUnwrappedFormWidth = 4, 2, 42
	if widthPercent := computeFieldWidthPercent(table); widthPercent > 0 {
		return fragment.FormatAttr("style",
			fmt.Sprintf("--least: %d; --share: %d%%", min(minimum, maxUnwrappedFormWidth), widthPercent))
	}
	blankColumnCount, width := 0, 0
	for column := 0; table.IsForm() && column < len(table.Columns); column++ {
		maxLength, hasBlank := minBlankWidth, false
		for _, row := range slices.Concat(table.Head, table.Body) {
			if i := slices.IndexFunc(row.Cells, func(cell *doc.Cell) bool { return cell.Column == column }); i >= 0 {
				length := utf8.RuneCountInString(doc.Plain(row.Cells[i].Inlines))
				maxLength, hasBlank = max(maxLength, length), hasBlank ||
					length == 0 && !slices.Contains(table.Head, row)
			}
		}
		if width += maxLength + padding; hasBlank {
			blankColumnCount++
		}
	}
	if blankColumnCount == 0 || width > maxUnwrappedFormWidth {
		return fragment.FormatAttr("style", "--least: "+strconv.Itoa(minimum))
	}
	return fragment.FormatAttr("style",
		fmt.Sprintf("--least: %d; --blank: %d%%; --labels: nowrap", width, 100/blankColumnCount))
}

// getCellClass classifies cell by text length, so that the theme does not wrap "01–05" and gives a sentence a minimum
// width.
func getCellClass(cell *doc.Cell) string {
	const short, long = 9, 40
	if len(cell.Inlines) == 1 {
		if field, ok := cell.Inlines[0].(*doc.Field); ok {
			return getFieldCellClass(field)
		}
	}
	switch length := utf8.RuneCountInString(doc.Plain(cell.Inlines)); {
	case length > long:
		return "long"
	case length > 2 && length <= short:
		return "short"
	}
	return ""
}

// writePlot writes a chart, followed by its table in a collapsed details element.
func (b *pageWriter) writePlot(plot *doc.Plot) {
	uncaptioned := *plot.Table
	uncaptioned.Caption = nil
	b.WriteRaw(`<figure class="plot">`, "\n")
	if caption := plot.Table.Caption; len(caption) > 0 {
		b.WriteRaw("<figcaption>")
		b.WriteInlines(caption)
		b.WriteRaw("</figcaption>\n")
	}
	b.WriteRaw(chart.NewForScreen(plot, b.accent).SVG(), "\n", "<details><summary", b.messages.formatLangAttr(), ">",
		markup.Escape(b.Locale.Translate("show_numbers")), "</summary>\n")
	b.WriteRaw(`<div class="table-block"><div class="table-frame"`, b.dice.formatTableAttr(plot.Table), ">\n")
	b.WriteDefaultBlock(&uncaptioned)
	b.WriteRaw("</div></div></details></figure>\n")
}
