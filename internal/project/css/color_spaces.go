package css

import (
	"image/color"
	"math"
	"slices"
)

// linearSRGBMatrices convert the linear components of each color() space to linear sRGB.
var linearSRGBMatrices = map[string][3][3]float64{
	"srgb":        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"srgb-linear": {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"display-p3":  {{1.22494, -0.22494, 0}, {-0.04206, 1.04206, 0}, {-0.01964, -0.07864, 1.09827}},
	"a98-rgb":     {{1.39836, -0.39836, 0}, {0, 1, 0}, {0, -0.04293, 1.04293}},
	"xyz-d50":     {{3.13414, -1.61739, -0.49066}, {-0.97880, 1.91625, 0.03344}, {0.07196, -0.22898, 1.40539}},
}

// oklabToCones and conesToLinearSRGB are the two linear steps of the conversion from Oklab.
var (
	oklabToCones      = [3][3]float64{{1, 0.39634, 0.21580}, {1, -0.10556, -0.06385}, {1, -0.08948, -1.29149}}
	conesToLinearSRGB = [3][3]float64{
		{4.07674, -3.30771, 0.23097}, {-1.26844, 2.60976, -0.34132}, {-0.0042, -0.70342, 1.70761},
	}
)

// percentScales holds the values that 100% stands for in each component of a color function.
var percentScales = map[string][3]float64{
	"color": {1, 1, 1}, "oklab": {1, 0.4, 0.4}, "oklch": {1, 0.4, 0}, "lab": {100, 125, 125}, "lch": {100, 150, 0},
}

// parseWideGamutColor parses color(), lab(), lch(), oklab() or oklch(), and clips it to sRGB as Chromium does.
func parseWideGamutColor(function Value) (color.NRGBA, bool) {
	args := slices.DeleteFunc(slices.Clone(function.Args), func(v Value) bool { return v.IsDelimiter("/") })
	space := function.Text
	if space == "color" && len(args) > 0 {
		if space, args = args[0].Keyword(), args[1:]; linearSRGBMatrices[space] == [3][3]float64{} {
			return color.NRGBA{}, false
		}
	}
	scales, isKnown := percentScales[function.Text]
	if !isKnown || len(args) < 3 || len(args) > 4 {
		return color.NRGBA{}, false
	}
	components := [4]float64{3: 1}
	for i, arg := range args {
		isValid := arg.Kind == Number && arg.Text == "" || arg.Keyword() == "none"
		if components[i] = arg.Number; i == 2 && scales[i] == 0 && !isValid {
			components[i], isValid = arg.ParseAngle()
		} else if arg.Kind == Number && arg.Text == "%" {
			components[i], isValid = arg.Number/100*append(scales[:], 1)[i], true
		}
		if !isValid {
			return color.NRGBA{}, false
		}
	}
	toByte := func(value float64) uint8 { return uint8(math.Round(255 * min(max(value, 0), 1))) }
	var rgb [3]uint8
	for i, linear := range convertToLinearSRGB(space, [3]float64(components[:3])) {
		if rgb[i] = toByte(12.92 * linear); linear > 0.0031308 {
			rgb[i] = toByte(1.055*math.Pow(linear, 1/2.4) - 0.055)
		}
	}
	return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: toByte(components[3])}, true
}

func convertToLinearSRGB(space string, c [3]float64) [3]float64 {
	multiply := func(m [3][3]float64, v [3]float64) (product [3]float64) {
		for i, row := range m {
			product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
		}
		return product
	}
	if space == "lch" || space == "oklch" {
		sin, cos := math.Sincos(c[2] * math.Pi / 180)
		c[1], c[2] = c[1]*cos, c[1]*sin
	}
	switch space {
	case "oklab", "oklch":
		c = multiply(oklabToCones, c)
		return multiply(conesToLinearSRGB, [3]float64{c[0] * c[0] * c[0], c[1] * c[1] * c[1], c[2] * c[2] * c[2]})
	case "lab", "lch":
		y, white := (c[0]+16)/116, [3]float64{0.96430, 1, 0.82510}
		for i, f := range [3]float64{y + c[1]/500, y, y - c[2]/200} {
			if c[i] = white[i] * f * f * f; f < 6.0/29 {
				c[i] = white[i] * (116*f - 16) * 27 / 24389
			}
		}
		return multiply(linearSRGBMatrices["xyz-d50"], c)
	}
	for i, value := range c {
		switch {
		case space == "a98-rgb":
			c[i] = math.Pow(max(value, 0), 563.0/256)
		case space != "srgb" && space != "display-p3":
		case value <= 0.04045:
			c[i] = value / 12.92
		default:
			c[i] = math.Pow((value+0.055)/1.055, 2.4)
		}
	}
	return multiply(linearSRGBMatrices[space], c)
}
