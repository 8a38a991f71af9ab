package design

import (
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/colorspace"
)

const inch = 72.0

// ColorMode is the color space of a printer's files.
type ColorMode string

// The color modes.
const (
	RGB  ColorMode = "rgb"
	CMYK ColorMode = "cmyk"
	Gray ColorMode = "gray"
)

// Printer holds the requirements of a print-on-demand service, with a book's overrides and choices.
type Printer struct {
	Name string
	// IsPDFX selects PDF/X-1a:2001.
	IsPDFX bool
	// Color applies to the interior.
	Color ColorMode
	// ColorProfile is nil unless the book names one.
	ColorProfile *colorspace.Separation
	// InkLimit is the maximum total of the four inks, in percent.
	InkLimit float64
	// MinResolution is the minimum image resolution, in DPI.
	MinResolution float64

	Bleed float64
	// HasInsideBleed is set if an interior page bleeds at the binding too.
	HasInsideBleed bool
	// SafetyMargin is the minimum distance from text to the trim, and InsideMargin that to the binding, for the
	// document's page count. InsideMargins, in ascending order, gives it for any page count.
	SafetyMargin, InsideMargin float64
	InsideMargins              []InsideMargin
	RejectsUnsafeText          bool

	// MaxPages is 0 if there is no limit. The interior is padded to a multiple of PageMultiple.
	MinPages, MaxPages, PageMultiple int
	NeedsBlankLastPage               bool

	// The spine is SpineBase plus SpinePerPage for each page. SpinePerPage is 0 if the printer has no formula.
	SpinePerPage, SpineBase float64
	SpineTextMinPages       int
	// Wrap is the part of a hardcover's sheet that folds around each edge, and Hinge the gap on each side of its spine.
	IsHardcover bool
	Wrap, Hinge float64
	// CoverSpread, if not nil, is the art of the back, the spine and the front.
	CoverSpread    *doc.Asset
	CoverSpreadPos diag.Pos
	// ISBN has 13 digits, or is "". Without it, NeedsBarcodeBox leaves a white box for the printer's barcode.
	ISBN            string
	NeedsBarcodeBox bool
	// BarcodeMargin is the distance from that box to the spine and to the trim.
	BarcodeMargin float64
}

// InsideMargin is the minimum margin at the binding of a book of up to MaxPages pages.
type InsideMargin struct {
	MaxPages int
	Width    float64
}

// GetInsideMargin returns the minimum margin at the binding of a book of pageCount pages.
func (p *Printer) GetInsideMargin(pageCount int) float64 {
	width := p.SafetyMargin
	for _, margin := range p.InsideMargins {
		if width = margin.Width; pageCount <= margin.MaxPages {
			break
		}
	}
	return width
}

// ComputeMinMargins returns the minimum default margins. They include an allowance for hanging punctuation, and at the
// binding one for the curve of the page.
func (p *Printer) ComputeMinMargins() Margins {
	const allowance, bindingAllowance = 0.1 * inch, 0.2 * inch
	outer, inner := p.SafetyMargin+allowance, max(p.InsideMargin, p.SafetyMargin+bindingAllowance)+allowance
	return Margins{Top: outer, Bottom: outer, Inner: inner, Outer: outer}
}

// ComputePaddedCount returns the page count of an interior whose content has pageCount pages.
func (p *Printer) ComputePaddedCount(pageCount int, isLastBlank bool) int {
	if p.NeedsBlankLastPage && !isLastBlank {
		pageCount++
	}
	return (pageCount + p.PageMultiple - 1) / p.PageMultiple * p.PageMultiple
}
