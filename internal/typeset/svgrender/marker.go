package svgrender

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

// renderMarkers renders the markers at the vertices of outline, which is the geometry of n.
func (r *renderer) renderMarkers(n *svg.Node, outline frame.Outline, s *style) (items []frame.Item) {
	if s.isClipPath || slices.Contains([]string{"rect", "circle", "ellipse"}, n.Name) {
		return nil
	}
	resolve := func(property string) *svg.Node { return r.resolveResource(s.getInherited(property), "marker") }
	start, mid, end := resolve("marker-start"), resolve("marker-mid"), resolve("marker-end")
	place := func(marker *svg.Node, index int, isStart bool) {
		if marker == nil || !r.enter(marker) {
			return
		}
		defer r.leave(marker)
		angle := 0.0
		if orient := marker.Get("orient"); strings.HasPrefix(orient, "auto") {
			if angle = computeVertexAngle(outline, index); isStart && orient == "auto-start-reverse" {
				angle += 180
			}
		} else if values := css.ParseValues(orient); len(values) == 1 {
			angle, _ = values[0].ParseAngle()
		}
		toVertex := frame.Rotate(angle).Then(frame.Translate(outline[index].To.X, outline[index].To.Y))
		items = append(items, r.renderMarker(marker, s).transform(toVertex).items...)
	}
	var vertices []int
	if mid != nil && n.Name == "path" {
		_, vertices = buildPath(s)
	}
	for i := range outline {
		_, isVertex := slices.BinarySearch(vertices, i)
		if i == 0 {
			place(start, i, true)
		}
		if i == len(outline)-1 {
			place(end, i, false)
		} else if i > 0 && (isVertex || n.Name != "path") {
			place(mid, i, false)
		}
	}
	return items
}

// renderMarker renders n with its reference point at the origin.
func (r *renderer) renderMarker(n *svg.Node, referrer *style) graphic {
	s := computeDefinitionStyle(n, referrer)
	s.context = referrer
	box := frame.Box{
		Width: s.parseX(cmp.Or(n.Get("markerWidth"), "3")), Height: s.parseY(cmp.Or(n.Get("markerHeight"), "3")),
	}
	toBox := fitViewBox(parseViewBox(n.Get("viewBox"), box), box, n.Get("preserveAspectRatio"))
	reference := toBox.Apply(frame.Point{X: s.parseX(n.Get("refX")), Y: s.parseY(n.Get("refY"))})
	scale := 1.0
	if n.Get("markerUnits") != "userSpaceOnUse" {
		scale = referrer.getStrokeWidth()
	}
	if scale <= 0 {
		return graphic{}
	}
	content := r.renderViewport(n, s, box, s.clipsOverflow())
	return content.transform(frame.Translate(-reference.X, -reference.Y).Then(frame.Scale(scale, scale)))
}

// computeVertexAngle returns, in degrees, the bisector of the incoming and outgoing tangents at the end of o[index].
func computeVertexAngle(o frame.Outline, index int) float64 {
	var sum frame.Point
	addTangent := func(i int, from, to float64) (hasLength bool) {
		if i == 0 || i == len(o) || o[i].Verb == frame.Move {
			return true
		}
		a, b := o[i].PointAt(o[i-1].To, from), o[i].PointAt(o[i-1].To, to)
		length := math.Hypot(b.X-a.X, b.Y-a.Y)
		if length > 0 {
			sum = frame.Point{X: sum.X + (b.X-a.X)/length, Y: sum.Y + (b.Y-a.Y)/length}
		}
		return length > 0
	}
	const epsilon = 1e-3
	if !addTangent(index, 1-epsilon, 1) {
		addTangent(index-1, 1-epsilon, 1)
	}
	next := index + 1
	if o[index].Verb == frame.Close { // The subpath continues at its start.
		for next = index; o[next-1].Verb != frame.Move; {
			next--
		}
	}
	addTangent(next, 0, epsilon)
	return math.Atan2(sum.Y, sum.X) * 180 / math.Pi
}
