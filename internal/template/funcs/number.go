package funcs

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/dice"
	"rulebook/internal/locale"
	"rulebook/internal/numeral"
	"rulebook/internal/template/value"
)

const (
	maxDecimalPlaces = 15
	maxPadWidth      = 20
)

func listNumberFuncs() []Func {
	return []Func{
		{
			Usage: "signed NUMBER", Doc: "A modifier, with its sign. Dice take a sign too.",
			Example: `{{ signed 10 }}, {{ signed 0 }}, {{ signed -30 }}, {{ signed "1d4" }}, {{ signed ` +
				`"-1d4" }}`,
			Output:         "+10, 0, −30, +1d4, −1d4",
			applyLocalized: localizeNumeralResult(formatSigned),
		},
		{
			Usage:   "number NUMBER",
			Doc:     "A number with the thousands separator of the [language](languages.md#numbers).",
			Example: `{{ number 1250000 }}`, Output: "1,250,000",
			applyLocalized: localizeResult(wrapFormatter(formatGrouped)),
		},
		{
			Usage: "fixed PLACES NUMBER", Doc: "NUMBER with PLACES decimal places, rounding halves away from zero.",
			Example: `{{ fixed 1 18 }}, {{ fixed 2 2.675 }}`, Output: "18.0, 2.68",
			applyLocalized: localizeResult(wrapFormatter(formatFixed)),
		},
		{
			Usage: "percent NUMBER", Doc: "A number with a percent sign. It is not multiplied by 100.",
			Example: `{{ percent 83 }}`, Output: "83%",
			applyLocalized: localizeNumeralResult(formatPercent),
		},
		{
			Usage:   "ratio PART WHOLE",
			Doc:     "PART ÷ WHOLE as an integer percentage. Only exactly 0 prints as 0%, and only exactly 1 as 100%.",
			Example: `{{ ratio 30 36 }}, {{ ratio 1 1000 }}`, Output: "83%, <1%",
			applyLocalized: localizeResult(wrapOperator(formatRatio)),
		},
		{
			Usage: "pad WIDTH NUMBER", Doc: "An integer with leading zeros.",
			Example: `{{ pad 3 7 }}`, Output: "007",
			apply: wrapFormatter(formatPadded),
		},
		{
			Usage: "d100 ROLL", Doc: "A roll as percentile dice show it.",
			Example: `{{ d100 7 }}, {{ d100 100 }}`, Output: "07, 00",
			apply: wrapFormatter(formatD100),
		},
		{
			Usage:   "span LOW HIGH",
			Doc:     "A range of numbers, or one number if they are equal, or a dash if there are none.",
			Example: `{{ span 1 4 }}, {{ span 12 12 }}, {{ span 5 4 }}`, Output: "1–4, 12, —",
			applyLocalized: formatSpan,
		},
		{
			Usage: "d100Span LOW HIGH", Doc: "A span of percentile rolls.",
			Example: `{{ d100Span 1 3 }}, {{ d100Span 98 100 }}`, Output: "01–03, 98–00",
			apply: wrapOperator(newSpanFormatter(locale.Locale{}, func(roll any) (string, error) {
				n, ok := value.ToInteger(roll)
				if !ok {
					return "", errors.New("a roll must be an integer")
				}
				return formatD100(int(n))
			})),
		},
		{
			Usage: "words NUMBER", Doc: "An integer in English words. It is still a figure.",
			Example: `{{ words 3 }}, {{ words 121 }}`, Output: "three, one hundred and twenty-one",
			apply: wrapSpeller(numeral.SpellCardinal), IsEnglishOnly: true,
		},
		{
			Usage: "ordinal NUMBER", Doc: "An ordinal number in English words. It is still a figure.",
			Example: `{{ ordinal 3 }}, {{ ordinal 20 }}`, Output: "third, twentieth",
			apply: wrapSpeller(numeral.SpellOrdinal), IsEnglishOnly: true,
		},
		{
			Usage:   "plural NUMBER ONE [MANY]",
			Doc:     "The singular or plural noun for a number. MANY defaults to the regular English plural.",
			Example: `{{ plural 1 "step" }}, {{ plural 2 "step" }}, {{ plural 2 "die" "dice" }}`,
			Output:  "step, steps, dice",
			apply:   selectPluralForm, IsGrammar: true,
		},
	}
}

func newNotANumberError(v any) error {
	if text, ok := v.(string); ok {
		return fmt.Errorf("it needs a number, not text (%.40q)", text)
	}
	return fmt.Errorf("it needs a number, not %s", value.DescribeKind(v))
}

// formatNumber prints the number v, using its String method if it has one.
func formatNumber(v any) (string, error) {
	if _, ok := value.ToFloat(v); !ok {
		return "", newNotANumberError(v)
	}
	text, err := value.Print(v)
	if strings.HasPrefix(text, "-") {
		text = numeral.ToTrueMinus(text)
	}
	return text, err
}

// ToRational returns the number that v prints as. So 2.675 is not 2.67499…, and a fixed-point type with a String method
// is scaled.
func ToRational(v any) (*big.Rat, error) {
	if !isNil(v) {
		switch n := v.(type) {
		case *big.Int:
			return new(big.Rat).SetInt(n), nil
		case *big.Rat:
			return new(big.Rat).Set(n), nil
		case dice.Probability:
			return n.Rat(), nil
		}
	}
	text, err := formatNumber(value.UnwrapNumeral(v))
	if err != nil {
		return nil, err
	}
	text = numeral.ToHyphenMinus(text)
	if strings.Trim(text, "+-.0123456789") == "" {
		if n, ok := new(big.Rat).SetString(text); ok {
			return n, nil
		}
	}
	// An enum constant prints as a word, so its numeric value is used.
	n, _ := value.ToFloat(v)
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return nil, fmt.Errorf("it needs a number, not %v", n)
	}
	return new(big.Rat).SetFloat64(n), nil
}

func formatSigned(v any) (string, error) {
	text, err := formatNumber(v)
	if isDice(v) {
		if text, err = value.Print(v); strings.HasPrefix(text, "-") {
			text = numeral.ToTrueMinus(text)
		}
	}
	if err != nil || strings.HasPrefix(text, numeral.Minus) || strings.HasPrefix(text, "+") ||
		strings.Trim(text, "0.") == "" {
		return text, err
	}
	return "+" + text, nil
}

// isDice reports whether v is a Go dice type, or a string in dice notation.
func isDice(v any) bool {
	if text, ok := v.(string); ok {
		expr, err := dice.Parse(text)
		return err == nil && len(expr.Terms()) > 0
	}
	_, ok := v.(interface{ Max() int })
	return ok
}

func formatGrouped(v any) (string, error) {
	n, err := ToRational(v)
	if err != nil {
		return "", err
	}
	decimalPlaces, _ := n.FloatPrec()
	return numeral.ToTrueMinus(numeral.GroupThousands(n.FloatString(decimalPlaces))), nil
}

func formatFixed(decimalPlaces int, v any) (string, error) {
	if decimalPlaces < 0 || decimalPlaces > maxDecimalPlaces {
		return "", fmt.Errorf("PLACES must be from 0 to %d", maxDecimalPlaces)
	}
	n, err := ToRational(v)
	if err != nil {
		return "", err
	}
	return formatRounded(n, decimalPlaces), nil
}

// formatRounded formats n to decimalPlaces, with no sign if it rounds to zero.
func formatRounded(n *big.Rat, decimalPlaces int) string {
	text := n.FloatString(decimalPlaces)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return numeral.ToTrueMinus(text)
}

func formatPercent(v any) (string, error) {
	if probability, ok := v.(dice.Probability); ok {
		return probability.String(), nil
	}
	text, err := formatNumber(v)
	return strings.TrimSuffix(text, "%") + "%", err
}

func formatRatio(part, total any) (string, error) {
	fraction, err := calculate((*big.Rat).Quo, true, part, total)
	if err != nil {
		return "", err
	}
	fraction.Mul(fraction, big.NewRat(100, 1))
	switch text := formatRounded(fraction, 0); {
	case text == "0" && fraction.Sign() > 0:
		return "<1%", nil
	case text == "100" && fraction.Cmp(big.NewRat(100, 1)) < 0:
		return ">99%", nil
	default:
		return text + "%", nil
	}
}

func formatPadded(width, n int) (string, error) {
	if width < 0 || width > maxPadWidth {
		return "", fmt.Errorf("the width must be from 0 to %d", maxPadWidth)
	}
	return numeral.ToTrueMinus(fmt.Sprintf("%.*d", max(width, 1), n)), nil
}

func formatD100(roll int) (string, error) {
	if roll < 1 || roll > 100 {
		return "", fmt.Errorf("%d is not a roll from 1 to 100", roll)
	}
	return formatPadded(2, roll%100)
}

func formatSpan(l locale.Locale, name string, args []value.Value) (value.Value, error) {
	format := func(v any) (string, error) { return formatNumber(Localize(l, value.Value{V: v}).V) }
	result, err := wrapOperator(newSpanFormatter(l, format))(name, args)
	result.IsLocalized = slices.ContainsFunc(localizeItems(l, args), isLocalized)
	return result, err
}

func newSpanFormatter(l locale.Locale, format func(any) (string, error)) func(low, high any) (string, error) {
	return func(low, high any) (string, error) {
		width, err := calculate((*big.Rat).Sub, false, high, low)
		if err != nil || width.Sign() < 0 {
			return "—", err
		}
		from, err := format(low)
		if err != nil || width.Sign() == 0 {
			return from, err
		}
		to, err := format(high)
		if strings.HasPrefix(from, numeral.Minus) {
			return l.Translate("span", from, to), err
		}
		return from + "–" + to, err
	}
}

func wrapSpeller(spell func(int) string) applyFunc {
	format := wrapFormatter(func(n int) (string, error) {
		if math.Abs(float64(n)) > numeral.MaxSpelled {
			return "", errors.New(strconv.Itoa(n) + " is too large to spell")
		}
		return spell(n), nil
	})
	return func(name string, args []value.Value) (value.Value, error) {
		result, err := format(name, args)
		result.IsSpelledOut = true
		return result, err
	}
}

func selectPluralForm(name string, args []value.Value) (value.Value, error) {
	n, err := ToRational(args[0].V)
	if err != nil {
		return value.Value{}, value.ArgumentError{Message: name + ": " + err.Error()}
	}
	if n.Abs(n).Cmp(big.NewRat(1, 1)) == 0 {
		return args[1], nil
	}
	if len(args) > 2 {
		return args[2], nil
	}
	singular, err := printArgument(args, 1)
	return args[1].WithValue(pluralizeRegularNoun(singular)), err
}

var (
	sibilantEnding = regexp.MustCompile(`(s|x|z|ch|sh)$`)
	consonantY     = regexp.MustCompile(`[^aeiouAEIOU ]y$`)
)

func pluralizeRegularNoun(noun string) string {
	switch {
	case sibilantEnding.MatchString(noun):
		return noun + "es"
	case consonantY.MatchString(noun):
		return strings.TrimSuffix(noun, "y") + "ies"
	}
	return noun + "s"
}
