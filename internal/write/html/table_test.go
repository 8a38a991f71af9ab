package html_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
)

// These tests cover the site in print, on a phone, and with a failing network.

// openText opens a book whose only chapter is markdown, in a phone-sized window.
func openText(t *testing.T, markdown string) *browser.Tab {
	t.Helper()
	url := buildSite(t, writeProject(t, "a.md", markdown)).fileURL(t) + "a.html"
	tab := browser.Open(t)
	tab.Resize(360, 740)
	tab.Navigate(url)
	return tab
}

// printToText returns the text of each page that the browser prints.
func printToText(t *testing.T, tab *browser.Tab) []string {
	t.Helper()
	command := exec.Command(testenv.RequireProgram(t, "pdftotext"), "-", "-")
	command.Stdin = bytes.NewReader(tab.PrintToPDF())
	text, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")
}

func TestPrintedScreens(t *testing.T) {
	t.Parallel()
	const pixelsPerMillimeter = 96 / 25.4
	url := buildSite(t, getCustodiansPath(t)).fileURL(t)
	tab := browser.Open(t)
	openForPrint := func(page string, millimeters float64) {
		tab.Navigate(url + page)
		tab.Emulate("print", "light")
		tab.Resize(int64(millimeters*pixelsPerMillimeter), 700)
		expectTrue(t, tab, `[...document.querySelectorAll(".table-frame")].every((f) => `+
			`f.querySelector("table").offsetWidth <= f.offsetWidth + 1)`)
	}
	openForPrint("gm-screen.html", 277)
	openForPrint("gm-screen.html", 190) // Portrait orientation.
	openForPrint("character-sheet.html", 190)
	if pages := printToText(t, tab); len(pages) != 1 {
		t.Errorf("the sheet takes %d pages", len(pages))
	}
	name := browser.Eval[[2]float64](tab, `{
		const box = document.querySelector(".field[aria-label='Name']");
		[box.offsetWidth, box.offsetHeight] }`)
	if name[0] < 40*pixelsPerMillimeter || name[1] < 4.5*pixelsPerMillimeter {
		t.Errorf("the box for a name is %.0f by %.0f mm", name[0]/pixelsPerMillimeter, name[1]/pixelsPerMillimeter)
	}

	tab.Emulate("screen", "light")
	tab.Resize(1024, 768)
	tab.Navigate(url + "gm-screen.html")
	tab.Click(".jumps a[href='#range']")
	tab.WaitUntil(`Math.abs(document.querySelector(":target").getBoundingClientRect().top - 384) < 384`)
	tab.Click(".open-contents")
	expectTrue(t, tab, formatIsVisible(".contents a[href='#range']"))
}

func TestCacheFallbackOnServerFailure(t *testing.T) {
	t.Parallel()
	s := buildSite(t, sampleBook)
	var failureMode atomic.Value
	failureMode.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch failureMode.Load() {
		case "502":
			w.WriteHeader(http.StatusBadGateway)
		case "hang":
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		default:
			http.FileServerFS(s).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	tab := browser.Open(t)
	tab.ExpectFailedRequests()
	tab.Navigate(server.URL + "/" + basicsPage)
	tab.WaitUntil("navigator.serviceWorker.controller")
	for _, state := range []string{"502", "", "hang"} {
		failureMode.Store(state)
		tab.Navigate(server.URL + "/" + fightingPage)
		expectTrue(t, tab, `document.querySelector("main").innerText.includes("Scurvy") && `+
			`getComputedStyle(document.querySelector(".bar")).position === "sticky"`)
		if notices := tab.ListTexts(".stored"); len(notices) == 1 == (state == "") {
			t.Errorf("with the failureMode %q, the notices are %q", state, notices)
		}
	}
}

func TestTapOutsideTheContentsOnlyClosesThem(t *testing.T) {
	t.Parallel()
	tab := openText(t, "# A\n\n["+strings.Repeat("mmm ", 400)+"](#b)\n\n## B")
	expectTrue(t, tab, `document.elementFromPoint(330, 400).closest("article p")`)
	tab.RunScript(`document.querySelector("article p a").style.display = "block"`)
	tab.Click(".open-contents")
	tab.Tap(330, 400)
	tab.WaitUntil("!" + formatIsVisible(".contents"))
	expectTrue(t, tab, `location.hash === ""`)
	tab.Tap(330, 400)
	tab.WaitUntil(`location.hash === "#b"`)
}

func TestARollNamesItsResultAndMovesNothing(t *testing.T) {
	t.Parallel()
	table := "| Melee d20 | Ranged d20 | Place |\n|-|-|-|\n"
	for n := 1; n <= 20; n++ {
		table += fmt.Sprintf("| %d | %d | %s |\n", n, 21-n,
			map[bool]string{true: "Chest", false: strings.Repeat("A long limb ", 6)}[n == 8])
	}
	tab := openText(t, table)
	const button = `document.querySelector("[data-roll='1']").getBoundingClientRect()`
	tab.RunScript("scrollTo(0, document.body.scrollHeight); window.before = " + button)
	stubRandom(tab, 19, 12)
	for range 2 {
		tab.Click("[data-roll='1']")
		// A page scrolls by whole pixels.
		expectTrue(t, tab, button+".x === before.x && Math.abs("+button+".y - before.y) < 1")
	}
	stubRandom(tab, 0)
	tab.Click("[data-roll='1']")
	expectTrue(t, tab, `document.querySelector(".rolled-row").getClientRects().length > 1`)
	stubRandom(tab, 12)
	tab.Click("[data-roll='1']")
	expectStrings(t, "the result", tab.ListTexts(".rolled-row"), "Ranged 13: Chest")
	tab.Click(".rolled-row")
	expectTrue(t, tab, `Math.abs(document.querySelector("tr.rolled").getBoundingClientRect().top - 370) < 100`)
}

func TestWideTableOnAPhone(t *testing.T) {
	t.Parallel()
	tab := openText(t, "| Weapon"+strings.Repeat(" | Range", 12)+" |\n|-"+strings.Repeat("|-",
		12)+"|\n| Rifle"+strings.Repeat(" | 150", 12)+" |\n")
	const arrow = `getComputedStyle(document.querySelector(".table-block"), "::after").content.includes("›")`
	tab.WaitUntil(arrow)
	tab.RunScript(`document.querySelector(".table-frame").scrollLeft = 10000`)
	tab.WaitUntil("!" + arrow)
	expectTrue(t, tab, `(() => {
		const [frame, cell] = [".table-frame", "td"].map((selector) =>
			document.querySelector(selector).getBoundingClientRect());
		return Math.abs(cell.left - frame.left) < 1 && document.elementFromPoint(cell.right - 2, cell.top +
			5).textContent === "Rifle";
	})()`)
}

func TestLongChapterIsLaidOutLazily(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("# Foes\n\n[Far](#foe-250)\n\n")
	for n := range 300 {
		fmt.Fprintf(&text, "## Foe %d\n\n%s Secret%d.\n\n", n, strings.Repeat("It bites. ", 5+n%40), n)
	}
	tab := openText(t, text.String())
	isVisible := func(element string) string {
		return `Math.abs(` + element + `.getBoundingClientRect().top - 370) < 370 && ` + element +
			`.checkVisibility({contentVisibilityAuto: true})`
	}
	const far = `document.getElementById("foe-250")`
	expectTrue(t, tab, "!"+far+".checkVisibility({contentVisibilityAuto: true})")
	tab.Click("article p a")
	tab.WaitUntil(isVisible(far) + ` && document.querySelector(".contents [aria-current=location]")?.textContent === ` +
		`"Foe 250"`)
	expectTrue(t, tab, `find("Secret120.", false, false, true)`)
	tab.WaitUntil(isVisible(`document.getElementById("foe-120")`))
	expectStrings(t, "search", searchFor(tab, "secret199"), "Foe 199")
	tab.Click(".search-results a")
	tab.WaitUntil(isVisible(`document.getElementById("foe-199")`) + ` && CSS.highlights.get("found")?.size === 1`)
}

func TestPrintedCardsAreNotSplit(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for n := range 14 {
		fmt.Fprintf(&text, "## Start%d\n\n%sEnd%[1]d\n\n", n, strings.Repeat("Line.\n\n", 9))
	}
	const settings = "title = 'T'\n[[document]]\nname = 'deck'\nlayout = 'cards'\nchapters = ['a.md']"
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, writeProject(t, "book.toml", settings, "a.md", text.String())).fileURL(t) + "deck.html")
	tab.Emulate("", "light")
	pages := printToText(t, tab)
	for i, page := range pages {
		if page = strings.ToLower(page); len(pages) < 2 || strings.Count(page, "start") != strings.Count(page, "end") {
			t.Errorf("page %d of %d splits a card:\n%s", i+1, len(pages), page)
		}
	}
}
