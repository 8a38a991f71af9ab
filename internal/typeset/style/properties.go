package style

import (
	"image/color"
	"slices"

	"rulebook/internal/project/css"
)

// A property defines a longhand that the PDF supports.
type property struct {
	// set parses values into the style, and reports whether they are valid.
	set  func(builder, css.Values) bool
	copy func(to, from *Style)
	// roles are the elements that the property applies to.
	roles       role
	isInherited bool
}

// A propertyTable maps the names of longhands to their definitions.
type propertyTable map[string]property

// add defines a property that is not inherited, applies to roles, and is stored in field.
func (t propertyTable) add[T any](name string, roles role, parse parser[T], field func(*Style) *T) {
	t[name] = property{
		roles: roles,
		copy:  func(to, from *Style) { *field(to) = *field(from) },
		set: func(b builder, values css.Values) bool {
			value, ok := parse(b, values)
			if ok {
				*field(b.Style) = value
			}
			return ok
		},
	}
}

// addInherited defines an inherited property that applies to all elements.
func (t propertyTable) addInherited[T any](name string, parse parser[T], field func(*Style) *T) {
	t.add(name, allRoles, parse, field)
	t[name] = property{set: t[name].set, copy: t[name].copy, roles: allRoles, isInherited: true}
}

// addConstant defines a property for which only keywords, which describe the PDF's fixed behavior, are supported.
func (t propertyTable) addConstant(name string, keywords ...string) {
	t[name] = property{
		roles: allRoles, copy: func(_, _ *Style) {},
		set: func(_ builder, values css.Values) bool { return slices.Contains(keywords, values.Keyword()) },
	}
}

const (
	// boxRoles support every kind of decoration, and paintedRoles at least a background color and borders.
	boxRoles     = roleBlock | roleImage | rolePage | rolePageMargin | roleMarker
	paintedRoles = boxRoles | roleInline | roleRow | roleCell
	heightRoles  = roleBlock | roleFigure | roleImage | roleCell | roleRow | rolePageMargin
	// blockRoles are the block-level boxes in the flow.
	blockRoles = roleBlock | roleFigure
)

var longhands = defineLonghands()

func defineLonghands() propertyTable {
	t := propertyTable{}
	addTextProperties(t)
	addSizeProperties(t)
	addPositioningProperties(t)
	addAlignmentProperties(t)
	addFlexProperties(t)
	addGridProperties(t)
	addFragmentationProperties(t)
	addContentProperties(t)
	addBackgroundProperties(t)
	addBorderProperties(t)
	addEffectProperties(t)
	t.addConstant("box-sizing", "border-box")
	t.addConstant("border-collapse", "collapse")
	t.addConstant("box-decoration-break", "clone")
	t.addConstant("list-style-position", "outside")
	t.addConstant("column-fill", "balance")
	t.addConstant("overflow-wrap", "break-word", "anywhere")
	t.addConstant("print-color-adjust", "exact")
	return t
}

func addSizeProperties(t propertyTable) {
	const widthRoles = blockRoles | roleImage
	parseLimit := allowKeywords(map[string]Length{"none": auto}, parseSize)
	t.add("width", widthRoles|roleInline|rolePageMargin, parseSizeOrAuto, func(s *Style) *Length { return &s.Width })
	t.add("min-width", widthRoles, parseSizeOrAuto, func(s *Style) *Length { return &s.MinWidth })
	t.add("max-width", widthRoles, parseLimit, func(s *Style) *Length { return &s.MaxWidth })
	t.add("height", heightRoles|roleInline, parseSizeOrAuto, func(s *Style) *Length { return &s.Height })
	t.add("min-height", heightRoles, parseSizeOrAuto, func(s *Style) *Length { return &s.MinHeight })
	t.add("max-height", roleFigure|roleImage, parseLimit, func(s *Style) *Length { return &s.MaxHeight })
	t.add("aspect-ratio", widthRoles, allowKeyword("auto", parseRatio),
		func(s *Style) *float64 { return &s.AspectRatio })
	for side, name := range sideNames {
		t.add("margin-"+name, boxRoles&^roleImage|roleFigure|roleInline, parseLengthOrAuto,
			func(s *Style) *Length { return &s.Margin[side] })
		t.add("padding-"+name, boxRoles|roleCell|roleInline, parseSize,
			func(s *Style) *Length { return &s.Padding[side] })
	}
}

var parseLengthOrAuto = allowKeywords(map[string]Length{"auto": auto}, parseLength)

func parseRatio(b builder, values css.Values) (float64, bool) {
	terms, ok := parseEach(b, values.Split("/"), parseNumber)
	if !ok || len(terms) > 2 || slices.Contains(terms, 0) {
		return 0, false
	}
	return terms[0] / append(terms, 1)[1], true
}

func addFragmentationProperties(t propertyTable) {
	const maxLineCount, maxColumnCount = 9, 6
	parseInside := newKeywordParser(map[string]Break{
		"auto": AutoBreak, "avoid": AvoidBreak, "avoid-page": AvoidBreak, "avoid-column": AvoidBreak,
	})
	parseBreak := allowKeywords(map[string]Break{
		"column": ColumnBreak, "page": PageBreak, "always": PageBreak,
		"left": LeftPageBreak, "verso": LeftPageBreak, "right": RightPageBreak, "recto": RightPageBreak,
	}, parseInside)
	t.add("break-before", blockRoles|roleRoot, parseBreak, func(s *Style) *Break { return &s.BreakBefore })
	t.add("break-after", blockRoles, parseBreak, func(s *Style) *Break { return &s.BreakAfter })
	t.add("break-inside", blockRoles|roleRow, parseInside, func(s *Style) *Break { return &s.BreakInside })
	t.addInherited("orphans", newCountParser(maxLineCount), func(s *Style) *int { return &s.Orphans })
	t.addInherited("widows", newCountParser(maxLineCount), func(s *Style) *int { return &s.Widows })
	t.add("page", blockRoles|roleRoot, allowKeyword("auto", parseIdentifier),
		func(s *Style) *string { return &s.PageName })
	t.add("size", rolePage, newKeywordParser(map[string]string{"auto": "", "landscape": "landscape",
		"portrait": "portrait"}), func(s *Style) *string { return &s.PageOrientation })
	t.add("column-span", blockRoles|roleImage, newKeywordParser(map[string]bool{"all": true, "none": false}),
		func(s *Style) *bool { return &s.ColumnSpan })
	t.add("column-count", roleBlock|roleRoot, allowKeyword("auto", newCountParser(maxColumnCount)),
		func(s *Style) *int { return &s.ColumnCount })
}

// parseIdentifier parses a user-defined name.
func parseIdentifier(_ builder, values css.Values) (string, bool) {
	keyword := values.Keyword()
	return values[0].Text, keyword != "" && keyword != "revert" && keyword != "revert-layer"
}

func addContentProperties(t propertyTable) {
	t.add("content", roleBlock|roleInline|roleMarker|rolePageMargin, parseContent,
		func(s *Style) *Content { return &s.Content })
	t.add("string-set", roleBlock, allowKeyword("none", newListParser(parseStringSet)),
		func(s *Style) *[]StringSet { return &s.StringSets })
	t.add("initial-letter", roleMarker, allowKeyword("normal", parseInitialLetter),
		func(s *Style) *[2]float64 { return &s.InitialLetter })
	t.addInherited("list-style-type", parseListStyle, func(s *Style) *string { return &s.ListStyle })
	t.addInherited("list-style-image", parseImageFile, func(s *Style) *Image { return &s.ListImage })
	t.add("counter-reset", allRoles, newCounterParser(0), func(s *Style) *[]counterChange { return &s.resets })
	t.add("counter-increment", allRoles, newCounterParser(1), func(s *Style) *[]counterChange { return &s.increments })
	t.add("counter-set", allRoles, newCounterParser(0), func(s *Style) *[]counterChange { return &s.sets })
}

func parseInitialLetter(b builder, values css.Values) ([2]float64, bool) {
	const maxLineCount = 12
	height, ok := parseNumber(b, values[:1])
	sink := int(height)
	if ok && len(values) > 1 {
		sink, ok = allowKeywords(map[string]int{"drop": sink, "raise": 1}, newCountParser(maxLineCount))(b, values[1:])
	}
	return [2]float64{height, float64(sink)}, ok && height >= 1 && height <= maxLineCount
}

func addBackgroundProperties(t propertyTable) {
	t.add("background-color", paintedRoles|roleRoot, parseColor,
		func(s *Style) *color.NRGBA { return &s.Background.Color })
	addLayerProperties(t, "background", boxRoles|roleInline|roleRoot,
		func(s *Style) *Background { return &s.Background })
}

// addLayerProperties defines the longhands that background and mask have in common.
func addLayerProperties(t propertyTable, prefix string, roles role, field func(*Style) *Background) {
	t.add(prefix+"-image", roles, newListParser(parseImage), func(s *Style) *[]Image { return &field(s).Images })
	t.add(prefix+"-size", roles, newListParser(parseImageSize), func(s *Style) *[]imageSize { return &field(s).sizes })
	t.add(prefix+"-position", roles, newListParser(parsePosition),
		func(s *Style) *[][2]Length { return &field(s).positions })
	t.add(prefix+"-repeat", roles, newListParser(newKeywordParser(repeatKeywords)),
		func(s *Style) *[][2]bool { return &field(s).repeats })
}

func addBorderProperties(t propertyTable) {
	addLine := func(prefix string, roles role, field func(*Style) *Line) {
		t.add(prefix+"-width", roles, allowKeywords(lineWidths, parseDistance),
			func(s *Style) *float64 { return &field(s).Width })
		t.add(prefix+"-style", roles, newKeywordParser(lineKinds), func(s *Style) *string { return &field(s).Kind })
		t.add(prefix+"-color", roles, parseOptionalColor,
			func(s *Style) *optionalColor { return &field(s).declaredColor })
	}
	addLine("outline", paintedRoles, func(s *Style) *Line { return &s.Outline })
	addLine("column-rule", roleBlock|roleRoot, func(s *Style) *Line { return &s.ColumnRule })
	for side, name := range sideNames {
		addLine("border-"+name, paintedRoles, func(s *Style) *Line { return &s.Border[side] })
		t.add("border-"+cornerNames[side]+"-radius", boxRoles|roleInline, parseSize,
			func(s *Style) *Length { return &s.Radii[side] })
	}
	t.add("outline-offset", paintedRoles, parsePoints, func(s *Style) *float64 { return &s.OutlineOffset })
	t.add("box-shadow", boxRoles, allowKeyword("none", newListParser(parseBoxShadow)),
		func(s *Style) *[]Shadow { return &s.Shadows })

	parseWidths := newSidesParser(parseBorderImageWidth)
	t.add("border-image-source", boxRoles, parseImageFile, func(s *Style) *Image { return &s.BorderImage.Source })
	t.add("border-image-slice", boxRoles, parseImageSlice,
		func(s *Style) *imageSlice { return &s.BorderImage.imageSlice })
	t.add("border-image-width", boxRoles, parseWidths, func(s *Style) *[4]quantity { return &s.BorderImage.widths })
	t.add("border-image-outset", boxRoles, parseWidths, func(s *Style) *[4]quantity { return &s.BorderImage.outsets })
	t.add("border-image-repeat", boxRoles, newSidesParser(newKeywordParser(tileModes)),
		func(s *Style) *[4]tileMode { return &s.BorderImage.tileModes })
}
