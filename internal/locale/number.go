package locale

import (
	"strings"

	"rulebook/internal/source/lazy"
)

// separators are a language's decimal and group separators.
type separators struct {
	decimal, group string
	// percentSpace precedes a percent sign.
	percentSpace string
}

var (
	defaultSeparators    = separators{decimal: ".", group: ","}
	separatorsByLanguage = map[string]separators{
		"cs": {",", NoBreakSpace, NoBreakSpace}, "da": {",", ".", NoBreakSpace}, "de": {",", ".", NoBreakSpace},
		"de-CH": {".", "’", ""}, "de-LI": {".", "’", ""}, "el": {",", ".", ""}, "es": {",", ".", NoBreakSpace},
		"es-419": defaultSeparators, "es-MX": defaultSeparators, "es-US": defaultSeparators,
		"fi": {",", NoBreakSpace, NoBreakSpace},
		"fr": {",", NarrowNoBreakSpace, NarrowNoBreakSpace}, "hu": {",", NoBreakSpace, ""}, "it": {",", ".", ""},
		"nb": {",", NoBreakSpace, NoBreakSpace}, "nl": {",", ".", ""}, "no": {",", NoBreakSpace, NoBreakSpace},
		"pl": {",", NoBreakSpace, ""}, "pt": {",", ".", ""}, "pt-PT": {",", NoBreakSpace, ""},
		"ro": {",", ".", NoBreakSpace},
		"ru": {",", NoBreakSpace, NoBreakSpace}, "sk": {",", NoBreakSpace, NoBreakSpace},
		"sv": {",", NoBreakSpace, NoBreakSpace},
		"tr": {",", ".", ""}, "uk": {",", NoBreakSpace, ""},
	}
)

func (l Locale) getSeparators() separators {
	if override, ok := lookUp(separatorsByLanguage, l); ok {
		return override
	}
	return defaultSeparators
}

var (
	neutralNumber = lazy.Regexp(`\d+(?:,\d{3})*(?:\.\d+)?%?`)
	// anyNumber matches a number with the separators of any language. Only a group of three digits continues it after a
	// space.
	anyNumber      = lazy.Regexp(`\d+(?:[.,’]\d+|\pZ\d{3}\b)*(?:\pZ%)?`)
	groupedInteger = lazy.Regexp(`^(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)$`)
)

// LocalizeNumbers converts the numbers in text from English separators to the language's: in German, "1,250.5" becomes
// "1.250,5" and "83%" becomes "83 %".
func (l Locale) LocalizeNumbers(text string) string {
	m := l.getSeparators()
	if m == defaultSeparators || !strings.ContainsAny(text, ".,%") {
		return text
	}
	return neutralNumber().ReplaceAllStringFunc(text,
		strings.NewReplacer(".", m.decimal, ",", m.group, "%", m.percentSpace+"%").Replace)
}

// DelocalizeNumbers is the inverse of LocalizeNumbers. It does not change a number that is invalid in the language,
// such as 1.5 in German.
func (l Locale) DelocalizeNumbers(text string) string {
	m := l.getSeparators()
	if m == defaultSeparators {
		return text
	}
	groups := []string{m.group, ","}
	if strings.TrimSpace(m.group) == "" {
		groups = []string{" ", ",", NoBreakSpace, ",", NarrowNoBreakSpace, ",", "\u2009", ","}
	}
	return anyNumber().ReplaceAllStringFunc(text, func(localized string) string {
		number, isPercentage := strings.CutSuffix(localized, "%")
		number = strings.TrimSpace(number)
		integer, fraction, hasFraction := strings.Cut(number, m.decimal)
		integer = strings.NewReplacer(groups...).Replace(integer)
		if groupedInteger().MatchString(integer) && strings.Trim(fraction, "0123456789") == "" {
			if number = integer; hasFraction {
				number += "." + fraction
			}
		}
		if isPercentage {
			number += "%"
		}
		return number
	})
}
