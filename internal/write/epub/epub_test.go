package epub_test

import (
	"archive/zip"
	"bytes"
	"image/jpeg"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/epub"
	"rulebook/rules/custodians"
)

func compile(tb testing.TB, path string) *design.Book {
	tb.Helper()
	return buildtest.Compile(tb, path, build.Games{"custodians": custodians.Rules()}).Doc
}

func buildEPUBs(t *testing.T, path string) []write.File {
	t.Helper()
	files, diagnostics := epub.Write(compile(t, path), write.Options{})
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	return files
}

// readEntries joins the files of an EPUB that match a pattern.
func readEntries(t *testing.T, file write.File, pattern string) string {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
	if err != nil {
		t.Fatal(err)
	}
	var joined []byte
	names, _ := fs.Glob(archive, "EPUB/"+pattern)
	for _, name := range names {
		data, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Fatal(err)
		}
		joined = append(joined, data...)
	}
	return string(joined)
}

func expectContains(t *testing.T, name, actual string, expectedParts ...string) {
	t.Helper()
	for _, expected := range expectedParts {
		if !strings.Contains(actual, expected) {
			t.Errorf("%s lacks %q:\n%.3000s", name, expected, actual)
		}
	}
}

func TestEdgeCaseBook(t *testing.T) {
	files := buildEPUBs(t, "testdata/awkward")
	for pattern, expectedParts := range map[string][]string{
		"package.opf": {"<dc:title>Salt &amp; &lt;b&gt;Iron&lt;/b&gt; “Edition”</dc:title>", "<dc:language>en-GB<",
			`-60.jpg" media-type="image/jpeg" properties="cover-image"`},
		"nav.xhtml": {`<a href="text/one.xhtml">Épée &amp; &lt;script&gt;</a><ol>` + "\n" +
			`<li class="toc-2"><a href="text/one.xhtml#skipped--level">`},
		"text/one.xhtml": {
			`<a epub:type="noteref" role="doc-noteref" id="mark.1" href="#note.1">1</a>`,
			`<aside class="note" epub:type="footnote" role="doc-footnote" id="note.3">`,
			"See the screen,", ", odd,", `href="https://example.org/a%20b#c%23d"`,
			`<a href="https://example.org/a.png">remote</a>`,
			`src="../plots/1.svg"`, "<caption>Odds &lt;i&gt;</caption>", `-8.png" alt="A mark"`,
		},
		"text/two.xhtml": {"<h1>two</h1>", `href="one.xhtml#skipped--level"`},
		"plots/1.svg":    {"<svg", "Chance"},
	} {
		expectContains(t, pattern, readEntries(t, files[0], pattern), expectedParts...)
	}
	expectContains(t, files[1].Path, readEntries(t, files[1], "title.xhtml"), `<p class="subtitle">GM / screen</p>`)
}

func writeRightToLeftBook(t *testing.T) string {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"book.toml": "title = 'T'\nlang = 'he'",
		"a.md": "# קרב\n\nנזק −30 `a;`\n\n    b;\n"})
	return dir
}

func TestRightToLeftBook(t *testing.T) {
	file := buildEPUBs(t, writeRightToLeftBook(t))[0]
	expectContains(t, "the contents", readEntries(t, file, "nav.xhtml"), "<h1>תוכן העניינים</h1>")
	expectContains(t, "signs and code", readEntries(t, file, "text/a.xhtml"), "\u200e−30", `<code dir="ltr">`,
		`<pre dir="ltr">`)
	expectContains(t, "the package", readEntries(t, file, "package.opf"), `<spine page-progression-direction="rtl">`)
	expectContains(t, "a chapter", readEntries(t, file, "text/a.xhtml"), `dir="rtl"`)
	expectContains(t, "the styles", readEntries(t, file, "style.css"), "ul, ol { padding-right:",
		".right { text-align: left; }")
}

func TestCases(t *testing.T) {
	for name, expectedParts := range map[string][]string{
		"tall-row.md": {"240", "Finis"},
		"awkward-cells.md": {"<code>hit | miss</code>", "upper<br />\nlower", "<td></td><td>three</td>",
			"<td>only</td><td></td>", "<table>\n<tbody>"},
		"html-table.md": {`rowspan="2">Grade`, `colspan="2">Allowance`, "2<sup>a</sup>", "<em>Unlimited</em>"},
		"same-names": {`"2-sea.xhtml#movement-2">swimming`, `"1-land.xhtml#movement-1">running`,
			`"1-land.xhtml#movement">walking`, "Boots advised.", "Boots not advised."},
		"glyphs.md":   {"−20 × 2 ± 5 ÷ 3 → ½ ≤ ⌈7⌉ “quoted” Łódź Ωμέγα Привет", "Before 🎲 between 龍 after."},
		"cjk-bold.md": {"<strong>「成功」</strong>"},
		"long-url.md": {`789END">https://`, "modifier24"},
	} {
		expectContains(t, name, readEntries(t, buildEPUBs(t, testenv.GetCasePath(t, name))[0], "text/*"),
			expectedParts...)
	}
	for name, expected := range map[string]struct {
		tag   string
		count int
	}{"long-table.md": {"<tr>", 301}, "bom-crlf.md": {"<tr>", 3}, "wide-table.md": {"</th>", 15},
		"pictures": {"<img", 3}} {
		actual := strings.Count(readEntries(t, buildEPUBs(t, testenv.GetCasePath(t, name))[0], "text/*"), expected.tag)
		if actual != expected.count {
			t.Errorf("%s has %d of %s, expected %d", name, actual, expected.tag, expected.count)
		}
	}
}

func TestATableWiderThanAPhoneIsSetSmaller(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"words.md":  "| Proficiency | Bludgeoning | Constitution | Opportunity |\n|-|-|-|-|",
		"digits.md": "| 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |\n|-|-|-|-|-|-|-|-|",
	})
	file := buildEPUBs(t, dir)[0]
	expectContains(t, "four long words", readEntries(t, file, "text/words.xhtml"), `<div class="table-block crowded">`)
	expectContains(t, "eight digits", readEntries(t, file, "text/digits.xhtml"), `<div class="table-block">`)
}

func TestLongChapterIsSplitAtHeadings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "long.md")
	section := "## Part\n\n" + strings.Repeat("word ", 12_000) + "[^n] [last](#part-3)\n\n"
	if err := os.WriteFile(path, []byte(strings.Repeat(section, 4)+"[^n]: Shared.\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	file := buildEPUBs(t, path)[0]
	expectContains(t, "the first part", readEntries(t, file, "text/long.xhtml"), `id="part-1"`,
		`href="long_2.xhtml#part-3"`, "Shared.")
	expectContains(t, "the second part", readEntries(t, file, "text/long_2.xhtml"), `id="part-2"`, `id="part-3"`,
		"Shared.")
}

func TestCoverIsThePDFCoverPage(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"book.toml": "title = 'Tides'\npaper = 'a5'\n[look]\ncss = 'book.css'\n" +
			"[[document]]\nname = 'book'\nchapters = ['a.md']\n" +
			"[[document]]\nname = 'screen'\ntitle = 'Screen'\nlayout = 'screen'\nchapters = ['a.md']",
		"book.css": "@page cover { background: url(art.svg) center / cover }",
		"art.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0h9v9H0" ` +
			`fill="#0f0"/></svg>`,
		"a.md": "# One\n\nText.",
	})
	for _, file := range buildEPUBs(t, dir) {
		cover, err := jpeg.Decode(strings.NewReader(readEntries(t, file, "cover.jpg")))
		if err != nil {
			t.Fatal(err)
		}
		size, artPixelCount := cover.Bounds().Size(), 0
		for i := range size.X * size.Y {
			if r, g, b, _ := cover.At(i%size.X, i/size.X).RGBA(); r < 0x2000 && g > 0xe000 && b < 0x2000 {
				artPixelCount++
			}
		}
		// The title covers a little of the art.
		if share := float64(artPixelCount) / float64(size.X*size.Y); size.Y != 1600 || share < 0.5 || share > 0.999 {
			t.Errorf("the cover of %s is %v, and %.3f of it is the art", file.Path, size, share)
		}
	}
}

func TestEqualBooksGiveEqualBytes(t *testing.T) {
	for _, path := range []string{"testdata/awkward", "testdata/awkward/screen.md"} {
		if !bytes.Equal(buildEPUBs(t, path)[0].Data, buildEPUBs(t, path)[0].Data) {
			t.Errorf("two builds of %s differ", path)
		}
	}
}

func TestEPUBCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("starts Java")
	}
	java, jar := testenv.RequireProgram(t, "java"), testenv.RequireFile(t, "/usr/share/java/epubcheck.jar")
	testenv.RequireProgram(t, "javac")
	dir := t.TempDir()
	var saved []string
	save := func(t *testing.T, name string, files []write.File) {
		for _, file := range files {
			saved = append(saved, filepath.Join(dir, name+"-"+file.Path))
			if err := os.WriteFile(saved[len(saved)-1], file.Data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, path := range map[string]func(*testing.T) string{
		"awkward":    func(*testing.T) string { return "testdata/awkward" },
		"hebrew":     writeRightToLeftBook,
		"styled":     func(t *testing.T) string { return filepath.Join(testenv.GetRoot(t), "testdata", "styled") },
		"custodians": func(t *testing.T) string { return filepath.Join(testenv.GetRoot(t), "content", "custodians") },
		"cases":      func(t *testing.T) string { return testenv.GetCasePath(t, ".") },
		"corpus":     func(t *testing.T) string { return testenv.RequireShared(t, "corpus/srd52") },
	} {
		t.Run(name, func(t *testing.T) { save(t, name, buildEPUBs(t, path(t))) })
	}
	for _, name := range look.ListNames() {
		book := compile(t, filepath.Join(testenv.GetRoot(t), "testdata", "looks"))
		book.Look.Style = name
		files, diagnostics := epub.Write(book, write.Options{})
		if len(diagnostics) > 0 {
			t.Fatal(diagnostics)
		}
		save(t, string(name), files)
	}
	// Loading its schemas is most of EPUBCheck's work, so one process checks every file.
	args := append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jar, "testdata/CheckAll.java"},
		saved...)
	out, err := exec.Command(java, args...).CombinedOutput()
	clean := regexp.MustCompile(`0 fatals? / 0 errors / 0 warnings`).FindAll(out, -1)
	if err != nil || len(clean) != len(saved) {
		t.Errorf("%d of %d files are clean: %v\n%.6000s", len(clean), len(saved), err, out)
	}
}

func BenchmarkCorpus(b *testing.B) {
	book := compile(b, testenv.RequireShared(b, "corpus/srd52"))
	for b.Loop() {
		epub.Write(book, write.Options{})
	}
}

func TestLinkGoesToItsElement(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{"a.md": "[Silt](b.md#silt)", "b.md": "# B\n\n[Silt]{#silt} is mud."})
	expectContains(t, "the link", readEntries(t, buildEPUBs(t, dir)[0], "text/*"), `href="b.xhtml#silt"`, `id="silt"`)
}
