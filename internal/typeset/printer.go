package typeset

import (
	"maps"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout"
	"rulebook/internal/typeset/prepress"
	"rulebook/internal/typeset/svgrender"
)

// LayoutForPrinter returns the printer's files for document, which must name a printer. On failure it returns nil and
// an error diagnostic.
func (p *Typesetter) LayoutForPrinter(document *doc.Document) (*prepress.Output, diag.List) {
	book, pages, diagnostics := p.fitInsideMargin(document)
	if pages == nil {
		return nil, diagnostics
	}
	settings, resources := book.GetPrint(document), p.resources[document]
	if printer := *settings.Printer; printer.Bleed < prepress.GetCoverBleed(&printer) {
		printer.Bleed = prepress.GetCoverBleed(&printer)
		// It succeeded above.
		covers, _ := layout.BuildForPrinter(withPrinter(book, document, &printer), document, resources)
		pages.Front, pages.Back = covers.Front, covers.Back
	}
	output, findings := prepress.Prepare(prepress.Input{
		PrinterLayout: pages, Print: settings, Name: document.Name, ExactInks: book.Look.ExactInks,
		Fonts: resources.Fonts,
		HasBackCoverText: slices.ContainsFunc(document.Chapters, func(c *doc.Chapter) bool {
			return c.Has(doc.ClassBackCover)
		}),
		RenderVectorImages: func(d *frame.Document) diag.List {
			return svgrender.RenderAll(d, resources.Fonts, document.Pos, resources.Cache)
		},
	})
	return output, append(diagnostics, findings...)
}

// fitInsideMargin lays out document for its printer, again with a wider inside margin while its page count requires
// one.
// It returns the book with the final margin.
func (p *Typesetter) fitInsideMargin(document *doc.Document) (*design.Book, *layout.PrinterLayout, diag.List) {
	for book := p.book; ; {
		pages, diagnostics := layout.BuildForPrinter(book, document, p.resources[document])
		if pages == nil {
			return book, nil, diagnostics
		}
		printer := *book.GetPrint(document).Printer
		previous := printer.ComputeMinMargins()
		printer.InsideMargin = max(printer.InsideMargin,
			printer.GetInsideMargin(prepress.CountPages(pages.Interior, &printer)))
		if printer.ComputeMinMargins() == previous {
			// The margins are unchanged, and so is the hash.
			fitted := withPrinter(book, document, &printer)
			fitted.Hash = book.Hash
			return fitted, pages, diagnostics
		}
		book = withPrinter(book, document, &printer)
	}
}

// withPrinter returns a copy of book in which document has printer, and the inside margin that it requires.
func withPrinter(book *design.Book, document *doc.Document, printer *design.Printer) *design.Book {
	changed, settings := *book, *book.GetPrint(document)
	if settings.Printer = printer; !settings.HasExplicitInnerMargin {
		settings.Margins.Inner = max(settings.Margins.Inner, printer.ComputeMinMargins().Inner)
	}
	changed.Prints = maps.Clone(book.Prints)
	changed.Prints[document.Name] = &settings
	changed.Hash = memo.NewHasher().AddHash(book.Hash).AddFloat(printer.InsideMargin).AddFloat(printer.Bleed).Sum()
	return &changed
}
