package adopt

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// TypedNumbers holds the numbers that are still typed in one column or one line of prose.
type TypedNumbers struct {
	Pos      diag.Pos
	Location string
	Values   []string
	// Suggestions holds the calls and functions that the words around them suggest.
	Suggestions []string
}

const maxSuggestions = 3

func (m *module) listTypedNumbers(typed []figure.Entry) (groups []TypedNumbers) {
	index := map[figure.Location]int{}
	for _, entry := range typed {
		location, words := entry.Location, tokenize(entry.Section, entry.Row, entry.Column, doc.Plain(entry.TextRun))
		location.Row = ""
		i, seen := index[location]
		if !seen || !entry.InTable() && groups[i].Pos.Line != entry.Pos.Line {
			i, index[location] = len(groups), len(groups)
			groups = append(groups,
				TypedNumbers{Pos: entry.Pos, Location: strings.Trim(entry.Section+", "+entry.Column, ", ")})
		}
		group := &groups[i]
		group.Values = append(group.Values, entry.Value)
		for _, call := range m.suggestCalls(entry.Value, words) {
			if len(group.Suggestions) < maxSuggestions && !slices.Contains(group.Suggestions, call) {
				group.Suggestions = append(group.Suggestions, call)
			}
		}
	}
	return groups
}

// suggestCalls returns the value equal to number whose name best matches words, and the functions that words name.
func (m *module) suggestCalls(number string, words tokenSet) (calls []string) {
	if q := parseQuantity(number); q != nil && m.leaves[q.formatMagnitude()] != nil {
		best, bestOverlap := "", 0.0
		for _, l := range m.leaves[q.formatMagnitude()].search(words, nil) {
			// A value that a table already prints is suggested only if its complete name is there.
			overlap := l.name.computeOverlap(words)
			if overlap > bestOverlap && overlap >= 0.5 && (!l.isMatched || overlap == 1) {
				best, bestOverlap = l.call, overlap
			}
		}
		if best != "" {
			calls = append(calls, best)
		}
	}
	for _, f := range m.functions.search(words, nil) {
		if f.tokens.computeOverlap(words) == 1 {
			calls = append(calls, f.name)
		}
	}
	return calls
}
