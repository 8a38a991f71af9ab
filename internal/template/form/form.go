// Package form turns a document's fields into a sheet. A call that receives a field is deferred until every chapter is
// parsed, and is then tabulated over the field's domain, so that no rule has to run in a browser or a PDF viewer.
package form

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/dice"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// Unknown is a value that is not known until a reader fills in the sheet: a field's value, or the result of a call that
// depends on one.
type Unknown struct {
	Pos diag.Pos
	// Name is the referenced field's name, if Apply is nil.
	Name string
	// Head is the function's name or, with a leading dot, the name of a method of the first argument. Equal heads must
	// give equal results for equal arguments.
	Head  string
	Args  []value.Value
	Apply tabulate.ApplyFunc
	// declaration is set on a result of the field function.
	declaration *Declaration
	// aggregate is set on a result of NewTotal or NewSelection.
	aggregate doc.AggregateKind
}

// Sheet is the receiver through which a template references fields by name, as in sheet.STR.
type Sheet struct{}

// IsUnknown reports whether v is an Unknown.
func IsUnknown(v value.Value) bool {
	_, is := v.V.(*Unknown)
	return is
}

// Declaration is a field as its author wrote it.
type Declaration struct {
	Field *doc.Field
	// values are what a reader may enter.
	values []value.Value
	// formula is the value of a computed field, or of another while it is blank.
	formula *value.Value
}

// DeclarePrinted returns the field that printing u at pos produces: the one that u declares, or else an unnamed
// computed field.
func (u *Unknown) DeclarePrinted(pos diag.Pos) *Declaration {
	if u.declaration != nil {
		return u.declaration
	}
	return &Declaration{Field: &doc.Field{Pos: pos, Kind: doc.ComputedField}, formula: &value.Value{V: u}}
}

// Declare reads the arguments of the field function. An error may be a value.ArgumentError.
func Declare(pos diag.Pos, args []value.Value) (*Unknown, error) {
	name, err := ParseName(args[0])
	if err != nil {
		return nil, err
	}
	d := &Declaration{Field: &doc.Field{Pos: pos, Name: name, Kind: doc.TextField}}
	var input tabulate.Input
	used, notation := 1, ""
	switch {
	case len(args) > 1 && IsUnknown(args[1]) && !tabulate.HasRange(name):
		d.Field.Kind = doc.ComputedField
	case len(args) == 2 && !tabulate.HasRange(name) && parseLineCount(args[1]) > 0:
		if d.Field.Lines, used = parseLineCount(args[1]), 2; d.Field.Lines > maxLines {
			err = fmt.Errorf("a text field may have at most %d lines", maxLines)
		}
	case len(args) > 1 && !tabulate.HasRange(name):
		notation, _ = value.Print(args[1].V) // A list has no printed form, and is not dice.
		input, err = tabulate.NewInput(name, args[1])
		used++
	case tabulate.HasRange(name):
		input, err = tabulate.ParseInput(name)
		notation = strings.TrimLeft(strings.TrimPrefix(name, input.Name), ": ")
	case strings.Contains(name, "..") || strings.Contains(name, "|"):
		err = fmt.Errorf(`%q is not a name and a range; write it as "STR 3..18" or "Size: Small|Large"`, name)
	}
	if err != nil {
		return nil, value.ArgumentError{Index: used - 1, Message: err.Error()}
	}
	if input.Values != nil {
		d.Field.Name = input.Name
		d.setDomain(input)
		d.Field.NumberLabels = collectNumberLabels(name, input)
	}
	if expression, err := dice.Parse(notation); err == nil && input.Weights != nil {
		d.Field.Dice = expression.String()
	}
	if len(args) > used+1 {
		return nil, value.ArgumentError{Index: used + 1, Message: "too many arguments for the field " + d.Field.Name}
	}
	if len(args) > used {
		d.formula = &args[used]
	}
	return &Unknown{Pos: pos, Name: d.Field.Name, declaration: d}, nil
}

// maxLines is the maximum height of a multi-line text field.
const maxLines = 60

// parseLineCount returns N if v is the text "N lines", and otherwise 0.
func parseLineCount(v value.Value) int {
	text, _ := v.V.(string)
	digits, hasUnit := strings.CutSuffix(text, " lines")
	if count, err := strconv.Atoi(digits); err == nil && hasUnit {
		return count
	}
	return 0
}

// ParseName returns a value as the name of a field.
func ParseName(v value.Value) (string, error) {
	name, err := value.Print(v.V)
	if name = tabulate.ToSingleLine(strings.TrimSpace(name)); IsUnknown(v) || err != nil || name == "" {
		return "", value.ArgumentError{Message: "a field's name must be text that is known at build time"}
	}
	return name, nil
}

// setDomain sets the field's values from input, and infers its kind from them.
func (d *Declaration) setDomain(input tabulate.Input) {
	d.values, d.Field.Values, d.Field.Kind = input.Values, input.Labels, doc.ChoiceField
	first, isBool := input.Values[0].V.(bool)
	switch {
	case isBool && len(input.Values) == 2 && input.Values[1].V == !first:
		d.Field.Kind = doc.CheckboxField
		if first {
			slices.Reverse(d.values)
			slices.Reverse(d.Field.Values)
		}
	case isIntegerRange(input):
		d.Field.Kind = doc.NumberField
	}
}

// collectNumberLabels returns the doc.Field.NumberLabels of input, whose source text is spec, as in "Mod: +1|+2".
func collectNumberLabels(spec string, input tabulate.Input) map[string]string {
	options, labels := strings.Split(spec, "|"), map[string]string{}
	if len(options) < 2 || len(options) != len(input.Values) {
		return nil
	}
	for i, option := range options {
		if _, isNumber := value.ToFloat(input.Values[i].V); isNumber && !value.IsText(input.Values[i].V) {
			words := strings.Fields(option) // The first option follows the name.
			if typed := words[len(words)-1]; numeral.ToHyphenMinus(typed) != numeral.ToHyphenMinus(input.Labels[i]) {
				labels[input.Labels[i]] = typed
			}
		}
	}
	return labels
}

// isIntegerRange reports whether input's values are plainly printed integers in an increasing arithmetic progression.
func isIntegerRange(input tabulate.Input) bool {
	var last, step int64
	for i, v := range input.Values {
		n, isInteger := value.ToInteger(v.V)
		if i == 1 {
			step = n - last
		}
		if plain, _ := value.Print(n); !isInteger || plain != input.Labels[i] || i > 0 && (step < 1 || n-last != step) {
			return false
		}
		last = n
	}
	return step > 0
}

// ErrUnknownValue is the error for an Unknown where a value is needed at build time.
var ErrUnknownValue = errors.New("this depends on a field, whose value is unknown at build time; " +
	"choose in a rule, or with the functions and and or")
