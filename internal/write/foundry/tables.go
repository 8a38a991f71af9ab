package foundry

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/source/markup"
	"rulebook/internal/verify/rolltable"
	"rulebook/internal/write/fragment"
)

type tableLink struct{ uuid, name string }

// tableCatalog holds RollTables by the result of computeContentKey.
type tableCatalog map[string][]tableLink

// find prefers, among equal tables, the one of the same name.
func (c tableCatalog) find(contentKey, name string) (tableLink, bool) {
	equal := c[contentKey]
	if len(equal) == 0 {
		return tableLink{}, false
	}
	return equal[max(slices.IndexFunc(equal, func(link tableLink) bool { return link.name == name }), 0)], true
}

// addTables creates a RollTable for each roll in chapter, and records it in added. It reuses an equal table from an
// earlier document, such as one that a screen repeats.
func (m *module) addTables(document *doc.Document, chapter *doc.Chapter,
	added tableCatalog) map[*doc.Table][]tableLink {
	rolls := slices.DeleteFunc(rolltable.FindRollable(chapter), func(roll rolltable.Roll) bool {
		return formatFormula(roll.Dice) == ""
	})
	sections := mapTablesToHeadings(chapter)
	title := func(roll rolltable.Roll) string {
		return cmp.Or(doc.Plain(roll.Table.Caption), getSectionTitle(chapter, sections[roll.Table]))
	}
	links, keys, rollCountByTitle := map[*doc.Table][]tableLink{}, doc.UniqueNames{}, map[string]int{}
	for _, roll := range rolls {
		rollCountByTitle[title(roll)]++
	}
	for _, roll := range rolls {
		name, qualified := title(roll), title(roll)+": "+getQualifier(roll)
		if rollCountByTitle[name] > 1 {
			name = qualified
		}
		// The id does not depend on whether other tables share the title.
		id, contentKey := newID(m.id, "table", document.Name, chapter.Slug, keys.Reserve(qualified)),
			computeContentKey(roll)
		link, shared := m.published.find(contentKey, name)
		if !shared {
			target := &doc.Target{Document: document, Chapter: chapter, Heading: sections[roll.Table]}
			m.addTable(rollTable{
				recordHeader: newRecordHeader(id), Name: name, Description: m.formatDescription(roll, target),
				Formula: formatFormula(roll.Dice), Replacement: true, DisplayRoll: true,
			}, m.buildResults(roll))
			link = tableLink{uuid: "Compendium." + m.id + "." + m.prefix + tablePack + ".RollTable." + id, name: name}
			added[contentKey] = append(added[contentKey], link)
		}
		links[roll.Table] = append(links[roll.Table], link)
	}
	return links
}

// computeContentKey serializes roll without the parts that differ between documents: its links' journal and its
// footnote numbers.
func computeContentKey(roll rolltable.Roll) string {
	w := fragment.New(fragment.Hooks{
		TargetURL: func(target *doc.Target) string {
			if target.Heading == nil {
				return target.Chapter.Path
			}
			return target.Chapter.Path + "#" + target.Heading.ID
		},
		Inline: func(_ *fragment.Writer, inline doc.Inline) bool {
			_, isNoteRef := inline.(*doc.NoteRef)
			return isNoteRef
		},
	})
	fmt.Fprintln(w, roll.Dice, roll.Modified)
	for _, entry := range roll.Entries {
		fmt.Fprintln(w, entry.Ranges)
		for _, result := range entry.Results {
			fmt.Fprintf(w, "%q", result.Label)
			w.WriteInlines(result.Cell.Inlines)
		}
		for _, note := range collectNotes(entry.Results) {
			w.WriteBlocks(note.Blocks)
		}
	}
	return w.String()
}

func (m *module) addTable(table rollTable, results []tableResult) {
	starts := doc.UniqueNames{}
	for _, result := range results {
		result.recordHeader = newRecordHeader(newID(table.ID, starts.Reserve(strconv.Itoa(result.Range[0]))))
		m.tables["!tables.results!"+table.ID+"."+result.ID] = result
		table.Results = append(table.Results, result.ID)
	}
	m.tables["!tables!"+table.ID] = table
}

// mapTablesToHeadings returns the nearest heading above each table of chapter, or nil.
func mapTablesToHeadings(chapter *doc.Chapter) map[*doc.Table]*doc.Heading {
	sections := map[*doc.Table]*doc.Heading{}
	var heading *doc.Heading
	for block := range chapter.AllBlocks() {
		switch b := block.(type) {
		case *doc.Heading:
			heading = b
		case *doc.Table:
			sections[b] = heading
		}
	}
	return sections
}

func getSectionTitle(chapter *doc.Chapter, heading *doc.Heading) string {
	if heading == nil {
		return chapter.Title
	}
	return cmp.Or(doc.Plain(heading.Inlines), chapter.Title)
}

// getQualifier distinguishes roll from others with the same title: by its header or, if that is only dice, by its first
// result's header too.
func getQualifier(roll rolltable.Roll) string {
	results := roll.Entries[0].Results
	if !strings.Contains(roll.Label, " ") && len(results) > 0 && results[0].Label != "" {
		return results[0].Label + " " + roll.Label
	}
	return roll.Label
}

func (m *module) formatDescription(roll rolltable.Roll, target *doc.Target) string {
	text := formatLinkElement(m.formatTargetUUID(target), getSectionTitle(target.Chapter, target.Heading))
	if roll.Modified {
		text += " <code>" + markup.Escape(roll.Label) + "</code>"
	}
	return addEnrichers("<p>" + text + "</p>")
}

func (m *module) buildResults(roll rolltable.Roll) []tableResult {
	var results []tableResult
	for _, entry := range roll.Entries {
		text := m.formatResult(entry.Results)
		for _, r := range entry.Ranges {
			rollable := min(r.High, roll.Dice.Max()) - max(r.Low, roll.Dice.Min()) + 1
			if r.IsOpen() && roll.Explodes {
				rollable = 1
			}
			results = append(results,
				tableResult{Type: "text", Range: closeRange(r, roll), Weight: max(rollable, 1), Text: text})
		}
	}
	return results
}

// closeRange bounds an open range r by the dice's extreme or, if roll is modified, by a value beyond any modifier.
func closeRange(r rolltable.Range, roll rolltable.Roll) [2]int {
	margin := 0
	if roll.Modified {
		margin = 1000
	}
	if r.Low == -rolltable.Unbounded {
		r.Low = min(roll.Dice.Min(), r.High) - margin
	}
	if r.High == rolltable.Unbounded {
		r.High = max(roll.Dice.Max(), r.Low) + margin
	}
	return [2]int{r.Low, r.High}
}

// formatResult writes the first cell in bold, and prefixes each other cell with its header.
func (m *module) formatResult(results []rolltable.Result) string {
	w := m.newWriter(nil)
	for _, result := range results {
		switch {
		case len(result.Cell.Inlines) == 0:
		case len(results) == 1:
			w.WriteInlines(result.Cell.Inlines)
		case w.Len() == 0:
			w.WriteInlines([]doc.Inline{&doc.Styled{Format: doc.Strong, Inlines: result.Cell.Inlines}})
		default:
			if w.WriteRaw("<br />"); result.Label != "" {
				w.WriteText(result.Label + ": ")
			}
			w.WriteInlines(result.Cell.Inlines)
		}
	}
	writeNotes(w, collectNotes(results))
	return addEnrichers(w.String())
}

// collectNotes returns the footnotes that results reference, because a result appears in chat without its page.
func collectNotes(results []rolltable.Result) (notes []*doc.Note) {
	for _, result := range results {
		for inline := range doc.Inlines(result.Cell.Inlines) {
			if ref, ok := inline.(*doc.NoteRef); ok && !slices.Contains(notes, ref.Note) {
				notes = append(notes, ref.Note)
			}
		}
	}
	return notes
}
