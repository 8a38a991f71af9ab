package look

import (
	"fmt"
	"slices"

	"rulebook/internal/project/colorspace"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
)

// replaceDeviceCMYK replaces each device-cmyk() in stylesheet, which browsers do not support, with an approximation in
// sRGB. It returns the inks by that color, from which the PDF writer restores them.
func (l *loader) replaceDeviceCMYK(stylesheet *css.Stylesheet) map[design.Color]design.ExactInks {
	exact := map[design.Color]design.ExactInks{}
	replace := func(v *css.Value) {
		if !v.IsFunction("device-cmyk") {
			return
		}
		inks, alpha, ok := parseDeviceCMYK(v.Args)
		if !ok {
			l.diagnostics.Errorf(v.Pos, "device-cmyk() needs four numbers from 0 to 1, or percentages, as in "+
				"device-cmyk(0 81%% 81%% 30%%)")
		}
		color := chooseUniqueColor(inks, exact)
		if _, isKnown := exact[color]; !isKnown {
			exact[color] = design.ExactInks{Inks: inks, Pos: v.Pos}
		}
		rgb := css.ParseValues(fmt.Sprintf("rgba(%d, %d, %d, %g)", color.R, color.G, color.B, alpha))[0]
		rgb.Pos, rgb.SpaceBefore = v.Pos, v.SpaceBefore
		*v = rgb
	}
	css.WalkRules(stylesheet.Rules, func(rule *css.Rule) {
		for _, declaration := range rule.Declarations {
			declaration.Values.Walk(replace)
		}
	})
	return exact
}

func parseDeviceCMYK(args css.Values) (inks colorspace.Inks, alpha float64, ok bool) {
	args = slices.DeleteFunc(slices.Clone(args), func(v css.Value) bool {
		return v.IsDelimiter(",") || v.IsDelimiter("/")
	})
	values := [5]float64{4: 1}
	if len(args) != 4 && len(args) != 5 {
		return inks, 1, false
	}
	for i, arg := range args {
		if values[i] = arg.Number; arg.Text == "%" {
			values[i] /= 100
		}
		if arg.Kind != css.Number || arg.Text != "" && arg.Text != "%" || values[i] < 0 || values[i] > 1 {
			return inks, 1, false
		}
	}
	return colorspace.Inks(values[:4]), values[4], true
}

// chooseUniqueColor returns a color close to inks that stands for no other inks in exact. It is not a gray, since those
// are printed with black ink only.
func chooseUniqueColor(inks colorspace.Inks, exact map[design.Color]design.ExactInks) design.Color {
	rgb := inks.ToSRGB()
	for offset := 0; ; offset++ {
		color := design.Color{R: rgb[0] ^ uint8(offset>>16), G: rgb[1] ^ uint8(offset>>8), B: rgb[2] ^ uint8(offset)}
		if other, isUsed := exact[color]; inks == (colorspace.Inks{}) || isUsed && other.Inks == inks ||
			!isUsed && !color.IsGray() {
			return color
		}
	}
}
