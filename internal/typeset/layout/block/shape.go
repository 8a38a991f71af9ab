package block

import (
	"math"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
)

// computeShape returns the Exclusion.Shape of a float whose border box is bounds, or nil if it has no shape-outside.
// The exclusion's edge is gutter away from bounds.
func computeShape(
	float *box.Box, c box.Constraints, bounds frame.Box, gutter float64,
) func(top, bottom float64) float64 {
	outline := float.Style.ShapeOutside.Outline(bounds)
	if shaper, ok := float.Context.(Shaper); ok {
		outline = shaper.ComputeShape(float, c, bounds)
	}
	if outline == nil {
		return nil
	}
	edges, margin := flattenOutline(outline), float.Style.ShapeMargin.Resolve(c.Width)
	if margin == 0 {
		margin = gutter
	}
	return func(top, bottom float64) float64 {
		left, right := findExtent(edges, top-margin/2, bottom+margin/2)
		if left > right {
			return bounds.Width + gutter
		}
		recess := left - bounds.X
		if float.Style.Float == doc.AlignLeft {
			recess = bounds.X + bounds.Width - right
		}
		return min(max(0, recess), bounds.Width) + gutter - margin
	}
}

// flattenOutline approximates outline by straight edges.
func flattenOutline(outline frame.Outline) (edges [][2]frame.Point) {
	const stepsPerCurve = 16
	for i, segment := range outline {
		if segment.Verb == frame.Move {
			continue
		}
		start, steps := outline[i-1].To, 1
		if segment.Verb == frame.Curve {
			steps = stepsPerCurve
		}
		for step, from := 1, start; step <= steps; step++ {
			to := segment.PointAt(start, float64(step)/float64(steps))
			edges, from = append(edges, [2]frame.Point{from, to}), to
		}
	}
	return edges
}

// findExtent returns the range of x that edges cover between top and bottom. left exceeds right if there is none.
func findExtent(edges [][2]frame.Point, top, bottom float64) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	for _, edge := range edges {
		from, to := edge[0], edge[1]
		if max(from.Y, to.Y) < top || min(from.Y, to.Y) > bottom {
			continue
		}
		for _, point := range edge {
			if y := min(max(point.Y, top), bottom); y != point.Y {
				point.X = from.X + (to.X-from.X)*(y-from.Y)/(to.Y-from.Y)
			}
			left, right = min(left, point.X), max(right, point.X)
		}
	}
	return left, right
}
