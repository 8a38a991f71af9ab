package doc

import (
	"iter"

	"rulebook/internal/diag"
)

// Explanation is a sentence that its author has tied to the rules it explains.
type Explanation struct {
	Pos diag.Pos
	// Sentence is plain text. Wording is the same with "#" for each computed number, so only its author changes it.
	Sentence, Wording string
	// Heading is the nearest above the sentence, or nil.
	Heading *Heading
	Tables  []*RuleTable
}

// SourceRulePrefix starts the Rule of a table whose one result is a hash of source code that cannot be run.
const SourceRulePrefix = "the code of "

// RuleTable holds a rule's result for every combination of its inputs.
type RuleTable struct {
	Pos diag.Pos
	// Rule is the rule's name, or an expression of the inputs.
	Rule   string
	Inputs []RuleInput
	// Results run through the last input fastest. A list is "[a, b]", a record
	// is "{A: a, B: b}" and a failure is "error".
	Results []string
	// Sample is the trace of one result.
	Sample *Trace
	// Formula is set if the sentence prints a formula that was proved equal to the rule over Inputs.
	Formula Expression
	// Field is set if the table is a sheet's, and no sentence's. In one read from a ledger it is empty.
	Field *Field
	// SharedWith names the sheet's other fields that have the same table.
	SharedWith []string
}

// RuleInput is a named list of distinct values. A record is represented by its name.
type RuleInput struct {
	Name   string
	Values []string
}

// InputsAt returns each input's value for the ith result.
func (t *RuleTable) InputsAt(i int) []string {
	values := make([]string, len(t.Inputs))
	for n := len(t.Inputs) - 1; n >= 0; n-- {
		all := t.Inputs[n].Values
		values[n], i = all[i%len(all)], i/len(all)
	}
	return values
}

// Explanations yields the document's explanations in reading order.
func (d *Document) Explanations() iter.Seq[*Explanation] {
	return func(yield func(*Explanation) bool) {
		for _, chapter := range d.Chapters {
			for inline := range chapter.AllInlines() {
				if text, ok := inline.(*Text); ok && text.Explains != nil && !yield(text.Explains) {
					return
				}
			}
		}
	}
}
