package svgrender

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/svg"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// style holds an element's properties, and the sizes against which its lengths are resolved.
type style struct {
	parent *style
	// name is the element's name.
	name string
	// declared holds the element's attributes and cascaded declarations, without inherited values.
	declared map[string]string
	fontSize float64
	// viewport is the nearest viewBox, and scale the number of image pixels in a user unit.
	viewport frame.Box
	scale    float64
	// isClipPath is set inside a clipPath, where only geometry counts.
	isClipPath bool
	// context is the style to which context-fill and context-stroke refer: that of a use, or of a marker's path.
	context *style
}

var (
	// cssOnlyProperties have no presentation attribute.
	cssOnlyProperties = []string{"mix-blend-mode", "isolation", "transform-box", "font-kerning", "text-transform"}
	colorProperties   = []string{"fill", "stroke", "color", "stop-color"}
	fontSizeKeywords  = map[string]string{
		"xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24",
		"xx-large": "32",
		"smaller":  "83.3%", "larger": "120%",
	}
)

func computeStyle(n *svg.Node, parent *style) *style {
	s := *parent
	s.parent, s.name, s.declared = parent, n.Name, make(map[string]string, len(n.Attrs)+len(n.Declarations))
	declare := func(name, value string) {
		// As in CSS, an invalid value leaves the previous one in effect.
		if !slices.Contains(colorProperties, name) || isValidPaint(name, value) {
			s.declared[name] = value
		}
	}
	for _, a := range n.Attrs {
		if !slices.Contains(cssOnlyProperties, a.Name) {
			declare(a.Name, strings.TrimSpace(a.Value))
		}
	}
	for _, declaration := range n.Declarations {
		declare(declaration.Name, declaration.Value)
	}
	for name, value := range s.declared {
		switch {
		case value == "inherit" && strings.HasPrefix(name, "stop-"):
			s.declared[name] = parent.declared[name]
		case value == "inherit", value == "unset", name == "color" && strings.EqualFold(value, "currentColor"):
			s.declared[name] = parent.getInherited(name)
		case strings.Contains(value, "var(") && !strings.HasPrefix(name, "--"):
			values, _ := css.ParseValues(value).Substitute(func(name string) (css.Values, bool) {
				return css.ParseValues(s.getInherited(name)), s.getInherited(name) != ""
			})
			s.declared[name] = strings.TrimSpace(values.String())
		}
	}
	if size := s.declared["font-size"]; size != "" {
		pixels, ok := svg.ParseLength(cmp.Or(fontSizeKeywords[size], size), parent.fontSize, parent.fontSize)
		if ok && pixels >= 0 {
			s.fontSize = pixels
		}
	}
	return &s
}

func isValidPaint(property, value string) bool {
	isPaintServer := value == "none" || strings.HasPrefix(value, "url(") || strings.HasPrefix(value, "context-")
	if isPaintServer && (property == "fill" || property == "stroke") || value == "inherit" ||
		strings.Contains(value, "var(") {
		return true
	}
	_, ok := parseCSSColor(value, css.Black)
	return ok
}

// computeDefinitionStyle returns the style of a definition n, such as a gradient or a marker. It inherits from its
// ancestors, not from the referring element, whose style is referrer.
func computeDefinitionStyle(n *svg.Node, referrer *style) *style {
	if n == nil {
		return &style{fontSize: svg.DefaultFontSize, viewport: referrer.viewport, scale: referrer.scale}
	}
	return computeStyle(n, computeDefinitionStyle(n.Parent, referrer))
}

// getInherited returns the value of an inherited property, or "".
func (s *style) getInherited(name string) string {
	for ; s != nil; s = s.parent {
		if value := s.declared[name]; value != "" {
			return value
		}
	}
	return ""
}

// getFontWeight resolves the inherited font-weight, including bolder and lighter.
func (s *style) getFontWeight() int {
	if s == nil {
		return font.Regular
	}
	for keyword := range strings.FieldsSeq(s.declared["font-weight"]) {
		if weight, err := strconv.Atoi(keyword); err == nil && weight >= 1 && weight <= 1000 {
			return weight
		}
		switch keyword {
		case "bold":
			return font.Bold
		case "bolder":
			return [...]int{400, 400, 400, 400, 700, 700, 900, 900, 900, 900, 1000}[s.parent.getFontWeight()/100]
		case "lighter":
			return [...]int{100, 100, 100, 100, 100, 100, 400, 400, 700, 700, 700}[s.parent.getFontWeight()/100]
		}
	}
	if strings.Contains(s.declared["font-weight"], "normal") {
		return font.Regular
	}
	return s.parent.getFontWeight()
}

func (s *style) isHidden() bool {
	visibility := s.getInherited("visibility")
	return visibility == "hidden" || visibility == "collapse"
}

func (s *style) clipsOverflow() bool {
	return s.declared["overflow"] != "visible" && s.declared["overflow"] != "auto"
}

// parseLength returns 0 for an invalid length.
func (s *style) parseLength(text string, percentBase float64) float64 {
	if length, ok := svg.ParseLength(text, percentBase, s.fontSize); ok {
		return length
	}
	return 0
}

func (s *style) parseX(text string) float64 { return s.parseLength(text, s.viewport.Width) }
func (s *style) parseY(text string) float64 { return s.parseLength(text, s.viewport.Height) }

// parseDistance parses a length that has no axis, such as a radius.
func (s *style) parseDistance(text string) float64 {
	return s.parseLength(text, math.Hypot(s.viewport.Width, s.viewport.Height)/math.Sqrt2)
}

// parseBox parses the x, y, width and height of n. defaultSize is the default of the last two.
func (s *style) parseBox(n *svg.Node, defaultSize string) frame.Box {
	return frame.Box{
		X: s.parseX(n.Get("x")), Y: s.parseY(n.Get("y")),
		Width: s.parseX(cmp.Or(n.Get("width"), defaultSize)), Height: s.parseY(cmp.Or(n.Get("height"), defaultSize)),
	}
}

// resolveUnits interprets an attribute such as gradientUnits. It returns the style in which to parse lengths, and the
// matrix that maps them to user space. ok is false if the units are those of an empty bounding box.
func (s *style) resolveUnits(units string, bounds frame.Box) (_ *style, toUser frame.Matrix, ok bool) {
	if units != "objectBoundingBox" {
		return s, frame.Matrix{}, true
	}
	unitSquare := &style{fontSize: s.fontSize, viewport: frame.Box{Width: 1, Height: 1}}
	return unitSquare, frame.MapUnitSquare(bounds), bounds.Width > 0 && bounds.Height > 0
}

// parseFraction parses a number or a percentage, and clamps it between 0 and 1.
func parseFraction(text string, defaultValue float64) float64 {
	if value, ok := svg.ParseLength(text, 1, 1); ok && strings.ContainsAny(text[len(text)-1:], "0123456789%)") {
		return min(max(value, 0), 1)
	}
	return defaultValue
}

func parseCSSColor(text string, current color.NRGBA) (color.NRGBA, bool) {
	if values := css.ParseValues(text); len(values) == 1 {
		return values[0].ParseColor(current)
	}
	return current, false
}

func (s *style) parseColor(text string) (frame.Solid, bool) {
	current := css.Black
	if strings.Contains(strings.ToLower(text), "currentcolor") {
		current, _ = parseCSSColor(s.getInherited("color"), css.Black)
	}
	c, ok := parseCSSColor(text, current)
	return frame.Solid{Color: design.Color{R: c.R, G: c.G, B: c.B}, Transparency: 1 - float64(c.A)/0xFF}, ok
}

// applyOpacity returns the transparency of a paint that has transparency and is then multiplied by opacity.
func applyOpacity(transparency, opacity float64) float64 { return 1 - (1-transparency)*opacity }

// splitList splits a list whose separators are white space or commas.
func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
