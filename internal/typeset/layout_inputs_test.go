package typeset_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// layOutInput lays out the book in testdata/layout/name.
func layOutInput(t *testing.T, name string) (*frame.Document, diag.List) {
	t.Helper()
	typesetter, document := openBookAt(t, filepath.Join("testdata", "layout", name))
	pages, diagnostics := typesetter.LayoutPages(document, false)
	expectNoError(t, diagnostics)
	return pages, diagnostics
}

// findPage returns the index of the first page whose text contains text.
func findPage(t *testing.T, d *frame.Document, text string) int {
	t.Helper()
	index := slices.IndexFunc(d.Pages, func(page *frame.Page) bool { return strings.Contains(joinWords(page), text) })
	if index < 0 {
		t.Fatalf("%q is on no page", text)
	}
	return index
}

func listImages(d *frame.Document, pageIndex int) (images []frame.Image) {
	for item := range frame.AllItems(d.Pages[pageIndex].Items) {
		if image, ok := item.(frame.Image); ok {
			images = append(images, image)
		}
	}
	return images
}

// listContent returns the runs of page that are in the structure tree.
func listContent(page *frame.Page) []frame.Text {
	return slices.DeleteFunc(listTexts(page.Items), func(text frame.Text) bool { return text.Element == nil })
}

func expectText(t *testing.T, page *frame.Page, expected string) {
	t.Helper()
	if actual := joinWords(page); !strings.Contains(strings.ReplaceAll(actual, " ", ""),
		strings.ReplaceAll(expected, " ", "")) {
		t.Errorf("the page has %q, expected %q in it", actual, expected)
	}
}

func TestInputLinkTargets(t *testing.T) {
	d, _ := layOutInput(t, "link-targets")
	for text, target := range map[string]string{"loot table": "Boot", "eel": "Great eel", "silt": "is mud"} {
		expectText(t, d.Pages[0], text+" (p. "+strconv.Itoa(findPage(t, d, target)+1)+")")
	}
	d, _ = layOutInput(t, "link-image")
	imagePage := 0
	for len(listImages(d, imagePage)) == 0 {
		imagePage++
	}
	for text, page := range map[string]int{
		"map": imagePage, "box": findPage(t, d, "Box"), "table": findPage(t, d, "Loot"),
	} {
		expectText(t, d.Pages[0], text+" (p. "+strconv.Itoa(page+1)+")")
	}
}

func TestInputCrops(t *testing.T) {
	d, diagnostics := layOutInput(t, "art-crop")
	if image := listImages(d, 0)[0]; !areClose(image.Y, 0) || len(diagnostics) > 0 {
		t.Errorf("the art starts at y = %g, with diagnostics %q", image.Y, diagnostics)
	}
	if _, diagnostics = layOutInput(t, "crop-silent"); !strings.Contains(diagnostics.String(),
		"a.md:5:1: warning: the PDF crops 24%") {
		t.Errorf("the diagnostics are %q", diagnostics)
	}
}

func TestInputMapSpread(t *testing.T) {
	d, diagnostics := layOutInput(t, "map-spread")
	left, right, width := listImages(d, 1)[0], listImages(d, 2)[0], d.Pages[1].Width
	if !areClose(left.X-right.X, width) || math.Abs(left.X) > 1 || math.Abs(left.Width-2*width) > 2 ||
		len(diagnostics) > 0 {
		t.Errorf("the halves are at %.1f and %.1f on pages %.1f wide, with diagnostics %q", left.Box, right.Box, width,
			diagnostics)
	}
}

func TestInputImageAtBottom(t *testing.T) {
	d, diagnostics := layOutInput(t, "pic-at-foot")
	page := d.Pages[0]
	index := slices.IndexFunc(page.Items, func(item frame.Item) bool {
		group, ok := item.(frame.Group)
		return ok && group.BlendMode == "multiply" && group.Transparency == 0.5
	})
	if index < 0 || len(diagnostics) > 0 {
		t.Fatalf("the image has no effects, or there are diagnostics: %q", diagnostics)
	}
	bounds, footer := frame.ComputeBounds(page.Items[index:index+1]), findText(t, page, "Test")
	if bottom := bounds.Y + bounds.Height; bottom > footer.Y-footer.Size || bottom < footer.Y-4*footer.Size {
		t.Errorf("the image is at %.1f, and the footer at y = %.1f", bounds, footer.Y)
	}
}

func TestInputFloatBox(t *testing.T) {
	d, _ := layOutInput(t, "float-box")
	note, text := findText(t, d.Pages[0], "A margin note"), findText(t, d.Pages[0], "The ferry")
	if text.X+text.Width() > note.X || math.Abs(text.Y-note.Y) > note.Size {
		t.Errorf("the note is at (%g, %g), and the text at (%g, %g)", note.X, note.Y, text.X, text.Y)
	}
}

func TestInputSpreadOverflow(t *testing.T) {
	d, _ := layOutInput(t, "spread-overflow")
	if first, next := findPage(t, d, "Ferryman"), findPage(t, d, "Tinker"); first != 1 || next != 3 ||
		len(listContent(d.Pages[2])) == 0 {
		t.Errorf("Ferryman starts at page index %d, and Tinker at %d", first, next)
	}
}

func TestInputColumnsOnABoxFillPages(t *testing.T) {
	d, _ := layOutInput(t, "statblock-half-empty")
	chapter, err := os.ReadFile("testdata/layout/statblock-half-empty/a.md")
	if err != nil {
		t.Fatal(err)
	}
	typesetter, document := openBook(t, files{
		"book.toml": "title = 'Test'\npaper = 'a5'\ncolumns = 2\ncover_page = false\ncontents = false",
		"a.md":      string(chapter),
	})
	countRuns := func(d *frame.Document) (counts []int) {
		for _, page := range d.Pages {
			counts = append(counts, len(listContent(page)))
		}
		return counts
	}
	if actual, expected := countRuns(d), countRuns(layoutPages(t, typesetter, document)); !slices.Equal(actual,
		expected) {
		t.Errorf("the pages have %v runs, and %v with columns = 2", actual, expected)
	}
}

func TestInputColumnsOnAChapterTitle(t *testing.T) {
	d, _ := layOutInput(t, "class-on-h1")
	if runs := listContent(d.Pages[0]); runs[len(runs)-1].X < d.Pages[0].Width/2 {
		t.Errorf("the last line starts at x = %g", runs[len(runs)-1].X)
	}
}

func TestInputRowHeight(t *testing.T) {
	d, _ := layOutInput(t, "row-height")
	index := slices.IndexFunc(d.Pages[0].Items, func(item frame.Item) bool { _, ok := item.(frame.Field); return ok })
	if height := d.Pages[0].Items[index].(frame.Field).Height; math.Abs(height-25*design.Millimeter) > 1.1 {
		t.Errorf("the field is %.1f mm tall", height/design.Millimeter)
	}
}

func TestInputLandscape(t *testing.T) {
	d, _ := layOutInput(t, "landscape")
	for i, page := range d.Pages {
		if (page.Width > page.Height) != (i == 1) || len(d.Pages) != 3 {
			t.Errorf("page %d of %d is %g × %g", i+1, len(d.Pages), page.Width, page.Height)
		}
	}
	for _, page := range d.WithUniformPages().Pages {
		if bounds := frame.ComputeBounds(page.Items); page.Width > page.Height || bounds.X+bounds.Width > page.Width {
			t.Errorf("a page for binding is %g × %g, with content at %.1f", page.Width, page.Height, bounds)
		}
	}
}

func TestInputTargetCounter(t *testing.T) {
	d, _ := layOutInput(t, "target-counter")
	expectText(t, d.Pages[0], "See B [2].")
}

func TestInputRomanFrontMatter(t *testing.T) {
	d, _ := layOutInput(t, "roman-front")
	var labels []string
	for _, page := range d.Pages {
		labels = append(labels, page.Label)
	}
	if !slices.Equal(labels, []string{"i", "", "1", "2"}) {
		t.Errorf("the labels are %q", labels)
	}
	expectText(t, d.Pages[1], "One 1 Two 2")
	expectText(t, d.Pages[3], "Test 2")
}

func TestInputThumbTab(t *testing.T) {
	d, _ := layOutInput(t, "thumb-tab")
	page, textRight := d.Pages[2], 0.0
	for _, run := range listContent(page) {
		textRight = max(textRight, run.X+run.Width())
	}
	for i, item := range page.Items {
		if group, ok := item.(frame.Group); ok {
			tab := page.Items[i-1].(frame.Rect)
			if title := listTexts(group.Items)[0]; title.Text != "Travel and Weather" || title.Width() > tab.Height ||
				tab.X < textRight+6 {
				t.Errorf("the tab at %.1f has %q, and the text ends at x = %.1f", tab.Box, title.Text, textRight)
			}
			return
		}
	}
	t.Error("the page has no tab")
}

func TestInputLastLines(t *testing.T) {
	d, _ := layOutInput(t, "last-lines")
	for i, page := range d.Pages[:findPage(t, d, "Two")] {
		baselines := map[float64]bool{}
		for _, run := range listContent(page) {
			baselines[run.Y] = true
		}
		if len(baselines) < 6 {
			t.Errorf("page %d has %d lines", i+1, len(baselines))
		}
	}
}

func TestInputLeadIn(t *testing.T) {
	d, _ := layOutInput(t, "lead-in-stranded")
	if leadIn, list := findPage(t, d, "Examples:"), findPage(t, d, "•"); leadIn != list {
		t.Errorf("the lead-in is at page index %d, and its list at %d", leadIn, list)
	}
}

func TestInputFloatOrder(t *testing.T) {
	d, _ := layOutInput(t, "float-order")
	numbers := regexp.MustCompile(`Places (\d+) Map (\d+) Town (\d+)`).FindStringSubmatch(joinWords(d.Pages[0]))
	if numbers == nil || !slices.IsSorted(numbers[1:]) {
		t.Errorf("the table of contents is %q", joinWords(d.Pages[0]))
	}
}

func TestInputContinuedTable(t *testing.T) {
	d, _ := layOutInput(t, "continued")
	expectText(t, d.Pages[1], "Pocket finds (continued) d100 Find")
}

func TestInputIndex(t *testing.T) {
	d, _ := layOutInput(t, "index-sub")
	page := d.Pages[len(d.Pages)-1]
	expectText(t, page, "Armour, 2–5 C Combat rounds, 1")
	if entry, subentry := findText(t, page, "Armour"), findText(t, page, "rounds"); subentry.X <= entry.X {
		t.Errorf("the subentry is at x = %g, and an entry at %g", subentry.X, entry.X)
	}
}

func TestInputBackCoverIsLegible(t *testing.T) {
	d, _ := layOutInput(t, "cover-recipe")
	blurb := findText(t, d.Pages[len(d.Pages)-1], "The blurb")
	if contrast := blurb.Color.Contrast(design.Color{R: 0x22, G: 0x22, B: 0x22}); contrast < 4.5 {
		t.Errorf("the contrast is %.1f", contrast)
	}
}

func TestPageReferenceToAnotherDocument(t *testing.T) {
	typesetter, screen := openBook(t, files{
		"book.toml": "title = 'Salt'\n[[document]]\nname = 'screen'\nlayout = 'screen'\nchapters = ['s.md']\n" +
			"[[document]]\nname = 'book'\nchapters = ['a.md']",
		"a.md": "# One\n\n[Back](s.md){.page-ref}\n\n# Two\n\n<!-- pagebreak -->\n\nx\n\n<!-- pagebreak -->\n\n## " +
			"Reaction\n\nx",
		"s.md": "## [Reacting](a.md#reaction){.page-ref}\n\nSee [it](a.md#reaction).",
	})
	expectText(t, layoutPages(t, typesetter, screen).Pages[0], "Reacting (p. 4) See it.")
}
