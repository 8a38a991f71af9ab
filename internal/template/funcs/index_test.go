package funcs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rulebook/internal/locale"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

func TestIndexedSearchEqualsScan(t *testing.T) {
	t.Parallel()
	samples := []any{
		"", nil, "a", "A", "2", "+2", "2.0", "-1", "−1", "true", "1,500", 0, 2, -1, 1500, 2.0, 1.5, true, false,
		value.Markdown("a"), rule.Numeral{Value: 2, Text: "+2"}, rule.Numeral{Value: 1500, Text: "1,500"}, []any{2},
	}
	random, where := rand.New(rand.NewPCG(1, 2)), GetFuncsByName()["where"]
	var items value.List
	for range 200 {
		field := value.NewTyped(samples[random.IntN(len(samples))])
		items = append(items, value.Value{
			V: &value.Dict{Keys: []string{"k"}, Values: map[string]value.Value{"k": field}},
		})
	}
	var cache IndexCache
	indexedCount := 0
	for _, sample := range samples {
		args := []value.Value{value.NewTyped("k"), value.NewTyped(sample), {V: items, Call: "items"}}
		expected, err := where.Call(locale.Locale{}, args)
		if err != nil {
			t.Fatal(err)
		}
		actual, isIndexed := cache.Filter(where, args)
		if !isIndexed {
			continue
		}
		indexedCount++
		isSameItem := func(a, b value.Value) bool { return a.V == b.V }
		if actual.Call != expected.Call ||
			!slices.EqualFunc(actual.V.(value.List), expected.V.(value.List), isSameItem) {
			t.Errorf("%s: the index finds %d items, and a scan %d",
				expected.Call, len(actual.V.(value.List)), len(expected.V.(value.List)))
		}
	}
	if indexedCount != 18 {
		t.Errorf("%d searches used the index, expected 18", indexedCount)
	}
}
