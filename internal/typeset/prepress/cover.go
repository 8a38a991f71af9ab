package prepress

import (
	"math"
	"slices"

	"github.com/boombuler/barcode/ean"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

const inch = 72.0

// coverGeometry holds the areas of a wraparound cover, without its bleed or wrap.
type coverGeometry struct {
	sheet, back, spine, front frame.Box
	// barcode is empty if the cover has none.
	barcode frame.Box
}

// computeSpine returns the spine's width, and whether that is known rather than estimated.
func (j *job) computeSpine(pageCount int) (width float64, isKnown bool) {
	const typicalPagesPerInch = 444
	switch {
	case j.HasExplicitSpine:
		return j.Spine, true
	case j.printer.SpinePerPage > 0:
		return math.Round((j.printer.SpineBase+float64(pageCount)*j.printer.SpinePerPage)/inch*1000) / 1000 * inch, true
	}
	return float64(pageCount) / typicalPagesPerInch * inch, false
}

func (j *job) computeCoverGeometry(spineWidth float64) (g coverGeometry) {
	const barcodeWidth, barcodeHeight = 2 * inch, 1.2 * inch
	p := j.printer
	g.back = frame.Box{Width: j.Width, Height: j.Height}
	g.spine = frame.Box{X: j.Width + p.Hinge, Width: spineWidth, Height: j.Height}
	g.front = frame.Box{X: j.Width + 2*p.Hinge + spineWidth, Width: j.Width, Height: j.Height}
	g.sheet = g.back.Union(g.front)
	barcodeX := j.Width - p.BarcodeMargin - barcodeWidth
	if j.Interior.RightToLeft {
		g.back, g.front, barcodeX = g.front, g.back, g.front.X+p.BarcodeMargin
	}
	if p.ISBN != "" || p.NeedsBarcodeBox {
		g.barcode = frame.Box{
			X: barcodeX, Y: j.Height - p.BarcodeMargin - barcodeHeight, Width: barcodeWidth, Height: barcodeHeight,
		}
	}
	return g
}

// composeCover returns the back, the spine and the front on one page, without the barcode.
func (j *job) composeCover(g coverGeometry, bleed float64, hasSpineText bool) *frame.Page {
	sheet := &frame.Page{Width: g.sheet.Width, Height: g.sheet.Height}
	place := func(page *frame.Page, area frame.Box) {
		// A side extends over its hinge, but not into the spine.
		clip := frame.Box{X: -bleed, Y: -bleed, Width: j.Width + bleed + j.printer.Hinge, Height: j.Height + 2*bleed}
		if area.X > 0 {
			clip.X = -j.printer.Hinge
		}
		sheet.Items = append(sheet.Items, page.ClipAndTranslate(clip, area.X, 0)...)
	}
	if art := j.printer.CoverSpread; art != nil {
		paper := expandBox(g.sheet, bleed)
		scale := max(paper.Width/float64(art.Width), paper.Height/float64(art.Height))
		box := frame.Box{Width: scale * float64(art.Width), Height: scale * float64(art.Height)}
		box.X, box.Y = (g.sheet.Width-box.Width)/2, (g.sheet.Height-box.Height)/2
		sheet.Items = []frame.Item{frame.Image{Box: box, Asset: art, Pos: j.printer.CoverSpreadPos}}
		if j.HasBackCoverText {
			isBackground := func(item frame.Item) bool {
				return contains(frame.ComputeBounds([]frame.Item{item}), frame.Box{Width: j.Width, Height: j.Height})
			}
			place(&frame.Page{Items: slices.DeleteFunc(slices.Clone(j.Back.Items), isBackground)}, g.back)
		}
		return sheet
	}
	place(j.Back, g.back)
	place(j.Front, g.front)
	if g.spine.Width > 0 {
		items, diagnostics := j.DrawSpine(frame.Box{X: g.spine.X, Y: -bleed, Width: g.spine.Width,
			Height: j.Height + 2*bleed}, hasSpineText)
		sheet.Items, j.diagnostics = append(sheet.Items, items...), append(j.diagnostics, diagnostics...)
	}
	return sheet
}

// drawBarcode returns a white box with the EAN-13 symbol of isbn, unless that is "".
func drawBarcode(box frame.Box, isbn string, fonts *font.Set) []frame.Item {
	const moduleWidth, textSize, digitModules = 0.33 * design.Millimeter, 9, 7 // The module is at its nominal size.
	items := []frame.Item{frame.Rect{Box: box, Style: frame.NewFill(white)}}
	symbol, err := ean.Encode(isbn)
	if err != nil { // Only "" is invalid, as book.toml has been validated.
		return items
	}
	moduleCount := symbol.Bounds().Dx()
	left, top, bottom := box.X+(box.Width-float64(moduleCount)*moduleWidth)/2, box.Y+18, box.Y+box.Height-15
	var bars frame.Outline
	for start, end := 0, 1; start < moduleCount; start, end = end, end+1 {
		for end < moduleCount && symbol.At(end, 0) == symbol.At(start, 0) {
			end++
		}
		bar := frame.Box{
			X: left + float64(start)*moduleWidth, Y: top, Width: float64(end-start) * moduleWidth, Height: bottom - top,
		}
		if isGuard := start < 3 || start >= 45 && start < 50 || start >= 92; isGuard {
			bar.Height += 5 * moduleWidth
		}
		if red, _, _, _ := symbol.At(start, 0).RGBA(); red == 0 {
			bars = append(bars, bar.Outline()...)
		}
	}
	items = append(items, frame.Shape{Outline: bars, Fill: frame.Solid{}})
	face := fonts.Font(font.Spec{Family: string(design.Sans)})
	addText := func(text string, centerX, baseline float64) {
		template := frame.Text{X: centerX - face.Width(text, textSize)/2, Y: baseline, Size: textSize}
		for _, run := range template.ShapeLine(face, text) {
			items = append(items, run)
		}
	}
	addText("ISBN "+isbn, box.X+box.Width/2, top-4)
	for i, digit := range isbn {
		// The first digit is left of the symbol, and the center guard follows the seventh.
		modules := -4.5
		if i > 0 {
			modules = 3 + float64((i-1)*digitModules+(i-1)/6*5) + digitModules/2.0
		}
		addText(string(digit), left+modules*moduleWidth, bottom+textSize-1)
	}
	return items
}
