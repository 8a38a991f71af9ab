package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
)

// parseCaret parses km^2^, the inline footnote ^[text], Obsidian's ^block-id and Homebrewery's H^^2^^O.
func parseCaret(c *cursor) ast.Node {
	before := c.reader.PrecedingCharacter()
	if strings.HasPrefix(c.rest, "^[") && before != '[' {
		// Without a space, as in 2^[level], the brackets are an exponent.
		if end := FindCloser(c.peekAhead(), 1, '[', ']'); end > 0 && strings.Contains(c.rest[:end], " ") {
			return c.openContainer(initNode(&FootnoteReference{}, c.offset), len("^["), end, len("]"))
		}
	}
	switch {
	case unicode.IsSpace(before):
		return parseBlockID(c)
	case c.IsHomebrewery && strings.HasPrefix(c.rest, "^^"):
		return parseScript(c, "^^", doc.Subscript)
	case before != '^' && before != '[':
		return parseScript(c, "^", doc.Superscript)
	}
	return nil
}

func parseSubscript(c *cursor) ast.Node {
	if !unicode.IsLetter(c.reader.PrecedingCharacter()) {
		return nil
	}
	return parseScript(c, "~", doc.Subscript)
}

// parseScript parses one word between two delimiters. Before a number, as in 2^3^4, the delimiters are operators.
func parseScript(c *cursor, delimiter string, format doc.Format) ast.Node {
	content, rest, isClosed := strings.Cut(c.peekAhead()[len(delimiter):], delimiter)
	word := strings.TrimLeft(content, "-−+")
	isWord := word != "" && strings.TrimLeftFunc(word, isAlphanumeric) == "" ||
		slices.Contains([]string{"*", "†", "‡"}, word)
	if next := getFirstRune(rest); !isClosed || !isWord || unicode.IsNumber(next) || next == '~' || next == '(' {
		return nil
	}
	script, start := initNode(&Styled{Format: format}, c.offset), c.offset+len(delimiter)
	script.AppendChild(newText(start, start+len(content)))
	return c.consume(len(content)+2*len(delimiter), script)
}

// FindCloser returns the index of the bracket that balances the opener at s[start]. It returns -1 if there is
// no opener there, or no closer nearby.
func FindCloser(s string, start int, opener, closer byte) int {
	for i, depth := start, 0; i < min(len(s), maxLookahead) && s[start] == opener; i++ {
		switch s[i] {
		case '\\':
			i++
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func mayContainPandocTable(s string) bool {
	return strings.Contains(s, "-- --") || strings.Contains(s, "+--") || strings.Contains(s, "+:-")
}

// isColumnRule reports whether line is two or more runs of dashes, which mark the columns of a table.
func isColumnRule(line string) bool {
	return strings.Trim(line, "- ") == "" && len(strings.Fields(line)) > 1 &&
		!slices.Contains(strings.Fields(line), "-")
}

// isOuterRule reports whether line is the single run of dashes above or below a multiline table.
func isOuterRule(line string) bool {
	return strings.Contains(line, "-----") && strings.Trim(strings.TrimSpace(line), "-") == ""
}

func isGridRule(line string) bool {
	line = strings.TrimRight(line, " ")
	return len(line) > 2 && line[0] == '+' && line[len(line)-1] == '+' && strings.Trim(line, "+-=:") == ""
}

// lineReader reads lines ahead of the block parser.
type lineReader struct {
	*state
	lines []Segment
	next  int
}

// getLine returns the line with the given index, without its newline. It returns "" after the last line.
func (r *lineReader) getLine(index int) string {
	for len(r.lines) <= index && r.next < len(r.Markdown) {
		line, _, _ := strings.Cut(r.Markdown[r.next:], "\n")
		r.lines, r.next = append(r.lines, text.NewSegment(r.next, r.next+len(line))), r.next+len(line)+1
	}
	if index >= len(r.lines) {
		return ""
	}
	return r.GetText(r.lines[index])
}

func (r *lineReader) isBlank(index int) bool { return strings.TrimSpace(r.getLine(index)) == "" }

// openPandocTable parses a simple, multiline or grid table, and its caption.
func openPandocTable(c *cursor) (ast.Node, parser.State) {
	if c.parent.Kind() != ast.KindDocument || c.interruptsParagraph() {
		return nil, parser.NoChildren
	}
	r := &lineReader{state: c.state, next: strings.LastIndexByte(c.Markdown[:c.offset], '\n') + 1}
	table, parse := initNode(&Table{}, c.offset), parseDashedTable
	if isGridRule(r.getLine(0)) {
		parse = parseGridTable
	}
	last := parse(r, table)
	if last == 0 || len(table.Rows) == 0 {
		return nil, parser.NoChildren
	}
	table.Columns = make([]doc.Align, len(table.Rows[0].Cells))
	c.CheckColumns(len(table.Columns), c.offset)
	if r.isBlank(last+1) && strings.HasPrefix(strings.TrimSpace(r.getLine(last+2)), ": ") {
		last += 2
		caption := c.Trim(r.lines[last])
		table.Caption.addLine(c.state, table, caption.WithStart(caption.Start+len(": ")))
	}
	table.Stop = r.lines[last].Stop
	return c.consumeLine(table)
}

func resumePandocTable(c *cursor) parser.State {
	if _, line := c.reader.Position(); line.Start > c.parent.(*Table).Stop {
		return parser.Close
	}
	// The buffer may have newlines that Cell.addLine wrote, so the reader's lines may be parts of the table's.
	c.reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

// parseDashedTable fills table from a simple or multiline table. It returns the index of its last line, or 0.
func parseDashedTable(r *lineReader, table *Table) (last int) {
	hasTopRule, ruleIndex := isOuterRule(r.getLine(0)) || isColumnRule(r.getLine(0)), 0
	for ; !isColumnRule(r.getLine(ruleIndex)); ruleIndex++ {
		if r.isBlank(ruleIndex) || ruleIndex > 0 && (!hasTopRule || isOuterRule(r.getLine(ruleIndex))) {
			return 0
		}
	}
	// A table with a top rule ends at another rule, and blank lines separate its rows.
	isMultiline := isOuterRule(r.getLine(0))
	for last = ruleIndex + 1; !isOuterRule(r.getLine(last)) && !isColumnRule(r.getLine(last)); last++ {
		if r.isBlank(last) && (!hasTopRule || last >= len(r.lines)) {
			break
		}
		isMultiline = isMultiline || r.isBlank(last)
	}
	if r.isBlank(ruleIndex+1) || hasTopRule && r.isBlank(last) || ruleIndex == 0 && r.getLine(last) != r.getLine(0) {
		return 0
	}
	starts, startsRow := findColumnStarts(r.getLine(ruleIndex), ' '), true
	for i := range last {
		if i == ruleIndex {
			table.HeadRowCount = len(table.Rows)
		}
		if i == ruleIndex || i == 0 && hasTopRule || r.isBlank(i) {
			startsRow = true
			continue
		}
		addTableLine(r.state, table, splitAtColumns(r.state, r.lines[i], starts), startsRow)
		startsRow = !isMultiline
	}
	if r.isBlank(last) {
		last--
	}
	return last
}

// parseGridTable fills table from a table drawn with + and |. It returns the index of its last line, or 0.
func parseGridTable(r *lineReader, table *Table) (last int) {
	starts := findColumnStarts(r.getLine(0), '+')
	lines := [][]Segment{nil} // A rule has no cells.
	for line := r.getLine(1); strings.IndexAny(line, "|+") == 0; line = r.getLine(len(lines)) {
		var cells []Segment
		if !isGridRule(line) {
			cells = splitAtColumns(r.state, r.Trim(r.lines[len(lines)]), starts)
		}
		for i := range cells {
			content, hasBorder := strings.CutSuffix(r.GetText(cells[i]), "|")
			if !hasBorder || line[0] != '|' {
				r.WarnOncef(r.lines[len(lines)].Start,
					"this table has merged cells, so it is not read as a table; export it with pandoc -t gfm")
				return 0
			}
			cells[i].Stop = cells[i].Start + len(content)
		}
		lines = append(lines, cells)
	}
	if last = len(lines) - 1; lines[last] != nil {
		return 0
	}
	for i, cells := range lines {
		if cells != nil {
			cells[0].Start = min(cells[0].Start+len("|"), cells[0].Stop)
			addTableLine(r.state, table, cells, lines[i-1] == nil)
		} else if table.HeadRowCount == 0 && strings.Contains(r.getLine(i), "=") {
			table.HeadRowCount = len(table.Rows)
		}
	}
	return last
}

// findColumnStarts returns the index in rule of each column: 0, then the start of each later run between separators.
func findColumnStarts(rule string, separator byte) (starts []int) {
	for i := range len(strings.TrimRight(rule, " ")) {
		if rule[i] != separator && (i == 0 || rule[i-1] == separator) {
			starts = append(starts, i)
		}
	}
	return append([]int{0}, starts[min(1, len(starts)):]...)
}

// splitAtColumns splits line at starts, which are measured in terminal columns.
func splitAtColumns(s *state, line Segment, starts []int) []Segment {
	cells := slices.Repeat([]Segment{text.NewSegment(line.Stop, line.Stop)}, len(starts))
	column, width := 0, 0
	for i, r := range s.GetText(line) {
		for ; column < len(starts) && width >= starts[column]; column++ {
			if cells[column].Start = line.Start + i; column > 0 {
				cells[column-1].Stop = line.Start + i
			}
		}
		width += uniseg.StringWidth(string(r))
	}
	return cells
}

// addTableLine appends segments to the cells of table's last row, or of a new one if startsRow is set.
func addTableLine(s *state, table *Table, segments []Segment, startsRow bool) {
	if startsRow {
		s.CountCells(len(segments), segments[0].Start)
		table.Rows = append(table.Rows, Row{segments[0].Start, make([]Cell, len(segments))})
	}
	for i, segment := range segments {
		table.Rows[len(table.Rows)-1].Cells[i].addLine(s, table, segment)
	}
}
