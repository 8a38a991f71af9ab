package frame

import "math"

// Verb is the type of a Segment.
type Verb uint8

// The verbs.
const (
	Move Verb = iota
	Line
	Curve
	Close
)

// Segment ends at To. A Curve is a cubic Bézier with the control points C1 and C2.
type Segment struct {
	Verb       Verb
	C1, C2, To Point
}

// Outline is one or more subpaths, each of which starts with a Move.
type Outline []Segment

// MoveTo starts a subpath at p.
func (o *Outline) MoveTo(p Point) { *o = append(*o, Segment{Verb: Move, To: p}) }

// LineTo appends a line to p.
func (o *Outline) LineTo(p Point) { *o = append(*o, Segment{Verb: Line, To: p}) }

// CurveTo appends a cubic Bézier curve to p.
func (o *Outline) CurveTo(c1, c2, p Point) { *o = append(*o, Segment{Curve, c1, c2, p}) }

// Close appends a line to the start of the current subpath.
func (o *Outline) Close() {
	start := len(*o) - 1
	for (*o)[start].Verb != Move {
		start--
	}
	*o = append(*o, Segment{Verb: Close, To: (*o)[start].To})
}

// ConnectPoints returns the polyline through points, or the polygon if closed is set.
func ConnectPoints(points []Point, closed bool) Outline {
	if len(points) < 2 {
		return nil
	}
	o := make(Outline, 0, len(points)+1)
	o.MoveTo(points[0])
	for _, p := range points[1:] {
		o.LineTo(p)
	}
	if closed {
		o.Close()
	}
	return o
}

// Outline returns the clockwise outline of b.
func (b Box) Outline() Outline { return b.RoundedOutline([4]Point{}) }

// RoundedOutline returns the clockwise outline of b with elliptical corners. radii start at the top left, as in CSS,
// and are all scaled down equally if two would overlap.
func (b Box) RoundedOutline(radii [4]Point) Outline {
	const controlOffset = 1 - 0.5523 // the distance of the control points from the corner, as a fraction of the radius
	radiusScale := 1.0
	for _, side := range [4][2]float64{
		{b.Width, radii[0].X + radii[1].X}, {b.Width, radii[2].X + radii[3].X},
		{b.Height, radii[1].Y + radii[2].Y}, {b.Height, radii[3].Y + radii[0].Y},
	} {
		if side[1] > 0 {
			radiusScale = min(radiusScale, side[0]/side[1])
		}
	}
	corners := [4]Point{{b.X, b.Y}, {b.X + b.Width, b.Y}, {b.X + b.Width, b.Y + b.Height}, {b.X, b.Y + b.Height}}
	// directions[i] is the direction of the side that leaves corner i.
	directions := [4]Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	o := make(Outline, 0, 5)
	for i, corner := range corners {
		offsetCorner := func(direction Point, fraction float64) Point {
			return Point{
				corner.X + direction.X*radii[i].X*radiusScale*fraction,
				corner.Y + direction.Y*radii[i].Y*radiusScale*fraction,
			}
		}
		incoming, outgoing := directions[(i+3)%4], directions[i]
		if radii[i].X <= 0 || radii[i].Y <= 0 {
			o.LineTo(corner)
			continue
		}
		o.LineTo(offsetCorner(incoming, -1))
		o.CurveTo(offsetCorner(incoming, -controlOffset), offsetCorner(outgoing, controlOffset),
			offsetCorner(outgoing, 1))
	}
	o[0].Verb = Move
	o.Close()
	return o
}

// Transform returns a copy of o transformed by m.
func (o Outline) Transform(m Matrix) Outline {
	result := make(Outline, len(o))
	for i, s := range o {
		if result[i] = (Segment{Verb: s.Verb, To: m.Apply(s.To)}); s.Verb == Curve {
			result[i].C1, result[i].C2 = m.Apply(s.C1), m.Apply(s.C2)
		}
	}
	return result
}

// Bounds returns the exact bounding box of o.
func (o Outline) Bounds() Box {
	if len(o) == 0 {
		return Box{}
	}
	minimum, maximum := o[0].To, o[0].To
	include := func(p Point) {
		minimum, maximum = Point{
			min(minimum.X, p.X),
			min(minimum.Y, p.Y),
		}, Point{
			max(maximum.X, p.X),
			max(maximum.Y, p.Y),
		}
	}
	for i, s := range o {
		if include(s.To); s.Verb != Curve {
			continue
		}
		from := o[i-1].To
		x, y := findExtrema(from.X, s.C1.X, s.C2.X, s.To.X), findExtrema(from.Y, s.C1.Y, s.C2.Y, s.To.Y)
		for _, t := range [4]float64{x[0], x[1], y[0], y[1]} {
			if t > 0 && t < 1 {
				include(s.PointAt(from, t))
			}
		}
	}
	return Box{minimum.X, minimum.Y, maximum.X - minimum.X, maximum.Y - minimum.Y}
}

// findExtrema returns the parameters at which the derivative of a cubic Bézier coordinate is 0. A root that does not
// exist is NaN or outside the range 0 to 1.
func findExtrema(p0, p1, p2, p3 float64) [2]float64 {
	a, b, c := p3-3*p2+3*p1-p0, 2*(p2-2*p1+p0), p1-p0
	q := -(b + math.Copysign(math.Sqrt(b*b-4*a*c), b)) / 2
	return [2]float64{q / a, c / q}
}

// PointAt returns the point at the parameter t, from 0 to 1, of the segment that starts at from.
func (s Segment) PointAt(from Point, t float64) Point {
	u := 1 - t
	if s.Verb != Curve {
		return Point{u*from.X + t*s.To.X, u*from.Y + t*s.To.Y}
	}
	a, b, c, d := u*u*u, 3*u*u*t, 3*u*t*t, t*t*t
	return Point{a*from.X + b*s.C1.X + c*s.C2.X + d*s.To.X, a*from.Y + b*s.C1.Y + c*s.C2.Y + d*s.To.Y}
}
