package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"rulebook/internal/testenv/browser"
	_ "rulebook/javascript"
)

const cardRules = `
export const hitPoints = (con, siz) => Math.ceil((con + siz) / 2), majorWound = (hp) => Math.ceil(hp / 2);
export const fall = (meters) => ({ dice: Math.floor(meters / 3), seconds: 2 });
export const penalty = (limb) => (limb === "arm" ? -20 : -30), doubled = (n) => 2 * n;
export const FALL_RULES = { softGround: { maxHP: 4 } }, steps = [{ cost: 1, gain: 5 }, { cost: 1, gain: 7 }];
export const foes = [{ name: "Rat", hp: 2 }, { name: "Xyzzyboss", hp: 7391 }], threat = (foe) => (foe.hp > 5 ? 3 : 1);`

const cardRulesChapter = `# Hurt

## Hit points

First. {{ explains hitPoints "CON 3..12" "SIZ 3..12" }}Take half of CON + SIZ, rounded up. Last.

A wound is {{ formula "HP / 2, rounded up" majorWound "HP 1..20" }}.

{{ explains (fall .meters).dice "meters 0..9" }}Roll a die for each three meters.

{{ explains (penalty "arm" | add .extra) "extra 0..1" }}An arm hinders your aim.

| Step | Cost |
|---|---|
{{ range steps }}| Gain {{ .gain }} | {{ .cost }} |
{{ end }}`

func readCard(tab *browser.Tab) string {
	return browser.Eval[string](tab, `document.querySelector(".card").innerText.replace(/\s+/g, " ").trim()`)
}

func TestFigureCards(t *testing.T) {
	t.Parallel()
	tests := []struct{ description, action, expected string }{
		{"a formula", `majorWound (given 11)`, "6 11 ÷ 2, rounded up, is 6 Hit points HP 11"},
		{"a sentence", `hitPoints 11 10`, "11 Take half of CON + SIZ, rounded up. Hit points CON 11 SIZ 10"},
		{"an input outside the sentence's range", `hitPoints 30 10`, "20 hit points CON 30 SIZ 10"},
		{"another field than the sentence's", `(fall 9).seconds`, "2 seconds"},
		{"another constant than the sentence's", `penalty "leg" | add (doubled 0)`,
			"−30 0 + (−30) doubled 0 penalty −30"},
		{"a row", `(last steps).cost`, "1 Step Gain 7 · Cost 1 Hit points"},
		{"a constant", `FALL_RULES.softGround.maxHP`, "4 max HP"},
		{"an input with no name", `threat 4`, "1 threat"},
		{"its own sentence", `explains doubled "n 1..9" }}It is {{ doubled 5`, "10 doubled n 5"},
	}
	var example strings.Builder
	for _, test := range tests {
		fmt.Fprintf(&example, "So {{ %s }}.\n\n", test.action)
	}
	example.WriteString("{{ majorWound (hitPoints 11 10) }}")
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, writeProject(t, "book.toml", "title = 'T'\nrules = 'r.mjs'", "r.mjs", cardRules,
		"a.md", cardRulesChapter, "b.md", "# Example\n\n"+example.String())).fileURL(t) + "b.html")
	for i, test := range tests {
		tab.RunScript(fmt.Sprintf(`document.querySelectorAll("[data-call]")[%d].click()`, i))
		expectStrings(t, test.description, []string{readCard(tab)}, test.expected+" Code")
	}
	tab.TypeKeys(kb.Escape)

	// Opening an input widens the card, which must stay inside a phone's window.
	tab.Resize(360, 740)
	tab.RunScript(`document.querySelector("article > p:last-of-type").style.textAlign = "right"`)
	tab.Click("article > p:last-of-type [data-call]")
	tab.Click(".card .inputs summary")
	tab.WaitUntil(`document.querySelector(".card .sentence")?.textContent.startsWith("Take half") &&
		document.querySelector(".card").getBoundingClientRect().right <= 360 &&
		document.documentElement.scrollWidth <= 360`)
	expectTrue(t, tab, `document.querySelector(".card a").getAttribute("href") === "a.html#hit-points"`)
	expectAccessible(t, tab, "a figure's card")
}

func TestPlayersEditionHidesTheInputsOfFigures(t *testing.T) {
	t.Parallel()
	players, diagnostics := compile(t, writeProject(t, "book.toml", "title = 'T'\nrules = 'r.mjs'", "r.mjs", cardRules,
		"a.md", `# A

{{ explains hitPoints "CON 3..12" "SIZ 3..12" }}Take half[, xyzzy]{.secret}<!-- xyzzy -->, rounded up.

::: secret
### Xyzzy heading

{{ explains doubled "xyzzyinput 1..9" }}Xyzzy doubles. {{ $level := given 7392 }}Its level is {{ $level }}.
:::

CON 11 and SIZ 10 give {{ hitPoints 11 10 }}. {{ doubled 11 }}, {{ threat (last foes) }}, {{ majorWound $level }},
{{ gt (last foes).hp 1 | print | len }}, {{ mod (last foes).hp 10 }}, {{ (first foes).hp }} for a rat.
`)).CreatePlayersEdition()
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	s := render(t, players)
	for name, file := range s.MapFS {
		for _, marker := range []string{"xyzzy", "7391", "7392"} {
			if strings.Contains(strings.ToLower(string(file.Data)), marker) {
				t.Errorf("%s contains %q", name, marker)
			}
		}
	}
	if page := s.text(t, "a.html"); !strings.Contains(page, `{"name":"CON","value":"11"}`) {
		t.Errorf("a figure whose inputs are public has no card:\n%s", page)
	}
}
