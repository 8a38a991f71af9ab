package data

import (
	"math"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/template/rule"
)

// notation is a way to write a number.
type notation struct {
	decimalMark string
	// groupMarks are the possible thousands separators.
	groupMarks string
}

var (
	decimalPoint = notation{".", ",'’ \u00a0\u202f\u2009"}
	decimalComma = notation{",", ".'’ \u00a0\u202f\u2009"}
	ungrouped    = notation{".", ""}
)

// exactDigits is the number of decimal digits that a float64 represents exactly.
const exactDigits = 15

// parse parses text as an int or a float64 if that prints identically, and otherwise as a rule.Numeral. Digits with a
// leading zero, such as 007 or the 00 of a d100, are not a number.
func (n notation) parse(text string) (any, bool) {
	sign, unsigned := cutSign(text)
	integer, fraction, hasFraction := strings.Cut(unsigned, n.decimalMark)
	if integer == "" && hasFraction {
		integer = "0"
	}
	integer, ok := n.removeGroupMarks(integer)
	if !ok || hasFraction && !isDigits(fraction) || hasLeadingZero(integer) {
		return nil, false
	}
	if len(integer) > exactDigits {
		return nil, false
	}
	number, _ := strconv.ParseFloat(sign+integer+"."+fraction, 64) // These digits always parse.
	value := convertToIntIfExact(number)
	if sign != "+" && (sign == "" || number != 0) && unsigned == strconv.FormatFloat(math.Abs(number), 'f', -1, 64) {
		return value, true
	}
	if sign == "-" {
		text = "−" + unsigned
	}
	return rule.Numeral{Value: value, Text: text}, true
}

// readScientific parses a spreadsheet's 1.2E+03. It requires the exponent's sign, as 1e3 may be a label.
func readScientific(text string) (any, bool) {
	offset := strings.IndexAny(text, "eE")
	if offset < 0 || strings.IndexAny(text[offset+1:], "+-") != 0 {
		return nil, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return rule.Numeral{Value: convertToIntIfExact(number), Text: text}, err == nil
}

// removeGroupMarks returns the digits of integer without its thousands separators.
func (n notation) removeGroupMarks(integer string) (string, bool) {
	offset := strings.IndexAny(integer, n.groupMarks)
	if offset < 0 {
		return integer, isDigits(integer)
	}
	var mark string
	for _, r := range integer[offset:] {
		mark = string(r)
		break
	}
	groups := strings.Split(integer, mark)
	for i, group := range groups {
		if !isDigits(group) || len(group) > 3 || i > 0 && len(group) < 3 {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

// cutSign splits the sign from text. It accepts an en dash as a minus, which word processors insert.
func cutSign(text string) (sign, rest string) {
	if rest, found := strings.CutPrefix(text, "+"); found {
		return "+", rest
	}
	for _, minus := range []string{"-", "−", "–"} {
		if rest, found := strings.CutPrefix(text, minus); found {
			return "-", rest
		}
	}
	return "", text
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func hasLeadingZero(s string) bool { return len(s) > 1 && s[0] == '0' && isDigits(s[1:2]) }

// convertToIntIfExact returns f as an int if it is an integer.
func convertToIntIfExact(f float64) any {
	if f == math.Trunc(f) && math.Abs(f) <= 1<<53 {
		return int(f)
	}
	return f
}

// readLiteral parses a YAML, TOML or JSON number. One that would lose digits stays a string.
func readLiteral(text string, pos func() diag.Pos) (any, error) {
	if value, ok := ungrouped.parse(text); ok {
		return value, nil
	}
	plain := strings.ReplaceAll(text, "_", "")
	_, unsigned := cutSign(plain)
	if hasLeadingZero(unsigned) {
		return text, nil
	}
	if integer, err := strconv.ParseInt(plain, 0, 0); err == nil {
		return int(integer), nil
	}
	if isDigits(unsigned) || strings.HasPrefix(unsigned, "0x") {
		return text, nil
	}
	number, err := strconv.ParseFloat(plain, 64)
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return nil, newNonFiniteError(pos(), text)
	}
	return convertToIntIfExact(number), nil
}
