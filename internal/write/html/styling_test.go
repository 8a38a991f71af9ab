package html_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"rulebook/internal/project/look"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
)

func TestBookSelectorsMatchOnTheSite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"book.toml": "title = 'T'\n[look]\ncss = 'book.css'",
		"book.css":  "h1, h4, h4 + table, table + p, .dark > h1 + .note, li { font-size: 31px } h2 { font-size: 7px }",
		"a.md":      "---\nclass: dark\n---\n# A\n\n#### Skipped {.note}\n\n| a |\n|-|\n| b |\n\nafter\n\n- item",
	})
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, dir).fileURL(t) + "a.html")
	for selector, styled := range map[string]bool{"h1": true, "#skipped.note": true, "table": true, "article > p": true,
		"article li": true, "nav li": false} {
		expectTrue(t, tab, fmt.Sprintf(`getComputedStyle(document.querySelector(%q)).fontSize === "31px" === %t`,
			selector, styled))
	}
}

func TestEveryLookIsAccessible(t *testing.T) {
	t.Parallel()
	// Screen readers announce generated content, unless it is empty or has empty alternative text after a slash.
	const announced = `[...document.querySelectorAll("main *:not(.anchor)")].flatMap((e) => ["::before", ` +
		`"::after"].map((at) => getComputedStyle(e, at).content))
		.filter((content) => !/^(none|normal|""|.* \/ "")$/.test(content))`
	tab := browser.Open(t)
	book := compile(t, filepath.Join(testenv.GetRoot(t), "testdata", "looks"))
	for _, name := range look.ListNames() {
		book.Doc.Look.Style, book.Doc.Look.Accent = name, look.FindBuiltinAccent(name)
		url := render(t, book).fileURL(t)
		for _, page := range []string{"index.html", "delve.html", "screen.html", "cards.html"} {
			tab.Navigate(url + page)
			expectAccessible(t, tab, string(name)+" "+page)
			if output := browser.Eval[[]string](tab, announced); len(output) > 0 {
				t.Errorf("%s %s reads out %q", name, page, output)
			}
		}
	}
}

func TestReadingStartsAfterTheCredits(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, filepath.Join(testenv.GetRoot(t), "testdata", "looks")).fileURL(t) + "index.html")
	expectTrue(t, tab, `document.querySelector(".primary").href.endsWith("delve.html")`)
}

func TestCustodiansStylesheetIsAccessible(t *testing.T) {
	t.Parallel()
	tab, url := browser.Open(t), buildSite(t, getCustodiansPath(t)).fileURL(t)
	for _, page := range []string{"index", "rulebook-01-basics", "rulebook-02-making-an-agent",
		"rulebook-13-sample-case"} {
		tab.Navigate(url + page + ".html")
		expectAccessible(t, tab, page)
	}
}
