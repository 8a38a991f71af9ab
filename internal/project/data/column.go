package data

import (
	"cmp"
	"strings"

	"rulebook/internal/diag"
)

// notationEvidence holds the first cell that can only be read with a decimal point,
// and the first that can only be read with a decimal comma.
type notationEvidence struct{ point, comma *cell }

func collectEvidence(column []cell) (e notationEvidence) {
	for i := range column {
		c := &column[i]
		if c.value != nil || !strings.ContainsAny(c.text, ".,") {
			continue
		}
		_, point := decimalPoint.parse(c.text)
		_, comma := decimalComma.parse(c.text)
		if point && !comma && e.point == nil {
			e.point = c
		}
		if comma && !point && e.comma == nil {
			e.comma = c
		}
	}
	return e
}

// chooseNotation returns the notation that e supports: fallback without evidence, and nil if the evidence conflicts.
func (e notationEvidence) chooseNotation(fallback *notation) *notation {
	switch {
	case e.point == nil && e.comma == nil:
		return fallback
	case e.comma == nil:
		return &decimalPoint
	case e.point == nil:
		return &decimalComma
	}
	return nil
}

// detectTableNotation returns the table's decimal notation, or nil if it is undetermined. Columns may differ, but each
// must be consistent.
func detectTableNotation(file tableSource, columns [][]cell, separator byte) (*notation, error) {
	var tableEvidence notationEvidence
	for _, column := range columns {
		columnEvidence := collectEvidence(column)
		if columnEvidence.point != nil && columnEvidence.comma != nil {
			return nil, diag.Errorf(file.Pos(columnEvidence.comma.offset),
				"%q has a decimal comma, but %q on line %d has a decimal point; write the whole column one way",
				columnEvidence.comma.text, columnEvidence.point.text, file.Pos(columnEvidence.point.offset).Line)
		}
		tableEvidence = notationEvidence{
			cmp.Or(tableEvidence.point, columnEvidence.point), cmp.Or(tableEvidence.comma, columnEvidence.comma),
		}
	}
	if separator == ',' {
		return tableEvidence.chooseNotation(&decimalPoint), nil
	}
	return tableEvidence.chooseNotation(nil), nil
}

// readColumn parses the cells of column. Its own numbers determine the decimal mark, or else defaultNotation does.
func readColumn(file tableSource, column []cell, defaultNotation *notation) ([]any, error) {
	columnNotation := collectEvidence(column).chooseNotation(defaultNotation)
	parseBoolean := newBooleanParser(column)
	values := make([]any, len(column))
	for i, c := range column {
		var err error
		if c.value != nil {
			values[i] = c.value
		} else if boolean, ok := parseBoolean(c.text); ok {
			values[i] = boolean
		} else if values[i], err = readCell(file, c, columnNotation); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func readCell(file tableSource, c cell, columnNotation *notation) (any, error) {
	if isFormulaError(c.text) {
		return nil, diag.Errorf(file.Pos(c.offset),
			"%s is a spreadsheet's error; fix the formula and save the file again", c.text)
	}
	if columnNotation == nil {
		columnNotation = &decimalPoint
		if _, isNumber := columnNotation.parse(c.text); isNumber && strings.ContainsAny(c.text, ".,") {
			return nil, newAmbiguousNumberError(file.Pos(c.offset), c.text)
		}
	}
	if number, ok := columnNotation.parse(c.text); ok {
		return number, nil
	}
	if number, ok := readScientific(c.text); ok {
		return number, nil
	}
	return c.text, nil
}

func newAmbiguousNumberError(pos diag.Pos, text string) error {
	integer := strings.NewReplacer(".", "", ",", "").Replace(text)
	return diag.Errorf(pos,
		"%q could be an integer or have three decimals, and no other number in the table decides it; write %s, or "+
			"%s0 for the decimal", text, integer, text)
}
