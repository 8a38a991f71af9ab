// Package layout computes every break and coordinate of a document's pages.
//
// The document is split into page sequences, which each start a page and are laid out in parallel:
//
//	blocks and styles → box tree (tree) → fragments (block, inline, table, replaced) → pages (paginate) → frames
//
// Package box defines the box tree and the signature of a formatting context, and package page the page model. The
// frames are painted last, when every page has its number.
package layout

import (
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/hyphen"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/style"
)

// Resources are the inputs that documents can share.
type Resources struct {
	Fonts *font.Set
	// Patterns are the document's hyphenation patterns, or nil.
	Patterns *hyphen.Patterns
	// Cache, if not nil, holds page sequences from earlier layouts. The link destinations of frames that were built
	// with
	// it are valid until it is next used.
	Cache *memo.Cache
	// FindPageLabel returns the page label of a target in another document, or "" if it is not printed.
	FindPageLabel func(*doc.Target) string
}

// BuildPages lays out one of a book's documents. It returns nil if the diagnostics include an error.
func BuildPages(book *design.Book, document *doc.Document, resources Resources) (*frame.Document, diag.List) {
	return newDocumentLayout(book, document, resources).build()
}

// BuildInkSavingPages is BuildPages in black, with outlines instead of fills. The page breaks are the same.
func BuildInkSavingPages(book *design.Book, document *doc.Document, resources Resources) (*frame.Document, diag.List) {
	d := newDocumentLayout(book, document, resources)
	d.saveInk = true
	return d.build()
}

// CheckFit returns diagnostics that include the errors of BuildPages. Unless there are any, it lays out only what has
// a page limit.
func CheckFit(book *design.Book, document *doc.Document, resources Resources) diag.List {
	if d := newDocumentLayout(book, document, resources); d.prepare() && d.mode.checkFit() {
		return nil
	}
	_, diagnostics := BuildPages(book, document, resources)
	return diagnostics
}

// ComputePageLabels lays out document without painting it, and returns the function that Resources.FindPageLabel needs
// for its targets.
func ComputePageLabels(book *design.Book, document *doc.Document, resources Resources) func(*doc.Target) string {
	resources.FindPageLabel = nil
	d := newDocumentLayout(book, document, resources)
	if d.prepare() {
		d.mode.layout()
	}
	anchors, numbering := d.anchors, d.numbering
	return func(target *doc.Target) string {
		if resolved, ok := anchors.resolveTarget(target); ok && numbering != nil {
			return numbering.GetLabel(resolved.To.Page)
		}
		return ""
	}
}

// mode is what differs between a book, a screen and a deck of cards.
type mode interface {
	// collectChapters adds the chapters to the outline, and splitSequences divides them into page sequences.
	collectChapters()
	splitSequences() []*sequence
	// layout lays out all the sequences, and assigns their pages.
	layout()
	// checkFit reports whether the content meets its page limits.
	checkFit() bool
}

// documentLayout is the state of one document's layout. It is read-only while sequences are laid out.
type documentLayout struct {
	Resources
	book     *design.Book
	document *doc.Document
	print    design.Print
	mode     mode
	saveInk  bool
	// isForPrinter is set for the printer's files, and not for the readers' PDF of a book that has a printer.
	isForPrinter bool

	outline   *outline
	styles    *documentStyles
	anchors   *anchors
	sequences []*sequence
	// screen holds the pagination settings of a screen.
	screen screenSettings

	// coverPages precede the sequences. A nil page is blank. The first uncountedPages have no page number.
	coverPages     []*frame.Page
	uncountedPages int
	numbering      page.Numbering
	root           *frame.Element
	diagnostics    diag.List
}

func newDocumentLayout(book *design.Book, document *doc.Document, resources Resources) *documentLayout {
	d := &documentLayout{
		Resources: resources, book: book, document: document, print: *book.GetPrint(document), outline: newOutline(),
		root: &frame.Element{Role: frame.RoleDocument},
	}
	switch document.Layout {
	case doc.LayoutScreen:
		d.mode = screenLayout{d}
	case doc.LayoutCards:
		d.mode = &cardsLayout{documentLayout: d}
	default:
		d.mode = bookLayout{d}
	}
	return d
}

// prepare splits the document into page sequences. It returns false if they cannot be laid out.
func (d *documentLayout) prepare() bool {
	d.mode.collectChapters()
	d.setFontSize(d.print.FontSize)
	d.anchors = newAnchors(d)
	d.sequences = d.mode.splitSequences()
	for _, s := range d.sequences {
		d.checkContentArea(s)
		d.outline.addEntries(s, d.anchors)
	}
	d.anchors.addNodes(d.document)
	return !d.diagnostics.HasErrors()
}

func (d *documentLayout) build() (pages *frame.Document, diagnostics diag.List) {
	if d.prepare() {
		d.mode.layout()
		for _, s := range d.sequences {
			d.diagnostics.Add(s.result.diagnostics...)
		}
		if !d.diagnostics.HasErrors() {
			pages = paintDocument(d)
		}
	}
	if d.diagnostics.HasErrors() {
		pages = nil
	}
	return pages, append(d.diagnostics, d.styles.cascade.Diagnostics()...).Sorted()
}

// setFontSize computes the styles for a size of body text.
func (d *documentLayout) setFontSize(size float64) {
	d.print.FontSize = size
	medium := style.Medium{Print: d.print, Layout: d.document.Layout, SaveInk: d.saveInk, Fonts: d.Fonts}
	d.styles = computeDocumentStyles(style.New(d.book, medium), d.outline)
}
