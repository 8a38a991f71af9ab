package style

import (
	"cmp"
	"image/color"
	"iter"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
)

var (
	black = design.Color{}
	white = design.Color{R: 0xff, G: 0xff, B: 0xff}
)

// newInitialStyle returns a style in which every property has its initial value.
func newInitialStyle(fontSize float64) *Style {
	return &Style{
		TextStyle: TextStyle{Family: "body", Weight: 400, Size: fontSize},
		inherited: inherited{
			lineHeight: normalLineHeight, textColor: css.Black, hasAutoHyphens: true,
			Orphans: 2, Widows: 2, ColumnGap: fontSize, ColumnRule: initialLine,
		},
		Box: initialBox, Positioning: initialPositioning, FlexAndGrid: initialFlexAndGrid, Effects: initialEffects,
	}
}

// getSettings returns the settings of book.toml as custom properties.
func getSettings(look design.Look) map[string]css.Values {
	// The accent is the color of small text and the background of white text, so it needs WCAG's minimum contrast.
	const minContrast = 4.5
	accent := look.Accent
	for accent.Contrast(white) < minContrast {
		accent = accent.Mix(black, 0.05)
	}
	settings := map[string]css.Values{"--accent": css.ParseValues(accent.Hex())}
	for _, name := range fontVariables {
		settings[name] = css.ParseValues(strings.TrimPrefix(name, "--font-"))
	}
	return settings
}

// A builder is a Style that is being computed.
type builder struct{ *Style }

// A cascadedValue is the winning value of one longhand property, with its source.
type cascadedValue struct {
	values      css.Values
	declaration *css.Declaration
	rule        *rule
}

// earlyProperties are computed first, in this order, because other values depend on them: em, ex and ch on the font,
// currentColor on color, and the element's role on display.
var earlyProperties = []string{"font-family", "font-weight", "font-style", "font-size", "color", "display"}

// computeStyle returns the style of element, a child of parent. rules are in ascending order of precedence.
func computeStyle(parent *Style, element Element, rules []*rule) *Style {
	b := builder{newInitialStyle(parent.Size)}
	b.TextStyle, b.inherited = parent.TextStyle, parent.inherited
	b.node = &node{cascade: parent.cascade, parent: parent, element: element}
	b.Owner, b.Before, b.After = b.Style, nil, nil
	b.IsBlock = getRole(element.Tag)&(roleInline|roleImage|roleMarker|roleField) == 0
	b.IsBlock = b.IsBlock || b.isBlockified()
	if element.Tag == "em" {
		b.Italic = !b.Italic // Emphasis within italic text is upright.
	}
	b.computeCustomProperties(rules)
	cascaded := b.computeCascadedValues(rules)
	for _, name := range earlyProperties {
		if value, ok := cascaded[name]; ok {
			b.applyProperty(name, value)
			delete(cascaded, name)
		}
		if name == "font-size" {
			b.scaleFontSize()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cascaded)) {
		b.applyProperty(name, cascaded[name])
	}
	b.computeDerivedFields()
	return b.Style
}

// iterateDeclarations yields the declarations of rules in ascending order of precedence.
func iterateDeclarations(rules []*rule) iter.Seq2[*rule, *css.Declaration] {
	return func(yield func(*rule, *css.Declaration) bool) {
		for _, important := range [2]bool{false, true} {
			for _, r := range rules {
				for i := range r.declarations {
					if d := &r.declarations[i]; d.Important == important && !yield(r, d) {
						return
					}
				}
			}
		}
	}
}

func (b builder) computeCustomProperties(rules []*rule) {
	declared := map[string]css.Values{}
	for _, d := range iterateDeclarations(rules) {
		if d.IsCustomProperty() {
			declared[d.Name] = d.Values
		}
	}
	b.customProperties = b.customProperties.Extend(declared)
}

// computeCascadedValues returns the value of each declared longhand. As in a browser, an invalid declaration is
// skipped, except that one that contains var() unsets its properties.
func (b builder) computeCascadedValues(rules []*rule) map[string]cascadedValue {
	cascaded := map[string]cascadedValue{}
	var scratch builder
	for r, d := range iterateDeclarations(rules) {
		if d.IsCustomProperty() {
			continue
		}
		values, isValid := d.Values.Substitute(b.customProperties.Lookup)
		expanded := expandShorthand(d.Name, values)
		if isValid && (r.isUserRule || d.Values.ContainsVar()) {
			if scratch.Style == nil {
				scratch.Style = new(*b.Style)
			}
			isValid = scratch.trySet(expanded)
		}
		if !isValid {
			if r.isReportable() && isKnownProperty(d.Name) {
				b.cascade.warnf(d.Pos, "the PDF does not support %q as the %s of a %s element",
					values.String(), d.Name, b.element.Tag)
			}
			if !d.Values.ContainsVar() {
				continue
			}
			expanded = expandShorthand(d.Name, unsetValue)
		} else if r.isUserRule && b.cascade.isRightToLeft && b.role()&(rolePage|rolePageMargin) == 0 {
			b.warnIfMirrored(d, expanded)
		}
		if isValid && r.isReportable() && b.parent.WritingMode != HorizontalText && b.IsBlock && isPhysical(d.Name) {
			b.cascade.warnf(d.Pos, "inside vertical text the PDF rotates %s with the text, and a browser does not",
				d.Name)
		}
		for name, values := range expanded {
			cascaded[name] = cascadedValue{values, d, r}
		}
	}
	return cascaded
}

// isPhysical reports whether the property name refers to a physical dimension or side of a box.
func isPhysical(name string) bool {
	isBoxProperty := strings.HasPrefix(name, "margin") || strings.HasPrefix(name, "padding") ||
		strings.HasSuffix(name, "width") || strings.HasSuffix(name, "height") && name != "line-height"
	return isBoxProperty && !strings.Contains(name, "inline") && !strings.Contains(name, "block")
}

// warnIfMirrored reports a declaration that treats left and right differently, because the PDF of a right-to-left
// book exchanges them and a browser does not. expanded holds the longhands of d.
func (b builder) warnIfMirrored(d *css.Declaration, expanded map[string]css.Values) {
	mirror := strings.NewReplacer("left", "right", "right", "left")
	for name, values := range expanded {
		isSided := (name == "text-align" || name == "float") && mirror.Replace(values.Keyword()) != values.Keyword()
		if isSided ||
			!strings.Contains(d.Name, "inline") && expanded[mirror.Replace(name)].String() != values.String() {
			b.cascade.warnf(d.Pos, "in a right-to-left book the PDF exchanges left and right in %s, and a browser "+
				"does not; use start, end or a logical property such as margin-inline-start", d.Name)
			return
		}
	}
}

// trySet sets the given longhands, and reports whether there are any and all their values are valid.
func (b builder) trySet(expanded map[string]css.Values) bool {
	for name, values := range expanded {
		if len(values) == 0 || !isGlobalKeyword(values) && !longhands[name].set(b, values) {
			return false
		}
	}
	return len(expanded) > 0
}

func isGlobalKeyword(values css.Values) bool {
	keyword := values.Keyword()
	return keyword == "inherit" || keyword == "initial" || keyword == "unset"
}

func (b builder) role() role {
	switch role := getRole(b.element.Tag); {
	case role&(roleInline|roleField) != 0 && b.IsBlock:
		return roleBlock
	case b.element.Tag == "figure" && b.element.HasClass("picture"):
		return roleFigure
	default:
		return role
	}
}

func (b builder) applyProperty(name string, value cascadedValue) {
	property, role, source := longhands[name], b.role(), value.declaration
	switch keyword := value.values.Keyword(); {
	case property.roles&role == 0:
		isNoOp := slices.Contains([]string{"0", "none", "auto", "initial", "unset", "transparent"},
			value.values.String())
		appliesToCounterpart := value.rule.matchesFigureAndImage && property.roles&(roleFigure|roleImage) != 0
		if value.rule.isReportable() && !isNoOp && !appliesToCounterpart {
			b.cascade.warnf(source.Pos, "the PDF does not apply %s to %s", source.Name, roleNames[role])
		}
	case strings.HasPrefix(name, "counter-") && !b.supportsCounters():
		if !value.rule.isUniversal && keyword != "none" {
			b.cascade.warnf(source.Pos, "the PDF counts only blocks and list items; "+
				"set %s on the enclosing paragraph, figure or table", name)
		}
	case keyword == "inherit" || keyword == "unset" && property.isInherited:
		property.copy(b.Style, b.parent)
	case keyword == "initial" || keyword == "unset":
		property.copy(b.Style, newInitialStyle(b.cascade.FontSize))
	default:
		property.set(b, value.values)
	}
}

func (b builder) supportsCounters() bool {
	return slices.Contains(countedTags, b.element.Tag) ||
		b.isGenerated() && slices.Contains(countedTags, b.parent.element.Tag)
}

// isBlockified reports whether the element is an inline that becomes a block because it is a flex or grid item.
func (b builder) isBlockified() bool {
	if _, isCheckbox := b.element.Attribute("type"); !b.parent.Display.IsFlexOrGrid() || isCheckbox {
		return false
	}
	return getRole(b.element.Tag) == roleField || b.isGenerated() ||
		slices.Contains([]string{"span", "em", "strong", "del", "u"}, b.element.Tag)
}

func (b builder) isGenerated() bool { return b.element.Tag == "::before" || b.element.Tag == "::after" }

// scaleFontSize applies the font sizes and scales of book.toml.
func (b builder) scaleFontSize() {
	const minSize, maxSize = 1, 1000
	medium := &b.cascade.Medium
	switch tag := b.element.Tag; {
	case tag == "html" && medium.Layout != doc.LayoutBook:
		b.Size = medium.FontSize // Layout chooses the font size at which a screen or a card fits.
	case isHeading(tag) && b.parent.element.Tag != "header":
		b.Size *= medium.HeadingScale
	case tag == "table":
		b.Size *= medium.TableScale
	}
	b.Size = min(max(b.Size, minSize), maxSize)
}

// computeDerivedFields sets the fields that depend on several properties.
func (b builder) computeDerivedFields() {
	medium, tag := &b.cascade.Medium, b.element.Tag
	if b.BaselineShift == 0 {
		b.Size = max(b.Size, medium.MinFontSize())
	}
	b.Leading, b.Tracking = b.lineHeight.Resolve(b.Size)/b.Size, b.letterSpacing/b.Size
	b.Color, b.Transparency = dropAlpha(b.textColor), getTransparency(b.textColor)
	b.TextShadows = resolveTextShadows(b.textShadows, b.textColor)
	features := b.numericFeatures + " " + b.ligatureFeatures + " " + b.kerningFeatures + " " + b.featureSettings
	b.Features = strings.Join(strings.Fields(features), " ")
	// A decoration propagates to all descendant text, whatever its own text-decoration.
	b.Underline, b.Strike = b.Underline || b.parent.Underline, b.Strike || b.parent.Strike
	b.IsDisplayText = b.IsDisplayText || isHeading(tag) || tag == "th"
	isProse := tag == "p" || tag == "li" || tag == "dd"
	b.Justify = b.isJustified || medium.Justify && isProse && b.Align == doc.AlignAuto
	b.Hyphenate = b.hasAutoHyphens && !b.NoWrap && medium.Hyphenation != nil
	for _, line := range b.getLines() {
		line.resolve(b.textColor)
	}
	if b.Hidden = b.Hidden || b.parent.Hidden; medium.SaveInk {
		b.applyInkSaving()
	}
	b.StartsVerticalText = b.WritingMode != HorizontalText && b.parent.WritingMode == HorizontalText
	b.PageName = cmp.Or(b.PageName, b.parent.PageName)
}

func (b builder) getLines() [6]*Line {
	return [...]*Line{&b.Border[Top], &b.Border[Right], &b.Border[Bottom], &b.Border[Left], &b.Outline, &b.ColumnRule}
}

func dropAlpha(c color.NRGBA) design.Color { return design.Color{R: c.R, G: c.G, B: c.B} }

func getTransparency(c color.NRGBA) float64 { return 1 - float64(c.A)/0xff }
