package form

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// NewTotal returns the result of the fieldTotal function. Each of args is an Unknown, an integer, a field's name, or a
// list of those. An error is a value.ArgumentError.
func NewTotal(pos diag.Pos, args []value.Value) (*Unknown, error) {
	total := &Unknown{Pos: pos, Head: "fieldTotal", aggregate: doc.SumAggregate}
	for i, arg := range args {
		addends := []value.Value{arg}
		if _, isInteger := value.ToInteger(arg.V); !isInteger && !IsUnknown(arg) && !value.IsText(arg.V) {
			var err error
			if addends, err = arg.Items(); err != nil {
				return nil, value.ArgumentError{Index: i, Message: "expected a field, an integer, a name or a list"}
			}
		}
		for _, addend := range addends {
			if _, isInteger := value.ToInteger(addend.V); !isInteger && !IsUnknown(addend) {
				name, err := ParseName(addend)
				if err != nil {
					return nil, value.ArgumentError{Index: i, Message: err.Error()}
				}
				addend = value.Value{V: &Unknown{Pos: pos, Name: name}}
			}
			total.Args = append(total.Args, addend)
		}
	}
	return total, nil
}

// NewSelection returns the value of whichever field the Unknown selector names.
func NewSelection(pos diag.Pos, selector value.Value) *Unknown {
	return &Unknown{Pos: pos, Head: "sheet", Args: []value.Value{selector}, aggregate: doc.SelectAggregate}
}

// resolveTotal resolves a result of NewTotal. Its domain is an arithmetic progression that includes every possible sum.
func (s *solver) resolveTotal(u *Unknown) (*term, error) {
	aggregate := &doc.Aggregate{Kind: doc.SumAggregate}
	words := []string{u.Head}
	var addends [][]int64
	var constant, low, high, step int64
	for _, arg := range u.Args {
		if !IsUnknown(arg) {
			integer, _ := value.ToInteger(arg.V) // NewTotal has checked it.
			constant, words = constant+integer, append(words, formatConstant(arg))
			continue
		}
		addend, err := s.resolveUnknown(arg.V.(*Unknown))
		if err != nil {
			return nil, err
		}
		integers, err := addend.toIntegers()
		if err != nil {
			return nil, diag.Errorf(u.Pos, "%v", err)
		}
		for _, integer := range integers {
			step = computeGCD(step, integer)
		}
		low, high = low+min(slices.Min(integers), 0), high+max(slices.Max(integers), 0)
		addends, words = append(addends, integers), append(words, addend.formatOperand())
		aggregate.Inputs = append(aggregate.Inputs, addend.toStep(u.Pos).inputs[0])
	}
	if step = max(step, 1); (high-low)/step >= tabulate.MaxRows {
		return nil, diag.Errorf(u.Pos,
			"this total has more than %d possible values, which is the limit; narrow a range",
			tabulate.MaxRows)
	}
	aggregate.Offset = int(-low / step)
	for _, integers := range addends {
		cells := make([]int32, len(integers))
		for i, integer := range integers {
			cells[i] = int32(integer / step)
		}
		aggregate.Cells = append(aggregate.Cells, cells)
	}
	var sums []value.Value
	for sum := low; sum <= high; sum += step {
		sums = append(sums, value.Value{V: int(constant + sum), Origin: doc.Computed})
	}
	return s.newAggregateTerm(u, aggregate, strings.Join(words, " "), sums), nil
}

func (t *term) toIntegers() ([]int64, error) {
	integers := make([]int64, len(t.values))
	for i, v := range t.values {
		integer, isInteger := value.ToInteger(v.V)
		if !isInteger || integer < math.MinInt32 || integer > math.MaxInt32 {
			return nil, fmt.Errorf("fieldTotal adds 32-bit integers, but %s can be %s", t.rule, formatLabel(v))
		}
		integers[i] = integer
	}
	return integers, nil
}

func computeGCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// resolveSelection resolves a result of NewSelection. Its domain is the union of the named fields' domains.
func (s *solver) resolveSelection(u *Unknown) (*term, error) {
	selector, err := s.resolveUnknown(u.Args[0].V.(*Unknown))
	if err != nil {
		return nil, err
	}
	aggregate := &doc.Aggregate{Kind: doc.SelectAggregate, Inputs: selector.toStep(u.Pos).inputs}
	var union valueSet
	var cells []int32
	for _, name := range selector.values {
		selected, err := s.resolveUnknown(&Unknown{Pos: u.Pos, Name: formatLabel(name)})
		if err != nil {
			return nil, err
		}
		aggregate.Inputs = append(slices.Clip(aggregate.Inputs), selected.inputs[0])
		for _, v := range selected.values {
			cells = append(cells, union.add(v))
		}
	}
	values := union.sortValues(cells)
	for _, input := range aggregate.Inputs[1:] {
		aggregate.Cells, cells = append(aggregate.Cells, cells[:len(input.Values)]), cells[len(input.Values):]
	}
	return s.newAggregateTerm(u, aggregate, u.Head+" "+selector.formatOperand(), values), nil
}

// newAggregateTerm returns a term whose only input is a step that computes aggregate.
func (s *solver) newAggregateTerm(u *Unknown, aggregate *doc.Aggregate, rule string, values []value.Value) *term {
	step := &doc.Field{Pos: u.Pos, Kind: doc.ComputedField, Values: tabulate.FormatLabels(values), Aggregate: aggregate}
	result := newFieldTerm(step, s.internDomain(values))
	result.rule = "(" + truncateRule(rule) + ")"
	return result
}
