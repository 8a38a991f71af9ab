package chart

import (
	"math"
	"strconv"
	"strings"

	"rulebook/internal/numeral"
)

// scale maps values linearly to coordinates.
type scale struct{ first, last, from, to float64 }

func (s scale) apply(value float64) float64 {
	return s.from + (value-s.first)/(s.last-s.first)*(s.to-s.from)
}

// chooseTickStep returns the smallest of 1, 2 or 5 times a power of ten that divides span into at most parts intervals.
func chooseTickStep(span, parts float64) float64 {
	minStep := span / max(math.Floor(parts), 1)
	unit := math.Pow10(int(math.Floor(math.Log10(minStep))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*unit >= minStep*(1-tolerance) {
			return multiple * unit
		}
	}
	return 10 * unit
}

// tolerance absorbs floating-point rounding errors.
const tolerance = 1e-9

// listTicks lists the multiples of step from low to high.
func listTicks(low, high, step float64) []float64 {
	first := math.Ceil(low/step - tolerance)
	values := make([]float64, max(int(math.Floor(high/step+tolerance)-first)+1, 0))
	for i := range values {
		values[i] = (first + float64(i)) * step
	}
	return values
}

// formatTick formats value with as many decimals as step needs, thousands separators from five digits, and U+2212 as
// the minus sign.
func formatTick(value, step float64, unit string) string {
	decimals := max(int(math.Ceil(-math.Log10(step)-tolerance)), 0)
	text := strconv.FormatFloat(math.Abs(value), 'f', decimals, 64)
	if integerPart, _, _ := strings.Cut(text, "."); len(integerPart) > 4 || len(integerPart) == 4 && step >= 1000 {
		text = numeral.GroupThousands(text)
	}
	if value < 0 {
		text = numeral.Minus + text
	}
	return text + unit
}

func areIntegers(values []float64) bool {
	for _, v := range values {
		if !math.IsNaN(v) && v != math.Trunc(v) {
			return false
		}
	}
	return true
}
