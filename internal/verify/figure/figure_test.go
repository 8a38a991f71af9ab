package figure_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/verify/figure"
)

// identityRules holds the rule n, which gives back its argument.
var identityRules = map[string]any{"n": func(v any) any { return v }}

func collect(tb testing.TB, text string, options figure.Options) figure.Inventory {
	tb.Helper()
	return collectWithRules(tb, identityRules, text, options)
}

func collectWithRules(tb testing.TB, rules map[string]any, text string, options figure.Options) figure.Inventory {
	tb.Helper()
	return figure.Collect(&doc.Document{Chapters: []*doc.Chapter{parseChapter(tb, rules, text)}}, options)
}

// formatFigures returns a line for each figure, with semicolons between its fields.
func formatFigures(figures []figure.Entry) string {
	var b strings.Builder
	for _, e := range figures {
		fmt.Fprintln(&b, strings.Join([]string{
			figure.OriginName(e.Origin), e.Section, e.Row, e.Column, e.Call, e.Value,
		}, ";"))
	}
	return b.String()
}

func newChapterFile(text string) *source.File { return &source.File{Name: "c.md", Text: text} }

func parseChapter(tb testing.TB, rules map[string]any, text string) *doc.Chapter {
	tb.Helper()
	lib, _ := expand.NewLibrary(&rule.Set{Values: rules}, diag.Pos{}, nil, nil)
	expanded, diagnostics := lib.Expand(newChapterFile(text))
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	chapter, _ := markdown.Parse(expanded, markdown.Options{})
	return chapter
}

func TestCollect(t *testing.T) {
	inventory := collect(t, `# Fighting
## Range
At {{ given 25 }} m take **{{ n -10 | signed }}**, or `+"`{{ n \"1|2\" }}`"+`.

| Band | To hit |
|---|---|
| Long | {{ n -30 }} |

Table: Wounds

| Die | Wound | Effect |
|---|---|---|
| {{ n 1 }} | Winded | {{ markdown (n "*20* less") }} |

## Load

| Kg | Skills |
|---|---|
| {{ n 10 }} | {{ words (n 1) }} |
`, figure.Options{})
	const expected = `given;Fighting › Range;;;25;25
computed;Fighting › Range;;;n "1|2";1|2
computed;Fighting › Range;;;n -10;−10
computed;Fighting › Range;Long;To hit;n -30;−30
computed;Fighting › Range › Wounds;Winded;Die;n 1;1
computed;Fighting › Range › Wounds;Winded;Effect;n "*20* less";20 less
computed;Fighting › Load;Kg 10;Kg;n 10;10
computed;Fighting › Load;Kg 10;Skills;n 1;one
`
	if actual := formatFigures(inventory.Figures); actual != expected {
		t.Errorf("got\n%s", actual)
	}
}

func TestRewordingDoesNotChangeTheLedger(t *testing.T) {
	before := collect(t, "# A\nTake {{ n 1 }} and then {{ n 2 }}.\n", figure.Options{})
	after := collect(t, "# A\n\nNew words.\n\n- Before {{ n 2 }} comes\n  *{{ n 1 }}*.\n", figure.Options{})
	if formatFigures(before.Figures) != formatFigures(after.Figures) {
		t.Errorf("got\n%s", formatFigures(after.Figures))
	}
}

func TestStampDependsOnValuesAndTheirOrder(t *testing.T) {
	stamp := collect(t, "Take {{ n 1 }} and {{ n 2 }}.", figure.Options{}).FormatStamp(locale.Locale{})
	for text, same := range map[string]bool{
		`Lose {{ n "1" }}, then {{ n 2 }}.`: true,
		"Take {{ n 1 }} and {{ n 3 }}.":     false,
		"Take {{ n 2 }} and {{ n 1 }}.":     false,
	} {
		if actual := collect(t, text, figure.Options{}).FormatStamp(locale.Locale{}); (actual == stamp) != same ||
			!strings.HasPrefix(actual, "2 figures · ") {
			t.Errorf("%s: %s, against %s", text, actual, stamp)
		}
	}
}

func TestTypedNumbers(t *testing.T) {
	options := figure.Options{Literals: []string{"d100", "Form 27B"}, Words: true}
	for text, expected := range map[string]string{
		"Take −35 -- or 1,200.5.":                        "1:6 −35; 1:16 1,200.5",
		"Roll 2d100, *d6* or ½ of x-3":                   "1:6 2d100; 1:14 d6; 1:21 ½; 1:28 3",
		"Three steps, one each":                          "1:1 Three",
		"a {{ signed -35 }} {{ words 1 }} {{ \"two\" }}": "1:3 −35; 1:20 one; 1:34 two",
		"`5`\n\n```\nx\n 6\n```\n\n![7](x.png \"8\")":    "1:2 5; 5:2 6; 8:3 7; 8:13 8",
		"# 9\n\n| 1 |\n|---|\n| a[^x] |\n\n[^x]: 2":      "1:3 9; 3:3 1; 7:7 2",
		"{{ n 3 }}0": "1:10 0",
		"D100, form 27b, {{ \"d100\" }}, {{ literal 1851 }}":                "",
		"7. [a](b2.md#3) <https://example.org/4>[^5]\n\n[^5]: a <!-- 6 -->": "",
	} {
		var actual []string
		for _, e := range collect(t, text+"\n", options).Typed {
			actual = append(actual, fmt.Sprintf("%d:%d %s", e.Pos.Line, e.Pos.Col, e.Value))
		}
		if strings.Join(actual, "; ") != expected {
			t.Errorf("%q: got %q, want %q", text, strings.Join(actual, "; "), expected)
		}
	}
	if literals := collect(t, "D100, form 27b, {{ literal 1851 }}\n", options).Literals; len(literals) != 3 ||
		literals[1].Value != "form 27b" {
		t.Errorf("literals: %v", literals)
	}
}

func TestCompare(t *testing.T) {
	const table = "# A\n\n| Name | To hit |\n|---|---|\n"
	for _, c := range [][3]string{
		{"{{ n 1 }} {{ n 5 }}", "{{ n 1 }} {{ n 6 }}", "changed 5>6"},
		{"{{ n 1 }}", "{{ n 1 }} {{ n 1 }}", "added >1"},
		{"{{ n 1 }}", "{{ given 1 }}", "added >1, removed 1>"},
		{"# A\n{{ n 1 }}", "# B\n{{ n 1 }}", "moved 1>1"},
		{
			table + "| a | {{ n 1 }} |\n| c | {{ n 3 }} |",
			table + "| a | {{ n 1 }} |\n| b | {{ n 2 }} |\n| c | {{ n 4 }} |", "added >2, changed 3>4",
		},
		{
			table + "| a | {{ n 1 }} |\n| b | {{ n 2 }} |", table + "| a | {{ n 2 }} |\n| b | {{ n 1 }} |",
			"changed 1>2, changed 2>1",
		},
		{
			table + "| a | {{ n 1 }} |\n| b | {{ n 2 | abs }} |", table + "| a | {{ n 2 | abs }} |\n| b | {{ n 1 }} |",
			"changed 1>2, changed 2>1",
		},
	} {
		if actual := describeChanges(collect(t, c[0], figure.Options{}),
			collect(t, c[1], figure.Options{})); actual != c[2] {
			t.Errorf("%q to %q: got %q", c[0], c[1], actual)
		}
	}
}

func TestListItemsAreMatchedByName(t *testing.T) {
	type item struct {
		Name string
		Cost int
	}
	list := func(gear ...item) figure.Inventory {
		const chapter = "{{ range gear }}- {{ .Cost }}\n{{ end }}"
		return collectWithRules(t, map[string]any{"gear": gear}, chapter, figure.Options{})
	}
	for expected, now := range map[string]figure.Inventory{
		"added >9":                 list(item{"Axe", 9}, item{"Rope", 1}, item{"Lamp", 2}),
		"changed 2>1, changed 1>2": list(item{"Lamp", 1}, item{"Rope", 2}),
		"added >2, removed 2>":     list(item{"Rope", 1}, item{"Tent", 2}),
	} {
		if actual := describeChanges(list(item{"Rope", 1}, item{"Lamp", 2}), now); actual != expected {
			t.Errorf("got %q, want %q", actual, expected)
		}
	}
}

func describeChanges(old, now figure.Inventory) string {
	var described []string
	for _, change := range figure.Compare(old.Figures, now.Figures) {
		var values [2]string
		for i, e := range []*figure.Entry{change.Old, change.New} {
			if e != nil {
				values[i] = e.Value
			}
		}
		described = append(described, fmt.Sprintf("%s %s>%s", change.Kind, values[0], values[1]))
	}
	return strings.Join(described, ", ")
}

// However the figures are paired, the changes must turn one ledger into the other.
func TestChangesAccountForEveryDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	ledger := func() []figure.Entry {
		entries := make([]figure.Entry, random.IntN(8))
		pick := func() string { return []string{"", "a", "1", "2"}[random.IntN(4)] }
		for i := range entries {
			entries[i] = figure.Entry{
				Origin: doc.Computed, Location: figure.Location{Section: pick(), Row: pick()}, Call: pick(),
				Value: pick(),
			}
		}
		return entries
	}
	for range 2000 {
		old, now := ledger(), ledger()
		balance := map[string]int{}
		count := func(by int, entries ...figure.Entry) {
			for _, e := range entries {
				balance[formatFigures([]figure.Entry{e})] += by
			}
		}
		count(+1, old...)
		count(-1, now...)
		for _, change := range figure.Compare(old, now) {
			if change.Old != nil {
				count(-1, *change.Old)
			}
			if change.New != nil {
				count(+1, *change.New)
			}
		}
		for line, n := range balance {
			if n != 0 {
				t.Fatalf("%v to %v leaves %q unexplained", old, now, line)
			}
		}
	}
}
