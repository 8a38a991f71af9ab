package markdown

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// tableSections holds the rows of a <table>, each with only cells as children.
type tableSections struct {
	head, body, foot []*element
	// misplaced is the content outside any cell. As in a browser, it comes before the table.
	misplaced []*element
}

func convertHTMLTable(s *state, e *element) []doc.Block {
	if e.directive != nil {
		addSuppressions(s, *e.directive, e.start, e.stop)
	}
	caption, others := partitionByTag(e.children, "caption")
	var sections tableSections
	sections.collectRows(others, &sections.body)
	if len(sections.head) == 0 {
		// Without <thead>, the header is the leading rows that have only <th> cells.
		count := slices.IndexFunc(sections.body, func(row *element) bool {
			return slices.ContainsFunc(row.children, func(cell *element) bool { return cell.tag == "td" })
		})
		if count < 0 {
			count = min(1, len(sections.body))
		}
		sections.head, sections.body = sections.body[:count], sections.body[count:]
	}
	blocks := convertFlow(s, sections.misplaced)
	table := &doc.Table{Pos: s.Pos(e.start), Caption: trimInlines(s.html.convertPhrasing(caption))}
	alignments := map[*doc.Cell]doc.Align{}
	convertRows := func(elements []*element) (rows []*doc.Row) {
		for _, rowElement := range elements {
			row := &doc.Row{Pos: s.Pos(rowElement.start)}
			for _, child := range rowElement.children {
				cell := &doc.Cell{Inlines: trimInlines(s.html.convertPhrasing(child.getContent()))}
				cell.ExtraRows = max(child.getNumber("rowspan", 1)-1, 0)
				cell.ExtraColumns = max(child.getNumber("colspan", 1)-1, 0)
				row.Cells, alignments[cell] = append(row.Cells, cell), readAlignment(child)
			}
			rows = append(rows, row)
		}
		return rows
	}
	table.Head, table.Body = convertRows(sections.head), convertRows(slices.Concat(sections.body, sections.foot))
	layOutGrid(s, table, e.start)
	if len(table.Columns) == 0 {
		return append(blocks, newParagraph(table.Caption)...)
	}
	for _, row := range slices.Concat(table.Head, table.Body) {
		for _, cell := range row.Cells {
			if alignments[cell] != doc.AlignAuto && cell.ExtraColumns == 0 {
				table.Columns[cell.Column] = alignments[cell]
			}
		}
	}
	return append(blocks, normalizeHead(table))
}

// collectRows appends the rows among elements to rows, or to the section that contains them.
func (t *tableSections) collectRows(elements []*element, rows *[]*element) {
	var row *element
	for _, e := range elements {
		if e.role == blockRole && !e.isCell() {
			e.propagateSecret()
		}
		switch e.tag {
		case "thead":
			t.collectRows(e.children, &t.head)
		case "tbody":
			t.collectRows(e.children, &t.body)
		case "tfoot":
			t.collectRows(e.children, &t.foot)
		case "tr":
			row = nil
			t.collectRows(e.children, rows)
			if !slices.ContainsFunc(e.children, (*element).isCell) {
				*rows = append(*rows, &element{start: e.start})
			}
		case "td", "th":
			if row == nil {
				row = &element{start: e.start}
				*rows = append(*rows, row)
			}
			row.children = append(row.children, e)
		default:
			t.misplaced = append(t.misplaced, e)
		}
	}
}

func readAlignment(cell *element) doc.Align {
	_, style, _ := strings.Cut(cell.htmlAttrs["style"], "text-align:")
	switch alignment := strings.ToLower(strings.TrimSpace(cell.htmlAttrs["align"] + style)); {
	case strings.HasPrefix(alignment, "left"):
		return doc.AlignLeft
	case strings.HasPrefix(alignment, "center"):
		return doc.AlignCenter
	case strings.HasPrefix(alignment, "right"):
		return doc.AlignRight
	}
	return doc.AlignAuto
}
