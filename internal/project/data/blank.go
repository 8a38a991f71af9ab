package data

import (
	"slices"

	"rulebook/internal/template/rule"
)

// markBlankCells marks the empty cells of the column at columnIndex, if all its other cells are numbers.
func markBlankCells(records []any, columnIndex int) {
	getValue := func(r any) any { return r.(*record).values[columnIndex] }
	isOther := func(r any) bool { return getValue(r) != "" && !isNumber(getValue(r)) }
	if slices.ContainsFunc(records, isOther) || !slices.ContainsFunc(records, func(r any) bool {
		return isNumber(getValue(r))
	}) {
		return
	}
	for _, item := range records {
		if r := item.(*record); r.values[columnIndex] == "" {
			if r.blanks == nil {
				r.blanks = map[int]*rule.BlankCell{}
			}
			r.blanks[columnIndex] = &rule.BlankCell{Row: r.pos, Column: r.keys[columnIndex]}
		}
	}
}

func isNumber(value any) bool {
	switch value.(type) {
	case int, float64, rule.Numeral:
		return true
	}
	return false
}

func (r *record) Blank(name string) *rule.BlankCell {
	if columnIndex, found := r.find(name); found {
		return r.blanks[columnIndex]
	}
	return nil
}
