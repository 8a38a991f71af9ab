package layout

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

func TestWideTableLeavesNoGap(t *testing.T) {
	for before := range 24 {
		for _, wide := range []string{
			generateTable(12, 12), "Table: Grades\n\n" + generateTable(30, 12), generateTable(70, 12),
		} {
			r := layOutText(t, generateParagraphs(before)+wide+generateParagraphs(30))
			for page := range len(r.Pages) - 1 {
				area := r.getTextArea(page)
				if gap := area.Y + area.Height - min(r.getLowestBaseline(page, 0),
					r.getLowestBaseline(page, 1)); gap > 0.16*area.Height {
					t.Fatalf("after %d paragraphs, page %d has a gap of %.0f pt", before, page+1, gap)
				}
			}
		}
	}
}

func TestShortTableStaysWithItsHeading(t *testing.T) {
	for before := range 22 {
		for columns, after := range map[int]string{
			2: generateParagraphs(3), 12: "## Next\n\n" + generateParagraphs(9),
		} {
			r := layOutText(t, generateParagraphs(before)+"## Ranges\n\n"+generateTable(10, columns)+after)
			heading, last := r.findRun(t, "Ranges"), r.findRun(t, "r10c0")
			// A spanning table may float, and its section then refers to it.
			if columns == 12 && heading.page < last.page {
				assertInOrder(t, r.getArtifactText(heading.page), fmt.Sprintf("Table (p.\u00a0%d)", last.page+1))
				assertInOrder(t, r.getArtifactText(last.page), "Ranges")
			} else if heading.page != last.page || r.getColumnIndex(heading) != r.getColumnIndex(last) {
				t.Fatalf("after %d paragraphs, a table of %d columns is separated from its heading", before, columns)
			}
		}
	}
}

func TestNumbersAlignOnTheirUnits(t *testing.T) {
	r := layOutText(t, "| Item | Weight |\n|---|---|\n| a | 7.25 lb. |\n| b | 1,207 lb. |\n| c | −7 |\n")
	var units []float64
	for _, words := range []string{"7.25", "1,207", "−7"} {
		run := r.findRun(t, words)
		before, _, _ := strings.Cut(words, "7")
		units = append(units, run.X+run.Face.Width(before, run.Size))
	}
	if !isWithin(slices.Min(units), slices.Max(units), 0.05) {
		t.Errorf("the units are at %v", units)
	}
}

func TestTextColumnGetsTheExtraWidth(t *testing.T) {
	r := layOutText(t, "| d10 | Wound | Effect |\n|---|---|---|\n| 1–2 | Deep cut | "+strings.Repeat("It hurts a lot. ",
		12)+"|\n")
	r.findRun(t, "Deep cut")
	if start := r.findRun(t, "It hurts").X - r.getTextArea(0).X; start > 85 ||
		r.getColumnIndex(r.findRun(t, "Effect")) != 0 {
		t.Errorf("the text column starts %g pt in", start)
	}
}

func TestSimilarTablesShareColumnWidths(t *testing.T) {
	const head = "| Armour | Class |\n|---|---|\n"
	r := layOutText(t, head+"| Hide | poor |\n\n"+head+"| Studded leather jerkin | fair |\n\n"+generateParagraphs(6))
	if a, b := r.findRun(t, "poor"), r.findRun(t, "fair"); a.X != b.X {
		t.Errorf("the second columns are at %g and %g", a.X, b.X)
	}
}

func TestTableShrinksAndThenSplits(t *testing.T) {
	last := 100.0
	for columns := 14; columns <= 40; columns++ {
		r := layOutText(t, generateTable(2, columns))
		size, strips := r.findRun(t, "r1c1").Size, len(r.findElements(frame.RoleTable))
		if size > last || size < style.MinTableFontSize-1e-9 ||
			strips > 1 && !isWithin(size, style.MinTableFontSize, 1e-9) {
			t.Fatalf("%d columns are set at %g pt in %d strips", columns, size, strips)
		}
		last = size
		words := strings.Fields(r.getText())
		for c := range columns {
			if cell := fmt.Sprint("r2c", c); !slices.Contains(words, cell) {
				t.Fatalf("%s of %d columns is missing or split", cell, columns)
			}
		}
	}
	word := strings.Repeat("long", 60)
	r := layOutText(t, "| a | b |\n|-|-|\n| whole | "+word+" |\n")
	if r.findRun(t, "whole"); !strings.Contains(r.getText(), word) ||
		!isWithin(r.findRun(t, "long").Size, style.MinTableFontSize, 1e-9) {
		t.Errorf("an unbreakable word is laid out as %q", r.getText())
	}
}

func TestTallRowSpan(t *testing.T) {
	text := "<table><tr><td rowspan=120>" + strings.Join(formatSequence("side%d", 400), " ") + "<td>first" +
		strings.Join(formatSequence("<tr><td>row%d", 119), "") + "</table>"
	r := layOutText(t, text)
	assertInOrder(t, r.getText()+" ", slices.Concat(formatSequence("side%d ", 400), formatSequence("row%d ", 119))...)
}

func TestFormIsRuledForWriting(t *testing.T) {
	book := newBook(t, doc.LayoutBook, "<!-- form -->\n| | |\n|---|---|\n| Name | |\n| Rank | |\n")
	getPrint(book).Columns = 1
	r := layOutBook(t, book)
	cells, area := filterItems[frame.Rect](r.Pages[0]), r.getTextArea(0)
	if len(cells) != 4 {
		t.Fatalf("%d cells are ruled", len(cells))
	}
	if blank := cells[3]; blank.Height < 6.5*design.Millimeter-1e-9 ||
		!isWithin(blank.X+blank.Width, area.X+area.Width, 0.01) || blank.Width < 0.8*area.Width {
		t.Errorf("the blank is %+v in %+v", blank.Box, area)
	}
}

func TestPlotIsADescribedFigure(t *testing.T) {
	r := layOutText(t, "<!-- plot lines -->\nTable: Odds\n\n| Chance | Hit |\n|-|-|\n| 1 | 5 |\n| 2 | 9 |\n")
	figure := r.findElements(frame.RoleFigure)[0]
	drawn := slices.ContainsFunc(filterItems[frame.Polyline](r.Pages[0]), func(p frame.Polyline) bool {
		return p.Element == figure
	})
	if !drawn || figure.Alt == "" || r.findRun(t, "Odds").Element.Role != frame.RoleCaption {
		t.Errorf("drawn: %t, described as %q", drawn, figure.Alt)
	}
}

func TestTextNeverPrecedesItsHeading(t *testing.T) {
	for before := 10; before < 20; before++ {
		r := layOutText(t, generateParagraphs(before)+generateTable(12, 12)+"## Next\n\n"+generateTable(3,
			13)+"Afterwards.\n\n"+generateParagraphs(20))
		if r.findRun(t, "Afterwards").order < r.findRun(t, "Next").order {
			t.Fatalf("after %d paragraphs, a section's text comes before its heading", before)
		}
	}
}

func TestWideTableUnderAHeadingLeavesNoGap(t *testing.T) {
	floated := 0
	for before := 8; before < 24; before++ {
		for next, under := range map[string]string{
			"": "Ranges", "#### Next\n\n": "Ranges", "### Next\n\n": "Arms", "## Next\n\n": "",
		} {
			r := layOutText(t, generateParagraphs(before)+"## Arms\n\n### Ranges\n\n"+generateTable(14,
				12)+next+"Afterwards. "+generateParagraphs(30))
			r.checkAll(t)
			area := r.getTextArea(0)
			if gap := area.Y + area.Height - min(r.getLowestBaseline(0, 0),
				r.getLowestBaseline(0, 1)); gap > 0.16*area.Height {
				t.Fatalf("after %d paragraphs and before %q there is a gap of %.0f pt", before, next, gap)
			}
			text, row := r.findRun(t, "Afterwards"), r.findRun(t, "r0c0")
			if under != "" && r.findRun(t, under).order > text.order {
				t.Fatalf("after %d paragraphs, text comes before its heading %q", before, under)
			}
			if r.findRun(t, "Ranges").page != row.page && !strings.Contains(r.getArtifactText(row.page), "Ranges") {
				t.Fatalf("after %d paragraphs and before %q, the table has no title", before, next)
			}
			assertInOrder(t, r.getText(), "Arms Ranges r0c0", "r14c11", "Afterwards")
			if text.page < row.page {
				floated++
			}
		}
	}
	if floated == 0 {
		t.Error("no table floated")
	}
}

func TestTallRowMayBeAloneInAColumn(t *testing.T) {
	row := "| x | " + strings.Repeat("Keep the copy. ", 32) + "|\n"
	for before := range 12 {
		r := layOutText(t, generateParagraphs(before)+"| Roll | Effect |\n|-|-|\n"+strings.Repeat(row,
			6)+"\n"+generateParagraphs(30))
		area := r.getTextArea(0)
		if gap := area.Y + area.Height - min(r.getLowestBaseline(0, 0),
			r.getLowestBaseline(0, 1)); gap > 0.25*area.Height {
			t.Errorf("after %d paragraphs there is a gap of %.0f pt", before, gap)
		}
	}
}
