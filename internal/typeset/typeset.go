// Package typeset turns a book's documents into frames, for a writer or the
// preview to paint.
package typeset

import (
	"slices"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/hyphen"
	"rulebook/internal/typeset/layout"
	"rulebook/internal/typeset/style"
	"rulebook/internal/typeset/svgrender"
)

// Typesetter lays out the documents of one book. It is safe for concurrent use.
type Typesetter struct {
	book      *design.Book
	resources map[*doc.Document]layout.Resources
	// pageLabels lays out each document on first use, for the references to it from other documents.
	pageLabels map[*doc.Document]func() func(*doc.Target) string
}

// New loads the fonts, and each hyphenation file once, however many documents
// name it.
func New(book *design.Book) (*Typesetter, diag.List) { return NewCached(book, nil) }

// loaded is a value that was read from the author's files, with its diagnostics.
type loaded[T any] struct {
	value       T
	diagnostics diag.List
}

// The cache keys of a book's fonts and of its hyphenation patterns.
type (
	fontsKey    memo.Hash
	patternsKey struct {
		design   memo.Hash
		fileName string
	}
)

// NewCached is New for the preview. It lays out only what is not in cache.
func NewCached(book *design.Book, cache *memo.Cache) (*Typesetter, diag.List) {
	fonts := cache.GetOrCompute(fontsKey(book.Hash), func() (l loaded[*font.Set]) {
		l.value, l.diagnostics = LoadFonts(book)
		return l
	})
	diagnostics := slices.Clone(fonts.diagnostics)
	resources, byName := map[*doc.Document]layout.Resources{}, map[string]*hyphen.Patterns{}
	for _, document := range book.Documents {
		with := layout.Resources{Fonts: fonts.value, Cache: cache}
		if file := book.GetPrint(document).Hyphenation; file != nil {
			if _, ok := byName[file.Name]; !ok {
				patterns := cache.GetOrCompute(patternsKey{book.Hash, file.Name}, func() (l loaded[*hyphen.Patterns]) {
					l.value, l.diagnostics = hyphen.Load(file)
					return l
				})
				byName[file.Name], diagnostics = patterns.value, append(diagnostics, patterns.diagnostics...)
			}
			with.Patterns = byName[file.Name]
		}
		resources[document] = with
	}
	p := &Typesetter{book, resources, map[*doc.Document]func() func(*doc.Target) string{}}
	for document, with := range resources {
		p.pageLabels[document] = sync.OnceValue(func() func(*doc.Target) string {
			unlinked := &Typesetter{book: book, resources: map[*doc.Document]layout.Resources{document: with}}
			return layout.ComputePageLabels(unlinked.getFittedBook(document), document, with)
		})
		linked := with
		linked.FindPageLabel = func(target *doc.Target) string { return p.pageLabels[target.Document]()(target) }
		resources[document] = linked
	}
	return p, diagnostics
}

// getFittedBook returns the book with the inside margin that any printer of document requires.
func (p *Typesetter) getFittedBook(document *doc.Document) *design.Book {
	if p.book.GetPrint(document).Printer == nil {
		return p.book
	}
	book, _, _ := p.fitInsideMargin(document) // Any error recurs when the pages are laid out.
	return book
}

// LoadFonts loads the book's fonts.
func LoadFonts(book *design.Book) (*font.Set, diag.List) {
	fonts, diagnostics := style.LoadFonts(book.Look)
	fonts.Lang, fonts.UsesSystemFonts = book.Lang, true
	return fonts, diagnostics
}

// LayoutPages lays out document, in grayscale if saveInk is set. On failure it returns nil and an error diagnostic.
func (p *Typesetter) LayoutPages(document *doc.Document, saveInk bool) (*frame.Document, diag.List) {
	layOut := layout.BuildPages
	if saveInk {
		layOut = layout.BuildInkSavingPages
	}
	pages, diagnostics := layOut(p.getFittedBook(document), document, p.resources[document])
	if pages != nil {
		diagnostics.Add(svgrender.RenderAll(pages, p.resources[document].Fonts, document.Pos,
			p.resources[document].Cache)...)
		if p.resources[document].Fonts.HasUsedSystemFont() {
			diagnostics.Add(reportSystemFonts(pages, document.Pos)...)
		}
	}
	return pages, diagnostics
}

// CheckOverflow returns diagnostics that include the errors of LayoutPages, in a fraction of its time.
func (p *Typesetter) CheckOverflow(document *doc.Document) diag.List {
	return layout.CheckFit(p.book, document, p.resources[document])
}
