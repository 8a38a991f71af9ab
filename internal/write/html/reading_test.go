package html_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"

	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/write"
	"rulebook/internal/write/html"
)

const (
	basicsPage   = "chapters-1-basics.html"
	fightingPage = "chapters-2-fighting.html"
)

// openSample opens a page of the sample book from a file.
func openSample(t *testing.T, page string) *browser.Tab {
	t.Helper()
	url := buildSite(t, sampleBook).fileURL(t) + page
	tab := browser.Open(t)
	tab.Navigate(url)
	return tab
}

func expectTrue(t *testing.T, tab *browser.Tab, condition string) {
	t.Helper()
	if !browser.Eval[bool](tab, "Boolean("+condition+")") {
		t.Errorf("on %s, it is not so that %s", browser.Eval[string](tab, "location.href"), condition)
	}
}

func formatIsVisible(selector string) string {
	return fmt.Sprintf("document.querySelector(%q).checkVisibility()", selector)
}

func TestThemeSwitch(t *testing.T) {
	t.Parallel()
	tab := openSample(t, basicsPage)
	readColors := func() []string {
		return browser.Eval[[]string](tab, `[getComputedStyle(document.body).backgroundColor,
			getComputedStyle(document.querySelector(".hl-keyword")).color,
				document.querySelector(".scheme").ariaPressed]`)
	}
	lightness := readColors()
	tab.Click(".scheme")
	dark := readColors()
	if lightness[0] != "rgb(252, 251, 247)" || dark[0] != "rgb(23, 24, 27)" || lightness[1] == dark[1] ||
		dark[2] != "true" {
		t.Errorf("page, code and button went from %q to %q", lightness, dark)
	}
	tab.Navigate(browser.Eval[string](tab, "location.href"))
	expectStrings(t, "on the next visit", readColors(), dark...)

	tab.Click(".scheme")
	tab.Navigate(browser.Eval[string](tab, "location.href"))
	tab.Emulate("screen", "dark")
	expectStrings(t, "following the system again", readColors()[:2], dark[:2]...)

	tab.Emulate("print", "dark")
	expectStrings(t, "in print", readColors()[:2], "rgb(255, 255, 255)", lightness[1])
	for _, selector := range []string{".bar", ".contents", ".turn"} {
		expectTrue(t, tab, "!"+formatIsVisible(selector))
	}
}

func TestDarkModePrintsLightWhateverTheBookDeclares(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	tab.Navigate(buildSite(t, writeProject(t, "book.toml", "title = 'T'\n[look]\ncss = 'a.css'", "a.md", "Text.",
		"a.css", `:root[data-theme="dark"] { color-scheme: dark }`)).fileURL(t) + "a.html")
	tab.Click(".scheme")
	tab.Emulate("print", "light")
	expectTrue(t, tab, `getComputedStyle(document.querySelector("article p")).color === "rgb(33, 31, 28)"`)
}

func TestBookIndexWorksOffline(t *testing.T) {
	t.Parallel()
	files, diagnostics := html.Write(compile(t, sampleBook).Doc, write.Options{HasBookIndex: true})
	index, _ := html.WriteBookIndex([]html.BookIndexEntry{{Name: "a", Title: "Salt"}}, nil)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	library := fstest.MapFS{"index.html": {Data: index}}
	for _, file := range files {
		library["a/"+file.Path] = &fstest.MapFile{Data: readContent(t, file)}
	}
	server := httptest.NewServer(http.FileServerFS(library))
	t.Cleanup(server.Close)
	tab := browser.Open(t)
	tab.ExpectFailedRequests()
	tab.Navigate(server.URL + "/a/")
	tab.WaitUntil("navigator.serviceWorker.controller")
	tab.Click("[rel=up]")
	tab.WaitUntil(`location.pathname === "/" && document.querySelector(".shelf a")`)
	tab.Click(".shelf a")
	tab.WaitUntil(`document.readyState === "complete" && document.querySelector("[rel=up]")`)
	server.CloseClientConnections()
	server.Close()
	tab.Click("[rel=up]")
	tab.WaitUntil(`document.querySelector(".shelf a")`)
	tab.Click(".shelf a")
	tab.WaitUntil(`document.querySelector(".stored")`)
}

func TestPhoneNeverScrollsSideways(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, path string) *browser.Tab {
		s := buildSite(t, path)
		url := s.fileURL(t)
		tab := browser.Open(t)
		tab.Resize(360, 740)
		for _, page := range s.pages() {
			tab.Navigate(url + page)
			expectTrue(t, tab, "document.documentElement.scrollWidth <= document.documentElement.clientWidth")
		}
		return tab
	}
	check(t, getCustodiansPath(t))
	tab := check(t, sampleBook)
	tab.Navigate(browser.Eval[string](tab, fmt.Sprintf("new URL(%q, location).href", fightingPage)))
	tab.WaitUntil(`document.querySelector(".table-frame[tabindex]")`)
	expectTrue(t, tab, `[...document.querySelectorAll(".table-frame")].every((f) => f.scrollWidth > `+
		`f.clientWidth === (f.tabIndex === 0))`)
	t.Run("long dice and a drawing in code", func(t *testing.T) {
		tab := check(t, writeProject(t, "z.md",
			"Roll "+strings.Repeat("2d10 + ", 9)+"1.\n\n    "+strings.Repeat("+--- ", 30)))
		tab.WaitUntil(`document.querySelector("pre[tabindex]")`)
		expectTrue(t, tab, `document.querySelector(".dice").getClientRects().length > 1`)
	})
	t.Run("cases", func(t *testing.T) {
		for _, name := range []string{"wide-table.md", "long-url.md", "pictures"} {
			check(t, testenv.GetCasePath(t, name))
		}
	})
}

func TestWideTableUsesTheMarginsOnADesktop(t *testing.T) {
	t.Parallel()
	tab := openSample(t, fightingPage)
	for width, overflows := range map[int64]bool{1000: false, 1400: true} {
		tab.Resize(width, 800)
		expectTrue(t, tab, fmt.Sprintf(`document.querySelector(".wide").offsetWidth > `+
			`document.querySelector("article").offsetWidth === %t`, overflows))
		expectTrue(t, tab, "document.documentElement.scrollWidth <= document.documentElement.clientWidth")
	}
}

func TestReadsWithoutScripts(t *testing.T) {
	t.Parallel()
	url := buildSite(t, sampleBook).fileURL(t) + fightingPage
	tab := browser.Open(t)
	tab.DisableScripts()
	tab.Resize(360, 740)
	tab.Navigate(url)
	expectTrue(t, tab, `!("scripted" in document.documentElement.dataset)`)
	expectTrue(t, tab, `document.querySelector("main").innerText.includes("Scurvy")`)
	expectTrue(t, tab, `[...document.querySelectorAll("button")].every((b) => b.checkVisibility() === `+
		`b.matches(".open-contents"))`)
	expectTrue(t, tab, "!"+formatIsVisible(".contents"))
	tab.Click(".open-contents")
	tab.Click(".contents a")
	tab.WaitUntil(`document.title.startsWith("Basics")`)
}

func TestContentsTrackScrollPosition(t *testing.T) {
	t.Parallel()
	tab := openSample(t, fightingPage)
	tab.Resize(1280, 400)
	tab.Click(".contents a[href='#wounds']")
	tab.WaitUntil(`document.querySelector(".contents [aria-current=location]")?.textContent === "Wounds"`)
	expectTrue(t, tab, `document.getElementById("wounds").getBoundingClientRect().top >= `+
		`document.querySelector(".bar").offsetHeight`)
	tab.Click("#range .anchor")
	tab.WaitUntil(`location.hash === "#range"`)
	tab.RunScript("document.activeElement.blur()")
	tab.TypeKeys(kb.ArrowLeft)
	tab.WaitUntil(`document.title.startsWith("Basics")`)
}

func TestFiguresExplainThemselves(t *testing.T) {
	t.Parallel()
	tab := openSample(t, basicsPage)
	expectTrue(t, tab, `!document.querySelector("[data-call]:is([tabindex], [role], [title])")`)
	tab.Click("[data-call]")
	expectStrings(t, "on a click", tab.ListTexts(".card:popover-open .figure"), "−30 long")
	tab.TypeKeys(kb.Escape)
	expectStrings(t, "after Escape", tab.ListTexts(".card:popover-open"))

	tab.RunScript(`document.querySelector(".explain").focus()`)
	tab.TypeKeys(kb.Enter)
	tab.RunScript(`document.querySelector(".skip").focus()`)
	tab.TypeKeys(kb.Enter + kb.Tab + kb.Enter)
	expectStrings(t, "by keyboard", tab.ListTexts("body > [role=status]"), "−30 long")
	tab.TypeKeys(kb.Tab + kb.Enter)
	expectTrue(t, tab, `document.querySelector(".card:popover-open .code[open]") !== null`)
	tab.TypeKeys(kb.Tab + " ")
	expectStrings(t, "among dice", tab.ListTexts(".card:popover-open code"), "fallDice 9")
	tab.TypeKeys(kb.Escape + kb.Tab + kb.Tab)
	expectStrings(t, "in a link", tab.ListTexts(".card:popover-open code"), "reach")

	tab.Click(".explain")
	expectTrue(t, tab, `!document.querySelector("[data-call]:is([tabindex], [role])")`)
}

func expectAccessible(t *testing.T, tab *browser.Tab, description string) {
	t.Helper()
	// Dark mode changes only colors, so it needs only the color rules.
	for theme, rules := range map[string][]string{"light": nil, "dark": {"color-contrast", "link-in-text-block"}} {
		tab.Emulate("screen", theme)
		for _, violation := range tab.ListViolations(rules...) {
			t.Errorf("%s, %s: %s", description, theme, violation)
		}
	}
}

func TestAccessibility(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	book := compile(t, sampleBook)
	s := render(t, book)
	indexPage, _ := html.WriteBookIndex([]html.BookIndexEntry{{Name: "a", Title: "A", Subtitle: "B", Description: "C"}},
		nil)
	s.MapFS["shelf.html"] = &fstest.MapFile{Data: indexPage}
	url := s.fileURL(t)
	for _, page := range s.pages() {
		tab.Navigate(url + page)
		expectAccessible(t, tab, page)
	}

	tab.Resize(360, 740)
	tab.Navigate(url + fightingPage)
	tab.Click("[data-roll]")
	expectAccessible(t, tab, "a roll on a phone")
	tab.Click(".open-contents")
	expectAccessible(t, tab, "the contents on a phone")
	searchFor(tab, "range")
	expectAccessible(t, tab, "search")

	// Very light and very dark accents must have enough contrast in the other looks too.
	tab.Resize(1280, 800)
	for style, accent := range map[design.Style]design.Color{"bold": {R: 255, G: 255}, "official": {B: 40}} {
		book.Doc.Look.Style, book.Doc.Look.Accent = style, accent
		url = render(t, book).fileURL(t)
		tab.Navigate(url + "index.html")
		expectAccessible(t, tab, string(style)+" title page")
		tab.Navigate(url + basicsPage)
		tab.Click(".explain")
		tab.Click(".dice")
		expectAccessible(t, tab, string(style)+" chapter with a card")
	}
}

func TestCustodiansAccessibility(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	s := buildSite(t, getCustodiansPath(t))
	url := s.fileURL(t)
	// The chapters share their markup, so only the first is checked.
	pages := slices.CompactFunc(s.pages(), func(a, b string) bool {
		return strings.HasPrefix(a, "rulebook-") && strings.HasPrefix(b, "rulebook-")
	})
	for _, page := range pages {
		tab.Navigate(url + page)
		expectAccessible(t, tab, page)
	}
}

// serveSite serves current under a subpath, with a long Cache-Control max-age.
func serveSite(t *testing.T, current *atomic.Pointer[site]) (server *httptest.Server, url string) {
	t.Helper()
	const prefix = "/games/salt & iron/"
	server = httptest.NewServer(http.StripPrefix(prefix, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		http.FileServerFS(current.Load()).ServeHTTP(w, r)
	})))
	t.Cleanup(server.Close)
	return server, server.URL + strings.ReplaceAll(prefix, " ", "%20")
}

func TestOfflineButNeverStaleOnline(t *testing.T) {
	t.Parallel()
	tab := browser.Open(t)
	var current atomic.Pointer[site]
	current.Store(new(buildSite(t, sampleBook)))
	server, url := serveSite(t, &current)
	readPenalty := func(page string) []string {
		tab.Navigate(url + page)
		return tab.ListTexts("[data-call=long]")[:1]
	}
	expectStrings(t, "the first edition", readPenalty(basicsPage), "−30")
	tab.WaitUntil("navigator.serviceWorker.controller")
	if slices.ContainsFunc(tab.ListRequests(), func(request string) bool {
		return strings.Contains(request, "search-index")
	}) {
		t.Error("the page loaded the index before any search")
	}
	first := browser.Eval[[]string](tab, "caches.keys()")[0]

	current.Store(new(render(t, buildtest.Compile(t, sampleBook, newBuilder(-40).Games))))
	tab.Navigate("about:blank")
	expectStrings(t, "online, at once", readPenalty(basicsPage), "−40")
	tab.WaitUntil(fmt.Sprintf("!(await caches.keys()).includes(%q)", first))

	tab.ExpectFailedRequests()
	server.CloseClientConnections()
	server.Close()
	expectStrings(t, "offline, on a page never opened", readPenalty("screen.html"), "−40")
	tab.Navigate(url)
	expectTrue(t, tab, `document.images[0].naturalWidth === 900 && `+
		`getComputedStyle(document.querySelector(".bar")).position === "sticky"`)
	expectStrings(t, "offline search", searchFor(tab, "scurvy"), "Wounds")
}

func TestAddressesInOtherScripts(t *testing.T) {
	t.Parallel()
	s := buildSite(t, writeProject(t, "1 Бой.md", "# Бой\n\n[On](<2 ダメージ.md#傷>)", "2 ダメージ.md", "# ダメージ\n\n## 傷"))
	checkLinks(t, s)
	follow := func(tab *browser.Tab, url string) {
		tab.Navigate(url + "1-бой.html")
		tab.Click("article p a")
		tab.WaitUntil(`document.querySelector(":target")?.textContent === "傷"`)
	}
	t.Run("from a file", func(t *testing.T) {
		url := s.fileURL(t)
		follow(browser.Open(t), url)
	})
	t.Run("from a host, and then offline", func(t *testing.T) {
		tab := browser.Open(t)
		var current atomic.Pointer[site]
		current.Store(&s)
		server, url := serveSite(t, &current)
		tab.Navigate(url)
		tab.WaitUntil("navigator.serviceWorker.controller")
		tab.ExpectFailedRequests()
		server.CloseClientConnections()
		server.Close()
		follow(tab, url)
	})
}
