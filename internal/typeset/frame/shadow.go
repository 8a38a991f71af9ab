package frame

import (
	"math"
	"slices"

	"rulebook/internal/typeset/font"
)

// TextShadow is a copy of a run's glyphs, offset by X and Y and blurred, that is painted behind the run.
type TextShadow struct {
	X, Y, Blur float64
	Solid
}

// TextShadows lists shadows from front to back.
type TextShadows []TextShadow

// BlurLayer is one of the copies of a shape that together approximate a Gaussian blur of it.
type BlurLayer struct {
	// Outset is the distance by which the shape is enlarged. It may be negative.
	Outset       float64
	Transparency float64
}

// ComputeBlurLayers returns layers, the largest first, for a CSS blur radius. Where all of them overlap, their combined
// transparency is the given one.
func ComputeBlurLayers(radius, transparency float64) []BlurLayer {
	if radius == 0 {
		return []BlurLayer{{Transparency: transparency}}
	}
	const layerCount = 16
	layers, previous := make([]BlurLayer, layerCount), 1.0
	step := 2 * radius / layerCount
	for i := range layers {
		// combined is the transparency between this layer's edge and the next, for a blur with σ = radius/2.
		outset, combined := radius-(float64(i)+0.5)*step, transparency
		if i < layerCount-1 {
			combined = 1 - (1-transparency)*math.Erfc(math.Sqrt2*(outset-step/2)/radius)/2
		}
		layers[i], previous = BlurLayer{outset, combined / previous}, combined
	}
	return layers
}

// ShadowItems returns the run's shadows as groups of outlines, so that their text is not extracted a second time.
func (t Text) ShadowItems() (items []Item) {
	if t.Shadows == nil {
		return nil
	}
	outline, boldWidth := t.Outline(), 0.0
	if t.Face.SyntheticStyle().Bold {
		boldWidth = font.BoldStroke * t.Size
	}
	for _, shadow := range slices.Backward(*t.Shadows) {
		// A stroke cannot erode a glyph, so the layers that would lie inside its outline are merged into one. That
		// layer
		// is fainter for a blur that is wide relative to the stems.
		const stemWidth = 0.09 // in em
		coverage := math.Erf(stemWidth * t.Size / (math.Sqrt2 * shadow.Blur))
		layers := ComputeBlurLayers(shadow.Blur, 1-(1-shadow.Transparency)*math.Sqrt(coverage))
		inner := BlurLayer{Transparency: 1}
		for len(layers) > 0 && layers[len(layers)-1].Outset <= 0 {
			inner.Transparency *= layers[len(layers)-1].Transparency
			layers = layers[:len(layers)-1]
		}
		solid := Solid{Color: shadow.Color}
		for _, layer := range append(layers, inner) {
			stroke := StrokeStyle{Width: 2*layer.Outset + boldWidth, Join: RoundJoin}
			items = append(items, Group{
				Transform: Translate(shadow.X, shadow.Y), Transparency: layer.Transparency,
				Items: []Item{Shape{Outline: outline, Fill: solid, Stroke: solid, StrokeStyle: stroke}},
			})
		}
	}
	return items
}
