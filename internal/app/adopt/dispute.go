package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
)

// markDisputed reports message about the bytes from start to end of the text of c, and wraps them in a call of
// disputed, so that check fails. call, unless it is "", prints what the code says.
func (w *rewriter) markDisputed(c *cell, start, end int, call, message string) {
	pos := c.getPosition(start)
	if pos.File == "" && c.rowLabel != nil { // The cell is empty.
		pos = c.rowLabel.getPosition(0)
	}
	w.result.Disagreements.Add(diag.Warnf(cmp.Or(pos, diag.Start(w.file.Name)), "%s", message))
	e, ok := w.locateText(c, start, end)
	if ok && !strings.Contains(e.text, "|") {
		if e.text = "{{ disputed " + strconv.Quote(e.text); call != "" && !strings.Contains(call, "}}") {
			e.text += " (" + call + ")"
		}
		e.text += " }}"
		if w.addEdit(e) {
			return
		}
	}
	if pos.File == w.file.Name {
		offset := w.getOffset(pos)
		w.addEdit(edit{offset, offset, `{{ disputed "" }}`})
	}
}

// disputeCell marks each typed part of c that the code contradicts.
func (w *rewriter) disputeCell(c *cell) {
	var reportedOffsets []int
	for _, b := range c.bindings {
		start, end := b.getExtent()
		if b.compare() != differs || !c.isTyped(start) || slices.Contains(reportedOffsets, start) {
			continue
		}
		reportedOffsets = append(reportedOffsets, start)
		call := b.listCalls()[0]
		codeText := w.expandToText("{{ " + call + " }}")
		message := fmt.Sprintf("%s: the page says %s, and the code %s: {{ %s }}",
			c.location, cmp.Or(b.getText(), "nothing"), cmp.Or(codeText, b.leaf.text), call)
		if codeText == "" || b.pairing.function != nil && c.rowLabel.low != c.rowLabel.high {
			call = "" // It fails, or gives the result for only one input of the row's span.
		}
		w.markDisputed(c, start, end, call, message)
	}
}

// reportUnpairedRows reports the rows that only the table has, and the records that only the collection has.
func (w *rewriter) reportUnpairedRows(p *rowPairing) {
	if p.collection.call == "" {
		return
	}
	isBound := func(c *cell) bool { return len(c.bindings) > 0 }
	var boundColumns []int
	for column, cells := range p.table.columns {
		if column != p.labelColumn && slices.ContainsFunc(cells, func(c *cell) bool {
			return slices.ContainsFunc(c.bindings, func(b *binding) bool { return b.pairing == p })
		}) {
			boundColumns = append(boundColumns, column)
		}
	}
	isPaired, first := map[*record]bool{}, p.table.rows[0][p.labelColumn]
	for row, cells := range p.table.rows {
		if isPaired[p.records[row]] = true; p.records[row] != nil || slices.ContainsFunc(cells, isBound) {
			continue
		}
		// A row with no typed number, such as a subheading, states nothing that could be stale.
		if index := slices.IndexFunc(boundColumns, func(column int) bool {
			return len(cells[column].quantities) > 0 && cells[column].isTyped(cells[column].quantities[0].start)
		}); index >= 0 && !cells[boundColumns[index]].isDisputed {
			c := cells[boundColumns[index]]
			c.isDisputed = true
			w.markDisputed(c, c.quantities[0].start, c.quantities[0].end, "", fmt.Sprintf(
				"%s: the page has the row %q, and %s does not", c.location, cells[p.labelColumn].text,
				p.collection.call))
		}
	}
	for _, r := range p.collection.records {
		if !isPaired[r] && p.hasMappedField(r) && !r.isMatched() {
			w.result.Disagreements.Add(diag.Warnf(cmp.Or(first.getPosition(0), diag.Start(w.file.Name)),
				"the code has the row %s, and this table does not", removeParentheses(r.call)))
		}
	}
}

// hasMappedField reports whether r has a value for a column of p. A collection may also hold unrelated settings.
func (p *rowPairing) hasMappedField(r *record) bool {
	for field := range r.leaves {
		if p.mappedFields[field] {
			return true
		}
	}
	return false
}

// isMatched reports whether any table has a cell for a value of r.
func (r *record) isMatched() bool {
	for _, l := range r.leaves {
		if l.isMatched {
			return true
		}
	}
	return false
}
