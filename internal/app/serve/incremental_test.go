package serve

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/pdf"
	"rulebook/internal/write/svgpage"
	_ "rulebook/javascript"
)

// A randomBook is a book that is being edited at random.
type randomBook struct {
	random *rand.Rand
	// rules is what book.toml names.
	rules    string
	chapters [4][]string
	// otherFiles holds the files that are not chapters, by name.
	otherFiles map[string]string
}

func (d *randomBook) pickOne(choices ...string) string { return choices[d.random.IntN(len(choices))] }

func (d *randomBook) generateBlock() string {
	words := strings.Repeat("The road runs on past the old mill, and down to the ford. ", 1+d.random.IntN(14))
	other := d.random.IntN(len(d.chapters))
	return d.pickOne(words, words, words+"\n\n<!-- pagebreak -->", "## Fords", "### Tolls", "# Further on",
		"- a mill\n- a ford",
		fmt.Sprintf("See [the fords](%d.md#fords), and [all of it](%[1]d.md).", other), "See [the screen](screen.md).",
		"A <dfn>toll</dfn> is {{ toll 3 }} coins, or {{ data.prices.ferry }} by ferry.", "A toll is paid by all.",
		`{{ template "tolls" }}`, "The miller^[He is deaf.] waves.", "![A map](map.png){.left width=40%}\n\n"+words,
		"The toll is {{ add (toll sheet.Legs) (toll sheet.Carts) }}.", "![A seal](seal.svg)",
		"> [!NOTE]\n> "+words, "::: odd\nA box.\n:::", "No font has 龘.")
}

// generateOtherFile returns random content for one of otherFiles.
func (d *randomBook) generateOtherFile(name string) string {
	n := d.random.IntN(4)
	switch name {
	case "book.toml":
		return fmt.Sprintf("title = %q\nrules = %q\nfont_size = %d\n", d.pickOne("Roads", "Ways"), d.rules, 9+n/3) +
			"paper = 'a5'\n[look]\ncss = 'book.css'\n[[document]]\nname = 'book'\nchapters = ['?.md']\n" +
			"[[document]]\nname = 'screen'\nlayout = 'screen'\nchapters = ['screen.md']\n" +
			"[[document]]\nname = 'cards'\nlayout = 'cards'\nchapters = ['cards.md']\n"
	case "book.css":
		return d.pickOne("", "p { color: #060 }", "h2 + p { font-style: italic }", ".odd { background: url(seal.svg) }",
			"body { counter-reset: ford } h2 { counter-increment: ford } h2::before { content: counter(ford) }",
			"li { rotate: 5deg } img::after { content: 'x' }")
	case "rules.mjs":
		return fmt.Sprintf("let calls = 0; export const toll = (legs) => legs * %d + calls++;", 1+400*n)
	case "data/prices.toml":
		return fmt.Sprint("ferry = ", 1+n)
	case "tolls.tmpl":
		return "{{ define \"tolls\" }}| Legs | Toll |\n|---|---|\n" +
			strings.Repeat("| two | {{ toll 2 }} |\n", 1+n) + "{{ end }}"
	case "screen.md":
		return "# Screen\n\n" + strings.Repeat("## Tolls\n\nPay {{ toll 2 }}, as [the book](0.md) says.\n\n", 1+n)
	case "cards.md":
		return "# Coins\n\n## Penny\n\nWorth {{ toll 1 }}.\n\n## Groat\n\n" + d.pickOne("Rare.", "Common.")
	case "seal.svg":
		return `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">` +
			fmt.Sprintf(`<circle cx="20" cy="20" r="%d"/></svg>`, 10+n)
	}
	bitmap := image.NewGray(image.Rect(0, 0, 40, 30+10*(n/2)))
	bitmap.Pix[0] = byte(n)
	var file bytes.Buffer
	_ = png.Encode(&file, bitmap)
	return file.String()
}

func newRandomBook(seed uint64, rules string) *randomBook {
	d := &randomBook{rules: rules, random: rand.New(rand.NewPCG(seed, 17)), otherFiles: map[string]string{}}
	const names = "book.toml book.css rules.mjs data/prices.toml tolls.tmpl screen.md cards.md seal.svg map.png"
	for name := range strings.FieldsSeq(names) {
		d.otherFiles[name] = d.generateOtherFile(name)
	}
	for i := range d.chapters {
		d.chapters[i] = []string{fmt.Sprintf("# Road %c", 'A'+i)}
		for range 6 {
			d.chapters[i] = append(d.chapters[i], d.generateBlock())
		}
	}
	return d
}

// editRandomFile changes one file, and returns its name.
func (d *randomBook) editRandomFile() string {
	i := d.random.IntN(len(d.chapters))
	switch at := d.random.IntN(len(d.chapters[i])); d.random.IntN(5) {
	case 0, 1:
		name := d.pickOne(slices.Sorted(maps.Keys(d.otherFiles))...)
		d.otherFiles[name] = d.generateOtherFile(name)
		return name
	case 2:
		d.chapters[i] = append(slices.Delete(d.chapters[i], at, at+1), d.generateBlock())
	default:
		d.chapters[i] = slices.Insert(d.chapters[i], at, d.generateBlock())
	}
	return fmt.Sprint(i, ".md")
}

func (d *randomBook) writeFiles(t *testing.T, directory string) {
	files := maps.Clone(d.otherFiles)
	for i, blocks := range d.chapters {
		files[fmt.Sprint(i, ".md")] = strings.Join(blocks, "\n\n")
	}
	files["1.md"] += "\n\nLegs {{ field \"Legs\" (seq 1 (add 1 data.prices.ferry)) }}" +
		" and carts {{ field \"Carts 0..2\" (toll 1 | min 2) }}."
	testenv.WriteFiles(t, directory, files)
}

func mustBuild(t *testing.T, builder *previewBuilder, request buildRequest) buildResult {
	t.Helper()
	result := builder.build(request)
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	return result
}

var recompilePages = buildRequest{Kind: pagesArtifact, Recompile: true}

// paintDocuments returns every page as the print view and the PDF paint it.
func paintDocuments(t *testing.T, documents []*frame.Document) map[string][]byte {
	files := map[string][]byte{}
	for i, document := range documents {
		data, err := pdf.Paint(document, pdf.Options{Tagged: true})
		if files[fmt.Sprint(i, ".pdf")] = data; err != nil {
			t.Fatal(err)
		}
		for number, page := range document.Pages {
			getURL := func(image *doc.Asset, _ float64) string { return image.Path }
			files[fmt.Sprintf("%d/%d.svg", i, number)] = svgpage.Paint(document, page, getURL)
		}
	}
	return files
}

// buildWithoutCache returns the site, the pages and the warnings of a clean build.
func buildWithoutCache(t *testing.T, games build.Games, directory string) map[string][]byte {
	var result buildResult
	builder := newPreviewBuilder(games, directory)
	book := builder.compile(build.Builder{Games: games}, false, &result)
	builder.render(book, "html", &result)
	typesetter, diagnostics := typeset.New(book.Doc)
	var documents []*frame.Document
	for _, document := range book.Doc.Documents {
		frames, layoutDiagnostics := typesetter.LayoutPages(document, false)
		documents, diagnostics = append(documents, frames), append(diagnostics, layoutDiagnostics...)
	}
	result.addDiagnostics(diagnostics)
	maps.Copy(result.Files, paintDocuments(t, documents))
	result.Files["warnings"] = fmt.Append(nil, result.CompileWarnings, result.Warnings)
	return result.Files
}

func buildIncrementally(t *testing.T, builder *previewBuilder) map[string][]byte {
	pages, site := mustBuild(t, builder, recompilePages), mustBuild(t, builder, buildRequest{Kind: siteArtifact})
	var documents []*frame.Document
	for _, document := range builder.pages.Load().documents {
		documents = append(documents, document.frames)
	}
	maps.Copy(site.Files, paintDocuments(t, documents))
	site.Files["warnings"] = fmt.Append(nil, pages.CompileWarnings, slices.Concat(site.Warnings, pages.Warnings))
	return site.Files
}

func TestIncrementalBuildEqualsCleanBuildAfterRandomEdits(t *testing.T) {
	t.Parallel()
	games := build.Games{"roads": {"toll": func(legs int) int { return 2 * legs }}}
	editCount := 40
	if testing.Short() {
		editCount = 10
	}
	for seed, rules := range []string{"rules.mjs", "roads"} {
		book, directory := newRandomBook(uint64(seed), rules), t.TempDir()
		builder := newPreviewBuilder(games, directory)
		for step := range editCount {
			editedFile := book.editRandomFile()
			book.writeFiles(t, directory)
			actual, expected := buildIncrementally(t, builder), buildWithoutCache(t, games, directory)
			for _, name := range slices.Concat(slices.Collect(maps.Keys(actual)), slices.Collect(maps.Keys(expected))) {
				if !bytes.Equal(actual[name], expected[name]) {
					t.Fatalf("seed %d: after edit %d, to %s, %s differs from a clean build's", seed, step,
						editedFile, name)
				}
			}
		}
	}
}

func TestEditRebuildsOnlyItsChapter(t *testing.T) {
	t.Parallel()
	var callCount atomic.Int32
	directory := t.TempDir()
	builder := newPreviewBuilder(build.Games{"roads": {"toll": func() int { callCount.Add(1); return 2 }}}, directory)
	buildSections := func(files map[string]string) []*frame.Element {
		testenv.WriteFiles(t, directory, files)
		mustBuild(t, builder, recompilePages)
		return builder.pages.Load().documents[0].frames.Root.Children
	}
	before := buildSections(map[string]string{
		"book.toml": "title = 'T'\nrules = 'roads'\ncontents = false",
		"a.md":      "# A\n\nPay {{ toll }}, as [below](c.md#tolls).",
		"b.md":      "# B", "c.md": "# C\n\n## Tolls\n\nBack to [it](b.md).",
	})
	after := buildSections(map[string]string{"b.md": "# B\n\n## Tolls\n\n<!-- pagebreak -->\n\nMore."})
	if len(after) != 3 || after[0] != before[0] || after[1] == before[1] || after[2] != before[2] {
		t.Errorf("the sections were %v, and are %v", before, after)
	}
	if callCount.Load() != 1 {
		t.Errorf("the first chapter's rule was called %d times", callCount.Load())
	}
}

func TestUnrelatedEditDoesNotTabulateASheetAgain(t *testing.T) {
	t.Parallel()
	var callCount atomic.Int32
	directory := t.TempDir()
	toll := func(legs int) int { callCount.Add(1); return 2 * legs }
	builder := newPreviewBuilder(build.Games{"roads": {"toll": toll}}, directory)
	for _, step := range []struct {
		files         map[string]string
		expectedCalls int32
	}{
		{map[string]string{
			"book.toml": "title = 'T'\nrules = 'roads'", "a.md": `{{ field "Legs 1..4" }}`,
			"b.md": "Pay {{ toll sheet.Legs }}.",
		}, 4},
		{map[string]string{"c.md": "# C"}, 0},
		{map[string]string{"a.md": `{{ field "Legs 1..6" }}`}, 6},
	} {
		testenv.WriteFiles(t, directory, step.files)
		mustBuild(t, builder, recompilePages)
		if actual := callCount.Swap(0); actual != step.expectedCalls {
			t.Errorf("after saving %v the rule was called %d times, expected %d", step.files, actual,
				step.expectedCalls)
		}
	}
}

func TestPlayersEditionOmitsSecretsAfterEveryEdit(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	builders := map[bool]*previewBuilder{
		true: newPreviewBuilder(nil, directory), false: newPreviewBuilder(nil, directory),
	}
	for _, word := range []string{"first", "second"} {
		testenv.WriteFiles(t, directory, map[string]string{"a.md": "# A\n\nOpen " + word + " [xyzzy]{.secret}.\n"})
		for forPlayers, builder := range builders {
			site := mustBuild(t, builder, buildRequest{Kind: siteArtifact, Recompile: true, Players: forPlayers})
			mustBuild(t, builder, buildRequest{Kind: pagesArtifact, Players: forPlayers})
			for _, text := range []string{
				fmt.Sprintf("%s", site.Files), builder.pages.Load().documents[0].getTextIndex().text,
			} {
				if !strings.Contains(text, "pen "+word) || strings.Contains(text, "xyzzy") == forPlayers {
					t.Errorf("%s: Players = %v gives the wrong edition", word, forPlayers)
				}
			}
		}
	}
}
