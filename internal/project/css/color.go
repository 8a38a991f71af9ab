package css

import (
	"encoding/hex"
	"image/color"
	"math"

	"golang.org/x/image/colornames"
)

// Black is the initial text color.
var Black = color.NRGBA{A: 0xff}

// ParseColor parses a color for a light color scheme. current is the value of currentColor.
func (v Value) ParseColor(current color.NRGBA) (color.NRGBA, bool) {
	switch {
	case v.Kind == Hash:
		return parseHexColor(v.Text)
	case v.Keyword() == "currentcolor":
		return current, true
	case v.Keyword() == "transparent":
		return color.NRGBA{}, true
	case v.Keyword() == "rebeccapurple":
		return parseHexColor("639")
	case v.IsFunction("rgb"), v.IsFunction("rgba"), v.IsFunction("hsl"), v.IsFunction("hsla"):
		return parseColorFunction(v)
	case v.IsFunction("light-dark") && len(v.Args) == 3:
		return v.Args[0].ParseColor(current)
	case v.IsFunction("color-mix"):
		return parseColorMix(v.Args.Split(","), current)
	case v.Kind == Function:
		return parseWideGamutColor(v)
	}
	named, ok := colornames.Map[v.Keyword()]
	return color.NRGBA(named), ok
}

func parseHexColor(digits string) (color.NRGBA, bool) {
	if len(digits) <= 4 {
		short := digits
		digits = ""
		for _, digit := range short {
			digits += string(digit) + string(digit)
		}
	}
	b, err := hex.DecodeString(digits)
	if err != nil || len(b) != 3 && len(b) != 4 {
		return color.NRGBA{}, false
	}
	b = append(b, 0xff)
	return color.NRGBA{R: b[0], G: b[1], B: b[2], A: b[3]}, true
}

func parseColorFunction(v Value) (color.NRGBA, bool) {
	args, ok := splitColorArguments(v)
	if !ok {
		return color.NRGBA{}, false
	}
	toFraction := func(v Value, maximum float64) float64 {
		if v.Text == "%" {
			maximum = 100
		}
		return min(max(v.Number/maximum, 0), 1)
	}
	c := [4]float64{toFraction(args[0], 255), toFraction(args[1], 255), toFraction(args[2], 255), 1}
	if len(args) == 4 {
		c[3] = toFraction(args[3], 1)
	}
	if v.Text[0] == 'h' {
		hue, ok := args[0].ParseAngle()
		if !ok {
			return color.NRGBA{}, false
		}
		lightness := toFraction(args[2], 100)
		chroma := toFraction(args[1], 100) * min(lightness, 1-lightness)
		for i, start := range [3]float64{0, 8, 4} {
			k := math.Mod(start+12+math.Mod(hue, 360)/30, 12)
			c[i] = lightness - chroma*max(-1, min(k-3, 9-k, 1))
		}
	}
	return quantizeColor(c), true
}

// splitColorArguments returns the components of rgb() or hsl(), in either the comma syntax or the space syntax.
func splitColorArguments(function Value) (components Values, ok bool) {
	var shape string
	for _, arg := range function.Args {
		isHue := len(components) == 0 && function.Text[0] == 'h'
		switch {
		case arg.Kind == Delimiter:
			shape += arg.Text
		case arg.Kind != Number || !isHue && arg.Text != "" && arg.Text != "%":
			return nil, false
		default:
			shape, components = shape+"n", append(components, arg)
		}
	}
	if shape == "n,n,n" || shape == "n,n,n,n" { // The comma syntax does not mix numbers and percentages.
		unit := components[0].Text
		if function.Text[0] == 'h' {
			unit = "%"
		}
		return components, components[1].Text == unit && components[2].Text == unit
	}
	return components, shape == "nnn" || shape == "nnn/n"
}

// ParseAngle returns an angle in degrees.
func (v Value) ParseAngle() (float64, bool) {
	unit, ok := map[string]float64{"": 1, "deg": 1, "turn": 360, "grad": 0.9, "rad": 180 / math.Pi}[v.Text]
	return v.Number * unit, ok && v.Kind == Number && !math.IsInf(v.Number, 0)
}

func quantizeColor(c [4]float64) color.NRGBA {
	quantize := func(fraction float64) uint8 { return uint8(math.Round(255 * fraction)) }
	return color.NRGBA{R: quantize(c[0]), G: quantize(c[1]), B: quantize(c[2]), A: quantize(c[3])}
}

// parseColorMix reads color-mix(in srgb, a 20%, b).
func parseColorMix(args []Values, current color.NRGBA) (color.NRGBA, bool) {
	if len(args) != 3 || len(args[0]) != 2 || args[0][1].Keyword() != "srgb" {
		return color.NRGBA{}, false
	}
	var colors [2]color.NRGBA
	weights := [2]float64{-1, -1}
	for i, part := range args[1:] {
		found := 0
		for _, v := range part {
			if c, ok := v.ParseColor(current); ok {
				colors[i], found = c, found+1
			} else if weights[i] = v.Number / 100; v.Text != "%" || v.Number < 0 || v.Number > 100 {
				return color.NRGBA{}, false
			}
		}
		if found != 1 {
			return color.NRGBA{}, false
		}
	}
	switch {
	case weights[0] < 0 && weights[1] < 0:
		weights = [2]float64{0.5, 0.5}
	case weights[0] < 0:
		weights[0] = 1 - weights[1]
	case weights[1] < 0:
		weights[1] = 1 - weights[0]
	}
	a, b := weights[0]*float64(colors[0].A)/255, weights[1]*float64(colors[1].A)/255
	if a+b == 0 {
		return color.NRGBA{}, true
	}
	mix := func(x, y uint8) float64 { return (a*float64(x) + b*float64(y)) / (a + b) / 255 }
	x, y := colors[0], colors[1]
	return quantizeColor([4]float64{mix(x.R, y.R), mix(x.G, y.G), mix(x.B, y.B),
		(a + b) / max(1, weights[0]+weights[1])}), true
}
