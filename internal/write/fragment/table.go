package fragment

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/doc"
)

var alignClasses = [...]string{doc.AlignCenter: "center", doc.AlignRight: "right"}

func (w *Writer) writeTable(table *doc.Table) {
	w.WriteRaw("<table", w.FormatAttrs(table.Attrs), ">\n")
	if len(table.Caption) > 0 {
		w.writeElement("caption", "", table.Caption)
	}
	aligns := table.Alignments()
	if len(table.Head) > 0 {
		w.WriteRaw("<thead>\n")
		for _, row := range table.Head {
			w.writeRow(row, aligns, true)
		}
		w.WriteRaw("</thead>\n")
	}
	if len(table.Body) > 0 {
		w.WriteRaw("<tbody>\n")
		for _, row := range table.Body {
			w.writeRow(row, aligns, false)
		}
		w.WriteRaw("</tbody>\n")
	}
	w.WriteRaw("</table>\n")
}

func (w *Writer) writeRow(row *doc.Row, aligns []doc.Align, head bool) {
	w.WriteRaw("<tr>")
	for _, cell := range row.Cells {
		// An empty header cell is a td, so that a screen reader does not announce it.
		tag, scope := "td", ""
		if head && len(cell.Inlines) > 0 {
			tag, scope = "th", ` scope="col"`
		}
		align := aligns[cell.Column]
		if cell.ExtraColumns > 0 && (head || align != doc.AlignLeft) {
			align = doc.AlignCenter
		}
		class := alignClasses[align]
		if !head && w.CellClass != nil {
			class = strings.TrimSpace(class + " " + w.CellClass(cell))
		}
		w.WriteRaw("<", tag, scope, FormatAttr("class", class), FormatSpanAttrs(cell), ">")
		if w.Fillable {
			w.WriteInlines(cell.Inlines)
		} else {
			w.WriteInlines(cell.PrintedInlines())
		}
		w.WriteRaw("</", tag, ">")
	}
	w.WriteRaw("</tr>\n")
}

// EstimateMinWidth estimates a table's width in characters, with every word wrapped.
func EstimateMinWidth(table *doc.Table) int {
	const padding = 2
	maxWordLengths := make([]int, len(table.Columns))
	for _, row := range slices.Concat(table.Head, table.Body) {
		for _, cell := range row.Cells {
			for word := range strings.FieldsSeq(doc.Plain(cell.Inlines)) {
				maxWordLengths[cell.Column] = max(maxWordLengths[cell.Column],
					utf8.RuneCountInString(word)/(1+cell.ExtraColumns))
			}
		}
	}
	width := 0
	for _, n := range maxWordLengths {
		width += n + padding
	}
	return width
}

// FormatSpanAttrs returns a cell's colspan and rowspan attributes, if it needs them.
func FormatSpanAttrs(cell *doc.Cell) string {
	attrs := ""
	if cell.ExtraColumns > 0 {
		attrs = FormatAttr("colspan", strconv.Itoa(cell.ExtraColumns+1))
	}
	if cell.ExtraRows > 0 {
		attrs += FormatAttr("rowspan", strconv.Itoa(cell.ExtraRows+1))
	}
	return attrs
}
