package svg

import (
	"math"
	"strings"

	"rulebook/internal/source/lazy"
)

// Transform maps (x, y) to (Ax + Cy + E, Bx + Dy + F).
type Transform struct{ A, B, C, D, E, F float64 }

var identity = Transform{A: 1, D: 1}

var (
	transformFunction = lazy.Regexp(`(\w+)\s*\(([^)]*)\)`)
	unitRemover       = strings.NewReplacer("px", "", "deg", "")
)

// ParseTransform parses a transform list. As in a browser, an invalid list is the identity. isInvertible is false if
// the transform collapses its content to nothing.
func ParseTransform(text string) (t Transform, isInvertible bool) {
	if t = identity; text == "" {
		return t, true
	}
	for _, call := range transformFunction().FindAllStringSubmatch(text, -1) {
		args := ParseNumbers(unitRemover.Replace(call[2]))
		if len(args) == 0 {
			return identity, true
		}
		var v [6]float64
		copy(v[:], args)
		step, radians := identity, v[0]*math.Pi/180
		if strings.Contains(call[2], "turn") {
			radians *= 360
		} else if strings.Contains(call[2], "rad") {
			radians = v[0]
		}
		switch call[1] {
		case "matrix":
			step = Transform{v[0], v[1], v[2], v[3], v[4], v[5]}
		case "translate", "translateX", "translate3d":
			step.E, step.F = v[0], v[1]
		case "translateY":
			step.F = v[0]
		case "scale":
			step.A, step.D = v[0], args[len(args)-1]
		case "scaleX":
			step.A = v[0]
		case "scaleY":
			step.D = v[0]
		case "rotate":
			sin, cos := math.Sincos(radians)
			step = Transform{cos, sin, -sin, cos, v[1] - v[1]*cos + v[2]*sin, v[2] - v[1]*sin - v[2]*cos}
		case "skewX":
			step.C = math.Tan(radians)
		case "skewY":
			step.B = math.Tan(radians)
		}
		if step.A*step.D == step.B*step.C {
			return t, false
		}
		t = t.multiply(step)
	}
	return t, true
}

// multiply returns the transform that applies inner and then t.
func (t Transform) multiply(inner Transform) Transform {
	e, f := t.apply(inner.E, inner.F)
	return Transform{
		t.A*inner.A + t.C*inner.B, t.B*inner.A + t.D*inner.B, t.A*inner.C + t.C*inner.D,
		t.B*inner.C + t.D*inner.D, e, f,
	}
}

func (t Transform) apply(x, y float64) (float64, float64) {
	return t.A*x + t.C*y + t.E, t.B*x + t.D*y + t.F
}
