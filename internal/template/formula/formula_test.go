package formula

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"rulebook/internal/locale"
)

func newTestScope(lang string) Scope {
	return Scope{
		Inputs: []Input{{Name: "STR"}, {Name: "Hit"}, {Name: "Hit dice"}, {Name: "prone", IsBoolean: true}},
		Locale: locale.Locale{Lang: lang},
		ResolveConstant: func(name string) (*big.Rat, string, error) {
			if name == "table.penalty" {
				return big.NewRat(-10, 1), "−10", nil
			}
			return nil, "", errors.New("unknown " + name)
		},
	}
}

var testInputs = []*big.Rat{big.NewRat(7, 1), big.NewRat(1, 1), big.NewRat(3, 1), big.NewRat(1, 1)}

func TestParseAndEvaluate(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ source, printed, result string }{
		{"1 + 2 * STR - 4 / 8", "1 + 2 × STR − 4 ÷ 8", "14.5"},
		{"STR - 2 - 1", "STR − 2 − 1", "4"},
		{"STR/3", "STR÷3", "7/3"},
		{"STR / 49 * 7", "STR ÷ 49 × 7", "1"},
		{"0.1 + .2 == 0.3", "0.1 + .2 = 0.3", "true"},
		{"STR x2 x 3 · 1", "STR ×2 × 3 × 1", "42"},
		{"-2 ** 2 + 2^-1 + 2^3^2", "−2 ^ 2 + 2^−1 + 2^3^2", "508.5"},
		{"-STR % 3 + STR%4", "−STR mod 3 + STR mod 4", "5"},
		{"50% * STR - 10% - 1", "50% × STR − 10% − 1", "2.4"},
		{"Math.ceil(-STR / 2) + FLOOR(-STR / 2)", "ceil(−STR ÷ 2) + FLOOR(−STR ÷ 2)", "−7"},
		{
			"round(2.5) + 10 * round(-0.5) + trunc(-1.9) + abs(-4)",
			"round(2.5) + 10 × round(−0.5) + trunc(−1.9) + abs(−4)", "−4",
		},
		{"⌈STR ÷ 2⌉ × ⌊STR ÷ 2⌋", "⌈STR ÷ 2⌉ × ⌊STR ÷ 2⌋", "12"},
		{"min(STR, 9, 8) + max(1, 2) + clamp(STR, 0, 5)", "min(STR, 9, 8) + max(1, 2) + clamp(STR, 0, 5)", "14"},
		{"1 + STR / 2, rounded up", "1 + STR ÷ 2, rounded up", "5"},
		{"STR / 2 (round down), at least 4", "STR ÷ 2 (round down), at least 4", "4"},
		{"10 - (STR / 2, up), maximum 5", "10 − (STR ÷ 2, up), maximum 5", "5"},
		{"Hit dice\n  + Hit", "Hit dice + Hit", "4"},
		{"STR\u00a0*\u00a02", "STR\u00a0×\u00a02", "14"},
		{"STR + table.penalty", "STR + (−10)", "−3"},
		{"1 <= Hit < STR >= 8", "1 ≤ Hit < STR ≥ 8", "false"},
		{"STR != 7 || prone && not STR > 7", "STR ≠ 7 or prone and not STR > 7", "true"},
		{"STR>7||!prone", "STR>7 or not prone", "false"},
	} {
		parsed, err := Parse(test.source, newTestScope("en"))
		if err != nil {
			t.Errorf("%s: %v", test.source, err)
			continue
		}
		result, err := parsed.Evaluate(testInputs)
		if printed := parsed.Expression.String(); err != nil || printed != test.printed ||
			result.String() != test.result {
			t.Errorf("%s: got %s = %s, %v; expected %s = %s", test.source, printed, result, err, test.printed,
				test.result)
		}
	}
}

func TestInvalidFormulas(t *testing.T) {
	t.Parallel()
	for source, expected := range map[string]string{
		"":                        "expected a number or a name at the end",
		"(STR + 1":                "expected ) at the end",
		"STR 2":                   `expected an operator before "2"`,
		"2d6":                     `expected an operator before "d6"`,
		"max(STR, 1,000)":         `expected ) before "00)"`,
		"STRENGTH":                "unknown STRENGTH",
		"ciel(STR)":               `there is no function "ciel"`,
		"ceil(STR, 2)":            "wrong number of arguments (2)",
		"prone + 1":               "+ takes numbers, but is given a condition",
		"STR and prone":           "and takes conditions, but is given a number",
		"1 / (STR - 7)":           "division by zero",
		"STR ^ 0.5":               "not an integer",
		"9^9^9":                   "limit of 4096 bits",
		strings.Repeat("(", 2000): "exceeds the limit of 1000",
	} {
		parsed, err := Parse(source, newTestScope("en"))
		if err == nil {
			_, err = parsed.Evaluate(testInputs)
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.40s: got %v, expected %s", source, err, expected)
		}
	}
}

func TestDecimalCommaAndSubstitution(t *testing.T) {
	t.Parallel()
	parsed, err := Parse("max(1.5 * STR, Hit dice)", newTestScope("de"))
	if err != nil {
		t.Fatal(err)
	}
	const expected = "max(1,5 × (−2); 3)"
	if actual := parsed.Expression.Substitute(map[string]string{"STR": "−2", "Hit dice": "3"}); actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

// FuzzParse checks that the printed form of a formula has the same value as its source.
func FuzzParse(f *testing.F) {
	f.Add("ceil((STR + Hit dice) / 2) >= 3 && prone")
	f.Add("50% * STR % 2, rounded up, at most -2^2")
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(source, newTestScope("en"))
		if err != nil || len(source) > maxLength/5 {
			return
		}
		reparsed, err := Parse(parsed.Expression.String(), newTestScope("en"))
		if err != nil {
			t.Fatalf("%q prints as %q: %v", source, parsed.Expression, err)
		}
		expected, err := parsed.Evaluate(testInputs)
		if actual, _ := reparsed.Evaluate(testInputs); err == nil && actual.String() != expected.String() {
			t.Errorf("%q is %s, but %q is %s", source, expected, parsed.Expression, actual)
		}
	})
}
