package css

import (
	"image/color"
	"testing"
)

// The wide-gamut notations below are those of CSS Color 4 for the given sRGB colors.
func TestWideGamutColorsConvertToSRGB(t *testing.T) {
	t.Parallel()
	for text, expected := range map[string]color.NRGBA{
		"color(display-p3 0 0 1)":                {B: 255, A: 255},
		"color(display-p3 0.9175 0.2003 0.1386)": {R: 255, A: 255},
		"color(srgb 20% 0.4 none / 50%)":         {R: 51, G: 102, A: 128},
		"oklch(0.452 0.3132 264.05deg)":          {B: 255, A: 255},
		"oklab(100% 0 0)":                        {R: 255, G: 255, B: 255, A: 255},
		"lab(54.29 80.8 69.89)":                  {R: 255, A: 255},
		"lch(53.585 0 0)":                        {R: 128, G: 128, B: 128, A: 255},
	} {
		if actual, ok := ParseValues(text)[0].ParseColor(Black); !ok || actual != expected {
			t.Errorf("%s is %v, expected %v", text, actual, expected)
		}
	}
	for _, text := range []string{"color()", "color(unknown 1 1 1)", "color(lab 1 1 1)", "oklch(1 2)", "lab(1px 2 3)"} {
		if _, ok := ParseValues(text)[0].ParseColor(Black); ok {
			t.Errorf("%s is accepted", text)
		}
	}
}
