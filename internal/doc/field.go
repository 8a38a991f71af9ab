package doc

import (
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
)

// Field is a form field that a reader fills in, or that rules compute from other fields. The fields of one document are
// one sheet.
type Field struct {
	Pos diag.Pos
	// Name is unique in the document. A computed field may have none.
	Name string
	// Label is what a screen reader calls the field.
	Label string
	Kind  FieldKind
	// Values are the field's possible values, as printed. A text field has none. A number field's ascend in equal
	// steps, and a checkbox's are for false and true.
	Values []string
	// NumberLabels maps those of Values that the author spelled differently to that spelling, such as "2" to "+2".
	NumberLabels map[string]string
	// Formula gives the value of a computed field, or the default of any other while it is empty. It may be nil.
	Formula *Formula
	// Aggregate replaces Formula in an intermediate step that has too many inputs to tabulate.
	Aggregate *Aggregate
	// Lines is the height of a multi-line text field, and 0 for any other field.
	Lines int
	// Dice is the notation of the dice whose totals are the Values, or "".
	Dice string
}

// Dependencies returns the fields from which f's value is computed.
func (f *Field) Dependencies() []*Field {
	switch {
	case f.Formula != nil:
		return f.Formula.Inputs
	case f.Aggregate != nil:
		return f.Aggregate.Inputs
	}
	return nil
}

func (*Field) inline() {}

// ChoiceLabel returns the text that a list of choices shows for one of Values.
func (f *Field) ChoiceLabel(value string) string {
	if label, ok := f.NumberLabels[value]; ok {
		return label
	}
	return value
}

// FieldKind is how a field gets its value.
type FieldKind string

// The kinds of field.
const (
	TextField     FieldKind = "text"
	NumberField   FieldKind = "number"
	ChoiceField   FieldKind = "choice"
	CheckboxField FieldKind = "tick"
	ComputedField FieldKind = "computed"
)

// Formula finds a field's value from those of others.
type Formula struct {
	// Rule is the calls that were tabulated, such as "hitPoints [CON] [SIZ]".
	Rule string
	// Inputs may include computed fields that are in no chapter, which hold intermediate results.
	Inputs []*Field
	// Lookup is shared by the formulas that give equal results for equal values.
	Lookup *Lookup
}

// Aggregate computes the index of a field's value from many inputs, in time and space linear in their number.
type Aggregate struct {
	Kind   AggregateKind
	Inputs []*Field
	// Cells has a list for each input but the selector, which maps the index of that input's value to an integer.
	Cells [][]int32
	// Offset is the initial value of a sum.
	Offset int
}

// AggregateKind is the operation of an Aggregate.
type AggregateKind string

const (
	// SumAggregate adds Offset and the cell of each input that is not blank.
	SumAggregate AggregateKind = "sum"
	// SelectAggregate takes the cell of one input. Inputs[0] is the selector, whose ith value selects Inputs[i+1].
	SelectAggregate AggregateKind = "select"
)

// Lookup has a cell for each combination of some fields' values, the last fastest.
type Lookup struct {
	// Cells are indexes of the Values that result, or NoResult.
	Cells []int32
}

// NoResult is the cell for inputs that a rule rejects.
const NoResult = -1

// CharacterWidth returns the field's width in characters.
func (f *Field) CharacterWidth() int {
	const minWidth, maxWidth = 2, 20
	if f.Kind == TextField {
		return maxWidth
	}
	width := minWidth
	for _, value := range f.Values {
		width = max(width, utf8.RuneCountInString(value))
	}
	return min(width, maxWidth)
}

// IsCompact reports whether a field holds a number or other short value, which is centered in a small box.
func (f *Field) IsCompact() bool {
	const maxCompactWidth = 6
	return f.Kind == NumberField || f.Kind == ComputedField && f.CharacterWidth() <= maxCompactWidth
}

// Placeholder returns the empty field as plain text.
func (f *Field) Placeholder() string {
	if f.Kind == CheckboxField {
		return "☐"
	}
	return strings.Repeat("_", max(f.CharacterWidth(), len("____")))
}

// Field returns the field that fills the cell, or nil. A checkbox has its own box, and never fills a cell.
func (c *Cell) Field() *Field {
	if len(c.Inlines) == 1 {
		if field, ok := c.Inlines[0].(*Field); ok && field.Kind != CheckboxField {
			return field
		}
	}
	return nil
}

// PrintedInlines returns the cell's inlines, or nil if a field fills the cell.
func (c *Cell) PrintedInlines() []Inline {
	if c.Field() != nil {
		return nil
	}
	return c.Inlines
}

// Sheet returns the document's fields, as SortFields orders them.
func (d *Document) Sheet() []*Field {
	var fields []*Field
	for i := 0; d.HasFields && i < len(d.Chapters); i++ {
		for inline := range d.Chapters[i].AllInlines() {
			if field, ok := inline.(*Field); ok {
				fields = append(fields, field)
			}
		}
	}
	return SortFields(fields)
}

// SortFields returns fields and their intermediate fields in topological order, each after its inputs.
func SortFields(fields []*Field) (sheet []*Field) {
	seen := map[*Field]bool{}
	var add func(*Field)
	add = func(field *Field) {
		if seen[field] {
			return
		}
		seen[field] = true
		for _, input := range field.Dependencies() {
			add(input)
		}
		sheet = append(sheet, field)
	}
	for _, field := range fields {
		add(field)
	}
	return sheet
}
