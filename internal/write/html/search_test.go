package html_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
)

// searchFor types a query and returns the titles of its results.
func searchFor(tab *browser.Tab, query string) []string { return pasteAndType(tab, "", query) }

// pasteAndType sets the query to pasted without searching, and then types typed. It avoids one search for each pasted
// letter.
func pasteAndType(tab *browser.Tab, pasted, sourceLevel string) []string {
	query := pasted + sourceLevel
	tab.RunScript(`document.querySelector("dialog").close(); document.activeElement.blur()`)
	tab.TypeKeys("/")
	// The driver types a character even if its key press was canceled.
	tab.RunScript(fmt.Sprintf(`document.querySelector("dialog input").value = %q`, pasted))
	tab.TypeKeys(sourceLevel)
	tab.WaitUntil(fmt.Sprintf(`document.querySelector("dialog input").value === %q && `+
		`/result/.test(document.querySelector(".search-status").textContent)`, query))
	return tab.ListTexts(".result-title")
}

func TestSearchMatches(t *testing.T) {
	t.Parallel()
	tab := openSample(t, "index.html")
	tests := []struct{ description, query, title, marked string }{
		{"a table cell", "scurvy", "Wounds", "Scurvy"},
		{"a prefix", "SCUR", "Wounds", "Scurvy"},
		{"accents left out", "creme", "A skipped level", "crème"},
		{"accents put in", "scürvy", "Wounds", "Scurvy"},
		{"a letter that folds to two", "strasse", "A skipped level", "Straße"},
		{"another form of the word", "grapples", "Fighting", "grappling"},
		{"a slip of the finger", "scruvy", "Wounds", "Scurvy"},
		{"a footnote", "halves", "Basics", "halves"},
		{"a heading above", "fighting limp", "Wounds", "Limp"},
		{"a script without spaces", "目標値", "判定", "目標値"},
		{"markup", "<img", "<img src=x onerror=alert(1)> & co", "img"},
	}
	for _, test := range tests {
		expectStrings(t, test.description, searchFor(tab, test.query), test.title)
		expectStrings(t, test.description+", marked", tab.ListTexts(".search-results mark"), test.marked)
	}
	expectTrue(t, tab, `!document.querySelector("dialog :is(img, script)")`)
	expectStrings(t, "the middle of a word", searchFor(tab, "rvy"))
	expectStrings(t, "words in different sections", searchFor(tab, "scurvy hook"))
	expectStrings(t, "exact headings first", searchFor(tab, "range"), "Range", "Range", "Range", "Range bands",
		"Fighting", "Basics")
}

func TestSearchWithoutPunctuation(t *testing.T) {
	t.Parallel()
	s := buildSite(t, writeProject(t, "a.md", "# Prices\n\nDon't pay 1,000 gold for l’épée, nor for rooms 7,8.\n\n"+
		"# Marks\n\nHunters mark trees, and hunters mark trails.\n\n# Hunter’s Mark\n\nA spell."))
	url := s.fileURL(t)
	tab := browser.Open(t)
	tab.Navigate(url + "index.html")
	for query, marked := range map[string]string{
		"dont": "Don’t", "don't": "Don’t", "1000": "1,000", "1,000": "1,000", "gold": "gold", "epee": "épée", "8": "8",
	} {
		expectStrings(t, query, searchFor(tab, query), "Prices")
		expectStrings(t, query+", marked", tab.ListTexts(".search-results mark"), marked)
	}
	expectStrings(t, "a heading is exact without its apostrophe", searchFor(tab, "hunters mark"), "Hunter’s Mark",
		"Marks")
}

func TestSearchAcrossDocuments(t *testing.T) {
	t.Parallel()
	s := buildSite(t, writeProject(t,
		"book.toml", `title = "T"
			[[document]]
			name = "screen"
			title = "Referee’s screen"
			layout = "screen"
			chapters = ["gear.md", "odds.md"]
			[[document]]
			name = "rulebook"
			chapters = ["foes.md", "gear.md"]`,
		"foes.md", "# Bandit\n\nA pike, and a spare pike.\n\n# Pike drill",
		"gear.md", "# Gear\n\nMind your <dfn>load</dfn>.\n\n| Arm | Cost |\n|---|---|\n| Pike (long) | 5 |",
		"odds.md", "Flanking helps.",
	))
	checkLinks(t, s)
	expectStrings(t, "the index of terms", mapNodes(findElements(s.parse(t, "terms.html"), "dd"), getText), "Gear")
	url := s.fileURL(t)
	tab := browser.Open(t)
	tab.Navigate(url + "index.html")
	links := func(query string) []string {
		searchFor(tab, query)
		return browser.Eval[[]string](tab,
			`[...document.querySelectorAll(".search-results a")].map((a) => a.getAttribute("href"))`)
	}
	expectStrings(t, "a heading, a row, a mention, and no repeat", links("pike"), "foes.html#pike-drill",
		"gear.html#gear", "foes.html#bandit")
	expectStrings(t, "a screen by its title", links("referee"), "screen.html")
	expectStrings(t, "a chapter within a screen", links("flanking"), "screen.html#chapter.odds")
	expectStrings(t, "its trail", tab.ListTexts(".result-trail"), "Referee’s screen")
}

func TestSearchByKeyboard(t *testing.T) {
	t.Parallel()
	tab := openSample(t, "index.html")
	expectTrue(t, tab, `!("rulebookSearchIndex" in window)`)
	searchFor(tab, "range")
	tab.TypeKeys(kb.ArrowUp + kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.ArrowDown)
	expectStrings(t, "the selection", tab.ListTexts("[aria-selected=true] .result-title"), "Range bands")
	tab.TypeKeys(kb.Enter)
	tab.WaitUntil(`location.hash === "#range-bands" && CSS.highlights.get("found")?.size === 1`)

	searchFor(tab, "scurvy")
	tab.TypeKeys(kb.Enter)
	tab.WaitUntil(`location.hash === "#wounds" && String([...CSS.highlights.get("found")]) === "Scurvy"`)
	tab.Click(".open-search")
	tab.TypeKeys(kb.Escape)
	expectTrue(t, tab, `!document.querySelector("dialog").open && document.activeElement.matches(".open-search")`)
}

func TestSearchOnTheCorpus(t *testing.T) {
	t.Parallel()
	s := buildSite(t, testenv.RequireShared(t, "corpus/srd52"))
	if size := len(s.text(t, "site/search-index.js")); size >= 2_000_000 {
		t.Errorf("the index has %d bytes", size)
	}
	tab := browser.Open(t)
	tab.Navigate(s.fileURL(t) + "index.html")
	for query, expected := range map[string]string{
		"fireball": "Fireball", "grappled": "Grappled [Condition]", "owlbear": "Owlbear",
		"magic missile": "Magic Missile",
		"bag of hold":   "Bag of Holding", "long rest": "Long Rest", "potions of healing": "Potions of Healing",
		"firebal": "Fireball", "owlbaer": "Owlbear",
		"longsword": "Weapon Tables",
	} {
		found := pasteAndType(tab, query[:len(query)-1], query[len(query)-1:])
		if len(found) == 0 || found[0] != expected {
			t.Errorf("%q finds %q, expected %q", query, found, expected)
		}
	}
}

func TestSearchTyposKeywordsAndSynonyms(t *testing.T) {
	t.Parallel()
	tab := openWithSettings(t, "", `# Trust

I wonder at a critical blow, a critical hit and a critical eye. Does it parry? Do not push it.

# Bursts

# Major Wounds

# Results

A <dfn>critical</dfn> is rare.

# Defending

You <dfn>dodge</dfn>, or <dfn>parry</dfn>. You do not doze.

# Reaction {#reaction synonyms="initiative, turn order"}`)
	for query, expected := range map[string]string{
		"brust": "Bursts", "doge": "Defending", "pary": "Defending", "psuh": "Trust", "critical": "Results",
		"major wond": "Major Wounds", "initiative": "Reaction", "turn ordr": "Reaction", "wonder": "Trust",
		"defned": "Defending",
	} {
		if titles := searchFor(tab, query); len(titles) == 0 || titles[0] != expected {
			t.Errorf("%q finds %q, expected %q first", query, titles, expected)
		}
	}
}
