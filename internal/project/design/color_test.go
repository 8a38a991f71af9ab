package design

import (
	"math"
	"testing"
)

func TestColor(t *testing.T) {
	black, white := Color{}, Color{0xff, 0xff, 0xff}
	if actual := black.Mix(Color{0xff, 0x14, 0}, 0.5).Hex(); actual != "#800a00" {
		t.Errorf("the mixture is %s, expected #800a00", actual)
	}
	// #767676 is the lightest gray that meets WCAG's 4.5 on white.
	for color, expected := range map[Color]float64{black: 21, white: 1, {0x76, 0x76, 0x76}: 4.54, {R: 0xff}: 4} {
		if actual := color.Contrast(white); math.Abs(actual-expected) > 0.005 || actual != white.Contrast(color) {
			t.Errorf("%s on white has a contrast of %v, expected %v", color.Hex(), actual, expected)
		}
	}
}
