package md_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/md"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata")

// renderBook returns the Markdown of the book at path, by file name.
func renderBook(t *testing.T, path string) map[string]string {
	t.Helper()
	book := buildtest.Compile(t, path, nil)
	files, _ := md.Write(book.Doc, write.Options{})
	byName := map[string]string{}
	for _, file := range files {
		byName[file.Path] = string(file.Data)
	}
	return byName
}

func TestBook(t *testing.T) {
	const path = "testdata/book.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	files := renderBook(t, dir)
	for i, file := range archive.Files {
		name, expectedFiles := strings.CutPrefix(file.Name, "want/")
		if expectedFiles && *update {
			archive.Files[i].Data = []byte(files[name])
		} else if expectedFiles && files[name] != string(file.Data) {
			t.Error(udiff.Unified(file.Name, name, string(file.Data), files[name]))
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// The round trip shows that no case loses anything. These also need the book around them, or a certain form.
func TestCases(t *testing.T) {
	tests := map[string][]string{
		"awkward-cells.md": {"`hit \\| miss`", "upper<br>lower", "|                | three |",
			"| only           |       |", "|          |       |\n|----------|"},
		"html-table.md": {`<th rowspan="2">Grade</th><th colspan="2">Allowance</th>`, "2<sup>a</sup>",
			`<td colspan="2"><em>Unlimited</em></td>`},
		"same-names": {
			"Walk.[^1] See [swimming](#movement-2) and [running](#movement-1).", "[^1]: Boots advised.",
			"Swim.[^2] See [walking](#movement).", "[^2]: Boots not advised.",
		},
		"glyphs.md":   {"−20 × 2 ± 5 ÷ 3 → ½ ≤ ⌈7⌉ “quoted” Łódź Ωμέγα Привет", "Before 🎲 between 龍 after."},
		"cjk-bold.md": {"<strong>「成功」</strong>は"}, // GitHub would show the asterisks.
		"long-url.md": {"<https://example.org/registry/", "789END> for more."},
		//nolint:misspell // It is a file's name.
		"pictures": {"![Interlaced](images/interlaced-", "![Sixteen bits](images/deep-colour-",
			"![A PNG named as a JPEG](images/misnamed-"},
	}
	for name, expectedParts := range tests {
		actual := renderBook(t, testenv.GetCasePath(t, name))["rulebook.md"]
		for _, expected := range expectedParts {
			if !strings.Contains(actual, expected) {
				t.Errorf("%s lacks %q:\n%s", name, expected, actual)
			}
		}
	}
	actual := renderBook(t, testenv.GetCasePath(t, "bom-crlf.md"))["rulebook.md"]
	if !strings.HasPrefix(actual, "# ") || strings.ContainsAny(actual, "\r\uFEFF") ||
		strings.Count(actual, "\n|") != 4 {
		t.Errorf("bom-crlf.md should give a heading and a table of two rows:\n%s", actual)
	}
}

func BenchmarkCorpus(b *testing.B) {
	book := buildtest.Compile(b, testenv.RequireShared(b, "corpus/srd52"), nil)
	b.ReportAllocs()
	for b.Loop() {
		md.RenderDocument(book.Doc, book.Doc.Documents[0])
	}
}
