package asset

import (
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/svg"
)

// Length is an image's width or height. The zero Length means auto.
type Length struct {
	Value float64
	// Unit is "px", "em", "%" or, for any physical unit, "pt".
	Unit string
}

const pointsPerPixel = 0.75

func parseLength(text string) (Length, bool) {
	value, rest, ok := svg.ParseNumber([]byte(text))
	switch unit := strings.ToLower(strings.TrimSpace(string(rest))); unit {
	case "auto":
		return Length{}, !ok
	case "", "px":
		return Length{value, "px"}, ok && value > 0
	case "%", "vw", "vh":
		return Length{value, "%"}, ok && value > 0
	case "em", "rem", "ex", "ch":
		ems, _ := svg.ParseLength(text, 0, 1)
		return Length{ems, "em"}, ok && value > 0
	}
	// Pandoc accepts the unit "inch".
	pixels, ok := svg.ParseLength(strings.TrimSuffix(strings.ReplaceAll(text, " ", ""), "ch"), 0, 0)
	return Length{pixels * pointsPerPixel, "pt"}, ok && value > 0
}

// ToPoints converts l, given the sizes of 100% and of 1em in points.
func (l Length) ToPoints(percentBase, em float64) float64 {
	return l.Value * map[string]float64{"px": pointsPerPixel, "pt": 1, "em": em, "%": percentBase / 100}[l.Unit]
}

// String formats l as CSS.
func (l Length) String() string { return strconv.FormatFloat(l.Value, 'f', -1, 32) + l.Unit }

// Size is the width and height that the author requested.
type Size struct{ Width, Height Length }

// ParseSize parses the size attributes of image. An invalid length is reported, and treated as auto.
func ParseSize(image *doc.Image) (size Size, diagnostics diag.List) {
	read := func(key string) Length {
		setting, isSet := image.Setting(key)
		length, ok := parseLength(setting.Value)
		if isSet && !ok {
			diagnostics.Add(diag.Errorf(setting.Pos,
				"%q is not a %s; give a number above 0 and a unit, such as 40%%, 2.5cm, 2in, 3em or 120px",
				setting.Value, key))
		}
		if !ok {
			return Length{}
		}
		return length
	}
	size = Size{read("width"), read("height")}
	if fit, ok := image.Setting("fit"); ok && fit.Value != "cover" && fit.Value != "contain" {
		diagnostics.Errorf(fit.Pos, "%q is not a fit; give cover or contain", fit.Value)
	}
	return size, diagnostics
}

// SizeContext holds the sizes, in points, to which relative lengths refer.
type SizeContext struct{ Width, Height, Em float64 }

// Resolve returns the size of a in points. An auto side preserves the aspect ratio, and an SVG always preserves it, as
// in a browser.
func (s Size) Resolve(context SizeContext, a *doc.Asset) (width, height float64) {
	naturalWidth, naturalHeight := a.Size()
	width, height = s.Width.ToPoints(context.Width, context.Em), s.Height.ToPoints(context.Height, context.Em)
	scale := min(width/naturalWidth, height/naturalHeight)
	switch {
	case width == 0 && height == 0:
		scale = 1
	case width == 0 || height == 0:
		scale = max(width/naturalWidth, height/naturalHeight)
	case !a.IsSVG():
		return width, height
	}
	return naturalWidth * scale, naturalHeight * scale
}

// ShrinkToFit scales width and height down, proportionally, to at most maxWidth and maxHeight.
func ShrinkToFit(width, height, maxWidth, maxHeight float64) (float64, float64) {
	scale := min(1, maxWidth/width, maxHeight/height)
	return width * scale, height * scale
}
