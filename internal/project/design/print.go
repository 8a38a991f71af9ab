package design

import (
	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// Millimeter is one millimeter in points, the unit of every length in this package.
const Millimeter = 72 / 25.4

// Margins surround the text. Inner is the left margin unless pages are mirrored.
type Margins struct{ Top, Bottom, Inner, Outer float64 }

// Inclusion specifies when a document gets a page of front matter.
type Inclusion uint8

// The values of Inclusion. IfLong omits the page from a short document.
const (
	Never Inclusion = iota
	IfLong
	Always
)

// Applies reports whether a document gets the page.
func (w Inclusion) Applies(isLong bool) bool { return w == Always || w == IfLong && isLong }

// Print holds the page settings of one document. Every field is resolved: layout applies no defaults.
type Print struct {
	// Width and Height are the trimmed page, already turned for landscape.
	Width, Height float64
	Margins       Margins
	// HasExplicitMargins is set if book.toml gives any, and Mirror if left and right pages differ.
	HasExplicitMargins, Mirror bool
	// HasExplicitInnerMargin is set if book.toml gives Margins.Inner.
	HasExplicitInnerMargin bool
	Bleed                  float64
	Columns                int
	// FontSize is the size of body text; for a screen, the largest to try.
	FontSize float64
	// HeadingScale and TableScale multiply the style's sizes for headings and tables.
	HeadingScale, TableScale float64
	Justify                  bool
	// Hyphenation holds Liang patterns, undecoded, or is nil.
	Hyphenation     *File
	Cover, Contents Inclusion
	// TitlePage is the page after the cover. With IfLong it is added when the cover may lack the title.
	TitlePage Inclusion
	// ContentsDepth is how many levels of headings the contents list; 0 leaves that to each format.
	ContentsDepth int
	// Opening is the default class for where a chapter starts, or "".
	Opening string
	// PageReferences makes a link within the document print its page.
	PageReferences bool
	// Panels is the most pages that a screen may take; 0 means any number.
	Panels    int
	PanelsPos diag.Pos
	Tagged    bool
	// Booklet also writes <doc>-booklet.pdf, imposed for saddle stitching.
	Booklet bool
	// InkSaver also writes <doc>-ink-saver.pdf, without fills or color.
	InkSaver bool
	// Printer, if not nil, adds <doc>-interior.pdf and <doc>-cover.pdf.
	Printer    *Printer
	PrinterPos diag.Pos
	// Spine is the width of the cover's spine, if HasExplicitSpine is set.
	Spine            float64
	HasExplicitSpine bool
	// SheetWidth and SheetHeight are the paper size for imposed cards. Backs is set if the cards have backs.
	SheetWidth, SheetHeight float64
	Backs                   bool
	// Resolution is the author's choice of PixelsPerInch, or 0.
	Resolution float64
}

// The default maximum image resolutions, in DPI.
const (
	ScreenResolution = 150
	PrintResolution  = 600
)

// PixelsPerInch returns the DPI to which images are downscaled. It is PrintResolution with a bleed, a booklet or cards.
func (p *Print) PixelsPerInch() float64 {
	switch {
	case p.Resolution > 0:
		return p.Resolution
	case p.Bleed > 0 || p.Booklet || p.SheetWidth > 0:
		return PrintResolution
	}
	return ScreenResolution
}

// ComputeCardGrid returns how many cards fit on a sheet, allowing for their bleed and the crop marks.
func (p *Print) ComputeCardGrid() (columnCount, rowCount int) {
	const sheetMargin = 5 * Millimeter
	return int((p.SheetWidth - 2*sheetMargin) / (p.Width + 2*p.Bleed)),
		int((p.SheetHeight - 2*sheetMargin) / (p.Height + 2*p.Bleed))
}

// DefaultPrint is the A4 page of a document that sets nothing but its layout.
func DefaultPrint(layout doc.Layout) Print {
	const shortSide, longSide = 210 * Millimeter, 297 * Millimeter
	p := Print{FontSize: 10, HeadingScale: 1, TableScale: 1, Tagged: true}
	if layout == doc.LayoutScreen {
		const margin = 10 * Millimeter
		p.Width, p.Height, p.Columns = longSide, shortSide, 3
		p.Margins = Margins{Top: margin, Bottom: margin, Inner: margin, Outer: margin}
		return p
	}
	if layout == doc.LayoutCards {
		const margin = 3.2 * Millimeter
		p.Width, p.Height, p.Columns, p.FontSize, p.Backs = shortSide, longSide, 1, 8, true
		p.Margins = Margins{Top: margin, Bottom: margin, Inner: margin, Outer: margin}
		return p
	}
	p.Width, p.Height, p.Columns = shortSide, longSide, 2
	p.Margins = Margins{Top: 22 * Millimeter, Bottom: 20 * Millimeter, Inner: 18 * Millimeter, Outer: 18 * Millimeter}
	p.Cover, p.TitlePage, p.Contents, p.PageReferences = IfLong, IfLong, IfLong, true
	return p
}
