package md

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"rulebook/internal/doc"
	"rulebook/internal/write/fragment"
)

// maxPaddedWidth is the maximum width to which a column's cells are padded. Padding to a long sentence would change
// every row whenever that sentence is edited.
const maxPaddedWidth = 48

func (w *writer) formatTable(table *doc.Table) string {
	prefix := formatAttributeComment(removeClasses(table.Attrs, doc.ClassForm))
	if table.IsForm() {
		prefix += "<!-- form -->\n"
	}
	if needsHTML(table) {
		return prefix + w.formatHTMLTable(table)
	}
	if len(table.Caption) > 0 {
		prefix += "Table: " + w.formatInlines(table.Caption, inCell) + "\n\n"
	}
	return prefix + w.formatPipeTable(table)
}

func needsHTML(table *doc.Table) bool {
	for _, row := range slices.Concat(table.Head, table.Body) {
		if len(row.Cells) != len(table.Columns) {
			return true
		}
	}
	return len(table.Head) > 1
}

// GoldenSpacerRow keeps two rows of a golden apart, because git reports changes to adjacent lines as a conflict.
const GoldenSpacerRow = "| |"

func containsFigure(row *doc.Row) bool {
	for _, cell := range row.Cells {
		for inline := range doc.Inlines(cell.Inlines) {
			if text, ok := inline.(*doc.Text); ok && text.Figure != nil {
				return true
			}
		}
	}
	return false
}

type pipeCell struct {
	text  string
	width int
}

func (w *writer) formatPipeTable(table *doc.Table) string {
	widths := slices.Repeat([]int{len("---")}, len(table.Columns))
	var rows [][]pipeCell
	if len(table.Head) == 0 {
		rows = append(rows, make([]pipeCell, len(widths)))
	}
	for _, row := range slices.Concat(table.Head, table.Body) {
		cells := make([]pipeCell, len(widths))
		for i, cell := range row.Cells {
			text := strings.ReplaceAll(w.formatInlines(cell.PrintedInlines(), inCell), "|", `\|`)
			if cells[i] = (pipeCell{text, measureDisplayWidth(text)}); cells[i].width <= maxPaddedWidth && !w.isGolden {
				widths[i] = max(widths[i], cells[i].width)
			}
		}
		rows = append(rows, cells)
	}
	aligns := table.Alignments()
	var b strings.Builder
	for i, row := range rows {
		if i > 0 {
			b.WriteByte('\n')
		}
		if w.isGolden && i > 1 && containsFigure(table.Body[i-2]) && containsFigure(table.Body[i-1]) {
			b.WriteString(GoldenSpacerRow + "\n")
		}
		for x, cell := range row {
			if w.isGolden {
				cell.width = widths[x]
			}
			writeCell(&b, cell, widths[x], aligns[x])
		}
		b.WriteByte('|')
		if i == 0 {
			writeDelimiterRow(&b, table.Columns, aligns, widths)
		}
	}
	return b.String()
}

func measureDisplayWidth(text string) int {
	if len(text) > 4*maxPaddedWidth || !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

func writeCell(b *strings.Builder, cell pipeCell, width int, align doc.Align) {
	padding, before := max(width-cell.width, 0), 0
	switch align {
	case doc.AlignRight:
		before = padding
	case doc.AlignCenter:
		before = padding / 2
	}
	b.WriteByte('|')
	b.WriteString(strings.Repeat(" ", 1+before))
	b.WriteString(cell.text)
	b.WriteString(strings.Repeat(" ", 1+padding-before))
}

// writeDelimiterRow writes the resolved alignments explicitly, so that GitHub aligns columns as the book does.
func writeDelimiterRow(b *strings.Builder, declared, resolved []doc.Align, widths []int) {
	b.WriteString("\n|")
	for x, width := range widths {
		dashes := []byte(strings.Repeat("-", width+2))
		if resolved[x] == doc.AlignCenter || declared[x] == doc.AlignLeft {
			dashes[0] = ':'
		}
		if resolved[x] != doc.AlignLeft {
			dashes[width+1] = ':'
		}
		b.Write(dashes)
		b.WriteByte('|')
	}
}

var alignNames = [...]string{doc.AlignLeft: "left", doc.AlignCenter: "center", doc.AlignRight: "right"}

func (w *writer) formatHTMLTable(table *doc.Table) string {
	lines := []string{"<table>"}
	if len(table.Caption) > 0 {
		lines = append(lines, "<caption>"+w.formatInlinesAsHTML(table.Caption)+"</caption>")
	}
	aligns := table.Alignments()
	addPart := func(part, tag string, rows []*doc.Row) {
		if len(rows) == 0 {
			return
		}
		lines = append(lines, "<"+part+">")
		for _, row := range rows {
			var b strings.Builder
			for _, cell := range row.Cells {
				attrs := fragment.FormatSpanAttrs(cell)
				x := cell.Column
				if cell.ExtraColumns == 0 && (aligns[x] != doc.AlignLeft || table.Columns[x] == doc.AlignLeft) {
					attrs += fragment.FormatAttr("align", alignNames[aligns[x]])
				}
				b.WriteString("<" + tag + attrs + ">" + w.formatInlinesAsHTML(cell.PrintedInlines()) + "</" + tag + ">")
			}
			lines = append(lines, "<tr>"+b.String()+"</tr>")
		}
		lines = append(lines, "</"+part+">")
	}
	addPart("thead", "th", table.Head)
	addPart("tbody", "td", table.Body)
	return strings.Join(append(lines, "</table>"), "\n")
}

// formatInlinesAsHTML formats inlines for use inside an HTML block. Inlines that need Markdown syntax, such as a
// footnote reference, are surrounded by blank lines, which re-enable Markdown.
func (w *writer) formatInlinesAsHTML(inlines []doc.Inline) string {
	for inline := range doc.Inlines(inlines) {
		switch n := inline.(type) {
		case *doc.Styled:
		case *doc.Text:
			if !strings.ContainsAny(n.Value, "'\t") && !strings.Contains(n.Value, "--") &&
				!strings.Contains(n.Value, "..") {
				continue
			}
			return "\n\n" + w.formatInlines(inlines, inTerm) + "\n\n"
		default:
			return "\n\n" + w.formatInlines(inlines, inTerm) + "\n\n"
		}
	}
	html := fragment.New(fragment.Hooks{})
	html.WriteInlines(inlines)
	return html.String()
}
