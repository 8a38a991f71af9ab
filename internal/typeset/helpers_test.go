package typeset_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
)

type files = map[string]string

// openBook compiles a book, and returns its first document and a press for it.
func openBook(t *testing.T, book files) (*typeset.Typesetter, *doc.Document) {
	t.Helper()
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", book)
	return openBookAt(t, ".")
}

func openBookAt(t *testing.T, dir string) (*typeset.Typesetter, *doc.Document) {
	t.Helper()
	book, diagnostics := build.Builder{}.Compile(dir)
	expectNoError(t, diagnostics)
	typesetter, diagnostics := typeset.New(book.Doc)
	expectNoError(t, diagnostics)
	return typesetter, book.Doc.Documents[0]
}

func layoutPages(t *testing.T, typesetter *typeset.Typesetter, document *doc.Document) *frame.Document {
	t.Helper()
	pages, diagnostics := typesetter.LayoutPages(document, false)
	expectNoError(t, diagnostics)
	return pages
}

func expectNoError(t *testing.T, diagnostics diag.List) {
	t.Helper()
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
}

// listTexts returns a page's runs, with those inside groups that do not move them.
func listTexts(items []frame.Item) (all []frame.Text) {
	for _, item := range items {
		switch item := item.(type) {
		case frame.Text:
			all = append(all, item)
		case frame.Group:
			all = append(all, listTexts(item.Items)...)
		}
	}
	return all
}

func joinWords(page *frame.Page) string {
	var all []string
	for _, text := range listTexts(page.Items) {
		all = append(all, strings.Fields(text.Text)...)
	}
	return strings.Join(all, " ")
}

func findText(t *testing.T, page *frame.Page, start string) frame.Text {
	t.Helper()
	for _, text := range listTexts(page.Items) {
		if strings.HasPrefix(text.Text, start) {
			return text
		}
	}
	t.Fatalf("%q is not on the page, which has %q", start, joinWords(page))
	return frame.Text{}
}

func areClose(a, b float64) bool { return math.Abs(a-b) < 0.01 }

func prose(paragraphs int) string {
	return strings.Repeat(strings.Repeat("Complete the form in ink and keep the copy. ", 7)+"\n\n", paragraphs)
}

func encodeImage(t *testing.T, width, height int) string {
	t.Helper()
	var b bytes.Buffer
	if err := png.Encode(&b, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return b.String()
}
