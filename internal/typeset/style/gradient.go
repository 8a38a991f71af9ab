package style

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// A gradient is radial around center, or linear toward corner if that is not zero, or else linear at degrees.
type gradient struct {
	degrees                         float64
	corner                          frame.Point
	isRadial, isCircle, isRepeating bool
	center                          [2]Length
	stops                           []gradientStop
}

type gradientStop struct {
	color    color.NRGBA
	position Length
}

func parseGradient(b builder, function css.Value) (*gradient, bool) {
	name, isRepeating := strings.CutPrefix(function.Text, "repeating-")
	g := &gradient{degrees: 180, isRadial: name == "radial-gradient", isRepeating: isRepeating, center: centerPosition}
	if !g.isRadial && name != "linear-gradient" {
		return nil, false
	}
	for i, part := range function.Args.Split(",") {
		if len(part) == 0 {
			return nil, false
		}
		stopColor, isStop := part[0].ParseColor(b.textColor)
		if !isStop {
			if i > 0 || !g.parseGeometry(b, part) {
				return nil, false
			}
			continue
		}
		positions, ok := []Length{auto}, true
		if len(part) > 1 {
			positions, ok = newSequenceParser(parseLength)(b, part[1:])
		}
		if !ok || len(positions) > 2 {
			return nil, false
		}
		for _, position := range positions {
			g.stops = append(g.stops, gradientStop{stopColor, position})
		}
	}
	return g, len(g.stops) >= 2
}

// parseGeometry parses the direction of a linear gradient, or the shape and center of a radial one.
func (g *gradient) parseGeometry(b builder, values css.Values) (ok bool) {
	if g.isRadial {
		if shape := values[0].Keyword(); shape == "circle" || shape == "ellipse" {
			g.isCircle, values = shape == "circle", values[1:]
		}
		if len(values) == 0 {
			return true
		}
		g.center, ok = parsePosition(b, values[1:])
		return ok && values[0].Keyword() == "at"
	}
	if values[0].Keyword() != "to" {
		g.degrees, ok = parseAngle(b, values)
		return ok
	}
	corner, ok := parsePosition(b, values[1:])
	g.corner = frame.Point{X: 2*corner[Horizontal].Fraction - 1, Y: 2*corner[Vertical].Fraction - 1}
	return ok && !slices.ContainsFunc(values[1:], func(v css.Value) bool { return !hasKeyword(positionKeywords, v) })
}

// resolve returns the gradient that fills box.
func (g *gradient) resolve(box frame.Box) frame.Gradient {
	if g.isRadial {
		x, y := g.center[Horizontal].Resolve(box.Width), g.center[Vertical].Resolve(box.Height)
		radiusX, radiusY := math.Sqrt2*max(x, box.Width-x), math.Sqrt2*max(y, box.Height-y)
		if g.isCircle {
			radiusX = math.Hypot(radiusX, radiusY) / math.Sqrt2
			radiusY = radiusX
		}
		return frame.Gradient{
			Radial: true, ToRadius: 1, Stops: g.resolveStops(radiusX),
			Transform: frame.Scale(radiusX, radiusY).Then(frame.Translate(box.X+x, box.Y+y)),
		}
	}
	angle := g.degrees * math.Pi / 180
	if g.corner != (frame.Point{}) {
		angle = math.Atan2(g.corner.X*box.Height, -g.corner.Y*box.Width)
	}
	sin, cos := math.Sincos(angle)
	length := math.Abs(box.Width*sin) + math.Abs(box.Height*cos)
	x, y, dx, dy := box.X+box.Width/2, box.Y+box.Height/2, sin*length/2, -cos*length/2
	from, to := frame.Point{X: x - dx, Y: y - dy}, frame.Point{X: x + dx, Y: y + dy}
	return frame.Gradient{From: from, To: to, Stops: g.resolveStops(length)}
}

// resolveStops returns the stops of a gradient line of the given length, with offsets from 0 to 1.
func (g *gradient) resolveStops(length float64) []frame.ColorStop {
	const maxStopCount = 1000
	last := len(g.stops) - 1
	stops, previous := make([]frame.ColorStop, len(g.stops)), 0
	for i, stop := range g.stops {
		if stops[i].Solid = newSolid(stop.color); stop.position.Auto && i == last {
			stop.position = Length{Fraction: 1}
		}
		if stop.position.Auto {
			continue
		}
		start := stops[previous].Offset
		if stops[i].Offset = stop.position.Resolve(length) / length; i > 0 {
			stops[i].Offset = max(stops[i].Offset, start)
		}
		for j := previous + 1; j < i; j++ {
			stops[j].Offset = start + (stops[i].Offset-start)*float64(j-previous)/float64(i-previous)
		}
		previous = i
	}
	if period := stops[last].Offset - stops[0].Offset; g.isRepeating && period*maxStopCount > float64(len(stops)) {
		cycle := stops
		stops = nil
		for shift := -math.Ceil(cycle[0].Offset/period) * period; cycle[0].Offset+shift < 1; shift += period {
			for _, stop := range cycle {
				stop.Offset += shift
				stops = append(stops, stop)
			}
		}
	}
	return clipStops(emulatePremultipliedAlpha(stops))
}

// emulatePremultipliedAlpha adds stops so that interpolating color and alpha separately, as PDF and SVG do, gives
// the result of CSS, which interpolates premultiplied colors.
func emulatePremultipliedAlpha(stops []frame.ColorStop) []frame.ColorStop {
	const stepCount = 8
	var result []frame.ColorStop
	for i, to := range stops[1:] {
		from := stops[i]
		if from.Transparency == 1 {
			from.Color = to.Color
		} else if to.Transparency == 1 {
			to.Color = from.Color
		}
		result = append(result, from)
		if from.Transparency != to.Transparency && from.Color != to.Color && from.Offset < to.Offset {
			for step := 1.0; step < stepCount; step++ {
				result = append(result, interpolateStops(from, to, from.Offset+(to.Offset-from.Offset)*step/stepCount))
			}
		}
		result = append(result, to)
	}
	return slices.Compact(result)
}

// interpolateStops returns the stop at offset, between from and to, with premultiplied alpha.
func interpolateStops(from, to frame.ColorStop, offset float64) frame.ColorStop {
	weight := (offset - from.Offset) / (to.Offset - from.Offset)
	stop := frame.ColorStop{Offset: offset, Color: from.Color}
	if stop.Transparency = from.Transparency + weight*(to.Transparency-from.Transparency); stop.Transparency < 1 {
		stop.Color = from.Color.Mix(to.Color, weight*(1-to.Transparency)/(1-stop.Transparency))
	}
	return stop
}

// clipStops replaces the stops outside the range 0 to 1 with the colors at 0 and at 1.
func clipStops(stops []frame.ColorStop) (clipped []frame.ColorStop) {
	for i, stop := range stops {
		for _, limit := range [2]float64{0, 1} {
			if i > 0 && stops[i-1].Offset < limit && stop.Offset > limit {
				clipped = append(clipped, interpolateStops(stops[i-1], stop, limit))
			}
		}
		if stop.Offset > 1 && len(clipped) > 0 {
			break
		}
		if stop.Offset >= 0 || i == len(stops)-1 {
			stop.Offset = min(max(stop.Offset, 0), 1)
			clipped = append(clipped, stop)
		}
	}
	if clipped == nil { // The offsets are NaN if the gradient line has no length.
		return []frame.ColorStop{{Solid: stops[0].Solid}}
	}
	return clipped
}
