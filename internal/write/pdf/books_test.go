package pdf_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/project"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/pdf"
	"rulebook/rules/contractors"
	"rulebook/rules/custodians"
)

func compileBook(tb testing.TB, path string) *design.Book {
	tb.Helper()
	return buildtest.Compile(tb, path, build.Games{"custodians": custodians.Rules(),
		"contractors": contractors.Rules()}).Doc
}

func renderPDFs(tb testing.TB, book *design.Book, formats ...string) []write.File {
	tb.Helper()
	if len(formats) == 0 {
		formats = []string{"pdf", "printer"}
	}
	files, diagnostics := build.Builder{}.Render(&build.Book{Doc: book, Plan: &project.Book{}}, formats,
		write.Options{})
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	return append(files["pdf"], files["printer"]...)
}

// compileSRD compiles the SRD corpus with justification and hyphenation.
func compileSRD(tb testing.TB) *design.Book {
	tb.Helper()
	book := compileBook(tb, testenv.RequireShared(tb, "corpus/srd52"))
	patterns, err := os.ReadFile(testenv.RequireFile(tb, "/usr/share/hyphen/hyph_en_US.dic"))
	if err != nil {
		tb.Fatal(err)
	}
	book.GetPrint(book.Documents[0]).Justify = true
	book.GetPrint(book.Documents[0]).Hyphenation = &design.File{Data: patterns}
	return book
}

func compileBooksIn(t *testing.T, directory string) (books []*design.Book) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.Name() != "README.md" {
			books = append(books, compileBook(t, filepath.Join(directory, entry.Name())))
		}
	}
	return books
}

// compileInEveryLook returns a copy of the test book for each built-in look, named after the look.
func compileInEveryLook(t *testing.T) (books []*design.Book) {
	t.Helper()
	for _, name := range look.ListNames() {
		book := compileBook(t, filepath.Join(testenv.GetRoot(t), "testdata", "looks"))
		book.Name, book.Look.Style, book.Look.Accent = string(name), name, look.FindBuiltinAccent(name)
		books = append(books, book)
	}
	return books
}

func TestLooksAddNoTaggedText(t *testing.T) {
	testenv.MarkIntegration(t)
	// Bullets may differ, and so may the numbers of pages and chapters.
	quoted, varying := regexp.MustCompile(`(?m)^\s*(".*"|Figure)`), regexp.MustCompile(`[\s\d"•▪]`)
	firstTexts := map[string]string{}
	for _, book := range compileInEveryLook(t) {
		for _, file := range renderPDFs(t, book) {
			tags := pdf.RunProgram(t, "pdfinfo", "-struct-text", pdf.WriteFile(t, t.TempDir(), file.Path, file.Data))
			taggedText := strings.ToLower(varying.ReplaceAllString(strings.Join(quoted.FindAllString(tags, -1), ""),
				""))
			if expected, seen := firstTexts[file.Path]; !seen {
				firstTexts[file.Path] = taggedText
			} else if taggedText != expected {
				t.Errorf("%s in %s says\n%s\nand not\n%s", file.Path, book.Name, taggedText, expected)
			}
		}
	}
	if !strings.Contains(firstTexts["rulebook.pdf"], "belfryeel") {
		t.Errorf("the book says only %q", firstTexts["rulebook.pdf"])
	}
}

// veraPDF is slow to start, so one run checks every file.
func TestEveryPDFIsAccessible(t *testing.T) {
	if testing.Short() {
		t.Skip("runs veraPDF")
	}
	directory := t.TempDir()
	var paths []string
	add := func(t *testing.T, books ...*design.Book) {
		for _, book := range books {
			for _, file := range renderPDFs(t, book, "pdf") { // A printer's files are untagged.
				path := pdf.WriteFile(t, directory, book.Name+"-"+file.Path, file.Data)
				pdf.RunProgram(t, "qpdf", "--check", path)
				paths = append(paths, path)
			}
		}
	}
	t.Run("content", func(t *testing.T) { add(t, compileBooksIn(t, filepath.Join(testenv.GetRoot(t), "content"))...) })
	t.Run("dialect", func(t *testing.T) { add(t, compileBook(t, "testdata/dialect")) })
	t.Run("styled", func(t *testing.T) {
		add(t, compileBook(t, filepath.Join(testenv.GetRoot(t), "testdata", "styled")))
	})
	t.Run("looks", func(t *testing.T) { add(t, compileInEveryLook(t)...) })
	t.Run("cases", func(t *testing.T) { add(t, compileBooksIn(t, testenv.GetCasePath(t, "."))...) })
	t.Run("srd", func(t *testing.T) { add(t, compileSRD(t)) })

	untagged := compileBook(t, "testdata/dialect")
	untagged.GetPrint(untagged.Documents[0]).Tagged = false
	violations := pdf.FindViolations(t, append(paths,
		pdf.WriteFile(t, directory, "untagged.pdf", renderPDFs(t, untagged)[0].Data)))
	if violations["untagged.pdf"] == nil {
		t.Error("veraPDF passed an untagged file")
	}
	for _, path := range paths {
		for _, rule := range violations[filepath.Base(path)] {
			t.Errorf("%s: %s", filepath.Base(path), rule)
		}
	}
}

func splitWords(text string) []string {
	return strings.FieldsFunc(
		strings.ToLower(text),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	)
}

// countSourceWords counts the words in the Markdown source, so that a loss at any stage is detected. It omits only the
// caption marker.
func countSourceWords(t *testing.T, book *design.Book) (counts map[string]int, total int) {
	t.Helper()
	counts = map[string]int{}
	for _, chapter := range book.Documents[0].Chapters {
		text, err := os.ReadFile(filepath.Join(testenv.RequireShared(t, "corpus/srd52"), chapter.Path))
		if err != nil {
			t.Fatal(err)
		}
		for _, word := range splitWords(strings.ReplaceAll(string(text), "\nTable:", "\n")) {
			counts[word]++
			total++
		}
	}
	return counts, total
}

func TestSRDIsCompleteAndSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("sets the whole corpus")
	}
	book := compileSRD(t)
	data := renderPDFs(t, book)[0].Data
	const sizeFromTypst = 11_600_000
	if len(data) > sizeFromTypst/2 {
		t.Errorf("%d bytes is over half of Typst's", len(data))
	}
	if !bytes.Equal(data, renderPDFs(t, book)[0].Data) {
		t.Error("a second build gives other bytes")
	}
	remaining, total := countSourceWords(t, book)
	found := 0
	for _, word := range splitWords(pdf.ExtractText(t, pdf.WriteFile(t, t.TempDir(), "srd.pdf", data))) {
		if remaining[word] > 0 {
			remaining[word]--
			found++
		}
	}
	fraction := float64(found) / float64(total)
	if t.Logf("pdftotext finds %d of %d words (%.3f%%)", found, total, 100*fraction); fraction < 0.999 {
		t.Error("the fraction is below 99.9%")
	}
}

func TestPrintVersions(t *testing.T) {
	book := compileBook(t, "testdata/dialect")
	var names []string
	directory := t.TempDir()
	for _, file := range renderPDFs(t, book) {
		names = append(names, file.Path)
		pdf.WriteFile(t, directory, file.Path, file.Data)
	}
	if actual, expected := strings.Join(names, " "),
		"rulebook.pdf rulebook-booklet.pdf rulebook-ink-saver.pdf"; actual != expected {
		t.Fatalf("got %s, expected %s", actual, expected)
	}
	colorPath, inkSaverPath := filepath.Join(directory, names[0]), filepath.Join(directory, names[2])
	if pdf.ExtractText(t, colorPath) != pdf.ExtractText(t, inkSaverPath) {
		t.Error("the ink-saving version reads differently")
	}
	if !hasColor(t, colorPath) || hasColor(t, inkSaverPath) {
		t.Error("only the default version should have color")
	}
}

func hasColor(t *testing.T, path string) bool {
	t.Helper()
	for page := range strings.SplitSeq(pdf.RunProgram(t, "pdftoppm", "-r", "30", path), "P6\n") {
		_, pixels, _ := strings.Cut(page, "\n255\n")
		for i := 0; i+2 < len(pixels); i += 3 {
			if pixels[i] != pixels[i+1] || pixels[i] != pixels[i+2] {
				return true
			}
		}
	}
	return false
}

func BenchmarkSRD(b *testing.B) {
	book := compileSRD(b)
	b.ReportAllocs()
	for b.Loop() {
		renderPDFs(b, book)
	}
}
