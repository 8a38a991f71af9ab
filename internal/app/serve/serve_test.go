package serve_test

import (
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/serve"
	_ "rulebook/javascript"
)

func TestListensOnlyOnLoopback(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "example.invalid:0", "3000", ""} {
		if _, err := serve.Listen(address); !errors.Is(err, serve.ErrAddress) {
			t.Errorf("%q: got %v", address, err)
		}
	}
	for _, address := range []string{":0", "localhost:0"} {
		listener, err := serve.Listen(address)
		if err != nil || !strings.HasPrefix(listener.Addr().String(), "127.0.0.1:") {
			t.Fatalf("%q: got %v, %v", address, listener, err)
		}
		if _, err := serve.Listen(listener.Addr().String()); err == nil || !strings.Contains(err.Error(), "--addr") {
			t.Errorf("a port in use gives %v", err)
		}
		listener.Close()
	}
}

func TestServesTheOutputAndNothingElse(t *testing.T) {
	t.Parallel()
	p := newProject(t, "book.toml", "title = 'T'", "a.md", "# A", "notes.txt", "private").startServer(".", nil)
	p.assertResponse("", http.StatusOK, "<title>T</title>")
	p.assertResponse("site/site.css", http.StatusOK, "--accent")
	for _, path := range []string{"book.toml", "a.md", "notes.txt", "site/", "site/../notes.txt"} {
		p.assertResponse(path, http.StatusNotFound, "no such page")
	}
	for host, expected := range map[string]int{
		"localhost:3000": http.StatusOK, "[::1]:80": http.StatusOK, "127.0.0.1": http.StatusOK,
		"example.invalid": http.StatusForbidden, "localhost.example.invalid:3000": http.StatusForbidden,
	} {
		if code, _ := p.sendRequest(http.MethodGet, "a.html", host); code != expected {
			t.Errorf("Host %s: status %d, expected %d", host, code, expected)
		}
	}
	if code, _ := p.sendRequest(http.MethodPost, "a.html", ""); code != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d", code)
	}
	if entries, _ := os.ReadDir(p.directory); len(entries) != 3 {
		t.Errorf("the project now holds %v", entries)
	}
}

func TestEveryKindOfSourceIsWatched(t *testing.T) {
	t.Parallel()
	p := newProject(t,
		"content/b/book.toml", "title = 'First'",
		"content/b/a.md", "# A\n\nSpeed {{ data.stats.speed }}. {{ template `t` }}",
		"content/b/data/stats.toml", "speed = 30",
		"templates/b/t.tmpl", "{{ define `t` }}Old{{ end }}",
	).startServer("content/b", nil)
	p.waitForText("a.html", ">30<")

	p.writeFile("content/b/data/stats.toml", "speed = 35")
	p.waitForText("a.html", ">35<")
	p.replaceFile("templates/b/t.tmpl", "{{ define `t` }}Renewed{{ end }}")
	p.waitForText("a.html", "Renewed")
	p.replaceFile("content/b/book.toml", "title = 'Second'")
	p.waitForText("a.html", "Second")
	p.writeFile("templates/theme/mine.css", "p { color: teal }")
	p.waitForText("site/site.css", "teal")

	p.writeFile("content/b/new/deep/c.md", "# Newcomer")
	p.waitForText("index.html", "Newcomer")
	p.must(os.Rename(p.getPath("content/b/new"), p.getPath("content/b/moved")))
	p.waitForText("moved-deep-c.html", "Newcomer")
	p.writeFile("content/b/moved/deep/deeper/d.md", "# Latest")
	p.waitForText("index.html", "Latest")
	p.writeFile("content/b/moved/deep/deeper/d.md", "# Edited")
	p.waitForText("index.html", "Edited")
	p.must(os.RemoveAll(p.getPath("content/b/moved")))
	p.waitForStatus("the chapter to go", func(status) bool {
		_, text := p.getPage("index.html")
		return !strings.Contains(text, "Newcomer")
	})
}

func TestRemovedPageRedirectsToItsReplacement(t *testing.T) {
	t.Parallel()
	p := newProject(t, "a.md", "# A\n\nAnts.", "b.md", "# B\n\nBees.", "c.md", "Cats.", "d.md",
		"# D\n\nDogs.").startServer(".", nil)
	p.waitForText("b.html", "Bees.")
	for _, step := range []struct{ file, renamed, page, want string }{
		{"b.md", "é 1.md", "b.html", "Bees."},
		{"c.md", "cats.md", "c.html", "Cats."},
		{"cats.md", "", "c.html", "Dogs."},
		{"é 1.md", "", "b.html", "Dogs."},
	} {
		_, before := p.getPage("index.html")
		if step.renamed == "" {
			p.must(os.Remove(p.getPath(step.file)))
		} else {
			p.must(os.Rename(p.getPath(step.file), p.getPath(step.renamed)))
		}
		p.waitForStatus("a new build", func(status) bool { _, now := p.getPage("index.html"); return now != before })
		p.assertResponse(step.page, http.StatusOK, step.want)
	}
}

func TestRestoredPageRedirectsToItsNewName(t *testing.T) {
	t.Parallel()
	p := newProject(t, "a.md", "# A", "c.md", "# C\n\nCats.", "d.md", "# D\n\nDogs.").startServer(".", nil)
	p.waitForText("c.html", "Cats.")
	p.must(os.Remove(p.getPath("c.md")))
	p.waitForText("c.html", "Dogs.")
	p.writeFile("c.md", "# C\n\nCats.")
	p.waitForText("c.html", "Cats.")
	p.must(os.Rename(p.getPath("c.md"), p.getPath("b.md")))
	p.waitForText("b.html", "Cats.")
	p.assertResponse("c.html", http.StatusOK, "Cats.")
}

func TestBookDirectoryMayBeRemovedAndRestored(t *testing.T) {
	t.Parallel()
	p := newProject(t, "games/b/a.md", "# Before").startServer("games/b", nil)
	p.waitForText("a.html", "Before")
	for _, directory := range []string{"games/b", "games"} {
		p.must(os.Rename(p.getPath(directory), p.getPath("away")))
		p.waitForMessage("no such directory")
		p.must(os.Rename(p.getPath("away"), p.getPath(directory)))
		p.waitForStatus("the book to return", status.isClean)
		p.writeFile("games/b/a.md", "# Back in "+directory+".")
		p.waitForText("a.html", "Back in "+directory+".")
	}
}

func TestJavaScriptRulesAndTheirImportsAreWatched(t *testing.T) {
	t.Parallel()
	p := newProject(t, "book.toml", "title = 'T'\nrules = 'rules.mjs'", "a.md", "{{ speed }}",
		"rules.mjs", "export { speed } from './lib/move.mjs'", "lib/move.mjs",
		"export const speed = 30").startServer(".", nil)
	p.waitForText("a.html", ">30<")
	p.replaceFile("lib/move.mjs", "export const speed = ")
	p.waitForMessage("lib/move.mjs:")
	p.replaceFile("lib/move.mjs", "export const speed = 35")
	p.waitForText("a.html", ">35<")
}

func TestImportInASkippedDirectoryIsWatched(t *testing.T) {
	t.Parallel()
	p := newProject(t, "book.toml", "title = 'T'\nrules = 'rules.mjs'", "a.md", "{{ speed }}",
		"rules.mjs", "export { speed } from './node_modules/game/move.mjs'", "node_modules/game/move.mjs",
		"export const speed = 30").startServer(".", nil)
	p.waitForText("a.html", ">30<")
	p.replaceFile("node_modules/game/move.mjs", "export const speed = 35")
	p.waitForText("a.html", ">35<")
}

func TestSingleFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "notes.md", "# Notes").startServer("notes.md", nil)
	p.waitForText("notes.html", "Notes")
	p.must(os.Remove(p.getPath("notes.md")))
	p.waitForMessage("notes.md")
	p.writeFile("notes.md", "# Back")
	p.waitForText("notes.html", "Back")
}

func TestDownloadsAreBuiltFromCurrentSources(t *testing.T) {
	t.Parallel()
	p := newProject(t, "book.toml", "title = 'T'", "a.md", "# Before").startServer(".", nil)
	p.assertResponse("index.html", http.StatusOK, `href="rulebook.pdf"`)
	p.assertResponse("rulebook.pdf", http.StatusOK, "%PDF-")
	p.writeFile("a.md", "# After")
	p.assertResponse("rulebook.md", http.StatusOK, "# After")
	p.writeFile("a.md", "{{ oops }}")
	p.assertResponse("rulebook.pdf", http.StatusServiceUnavailable, "a.md:1:4")
}

func TestSlowBuildShowsANotice(t *testing.T) {
	t.Parallel()
	release := make(chan int)
	games := build.Games{"g": {"slow": func() int { return <-release }}}
	p := newProject(t, "book.toml", "title = 'T'\nrules = 'g'", "a.md", "# A").startServer(".", games)
	p.waitForText("a.html", "A")
	p.writeFile("a.md", "# A\n\n{{ slow }}")
	p.waitForMessage("still being built")
	close(release)
	p.waitForText("a.html", ">0<")
}

// A test binary has no main package to recompile.
func TestRulesThatCannotBeRecompiledAreCalledStale(t *testing.T) {
	t.Parallel()
	files := []string{"book.toml", "title = 'T'\nrules = 'g'", "a.md", "{{ speed }}"}
	games := build.Games{"g": {"speed": 30}}
	p := newProject(t, files...).startServer(".", games)
	p.waitForText("a.html", ">30<")
	p.writeFile("rules/rules.go", "package rules")
	p.waitForMessage("Figures are stale")
	p.assertResponse("rulebook.pdf", http.StatusServiceUnavailable, "Figures are stale")

	// An edit made after the program was built, but before the preview began, counts too.
	newProject(t, append(files, "rules.go", "package rules")...).startServer(".",
		games).waitForMessage("rules.go has changed")
}
