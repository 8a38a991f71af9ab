package funcs

import (
	"slices"
	"strings"
	"testing"

	"rulebook/internal/locale"
	"rulebook/internal/template/value"
)

// applyToTexts calls a built-in function whose last argument is a list of texts, and returns the resulting list.
func applyToTexts(t *testing.T, lang, name string, texts []string, arguments ...any) string {
	t.Helper()
	var args []value.Value
	for _, argument := range append(arguments, texts) {
		args = append(args, value.NewTyped(argument))
	}
	result, err := GetFuncsByName()[name].Call(locale.Locale{Lang: lang}, args)
	if err != nil {
		t.Fatal(err)
	}
	var printed []string
	for _, item := range result.V.(value.List) {
		printed = append(printed, item.V.(string))
	}
	return strings.Join(printed, "; ")
}

func TestSortOrdersNumbersInTextByValue(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ lang, expected string }{
		{"en", "2 gp; 75 gp; 1,500 gp; 1,000,000 gp; Priceless"},
		{"en", "$5; $999.50; $1,200"},
		{"en", "⅛ lb.; 0.25 lb.; 1/2 lb.; 1 lb.; 1½ lb.; 1 3/4 lb.; 2 lb."},
		{"en", "−10 STR; -2 STR; +1 STR; 2 STR"},
		{"en", "1d4; 1d10; 2d6; 5/20; 30/20; 100/400"},
		{"en", "Bag of 20; Bag of 900; Bag of 1,000"},
		{"de", "0,25 GM; 0,5 GM; 75 GM; 1.500 GM"},
		{"fr", "2 po; 75 po; 1 500 po"},
		{"sv", "Alv; Zombie; Ängel"},
	} {
		texts := strings.Split(test.expected, "; ")
		slices.Reverse(texts)
		if actual := applyToTexts(t, test.lang, "sort", texts); actual != test.expected {
			t.Errorf("got %s, expected %s", actual, test.expected)
		}
	}
}

func TestWhereComparesQuantitiesByValue(t *testing.T) {
	t.Parallel()
	if actual := applyToTexts(t, "en", "where", []string{"1,500 gp", "2 gp", "75 gp"}, ".", "lt",
		"100 gp"); actual != "2 gp; 75 gp" {
		t.Errorf("got %s", actual)
	}
}
