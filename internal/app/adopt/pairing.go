package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/numeral"
)

// A rowPairing assigns a record of a collection to each row of a table.
type rowPairing struct {
	table      *table
	collection *collection
	// records has an entry for each row, which is nil if no record matches.
	records []*record
	// labelColumn is the index of the column that identifies the rows.
	labelColumn int
	// isByName is set if the rows are matched by name, which is stronger evidence than by number.
	isByName bool
	// numberField is the field that matches the rows' numbers. It is nil if their key or their index does.
	numberField *string
	// function is set if the records are its results.
	function *function
	// mappedFields has the fields that an accepted mapping gave to a column other than labelColumn.
	mappedFields map[string]bool
}

func (p *rowPairing) countPaired() (count int) {
	for _, r := range p.records {
		if r != nil {
			count++
		}
	}
	return count
}

// computeCoverage returns the paired fraction of the table, or of the collection if that is shorter.
func (p *rowPairing) computeCoverage() float64 {
	return float64(p.countPaired()) / float64(min(len(p.records), len(p.collection.records)))
}

// getRecordCall returns the operand that selects the record of a row by the key that matched it. It selects a list's
// item by index only if the row's number is that index.
func (p *rowPairing) getRecordCall(row int) string {
	switch r := p.records[row]; {
	case !p.collection.isList || p.isByName:
		return r.call
	case p.numberField == nil:
		return fmt.Sprintf("(index %s %s)", p.collection.call, r.key)
	case !r.isPositional:
		return r.call
	default:
		field := *p.numberField
		return fmt.Sprintf("(find %q %s %s)", cmp.Or(field, "."), formatConstant(r.leaves[field].value),
			p.collection.call)
	}
}

// listPairings returns the plausible pairings of t with c.
func listPairings(t *table, c *collection) (pairings []*rowPairing) {
	var best *rowPairing
	for i, column := range t.columns {
		if t.original != nil && i > 0 {
			break
		}
		p := &rowPairing{table: t, collection: c, records: pairByName(column, c), labelColumn: i, isByName: true}
		if best == nil || p.countPaired() > best.countPaired() {
			best = p
		}
	}
	pairings = append(pairings, best)
	// Row numbers match any list, so they are tried only if the table and the collection share a name.
	isNamed := func(field string) bool { return c.fieldNames[field].computeOverlap(t.tokens) > 0 }
	if best.countPaired() < 2 && !c.isListItem &&
		(c.name.computeOverlap(t.tokens) > 0 || slices.ContainsFunc(c.fields, isNamed)) {
		pairings = append(pairings, pairByNumber(t, c)...)
	}
	return slices.DeleteFunc(pairings, func(p *rowPairing) bool {
		return p.countPaired() < 2 || p.computeCoverage() < 0.5
	})
}

// pairByName returns the record of c that each of cells names, or nil. A record without a key is never paired.
func pairByName(cells []*cell, c *collection) []*record {
	records := make([]*record, len(cells))
	rowsByName, recordsByName := map[string][]int{}, map[string][]*record{}
	for i, cell := range cells {
		if key := cell.tokens.formatKey(); key != "" && !cell.isQuantity() {
			rowsByName[key] = append(rowsByName[key], i)
		}
	}
	if len(rowsByName) == 0 || len(c.records) == 0 || c.records[0].isPositional {
		return records
	}
	for _, r := range c.records {
		for _, name := range r.names {
			if same := recordsByName[name.formatKey()]; len(same) == 0 || same[len(same)-1] != r {
				recordsByName[name.formatKey()] = append(same, r)
			}
		}
	}
	isPaired := map[*record]bool{}
	var unpairedRows []int
	for i, cell := range cells {
		key := cell.tokens.formatKey()
		if same := recordsByName[key]; len(same) == 1 && len(rowsByName[key]) == 1 && !isPaired[same[0]] {
			records[i], isPaired[same[0]] = same[0], true
		} else if key != "" && !cell.isQuantity() {
			unpairedRows = append(unpairedRows, i)
		}
	}
	unpairedRecords := slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool { return isPaired[r] })
	assignMatches(listNameMatches(cells, unpairedRows, unpairedRecords), records, len(isPaired))
	return records
}

// A nameMatch is an inexact match of a row's name with a record's.
type nameMatch struct {
	row        int
	record     *record
	similarity float64
	// isWeak is set if the names share only half of their tokens.
	isWeak bool
}

// listNameMatches compares each of rows with each of records. It gives up on sizes at which that would be slow.
func listNameMatches(cells []*cell, rows []int, records []*record) (matches []nameMatch) {
	const maxComparisons, maxMatches = 20_000, 400
	if len(rows)*len(records) > maxComparisons {
		return nil
	}
	for _, r := range records {
		for _, row := range rows {
			match, tokens := nameMatch{row: row, record: r}, cells[row].tokens
			for _, name := range r.names {
				forward, backward := tokens.computeOverlap(name), name.computeOverlap(tokens)
				if similarity := (forward + backward) / 2; similarity > match.similarity &&
					max(forward, backward) >= 0.5 {
					match.similarity, match.isWeak = similarity, max(forward, backward) == 0.5
				}
			}
			if match.similarity > 0 {
				matches = append(matches, match)
			}
		}
	}
	if len(matches) > maxMatches {
		return nil
	}
	return matches
}

// assignMatches stores in records each match that is better than all that conflict with it.
func assignMatches(matches []nameMatch, records []*record, pairedCount int) {
	conflict := func(a, b nameMatch) bool { return a != b && (a.row == b.row || a.record == b.record) }
	for ; ; pairedCount++ {
		index := slices.IndexFunc(matches, func(m nameMatch) bool {
			// A weak match needs most rows to be paired already, and no conflict at all.
			return (!m.isWeak || 3*pairedCount >= 2*len(records)) &&
				!slices.ContainsFunc(matches, func(o nameMatch) bool {
					return conflict(m, o) && (m.isWeak || !o.isWeak && o.similarity >= m.similarity)
				})
		})
		if index < 0 {
			return
		}
		best := matches[index]
		records[best.row] = best.record
		matches = slices.DeleteFunc(matches, func(m nameMatch) bool { return m == best || conflict(best, m) })
	}
}

// pairByNumber pairs rows that start with a number, a span or an ordinal: by each record's key, by its index counted
// from 1, and by each field whose values are distinct.
func pairByNumber(t *table, c *collection) (pairings []*rowPairing) {
	bounds := parseRowNumbers(t.columns[0])
	addPairings := func(field *string, getNumber func(*record) *quantity, offset float64) {
		byNumber := map[float64]*record{}
		for _, r := range c.records {
			if q := getNumber(r); q != nil && q.dice == "" {
				if byNumber[q.number+offset] != nil {
					return
				}
				byNumber[q.number+offset] = r
			}
		}
		for _, numbers := range bounds {
			p := &rowPairing{table: t, collection: c, records: make([]*record, len(numbers)), numberField: field}
			unused := maps.Clone(byNumber)
			for i, number := range numbers {
				p.records[i] = unused[number]
				delete(unused, number)
			}
			if field != nil && len(byNumber) == len(c.records) {
				fillGaps(p.records, c)
			}
			isSame := func(other *rowPairing) bool { return slices.Equal(other.records, p.records) }
			if i := slices.IndexFunc(pairings, isSame); i < 0 {
				pairings = append(pairings, p)
			} else if field != nil && pairings[i].numberField == nil {
				pairings[i] = p // A field stays correct when the list is reordered, and an index does not.
			}
		}
	}
	getKey := func(r *record) *quantity { return r.number }
	if addPairings(nil, getKey, 0); len(c.records) > 0 && c.records[0].key == "0" {
		addPairings(nil, getKey, 1)
	}
	for _, field := range c.fields {
		addPairings(&field, func(r *record) *quantity { return cmp.Or(r.leaves[field], &leaf{}).high }, 0)
	}
	return pairings
}

// openRangePattern matches the text around the number in a label such as "21+", "8 or less" or "over 2".
var openRangePattern = regexp.MustCompile(`^(?:(over|above|>)|(under|below|<)|[+≤≥]|up to|at least|at most|` +
	`(?:or|and) (?:more|less|fewer|higher|lower|up|over|above|under|below))$`)

// parseRowNumbers returns the lower and the upper bound of each of cells, or NaN. An open range has its one bound.
func parseRowNumbers(cells []*cell) (bounds [2][]float64) {
	for i, c := range cells {
		low, high := math.NaN(), math.NaN()
		switch {
		case c.low != nil:
			if low, high = c.low.number, c.high.number; c.high.text == "00" {
				high = 100
			}
			if c.low.text == "00" && c.low == c.high {
				low = high
			}
		case strings.EqualFold(c.text, numeral.SpellOrdinal(i+1)):
			low, high = float64(i+1), float64(i+1)
		case len(c.quantities) == 1 && c.quantities[0].dice == "":
			q := c.quantities[0]
			rest := strings.ToLower(strings.TrimSpace(c.text[:q.start] + c.text[q.end:]))
			if match := openRangePattern.FindStringSubmatch(rest); match != nil {
				low = q.number + float64(min(len(match[1]), 1)-min(len(match[2]), 1))
				high = low
			}
		}
		bounds[0], bounds[1] = append(bounds[0], low), append(bounds[1], high)
	}
	return bounds
}

// fillGaps pairs the rows whose own number is stale, if most of the other rows are at their records' indexes.
func fillGaps(records []*record, c *collection) {
	if len(records) != len(c.records) {
		return
	}
	alignedCount := 0
	for i, r := range records {
		if r != nil && r != c.records[i] {
			return
		} else if r != nil {
			alignedCount++
		}
	}
	if 2*alignedCount > len(records) {
		copy(records, c.records)
	}
}
