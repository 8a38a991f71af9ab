package errata

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/verify/figure"
	"rulebook/internal/write/md"
)

// A documentIndex indexes the figures and text of one document in one edition.
type documentIndex struct {
	figures []figure.Entry
	// textRuns has the paragraphs and cells, by Location.Name.
	textRuns map[string][]figure.Entry
	// inProse has the figures outside tables, and columns those of each section's tables.
	inProse map[figureKey]bool
	columns map[string]map[string]bool
	// sectionsByName has the sections that each suffix of a heading path may refer to.
	sectionsByName map[string]map[string]bool
}

type figureKey struct{ section, call, value string }

// parseGolden parses a Markdown golden, which may be nil.
func parseGolden(text *source.File) *doc.Document {
	if text == nil {
		return &doc.Document{}
	}
	var withoutSpacers strings.Builder
	for line := range strings.Lines(text.Text) {
		if strings.TrimLeft(line, "> ") != md.GoldenSpacerRow+"\n" {
			withoutSpacers.WriteString(line)
		}
	}
	text = &source.File{Name: text.Name, Text: withoutSpacers.String()}
	// Its diagnostics are ignored, as the text only supplies quotations.
	chapter, _ := markdown.Parse(source.NewVerbatim(text), markdown.Options{})
	return &doc.Document{Chapters: []*doc.Chapter{chapter}}
}

func newDocumentIndex(figures []figure.Entry, text *doc.Document) *documentIndex {
	v := &documentIndex{
		figures: figures, textRuns: map[string][]figure.Entry{}, inProse: map[figureKey]bool{},
		columns: map[string]map[string]bool{}, sectionsByName: map[string]map[string]bool{},
	}
	for _, run := range figure.Collect(text, figure.Options{FiguresOnly: true, TextRuns: true}).TextRuns {
		v.textRuns[run.Name()] = append(v.textRuns[run.Name()], run)
	}
	for _, entry := range figures {
		if isRowLabel := entry.Value == entry.Row && !numeral.ContainsNumber(entry.Value); entry.InTable() &&
			!isRowLabel {
			addToSet(v.columns, entry.Section, entry.Column)
		} else if !entry.InTable() {
			v.inProse[figureKey{entry.Section, entry.Call, entry.Value}] = true
		}
		section := figure.Location{Section: entry.Section}
		for headingCount := range section.Headings() {
			addToSet(v.sectionsByName, section.NameWithHeadings(headingCount+1), formatFullName(section))
		}
	}
	return v
}

func addToSet(sets map[string]map[string]bool, key, member string) {
	if sets[key] == nil {
		sets[key] = map[string]bool{}
	}
	sets[key][member] = true
}

func formatFullName(location figure.Location) string {
	return location.NameWithHeadings(len(location.Headings()))
}

// formatName names location with as many headings as make its section unambiguous.
func (v *documentIndex) formatName(location figure.Location) string {
	section, headingCount := figure.Location{Section: location.Section}, 1
	for headingCount < len(section.Headings()) && len(v.sectionsByName[section.NameWithHeadings(headingCount)]) > 1 {
		headingCount++
	}
	return location.NameWithHeadings(headingCount)
}

// hasOneColumn reports whether the section's tables have only one column of figures, which then needs no name.
func (v *documentIndex) hasOneColumn(location figure.Location) bool {
	return len(v.columns[location.Section]) == 1
}

// hasInProse reports whether the prose of entry's section has the same figure. Adding or removing a repetition is only
// a change of wording.
func (v *documentIndex) hasInProse(entry figure.Entry) bool {
	return !entry.InTable() && v.inProse[figureKey{entry.Section, entry.Call, entry.Value}]
}

// collectSentences returns the sentences that print entry's value at its location. One that both editions have is
// unchanged for readers, even if a rule now computes it.
func (v *documentIndex) collectSentences(entry figure.Entry) map[string]bool {
	sentences := map[string]bool{}
	for _, occurrence := range v.findOccurrences(entry) {
		sentences[excerptSentence(occurrence)] = true
	}
	return sentences
}

// findOccurrences returns a copy of entry, with its text run, for each occurrence of its value at its location.
func (v *documentIndex) findOccurrences(entry figure.Entry) (occurrences []figure.Entry) {
	value := strings.TrimSuffix(entry.Value, "…")
	for _, run := range v.getTextRunsAt(entry) {
		for at := 0; value != "" && strings.Contains(run.Value[at:], value); at += len(value) {
			at += strings.Index(run.Value[at:], value)
			before, _ := utf8.DecodeLastRuneInString(run.Value[:at])
			after, _ := utf8.DecodeRuneInString(run.Value[at+len(value):])
			if !unicode.IsDigit(before) && !unicode.IsDigit(after) {
				entry.TextRun, entry.Offset = run.TextRun, at
				occurrences = append(occurrences, entry)
			}
		}
	}
	return occurrences
}

// getTextRunsAt returns the text at entry's location. It compares suffixes, because a Markdown golden has the
// document's title above all headings.
func (v *documentIndex) getTextRunsAt(entry figure.Entry) []figure.Entry {
	return slices.DeleteFunc(slices.Clone(v.textRuns[entry.Name()]), func(run figure.Entry) bool {
		return !strings.HasSuffix(formatFullName(run.Location), formatFullName(entry.Location))
	})
}
