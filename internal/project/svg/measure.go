package svg

import (
	"fmt"
	"math"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/strconv"

	"rulebook/internal/project/css"
)

// DefaultFontSize is in pixels.
const DefaultFontSize = 16

// ParseNumber parses the number at the start of text, after any white space and commas. Numbers need no separator, as
// in "1.5.5-2".
func ParseNumber(text []byte) (value float64, rest []byte, ok bool) {
	for len(text) > 0 && (text[0] == ',' || parse.IsWhitespace(text[0])) {
		text = text[1:]
	}
	const maxMagnitude = 1e9
	value, length := strconv.ParseFloat(text)
	return value, text[length:], length > 0 && math.Abs(value) < maxMagnitude
}

// ParseNumbers parses a list of numbers, up to the first syntax error.
func ParseNumbers(text string) (values []float64) {
	for rest := []byte(text); ; {
		value, after, ok := ParseNumber(rest)
		if !ok {
			return values
		}
		values, rest = append(values, value), after
	}
}

// ParseLength converts a length to pixels. percentBase is the size of 100%.
func ParseLength(text string, percentBase, fontSize float64) (float64, bool) {
	if text == "" {
		return 0, false
	}
	context := css.LengthContext{UnitsPerInch: css.PixelsPerInch, FontSize: fontSize, RootFontSize: DefaultFontSize}
	return context.ParseLength(text, percentBase)
}

// NormalizeSize returns the size of the image in pixels. It sets width, height and viewBox on root, so that every
// renderer scales the image in the same way.
func NormalizeSize(root *Node) (width, height float64) {
	const defaultWidth, defaultHeight = 300, 150
	parseSide := func(name string) float64 {
		if length, ok := ParseLength(root.Get(name), 0, DefaultFontSize); ok {
			return max(length, 0)
		}
		return 0
	}
	width, height = parseSide("width"), parseSide("height")
	view := ParseNumbers(root.Get("viewBox"))
	if len(view) != 4 || view[2] <= 0 || view[3] <= 0 {
		view = []float64{0, 0, width, height}
		if width == 0 || height == 0 {
			view[2], view[3] = max(width, defaultWidth), max(height, defaultHeight)
		}
		root.Set("viewBox", fmt.Sprintf("0 0 %g %g", view[2], view[3]))
	}
	switch {
	case width == 0 && height == 0:
		width, height = view[2], view[3]
	case width == 0:
		width = height * view[2] / view[3]
	case height == 0:
		height = width * view[3] / view[2]
	}
	root.Set("width", fmt.Sprintf("%g", width))
	root.Set("height", fmt.Sprintf("%g", height))
	return width, height
}
