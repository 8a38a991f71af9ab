package markdown

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

var repeat = strings.Repeat

func TestLimitsAreNamed(t *testing.T) {
	testenv.MarkIntegration(t)
	files := loadDirectory(t, nil)
	tests := map[string]struct{ text, limit string }{
		"quotes":       {repeat(">", 100_000) + "a", "50 levels"},
		"lists":        {repeat("- ", 10_000) + "a", "50 levels"},
		"emphasis":     {repeat("*", 1000) + "a" + repeat("*", 1000), "50 levels"},
		"tags":         {repeat("<div>", 1000), "50 levels"},
		"lines":        {repeat("a\n", 250_000), "250000 lines"},
		"columns":      {repeat("|a", 1001) + "\n" + repeat("|-", 1001), "1000 columns"},
		"colspan":      {"<table><td colspan=999999999>", "1000 columns"},
		"padding":      {repeat("|a", 1000) + "\n" + repeat("|-", 1000) + repeat("\nx", 1000), "1000000 cells"},
		"rowspan":      {"<table><tr><td colspan=1000 rowspan=9999>" + repeat("<tr>", 2000), "1000000 cells"},
		"brackets":     {repeat("[", 50_000) + repeat("]", 50_000), "10000 open brackets"},
		"stray marks":  {repeat("[ a* ", 50_000), "10000 open brackets"},
		"references":   {repeatNumbered("[%d]: /url\n", 20_001), "20000 link definitions"},
		"escapes":      {repeat(`\*`, 500_001), "500000 markup tokens"},
		"variables":    {"{{a\n[v]: x\n" + repeat("\n[v]: $[v]$[v]\n", 40), "variables are over the limit"},
		"front matter": {"---\n" + repeat("a: b\n", 20_000) + "---", "64 KB"},
	}
	for name, test := range tests {
		result := parseInDirectory(test.text+"\n", files)
		chapter, diagnostics := result.Chapter, result.Diagnostics
		if !diagnostics.HasErrors() || !strings.Contains(diagnostics.String(), test.limit) || len(chapter.Blocks) > 0 {
			t.Errorf("%s: expected an error that names %q, got %.200s", name, test.limit, diagnostics)
		}
	}
}

// largeChapters generates chapters that are within the limits, but repeat one construct n times.
var largeChapters = map[string]func(n int) string{
	"paragraph":          func(n int) string { return repeat("Some *words* [a *b*](#c) and `code`, it's [so].\n", n) },
	"line":               func(n int) string { return repeat("Some *words* [a *b*](#c) -- <b>www.a.org</b> ", n) },
	"links":              func(n int) string { return repeat("[*a*](#c) ![*b*](d.png) ", n) },
	"table":              func(n int) string { return "| a | b |\n|---|---|\n" + repeat("| `x\\|y` | 1 |\n", n) },
	"html table":         func(n int) string { return "<table>\n" + repeat("<tr><td>a<td>b\n", n) + "</table>" },
	"headings":           func(n int) string { return repeat("# Same\n", n) },
	"list":               func(n int) string { return repeat("- a\n  - b\n", n) },
	"definitions":        func(n int) string { return repeat("Term\n: meaning\n\n", n) },
	"footnotes":          func(n int) string { return repeatNumbered("a[^%[1]d]\n\n[^%[1]d]: b\n\n", n) },
	"unfinished links":   func(n int) string { return repeat("[a](", n) },
	"unmatched emphasis": func(n int) string { return repeat("*a_ ", n) },
	"unequal emphasis":   func(n int) string { return "a**b" + repeat("c* ", n) },
	"comments":           func(n int) string { return repeat("`a` <!-- b --> c\n\n", n) },
	"references":         func(n int) string { return repeatNumbered("[%d]: /url\n", n) },
	"wikilinks":          func(n int) string { return repeat("[[a]] ==b== [[a|*c*]] #d e^2^ %%f%%\n", n) },
	"comment openers":    func(n int) string { return repeat("`<!--` a\n\n", n) },
	"liquid":             func(n int) string { return repeat("{% if true %}{{ 1 | plus: 2 }} `a`{% endif %}\n\n", n) },
	"brew":               func(n int) string { return repeat("{{note\n[a]: 1\n\n{{b $[a + 1]}}\n}}\n\\page\n", n) },
	"secrets":            func(n int) string { return repeatNumbered("[a]{.secret}[^%[1]d]\n\n[^%[1]d]: b\n\n", n) },
}

func repeatNumbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLargeChaptersAreAccepted(t *testing.T) {
	testenv.MarkIntegration(t)
	files := loadDirectory(t, nil)
	for name, text := range largeChapters {
		if diagnostics := parseInDirectory(text(10_000)+"\n", files).Diagnostics; len(diagnostics) > 0 {
			t.Errorf("%s: %.200s", name, diagnostics)
		}
	}
}

// BenchmarkLarge shows growth: four times the text should take four times as long.
func BenchmarkLarge(b *testing.B) {
	files := loadDirectory(b, nil)
	for name, text := range largeChapters {
		for _, n := range []int{4000, 16_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				chapter := text(n) + "\n"
				for b.Loop() {
					parseInDirectory(chapter, files)
				}
			})
		}
	}
}

// parseInDirectory parses text as in.md in files.
func parseInDirectory(text string, files *project.BookDirectory) Result {
	return ParseFile(source.NewVerbatim(&source.File{Name: "in.md", Text: text}), "in.md", files, Options{})
}

func BenchmarkShortNote(b *testing.B) {
	files := loadDirectory(b, map[string]string{".obsidian/app.json": "{}"})
	note := "---\ntitle: Rope\ntags: [gear]\n---\n# Rope\n\n" + repeat("It's **long**, and [[a]] can climb it.\n\n", 5)
	b.ReportAllocs()
	for b.Loop() {
		parseInDirectory(note, files)
	}
}

func BenchmarkCorpus(b *testing.B) {
	corpus, size := os.DirFS(testenv.RequireShared(b, "corpus/srd52")), 0
	var chapters []string
	for _, pattern := range []string{"*.md", "*/*.md"} {
		paths, _ := fs.Glob(corpus, pattern)
		for _, path := range paths {
			data, err := fs.ReadFile(corpus, path)
			if err != nil {
				b.Fatal(err)
			}
			chapters, size = append(chapters, string(data)), size+len(data)
		}
	}
	files := loadDirectory(b, nil)
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, chapter := range chapters {
			parseInDirectory(chapter, files)
		}
	}
}
