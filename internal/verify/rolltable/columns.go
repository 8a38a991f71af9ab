package rolltable

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// candidate is a column that has dice, and whose cells may be their totals.
type candidate struct {
	Roll
	column  int
	header  header
	context tableContext
	// unparsedCount counts the cells that hold neither a range nor a dash.
	unparsedCount int
	// lowestTotal and highestTotal are the extremes of the entries' ranges.
	lowestTotal, highestTotal int
}

// maxDiceColumns limits the work, which is quadratic because each dice column may select every other column.
const maxDiceColumns = 20

func findCandidates(table *doc.Table, s tableContext) []*candidate {
	if len(table.Columns) < 2 || len(table.Body) == 0 || table.IsForm() || !mentionsDice(table, s) {
		return nil
	}
	g := newGrid(table)
	found := g.findCandidates(table, s)
	if len(found) == 0 && g.headerLineCount == 1 {
		found = g.transpose().findCandidates(table, s)
	}
	return found
}

// mentionsDice saves building a grid for most tables.
func mentionsDice(table *doc.Table, context tableContext) bool {
	rows := table.Head
	if len(rows) == 0 {
		rows = table.Body[:1]
	}
	var labels []string
	for _, row := range rows {
		for _, cell := range row.Cells {
			labels = append(labels, gridCell{row, cell}.getText())
		}
	}
	_, found := resolveHeaders(append(labels, ""), context)
	return found
}

func (g grid) findCandidates(table *doc.Table, context tableContext) []*candidate {
	var found []*candidate
	labels := g.getLabels()
	headers, _ := resolveHeaders(labels, context)
	for x, h := range headers {
		// The second half of a table that is set side by side may have no header of its own.
		isHalf := h == nil && labels[x] == "" && len(found) > 0
		label := labels[x]
		if isHalf {
			h, label = &found[len(found)-1].header, found[len(found)-1].Label
		} else if h == nil {
			continue
		}
		c := &candidate{
			Roll: Roll{
				Table: table, Header: g.lines[g.headerLineCount-1][x].cell, Label: label, DigitDice: h.digitDice,
				Dice: h.dice, Modified: h.modified, Explodes: h.explodes, explodingDice: h.explodingDice,
			},
			column: x, header: *h, context: context, lowestTotal: Unbounded, highestTotal: -Unbounded,
		}
		c.readEntries(g)
		if isHalf && (!found[len(found)-1].continuesIn(c) || c.highestTotal > c.Dice.Max() || x == len(labels)-1) {
			continue
		}
		if len(c.Entries) > c.unparsedCount {
			found = append(found, c)
		}
	}
	if len(found) > maxDiceColumns {
		return nil
	}
	for i, columns := range assignResultColumns(found, len(labels)) {
		found[i].attachResults(g, columns, labels)
	}
	return joinHalves(found)
}

// visitRangeLines calls visit with each line that has a cell of its own in the
// candidate's column. Any other continues the line above, or is a subheading.
func (c *candidate) visitRangeLines(g grid, visit func(line []gridCell)) {
	for y := g.headerLineCount; y < len(g.lines); y++ {
		line := g.lines[y]
		s := line[c.column]
		if s.cell != nil && s != g.lines[y-1][c.column] && line[0] != line[len(line)-1] {
			visit(line)
		}
	}
}

func (c *candidate) readEntries(g grid) {
	c.visitRangeLines(g, func(line []gridCell) {
		s := line[c.column]
		text := s.getText()
		if c.Dice.Max() == 100 {
			text = strings.ReplaceAll(text, "%", "")
		}
		ranges := parseRanges(text)
		if c.DigitDice != nil {
			ranges = parseDigitRanges(text)
		}
		switch {
		case isMatchedSet(ranges):
			c.Pool = true
			return
		case ranges != nil:
			c.Entries = append(c.Entries, Entry{Row: s.row, Cell: s.cell, Ranges: ranges})
		case normalizeCell(s.getText()) != "" && !c.isSubheading(line):
			c.unparsedCount++
		}
		for _, r := range ranges {
			c.lowestTotal, c.highestTotal = min(c.lowestTotal, r.Low), max(c.highestTotal, r.Low, r.High)
		}
	})
	c.readLeadingDash()
}

// readLeadingDash reads "–6" above a row for 7 as "up to 6".
func (c *candidate) readLeadingDash() {
	if len(c.Entries) < 2 {
		return
	}
	first := &c.Entries[0].Ranges[0]
	if high := -first.Low; high > 1 && first.Low == first.High &&
		c.Entries[1].Ranges[0].Low == findNextTotal(ComputeReachable(c.Dice), high) {
		*first, c.lowestTotal = Range{-Unbounded, high}, -Unbounded
	}
}

// isMatchedSet reports whether ranges are several dice that show the same face, as in "6, 6".
func isMatchedSet(ranges []Range) bool {
	return len(ranges) > 1 && ranges[0].Low == ranges[0].High && len(slices.Compact(slices.Clone(ranges))) == 1
}

func (c *candidate) isSubheading(line []gridCell) bool {
	return c.column == 0 && !slices.ContainsFunc(line[1:], func(s gridCell) bool { return s.getText() != "" })
}

// assignResultColumns returns the result columns of each candidate: those to its right if each has some there, else
// those to its left if each has some there, else all of them.
func assignResultColumns(found []*candidate, width int) [][]int {
	between := make([][]int, len(found)+1)
	for x, i := 0, 0; x < width; x++ {
		if i < len(found) && found[i].column == x {
			i++
		} else {
			between[i] = append(between[i], x)
		}
	}
	isEmpty := func(columns []int) bool { return len(columns) == 0 }
	switch left, right := between[:len(found)], between[1:]; {
	case isEmpty(between[0]) && !slices.ContainsFunc(right, isEmpty):
		return right
	case isEmpty(between[len(found)]) && !slices.ContainsFunc(left, isEmpty):
		return left
	}
	return slices.Repeat([][]int{slices.Concat(between...)}, len(found))
}

func (c *candidate) attachResults(g grid, columns []int, labels []string) {
	pending := c.Entries
	c.visitRangeLines(g, func(line []gridCell) {
		if len(pending) == 0 || pending[0].Cell != line[c.column].cell {
			return
		}
		for _, x := range columns {
			if cell := line[x].cell; cell != nil && (x == 0 || cell != line[x-1].cell) {
				pending[0].Results = append(pending[0].Results, Result{Label: labels[x], Cell: cell})
			}
		}
		pending = pending[1:]
	})
}

// joinHalves merges adjacent candidates with the same header, unless they start from the same total and so are separate
// tables.
func joinHalves(found []*candidate) []*candidate {
	var joined []*candidate
	for _, c := range found {
		if last := len(joined) - 1; last >= 0 && joined[last].hasSameHeader(c) &&
			joined[last].lowestTotal != c.lowestTotal {
			joined[last].merge(c)
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

func (c *candidate) hasSameHeader(other *candidate) bool {
	return c.Dice.String() == other.Dice.String() && (c.Label == other.Label || c.header.bare && other.header.bare)
}

// continuesIn reports whether c ends below its dice's maximum and next continues from there.
func (c *candidate) continuesIn(next *candidate) bool {
	return c.hasSameHeader(next) && c.highestTotal < c.Dice.Max() && next.lowestTotal >= c.highestTotal &&
		next.lowestTotal > c.lowestTotal
}

func (c *candidate) merge(other *candidate) {
	c.Entries = append(c.Entries, other.Entries...)
	c.unparsedCount += other.unparsedCount
	c.Pool = c.Pool || other.Pool
	c.lowestTotal, c.highestTotal = min(c.lowestTotal, other.lowestTotal), max(c.highestTotal, other.highestTotal)
}
