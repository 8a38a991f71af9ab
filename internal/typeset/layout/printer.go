package layout

import (
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/page"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// pagesPerCover counts the outside and the inside of each cover of a printed book.
const pagesPerCover = 2

// PrinterLayout is a document laid out for a printer, with the printer's bleed on every side of each page.
type PrinterLayout struct {
	// Interior has the pages between the covers, all in the book's orientation.
	Interior    *frame.Document
	Front, Back *frame.Page
	// DrawSpine returns the background of the spine at bounds and, if hasText is set, its text.
	DrawSpine func(bounds frame.Box, hasText bool) ([]frame.Item, diag.List)
}

// BuildForPrinter lays out a document that names a printer. The page breaks and numbers are those of BuildPages.
func BuildForPrinter(book *design.Book, document *doc.Document, resources Resources) (*PrinterLayout, diag.List) {
	d := newDocumentLayout(book, document, resources)
	d.isForPrinter, d.print.Bleed, d.print.Cover = true, d.print.Printer.Bleed, design.Always
	interior, diagnostics := d.build()
	if interior == nil {
		return nil, diagnostics
	}
	pages := interior.Pages
	for i := range pages {
		pages[i] = pages[i].RotateToSize(d.print.Width, d.print.Height)
	}
	interior.Pages = pages[pagesPerCover : len(pages)-pagesPerCover]
	return &PrinterLayout{interior, pages[0], pages[len(pages)-1], d.drawSpine}, diagnostics
}

// drawSpine fills bounds and, if hasText is set, writes the title and the author on it from top to bottom.
func (d *documentLayout) drawSpine(bounds frame.Box, hasText bool) ([]frame.Item, diag.List) {
	const foldClearance, maxTextHeight = 4.5, 0.6 // points, and a fraction of the spine's width
	s := d.styles.cascade.Body.ComputeChild(style.Element{Tag: "div", Classes: "spine"})
	items := s.Draw(bounds)
	if !hasText || bounds.Width <= 2*foldClearance {
		return items, nil
	}
	area, _ := d.styles.computePage(&sequence{pageName: page.CoverName})
	layouter, margin := d.newBuilder(area, tree.Parent{}).Layouter, d.print.Printer.ComputeMinMargins().Top
	line := frame.Box{X: margin, Width: d.print.Height - 2*margin}
	styles := s.ComputeChildren([]style.Element{{Tag: "p", Classes: "title"}, {Tag: "p", Classes: "author"}})
	texts := []string{d.book.FullTitle(d.document), strings.TrimSpace(d.book.Author)}
	scale, length := 1.0, 2*styles[0].Size
	for i, textStyle := range styles {
		if textStyle.Hidden {
			texts[i] = ""
		}
		_, width := layouter.NewPlainParagraph(texts[i], textStyle.TextStyle).Measure()
		length, scale = length+width,
			min(scale, min(bounds.Width-2*foldClearance, maxTextHeight*bounds.Width)/textStyle.Size)
	}
	group := frame.Group{Transform: frame.Matrix{B: 1, C: -1, E: bounds.X + bounds.Width/2}}
	for i, align := range [2]doc.Align{doc.AlignLeft, doc.AlignRight} {
		if texts[1] == "" {
			align = doc.AlignCenter
		}
		textStyle := styles[i].TextStyle
		textStyle.Size *= min(scale, line.Width/length)
		line.Y = 0.33 * textStyle.Size
		group.Items = append(group.Items, page.DrawLine(layouter, texts[i], textStyle, align, line, line.Width)...)
	}
	return append(items, group), layouter.Diagnostics
}
