package svgrender

import (
	"cmp"
	"math"
	"strings"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

// buildOutline returns the geometry of a path or a basic shape.
func buildOutline(n *svg.Node, s *style) frame.Outline {
	parsePoint := func(x, y string) frame.Point {
		return frame.Point{X: s.parseX(s.declared[x]), Y: s.parseY(s.declared[y])}
	}
	switch n.Name {
	case "path":
		outline, _ := buildPath(s)
		return outline
	case "line":
		return frame.ConnectPoints([]frame.Point{parsePoint("x1", "y1"), parsePoint("x2", "y2")}, false)
	case "polyline", "polygon":
		var points []frame.Point
		for v := svg.ParseNumbers(n.Get("points")); len(v) >= 2; v = v[2:] {
			points = append(points, frame.Point{X: v[0], Y: v[1]})
		}
		return frame.ConnectPoints(points, n.Name == "polygon")
	case "rect":
		return buildRectangle(parsePoint("x", "y"), parsePoint("width", "height"), s.parseRadii())
	}
	radii := s.parseRadii()
	if n.Name == "circle" {
		radii = frame.Point{X: s.parseDistance(s.declared["r"]), Y: s.parseDistance(s.declared["r"])}
	}
	if radii.X <= 0 || radii.Y <= 0 {
		return nil
	}
	center := parsePoint("cx", "cy")
	var o frame.Outline
	o.MoveTo(frame.Point{X: center.X + radii.X, Y: center.Y})
	appendArc(&o, frame.Scale(radii.X, radii.Y).Then(frame.Translate(center.X, center.Y)), 0, 2*math.Pi)
	o.Close()
	return o
}

// parseRadii returns rx and ry. One that is missing or negative takes the value of the other.
func (s *style) parseRadii() frame.Point {
	x, hasX := svg.ParseLength(s.declared["rx"], s.viewport.Width, s.fontSize)
	y, hasY := svg.ParseLength(s.declared["ry"], s.viewport.Height, s.fontSize)
	if !hasX || x < 0 {
		x = y
	} else if !hasY || y < 0 {
		y = x
	}
	return frame.Point{X: x, Y: y}
}

func buildRectangle(corner, size, radii frame.Point) frame.Outline {
	if size.X <= 0 || size.Y <= 0 {
		return nil
	}
	r := frame.Point{X: min(radii.X, size.X/2), Y: min(radii.Y, size.Y/2)}
	o := frame.Box{X: corner.X, Y: corner.Y, Width: size.X, Height: size.Y}.RoundedOutline([4]frame.Point{r, r, r, r})
	if o[1].Verb == frame.Curve { // A dash pattern starts after the first corner.
		o = append(o[1:len(o)-1:len(o)-1], frame.Segment{Verb: frame.Line, To: o[0].To}, o[1])
		o[0] = frame.Segment{Verb: frame.Move, To: o[0].To}
		o.Close()
	}
	return o
}

// buildPath converts the path data of s, up to its first syntax error, to cubic segments. vertices holds the index of
// the last segment of each command.
func buildPath(s *style) (o frame.Outline, vertices []int) {
	data := strings.Trim(strings.TrimSuffix(strings.TrimPrefix(s.declared["d"], "path("), ")"), `"'`)
	// control is the last control point of the previous command, if that was a curve of the kind curveKind.
	var current, control frame.Point
	var curveKind byte
	for c := range svg.ParsePath(data) {
		end := frame.Point{X: c.X, Y: c.Y}
		first, second := frame.Point{X: c.Args[0], Y: c.Args[1]}, frame.Point{X: c.Args[2], Y: c.Args[3]}
		if c.Kind == 's' || c.Kind == 't' { // The first control point is the reflection of the previous one.
			c.Kind, first, second = map[byte]byte{'s': 'c', 't': 'q'}[c.Kind], current, first
			if curveKind == c.Kind {
				first = frame.Point{X: 2*current.X - control.X, Y: 2*current.Y - control.Y}
			}
		}
		if c.Kind != 'm' && o[len(o)-1].Verb == frame.Close {
			o.MoveTo(current)
		}
		switch c.Kind {
		case 'm':
			o.MoveTo(end)
		case 'l':
			o.LineTo(end)
		case 'c':
			o.CurveTo(first, second, end)
			control = second
		case 'q':
			toControl := frame.Segment{Verb: frame.Line, To: first}
			o.CurveTo(toControl.PointAt(current, 2.0/3), toControl.PointAt(end, 2.0/3), end)
			control = first
		case 'a':
			appendArcCommand(&o, current, c)
		case 'z':
			o.Close()
		}
		current, curveKind, vertices = end, c.Kind, append(vertices, len(o)-1)
	}
	return o, vertices
}

// appendArcCommand finds the center of the arc c in the space where its ellipse is the unit circle.
func appendArcCommand(o *frame.Outline, current frame.Point, c svg.PathCommand) {
	rx, ry, isLarge, isClockwise := math.Abs(c.Args[0]), math.Abs(c.Args[1]), c.Args[3] != 0, c.Args[4] != 0
	end, toEllipse := frame.Point{X: c.X, Y: c.Y}, frame.Scale(rx, ry).Then(frame.Rotate(c.Args[2]))
	toCircle, ok := toEllipse.Inverse()
	from, to := toCircle.Apply(current), toCircle.Apply(end)
	halfChord := math.Hypot(to.X-from.X, to.Y-from.Y) / 2
	if rx == 0 || ry == 0 || !ok || halfChord < 1e-9 {
		o.LineTo(end)
		return
	}
	radius := max(halfChord, 1) // An ellipse that is too small is scaled up until it reaches end.
	offset := math.Sqrt(radius*radius-halfChord*halfChord) / halfChord / 2
	if isLarge == isClockwise {
		offset = -offset
	}
	center := frame.Point{X: (from.X+to.X)/2 - offset*(to.Y-from.Y), Y: (from.Y+to.Y)/2 + offset*(to.X-from.X)}
	start := math.Atan2(from.Y-center.Y, from.X-center.X)
	sweep := math.Mod(math.Atan2(to.Y-center.Y, to.X-center.X)-start+4*math.Pi, 2*math.Pi)
	if !isClockwise {
		sweep -= 2 * math.Pi
	}
	appendArc(o, frame.Scale(radius, radius).Then(frame.Translate(center.X, center.Y)).Then(toEllipse), start, sweep)
	(*o)[len(*o)-1].To = end
}

// appendArc appends an arc of the unit circle, transformed by m, in segments of at most 90 degrees.
func appendArc(o *frame.Outline, m frame.Matrix, start, sweep float64) {
	count := max(1, int(math.Ceil(math.Abs(sweep)/(math.Pi/2)-1e-6)))
	step := sweep / float64(count)
	handle := 4.0 / 3 * math.Tan(step/4)
	computePoint := func(i int, tangentOffset float64) frame.Point {
		sin, cos := math.Sincos(start + step*float64(i))
		return m.Apply(frame.Point{X: cos - tangentOffset*sin, Y: sin + tangentOffset*cos})
	}
	for i := range count {
		o.CurveTo(computePoint(i, handle), computePoint(i+1, -handle), computePoint(i+1, 0))
	}
}

// chord is a straight approximation of part of an outline. endDistance is the outline's length up to its end.
type chord struct {
	from, to    frame.Point
	endDistance float64
}

// measureOutline approximates o by chords, and returns them with its length.
func measureOutline(o frame.Outline) (chords []chord, length float64) {
	for i, segment := range o {
		count := cmp.Or(map[frame.Verb]float64{frame.Curve: 24}[segment.Verb], 1)
		for k := 0.0; k < count && segment.Verb != frame.Move; k++ {
			from, to := segment.PointAt(o[i-1].To, k/count), segment.PointAt(o[i-1].To, (k+1)/count)
			if step := math.Hypot(to.X-from.X, to.Y-from.Y); step > 0 {
				length += step
				chords = append(chords, chord{from, to, length})
			}
		}
	}
	return chords, length
}
