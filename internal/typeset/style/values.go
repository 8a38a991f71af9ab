package style

import (
	"image/color"
	"math"

	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// A parser converts the values of a property to a T, and reports whether they are valid and supported.
type parser[T any] func(builder, css.Values) (T, bool)

// A quantity is a Length or, if isUnitless, a plain number in Points.
type quantity struct {
	Length
	isUnitless bool
}

func parseQuantity(b builder, values css.Values) (quantity, bool) {
	// maxLength is several times the size of the largest paper.
	const maxLength, maxFraction = 20000, 100
	if len(values) != 1 {
		return quantity{}, false
	}
	context := css.LengthContext{
		UnitsPerInch: css.PointsPerInch, FontSize: b.Size, RootFontSize: b.cascade.rootFontSize,
		ViewportWidth: b.cascade.Width, ViewportHeight: b.cascade.Height, MeasureFont: b.measureFont,
	}
	result, ok := context.Evaluate(values[0])
	ok = ok && math.Abs(result.Absolute) <= maxLength && math.Abs(result.Fraction) <= maxFraction
	return quantity{Length{Points: result.Absolute, Fraction: result.Fraction}, result.IsUnitless}, ok
}

// measureFont returns the size, in em, of the unit "ex" or "ch" in the element's font.
func (b builder) measureFont(unit string) float64 {
	const defaultSize = 0.5
	if b.cascade.Fonts == nil {
		return defaultSize
	}
	face := b.cascade.Fonts.Font(b.FontSpec()).Face()
	switch {
	case unit == "ch":
		return face.Width("0", 1)
	case face.Has('x'):
		return -frame.Text{Face: face, Size: 1}.WithText("x").Outline().Bounds().Y
	}
	return defaultSize
}

func parseLength(b builder, values css.Values) (Length, bool) {
	q, ok := parseQuantity(b, values)
	return q.Length, ok && (!q.isUnitless || q.Points == 0)
}

// parseSize parses a non-negative length. A negative result of calc() is clamped to 0.
func parseSize(b builder, values css.Values) (Length, bool) {
	length, ok := parseLength(b, values)
	if ok && values[0].Kind == css.Function && length.Fraction == 0 {
		length.Points = max(length.Points, 0)
	}
	return length, ok && (length.Points >= 0 || length.Fraction > 0) && length.Fraction >= 0
}

func parseSizeOrAuto(b builder, values css.Values) (Length, bool) {
	if values.Keyword() == "auto" {
		return auto, true
	}
	return parseSize(b, values)
}

// parsePoints parses a length without a percentage.
func parsePoints(b builder, values css.Values) (float64, bool) {
	length, ok := parseLength(b, values)
	return length.Points, ok && length.Fraction == 0
}

// parseDistance parses a non-negative length without a percentage.
func parseDistance(b builder, values css.Values) (float64, bool) {
	length, ok := parseSize(b, values)
	return length.Points, ok && length.Fraction == 0
}

// parseNumber parses a non-negative number.
func parseNumber(b builder, values css.Values) (float64, bool) {
	q, ok := parseQuantity(b, values)
	return q.Points, ok && q.isUnitless && q.Points >= 0
}

// parseFactor parses a number or a percentage.
func parseFactor(b builder, values css.Values) (float64, bool) {
	q, ok := parseQuantity(b, values)
	return q.Points + q.Fraction, ok && (q.isUnitless || q.Points == 0)
}

// parseAlpha parses a number or a percentage, and clamps it to the range 0 to 1.
func parseAlpha(b builder, values css.Values) (float64, bool) {
	factor, ok := parseFactor(b, values)
	return min(max(factor, 0), 1), ok
}

func parseInteger(b builder, values css.Values) (int, bool) {
	q, ok := parseQuantity(b, values)
	return int(q.Points), ok && q.isUnitless && q.Points == math.Trunc(q.Points)
}

// newCountParser returns a parser of integers from 1 to maximum.
func newCountParser(maximum int) parser[int] {
	return func(b builder, values css.Values) (int, bool) {
		count, ok := parseInteger(b, values)
		return count, ok && count >= 1 && count <= maximum
	}
}

// parseAngle returns degrees. Only 0 may have no unit.
func parseAngle(_ builder, values css.Values) (float64, bool) {
	if len(values) != 1 {
		return 0, false
	}
	degrees, ok := values[0].ParseAngle()
	return degrees, ok && (values[0].Text != "" || degrees == 0)
}

func parseColor(b builder, values css.Values) (color.NRGBA, bool) {
	if len(values) != 1 {
		return color.NRGBA{}, false
	}
	return values[0].ParseColor(b.textColor)
}

// newKeywordParser returns a parser of the keys of keywords.
func newKeywordParser[T any](keywords map[string]T) parser[T] {
	return func(_ builder, values css.Values) (T, bool) {
		value, ok := keywords[values.Keyword()]
		return value, ok
	}
}

// allowKeywords returns a parser that accepts the keys of keywords, and otherwise calls parse.
func allowKeywords[T any](keywords map[string]T, parse parser[T]) parser[T] {
	return func(b builder, values css.Values) (T, bool) {
		if value, ok := keywords[values.Keyword()]; ok {
			return value, true
		}
		return parse(b, values)
	}
}

// allowKeyword is allowKeywords for a single keyword that stands for the zero value.
func allowKeyword[T any](keyword string, parse parser[T]) parser[T] {
	var zero T
	return allowKeywords(map[string]T{keyword: zero}, parse)
}

// newListParser returns a parser of a comma-separated list.
func newListParser[T any](parseItem parser[T]) parser[[]T] {
	return func(b builder, values css.Values) ([]T, bool) { return parseEach(b, values.Split(","), parseItem) }
}

// newSequenceParser returns a parser of a space-separated list of single values.
func newSequenceParser[T any](parseItem parser[T]) parser[[]T] {
	return func(b builder, values css.Values) ([]T, bool) {
		parts := make([]css.Values, len(values))
		for i := range values {
			parts[i] = values[i : i+1]
		}
		return parseEach(b, parts, parseItem)
	}
}

func parseEach[T any](b builder, parts []css.Values, parseItem parser[T]) ([]T, bool) {
	items := make([]T, len(parts))
	for i, part := range parts {
		ok := len(part) > 0
		if ok {
			items[i], ok = parseItem(b, part)
		}
		if !ok {
			return nil, false
		}
	}
	return items, len(items) > 0
}

// newSidesParser returns a parser of one to four values, which map to the sides as in margin.
func newSidesParser[T any](parseSide parser[T]) parser[[4]T] {
	return func(b builder, values css.Values) (sides [4]T, ok bool) {
		parsed, ok := parseEach(b, splitSides(values), parseSide)
		copy(sides[:], parsed)
		return sides, ok
	}
}

// splitSides returns the value of each of the four sides, or nil unless there are one to four values.
func splitSides(values css.Values) []css.Values {
	if len(values) == 0 || len(values) > 4 {
		return nil
	}
	sides := make([]css.Values, 4)
	for side, i := range [4][4]int{{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 1, 2, 1}, {0, 1, 2, 3}}[len(values)-1] {
		sides[side] = values[i : i+1]
	}
	return sides
}

var (
	sideNames   = [4]string{"top", "right", "bottom", "left"}
	cornerNames = [4]string{"top-left", "top-right", "bottom-right", "bottom-left"}
)
