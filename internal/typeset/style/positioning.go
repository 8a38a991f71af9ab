package style

import (
	"math"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// Display is the formatting context that an element establishes. Style.IsBlock says whether the element itself is
// block-level.
type Display uint8

// The Display values. DisplayFlowRoot is "flow-root" if the element is block-level, and otherwise "inline-block".
const (
	DisplayFlow Display = iota
	DisplayFlowRoot
	DisplayFlex
	DisplayGrid
)

// IsFlexOrGrid reports whether the element's children are flex or grid items.
func (d Display) IsFlexOrGrid() bool { return d == DisplayFlex || d == DisplayGrid }

// Position is a value of the position property.
type Position uint8

// The Position values.
const (
	PositionStatic Position = iota
	PositionRelative
	PositionAbsolute
)

// Positioning holds the properties that take a box out of the normal flow.
type Positioning struct {
	Position Position
	// Inset holds top, right, bottom and left.
	Inset  [4]Length
	ZIndex int
	Floating
	// Clear has an element for Left and for Right.
	Clear [4]bool
	// ShapeOutside is the area of a float that text avoids, and ShapeMargin the distance that it keeps.
	ShapeOutside ShapeOutside
	ShapeMargin  Length
	// ShapeImageThreshold is the alpha above which a pixel of ShapeOutside.Image is part of the shape.
	ShapeImageThreshold float64
}

// Floating is the value of the float property.
type Floating struct {
	// Float is the side that the box floats to, or doc.AlignAuto.
	Float doc.Align
	// PageFloat is VerticalAlignTop or VerticalAlignBottom if the box floats to that edge of the page.
	PageFloat VerticalAlign
}

var initialPositioning = Positioning{Inset: [4]Length{auto, auto, auto, auto}}

func addPositioningProperties(t propertyTable) {
	const roles = blockRoles | roleImage
	t["display"] = property{roles: allRoles, set: setDisplay, copy: func(to, from *Style) {
		to.Hidden, to.Display = from.Hidden, from.Display
	}}
	t.add("position", roles, newKeywordParser(map[string]Position{
		"static": PositionStatic, "relative": PositionRelative, "absolute": PositionAbsolute,
	}), func(s *Style) *Position { return &s.Position })
	for side, name := range sideNames {
		t.add(name, roles, parseLengthOrAuto, func(s *Style) *Length { return &s.Inset[side] })
	}
	t.add("z-index", roles, allowKeyword("auto", parseInteger), func(s *Style) *int { return &s.ZIndex })
	t.add("float", roles|roleMarker, newKeywordParser(map[string]Floating{
		"none": {}, "left": {Float: doc.AlignLeft}, "right": {Float: doc.AlignRight},
		"inline-start": {Float: doc.AlignLeft}, "inline-end": {Float: doc.AlignRight},
		"top": {PageFloat: VerticalAlignTop}, "bottom": {PageFloat: VerticalAlignBottom},
	}), func(s *Style) *Floating { return &s.Floating })
	t.add("clear", blockRoles, newKeywordParser(map[string][4]bool{
		"none": {}, "left": {Left: true}, "right": {Right: true}, "both": {Left: true, Right: true},
		"inline-start": {Left: true}, "inline-end": {Right: true},
	}), func(s *Style) *[4]bool { return &s.Clear })
	t.add("shape-outside", roles, parseShapeOutside, func(s *Style) *ShapeOutside { return &s.ShapeOutside })
	t.add("shape-margin", roles, parseSize, func(s *Style) *Length { return &s.ShapeMargin })
	t.add("shape-image-threshold", roles, parseAlpha, func(s *Style) *float64 { return &s.ShapeImageThreshold })
}

var displayKeywords = map[string]struct {
	isBlock bool
	display Display
}{
	"block": {true, DisplayFlow}, "flow-root": {true, DisplayFlowRoot}, "flex": {true, DisplayFlex},
	"grid": {true, DisplayGrid}, "inline": {false, DisplayFlow}, "inline-block": {false, DisplayFlowRoot},
	"inline-flex": {false, DisplayFlex}, "inline-grid": {false, DisplayGrid},
}

// setDisplay sets the display property. Only a div, ::before and ::after can change between block-level and
// inline-level.
func setDisplay(b builder, values css.Values) bool {
	if values.Keyword() == "none" {
		b.Hidden = true
		return true
	}
	value, ok := displayKeywords[values.Keyword()]
	switch tag, role := b.element.Tag, getRole(b.element.Tag); {
	case !ok || tag == "":
		return ok
	case b.isBlockified():
	case value.display.IsFlexOrGrid() && (!value.isBlock && tag != "div" || !b.hasBoxModel() && !b.isGenerated()):
		return false
	case b.isGenerated():
		b.IsBlock = value.isBlock
	case role == roleImage:
		return true
	case tag == "div" && value.display != DisplayFlow:
		b.IsBlock = value.isBlock
	case role&(roleRow|roleCell|roleMarker|roleField) != 0, tag == "table", value.isBlock != (role != roleInline):
		return false
	case tag == "li" && value.display == DisplayFlow:
		return false
	case value.display == DisplayFlowRoot && !value.isBlock:
		b.NoWrap = true // An inline block is not broken across lines.
	}
	b.Display = value.display
	return true
}

// hasBoxModel reports whether the element is a block whose formatting context can be chosen.
func (b builder) hasBoxModel() bool {
	return b.role() == roleBlock && b.element.Tag != "table" && b.element.Tag != "caption"
}

// ShapeOutside is the value of shape-outside: an Image with a File, a basic shape, or neither.
type ShapeOutside struct {
	Image Image
	// function is "circle", "ellipse", "polygon", "inset" or "".
	function string
	// lengths are the radii, the x and y of each vertex, or the four insets. An Auto radius is closest-side.
	lengths []Length
	center  [2]Length
}

func parseShapeOutside(b builder, values css.Values) (shape ShapeOutside, ok bool) {
	if len(values) != 1 || values[0].Kind != css.Function {
		shape.Image, ok = parseImageFile(b, values)
		return shape, ok
	}
	args := values[0].Args
	shape.function, shape.center = values[0].Text, centerPosition
	switch shape.function {
	case "inset":
		shape.lengths, ok = parseEach(b, splitSides(args), parseLength)
	case "polygon":
		for _, vertex := range args.Split(",") {
			coordinates, ok := newSequenceParser(parseLength)(b, vertex)
			if shape.lengths = append(shape.lengths, coordinates...); !ok || len(coordinates) != 2 {
				return shape, false
			}
		}
		ok = len(shape.lengths) >= 6
	case "circle", "ellipse":
		radii := args
		for i, arg := range args {
			if arg.Keyword() == "at" {
				if shape.center, ok = parsePosition(b, args[i+1:]); !ok {
					return shape, false
				}
				radii = args[:i]
			}
		}
		if shape.lengths, ok = []Length{auto, auto}, true; len(radii) > 0 {
			shape.lengths, ok = newSequenceParser(allowKeywords(map[string]Length{"closest-side": auto}, parseSize))(b,
				radii)
			ok = ok && len(radii) == map[string]int{"circle": 1, "ellipse": 2}[shape.function]
		}
	}
	return shape, ok
}

// Outline returns the basic shape for the reference box, or nil if s is not a basic shape.
func (s ShapeOutside) Outline(box frame.Box) frame.Outline {
	size := [2]float64{box.Width, box.Height}
	switch s.function {
	case "":
		return nil
	case "inset":
		var insets [4]float64
		for side, inset := range s.lengths {
			insets[side] = inset.Resolve(size[1-side%2])
		}
		return InsetSides(box, insets).Outline()
	case "polygon":
		var vertices []frame.Point
		for i := 0; i < len(s.lengths); i += 2 {
			x, y := s.lengths[i].Resolve(box.Width), s.lengths[i+1].Resolve(box.Height)
			vertices = append(vertices, frame.Point{X: box.X + x, Y: box.Y + y})
		}
		return frame.ConnectPoints(vertices, true)
	}
	var center, radii [2]float64
	for axis := range center {
		center[axis] = s.center[axis].Resolve(size[axis])
		radii[axis] = min(math.Abs(center[axis]), math.Abs(size[axis]-center[axis]))
		if s.function == "ellipse" && !s.lengths[axis].Auto {
			radii[axis] = s.lengths[axis].Resolve(size[axis])
		}
	}
	if radius := min(radii[0], radii[1]); s.function == "circle" {
		if !s.lengths[0].Auto {
			radius = s.lengths[0].Resolve(math.Hypot(box.Width, box.Height) / math.Sqrt2)
		}
		radii = [2]float64{radius, radius}
	}
	corner := frame.Point{X: radii[0], Y: radii[1]}
	bounds := frame.Box{
		X:      box.X + center[0] - corner.X,
		Y:      box.Y + center[1] - corner.Y,
		Width:  2 * corner.X,
		Height: 2 * corner.Y,
	}
	return bounds.RoundedOutline([4]frame.Point{corner, corner, corner, corner})
}
