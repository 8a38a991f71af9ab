package style

import (
	"slices"
	"strings"

	"rulebook/internal/project/css"
)

// MaxGridLine limits line numbers, spans and the number of tracks in a template.
const MaxGridLine = 1000

// BreadthKind is the kind of a TrackBreadth.
type BreadthKind uint8

// The BreadthKind values.
const (
	BreadthAuto BreadthKind = iota
	BreadthLength
	BreadthFlex
	BreadthMinContent
	BreadthMaxContent
)

// TrackBreadth is the minimum or maximum sizing function of a grid track.
type TrackBreadth struct {
	Kind BreadthKind
	// Length is the size for BreadthLength, and Flex the number of fr units for BreadthFlex.
	Length Length
	Flex   float64
}

// TrackSize is minmax(Min, Max). Min is never BreadthFlex. The zero value is "auto".
type TrackSize struct{ Min, Max TrackBreadth }

// TrackList is the value of grid-template-columns or grid-template-rows.
type TrackList struct {
	Tracks []TrackSize
	// AutoRepeat is the argument of repeat(auto-fill, …) or, if IsAutoFit, of repeat(auto-fit, …). Its repetitions
	// are inserted before Tracks[AutoRepeatIndex].
	AutoRepeat      []TrackSize
	AutoRepeatIndex int
	IsAutoFit       bool
}

// GridAreas is the value of grid-template-areas.
type GridAreas struct {
	// TrackCounts holds the number of columns and of rows.
	TrackCounts [2]int
	// Lines maps each name to the 0-based indexes of its start line and end line in each axis.
	Lines map[string][2][2]int
}

// GridAutoFlow is the value of grid-auto-flow.
type GridAutoFlow struct{ IsByColumn, IsDense bool }

// GridLine is one edge of an item's placement. At most one field is set, and the zero value is "auto".
type GridLine struct {
	// Number counts from 1 at the start of the explicit grid, or from -1 at its end.
	Number int
	Span   int
	// Name is the name of an area, optionally with the suffix -start or -end.
	Name string
}

func addGridProperties(t propertyTable) {
	for axis, name := range [2]string{"column", "row"} {
		t.add("grid-template-"+name+"s", roleBlock, allowKeyword("none", parseTrackList),
			func(s *Style) *TrackList { return &s.GridTemplate[axis] })
		t.add("grid-auto-"+name+"s", roleBlock, newSequenceParser(parseTrackSize),
			func(s *Style) *[]TrackSize { return &s.GridAutoTracks[axis] })
		for edge, suffix := range [2]string{"-start", "-end"} {
			t.add("grid-"+name+suffix, itemRoles, allowKeyword("auto", parseGridLine),
				func(s *Style) *GridLine { return &s.GridLines[axis][edge] })
		}
	}
	t.add("grid-template-areas", roleBlock, allowKeyword("none", parseGridAreas),
		func(s *Style) **GridAreas { return &s.GridAreas })
	t.add("grid-auto-flow", roleBlock, parseGridAutoFlow, func(s *Style) *GridAutoFlow { return &s.GridAutoFlow })
}

func parseTrackBreadth(b builder, values css.Values) (TrackBreadth, bool) {
	keywords := map[string]BreadthKind{
		"auto":        BreadthAuto,
		"min-content": BreadthMinContent,
		"max-content": BreadthMaxContent,
	}
	if kind, ok := keywords[values.Keyword()]; ok {
		return TrackBreadth{Kind: kind}, true
	}
	if v := values[0]; len(values) == 1 && v.Kind == css.Number && v.Text == "fr" {
		const maxFlex = 1e6
		return TrackBreadth{Kind: BreadthFlex, Flex: v.Number}, v.Number >= 0 && v.Number <= maxFlex
	}
	length, ok := parseSize(b, values)
	return TrackBreadth{Kind: BreadthLength, Length: length}, ok
}

func parseTrackSize(b builder, values css.Values) (TrackSize, bool) {
	if values[0].IsFunction("minmax") {
		limits, ok := newListParser(parseTrackBreadth)(b, values[0].Args)
		if !ok || len(limits) != 2 {
			return TrackSize{}, false
		}
		return TrackSize{limits[0], limits[1]}, limits[0].Kind != BreadthFlex
	}
	breadth, ok := parseTrackBreadth(b, values)
	if breadth.Kind == BreadthFlex {
		return TrackSize{Max: breadth}, ok
	}
	return TrackSize{breadth, breadth}, ok
}

func parseTrackList(b builder, values css.Values) (list TrackList, ok bool) {
	for i, v := range values {
		count, sizes := css.ParseValues("1"), values[i:i+1]
		if args := v.Args.Split(","); v.IsFunction("repeat") && len(args) == 2 {
			count, sizes = args[0], args[1]
		}
		tracks, ok := newSequenceParser(parseTrackSize)(b, sizes)
		if !ok {
			return list, false
		}
		if keyword := count.Keyword(); (keyword == "auto-fill" || keyword == "auto-fit") && list.AutoRepeat == nil {
			list.AutoRepeat, list.AutoRepeatIndex, list.IsAutoFit = tracks, len(list.Tracks), keyword == "auto-fit"
			continue
		}
		repetitions, ok := newCountParser((MaxGridLine-len(list.Tracks))/len(tracks))(b, count)
		if !ok {
			return list, false
		}
		list.Tracks = append(list.Tracks, slices.Repeat(tracks, repetitions)...)
	}
	// With an automatic repetition, every track needs a definite minimum or maximum.
	isIndefinite := func(size TrackSize) bool {
		return size.Min.Kind != BreadthLength && size.Max.Kind != BreadthLength
	}
	return list, list.AutoRepeat == nil ||
		!slices.ContainsFunc(slices.Concat(list.Tracks, list.AutoRepeat), isIndefinite)
}

// parseGridAreas requires rows of equal length, and areas that are rectangles.
func parseGridAreas(_ builder, rows css.Values) (*GridAreas, bool) {
	areas := &GridAreas{Lines: map[string][2][2]int{}}
	areas.TrackCounts = [2]int{len(strings.Fields(rows[0].Text)), len(rows)}
	cellCounts := map[string]int{}
	for row, v := range rows {
		names := strings.Fields(v.Text)
		if v.Kind != css.String || len(names) == 0 || len(names) != areas.TrackCounts[Horizontal] {
			return nil, false
		}
		for column, name := range names {
			if strings.Trim(name, ".") == "" {
				continue
			}
			lines, isKnown := areas.Lines[name]
			for axis, index := range [2]int{column, row} {
				if !isKnown {
					lines[axis][0] = index
				}
				lines[axis] = [2]int{min(lines[axis][0], index), max(lines[axis][1], index+1)}
			}
			areas.Lines[name] = lines
			cellCounts[name]++
		}
	}
	for name, lines := range areas.Lines {
		if (lines[0][1]-lines[0][0])*(lines[1][1]-lines[1][0]) != cellCounts[name] || strings.Contains(name, ".") {
			return nil, false
		}
	}
	return areas, max(areas.TrackCounts[0], areas.TrackCounts[1]) <= MaxGridLine
}

func parseGridAutoFlow(_ builder, values css.Values) (flow GridAutoFlow, ok bool) {
	for _, v := range values {
		switch v.Keyword() {
		case "row":
		case "column":
			flow.IsByColumn = true
		case "dense":
			flow.IsDense = true
		default:
			return flow, false
		}
	}
	return flow, true
}

func parseGridLine(b builder, values css.Values) (line GridLine, ok bool) {
	switch {
	case values[0].Keyword() == "span":
		line.Span, ok = newCountParser(MaxGridLine)(b, values[1:])
	case values[0].Kind == css.Ident:
		line.Name, ok = parseIdentifier(b, values)
	default:
		line.Number, ok = parseInteger(b, values)
		ok = ok && line.Number != 0 && max(line.Number, -line.Number) <= MaxGridLine
	}
	return line, ok
}

// newGridLinesSplitter returns the split function of grid-row and grid-column (count 2) or of grid-area (count 4).
// An omitted line copies the opposite line if that is a name, and otherwise is "auto".
func newGridLinesSplitter(count int) func(css.Values) []css.Values {
	return func(values css.Values) []css.Values {
		lines := values.Split("/")
		if len(lines) > count || slices.ContainsFunc(lines, func(line css.Values) bool { return len(line) == 0 }) {
			return nil
		}
		for len(lines) < count {
			opposite := lines[max(len(lines)-2, 0)]
			if opposite.Keyword() == "" {
				opposite = nil
			}
			lines = append(lines, opposite)
		}
		return lines
	}
}

// splitGridTemplate splits `rows / columns`, or `"a b" 1fr "c d" / columns`, into rows, columns and areas.
func splitGridTemplate(values css.Values) []css.Values {
	parts := append(values.Split("/"), nil)
	if values.Keyword() == "none" {
		return make([]css.Values, 3)
	}
	if values[0].Kind != css.String {
		if len(parts) != 3 {
			return nil
		}
		return parts
	}
	var rows, areas css.Values
	for i, v := range parts[0] {
		switch {
		case v.Kind == css.String:
			rows, areas = append(rows, css.ParseValues("auto")...), append(areas, v)
		case parts[0][i-1].Kind == css.String:
			rows[len(rows)-1] = v
		default:
			return nil
		}
	}
	return []css.Values{rows, parts[1], areas}
}
