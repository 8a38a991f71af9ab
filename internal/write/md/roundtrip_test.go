package md

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

func parse(text string) *doc.Chapter {
	file, _ := source.Decode("in.md", []byte(text))
	if file == nil {
		return &doc.Chapter{}
	}
	chapter, _ := markdown.Parse(source.NewVerbatim(file), markdown.Options{})
	return chapter
}

// rewrite returns a chapter's Markdown, without the title that a document adds.
func rewrite(chapter *doc.Chapter) string {
	titled := *chapter
	titled.Blocks = slices.Concat([]doc.Block{&doc.Heading{Level: 1, Inlines: newTextInlines("T")}}, chapter.Blocks)
	text := RenderDocument(design.NewDefault(&doc.Book{Title: "T"}),
		&doc.Document{Title: "T", Chapters: []*doc.Chapter{&titled}})
	return strings.TrimPrefix(strings.TrimPrefix(string(text), "# T\n"), "\n")
}

var (
	spaces      = regexp.MustCompile(`[ \t\n]+`)
	blankLine   = regexp.MustCompile(`(?m)(^|>)[ \t]+$`)
	codeOrProse = regexp.MustCompile(`(?s)<pre>.*?</pre>|[^<]+|<`)
)

// extractVisibleText prints a tree without what no reader could see: runs of spaces,
// spaces on a blank line, and whether a list of one block is loose.
func extractVisibleText(chapter *doc.Chapter) string {
	for block := range chapter.AllBlocks() {
		if list, ok := block.(*doc.List); ok && len(list.Items) == 1 && len(list.Items[0].Blocks) < 2 {
			list.Tight = true
		}
	}
	tree := codeOrProse.ReplaceAllStringFunc(mdtest.FormatTree(chapter), func(s string) string {
		if strings.HasPrefix(s, "<pre>") {
			return blankLine.ReplaceAllString(s, "$1")
		}
		return spaces.ReplaceAllString(s, " ")
	})
	return strings.ReplaceAll(strings.ReplaceAll(tree, " <br", "<br"), "> <", ">\n<")
}

// loosenLists forgives a tight list that holds blocks which Markdown can only
// write with blank lines between them.
func loosenLists(chapter *doc.Chapter) {
	for block := range chapter.AllBlocks() {
		if list, ok := block.(*doc.List); ok {
			list.Tight = false
		}
	}
}

func checkRoundTrip(t *testing.T, text string, normalize ...func(*doc.Chapter)) {
	t.Helper()
	chapter := parse(text)
	written := rewrite(chapter)
	reread := parse(written)
	for _, adjust := range normalize {
		adjust(chapter)
		adjust(reread)
	}
	if expected, actual := extractVisibleText(chapter), extractVisibleText(reread); actual != expected {
		t.Errorf("%.300q was written as %.300q, which reads differently:\n%.1000s", text, written,
			udiff.Unified("before", "after", expected, actual))
	}
}

func TestRoundTripOfTheSpecification(t *testing.T) {
	for _, example := range mdtest.ReadSpecExamples(t) {
		checkRoundTrip(t, example.Markdown)
	}
}

func TestRoundTripOfTheCases(t *testing.T) { checkRoundTrips(t, testenv.GetCasePath(t, ".")) }

func TestRoundTripOfTheCorpus(t *testing.T) {
	testenv.MarkIntegration(t)
	checkRoundTrips(t, testenv.RequireShared(t, "corpus/srd52"))
}

func checkRoundTrips(t *testing.T, dir string) {
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		checkRoundTrip(t, string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// FuzzRoundTrip starts from the parser's examples of the whole dialect.
func FuzzRoundTrip(f *testing.F) {
	for _, name := range []string{"text", "tables", "html", "attributes", "numbers"} {
		archive, err := txtar.ParseFile("../../markdown/testdata/" + name + ".txtar")
		if err != nil {
			f.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			f.Add(string(pair[0].Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkRoundTrip(t, text, loosenLists)
	})
}

// FuzzText shows that any text, wherever it stands, is read back as that text.
func FuzzText(f *testing.F) {
	for _, seed := range []string{"1. a", "- a", "===", "a #", "*a* _b_ ~c~ `d`", `[a](b) ![c] \ | <b> &amp;`,
		`"a" -- b...`, "www.a.org a@b.org http://a.org", "Table: a", "a {#b}"} {
		f.Add(seed)
	}
	f.Fuzz(checkText)
}

func checkText(t *testing.T, value string) {
	file, _ := source.Decode("in.md", []byte(value))
	if file == nil || strings.TrimSpace(file.Text) == "" {
		return
	}
	text := newTextInlines(file.Text)
	chapter := &doc.Chapter{Blocks: []doc.Block{
		&doc.Heading{Level: 2, Inlines: text},
		&doc.Paragraph{Inlines: slices.Concat(text, []doc.Inline{&doc.LineBreak{}}, text, wrapStrong(text), text,
			[]doc.Inline{&doc.Link{URL: "u", Inlines: text}})},
		&doc.List{Tight: true, Items: []*doc.Item{{Blocks: []doc.Block{&doc.Paragraph{Inlines: text}}}}},
		&doc.Table{Columns: []doc.Align{doc.AlignLeft}, Caption: text,
			Body: []*doc.Row{{Cells: []*doc.Cell{{Inlines: text}}}}},
	}}
	written := rewrite(chapter)
	if expected, actual := mdtest.FormatTree(chapter), mdtest.FormatTree(parse(written)); actual != expected {
		t.Errorf("%q was written as %q, which reads differently:\n%s", value, written,
			udiff.Unified("before", "after", expected, actual))
	}
}

func TestRoundTripOfRandomChapters(t *testing.T) {
	for _, text := range slices.Concat(mdtest.GenerateChapters(2000, mdtest.MarkdownFragments),
		mdtest.GenerateChapters(2000, mdtest.HTMLFragments)) {
		checkRoundTrip(t, text)
	}
}

func TestRandomTextStaysText(t *testing.T) {
	fragments := append(strings.Split(asciiPunctuation+"   aw1é語", ""), "www", "a.org", "http", "//", "amp", "Table")
	for _, text := range mdtest.GenerateChapters(2000, fragments) {
		checkText(t, text)
	}
}
