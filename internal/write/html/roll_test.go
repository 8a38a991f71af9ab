package html_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"rulebook/dice"
	"rulebook/internal/numeral"
	"rulebook/internal/testenv/browser"
)

// stubRandom makes the page's random generator return draws, and then 0.
func stubRandom(tab *browser.Tab, draws ...int64) {
	list := strings.ReplaceAll(fmt.Sprint(draws), " ", ",")
	tab.RunScript("{ const draws = " + list + "; crypto.getRandomValues = (into) => into.fill(draws.shift() ?? 0) }")
}

func TestRollHighlightsItsRow(t *testing.T) {
	t.Parallel()
	tab := openSample(t, fightingPage)
	expectStrings(t, "buttons", tab.ListTexts("[data-roll]"), "Roll d6", "Roll d4", "Roll d20 + rank")
	for draw, expected := range []string{"1–2Bruise", "1–2Bruise", "3–5Limp", "3–5Limp", "3–5Limp", "6Scurvy"} {
		stubRandom(tab, int64(draw))
		tab.Click("[data-roll='0']")
		expectStrings(t, "the row", tab.ListTexts("tr.rolled"), expected)
	}
	expectStrings(t, "what is said", tab.ListTexts("body > [role=status]"), "Rolled 6. Scurvy. 16.7% chance")

	stubRandom(tab, 2)
	tab.Click("[data-roll='1']")
	expectStrings(t, "half a row", tab.ListTexts("[data-table='1'] .rolled"), "3", "Attic")

	tab.RunScript(`document.querySelector(".roller input").value = 7`)
	stubRandom(tab, 17)
	tab.Click("[data-roll='2']")
	expectStrings(t, "with a modifier", tab.ListTexts("body > [role=status]"), "Rolled 25. Tea. 15% chance")
}

func TestRollsAreUniform(t *testing.T) {
	t.Parallel()
	tab := openSample(t, fightingPage)
	// 2³² is 4 more than a multiple of 6, so the last four values would bias the die toward 1 to 4.
	stubRandom(tab, 1<<32-4, 1<<32-1, 1<<32-5)
	tab.Click("[data-roll='0']")
	expectStrings(t, "after two draws are refused", tab.ListTexts(".roll-result b"), "6")

	// Every pair of draws, once each, gives the totals in their exact proportions.
	tab.Navigate(buildSite(t, writeProject(t, "a.md", "2d6")).fileURL(t) + "a.html")
	var draws []int64
	for pair := range int64(36) {
		draws = append(draws, pair/6, pair%6)
	}
	stubRandom(tab, draws...)
	counts := browser.Eval[[]int](tab, `{
		const counts = Array(11).fill(0);
		for (let i = 0; i < 36; i++) {
			document.querySelector(".dice").click();
			counts[document.querySelector(".total").textContent - 2]++;
		}
		counts }`)
	if actual := fmt.Sprint(counts); actual != "[1 2 3 4 5 6 5 4 3 2 1]" {
		t.Errorf("the totals 2 to 12 came up %s times", actual)
	}
}

func TestDiceInProseRoll(t *testing.T) {
	t.Parallel()
	tab := openSample(t, basicsPage)
	for notation, expected := range map[string]string{
		"3d6+1": "13", "4d6kh3": "13", "4dF": "−1", "1d66": "13", "6d10>=8": "1", "2d6×10": "80", "3d6−1d4": "8",
		"2d20kl1": "3",
	} {
		stubRandom(tab, 2, 4, 3, 3, 7)
		e, err := dice.Parse(notation)
		if err != nil {
			t.Fatal(err)
		}
		tab.Click(fmt.Sprintf("[data-dice=%q]", e.String()))
		expectStrings(t, notation, tab.ListTexts(".card:popover-open .total"), expected)
		checkOdds(t, tab, e)
	}
}

// checkOdds compares the card with the exact odds of package dice.
func checkOdds(t *testing.T, tab *browser.Tab, e dice.Expr) {
	t.Helper()
	odds, err := e.Odds()
	if err != nil {
		t.Fatal(err)
	}
	printed := tab.ListTexts(".card .total")[0]
	total, _ := strconv.Atoi(strings.Replace(printed, "−", "-", 1))
	expectStrings(t, e.String()+" odds", tab.ListTexts(".card .chances"),
		fmt.Sprintf("%s or more: %v · %[1]s or less: %[3]v", printed, odds.AtLeast(total), odds.AtMost(total)))
	mean, _ := strconv.ParseFloat(numeral.ToHyphenMinus(strings.TrimPrefix(tab.ListTexts(".card .range span")[1],
		"average ")), 64)
	if math.Abs(mean-float64(odds.Mean())) > 0.0051 {
		t.Errorf("%s averages %v on the card, expected %v", e, mean, odds.Mean())
	}
}

func TestEveryKindOfDiceRolls(t *testing.T) {
	t.Parallel()
	tests := []struct {
		text, total string
		draws       []int64
	}{
		{"−1d6", "−5", []int64{4}},
		{"2d6*10", "70", []int64{2, 3}},
		{"d6!", "15", []int64{5, 5, 2}},
		{"5d10>=8!", "3", []int64{9, 9, 7, 0, 1, 2, 3}},
		{"2d6r1", "5", []int64{0, 0, 3}},
		{"2d6rr1", "6", []int64{0, 0, 3, 1}},
		{"4d6r1kh3", "12", []int64{0, 4, 1, 2, 3}},
		{"6d10>=6f1", "−1", []int64{0, 0, 5, 1, 2, 3}},
		{"d{1,1,2}", "1", []int64{1}},
		{"4dF>=1", "2", []int64{2, 2, 1, 0}},
		{"max(d8!, d6!)", "8", []int64{6, 5, 1}},
		{"d4! − d4!", "−24", []int64{0, 3, 3, 3, 3, 3, 3, 0}},
	}
	var text strings.Builder
	for _, test := range tests {
		text.WriteString("Roll " + test.text + " now.\n\n")
	}
	tab := openText(t, text.String())
	for i, test := range tests {
		stubRandom(tab, test.draws...)
		tab.RunScript(fmt.Sprintf(`document.querySelectorAll(".dice")[%d].click()`, i))
		expectStrings(t, test.text, tab.ListTexts(".card .total, .card .label"), test.total, "Rolled "+test.text)
		e, err := dice.Parse(test.text)
		if err != nil {
			t.Fatal(err)
		}
		checkOdds(t, tab, e)
	}
}

func TestEachColumnOfAGeneratorKeepsItsOwnMark(t *testing.T) {
	t.Parallel()
	url := buildSite(t, writeProject(t, "a.md", `
| d4 | Item | d4 | Color |
|---|---|---|---|
| 1–2 | Sword | 1–2 | Red |
| 3–4 | Axe | 3–4 | Blue |

| Melee d4 | Ranged d4 | Place |
|---|---|---|
| 1 | 1–3 | Leg |
| 2–4 | 4 | Head |
`)).fileURL(t)
	tab := browser.Open(t)
	tab.Navigate(url + "a.html")
	expectStrings(t, "buttons", tab.ListTexts("[data-roll]"), "Roll Item d4", "Roll Color d4", "Roll Melee d4",
		"Roll Ranged d4")
	stubRandom(tab, 3, 3, 0, 1, 1)
	for _, button := range []int{0, 1, 0, 2, 3} {
		tab.Click(fmt.Sprintf("[data-roll='%d']", button))
	}
	expectStrings(t, "a die to a column", tab.ListTexts("[data-table='0'] .rolled"), "1–2", "Sword", "3–4", "Blue")
	expectStrings(t, "two dice for one column", tab.ListTexts("[data-table='1'] td.rolled"), "1–3", "Leg")
}

func TestFigureInsideDiceIsLabeledAsPart(t *testing.T) {
	t.Parallel()
	tab := openSample(t, basicsPage)
	tab.Click(".dice:has([data-call])")
	expectStrings(t, "the source", tab.ListTexts(".card section + section > :not(.code)"), "The 3 in 3d6 + 1 fall dice")
}
