package html

import (
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source/markup"
	"rulebook/internal/write/fragment"
	"rulebook/internal/write/search"
)

// pageWriter renders the HTML body of one page.
type pageWriter struct {
	*fragment.Writer
	page          *page
	messages      siteMessages
	accent        design.Color
	headingLevels map[*doc.Heading]int
	// chapter is the current chapter, and section is the most recent heading.
	chapter *doc.Chapter
	section *doc.Heading
	dice    diceList
	cards   *cardList
	sheet   sheetData
}

// renderPage sets p.renderResult: the HTML body, the outline, the search sections and the term occurrences.
func (s *site) renderPage(p *page) {
	if p.kind == coverPage {
		return
	}
	title := p.findTitleHeading()
	b := &pageWriter{page: p, messages: s.messages, accent: s.book.Look.Accent,
		headingLevels: p.normalizeHeadingLevels(title), dice: newDiceList(&s.distributions),
		cards: newCardList(s, p)}
	b.sheet.Book, b.sheet.Edition = s.book.Title, s.book.Edition
	b.Writer = fragment.New(fragment.Hooks{
		Locale:      s.book.Locale(),
		RightToLeft: s.book.Direction() == doc.RightToLeft,
		TargetURL:   func(target *doc.Target) string { return s.resolveTarget(p, target) },
		LinkTargets: s.linkTargets,
		ImageSource: s.images.getSource,
		HandoutURL:  func(file *doc.Asset) string { return file.Path },
		CellClass:   getCellClass,
		Highlight:   true,
		Fillable:    true,
		Block:       func(_ *fragment.Writer, block doc.Block) bool { return b.writeBlock(block) },
		Inline:      func(_ *fragment.Writer, inline doc.Inline) bool { return b.writeInline(inline) },
	})
	for _, chapter := range p.chapters {
		b.dice.collect(chapter)
		if !p.duplicateChapters[chapter] {
			p.sections = append(p.sections, search.SplitSections(chapter, p.getChapterID(chapter), p.getHeadingID)...)
		}
	}
	if title == nil && p.kind == chapterPage && p.chapters[0].Has(doc.ClassUntitled) {
		b.WriteRaw(`<h1 class="unseen">`, markup.Escape(p.title), "</h1>\n")
	} else if title == nil {
		b.WriteRaw("<h1>", markup.Escape(p.title), "</h1>\n")
	}
	switch p.kind {
	case screenPage:
		b.writeScreen(title)
	case cardsPage:
		b.writeCards()
	default:
		b.chapter = p.chapters[0]
		b.writeChunks(b.chapter.Blocks)
		b.WriteNotes(b.chapter.Notes)
	}
	b.writeDiceData()
	b.writeCardData()
	b.writeSheetData()
	p.body, p.outline = b.String(), p.buildOutline(title)
}

func (b *pageWriter) writeBlock(block doc.Block) bool {
	b.cards.enterBlock(block)
	switch n := block.(type) {
	case *doc.Heading:
		b.writeHeading(n)
	case *doc.Table:
		b.writeTable(n)
	case *doc.Plot:
		b.writePlot(n)
	case *doc.CodeBlock:
		return b.writeCodeWithFigures(n)
	default:
		return false
	}
	return true
}

func (b *pageWriter) writeInline(inline doc.Inline) bool {
	switch n := inline.(type) {
	case *doc.Text:
		if !b.writeDiceRun(n) {
			b.writeText(n)
		}
	case *doc.Code:
		b.WriteRaw("<code", b.FormatCodeDirection(), ">")
		for _, part := range n.Parts {
			b.writeText(part)
		}
		b.WriteRaw("</code>")
	case *doc.Field:
		b.writeField(n)
	case *doc.Term:
		b.writeTerm(n)
	default:
		return false
	}
	return true
}

// writeHeading writes h with a permalink. The permalink is hidden from screen readers and the tab order, because the
// table of contents has the same link.
func (b *pageWriter) writeHeading(h *doc.Heading) {
	b.section = h
	tag, id := "h"+strconv.Itoa(b.headingLevels[h]), b.page.getHeadingID(h)
	if len(h.Inlines) == 0 {
		b.WriteRaw("<div", fragment.FormatAttr("id", id), "></div>\n")
		return
	}
	sourceLevel := ""
	if b.headingLevels[h] != h.Level {
		sourceLevel = strconv.Itoa(h.Level)
	}
	b.WriteRaw("<", tag, fragment.FormatAttr("id", id), b.FormatAttrs(h.Attrs),
		fragment.FormatAttr("data-level", sourceLevel), ">")
	b.WriteInlines(h.Inlines)
	b.WriteRaw(`<a class="anchor"`, fragment.FormatAttr("href", appendFragment("", id)),
		` aria-hidden="true" tabindex="-1"></a></`, tag, ">\n")
}

// findTitleHeading returns the author's heading that serves as the page's title, or nil.
func (p *page) findTitleHeading() *doc.Heading {
	if len(p.chapters) == 0 {
		return nil
	}
	chapter := p.chapters[0]
	firstHeading := chapter.FirstHeading()
	if p.isWholeDocument() {
		isOnlyPart := len(p.chapters) == 1 && isPart(firstHeading) &&
			!slices.ContainsFunc(chapter.Blocks[1:], startsPart)
		if p.document.OpensWithTitle() || isOnlyPart {
			return firstHeading
		}
		return nil
	}
	first := slices.IndexFunc(chapter.Blocks, doc.IsHeading)
	if first < 0 {
		return nil
	}
	heading := chapter.Blocks[first].(*doc.Heading)
	if len(heading.Inlines) > 0 &&
		(heading.Anchor() == doc.Anchor(p.title) || heading == firstHeading && heading.Level == 1) {
		return heading
	}
	return nil
}

// normalizeHeadingLevels renumbers the headings below title so that no level is skipped, as screen readers require.
func (p *page) normalizeHeadingLevels(title *doc.Heading) map[*doc.Heading]int {
	const maxLevel = 6
	levels := map[*doc.Heading]int{title: 1}
	var nesting doc.Nesting
	for _, chapter := range p.chapters {
		for block := range chapter.AllBlocks() {
			if h, ok := block.(*doc.Heading); ok && h != title && len(h.Inlines) > 0 {
				levels[h] = min(1+nesting.Depth(h.Level), maxLevel)
			}
		}
	}
	return levels
}
