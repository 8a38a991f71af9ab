package inline

import (
	"cmp"
	"math"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

// objectReplacement is the placeholder of an image. Lines may break on either side of it.
const objectReplacement = "\uFFFC"

// GetSpecifiedSize returns the size in the attributes of image, or else that in its style s.
func GetSpecifiedSize(image *doc.Image, s *style.Style, base asset.SizeContext) asset.Size {
	if size, _ := asset.ParseSize(image); size != (asset.Size{}) {
		return size
	}
	convert := func(length style.Length, percentBase float64) asset.Length {
		if length.Resolve(percentBase) <= 0 {
			return asset.Length{}
		}
		return asset.Length{Value: length.Resolve(percentBase) / base.Em, Unit: "em"}
	}
	return asset.Size{Width: convert(s.Width, base.Width), Height: convert(s.Height, base.Height)}
}

// ApplyMaxSize scales width and height down to the max-width and max-height of s.
func ApplyMaxSize(width, height float64, s *style.Style, base asset.SizeContext) (float64, float64) {
	maxWidth, maxHeight := s.MaxWidth.Resolve(base.Width), s.MaxHeight.Resolve(base.Height)
	return asset.ShrinkToFit(width, height, cmp.Or(maxWidth, width), cmp.Or(maxHeight, height))
}

// addImage adds image or, if it is remote, a link with its description.
func (f *flattener) addImage(image *doc.Image, parent *style.Style, current spanStyle) {
	if image.Asset != nil {
		f.addPlaceholder(objectReplacement, span{spanStyle: current, image: image})
		return
	}
	description := image.Alt
	if len(description) == 0 {
		description = []doc.Inline{&doc.Text{Value: image.URL, Pos: image.Pos}}
	}
	emphasis := &doc.Styled{Format: doc.Emphasis, Inlines: description}
	link := &doc.Link{Pos: image.Pos, URL: image.URL, Inlines: []doc.Inline{emphasis}}
	f.addLink(link, image, parent.ComputeChild(style.InlineElement(link)), parent, current)
}

func (p *Paragraph) getImageStyle(image *doc.Image) *style.Style {
	return p.style.Owner.ComputeChild(style.InlineElement(image))
}

// computeImageSize returns the size of an inline image. One among words that has no size is no taller than the line.
func (m *measurer) computeImageSize(image *doc.Image) (width, height float64) {
	maxHeight := m.layouter.MaxImageHeight
	base := asset.SizeContext{Width: m.maxWidth, Height: maxHeight, Em: m.style.Size}
	if math.IsInf(m.maxWidth, 1) {
		base.Width = 0 // A percentage does not contribute to the intrinsic width.
	}
	s := m.getImageStyle(image)
	size := GetSpecifiedSize(image, s, base)
	switch {
	case size == asset.Size{} && image.InlineWithText:
		maxHeight = m.style.LineHeight()
	case size == asset.Size{}:
		maxHeight /= 2
	}
	width, height = size.Resolve(base, image.Asset)
	width, height = ApplyMaxSize(width, height, s, base)
	return asset.ShrinkToFit(width, height, m.maxWidth, maxHeight)
}

// computeImageDescent returns how far an image extends below the baseline. It is centered on the capital letters as far
// as the line's descent allows, so that an icon does not change the line height.
func (p *Paragraph) computeImageDescent(height float64) float64 {
	baseline := p.style.Baseline()
	return min(max((height-capHeight*p.style.Size)/2, height-baseline), p.style.LineHeight()-baseline)
}

// drawImage draws image at x on baseline.
func (m *measurer) drawImage(image *doc.Image, x, baseline float64, parent *frame.Element) []frame.Item {
	width, height := m.computeImageSize(image)
	bounds := frame.Box{X: x, Y: baseline + m.computeImageDescent(height) - height, Width: width, Height: height}
	item := frame.Image{
		Box: bounds, Asset: image.Asset, Pos: image.Pos, Element: m.layouter.GetImageElement(parent, image),
	}
	if s := m.getImageStyle(image); s.HasEffects() || s.ObjectFit != style.ObjectFitUnset {
		return s.DrawImage(item)
	}
	return []frame.Item{item}
}
