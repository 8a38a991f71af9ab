package adopt

import (
	"regexp"
	"slices"
)

// matchTables stores in each cell of tables its bindings to the module.
func (m *module) matchTables(tables []*table) {
	// A transposed table has a column for each row, and comparing all of them with every field would be quadratic.
	const maxTransposedRows = 40
	var pairings []*rowPairing
	for _, original := range tables {
		var content tokenSet
		for _, c := range slices.Concat(original.headers, slices.Concat(original.rows...)) {
			content = append(content, c.tokens...)
		}
		orientations := []*table{original}
		if len(original.rows) <= maxTransposedRows && len(original.headers) > 1 {
			orientations = append(orientations, original.transpose())
		}
		for _, t := range orientations {
			for _, c := range m.collections.search(t.tokens, append(content, t.tokens...)) {
				pairings = append(pairings, listPairings(t, c)...)
			}
			pairings = append(pairings, m.pairFunctions(t)...)
		}
	}
	listMappings := func(inProse bool) (mappings []*columnMapping) {
		for _, p := range pairings {
			mappings = append(mappings, slices.DeleteFunc(p.listMappings(), func(mapping *columnMapping) bool {
				return inProse != (mapping.part == quantityPart && isProse(p.table.columns[mapping.column]))
			})...)
		}
		return mappings
	}
	// A number in prose is bound to the field that its words name, before its column is mapped as a whole.
	accepted := selectMappings(listMappings(false))
	for _, p := range pairings {
		if p.isByName && (p.collection.name.computeOverlap(p.table.tokens) >= 0.75 || accepted.pairings[p]) {
			p.bindPhrases()
		}
	}
	selectMappings(listMappings(true))
}

var clauseBoundaryPattern = regexp.MustCompile(`[;,.]| (?:and|or|with) `)

// bindPhrases binds each number in a phrase, such as "−30 physical", by the words of its clause or else of its row.
func (p *rowPairing) bindPhrases() {
	for column, cells := range p.table.columns {
		if column == p.labelColumn || !isProse(cells) {
			continue
		}
		style := detectNumberStyle(cells)
		for row, c := range cells {
			for i := range c.quantities {
				b := &binding{
					cell: c, part: quantityPart, quantity: &c.quantities[i], style: style, pairing: p, recordRow: row,
				}
				if p.records[row] != nil && b.isFree() {
					p.bindPhrase(b, p.table.headers[column])
				}
			}
		}
	}
}

// bindPhrase finds the leaf of b, and adds b to its cell if there is one.
func (p *rowPairing) bindPhrase(b *binding, header *cell) {
	r := p.records[b.recordRow]
	b.leaf = p.findLeafByName(r, tokenize(findClause(b.cell.text, b.quantity)), header.tokens)
	if b.leaf == nil && len(b.cell.quantities) == 1 {
		b.leaf = p.findLeafByName(r, p.table.rows[b.recordRow][p.labelColumn].tokens, nil)
	}
	if b.leaf == nil {
		return
	}
	if b.quantity.number < 0 && b.leaf.quantity.number > 0 {
		b.scaling = negated
	}
	if b.compare() != unrelated {
		b.attach()
	}
}

func findClause(text string, q *quantity) string {
	before, after := clauseBoundaryPattern.Split(text[:q.start], -1), clauseBoundaryPattern.Split(text[q.end:], 2)
	return before[len(before)-1] + " " + after[0]
}

// findLeafByName returns the numeric leaf of r whose field name best matches words and header, or nil on a tie.
func (p *rowPairing) findLeafByName(r *record, words, header tokenSet) (best *leaf) {
	var bestScore float64
	for _, field := range p.collection.fields {
		l, name := r.leaves[field], p.collection.fieldNames[field]
		if l == nil || l.quantity == nil || name.computeOverlap(words) == 0 ||
			p.scoreHeader(p.labelColumn, field) != 0 {
			continue
		}
		switch score := name.computeOverlap(slices.Concat(words, header)); {
		case score > bestScore:
			best, bestScore = l, score
		case score == bestScore:
			best = nil
		}
	}
	return best
}
