package figure_test

import (
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/verify/figure"
)

func TestTitlesAreCounted(t *testing.T) {
	const title = "Is {{ n \"3 ft.\" }} or 45"
	for _, location := range []string{
		"---\ntitle: %s\n---\n# H",
		"---\nauthor: Zoë 1\ntitle: '%s' # 2\nweight: {{ n 45 }}\n---",
		"---\ntitle: \"%s\"\n---",
		"---\ntitle: >-\n  %s\n---",
		`See [a](b.md "%s").`, "See [a].\n\n[a]: b.md '%s'", "> See [a](b.md \"It\n> %s\").",
		"[a] and\n\n[a]: b.md\n  'It\n%s'",
		`See <a href="b.md" title="%s">a</a>.`,
		`See ![a](b.png "%s").`, `See <img src="b.png" title="%s">.`, `![a](b.png "%s")`, "![a]\n\n[a]: b.png '%s'",
		"![a](b.png 'It\n%s')",
		`<figure><img src="b.png" title="7"><figcaption>%s</figcaption></figure>`,
		`<dfn title="%s">a</dfn>`, `a<dfn title="%s"></dfn>`,
	} {
		text := fmt.Sprintf(location, title) + "\n"
		inventory := collect(t, text, figure.Options{})
		var actual []string
		for _, e := range inventory.FilterByOrigin([]doc.Origin{doc.Computed, doc.Typed}) {
			actual = append(actual, fmt.Sprint(e.Pos, " ", e.Call, " ", e.Value))
		}
		file := newChapterFile(text)
		expected := fmt.Sprintf(`%v n "3 ft." 3 ft.; %v  45`, file.Pos(strings.Index(text, "{{")),
			file.Pos(strings.Index(text, "45")))
		if strings.Join(actual, "; ") != expected {
			t.Errorf("%q: got %q, want %q", location, actual, expected)
		}
	}
}

func TestLocations(t *testing.T) {
	const gear = "| Item | Kind | Cost |\n|-|-|-|\n| Rope | Tool | {{ n 1 }} |\n| Axe | Arm | |\n| 10-foot pole | " +
		"Stick | |"
	for expected, chapters := range map[string][]string{
		"A › B; Loot; Loot › C": {"# A\n## B\n{{ n 1 }}", "---\ntitle: Loot\n---\n{{ n 2 }}\n## C\n{{ n 3 }}"},
		"C; C":                  {"# A\n## B", "{{ n 1 }}\n# C\n{{ n 2 }}"},
		"A › C":                 {"# A\n## B", "## C\n{{ n 1 }}"},
		"A; A; A › Z": {
			"# A\nText[^a] again[^a]\n## Z\n{{ n 3 }}\n\n[^a]: {{ n 1 }}[^b]\n[^b]: {{ n 2 }}[^a]",
		},
		"A; A › Goblin": {"# A\n> ## Goblin\n> {{ n 1 }}\n\n{{ n 2 }}"},
		"Rope Cost":     {gear},
	} {
		document := &doc.Document{}
		for _, text := range chapters {
			document.Chapters = append(document.Chapters, parseChapter(t, identityRules, text+"\n"))
		}
		var actual []string
		for _, e := range figure.Collect(document, figure.Options{}).Figures {
			actual = append(actual, strings.TrimSpace(e.Section+" "+e.Row+" "+e.Column))
		}
		if strings.Join(actual, "; ") != expected {
			t.Errorf("%q: got %q, want %q", chapters, actual, expected)
		}
	}
}
