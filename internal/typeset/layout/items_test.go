package layout

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/typeset/frame"
)

// layOutWithCSS lays out one chapter in one column, with stylesheet as the book's CSS.
func layOutWithCSS(tb testing.TB, stylesheet, chapter string) *layoutResult {
	tb.Helper()
	book := newBook(tb, doc.LayoutBook, chapter)
	parsed, diagnostics := css.Parse("book.css", stylesheet)
	if book.Look.CSS, book.GetPrint(book.Documents[0]).Columns = parsed, 1; len(diagnostics) > 0 {
		tb.Fatal(diagnostics)
	}
	return layOutBook(tb, book)
}

func numberWords(prefix string, count int) string {
	var words []string
	for i := range count {
		words = append(words, fmt.Sprint(prefix, i))
	}
	return strings.Join(words, " ")
}

func TestGridBreaksBetweenRows(t *testing.T) {
	t.Parallel()
	var chapter strings.Builder
	for i := range 120 {
		fmt.Fprintf(&chapter, "first%d; %s last%[1]d;\n\n", i, strings.Repeat("filler ", 5+i%20))
	}
	r := layOutWithCSS(t, ".g { display: grid; grid-template-columns: repeat(3, 1fr); gap: 6pt }",
		"::: g\n"+chapter.String()+":::")
	if len(r.Pages) < 2 {
		t.Fatalf("the grid has %d pages", len(r.Pages))
	}
	for i := range 120 {
		rowStart := r.findRun(t, fmt.Sprintf("first%d;", i/3*3))
		first, last := r.findRun(t, fmt.Sprintf("first%d;", i)), r.findRun(t, fmt.Sprintf("last%d;", i))
		if first.page != rowStart.page || last.page != rowStart.page || first.Y != rowStart.Y {
			t.Errorf("item %d is not in the row that starts on page %d", i, rowStart.page+1)
		}
	}
}

func TestRowTallerThanAPageIsSplit(t *testing.T) {
	t.Parallel()
	left, right := numberWords("a", 1500), numberWords("b", 900)
	r := layOutWithCSS(t, ".f { display: flex; gap: 9pt } p { flex: 1; background: wheat } p + p { font-size: 13pt }",
		"::: f\n"+left+"\n\n"+right+"\n:::\n\nafter")
	if actual := strings.Join(strings.Fields(r.getText()), " "); !strings.HasSuffix(actual, left+" "+right+" after") {
		t.Errorf("the text is not complete and in order: %.200s", actual)
	}
	for _, run := range r.runs {
		if area := r.getTextArea(run.page); run.Element != nil && (run.Y < area.Y || run.Y > area.Y+area.Height) {
			t.Fatalf("%q is outside the text area of page %d", run.Text.Text, run.page+1)
		}
	}
}

func TestInlineElementsAreItems(t *testing.T) {
	t.Parallel()
	r := layOutWithCSS(t, `p { display: flex; justify-content: space-between; align-items: baseline }
		strong { font-size: 20pt } p::after { content: "end"; order: -1 }`, "**Armor** plain [12]{.value}")
	end, label, value, area := r.runs[0], r.findRun(t, "Armor"), r.findRun(t, "12"), r.getTextArea(0)
	if end.Text.Text != "end" || math.Abs(end.X-area.X) > 0.1 ||
		math.Abs(value.X+value.Width()-area.X-area.Width) > 0.1 {
		t.Errorf("the items run from %g to %g, in %v", end.X, value.X+value.Width(), area)
	}
	if math.Abs(label.Y-value.Y) > 0.01 || r.getText() != "Armor plain 12" {
		t.Errorf("the baselines are %g and %g, and the text is %q", label.Y, value.Y, r.getText())
	}
}

func TestListItemsInAGridKeepTheirMarkers(t *testing.T) {
	t.Parallel()
	r := layOutWithCSS(t, "ol { display: grid; grid-template-columns: 1fr 1fr; gap: 2em }", "1. one\n2. two")
	if one, marker, two := r.findRun(t, "one"), r.findRun(t, "2."), r.findRun(t, "two"); marker.Y != one.Y ||
		marker.X < one.X+100 || marker.X > two.X {
		t.Errorf("the second marker is at %g, %g", marker.X, marker.Y)
	}
}

func TestOverflowOfAFixedRowWarns(t *testing.T) {
	t.Parallel()
	r := layOutWithCSS(t, ".g { display: grid; grid-auto-rows: 20pt }", "::: g\nshort\n\n"+numberWords("w", 60)+"\n:::")
	if warnings := r.diagnostics.String(); len(r.diagnostics) != 1 ||
		!strings.HasPrefix(warnings, "1.md:4:1: warning: this text overflows") {
		t.Errorf("the diagnostics are %q", warnings)
	}
}

func TestOverflowAtTheSideOfAContainerWarns(t *testing.T) {
	t.Parallel()
	r := layOutWithCSS(t, ".g { display: grid; grid-template-columns: 60% 60% }", "::: g\nfits\n\noverflows\n:::")
	if warnings := r.diagnostics.String(); len(r.diagnostics) != 1 ||
		!strings.HasPrefix(warnings, "1.md:4:1: warning: this item") {
		t.Errorf("the diagnostics are %q", warnings)
	}
}

func TestVerticalTextIsRotatedAndTagged(t *testing.T) {
	t.Parallel()
	r := layOutWithCSS(t, ".v { writing-mode: vertical-rl }", "{.v}\nDownward\n\nafter")
	for _, item := range r.Pages[0].Items {
		if group, ok := item.(frame.Group); ok && group.PreservesStructure {
			run := group.Items[0].(frame.Text)
			end := group.Transform.Apply(frame.Point{X: run.X + run.Width(), Y: run.Y})
			if area := r.getTextArea(0); run.Element == nil || end.X > area.X+run.Size || end.Y < area.Y+30 ||
				end.Y > r.findRun(t, "after").Y {
				t.Errorf("the text ends at %v, in %v", end, area)
			}
			return
		}
	}
	t.Error("no text is rotated")
}

func TestImageSizeFollowsCSS(t *testing.T) {
	t.Parallel()
	for declarations, expected := range map[string]func(drawn frame.Box, naturalRatio float64) bool{
		"width: 100pt; border: 10pt solid": func(drawn frame.Box, naturalRatio float64) bool {
			return math.Abs(drawn.Width-80)+math.Abs(drawn.Height-80/naturalRatio) < 0.01
		},
		"width: 100pt; height: 30pt": func(drawn frame.Box, _ float64) bool {
			return math.Abs(drawn.Width-100)+math.Abs(drawn.Height-30) < 0.01
		},
		"width: 100pt; aspect-ratio: 1; object-fit: cover": func(drawn frame.Box, naturalRatio float64) bool {
			return math.Abs(drawn.Height-100)+math.Abs(drawn.Width-100*naturalRatio) < 0.01
		},
	} {
		r, imageCount := layOutWithCSS(t, "img {"+declarations+"}", "![a](wide.png)"), 0
		for image := range r.PlacedImages(r.Pages[0]) {
			if imageCount++; !expected(image.Box, float64(image.Asset.Width)/float64(image.Asset.Height)) {
				t.Errorf("with %s the image is drawn at %v", declarations, image.Box)
			}
		}
		if imageCount != 1 || len(r.diagnostics) > 0 {
			t.Errorf("with %s there are %d images, and the diagnostics %q", declarations, imageCount, r.diagnostics)
		}
	}
}

// BenchmarkNestedContainers shows that the cost is not exponential in the depth of flex and grid containers.
func BenchmarkNestedContainers(b *testing.B) {
	for _, depth := range []int{2, 20} {
		chapter := strings.Repeat("<div class=a>\n\ntext\n\n<div class=b>\n\n", depth/2) + "text"
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			for b.Loop() {
				layOutWithCSS(b, ".a { display: flex; flex-direction: column } .b { display: grid }", chapter)
			}
		})
	}
}
