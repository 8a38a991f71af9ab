package frame

import "math"

// Point is a position on a page.
type Point struct{ X, Y float64 }

// Box is a rectangle whose top left corner is at X and Y.
type Box struct{ X, Y, Width, Height float64 }

// Union returns the bounding box of b and other. The zero Box is empty.
func (b Box) Union(other Box) Box {
	switch {
	case b == Box{}:
		return other
	case other == Box{}:
		return b
	}
	x, y := min(b.X, other.X), min(b.Y, other.Y)
	return Box{x, y, max(b.X+b.Width, other.X+other.Width) - x, max(b.Y+b.Height, other.Y+other.Height) - y}
}

// Matrix maps (x, y) to (Ax + Cy + E, Bx + Dy + F), as in CSS, SVG and PDF. The zero Matrix is the identity.
type Matrix struct{ A, B, C, D, E, F float64 }

// Translate returns a translation by dx to the right and dy downward.
func Translate(dx, dy float64) Matrix { return Matrix{1, 0, 0, 1, dx, dy} }

// Scale returns a scaling about the origin.
func Scale(x, y float64) Matrix { return Matrix{A: x, D: y} }

// Rotate returns a clockwise rotation about the origin.
func Rotate(degrees float64) Matrix {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return Matrix{A: cos, B: sin, C: -sin, D: cos}
}

// MapUnitSquare returns the matrix that maps the unit square to b.
func MapUnitSquare(b Box) Matrix { return Matrix{b.Width, 0, 0, b.Height, b.X, b.Y} }

// OrIdentity returns the explicit identity if m is the zero Matrix, and otherwise m.
func (m Matrix) OrIdentity() Matrix {
	if m == (Matrix{}) {
		return Matrix{A: 1, D: 1}
	}
	return m
}

// Then returns the matrix that applies m and then next.
func (m Matrix) Then(next Matrix) Matrix {
	m, n := m.OrIdentity(), next.OrIdentity()
	return Matrix{
		m.A*n.A + m.B*n.C, m.A*n.B + m.B*n.D,
		m.C*n.A + m.D*n.C, m.C*n.B + m.D*n.D,
		m.E*n.A + m.F*n.C + n.E, m.E*n.B + m.F*n.D + n.F,
	}
}

// Inverse returns the inverse of m. It reports false if m is singular.
func (m Matrix) Inverse() (Matrix, bool) {
	m = m.OrIdentity()
	det := m.A*m.D - m.B*m.C
	if det == 0 || math.IsNaN(det) || math.IsInf(det, 0) {
		return Matrix{}, false
	}
	return Matrix{
		m.D / det,
		-m.B / det,
		-m.C / det,
		m.A / det,
		(m.C*m.F - m.D*m.E) / det,
		(m.B*m.E - m.A*m.F) / det,
	}, true
}

// Apply returns p transformed by m.
func (m Matrix) Apply(p Point) Point {
	m = m.OrIdentity()
	return Point{m.A*p.X + m.C*p.Y + m.E, m.B*p.X + m.D*p.Y + m.F}
}

// Bounds returns the axis-aligned bounding box of b transformed by m.
func (m Matrix) Bounds(b Box) Box { return b.Outline().Transform(m).Bounds() }
