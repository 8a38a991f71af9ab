package chart

import (
	"math"

	"rulebook/internal/project/design"
)

var (
	gridColor       = ThemeColor{Light: newGray(0xdd), Dark: newGray(0x40)}
	axisColor       = ThemeColor{Light: newGray(0x66), Dark: newGray(0xa0)}
	backgroundColor = ThemeColor{Light: newGray(0xff), Dark: newGray(0x18)}
)

func newGray(level uint8) design.Color { return design.Color{R: level, G: level, B: level} }

// buildPalette alternates accent with a desaturated complementary hue, in even steps of lightness, so that the series
// are distinct in grayscale. With isThin, for lines, it keeps more contrast with the background.
func buildPalette(accent design.Color, count int, isThin bool) []ThemeColor {
	minLightness, maxLightness := min(computeLightness(accent), 45), 86.0
	if count > 2 {
		minLightness = min(minLightness, 30)
	}
	if isThin || count == 2 {
		maxLightness = 62
	}
	colors := make([]ThemeColor, count)
	for i := range colors {
		hue, fraction := accent, float64(i)/float64(max(count-1, 1))
		if i%2 == 1 {
			hue = complementHue(accent).Mix(newGray(0x80), 0.72)
		}
		colors[i] = ThemeColor{
			Light: withLightness(hue, minLightness+fraction*(maxLightness-minLightness)),
			Dark:  withLightness(hue, 72-fraction*(maxLightness-45)),
		}
	}
	return colors
}

func complementHue(c design.Color) design.Color {
	high, low := max(c.R, c.G, c.B), min(c.R, c.G, c.B)
	return design.Color{R: high - c.R + low, G: high - c.G + low, B: high - c.B + low}
}

// withLightness returns c at the lightness target. It scales c up before it adds white, to preserve saturation.
func withLightness(c design.Color, target float64) design.Color {
	from, to := newGray(0), c
	if peak := float64(max(c.R, c.G, c.B)); peak > 0 && peak < 170 && computeLightness(c) < target {
		to = newGray(0).Mix(c, 170/peak)
	}
	if computeLightness(to) < target {
		from, to = to, newGray(0xff)
	}
	low, high := 0.0, 1.0
	for range 12 {
		if middle := (low + high) / 2; computeLightness(from.Mix(to, middle)) < target {
			low = middle
		} else {
			high = middle
		}
	}
	return from.Mix(to, high)
}

// computeLightness is close to CIE L*: 0 for black and 100 for white.
func computeLightness(c design.Color) float64 { return max(116*math.Cbrt(c.Luminance())-16, 0) }
