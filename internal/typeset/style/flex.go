package style

import "rulebook/internal/project/css"

// Alignment is a value of justify-content, align-items or a related property.
type Alignment uint8

// The Alignment values. AlignNormal is also "auto".
const (
	AlignNormal Alignment = iota
	AlignStart
	AlignEnd
	AlignFlexStart
	AlignFlexEnd
	AlignCenter
	AlignStretch
	AlignBaseline
	AlignSpaceBetween
	AlignSpaceAround
	AlignSpaceEvenly
)

// FlexAndGrid holds the properties of flex and grid containers and their items.
type FlexAndGrid struct {
	// Gap holds column-gap at index Horizontal, and row-gap at index Vertical.
	Gap                          [2]Length
	JustifyContent, AlignContent Alignment
	JustifyItems, AlignItems     Alignment
	JustifySelf, AlignSelf       Alignment
	Order                        int

	FlexDirection        FlexDirection
	FlexWrap             FlexWrap
	FlexGrow, FlexShrink float64
	FlexBasis            FlexBasis

	// The arrays are indexed by axis: Horizontal for columns, and Vertical for rows.
	GridTemplate   [2]TrackList
	GridAutoTracks [2][]TrackSize
	// GridAreas is nil for none.
	GridAreas    *GridAreas
	GridAutoFlow GridAutoFlow
	// GridLines holds an item's start line and end line in each axis.
	GridLines [2][2]GridLine
}

var initialFlexAndGrid = FlexAndGrid{FlexShrink: 1, FlexBasis: FlexBasis{Length: auto}}

// FlexDirection is the value of flex-direction.
type FlexDirection struct {
	// MainAxis is Horizontal or Vertical.
	MainAxis   int
	IsReversed bool
}

// FlexWrap is a value of flex-wrap.
type FlexWrap uint8

// The FlexWrap values.
const (
	FlexNoWrap FlexWrap = iota
	FlexWrapForward
	FlexWrapReverse
)

// FlexBasis is the value of flex-basis.
type FlexBasis struct {
	Length
	// IsContent is set by "content". IsPercentage distinguishes 0% from 0.
	IsContent, IsPercentage bool
}

// itemRoles are the elements that can be flex or grid items.
const itemRoles = blockRoles | roleImage

func addAlignmentProperties(t propertyTable) {
	parsePositional := newKeywordParser(map[string]Alignment{
		"normal": AlignNormal, "start": AlignStart, "end": AlignEnd, "flex-start": AlignFlexStart,
		"flex-end": AlignFlexEnd, "center": AlignCenter, "stretch": AlignStretch,
	})
	parseContent := allowKeywords(map[string]Alignment{
		"space-between": AlignSpaceBetween, "space-around": AlignSpaceAround, "space-evenly": AlignSpaceEvenly,
	}, parsePositional)
	parseAlign := allowKeywords(map[string]Alignment{"baseline": AlignBaseline}, parsePositional)
	parseJustify := allowKeywords(map[string]Alignment{"left": AlignStart, "right": AlignEnd}, parsePositional)
	t.add("justify-content", roleBlock, parseContent, func(s *Style) *Alignment { return &s.JustifyContent })
	t.add("justify-items", roleBlock, parseJustify, func(s *Style) *Alignment { return &s.JustifyItems })
	t.add("justify-self", itemRoles, allowKeyword("auto", parseJustify),
		func(s *Style) *Alignment { return &s.JustifySelf })
	t.add("align-items", roleBlock, parseAlign, func(s *Style) *Alignment { return &s.AlignItems })
	t.add("align-self", itemRoles, allowKeyword("auto", parseAlign), func(s *Style) *Alignment { return &s.AlignSelf })
	t["align-content"] = property{
		roles: roleBlock | roleRoot,
		copy:  func(to, from *Style) { to.AlignContent, to.VerticalAlign = from.AlignContent, from.VerticalAlign },
		set: func(b builder, values css.Values) (ok bool) {
			if b.AlignContent, ok = parseContent(b, values); !b.Display.IsFlexOrGrid() {
				b.VerticalAlign = blockAlignments[b.AlignContent]
			}
			return ok
		},
	}
	t.add("order", itemRoles, parseInteger, func(s *Style) *int { return &s.Order })

	parseGap := allowKeyword("normal", parseSize)
	t.add("row-gap", roleBlock, parseGap, func(s *Style) *Length { return &s.Gap[Vertical] })
	t["column-gap"] = property{
		roles: allRoles, isInherited: true,
		copy: func(to, from *Style) { to.ColumnGap, to.Gap[Horizontal] = from.ColumnGap, from.Gap[Horizontal] },
		set: func(b builder, values css.Values) (ok bool) {
			if b.Gap[Horizontal], ok = parseGap(b, values); !b.Display.IsFlexOrGrid() {
				if b.ColumnGap = b.Gap[Horizontal].Resolve(b.cascade.Width); values.Keyword() == "normal" {
					b.ColumnGap = b.Size
				}
			}
			return ok
		},
	}
}

// blockAlignments maps align-content to its effect on a block container.
var blockAlignments = map[Alignment]VerticalAlign{
	AlignStart: VerticalAlignTop, AlignFlexStart: VerticalAlignTop, AlignEnd: VerticalAlignBottom,
	AlignFlexEnd: VerticalAlignBottom, AlignCenter: VerticalAlignMiddle, AlignSpaceAround: VerticalAlignMiddle,
	AlignSpaceEvenly: VerticalAlignMiddle,
}

var flexWraps = map[string]FlexWrap{"nowrap": FlexNoWrap, "wrap": FlexWrapForward, "wrap-reverse": FlexWrapReverse}

func addFlexProperties(t propertyTable) {
	t.add("flex-direction", roleBlock, newKeywordParser(map[string]FlexDirection{
		"row": {}, "row-reverse": {Horizontal, true}, "column": {Vertical, false}, "column-reverse": {Vertical, true},
	}), func(s *Style) *FlexDirection { return &s.FlexDirection })
	t.add("flex-wrap", roleBlock, newKeywordParser(flexWraps), func(s *Style) *FlexWrap { return &s.FlexWrap })
	t.add("flex-grow", itemRoles, parseNumber, func(s *Style) *float64 { return &s.FlexGrow })
	t.add("flex-shrink", itemRoles, parseNumber, func(s *Style) *float64 { return &s.FlexShrink })
	t.add("flex-basis", itemRoles, parseFlexBasis, func(s *Style) *FlexBasis { return &s.FlexBasis })
}

func parseFlexBasis(b builder, values css.Values) (FlexBasis, bool) {
	if values.Keyword() == "content" {
		return FlexBasis{Length: auto, IsContent: true}, true
	}
	length, ok := parseSizeOrAuto(b, values)
	return FlexBasis{Length: length, IsPercentage: length.Fraction != 0 || values[0].Text == "%"}, ok
}

// splitFlex splits the flex shorthand into flex-grow, flex-shrink and flex-basis.
func splitFlex(values css.Values) []css.Values {
	if values.Keyword() == "none" {
		values = css.ParseValues("0 0 auto")
	}
	const grow, shrink, basis = 0, 1, 2
	factorCount := 0
	parts := groupValues(3, values, func(v css.Value) int {
		if v.Kind == css.Number && v.Text == "" && factorCount < 2 {
			factorCount++
			return grow + factorCount - 1
		}
		return basis
	})
	for i, defaultValue := range [...]string{grow: "1", shrink: "1", basis: "0%"} {
		if parts[i] == nil {
			parts[i] = css.ParseValues(defaultValue)
		}
	}
	return parts
}

func splitFlexFlow(values css.Values) []css.Values {
	return groupValues(2, values, func(v css.Value) int {
		if hasKeyword(flexWraps, v) {
			return 1
		}
		return 0
	})
}
