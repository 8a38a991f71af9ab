package svg

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// rectangle is an axis-aligned box.
type rectangle struct{ minX, minY, maxX, maxY float64 }

func (r *rectangle) include(x, y, radius float64) {
	*r = rectangle{min(r.minX, x-radius), min(r.minY, y-radius), max(r.maxX, x+radius), max(r.maxY, y+radius)}
}

func newEmptyRectangle() rectangle {
	return rectangle{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
}

// extentState is what an element inherits that affects where it paints. In the zero value, nothing is off-canvas.
type extentState struct {
	isKnown bool
	// canvas is the visible area, in the coordinates to which transform maps.
	canvas                rectangle
	transform             Transform
	fontSize, strokeWidth float64
	anchor                string
}

func newExtentState(root *Node) extentState {
	width, height := NormalizeSize(root)
	view := ParseNumbers(root.Get("viewBox"))
	// If the viewport has another aspect ratio than viewBox, it shows some content beyond it.
	marginX, marginY := max(0, view[3]*width/height-view[2]), max(0, view[2]*height/width-view[3])
	s := extentState{isKnown: true, transform: identity, fontSize: DefaultFontSize, strokeWidth: 1}
	s.canvas = rectangle{view[0] - marginX, view[1] - marginY, view[0] + view[2] + marginX, view[1] + view[3] + marginY}
	s.inherit(root)
	s.isKnown = s.isKnown && root.GetProperty("transform") == ""
	return s
}

// unboundedProperties move paint by an amount that extentState does not compute.
var unboundedProperties = strings.Fields(`filter marker-start marker-mid marker-end transform-origin transform-box
	vector-effect text-shadow translate rotate scale`)

// inherit updates s with the properties of n.
func (s *extentState) inherit(n *Node) {
	for _, name := range unboundedProperties {
		s.isKnown = s.isKnown && cmp.Or(n.GetProperty(name), "none") == "none"
	}
	updateLength := func(name string, length *float64) {
		if text := n.GetProperty(name); text != "" {
			value, ok := ParseLength(text, max(s.fontSize, s.canvas.maxX-s.canvas.minX), s.fontSize)
			*length, s.isKnown = value, s.isKnown && ok
		}
	}
	updateLength("font-size", &s.fontSize)
	updateLength("stroke-width", &s.strokeWidth)
	if n.GetProperty("direction") == "rtl" {
		s.anchor = "any"
	} else if s.anchor != "any" {
		s.anchor = cmp.Or(n.GetProperty("text-anchor"), s.anchor)
	}
	text := n.GetProperty("transform")
	transform, _ := ParseTransform(text)
	s.transform, s.isKnown = s.transform.multiply(transform), s.isKnown && !strings.ContainsAny(text, "%")
}

// isOffCanvas updates s with the properties of n, and reports whether n certainly paints outside the canvas only.
func (s *extentState) isOffCanvas(d *Document, n *Node) bool {
	if !s.isKnown {
		return false
	}
	if s.inherit(n); n.Name == "g" {
		// Removing a child would change a bounding box that these depend on.
		clip := d.Resolve(n.GetProperty("clip-path"))
		s.isKnown = s.isKnown && n.GetProperty("mask") == "" &&
			(clip == nil || clip.Get("clipPathUnits") != "objectBoundingBox")
		return false
	}
	local, bounds := s.computeBounds(n), newEmptyRectangle()
	isKnown := s.isKnown && local.minX <= local.maxX
	s.isKnown = false // The descendants of any element but a group are not tested separately.
	const miterAllowance = 5
	margin := miterAllowance * s.strokeWidth
	for _, x := range [2]float64{local.minX - margin, local.maxX + margin} {
		for _, y := range [2]float64{local.minY - margin, local.maxY + margin} {
			canvasX, canvasY := s.transform.apply(x, y)
			bounds.include(canvasX, canvasY, 0)
		}
	}
	c := s.canvas
	return isKnown && (bounds.maxX < c.minX || bounds.minX > c.maxX || bounds.maxY < c.minY || bounds.minY > c.maxY)
}

// getLength returns the named length of n. It clears s.isKnown if that is not absolute.
func (s *extentState) getLength(n *Node, name string) float64 {
	text := cmp.Or(n.GetProperty(name), "0")
	value, ok := ParseLength(text, 0, s.fontSize)
	s.isKnown = s.isKnown && ok && !strings.Contains(text, "%")
	return value
}

// computeBounds returns a rectangle that contains the geometry of n, or an empty one if that is unknown.
func (s *extentState) computeBounds(n *Node) rectangle {
	bounds := newEmptyRectangle()
	get := func(name string) float64 { return s.getLength(n, name) }
	switch n.Name {
	case "rect", "image":
		if get("width") > 0 && get("height") > 0 {
			bounds = rectangle{get("x"), get("y"), get("x") + get("width"), get("y") + get("height")}
		}
	case "circle", "ellipse":
		bounds.include(get("cx"), get("cy"), max(get("r"), get("rx"), get("ry")))
	case "line":
		bounds.include(get("x1"), get("y1"), 0)
		bounds.include(get("x2"), get("y2"), 0)
	case "polygon", "polyline":
		return computePathBounds("M" + n.Get("points"))
	case "path":
		return computePathBounds(n.GetProperty("d"))
	case "text":
		s.includeText(&bounds, n, 0, 0, float64(utf8.RuneCountInString(n.TextContent())))
	}
	return bounds
}

func computePathBounds(data string) rectangle {
	bounds := newEmptyRectangle()
	var previous PathCommand
	reach := 0.0 // the distance from the current point to the last control point
	for c := range ParsePath(data) {
		if c.Kind == 's' || c.Kind == 't' {
			bounds.include(previous.X, previous.Y, reach)
		}
		distance := math.Hypot(c.X-previous.X, c.Y-previous.Y)
		switch c.Kind {
		case 'a':
			major, minor := max(math.Abs(c.Args[0]), math.Abs(c.Args[1])), min(math.Abs(c.Args[0]), math.Abs(c.Args[1]))
			bounds.include(c.X, c.Y, 2*major*max(1, distance/max(minor, 1e-9)))
		case 'c':
			bounds.include(c.Args[0], c.Args[1], 0)
			bounds.include(c.Args[2], c.Args[3], 0)
			reach = math.Hypot(c.X-c.Args[2], c.Y-c.Args[3])
		case 's', 'q':
			bounds.include(c.Args[0], c.Args[1], 0)
			reach = math.Hypot(c.X-c.Args[0], c.Y-c.Args[1])
		case 't':
			reach += distance
		}
		bounds.include(c.X, c.Y, 0)
		previous = c
	}
	return bounds
}

// includeText adds to bounds the largest area that characterCount characters can cover from the position of n, which
// defaults to (x, y).
func (s *extentState) includeText(bounds *rectangle, n *Node, x, y, characterCount float64) {
	const maxAdvance, maxHeight = 1.1, 2 // in em
	for _, name := range []string{"dx", "dy", "textLength", "writing-mode"} {
		s.isKnown = s.isKnown && slices.Contains([]string{"", "0", "lr-tb"}, n.GetProperty(name))
	}
	if n.Get("x") != "" {
		x = s.getLength(n, "x")
	}
	if n.Get("y") != "" {
		y = s.getLength(n, "y")
	}
	spacing, _ := ParseLength(n.GetProperty("letter-spacing"), s.fontSize, s.fontSize)
	width := characterCount * (maxAdvance*s.fontSize + math.Abs(spacing))
	bounds.include(x, y, maxHeight*s.fontSize)
	if s.anchor != "end" {
		bounds.include(x+width, y, 0)
	}
	if s.anchor != "" && s.anchor != "start" {
		bounds.include(x-width, y, 0)
	}
	for _, child := range n.Children {
		if child.Name == "tspan" {
			inner := *s
			inner.inherit(child)
			inner.includeText(bounds, child, x, y, characterCount)
			s.isKnown = inner.isKnown
		}
		s.isKnown = s.isKnown && child.Name != "textPath"
	}
}
