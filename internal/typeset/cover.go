package typeset

import (
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// LayoutCover returns frames whose first page is document's front cover, without laying out its text. A screen or a
// set of cards has no cover in print, so it gets that of the book's first book-layout document, with its own title.
// On failure it returns nil and an error diagnostic.
func LayoutCover(book *design.Book, document *doc.Document) (*frame.Document, diag.List) {
	settings := design.DefaultPrint(doc.LayoutBook)
	candidates := slices.Concat([]*doc.Document{document}, book.Documents)
	if i := slices.IndexFunc(candidates, func(d *doc.Document) bool { return d.Layout == doc.LayoutBook }); i >= 0 {
		settings = *book.GetPrint(candidates[i])
	}
	settings.Cover, settings.TitlePage, settings.Contents = design.Always, design.Never, design.Never
	settings.Printer, settings.Hyphenation = nil, nil

	coverDocument := *document
	coverDocument.Layout, coverDocument.Chapters = doc.LayoutBook, nil
	if document.Layout != doc.LayoutBook {
		coverDocument.Stamp = "" // The book's cover may not be designed for one.
	}
	metadata := *book.Book
	metadata.Documents, metadata.BackCover = []*doc.Document{&coverDocument}, nil
	coverBook := &design.Book{Book: &metadata, Design: book.Design}
	coverBook.Prints = map[string]*design.Print{document.Name: &settings}

	typesetter, diagnostics := New(coverBook)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	pages, layoutDiagnostics := typesetter.LayoutPages(&coverDocument, false)
	return pages, append(diagnostics, layoutDiagnostics...)
}
