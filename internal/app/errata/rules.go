package errata

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/verify/behavior"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/ledger"
)

// FindUnconfirmed returns the position of each mark in book, with its secrets, whose rule has changed since its
// sentence was last accepted: in the book's goldens or, for a document that has none, in old.
func FindUnconfirmed(book *build.Book, old Edition) map[diag.Pos]bool {
	positions := map[diag.Pos]bool{}
	for _, document := range book.Doc.Documents {
		golden, _ := book.LoadGolden(document.Name) // A corrupt golden confirms nothing.
		if golden = cmp.Or(golden, old[document.Name]); golden == nil {
			continue
		}
		for _, stale := range behavior.FindStaleSentences(golden.Tables, document) {
			if stale.NeedsConfirmation() {
				positions[stale.Table.Pos] = true
			}
		}
	}
	return positions
}

func listMarkedSentences(document *doc.Document, markPositions map[diag.Pos]bool) (sentences []string) {
	for explanation := range document.Explanations() {
		if slices.ContainsFunc(explanation.Tables, func(table *doc.RuleTable) bool {
			return markPositions[table.Pos]
		}) {
			sentences = append(sentences, explanation.Sentence)
		}
	}
	return sentences
}

// describeSentences returns a line for each sentence whose rule has changed.
func (d *describer) describeSentences() (lines []string) {
	var previous *doc.Explanation
	for _, stale := range behavior.FindStaleSentences(d.golden.Tables, d.document) {
		if stale.Count == 0 {
			continue
		}
		for _, rule := range (&figure.Entry{Call: stale.Table.Rule}).ListRules(d.globals) {
			d.describedRules[rule] = true
		}
		if stale.Explanation == previous {
			continue
		}
		name := d.document.Title
		if previous = stale.Explanation; stale.Heading != nil {
			name = normalizeSpace(doc.Plain(stale.Heading.Inlines))
		}
		if field := stale.Table.Field; field != nil {
			name = cmp.Or(field.Label, stale.Table.Rule)
		}
		name = strings.TrimSuffix(name+", "+stale.Inputs, ", ")
		difference := d.locale.Translate("errata_changed", translateResult(d.locale, stale.Was),
			translateResult(d.locale, stale.Now))
		if strings.HasPrefix(stale.Table.Rule, doc.SourceRulePrefix) {
			difference = d.locale.Translate("errata_changed", "…", "…") // A hash means nothing to a player.
		}
		lines = append(lines, name+": "+difference+d.formatQuote(stale.Sentence))
	}
	return lines
}

// translateResult formats the description of a result for players, with yes and no for booleans.
func translateResult(l locale.Locale, result string) string {
	parts := strings.Split(result, ", ")
	for i, part := range parts {
		name, value, isField := strings.Cut(part, ": ")
		if key := map[string]string{"true": "errata_yes", "false": "errata_no"}[part]; key != "" {
			parts[i] = l.Translate(key)
		} else if isField && !strings.ContainsAny(result, "{[") {
			parts[i] = name + " " + translateResult(l, value)
		}
	}
	return strings.Join(parts, ", ")
}

func findBehaviorChanges(book *build.Book, old Edition) []behavior.Change {
	var recorded []ledger.ProbeResults
	for _, name := range slices.Sorted(maps.Keys(old)) {
		recorded = append(recorded, old[name].Probes...)
	}
	probes := behavior.NewProbes(book.Rules, book.Sources)
	return probes.Verify(probes.GetPublishedResults(recorded))
}

// describeBehaviorChange names a change by its call, because the book prints nothing that shows it.
func describeBehaviorChange(l locale.Locale, change behavior.Change) string {
	return change.Example + ": " + l.Translate("errata_changed", translateResult(l, cmp.Or(change.Was, "…")),
		translateResult(l, change.Now))
}
