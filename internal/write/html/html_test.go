package html_test

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	dom "golang.org/x/net/html"

	"rulebook/internal/app/build"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/write"
	"rulebook/internal/write/html"
)

// checkLinks follows every address in a site, and looks for ids used twice.
func checkLinks(t *testing.T, s site) {
	t.Helper()
	pages, ids := map[string]*dom.Node{}, map[[2]string]bool{}
	for _, name := range s.pages() {
		pages[name] = s.parse(t, name)
		for _, n := range findElements(pages[name], "[id]") {
			if ids[[2]string{name, getAttr(n, "id")}] {
				t.Errorf("%s has two elements with the id %q", name, getAttr(n, "id"))
			}
			ids[[2]string{name, getAttr(n, "id")}] = true
		}
	}
	for name, page := range pages {
		for _, key := range []string{"href", "src", "data-search-index"} {
			for _, n := range findElements(page, "["+key+"]") {
				url, err := url.Parse(getAttr(n, key))
				if err == nil && url.IsAbs() && n.Data == "a" {
					continue
				}
				if err != nil || url.IsAbs() || url.Path != "" && s.MapFS[url.Path] == nil {
					t.Errorf("%s: %s is no file of the site", name, getAttr(n, key))
					continue
				}
				if url.Path == "" {
					url.Path = name
				}
				if url.Fragment != "" && !ids[[2]string{url.Path, url.Fragment}] {
					t.Errorf("%s: %s leads to no element", name, getAttr(n, key))
				}
			}
		}
	}
}

func TestEveryLinkResolves(t *testing.T) {
	t.Run("sample", func(t *testing.T) { checkLinks(t, buildSite(t, sampleBook)) })
	t.Run("custodians", func(t *testing.T) { checkLinks(t, buildSite(t, getCustodiansPath(t))) })
	t.Run("srd", func(t *testing.T) { checkLinks(t, buildSite(t, testenv.RequireShared(t, "corpus/srd52"))) })
}

func TestEqualBooksGiveEqualBytes(t *testing.T) {
	if !reflect.DeepEqual(buildSite(t, sampleBook), buildSite(t, sampleBook)) {
		t.Error("two builds differ")
	}
}

func TestPagesNeverShareAName(t *testing.T) {
	s := buildSite(t, writeProject(t,
		"book.toml", `title = "T"
			[[document]]
			name = "player"
			chapters = ["index.md", "combat.md", "terms.md", "quick.md"]
			[[document]]
			name = "referee"
			chapters = ["combat.md"]
			[[document]]
			name = "Quick"
			layout = "screen"
			chapters = ["combat.md"]
			[[document]]
			name = "côte"
			layout = "screen"
			chapters = ["combat.md"]`,
		"index.md", "# Welcome\n\n[Fight](combat.md#über)", "combat.md", "# Combat\n\n## Über\n\n<dfn>Dodge</dfn>",
		"terms.md", "# Terms", "quick.md", "",
	))
	expectStrings(t, "pages", s.pages(), "Quick.html", "combat.html", "côte.html", "index.html", "player-index.html",
		"player-quick.html", "referee-combat.html", "terms-1.html", "terms.html")
	checkLinks(t, s)
}

func TestPreviousAndNextLeaveOutScreens(t *testing.T) {
	s := buildSite(t, sampleBook)
	var order []string
	for name := "index.html"; name != ""; {
		page, previous := s.parse(t, name), ""
		order, name = append(order, name), ""
		for _, a := range findElements(page, "[rel]") {
			switch getAttr(a, "rel") {
			case "next":
				name = getAttr(a, "href")
			case "prev":
				previous = getAttr(a, "href")
			}
		}
		if len(order) > 1 && previous != order[len(order)-2] {
			t.Errorf("after %q, previous leads to %q", order, previous)
		}
	}
	expectStrings(t, "reading order", order, "index.html", "chapters-1-basics.html", "chapters-2-fighting.html",
		"terms.html")
}

func TestHeadingLevels(t *testing.T) {
	tests := map[string][]string{
		"## A\n\n#### B\n\n##### C\n\n### D":        {"h1 A", "h2 B", "h3 C", "h2 D"},
		"# A\n\n## B\n\n# C\n\n## D":                {"h1 A", "h2 B", "h2 C", "h3 D"},
		"---\ntitle: T\n---\nText.\n\n# A\n\n### B": {"h1 T", "h2 A", "h3 B"},
		"Text.\n\n# A\n\n#\n\n## B":                 {"h1 A", "h2 B"},
		"Only text.":                                {"h1 a"},
	}
	for text, expected := range tests {
		var actual []string
		for n := range findElements(buildSite(t, writeProject(t, "a.md", text)).parse(t, "a.html"),
			"article")[0].Descendants() {
			if n.Type == dom.ElementNode && len(n.Data) == 2 && n.Data[0] == 'h' {
				actual = append(actual, n.Data+" "+getText(n))
			}
		}
		expectStrings(t, text, actual, expected...)
	}
}

func TestComputedFiguresHaveCallAttributes(t *testing.T) {
	page := buildSite(t, sampleBook).parse(t, "chapters-1-basics.html")
	actual := mapNodes(findElements(page, "[data-call]"), func(n *dom.Node) string {
		return getAttr(n, "data-call") + " = " + getText(n)
	})
	expectStrings(t, "figures", actual, "long = −30", "fallDice 9 = 3", "reach = 4", "curse = 1d4 days and 2d6 coins",
		"long = −30", "long = −30")
	expectStrings(t, "code", mapNodes(findElements(page, "pre"), getText),
		"// Long is the penalty.\nconst Long = −30 + len(\"far\")\n")
}

func TestDiceInProse(t *testing.T) {
	tests := map[string][]string{
		"Take 2d6 + 3, then *1d4*.":                {"2d6+3: 2d6 + 3", "1d4: 1d4"},
		"Take {{ fallDice 9 }}d6 + {{ reach }} HP": {"3d6+4: 3d6 + 4"},
		"{{ curse }}":                              {"1d4: 1d4", "2d6: 2d6"},
		"1{{ curse }}":                             {"2d6: 2d6"},
		"# d6\n\n[2d6](a.md) `3d6` room D7":        nil,
	}
	for text, expected := range tests {
		page := buildSite(t, writeProject(t, "book.toml", "title = 'T'\nrules = 'salt'", "a.md", text)).parse(t,
			"a.html")
		expectStrings(t, text, mapNodes(findElements(page, "[data-dice]"),
			func(n *dom.Node) string { return getAttr(n, "data-dice") + ": " + getText(n) }), expected...)
	}
}

func TestMultipliedDiceAreOneRoll(t *testing.T) {
	page := buildSite(t, "testdata/times-asterisk").parse(t, "rules.html")
	described := func(n *dom.Node) string { return getText(n) + " is " + getAttr(n, "data-dice") }
	expectStrings(t, "dice", mapNodes(findElements(page, "[data-dice]"), described), "2d6*10 is 2d6×10",
		"1d4*100 is 1d4×100")
}

func TestScreenIsOnePageWithItsStamp(t *testing.T) {
	book := compile(t, sampleBook)
	page := render(t, book).parse(t, "screen.html")
	expectStrings(t, "headings",
		mapNodes(findElements(page, "h2"), func(n *dom.Node) string { return getAttr(n, "id") }), "range", "range-1")
	if stamp := book.Doc.Documents[1].Stamp; stamp == "" || !strings.Contains(getText(page), stamp) {
		t.Errorf("the page lacks the stamp %q", stamp)
	}
}

func TestScreenInPartsKeepsItsOwnTitle(t *testing.T) {
	page := buildSite(t, writeProject(t,
		"book.toml", "title = 'T'\n[[document]]\nname = 's'\ntitle = 'Screen'\nlayout = 'screen'",
		"a.md", "# Rolling\n## Chance\na\n# Fighting\n## Range\nb",
	)).parse(t, "s.html")
	expectStrings(t, "title", mapNodes(findElements(page, "h1"), getText), "Screen")
	expectStrings(t, "parts", mapNodes(findElements(page, "h2"), getText), "Rolling", "Fighting")
	expectStrings(t, "panels", mapNodes(findElements(page, "section"),
		func(n *dom.Node) string { return getAttr(n, "class") }), "panel part", "panel", "panel part", "panel")
}

func TestIndexOfTerms(t *testing.T) {
	page := findElements(buildSite(t, sampleBook).parse(t, "terms.html"), "main")[0]
	expectStrings(t, "initials", mapNodes(findElements(page, "h2"), getText), "E", "P")
	expectStrings(t, "terms", mapNodes(findElements(page, "dt"), getText), "Élan", "Panic")
	expectStrings(t, "places", mapNodes(findElements(page, "dd"), getText), "Basics", "Basics", "Fighting")
	expectStrings(t, "pages without terms", buildSite(t, writeProject(t, "a.md", "# A")).pages(), "a.html",
		"index.html")
}

func TestDownloadsAreOffered(t *testing.T) {
	book := compile(t, sampleBook).Doc
	files, _ := html.Write(book, write.Options{Downloads: []write.Download{
		{Label: "Module", Path: "foundry/a b.zip"},
		{Label: "PDF", Path: "screen.pdf", Document: book.Documents[1]},
	}})
	page := site{fstest.MapFS{files[0].Path: {Data: files[0].Data}}}.parse(t, "index.html")
	actual := mapNodes(findElements(page, "dd"), func(n *dom.Node) string {
		return getText(n) + getAttr(findElements(n, "a")[0], "href")
	})
	expectStrings(t, "downloads", actual, "PDF screen.pdf", "Module foundry/a%20b.zip")
}

func TestMarkupStaysText(t *testing.T) {
	s := buildSite(t, sampleBook)
	for _, name := range s.pages() {
		page := s.parse(t, name)
		if len(findElements(page, "b"))+len(findElements(page, "[onerror]")) > 0 {
			t.Errorf("%s has an element that the author wrote as text", name)
		}
		if title := getText(findElements(page, "title")[0]); !strings.HasSuffix(title, "Salt & <b>Iron</b>") {
			t.Errorf("%s has the title %q", name, title)
		}
	}
}

func TestBookIndex(t *testing.T) {
	data, diagnostics := html.WriteBookIndex([]html.BookIndexEntry{{Name: "a:b #1", Title: "<i>One</i>",
		Description: "First."}, {Name: "two", Title: "Two"}}, nil)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	page := site{fstest.MapFS{"index.html": {Data: data}}}.parse(t, "index.html")
	actual := mapNodes(findElements(page, "a"), func(n *dom.Node) string {
		return getText(n) + " " + getAttr(n, "href")
	})
	expectStrings(t, "books", actual, "<i>One</i> ./a:b%20%231/index.html", "Two two/index.html")
}

func TestBooksBuiltTogetherLinkBackToTheirList(t *testing.T) {
	out, books := t.TempDir(), writeProject(t, "one/a.md", "# A", "two/a.md", "# A", "three/a.md", "# A")
	for _, names := range [][]string{{"one", "two"}, {"two"}, {"three"}} {
		var paths []string
		for _, name := range names {
			paths = append(paths, filepath.Join(books, name))
		}
		_, diagnostics := newBuilder(0).Publish(paths, build.Request{OutputDirectory: out, Formats: []string{"html"}})
		if len(diagnostics) > 0 {
			t.Fatal(diagnostics)
		}
	}
	tab := browser.Open(t)
	url := (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(out))}).String()
	tab.Navigate(url + "/three/a.html")
	expectStrings(t, "a book built alone", tab.ListTexts("[rel=up]"))
	tab.Navigate(url + "/two/a.html")
	tab.Click("[rel=up]")
	tab.WaitUntil(`document.querySelectorAll(".shelf li").length === 2`)
}

func TestContentsStayBoundedInAHugeBook(t *testing.T) {
	const chapters = 400
	var files []string
	for i := range chapters {
		files = append(files, fmt.Sprintf("%d.md", i), "# Chapter")
	}
	s := buildSite(t, writeProject(t, files...))
	if links := len(findElements(s.parse(t, "200.html"), "a")); links > 220 {
		t.Errorf("a chapter has %d links", links)
	}
	if links := len(findElements(findElements(s.parse(t, "index.html"), "main")[0], "li")); links != chapters {
		t.Errorf("the title page lists %d chapters", links)
	}
}

func TestCases(t *testing.T) {
	cases := testenv.GetCasePath(t, ".")
	article := func(name string) *dom.Node {
		s := buildSite(t, filepath.Join(cases, name))
		checkLinks(t, s)
		chapter := s.pages()[slices.IndexFunc(s.pages(), func(page string) bool { return page != "index.html" })]
		return findElements(s.parse(t, chapter), "article")[0]
	}
	contains := func(name, description string, expected ...string) {
		t.Helper()
		actual := mapNodes(findElements(article(name), description), getText)
		for _, text := range expected {
			if !slices.ContainsFunc(actual, func(s string) bool { return strings.Contains(s, text) }) {
				t.Errorf("%s: no %s holds %q", name, description, text)
			}
		}
	}
	for _, count := range []struct {
		name, what string
		expected   int
	}{
		{"long-table.md", "tr", 301}, {"wide-table.md", "th", 15}, {"bom-crlf.md", "tr", 3}, {"bom-crlf.md", "h1", 1},
		{"awkward-cells.md", "br", 1}, {"awkward-cells.md", "thead", 1}, {"pictures", "img", 3},
		{"html-table.md", "[colspan]", 2}, {"html-table.md", "[rowspan]", 1}, {"html-table.md", "sup", 1},
		{"roll-tables-right.md", "[data-roll]", 4},
	} {
		if actual := len(findElements(article(count.name), count.what)); actual != count.expected {
			t.Errorf("%s: %d of %s, expected %d", count.name, actual, count.what, count.expected)
		}
	}
	contains("tall-row.md", "td", "240", "Finis")
	contains("awkward-cells.md", "code", "hit | miss")
	contains("cjk-bold.md", "strong", "「成功」")
	glyphs, err := os.ReadFile(filepath.Join(cases, "glyphs.md"))
	if err != nil {
		t.Fatal(err)
	}
	contains("glyphs.md", "p", strings.Split(string(glyphs), "\n")[2])
	link := findElements(findElements(article("long-url.md"), "p")[0], "a")[0]
	if getAttr(link, "href") != getText(link) {
		t.Errorf("the long link leads to %s", getAttr(link, "href"))
	}
	links := mapNodes(findElements(article("same-names"), "a"), func(n *dom.Node) string { return getAttr(n, "href") })
	if !slices.Contains(links, "2-sea.html#movement") {
		t.Errorf("no link reaches the other Movement: %q", links)
	}
}

func BenchmarkWrite(b *testing.B) {
	run := func(name string, path func(*testing.B) string) {
		b.Run(name, func(b *testing.B) {
			book := compile(b, path(b)).Doc
			b.ReportAllocs()
			for b.Loop() {
				html.Write(book, write.Options{})
			}
		})
	}
	run("srd", func(b *testing.B) string { return testenv.RequireShared(b, "corpus/srd52") })
	run("2000 notes", func(b *testing.B) string {
		var namesAndTexts []string
		for i := range 2000 {
			namesAndTexts = append(namesAndTexts, fmt.Sprintf("%04d.md", i), fmt.Sprintf("# Note %d\n\nRoll 2d6.", i))
		}
		return writeProject(b, namesAndTexts...)
	})
	run("custodians", func(b *testing.B) string { return getCustodiansPath(b) })
	var rows strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&rows, "| %d | 2d6 coins |\n", i+1)
	}
	for name, text := range map[string]string{
		"paragraph": strings.Repeat("Roll 2d6 and *1d4* <dfn>now</dfn>. ", 10_000),
		"table":     "| d10000 | Find |\n|---|---|\n" + rows.String(),
		"headings":  strings.Repeat("## Same\n\n<dfn>Term</dfn>\n\n", 10_000),
	} {
		run(name, func(b *testing.B) string { return writeProject(b, "a.md", text) })
	}
}

func TestLinkGoesToItsElementUnlessThatIsSecret(t *testing.T) {
	t.Parallel()
	players, _ := compile(t, writeProject(t, "a.md", "[1](b.md#silt) [2](b.md#loot) [3](b.md#vault)",
		"b.md", "# B\n\n[Silt]{#silt} [mud]{#vault .secret}\n\nTable: Loot {#loot}\n\n| A |\n|---|\n| a |",
	)).CreatePlayersEdition()
	s := render(t, players)
	checkLinks(t, s)
	links := findElements(findElements(findElements(s.parse(t, "a.html"), "article")[0], "p")[0], "a")
	urls := mapNodes(links, func(link *dom.Node) string { return getAttr(link, "href") })
	expectStrings(t, "the links", urls, "b.html#silt", "b.html#loot", "b.html#b")
}
