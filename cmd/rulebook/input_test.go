package main

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/testenv"
)

var cafeFiles = map[string]string{
	"book.toml": "title = \"Café\"\nrules = \"règles.mjs\"\n\n[[document]]\nname = \"menu\"\nchapters = [\"le " +
		"début.md\"]\n",
	"règles.mjs":    "export const crème = (n) => `${n}\ncafés`;\n",
	"data/prix.csv": "Nom,Prix\nThé,2\n",
	"table.tmpl": "{{ define \"prix\" -}}\n| Nom | Prix |\n|---|---|\n{{ range data.prix }}| {{ .Nom }} | {{ " +
		".Prix }} |\n{{ end }}{{ end }}\n",
	"le début.md": "# Déjà vu\n\n{{ crème 3 }}, [encore](le%20début.md#déjà-vu).\n\n```\ndeux\nlignes\n```\n\n{{ " +
		"template \"prix\" }}\n",
}

func TestEncodingsAndLineEndingsGiveEqualOutput(t *testing.T) {
	t.Parallel()
	saved := func(t *testing.T, name, content func(string) string) string {
		directory := filepath.Join(t.TempDir(), name("mon café"))
		for path, text := range cafeFiles {
			testenv.WriteFiles(t, directory, map[string]string{name(path): content(text)})
		}
		return filepath.Join(filepath.Dir(buildBook(t, directory, allFormats)), "mon café")
	}
	identity := func(s string) string { return s }
	clean := saved(t, identity, identity)
	if actual := readFile(t, clean, "menu.md"); !strings.Contains(actual, "3 cafés, [encore](#déjà-vu)") ||
		!strings.Contains(actual, "Thé") {
		t.Fatalf("got %s", actual)
	}
	utf16 := func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return s
	}
	for variant, change := range map[string][2]func(string) string{
		"BOM":              {identity, func(s string) string { return "\uFEFF" + s }},
		"CRLF":             {identity, strings.NewReplacer("\n", "\r\n").Replace},
		"no final newline": {identity, strings.TrimSpace},
		"UTF-16":           {identity, utf16},
		"decomposed text":  {identity, norm.NFD.String},
		"decomposed names": {norm.NFD.String, identity},
		"upper-case types": {
			strings.NewReplacer(".md", ".MD", ".csv", ".CSV", ".tmpl", ".TMPL", "book.", "Book.").Replace, identity,
		},
	} {
		t.Run(variant, func(t *testing.T) { assertEqualTrees(t, saved(t, change[0], change[1]), clean) })
	}
}

func TestEveryCaseBuildsInEveryFormat(t *testing.T) {
	t.Parallel()
	directory := testenv.GetCasePath(t, ".")
	cases, err := os.ReadDir(directory)
	must(t, err)
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			out := buildBook(t, filepath.Join(directory, c.Name()), allFormats)
			for _, name := range []string{
				"rulebook.md", "index.html", "rulebook.pdf", "rulebook.epub", "foundry/module.json",
			} {
				if readFile(t, out, name) == "" {
					t.Errorf("%s is empty", name)
				}
			}
		})
	}
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	const markup = `</title></script><img src=x onerror=y>(\`
	directory := filepath.Join(t.TempDir(), "book")
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": "title = '" + markup + "'\nauthor = '" + markup + "'\ndescription = '" + markup +
			"'\nrules = 'r.mjs'\n",
		"r.mjs": "export const v = (s) => s + 1;\n",
		"a.md": "{{ $m := v `" + markup +
			"` }}# {{ $m }}\n\nValue {{ $m }} <dfn>{{ $m }}</dfn> ![{{ $m }}](https://example.org/a.png) `{{ $m " +
			"}}`\n\n" +
			"Table: {{ $m }}\n\n| d4 | {{ $m }} |\n|---|---|\n| 1–2 | {{ $m }} |\n| 3–4 | a |\n",
	})
	out := buildBook(t, directory, allFormats)
	pages := readTree(t, out)
	epub, err := zip.OpenReader(filepath.Join(out, "rulebook.epub"))
	must(t, err)
	defer epub.Close()
	for _, file := range epub.File {
		data, err := fs.ReadFile(epub, file.Name)
		must(t, err)
		pages["epub/"+file.Name] = string(data)
	}
	escapedCount := 0
	for name, page := range pages {
		if ext := filepath.Ext(name); strings.HasSuffix(ext, "html") || ext == ".opf" || ext == ".svg" {
			if escapedCount += strings.Count(page, "&lt;img src=x"); strings.Contains(page, "<img src=x") {
				t.Errorf("%s holds the markup unescaped", name)
			}
		}
	}
	if escapedCount == 0 || !strings.Contains(extractPDFText(t, out, "rulebook.pdf"), "Value "+markup+"1") {
		t.Errorf("the text was lost: %d pages show it", escapedCount)
	}
}
