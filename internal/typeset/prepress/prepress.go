// Package prepress turns laid-out pages into the interior and the cover that a printer requires, and checks them.
package prepress

import (
	"cmp"
	"fmt"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout"
	"rulebook/internal/typeset/raster"
)

// Input is a document that has been laid out for a printer.
type Input struct {
	// PrinterLayout's covers have a bleed of GetCoverBleed.
	*layout.PrinterLayout
	*design.Print
	Name string
	// HasBackCoverText is set if a chapter is on the back cover.
	HasBackCoverText bool
	ExactInks        map[design.Color]design.ExactInks
	Fonts            *font.Set
	// RenderVectorImages sets the VectorImages of a document.
	RenderVectorImages func(*frame.Document) diag.List
}

// File is the content of a PDF for the printer. It has no transparency.
type File struct {
	*frame.Document
	Color design.ColorMode
	// IsRejected is set if the file fails a requirement for which the printer would reject it.
	IsRejected bool
}

// Output holds the files for the printer, and the preflight report as plain text.
type Output struct {
	Interior, Cover File
	Report          string
}

type job struct {
	Input
	printer     *design.Printer
	report      []reportLine
	output      Output
	diagnostics diag.List
}

// GetCoverBleed returns how far the cover's art must extend beyond the trim.
func GetCoverBleed(printer *design.Printer) float64 { return max(printer.Bleed, printer.Wrap) }

// CountPages returns the page count of interior after it is padded for printer.
func CountPages(interior *frame.Document, printer *design.Printer) int {
	isLastBlank := len(interior.Pages) > 0 && len(interior.Pages[len(interior.Pages)-1].Items) == 0
	return printer.ComputePaddedCount(len(interior.Pages), isLastBlank)
}

// Prepare returns the printer's files, and a warning for each requirement that they do not meet.
func Prepare(input Input) (*Output, diag.List) {
	j := &job{Input: input, printer: input.Printer}
	interior := copyMetadata(input.Interior, j.printer.Bleed)
	for _, page := range input.Interior.Pages {
		interior.Pages = append(interior.Pages, &frame.Page{Width: page.Width, Height: page.Height, Items: page.Items})
	}
	for range CountPages(interior, j.printer) - len(interior.Pages) {
		interior.Pages = append(interior.Pages, &frame.Page{Width: j.Width, Height: j.Height})
	}
	spineWidth, isSpineKnown := j.computeSpine(len(interior.Pages))
	const minSpineTextWidth = 0.1 * inch
	hasSpineText := len(interior.Pages) >= j.printer.SpineTextMinPages && spineWidth >= minSpineTextWidth &&
		j.printer.CoverSpread == nil
	geometry, cover := j.computeCoverGeometry(spineWidth), copyMetadata(input.Interior, GetCoverBleed(j.printer))
	cover.Facing, cover.Pages = false, []*frame.Page{j.composeCover(geometry, cover.Bleed, hasSpineText)}
	j.output.Interior = File{Document: interior, Color: j.printer.Color}
	j.output.Cover = File{Document: cover, Color: j.getCoverColor()}
	j.diagnostics.Add(slices.Concat(j.RenderVectorImages(interior), j.RenderVectorImages(cover))...)

	j.checkPageCount()
	j.checkSpine(spineWidth, isSpineKnown, hasSpineText)
	j.checkSafeArea(geometry)
	j.checkResolution()
	j.checkCoverArt(geometry)
	j.checkColor()
	if sheet := cover.Pages[0]; getArea(geometry.barcode) > 0 {
		sheet.Items = append(sheet.Items, drawBarcode(geometry.barcode, j.printer.ISBN, j.Fonts)...)
	}
	j.reportFormat(j.flatten(j.output.Interior), j.flatten(j.output.Cover))
	j.output.Report = j.formatReport()
	return &j.output, j.diagnostics
}

// copyMetadata returns a document without pages, bookmarks or structure, which printers do not use.
func copyMetadata(d *frame.Document, bleed float64) *frame.Document {
	copied := *d
	copied.Pages, copied.Outline, copied.Root, copied.Bleed = nil, nil, &frame.Element{Role: frame.RoleDocument}, bleed
	return &copied
}

// getCoverColor keeps the cover of a black and white book in color, if the printer can be sent that.
func (j *job) getCoverColor() design.ColorMode {
	switch p := j.printer; {
	case p.Color != design.Gray:
		return p.Color
	case p.ColorProfile != nil:
		return design.CMYK
	case !p.IsPDFX:
		return design.RGB
	}
	return design.Gray
}

// flatten removes the links and transparency of file, and returns the indexes of the pages that got patches.
func (j *job) flatten(file File) []int {
	const minDPI = 300
	for _, page := range file.Pages {
		page.Items = mapItems(page.Items, prepareItem)
	}
	dpi := min(max(minDPI, j.printer.MinResolution, j.Resolution), design.PrintResolution)
	f := flattener{document: file.Document, renderer: raster.NewRenderer(file.Document), pixelsPerPoint: dpi / inch}
	if file.Color == design.CMYK {
		f.hasExactInks = func(color design.Color) bool {
			_, isExact := j.ExactInks[color]
			return color != white && (isExact || color.IsGray())
		}
	}
	patchedPages, err := f.flatten()
	if err != nil {
		j.diagnostics.Add(diag.From(j.PrinterPos, err))
	}
	return patchedPages
}

// mapItems applies change to items and to the items of their groups, and drops each nil result.
func mapItems(items []frame.Item, change func(frame.Item) frame.Item) (changed []frame.Item) {
	for _, item := range items {
		if group, ok := item.(frame.Group); ok {
			group.Items = mapItems(group.Items, change)
			item = group
		}
		if item = change(item); item != nil {
			changed = append(changed, item)
		}
	}
	return changed
}

// prepareItem drops a link or a form field. It gives each size of a high-resolution image its own asset: a PDF embeds
// an image once, scaled for its largest use, which would leave a smaller use above the maximum resolution.
func prepareItem(item frame.Item) frame.Item {
	switch item := item.(type) {
	case frame.Link, frame.Field:
		return nil
	case frame.Image:
		a := item.Asset
		dpi := inch * max(float64(a.Width)/cmp.Or(item.Width, 1), float64(a.Height)/cmp.Or(item.Height, 1))
		if !a.IsSVG() && dpi > design.PrintResolution {
			item.Asset = new(*a)
			item.Asset.Path += fmt.Sprintf("#%.2fx%.2f", item.Width, item.Height)
		}
		return item
	}
	return item
}
