package form

import (
	"cmp"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// rollLinkClass marks a span that opens a calculator, selects an option in it and rolls its dice.
const rollLinkClass = "roll-link"

// checkRollLinks reports each roll link whose select setting is not a choice field in a calculator, or whose option is
// not one of that field's values.
func checkRollLinks(document *doc.Document) (diagnostics diag.List) {
	choices := collectCalculatorChoices(document)
	for _, chapter := range document.Chapters {
		for inline := range chapter.AllInlines() {
			link, ok := inline.(*doc.Span)
			if !ok || !link.Has(rollLinkClass) {
				continue
			}
			name, option := link.Get("select"), cmp.Or(link.Get("option"), doc.Plain(link.Inlines))
			if options, found := choices[name]; !found {
				diagnostics.Errorf(link.Pos, "select=%q must name a choice field in a calculator", name)
			} else if !slices.Contains(options, option) {
				diagnostics.Errorf(link.Pos, "the field %q has no option %q%s", name, option,
					diag.Suggest(option, options))
			}
		}
	}
	return diagnostics
}

// collectCalculatorChoices returns the options of each choice field that is in a calculator, by the field's name.
func collectCalculatorChoices(document *doc.Document) map[string][]string {
	choices := map[string][]string{}
	for _, chapter := range document.Chapters {
		for block := range chapter.AllBlocks() {
			if !doc.IsCalculator(block) {
				continue
			}
			for inline := range (&doc.Chapter{Blocks: []doc.Block{block}}).AllInlines() {
				if field, ok := inline.(*doc.Field); ok && field.Kind == doc.ChoiceField {
					choices[field.Name] = field.Values
				}
			}
		}
	}
	return choices
}
