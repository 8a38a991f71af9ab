package pdf

import (
	"math"

	"rulebook/internal/typeset/frame"
)

// drawRect has a fast path for an opaque filled rectangle, of which a book has thousands.
func (c *canvas) drawRect(r frame.Rect) {
	if r.Radius > 0 || r.Style.StrokeWidth > 0 || !r.Style.Filled || r.Style.Transparency > 0 {
		c.drawShape(r.Shape())
		return
	}
	c.endText()
	c.beginMarkedContent(r.Element)
	c.setFill(r.Style.Fill)
	c.content.writeLengths(c.placement.convertX(r.X), c.placement.convertY(r.Y+r.Height), r.Width, r.Height).
		write("re f\n")
}

func (c *canvas) drawShape(s frame.Shape) {
	if s.StrokeStyle.Width <= 0 {
		s.Stroke = nil
	}
	if len(s.Outline) < 2 || s.Fill == nil && s.Stroke == nil || c.drawTranslucentShape(s) {
		return
	}
	c.endText()
	c.beginMarkedContent(s.Element)
	operator, suffix := "f", "\n"
	if solid, ok := s.Fill.(frame.Solid); ok && solid.Transparency == 0 && s.Stroke == nil {
		c.setFill(solid.Color)
	} else {
		c.content.write("q ")
		c.setPaint(s.Fill, fillOperators)
		suffix = " Q\n"
	}
	if s.Stroke != nil {
		c.setPaint(s.Stroke, strokeOperators)
		c.setStrokeStyle(s.StrokeStyle)
		if operator = "B"; s.Fill == nil {
			operator = "S"
		}
	}
	if s.EvenOdd && s.Fill != nil {
		operator += "*"
	}
	c.writePath(s.Outline)
	c.content.write(operator).write(suffix)
}

// drawTranslucentShape draws s and returns true if it needs several operations: if it has both a fill and a stroke and
// one is translucent, or if it has a translucent gradient.
func (c *canvas) drawTranslucentShape(s frame.Shape) bool {
	fill, stroke := s, s
	fill.Stroke, stroke.Fill = nil, nil
	paint := &s.Fill
	switch {
	case s.Fill == nil:
		paint = &s.Stroke
	case s.Stroke != nil && (hasTransparency(s.Fill) || hasTransparency(s.Stroke)):
		c.drawShape(fill)
		c.drawShape(stroke)
		return true
	}
	gradient, ok := (*paint).(frame.Gradient)
	if !ok || !hasTransparency(gradient) {
		return false
	}
	var opacity frame.Gradient
	*paint, opacity = splitOpacity(gradient)
	mask := frame.Shape{Outline: frame.ComputeBounds([]frame.Item{s}).Outline(), Fill: opacity}
	c.drawGroup(frame.Group{Items: []frame.Item{s}, Mask: &frame.Mask{Items: []frame.Item{mask}}, Element: s.Element})
	return true
}

// computePrecision returns the number of subdivisions of a unit that gives an accuracy of about 0.01 point.
func (c *canvas) computePrecision() int {
	m := c.matrix.OrIdentity()
	scale := max(math.Hypot(m.A, m.B), math.Hypot(m.C, m.D)) * max(c.maxScale, 1)
	precision := 100
	for float64(precision) < 50*scale && precision < 1e8 {
		precision *= 10
	}
	return precision
}

func (c *canvas) writePath(outline frame.Outline) {
	precision := c.computePrecision()
	point := func(p frame.Point) *buffer {
		return c.content.writeRounded(c.placement.convertX(p.X), precision).writeRounded(c.placement.convertY(p.Y),
			precision)
	}
	for _, s := range outline {
		switch s.Verb {
		case frame.Move:
			point(s.To).write("m ")
		case frame.Line:
			point(s.To).write("l ")
		case frame.Curve:
			point(s.C1)
			point(s.C2)
			point(s.To).write("c ")
		case frame.Close:
			c.content.write("h ")
		}
	}
}

func (c *canvas) setStrokeStyle(stroke frame.StrokeStyle) {
	precision := 10 * c.computePrecision()
	c.content.writeRounded(stroke.Width, precision).write("w ")
	if stroke.Cap != frame.ButtCap {
		c.content.writeInt(int(stroke.Cap)).write("J ")
	}
	if stroke.Join != frame.MiterJoin {
		c.content.writeInt(int(stroke.Join)).write("j ")
	} else if stroke.MiterLimit >= 1 {
		c.content.writeLengths(stroke.MiterLimit).write("M ")
	}
	if len(stroke.Dash) > 0 {
		c.content.write("[")
		for _, length := range stroke.Dash {
			c.content.writeRounded(length, precision)
		}
		c.content.write("]").writeRounded(stroke.DashOffset, precision).write("d ")
	}
}

// writeRounded writes v rounded to a multiple of 1/precision, and clamped to the range that viewers accept.
func (b *buffer) writeRounded(v float64, precision int) *buffer {
	const maxMagnitude = 1e9
	if math.IsNaN(v) {
		v = 0
	}
	return b.writeDecimal(int(math.Round(min(max(v, -maxMagnitude), maxMagnitude)*float64(precision))), precision)
}

func (b *buffer) writeExact(values ...float64) *buffer {
	for _, v := range values {
		b.writeRounded(v, 1e8)
	}
	return b
}

func (b *buffer) writeMatrix(m frame.Matrix) *buffer {
	m = m.OrIdentity()
	return b.writeExact(m.A, m.B, m.C, m.D, m.E, m.F)
}
