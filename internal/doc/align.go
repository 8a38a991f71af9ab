package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Alignments returns each column's alignment, never AlignAuto. Where the author declared none, a column of amounts (12,
// −5, 30%, 1,500 GP) is right-aligned, one with ranges or dice (01–05, 20+, 2d6) is centered, and any other is
// left-aligned. Empty cells and dashes are ignored.
func (t *Table) Alignments() []Align {
	kinds := make([]cellKind, len(t.Columns))
	for _, row := range t.Body {
		for _, cell := range row.Cells {
			if cell.ExtraColumns == 0 && t.Columns[cell.Column] == AlignAuto && kinds[cell.Column] != textCell {
				kinds[cell.Column] = max(kinds[cell.Column], classifyCell(Plain(cell.Inlines)))
			}
		}
	}
	aligns := make([]Align, len(t.Columns))
	for i, declared := range t.Columns {
		switch {
		case declared != AlignAuto:
			aligns[i] = declared
		case kinds[i] == amountCell:
			aligns[i] = AlignRight
		case kinds[i] == rollCell:
			aligns[i] = AlignCenter
		default:
			aligns[i] = AlignLeft
		}
	}
	return aligns
}

// A column has the greatest cellKind among its cells.
type cellKind uint8

const (
	blankCell cellKind = iota
	amountCell
	rollCell
	textCell
)

const maxUnitLength = 3

func classifyCell(text string) cellKind {
	text = strings.Trim(text, " \u00a0*†‡")
	if strings.Trim(text, "-–—−") == "" {
		return blankCell
	}
	number := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '.' })
	unit := strings.TrimSuffix(text[len(number):], ".")
	if utf8.RuneCountInString(unit) > maxUnitLength || !strings.ContainsFunc(number, unicode.IsNumber) {
		return textCell
	}
	kind := amountCell
	for _, r := range strings.TrimLeft(number, "+-−–±×") {
		switch {
		case unicode.IsNumber(r), unicode.IsSpace(r), unicode.Is(unicode.Sc, r), strings.ContainsRune(".,%/°′″", r):
		case strings.ContainsRune("dD+-−–—×<>≤≥", r):
			kind = rollCell
		default:
			return textCell
		}
	}
	return kind
}
