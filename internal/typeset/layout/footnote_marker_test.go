package layout

import (
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
)

func TestFootnoteMarkerNeverStartsALine(t *testing.T) {
	// The page width grows in steps of 1 pt, so that the word reaches the end of a line.
	for extra := range 200 {
		book := newBook(t, doc.LayoutBook,
			"Everything together weighs rather uncharacteristically.[^a] Weapons and armour are extra.\n\n[^a]: "+
				"Note.\n")
		page := getPrint(book)
		page.Columns, page.Width = 1, page.Margins.Inner+page.Margins.Outer+float64(150+extra)
		r := layOutBook(t, book)
		word, mark := r.findRun(t, "uncharacteristically."), r.runsByElement[r.findElements(frame.RoleReference)[0]][0]
		if mark.X <= word.X {
			t.Fatalf("on a page %v pt wide, the footnote marker starts a line", page.Width)
		}
	}
}
