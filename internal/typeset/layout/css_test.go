package layout

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/page"
)

const triangleSVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0L9 9H0z"/></svg>`

var red = design.Color{R: 0xff}

// applyStylesheet sets the CSS of book, which may refer to tall.png.
func applyStylesheet(t *testing.T, book *design.Book, stylesheet string) *design.Book {
	t.Helper()
	dir := t.TempDir()
	image, err := os.ReadFile("testdata/tall.png")
	if err != nil {
		t.Fatal(err)
	}
	testenv.WriteFiles(t, dir, map[string]string{
		"book.css": stylesheet, "tall.png": string(image), "triangle.svg": triangleSVG,
	})
	root, err := source.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	if diagnostics := look.Load(&book.Look, root, filepath.Join(dir, "book.css"), diag.Pos{}); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return book
}

func layOutStyled(t *testing.T, stylesheet string, chapters ...string) *layoutResult {
	t.Helper()
	r := layOutBook(t, applyStylesheet(t, newBook(t, doc.LayoutBook, chapters...), stylesheet))
	r.checkOverlaps(t)
	return r
}

// findEnclosingFill returns the red rectangle that contains target.
func (r *layoutResult) findEnclosingFill(t *testing.T, target textRun) frame.Box {
	t.Helper()
	for _, rect := range filterItems[frame.Rect](r.Pages[target.page]) {
		if letters := getInkBounds(target); rect.Style.Filled && rect.Style.Fill == red &&
			isWithin(rect.Union(letters).Width, rect.Width, 0.01) &&
			isWithin(rect.Union(letters).Height, rect.Height, 0.01) {
			return rect.Box
		}
	}
	t.Fatalf("no red rectangle contains %q", target.getText())
	return frame.Box{}
}

func TestBoxModel(t *testing.T) {
	r := layOutStyled(t,
		".a { margin: 0 10pt 30pt 20pt; padding: 5pt 7pt; border: 2pt solid; background: red } p { margin: 12pt 0; "+
			"line-height: 15pt }",
		"::: a\nin\n:::\n\nafter\n\nlast")
	area, in := r.getTextArea(0), r.findRun(t, "in")
	expected := frame.Box{X: area.X + 20, Y: area.Y, Width: (area.Width-18)/2 - 30, Height: 29}
	if box := r.findEnclosingFill(t, in); fmt.Sprintf("%.2f", box) != fmt.Sprintf("%.2f", expected) ||
		!isWithin(in.X, expected.X+9, 1e-6) {
		t.Errorf("the box is %.2f with text at %.2f, expected %.2f", box, in.X, expected)
	}
	r = layOutStyled(t, "body { columns: 1 } p { margin: 12pt 0 20pt; line-height: 15pt }", "one\n\ntwo")
	if gap := r.findRun(t, "two").Y - r.findRun(t, "one").Y; !isWithin(gap, 35, 1e-6) {
		t.Errorf("baselines are %g apart, so the margins did not collapse", gap)
	}
}

func TestSpansAndCellsAreStyled(t *testing.T) {
	r := layOutStyled(t,
		".hot { padding: 0 6pt; background: red; font-size: 8pt } tr:nth-child(2) td:last-child { color: red } "+
			".gone { display: none }",
		"a[fire]{.hot}b [spoiler]{.gone}\n\n"+generateTable(3, 2))
	fire := r.findRun(t, "fire")
	if box := r.findEnclosingFill(t, fire); fire.Size != 8 || !isWithin(box.Width, fire.Width()+12, 0.01) ||
		!isWithin(r.findRun(t, "b").X, box.X+box.Width, 0.01) {
		t.Errorf("%g pt text is in %.2f", fire.Size, box)
	}
	for _, run := range r.runs {
		if (run.Color == red) != (run.getText() == "r2c1") || strings.Contains(run.getText(), "spoiler") {
			t.Errorf("%q is in %v", run.getText(), run.Color)
		}
	}
}

func TestDropCapitalAndIndents(t *testing.T) {
	r := layOutStyled(t, "body { columns: 1 } h1 + p::first-letter { initial-letter: 3 } p + p { text-indent: 20pt }",
		"# T\n\n*Once* "+strings.Repeat("upon a time ", 60)+"\n\nNext")
	runs, left := r.collectRuns(r.findElements(frame.RoleParagraph)[0]), r.getTextArea(0).X
	if actual := joinRuns(runs); !strings.HasPrefix(actual, "Once upon") {
		t.Errorf("it is read as %.20q", actual)
	}
	initial := runs[0]
	lines := slices.CompactFunc(runs[1:], func(a, b textRun) bool { return a.Y == b.Y })
	if !isWithin(initial.Y, lines[2].Y, 1e-6) || lines[2].X <= left+initial.Width() || lines[3].X != left {
		t.Errorf("the capital is on %g; the third line is at %g, %g, and the fourth at %g", initial.Y, lines[2].X,
			lines[2].Y, lines[3].X)
	}
	if x := r.findRun(t, "Next").X; !isWithin(x, left+20, 1e-6) {
		t.Errorf("the indent is %g", x-left)
	}
}

func TestDecorationIsAnArtifact(t *testing.T) {
	r := layOutStyled(t, `h2::before { content: "§ " }
		.example::before { content: "Example"; display: block } .chapter::after { content: "Finis" }
		.example { border: 9pt solid; border-image: url(tall.png) 30% round }
		@page { background: url(tall.png) center / cover }`,
		"## Title\n\n::: example\nwords\n:::")
	if actual := r.getText(); actual != "Title words" {
		t.Errorf("%q is tagged as content", actual)
	}
	assertInOrder(t, r.getArtifactText(0), "§", "Example", "Finis")
	images := slices.Collect(r.PlacedImages(r.Pages[0]))
	if len(images) < 9 || len(r.findElements(frame.RoleFigure)) > 0 {
		t.Errorf("%d images are drawn, and %d described", len(images), len(r.findElements(frame.RoleFigure)))
	}
}

func TestImageHasBorderAndPadding(t *testing.T) {
	r := layOutStyled(t,
		"img { width: 80pt; padding: 5pt; border-radius: 9pt; background: red } strong { float: left }",
		"![A map](tall.png)\n\n**text**")
	padding, image := filterItems[frame.Shape](r.Pages[0])[0].Outline.Bounds(), filterItems[frame.Group](r.Pages[0])[0]
	if visible := image.Clip.Bounds(); !isWithin(padding.Width, 80, 1e-6) || !isWithin(visible.Width, 70, 1e-6) ||
		image.Element.Alt != "A map" {
		t.Errorf("%.1f is shown in %.1f", visible, padding)
	}
	if !strings.Contains(r.diagnostics.String(), "book.css:1:81: warning: the PDF does not apply float to") {
		t.Errorf("the warnings are %q", r.diagnostics)
	}
}

func TestTitlePageStaysInsideMargins(t *testing.T) {
	for _, name := range look.ListNames() {
		book := newBook(t, doc.LayoutBook, "text")
		book.Look.Style, book.Title, getPrint(book).Cover = name, "A title that is long enough to take several lines",
			design.Always
		r := layOutBook(t, book)
		for _, run := range r.runs {
			if box := getInkBounds(run); run.page == 0 &&
				min(box.X, r.Pages[0].Width-box.X-box.Width) < page.SafeMargin {
				t.Errorf("%s: %q is at %.1f", name, run.getText(), box)
			}
		}
	}
}

func TestNamedAndFacingPages(t *testing.T) {
	r := layOutStyled(t, `.map { page: map; break-before: right } @page map { margin: 100pt; background: red }
		h3 { string-set: topic content() } @page { @top-left { content: none } @top-right { content: none }
		@bottom-left { content: none } @bottom-right { content: none } }
		@page :left { margin-left: 30pt; margin-right: 72pt;
		@bottom-center { content: string(topic) " " counter(page, lower-roman) "/" counter(pages) } }`,
		"### Salt\n\nfirst\n\n::: map\nplan\n:::\n\nlast")
	plan, last := r.findRun(t, "plan"), r.findRun(t, "last")
	if plan.page != 2 || plan.X != 100 || last.page != 3 || last.X != 30 {
		t.Errorf("the plan is at %g on page %d, and what follows at %g on page %d", plan.X, plan.page+1, last.X,
			last.page+1)
	}
	r.findEnclosingFill(t, plan)
	if actual := [2]string{r.getArtifactText(0), r.getArtifactText(3)}; actual != [2]string{"", "Salt iv/4"} {
		t.Errorf("the margins hold %q", actual)
	}
}

func TestOversizedMarginsReportTheirSourceLine(t *testing.T) {
	d, diagnostics := tryLayOut(applyStylesheet(t, newBook(t, doc.LayoutBook, "text"), "@page {\n  margin: 4in }"))
	if d != nil || !strings.Contains(diagnostics.String(), "book.css:2:3: the stylesheet's margins") {
		t.Errorf("got %s", diagnostics)
	}
}

func TestChapterPageBreakCanBeDisabled(t *testing.T) {
	r := layOutText(t, "# One\n\na", "---\nclass: run-on\n---\n# Two\n\nb",
		"<div align=center>\n\n# Three\n\n</div>\n\nc")
	if pages := [3]int{r.findRun(t, "One").page, r.findRun(t, "Two").page,
		r.findRun(t, "Three").page}; pages != [3]int{0, 0, 1} {
		t.Errorf("the chapters are on pages %v", pages)
	}
}

// assertUnsplit fails if first and last are on different pages or, if column is set, in different columns.
func (r *layoutResult) assertUnsplit(t *testing.T, first, last string, column bool) {
	t.Helper()
	if a, b := r.findRun(t, first), r.findRun(t, last); a.page != b.page ||
		column && r.getColumnIndex(a) != r.getColumnIndex(b) {
		t.Errorf("%s is in column %d of page %d, and %s in column %d of page %d", first, r.getColumnIndex(a)+1,
			a.page+1, last,
			r.getColumnIndex(b)+1, b.page+1)
	}
}

func TestGameBlocksAreUnsplitInEveryLook(t *testing.T) {
	classes := []string{"statblock", "read-aloud", "example", "keep", "{.statblock .wide}"}
	var text string
	for i := range 15 {
		text += fmt.Sprintf("%s::: %s\nTop%dx\n\n%sEnd%[3]dx\n:::\n\n", generateParagraphs(1+i%4), classes[i%5], i,
			generateParagraphs(4))
	}
	for _, name := range look.ListNames() {
		book := newBook(t, doc.LayoutBook, text)
		book.Look.Style = name
		r := layOutBook(t, book)
		r.checkOverlaps(t)
		for i := range 15 {
			r.assertUnsplit(t, fmt.Sprintf("Top%dx", i), fmt.Sprintf("End%dx", i), true)
		}
		if line := r.runs[r.findRun(t, "Top4x").order+1]; line.Width() < 0.7*r.getTextArea(0).Width {
			t.Errorf("%s: a line of the wide block is %g long", name, line.Width())
		}
	}
}

func TestShortEntriesAreNotSplit(t *testing.T) {
	var text string
	for i := range 40 {
		text += fmt.Sprintf("## Beast%dx\n\n%s### Actions\n\nEnd%[1]dx\n\n", i, generateParagraphs(1+i*5%6))
	}
	book := newBook(t, doc.LayoutBook, text)
	getPrint(book).Contents = design.Never
	r := layOutBook(t, book)
	r.checkAll(t)
	for i := range 40 {
		r.assertUnsplit(t, fmt.Sprintf("Beast%dx", i), fmt.Sprintf("End%dx", i), i*5%6 < 2)
	}
}

func TestManyShortEntriesFillPages(t *testing.T) {
	var text string
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		text += fmt.Sprintf("## Spell%dx\n\n%s", i, strings.Repeat("A line.\n\n", 7+random.IntN(9)+random.IntN(6)/5*16))
	}
	book := newBook(t, doc.LayoutBook, text)
	getPrint(book).Contents, getPrint(book).Cover = design.Never, design.Never
	r := layOutBook(t, book)
	bottoms := make([]float64, len(r.Pages))
	for _, run := range r.runs {
		if run.Element != nil {
			bottoms[run.page] = max(bottoms[run.page], run.Y)
		}
	}
	empty := 0.0
	for page, bottom := range bottoms[:len(bottoms)-1] {
		area := r.getTextArea(page)
		empty += (area.Y + area.Height - bottom) / area.Height / float64(len(bottoms)-1)
	}
	if empty > 0.07 {
		t.Errorf("on average, %.1f%% of a page is empty at the bottom", 100*empty)
	}
}

func TestAnEmptyFooterIsNotDrawn(t *testing.T) {
	items := func(stylesheet string) int {
		book := newBook(t, doc.LayoutBook, "Words.")
		book.Look.CSS, _ = css.Parse("book.css", stylesheet)
		getPrint(book).Cover = design.Always
		return len(layOutBook(t, book).Pages[0].Items)
	}
	if plain, barred := items(""), items("footer { padding: 1em; background: red }"); plain != barred {
		t.Errorf("the cover has %d items, and not %d", barred, plain)
	}
}

func TestMarginBoxesStayInsideTheSafeArea(t *testing.T) {
	for _, name := range look.ListNames() {
		for _, margin := range []float64{54, 40} {
			book := newBook(t, doc.LayoutBook, "# A gypsy\n\n## Jig\n\n"+generateParagraphs(30))
			p := getPrint(book)
			book.Look.Style, p.Width, p.Height, p.Columns, p.Bleed, p.Mirror = name, 432, 648, 1, 9, true
			p.Margins, p.HasExplicitMargins = design.Margins{Top: margin, Bottom: margin, Inner: margin, Outer: margin},
				true
			r := layOutBook(t, book)
			r.checkOverlaps(t)
			if !strings.Contains(r.getArtifactText(1), "2") {
				t.Errorf("%s: the second page has only %q", name, r.getArtifactText(1))
			}
			for _, run := range r.runsByElement[nil] {
				if box := getInkBounds(run); min(box.X, box.Y, p.Width-box.X-box.Width,
					p.Height-box.Y-box.Height) < 36 {
					t.Errorf("%s: %q is at %.1f", name, run.getText(), box)
				}
			}
		}
	}
}

// randomStyleRules are the rules from which generateStylesheet chooses.
var randomStyleRules = []string{
	"p + p { text-indent: 1.5em }", "h2 + p::first-letter { initial-letter: 3 }",
	"h3 + p::first-letter { font-size: 2em }",
	"p { margin: 0; line-height: 1.4 }", "strong { padding: 0 0.3em; background: gold }",
	"h2::before { content: '❧ ' }",
	"h3::after { content: ''; display: block; border-top: 2pt dotted }",
	"h4 { padding: 4pt; border: 1pt solid; border-radius: 4pt }",
	"blockquote { margin-inline: 10%; padding: 1em; border: 6pt solid; border-image: url(tall.png) 20% round }",
	"ul { columns: 2 }",
	".keep { padding: 6pt; background: linear-gradient(white, silver); min-height: 8em }",
	".wide { columns: 2; border: 1pt solid; padding: 4pt }",
	"td { padding: 0.5em; border: 0.5pt solid }", "tr:nth-child(3n) td { font-size: 1.2em }",
	"table { border: 3pt solid; padding: 2pt }",
	"li { margin-bottom: 0.6em } ol { list-style: upper-roman }", "h2 { column-span: all }",
	".example::before { content: 'Example' }",
	"@page { background: url(tall.png); @top-center { content: string(section) } }",
	"code { font-size: 1em; outline: 0.5pt solid }",
	"ul { list-style-image: url(tall.png) }",
	"body { counter-reset: n } h4::before { counter-increment: n; content: url(tall.png) counter(n) ' ' }",
	"strong { display: inline-block; margin: 0 2pt }",
}

func (w *markdownGenerator) generateStylesheet() (stylesheet string) {
	for _, rule := range randomStyleRules {
		if w.IntN(3) == 0 {
			stylesheet += rule + "\n"
		}
	}
	return stylesheet
}

func TestRandomStyledDocuments(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		book, w := newRandomBookWith(t, 1000+seed, func(w *markdownGenerator) (text string) {
			for range 2 + w.IntN(8) {
				text += w.generateBlocks(1+w.IntN(8), 0)
				class := []string{".statblock", ".read-aloud", ".example", ".keep", ".center", ".secret", ".wide",
					".wide .plain"}[w.IntN(8)]
				text += "::: {" + class + "}\n" + w.generateBlocks(1+w.IntN(4), 1) + ":::\n\n"
			}
			return text
		})
		r := layOutBook(t, applyStylesheet(t, book, w.generateStylesheet()))
		r.checkAll(t)
		r.checkWords(t, w)
		if diagnostics := r.diagnostics.String(); strings.Contains(diagnostics, "book.css") {
			t.Error(diagnostics)
		}
	}, 309)
}
