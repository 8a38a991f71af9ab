package style

import (
	"maps"
	"slices"
	"strings"

	"rulebook/internal/project/css"
)

// A shorthand sets several longhands.
type shorthand struct {
	longhands []string
	// split returns the values of each longhand, with nil for one that is reset. It returns nil for invalid values.
	split func(css.Values) []css.Values
}

var (
	shorthands = defineShorthands()
	// aliases maps alternative names to properties. Layout is always left to right and is mirrored afterwards for a
	// right-to-left book, so a logical property is an alias of a physical one.
	aliases = defineAliases()

	initialValue, unsetValue = css.ParseValues("initial"), css.ParseValues("unset")
)

func defineAliases() map[string]string {
	aliases := map[string]string{
		"page-break-before": "break-before", "page-break-after": "break-after", "page-break-inside": "break-inside",
		"text-decoration": "text-decoration-line", "columns": "column-count", "word-wrap": "overflow-wrap",
		"grid-gap": "gap", "grid-row-gap": "row-gap", "grid-column-gap": "column-gap",
	}
	for name := range strings.FieldsSeq(
		"initial-letter hyphens print-color-adjust mask mask-image mask-size mask-position mask-repeat") {
		aliases["-webkit-"+name] = name
	}
	for side, logical := range [4]string{"block-start", "inline-end", "block-end", "inline-start"} {
		aliases["inset-"+logical] = sideNames[side]
		for pattern := range strings.FieldsSeq("margin-* padding-* border-* border-*-width border-*-style " +
			"border-*-color") {
			aliases[strings.Replace(pattern, "*", logical, 1)] = strings.Replace(pattern, "*", sideNames[side], 1)
		}
	}
	return aliases
}

// expandPattern returns pattern with its * replaced by each of parts.
func expandPattern(pattern string, parts ...string) (names []string) {
	for _, part := range parts {
		names = append(names, strings.Replace(pattern, "*", part, 1))
	}
	return names
}

// newLineShorthand returns a shorthand for the width, style and color of each of prefixes.
func newLineShorthand(prefixes ...string) (s shorthand) {
	for _, prefix := range prefixes {
		s.longhands = append(s.longhands, expandPattern(prefix+"-*", "width", "style", "color")...)
	}
	s.split = func(values css.Values) []css.Values { return slices.Repeat(splitLine(values), len(prefixes)) }
	return s
}

func defineShorthands() map[string]shorthand {
	fontLonghands := append(expandPattern("font-*", "style", "variant-caps", "weight", "size", "family",
		"variant-numeric", "variant-ligatures", "kerning", "feature-settings"), "line-height")
	table := map[string]shorthand{
		"border":        newLineShorthand(expandPattern("border-*", sideNames[:]...)...),
		"border-block":  newLineShorthand("border-top", "border-bottom"),
		"border-inline": newLineShorthand("border-left", "border-right"),
		"outline":       newLineShorthand("outline"),
		"column-rule":   newLineShorthand("column-rule"),
		"border-radius": {expandPattern("border-*-radius", cornerNames[:]...), splitSides},
		"background": {
			expandPattern("background-*", "color", "image", "position", "size", "repeat"),
			splitBackground,
		},
		"mask": {expandPattern("mask-*", "mode", "image", "position", "size", "repeat"), splitMask},
		"border-image": {
			expandPattern("border-image-*", "source", "slice", "width", "outset", "repeat"),
			splitBorderImage,
		},
		"font":          {fontLonghands, splitFont},
		"font-variant":  {expandPattern("font-variant-*", "caps", "numeric", "ligatures"), splitFontVariant},
		"list-style":    {expandPattern("list-style-*", "type", "image", "position"), splitListStyle},
		"gap":           {expandPattern("*-gap", "row", "column"), splitPair},
		"flex":          {expandPattern("flex-*", "grow", "shrink", "basis"), splitFlex},
		"flex-flow":     {expandPattern("flex-*", "direction", "wrap"), splitFlexFlow},
		"grid-template": {expandPattern("grid-template-*", "rows", "columns", "areas"), splitGridTemplate},
		"grid-row":      {expandPattern("grid-row-*", "start", "end"), newGridLinesSplitter(2)},
		"grid-column":   {expandPattern("grid-column-*", "start", "end"), newGridLinesSplitter(2)},
		"grid-area": {
			expandPattern("grid-*", "row-start", "column-start", "row-end", "column-end"), newGridLinesSplitter(4),
		},
	}
	for _, side := range sideNames {
		table["border-"+side] = newLineShorthand("border-" + side)
	}
	for _, suffix := range []string{"width", "style", "color"} {
		table["border-"+suffix] = shorthand{expandPattern("border-*-"+suffix, sideNames[:]...), splitSides}
	}
	for _, suffix := range []string{"content", "items", "self"} {
		table["place-"+suffix] = shorthand{expandPattern("*-"+suffix, "align", "justify"), splitPair}
	}
	for name, pattern := range map[string]string{"margin": "margin-*", "padding": "padding-*", "inset": "*"} {
		table[name] = shorthand{expandPattern(pattern, sideNames[:]...), splitSides}
		table[name+"-block"] = shorthand{expandPattern(pattern, "top", "bottom"), splitPair}
		table[name+"-inline"] = shorthand{expandPattern(pattern, "left", "right"), splitPair}
	}
	return table
}

func listPropertyNames() []string {
	return slices.Concat(
		slices.Sorted(maps.Keys(longhands)), slices.Sorted(maps.Keys(shorthands)), slices.Sorted(maps.Keys(aliases)))
}

func isKnownProperty(name string) bool {
	return longhands[name].set != nil || shorthands[name].split != nil || aliases[name] != ""
}

// expandShorthand returns the values of each longhand that a declaration sets. It returns none if the property is
// unknown or values cannot be split.
func expandShorthand(name string, values css.Values) map[string]css.Values {
	if len(values) == 0 || !isKnownProperty(name) {
		return nil
	}
	if alias, ok := aliases[name]; ok {
		name = alias
	}
	s, isShorthand := shorthands[name]
	if !isShorthand {
		return map[string]css.Values{name: values}
	}
	parts := slices.Repeat([]css.Values{values}, len(s.longhands))
	if !isGlobalKeyword(values) {
		parts = s.split(values)
	}
	expanded := map[string]css.Values{}
	for i, part := range parts {
		if expanded[s.longhands[i]] = part; part == nil {
			expanded[s.longhands[i]] = initialValue
		}
	}
	return expanded
}

// groupValues distributes values over groupCount lists. classify returns the index of a value's list.
func groupValues(groupCount int, values css.Values, classify func(css.Value) int) []css.Values {
	groups := make([]css.Values, groupCount)
	for _, v := range values {
		i := classify(v)
		groups[i] = append(groups[i], v)
	}
	return groups
}

// splitPair splits one or two values into two.
func splitPair(values css.Values) []css.Values {
	if len(values) > 2 {
		return nil
	}
	return []css.Values{values[:1], values[len(values)-1:]}
}

func splitListStyle(values css.Values) []css.Values {
	const kind, image, position = 0, 1, 2
	return groupValues(3, values, func(v css.Value) int {
		switch {
		case v.File != nil:
			return image
		case v.Keyword() == "outside":
			return position
		}
		return kind
	})
}

func isColor(v css.Value) bool {
	_, ok := v.ParseColor(css.Black)
	return ok
}

func hasKeyword[T any](keywords map[string]T, v css.Value) bool {
	_, ok := keywords[v.Keyword()]
	return ok
}

func isImage(v css.Value) bool {
	return v.Kind == css.URL || v.Keyword() == "none" || v.Kind == css.Function && strings.HasSuffix(v.Text, "gradient")
}

func splitLine(values css.Values) []css.Values {
	const width, kind, color = 0, 1, 2
	return groupValues(3, values, func(v css.Value) int {
		switch {
		case hasKeyword(lineKinds, v):
			return kind
		case isColor(v):
			return color
		}
		return width
	})
}

func splitBackground(values css.Values) []css.Values {
	if len(values) == 1 && isColor(values[0]) {
		return []css.Values{values, nil, nil, nil, nil}
	}
	if values.Keyword() == "none" {
		return make([]css.Values, 5)
	}
	return splitLayers(values, isColor)
}

func splitMask(values css.Values) []css.Values {
	return splitLayers(values, func(v css.Value) bool { return hasKeyword(maskModes, v) })
}

// splitLayers splits background or mask. The first result is the value for which isExtra is true, which only the last
// layer may have. The others are the lists of images, positions, sizes and repeats.
func splitLayers(values css.Values, isExtra func(css.Value) bool) []css.Values {
	const extra, image, position, size, repeat, separator = 0, 1, 2, 3, 4, 5
	defaults := [...]string{image: "none", position: "0 0", size: "auto", repeat: "repeat"}
	var lists [5][]css.Values
	result := make([]css.Values, len(lists))
	for _, layer := range values.Split(",") {
		lengthGroup := position
		groups := groupValues(6, layer, func(v css.Value) int {
			switch {
			case isImage(v):
				return image
			case isExtra(v):
				return extra
			case hasKeyword(repeatKeywords, v):
				return repeat
			case v.IsDelimiter("/"):
				lengthGroup = size
				return separator
			}
			return lengthGroup
		})
		if result[extra] != nil || groups[separator] != nil && (groups[position] == nil || groups[size] == nil) {
			return nil
		}
		for i := image; i <= repeat; i++ {
			if groups[i] == nil {
				groups[i] = css.ParseValues(defaults[i])
			}
			lists[i] = append(lists[i], groups[i])
		}
		result[extra] = groups[extra]
	}
	for i := image; i <= repeat; i++ {
		result[i] = css.JoinWithCommas(lists[i])
	}
	return result
}

func splitBorderImage(values css.Values) []css.Values {
	const source, slice, outset, repeat, separator = 0, 1, 3, 4, 5
	lengthGroup := slice
	return groupValues(6, values, func(v css.Value) int {
		switch {
		case isImage(v):
			return source
		case hasKeyword(tileModes, v):
			return repeat
		case v.IsDelimiter("/") && lengthGroup < outset:
			lengthGroup++
			return separator
		}
		return lengthGroup
	})[:separator]
}

func splitFont(values css.Values) []css.Values {
	const style, caps, weight, size, family, lineHeight = 0, 1, 2, 3, 4, 9
	parts := make([]css.Values, lineHeight+1)
	for ; len(values) > 0 && parts[size] == nil; values = values[1:] {
		switch v, keyword := values[0], values[0].Keyword(); {
		case keyword == "normal":
		case keyword == "italic" || keyword == "oblique":
			parts[style] = values[:1]
		case keyword == "small-caps":
			parts[caps] = values[:1]
		case keyword == "bold" || keyword == "bolder" || keyword == "lighter" || v.Kind == css.Number && v.Text == "":
			parts[weight] = values[:1]
		default:
			parts[size] = values[:1]
		}
	}
	if len(values) > 2 && values[0].IsDelimiter("/") {
		parts[lineHeight], values = values[1:2], values[2:]
	}
	if parts[family] = values; len(values) == 0 {
		return nil
	}
	return parts
}

func splitFontVariant(values css.Values) []css.Values {
	const caps, numeric, ligatures = 0, 1, 2
	return groupValues(3, values, func(v css.Value) int {
		switch {
		case hasKeyword(numericKeywords, v):
			return numeric
		case hasKeyword(ligatureKeywords, v):
			return ligatures
		}
		return caps
	})
}
