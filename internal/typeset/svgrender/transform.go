package svgrender

import (
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

func parseTransform(text string) (m frame.Matrix, isInvertible bool) {
	transform, isInvertible := svg.ParseTransform(text)
	return frame.Matrix(transform), isInvertible
}

var originKeywords = strings.NewReplacer("left", "0", "top", "0", "center", "50%", "right", "100%", "bottom", "100%")

// applyTransformOrigin returns m relative to the transform-origin of an element whose bounding box is bounds.
func (s *style) applyTransformOrigin(m frame.Matrix, bounds frame.Box) frame.Matrix {
	origin, isFillBox := strings.Fields(s.declared["transform-origin"]), s.declared["transform-box"] == "fill-box"
	if len(origin) == 0 && isFillBox {
		origin = []string{"0", "0"}
	}
	if len(origin) == 0 || m == (frame.Matrix{}).OrIdentity() {
		return m
	}
	origin = append(origin, "center")[:2]
	if origin[0] == "top" || origin[0] == "bottom" || origin[1] == "left" || origin[1] == "right" {
		slices.Reverse(origin)
	}
	if !isFillBox {
		bounds = frame.Box{Width: s.viewport.Width, Height: s.viewport.Height}
	}
	x := bounds.X + s.parseLength(originKeywords.Replace(origin[0]), bounds.Width)
	y := bounds.Y + s.parseLength(originKeywords.Replace(origin[1]), bounds.Height)
	return frame.Translate(-x, -y).Then(m).Then(frame.Translate(x, y))
}

// computeScale returns the geometric mean of the scale factors of m.
func computeScale(m frame.Matrix) float64 {
	m = m.OrIdentity()
	return math.Sqrt(math.Abs(m.A*m.D - m.B*m.C))
}

// parseViewBox returns a box of the size of viewport if text is invalid.
func parseViewBox(text string, viewport frame.Box) frame.Box {
	if v := svg.ParseNumbers(text); len(v) == 4 && v[2] > 0 && v[3] > 0 {
		return frame.Box{X: v[0], Y: v[1], Width: v[2], Height: v[3]}
	}
	return frame.Box{Width: viewport.Width, Height: viewport.Height}
}

// fitViewBox maps view to viewport as aspect, a value of preserveAspectRatio, specifies.
func fitViewBox(view, viewport frame.Box, aspect string) frame.Matrix {
	x, y := viewport.Width/view.Width, viewport.Height/view.Height
	switch {
	case strings.Contains(aspect, "none"):
	case strings.Contains(aspect, "slice"):
		x, y = max(x, y), max(x, y)
	default:
		x, y = min(x, y), min(x, y)
	}
	computeOffset := func(axis string, freeSpace float64) float64 {
		switch {
		case strings.Contains(aspect, axis+"Min"):
			return 0
		case strings.Contains(aspect, axis+"Max"):
			return freeSpace
		}
		return freeSpace / 2
	}
	return frame.Matrix{
		A: x, E: viewport.X - view.X*x + computeOffset("x", viewport.Width-view.Width*x),
		D: y, F: viewport.Y - view.Y*y + computeOffset("Y", viewport.Height-view.Height*y),
	}
}
