package svgrender

import (
	"math"
	"slices"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

func (r *renderer) collectStops(gradient *svg.Node, referrer *style, opacity float64) (stops []frame.ColorStop) {
	parent, offset := computeDefinitionStyle(gradient, referrer), 0.0
	for _, child := range gradient.Children {
		if child.Name != "stop" {
			continue
		}
		s := computeStyle(child, parent)
		solid, ok := s.parseColor(s.declared["stop-color"])
		if !ok {
			solid = frame.Solid{}
		}
		solid.Transparency = applyOpacity(solid.Transparency, opacity*parseFraction(s.declared["stop-opacity"], 1))
		offset = max(offset, parseFraction(child.Get("offset"), 0))
		stops = append(stops, frame.ColorStop{Offset: offset, Solid: solid})
	}
	r.stepCount += len(stops)
	return stops
}

// buildGradient returns isValid false if the fallback paint is to be used.
func (r *renderer) buildGradient(
	n *svg.Node, referrer *style, bounds frame.Box, opacity float64,
) (_ frame.Paint, isValid bool) {
	chain := r.resolveTemplates(n, "linearGradient", "radialGradient")
	get := chain.getAttribute
	g := frame.Gradient{
		Stops: r.collectStops(chain.findContent(), referrer, opacity), Radial: n.Name == "radialGradient",
	}
	s, toUser, hasBounds := referrer.resolveUnits(chain.getUnits("gradientUnits"), bounds)
	m, isInvertible := parseTransform(get("gradientTransform", ""))
	if len(g.Stops) == 0 || !hasBounds || !isInvertible {
		return nil, hasBounds
	}
	parsePoint := func(x, y string) frame.Point { return frame.Point{X: s.parseX(x), Y: s.parseY(y)} }
	m = computeDefinitionStyle(n, referrer).applyTransformOrigin(m, bounds)
	if g.Transform = m.Then(toUser); g.Radial {
		centerX, centerY := get("cx", "50%"), get("cy", "50%")
		g.From, g.To = parsePoint(get("fx", centerX), get("fy", centerY)), parsePoint(centerX, centerY)
		g.FromRadius, g.ToRadius = max(0, s.parseDistance(get("fr", "0"))), s.parseDistance(get("r", "50%"))
	} else {
		g.From, g.To = parsePoint(get("x1", "0"), get("y1", "0")), parsePoint(get("x2", "100%"), get("y2", "0"))
	}
	if len(g.Stops) == 1 || g.Radial && g.ToRadius <= 0 || !g.Radial && g.From == g.To {
		return g.Stops[len(g.Stops)-1].Solid, true
	}
	if method := get("spreadMethod", ""); method == "repeat" || method == "reflect" {
		return repeatGradient(g, bounds, method == "reflect"), true
	}
	return g, true
}

// repeatGradient extends g with copies of its stops until it covers bounds.
func repeatGradient(g frame.Gradient, bounds frame.Box, isReflected bool) frame.Gradient {
	const maxPeriods = 100
	toGradient, _ := g.Transform.Inverse()
	axis := frame.Point{X: g.To.X - g.From.X, Y: g.To.Y - g.From.Y}
	first, last := 0.0, 1.0
	for _, corner := range bounds.Outline().Transform(toGradient) {
		x, y := corner.To.X-g.From.X, corner.To.Y-g.From.Y
		offset := (x*axis.X + y*axis.Y) / (axis.X*axis.X + axis.Y*axis.Y)
		if g.Radial {
			offset = math.Hypot(x, y) / max(g.ToRadius-g.FromRadius-math.Hypot(axis.X, axis.Y), g.ToRadius/maxPeriods)
		}
		if !math.IsNaN(offset) {
			first, last = max(min(first, math.Floor(offset)-1), -maxPeriods),
				min(max(last, math.Ceil(offset)+1), maxPeriods)
		}
	}
	if g.Radial {
		first = 0
	}
	ends := []frame.ColorStop{{Solid: g.Stops[0].Solid}, {Offset: 1, Solid: g.Stops[len(g.Stops)-1].Solid}}
	periodStops := slices.Concat(ends[:1], g.Stops, ends[1:])
	g.Stops = nil
	for period := first; period < last; period++ {
		for i, stop := range periodStops {
			if isReflected && int(period)%2 != 0 {
				stop = periodStops[len(periodStops)-1-i]
				stop.Offset = 1 - stop.Offset
			}
			stop.Offset = (period - first + stop.Offset) / (last - first)
			g.Stops = append(g.Stops, stop)
		}
	}
	line := frame.Segment{Verb: frame.Line, To: g.To}
	g.From, g.To = line.PointAt(g.From, first), line.PointAt(g.From, last)
	g.ToRadius = g.FromRadius + last*(g.ToRadius-g.FromRadius)
	return g
}
