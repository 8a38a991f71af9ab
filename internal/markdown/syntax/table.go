package syntax

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// splitTable replaces paragraph with the pipe table in it, and the text around that. goldmark's own extension drops
// extra cells silently, has no limit on padding, and is quadratic in escaped pipes.
func splitTable(s *state, paragraph *ast.Paragraph) {
	lines := paragraph.Source()
	delimiterIndex, columns := findDelimiterRow(s, lines)
	if columns == nil {
		return
	}
	start, end := delimiterIndex-1, len(lines)
	for s.IsHomebrewery && start > 0 && strings.HasPrefix(s.GetText(lines[start-1]), "|") {
		start--
	}
	if last := s.GetText(lines[end-1]); strings.HasPrefix(last, CaptionPrefix) && !strings.Contains(last, "|") {
		end--
	}
	table := initNode(&Table{Columns: columns, HeadRowCount: delimiterIndex - start}, lines[start].Start)
	table.Stop = lines[end-1].Stop
	source := s.Markdown[table.Pos():table.Stop]
	table.HasSpans = s.IsHomebrewery && (strings.Contains(source, "||") || strings.Contains(source, "^|"))
	s.CountCells((end-start-1)*len(columns), table.Pos())
	if rowLines := slices.Concat(lines[start:delimiterIndex], lines[delimiterIndex+1:end]); table.HasSpans {
		addSpanningRows(s, table, rowLines)
	} else {
		for _, line := range rowLines {
			addRow(s, table, line)
		}
	}
	parts := []ast.BlockNode{table}
	if start > 0 {
		parts = slices.Insert(parts, 0, ast.BlockNode(newParagraph(s, lines[:start]...)))
	}
	if end < len(lines) {
		parts = append(parts, newParagraph(s, lines[end:]...))
	}
	parts[0].SetBlankPreviousLines(paragraph.HasBlankPreviousLines())
	for _, part := range parts {
		paragraph.Parent().InsertBefore(paragraph, part)
	}
	setLines(paragraph, nil)
}

// findDelimiterRow returns the index of a table's delimiter row in lines, and its columns. It warns if lines resemble
// a table but are not one.
func findDelimiterRow(s *state, lines []Segment) (index int, columns []doc.Align) {
	for i := 1; i < len(lines); i++ {
		if columns = parseDelimiterRow(s, lines[i]); columns == nil {
			continue
		}
		cellCount := len(splitRow(s, lines[i-1]))
		if cellCount != len(columns) && (!s.IsVault && !s.IsHomebrewery || s.Markdown[lines[i-1].Start] != '|') {
			s.Warnf(lines[i].Start,
				"this is not read as a table: the header has %d cells, but this row of dashes has %d",
				cellCount, len(columns))
			return 0, nil
		}
		return i, append(columns, make([]doc.Align, max(cellCount-len(columns), 0))...)
	}
	resemblesRow := func(line Segment) bool {
		return s.Markdown[line.Start] == '|' && strings.HasSuffix(s.GetText(s.Trim(line)), "|") &&
			len(splitRow(s, line)) > 1
	}
	for i, line := range lines {
		if resemblesRow(line) && (len(lines) == 1 || i > 0 && resemblesRow(lines[i-1])) {
			s.Warnf(lines[max(i-1, 0)].Start, "this is not read as a table: "+
				"a table needs a row like |---|---| under its header, and no blank line between rows")
			break
		}
	}
	return 0, nil
}

// parseDelimiterRow parses a row such as |---|--:|, and returns nil for any other line.
func parseDelimiterRow(s *state, line Segment) (columns []doc.Align) {
	dashes := "-"
	if s.IsHomebrewery {
		dashes += "0123456789%" // A column may have a width, as in |--50%--|.
	}
	if row := s.GetText(line); countLeading(row, "|: \t\n-0123456789%") < len(row) || !strings.ContainsAny(row, "|:") {
		return nil
	}
	for _, cell := range splitRow(s, line) {
		rule, isLeft := strings.CutPrefix(s.GetText(s.Trim(cell)), ":")
		rule, isRight := strings.CutSuffix(rule, ":")
		switch {
		case rule == "" && s.IsHomebrewery && len(columns) > 0:
			columns = append(columns, doc.AlignAuto)
		case !strings.HasPrefix(rule, "-") || !strings.HasSuffix(rule, "-") || strings.Trim(rule, dashes) != "":
			return nil
		case isLeft && isRight:
			columns = append(columns, doc.AlignCenter)
		case isLeft:
			columns = append(columns, doc.AlignLeft)
		case isRight:
			columns = append(columns, doc.AlignRight)
		default:
			columns = append(columns, doc.AlignAuto)
		}
	}
	return columns
}

// splitRow returns the untrimmed cells of line.
func splitRow(s *state, line Segment) []Segment {
	line = s.Trim(line)
	row := s.GetText(line)
	cells, start := make([]Segment, 0, min(strings.Count(row, "|")+1, MaxColumns)), 0
	if strings.HasPrefix(row, "|") {
		start++
	}
	for i := start; start < len(row); i++ {
		if i == len(row) || row[i] == '|' && row[i-1] != '\\' {
			cells, start = append(cells, text.NewSegment(line.Start+start, line.Start+i)), i+1
			s.CheckColumns(len(cells), line.Start)
		} else if row[i] == '[' || row[i] == '`' {
			i += measurePipedSyntax(s, row[i:])
		}
	}
	return cells
}

// addRow adds line to table. The text of cells beyond the last column stays in that column, with its pipes.
func addRow(s *state, table *Table, line Segment) {
	segments, last := splitRow(s, line), len(table.Columns)-1
	for i := len(segments) - 1; i > last; i-- {
		if content := s.GetText(s.Trim(segments[i])); content != "" && !strings.HasPrefix(content, "<!--") {
			s.Diagnostics.Add(diag.Warnf(s.Pos(line.Start),
				`this row has %d cells but the header has %d, so the rest join the last column; write \| for a | in `+
					`the text`,
				i+1, last+1).WithCode("extra-cells"))
			segments[last].Stop = segments[i].Stop
			segments = slices.Delete(segments, last+1, i+1)
			break
		}
	}
	row := Row{Offset: line.Start, Cells: make([]Cell, len(segments))}
	for i, segment := range segments {
		row.Cells[i].addLine(s, table, segment)
	}
	table.Rows = append(table.Rows, row)
}

// addSpanningRows adds lines to a Homebrewery table, in which || extends a cell rightward and ^| the cell above.
func addSpanningRows(s *state, table *Table, lines []Segment) {
	cellAbove := map[int]*Cell{}
	for _, line := range lines {
		segments := splitRow(s, line)
		cells := make([]Cell, 0, len(segments))
		var previous *Cell
		for column, segment := range segments {
			if above := cellAbove[column]; strings.HasSuffix(s.GetText(segment), "^") && above != nil {
				above.addLine(s, table, segment.WithStop(segment.Stop-1))
				above.ExtraRows, previous = above.ExtraRows+1, nil
			} else if !segment.IsEmpty() || column == 0 {
				cells = append(cells, Cell{})
				previous = &cells[len(cells)-1]
				previous.addLine(s, table, segment)
				cellAbove[column] = previous
			} else if previous != nil {
				previous.ExtraColumns++
			}
		}
		table.Rows = append(table.Rows, Row{line.Start, cells})
	}
}

// addLine appends line to the content of a cell of table.
func (cell *Cell) addLine(s *state, table *Table, line Segment) {
	if line = s.Trim(line); line.IsEmpty() {
		return
	}
	isFirst := cell.IsEmpty()
	if isFirst {
		cell.Segment = line
	}
	if cell.Node == nil && (!isFirst || s.mayContainMarkup(s.GetText(line))) {
		cell.Node = newParagraph(s, cell.Segment)
		table.AppendChild(cell.Node)
	}
	if !isFirst {
		// goldmark needs a newline between the lines of a block, so one replaces the byte after the previous line.
		previous := &cell.Node.Source()[len(cell.Node.Source())-1]
		s.buffer[previous.Stop], previous.Stop = '\n', previous.Stop+1
		cell.Node.AppendSource(line)
	}
}

func (s *state) mayContainMarkup(content string) bool {
	for i := range len(content) {
		if s.isTrigger[content[i]] {
			return true
		}
	}
	return mayContainURL(content)
}
