package frame

import "rulebook/internal/project/design"

// Shape is an outline that is filled and then stroked. Rect and Polyline are compact forms of the common cases.
type Shape struct {
	Outline Outline
	// EvenOdd selects the even-odd fill rule instead of nonzero.
	EvenOdd bool
	// Fill and Stroke are nil for none.
	Fill, Stroke Paint
	StrokeStyle  StrokeStyle
	Element      *Element
}

// StrokeStyle is the geometry of a stroke.
type StrokeStyle struct {
	Width float64
	Cap   Cap
	Join  Join
	// MiterLimit is 0 for the default of 10.
	MiterLimit float64
	// Dash alternates the lengths of dashes and gaps, starting DashOffset into them.
	Dash       []float64
	DashOffset float64
}

// Cap is the end of a stroke.
type Cap uint8

// The caps, as PDF numbers them.
const (
	ButtCap Cap = iota
	RoundCap
	SquareCap
)

// Join is a corner of a stroke.
type Join uint8

// The joins, as PDF numbers them.
const (
	MiterJoin Join = iota
	RoundJoin
	BevelJoin
)

// Paint is a Solid, Gradient or Pattern, by value.
type Paint interface{ transform(matrix Matrix) Paint }

// Solid is a uniform color.
type Solid struct {
	Color design.Color
	// Transparency is 1 minus the opacity.
	Transparency float64
}

// Gradient runs from From to To or, if Radial, from the circle around From to the circle around To. Its first and last
// colors extend beyond them.
type Gradient struct {
	From, To             Point
	Radial               bool
	FromRadius, ToRadius float64
	// Stops are in order, and there is at least one.
	Stops []ColorStop
	// Transform maps the gradient's coordinates to the shape's.
	Transform Matrix
}

// ColorStop is a gradient's color at an Offset from 0 to 1.
type ColorStop struct {
	Offset float64
	Solid
}

// Pattern repeats Tile horizontally and vertically, without gaps.
type Pattern struct {
	Tile *VectorImage
	// Transform maps the tile's coordinates to the shape's.
	Transform Matrix
}

func (s Solid) transform(Matrix) Paint { return s }

func (g Gradient) transform(matrix Matrix) Paint {
	g.Transform = g.Transform.Then(matrix)
	return g
}

func (t Pattern) transform(matrix Matrix) Paint {
	t.Transform = t.Transform.Then(matrix)
	return t
}

// Translate implements Item.
func (s Shape) Translate(dx, dy float64) Item {
	matrix := Translate(dx, dy)
	s.Outline = s.Outline.Transform(matrix)
	if s.Fill != nil {
		s.Fill = s.Fill.transform(matrix)
	}
	if s.Stroke != nil {
		s.Stroke = s.Stroke.transform(matrix)
	}
	return s
}
