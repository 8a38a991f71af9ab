package errata

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

// An item is a line of errata. The figures that one row or one sentence gains or loses share an item.
type item struct {
	kind        figure.Kind
	name, quote string
	// difference is the text of a changed value or a removed section. It is empty if the line lists its figures.
	difference string
}

// listChanges compares the editions as a reader would, who cannot tell a typed value from a figure.
func (d *describer) listChanges() (changes []figure.Change) {
	replaced := map[figureKey]bool{}
	for _, change := range d.golden.CompareFigures(d.current.figures, d.locale) {
		if change.Kind == figure.Added {
			was, found := findPreviousValue(*change.New, d.old, d.current)
			if found && was == change.New.Value {
				continue
			}
			if found {
				change.Kind, change.Old = figure.Changed, &figure.Entry{Value: was}
				replaced[figureKey{change.New.Name(), "", was}] = true
			}
		}
		if change.Kind != figure.Removed || !replaced[figureKey{change.Old.Name(), "", change.Old.Value}] {
			changes = append(changes, change)
		}
	}
	return changes
}

func (d *describer) describeFigures() (lines []string) {
	var items []item
	entriesByItem := map[item][]figure.Entry{}
	changes := d.listChanges()
	retained := d.listRetainedSections(changes)
	for _, change := range changes {
		line, isVisible := d.makeItem(change, retained)
		if !isVisible {
			continue
		}
		if entriesByItem[line] == nil {
			items = append(items, line)
		}
		entriesByItem[line] = append(entriesByItem[line], *change.Latest())
		if change.Kind == figure.Changed {
			for _, rule := range change.New.ListRules(d.globals) {
				d.describedRules[rule] = true
			}
		}
	}
	for _, line := range items {
		if line.difference == "" {
			line.difference = d.locale.Translate("errata_"+string(line.kind), formatValues(entriesByItem[line]))
		}
		lines = append(lines, line.name+": "+line.difference+d.formatQuote(line.quote))
	}
	return lines
}

// listRetainedSections returns every section, with its ancestors, that the current edition has or has renamed.
func (d *describer) listRetainedSections(changes []figure.Change) map[string]bool {
	retained := map[string]bool{}
	add := func(location figure.Location) {
		headings := location.Headings()
		for i := range headings {
			retained[strings.Join(headings[:i+1], "\n")] = true
		}
	}
	for _, runs := range d.current.textRuns {
		for _, run := range runs {
			add(run.Location)
		}
	}
	for _, change := range changes {
		if change.Old != nil && change.New != nil {
			add(change.Old.Location)
		}
	}
	return retained
}

// makeItem returns the line for a change, unless a reader would see no difference.
func (d *describer) makeItem(change figure.Change, retainedSections map[string]bool) (line item, isVisible bool) {
	entry, edition := *change.Latest(), d.current
	line, isVisible = item{kind: change.Kind}, true
	switch change.Kind {
	case figure.Moved:
		return line, false
	case figure.Changed:
		line.quote, line.difference = getQuote(entry),
			d.locale.Translate("errata_changed", change.Old.Value, entry.Value)
	case figure.Added:
		line.quote, isVisible = getQuote(entry), !d.old.hasInProse(entry) &&
			!d.old.collectSentences(entry)[excerptSentence(entry)]
	case figure.Removed:
		headings := entry.Headings()
		for i, heading := range headings {
			if heading != "" && !retainedSections[strings.Join(headings[:i+1], "\n")] {
				line.name, line.difference = d.document.Title, d.locale.Translate("errata_removed", heading)
				if i > 0 {
					line.name = headings[i-1]
				}
				return line, true
			}
		}
		edition = d.old
		line.quote, isVisible = findRemovedContext(entry, d.old, d.current)
	}
	location := entry.Location
	if location.Row != "" && (change.Kind != figure.Changed || edition.hasOneColumn(location)) {
		location.Column = ""
	}
	if location.InTable() && change.Kind != figure.Changed {
		line.quote = ""
	}
	line.name = edition.formatName(location)
	return line, isVisible
}

// findRemovedContext returns the text around a removed figure, if only one sentence had it. isVisible is false if the
// current edition still shows the value there.
func findRemovedContext(entry figure.Entry, old, current *documentIndex) (words string, isVisible bool) {
	occurrences, retained := old.findOccurrences(entry), current.collectSentences(entry)
	var removedQuotes []string
	for _, occurrence := range occurrences {
		if !retained[excerptSentence(occurrence)] {
			removedQuotes = append(removedQuotes, getQuote(occurrence))
		}
	}
	if removedQuotes = slices.Compact(removedQuotes); len(removedQuotes) == 1 {
		words = removedQuotes[0]
	}
	return words, !current.hasInProse(entry) && (len(removedQuotes) > 0 || len(occurrences) == 0)
}

// formatValues lists the figures of a sentence, or the cells of a row: "Damage 1d6; Cost 4 gp".
func formatValues(entries []figure.Entry) string {
	var parts []string
	for _, entry := range entries {
		part := entry.Value
		if entry.InTable() && entry.TextRun != nil {
			part = normalizeSpace(doc.Plain(entry.TextRun))
		}
		isRowLabel := part == entry.Row || entry.Column+" "+part == entry.Row
		if entry.Row != "" {
			part = entry.Column + " " + part
		}
		if !isRowLabel || len(entries) == 1 {
			parts = append(parts, part)
		}
	}
	return cmp.Or(strings.Join(slices.Compact(parts), "; "), entries[0].Value)
}
