// Package behavior detects rule changes that alter no printed figure: over the inputs that a sentence explains, near
// the calls that a book makes, and in the entries of a list that it prints only in part.
package behavior

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/verify/ledger"
)

// StaleSentence is a sentence, or a sheet's field, whose rule gives other results than were published.
type StaleSentence struct {
	*doc.Explanation
	Table     *doc.RuleTable
	Published ledger.Table
	// Inputs, Was and Now are an example, such as "rating 40, roll 41", "true" and "false".
	Inputs, Was, Now string
	// Count is the number of results that differ. It is 0 if the tables have no inputs in common, so any may differ.
	Count int
}

// NeedsConfirmation reports whether nothing shows that the sentence was reread: its wording is unchanged, and it has
// no formula that was proved equal to the rule.
func (s StaleSentence) NeedsConfirmation() bool {
	isEdited := s.Published.Wording != "" && s.Published.Wording != s.Wording
	return s.Table.Field == nil && s.Table.Formula == nil && !isEdited
}

// Position returns the position of the mark or, if that is in another file, of the sentence.
func (s StaleSentence) Position() diag.Pos {
	if s.Pos.File == s.Table.Pos.File {
		return s.Table.Pos
	}
	return cmp.Or(s.Pos, s.Table.Pos)
}

// CollectTables returns the tables of a document's explanations, in reading order, and then those of its sheet.
func CollectTables(document *doc.Document) (tables []ledger.Table) {
	for explanation := range walkExplanations(document) {
		for _, table := range explanation.Tables {
			tables = append(tables, ledger.Table{RuleTable: table, Wording: explanation.Wording})
		}
	}
	return tables
}

// tableKeys give the keys under which a published and a current table are the same mark, strongest evidence first.
// The last two match a mark whose rule or inputs were renamed, added or removed.
var tableKeys = []func(ledger.Table) string{
	func(t ledger.Table) string { return formatSignature(t) + "\n" + t.Wording },
	formatSignature,
	func(t ledger.Table) string {
		if t.Wording == "" {
			return ""
		}
		return strings.Repeat("\t", len(t.Inputs)) + t.Wording
	},
	func(t ledger.Table) string { return t.Wording },
}

func formatSignature(table ledger.Table) string {
	signature := table.Rule
	for _, input := range table.Inputs {
		signature += "\t" + input.Name
	}
	return signature
}

// FindStaleSentences compares a document's explanations with the published tables.
func FindStaleSentences(published []ledger.Table, document *doc.Document) (stale []StaleSentence) {
	var marks []StaleSentence
	for explanation := range walkExplanations(document) {
		for _, table := range explanation.Tables {
			marks = append(marks, StaleSentence{Explanation: explanation, Table: table})
		}
	}
	isMatched := make([]bool, len(published))
	for _, getKey := range tableKeys {
		candidates := map[string][]int{}
		for i, table := range published {
			if key := getKey(table); key != "" && !isMatched[i] {
				candidates[key] = append(candidates[key], i)
			}
		}
		for i := range marks {
			mark := &marks[i]
			key := getKey(ledger.Table{RuleTable: mark.Table, Wording: mark.Wording})
			if mark.Published.RuleTable != nil || len(candidates[key]) == 0 {
				continue
			}
			// Marks with one key may be stored in two files, and so out of order.
			k := max(0, slices.IndexFunc(candidates[key], func(n int) bool {
				return hasEqualInputs(published[n].RuleTable, mark.Table)
			}))
			index := candidates[key][k]
			mark.Published, isMatched[index], candidates[key] = published[index], true,
				slices.Delete(candidates[key], k, k+1)
		}
	}
	for _, mark := range marks {
		if mark.Published.RuleTable != nil && mark.compareResults() {
			stale = append(stale, mark)
		}
	}
	return stale
}

func hasEqualInputs(a, b *doc.RuleTable) bool {
	return slices.EqualFunc(a.Inputs, b.Inputs, func(x, y doc.RuleInput) bool {
		return slices.Equal(x.Values, y.Values)
	})
}

// compareResults compares the two tables at the inputs that both have, sets the example, and reports any difference.
func (s *StaleSentence) compareResults() bool {
	old, current := s.Published.RuleTable, s.Table
	if len(old.Inputs) != len(current.Inputs) {
		return s.NeedsConfirmation()
	}
	if slices.Equal(old.Results, current.Results) && hasEqualInputs(old, current) {
		return false
	}
	oldIndexes := make([]map[string]int, len(old.Inputs))
	for n, input := range old.Inputs {
		oldIndexes[n] = map[string]int{}
		for i, value := range input.Values {
			oldIndexes[n][value] = i
		}
	}
	type indexPair struct{ old, current int }
	var differing []indexPair
	isComparable := false
results:
	for i, result := range current.Results {
		oldIndex, stride := 0, 1
		for n, rest := len(current.Inputs)-1, i; n >= 0; n-- {
			values := current.Inputs[n].Values
			valueIndex, found := oldIndexes[n][values[rest%len(values)]]
			if !found {
				continue results
			}
			oldIndex, stride, rest = oldIndex+valueIndex*stride, stride*len(old.Inputs[n].Values), rest/len(values)
		}
		if isComparable = true; old.Results[oldIndex] != result {
			differing = append(differing, indexPair{oldIndex, i})
		}
	}
	if s.Count = len(differing); s.Count == 0 {
		return !isComparable && s.NeedsConfirmation()
	}
	// The median difference is likelier to occur in play than one at the end of a range.
	example := differing[(s.Count-1)/2]
	var inputs []string
	for n, value := range current.InputsAt(example.current) {
		inputs = append(inputs, current.Inputs[n].Name+" "+value)
	}
	s.Inputs = strings.Join(inputs, ", ")
	s.Was, s.Now = trimEqualParts(old.Results[example.old], current.Results[example.current])
	return true
}

// trimEqualParts reduces two descriptions of records or lists to the fields or items in which they differ.
func trimEqualParts(was, now string) (string, string) {
	isCompound := func(text string) bool { return strings.ContainsAny(text, "{[") }
	if !isCompound(was) || !isCompound(now) {
		return was, now
	}
	a, b := splitParts(was), splitParts(now)
	for len(a) > 1 && len(b) > 1 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 1 && len(b) > 1 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 1 && len(b) == 1 && a[0] != was && b[0] != now && isBracketed(a[0]) && isBracketed(b[0]) {
		return trimEqualParts(a[0], b[0])
	}
	return strings.Join(a, ", "), strings.Join(b, ", ")
}

func isBracketed(text string) bool {
	return len(text) > 1 && strings.ContainsAny(text[:1], "{[") && strings.ContainsAny(text[len(text)-1:], "}]")
}

// splitParts splits the description of a record or list at its top-level commas.
func splitParts(text string) (parts []string) {
	if isBracketed(text) {
		text = text[1 : len(text)-1]
	}
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',':
			if depth == 0 && strings.HasPrefix(text[i:], ", ") {
				parts, start = append(parts, text[start:i]), i+len(", ")
			}
		}
	}
	return append(parts, text[start:])
}
