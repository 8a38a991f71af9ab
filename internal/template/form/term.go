package form

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
	"rulebook/internal/template/watchdog"
)

// maxDocumentRows limits the total number of table rows for one document's fields.
const maxDocumentRows = 20 * tabulate.MaxRows

// A domain is the set of values that a field or a call can have.
type domain struct{ values []value.Value }

// A term is a tabulated Unknown: one value for each combination of its inputs' values.
type term struct {
	*domain
	rule   string
	inputs []*doc.Field
	// cells has the layout of doc.Lookup.Cells. It is nil if the term is its single input field.
	cells []int32
	// step caches the result of toStep.
	step *term
}

// A table is the results of one call, over the domains of its unknown arguments.
type table struct {
	*domain
	cells []int32
}

// resolveCall tabulates the call u. If it has several unknown arguments, each printable one becomes an intermediate
// step, which keeps the table small.
func (s *solver) resolveCall(u *Unknown) (*term, error) {
	var unknown []*term
	words := []string{u.Head}
	hasOneUnknown := !slices.ContainsFunc(u.Args[1+slices.IndexFunc(u.Args, IsUnknown):], IsUnknown)
	for _, arg := range u.Args {
		if !IsUnknown(arg) {
			words = append(words, formatConstant(arg))
			continue
		}
		t, err := s.resolveUnknown(arg.V.(*Unknown))
		if err != nil {
			return nil, err
		}
		if _, err := value.Print(t.values[0].V); !hasOneUnknown && err == nil {
			t = t.toStep(u.Pos)
		}
		unknown, words = append(unknown, t), append(words, t.formatOperand())
	}
	if strings.HasPrefix(u.Head, ".") {
		words = append([]string{words[1] + u.Head}, words[2:]...)
	}
	result := &term{rule: truncateRule(strings.Join(words, " "))}
	for _, t := range unknown {
		for _, field := range t.inputs {
			if !slices.Contains(result.inputs, field) {
				result.inputs = append(result.inputs, field)
			}
		}
	}
	rows, err := s.reserveRows(u, result.inputs)
	if err != nil {
		return nil, err
	}
	results, err := s.tabulateCall(u, unknown)
	if err != nil {
		return nil, diag.Errorf(u.Pos, "%v", err)
	}
	result.domain, result.cells = results.domain, results.composeCells(unknown, result.inputs, rows)
	if !slices.ContainsFunc(result.cells, func(cell int32) bool { return cell != doc.NoResult }) {
		return nil, diag.Errorf(u.Pos, "%s fails for every value of its fields", result.rule)
	}
	return result, nil
}

func (s *solver) reserveRows(u *Unknown, inputs []*doc.Field) (rows int, err error) {
	rows = 1
	var sizes []string
	for _, field := range inputs {
		rows = min(rows*len(field.Values), maxDocumentRows)
		sizes = append(sizes, fmt.Sprintf("%d of %s", len(field.Values), GetDisplayName(field)))
	}
	if rows > tabulate.MaxRows {
		return 0, diag.Errorf(u.Pos,
			"%s would be evaluated for %s, which exceeds the limit of %d combinations; "+
				"narrow a range, or use rules that take fewer fields at once",
			u.Head, strings.Join(sizes, " × "), tabulate.MaxRows)
	}
	if s.rowCount += rows; s.rowCount > maxDocumentRows {
		return 0, diag.Errorf(u.Pos, "this document's fields have over %d combinations in all, which is the limit",
			maxDocumentRows)
	}
	return rows, nil
}

// composeCells returns the cell of results for each of the rows combinations of inputs, which are the fields that args
// depend on.
func (results *table) composeCells(args []*term, inputs []*doc.Field, rows int) []int32 {
	rowIndexes := make([]int32, rows)
	for _, arg := range args {
		argumentRows := make([]int32, rows)
		for _, field := range arg.inputs {
			size, stride := len(field.Values), 1
			for _, later := range inputs[slices.Index(inputs, field)+1:] {
				stride *= len(later.Values)
			}
			for row := range argumentRows {
				argumentRows[row] = argumentRows[row]*int32(size) + int32(row/stride%size)
			}
		}
		for row, cell := range argumentRows {
			if arg.cells != nil {
				cell = arg.cells[cell]
			}
			if cell == doc.NoResult || rowIndexes[row] == doc.NoResult {
				rowIndexes[row] = doc.NoResult
			} else {
				rowIndexes[row] = rowIndexes[row]*int32(len(arg.values)) + cell
			}
		}
	}
	for row, cell := range rowIndexes {
		if cell != doc.NoResult {
			rowIndexes[row] = results.cells[cell]
		}
	}
	return rowIndexes
}

// tabulateCall evaluates u for every combination of the domains in unknown, or returns the cached table of an equal
// call.
func (s *solver) tabulateCall(u *Unknown, unknown []*term) (*table, error) {
	key, args, rows := u.Head, slices.Clone(u.Args), 1
	var indexes []int
	for i, arg := range args {
		if !IsUnknown(arg) {
			key += fmt.Sprint(" ", s.internValue(arg))
			continue
		}
		t := unknown[len(indexes)]
		key, indexes, rows = key+fmt.Sprintf(" %p", t.domain), append(indexes, i),
			min(rows*len(t.values), maxDocumentRows)
	}
	if cached := s.tables[key]; cached != nil {
		return cached, nil
	}
	if rows > tabulate.MaxRows {
		return nil, fmt.Errorf("%s would be evaluated for more than %d combinations, which is the limit; "+
			"narrow a range", u.Head, tabulate.MaxRows)
	}
	var found valueSet
	cells, failures := make([]int32, rows), map[int]error{}
	timedOutRow := tabulate.RunWithLimits(s.rules, tabulate.DefaultLimits, rows, func(row int) bool {
		for n, rest := len(unknown)-1, row; n >= 0; n-- {
			values := unknown[n].values
			args[indexes[n]], rest = values[rest%len(values)], rest/len(values)
		}
		result, err := u.Apply(args)
		if missing, ok := result.V.(value.Missing); ok && err == nil {
			err = missing
		}
		if err != nil {
			cells[row], failures[row] = doc.NoResult, err
		} else {
			cells[row] = found.add(result)
		}
		return !errors.Is(err, watchdog.ErrLimitExceeded)
	})
	if timedOutRow < rows {
		return nil, fmt.Errorf("%s exceeded its timeout for %s; fix it, or narrow the range", u.Head,
			describeRow(unknown, timedOutRow))
	}
	if err := findRejectedValue(u, unknown, rows, failures); err != nil {
		return nil, err
	}
	s.tables[key] = &table{domain: s.internDomain(found.sortValues(cells)), cells: cells}
	return s.tables[key], nil
}

// findRejectedValue returns an error if u fails for one argument value regardless of the other arguments. Any other
// failure is a doc.NoResult cell.
func findRejectedValue(u *Unknown, unknown []*term, rows int, failures map[int]error) error {
	if len(failures) == rows {
		return failures[0]
	}
	stride := rows
	for _, t := range unknown {
		stride /= len(t.values)
		failed := make([]int, len(t.values))
		for row := range failures {
			failed[row/stride%len(t.values)]++
		}
		if i := slices.Index(failed, rows/len(t.values)); i >= 0 {
			return fmt.Errorf("%s can be %s, which %s rejects: %w", t.rule, formatLabel(t.values[i]), u.Head,
				failures[i*stride])
		}
	}
	return nil
}

func describeRow(unknown []*term, row int) string {
	parts := make([]string, len(unknown))
	for n, t := range slices.Backward(unknown) {
		i := row % len(t.values)
		parts[n], row = t.formatOperand()+" "+formatLabel(t.values[i]), row/len(t.values)
	}
	return strings.Join(parts, ", ")
}

// toStep returns the term as an intermediate computed field, which no chapter contains.
func (t *term) toStep(pos diag.Pos) *term {
	if t.cells == nil {
		return t
	}
	if t.step == nil {
		formula := &doc.Formula{Rule: t.rule, Inputs: t.inputs, Lookup: &doc.Lookup{Cells: t.cells}}
		t.step = newFieldTerm(&doc.Field{Pos: pos, Kind: doc.ComputedField, Values: tabulate.FormatLabels(t.values),
			Formula: formula}, t.domain)
	}
	return t.step
}

func newFieldTerm(field *doc.Field, values *domain) *term {
	return &term{domain: values, rule: "[" + GetDisplayName(field) + "]", inputs: []*doc.Field{field}}
}

// GetDisplayName returns field's name or, for an unnamed field, the first word of its rule.
func GetDisplayName(field *doc.Field) string {
	if field.Name != "" {
		return field.Name
	}
	if field.Aggregate != nil {
		return string(field.Aggregate.Kind)
	}
	return strings.FieldsFunc(field.Formula.Rule, func(r rune) bool { return strings.ContainsRune(" ()[]", r) })[0]
}

func (t *term) formatOperand() string {
	if t.cells == nil {
		return t.rule
	}
	return "(" + t.rule + ")"
}

func formatConstant(v value.Value) string {
	if value.IsText(v.V) {
		return strconv.Quote(formatLabel(v))
	}
	return formatLabel(v)
}

func formatLabel(v value.Value) string {
	return tabulate.FormatLabels([]value.Value{v})[0]
}

// truncateRule limits the length of text, which would double with each call that uses a value twice.
func truncateRule(text string) string {
	const maxLength = 300
	if len(text) > maxLength {
		return strings.ToValidUTF8(text[:maxLength], "") + "…"
	}
	return text
}

// valueSet assigns an index to each distinct value. Values that are not comparable in Go are all distinct, because a
// record's methods may depend on unexported state.
type valueSet struct {
	values  []value.Value
	indexes map[any]int32
}

func (d *valueSet) add(v value.Value) int32 {
	next := int32(len(d.values))
	if r := reflect.ValueOf(v.V); !r.IsValid() || r.Comparable() {
		if index, cached := d.indexes[v.V]; cached {
			return index
		}
		if d.indexes == nil {
			d.indexes = map[any]int32{}
		}
		d.indexes[v.V] = next
	}
	d.values = append(d.values, v)
	return next
}

// sortValues returns the values, in ascending order if they are all numbers, and renumbers cells to match.
func (d *valueSet) sortValues(cells []int32) []value.Value {
	numbers, order := make([]float64, len(d.values)), make([]int32, len(d.values))
	for i, v := range d.values {
		var isNumber bool
		if numbers[i], isNumber = value.ToFloat(v.V); !isNumber {
			return d.values
		}
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(numbers[a], numbers[b]) })
	values, indexes := make([]value.Value, len(order)), make([]int32, len(order))
	for index, previous := range order {
		values[index], indexes[previous] = d.values[previous], int32(index)
	}
	for row, cell := range cells {
		if cell != doc.NoResult {
			cells[row] = indexes[cell]
		}
	}
	return values
}

// internValue returns an index that only values equal to v share.
func (s *solver) internValue(v value.Value) int32 { return s.constants.add(v) }

// internDomain returns the same domain for equal lists of values, so that calls over them are tabulated once.
func (s *solver) internDomain(values []value.Value) *domain {
	for _, cached := range s.domains[len(values)] {
		if slices.EqualFunc(cached.values, values, func(a, b value.Value) bool {
			return reflect.ValueOf(a.V).Comparable() && a.V == b.V
		}) {
			return cached
		}
	}
	resolved := &domain{values}
	s.domains[len(values)] = append(s.domains[len(values)], resolved)
	return resolved
}
