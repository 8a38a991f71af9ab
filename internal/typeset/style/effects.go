package style

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// Effects holds the properties that change how a box is painted without changing its layout.
type Effects struct {
	// ObjectFit and ObjectPosition place an image in its box. ObjectPosition is Auto unless it is declared.
	ObjectFit      ObjectFit
	ObjectPosition [2]Length

	opacity float64
	// blendMode is "" for normal.
	blendMode         string
	mask              Background
	maskUsesLuminance bool
	transform         []transformFunction
	transformOrigin   [2]Length
	// rotation is the rotate property, in degrees.
	rotation float64
}

var initialEffects = Effects{ObjectPosition: [2]Length{auto, auto}, opacity: 1, transformOrigin: centerPosition}

// ObjectFit is a value of object-fit.
type ObjectFit uint8

// The ObjectFit values.
const (
	ObjectFitUnset ObjectFit = iota
	ObjectFitFill
	ObjectFitContain
	ObjectFitCover
	ObjectFitNone
	ObjectFitScaleDown
)

var blendModes = strings.Fields(`multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
	difference exclusion hue saturation color luminosity`)

func addEffectProperties(t propertyTable) {
	const roles = blockRoles | roleImage | rolePageMargin
	t.add("object-fit", roleFigure|roleImage, newKeywordParser(map[string]ObjectFit{
		"fill": ObjectFitFill, "contain": ObjectFitContain, "cover": ObjectFitCover, "none": ObjectFitNone,
		"scale-down": ObjectFitScaleDown,
	}), func(s *Style) *ObjectFit { return &s.ObjectFit })
	t.add("object-position", roleFigure|roleImage, parsePosition,
		func(s *Style) *[2]Length { return &s.ObjectPosition })
	t.add("opacity", roles, parseAlpha, func(s *Style) *float64 { return &s.opacity })
	t.add("mix-blend-mode", roles, allowKeyword("normal", parseBlendMode),
		func(s *Style) *string { return &s.blendMode })
	addLayerProperties(t, "mask", roles, func(s *Style) *Background { return &s.mask })
	t.add("mask-mode", roles, newKeywordParser(maskModes), func(s *Style) *bool { return &s.maskUsesLuminance })
	t.add("transform", roles, allowKeyword("none", newSequenceParser(parseTransformFunction)),
		func(s *Style) *[]transformFunction { return &s.transform })
	t.add("transform-origin", roles, parsePosition, func(s *Style) *[2]Length { return &s.transformOrigin })
	t.add("rotate", roles, allowKeyword("none", parseAngle), func(s *Style) *float64 { return &s.rotation })
}

var maskModes = map[string]bool{"match-source": false, "alpha": false, "luminance": true}

func parseBlendMode(_ builder, values css.Values) (string, bool) {
	return values.Keyword(), slices.Contains(blendModes, values.Keyword())
}

// A transformFunction is matrix followed by translation, whose percentages refer to the size of the box.
type transformFunction struct {
	matrix      frame.Matrix
	translation [2]Length
}

func parseTransformFunction(b builder, values css.Values) (function transformFunction, ok bool) {
	name, args := values[0].Text, values[0].Args
	if values[0].Kind != css.Function {
		return function, false
	}
	switch {
	case name == "rotate":
		degrees, ok := parseAngle(b, args)
		return transformFunction{matrix: frame.Rotate(degrees)}, ok
	case name == "matrix":
		m, ok := newListParser(parseFactor)(b, args)
		if !ok || len(m) != 6 {
			return function, false
		}
		function.matrix = frame.Matrix{
			A: m[0],
			B: m[1],
			C: m[2],
			D: m[3],
			E: m[4] * pointsPerPixel,
			F: m[5] * pointsPerPixel,
		}
		return function, function.matrix != frame.Matrix{}
	case strings.HasPrefix(name, "translate"):
		function.translation, ok = parseAxisArguments(b, name[len("translate"):], args, Length{}, parseLength)
	case strings.HasPrefix(name, "skew"):
		var degrees [2]float64
		degrees, ok = parseAxisArguments(b, name[len("skew"):], args, 0, parseAngle)
		function.matrix = frame.Matrix{
			A: 1,
			B: math.Tan(degrees[1] * math.Pi / 180),
			C: math.Tan(degrees[0] * math.Pi / 180),
			D: 1,
		}
	case strings.HasPrefix(name, "scale"):
		// The zero Matrix is the identity, so a factor of 0 is replaced by one that is too small to see.
		const minFactor = 1e-6
		var factors [2]float64
		if factors, ok = parseAxisArguments(b, name[len("scale"):], args, 1, parseFactor); name == "scale" &&
			len(args) == 1 {
			factors[1] = factors[0]
		}
		function.matrix = frame.Scale(cmp.Or(factors[0], minFactor), cmp.Or(factors[1], minFactor))
	}
	return function, ok
}

// parseAxisArguments parses the arguments of a function whose name has the suffix "x", "y" or "".
// An omitted axis gets defaultValue.
func parseAxisArguments[T any](b builder, suffix string, args css.Values, defaultValue T, parse parser[T]) ([2]T,
	bool) {
	result := [2]T{defaultValue, defaultValue}
	parsed, ok := newListParser(parse)(b, args)
	switch {
	case suffix == "" && len(parsed) <= 2, suffix == "x" && len(parsed) == 1:
		copy(result[:], parsed)
	case suffix == "y" && len(parsed) == 1:
		result[1] = parsed[0]
	default:
		ok = false
	}
	return result, ok
}

// HasEffects reports whether ApplyEffects changes anything.
func (e *Effects) HasEffects() bool {
	return e.opacity < 1 || e.blendMode != "" || e.hasMask() || len(e.transform) > 0 || e.rotation != 0
}

func (e *Effects) hasMask() bool { return slices.ContainsFunc(e.mask.Images, Image.isDefined) }

// ApplyEffects applies transform, mask, opacity and mix-blend-mode to items, which paint an element whose border box
// is box. The items keep their structure elements, and links stay active.
func (e *Effects) ApplyEffects(box frame.Box, items []frame.Item) []frame.Item {
	if !e.HasEffects() {
		return items
	}
	group := frame.Group{Transform: e.computeTransform(box), Transparency: 1 - e.opacity, BlendMode: e.blendMode}
	if e.hasMask() {
		group.Clip, group.Mask = box.Outline(), &frame.Mask{Items: e.mask.draw(box, box), Alpha: !e.maskUsesLuminance}
	}
	return group.Wrap(items)
}

func (e *Effects) computeTransform(box frame.Box) frame.Matrix {
	if len(e.transform) == 0 && e.rotation == 0 {
		return frame.Matrix{}
	}
	x, y := box.X+e.transformOrigin[0].Resolve(box.Width), box.Y+e.transformOrigin[1].Resolve(box.Height)
	matrix := frame.Translate(-x, -y)
	for _, function := range slices.Backward(e.transform) {
		dx, dy := function.translation[0].Resolve(box.Width), function.translation[1].Resolve(box.Height)
		matrix = matrix.Then(function.matrix).Then(frame.Translate(dx, dy))
	}
	return matrix.Then(frame.Rotate(e.rotation)).Then(frame.Translate(x, y))
}

// HasObjectPosition reports whether object-position is declared, so that a crop is the author's choice.
func (e *Effects) HasObjectPosition() bool { return !e.ObjectPosition[0].Auto }

// FitImage returns the rectangle over which an image of the given natural size is drawn, for the content box box.
// It may extend outside box, and must then be clipped. defaultFit applies unless object-fit is declared.
func (e *Effects) FitImage(box frame.Box, naturalWidth, naturalHeight float64, defaultFit ObjectFit) frame.Box {
	scaleX, scaleY := box.Width/naturalWidth, box.Height/naturalHeight
	var scale float64
	switch cmp.Or(e.ObjectFit, defaultFit) {
	case ObjectFitContain:
		scale = min(scaleX, scaleY)
	case ObjectFitCover:
		scale = max(scaleX, scaleY)
	case ObjectFitNone:
		scale = 1
	case ObjectFitScaleDown:
		scale = min(scaleX, scaleY, 1)
	default:
		return box
	}
	position := centerPosition
	if e.HasObjectPosition() {
		position = e.ObjectPosition
	}
	return positionWithin(frame.Box{Width: scale * naturalWidth, Height: scale * naturalHeight}, box, position)
}
