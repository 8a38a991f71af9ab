package data

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

// builtinNumberFormats holds the format codes that a workbook names only by ID. Of a date, only the fields matter.
var builtinNumberFormats = map[string]string{
	"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??",
	"14": "ymd", "15": "ymd", "16": "d-mmm", "17": "mmm-yy", "18": "h:mm", "19": "h:mm:ss", "20": "h:mm",
	"21": "h:mm:ss", "22": "ymd h:mm", "30": "ymd", "31": "ymd", "37": "#,##0", "38": "#,##0", "39": "#,##0.00",
	"40": "#,##0.00", "45": "h:mm:ss", "46": "[h]:mm:ss", "47": "h:mm:ss", "55": "ymd", "56": "d-mmm", "57": "ymd",
	"58": "d-mmm",
}

// formatTokenPattern matches a quoted string, an escape, padding, a [section], a digit pattern, or one character.
var formatTokenPattern = lazy.Regexp(`(?s)"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|[0#?]+ [?#]+/[?#\d]+|[?#]+/[?#\d]+|` +
	`[0#?.][0#?,.]*(?:[Ee][-+]0+)?|.`)

// numberFormat is one section of a format code, such as +0.0" kg".
type numberFormat struct {
	prefix, digits, suffix string
	// dateFields holds the unquoted letters of a date or a time.
	dateFields string
	isPercent  bool
}

// parseNumberFormat returns the sections of code, which are for positive numbers, negative numbers and zero.
func parseNumberFormat(code string) []numberFormat {
	sections := []numberFormat{{}}
	for _, token := range formatTokenPattern().FindAllString(code, -1) {
		section, literal := &sections[len(sections)-1], ""
		switch lower := strings.ToLower(token); {
		case token == ";":
			sections = append(sections, numberFormat{})
		case token[0] == '"' || token[0] == '\\':
			literal = strings.TrimSuffix(token[1:], token[:1])
		case strings.HasPrefix(token, "[$"): // A currency symbol, before its locale.
			literal, _, _ = strings.Cut(strings.TrimSuffix(token[2:], "]"), "-")
		case strings.Trim(lower, "[]hms") == "" || lower == "y" || lower == "d":
			section.dateFields += lower
		case strings.IndexAny(token, "_*[") == 0:
		case section.digits == "" && (lower == "general" || token == "@" || strings.ContainsAny(token, "0#?")):
			section.digits = token
		default:
			literal, section.isPercent = token, section.isPercent || token == "%"
		}
		if section.digits == "" {
			section.prefix += literal
		} else {
			section.suffix += literal
		}
	}
	return sections
}

// formatCellNumber returns number as the format code shows it, and its value: a number, a rule.Numeral if the text
// differs from the plain number's, or the text of a date.
func formatCellNumber(number float64, code string, uses1904Dates bool) (text string, value any) {
	// A spreadsheet keeps 15 significant digits, so that 0.1+0.2 is 0.3.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', exactDigits, 64), 64)
	plain := strconv.FormatFloat(number, 'f', -1, 64)
	if code == "" || code == "General" {
		return plain, convertToIntIfExact(number)
	}
	sections, sign := parseNumberFormat(code), ""
	format := sections[0]
	switch {
	case format.dateFields != "":
		text = formatDate(number, format.dateFields, uses1904Dates)
		return text, text
	case number == 0 && len(sections) > 2:
		format = sections[2]
	case number < 0 && len(sections) > 1:
		format = sections[1]
	case number < 0:
		sign = "-"
	}
	text = strings.TrimSpace(sign + format.prefix + format.formatDigits(math.Abs(number)) + format.suffix)
	if text == plain || text == "" {
		return plain, convertToIntIfExact(number)
	}
	if rest, isNegative := strings.CutPrefix(text, "-"); isNegative && number < 0 {
		text = "−" + rest
	}
	return text, rule.Numeral{Value: convertToIntIfExact(number), Text: text}
}

// formatDigits formats magnitude, which is not negative, by the digit pattern of f.
func (f numberFormat) formatDigits(magnitude float64) string {
	plain := strconv.FormatFloat(magnitude, 'f', -1, 64)
	exact, _ := new(big.Rat).SetString(plain)
	if f.isPercent {
		exact.Mul(exact, big.NewRat(100, 1))
	}
	integerPattern, fractionPattern, _ := strings.Cut(f.digits, ".")
	switch {
	case f.digits == "" || magnitude == 0 && strings.Trim(f.digits, "?") == "":
		return ""
	case strings.Contains(f.digits, "/"):
		return formatFraction(magnitude, f.digits)
	case strings.Trim(f.digits, "0#?,.") != "" || strings.HasSuffix(f.digits, ","): // General, scientific or scaled.
		return plain
	}
	integer, fraction, _ := strings.Cut(exact.FloatString(len(fractionPattern)), ".")
	minDecimals := len(strings.TrimRight(fractionPattern, "#?"))
	fraction = fraction[:minDecimals] + strings.TrimRight(fraction[minDecimals:], "0")
	integer = strings.Repeat("0", max(strings.Count(integerPattern, "0")-len(integer), 0)) + integer
	for i := len(integer) - 3; i > 0 && strings.Contains(integerPattern, ","); i -= 3 {
		integer = integer[:i] + "," + integer[i:]
	}
	return strings.TrimSuffix(integer+"."+fraction, ".")
}

// formatFraction returns the nearest fraction that pattern, such as "# ?/?" or "?/8", allows.
func formatFraction(magnitude float64, pattern string) string {
	numeratorPattern, denominatorPattern, _ := strings.Cut(pattern, "/")
	integer := 0.0
	if strings.Contains(numeratorPattern, " ") {
		integer, magnitude = math.Modf(magnitude)
	}
	best, err := strconv.ParseFloat(denominatorPattern, 64)
	if err != nil || best == 0 {
		best = 1
		computeError := func(d float64) float64 { return math.Abs(math.Round(magnitude*d)/d - magnitude) }
		for d := 2.0; d < math.Pow10(min(len(denominatorPattern), 3)); d++ {
			if computeError(d) < computeError(best)-1e-12 {
				best = d
			}
		}
	}
	formatInteger := func(n float64) string { return strconv.FormatFloat(n, 'f', 0, 64) }
	numerator := math.Round(magnitude * best)
	if math.Mod(numerator, best) == 0 {
		return formatInteger(integer + numerator/best)
	}
	return strings.TrimPrefix(formatInteger(integer)+" "+formatInteger(numerator)+"/"+formatInteger(best), "0 ")
}

// formatDate formats a date serial number with the parts that fields names. A date with a year is in ISO 8601.
func formatDate(serial float64, fields string, uses1904Dates bool) string {
	const secondsPerDay = 24 * 60 * 60
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if uses1904Dates {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	date := time.Unix(epoch.Unix()+int64(math.Round(serial*secondsPerDay)), 0).UTC()
	var layouts []string
	switch hasYear, hasDay := strings.Contains(fields, "y"), strings.Contains(fields, "d"); {
	case hasYear && hasDay:
		layouts = append(layouts, time.DateOnly)
	case hasYear:
		layouts = append(layouts, "Jan-06")
	case hasDay || strings.Trim(fields, "m") == "":
		layouts = append(layouts, "2-Jan")
	}
	switch {
	case strings.Contains(fields, "["): // A duration, which may pass 24 hours.
		return strconv.Itoa(int(serial*24+0.5/3600)) + date.Format(":04:05")
	case strings.Contains(fields, "s"):
		layouts = append(layouts, time.TimeOnly)
	case strings.Contains(fields, "h"):
		layouts = append(layouts, "15:04")
	}
	return date.Format(strings.Join(layouts, " "))
}
