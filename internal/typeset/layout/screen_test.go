package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

func newScreen(t *testing.T, sections, panels int) *design.Book {
	text := "# Screen\n\n"
	for i := range sections {
		text += fmt.Sprintf("## Section %d\n\nRoll `d100` and *read* the table.\n\n%s", i+1,
			generateTable(3+i*5%9, 2+i%4))
	}
	book := newBook(t, doc.LayoutScreen, text)
	book.Documents[0].Stamp = "58 figures · 3f9a-c2d1"
	getPrint(book).Panels, getPrint(book).PanelsPos = panels, diag.Pos{File: "book.toml", Line: 9, Col: 1}
	return book
}

func TestScreenFitsItsPanelCount(t *testing.T) {
	sizes := map[float64]bool{}
	for sections := 14; sections <= 21; sections++ {
		book := newScreen(t, sections, 2)
		r := layOutBook(t, book)
		if r.checkAll(t); len(r.Pages) != 2 {
			t.Fatalf("%d sections take %d panels", sections, len(r.Pages))
		}
		for _, run := range r.runs {
			if run.Size < style.MinScreenFontSize-1e-9 {
				t.Fatalf("%q is in %g pt", run.getText(), run.Size)
			}
		}
		for _, table := range r.findElements(frame.RoleTable) {
			if runs := r.collectRuns(table); slices.ContainsFunc(runs, func(c textRun) bool {
				return c.page != runs[0].page || r.getColumnIndex(c) != r.getColumnIndex(runs[0])
			}) {
				t.Fatalf("a table is split among %d sections", sections)
			}
		}
		for page := range r.Pages {
			if bottoms := []float64{r.getLowestBaseline(page, 0), r.getLowestBaseline(page, 1),
				r.getLowestBaseline(page,
					2)}; slices.Max(bottoms)-slices.Min(bottoms) > 0.05*r.getTextArea(page).Height {
				t.Errorf("with %d sections, the columns of panel %d end at %.0f", sections, page+1, bottoms)
			}
			assertInOrder(t, r.getArtifactText(page), "58 figures · 3f9a-c2d1", fmt.Sprint(page+1, "/2"))
		}

		size := r.findRun(t, "Roll").Size
		sizes[size] = true
		getPrint(book).Panels, getPrint(book).FontSize = 0, size+fontSizeStep
		if size < 10 && len(layOutBook(t, book).Pages) <= 2 {
			t.Errorf("%d sections are set in %g pt, but fit in larger type", sections, size)
		}
	}
	if len(sizes) < 3 {
		t.Errorf("only the sizes %v were tried", sizes)
	}
}

func TestScreenReportsOverflowAmount(t *testing.T) {
	d, diagnostics := tryLayOut(newScreen(t, 16, 1))
	m := regexp.MustCompile(`^book.toml:9:1: panels = 1 cannot be met: .* takes 2, with \d+ mm .* from "Section ` +
		`(\d+)" on\n$`).FindStringSubmatch(diagnostics.String())
	if d != nil || m == nil {
		t.Fatalf("got %q", diagnostics)
	}
	var first int
	if _, err := fmt.Sscan(m[1], &first); err != nil {
		t.Fatal(err)
	}
	layOutBook(t, newScreen(t, first-1, 1))
	if d, _ := tryLayOut(newScreen(t, first, 1)); d != nil {
		t.Errorf("section %d is reported as overflowing, but it fits", first)
	}
}

func TestScreenDoesNotSplitATallTable(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutScreen, "## Tall\n\n"+generateTable(36, 2)))
	if first, last := r.findRun(t, "r0c0"), r.findRun(t, "r36c0"); first.X != last.X || first.Size >= 10 ||
		len(r.diagnostics) > 0 {
		t.Errorf("the table is in %g pt, from x %g to %g, with warnings %q", first.Size, first.X, last.X, r.diagnostics)
	}
	r = layOutBook(t, newBook(t, doc.LayoutScreen, "## Tall\n\n"+generateTable(90, 2)))
	if r.findRun(t, "r90c1"); !strings.Contains(r.diagnostics.String(), "1.md:3:1: warning: this table is") {
		t.Errorf("got warnings %q", r.diagnostics)
	}
}

func TestFirstLevelHeadingsNamePanels(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutScreen, "# Fighting\n\nHit.\n\n# Talking\n\nAsk.\n"))
	if len(r.Pages) != 2 || r.findRun(t, "Talking").page != 1 || r.findRun(t, "Ask").page != 1 {
		t.Errorf("%d panels: %s", len(r.Pages), r.getText())
	}
}

func TestScreenSpreadsTextAboveAWideTable(t *testing.T) {
	book := newBook(t, doc.LayoutScreen, "# Combat\n\n"+generateParagraphs(1)+"## Weapons\n\n"+generateTable(8, 12))
	getPrint(book).Columns = 4
	r := layOutBook(t, book)
	columns := map[int]bool{}
	for _, run := range r.collectRuns(r.findElements(frame.RoleParagraph)[0]) {
		columns[r.getColumnIndex(run)] = true
	}
	if len(columns) < 3 {
		t.Errorf("the paragraph is in %d of 4 columns", len(columns))
	}
}

func TestScreenKeepsASectionOnOnePanel(t *testing.T) {
	for sections := 5; sections < 20; sections++ {
		text := ""
		for i := range sections {
			text += fmt.Sprintf("## Start%d.\n\nRoll.\n\n%s%sEnd%[1]d.\n\n", i, generateTable(3+i*5%9, 2),
				generateParagraphs(i%3))
		}
		r := layOutBook(t, newBook(t, doc.LayoutScreen, text))
		r.checkAll(t)
		for i, table := range r.findElements(frame.RoleTable) {
			start, row, end := r.findRun(t, fmt.Sprintf("Start%d.", i)), r.collectRuns(table)[0],
				r.findRun(t, fmt.Sprintf("End%d.", i))
			if start.page != end.page || r.getColumnIndex(start) != r.getColumnIndex(row) {
				t.Fatalf("section %d of %d is on panels %d to %d, with its table in column %d and its heading in %d",
					i, sections, start.page, end.page, r.getColumnIndex(row), r.getColumnIndex(start))
			}
		}
	}
}

func TestScreenReportsForcedPanelBreaks(t *testing.T) {
	for text, expected := range map[string]string{
		"# A\n\nx\n\n# B\n\ny\n\n# C\n": "each # heading starts a panel, which makes 3 " +
			"at any font size",
		"x\n\n<!-- pagebreak -->\n\ny\n\n<!-- pagebreak -->\n\nz\n": "each page break starts a panel, which makes 3 " +
			"at any font size",
		"# A\n\nx\n\n<!-- pagebreak -->\n\ny\n\n# B\n": "each # heading and page break starts a panel, " +
			"which makes 3",
		"# A\n\nx\n\n# B\n\n" + generateParagraphs(40): "on; each # heading starts a panel",
	} {
		book := newBook(t, doc.LayoutScreen, text)
		getPrint(book).Panels = 2
		if _, diagnostics := tryLayOut(book); !strings.Contains(diagnostics.String(), expected) {
			t.Errorf("got %q, expected it to say %q", diagnostics, expected)
		}
	}
}
