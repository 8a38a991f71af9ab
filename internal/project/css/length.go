package css

import (
	"math"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/strconv"
)

// Quantity is the value of a numeric expression: Absolute plus Fraction of the percentage base.
type Quantity struct {
	Absolute, Fraction float64
	// IsUnitless is set for a plain number, which is in Absolute.
	IsUnitless bool
}

// The values of LengthContext.UnitsPerInch.
const (
	PointsPerInch = 72
	PixelsPerInch = 96
)

// absoluteUnits maps each absolute unit to the number of them in an inch.
var absoluteUnits = map[string]float64{
	"in": 1, "pc": 6, "pt": PointsPerInch, "px": PixelsPerInch, "cm": 2.54, "mm": 25.4, "q": 101.6,
}

// LengthContext holds the sizes that relative units refer to.
type LengthContext struct {
	// UnitsPerInch sets the unit of the results and of the other fields.
	UnitsPerInch                  float64
	FontSize, RootFontSize        float64
	ViewportWidth, ViewportHeight float64
	// MeasureFont returns the size of "ex" or "ch" in em. If it is nil, both are 0.5.
	MeasureFont func(unit string) float64
}

// ParseLength parses text as an SVG length, in which a number may have no unit. percentBase is the size of 100%.
func (c LengthContext) ParseLength(text string, percentBase float64) (float64, bool) {
	text = strings.TrimSpace(text)
	value := Value{Kind: Number}
	if number, size := strconv.ParseFloat([]byte(text)); size > 0 { // This common case needs no tokenizer.
		value.Number, value.Text = number, strings.ToLower(text[size:])
	} else if values := ParseValues(text); len(values) == 1 {
		value = values[0]
	} else {
		return 0, false
	}
	quantity, ok := c.Evaluate(value)
	return quantity.Absolute + quantity.Fraction*percentBase, ok
}

// Evaluate computes a number, length or percentage, or a calc(), min(), max() or clamp() of them.
func (c LengthContext) Evaluate(value Value) (result Quantity, ok bool) {
	const maxMagnitude = 1e9
	switch {
	case value.Kind == Number:
		result, ok = c.convertUnit(value.Number, value.Text)
	case value.IsFunction("calc"):
		result, ok = c.evaluateExpression(value.Args)
	case value.IsFunction("min"), value.IsFunction("max"), value.IsFunction("clamp"):
		result, ok = c.evaluateComparison(value)
	}
	return result, ok && math.Abs(result.Absolute) < maxMagnitude && math.Abs(result.Fraction) < maxMagnitude
}

func (c LengthContext) convertUnit(number float64, unit string) (Quantity, bool) {
	var size float64
	switch unit {
	case "":
		return Quantity{Absolute: number, IsUnitless: true}, true
	case "%":
		return Quantity{Fraction: number / 100}, true
	case "em":
		size = c.FontSize
	case "ex", "ch":
		if size = c.FontSize / 2; c.MeasureFont != nil {
			size = c.FontSize * c.MeasureFont(unit)
		}
	case "rem":
		size = c.RootFontSize
	case "vw":
		size = c.ViewportWidth / 100
	case "vh":
		size = c.ViewportHeight / 100
	case "vmin":
		size = min(c.ViewportWidth, c.ViewportHeight) / 100
	case "vmax":
		size = max(c.ViewportWidth, c.ViewportHeight) / 100
	default:
		perInch, ok := absoluteUnits[unit]
		if !ok {
			return Quantity{}, false
		}
		size = c.UnitsPerInch / perInch
	}
	return Quantity{Absolute: number * size}, true
}

// evaluateExpression evaluates the argument of calc() by splitting it at the last operator of lowest precedence.
func (c LengthContext) evaluateExpression(values Values) (Quantity, bool) {
	const maxTokens = 100
	switch {
	case len(values) > maxTokens:
		return Quantity{}, false
	case len(values) == 1 && values[0].Kind == Block && values[0].Text == "(":
		return c.evaluateExpression(values[0].Args)
	case len(values) == 1:
		return c.Evaluate(values[0])
	}
	for _, operators := range [2][2]string{{"+", "-"}, {"*", "/"}} {
		for i, operator := range slices.Backward(values) {
			if operator.IsDelimiter(operators[0]) || operator.IsDelimiter(operators[1]) {
				left, isLeftValid := c.evaluateExpression(values[:i])
				right, isRightValid := c.evaluateExpression(values[i+1:])
				result, ok := applyOperator(left, operator.Text, right)
				return result, ok && isLeftValid && isRightValid
			}
		}
	}
	return Quantity{}, false
}

func (q Quantity) scale(factor float64) Quantity {
	return Quantity{q.Absolute * factor, q.Fraction * factor, q.IsUnitless}
}

func applyOperator(left Quantity, operator string, right Quantity) (Quantity, bool) {
	switch {
	case operator == "*" && left.IsUnitless:
		return right.scale(left.Absolute), true
	case operator == "*":
		return left.scale(right.Absolute), right.IsUnitless
	case operator == "/":
		return left.scale(1 / right.Absolute), right.IsUnitless
	case operator == "-":
		right = right.scale(-1)
	}
	sum := Quantity{left.Absolute + right.Absolute, left.Fraction + right.Fraction, left.IsUnitless}
	return sum, left.IsUnitless == right.IsUnitless
}

// evaluateComparison evaluates min(), max() or clamp(). An argument with a percentage is not supported.
func (c LengthContext) evaluateComparison(function Value) (result Quantity, ok bool) {
	var args []float64
	for i, values := range function.Args.Split(",") {
		arg, ok := c.evaluateExpression(values)
		if !ok || arg.Fraction != 0 || i > 0 && arg.IsUnitless != result.IsUnitless {
			return result, false
		}
		args, result.IsUnitless = append(args, arg.Absolute), arg.IsUnitless
	}
	switch {
	case function.Text == "min":
		result.Absolute = slices.Min(args)
	case function.Text == "max":
		result.Absolute = slices.Max(args)
	case len(args) == 3:
		result.Absolute = max(args[0], min(args[1], args[2]))
	default:
		return result, false
	}
	return result, true
}
