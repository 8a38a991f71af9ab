package layout

import (
	"reflect"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// sequence is a page sequence: content that starts a page and flows through pages of one kind. It usually runs from
// one chapter title to the next.
type sequence struct {
	// chapter is the one that the sequence starts in.
	chapter *doc.Chapter
	// opener is the first-level heading that starts the sequence, and art the image above it. Both may be nil.
	opener *doc.Heading
	art    *doc.ImageBlock
	// destinations lead to the top of the first page, as do unprintedHeadings and unprintedBlock, a card's own Div.
	destinations      []*frame.Destination
	unprintedHeadings []*doc.Heading
	unprintedBlock    doc.Block
	// items follow the opener. buildBoxes, if not nil, generates content instead.
	items      []sequenceItem
	buildBoxes func(*tree.Builder, tree.Parent) []*box.Box
	// background fills a card behind its text.
	background *doc.ImageBlock

	pageName string
	// side is style.LeftPageBreak or style.RightPageBreak if the first page must be on that side.
	side style.Break
	// columnCount overrides that of the chapter, unless it is 0.
	columnCount int
	limit       pageLimit
	// startsChapter is set if the sequence starts at the first block of chapter, and isContinuation if it starts later
	// and has no opener.
	startsChapter, isContinuation bool
	// isArtifact removes the sequence from the structure tree.
	isArtifact bool

	// size and headingOffsets are estimates in characters.
	size           int
	headingOffsets []headingOffset
	// firstPage is an index of the document's pages.
	firstPage int
	result    *sequenceResult
}

// sequenceItem is a top-level block of chapter, with its index there. If block is nil, it is the start of chapter or,
// with isEnd, its end.
type sequenceItem struct {
	chapter *doc.Chapter
	block   doc.Block
	index   int
	isEnd   bool
}

type headingOffset struct {
	destination *frame.Destination
	offset      int
}

// collectBlocks returns the top-level blocks of s, in order.
func (s *sequence) collectBlocks() (blocks []doc.Block) {
	if s.background != nil {
		blocks = append(blocks, s.background)
	}
	if s.art != nil {
		blocks = append(blocks, s.art)
	}
	if s.opener != nil {
		blocks = append(blocks, s.opener)
	}
	for _, item := range s.items {
		if item.block != nil {
			blocks = append(blocks, item.block)
		}
	}
	return blocks
}

func countPages(sequences []*sequence) (count int) {
	for _, s := range sequences {
		count += len(s.result.pages)
	}
	return count
}

// splitter divides the chapters of a book or a screen into page sequences.
type splitter struct {
	*documentLayout
	result []*sequence
	// startedChapters wait for their first block. An empty chapter leads to whatever follows it.
	startedChapters []*doc.Chapter
	// art waits for its opener.
	art *doc.ImageBlock
	// pageName is that which the previous block requested.
	pageName string
}

func splitIntoSequences(d *documentLayout) []*sequence {
	s := splitter{documentLayout: d}
	for _, chapter := range d.outline.chapters {
		d.anchors.addChapter(chapter)
		s.startedChapters = append(s.startedChapters, chapter)
		blocks := d.styles.blocks[chapter]
		for index := range blocks {
			s.addBlock(chapter, index)
		}
		if len(blocks) > 0 {
			s.addItem(sequenceItem{chapter: chapter, isEnd: true})
		}
	}
	if len(s.result) == 0 {
		s.result = []*sequence{{pageName: d.styles.cascade.Body.PageName}}
	}
	s.addStartedChapters()
	return s.result
}

func (s *splitter) getCurrent() *sequence { return s.result[len(s.result)-1] }

func (s *splitter) addItem(item sequenceItem) {
	s.getCurrent().items = append(s.getCurrent().items, item)
}

func (s *splitter) addStartedChapters() {
	for _, chapter := range s.startedChapters {
		s.addItem(sequenceItem{chapter: chapter})
	}
	s.startedChapters = nil
}

// addBlock adds the block at index in chapter to the current sequence, or starts a new one with it.
func (s *splitter) addBlock(chapter *doc.Chapter, index int) {
	blocks, article := s.styles.blocks[chapter], s.styles.articles[chapter]
	if s.isChapterArt(blocks, index) {
		s.art = blocks[index].(*doc.ImageBlock)
		return
	}
	block, isFirst := blocks[index], index == 0 || index == 1 && s.art != nil
	blockStyle, opener, limit := s.styles.topStyles[block], asOpener(block), parsePageLimit(block, &s.diagnostics)
	side := blockStyle.BreakBefore
	if s.facesOpener(blocks, index) {
		side = style.LeftPageBreak
	}
	if isFirst {
		side = max(side, article.BreakBefore)
	}
	_, resetsPage := blockStyle.PageCounterReset()
	startsSequence := len(s.result) == 0 || blockStyle.PageName != s.pageName || side > style.PageBreak || resetsPage ||
		opener != nil && side == style.PageBreak || limit.count > 0 ||
		s.getCurrent().limit.endsBefore(block, isFirst) ||
		isFirst && needsOwnPage(article, s.styles.articles[s.getCurrent().chapter])
	if s.pageName = blockStyle.PageName; startsSequence {
		next := &sequence{
			chapter: chapter, opener: opener, art: s.art, pageName: s.pageName, side: side, limit: limit,
			startsChapter: isFirst, isContinuation: opener == nil && !isFirst,
		}
		if next.isContinuation && len(s.result) > 0 && s.getCurrent().pageName == next.pageName {
			next.columnCount = s.getCurrent().columnCount
		}
		if s.result = append(s.result, next); opener != nil {
			for _, started := range s.startedChapters {
				next.destinations = append(next.destinations, s.anchors.chapters[started])
			}
			next.columnCount, s.startedChapters, s.pageName, s.art = blockStyle.ColumnCount, nil, article.PageName, nil
			return
		}
	}
	s.addStartedChapters()
	s.addItem(sequenceItem{chapter: chapter, block: block, index: index})
}

// needsOwnPage reports whether a chapter with the style article cannot share a page with one of the style previous.
func needsOwnPage(article, previous *style.Style) bool {
	_, resetsPage := article.PageCounterReset()
	return resetsPage || article.BreakBefore == style.PageBreak ||
		article != previous && (article.ColumnCount != previous.ColumnCount ||
			!reflect.DeepEqual(article.Background, previous.Background))
}

// asImage returns block if it is an image that has a file, and otherwise nil.
func asImage(block doc.Block) *doc.ImageBlock {
	if figure, ok := block.(*doc.ImageBlock); ok && figure.Image.Asset != nil {
		return figure
	}
	return nil
}

func isFullPageImage(block doc.Block) bool {
	figure := asImage(block)
	return figure != nil && figure.Image.Placement() == doc.ClassFullPage
}

// getOpenerBreak returns the break-before of blocks[index] if that is a first-level heading.
func (s *splitter) getOpenerBreak(blocks []doc.Block, index int) style.Break {
	if index == len(blocks) || asOpener(blocks[index]) == nil {
		return style.AutoBreak
	}
	return s.styles.topStyles[blocks[index]].BreakBefore
}

// isChapterArt reports whether blocks[index] is an image that belongs above the opener after it: one that is marked so,
// or that starts its file.
func (s *splitter) isChapterArt(blocks []doc.Block, index int) bool {
	figure := asImage(blocks[index])
	if figure == nil || s.document.Layout != doc.LayoutBook || s.getOpenerBreak(blocks, index+1) < style.PageBreak {
		return false
	}
	image := figure.Image
	return image.Has(doc.ClassChapterArt) ||
		index == 0 && !isFullPageImage(figure) && !image.Has(doc.ClassSpread) && !tree.IsSideImage(image)
}

// facesOpener reports whether blocks[index] fills the page opposite a chapter that opens on a right page.
func (s *splitter) facesOpener(blocks []doc.Block, index int) bool {
	return isFullPageImage(blocks[index]) && s.getOpenerBreak(blocks, index+1) == style.RightPageBreak
}
