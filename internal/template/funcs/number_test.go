package funcs

import (
	"math"
	"strings"
	"testing"

	"rulebook/dice"
	"rulebook/internal/locale"
	"rulebook/internal/template/value"
)

type rank float64

func (rank) String() string { return "Captain" }

func TestNumberEdgeCases(t *testing.T) {
	twoDice, err := dice.D(2, 6).Odds()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name     string
		args     []any
		expected string
	}{
		{"signed", []any{0.0}, "0"},
		{"signed", []any{0.5}, "+0.5"},
		{"signed", []any{dice.D(1, 6)}, "+1d6"},
		{"signed", []any{dice.D(1, 6).Negate()}, "−1d6"},
		{"signed", []any{"ten"}, "error: needs a number, not text"},
		{"number", []any{-123456.5}, "−123,456.5"},
		{"number", []any{999}, "999"},
		{"fixed", []any{1, -0.04}, "0.0"},
		{"fixed", []any{0, -2.5}, "−3"},
		{"ratio", []any{999, 1000}, ">99%"},
		{"ratio", []any{3, 36}, "8%"},
		{"ratio", []any{-1, 1000}, "0%"},
		{"ratio", []any{0, 5}, "0%"},
		{"ratio", []any{1, 0}, "error: divide by zero"},
		{"add", []any{rank(math.NaN()), 1}, "error: needs a number, not NaN"},
		{"slug", []any{"Cover ½ and 10 m²"}, "cover--and-10-m"},
		{"pad", []any{2, -7}, "−07"},
		{"pad", []any{0, 0}, "0"},
		{"d100", []any{0}, "error: not a roll"},
		{"d100Span", []any{100, 100}, "00"},
		{"span", []any{-3, 3}, "−3 to 3"},
		{"words", []any{1_002_040}, "one million two thousand and forty"},
		{"ordinal", []any{112}, "one hundred and twelfth"},
		{"ordinal", []any{21}, "twenty-first"},
		{"plural", []any{-1, "step"}, "step"},
		{"plural", []any{0, "step"}, "steps"},
		{"plural", []any{2, "success"}, "successes"},
		{"plural", []any{2, "enemy"}, "enemies"},
		{"plural", []any{2, "day"}, "days"},
		{"gt", []any{twoDice.AtLeast(7), 0.5}, "true"},
		{"eq", []any{twoDice.Chance(6), twoDice.Chance(8)}, "true"},
		{"fixed", []any{2, twoDice.AtLeast(7)}, "0.58"},
		{"add", []any{0.1, 0.2}, "0.3"},
		{"mod", []any{-1, 3}, "2"},
		{"floor", []any{-0.5}, "−1"},
		{"ceil", []any{-0.5}, "0"},
		{"mul", []any{1 << 40, 1 << 40}, "error: too large"},
		{"sub", []any{1}, "error: sub takes 2 arguments, but is given 1; write sub A B"},
	} {
		var args []value.Value
		for _, arg := range c.args {
			args = append(args, value.NewTyped(arg))
		}
		result, err := GetFuncsByName()[c.name].Call(locale.Locale{}, args)
		actual, _ := value.Print(result.V)
		if message, expected := strings.CutPrefix(c.expected, "error: "); expected != (err != nil) ||
			expected && !strings.Contains(err.Error(), message) || !expected && actual != c.expected {
			t.Errorf("%s %v = %q, %v; want %s", c.name, c.args, actual, err, c.expected)
		}
	}
}
