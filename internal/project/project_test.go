package project

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/project/design"
)

// enterProject changes to a new directory with the files in names, each containing config. A name with "->" is a
// symlink.
func enterProject(t *testing.T, config string, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		name, target, isLink := strings.Cut(name, " -> ")
		err := os.MkdirAll(filepath.Dir(name), 0o777)
		if err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(config), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func loadBook(t *testing.T, path string) *Book {
	t.Helper()
	book, diagnostics := Load(path)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return book
}

func expectChapters(t *testing.T, d Document, expected ...string) {
	t.Helper()
	var actual []string
	for _, chapter := range d.Chapters {
		actual = append(actual, chapter.Path)
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestChaptersAreInNaturalOrder(t *testing.T) {
	enterProject(t, "", "n/10 end.md", "n/2-Cafe\u0301.MD", "n/03/b.markdown", "n/03/A.md", "n/03.md",
		"n/03/loop -> ..",
		"n/.git/x.md", "n/._2.md", "n/out/x.md", "n/golden/x.md", "n/node_modules/x.md",
		"n/site/n/.rulebook/files.json", "n/site/n/x.md", "n/x.txt")
	expectChapters(t, loadBook(t, "n").Documents[0], "2-Café.MD", "03.md", "03/A.md", "03/b.markdown", "10 end.md")
}

func TestNestedDirectoriesMayHaveReservedNames(t *testing.T) {
	enterProject(t, "", "n/dragons/Golden/adult.md", "n/in/out/side.md", "n/Golden/n/rulebook.md",
		"n/game/golden/game/rulebook.md", "n/game/golden/game/rulebook.figures", "content/g/golden/age.md")
	expectChapters(t, loadBook(t, "n").Documents[0], "dragons/Golden/adult.md", "in/out/side.md")
	expectChapters(t, loadBook(t, filepath.Join("content", "g")).Documents[0], "golden/age.md")
}

func TestChapterPatterns(t *testing.T) {
	enterProject(t, `title = "T"
[[document]]
name = "a"
chapters = ["INTRO.md", 'rules\*.md', "intro.md", "../common.md"]
[[document]]
name = "b"
chapters = ["**/deep.md", "rules"]
`, "content/g/Book.toml", "content/g/intro.md", "content/g/rules/10.markdown", "content/g/rules/9.MD",
		"content/g/rules/x/deep.md", "content/common.md",
		"templates/g/a.tmpl", "content/g/b.tmpl", "templates/other/c.tmpl")
	book := loadBook(t, filepath.Join("content", "g"))
	expectChapters(t, book.Documents[0], "intro.md", "rules/9.MD", "rules/10.markdown", "../common.md")
	expectChapters(t, book.Documents[1], "rules/x/deep.md", "rules/9.MD", "rules/10.markdown")
	if expected := []string{"templates/g/a.tmpl", "content/g/b.tmpl"}; !slices.Equal(book.Templates, expected) ||
		book.GoldenDir() != "golden/g" {
		t.Errorf("templates %q, goldens %s", book.Templates, book.GoldenDir())
	}
}

func TestFindBooks(t *testing.T) {
	enterProject(t, "", "README.md", "content/b/book.toml", "content/a/notes.md", "content/pictures/x.png",
		"content/pictures/._x.md",
		"content/tools/node_modules/x/README.md", "notes/one.md", "notes/content/x/two.md")
	for args, expected := range map[string]string{
		"": "content/a content/b", ".": "content/a content/b", "content": "content/a content/b",
		"content/b/book.toml content/b/": "content/b", "notes README.md": "notes README.md",
	} {
		if actual, err := FindBooks(strings.Fields(args)); err != nil || strings.Join(actual, " ") != expected {
			t.Errorf("%q: got %q, %v", args, actual, err)
		}
	}
}

func TestDocumentsInheritPageSettings(t *testing.T) {
	enterProject(t, `title = "T"
paper = "Half-Letter"
justify = true
margin = { inner = "1in" }
[[document]]
name = "book"
[[document]]
name = "screen"
layout = "screen"
paper = "210 × 297 mm"
panels = 2
`, "book.toml", "a.md")
	book := loadBook(t, ".")
	documents := book.Documents
	if p := book.Design.GetPrint(&documents[0].Meta); p.Width != 396 || p.Height != 612 || p.Columns != 1 ||
		!p.Justify || p.Margins.Inner != 72 || documents[0].Stamp {
		t.Errorf("book: %+v", p)
	}
	if p := book.Design.GetPrint(&documents[1].Meta); math.Abs(p.Width-297*design.Millimeter) > 1e-9 ||
		p.Columns != 3 || p.Justify || p.Panels != 2 || !documents[1].Stamp {
		t.Errorf("screen: %+v", p)
	}
}

func TestConfigErrors(t *testing.T) {
	const title, document = "title = \"T\"\n", "title = \"T\"\n[[document]]\nname = \"a\"\n"
	for config, expected := range map[string]string{
		"":                          "1:1: book.toml needs a title",
		`title = " "`:               "1:1: book.toml needs a title",
		title + "  colums = 2":      `2:3: unknown key "colums"; did you mean "columns"?`,
		title + "[look]\nacent = 1": `3:1: unknown key "acent"; did you mean "accent"?`,
		title + "css = 'a.css'":     `2:1: unknown key "css" here; it belongs in the [look] section`,
		title + "panels = 2":        `2:1: unknown key "panels" here; it belongs in a [[document]] section`,
		document +
			"accent = 1": `4:1: unknown key "accent" here; it belongs in the [look] section`,
		title + "[[documents]]":                           `2:3: unknown key "documents"; did you mean "document"?`,
		title + "[document]":                              "2:2: document must be written [[document]]",
		document + "rules = \"x\"":                        `4:1: unknown key "rules" here; it belongs at the top`,
		title + "margin = { left = 1 }":                   `2:12: unknown key "left"`,
		"title = “T”":                                     "1:9: curly quotes",
		title + title:                                     "2:1: key title is already defined",
		title + "columns = 4":                             "2:1: columns must be from 1 to 3, not 4",
		title + "justify = \"yes\"":                       "2:1: justify must be true or false",
		title + "paper = \"quarto\"":                      `2:1: paper must be "a4"`,
		title + "margin = 18":                             "2:1: margin must be a length with its unit",
		title + "margin = \"100mm\"":                      "2:1: this paper, margin and number of columns leave",
		title + "paper = \"200x70mm\"\nfont_size = 14":    "3:1: this paper, margin and number of columns leave",
		"title = My Game # for now":                       `text goes in quotes, as in title = "My Game"`,
		title + "look.accent = #fff":                      `text goes in quotes, as in look.accent = "#fff"`,
		title + "margin = 18mm":                           `text goes in quotes, as in margin = "18mm"`,
		title + "justify = True":                          "2:11: write true or false",
		title + "columns = 1\ncolumns = 2":                "3:1: key columns is already defined",
		"title: T":                                        `1:6: a key is followed by "="`,
		"title =\u00a0'T'":                                "1:8: this is a no-break space",
		title + `cover = "art\cover.png"`:                 "write a path with forward slashes",
		title + `look.body = "art\title.ttf"`:             "art/title.ttf does not exist",
		title + "lang = \"British\"":                      "2:1: lang must be a language tag",
		title + "look.accent = \"red\"":                   "2:6: accent must be a color",
		title + "look.body = \"gone.ttf\"":                "2:6: gone.ttf does not exist",
		title + "hyphenation = \"../x.dic\"":              "2:1: ../x.dic does not exist",
		document + "panels = 2":                           `4:1: panels needs layout = "screen"`,
		document + "chapters = [\n \"a.md\",\n \"b.md\"]": `6:2: no chapter matches "b.md"; did you mean "a.md"?`,
		document + "chapters = [\"../*.md\"]":             "leads outside the project",
		document +
			"[[document]]\nname = \"A\"": `5:1: the name "A" would give the same files as the document ` +
			`"a" on line 2`,
		document + "[[document]]\nname = \"a-booklet\"": "5:1: the name \"a-booklet\" would give the same files",
		title + "[[document]]\nname = \"../up\"":        `3:1: the name "../up" cannot be a file's name`,
		title + "[[document]]\nname = \"Index\"":        `3:1: the name "Index" is reserved`,
	} {
		t.Run("", func(t *testing.T) {
			enterProject(t, config, "book.toml", "a.md")
			if _, diagnostics := Load("."); !diagnostics.HasErrors() ||
				!strings.Contains(diagnostics[0].Error(), expected) {
				t.Errorf("%s\n got %v\nwant %s", config, diagnostics, expected)
			}
		})
	}
}
