package replaced

import (
	"image"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
	"rulebook/internal/typeset/svgrender"
)

// traceSize is the width and height in pixels at which an image's alpha channel is sampled.
const traceSize = 128

// traceOutline returns rectangles in the unit square that cover the pixels of file whose alpha exceeds threshold, one
// for each row. It returns nil if file cannot be rendered, which is reported where it is painted.
func traceOutline(file *doc.Asset, threshold float64, fonts *font.Set) (outline frame.Outline) {
	item := frame.Image{Box: frame.Box{Width: traceSize, Height: traceSize}, Asset: file}
	document := &frame.Document{Pages: []*frame.Page{{Width: traceSize, Height: traceSize, Items: []frame.Item{item}}}}
	svgrender.RenderAll(document, fonts, diag.Pos{}, nil)
	pixels := image.NewRGBA(image.Rect(0, 0, traceSize, traceSize))
	if raster.NewRenderer(document).Paint(pixels, document.Pages[0].Items, frame.Matrix{}) != nil {
		return nil
	}
	for y := range traceSize {
		left, right := traceSize, 0
		for x := range traceSize {
			if float64(pixels.RGBAAt(x, y).A) > 0xff*threshold {
				left, right = min(left, x), x+1
			}
		}
		if left < right {
			outline = append(outline, frame.Box{X: float64(left), Y: float64(y), Width: float64(right - left),
				Height: 1}.Outline()...)
		}
	}
	return outline.Transform(frame.Scale(1.0/traceSize, 1.0/traceSize))
}
