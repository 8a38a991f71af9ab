package layout

import (
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
)

func (r textRun) getRight() float64 { return r.X + r.Width() }

func TestDiceStayOnOneLine(t *testing.T) {
	for _, justify := range []bool{false, true} {
		book := loadBook(t, testenv.GetCasePath(t, "dice-on-one-line"))
		getPrint(book).Columns, getPrint(book).Justify = 3, justify
		var lines strings.Builder
		for _, run := range layOutBook(t, book).runs {
			lines.WriteString(run.getText() + "\n")
		}
		for _, figure := range []string{"11 (2d6 + 4)", "DC 15"} {
			if actual := strings.Count(lines.String(), figure); actual != 10 {
				t.Errorf("%s is unsplit %d times of 10:\n%s", figure, actual, &lines)
			}
		}
	}
}

func TestDiceWiderThanTheLineBreakAtSpaces(t *testing.T) {
	sum := strings.Repeat("2d6 + ", 40) + "1"
	r := layOutBook(t, newBook(t, doc.LayoutBook, sum))
	lines := r.collectRuns(r.findElements(frame.RoleParagraph)[0])
	for _, line := range lines {
		if line.Continued || line.getRight() > r.Pages[0].Width {
			t.Errorf("%q is split or overflows", line.getText())
		}
	}
	if len(lines) < 2 {
		t.Error("the sum was not broken")
	}
}

func TestARightToLeftBookIsMirrored(t *testing.T) {
	book := newBook(t, doc.LayoutBook, "# קרב\n\nראשון **שני** 2d6 שלישי\n\n- פריט\n\n"+
		"| נשק | משקל |\n|-|-|\n| חרב | 7 |\n| קשת | 120 |\n\n```\nouter\n    inner\n```\n\n"+
		strings.Repeat("מילים רבות מאוד כאן.\n\n", 30)+"אחרון")
	book.Lang = "he"
	p := getPrint(book)
	p.Columns, p.Mirror, p.Margins.Inner, p.Margins.Outer = 2, true, 90, 40
	r := layOutBook(t, book)
	at := func(words string) textRun { return r.findRun(t, words) }
	if first := at("ראשון"); !r.RightToLeft || !isWithin(first.getRight(), p.Width-90, 0.01) {
		t.Errorf("the first page's text starts at %g of %g, not at the binding", first.getRight(), p.Width)
	}
	for _, pair := range [][2]string{
		{"ראשון", "שני"}, {"שני", "2d6"}, {"2d6", "שלישי"}, {"•", "פריט"}, {"נשק", "משקל"}, {"ראשון", "אחרון"},
	} {
		if at(pair[0]).X < at(pair[1]).getRight()-0.01 {
			t.Errorf("%s is not to the right of %s", pair[0], pair[1])
		}
	}
	if !isWithin(at("7").getRight(), at("120").getRight(), 0.01) {
		t.Error("the units digits are not aligned")
	}
	if !isWithin(at("outer").X, at("inner").X, 0.01) {
		t.Error("lines of code do not start on the left")
	}
	assertInOrder(t, r.getText(), "ראשון", "שני", "2d6", "שלישי")
}

func TestTextRunHasItsSourcePosition(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutBook, "# A\n\nOne\ntwo **three**\n"))
	if one, three := r.findRun(t, "One").Pos, r.findRun(t, "three").Pos; one.File != "1.md" || one.Line != 3 ||
		three.Line != 4 {
		t.Errorf("the runs are at %v and %v", one, three)
	}
}
