package html

import "rulebook/internal/project/design"

// Page identifies a page of the site, so that the preview can track it across builds.
type Page struct {
	File, Title string
	// Document and Source name its document and the file of its first chapter, if it has any.
	Document, Source string
}

// ListPages lists a book's pages in reading order, the title page first.
func ListPages(book *design.Book) (pages []Page) {
	for _, p := range planSite(book).listInReadingOrder() {
		page := Page{File: p.file, Title: p.title}
		if len(p.chapters) > 0 {
			page.Document, page.Source = p.document.Name, p.chapters[0].Pos.File
		}
		pages = append(pages, page)
	}
	return pages
}
