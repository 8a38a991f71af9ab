package build_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/md"
)

const importingDirectory = "../../../testdata/importing/"

var updateImports = flag.Bool("update-imports", false, "rewrite the results in testdata")

// renderFiles returns the files of some formats, by path.
func renderFiles(t *testing.T, book *build.Book, formats ...string) map[string]string {
	t.Helper()
	byFormat, diagnostics := build.Builder{}.Render(book, formats, write.Options{})
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	files := map[string]string{}
	for _, format := range formats {
		for _, file := range byFormat[format] {
			data, err := file.Content()
			if err != nil {
				t.Fatal(err)
			}
			files[file.Path] = string(data)
		}
	}
	return files
}

func TestImportedText(t *testing.T) {
	tests := map[string][]string{
		"times-asterisk": {"2d6*10 silver and 1d4*100 copper", "STR*5 kg, or drag STR*10"},
		"fill-in-blanks": {"Name: __________ Calling: __________", "Luck: ___/___ Coin: (____)",
			"I owe ______, and ______ owes me."},
		"list-numbers": {`"1">Crows`, `"2">Fog`, `"5">Bells`, `"6">A comet`,
			`"3">Smoke`, `"2">Flame`, `"1">Collapse`},
		"lettered-lists": {"<ol type=\"a\">\n<li>Move</li>\n<li>Strike</li>\n<li>Hide</li>",
			"<ol type=\"A\">\n<li>Rest</li>\n<li>Flee</li>"},
		"stat-lines":         {"12<br />", "9 (2d8)<br />", "40 ft."},
		"readme-first":       {"[Welcome]", "[Combat]", "[Magic]", "[Fire spells]"},
		"summary-order":      {"[Start here]", "[Heroes]", "[Battles]"},
		"front-matter-order": {"[Start here]", "[Heroes]", "[Battles]"},
		"obsidian-callouts":  {`title">Lower case<`, `title">A fight<`, `title">Info<`, `title">Folded<`},
		"admonitions":        {`title">Optional rule<`, "<strong>halves</strong>", `title">Warning<`},
		"homebrewery": {`<div class="statblock">`,
			"<strong>Armour</strong> 12<br />\n<strong>Speed</strong> 40 ft.</p>",
			"</table>\n</div>\n<div class=\"page-break\">"},
		"page-break": {"First", "page-break", "Second", "page-break", "Third"},
		"word-pandoc": {"<u>full day</u>", "km<sup>2</sup>", "H<sub>2</sub>O",
			">d6</th>", ">4-6</td><td>Rain</td>", "Camp"},
		"maths": {`<code>\lfloor \frac{s - 10}{2} \rfloor</code>`, "costs $5 and a rope $10.",
			`P = \bar{d}_{1} + \bar{d}_{2} \, \{x\}`},
		"blank-header": {"<thead>", ">d40</th>", ">Quirk</th>"},
	}
	for name, expected := range tests {
		book, diagnostics := build.Builder{}.Compile(importingDirectory + name)
		if warns := name == "maths"; book == nil || strings.Contains(diagnostics.String(), "not typeset") != warns ||
			len(diagnostics) > 0 != warns {
			t.Errorf("%s: %v", name, diagnostics)
			continue
		}
		actual := ""
		for _, chapter := range book.Doc.Documents[0].Chapters {
			actual += "[" + chapter.Title + "]\n" + mdtest.FormatTree(chapter)
		}
		rest := actual
		for _, expected := range expected {
			var found bool
			if _, rest, found = strings.Cut(rest, expected); !found {
				t.Errorf("%s lacks %q, or has it out of order:\n%s", name, expected, actual)
				break
			}
		}
		if strings.Contains(actual, "[Summary]") {
			t.Errorf("%s has a chapter of its summary", name)
		}
	}
}

func TestImportedSites(t *testing.T) {
	tests := map[string][]string{
		"times-asterisk": {`data-dice="2d6×10">2d6\*10<`, `data-dice="1d4×100">1d4\*100<`},
		"obsidian-links": {`href="combat.html">Combat<`, `href="combat.html#cover">taking cover<`,
			`href="combat.html">Fighting<`, `<img [^>]*width="200"`},
		"vault-picture": {`<img src="images/map-`},
		"word-pandoc":   {`<img [^>]*width:144pt`},
		"handout-link":  {`href="handouts/sheet-\w+\.pdf"`, `href="handouts/map-\w+\.png"`},
	}
	for name, expected := range tests {
		files, pages := renderFiles(t, buildtest.Compile(t, importingDirectory+name, nil), "html"), ""
		for path, text := range files {
			if strings.HasSuffix(path, ".html") {
				pages += text
			}
		}
		for _, expected := range expected {
			if !regexp.MustCompile(expected).MatchString(pages) {
				t.Errorf("the site of %s lacks %s", name, expected)
			}
		}
		for _, m := range regexp.MustCompile(`href="(handouts/[^"]*)"`).FindAllStringSubmatch(pages, -1) {
			if files[m[1]] == "" {
				t.Errorf("%s is linked but not published", m[1])
			}
		}
	}
}

func TestDraftsAndCommentsAreNeverPublished(t *testing.T) {
	for _, name := range []string{"draft", "obsidian-comments"} {
		for path, text := range renderFiles(t, buildtest.Compile(t, importingDirectory+name, nil), "md", "html") {
			if strings.Contains(strings.ToLower(text), "spoiler") {
				t.Errorf("%s: %s has the spoiler", name, path)
			}
		}
	}
}

func TestAMergeConflictIsRejected(t *testing.T) {
	if book, diagnostics := (build.Builder{}).Compile(importingDirectory + "conflict-chapter"); book != nil ||
		!strings.Contains(diagnostics.String(), "c.md:3:1: this marks a merge conflict") {
		t.Errorf("got %v", diagnostics)
	}
}

// TestOtherToolsDirectories builds each archive in testdata. Its last file is the result: the Markdown, and then the
// diagnostics. One named *.png is an image.
func TestOtherToolsDirectories(t *testing.T) {
	image, err := os.ReadFile(importingDirectory + "vault-picture/art/map.png")
	paths, _ := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no archives or no image", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		dir, files, last := filepath.Join(t.TempDir(), "game"), map[string]string{}, len(archive.Files)-1
		for _, file := range archive.Files[:last] {
			if files[file.Name] = string(file.Data); strings.HasSuffix(file.Name, ".png") {
				files[file.Name] = string(image)
			}
		}
		testenv.WriteFiles(t, dir, files)
		book, diagnostics := build.Builder{}.Compile(dir)
		actual := strings.ReplaceAll(diagnostics.String(), filepath.ToSlash(dir)+"/", "")
		if book != nil {
			actual = string(md.RenderDocument(book.Doc, book.Doc.Documents[0])) + actual
		}
		if strings.Contains(actual, "SPOILER") {
			t.Errorf("%s publishes a spoiler", path)
		}
		if *updateImports {
			archive.Files[last].Data = []byte(actual)
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if expected := string(archive.Files[last].Data); strings.TrimSpace(actual) != strings.TrimSpace(
			expected) {
			t.Errorf("%s gave\n%s\nwant\n%s", path, actual, expected)
		}
	}
}

func TestShortNotesRunOn(t *testing.T) {
	for count, expected := range map[int][]string{10: nil, 100: {"notes/beasts/0.md", "notes/spells/1.md"}} {
		dir, files := t.TempDir(), map[string]string{}
		for i := range count {
			files["notes/"+[]string{"beasts", "spells"}[i%2]+"/"+strconv.Itoa(i)+".md"] = "# Note\n\nShort.\n"
		}
		testenv.WriteFiles(t, dir, files)
		var startPages []string
		for _, chapter := range buildtest.Compile(t, dir, nil).Doc.Documents[0].Chapters {
			if !chapter.Has(doc.ClassRunOn) {
				startPages = append(startPages, chapter.Path)
			}
		}
		if expected == nil && len(startPages) != count || expected != nil && !slices.Equal(startPages, expected) {
			t.Errorf("of %d notes, these start a page: %v", count, startPages)
		}
	}
}

func TestFrontMatterIsCheckedAfterExpansion(t *testing.T) {
	for frontMatter, expected := range map[string]string{
		"draft: {{ eq 1 1 }}": "",
		"title: [broken":      "b.md:2:1: this front matter is invalid YAML",
		"draft: {{ 12 }}":     "draft must be true or false",
	} {
		directory := t.TempDir()
		testenv.WriteFiles(t, directory, map[string]string{
			"book.toml": "title = 'T'", "a.md": "# A\n", "b.md": "---\n" + frontMatter + "\n---\n# B\n",
		})
		book, diagnostics := build.Builder{}.Compile(directory)
		if !strings.Contains(diagnostics.String(), expected) || (book == nil) != (expected != "") {
			t.Errorf("%s: got %v, expected %q", frontMatter, diagnostics, expected)
		} else if book != nil && len(book.Doc.Documents[0].Chapters) != 1 {
			t.Errorf("%s: the draft is a chapter", frontMatter)
		}
	}
}
