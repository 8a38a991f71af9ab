package pdf

import (
	"rulebook/internal/project/colorspace"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// colorModel converts the sRGB colors of frames to the file's color space.
type colorModel struct {
	isGray bool
	// separation is nil unless the file is CMYK.
	separation *colorspace.Separation
	exactInks  map[design.Color]design.ExactInks
	isForPress bool
}

// getName returns the color space of gradients.
func (m *colorModel) getName() string {
	switch {
	case m.separation != nil:
		return "/DeviceCMYK"
	case m.isGray:
		return "/DeviceGray"
	}
	return "/DeviceRGB"
}

// findExactInks returns the inks of a color that bypasses the profile: one from device-cmyk(), or a gray, which is
// printed with black ink only.
func (m *colorModel) findExactInks(color design.Color) (colorspace.Inks, bool) {
	if exact, ok := m.exactInks[color]; ok {
		return exact.Inks.Limit(m.separation.InkLimit), true
	}
	return colorspace.Inks{3: 1 - float64(color.R)/255}, color.IsGray()
}

// writeComponents writes color in the space that getName returns.
func (m *colorModel) writeComponents(b *buffer, color design.Color) *buffer {
	switch {
	case m.separation != nil:
		inks, isExact := m.findExactInks(color)
		if !isExact {
			inks = m.separation.Convert(color.R, color.G, color.B)
		}
		return writeInks(b, inks)
	case m.isGray:
		return b.writeFloat(float64((299*int(color.R)+587*int(color.G)+114*int(color.B)+500)/1000) / 255)
	}
	return b.writeFloat(float64(color.R) / 255).writeFloat(float64(color.G) / 255).writeFloat(float64(color.B) / 255)
}

func writeInks(b *buffer, inks colorspace.Inks) *buffer {
	return b.writeFloat(inks[0]).writeFloat(inks[1]).writeFloat(inks[2]).writeFloat(inks[3])
}

// writeColor sets a solid color. In an RGB file a gray is in DeviceGray, so that a press prints it with black ink only.
func (m *colorModel) writeColor(b *buffer, color design.Color, operators paintOperators) {
	switch {
	case m.separation != nil:
		m.writeComponents(b, color).write(operators.cmyk)
	case m.isGray:
		m.writeComponents(b, color).write(operators.gray)
	case color.IsGray():
		b.writeFloat(float64(color.R) / 255).write(operators.gray)
	default:
		m.writeComponents(b, color).write(operators.rgb)
	}
}

// getTextColor returns the color in which t is printed. On a press, small text that is nearly black is black, because a
// halftone or a second ink would blur it.
func (m *colorModel) getTextColor(t *frame.Text) design.Color {
	const maxSize, maxLevel, maxChroma = 24, 0x40, 0x20
	c := t.Color
	_, isExact := m.exactInks[c]
	high, low := max(c.R, c.G, c.B), min(c.R, c.G, c.B)
	if m.isForPress && !isExact && t.Size <= maxSize && high <= maxLevel && high-low <= maxChroma {
		return design.Color{}
	}
	return c
}

// writeInterpolation writes the function for the part of a gradient between two colors.
func (m *colorModel) writeInterpolation(b *buffer, from, to design.Color) {
	isLinear := m.separation == nil
	if !isLinear {
		_, isFromExact := m.findExactInks(from)
		_, isToExact := m.findExactInks(to)
		isLinear = isFromExact && isToExact
	}
	if isLinear {
		m.writeComponents(b.write("<</FunctionType 2/Domain[0 1]/N 1/C0["), from).write("]/C1[")
		m.writeComponents(b, to).write("]>>")
		return
	}
	// A straight line in sRGB is a curve in CMYK.
	const stepCount = 8
	var bounds, encode buffer
	b.write("<</FunctionType 3/Domain[0 1]/Functions[")
	for step := range stepCount {
		start, end := from.Mix(to, float64(step)/stepCount), from.Mix(to, float64(step+1)/stepCount)
		writeInks(b.write("<</FunctionType 2/Domain[0 1]/N 1/C0["), m.separation.Convert(start.R, start.G, start.B))
		writeInks(b.write("]/C1["), m.separation.Convert(end.R, end.G, end.B)).write("]>>")
		if encode.write("0 1 "); step > 0 {
			bounds.writeFloat(float64(step) / stepCount)
		}
	}
	b.write("]/Bounds[").write(string(bounds)).write("]/Encode[").write(string(encode)).write("]>>")
}
