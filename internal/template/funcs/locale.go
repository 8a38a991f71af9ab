package funcs

import (
	"slices"
	"strings"

	"rulebook/internal/locale"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// Templates compute with numbers in English notation. A number gets its language's separators when it is converted to
// text, and existing text is not changed.

// A localizedFunc is an applyFunc that also takes the book's locale.
type localizedFunc func(l locale.Locale, name string, args []value.Value) (value.Value, error)

// localizeResult adapts a function that writes a number as English does.
func localizeResult(apply applyFunc) localizedFunc {
	return func(l locale.Locale, name string, args []value.Value) (value.Value, error) {
		result, err := apply(name, args)
		if err != nil || l.IsEnglish() {
			return result, err
		}
		return markLocalized(result, l.LocalizeNumbers(result.V.(string))), nil
	}
}

// localizeNumeralResult is localizeResult for a function that preserves the text of a rule.Numeral, which may already
// be localized.
func localizeNumeralResult(format func(any) (string, error)) localizedFunc {
	return func(l locale.Locale, name string, args []value.Value) (value.Value, error) {
		return localizeResult(wrapFormatter(func(v any) (string, error) {
			text, err := format(v)
			if _, isNumeral := v.(rule.Numeral); isNumeral && !l.IsEnglish() {
				text = l.DelocalizeNumbers(text)
			}
			return text, err
		}))(l, name, args)
	}
}

// localizeArguments adapts a function that prints its arguments.
func localizeArguments(apply applyFunc) localizedFunc {
	return func(l locale.Locale, name string, args []value.Value) (value.Value, error) {
		if l.IsEnglish() {
			return apply(name, args)
		}
		args = localizeItems(l, args)
		result, err := apply(name, args)
		result.IsLocalized = slices.ContainsFunc(args, isLocalized)
		return result, err
	}
}

func isLocalized(v value.Value) bool { return v.IsLocalized }

func markLocalized(v value.Value, replacement any) value.Value {
	v.V, v.IsLocalized = replacement, true
	return v
}

func localizeItems(l locale.Locale, values []value.Value) []value.Value {
	localized := make([]value.Value, len(values))
	for i, v := range values {
		localized[i] = Localize(l, v)
		if items, err := v.Items(); err == nil && value.DescribeKind(v.V) == value.DescribeKind(value.List{}) {
			items = localizeItems(l, items)
			localized[i] = v.WithValue(items)
			localized[i].IsLocalized = slices.ContainsFunc(items, isLocalized)
		}
	}
	return localized
}

// Localize returns v so that a decimal or probability prints with the separators of l. A rule.Numeral is unchanged.
func Localize(l locale.Locale, v value.Value) value.Value {
	if l.IsEnglish() {
		return v
	}
	n, isNumber := value.ToFloat(v.V)
	switch x := v.V.(type) {
	case rule.Numeral:
		return v
	case string:
		if strings.Contains(v.Call, ".Percent ") && strings.Trim(x, "<>0123456789.") == "%" {
			return markLocalized(v, l.LocalizeNumbers(x))
		}
	}
	if !isNumber {
		return v
	}
	text, err := value.Print(v.V)
	if localizedText := l.LocalizeNumbers(text); err == nil && localizedText != text &&
		strings.Trim(text, "<>+-−0123456789.%") == "" {
		return markLocalized(v, rule.Numeral{Value: n, Text: localizedText})
	}
	return v
}
