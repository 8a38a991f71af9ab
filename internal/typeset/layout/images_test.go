package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/frame"
)

// placedImage is an image and its page index.
type placedImage struct {
	frame.Image
	page int
}

func (r *layoutResult) listImages() (all []placedImage) {
	for p, page := range r.Pages {
		for _, item := range page.Items {
			if image, ok := unwrapImage(item); ok {
				all = append(all, placedImage{image, p})
			}
		}
	}
	return all
}

// unwrapImage returns the image that item is, or that it clips.
func unwrapImage(item frame.Item) (image frame.Image, ok bool) {
	if group, framed := item.(frame.Group); framed && group.Element != nil && len(group.Items) == 1 {
		image, ok = group.Items[0].(frame.Image)
		image.Box, image.Element = frame.ComputeBounds([]frame.Item{group}), group.Element
		return image, ok
	}
	image, ok = item.(frame.Image)
	return image, ok
}

// hasOnlyAnImage reports whether page contains only one image.
func hasOnlyAnImage(page *frame.Page) bool {
	return slices.ContainsFunc(page.Items, func(item frame.Item) bool {
		image, ok := item.(frame.Image)
		return ok && (image.Element != nil || image.Width > 1.9*page.Width) && image.Width >= page.Width &&
			image.Height >= page.Height
	})
}

// generateImage returns an image with a random size and placement.
func (w *markdownGenerator) generateImage() string {
	w.imageCount++
	class := []string{"", ".left", ".right", ".left", ".right", ".center", ".wide", ".wide", ".full-page",
		".keep"}[w.IntN(10)]
	size := []string{"", "width=30%", "height=4cm", "width=35mm height=20mm", "height=40%", "width=100%",
		"width=3em"}[w.IntN(7)]
	caption := []string{"", ` "A caption that is long enough to take two lines"`}[w.IntN(2)]
	return fmt.Sprintf("![p%d](tall.png%s){.art %s %s}", w.imageCount, caption, class, size)
}

func TestRandomDocumentsWithImages(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		w := &markdownGenerator{Rand: rand.New(rand.NewPCG(seed, 5)), linkTargetCount: 8}
		var text strings.Builder
		for range 4 + w.IntN(16) {
			switch text.WriteString(w.generateBlocks(w.IntN(5), 0)); w.IntN(8) {
			case 0:
				text.WriteString(w.generateImage() + " " + w.generateInlines(14) + "\n\n")
			case 1:
				text.WriteString(indentLines("> ", "> ", w.generateImage()+"\n\n"+w.generateInlines(14)) + "\n")
			case 2:
				text.WriteString("## Pictured\n\n" + w.generateImage() + "\n\n")
			case 3:
				class := []string{".statblock", ".statblock .wide", ".read-aloud", ".wide"}[w.IntN(4)]
				text.WriteString("::: {" + class + "}\n" + w.generateImage() + "\n\n" + w.generatePlainText(6) +
					"\n\n***\n\n" +
					w.generateBlocks(1+w.IntN(3), 1) + ":::\n\n")
			default:
				text.WriteString(w.generateImage() + "\n\n")
			}
		}
		book := newBook(t, doc.LayoutBook, text.String()+strings.Join(w.footnotes, "\n\n"))
		if book.Look.Style = look.ListNames()[w.IntN(len(look.ListNames()))]; seed%2 == 1 {
			applyStylesheet(t, book, w.generateStylesheet())
		}
		p := getPrint(book)
		p.Columns, p.Justify, p.Mirror, p.Bleed = 1+w.IntN(3), w.IntN(2) == 0, w.IntN(2) == 0, 9
		r := layOutBook(t, book)
		r.checkMargins(t)
		r.checkOverlaps(t)
		r.checkPageNumbers(t)
		r.checkWords(t, w)
		r.checkFootnotes(t)
		counts := map[string]int{}
		for _, image := range r.listImages() {
			if image.Element != nil {
				counts[image.Element.Alt]++
			}
		}
		for i := range w.imageCount {
			if name := fmt.Sprint("p", i+1); counts[name] != 1 {
				t.Errorf("%s is shown %d times", name, counts[name])
			}
		}
	}, 125, 213, 309)
}

func isAlmostEqual(a, b float64) bool { return math.Abs(a-b) < 0.01 }

func TestImageSizes(t *testing.T) {
	column := func(r *layoutResult) float64 {
		return r.listImages()[0].Width
	}(layOutBook(t, newBook(t, doc.LayoutBook, "![a](tall.png){width=100% height=1cm}")))
	for size, expected := range map[string]float64{
		"width=72pt": 72, "width=1in": 72, "width=2.54cm": 72, "width=25.4MM": 72, "width=6pc": 72, "width=96": 72,
		"width=96px":  72,
		"width=1inch": 72, `width="1 in"`: 72, "width=3em": 30, "width=25%": column / 4,
		"width=30cm height=1cm": column,
	} {
		r := layOutBook(t, newBook(t, doc.LayoutBook, "![a](tall.png){"+size+"}"))
		if actual := r.listImages()[0]; !isAlmostEqual(actual.Width, expected) || actual.Pos.Line != 1 {
			t.Errorf("%s gives %.2f pt from %v, expected %.2f", size, actual.Width, actual.Pos, expected)
		}
		if shrunk := strings.Contains(r.diagnostics.String(),
			"1.md:1:1: warning: this image has a width of 300 mm"); shrunk != strings.Contains(size, "30cm") {
			t.Errorf("%s gives %q", size, r.diagnostics)
		}
	}
}

func TestImageSizesFromFilesAndHTML(t *testing.T) {
	r := layOutBook(t, loadBook(t, "testdata/image-size"))
	all := r.listImages()
	line := layOutBook(t, newBook(t, doc.LayoutBook, "a<br>b")).runs
	for i, expected := range [][2]float64{
		{12, 12}, {line[1].Y - line[0].Y, line[1].Y - line[0].Y}, {75, 100}, {12, 12},
	} {
		if !isAlmostEqual(all[i].Width, expected[0]) || !isAlmostEqual(all[i].Height, expected[1]) {
			t.Errorf("image %d is %.2f × %.2f, expected %.2f", i+1, all[i].Width, all[i].Height, expected)
		}
	}
	r.checkAll(t)

	r = layOutBook(t, loadBook(t, "testdata/print-size"))
	for seal := range r.PlacedImages(r.Pages[0]) {
		if !isAlmostEqual(seal.Width, 72) || !isAlmostEqual(seal.PixelsPerInch(), 300) || seal.Pos.Line != 3 {
			t.Errorf("the seal from %v is %.2f pt wide, at %.2f pixels an inch", seal.Pos, seal.Width,
				seal.PixelsPerInch())
		}
		return
	}
	t.Error("there is no seal")
}

func TestIconDoesNotChangeLineHeight(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutBook, "one<br>two ![a](tall.png)<br>three"))
	if above, below := r.runs[1].Y-r.runs[0].Y, r.runs[2].Y-r.runs[1].Y; !isAlmostEqual(above, below) {
		t.Errorf("the lines are %.2f and %.2f apart", above, below)
	}
}

func TestTextWrapsAroundAnImage(t *testing.T) {
	for _, side := range []string{"left", "right"} {
		r := layOutBook(t, newBook(t, doc.LayoutBook,
			"![a](tall.png){."+side+" width=3cm height=3cm}\n\n"+strings.Repeat("Some words to wrap. ", 400)))
		image, beside, under := r.listImages()[0], 0, false
		for _, run := range r.runs {
			box := getInkBounds(run)
			switch {
			case run.Element == nil || run.page > 0 || r.getColumnIndex(run) > 0:
			case box.Y < image.Y+image.Height:
				if beside++; (box.X > image.X) != (side == "left") {
					t.Errorf("%q is on the %s, with the image", run.getText(), side)
				}
			case box.Y < image.Y+image.Height+30:
				under = under || box.X < image.X+image.Width && box.X+box.Width > image.X
			}
		}
		if r.checkOverlaps(t); beside < 6 || !under {
			t.Errorf("%s: %d lines are beside the image; text closes under it: %t", side, beside, under)
		}
	}
}

func TestImagesLeaveNoGap(t *testing.T) {
	paragraphs := func(count int) string {
		return strings.Repeat(strings.Repeat("Some words to fill a column. ", 8)+"\n\n", count)
	}
	for _, attributes := range []string{
		"height=60%", ".wide height=60%", ".full-page fit=cover", ".left width=45% height=40%",
	} {
		for before := 8; before < 26; before += 3 {
			r := layOutBook(t,
				newBook(t, doc.LayoutBook, paragraphs(before)+"![a](tall.png){"+attributes+"}\n\n"+paragraphs(60)))
			r.checkOverlaps(t)
			for p, page := range r.Pages[:len(r.Pages)-1] {
				area := r.getTextArea(p)
				for _, middle := range []float64{area.X + area.Width/4, area.X + area.Width*3/4} {
					bottom := 0.0
					for _, m := range listPaintedBoxes(page) {
						if m.content && math.Abs(m.X+m.Width/2-middle) < (area.Width/2+m.Width)/2 {
							bottom = max(bottom, m.Y+m.Height)
						}
					}
					if gap := area.Y + area.Height - bottom; gap > 0.1*area.Height && !hasOnlyAnImage(page) {
						t.Errorf("%s after %d paragraphs leaves %.0f pt empty on page %d", attributes, before,
							gap, p+1)
					}
				}
			}
		}
	}
}

func TestFullPageImageIsAloneOnItsPage(t *testing.T) {
	book := newBook(t, doc.LayoutBook,
		"# Maps\n\n"+generateParagraphs(30)+"![a](tall.png){.full-page}\n\n"+generateParagraphs(60))
	getPrint(book).Bleed = 9
	r := layOutBook(t, book)
	fullPage := r.listImages()[0]
	page := r.Pages[fullPage.page]
	if fullPage.X > -9+0.01 || fullPage.Y > -9+0.01 || fullPage.X+fullPage.Width < page.Width+9-0.01 ||
		fullPage.Y+fullPage.Height < page.Height+9-0.01 {
		t.Errorf("the image covers %.1f", fullPage.Box)
	}
	if slices.ContainsFunc(r.runs, func(run textRun) bool { return run.page == fullPage.page }) {
		t.Errorf("its page contains %q", r.getArtifactText(fullPage.page))
	}
}

func TestWideImageSpansTheColumns(t *testing.T) {
	r := layOutBook(t, newBook(t, doc.LayoutBook,
		generateParagraphs(2)+"![a](tall.png){.wide width=100% height=3cm}\n\n"+generateParagraphs(2)))
	if actual, area := r.listImages()[0], r.getTextArea(0); !isAlmostEqual(actual.X, area.X) ||
		!isAlmostEqual(actual.Width, area.Width) {
		t.Errorf("the image covers %.1f of %.1f", actual.Box, area)
	}
}

func TestLastImageShrinksToAvoidAnExtraPage(t *testing.T) {
	set := func(lines int, attributes string) (pages int, height float64) {
		r := layOutBook(t,
			newBook(t, doc.LayoutBook, strings.Repeat("A line.\n\n", lines)+"![a](tall.png){.wide"+attributes+"}"))
		r.checkAll(t)
		return len(r.Pages), r.listImages()[0].Height
	}
	_, whole := set(0, "")
	if pages, height := set(20, ""); pages != 1 || height >= whole || height < 0.7*whole {
		t.Errorf("after a little text, it is %.0f of %.0f pt tall, in %d pages", height, whole, pages)
	}
	if pages, height := set(60, ""); pages != 2 || !isAlmostEqual(height, whole) {
		t.Errorf("with too little space, it is %.0f of %.0f pt tall, in %d pages", height, whole, pages)
	}
	if pages, _ := set(20, " height=95%"); pages != 2 {
		t.Error("it shrank from the size that it was given")
	}
}
