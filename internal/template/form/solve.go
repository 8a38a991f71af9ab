package form

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// maxDepth limits the length of a dependency chain of calls and fields.
const maxDepth = 1000

type solver struct {
	rules  *rule.Set
	locale locale.Locale
	byName map[string]*Declaration

	fields map[*Declaration]termResult
	calls  map[*Unknown]termResult
	// stack holds the fields that are being resolved, outermost first.
	stack           []*Declaration
	depth, rowCount int

	constants valueSet
	domains   map[int][]*domain
	tables    map[string]*table
	printed   map[*domain][]string
}

type termResult struct {
	*term
	err error
}

// Solve sets the values, formula and label of each declared field. If the same text was solved before with the same
// rules, earlier holds its declarations, whose results are reused.
func Solve(document *doc.Document, declared, earlier []*Declaration, rules *rule.Set,
	l locale.Locale) (diagnostics diag.List) {
	document.HasFields = true
	s := &solver{
		rules: rules, locale: l, byName: map[string]*Declaration{}, fields: map[*Declaration]termResult{},
		calls:   map[*Unknown]termResult{},
		domains: map[int][]*domain{}, tables: map[string]*table{}, printed: map[*domain][]string{},
	}
	report := func(diagnostic diag.Diagnostic) {
		if !slices.ContainsFunc(diagnostics, func(earlier diag.Diagnostic) bool {
			return earlier.Pos == diagnostic.Pos
		}) {
			diagnostics.Add(diagnostic)
		}
	}
	placementCounts := countPlacements(document)
	for _, d := range declared {
		if first := s.byName[d.Field.Name]; first != nil {
			report(diag.Errorf(d.Field.Pos,
				"there is already a field named %q, at %s; to show its value again, print (sheet %[1]q)", d.Field.Name,
				first.Field.Pos))
		} else if d.Field.Name != "" {
			s.byName[d.Field.Name] = d
		}
		if placementCounts[d.Field] != 1 {
			report(diag.Errorf(d.Field.Pos,
				"a field is not allowed here; put it in a paragraph or a table's body, outside any link or code"))
		}
	}
	reuseResults(declared, earlier)
	for _, d := range declared[len(earlier):] {
		if _, err := s.resolveField(d); err != nil {
			report(diag.From(d.Field.Pos, err))
		}
	}
	if len(diagnostics) == 0 {
		shareLookups(document.Sheet())
		assignLabels(document)
		diagnostics.Add(checkRollLinks(document)...)
	}
	return diagnostics
}

// reuseResults copies the results of earlier to the corresponding fields of declared, without calling a rule.
func reuseResults(declared, earlier []*Declaration) {
	currentFields, solved := map[*doc.Field]*doc.Field{}, make([]*doc.Field, len(earlier))
	for i, d := range earlier {
		currentFields[d.Field], solved[i] = declared[i].Field, d.Field
	}
	for _, previous := range doc.SortFields(solved) {
		if currentFields[previous] == nil { // An intermediate step, which no chapter contains.
			currentFields[previous] = new(*previous)
		}
		current := currentFields[previous]
		current.Values = previous.Values
		var inputs []*doc.Field
		for _, input := range previous.Dependencies() {
			inputs = append(inputs, currentFields[input])
		}
		if previous.Formula != nil {
			current.Formula = new(*previous.Formula)
			current.Formula.Inputs = inputs
		} else if previous.Aggregate != nil {
			current.Aggregate = new(*previous.Aggregate)
			current.Aggregate.Inputs = inputs
		}
	}
}

func (s *solver) resolveUnknown(u *Unknown) (*term, error) {
	if cached, done := s.calls[u]; done {
		return cached.term, cached.err
	}
	var resolved termResult
	s.depth++
	switch d := s.byName[u.Name]; {
	case s.depth > maxDepth:
		resolved.err = diag.Errorf(u.Pos, "the chain of dependent fields and calls exceeds the maximum depth of %d",
			maxDepth)
	case u.aggregate == doc.SumAggregate:
		resolved.term, resolved.err = s.resolveTotal(u)
	case u.aggregate == doc.SelectAggregate:
		resolved.term, resolved.err = s.resolveSelection(u)
	case u.Apply != nil:
		resolved.term, resolved.err = s.resolveCall(u)
	case u.declaration != nil && d != u.declaration && u.declaration.Field.Kind == doc.ComputedField:
		resolved.term, resolved.err = s.resolveStep(u.declaration)
	case u.declaration != nil && d != u.declaration:
		resolved.err = diag.Errorf(u.Pos, "the field %q is never printed, so no one can fill it in", u.Name)
	case d == nil:
		resolved.err = diag.Errorf(u.Pos, "this document has no field named %q%s", u.Name,
			diag.Suggest(u.Name, slices.Collect(maps.Keys(s.byName))))
	case d.Field.Kind == doc.TextField:
		resolved.err = diag.Errorf(u.Pos,
			"the field %q is a text field, so it cannot be an input; give it a range or a list", u.Name)
	case slices.Contains(s.stack, d):
		var names []string
		for _, step := range s.stack[slices.Index(s.stack, d):] {
			names = append(names, step.Field.Name)
		}
		resolved.err = diag.Errorf(u.Pos, "the field %q depends on itself: %s needs %s", u.Name,
			strings.Join(names, " needs "), u.Name)
	default:
		resolved.term, resolved.err = s.resolveField(d)
	}
	s.depth--
	s.calls[u] = resolved
	return resolved.term, resolved.err
}

// resolveStep resolves a computed field that is never printed, as an intermediate step.
func (s *solver) resolveStep(d *Declaration) (*term, error) {
	result, err := s.resolveUnknown(d.formula.V.(*Unknown))
	if err != nil {
		return nil, err
	}
	step := *result.toStep(d.Field.Pos)
	step.rule = "[" + d.Field.Name + "]"
	return &step, nil
}

// resolveField resolves d, and returns its field as a term.
func (s *solver) resolveField(d *Declaration) (*term, error) {
	if cached, done := s.fields[d]; done {
		return cached.term, cached.err
	}
	s.stack = append(s.stack, d)
	values, err := s.resolveFormula(d)
	s.stack = s.stack[:len(s.stack)-1]
	resolved := termResult{err: err}
	if err == nil && d.Field.Name != "" {
		resolved.term = newFieldTerm(d.Field, values)
	}
	s.fields[d] = resolved
	return resolved.term, resolved.err
}

func (s *solver) resolveFormula(d *Declaration) (_ *domain, err error) {
	if d.formula == nil {
		return s.internDomain(d.values), nil
	}
	t := &term{domain: &domain{[]value.Value{*d.formula}}, rule: formatConstant(*d.formula)}
	if u, ok := d.formula.V.(*Unknown); ok {
		if t, err = s.resolveUnknown(u); err != nil {
			return nil, err
		}
	}
	cells := t.cells
	for i := 0; t.cells == nil && i < len(t.values); i++ {
		cells = append(cells, int32(i))
	}
	d.Field.Formula = &doc.Formula{Rule: t.rule, Inputs: t.inputs, Lookup: &doc.Lookup{Cells: cells}}
	if d.Field.Kind == doc.ComputedField {
		d.Field.Values, err = s.formatValues(t)
		return t.domain, err
	}
	return s.internDomain(d.values), d.mapDefaultToDomain(t)
}

// mapDefaultToDomain converts the cells of the field's default formula from indexes into t.values to indexes into the
// field's values.
func (d *Declaration) mapDefaultToDomain(t *term) error {
	lookup := d.Field.Formula.Lookup
	lookup.Cells = slices.Clone(lookup.Cells)
	indexes := map[int32]int32{doc.NoResult: doc.NoResult}
	for row, cell := range lookup.Cells {
		if _, cached := indexes[cell]; !cached {
			label := formatLabel(t.values[cell])
			if indexes[cell] = int32(slices.Index(d.Field.Values, label)); indexes[cell] < 0 {
				return diag.Errorf(d.Field.Pos, "the default of %s can be %s, which is outside its range", d.Field.Name,
					label)
			}
		}
		lookup.Cells[row] = indexes[cell]
	}
	if d.Field.Kind == doc.CheckboxField {
		return diag.Errorf(d.Field.Pos, "the checkbox %s cannot have a default; it is false until checked",
			d.Field.Name)
	}
	return nil
}

// formatValues returns t's values as printed. A nil value prints as "".
func (s *solver) formatValues(t *term) ([]string, error) {
	if cached := s.printed[t.domain]; cached != nil {
		return cached, nil
	}
	texts := make([]string, len(t.values))
	for i, v := range t.values {
		text, err := value.Print(funcs.Localize(s.locale, v).V)
		switch isTrue, isBool := v.V.(bool); {
		case isBool && isTrue:
			text = s.locale.Translate("errata_yes")
		case isBool:
			text = s.locale.Translate("errata_no")
		case err != nil && !errors.Is(err, value.ErrNoValue):
			return nil, err
		}
		texts[i] = tabulate.ToSingleLine(text)
	}
	s.printed[t.domain] = texts
	return texts, nil
}

// shareLookups makes formulas with equal inputs and results share one Lookup.
func shareLookups(sheet []*doc.Field) {
	bySize := map[int][]*doc.Field{}
	sameValues := func(a, b *doc.Field) bool { return slices.Equal(a.Values, b.Values) }
	for _, field := range sheet {
		f := field.Formula
		if f == nil {
			continue
		}
		peers := bySize[len(f.Lookup.Cells)]
		if i := slices.IndexFunc(peers, func(peer *doc.Field) bool {
			return slices.Equal(peer.Formula.Lookup.Cells, f.Lookup.Cells) && sameValues(peer, field) &&
				slices.EqualFunc(peer.Formula.Inputs, f.Inputs, sameValues)
		}); i >= 0 {
			f.Lookup = peers[i].Formula.Lookup
		} else {
			bySize[len(f.Lookup.Cells)] = append(peers, field)
		}
	}
}
