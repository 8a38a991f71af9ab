// Package replaced implements the formatting contexts of replaced elements: images and plots.
package replaced

import (
	"cmp"
	"math"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// Fractions of the page height.
const (
	// maxAutoHeight leaves space for a chapter title above an image that has no size, and for a caption below it.
	maxAutoHeight = 0.72
	// minFillHeight is the least space that a .fill image takes.
	minFillHeight = 0.15
	// deferralCost is the cost of moving an image after the text that follows it.
	deferralCost = 0.02
)

const (
	// maxSideWidth is the fraction of its column that a side image takes, unless it has a size.
	maxSideWidth = 0.45
	// minLastScale is how far a chapter's last image may shrink to save a page.
	minLastScale = 0.6
)

// Image is the formatting context of a figure: an image and its caption. The box has the figure's style and the image's
// structure element.
type Image struct {
	Node *doc.Image
	// Style is that of the img element.
	Style *style.Style
	// Caption may be nil.
	Caption *box.Box
	// IsAboveOpener is set for the image that starts a chapter. It spans the columns, and is never deferred.
	IsAboveOpener bool
	// Fonts render any text in the image of shape-outside.
	Fonts *font.Set
}

// computeSize returns the size of the image in the containing block c. It is the specified size, or else that of the
// file, reduced to fit.
func (image *Image) computeSize(b *box.Box, c box.Constraints) (width, height float64, warning *diag.Diagnostic) {
	base := asset.SizeContext{Width: c.Width, Height: cmp.Or(c.Height, c.Page.Height), Em: b.Style.Size}
	size, maxWidth, maxHeight, scale := image.getSpecifiedSize(b, base), c.Width, c.MaxHeight, 1.0
	if b.Style.Float != doc.AlignAuto {
		maxHeight = min(maxHeight, maxAutoHeight*c.Page.Height)
	} else if image.Caption != nil {
		maxHeight = max(c.Page.LineHeight, maxHeight-fragment.SumHeights(image.layoutCaption(c, c.X, c.Width, true)))
	}
	if size == (asset.Size{}) {
		if scale = cmp.Or(c.Page.ImageScale, 1); b.Style.ColumnSpan {
			size.Width = asset.Length{Value: 100, Unit: "%"}
		} else if b.Style.Float != doc.AlignAuto {
			maxWidth *= maxSideWidth
		}
		if !b.Style.ColumnSpan || image.IsAboveOpener || b.PenaltyBefore >= fragment.KeepWithPreviousPenalty {
			maxHeight = min(maxHeight, maxAutoHeight*c.Page.Height)
		}
	}
	if b.Style.Position == style.PositionAbsolute {
		maxWidth, maxHeight = c.Page.Paper.Width, c.Page.Paper.Height
	}
	specifiedWidth, height := image.resolveSize(b, size, base)
	width, height = asset.ShrinkToFit(specifiedWidth, height, maxWidth, maxHeight)
	if isPhysical := size.Width.Unit == "pt" ||
		size.Height.Unit == "pt"; isPhysical && specifiedWidth-width > design.Millimeter {
		warning = new(diag.Warnf(image.Node.Pos,
			"this image has a width of %.0f mm, but only %.0f mm fit, so the PDF shrinks it",
			specifiedWidth/design.Millimeter, width/design.Millimeter))
	}
	width, height = inline.ApplyMaxSize(width, height, image.Style, base)
	width, height = inline.ApplyMaxSize(width, height, b.Style, base)
	return scale * width, scale * height, warning
}

func (image *Image) getSpecifiedSize(b *box.Box, base asset.SizeContext) asset.Size {
	return cmp.Or(inline.GetSpecifiedSize(image.Node, image.Style, base),
		inline.GetSpecifiedSize(image.Node, b.Style, base))
}

// NeedsSpan implements box.Spanner.
func (image *Image) NeedsSpan(*box.Box, box.Constraints) bool { return image.IsAboveOpener }

// Measure implements box.FormattingContext.
func (image *Image) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	width, _, _ := image.computeSize(b, c)
	if image.getSpecifiedSize(b, asset.SizeContext{Width: c.Width, Height: c.Page.Height, Em: 1}).Width.Unit == "%" {
		return box.IntrinsicWidths{Max: width} // As in CSS, an image with a percentage width is compressible.
	}
	return box.IntrinsicWidths{Min: min(width, box.MinTextWidth*b.Style.Size), Max: width}
}

// Layout implements box.FormattingContext.
func (image *Image) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	node, canDefer := image.Node, c.IsRootFlow && !c.Page.IsDense && !image.IsAboveOpener
	var fragments []*fragment.Fragment
	switch {
	case node.Has(doc.ClassFill):
		return image.layoutFill(b, c)
	case canDefer && (node.Has(doc.ClassSpread) || node.Has(doc.ClassFullPage)):
		fragments = image.layoutFullPages(b, c)
	default:
		fragments = image.layoutInFlow(b, c)
		canDefer = canDefer && len(fragments) == 1 && !node.Has(doc.ClassKeep)
	}
	if canDefer {
		fragment.MakeDeferrable(fragments, deferralCost*c.Page.Height)
	}
	return fragments
}

// layoutInFlow returns the image and its caption, as one fragment if they fit in a column.
func (image *Image) layoutInFlow(b *box.Box, c box.Constraints) []*fragment.Fragment {
	width, height, warning := image.computeSize(b, c)
	x, available := c.X, c.Width
	if c.IsItem {
		x, available = c.Item.X, c.Item.Width
		width, height = asset.ShrinkToFit(width, height, available, height)
	}
	caption := image.layoutCaption(c, x, available, false)
	captionHeight := fragment.SumHeights(caption)
	if len(caption) > 0 {
		captionHeight += caption[0].SpaceBefore
	}
	if c.IsItem && c.Item.Height > captionHeight &&
		(image.Style.ObjectFit != style.ObjectFitUnset || b.Origin == fragment.Paper) {
		width, height = available, c.Item.Height-captionHeight
	} else {
		image = image.withFlowDefaults(b)
	}
	dx, dy := b.ComputeRelativeOffset(c)
	stretched := image.withDefaultFit(width / height)
	draw := func(scale float64) fragment.Content {
		bounds := frame.Box{X: x + dx, Y: dy, Width: scale * width, Height: scale * height}
		bounds.X += (available - bounds.Width) * float64(cmp.Or(b.Style.Float, doc.AlignCenter)-doc.AlignLeft) / 2
		return stretched.draw(b, bounds)
	}
	first := &fragment.Fragment{Content: draw(1), Height: height}
	if warning != nil {
		first.Items = append(first.Items, fragment.Marker{Value: *warning})
	}
	if height+captionHeight > c.MaxHeight+0.01 {
		return append([]*fragment.Fragment{first}, caption...)
	}
	joined := fragment.Join(append([]*fragment.Fragment{first}, caption...))
	joined.Baseline = 0
	if c.IsRootFlow && !image.Node.Has(doc.ClassKeep) &&
		image.getSpecifiedSize(b, asset.SizeContext{Width: 1, Height: 1, Em: 1}) == (asset.Size{}) {
		joined.Flexible = &fragment.Flexible{MinHeight: minLastScale*height + captionHeight}
		joined.Flexible.Layout = func(total float64) fragment.Content {
			return joinWithCaption(draw((total-captionHeight)/height), total-captionHeight, caption)
		}
	}
	return []*fragment.Fragment{joined}
}

// withDefaultFit returns image with object-fit: fill, as in CSS, if it has no object-fit and ratio is not its own
// aspect ratio.
func (image *Image) withDefaultFit(ratio float64) *Image {
	width, height := image.Node.Asset.Size()
	if image.Style.ObjectFit != style.ObjectFitUnset || math.Abs(ratio*height/width-1) < fragment.Epsilon {
		return image
	}
	stretched := *image
	stretched.Style = new(*image.Style)
	stretched.Style.ObjectFit = style.ObjectFitFill
	return &stretched
}

// layoutFill returns an image that covers the width of c, and whatever height its page has left.
func (image *Image) layoutFill(b *box.Box, c box.Constraints) []*fragment.Fragment {
	bounds := frame.Box{X: c.X, Width: c.Width, Height: minFillHeight * c.Page.Height}
	if c.IsItem {
		bounds.X, bounds.Width = c.Item.X, c.Item.Width
	}
	caption := image.layoutCaption(c, bounds.X, bounds.Width, false)
	captionHeight := fragment.Join(append([]*fragment.Fragment{{}}, caption...)).Height
	bounds.Height = max(bounds.Height, c.Item.Height-captionHeight)
	painted, _ := fragment.SplitPainted(image.draw(b, bounds).Items) // The crop is not known yet.
	f := fragment.Join(append([]*fragment.Fragment{{Content: fragment.Content{Items: painted}, Height: bounds.Height}},
		caption...))
	f.Baseline, f.Flexible = 0, &fragment.Flexible{Grows: true, Layout: func(total float64) fragment.Content {
		bounds := bounds
		bounds.Height = total - captionHeight
		return joinWithCaption(image.draw(b, bounds), bounds.Height, caption)
	}}
	return []*fragment.Fragment{f}
}

// joinWithCaption returns content, which is height tall, with the painted items of caption below it.
func joinWithCaption(content fragment.Content, height float64, caption []*fragment.Fragment) fragment.Content {
	painted, _ := fragment.SplitPainted(fragment.Join(append([]*fragment.Fragment{{Height: height}}, caption...)).Items)
	return fragment.Content{Items: slices.Concat(content.Items, painted)}
}

// layoutCaption lays out the caption between x and x+width, below the image. With includesMargin, the first fragment is
// its top margin.
func (image *Image) layoutCaption(c box.Constraints, x, width float64, includesMargin bool) []*fragment.Fragment {
	if image.Caption == nil {
		return nil
	}
	c = c.Isolate()
	c.X, c.Width = x, width
	fragments := image.Caption.Layout(c)
	if len(fragments) == 0 {
		return nil
	}
	fragments[0].SpaceBefore = image.Caption.ComputeMargin(style.Top, width).Height()
	if fragments[0].Penalty = fragment.KeepWithPreviousPenalty; includesMargin {
		return slices.Insert(fragments, 0, &fragment.Fragment{})
	}
	return fragments
}

// draw returns the image in the border box bounds, with a warning if that crops it.
func (image *Image) draw(b *box.Box, bounds frame.Box) fragment.Content {
	node := image.Node
	items := image.Style.DrawImage(frame.Image{Box: bounds, Asset: node.Asset, Pos: node.Pos, Element: b.Element})
	return fragment.Content{Items: append(items, image.reportCrop(bounds)...)}
}

// reportCrop returns a warning if covering bounds crops the image, and the author has not chosen how.
func (image *Image) reportCrop(bounds frame.Box) []frame.Item {
	const maxSilentCrop = 0.05
	width, height := image.Node.Asset.Size()
	ratio := bounds.Width / bounds.Height * height / width
	cropped, sides := 1-1/ratio, "top and bottom"
	if ratio < 1 {
		cropped, sides = 1-ratio, "sides"
	}
	if !(cropped > maxSilentCrop) || image.Style.ObjectFit != style.ObjectFitUnset || image.Style.HasObjectPosition() {
		return nil
	}
	return []frame.Item{fragment.Marker{Value: diag.Warnf(image.Node.Pos,
		"the PDF crops %.0f%% of this image, from its %s; add fit=contain to show all of it, fit=cover to accept "+
			"the crop, "+
			"or set object-position to choose the part that is kept", 100*cropped, sides)}}
}

// ComputeShape implements block.Shaper.
func (image *Image) ComputeShape(b *box.Box, c box.Constraints, bounds frame.Box) frame.Outline {
	s, imageBounds := b.Style, bounds
	width, height, _ := image.computeSize(b, c)
	imageBounds.Width, imageBounds.Height = asset.ShrinkToFit(width, height, bounds.Width, height)
	outline := s.ShapeOutside.Outline(imageBounds)
	if file := s.ShapeOutside.Image.File; file != nil {
		outline = traceOutline(file, s.ShapeImageThreshold, image.Fonts).Transform(frame.MapUnitSquare(imageBounds))
	}
	if len(outline) == 0 {
		return nil
	}
	if caption := style.InsetSides(bounds,
		[4]float64{style.Top: imageBounds.Height}); caption.Height > fragment.Epsilon {
		outline = append(outline, caption.Outline()...)
	}
	return outline
}
