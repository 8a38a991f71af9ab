package adopt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A columnMapping maps one part of a table's column to a field of a collection.
type columnMapping struct {
	*rowPairing
	column   int
	part     cellPart
	field    string
	bindings []*binding
	// agreeCount and differCount count the bindings by comparison, and distinctCount the distinct values that agree.
	agreeCount, differCount, distinctCount int
	// headerScore is the similarity of the header to the field's name, and titleScore that of the table's title to the
	// collection's name. Both are from 0 to 1.
	headerScore, titleScore float64
	score                   float64
}

// boundNames are common field names for the bounds of a span.
var boundNames = map[cellPart][]string{
	lowerBoundPart: {"min", "from", "low", "lo", "start", "first", "minimum", "0"},
	upperBoundPart: {"max", "to", "upto", "high", "hi", "end", "last", "maximum", "1"},
}

// listMappings returns the column mappings of p that have enough evidence.
func (p *rowPairing) listMappings() (mappings []*columnMapping) {
	title := p.collection.name.computeOverlap(p.table.tokens)
	for column := range p.table.headers {
		for _, part := range listCellParts(p.table.columns[column]) {
			for _, field := range p.collection.fields {
				if headerScore := p.scoreHeader(column, field); headerScore >= 0 {
					m := p.mapBestVariant(column, part, field)
					m.titleScore, m.headerScore = title, headerScore
					mappings = append(mappings, m)
				}
			}
		}
	}
	mappings = p.removeUnsupportedGrid(mappings)
	// Rows paired by number are trusted if a column whose header matches a field's name agrees with the pairing.
	areRowsMatched := p.isByName && p.computeCoverage() >= 0.6 ||
		slices.ContainsFunc(mappings, func(m *columnMapping) bool {
			return m.column != p.labelColumn && m.headerScore > 0 && m.titleScore > 0 && m.distinctCount >= 3 &&
				m.isSupported(false)
		})
	mappings = slices.DeleteFunc(mappings, func(m *columnMapping) bool { return !m.isSupported(areRowsMatched) })
	// The label column agrees by construction, so it is not evidence.
	dataColumnCount := 0
	for column := range p.table.headers {
		if column != p.labelColumn && slices.ContainsFunc(mappings, func(m *columnMapping) bool {
			return m.column == column
		}) {
			dataColumnCount++
		}
	}
	if dataColumnCount == 0 {
		return slices.DeleteFunc(mappings, func(m *columnMapping) bool {
			return m.part < lowerBoundPart || m.titleScore == 0
		})
	}
	coverage := p.computeCoverage()
	for _, m := range mappings {
		m.score = 3*m.headerScore + 2*m.titleScore + 2*float64(m.agreeCount)/float64(m.agreeCount+m.differCount) +
			coverage +
			float64(m.agreeCount)/float64(len(p.records)) + float64(min(dataColumnCount, 3))/2 + m.scoreBoundName()
		if m.isRowNumberColumn() {
			m.score -= 100
		}
	}
	return mappings
}

func listCellParts(cells []*cell) []cellPart {
	if slices.ContainsFunc(cells, func(c *cell) bool { return c.low != c.high }) {
		return []cellPart{textPart, lowerBoundPart, upperBoundPart}
	}
	return []cellPart{textPart, quantityPart}
}

// mapBestVariant maps column to field with the scaling, or the neighboring row, that agrees most often.
func (p *rowPairing) mapBestVariant(column int, part cellPart, field string) *columnMapping {
	best := p.mapColumn(column, part, field, unscaled, 0)
	var variants []*columnMapping
	switch part {
	case quantityPart:
		variants = append(variants, p.mapColumn(column, part, field, negated, 0),
			p.mapColumn(column, part, field, percentage, 0))
	case lowerBoundPart: // A module often stores only one bound of each span.
		variants = append(variants, p.mapColumn(column, part, field, unscaled, -1))
	case upperBoundPart:
		variants = append(variants, p.mapColumn(column, part, field, unscaled, +1))
	}
	for _, variant := range variants {
		if variant.agreeCount > best.agreeCount {
			best = variant
		}
	}
	return best
}

// getLeaf returns field of the record of row. With a rowOffset of ±1, it returns the number next to that field's value
// in the adjacent row.
func (p *rowPairing) getLeaf(row, rowOffset int, field string) *leaf {
	if row += rowOffset; row < 0 || row >= len(p.records) || p.records[row] == nil {
		return nil
	}
	l := p.records[row].leaves[field]
	if rowOffset == 0 {
		return l
	}
	if l == nil || l.quantity == nil || l.quantity.dice != "" {
		return nil
	}
	call := fmt.Sprintf("(%s %s)", map[int]string{-1: "inc", +1: "dec"}[rowOffset], l.call)
	return newLeaf(call, l.quantity.number-float64(rowOffset))
}

func (p *rowPairing) mapColumn(column int, part cellPart, field string, scale scaling, rowOffset int) *columnMapping {
	m := &columnMapping{rowPairing: p, column: column, part: part, field: field}
	cells, values := p.table.columns[column], map[string]bool{}
	style, hasProse := detectNumberStyle(cells), isProse(cells)
	for row, c := range cells {
		l := p.getLeaf(row, rowOffset, field)
		if p.records[row] == nil || l == nil {
			continue
		}
		b := &binding{
			cell: c, part: part, leaf: l, scaling: scale, style: style, pairing: p, recordRow: row + rowOffset,
		}
		switch quantities := c.quantities; {
		case part == textPart:
		case part == lowerBoundPart && c.low != nil:
			b.quantity = c.low
		case part == upperBoundPart && c.high != nil:
			b.quantity = c.high
		case part == quantityPart && len(quantities) == 1 &&
			(scale != percentage || strings.HasSuffix(quantities[0].text, "%")):
			b.quantity = &quantities[0]
		case part != quantityPart || len(quantities) > 0 || hasProse:
			continue
		}
		if l.variant != nil && b.compare() != differs {
			b.leaf = l.variant // The cell is right for one input of its span, so it is wrong for this one.
		}
		switch result := b.compare(); {
		case result == unrelated || !b.isFree():
			continue
		case result == agrees:
			m.agreeCount, values[b.leaf.text] = m.agreeCount+1, true
		default:
			m.differCount++
		}
		m.bindings = append(m.bindings, b)
	}
	m.distinctCount = len(values)
	return m
}

// detectNumberStyle returns the name of the template function that formats the numbers in cells, or "".
func detectNumberStyle(cells []*cell) string {
	for _, c := range cells {
		for _, q := range c.quantities {
			switch {
			case len(q.text) == 2 && q.text[0] == '0' && q.text[1] != '%':
				return "d100"
			case strings.IndexAny(q.text, "+-−–") == 0:
				return "signed"
			}
		}
	}
	return ""
}

// isProse reports whether most of the cells that contain a number also contain words.
func isProse(cells []*cell) bool {
	balance := 0
	for _, c := range cells {
		if c.isQuantity() {
			balance--
		} else if len(c.quantities) > 0 {
			balance++
		}
	}
	return balance >= 0
}

// scoreHeader returns the similarity of the header of column to field, or -1 if another header matches field.
func (p *rowPairing) scoreHeader(column int, field string) float64 {
	name := p.collection.fieldNames[field]
	if field == "" {
		name = p.collection.name
	}
	if numbered := p.findNumberedColumn(field); numbered == column {
		return 1
	} else if numbered >= 0 {
		return -1
	}
	score := p.table.headers[column].tokens.computeSimilarity(name)
	if score == 0 && field != "" && slices.ContainsFunc(p.table.headers, func(c *cell) bool {
		return c.tokens.computeSimilarity(name) == 1
	}) {
		return -1
	}
	return score
}

// findNumberedColumn returns the column whose header, such as "3", equals field as a key or a list index, or -1.
func (p *rowPairing) findNumberedColumn(field string) int {
	if column, found := p.collection.columnByField[field]; found {
		return column
	}
	n, err := strconv.Atoi(field)
	if err != nil {
		return -1
	}
	findColumn := func(n int) int {
		return slices.IndexFunc(p.table.headers, func(c *cell) bool { return c.text == strconv.Itoa(n) })
	}
	if slices.Contains(p.collection.fields, "0") && findColumn(0) < 0 {
		n++
	}
	return findColumn(n)
}

// removeUnsupportedGrid drops the numbered columns unless they agree as a whole, since any grid has such headers.
func (p *rowPairing) removeUnsupportedGrid(mappings []*columnMapping) []*columnMapping {
	inGrid := func(m *columnMapping) bool {
		return m.part == quantityPart && p.findNumberedColumn(m.field) == m.column
	}
	agreeCount, differCount := 0, 0
	for _, m := range mappings {
		if inGrid(m) {
			agreeCount, differCount = agreeCount+m.agreeCount, differCount+m.differCount
		}
	}
	return slices.DeleteFunc(mappings, func(m *columnMapping) bool { return inGrid(m) && agreeCount < 3*differCount })
}

// scoreBoundName breaks the tie between the lower and the upper bound by the field's name, if the two are equal.
func (m *columnMapping) scoreBoundName() float64 {
	for _, word := range wordPattern.FindAllString(m.field, -1) {
		if slices.Contains(boundNames[m.part], strings.ToLower(word)) {
			return 0.25
		}
	}
	return 0
}

// isSupported reports whether enough values agree. The required fraction falls as more names match: the header, the
// title and, if areRowsMatched, the rows. It is false if no name matches.
func (m *columnMapping) isSupported(areRowsMatched bool) bool {
	evidenceCount := 0
	for _, isPresent := range []bool{m.headerScore > 0, m.titleScore > 0, areRowsMatched} {
		if isPresent {
			evidenceCount++
		}
	}
	switch {
	case len(m.bindings) == 0:
		return false
	case m.headerScore < 0.75 && !m.isByName && 2*m.countPaired() < len(m.records):
		return false // Among many numbered rows, a few agree by chance.
	case evidenceCount == 3 && m.headerScore >= 0.75 && m.part == quantityPart &&
		(m.isByName && m.titleScore >= 0.75 || m.function != nil && m.field != "" && m.titleScore >= 0.5):
		return true
	case m.function != nil && m.headerScore >= 0.75 && m.distinctCount >= 2:
		return 3*m.agreeCount >= m.differCount // One edit of a function changes many rows.
	case evidenceCount >= 2 && m.headerScore > 0:
		return m.agreeCount >= m.differCount
	case evidenceCount >= 2:
		return m.agreeCount >= 2*m.differCount && m.distinctCount >= 2 || m.differCount == 0 && m.part == textPart
	case evidenceCount == 1 && areRowsMatched:
		return m.agreeCount >= 2*m.differCount && m.agreeCount >= 2 && m.distinctCount >= 2 &&
			m.agreeCount+m.differCount >= 3
	default:
		return evidenceCount == 1 && m.agreeCount >= 3*m.differCount && m.distinctCount >= 3
	}
}

// A mappingSet indexes the accepted mappings.
type mappingSet struct {
	pairings map[*rowPairing]bool
	tables   map[*table]bool
	// columns has each column that is mapped, or is ambiguous.
	columns map[columnKey]bool
	// fields has the column of each field in each table, and bestTitleScores each field's best score in any table.
	fields          map[fieldKey]int
	bestTitleScores map[fieldKey]float64
}

type columnKey struct {
	table  *table
	column int
	part   cellPart
}

type fieldKey struct {
	table      *table
	collection *collection
	field      string
}

func (m *columnMapping) getColumnKey() columnKey { return columnKey{m.table, m.column, m.part} }

// selectMappings attaches the bindings of the best mapping of each column, and gives each field to one column of a
// table. If two mappings of a column score equally, it accepts neither.
func selectMappings(mappings []*columnMapping) *mappingSet {
	slices.SortStableFunc(mappings, func(a, b *columnMapping) int { return cmp.Compare(b.score, a.score) })
	byColumn := map[columnKey][]*columnMapping{}
	for _, m := range mappings {
		byColumn[m.getColumnKey()] = append(byColumn[m.getColumnKey()], m)
	}
	accepted := &mappingSet{
		map[*rowPairing]bool{}, map[*table]bool{}, map[columnKey]bool{}, map[fieldKey]int{}, map[fieldKey]float64{},
	}
	for _, m := range mappings {
		key := m.getColumnKey()
		byColumn[key] = byColumn[key][1:]
		if m.isRowNumberColumn() && !accepted.pairings[m.rowPairing] || accepted.columns[key] ||
			accepted.conflictsWith(m) {
			continue
		}
		accepted.columns[key] = true
		if !slices.ContainsFunc(byColumn[key], func(other *columnMapping) bool {
			return m.score-other.score < 1e-9 && !m.isAliasOf(other) && !accepted.conflictsWith(other)
		}) {
			accepted.add(m)
		}
	}
	return accepted
}

func (s *mappingSet) add(m *columnMapping) {
	s.pairings[m.rowPairing], s.tables[m.table] = true, true
	s.fields[fieldKey{m.table, m.collection, m.field}] = m.column
	if m.mappedFields == nil {
		m.mappedFields = map[string]bool{}
	}
	m.mappedFields[m.field] = m.mappedFields[m.field] || m.column != m.labelColumn
	anyTable := fieldKey{nil, m.collection, m.field}
	s.bestTitleScores[anyTable] = max(s.bestTitleScores[anyTable], m.titleScore)
	for _, b := range m.bindings {
		if b.isFree() {
			b.attach()
		}
	}
}

// conflictsWith reports whether an accepted mapping excludes m.
func (s *mappingSet) conflictsWith(m *columnMapping) bool {
	if !m.isByName && s.tables[m.table.transposed] {
		return true // A grid of numbers has only one orientation.
	}
	if column, found := s.fields[fieldKey{m.table, m.collection, m.field}]; found && column != m.column {
		return true
	}
	return m.titleScore < s.bestTitleScores[fieldKey{nil, m.collection, m.field}] &&
		(m.titleScore == 0 || m.differCount > 0)
}

// isRowNumberColumn reports whether m maps the numbers that label the rows, which needs another accepted column.
func (m *columnMapping) isRowNumberColumn() bool {
	return m.column == m.labelColumn && !m.isByName && m.part < lowerBoundPart
}

// isAliasOf reports whether m and other map the same collection under two exports, such as ranges and CONFIG.ranges.
func (m *columnMapping) isAliasOf(other *columnMapping) bool {
	return m.field == other.field && m.collection.name.matchesName(other.collection.name) &&
		m.agreeCount == other.agreeCount &&
		max(m.collection.name.computeOverlap(other.collection.name),
			other.collection.name.computeOverlap(m.collection.name)) == 1
}
