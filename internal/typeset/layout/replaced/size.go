package replaced

import (
	"cmp"

	"rulebook/internal/project/asset"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/style"
)

// resolveSize returns the border box of the image for the specified size. If a side is auto, it follows from
// aspect-ratio, or else from the file's aspect ratio inside the borders and padding.
func (image *Image) resolveSize(b *box.Box, size asset.Size, base asset.SizeContext) (width, height float64) {
	width, height = size.Resolve(base, image.Node.Asset)
	hasWidth, hasHeight := size.Width != asset.Length{}, size.Height != asset.Length{}
	edges := image.Style.ComputeEdges(base.Width)
	horizontal, vertical := edges[style.Left]+edges[style.Right], edges[style.Top]+edges[style.Bottom]
	switch ratio := cmp.Or(image.Style.AspectRatio, b.Style.AspectRatio); {
	case hasWidth && hasHeight && image.Style.ObjectFit != style.ObjectFitUnset:
		return size.Width.ToPoints(base.Width, base.Em), size.Height.ToPoints(base.Height, base.Em)
	case hasWidth && hasHeight, horizontal+vertical == 0 && ratio == 0:
		return width, height
	case hasHeight && ratio > 0:
		return height * ratio, height
	case ratio > 0:
		return width, width / ratio
	case hasHeight:
		return max(0, height-vertical)*width/height + horizontal, height
	case hasWidth:
		return width, max(0, width-horizontal)*height/width + vertical
	}
	return width + horizontal, height + vertical
}

// withFlowDefaults returns image with the object-fit that applies in the flow unless one is declared: an image whose
// width and height are both specified is stretched, as in a browser, and any other is shown completely.
func (image *Image) withFlowDefaults(b *box.Box) *Image {
	size := image.getSpecifiedSize(b, asset.SizeContext{Width: 1, Height: 1, Em: 1})
	isStretched := size.Width != asset.Length{} && size.Height != asset.Length{} ||
		image.Style.AspectRatio+b.Style.AspectRatio > 0
	if image.Style.ObjectFit != style.ObjectFitUnset || !isStretched && image.Style.ComputeEdges(1) == [4]float64{} {
		return image
	}
	result := *image
	result.Style = new(*image.Style)
	if result.Style.ObjectFit = style.ObjectFitContain; isStretched && !image.Node.Asset.IsSVG() {
		result.Style.ObjectFit = style.ObjectFitFill
	}
	return &result
}
