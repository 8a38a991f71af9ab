package frame

import "rulebook/internal/project/design"

// ShapeStyle is the solid fill and stroke of a Rect or Polyline.
type ShapeStyle struct {
	Filled bool
	Fill   design.Color
	// StrokeWidth is 0 for no outline.
	StrokeWidth float64
	Stroke      design.Color
	// Dash alternates the lengths of dashes and gaps; nil is a solid line.
	Dash []float64
	// RoundCaps selects round caps and joins.
	RoundCaps bool
	// Transparency is 1 minus the opacity.
	Transparency float64
}

// NewFill returns a style that only fills.
func NewFill(color design.Color) ShapeStyle { return ShapeStyle{Filled: true, Fill: color} }

// NewStroke returns a style that only strokes.
func NewStroke(color design.Color, width float64) ShapeStyle {
	return ShapeStyle{Stroke: color, StrokeWidth: width}
}

// Rect is a rectangle. A Radius of half its side makes a square a circle.
type Rect struct {
	Box
	Radius  float64
	Style   ShapeStyle
	Element *Element
}

// Polyline is a line through Points or, when Closed, a polygon.
type Polyline struct {
	Points  []Point
	Closed  bool
	Style   ShapeStyle
	Element *Element
}

// Translate implements Item.
func (r Rect) Translate(dx, dy float64) Item {
	r.X, r.Y = r.X+dx, r.Y+dy
	return r
}

// Translate implements Item.
func (p Polyline) Translate(dx, dy float64) Item {
	points := make([]Point, len(p.Points))
	for i, point := range p.Points {
		points[i] = Point{point.X + dx, point.Y + dy}
	}
	p.Points = points
	return p
}

// Shape converts r to a Shape.
func (r Rect) Shape() Shape {
	corner := Point{min(r.Radius, r.Width/2, r.Height/2), min(r.Radius, r.Width/2, r.Height/2)}
	return r.Style.newShape(r.RoundedOutline([4]Point{corner, corner, corner, corner}), r.Element)
}

// Shape converts p to a Shape.
func (p Polyline) Shape() Shape {
	return p.Style.newShape(ConnectPoints(p.Points, p.Closed), p.Element)
}

func (p ShapeStyle) newShape(outline Outline, element *Element) Shape {
	s := Shape{Outline: outline, Element: element}
	if p.Filled {
		s.Fill = Solid{p.Fill, p.Transparency}
	}
	if p.StrokeWidth > 0 {
		s.Stroke, s.StrokeStyle = Solid{p.Stroke, p.Transparency}, StrokeStyle{Width: p.StrokeWidth, Dash: p.Dash}
	}
	if p.RoundCaps {
		s.StrokeStyle.Cap, s.StrokeStyle.Join = RoundCap, RoundJoin
	}
	return s
}
