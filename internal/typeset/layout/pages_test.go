package layout

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/frame"
)

func layOutText(t *testing.T, chapters ...string) *layoutResult {
	t.Helper()
	r := layOutBook(t, newBook(t, doc.LayoutBook, chapters...))
	r.checkAll(t)
	return r
}

func generateChapters(count int) []string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = fmt.Sprintf("# Part %c\n\n## Section %[1]c\n\n%s", 'A'+i, generateParagraphs(2))
	}
	return texts
}

func TestFrontMatter(t *testing.T) {
	for _, test := range []struct {
		name            string
		chapters, pages int
		cover, contents design.Inclusion
	}{
		{"too short for either", 5, 5, design.IfLong, design.IfLong},
		{"short, but asked for", 1, 3, design.Always, design.Always},
		{"both", 6, 8, design.IfLong, design.IfLong},
		{"cover alone", 6, 7, design.IfLong, design.Never},
		{"contents alone", 6, 7, design.Never, design.IfLong},
	} {
		book := newBook(t, doc.LayoutBook, generateChapters(test.chapters)...)
		getPrint(book).Cover, getPrint(book).Contents = test.cover, test.contents
		r := layOutBook(t, book)
		if r.checkAll(t); len(r.Pages) != test.pages {
			t.Errorf("%s: %d pages, expected %d", test.name, len(r.Pages), test.pages)
		}
	}
}

func TestCoverImage(t *testing.T) {
	for _, test := range []struct{ width, height, pages int }{{1000, 1000, 2}, {1000, 1400, 3}} {
		book := newBook(t, doc.LayoutBook, "Text.")
		book.Cover, getPrint(book).Bleed = &doc.Asset{Width: test.width, Height: test.height}, 9
		r := layOutBook(t, book)
		image := filterItems[frame.Image](r.Pages[0])[0]
		if bleeds := image.X <= -9 && image.Y <= -8.99; len(r.Pages) != test.pages || bleeds != (test.pages == 3) {
			t.Errorf("%+v: %d pages, with the image at %+v", test, len(r.Pages), image.Box)
		}
	}
}

func TestOnlyFirstLevelHeadingsOpenPages(t *testing.T) {
	r := layOutText(t, "# Classes\n", "## Bard\n\nSings.\n", "## Monk\n\nKicks.\n", "# Feats\n\nMany.\n",
		"---\ntitle: Untitled\n---\nLoose.\n")
	for words, page := range map[string]int{
		"Classes": 0, "Sings": 0, "Kicks": 0, "Feats": 1, "Untitled": 2, "Loose": 2,
	} {
		if actual := r.findRun(t, words).page; actual != page {
			t.Errorf("%s is on page %d, expected %d", words, actual+1, page+1)
		}
	}
}

func TestEmptyDocumentHasAPage(t *testing.T) {
	for _, layout := range []doc.Layout{doc.LayoutBook, doc.LayoutScreen} {
		if r := layOutBook(t, newBook(t, layout, "")); len(r.Pages) != 1 {
			t.Errorf("%s: %d pages", layout, len(r.Pages))
		}
	}
}

func TestColumnsBalanceAtTheEnd(t *testing.T) {
	r := layOutText(t, "# One\n\n"+generateParagraphs(27))
	last := len(r.Pages) - 1
	if left, right := r.getLowestBaseline(last, 0), r.getLowestBaseline(last, 1); !isWithin(left, right, 26) ||
		left > 700 {
		t.Errorf("the last columns end at %g and %g", left, right)
	}
}

func TestExplicitBreaks(t *testing.T) {
	r := layOutText(t,
		"<!-- pagebreak -->\n\nfirst\n\n<!-- columnbreak -->\n\nsecond\n\n<!-- columnbreak -->\n\nthird\n\n"+
			"<!-- pagebreak -->\n\nfourth\n\n<!-- pagebreak -->\n\n# fifth\n\n<!-- pagebreak -->\n")
	for words, expected := range map[string][2]int{
		"first": {0, 0}, "second": {0, 1}, "third": {1, 0}, "fourth": {2, 0}, "fifth": {3, 0},
	} {
		if at := r.findRun(t, words); [2]int{at.page, r.getColumnIndex(at)} != expected {
			t.Errorf("%s is on page %d in column %d, expected %v", words, at.page, r.getColumnIndex(at), expected)
		}
	}
	if len(r.Pages) != 4 {
		t.Errorf("%d pages", len(r.Pages))
	}
}

func TestMarginsMirror(t *testing.T) {
	book := newBook(t, doc.LayoutBook,
		"# Part\n\n## Early\n\n"+generateParagraphs(25)+"## Late\n\n"+generateParagraphs(40))
	p := getPrint(book)
	p.Mirror, p.Margins.Inner, p.Margins.Outer = true, 80, 30
	r := layOutBook(t, book)
	r.checkAll(t)
	for page, expected := range []string{"Title 1", "Late Part 2 Title", "Part Late Title 3"} {
		if actual := r.getArtifactText(page); actual != expected {
			t.Errorf("page %d has %q in its margins, expected %q", page+1, actual, expected)
		}
	}
	if pageNumber := r.runsByElement[nil][slices.IndexFunc(r.runsByElement[nil], func(r textRun) bool {
		return r.getText() == "2"
	})]; pageNumber.X != 30 {
		t.Errorf("a left-hand page's number is at %g", pageNumber.X)
	}
}

// References near pages 9 and 10 change width between layout passes.
func TestPageReferences(t *testing.T) {
	texts := generateChapters(12)
	for i := range texts {
		for to := range texts {
			texts[i] += fmt.Sprintf("See [Section %c](%d.md#section-%c), and ", 'A'+to, to+1, 'a'+to)
		}
	}
	texts[2] += "\n\n<!-- pagebreak -->\n\nThis page is not in the estimate.\n"
	r := layOutText(t, texts...)
	if checked := r.checkPageNumbers(t); checked != 12*12+24 {
		t.Errorf("%d page numbers are printed", checked)
	}
	if strings.Contains(r.getText(), " )") {
		t.Error("a reference has unused width")
	}

	book := newBook(t, doc.LayoutBook, texts...)
	getPrint(book).PageReferences = false
	if strings.Contains(layOutBook(t, book).getText(), "(p.") {
		t.Error("a page is printed though references are off")
	}
}

func TestIndex(t *testing.T) {
	r := layOutText(t,
		"# One\n\n<dfn>zeal</dfn> <dfn>Échec</dfn> <dfn title=\"Panic\">panics</dfn> <dfn>panic</dfn> "+
			"<dfn>d10</dfn> <dfn>d6</dfn>",
		"# Two\n\n| a |\n|-|\n| <dfn>Panic</dfn> |\n\n<dfn title=\"Ear\"></dfn>",
	)
	if actual, expected := joinRuns(r.collectRuns(r.findElements(frame.RoleIndex)[0])),
		"d6, 1 d10, 1 Ear, 2 Échec, 1 Panic, 1–2 Zeal, 1"; actual != expected {
		t.Errorf("the index reads %q, expected %q", actual, expected)
	}
}

func TestLongFootnoteContinuesOnTheNextPage(t *testing.T) {
	r := layOutText(t, "Mark[^1]\n\n"+generateParagraphs(30)+"[^1]: "+strings.Join(formatSequence("note%d", 3000), " "))
	assertInOrder(t, r.getText()+" ", formatSequence("note%d ", 3000)...)
	if first, last := r.findRun(t, "note1 "), r.findRun(t, "note3000"); first.page != r.findRun(t, "Mark").page ||
		last.page == first.page {
		t.Errorf("the note runs from page %d to %d", first.page+1, last.page+1)
	}
}

func TestFootnoteMarkerStaysWithItsWord(t *testing.T) {
	for count := range 60 {
		r := layOutText(t, "Start "+strings.Repeat("i ", 20+count)+"kg.[^1] after\n\n[^1]: Note.")
		if word, mark := r.findRun(t, "kg."),
			r.collectRuns(r.findElements(frame.RoleReference)[0])[0]; mark.X < word.X+word.Width()-0.1 {
			t.Fatalf("after %d words the footnote marker starts a line", count)
		}
	}
}

func TestSidebarIsBoxedInEachColumn(t *testing.T) {
	r := layOutText(t, indentLines("> [!NOTE]\n> ", "> ", generateParagraphs(30)))
	for _, run := range r.collectRuns(r.Root) {
		if !slices.ContainsFunc(filterItems[frame.Rect](r.Pages[run.page]), func(box frame.Rect) bool {
			return box.X < run.X && run.X+run.Width() < box.X+box.Width && box.Y < run.Y-run.Size &&
				run.Y+3 < box.Y+box.Height
		}) {
			t.Fatalf("%q on page %d has no box around it", run.getText(), run.page+1)
		}
	}
}

func TestJustifiedLinesAreFlush(t *testing.T) {
	book := newBook(t, doc.LayoutBook,
		strings.Repeat("The *AVATAR* of counter\u00adsigning is 30\u00a0feet **away**, they say. ", 30))
	getPrint(book).Justify, getPrint(book).Columns = true, 1
	r := layOutBook(t, book)
	runs, area := r.collectRuns(r.Root), r.getTextArea(0)
	for i, run := range runs[:len(runs)-1] {
		if end := run.X + run.Width(); runs[i+1].Y > run.Y &&
			(!isWithin(end, area.X+area.Width, 0.01) || strings.HasSuffix(run.getText(), "30")) {
			t.Errorf("%q ends at %g, and the column at %g", run.getText(), end, area.X+area.Width)
		}
	}
}

func TestLayoutIsDeterministic(t *testing.T) {
	book, _ := newRandomBook(t, 3)
	if first, second := layOutBook(t, book), layOutBook(t, book); !reflect.DeepEqual(first.Pages, second.Pages) {
		t.Error("two layouts differ")
	}
}

func TestInkSavingKeepsALineForADrawnFrame(t *testing.T) {
	items := func(text string) int {
		book := newBook(t, doc.LayoutBook, text)
		book.Look.Style = "tome"
		d, _ := BuildInkSavingPages(book, book.Documents[0], loadResources(book))
		return len(d.Pages[0].Items)
	}
	if bare, framed := items("Words."), items("::: read-aloud\nWords.\n:::"); framed <= bare {
		t.Errorf("the page has %d items with the box, and %d without", framed, bare)
	}
}

func TestInkSaving(t *testing.T) {
	for _, look := range look.ListNames() {
		for _, layout := range []doc.Layout{doc.LayoutBook, doc.LayoutScreen} {
			book := newBook(t, layout,
				append(generateChapters(6), generateTable(9, 3)+"> [!WARNING]\n> Mind.\n\n```\nvar a\n```\n")...)
			book.Look.Style = look
			d, diagnostics := BuildInkSavingPages(book, book.Documents[0], loadResources(book))
			defaultResult, saving := layOutBook(t, book), newLayoutResult(book, d, diagnostics)
			if !slices.EqualFunc(defaultResult.runs, saving.runs, func(a, b textRun) bool {
				return a.page == b.page && a.X == b.X && a.Y == b.Y
			}) {
				t.Errorf("%s %s: the text has moved", look, layout)
			}
			for _, run := range saving.runs {
				if c := run.Color; c.R != c.G || c.G != c.B || c.R > 0x80 {
					t.Fatalf("%s %s: %q is in %v", look, layout, run.getText(), c)
				}
			}
			for p, page := range saving.Pages {
				if slices.ContainsFunc(filterItems[frame.Rect](page), func(r frame.Rect) bool {
					return r.Style.Filled && r.Height > 1
				}) {
					t.Errorf("%s %s: page %d has a fill", look, layout, p+1)
				}
			}
		}
	}
}

func TestJustificationLimitsWordSpacing(t *testing.T) {
	book := newBook(t, doc.LayoutBook, "Resists fire, "+strings.Repeat("m", 18)+" and cold.\n")
	getPrint(book).Justify, getPrint(book).Columns = true, 3
	if first := layOutBook(t, book).findRun(t, "Resists"); first.getText() != "Resists fire," ||
		first.WordSpacing != 0 {
		t.Errorf("%q has %g pt added to its space", first.getText(), first.WordSpacing)
	}
}

func TestLigatureUse(t *testing.T) {
	for _, test := range []struct {
		name, text string
		change     func(*design.Book)
		want       bool
	}{
		{"prose", "fire", func(*design.Book) {}, true},
		{"code", "`fire`", func(b *design.Book) { b.Look.Code.Builtin = design.LatinModern }, false},
		{"a typewriter", "fire", func(b *design.Book) { b.Look.Body.Builtin = design.Mono }, false},
		{"spaced letters", "fire", func(b *design.Book) {
			b.Look.CSS, _ = css.Parse("", "p { letter-spacing: 1pt }")
		}, false},
		{"Turkish", "fire", func(b *design.Book) { b.Lang = "tr-TR" }, false},
	} {
		book := newBook(t, doc.LayoutBook, test.text)
		book.Look.Body.Builtin, book.Look.Heading.Builtin = design.LatinModern, design.LatinModern
		test.change(book)
		word := layOutBook(t, book).findRun(t, "fire").Words[0]
		if actual := len(word.Glyphs) < len(word.Text); actual != test.want {
			t.Errorf("%s has ligatures: %t", test.name, actual)
		}
	}
}

func TestALineMayBreakInsideALigature(t *testing.T) {
	book := newBook(t, doc.LayoutBook,
		strings.Repeat("suf\u00ADfices of\u00ADfice chief\u00ADly a field of ef\u00ADfi\u00ADcient "+
			"af\u00ADflic\u00ADtions, ", 80))
	book.Look.Body.Builtin = design.LatinModern
	getPrint(book).Justify, getPrint(book).Columns = true, 3
	r := layOutBook(t, book)
	lines, isSplit := r.collectRuns(r.findElements(frame.RoleParagraph)[0]), 0
	for _, line := range lines[:len(lines)-1] {
		if line.Hyphenated {
			isSplit++
		}
		if !isWithin(line.Width(), lines[0].Width(), 0.01) {
			t.Errorf("%q is %g pt wide, and the first line %g", line.getText(), line.Width(), lines[0].Width())
		}
	}
	if isSplit == 0 {
		t.Error("no line was hyphenated")
	}
}

func TestIndexAvoidsWidowsAndOrphans(t *testing.T) {
	for count := 3; count < 9; count++ {
		var text strings.Builder
		for letter := 'A'; letter <= 'Z'; letter++ {
			text.WriteString(strings.Join(formatSequence("<dfn>"+string(letter)+"q%d</dfn> ", count), ""))
		}
		r := layOutBook(t, newBook(t, doc.LayoutBook, text.String()))
		entries := r.findElements(frame.RoleIndex)[0].Children
		for i := 1; i < len(entries); i++ {
			above, entry := r.collectRuns(entries[i-1])[0], r.collectRuns(entries[i])[0]
			if n := i % count; (n == 1 || n == count-1) && entry.Y < above.Y {
				t.Errorf("with %d entries to a letter, a column ends between %q and %q", count, above.getText(),
					entry.getText())
			}
		}
	}
}

func TestSignDoesNotAllowABreakBeforeANumber(t *testing.T) {
	ending := func(number string) (lines int) {
		for before := range 40 {
			r := layOutBook(t, newBook(t, doc.LayoutBook,
				strings.Repeat("it ", before)+strings.Repeat("you take "+number+" to hit, and ", 6)))
			for _, line := range r.runs {
				if strings.HasSuffix(line.getText(), number) {
					lines++
				}
			}
		}
		return lines
	}
	// The two signs are equally wide.
	if plus, minus := ending("+40"), ending("−40"); plus != minus {
		t.Errorf("%d lines end in +40, but %d in −40", plus, minus)
	}
}
