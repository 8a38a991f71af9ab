package pdf

import (
	"slices"

	"rulebook/internal/typeset/frame"
)

// imposedSheet is a page of the file. It holds one page of the document, or two in a booklet.
type imposedSheet struct {
	// width and height are the trimmed size.
	width, height         float64
	bleedLeft, bleedRight float64
	// pages are indexes of the document's pages, in ascending order.
	pages []int
}

// pagePlacement is the position of a document page on its sheet.
type pagePlacement struct {
	sheet int
	// left and top are the page's corner in PDF's coordinates, which start at
	// the bottom left of the bleed.
	left, top float64
	// clip is the part of the sheet that the page may paint, as x, y, width and
	// height, or nil for all of it.
	clip []float64
}

func (s pagePlacement) convertX(x float64) float64 { return s.left + x }
func (s pagePlacement) convertY(y float64) float64 { return s.top - y }

// convertBox returns box as a PDF rectangle: left, bottom, right and top.
func (s pagePlacement) convertBox(box frame.Box) []float64 {
	return []float64{s.convertX(box.X), s.convertY(box.Y + box.Height), s.convertX(box.X + box.Width),
		s.convertY(box.Y)}
}

// imposition arranges a document's pages on sheets.
type imposition struct {
	sheets []imposedSheet
	// placements has an entry for each page of the document.
	placements []pagePlacement
	booklet    bool
}

// imposeSingly places each page on its own sheet.
func imposeSingly(d *frame.Document, omitsInsideBleed bool) imposition {
	var m imposition
	for i, page := range d.Pages {
		sheet := imposedSheet{page.Width, page.Height, d.Bleed, d.Bleed, []int{i}}
		if isBoundOnLeft := (i%2 == 0) != d.RightToLeft; omitsInsideBleed && isBoundOnLeft {
			sheet.bleedLeft = 0
		} else if omitsInsideBleed {
			sheet.bleedRight = 0
		}
		m.sheets = append(m.sheets, sheet)
		m.placements = append(m.placements, pagePlacement{sheet: i, left: sheet.bleedLeft, top: d.Bleed + page.Height})
	}
	return m
}

// imposeBooklet pairs the pages for saddle stitching. Blank pages at the end bring the page count to a multiple of
// four.
func imposeBooklet(d *frame.Document) imposition {
	var width, height float64
	for _, page := range d.Pages {
		width, height = max(width, page.Width), max(height, page.Height)
	}
	padded := (len(d.Pages) + 3) / 4 * 4
	m := imposition{placements: make([]pagePlacement, len(d.Pages)), booklet: true}
	for i := range padded / 2 {
		pages := slices.DeleteFunc([]int{i, padded - 1 - i}, func(page int) bool { return page >= len(d.Pages) })
		m.sheets = append(m.sheets, imposedSheet{2 * width, height, d.Bleed, d.Bleed, pages})
		for _, page := range pages {
			// A page's bleed must not cross the fold. The first page is on the side
			// away from the binding.
			side := float64(1 - page%2)
			if d.RightToLeft {
				side = 1 - side
			}
			clip := []float64{side * (d.Bleed + width), 0, d.Bleed + width, height + 2*d.Bleed}
			m.placements[page] = pagePlacement{sheet: i, left: d.Bleed + side*width, top: d.Bleed + height, clip: clip}
		}
	}
	return m
}
