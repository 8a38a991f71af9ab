package markdown

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/source"
)

var update = flag.Bool("update", false, "rewrite the expected trees in testdata")

func parseText(text string) (*doc.Chapter, diag.List) {
	return Parse(source.NewVerbatim(&source.File{Name: "in.md", Text: text}), Options{})
}

// readArchives returns the archives in testdata by path. In each, a chapter is followed by its expected tree and
// diagnostics.
func readArchives(tb testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		tb.Fatal("no archives in testdata")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

func TestArchives(t *testing.T) {
	t.Parallel()
	for path, archive := range readArchives(t) {
		for pair := range slices.Chunk(archive.Files, 2) {
			chapter, diagnostics := parseText(string(pair[0].Data))
			actual := mdtest.FormatTree(chapter) + diagnostics.Sorted().String()
			if *update {
				pair[1].Data = []byte(actual)
			} else if actual != string(pair[1].Data) {
				t.Errorf("%s: %s: got\n%s\nexpected\n%s", path, pair[0].Name, actual, pair[1].Data)
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestHeadingIDs(t *testing.T) {
	t.Parallel()
	chapter, diagnostics := parseText("# Range\n# Range\n# Far {#range-1}\n# What's *new*? (2nd Éd.)\n# ???\nSet " +
		"{a=b}\n===\n# Again {#range-1}\n<h2 id=raw>X</h2>\n")
	var ids []string
	for _, block := range chapter.Blocks {
		ids = append(ids, block.(*doc.Heading).ID)
	}
	if actual, expected := strings.Join(ids, " "),
		"range range-2 range-1 whats-new-2nd-éd section set-ab range-1-1 raw"; actual != expected {
		t.Errorf("ids are %q, expected %q", actual, expected)
	}
	if len(diagnostics) != 1 || diagnostics[0].Pos.Line != 8 {
		t.Errorf("expected one warning, of the repeated id on line 8; got %v", diagnostics)
	}
}

func TestFrontMatter(t *testing.T) {
	t.Parallel()
	tests := []struct{ text, title, tree, warning string }{
		{"---\ntitle: 'A: b'\ntags: [x]\n---\n# H\n", "A: b", "<h1>H</h1>\n", ""},
		{"---\n# A comment\ntitle: 1984\n...\nText\n", "1984", "<p>Text</p>\n", ""},
		{"---\nauthor: Me\n---\n## H\n", "H", "<h2>H</h2>\n", ""},
		{"---\nJust a heading\n---\n", "Just a heading", "<hr />\n<h2>Just a heading</h2>\n", ""},
		{"---\n\nNote: text\n\n---\n", "", "<hr />\n<p>Note: text</p>\n<hr />\n", ""},
		{"---\na: b\ntitle: x: y\n---\n", "", "", "in.md:3:1: this front matter is invalid YAML"},
	}
	for _, test := range tests {
		chapter, diagnostics := parseText(test.text)
		if actual := mdtest.FormatTree(chapter); chapter.Title != test.title || actual != test.tree {
			t.Errorf("%q: got title %q and %q, expected %q and %q", test.text, chapter.Title, actual, test.title,
				test.tree)
		}
		if !strings.HasPrefix(diagnostics.String(), test.warning) || test.warning == "" && len(diagnostics) > 0 {
			t.Errorf("%q: got %q, expected %q", test.text, diagnostics, test.warning)
		}
	}
}
