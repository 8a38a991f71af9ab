package locale

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"rulebook/internal/numeral"
)

func TestEveryCatalogHasEveryMessage(t *testing.T) {
	for lang, catalog := range catalogs {
		data, _ := files.ReadFile("words/" + lang + ".toml")
		var values map[string]any
		if err := toml.Unmarshal(data, &values); err != nil {
			t.Fatalf("%s: %v", lang, err)
		}
		for key, value := range values {
			if _, err := ParseOverride(key, value); err != nil {
				t.Errorf("%s: %v", lang, err)
			}
		}
		for _, key := range Keys() {
			text := catalog()[key][Other]
			if text == "" || slices.ContainsFunc(listPlaceholders(key), func(name string) bool {
				return !strings.Contains(text, name)
			}) {
				t.Errorf("%s has %q for %s, which is %q", lang, text, key, getEnglishCatalog()[key][Other])
			}
		}
	}
	if got := strings.Join(slices.Sorted(maps.Keys(catalogs)),
		" "); got != "ar cs da de el en es fi fr he it ja nl pl pt ru sv uk zh" {
		t.Errorf("the languages are %s", got)
	}
}

func TestTranslate(t *testing.T) {
	override := Locale{Lang: "de", Overrides: Catalog{"results": {"one": "ein Fund", Other: "{n} Funde"}}}
	for _, test := range [][2]string{
		{Locale{}.Translate("results", 1), "1 result"},
		{Locale{Lang: "en-GB"}.Translate("results", 0), "0 results"},
		{Locale{Lang: "fr"}.Translate("results", 0), "0 résultat"},
		{Locale{Lang: "pl"}.Translate("results", 22), "22 wyniki"},
		{Locale{Lang: "pl"}.Translate("results", 12), "12 wyników"},
		{Locale{Lang: "ru"}.Translate("results", 21), "21 результат"},
		{Locale{Lang: "ar"}.Translate("results", 2), "نتيجتان"},
		{Locale{Lang: "ko"}.Translate("results", 1), "1 result"},
		{Locale{Lang: "ja"}.Translate("best_results", 40, 99), "99件中の上位40件"},
		{Locale{}.Translate("span", "{high}", 2), "{high} to 2"},
		{
			override.Translate("results", 1) + ", " + override.Translate("results", 2) + ", " +
				override.Translate("tip"), "ein Fund, 2 Funde, Tipp",
		},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}

func TestParseOverrideNamesTheError(t *testing.T) {
	for _, test := range []struct {
		key   string
		value any
		want  string
	}{
		{"content", "x", `no fixed word "content"; did you mean "contents"?`},
		{"note", 3, "one line of text"},
		{"note", "a\nb", "one line of text"},
		{"note", map[string]any{"one": "a", "other": "b"}, "counts nothing"},
		{"results", map[string]any{"one": "a"}, `needs the form "other"`},
		{"results", map[string]any{"plural": "a"}, `has a form "plural"`},
		{"rolled", "{dice}", `no value for {dice}; in English it is "Rolled {what}"`},
	} {
		if _, err := ParseOverride(test.key, test.value); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s = %v gives %v, want %s", test.key, test.value, err, test.want)
		}
	}
}

func TestNumbers(t *testing.T) {
	const english = "−1,250,000.5, 2, 16.7%."
	for lang, expected := range map[string]string{
		"en": english, "he": english, "es-MX": english, "de-AT": "−1.250.000,5, 2, 16,7\u00a0%.",
		"de-CH": "−1’250’000.5, 2, 16.7%.",
		"fr":    "−1\u202f250\u202f000,5, 2, 16,7\u202f%.", "pl": "−1\u00a0250\u00a0000,5, 2, 16,7%.",
	} {
		if got := (Locale{Lang: lang}).LocalizeNumbers(english); got != expected {
			t.Errorf("%s: got %q, want %q", lang, got, expected)
		}
	}
	for typed, expected := range map[string]string{
		"1.5": "1.5", "0.125": "0.125", "1.250": "1,250", "7,5 %": "7.5%", "1.2.3": "1.2.3",
	} {
		if got := (Locale{Lang: "de"}).DelocalizeNumbers(typed); got != expected {
			t.Errorf("German %q reads as %q, want %q", typed, got, expected)
		}
	}
}

func TestDelocalizeNumbersInvertsLocalizeNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, lang := range slices.Sorted(maps.Keys(separatorsByLanguage)) {
		for range 200 {
			number := random.ExpFloat64() * float64(random.IntN(1<<random.IntN(30)))
			text := numeral.GroupThousands(strconv.FormatFloat(number, 'f', random.IntN(4), 64))
			text += []string{"", "%", " kg"}[random.IntN(3)]
			if l := (Locale{Lang: lang}); l.DelocalizeNumbers(l.LocalizeNumbers(text)) != text {
				t.Fatalf("%s: %q becomes %q, and then %q", lang, text, l.LocalizeNumbers(text),
					l.DelocalizeNumbers(l.LocalizeNumbers(text)))
			}
		}
	}
}
