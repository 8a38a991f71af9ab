package adopt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A loop is a range action that may replace the rows of a table.
type loop struct {
	// pipeline gives the items, and item is the operand for the current record.
	pipeline, item string
	// labelCalls are the pipelines that may print a cell for which there is no binding.
	labelCalls []string
}

// cellPattern matches one cell of a table's source line, with the bar that ends it.
var cellPattern = regexp.MustCompile(`(?:\{\{.*?\}\}|\\.|[^|])*\|`)

// convertToRange replaces the rows of the table of p with one range action, if that prints exactly the same cells. A
// record that is added to the code then adds a row.
func (w *rewriter) convertToRange(p *rowPairing) {
	l, ok := p.newLoop()
	firstLine := int(p.table.rows[0][0].getPosition(0).Line) - 1
	if !ok || firstLine < 0 || firstLine+len(p.records) >= len(w.lineOffsets) {
		return
	}
	columns := make([][]string, len(p.table.columns))
	for row, cells := range p.table.rows {
		line, isPipeRow := strings.CutPrefix(w.getEditedLine(firstLine+row), "|")
		sources := cellPattern.FindAllString(line, -1)
		pos := cells[0].getPosition(0)
		if !isPipeRow || pos.File != w.file.Name || int(pos.Line)-1 != firstLine+row || len(sources) != len(columns) ||
			strings.Join(sources, "") != strings.TrimRight(line, " \t") || strings.Contains(line, "{{ disputed") {
			return
		}
		for i, source := range sources {
			columns[i] = append(columns[i], strings.TrimSpace(strings.TrimSuffix(source, "|")))
		}
	}
	rowTemplate := "|"
	for i, sources := range columns {
		template := w.findCellTemplate(p, l, i, sources)
		if template == "" {
			return
		}
		rowTemplate += " " + template + " |"
	}
	header := "$key, $row := " + l.pipeline
	if !strings.Contains(rowTemplate, "$key") {
		header, rowTemplate = l.pipeline, strings.NewReplacer("$row.", ".", "$row", ".").Replace(rowTemplate)
	}
	for row := range p.records {
		delete(w.edits, firstLine+row)
	}
	w.addEdit(edit{
		w.lineOffsets[firstLine], w.lineOffsets[firstLine+len(p.records)] - len("\n"),
		fmt.Sprintf("{{ range %s -}}\n%s\n{{ end }}", header, rowTemplate),
	})
}

// newLoop returns the loop over the collection of p, or over the bands of its function. It reports false unless every
// row has a record, and the records are the complete collection in its order.
func (p *rowPairing) newLoop() (loop, bool) {
	if !slices.Equal(p.records, p.collection.records) {
		return loop{}, false
	}
	if labels := p.table.columns[0]; p.function != nil {
		bounds := parseRowNumbers(labels)
		input := "input"
		if len(p.function.parameters) > 0 {
			input = p.function.parameters[0]
		}
		return loop{
			pipeline: fmt.Sprintf(`bandsOf %s "%s %v..%v"`, p.function.name, input, bounds[0][0],
				bounds[1][len(labels)-1]),
			item: "$row.Result", labelCalls: []string{"span $row.Low $row.High", "d100Span $row.Low $row.High"},
		}, slices.ContainsFunc(labels, func(c *cell) bool { return c.low != c.high })
	}
	l := loop{pipeline: removeParentheses(p.collection.call), item: "$row"}
	for _, field := range p.collection.fields {
		if _, isText := cmp.Or(p.records[0].leaves[field], &leaf{}).value.(string); !isText {
			continue
		}
		if field == "0" {
			l.labelCalls = append(l.labelCalls, listTextCalls("(index $row 0)")...)
		} else if identifierPattern.MatchString(field) {
			l.labelCalls = append(l.labelCalls, listTextCalls("$row."+field)...)
		}
	}
	if l.labelCalls = append(l.labelCalls, listTextCalls("$key")...); p.collection.isList {
		l.labelCalls = append(l.labelCalls, "inc $key", "capitalize (ordinal (inc $key))")
	}
	return l, p.collection.call != ""
}

// getEditedLine returns the line at index with its edits, and without its newline.
func (w *rewriter) getEditedLine(index int) string {
	var line strings.Builder
	offset := w.lineOffsets[index]
	for _, e := range slices.SortedStableFunc(slices.Values(w.edits[index]), compareEdits) {
		line.WriteString(w.file.Text[offset:e.start] + e.text)
		offset = e.end
	}
	return line.String() + w.file.Text[min(offset, w.lineOffsets[index+1]-1):w.lineOffsets[index+1]-1]
}

// findCellTemplate returns a template that, inside l, prints for every row what that row's entry of sources prints. It
// returns "" if there is none.
func (w *rewriter) findCellTemplate(p *rowPairing, l loop, column int, sources []string) string {
	const maxCandidateCount = 8
	var candidates, operands, plainTexts []string
	addDistinct := func(list *[]string, text string) {
		if len(*list) < maxCandidateCount && !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for row, source := range sources {
		if !strings.Contains(source, "{{") {
			addDistinct(&plainTexts, source)
			continue
		}
		call := p.getRecordCall(row)
		template := strings.NewReplacer(call, l.item, "{{ "+removeParentheses(call)+" }}",
			"{{ "+l.item+" }}").Replace(source)
		// A cell that still selects a record by its key would print that record in every row.
		if strings.Contains(template, "$row") && (p.function != nil || !strings.Contains(template, p.collection.call)) {
			addDistinct(&candidates, template)
		}
		for _, b := range p.table.columns[column][row].bindings {
			addDistinct(&operands, strings.Replace(b.getCall(), call, l.item, 1))
		}
	}
	if len(plainTexts) == 1 && len(operands) > 0 { // One word, such as "none", may stand for zero or for no value.
		for _, template := range slices.Clone(candidates) {
			candidates = append(candidates,
				fmt.Sprintf("{{ if %s }}%s{{ else }}%s{{ end }}", operands[0], template, plainTexts[0]),
				fmt.Sprintf("{{ if ne %s nil }}%s{{ else }}%s{{ end }}", operands[0], template, plainTexts[0]),
				fmt.Sprintf(`{{ if ne (print %s) "0" }}%s{{ else }}%s{{ end }}`, operands[0], template, plainTexts[0]))
		}
	}
	// Emphasis around a label, as in **Short**, is kept.
	emphasis := sources[0][:len(sources[0])-len(strings.TrimLeft(sources[0], "*_"))]
	for _, call := range l.labelCalls {
		if column == 0 || column == p.labelColumn { // Another column could equal the index by coincidence.
			candidates = append(candidates, emphasis+"{{ "+call+" }}"+emphasis)
		}
	}
	expected := w.expandToText(strings.Join(sources, "\n") + "\n")
	for _, template := range candidates {
		actual := w.expandToText("{{ range $key, $row := " + l.pipeline + " }}" + template + "\n{{ end }}")
		if expected != "" && printsSame(actual, expected) {
			return template
		}
	}
	return ""
}
