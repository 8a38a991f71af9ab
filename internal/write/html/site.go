package html

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/index"
	"rulebook/internal/write/fragment"
	"rulebook/internal/write/search"
)

// pageKind is also the prefix of the body element's class.
type pageKind string

const (
	coverPage   pageKind = "cover"
	chapterPage pageKind = "chapter"
	screenPage  pageKind = "screen"
	cardsPage   pageKind = "cards"
	termsPage   pageKind = "terms"
)

// site is a book split into pages.
type site struct {
	images       imageSet
	book         *design.Book
	messages     siteMessages
	hasBookIndex bool
	pages        []*page
	// sequence is the pages that the previous and next links traverse: all but screens and cards.
	sequence      []*page
	screens       []*page
	pageByChapter map[*doc.Chapter]*page
	// linkTargets holds the nodes that links target, and linkedNodes those of them that are on a page.
	linkTargets   fragment.LinkTargets
	linkedNodes   map[any]bool
	names         pageNames
	figures       figureIndex
	distributions distributionCache
	terms         []index.Group[termOccurrence]
}

type page struct {
	kind             pageKind
	file, url, title string
	document         *doc.Document
	chapters         []*doc.Chapter
	// contentsItem is the page's li element in the sidebar of any other page.
	contentsItem string
	// sequenceIndex is the page's index in site.sequence.
	sequenceIndex int
	// nested is set if the chapter's first heading has a deeper level than an earlier chapter's.
	nested bool
	// role is the chapter's role in the outline, and headingRoles are the roles of its document's headings.
	role         doc.OutlineRole
	headingRoles map[*doc.Heading]doc.OutlineRole
	// outlineDepth is the number of section levels in the table of contents.
	outlineDepth int
	// duplicateChapters holds the chapters that an earlier page also has. Search and the index skip them.
	duplicateChapters map[*doc.Chapter]bool
	renderResult
}

// renderResult is the output of renderPage.
type renderResult struct {
	body            string
	outline         []*outlineItem
	sections        []search.Section
	termOccurrences []termOccurrence
	hasFigures      bool
}

// planSite allocates every page and its file name. Screens are named first, because their names are documented.
func planSite(book *design.Book) *site {
	s := &site{book: book, messages: newSiteMessages(book.Locale()), pageByChapter: map[*doc.Chapter]*page{},
		names: pageNames{doc.UniqueNames{}}}
	s.linkTargets, s.linkedNodes = fragment.FindLinkTargets(book.Documents), map[any]bool{}
	s.addPage(&page{kind: coverPage, title: book.Title}, "index")
	for _, document := range book.Documents {
		if document.Layout != doc.LayoutBook {
			s.addPage(&page{kind: pageKind(document.Layout), title: document.Title, document: document,
				chapters: document.Chapters}, document.Name)
		}
	}
	for _, document := range book.Documents {
		if document.Layout == doc.LayoutBook {
			s.addChapters(document)
		}
	}
	s.markDuplicateChapters()
	return s
}

// listInReadingOrder returns the pages, with screens and cards last.
func (s *site) listInReadingOrder() []*page { return slices.Concat(s.sequence, s.screens) }

func (s *site) markDuplicateChapters() {
	seen := map[string]bool{}
	for _, p := range s.listInReadingOrder() {
		p.duplicateChapters = map[*doc.Chapter]bool{}
		for _, chapter := range p.chapters {
			p.duplicateChapters[chapter], seen[chapter.Path] = seen[chapter.Path], true
		}
	}
}

func (s *site) addChapters(document *doc.Document) {
	const maxLevel = 6
	top := maxLevel
	chapterRoles, headingRoles := document.OutlineRoles()
	for _, chapter := range slices.Concat(document.SplitMatter()) {
		p := &page{kind: chapterPage, title: chapter.Title, document: document, chapters: []*doc.Chapter{chapter}}
		p.role, p.headingRoles = chapterRoles[chapter], headingRoles
		if firstHeading := chapter.FirstHeading(); firstHeading != nil && !p.role.Part {
			p.nested, top = firstHeading.Level > top, min(top, firstHeading.Level)
		}
		s.addPage(p, s.names.suggest(document, chapter))
	}
}

func (s *site) addPage(p *page, name string) {
	p.file = s.names.reserve(name) + ".html"
	p.url = escapePath(p.file)
	if p.outlineDepth = defaultOutlineDepth; p.document != nil && s.book.GetPrint(p.document).ContentsDepth > 0 {
		p.outlineDepth = s.book.GetPrint(p.document).ContentsDepth - 1
	}
	p.contentsItem = formatContentsItem(p, nil)
	s.pages = append(s.pages, p)
	if p.isWholeDocument() {
		s.screens = append(s.screens, p)
	} else {
		p.sequenceIndex = len(s.sequence)
		s.sequence = append(s.sequence, p)
	}
	for _, chapter := range p.chapters {
		s.pageByChapter[chapter] = p
		for _, node := range s.linkTargets.ListNodes(chapter.Blocks) {
			s.linkedNodes[node] = true
		}
	}
}

// isWholeDocument reports whether the page is a whole document: a screen, or a set of cards.
func (p *page) isWholeDocument() bool { return p.kind == screenPage || p.kind == cardsPage }

// getHeadingID returns heading's id on the page.
func (p *page) getHeadingID(heading *doc.Heading) string {
	if len(p.chapters) > 1 {
		return heading.DocumentID
	}
	return heading.ID
}

// getIDPrefix returns the prefix that makes the ids of chapter's elements unique on the page.
func (p *page) getIDPrefix(chapter *doc.Chapter) string {
	if p.isWholeDocument() {
		return chapter.Slug + "."
	}
	return ""
}

// getChapterID returns the id of chapter's start, or "" if chapter is the page's first.
func (p *page) getChapterID(chapter *doc.Chapter) string {
	if chapter == p.chapters[0] {
		return ""
	}
	return "chapter." + chapter.Slug
}

// resolveTarget returns the URL of target, relative to the page from, or "" if the site does not include it.
func (s *site) resolveTarget(from *page, target *doc.Target) string {
	to := s.pageByChapter[target.Chapter]
	if to == nil {
		return ""
	}
	anchor := to.getChapterID(target.Chapter)
	if target.Heading != nil {
		anchor = to.getHeadingID(target.Heading)
	}
	if node := fragment.GetTargetNode(target); s.linkedNodes[node] {
		anchor = to.getIDPrefix(target.Chapter) + s.linkTargets[node]
	}
	if to == from && anchor != "" {
		return appendFragment("", anchor)
	}
	return appendFragment(to.url, anchor)
}
