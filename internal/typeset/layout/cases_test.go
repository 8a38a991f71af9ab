package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

// forEachColumnCount lays out a shared case in one, two and three columns.
func forEachColumnCount(t *testing.T, name string, check func(*testing.T, *layoutResult)) {
	for columns := 1; columns <= 3; columns++ {
		t.Run(fmt.Sprint(columns, " columns"), func(t *testing.T) {
			book := loadBook(t, testenv.GetCasePath(t, name))
			getPrint(book).Columns = columns
			r := layOutBook(t, book)
			r.checkAll(t)
			check(t, r)
		})
	}
}

func assertInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	original := text
	for _, part := range parts {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			t.Fatalf("%q is missing or out of order in %.300q", part, original)
		}
	}
}

func formatSequence(format string, count int) []string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return parts
}

func TestTallRowContinuesOnTheNextPage(t *testing.T) {
	forEachColumnCount(t, "tall-row.md", func(t *testing.T, r *layoutResult) {
		assertInOrder(t, r.getText(), append(formatSequence("Clause%d binds", 240), "Finis")...)
		if r.findRun(t, "Finis").page == 0 {
			t.Error("expected the row to be taller than a page")
		}
	})
}

func TestWideTableSplitsNoWord(t *testing.T) {
	forEachColumnCount(t, "wide-table.md", func(t *testing.T, r *layoutResult) {
		assertInOrder(t, r.getText(), slices.Concat([]string{"Before"}, formatSequence("Slot%d", 13),
			formatSequence("5x%d", 13),
			[]string{"After"})...)
		for _, run := range r.runs {
			if run.Continued || run.Hyphenated || run.Size < style.MinTableFontSize {
				t.Errorf("%q is split or too small, at %g pt", run.getText(), run.Size)
			}
		}
		if last, after := r.findRun(t, "5x13"), r.findRun(t, "After"); after.page != 0 || after.Y < last.Y ||
			after.Y > last.Y+70 {
			t.Errorf("the last row is at %g, and the text after it at %g on page %d", last.Y, after.Y, after.page+1)
		}
	})
}

func TestLongTableRepeatsItsHeader(t *testing.T) {
	forEachColumnCount(t, "long-table.md", func(t *testing.T, r *layoutResult) {
		assertInOrder(t, r.getText()+" ", formatSequence("%d Umbrella%[1]d ", 300)...)
		header := map[[2]int]float64{}
		for _, run := range r.runs {
			location := [2]int{run.page, r.getColumnIndex(run)}
			if run.getText() == "Article" {
				header[location] = run.Y
			} else if y, ok := header[location]; strings.HasPrefix(run.getText(), "Umbrella") && (!ok || y > run.Y) {
				t.Fatalf("%s has no header above it", run.getText())
			}
		}
		if count := strings.Count(r.getText(), "Article"); count != 1 {
			t.Errorf("the header is tagged %d times", count)
		}
	})
}

func TestHeadingIsKeptWithNextBlock(t *testing.T) {
	forEachColumnCount(t, "stranded-heading.md", func(t *testing.T, r *layoutResult) {
		for _, table := range r.findElements(frame.RoleTable) {
			runs := r.collectRuns(table)
			if first, last := runs[0], runs[len(runs)-2]; first.page != last.page || first.X != last.X {
				t.Errorf("the table of %s is split", first.getText())
			}
		}
	})
}

func TestCellEdgeCases(t *testing.T) {
	forEachColumnCount(t, "awkward-cells.md", func(t *testing.T, r *layoutResult) {
		assertInOrder(t, r.getText(), "hit | miss", "Short row only", "Headless table")
		if upper, lower := r.findRun(t, "upper"), r.findRun(t, "lower"); upper.X != lower.X || upper.Y >= lower.Y {
			t.Error("upper and lower are not on two lines")
		}
		if r.findRun(t, "three").X != r.findRun(t, "Last").X {
			t.Error("cell three is not in the last column")
		}
		if heads := r.findElements(frame.RoleTableHead); len(heads) != 1 {
			t.Errorf("%d tables have a header", len(heads))
		}
	})
}

func TestAHeaderWithNoRowsIsTaggedAsTheBody(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutBook, "| Name | Rank |\n|---|---|\n"))
	if heads, cells := r.findElements(frame.RoleTableHead), r.findElements(frame.RoleHeaderCell); len(heads) != 0 ||
		len(cells) != 2 {
		t.Errorf("got %d heads and %d header cells, expected 0 and 2", len(heads), len(cells))
	}
}

func TestSpans(t *testing.T) {
	forEachColumnCount(t, "html-table.md", func(t *testing.T, r *layoutResult) {
		grade, allowance := r.findRun(t, "Grade"), r.findRun(t, "Allowance")
		if grade.Element.Role != frame.RoleHeaderCell || grade.Element.ExtraRows != 1 ||
			allowance.Element.ExtraColumns != 1 {
			t.Errorf("the spans are missing: %+v and %+v", grade.Element, allowance.Element)
		}
		middle := func(r textRun) float64 { return r.X + r.Width()/2 }
		if x := middle(allowance); x < middle(r.findRun(t, "Keys")) || x > middle(r.findRun(t, "Stamps")) {
			t.Error("Allowance is not over both its columns")
		}
		if cell := r.runsByElement[r.findRun(t, "2").Element]; len(cell) != 2 || cell[1].Y >= cell[0].Y ||
			cell[1].Size >= cell[0].Size {
			t.Errorf("no superscript in %+v", cell)
		}
		if r.findRun(t, "Unlimited").Face == r.findRun(t, "Senior").Face {
			t.Error("the emphasis is missing")
		}
	})
}

func TestLongURLAndCodeWrap(t *testing.T) {
	forEachColumnCount(t, "long-url.md", func(t *testing.T, r *layoutResult) {
		var url string
		for inline := range r.book.Documents[0].Chapters[0].AllInlines() {
			if link, ok := inline.(*doc.Link); ok {
				url = link.URL
			}
		}
		assertInOrder(t, r.getText(), append([]string{url}, formatSequence("modifier%d", 24)...)...)
		links := filterItems[frame.Link](r.Pages[0])
		if len(links) < 2 || slices.ContainsFunc(links, func(l frame.Link) bool { return l.URL != url }) {
			t.Errorf("the link's areas are %+v", links)
		}
	})
}

func filterItems[T frame.Item](page *frame.Page) []T {
	var found []T
	for _, item := range page.Items {
		if item, ok := item.(T); ok {
			found = append(found, item)
		}
	}
	return found
}

func TestMissingGlyphs(t *testing.T) {
	r := layOutBook(t, loadBook(t, testenv.GetCasePath(t, "glyphs.md")))
	assertInOrder(t, r.getText(), "−20 × 2 ± 5 ÷ 3 → ½ ≤ ⌈7⌉ “quoted” Łódź Ωμέγα Привет",
		"Before \uFFFD between \uFFFD after.")
	if len(r.diagnostics) != 2 {
		t.Fatalf("got warnings:\n%s", r.diagnostics)
	}
	assertInOrder(t, r.diagnostics.String(), "glyphs.md:5:8: warning", "U+1F3B2", "glyphs.md:5:18: warning", "U+9F8D",
		"fallback")

	if r = layOutBook(t, loadBook(t, testenv.GetCasePath(t, "cjk-bold.md"))); len(r.diagnostics) == 0 ||
		strings.Contains(r.getText(), "*") {
		t.Errorf("got %q, with warnings:\n%s", r.getText(), r.diagnostics)
	}
}

func TestDuplicateHeadingNames(t *testing.T) {
	r := layOutBook(t, loadBook(t, testenv.GetCasePath(t, "same-names")))
	r.checkAll(t)
	for p, page := range r.Pages {
		if links := filterItems[frame.Link](page); len(links) == 0 || links[0].To.Page != 1-p {
			t.Errorf("page %d does not link to the other chapter: %+v", p+1, links)
		}
		if note := r.collectRuns(r.findElements(frame.RoleNote)[p]); note[0].page != p {
			t.Errorf("%q is on page %d", joinRuns(note), note[0].page+1)
		}
	}
}

func TestImages(t *testing.T) {
	images := filterItems[frame.Image](layOutBook(t, loadBook(t, testenv.GetCasePath(t, "pictures"))).Pages[0])
	if len(images) != 3 {
		t.Fatalf("%d images are placed", len(images))
	}
	for _, image := range images {
		if image.Width != image.Height || image.Element.Role != frame.RoleFigure || image.Element.Alt == "" {
			t.Errorf("%+v is not a described square", image.Box)
		}
	}
}

func TestCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("lays out 370 pages")
	}
	book := loadJustifiedCorpus(t)
	r := layOutBook(t, book)
	r.checkAll(t)
	if checked := r.checkPageNumbers(t); checked < 300 {
		t.Errorf("only %d page numbers were checked", checked)
	}
	if short := r.findShortColumns(); len(short) > len(r.Pages)/100 {
		t.Errorf("columns end over 15%% short on pages %v", short)
	}
	var source, placed strings.Builder
	for _, chapter := range book.Documents[0].Chapters {
		for block := range chapter.AllBlocks() {
			for _, excerpt := range doc.TextRuns(block) {
				source.WriteString(doc.Plain(excerpt))
			}
		}
	}
	for _, section := range r.Root.Children[2:] { // after the cover and the contents
		placed.WriteString(joinRuns(r.collectRuns(section)))
	}
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	expected, actual := letters(source.String()), letters(placed.String())
	for i := range max(len(expected), len(actual)) {
		if i >= min(len(expected), len(actual)) || expected[i] != actual[i] {
			t.Fatalf("the pages have %.60q where the source has %.60q", actual[max(0, i-20):], expected[max(0, i-20):])
		}
	}
}
