package layout

import (
	"cmp"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// documentStyles are the computed styles of a document's chapters and top-level blocks.
type documentStyles struct {
	cascade  *style.Cascade
	articles map[*doc.Chapter]*style.Style
	// blocks are each chapter's top-level blocks, with plain divisions unwrapped where a page sequence starts in one.
	blocks    map[*doc.Chapter][]doc.Block
	topStyles map[doc.Block]*style.Style
	counters  tree.Counters
}

func computeDocumentStyles(cascade *style.Cascade, o *outline) *documentStyles {
	s := &documentStyles{
		cascade: cascade, articles: map[*doc.Chapter]*style.Style{}, blocks: map[*doc.Chapter][]doc.Block{},
		topStyles: map[doc.Block]*style.Style{},
	}
	for _, chapter := range o.chapters {
		s.articles[chapter] = cascade.Body.ComputeChild(newArticleElement(chapter, cascade))
		if article := s.articles[chapter]; chapter.Has(doc.ClassBackCover) && isIllegible(article) {
			element := newArticleElement(chapter, cascade)
			element.Classes += " on-dark"
			s.articles[chapter] = cascade.Body.ComputeChild(element)
		}
		s.blocks[chapter] = s.computeTopStyles(s.articles[chapter], o.blocks[chapter], o)
	}
	if cascade.UsesCounters() {
		s.counters = tree.Counters{}
		walker := tree.CounterWalker{Counters: s.counters, TopStyles: s.topStyles}
		walker.Enter(cascade.Root)
		walker.Enter(cascade.Body)
		for _, chapter := range o.chapters {
			article := s.articles[chapter]
			s.articles[chapter] = article.WithCounters(walker.Enter(article))
			walker.Walk(article, o.blocks[chapter], false)
			walker.Leave()
		}
	}
	return s
}

// isIllegible reports whether the text of article is dark, on a page of one plain dark color.
func isIllegible(article *style.Style) bool {
	const minContrast = 3
	paper := article.Cascade().Page(style.PageKind{Name: article.PageName, First: true}).Background
	fill, isPlain := paper.Color, len(paper.Images) == 0 && !article.HasDecoration()
	background, white := design.Color{R: fill.R, G: fill.G, B: fill.B}, design.Color{R: 0xff, G: 0xff, B: 0xff}
	return isPlain && fill.A == 0xff && article.Color.Contrast(background) < minContrast &&
		white.Contrast(background) > minContrast
}

// getArticle returns the style of chapter, or that of the body if chapter is nil.
func (s *documentStyles) getArticle(chapter *doc.Chapter) *style.Style {
	return cmp.Or(s.articles[chapter], s.cascade.Body)
}

// computeTopStyles styles blocks, the children of parent. It returns them, with each plain division in which a page
// sequence starts replaced by its own blocks.
func (s *documentStyles) computeTopStyles(parent *style.Style, blocks []doc.Block, o *outline) (unwrapped []doc.Block) {
	elements := make([]style.Element, len(blocks))
	for i, block := range blocks {
		elements[i] = s.newTopElement(block, o)
	}
	for i, blockStyle := range parent.ComputeChildren(elements) {
		s.topStyles[blocks[i]] = blockStyle
		if div, ok := blocks[i].(*doc.Div); ok && canUnwrap(div, blockStyle) {
			unwrapped = append(unwrapped, s.computeTopStyles(blockStyle, tree.HoistFloats(div.Blocks), o)...)
		} else {
			unwrapped = append(unwrapped, blocks[i])
		}
	}
	return unwrapped
}

// canUnwrap reports whether div, with the style s, is a plain wrapper around a chapter title or a page limit.
func canUnwrap(div *doc.Div, s *style.Style) bool {
	if s.Hidden || s.HasDecoration() && !div.Has(doc.ClassSecret) || s.ColumnCount > 0 || div.IsBox() ||
		s.Display != style.DisplayFlow || s.Position != style.PositionStatic || hasPageLimit(div) {
		return false
	}
	for block := range doc.SectionBlocks([]doc.Block{div}) {
		if asOpener(block) != nil || hasPageLimit(block) {
			return true
		}
	}
	return slices.ContainsFunc(div.Blocks, hasPageLimit)
}

// newArticleElement returns the element of chapter. If it has no class that says how it opens, book.toml decides.
func newArticleElement(chapter *doc.Chapter, cascade *style.Cascade) style.Element {
	if cascade.Layout == doc.LayoutCards || cascade.Layout == doc.LayoutBook && chapter.Has(doc.ClassBackCover) {
		return style.Element{Tag: "section"}.WithAttrs(&chapter.Attrs)
	}
	element := style.Element{Tag: "article", Classes: "chapter"}.WithAttrs(&chapter.Attrs)
	ownOpenings := []string{doc.ClassRunOn, doc.ClassOpenRight, doc.ClassOpenLeft, doc.ClassNewPage, doc.ClassUntitled}
	switch {
	case slices.ContainsFunc(ownOpenings, chapter.Has):
	case cascade.Opening == doc.ClassRunOn && (chapter.Has(doc.ClassFront) || chapter.Has(doc.ClassPart)):
	case cascade.Opening != "":
		element.Classes += " " + cascade.Opening
	}
	return element
}

// newTopElement returns the element of a top-level block, with the number of its chapter or part.
func (s *documentStyles) newTopElement(block doc.Block, o *outline) style.Element {
	element, heading := style.BlockElement(block), asOpener(block)
	if number := o.chapterNumbers[heading]; number != "" {
		return element.WithAttribute("data-number", number)
	}
	if number := o.partNumbers[heading]; number != "" {
		classes := doc.NewClassAttrs(doc.ClassPart)
		if s.cascade.Mirror && !heading.Has(doc.ClassNewPage) && !heading.Has(doc.ClassOpenLeft) {
			classes.AddClass(doc.ClassOpenRight)
		}
		return element.WithAttrs(&classes).WithAttribute("data-part", number)
	}
	return element
}
