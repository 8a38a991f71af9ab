package svgrender

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/frame"
)

// paintOutline paints the fill, stroke and markers of outline. Gradients and patterns are fitted to bounds.
func (r *renderer) paintOutline(outline frame.Outline, bounds frame.Box, s *style, markers []frame.Item) graphic {
	out := graphic{bounds: bounds}
	switch {
	case s.isHidden():
		return out
	case len(outline) < 2:
		return graphic{markers, bounds}
	case s.isClipPath:
		isEvenOdd := s.getInherited("clip-rule") == "evenodd"
		return graphic{[]frame.Item{frame.Shape{Outline: outline, EvenOdd: isEvenOdd, Fill: frame.Solid{}}}, bounds}
	}
	fill := frame.Shape{Outline: outline, EvenOdd: s.getInherited("fill-rule") == "evenodd"}
	fill.Fill = r.resolvePaint("fill", s, bounds, parseFraction(s.getInherited("fill-opacity"), 1))
	stroke := frame.Shape{Outline: outline}
	if stroke.Stroke = r.resolvePaint("stroke", s, bounds,
		parseFraction(s.getInherited("stroke-opacity"), 1)); stroke.Stroke != nil {
		stroke.StrokeStyle = s.getStrokeStyle(outline)
	}
	order := strings.Fields(s.getInherited("paint-order"))
	if slices.ContainsFunc(order, func(layer string) bool { return !slices.Contains(paintLayers, layer) }) {
		order = nil
	}
	var painted []string
	for _, layer := range append(order, paintLayers...) {
		switch {
		case slices.Contains(painted, layer):
			continue
		case layer == "markers":
			out.items = append(out.items, markers...)
		case layer == "fill" && fill.Fill != nil:
			out.items = append(out.items, fill)
		case layer != "stroke" || stroke.StrokeStyle.Width <= 0:
		case fill.Fill != nil && len(painted) > 0 && painted[len(painted)-1] == "fill":
			fill.Stroke, fill.StrokeStyle = stroke.Stroke, stroke.StrokeStyle
			out.items[len(out.items)-1] = fill
		default:
			out.items = append(out.items, stroke)
		}
		painted = append(painted, layer)
	}
	return out
}

var paintLayers = []string{"fill", "stroke", "markers"}

// getStrokeUnit returns the size of a stroke's lengths in user units.
func (s *style) getStrokeUnit() float64 {
	if s.declared["vector-effect"] == "non-scaling-stroke" {
		return 1 / s.scale
	}
	return 1
}

func (s *style) getStrokeWidth() float64 {
	width := s.parseDistance(cmp.Or(s.getInherited("stroke-width"), "1"))
	if width < 0 {
		width = 1
	}
	return s.getStrokeUnit() * width
}

var (
	lineCaps  = map[string]frame.Cap{"round": frame.RoundCap, "square": frame.SquareCap}
	lineJoins = map[string]frame.Join{"round": frame.RoundJoin, "bevel": frame.BevelJoin}
)

func (s *style) getStrokeStyle(outline frame.Outline) frame.StrokeStyle {
	stroke := frame.StrokeStyle{
		Width: s.getStrokeWidth(), MiterLimit: max(1, cmp.Or(s.parseLength(s.getInherited("stroke-miterlimit"), 0), 4)),
		Cap: lineCaps[s.getInherited("stroke-linecap")], Join: lineJoins[s.getInherited("stroke-linejoin")],
	}
	unit, period := s.getStrokeUnit(), 0.0
	if pathLength := s.parseLength(s.declared["pathLength"], 0); pathLength > 0 {
		_, length := measureOutline(outline)
		unit *= length / pathLength
	}
	for _, text := range splitList(s.getInherited("stroke-dasharray")) {
		stroke.Dash = append(stroke.Dash, unit*s.parseDistance(text))
		period += 2 * unit * s.parseDistance(text)
	}
	if period <= 0 || slices.Min(stroke.Dash) < 0 {
		stroke.Dash = nil
		return stroke
	}
	for i, length := range stroke.Dash {
		stroke.Dash[i] = max(length, period/1000) // Some PDF viewers draw no cap for a dash of length 0.
	}
	stroke.DashOffset = math.Mod(unit*s.parseDistance(s.getInherited("stroke-dashoffset")), period)
	if stroke.DashOffset < 0 {
		stroke.DashOffset += period
	}
	return stroke
}

// resolvePaint returns the paint of property, which is "fill" or "stroke", or nil if there is none.
func (r *renderer) resolvePaint(property string, s *style, bounds frame.Box, opacity float64) frame.Paint {
	text := s.getInherited(property)
	if text == "" && property == "fill" {
		text = "black"
	}
	if strings.HasPrefix(text, "url(") {
		var paint frame.Paint
		isValid := false
		if n := r.resolveResource(text, "linearGradient", "radialGradient"); n != nil {
			paint, isValid = r.buildGradient(n, s, bounds, opacity)
		} else if n := r.resolveResource(text, "pattern"); n != nil {
			paint, isValid = r.buildPattern(n, s, bounds, opacity)
		}
		if isValid {
			return paint
		}
		_, fallback, _ := strings.Cut(text, ")")
		text = strings.TrimSpace(fallback)
	}
	if property, ok := strings.CutPrefix(text, "context-"); ok && s.context != nil &&
		slices.Contains(paintLayers[:2], property) {
		if strings.HasPrefix(s.context.getInherited(property), "url(") {
			r.Unsupported.Addf("the position of the gradient or pattern of its context-%s", property)
		}
		return r.resolvePaint(property, s.context, bounds, opacity)
	}
	if text == "" || text == "none" {
		return nil
	}
	solid, ok := s.parseColor(text)
	if solid.Transparency = applyOpacity(solid.Transparency, opacity); !ok || solid.Transparency >= 1 {
		return nil
	}
	return solid
}

// templateChain is a gradient or a pattern, followed by those from which it inherits through href.
type templateChain []*svg.Node

func (r *renderer) resolveTemplates(n *svg.Node, elementNames ...string) (chain templateChain) {
	const maxLength = 20
	for ; n != nil && len(chain) < maxLength; n = r.Resolve(n.Get("href"), elementNames...) {
		chain = append(chain, n)
	}
	return chain
}

// getAttribute returns the first value of the named attribute, or defaultValue.
func (chain templateChain) getAttribute(name, defaultValue string) string {
	for _, n := range chain {
		// A gradient inherits coordinates only from one of its own kind.
		if value := n.Get(name); value != "" && (n.Name == chain[0].Name || len(name) > 2) {
			return value
		}
	}
	return defaultValue
}

// getUnits returns the value of an attribute such as gradientUnits, whose default is objectBoundingBox.
func (chain templateChain) getUnits(name string) string {
	if chain.getAttribute(name, "") == "userSpaceOnUse" {
		return "userSpaceOnUse"
	}
	return "objectBoundingBox"
}

// findContent returns the first element that has children.
func (chain templateChain) findContent() *svg.Node {
	return chain[max(0, slices.IndexFunc(chain, func(n *svg.Node) bool { return len(n.Children) > 0 }))]
}

// buildPattern returns isValid false if the fallback paint is to be used.
func (r *renderer) buildPattern(
	n *svg.Node, referrer *style, bounds frame.Box, opacity float64,
) (_ frame.Paint, isValid bool) {
	chain := r.resolveTemplates(n, "pattern")
	get := func(name string) string { return chain.getAttribute(name, "") }
	s, toUser, hasBounds := referrer.resolveUnits(chain.getUnits("patternUnits"), bounds)
	m, isInvertible := parseTransform(get("patternTransform"))
	tile := frame.Box{
		X: s.parseX(get("x")), Y: s.parseY(get("y")), Width: s.parseX(get("width")), Height: s.parseY(get("height")),
	}
	source := chain.findContent()
	if !hasBounds || !isInvertible || tile.Width <= 0 || tile.Height <= 0 || !r.enter(source) {
		return nil, false
	}
	defer r.leave(source)
	tile = toUser.Bounds(tile)
	cell := frame.Box{Width: tile.Width, Height: tile.Height}
	toCell := fitViewBox(parseViewBox(get("viewBox"), cell), cell, get("preserveAspectRatio"))
	if get("patternContentUnits") == "objectBoundingBox" && get("viewBox") == "" {
		toCell = frame.Scale(bounds.Width, bounds.Height)
	}
	content := r.renderChildren(source, computeDefinitionStyle(source, referrer)).transform(toCell)
	if opacity < 1 {
		content = content.wrap(frame.Group{Transparency: 1 - opacity})
	}
	image := &frame.VectorImage{Width: tile.Width, Height: tile.Height, Items: content.items}
	m = computeDefinitionStyle(n, referrer).applyTransformOrigin(m, bounds)
	return frame.Pattern{Tile: image, Transform: frame.Translate(tile.X, tile.Y).Then(m)}, true
}
