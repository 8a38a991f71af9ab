package link

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/source"
)

// newDocument parses chapters, which alternates paths and Markdown.
func newDocument(name string, chapters ...string) *doc.Document {
	d := &doc.Document{Name: name, Title: name}
	for pair := range slices.Chunk(chapters, 2) {
		chapter, _ := markdown.Parse(source.NewVerbatim(&source.File{Name: pair[0], Text: pair[1] + "\n"}),
			markdown.Options{})
		chapter.Path = pair[0]
		d.Chapters = append(d.Chapters, chapter)
	}
	return d
}

func encodeOnePixelPNG(t *testing.T) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// resolveDocuments resolves documents in a project that contains art/dot.png, and has outside.png in its parent
// directory.
func resolveDocuments(t *testing.T, documents ...*doc.Document) diag.List {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range []string{"book/art/dot.png", "outside.png"} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, encodeOnePixelPNG(t), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	root, err := source.OpenRoot("book")
	if err != nil {
		t.Fatal(err)
	}
	return Resolve(&doc.Book{Documents: documents}, Files{Root: root, Dir: "book"})
}

func collectInlines[T doc.Inline](chapter *doc.Chapter) (found []T) {
	for inline := range chapter.AllInlines() {
		if n, ok := inline.(T); ok {
			found = append(found, n)
		}
	}
	return found
}

func TestLinksAreResolved(t *testing.T) {
	tests := map[string]string{
		"#here":                      "book rules/from.md #here",
		"#top":                       "book rules/from.md",
		"combat.md":                  "book rules/combat.md",
		"./combat.md?x=1#range":      "book rules/combat.md #range",
		"Combat.MD#RANGE-1":          "book rules/combat.md #range-1",
		"combat.html#far":            "book rules/combat.md #long-shots",
		"/rules/combat#hit----miss":  "book rules/combat.md #hit--miss",
		"combat.md#old":              "book rules/combat.md #hit--miss",
		"combat.md#inside":           "book rules/combat.md #range-1",
		"../E%CC%81pe%CC%81e%20x.md": "book Épée x.md",
		"#e\u0301tude":               "book Épée x.md #étude",
		"../lore/":                   "book lore/README.md",
		"../both.md":                 "book both.md",
		"../screen.md#range":         "screen screen.md #range",
		"https://example.org/a.md#b": "outward",
		"#range": "broken-anchor: #range is in both rules/combat.md and Épée x.md; put the " +
			"chapter's file before the #",
		"combat.md#rnage": `broken-anchor: broken link: rules/combat.md has no heading #rnage; did you ` +
			`mean "range"?`,
		"":               "broken-link: broken link: it has no target",
		"combat.md#here": "broken-anchor: broken link: rules/combat.md has no heading #here",
		"combta.md": `broken-link: broken link: there is no chapter combta.md; did you mean ` +
			`"combat.md"?`,
		"screen.md": "screen screen.md",
		"lore/screen.md": `broken-link: broken link: there is no chapter lore/screen.md; did you mean ` +
			`"../screen.md"?`,
		"../art": "unpublished-link: ../art is not a chapter of this book, so it is not " +
			"published and only the link's text is kept",
	}
	for url, expected := range tests {
		book := newDocument("book",
			"rules/from.md", "# Here\n\n[a]("+url+")",
			"rules/combat.md",
			"# Range\n# Range\n\nText <a name=inside></a> more.\n\n# Long shots {#far}\n<a id=old></a>\n\n# Hit "+
				"-- miss",
			"Épée x.md", "# Étude\n# Range", "lore/README.md", "Lore", "both.md", "Both")
		diagnostics := resolveDocuments(t, newDocument("screen", "screen.md", "# Range", "both.md", "Both"), book)
		link, actual := collectInlines[*doc.Link](book.Chapters[0])[0], "outward"
		if target := link.Target; target != nil {
			if actual = target.Document.Name + " " + target.Chapter.Path; target.Heading != nil {
				actual += " #" + target.Heading.DocumentID
			}
		}
		for _, diagnostic := range diagnostics {
			actual = diagnostic.Code + ": " + diagnostic.Message
		}
		if actual != expected || link.Broken != (len(diagnostics) == 1) {
			t.Errorf("%s: got %q (broken: %v), expected %q", url, actual, link.Broken, expected)
		}
	}
}

func TestSlugsTitlesAndDocumentIDs(t *testing.T) {
	d := newDocument("Range", "index.md", "Text", "Aux.md", "# Range\n# ?", "a/b.md", "# Range 1", "a-b.md",
		"# Section", "Épée's.MD", "", "Бой.md", "")
	resolveDocuments(t, d)
	var actual []string
	for _, chapter := range d.Chapters {
		actual = append(actual, chapter.Slug+"="+chapter.Title)
		for _, block := range chapter.Blocks {
			if heading, ok := block.(*doc.Heading); ok {
				actual = append(actual, "#"+heading.DocumentID)
			}
		}
	}
	const expected = "index=index aux-1=Range #range-1 #section-1 a-b=Range 1 #range-1-1 a-b-1=Section #section " +
		"epees=Épée's chapter-"
	if joined := strings.Join(actual, " "); !strings.HasPrefix(joined, expected) {
		t.Errorf("got %q, expected it to start %q", joined, expected)
	}
}

func TestEmptyChaptersAreReported(t *testing.T) {
	d := newDocument("book", "a.md", "", "b.md", "---\ntitle: B\n---\n<!-- to do -->", "c.md", "# C")
	const warning = ":1:1: warning: this chapter has nothing to print; give it some text, or leave it out of the book\n"
	if actual, expected := resolveDocuments(t, d).String(), "a.md"+warning+"b.md"+warning; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestImagesAreLoaded(t *testing.T) {
	embedded := "data:image/png;base64," + base64.StdEncoding.EncodeToString(encodeOnePixelPNG(t))
	d := newDocument("book", "rules/a.md", "![](../art/dot.png) ![](/Art/DOT.png#small) ![]("+embedded+")")
	diagnostics := resolveDocuments(t, d)
	images := collectInlines[*doc.Image](d.Chapters[0])
	isUnloaded := func(image *doc.Image) bool { return image.Asset == nil }
	if len(diagnostics) > 0 || slices.ContainsFunc(images, isUnloaded) || images[0].Asset != images[1].Asset {
		t.Errorf("expected three images, the first two sharing an asset; got %v", diagnostics)
	}
	for url, expected := range map[string]string{
		"art/dto.png":               `book/art/dto.png does not exist; did you mean "dot.png"?`,
		"../outside.png":            "outside.png leads outside the project",
		"file:///outside.png":       "file:///outside.png leads outside the project",
		"":                          "this image names no file",
		"data:image/png;base64,*":   "this embedded picture is not valid base64",
		"https://example.org/a.png": "warning: https://example.org/a.png is never fetched",
	} {
		if actual := resolveDocuments(t, newDocument("book", "a.md",
			fmt.Sprintf("A ![](%s)", url))).String(); !strings.HasPrefix(actual, "a.md:1:3: "+expected) {
			t.Errorf("%s: got %q, expected %q", url, actual, expected)
		}
	}
}
