package frame

import (
	"iter"
	"math"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// Image is a raster or SVG image, stretched over Box after its EXIF orientation is applied. A file embeds each image
// once.
type Image struct {
	Box
	Asset *doc.Asset
	// Pos is the source position of the reference to the image.
	Pos     diag.Pos
	Element *Element
}

// Translate implements Item.
func (i Image) Translate(dx, dy float64) Item {
	i.X, i.Y = i.X+dx, i.Y+dy
	return i
}

// VectorImage is reusable vector content. It is clipped to the rectangle from the origin to Width and Height.
type VectorImage struct {
	Width, Height float64
	Items         []Item
}

// PlacedImage is an Image with its printed size, after all transforms.
type PlacedImage struct {
	Image
	// PrintedWidth and PrintedHeight are in points.
	PrintedWidth, PrintedHeight float64
}

// PixelsPerInch returns the printed resolution, in the axis where it is lower. That of an SVG is infinite.
func (p PlacedImage) PixelsPerInch() float64 {
	if p.Asset.IsSVG() {
		return math.Inf(1)
	}
	return 72 * min(float64(p.Asset.Width)/p.PrintedWidth, float64(p.Asset.Height)/p.PrintedHeight)
}

// PlacedImages yields every image on page, including those in groups, patterns and SVGs. An image inside an SVG has the
// Pos of the SVG.
func (d *Document) PlacedImages(page *Page) iter.Seq[PlacedImage] {
	return func(yield func(PlacedImage) bool) { d.walkImages(page.Items, Matrix{}, diag.Pos{}, yield) }
}

func (d *Document) walkImages(items []Item, m Matrix, pos diag.Pos, yield func(PlacedImage) bool) bool {
	for _, item := range items {
		shouldContinue := true
		switch item := item.(type) {
		case Image:
			if item.Pos == (diag.Pos{}) {
				item.Pos = pos
			}
			toPage := MapUnitSquare(item.Box).Then(m)
			shouldContinue = yield(PlacedImage{item, math.Hypot(toPage.A, toPage.B), math.Hypot(toPage.C, toPage.D)})
			if vectorImage := d.VectorImages[item.Asset.Path]; shouldContinue && vectorImage != nil {
				shouldContinue = d.walkImages(vectorImage.Items,
					Scale(1/vectorImage.Width, 1/vectorImage.Height).Then(toPage), item.Pos, yield)
			}
		case Group:
			inner := item.Transform.Then(m)
			shouldContinue = d.walkImages(item.Items, inner, pos, yield) &&
				(item.Mask == nil || d.walkImages(item.Mask.Items, inner, pos, yield))
		case Shape:
			for _, paint := range [2]Paint{item.Fill, item.Stroke} {
				if pattern, ok := paint.(Pattern); ok && shouldContinue {
					shouldContinue = d.walkImages(pattern.Tile.Items, pattern.Transform.Then(m), pos, yield)
				}
			}
		}
		if !shouldContinue {
			return false
		}
	}
	return true
}
