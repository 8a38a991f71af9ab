package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// minLongBookPages is the page count from which a book gets a cover and a table of contents by default.
const minLongBookPages = 6

// bookLayout is the mode of a document that flows through pages.
type bookLayout struct{ *documentLayout }

func (b bookLayout) collectChapters() {
	front, body, backCovers := b.document.SplitMatter()
	b.outline.addChapters(slices.Concat(front, body, b.selectBackCover(backCovers)), b.getTitledBlocks)
	b.outline.numberChapters()
}

func (b bookLayout) splitSequences() []*sequence { return splitIntoSequences(b.documentLayout) }

// getTitledBlocks returns the blocks of chapter. One of several chapters gets its title as a heading if no heading
// shows where it starts.
func (b bookLayout) getTitledBlocks(chapter *doc.Chapter) []doc.Block {
	if len(b.document.Chapters) < 2 || len(chapter.Blocks) == 0 && !chapter.Has(doc.ClassPart) ||
		chapter.Title == "" || chapter.Has(doc.ClassUntitled) {
		return chapter.Blocks
	}
	isFirst := true
	for block := range doc.SectionBlocks(chapter.Blocks) {
		if h, ok := block.(*doc.Heading); ok && (h.Level == 1 || isFirst || doc.Plain(h.Inlines) == chapter.Title) {
			return chapter.Blocks
		}
		isFirst = false
	}
	return append([]doc.Block{newOpener(chapter.Title)}, chapter.Blocks...)
}

func (b bookLayout) layout() {
	index := newIndexSequence(b.documentLayout)
	contents := layoutContents(b.documentLayout, b.countFrontMatter())
	b.estimateLabelLengths(contents)
	b.layoutSequences(b.sequences)

	isLong := countPages(b.sequences) >= minLongBookPages
	addCovers(b.documentLayout, isLong)
	b.checkBackCover()
	if contents != nil && b.print.Contents.Applies(isLong) {
		frontCount := b.countFrontMatter()
		entryCount := 0
		for entryCount < len(b.outline.entries) &&
			slices.Contains(b.sequences[:frontCount], b.outline.entries[entryCount].sequence) {
			entryCount++
		}
		b.sequences = slices.Insert(b.sequences, frontCount, contents)
		b.outline.entries = slices.Insert(b.outline.entries, entryCount, newGeneratedEntry(b.anchors, contents))
	}
	resolveReferences(b.documentLayout)
	if index != nil {
		b.layoutSequences([]*sequence{index})
		b.sequences = slices.Insert(b.sequences, countBeforeBackCover(b.documentLayout), index)
		assignPages(b.documentLayout)
	}
}

func (b bookLayout) checkFit() bool {
	limited := slices.DeleteFunc(slices.Clone(b.sequences), func(s *sequence) bool {
		return s.limit.count == 0 && !isBackCover(b.documentLayout, s)
	})
	if len(limited) > 0 {
		b.estimateLabelLengths(layoutContents(b.documentLayout, b.countFrontMatter()))
		b.layoutSequences(limited)
		b.checkBackCover()
	}
	return !b.diagnostics.HasErrors() && !slices.ContainsFunc(limited, func(s *sequence) bool {
		return s.result.diagnostics.HasErrors() || s.result.hasSpread
	})
}

// estimateLabelLengths predicts the length of each destination's page label, after the table of contents, which may be
// nil. It errs high, because only a label that is longer than predicted requires another layout.
func (b bookLayout) estimateLabelLengths(contents *sequence) {
	const characterWidth, safetyFactor = 0.47, 1.2 // ems, and a factor
	area, _ := b.styles.computePage(&sequence{pageName: b.styles.cascade.Body.PageName})
	em := b.print.FontSize
	charactersPerPage := max(1, int(area.Width/(characterWidth*em)*area.Height/max(area.LineHeight, em)/safetyFactor))
	firstPage := 2
	if contents != nil {
		firstPage += len(contents.result.pages)
	}
	estimate := func(destination *frame.Destination, pageNumber int) {
		b.anchors.labelLengths[destination] = len(strconv.Itoa(pageNumber))
	}
	for _, s := range b.sequences {
		for _, destination := range s.destinations {
			estimate(destination, firstPage)
		}
		for _, item := range s.items {
			if item.block == nil && !item.isEnd {
				estimate(b.anchors.chapters[item.chapter], firstPage)
			}
		}
		for _, heading := range s.headingOffsets {
			estimate(heading.destination, firstPage+heading.offset/charactersPerPage)
		}
		firstPage += s.size/charactersPerPage + 1
	}
	for _, pair := range b.anchors.fallbacks {
		b.anchors.labelLengths[pair[0]] = b.anchors.labelLengths[pair[1]]
	}
}

// countFrontMatter returns the number of sequences that precede the table of contents.
func (b bookLayout) countFrontMatter() int {
	isFront := false
	for i, s := range b.sequences {
		if s.opener != nil {
			isFront = b.outline.roles[s.opener].Front
		} else if !s.isContinuation {
			isFront = s.chapter != nil && s.chapter.Has(doc.ClassFront)
		}
		if !isFront {
			return i
		}
	}
	return len(b.sequences)
}

// selectBackCover returns the chapter of the back cover, if there is one, given those that are marked as such. A back
// cover that is only an image or the book's description gets a generated chapter.
func (b bookLayout) selectBackCover(marked []*doc.Chapter) []*doc.Chapter {
	for _, extra := range marked[min(1, len(marked)):] {
		b.diagnostics.Errorf(extra.Pos, "a document has one back cover, and that is %s", marked[0].Path)
	}
	if len(marked) > 0 || !b.isForPrinter && (b.book.BackCover == nil || b.print.Cover == design.Never) {
		return marked
	}
	paragraph := &doc.Paragraph{}
	chapter := &doc.Chapter{
		Attrs: doc.NewClassAttrs(doc.ClassBackCover), Pos: b.document.Pos, Blocks: []doc.Block{paragraph},
	}
	if b.book.BackCover == nil && b.book.Description != "" {
		text := &doc.Text{Value: b.book.Description, Pos: cmp.Or(b.print.PrinterPos, b.document.Pos)}
		paragraph.Attrs, paragraph.Inlines = doc.NewClassAttrs("description"), []doc.Inline{text}
		chapter.Hash = hashStrings(b.book.Description)
	}
	return []*doc.Chapter{chapter}
}

func (b bookLayout) checkBackCover() {
	sequences := b.sequences[countBeforeBackCover(b.documentLayout):]
	if countPages(sequences) <= 1 {
		return
	}
	overflow := sequences[0].result.computeOverflow(1, 1)
	for _, s := range sequences[1:] {
		overflow += s.result.computeOverflow(0, 1)
	}
	b.diagnostics.Errorf(sequences[0].chapter.Pos,
		"the back cover's text does not fit on one page; about %.0f mm of it is over",
		math.Ceil(overflow/design.Millimeter))
}

func isBackCover(d *documentLayout, s *sequence) bool {
	return d.document.Layout == doc.LayoutBook && s.chapter != nil && s.chapter.Has(doc.ClassBackCover)
}

func countBeforeBackCover(d *documentLayout) int {
	count := len(d.sequences)
	for count > 0 && isBackCover(d, d.sequences[count-1]) {
		count--
	}
	return count
}

// computeBackCoverIndex returns the page index of a back cover that follows pageCount pages. It is the left side of a
// leaf, and in a booklet that of the outermost sheet.
func computeBackCoverIndex(d *documentLayout, pageCount int) int {
	switch {
	case d.isForPrinter:
		return pageCount + pageCount%2 + pagesPerCover - 1
	case d.print.Booklet:
		return pageCount | 3
	case d.styles.cascade.Mirror:
		return pageCount | 1
	}
	return pageCount
}
