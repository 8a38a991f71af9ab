package rule

import "rulebook/internal/diag"

// BlankCell is an empty cell in a numeric column. Templates see an empty string, but a Func receives the BlankCell,
// because its language may coerce an empty string to zero.
type BlankCell struct {
	// Row is the position of the cell's row.
	Row    diag.Pos
	Column string
}

// Row is a Record from a spreadsheet.
type Row interface {
	// Blank returns nil unless the field name is a BlankCell.
	Blank(name string) *BlankCell
}

// AnswerRecord is a Record from a data file, in which a string may mean false.
type AnswerRecord interface {
	// MeansNo reports whether a field is text such as "No". It prints as it was
	// typed, and is false in a condition.
	MeansNo(name string) bool
}
