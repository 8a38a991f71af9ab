package markdown

import (
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

// Whole directories of other tools are tested in package build.

// loadDirectory returns a directory that has a note a.md, and the files in contents.
func loadDirectory(tb testing.TB, contents map[string]string) *project.BookDirectory {
	directory := tb.TempDir()
	testenv.WriteFiles(tb, directory, map[string]string{"a.md": "# A\n\nText ^id\n\n![[a]]\n"})
	testenv.WriteFiles(tb, directory, contents)
	book, diagnostics := project.Load(directory)
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	return book.Files
}

var importFragments = slices.Concat(mdtest.MarkdownFragments, strings.Split(
	"%%¦[[¦]]¦![[a¦#A¦#^id¦\n![[a]]\n¦|¦||¦^|¦^¦^[¦~¦==¦$¦$$¦\\(\\frac¦\\)¦::¦\n:::¦\n::: a\n¦{.a}¦{a:b}¦{{¦}}¦"+
		"\n{{note\n¦\n}}\n¦\n\\page\n¦\n\\column\n¦$[a]¦\n[a]: ¦\n___\n> ## a¦<div class='a'>¦</div>¦<p markdown>¦"+
		"<aside>\n¦{{< hint >}}¦{{< /hint >}}¦{% raw %}¦{% endraw %}¦{% if a %}¦{% else %}¦{% capture a %}¦{% endif "+
		"%}¦"+
		"{{#include a.md:1}}¦\n--8<--\n¦<!--¦-->¦\n```statblock\n¦\n```ad-tip\n¦\n```\n¦name: a\n¦b: [c]\n¦`dice: 1`¦"+
		"`{=html}¦\n-- --\n¦\n-----\n¦\n+---+\n¦\n| a |¦\n|-|\n¦\n!!! a\n¦\na. ¦\nb. ¦é", "¦"))

// checkImportInvariants parses text as a file in files, and checks the invariants of package doc.
func checkImportInvariants(t *testing.T, text string, files *project.BookDirectory) {
	file, _ := source.Decode("in.md", []byte(text))
	if file == nil {
		return
	}
	defer func() {
		if recovered := recover(); recovered != nil {
			t.Fatalf("%q: %v\n%s", text, recovered, debug.Stack())
		}
	}()
	checkChapter(t, file, ParseFile(source.NewVerbatim(file), "in.md", files, Options{}).Chapter)
}

func TestInvariantsOnRandomImports(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{".obsidian/app.json", "_config.yml"} {
		files := loadDirectory(t, map[string]string{settings: ""})
		for _, text := range mdtest.GenerateChapters(1200, importFragments) {
			checkImportInvariants(t, text, files)
			checkImportInvariants(t, "\\page\n"+text, files)
		}
	}
}

func FuzzImport(f *testing.F) {
	files := loadDirectory(f, map[string]string{".obsidian/app.json": ""})
	for _, text := range mdtest.GenerateChapters(50, importFragments) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkImportInvariants(t, text, files) })
}
