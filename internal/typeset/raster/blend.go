package raster

import (
	"encoding/binary"
	"math"
)

// pixel is an RGBA color with premultiplied alpha.
type pixel [4]byte

// multiplyLevels returns a × b / 255, rounded.
func multiplyLevels(a, b uint32) uint32 {
	product := a*b + 128
	return (product + product>>8) >> 8
}

// scale multiplies p by weight / 255.
func (p pixel) scale(weight uint32) pixel {
	// Each channel gets 16 bits of one integer, so that a single multiplication scales them all.
	const lowBytes, halves = 0x00FF00FF00FF00FF, 0x0080008000800080
	packed := uint64(binary.LittleEndian.Uint32(p[:]))
	product := (packed|packed<<24)&lowBytes*uint64(weight) + halves
	product = (product + product>>8&lowBytes) >> 8 & lowBytes
	binary.LittleEndian.PutUint32(p[:], uint32(product|product>>24))
	return p
}

// compositeOver paints source over target, with an opacity of alpha / 255.
func compositeOver(target *pixel, source pixel, alpha uint32) {
	if alpha < 0xFF {
		source = source.scale(alpha)
	}
	switch source[3] {
	case 0:
	case 0xFF:
		*target = source
	default:
		backdrop := target.scale(0xFF - uint32(source[3]))
		binary.LittleEndian.PutUint32(target[:],
			binary.LittleEndian.Uint32(source[:])+binary.LittleEndian.Uint32(backdrop[:]))
	}
}

// rgb is a color without alpha, whose components are from 0 to 1.
type rgb [3]float64

type blendFunc func(backdrop, source rgb) rgb

// applyBlendMode returns the color that, composited normally over backdrop, gives the result of blending source.
func applyBlendMode(blend blendFunc, backdrop, source pixel) pixel {
	if source[3] == 0 || backdrop[3] == 0 {
		return source
	}
	unpremultiply := func(p pixel) rgb {
		return rgb{float64(p[0]) / float64(p[3]), float64(p[1]) / float64(p[3]), float64(p[2]) / float64(p[3])}
	}
	color, backdropAlpha := unpremultiply(source), float64(backdrop[3])/0xFF
	for i, blended := range blend(unpremultiply(backdrop), color) {
		source[i] = byte(math.Round(float64(source[3]) * min(max(color[i]+backdropAlpha*(blended-color[i]), 0), 1)))
	}
	return source
}

// blendFunctions has the modes of CSS Compositing and Blending, except normal.
var blendFunctions = map[string]blendFunc{
	"multiply":    blendEachChannel(func(b, s float64) float64 { return b * s }),
	"screen":      blendEachChannel(func(b, s float64) float64 { return b + s - b*s }),
	"overlay":     blendEachChannel(func(b, s float64) float64 { return blendHardLight(s, b) }),
	"darken":      blendEachChannel(math.Min),
	"lighten":     blendEachChannel(math.Max),
	"color-dodge": blendEachChannel(func(b, s float64) float64 { return min(1, b/max(1-s, 1e-9)) }),
	"color-burn":  blendEachChannel(func(b, s float64) float64 { return 1 - min(1, (1-b)/max(s, 1e-9)) }),
	"hard-light":  blendEachChannel(blendHardLight),
	"soft-light":  blendEachChannel(blendSoftLight),
	"difference":  blendEachChannel(func(b, s float64) float64 { return math.Abs(b - s) }),
	"exclusion":   blendEachChannel(func(b, s float64) float64 { return b + s - 2*b*s }),
	"hue":         func(b, s rgb) rgb { return s.withSaturationOf(b).withLuminosityOf(b) },
	"saturation":  func(b, s rgb) rgb { return b.withSaturationOf(s).withLuminosityOf(b) },
	"color":       func(b, s rgb) rgb { return s.withLuminosityOf(b) },
	"luminosity":  func(b, s rgb) rgb { return b.withLuminosityOf(s) },
}

func blendEachChannel(blend func(backdrop, source float64) float64) blendFunc {
	return func(b, s rgb) rgb { return rgb{blend(b[0], s[0]), blend(b[1], s[1]), blend(b[2], s[2])} }
}

func blendHardLight(backdrop, source float64) float64 {
	if source <= 0.5 {
		return 2 * backdrop * source
	}
	return 1 - 2*(1-backdrop)*(1-source)
}

func blendSoftLight(backdrop, source float64) float64 {
	switch {
	case source <= 0.5:
		return backdrop - (1-2*source)*backdrop*(1-backdrop)
	case backdrop <= 0.25:
		return backdrop + (2*source-1)*((16*backdrop-12)*backdrop+3)*backdrop
	}
	return backdrop + (2*source-1)*(math.Sqrt(backdrop)-backdrop)
}

func (c rgb) getLuminosity() float64 { return 0.3*c[0] + 0.59*c[1] + 0.11*c[2] }

func (c rgb) getRange() (low, high float64) { return min(c[0], c[1], c[2]), max(c[0], c[1], c[2]) }

func (c rgb) withSaturationOf(other rgb) rgb {
	low, high := c.getRange()
	otherLow, otherHigh := other.getRange()
	for i := range c {
		c[i] = (c[i] - low) * (otherHigh - otherLow) / max(high-low, 1e-9)
	}
	return c
}

func (c rgb) withLuminosityOf(other rgb) rgb {
	current, target := c.getLuminosity(), other.getLuminosity()
	low, high := c.getRange()
	// The chroma is reduced as far as is needed to stay in gamut.
	scale := min(1, target/max(current-low, 1e-9), (1-target)/max(high-current, 1e-9))
	for i := range c {
		c[i] = target + (c[i]-current)*scale
	}
	return c
}
