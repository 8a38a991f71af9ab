package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
)

// A rewriter collects the edits of one chapter, and reports to result.
type rewriter struct {
	file      *chapterFile
	templates *expand.Library
	result    *Result
	// lineOffsets has the start of each line, and then the end of the file.
	lineOffsets []int
	// edits holds the edits that start on each line, by its index.
	edits map[int][]edit
	// findReplacer rewrites the current table's find calls as index calls, which evaluate in constant time.
	findReplacer *strings.Replacer
}

func newRewriter(file *chapterFile, templates *expand.Library, result *Result) *rewriter {
	w := &rewriter{file: file, templates: templates, result: result, lineOffsets: []int{0}, edits: map[int][]edit{}}
	w.findReplacer = newFindReplacer(nil)
	for line := range strings.Lines(file.Text) {
		w.lineOffsets = append(w.lineOffsets, w.lineOffsets[len(w.lineOffsets)-1]+len(line))
	}
	return w
}

func (w *rewriter) getOffset(pos diag.Pos) int {
	offset := w.lineOffsets[pos.Line-1]
	for range pos.Col - 1 {
		_, size := utf8.DecodeRuneInString(w.file.Text[offset:])
		offset += size
	}
	return offset
}

// addEdit adds e, unless it overlaps an earlier edit.
func (w *rewriter) addEdit(e edit) bool {
	line, isLineStart := slices.BinarySearch(w.lineOffsets, e.start)
	if !isLineStart {
		line--
	}
	if slices.ContainsFunc(w.edits[line], func(other edit) bool { return other.start < e.end && e.start < other.end }) {
		return false
	}
	w.edits[line] = append(w.edits[line], e)
	return true
}

func compareEdits(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) }

func (w *rewriter) listEdits() []edit {
	edits := slices.Concat(slices.Collect(maps.Values(w.edits))...)
	slices.SortStableFunc(edits, compareEdits)
	return edits
}

// escapeActions keeps what was text in plain Markdown from starting an action. In a book with a dialect, only
// "{{ " and "{{- " start one.
func (w *rewriter) escapeActions() {
	offset := 0
	for part := range strings.SplitAfterSeq(w.file.Text, "{{") {
		offset += len(part)
		if rest := w.file.Text[offset:]; strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "- ") {
			w.addEdit(edit{offset - len("{{"), offset, `{{ markdown "{{" }}`})
		}
	}
}

var sourceNormalizer = strings.NewReplacer(`\`, "", "--", "-")

// locateText returns the source of the bytes from start to end of the text of c. It reports false if the source has
// markup or a template there.
func (w *rewriter) locateText(c *cell, start, end int) (edit, bool) {
	_, size := utf8.DecodeLastRuneInString(c.text[:end])
	first, last := c.getPosition(start), c.getPosition(end-size)
	if start == end || first.File != w.file.Name || first.Line != last.Line || first.Col > last.Col {
		return edit{}, false
	}
	e := edit{start: w.getOffset(first), end: w.getOffset(last.Right(1))}
	if strings.HasSuffix(w.file.Text[:e.start], `\`) {
		e.start--
	}
	e.text = w.file.Text[e.start:e.end]
	return e, c.isTyped(start) && printsSame(sourceNormalizer.Replace(e.text), c.text[start:end])
}

// replaceText replaces part of the text of c with the first of calls that prints the same.
func (w *rewriter) replaceText(c *cell, start, end int, calls ...string) bool {
	e, ok := w.locateText(c, start, end)
	for i := 0; ok && i < len(calls); i++ {
		if e.text = "{{ " + calls[i] + " }}"; printsSame(w.expandToText(e.text), c.text[start:end]) {
			return w.addEdit(e)
		}
	}
	return false
}

func printsSame(a, b string) bool {
	return punctuationNormalizer.Replace(a) == punctuationNormalizer.Replace(b)
}

// expandToText returns what template prints, or "" if it fails.
func (w *rewriter) expandToText(template string) string {
	expanded, diagnostics := w.templates.Expand(&source.File{Text: w.findReplacer.Replace(template)})
	if diagnostics.HasErrors() {
		return ""
	}
	return source.Unmask(expanded.Markdown)
}

func newFindReplacer(pairings []*rowPairing) *strings.Replacer {
	var pairs []string
	for _, p := range pairings {
		for row, r := range p.records {
			if r != nil && p.collection.isList && p.function == nil {
				pairs = append(pairs, p.getRecordCall(row), fmt.Sprintf("(index %s %s)", p.collection.call, r.key))
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

func (w *rewriter) rewriteTable(t *table) {
	w.findReplacer = newFindReplacer(t.pairings)
	for _, c := range slices.Concat(t.headers, slices.Concat(t.rows...)) {
		w.bindCell(c)
		w.disputeCell(c)
	}
	// Of several collections that supply columns, each should have all the rows.
	for _, p := range t.pairings {
		w.reportUnpairedRows(p)
	}
	if len(t.pairings) == 1 && t.pairings[0].table == t {
		w.convertToRange(t.pairings[0])
	}
}

// bindCell replaces the parts of c that agree with the code by calls.
func (w *rewriter) bindCell(c *cell) {
	agreeing := slices.DeleteFunc(slices.Clone(c.bindings), func(b *binding) bool {
		return b.compare() != agrees || b.isCircular()
	})
	slices.SortFunc(agreeing, func(a, b *binding) int { return cmp.Compare(a.part, b.part) })
	if len(agreeing) == 2 && agreeing[0].part == lowerBoundPart {
		bounds := agreeing[0].getCall() + " " + agreeing[1].getCall()
		calls := []string{"span " + bounds, "d100Span " + bounds}
		if agreeing[0].style == "d100" {
			slices.Reverse(calls)
		}
		if w.replaceText(c, 0, len(c.text), calls...) {
			w.result.BoundCount += len(c.quantities)
			return
		}
	}
	for _, b := range agreeing {
		// In a span of one number, one bound may agree while the other differs.
		isPartlyStale := len(agreeing) < len(c.bindings) && b.getText() == c.text
		if start, end := b.getExtent(); !isPartlyStale && w.replaceText(c, start, end, b.listCalls()...) {
			w.result.BoundCount += len(findQuantities(b.getText()))
		}
	}
}

// isCircular reports whether b is the name by which its own record is looked up.
func (b *binding) isCircular() bool {
	name, isText := b.leaf.value.(string)
	return isText && b.part == textPart && strings.Contains(b.getCall(), "(find ") &&
		strings.Contains(b.getCall(), " "+formatConstant(name)+" ")
}

// listCalls returns the pipelines that may print b as it is typed, the most likely first.
func (b *binding) listCalls() []string {
	formats := []string{unscaled: "%s", negated: "(neg %s)", percentage: "(mul (literal 100) %s)"}
	operand := fmt.Sprintf(formats[b.scaling], b.getCall())
	if _, isBoolean := b.leaf.value.(bool); isBoolean {
		return []string{"if " + operand + " }}yes{{ else }}no{{ end", "if " + operand + " }}Yes{{ else }}No{{ end"}
	}
	if b.quantity == nil {
		return listTextCalls(operand)
	}
	text := b.quantity.text
	_, decimals, _ := strings.Cut(strings.TrimSuffix(text, "%"), ".")
	calls := []string{
		removeParentheses(operand), "signed " + operand, "percent " + operand, "number " + operand, "d100 " + operand,
		fmt.Sprintf("pad %d %s", len(text), operand), fmt.Sprintf("fixed %d %s", len(decimals), operand),
		"signed " + operand + ` }}{{ "%"`,
	}
	switch {
	case strings.HasSuffix(text, "%"):
		calls = slices.Insert(calls, 0, "percent "+operand)
	case b.style != "":
		calls = slices.Insert(calls, 0, b.style+" "+operand)
	}
	return calls
}

// listTextCalls returns the pipelines that may print operand, a string, as a label.
func listTextCalls(operand string) []string {
	return []string{
		removeParentheses(operand), "humanize " + operand, "capitalize " + operand, "lower " + operand,
		"titleCase " + operand, "upper " + operand, "lower (humanize " + operand + ")", "localize " + operand,
	}
}

func removeParentheses(operand string) string {
	if strings.HasPrefix(operand, "(") && strings.HasSuffix(operand, ")") {
		return operand[1 : len(operand)-1]
	}
	return operand
}
