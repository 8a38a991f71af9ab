package design

import (
	"fmt"
	"math"
)

// Color is an sRGB color.
type Color struct{ R, G, B uint8 }

// Hex gives c as CSS writes it: "#7a1f2b".
func (c Color) Hex() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Mix interpolates linearly from c, at fraction 0, to other, at fraction 1.
func (c Color) Mix(other Color, fraction float64) Color {
	channel := func(from, to uint8) uint8 {
		return uint8(math.Round(float64(from) + fraction*(float64(to)-float64(from))))
	}
	return Color{channel(c.R, other.R), channel(c.G, other.G), channel(c.B, other.B)}
}

// Luminance is as WCAG 2 defines it: 0 for black and 1 for white.
func (c Color) Luminance() float64 {
	linear := func(v uint8) float64 {
		if x := float64(v) / 255; x > 0.04045 {
			return math.Pow((x+0.055)/1.055, 2.4)
		}
		return float64(v) / 255 / 12.92
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

// Contrast is WCAG 2's ratio between two colors, from 1 to 21.
func (c Color) Contrast(other Color) float64 {
	x, y := c.Luminance()+0.05, other.Luminance()+0.05
	return max(x, y) / min(x, y)
}

// IsGray reports whether c is neutral, which includes black and white.
func (c Color) IsGray() bool { return c.R == c.G && c.G == c.B }
