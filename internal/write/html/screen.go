package html

import (
	"fmt"
	"html/template"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
)

// maxPanelCharacters is the approximate width of one column of a screen, in characters.
const maxPanelCharacters = 54

// writeScreen writes each section as a panel, which the theme does not break across columns.
func (b *pageWriter) writeScreen(title *doc.Heading) {
	if title != nil {
		b.chapter = b.page.chapters[0]
		b.writeHeading(title)
	}
	b.writeSectionLinks(title)
	b.WriteRaw(`<div class="panels">`, "\n")
	for _, chapter := range b.page.chapters {
		b.chapter, b.NotePrefix = chapter, b.page.getIDPrefix(chapter)
		blocks := chapter.Blocks
		if title != nil && chapter.FirstHeading() == title {
			blocks = blocks[1:]
		}
		if anchor := b.page.getChapterID(chapter); anchor != "" {
			b.WriteRaw("<div", fragment.FormatAttr("id", anchor), "></div>\n")
		}
		for _, panel := range splitPanels(blocks) {
			class := "panel"
			if startsPart(panel[0]) {
				class += " part"
			} else if hasWideTable(panel) {
				class += " wide"
			}
			b.WriteRaw("<section", fragment.FormatAttr("class", class), ">\n")
			b.WriteBlocks(panel)
			b.WriteRaw("</section>\n")
		}
		b.WriteNotes(chapter.Notes)
	}
	b.WriteRaw("</div>\n")
}

// formatPrintStyle returns the CSS that prints a screen on its PDF's paper size. Form rows grow to fill the height that
// the panels leave.
func (p *page) formatPrintStyle(paper *design.Print) template.CSS {
	const minRowHeight, maxRowHeight, usableFraction = 4.5 * design.Millimeter, 8 * design.Millimeter, 0.88
	row := maxRowHeight
	if paper.Panels > 0 {
		maxChroma := float64(paper.Panels*paper.Columns) * (paper.Height - paper.Margins.Top - paper.Margins.Bottom)
		row = min(max(usableFraction*maxChroma/float64(p.estimateRowCount()), minRowHeight), maxRowHeight)
	}
	m := paper.Margins
	return template.CSS(fmt.Sprintf("@page { size: %.1fpt %.1fpt; "+
		"margin: %.1fpt %.1fpt %.1fpt %.1fpt } :root { --print-columns: %d; --print-row: %.1fpt }",
		paper.Width, paper.Height, m.Top, m.Outer, m.Bottom, m.Inner, paper.Columns, row))
}

// estimateRowCount estimates the height of the page's text, in form rows.
func (p *page) estimateRowCount() int {
	rows := 1
	for _, chapter := range p.chapters {
		for _, block := range chapter.Blocks {
			if table, ok := block.(*doc.Table); ok && table.IsForm() {
				rows += len(table.Head) + len(table.Body)
			} else if !doc.IsCalculator(block) {
				rows += estimateLines([]doc.Block{block})
			}
		}
	}
	return rows
}

// writeSectionLinks links to each section of a screen that has more than maxUnlinkedSections.
func (b *pageWriter) writeSectionLinks(title *doc.Heading) {
	const maxUnlinkedSections = 8
	var sections []*outlineItem
	for _, item := range b.page.buildOutline(title) {
		if item.level > 1 {
			sections = append(sections, item)
		} else {
			sections = append(sections, item.children...)
		}
	}
	if len(sections) <= maxUnlinkedSections {
		return
	}
	b.WriteRaw(`<nav class="jumps"`, fragment.FormatAttr("aria-label", b.page.title), ">\n")
	for _, item := range sections {
		b.WriteRaw("<a", fragment.FormatAttr("href", appendFragment("", item.anchor)), ">", markup.Escape(item.label),
			"</a>\n")
	}
	b.WriteRaw("</nav>\n")
}

// isPart reports whether h starts a part of a screen, which has its own page in print and spans the columns on the
// site.
func isPart(h *doc.Heading) bool { return h != nil && h.Level == 1 }

func startsPart(block doc.Block) bool {
	h, _ := block.(*doc.Heading)
	return isPart(h)
}

// splitPanels splits blocks before each heading that follows a non-heading, and after a part's heading.
func splitPanels(blocks []doc.Block) [][]doc.Block {
	var panels [][]doc.Block
	start := 0
	for i := 1; i <= len(blocks); i++ {
		if i == len(blocks) || startsPart(blocks[i-1]) || doc.IsHeading(blocks[i]) && !doc.IsHeading(blocks[i-1]) {
			panels, start = append(panels, blocks[start:i]), i
		}
	}
	return panels
}

func hasWideTable(blocks []doc.Block) bool {
	for block := range doc.Blocks(blocks) {
		if table, ok := block.(*doc.Table); ok && computeFieldWidthPercent(table) == 0 &&
			fragment.EstimateMinWidth(table) > maxPanelCharacters {
			return true
		}
	}
	return false
}
