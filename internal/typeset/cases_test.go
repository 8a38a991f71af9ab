package typeset_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
)

// layoutCase sets a case as its book.toml asks.
func layoutCase(t *testing.T, dir string) []*frame.Page {
	t.Helper()
	typesetter, document := openBookAt(t, dir)
	return layoutPages(t, typesetter, document).Pages
}

func findPageWith(t *testing.T, pages []*frame.Page, text string) int {
	t.Helper()
	i := slices.IndexFunc(pages, func(page *frame.Page) bool { return strings.Contains(joinWords(page), text) })
	if i < 0 {
		t.Fatalf("%q is on no page", text)
	}
	return i
}

func TestCreditsAreACenteredPageWithNoHeading(t *testing.T) {
	pages := layoutCase(t, testenv.GetCasePath(t, "credits"))
	origin := findPageWith(t, pages, "Copyright")
	page, line := pages[origin], findText(t, pages[origin], "Copyright")
	if joinWords(page) != "Copyright A. Designer. All rights reserved." ||
		origin+1 != findPageWith(t, pages, "Contents") {
		t.Errorf("page %d has %q", origin+1, joinWords(page))
	}
	if !areClose(line.X+line.Width()/2, page.Width/2) || line.Y < 0.45*page.Height || line.Y > 0.55*page.Height {
		t.Errorf("the line is at %.0f, %.0f", line.X, line.Y)
	}
}

func TestFoliosAreHalfAnInchInsideTheTrim(t *testing.T) {
	inMargins := 0
	for i, page := range layoutCase(t, testenv.GetCasePath(t, "folio-safety")) {
		for _, text := range listTexts(page.Items) {
			if text.Element == nil {
				inMargins++
			}
			if min(text.X, text.Y-0.75*text.Size, page.Width-text.X-text.Width(),
				page.Height-text.Y-0.22*text.Size) < 36 {
				t.Errorf("page %d: %q is at %.1f, %.1f", i+1, text.Text, text.X, text.Y)
			}
		}
	}
	if inMargins < 6 {
		t.Errorf("the margins hold only %d things", inMargins)
	}
}

func TestASpellStaysInOneColumn(t *testing.T) {
	page := layoutCase(t, testenv.GetCasePath(t, "split-spell"))[0]
	for _, text := range listTexts(page.Items) {
		if text.Element != nil && text.X > page.Width/2 {
			t.Errorf("%q is in the second column", text.Text)
		}
	}
	if !strings.Contains(joinWords(page), "however it moves.") {
		t.Errorf("the page has only %q", joinWords(page))
	}
}

func TestBoldFirstRowRepeatsOnTheNextPage(t *testing.T) {
	pages, headed := layoutCase(t, filepath.Join(testenv.GetRoot(t), "testdata/importing/blank-header")), 0
	for i, page := range pages {
		rows := slices.ContainsFunc(listTexts(page.Items), func(text frame.Text) bool {
			return text.Element != nil && text.Element.Role == frame.RoleCell
		})
		if rows != strings.Contains(joinWords(page), "d40 Item Quirk") {
			t.Errorf("page %d has %q", i+1, joinWords(page))
		} else if rows {
			headed++
		}
	}
	if headed < 2 {
		t.Errorf("the table is on %d pages", headed)
	}
}
