package serve_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/rules/custodians"
)

const statusTextScript = `document.querySelector("rulebook-preview").shadowRoot.querySelector("section").textContent`

func formatContainsScript(text string) string {
	return fmt.Sprintf(`document.querySelector("main").textContent.includes(%q)`, text)
}

func TestEditErrorAndRecovery(t *testing.T) {
	long := "# A\n\n" + strings.Repeat("Filler.\n\n", 100)
	p := newProject(t, "book.toml", "title = 'T'", "a.md", long+"First.").startServer(".", nil)
	tab := browser.Open(t)
	tab.Navigate(p.url + "a.html")
	tab.RunScript(`scrollTo(0, 1500); window.sameWindow = true`)
	inPlace := func(when string) {
		t.Helper()
		if !browser.Eval[bool](tab, `scrollY === 1500 && "sameWindow" in window`) {
			t.Errorf("%s, the page was reloaded or moved", when)
		}
	}

	p.writeFile("a.md", long+"## Second\n\nRoll 2d6.")
	tab.WaitUntil(formatContainsScript("Second") +
		` && document.querySelector(".contents").textContent.includes("Second")`)
	inPlace("after an edit")
	tab.WaitUntil(`document.querySelector(".dice[role=button]")`)

	p.replaceFile("a.md", long+"{{ `<b>` | oops }}")
	tab.WaitUntil(statusTextScript + `.includes("a.md:203:12") && ` + formatContainsScript("Second"))
	tab.Navigate(p.url + "a.html")
	tab.WaitUntil(statusTextScript + `.includes("last good version") && ` + formatContainsScript("Second"))
	tab.RunScript(`scrollTo(0, 1500); window.sameWindow = true`)

	p.replaceFile("a.md", long+"Third.")
	tab.WaitUntil(statusTextScript + ` === "" && ` + formatContainsScript("Third"))
	inPlace("after recovery")

	p.writeFile("book.toml", "title = 'T'\n[look]\naccent = '#004400'")
	tab.WaitUntil(`getComputedStyle(document.querySelector("h1")).color === "rgb(0, 68, 0)" && scrollY === 1500`)
	if browser.Eval[int](tab, `navigator.serviceWorker.getRegistrations().then((all) => all.length)`) > 0 {
		t.Error("the preview installed a service worker")
	}

	tab.ExpectFailedRequests()
	p.stop()
	tab.WaitUntil(statusTextScript + `.includes("The preview has stopped")`)
}

func generatePassages(from, to int) string {
	var b strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&b, "Passage %d.\n\n", i)
	}
	return b.String()
}

func TestScrollPositionFollowsTheText(t *testing.T) {
	p := newProject(t, "book.toml", "title = 'T'", "a.md", "# A\n\n"+generatePassages(1, 150), "z.md",
		"# Z").startServer(".", nil)
	tab := browser.Open(t)
	tab.Navigate(p.url + "a.html")
	const passage = `[...document.querySelectorAll("main p")].find((p) => p.textContent === "Passage 70.")`
	const inPlace = ` && Math.abs(` + passage + `.getBoundingClientRect().top - 100) < 2`
	tab.RunScript(`scrollBy({top: ` + passage +
		`.getBoundingClientRect().top - 100, behavior: "instant"}); ` + passage +
		`.untouched = true`)

	p.replaceFile("a.md", "# A\n\n"+generatePassages(200, 230)+generatePassages(1, 150))
	tab.WaitUntil(formatContainsScript("Passage 230") + inPlace + ` && ` + passage + `.untouched`)

	// A new look needs a reload, and a renamed chapter a redirect.
	p.replaceFile("book.toml", "title = 'T'\n[look]\nbody = 'mono'")
	tab.WaitUntil(passage + ` && !` + passage + `.untouched` + inPlace)
	p.must(os.Rename(p.getPath("a.md"), p.getPath("b.md")))
	tab.WaitUntil(`location.pathname === "/b.html" && ` + passage + inPlace)
	p.must(os.Remove(p.getPath("b.md")))
	tab.WaitUntil(`location.pathname === "/z.html"`)
}

func TestAPatchedPageEqualsAFreshOne(t *testing.T) {
	blocks := []string{
		"Roll 2d6.", "## Heading", "- a\n- b", "- a\n- c\n- b", "> [!NOTE]\n> Mind.", "> [!NOTE]\n> Look.",
		"| a | b |\n|---|---|\n| c | d |", "Text.",
	}
	p := newProject(t, "a.md", "# A").startServer(".", nil)
	tab, random := browser.Open(t), rand.New(rand.NewPCG(3, 4))
	tab.Navigate(p.url + "a.html")
	var chapter []string
	for i := range 20 {
		at := random.IntN(len(chapter) + 1)
		chapter = slices.Replace(chapter, at, min(at+random.IntN(2), len(chapter)), blocks[random.IntN(len(blocks))])
		p.replaceFile("a.md", fmt.Sprintf("# A\n\n%s\n\n%s", strings.Join(chapter, "\n\n"), strings.Repeat("!", i+1)))
		p.waitForText("a.html", strings.Repeat("!", i+1))
		tab.WaitUntil(formatContainsScript(strings.Repeat("!", i+1)))
		if !browser.Eval[bool](tab, `fetch("a.html").then((r) => r.text()).then((text) => {
			const outline = (page) =>
				[...page.querySelectorAll("[data-live] *")].map((e) => e.tagName + e.id + e.textContent).join();
			return outline(new DOMParser().parseFromString(text, "text/html")) === outline(document);
		})`) {
			t.Fatalf("the page differs after %q", chapter)
		}
	}
}

func TestABookThatIsBrokenFromTheStart(t *testing.T) {
	p := newProject(t, "book.toml", "titel = 'T'", "a.md", "# Arrival").startServer(".", nil)
	tab := browser.Open(t)
	tab.ExpectFailedRequests()
	tab.Navigate(p.url)
	tab.WaitUntil(statusTextScript + `.includes("book.toml:1:1")`)
	p.writeFile("book.toml", "title = 'T'")
	tab.WaitUntil(formatContainsScript("Arrival") + " && " + statusTextScript + ` === ""`)
}

// BenchmarkSaveToBrowser times a save of a Custodians chapter, until the
// browser has drawn the new text.
func BenchmarkSaveToBrowser(b *testing.B) {
	p := newProject(b)
	for _, directory := range []string{"content/custodians", "templates/custodians"} {
		p.must(os.CopyFS(p.getPath(directory), os.DirFS(filepath.Join(testenv.GetRoot(b), directory))))
	}
	p.startServer("content/custodians", build.Games{"custodians": custodians.Rules()})
	const chapter = "content/custodians/rulebook/05-fighting.md"
	text, err := os.ReadFile(p.getPath(chapter))
	p.must(err)
	tab := browser.Open(b)
	tab.Navigate(p.url + "rulebook-05-fighting.html")
	for i := 0; b.Loop(); i++ {
		word := "Edit" + strings.Repeat("s", i) + "."
		p.replaceFile(chapter, string(text)+"\n"+word+"\n")
		tab.RunScript(`new Promise((drawn) => {
			const check = () => ` + formatContainsScript(word) + `
				? requestAnimationFrame(() => setTimeout(drawn))
				: document.addEventListener("rulebook:content", check, {once: true});
			check();
		})`)
	}
}
