// Package figure collects the values that a document prints, compares those of two editions, and computes the stamp.
package figure

import (
	"cmp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
)

// Entry is one printed number, or words that a rule gave or chose.
type Entry struct {
	Origin doc.Origin
	Location
	// StampLocation is where the figure was first published, before any renaming. The fingerprint is computed from it.
	StampLocation Location
	// Call is empty for a number that no template printed.
	Call, Value string
	// Delocalized is Value with English separators, if it was localized. A ledger does not keep it.
	Delocalized string
	// IsWord marks a figure that holds no number. A ledger does not keep it.
	IsWord bool
	// Pos is the author's line or, for an entry read from a ledger, the ledger's.
	Pos diag.Pos
	// TextRun is the paragraph or cell that holds the number, at byte Offset of
	// its plain text. A ledger keeps neither.
	TextRun []doc.Inline
	Offset  int
	// Trace is how a computed number was reached, or nil. A ledger does not keep it.
	Trace *doc.Trace

	readingIndex int
}

var originNames = map[doc.Origin]string{
	doc.Typed: "typed", doc.Literal: "literal", doc.Given: "given", doc.Computed: "computed",
}

// OriginName returns the name of origin in ledgers and reports.
func OriginName(origin doc.Origin) string { return originNames[origin] }

// Inventory is every number in a document.
type Inventory struct {
	// Figures are the computed and given ones, in the ledger's order.
	Figures         []Entry
	Literals, Typed []Entry
	// TextRuns has the whole text of each paragraph and cell, if Options ask.
	TextRuns []Entry
}

// Count returns the number of entries with the given origin.
func (inv Inventory) Count(origin doc.Origin) (count int) {
	for _, entries := range [][]Entry{inv.Figures, inv.Literals, inv.Typed} {
		for i := range entries {
			if entries[i].Origin == origin {
				count++
			}
		}
	}
	return count
}

// FilterByOrigin returns the numbers that have one of the origins.
func (inv Inventory) FilterByOrigin(origins []doc.Origin) []Entry {
	entries := slices.Concat(inv.Figures, inv.Literals, inv.Typed)
	return slices.DeleteFunc(entries, func(e Entry) bool { return !slices.Contains(origins, e.Origin) })
}

// Options configure Collect.
type Options struct {
	// Literals are words and phrases that hold digits but are no figure.
	Literals []string
	// Words makes numbers spelled out in English count as typed.
	Words bool
	// FiguresOnly saves the search for typed numbers, of which plain prose may hold thousands.
	FiguresOnly bool
	TextRuns    bool
	// Locale gives the separators from which Entry.Delocalized is converted.
	Locale locale.Locale
}

type collector struct {
	Options
	inventory Inventory
	path      headingPath
	// prose and cells are the figures of the section so far.
	prose, cells []Entry
	// pendingNotes are the footnotes still to be collected. seenNotes has every one that was queued.
	pendingNotes []*doc.Note
	seenNotes    map[*doc.Note]bool
	// seenBranches has the branches that have been recorded.
	seenBranches map[*doc.Figure]bool
}

// Collect finds the numbers in a document.
func Collect(document *doc.Document, options Options) Inventory {
	c := &collector{Options: options, seenNotes: map[*doc.Note]bool{}, seenBranches: map[*doc.Figure]bool{}}
	for _, chapter := range document.Chapters {
		c.collectTextRun(chapter.TitleText, Location{Section: truncateLabel(chapter.Title)})
		if len(document.Chapters) > 1 {
			c.path = c.path.enterChapter(chapter)
		}
		c.collectChapter(chapter)
	}
	return c.inventory
}

func (c *collector) collectChapter(chapter *doc.Chapter) {
	for block := range doc.SectionBlocks(chapter.Blocks) {
		if heading, ok := block.(*doc.Heading); ok {
			c.endSection()
			c.path = c.path.enterHeading(heading)
			c.collectTextRun(heading.Inlines, Location{Section: c.path.section})
		} else {
			c.collectBlocks([]doc.Block{block})
		}
		c.collectNotes()
	}
	// A footnote is printed even if its reference was dropped, as from a cell beyond the last column.
	for _, note := range chapter.Notes {
		c.queueNote(note)
	}
	c.collectNotes()
	c.endSection()
}

// collectBlocks collects the figures of blocks in the current section. A heading inside a sidebar, list or footnote
// applies only within it.
func (c *collector) collectBlocks(blocks []doc.Block) {
	path := c.path
	for block := range doc.Blocks(blocks) {
		switch b := block.(type) {
		case *doc.Table:
			c.collectTable(b, path.section)
			continue
		case *doc.Heading:
			path = path.enterHeading(b)
		}
		for _, run := range doc.TextRuns(block) {
			c.collectTextRun(run, Location{Section: path.section})
		}
	}
}

func (c *collector) queueNote(note *doc.Note) {
	if !c.seenNotes[note] {
		c.pendingNotes, c.seenNotes[note] = append(c.pendingNotes, note), true
	}
}

// collectNotes collects the pending footnotes, in the section of their first reference.
func (c *collector) collectNotes() {
	for ; len(c.pendingNotes) > 0; c.pendingNotes = c.pendingNotes[1:] {
		c.collectBlocks(c.pendingNotes[0].Blocks)
	}
}

// endSection sorts the figures in prose by their calls, so that reordering a sentence does not change the ledger.
func (c *collector) endSection() {
	slices.SortStableFunc(c.prose, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Call, b.Call), cmp.Compare(a.Value, b.Value),
			cmp.Compare(a.Origin, b.Origin))
	})
	c.inventory.Figures = append(append(c.inventory.Figures, c.prose...), c.cells...)
	c.prose, c.cells = c.prose[:0], c.cells[:0]
}

func (c *collector) collectTextRun(run []doc.Inline, location Location) {
	template := Entry{Location: location, TextRun: run}
	if c.TextRuns {
		c.inventory.TextRuns = append(c.inventory.TextRuns,
			Entry{Location: location, TextRun: run, Value: doc.Plain(run)})
	}
	// The Texts of one value are concatenated, starting at open, until a Text has another figure.
	var open *doc.Text
	var openEntry Entry
	var openValue strings.Builder
	closeValue := func() {
		if open != nil {
			openEntry.Origin, openEntry.Call, openEntry.Value, openEntry.Pos = open.Figure.Origin, open.Figure.Call,
				openValue.String(), open.Pos
			openEntry.IsWord, openEntry.Delocalized, openEntry.Trace = !open.Figure.IsNumber(), "", open.Figure.Trace
			if open.Figure.Localized {
				openEntry.Delocalized = c.Locale.DelocalizeNumbers(openEntry.Value)
			}
			c.collectPrinted(openEntry)
			open = nil
			openValue.Reset()
		}
	}
	urlEnd := 0
	var titles [][]doc.Inline
	for inline := range doc.Inlines(run) {
		if title := getTitleText(inline); title != nil {
			titles = append(titles, title)
		}
		switch n := inline.(type) {
		case *doc.NoteRef:
			c.queueNote(n.Note)
		case *doc.Link:
			if text := doc.Plain(n.Inlines); isBareURL(text, n.URL) {
				urlEnd = template.Offset + len(text)
			}
		case *doc.LineBreak:
			template.Offset++
			if open != nil {
				openValue.WriteByte(' ')
			}
		case *doc.Text:
			if open != nil && n.Figure != open.Figure {
				closeValue()
			}
			if n.Figure.IsPrinted() {
				if open == nil {
					open, openEntry = n, template
				}
				openValue.WriteString(n.Value)
			} else if n.Figure != nil {
				c.collectBranch(template, n)
			}
			if !n.Figure.IsNumber() && template.Offset >= urlEnd {
				text := template
				text.Value, text.Pos = n.Value, n.Pos
				c.collectTyped(text, true)
			}
			template.Offset += len(n.Value)
		}
	}
	closeValue()
	for _, title := range titles {
		c.collectTextRun(title, location)
	}
}

// getTitleText returns what readers see of an inline outside the text: in a tooltip, or in the index.
func getTitleText(inline doc.Inline) []doc.Inline {
	switch n := inline.(type) {
	case *doc.Link:
		return n.TitleText
	case *doc.Image:
		return n.TitleText
	case *doc.Term:
		return n.TitleText
	}
	return nil
}

// isBareURL reports whether a link shows its own target, whose digits are no figure.
func isBareURL(text, url string) bool {
	return strings.ContainsAny(text, ".:") &&
		(url == text || strings.HasSuffix(url, "//"+text) || url == "mailto:"+text)
}

func (c *collector) collectPrinted(entry Entry) {
	entry.Call, entry.Value = normalizeSpace(entry.Call), normalizeSpace(entry.Value)
	switch {
	case entry.Origin == doc.Typed:
		c.collectTypedValue(entry)
	case entry.IsWord || !numeral.ContainsNumber(entry.Value):
		// A value printed as Markdown may fill many cells, not all with numbers.
		if entry.IsWord = true; entry.Origin == doc.Computed && entry.Value != "" {
			c.recordFigure(entry)
		}
	case entry.Origin == doc.Literal:
		c.inventory.Literals = append(c.inventory.Literals, entry)
	default:
		c.recordFigure(entry)
	}
}

func (c *collector) recordFigure(e Entry) {
	e.StampLocation, e.readingIndex = e.Location, len(c.inventory.Figures)+len(c.prose)+len(c.cells)
	if e.InTable() {
		c.cells = append(c.cells, e)
	} else {
		c.prose = append(c.prose, e)
	}
}

// normalizeSpace returns text on one line, without the tabs and control characters that a ledger field cannot hold.
func normalizeSpace(text string) string {
	return source.Clean(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' }), " "))
}
