package html

import (
	"cmp"
	"html/template"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/index"
	"rulebook/internal/write"
)

// These types are the data of the theme's templates. docs/theme.md lists their fields.

type link struct{ URL, Label string }

type bookView struct {
	siteMessages
	Title, Subtitle, Author, Description, Edition string
	Lang, Direction                               string
	Style                                         design.Style
	Cover                                         *doc.Asset
	// HasPictures is set if any chapter has an image.
	HasPictures bool
	HasFigures  bool
	Screens     []link
	Downloads   []downloadGroup
	// Styles, Script, SearchIndex and Icon are URLs.
	Styles, Script, SearchIndex, Icon string
	// Toolbar is the output of toolbarTemplate.
	Toolbar     template.HTML
	EarlyScript template.JS
}

// downloadGroup is the files of one document, or those of the whole book.
type downloadGroup struct {
	Title string
	Files []link
}

type pageView struct {
	Book                      *bookView
	Kind                      pageKind
	Title, Stamp, EditionMark string
	Body, Contents            template.HTML
	Previous, Next            *link
	// Classes are those of the page's chapter.
	Classes []string
	// PaperStyle is set for a screen.
	PaperStyle template.CSS
	// Outline is set for the title page, and Terms for the index.
	Outline []outlineGroup
	Terms   []index.Group[termOccurrence]
}

// outlineGroup is a document's chapters. Title is "" if there is no other.
type outlineGroup struct {
	Title    string
	Chapters []outlineChapter
}

type outlineChapter struct {
	URL, Label string
	// Part is set on a part's title, and InPart on its chapters.
	Nested, Part, InPart bool
	Sections             []link
}

// maxOutlineSections is the maximum section count for which the title page lists a chapter's sections.
const maxOutlineSections = 16

func (s *site) newBookView(downloads []write.Download) *bookView {
	b := s.book
	view := &bookView{
		siteMessages: s.messages,
		Title:        b.Title, Subtitle: b.Subtitle, Author: b.Author, Description: b.Description, Edition: b.Edition,
		Lang: cmp.Or(b.Lang, "en"), Direction: b.Direction(), Style: b.Look.Style, Cover: s.images.getCover(b.Cover),
		HasPictures: slices.ContainsFunc(s.images.images, func(p *siteImage) bool { return p.asset != b.Cover }),
		HasFigures:  slices.ContainsFunc(s.pages, func(p *page) bool { return p.hasFigures }),
	}
	for _, p := range s.screens {
		view.Screens = append(view.Screens, *p.newLink())
	}
	for _, document := range append(slices.Clip(b.Documents), nil) {
		group := downloadGroup{Title: b.Locale().Translate("whole_book")}
		if document != nil {
			group.Title = document.Title
		}
		for _, download := range downloads {
			if download.Document == document {
				group.Files = append(group.Files, link{URL: escapePath(download.Path), Label: download.Label})
			}
		}
		if len(group.Files) > 0 {
			view.Downloads = append(view.Downloads, group)
		}
	}
	return view
}

func (p *page) isCredits() bool {
	return len(p.chapters) == 1 && p.chapters[0].Has(doc.ClassFront) && p.chapters[0].Has(doc.ClassUntitled)
}

func (s *site) newPageView(p *page, book *bookView) *pageView {
	view := &pageView{Book: book, Kind: p.kind, Title: p.title, Body: template.HTML(p.body),
		Contents: s.renderContents(p)}
	if p.document != nil {
		view.Stamp, view.EditionMark = p.document.Stamp, s.book.EditionMark(p.document)
	}
	if len(p.chapters) == 1 {
		view.Classes = p.chapters[0].Classes
	}
	if !p.isWholeDocument() && p.sequenceIndex > 0 {
		view.Previous = s.sequence[p.sequenceIndex-1].newLink()
	}
	if !p.isWholeDocument() && p.sequenceIndex+1 < len(s.sequence) {
		view.Next = s.sequence[p.sequenceIndex+1].newLink()
	}
	switch p.kind {
	case coverPage:
		view.Outline = s.buildBookOutline()
		// Reading starts after the credits.
		i := slices.IndexFunc(s.sequence, func(p *page) bool { return p.kind == chapterPage && !p.isCredits() })
		if i > 0 && s.sequence[1].isCredits() {
			view.Next = s.sequence[i].newLink()
		}
	case screenPage:
		view.PaperStyle = p.formatPrintStyle(s.book.GetPrint(p.document))
	case termsPage:
		view.Terms = s.terms
	}
	return view
}

func (p *page) newLink() *link { return &link{URL: p.url, Label: p.title} }

func (s *site) buildBookOutline() []outlineGroup {
	var groups []outlineGroup
	for _, pages := range groupByDocument(s.sequence[1:]) {
		if document := pages[0].document; document != nil && s.hasSeveralBooks() {
			groups = append(groups, outlineGroup{Title: document.Title})
		} else if len(groups) == 0 {
			groups = append(groups, outlineGroup{})
		}
		group := &groups[len(groups)-1]
		for _, p := range pages {
			if p.role.Unlisted {
				continue
			}
			chapter := outlineChapter{URL: p.url, Label: p.title, Nested: p.nested, Part: p.role.Part,
				InPart: p.role.InPart}
			if !p.nested && len(p.outline) <= maxOutlineSections {
				for _, item := range p.outline {
					chapter.Sections = append(chapter.Sections,
						link{URL: appendFragment(p.url, item.anchor), Label: item.label})
				}
			}
			group.Chapters = append(group.Chapters, chapter)
		}
	}
	return groups
}
