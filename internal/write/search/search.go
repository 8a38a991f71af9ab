// Package search builds the site's search index.
//
// The index is the book's plain text, cut at its headings. That is smaller
// than an inverted index with the text that excerpts need, and the browser can
// match prefixes, phrases and scripts without spaces by scanning it. The
// theme's rank.js does the matching.
package search

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
)

// Section is a heading and the text up to the next one.
type Section struct {
	// Anchor is "" for the top of a page.
	Anchor string
	Title  string
	// Level places the section under the last one of a lower level on its page.
	Level int
	Text  string
	// Entries are what the text lists or defines without a heading: the first
	// cells of its rows, and the terms of its definition lists.
	Entries []string
	// Keywords rank the section as its title does: the terms that it defines, and its heading's synonyms.
	Keywords []string
}

// maxEntryLength is in bytes. Longer text is a sentence rather than a name.
const maxEntryLength = 60

// Page is the sections of one page of the site.
type Page struct {
	URL string
	// Document, unless it is "", is the title of a parent section for the pages that share it.
	Document string
	Sections []Section
}

// SplitSections splits chapter at its headings. Text before the first heading goes under the chapter's title, at level
// 0 with the anchor start. A footnote belongs to the section of its first reference.
func SplitSections(chapter *doc.Chapter, start string, anchor func(*doc.Heading) string) []Section {
	builder := sectionBuilder{current: Section{Anchor: start, Title: chapter.Title}, seenNotes: map[*doc.Note]bool{}}
	for block := range doc.Blocks(chapter.Blocks) {
		heading, ok := block.(*doc.Heading)
		if !ok {
			builder.addBlock(block)
			continue
		}
		title := doc.Plain(heading.Inlines)
		opensChapter := builder.current.Level == 0 && builder.text.Len() == 0 && title == chapter.Title
		if !opensChapter {
			builder.finishSection()
		}
		builder.current = Section{Anchor: anchor(heading), Title: title, Level: heading.Level}
		for synonym := range strings.FieldsFuncSeq(heading.Get("synonyms"), isListSeparator) {
			builder.current.Keywords = append(builder.current.Keywords, strings.TrimSpace(synonym))
		}
		builder.collectTermsAndNotes(heading.Inlines)
	}
	builder.finishSection()
	return builder.sections
}

func isListSeparator(r rune) bool { return strings.ContainsRune(",;、，،", r) }

type sectionBuilder struct {
	sections  []Section
	current   Section
	text      strings.Builder
	notes     []*doc.Note
	seenNotes map[*doc.Note]bool
}

func (builder *sectionBuilder) finishSection() {
	for i := 0; i < len(builder.notes); i++ { // A footnote may reference further footnotes.
		for block := range doc.Blocks(builder.notes[i].Blocks) {
			builder.addBlock(block)
		}
	}
	builder.current.Text = builder.text.String()
	builder.sections = append(builder.sections, builder.current)
	builder.notes = builder.notes[:0]
	builder.text.Reset()
}

func (builder *sectionBuilder) addBlock(block doc.Block) {
	table, ok := block.(*doc.Table)
	if !ok {
		_, isDefinitionList := block.(*doc.Definitions)
		for _, run := range doc.TextRuns(block) {
			builder.addText(run, true)
			if isDefinitionList {
				builder.addEntry(doc.Plain(run))
			}
		}
		return
	}
	builder.addText(table.Caption, true)
	for _, row := range slices.Concat(table.Head, table.Body) {
		for i, cell := range row.Cells {
			builder.addText(cell.Inlines, i == 0)
		}
	}
	for _, row := range table.Body {
		if len(row.Cells) > 0 && !table.IsForm() { // A form's first column holds labels, not entries.
			builder.addEntry(doc.Plain(row.Cells[0].Inlines))
		}
	}
}

func (builder *sectionBuilder) addEntry(text string) {
	if len(text) <= maxEntryLength && strings.ContainsFunc(text, unicode.IsLetter) {
		builder.current.Entries = append(builder.current.Entries, text)
	}
}

// addText appends the text of inlines. If startsLine is set and the previous text has no terminal punctuation, a middle
// dot separates them.
func (builder *sectionBuilder) addText(inlines []doc.Inline, startsLine bool) {
	builder.collectTermsAndNotes(inlines)
	text := strings.TrimSpace(doc.Plain(inlines))
	if text != "" && builder.text.Len() > 0 {
		last, _ := utf8.DecodeLastRuneInString(builder.text.String())
		if startsLine && !unicode.Is(unicode.Terminal_Punctuation, last) {
			builder.text.WriteString(" ·")
		}
		builder.text.WriteByte(' ')
	}
	builder.text.WriteString(text)
}

// collectTermsAndNotes records the defined terms and the first footnote references in inlines.
func (builder *sectionBuilder) collectTermsAndNotes(inlines []doc.Inline) {
	for inline := range doc.Inlines(inlines) {
		switch n := inline.(type) {
		case *doc.Term:
			// An index subentry is written "Wounds!bleeding".
			entry, subentry, _ := strings.Cut(n.Entry, "!")
			builder.current.Keywords = append(builder.current.Keywords, cmp.Or(subentry, entry))
		case *doc.NoteRef:
			if !builder.seenNotes[n.Note] {
				builder.seenNotes[n.Note] = true
				builder.notes = append(builder.notes, n.Note)
			}
		}
	}
}

// RenderScript returns the index as a classic script, which a page can load even
// from a file. It sets rulebookSearchIndex to the pages' URLs and a row for
// each section: page, anchor, title, the row of its parent or -1, text, and
// then any entries. Its keywords are by the index of the row.
func RenderScript(pages []Page) []byte {
	urls := make([]string, len(pages))
	rows, keywords := [][]any{}, map[int][]string{}
	size, documentRow := 0, -1
	for p, page := range pages {
		urls[p] = page.URL
		if p == 0 || page.Document != pages[p-1].Document {
			documentRow = -1
		}
		opensWithTitle := len(page.Sections) > 0 && page.Sections[0].Title == page.Document
		if page.Document != "" && documentRow < 0 && !opensWithTitle {
			documentRow, rows = len(rows), append(rows, []any{p, "", page.Document, -1, ""})
		}
		first := len(rows)
		var open []int // The indexes of the open ancestor sections, outermost first.
		for i, s := range page.Sections {
			for len(open) > 0 && page.Sections[open[len(open)-1]].Level >= s.Level {
				open = open[:len(open)-1]
			}
			parent := documentRow
			if len(open) > 0 {
				parent = first + open[len(open)-1]
			}
			row := []any{p, s.Anchor, s.Title, parent, s.Text}
			for _, entry := range s.Entries {
				row = append(row, entry)
			}
			if documentRow < 0 && page.Document != "" { // The opening heading names the document.
				documentRow = len(rows)
			}
			if len(s.Keywords) > 0 {
				keywords[len(rows)] = s.Keywords
			}
			rows = append(rows, row)
			open = append(open, i)
			size += len(s.Anchor) + len(s.Title) + len(s.Text) + rowOverhead
		}
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	out.WriteString("self.rulebookSearchIndex = ")
	// Strings and integers always encode.
	_ = json.NewEncoder(out).Encode(map[string]any{"pages": urls, "sections": rows, "keywords": keywords})
	return out.Bytes()
}

// rowOverhead allows for a row's numbers, punctuation and escapes.
const rowOverhead = 64
