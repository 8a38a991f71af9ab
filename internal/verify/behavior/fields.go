package behavior

import (
	"cmp"
	"iter"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/template/form"
	"rulebook/internal/template/tabulate"
)

// walkExplanations yields a document's explanations, and then one with no sentence for each table of its sheet.
func walkExplanations(document *doc.Document) iter.Seq[*doc.Explanation] {
	return func(yield func(*doc.Explanation) bool) {
		for explanation := range document.Explanations() {
			if !yield(explanation) {
				return
			}
		}
		for _, table := range buildSheetTables(document) {
			if !yield(&doc.Explanation{Tables: []*doc.RuleTable{table}}) {
				return
			}
		}
	}
}

// buildSheetTables returns a table for each distinct list of choices and each distinct lookup, named after the first
// field that uses it.
func buildSheetTables(document *doc.Document) (tables []*doc.RuleTable) {
	first := map[any]*doc.RuleTable{}
	add := func(key any, field *doc.Field, table func(*doc.Field) *doc.RuleTable) {
		if shared := first[key]; shared != nil {
			shared.SharedWith = append(shared.SharedWith, formatFieldName(field))
			return
		}
		first[key] = table(field)
		tables = append(tables, first[key])
	}
	for _, field := range document.Sheet() {
		if field.Kind == doc.ChoiceField {
			add(strings.Join(field.Values, "\n"), field, buildChoiceTable)
		}
		if field.Formula != nil {
			add(field.Formula.Lookup, field, buildFormulaTable)
		}
	}
	return tables
}

func formatFieldName(field *doc.Field) string {
	if field.Name == "" {
		return field.Formula.Rule
	}
	return "[" + field.Name + "]"
}

func buildChoiceTable(field *doc.Field) *doc.RuleTable {
	return &doc.RuleTable{
		Pos: field.Pos, Field: field, Rule: formatFieldName(field),
		Results: []string{"[" + strings.Join(field.Values, ", ") + "]"},
	}
}

func buildFormulaTable(field *doc.Field) *doc.RuleTable {
	f := field.Formula
	table := &doc.RuleTable{Pos: field.Pos, Field: field, Rule: f.Rule, Results: make([]string, len(f.Lookup.Cells))}
	if field.Kind != doc.ComputedField {
		table.Rule = "or [" + field.Name + "] (" + f.Rule + ")"
	}
	for _, from := range f.Inputs {
		table.Inputs = append(table.Inputs, doc.RuleInput{
			Name: form.GetDisplayName(from), Values: tabulate.MakeUnique(from.Values),
		})
	}
	for i, cell := range f.Lookup.Cells {
		if table.Results[i] = tabulate.ErrorResult; cell != doc.NoResult {
			table.Results[i] = cmp.Or(field.Values[cell], "nothing")
		}
	}
	return table
}
