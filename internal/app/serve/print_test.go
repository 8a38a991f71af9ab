package serve_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"rulebook"
	"rulebook/internal/diag"
	"rulebook/internal/testenv/browser"
)

// findVisibleRun is a script for the run of text in the viewport that contains text.
func findVisibleRun(text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("figure > div")]
		.flatMap((paper) => [...paper.shadowRoot.querySelectorAll('[aria-label*=%q]')])
		.find((run) => { const { top } = run.getBoundingClientRect(); return top > 0 && top < innerHeight; })`, text)
}

func clickRun(tab *browser.Tab, text string) {
	tab.WaitUntil(findVisibleRun(text))
	point := browser.Eval[[2]float64](tab, `{
		const box = `+findVisibleRun(text)+`.getBoundingClientRect(); [box.x + 4, box.y + box.height / 2] }`)
	tab.ClickAt(point[0], point[1])
}

func startLongBook(t *testing.T) (*preview, *browser.Tab) {
	tab := browser.Open(t)
	return newProject(t, "book.toml", "title = 'T'\npaper = 'a5'\n[look]\ncss = 'book.css'", "book.css", "",
		"a.md", "# A\n\nSee [the bridge](b.md#bridge).\n\n"+generatePassages(1, 200),
		"b.md", "# B\n\n"+generatePassages(201, 400)+"## Bridge\n\nA café.\n\n"+generatePassages(401,
			600)).startServer(".", nil), tab
}

func TestPrintViewFollowsEdits(t *testing.T) {
	p, tab := startLongBook(t)
	tab.Navigate(p.url + ".preview/print?from=b.html")
	tab.WaitUntil(findVisibleRun("Passage 201."))

	// A formatter saves again at once.
	text := "# A\n\n" + generatePassages(1, 99) + "A newcomer.\n\n" + generatePassages(100, 200)
	p.replaceFile("a.md", "# A\n\n"+generatePassages(1, 200))
	tab.WaitUntil(findVisibleRun("Passage 1."))
	p.replaceFile("a.md", "#   A\n\n"+text[5:])
	p.waitForText("a.html", "A newcomer.")
	p.replaceFile("a.md", text)
	clickRun(tab, "A newcomer.")
	tab.WaitUntil(`document.querySelector("output").textContent.endsWith("a.md:201:1")`)

	p.replaceFile("book.css", "p { color: #006600 }")
	tab.WaitUntil(findVisibleRun("A newcomer.") + `?.getAttribute("fill") === "#006600"`)
	p.replaceFile("b.md", "# B\n\nA glyph that no font has: \uE123")
	tab.WaitUntil(findVisibleRun("no font has") + ` && ` + statusTextScript + `.includes("b.md:3:")`)

	tab.ExpectFailedRequests()
	p.stop()
	p.writeFile("b.md", "# B\n\nWritten while the server was down.")
	p.startServer(".", nil)
	tab.WaitUntil(findVisibleRun("Written while"))
}

func TestPrintViewNavigation(t *testing.T) {
	p, tab := startLongBook(t)
	tab.Navigate(p.url + ".preview/print?from=a.html")
	clickRun(tab, "the bridge")
	tab.WaitUntil(findVisibleRun("A café."))
	tab.WaitUntil(`document.querySelector("#site-link").getAttribute("href") === "/b.html#bridge"`)
	tab.RunScript(`history.back()`)
	tab.WaitUntil(findVisibleRun("Passage 1."))

	firstPageLabel := browser.Eval[string](tab, `document.querySelector("#page-number").value`)

	tab.Click("#search")
	tab.TypeKeys("CAFE\r")
	tab.WaitUntil(findVisibleRun("A café.") + ` && document.querySelectorAll("mark.current").length === 1`)
	if actual := tab.ListTexts("#results p")[0]; actual != "1 match" {
		t.Errorf("the search reports %q", actual)
	}

	tab.Click("#toggle-outline")
	tab.WaitUntil(`document.querySelectorAll("#outline a").length === 3`)
	tab.Click("#outline a:nth-child(2)")
	tab.WaitUntil(findVisibleRun("Passage 201.") +
		` && document.querySelector("#outline [aria-current] span").textContent === "B"`)
	if violations := tab.ListViolations(); len(violations) > 0 {
		t.Error(violations)
	}

	tab.Click("#page-number")
	tab.TypeKeys(firstPageLabel + "\r")
	tab.WaitUntil(findVisibleRun("Passage 1."))
	p.assertResponse(browser.Eval[string](tab, `document.querySelector("#pdf-link").pathname.slice(1)`),
		http.StatusOK, "%PDF-")

	tab.Navigate(p.url + "b.html#bridge")
	tab.WaitUntil(`document.querySelector("#bridge").getBoundingClientRect().top < innerHeight / 4`)
	tab.RunScript(`document.querySelector("rulebook-preview").shadowRoot.querySelector("a").click()`)
	tab.WaitUntil(findVisibleRun("A café."))
}

func TestPrintViewKeepsTheSameTextInView(t *testing.T) {
	p, tab := startLongBook(t)
	tab.ExpectFailedRequests() // Pages of a renamed document.
	tab.Navigate(p.url + ".preview/print?from=b.html")
	tab.WaitUntil(findVisibleRun("Passage 201."))
	tab.RunScript(`scrollBy(0, 1300)`)
	const getAnchorText = `new URLSearchParams(location.search).get("text")`
	tab.WaitUntil(`/^passage (?!201)/.test(` + getAnchorText + `)`)
	passage := "P" + browser.Eval[string](tab, getAnchorText+`.slice(1, 12)`)
	isAtTop := findVisibleRun(passage) + `?.getBoundingClientRect().top < 160`
	tab.WaitUntil(isAtTop)

	tab.Navigate(browser.Eval[string](tab, "location.href"))
	tab.WaitUntil(isAtTop)
	tab.Resize(700, 800)
	tab.WaitUntil(isAtTop)
	p.replaceFile("book.css", "p { margin-bottom: 2em; color: #006600 }")
	tab.WaitUntil(isAtTop + " && " + findVisibleRun(passage) + `.getAttribute("fill") === "#006600"`)

	const getPage = `new URLSearchParams(location.search).get("page")`
	tab.WaitUntil(`document.querySelector("figure:nth-child(" + ` + getPage +
		` + ")").getBoundingClientRect().bottom > 0`)
	page := browser.Eval[string](tab, getPage)
	p.must(os.Rename(p.getPath("b.md"), p.getPath("0.md")))
	tab.WaitUntil(fmt.Sprintf("%s !== %q && %s", getPage, page, isAtTop))
	p.replaceFile("book.toml", "title = 'T'\n[[document]]\nname = 'other'\nchapters = ['a.md']\n"+
		"[[document]]\nname = 'renamed'\nchapters = ['0.md']")
	tab.WaitUntil(`location.search.includes("document=renamed") && ` + isAtTop)
}

type searchResults struct {
	Total   int
	Matches []struct {
		Page    int
		Boxes   []struct{ X, Y, Width, Height float64 }
		Snippet string
	}
}

func (p *preview) getJSON(path string, target any) {
	p.tb.Helper()
	code, body := p.getPage(".preview/pages/" + path)
	if code != http.StatusOK {
		p.tb.Fatalf("%s: status %d", path, code)
	}
	p.must(json.Unmarshal([]byte(body), target))
}

func (p *preview) searchPages(text string) (results searchResults) {
	p.tb.Helper()
	p.getJSON("search.json?document=book&text="+url.QueryEscape(text), &results)
	return results
}

func TestClickFindsTheSourceOfAWordOrImage(t *testing.T) {
	t.Parallel()
	p := newProject(t,
		"book.toml",
		"author = 'Ann Smith'\ntitle = 'Mice of the Pantry'\ntitle_page = true\ncolumns = 1\n[[document]]\nname = "+
			"'book'",
		"a.md", "# A\n\nÉté one.\nTake turns, *all*\nof {{ print `yo` `u` }}.\n\nAbove.\n\n![Lines](art.svg)",
		"art.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="900" height="300">`+
			`<path d="M0 0H900" stroke="black"/></svg>`).startServer(".", nil)
	for _, c := range []struct {
		text     string
		yOffset  float64
		expected string
	}{
		{"one", 0, "a.md:3:5"}, {"take", 0, "a.md:4:1"}, {"turns", 0, "a.md:4:6"}, {"all", 0, "a.md:4:14"},
		{"above", 40, "a.md:9:1"}, {"above", 450, ""}, {"pantry", 0, "book.toml:2:1"}, {"smith", 0, "book.toml:1:1"},
	} {
		match := p.searchPages(c.text).Matches[0]
		box := match.Boxes[0]
		var actual string
		p.getJSON(fmt.Sprintf("source.json?document=book&page=%d&x=%f&y=%f",
			match.Page, box.X+box.Width/2, box.Y+box.Height/2+c.yOffset), &actual)
		if !strings.HasSuffix(actual, c.expected) || (actual == "") != (c.expected == "") {
			t.Errorf("%v below %q: got %q, expected %q", c.yOffset, c.text, actual, c.expected)
		}
	}
}

func TestClickFindsTheSourceLineInTheStarter(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	if code := rulebook.Run(t.Context(), []string{"init", p.getPath("game")}, io.Discard, io.Discard); code != 0 {
		t.Fatalf("init: exit code %d", code)
	}
	p.startServer("game/content/game", nil)
	chapter, err := os.ReadFile(p.getPath("game/content/game/raid.md"))
	p.must(err)
	// The first paragraph has a drop cap, figures, and several source lines.
	for _, word := range []string{"asleep", "morsels", "Take turns", "hiding"} {
		var results searchResults
		var actual string
		p.getJSON("search.json?document=rulebook&text="+url.QueryEscape(word), &results)
		match := results.Matches[0]
		p.getJSON(fmt.Sprintf("source.json?document=rulebook&page=%d&x=%f&y=%f",
			match.Page, match.Boxes[0].X+2, match.Boxes[0].Y+match.Boxes[0].Height/2), &actual)
		before, _, _ := strings.Cut(string(chapter), word)
		if expected := diag.Start("raid.md").After(before).String(); !strings.HasSuffix(actual, expected) {
			t.Errorf("%q: got %s, expected %s", word, actual, expected)
		}
	}
}

func TestSearchIgnoresLineBreaksAndRanksHeadingsFirst(t *testing.T) {
	t.Parallel()
	p := newProject(t, "book.toml", "title = 'T'\n[[document]]\nname = 'book'",
		"a.md", "# A\n\n"+strings.Repeat("The miller’s *fire*ball flew extra\u00adordinarily far. ", 30)+
			"\n\n| x | y |\n|---|---|\n| left | right |\n\n## Delayed Fireball\n\n## Fireball\n\nEnd.").startServer(".",
		nil)
	for text, expected := range map[string]int{
		"miller's FIREBALL flew extraordinarily far": 30, "fireball": 32, "left right": 1, "leftright": 0, " ": 0,
	} {
		if actual := p.searchPages(text).Total; actual != expected {
			t.Errorf("%q has %d matches, expected %d", text, actual, expected)
		}
	}
	if matches := p.searchPages("fireball").Matches; matches[0].Snippet != "Fireball" ||
		matches[1].Snippet != "Delayed Fireball" {
		t.Errorf("the first matches are %+v", matches[:2])
	}
	for _, path := range []string{"page.json?document=book&page=99", "page.json?document=book&page=-1", "search.json"} {
		p.assertResponse(".preview/pages/"+path, http.StatusNotFound, "")
	}
}

func TestOverfullScreenDoesNotStopOtherDocuments(t *testing.T) {
	t.Parallel()
	p := newProject(t, "a.md", "# A", "b.md", "# Before", "book.toml",
		"title = 'T'\n[[document]]\nname = 'screen'\nlayout = 'screen'\npanels = 1\nchapters = ['a.md']\n"+
			"[[document]]\nname = 'book'\nchapters = ['b.md']").startServer(".", nil)
	const screenPage = ".preview/pages/page.json?document=screen"
	p.waitForText(screenPage, `aria-label=\"A\"`)
	p.replaceFile("a.md", "# A\n\n"+generatePassages(1, 900))
	p.waitForMessage("book.toml:5:")
	p.replaceFile("b.md", "# After")
	p.waitForStatus("the book's new pages", func(status) bool { return p.searchPages("after").Total > 0 })
	p.assertResponse(screenPage, http.StatusOK, `aria-label=\"A\"`)
	p.assertResponse("book.pdf", http.StatusOK, "%PDF-")
	p.assertResponse("screen.pdf", http.StatusServiceUnavailable, "book.toml:5:")
	p.waitForMessage("book.toml:5:")
	p.replaceFile("a.md", "# Short again")
	p.waitForStatus("the error to be cleared", status.isClean)
}
