package style

import (
	"image/color"
	"slices"

	"rulebook/internal/project/css"
)

// applyInkSaving turns colors black and dark fills into outlines. It removes light fills, shadows and all background
// images except single icons. It changes no length.
func (b builder) applyInkSaving() {
	const maxTextLevel, maxLineLevel, outlineWidth = 0x80, 0xd0, 0.6
	flattened := white.Mix(b.Color, 1-b.Transparency)
	b.Color = dropAlpha(convertToBlack(color.NRGBA{R: flattened.R, G: flattened.G, B: flattened.B}, maxTextLevel))
	if b.Transparency < 1 {
		b.Transparency = 0
	}
	for _, line := range b.getLines() {
		line.Color = convertToBlack(line.Color, maxLineLevel)
	}
	outline := Line{Width: outlineWidth, Kind: "solid", Color: css.Black}
	coversPage := getRole(b.element.Tag)&(rolePage|roleRoot) != 0
	isDark := b.Background.Color.A > 0x80 && dropAlpha(b.Background.Color).Contrast(white) >= 3
	if bleeds := b.Margin[Left].Points < 0 || b.Margin[Top].Points < 0; isDark && !bleeds && !coversPage {
		b.Outline, b.OutlineOffset = outline, -outlineWidth
	}
	if b.BorderImage.Source.File != nil { // A thin outline replaces the border image.
		b.Outline, b.OutlineOffset = outline, -outlineWidth-b.Border[Top].Width/2
		for side := range b.Border {
			b.Border[side].Color = color.NRGBA{}
		}
	}
	b.Background.Color, b.BorderImage.Source, b.Shadows, b.TextShadows = color.NRGBA{}, Image{}, nil, nil
	b.Background.Images = slices.Clone(b.Background.Images)
	for i, image := range b.Background.Images {
		if image.File == nil || coversPage || !b.Background.isIcon(i) {
			b.Background.Images[i] = Image{}
		}
	}
}

// convertToBlack returns black with the alpha of c, unless c is a gray whose level is at most maxLevel.
func convertToBlack(c color.NRGBA, maxLevel uint8) color.NRGBA {
	if c.R != c.G || c.G != c.B || c.R > maxLevel {
		return color.NRGBA{A: c.A}
	}
	return c
}
