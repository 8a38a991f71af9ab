package style

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// The OpenType features of the keywords of font-variant-numeric and font-variant-ligatures.
var (
	numericKeywords = map[string]string{
		"normal":             "",
		"oldstyle-nums":      "onum",
		"lining-nums":        "lnum",
		"tabular-nums":       "tnum",
		"proportional-nums":  "pnum",
		"diagonal-fractions": "frac",
		"slashed-zero":       "zero",
		"ordinal":            "ordn",
	}
	ligatureKeywords = map[string]string{
		"normal": "", "none": "-liga -clig -calt", "common-ligatures": "liga", "no-common-ligatures": "-liga -clig",
		"discretionary-ligatures": "dlig", "historical-ligatures": "hlig",
	}
)

var (
	normalLineHeight    = Length{Fraction: 1.2}
	parseAbsoluteWeight = allowKeywords(map[string]int{"normal": 400, "bold": 700}, newCountParser(1000))
	textAlignments      = map[string]doc.Align{
		"left": doc.AlignLeft, "start": doc.AlignLeft, "center": doc.AlignCenter, "right": doc.AlignRight,
		"end": doc.AlignRight, "justify": doc.AlignAuto,
	}
)

func addFontProperties(t propertyTable) {
	t.addInherited("font-family", parseFontFamily, func(s *Style) *string { return &s.Family })
	t.addInherited("font-size", parseFontSize, func(s *Style) *float64 { return &s.Size })
	t.addInherited("font-weight", parseFontWeight, func(s *Style) *int { return &s.Weight })
	t.addInherited("font-style", newKeywordParser(map[string]bool{"normal": false, "italic": true, "oblique": true}),
		func(s *Style) *bool { return &s.Italic })
	t.addInherited("font-variant-caps", newKeywordParser(map[string]bool{"normal": false, "small-caps": true}),
		func(s *Style) *bool { return &s.SmallCaps })
	t.addInherited("font-variant-numeric", joinFeatures(newSequenceParser(newKeywordParser(numericKeywords))),
		func(s *Style) *string { return &s.numericFeatures })
	t.addInherited("font-variant-ligatures", joinFeatures(newSequenceParser(newKeywordParser(ligatureKeywords))),
		func(s *Style) *string { return &s.ligatureFeatures })
	t.addInherited("font-kerning", newKeywordParser(map[string]string{"auto": "", "normal": "", "none": "-kern"}),
		func(s *Style) *string { return &s.kerningFeatures })
	t.addInherited("font-feature-settings", allowKeyword("normal", joinFeatures(newListParser(parseFeatureSetting))),
		func(s *Style) *string { return &s.featureSettings })
}

func addTextProperties(t propertyTable) {
	addFontProperties(t)
	t.addInherited("color", parseColor, func(s *Style) *color.NRGBA { return &s.textColor })
	t.addInherited("line-height", allowKeywords(map[string]Length{"normal": normalLineHeight}, parseLineHeight),
		func(s *Style) *Length { return &s.lineHeight })
	t.addInherited("letter-spacing", allowKeyword("normal", parsePoints),
		func(s *Style) *float64 { return &s.letterSpacing })
	t.addInherited("text-indent", parseLength, func(s *Style) *Length { return &s.TextIndent })
	t.addInherited("text-transform", newKeywordParser(map[string]TextTransform{
		"none": NoTextTransform, "uppercase": Uppercase, "lowercase": Lowercase, "capitalize": Capitalize,
	}), func(s *Style) *TextTransform { return &s.TextTransform })
	t.addInherited("text-shadow", allowKeyword("none", newListParser(parseTextShadow)),
		func(s *Style) *[]textShadow { return &s.textShadows })
	t.addInherited("hyphens", newKeywordParser(map[string]bool{"auto": true, "manual": false, "none": false}),
		func(s *Style) *bool { return &s.hasAutoHyphens })
	t.addInherited("white-space", newKeywordParser(map[string]bool{"normal": false, "nowrap": true}),
		func(s *Style) *bool { return &s.NoWrap })
	t.addInherited("writing-mode", parseWritingMode, func(s *Style) *WritingMode { return &s.WritingMode })
	t["text-align"] = property{
		roles: allRoles, isInherited: true,
		copy: func(to, from *Style) { to.Align, to.isJustified = from.Align, from.isJustified },
		set: func(b builder, values css.Values) (ok bool) {
			b.Align, ok = textAlignments[values.Keyword()]
			b.isJustified = ok && b.Align == doc.AlignAuto
			return ok
		},
	}
	t["text-decoration-line"] = property{
		roles: allRoles, set: setTextDecoration,
		copy: func(to, from *Style) { to.Underline, to.Strike = from.Underline, from.Strike },
	}
	t["vertical-align"] = property{
		roles: roleInline | roleImage | roleRow | roleCell | rolePageMargin, set: setVerticalAlign,
		copy: func(to, from *Style) { to.BaselineShift, to.VerticalAlign = from.BaselineShift, from.VerticalAlign },
	}
}

// WritingMode is the rotation of the lines of text in a box.
type WritingMode uint8

// The WritingMode values. ClockwiseText is read from top to bottom.
const (
	HorizontalText WritingMode = iota
	ClockwiseText
	CounterclockwiseText
)

// parseWritingMode accepts a vertical mode for a block or a margin box. Text inside vertical text keeps its mode.
func parseWritingMode(b builder, values css.Values) (WritingMode, bool) {
	mode, ok := map[string]WritingMode{
		"horizontal-tb": HorizontalText, "vertical-rl": ClockwiseText, "sideways-rl": ClockwiseText,
		"sideways-lr": CounterclockwiseText,
	}[values.Keyword()]
	canRotate := b.hasBoxModel() || b.isGenerated() || b.role() == rolePageMargin
	return mode, ok && (mode == b.parent.WritingMode || canRotate && b.parent.WritingMode == HorizontalText)
}

// Rotate returns the box, at the origin, in which text is laid out horizontally, and the transform that maps it to box.
func (m WritingMode) Rotate(box frame.Box) (frame.Box, frame.Matrix) {
	rotated := frame.Box{Width: box.Height, Height: box.Width}
	switch m {
	case ClockwiseText:
		return rotated, frame.Matrix{B: 1, C: -1, E: box.X + box.Width, F: box.Y}
	case CounterclockwiseText:
		return rotated, frame.Matrix{B: -1, C: 1, E: box.X, F: box.Y + box.Height}
	}
	return frame.Box{Width: box.Width, Height: box.Height}, frame.Translate(box.X, box.Y)
}

func parseFontFamily(b builder, values css.Values) (string, bool) {
	families, ok := newListParser(func(_ builder, values css.Values) (string, bool) {
		var words []string
		for _, v := range values {
			if words = append(words, v.Text); v.Kind != css.Ident && (v.Kind != css.String || len(values) > 1) {
				return "", false
			}
		}
		return strings.Join(words, " "), true
	})(b, values)
	return strings.Join(families, ", "), ok
}

// absoluteFontSizes holds the size of each keyword relative to "medium", as in Chromium.
var absoluteFontSizes = map[string]float64{
	"xx-small": 9.0 / 16, "x-small": 10.0 / 16, "small": 13.0 / 16, "medium": 1, "large": 18.0 / 16, "x-large": 1.5,
	"xx-large": 2, "xxx-large": 3,
}

func parseFontSize(b builder, values css.Values) (float64, bool) {
	const relativeStep = 1.2
	switch keyword := values.Keyword(); {
	case keyword == "smaller":
		return b.parent.Size / relativeStep, true
	case keyword == "larger":
		return b.parent.Size * relativeStep, true
	case keyword != "":
		factor, ok := absoluteFontSizes[keyword]
		return factor * b.cascade.FontSize, ok
	}
	size, ok := parseSize(builder{b.parent}, values) // In font-size, em is the parent's size.
	return size.Resolve(b.parent.Size), ok && size.Resolve(b.parent.Size) > 0
}

func parseFontWeight(b builder, values css.Values) (int, bool) {
	switch keyword, weight := values.Keyword(), b.parent.Weight; {
	case keyword == "bolder" && weight < 350, keyword == "lighter" && weight >= 550 && weight < 750:
		return 400, true
	case keyword == "bolder" && weight < 550, keyword == "lighter" && weight >= 750:
		return 700, true
	case keyword == "bolder":
		return max(weight, 900), true
	case keyword == "lighter":
		return min(weight, 100), true
	}
	return parseAbsoluteWeight(b, values)
}

func parseLineHeight(b builder, values css.Values) (Length, bool) {
	const maxFactor = 20
	if factor, ok := parseNumber(b, values); ok {
		return Length{Fraction: factor}, factor <= maxFactor
	}
	height, ok := parseSize(b, values)
	return Length{Points: height.Resolve(b.Size)}, ok
}

// joinFeatures converts a parser of a list of OpenType features to a parser of TextStyle.Features.
func joinFeatures(parse parser[[]string]) parser[string] {
	return func(b builder, values css.Values) (string, bool) {
		features, ok := parse(b, values)
		return strings.Join(features, " "), ok
	}
}

func parseFeatureSetting(b builder, values css.Values) (string, bool) {
	tag, setting, ok := values[0].Text, 1.0, true
	if len(values) > 1 {
		setting, ok = allowKeywords(map[string]float64{"on": 1, "off": 0}, parseNumber)(b, values[1:])
	}
	ok = ok && values[0].Kind == css.String && len(tag) == 4
	switch setting {
	case 0:
		return "-" + tag, ok
	case 1:
		return tag, ok
	}
	return tag + "=" + strconv.Itoa(int(setting)), ok
}

func setTextDecoration(b builder, values css.Values) bool {
	for _, v := range values {
		switch v.Keyword() {
		case "underline":
			b.Underline = true
		case "line-through":
			b.Strike = true
		default:
			return values.Keyword() == "none"
		}
	}
	return true
}

func setVerticalAlign(b builder, values css.Values) bool {
	keywords := map[string]VerticalAlign{
		"top":    VerticalAlignTop,
		"middle": VerticalAlignMiddle,
		"bottom": VerticalAlignBottom,
	}
	if alignment, ok := keywords[values.Keyword()]; ok {
		b.VerticalAlign = alignment
		return getRole(b.element.Tag) != roleInline
	}
	shifts := map[string]float64{"baseline": 0, "super": 0.34 * b.parent.Size, "sub": -0.15 * b.parent.Size}
	shift, ok := allowKeywords(shifts, parsePoints)(b, values)
	if !b.IsBlock {
		b.BaselineShift = b.parent.BaselineShift + shift
	}
	return ok
}

// A textShadow without a declared color takes the color of the text that inherits it.
type textShadow struct {
	Shadow
	hasColor bool
}

func parseTextShadow(b builder, values css.Values) (textShadow, bool) {
	const maxLengthCount = 3
	shadow, ok := parseShadow(b, values, maxLengthCount)
	hasColor := slices.ContainsFunc(values, func(v css.Value) bool {
		return isColor(v) &&
			v.Keyword() != "currentcolor"
	})
	return textShadow{shadow, hasColor}, ok
}

func resolveTextShadows(shadows []textShadow, textColor color.NRGBA) *frame.TextShadows {
	if len(shadows) == 0 {
		return nil
	}
	var resolved frame.TextShadows
	for _, shadow := range shadows {
		if !shadow.hasColor {
			shadow.Color = textColor
		}
		resolved = append(resolved, frame.TextShadow{X: shadow.X, Y: shadow.Y, Blur: shadow.Blur,
			Solid: newSolid(shadow.Color)})
	}
	return &resolved
}
