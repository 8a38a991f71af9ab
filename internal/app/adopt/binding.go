package adopt

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/template/value"
)

// A cellPart selects the part of a cell that is compared with a leaf.
type cellPart uint8

const (
	textPart cellPart = iota
	quantityPart
	lowerBoundPart
	upperBoundPart
)

// A scaling is the factor between the number in the code and that in the cell.
type scaling uint8

const (
	unscaled scaling = iota
	// negated is a penalty of 30 that prints as −30.
	negated
	// percentage is a fraction of 0.42 that prints as 42%.
	percentage
)

type comparison uint8

const (
	unrelated comparison = iota
	agrees
	differs
)

// A binding associates a part of a cell with a leaf of the module.
type binding struct {
	cell *cell
	part cellPart
	// quantity is nil for textPart, and for a cell without a number in a numeric column.
	quantity *quantity
	leaf     *leaf
	scaling  scaling
	// style is the template function that formats the column's numbers, or "".
	style string
	// leaf is in the record of recordRow in pairing.
	pairing   *rowPairing
	recordRow int
}

// attach adds b to its cell, and its pairing to the table.
func (b *binding) attach() {
	b.cell.bindings, b.leaf.isMatched = append(b.cell.bindings, b), true
	t := cmp.Or(b.pairing.table.original, b.pairing.table)
	if !slices.Contains(t.pairings, b.pairing) {
		t.pairings = append(t.pairings, b.pairing)
	}
}

// getCall returns the operand that evaluates to the leaf.
func (b *binding) getCall() string {
	if b.pairing.function != nil {
		return b.leaf.call
	}
	return strings.Replace(b.leaf.call, b.pairing.records[b.recordRow].call, b.pairing.getRecordCall(b.recordRow), 1)
}

// getExtent returns the byte offsets of the bound part in the cell's text.
func (b *binding) getExtent() (start, end int) {
	if b.quantity == nil {
		return 0, len(b.cell.text)
	}
	return b.quantity.start, b.quantity.end
}

func (b *binding) getText() string {
	start, end := b.getExtent()
	return b.cell.text[start:end]
}

// isFree reports whether b overlaps no binding that is already attached to its cell.
func (b *binding) isFree() bool {
	start, end := b.getExtent()
	return !slices.ContainsFunc(b.cell.bindings, func(other *binding) bool {
		from, to := other.getExtent()
		otherEnd := min(b.part, other.part) == lowerBoundPart && b.part != other.part
		return !otherEnd && (from < end && start < to || b.cell.text == "")
	})
}

func (b *binding) compare() comparison {
	switch l := b.leaf; {
	case b.part == textPart:
		return b.compareText()
	case b.quantity == nil: // "None" may be 0, but is not 20.
		return toComparison(l.quantity != nil && !l.quantity.equalsNumber(0))
	case l.quantity == nil:
		return toComparison(l.value == nil && !b.quantity.equalsNumber(0))
	}
	scaled := *b.leaf.quantity
	scaled.number *= []float64{unscaled: 1, negated: -1, percentage: 100}[b.scaling]
	if b.quantity.equals(&scaled) {
		return agrees
	}
	return toComparison(!b.quantity.isDivisor || !b.quantity.equalsNumber(1/scaled.number))
}

func toComparison(condition bool) comparison {
	if condition {
		return differs
	}
	return unrelated
}

// compareText compares a name by its tokens, and a sentence only by its numbers, because the page may paraphrase it.
func (b *binding) compareText() comparison {
	const maxNameLength = 3
	typed := punctuationNormalizer.Replace(b.cell.text)
	if flag, ok := b.leaf.value.(bool); ok {
		typedFlag, isFlag := map[string]bool{"yes": true, "no": false}[strings.ToLower(typed)]
		if isFlag && typedFlag == flag {
			return agrees
		}
		return toComparison(isFlag)
	}
	if !value.IsText(b.leaf.value) || b.leaf.quantity != nil {
		return unrelated
	}
	cellTokens, leafTokens := b.cell.tokens, tokenize(b.leaf.text)
	if !slices.EqualFunc(b.cell.quantities, findQuantities(b.leaf.text), func(p, q quantity) bool {
		return p.equals(&q)
	}) {
		return differs
	}
	if strings.EqualFold(typed, punctuationNormalizer.Replace(b.leaf.text)) ||
		len(cellTokens) > 0 && cellTokens.computeSimilarity(leafTokens) == 1 {
		return agrees
	}
	return toComparison(!cellTokens.matchesName(leafTokens) && len(leafTokens) <= maxNameLength &&
		len(cellTokens) <= maxNameLength)
}
