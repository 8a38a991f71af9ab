package foundry

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/chart"
	"rulebook/internal/write/fragment"
)

func (m *module) getJournalID(document *doc.Document) string {
	return newID(m.id, "journal", document.Name)
}

func (m *module) getPageID(document *doc.Document, chapter *doc.Chapter) string {
	return newID(m.id, "page", document.Name, chapter.Slug)
}

func (m *module) formatTargetUUID(target *doc.Target) string {
	uuid := "Compendium." + m.id + "." + m.prefix + journalPack + ".JournalEntry." + m.getJournalID(target.Document) +
		".JournalEntryPage." + m.getPageID(target.Document, target.Chapter)
	if anchor := m.anchors[target.Heading]; anchor != "" {
		uuid += "#" + anchor
	}
	return uuid
}

func (m *module) addJournal(document *doc.Document, index int) {
	entry := journal{recordHeader: newRecordHeader(m.getJournalID(document)), Name: document.Title,
		Sort: (index + 1) * sortStep, Pages: []string{}}
	added := tableCatalog{}
	roles, _ := document.OutlineRoles()
	for i, chapter := range slices.Concat(document.SplitMatter()) {
		w := m.newWriter(m.addTables(document, chapter, added))
		writeChapter(w, chapter)
		if document.Stamp != "" && i == len(document.Chapters)-1 {
			w.WriteRaw(`<p class="stamp">`, markup.Escape(document.Stamp), "</p>\n")
		}
		p := page{
			recordHeader: newRecordHeader(m.getPageID(document, chapter)), Name: chapter.Title, Type: "text",
			Sort: (i + 1) * sortStep,
			Title: pageTitle{
				Show:  !chapter.Has(doc.ClassUntitled) || findTitleHeading(chapter) != nil,
				Level: roles[chapter].Level(&doc.Heading{Level: 1}),
			},
			Text: pageText{Format: htmlFormat, Content: m.formatPageTag() + addEnrichers(w.String()) + "</div>"},
		}
		m.journals["!journal.pages!"+entry.ID+"."+p.ID] = p
		entry.Pages = append(entry.Pages, p.ID)
	}
	m.journals["!journal!"+entry.ID] = entry
	maps.Copy(m.published, added)
}

// formatPageTag returns the opening tag of a page's content, whose direction may differ from that of Foundry's
// interface.
func (m *module) formatPageTag() string {
	if m.book.Direction() == doc.RightToLeft {
		return `<div class="rulebook-page" dir="rtl">`
	}
	return `<div class="rulebook-page">`
}

func writeChapter(w *fragment.Writer, chapter *doc.Chapter) {
	if findTitleHeading(chapter) != nil {
		w.WriteBlocks(chapter.Blocks[1:])
	} else {
		w.WriteBlocks(chapter.Blocks)
	}
	writeNotes(w, chapter.Notes)
}

// writeNotes writes footnotes without backlinks, because Foundry does not follow links within a page.
func writeNotes(w *fragment.Writer, notes []*doc.Note) {
	if len(notes) == 0 {
		return
	}
	w.WriteRaw("<hr />\n", `<ol class="notes">`, "\n")
	for i, note := range notes {
		if note.Number == i+1 {
			w.WriteRaw("<li>")
		} else {
			w.WriteRaw(`<li value="`, strconv.Itoa(note.Number), `">`)
		}
		w.WriteBlocks(note.Blocks)
		w.WriteRaw("</li>\n")
	}
	w.WriteRaw("</ol>\n")
}

// findTitleHeading returns chapter's first heading if it only repeats the page's title, and otherwise nil.
func findTitleHeading(chapter *doc.Chapter) *doc.Heading {
	firstHeading := chapter.FirstHeading()
	if firstHeading == nil || doc.Plain(firstHeading.Inlines) != chapter.Title ||
		len(collectNonText(firstHeading.Inlines)) > 0 {
		return nil
	}
	return firstHeading
}

// collectNonText returns the images and footnote references in inlines, which doc.Plain omits.
func collectNonText(inlines []doc.Inline) []doc.Inline {
	return slices.DeleteFunc(slices.Collect(doc.Inlines(inlines)), func(inline doc.Inline) bool {
		switch inline.(type) {
		case *doc.Image, *doc.NoteRef:
			return false
		}
		return true
	})
}

// assignHeadingAnchors derives each heading's anchor from its text, as Foundry does.
func assignHeadingAnchors(book *design.Book) map[*doc.Heading]string {
	anchors := map[*doc.Heading]string{}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			names, title := doc.UniqueNames{}, findTitleHeading(chapter)
			for block := range chapter.AllBlocks() {
				if heading, ok := block.(*doc.Heading); ok && heading != title {
					anchors[heading] = names.Reserve(cmp.Or(source.Slug(heading.Anchor()), "section"))
				}
			}
		}
	}
	return anchors
}

// newWriter returns a writer of input for addEnrichers. It follows each table with links to its RollTables in rollable.
func (m *module) newWriter(rollable map[*doc.Table][]tableLink) *fragment.Writer {
	return fragment.New(fragment.Hooks{
		Locale:      m.book.Locale(),
		ImageSource: m.addImage,
		HeadingID:   func(heading *doc.Heading) string { return m.anchors[heading] },
		Plot:        m.writePlot,
		Inline:      m.writeInline,
		Block: func(w *fragment.Writer, block doc.Block) bool {
			w.WriteDefaultBlock(block)
			if table, ok := block.(*doc.Table); ok {
				for _, link := range rollable[table] {
					w.WriteRaw(`<p class="roll-table">`, formatLinkElement(link.uuid, link.name), "</p>\n")
				}
			}
			return true
		},
	})
}

// addImage adds image at full resolution, because players zoom into maps.
func (m *module) addImage(image *doc.Image) fragment.ImageSource {
	data, err := image.Asset.Read()
	if err != nil {
		m.diagnostics.Add(diag.From(image.Pos, err))
	}
	return fragment.ImageSource{URL: m.addFile(image.Asset.Path, data)}
}

func (m *module) writeInline(w *fragment.Writer, inline doc.Inline) bool {
	switch n := inline.(type) {
	case *doc.NoteRef:
		w.WriteRaw("<sup>", strconv.Itoa(n.Note.Number), "</sup>")
		return true
	case *doc.Link:
		if n.Target == nil || n.Broken {
			return false
		}
		w.WriteRaw(formatLinkElement(m.formatTargetUUID(n.Target),
			cmp.Or(doc.Plain(n.Inlines), n.Target.Chapter.Title)))
		w.WriteInlines(collectNonText(n.Inlines))
		return true
	}
	return false
}

// writePlot adds the chart as a file, because Foundry strips inline SVG from a page.
func (m *module) writePlot(w *fragment.Writer, plot *doc.Plot) {
	plotChart := chart.NewForScreen(plot, m.book.Look.Accent)
	svg := plotChart.SVGFile()
	url := m.addFile("images/plot-"+newID(string(svg))+".svg", svg)
	w.WriteRaw("<img", fragment.FormatAttr("src", url), fragment.FormatAttr("alt", plotChart.Alt), " />\n")
}
