package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

const oneColumn = "body { columns: 1 } "

func getRight(b frame.Box) float64  { return b.X + b.Width }
func getBottom(b frame.Box) float64 { return b.Y + b.Height }

func TestAnyBoxFloatsToASide(t *testing.T) {
	t.Parallel()
	for _, source := range []string{
		"::: f\nInside\n:::", "> Inside\n{.f}", "{.f}\n| Inside |\n|-|\n| b |", "Inside\n{.f}",
	} {
		for _, side := range []string{"left", "right"} {
			r := layOutStyled(t, oneColumn+".f { width: 100pt; float: "+side+" }", source+"\n\n"+generateParagraphs(6))
			r.checkMargins(t)
			inside, text := r.findRun(t, "Inside"), r.findRun(t, "Complete")
			if !isWithin(inside.Y, text.Y, 8) || (inside.X < text.X) != (side == "left") {
				t.Errorf("%q floats %s to (%g, %g), with text at (%g, %g)", source, side, inside.X, inside.Y,
					text.X, text.Y)
			}
		}
	}
}

func TestClearMovesABoxBelowFloats(t *testing.T) {
	t.Parallel()
	r := layOutStyled(t, oneColumn+".f { float: left; width: 99pt; height: 80pt; background: red } .c { clear: left }",
		"::: f\nInside\n:::\n\nBeside\n\nBelow\n{.c}")
	float := r.findEnclosingFill(t, r.findRun(t, "Inside"))
	if beside, below := r.findRun(t, "Beside"), r.findRun(t, "Below"); beside.X < getRight(float) ||
		below.Y < getBottom(float) || below.X != float.X {
		t.Errorf("the float is at %.1f, with text at (%g, %g) and (%g, %g)", float, beside.X, beside.Y,
			below.X, below.Y)
	}
}

func TestBoxFloatsToTheTopOrBottomOfAPage(t *testing.T) {
	t.Parallel()
	for _, edge := range []string{"top", "bottom"} {
		for before := 1; before < 40; before += 6 {
			r := layOutStyled(t, ".f { height: 200pt; background: red; float: "+edge+" }",
				generateParagraphs(before)+"Before[^1]\n\n::: f\nInside\n:::\n\n"+generateParagraphs(40)+"[^1]: Note.")
			r.checkMargins(t)
			inside := r.findRun(t, "Inside")
			float, area := r.findEnclosingFill(t, inside), r.getTextArea(inside.page)
			distance := map[string]float64{"top": float.Y - area.Y, "bottom": getBottom(area) - getBottom(float)}[edge]
			if delay := inside.page - r.findRun(t, "Before").page; distance > 25 ||
				!isWithin(float.Width, area.Width, 0.01) || delay < 0 || delay > 1 {
				t.Errorf("after %d paragraphs, float: %s is at %.1f in %.1f, %d pages late", before, edge, float,
					area, delay)
			}
			for page := range len(r.Pages) - 1 {
				if gap := getBottom(area) - r.getLowestBaseline(page, 1); page != inside.page &&
					gap > 0.15*area.Height {
					t.Errorf("after %d paragraphs, float: %s leaves %.0f pt empty on page %d", before, edge,
						gap, page+1)
				}
			}
		}
	}
}

func TestAbsolutePositioning(t *testing.T) {
	t.Parallel()
	const common = oneColumn + ".a { position: absolute; width: 50pt; height: 30pt; background: red; "
	r := layOutStyled(t, common+"right: 10pt; bottom: 20pt }",
		"Text\n\n::: a\nInside\n:::\n\n<!-- pagebreak -->\n\nNext")
	inside, area := r.findRun(t, "Inside"), r.getTextArea(0)
	if box := r.findEnclosingFill(t, inside); inside.page != 0 || !isWithin(getRight(box), getRight(area)-10, 0.01) ||
		!isWithin(getBottom(box), getBottom(area)-20, 0.01) {
		t.Errorf("the box is at %.1f on page index %d, in %.1f", box, inside.page, area)
	}

	r = layOutStyled(t,
		common+"right: 0; top: 5pt } .p { position: relative; width: 200pt; height: 90pt; margin-left: 20pt }",
		"First\n\n::: p\nParent\n\n::: a\nInside\n:::\n:::")
	parent := r.findRun(t, "Parent")
	if box := r.findEnclosingFill(t, r.findRun(t, "Inside")); !isWithin(getRight(box), area.X+220, 0.01) ||
		!isWithin(box.Y, parent.Y-parent.Size+5, 1) {
		t.Errorf("the box is at %.1f, and its parent's text at (%g, %g)", box, parent.X, parent.Y)
	}

	book := applyStylesheet(t, newBook(t, doc.LayoutBook, "Text\n\n::: {.a .bleed}\nInside\n:::"),
		common+"left: 0; top: 0; z-index: -1 }")
	getPrint(book).Bleed = 9
	r = layOutBook(t, book)
	if box := r.findEnclosingFill(t, r.findRun(t, "Inside")); box.X != -9 || box.Y != -9 ||
		r.findRun(t, "Inside").order > r.findRun(t, "Text").order {
		t.Errorf("the box is at %.1f, or is painted over the text", box)
	}
	assertInOrder(t, r.getText(), "Text", "Inside")
}

func TestMarginNotes(t *testing.T) {
	t.Parallel()
	source := generateParagraphs(2) + "::: margin-note\nFirst " + strings.Repeat("note ", 20) +
		"\n:::\n\nAnchor [Second]{.margin-note}\n\n" +
		"<!-- pagebreak -->\n\n::: margin-note\nThird\n:::\n\nLeft page"
	book := newBook(t, doc.LayoutBook, source)
	p := getPrint(book)
	p.Columns, p.Mirror, p.Margins.Outer = 1, true, 140
	r := layOutBook(t, book)
	r.checkOverlaps(t)
	first, second, third := r.findRun(t, "First"), r.findRun(t, "Second"), r.findRun(t, "Third")
	if first.X < getRight(r.getTextArea(0)) || !isWithin(first.Y, r.findRun(t, "Anchor").Y, 3) || second.X != first.X ||
		second.Y < first.Y+20 {
		t.Errorf("the notes are at (%g, %g) and (%g, %g)", first.X, first.Y, second.X, second.Y)
	}
	if third.page != 1 || getRight(getInkBounds(third)) > r.getTextArea(1).X {
		t.Errorf("on a left page, the note is at x = %g", third.X)
	}

	r = layOutText(t, source) // The default margin is too narrow, so the notes float within the text area.
	assertInOrder(t, r.getText(), "First", "Second", "Anchor", "Third")

	book = newBook(t, doc.LayoutBook, "::: margin-note\n"+generateParagraphs(9)+":::\n\nText")
	getPrint(book).Margins.Outer = 100
	if d, diagnostics := tryLayOut(book); d != nil || !strings.Contains(diagnostics.String(), "1.md:1:") {
		t.Errorf("a note that is taller than the page gives %q", diagnostics)
	}
}

func TestTextFollowsShapeOutside(t *testing.T) {
	t.Parallel()
	for shape, expectedWidths := range map[string][2]float64{ // near the top and in the middle
		"circle()": {125, 200}, "polygon(0 0, 100% 100%, 0 100%)": {25, 110}, "url(triangle.svg)": {25, 110},
		"none": {200, 200},
	} {
		book := newBook(t, doc.LayoutBook, "![a](tall.png){.left width=200pt height=200pt}\n\n"+generateParagraphs(12))
		r := layOutBook(t, applyStylesheet(t, book, oneColumn+"img { shape-outside: "+shape+" }"))
		image := r.listImages()[0]
		for i, y := range [2]float64{image.Y + 12, image.Y + 100} {
			line := r.runs[slices.IndexFunc(r.runs, func(run textRun) bool { return run.Y >= y })]
			if width := line.X - image.X; width < expectedWidths[i] || width > expectedWidths[i]+55 {
				t.Errorf("%s: the line at y = %.0f starts %.0f pt into the image", shape, line.Y-image.Y, width)
			}
		}
	}
}

func TestInlineBlocksWrapIntoRows(t *testing.T) {
	t.Parallel()
	r := layOutStyled(t, oneColumn+".i { display: inline-block; width: 40%; height: 40pt; background: red }",
		"::: i\nOne\n:::\n\n::: i\nTwo\n:::\n\n::: i\nThree\n:::")
	one, two, three := r.findEnclosingFill(t, r.findRun(t, "One")), r.findEnclosingFill(t, r.findRun(t, "Two")),
		r.findEnclosingFill(t, r.findRun(t, "Three"))
	if two.Y != one.Y || two.X < getRight(one) || three.X != one.X || !isWithin(three.Y, getBottom(one), 0.01) {
		t.Errorf("the boxes are at %.1f, %.1f and %.1f", one, two, three)
	}
}

func TestSpreadIsOnFacingPages(t *testing.T) {
	t.Parallel()
	for before := 0; before < 70; before += 9 {
		r := layOutBook(t, newBook(t, doc.LayoutBook, "# First\n\n"+generateParagraphs(before/2),
			"# Second\n\n"+generateParagraphs(before)+"![Map](wide.png){.spread fit=cover}\n\n"+
				generateParagraphs(before%4*20), "# Third"))
		images := r.listImages()
		if len(images) != 2 || images[0].page%2 != 1 || images[1].page != images[0].page+1 || images[1].Element != nil {
			t.Fatalf("after %d paragraphs, the spread is %+v", before, images)
		}
		if slices.ContainsFunc(r.runs, func(run textRun) bool {
			return run.page == images[0].page || run.page == images[1].page
		}) {
			t.Errorf("after %d paragraphs, the spread has text on it", before)
		}
	}
}

func TestFillTakesTheRestOfItsPage(t *testing.T) {
	t.Parallel()
	const fill = "![Art](tall.png){.fill fit=cover}\n\n"
	for name, test := range map[string]struct {
		source    string
		pageCount int
	}{
		"at the end":        {generateParagraphs(6) + fill, 1},
		"before short text": {generateParagraphs(2) + fill + generateParagraphs(3), 1},
		"before long text":  {generateParagraphs(4) + fill + generateParagraphs(12), 2},
	} {
		r := layOutText(t, "# Title\n\n"+test.source)
		image, area := r.listImages()[0], r.getTextArea(0)
		bottom := max(getBottom(image.Box), r.getLowestBaseline(0, 0), r.getLowestBaseline(0, 1))
		if len(r.Pages) != test.pageCount || !isWithin(bottom, getBottom(area), 4) ||
			!isWithin(image.Width, area.Width, 0.01) {
			t.Errorf("%s: %d pages, with the image at %.1f and the content down to %.1f", name, len(r.Pages),
				image.Box, bottom)
		}
	}
}

func TestPageLimitCompressesInOrder(t *testing.T) {
	t.Parallel()
	var sawSpacing, sawImage, sawText bool
	var fullHeight float64
	for count := 8; ; count++ {
		source := "# Entry {pages=1}\n\n![a](tall.png)\n\n" + strings.Repeat("A line.\n\n", count) + "# Next"
		book := newBook(t, doc.LayoutBook, source)
		getPrint(book).Columns, getPrint(book).Height = 1, 1100
		d, diagnostics := tryLayOut(book)
		if d == nil {
			assertInOrder(t, diagnostics.String(), "1.md:1:", "pages=1 cannot be met", `"Entry" takes 2 pages`,
				"mm of column")
			break
		}
		r := newLayoutResult(book, d, diagnostics)
		r.checkAll(t)
		line, imageHeight := r.findRun(t, "A line"), r.listImages()[0].Height
		if fullHeight == 0 {
			fullHeight = imageHeight
		}
		isImageSmaller, isTextSmaller := imageHeight < fullHeight-0.01, line.Size < 10
		sawSpacing = sawSpacing || !isImageSmaller && r.runs[line.order+1].Y-line.Y < 16.9
		sawImage, sawText = sawImage || isImageSmaller && !isTextSmaller, sawText || isTextSmaller
		if r.findRun(t, "Next").page != 1 || line.Size < 9 || isTextSmaller && imageHeight > 0.51*fullHeight {
			t.Fatalf("%d lines give %g pt text and an image %.0f pt tall, in %d pages", count, line.Size, imageHeight,
				len(r.Pages))
		}
	}
	if !sawSpacing || !sawImage || !sawText {
		t.Errorf("spacing, image and text were compressed: %t, %t, %t", sawSpacing, sawImage, sawText)
	}
}

func TestPageLimitOnASectionOrABlock(t *testing.T) {
	t.Parallel()
	r := layOutText(t,
		"Intro\n\n## Entry {pages=1}\n\n### Part\n\n"+generateParagraphs(19)+"## Next\n\nText\n\n::: {pages=1}\n"+
			"Boxed\n:::\n\nLast")
	for text, page := range map[string]int{"Intro": 0, "Entry": 1, "Part": 1, "Next": 2, "Boxed": 3, "Last": 4} {
		if actual := r.findRun(t, text).page; actual != page {
			t.Errorf("%s is at page index %d, expected %d", text, actual, page)
		}
	}
	for source, expected := range map[string]string{
		"# A {pages=two}":  `1.md:1:6: pages must be an integer from 1 to 1000, not "two"`,
		"# A {pages=0}":    "pages must be",
		"> ## A {pages=1}": "warning: pages=1 has no effect",
		"# A {pages=1}\n\nx\n\n<!-- pagebreak -->\n\ny": "cannot be met",
	} {
		book := newBook(t, doc.LayoutBook, source)
		_, diagnostics := tryLayOut(book)
		if !strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%q gives %q, expected %q", source, diagnostics, expected)
		}
		if CheckFit(book, book.Documents[0], loadResources(book)).HasErrors() != diagnostics.HasErrors() {
			t.Errorf("%q: CheckFit disagrees with BuildPages", source)
		}
	}
}

func TestOpenLeft(t *testing.T) {
	t.Parallel()
	r := layOutText(t, "# One {.open-left}\n\nx\n\n## Two {.open-left}\n\nx",
		"---\nclass: open-left\n---\n# Three\n\nx")
	for text, page := range map[string]int{"One": 1, "Two": 3, "Three": 5} {
		if actual := r.findRun(t, text).page; actual != page {
			t.Errorf("%s is at page index %d, expected %d", text, actual, page)
		}
	}
}

func TestReferencesPrintRestartedPageLabels(t *testing.T) {
	t.Parallel()
	stylesheet := "@page front { @bottom-center { content: counter(page, lower-roman) } } #start { counter-reset: " +
		"page 1 }"
	r := layOutStyled(t, stylesheet,
		"---\nclass: front\n---\n# Preface\n\n"+strings.Repeat("x\n\n<!-- pagebreak -->\n\n",
			7)+"[<dfn>Late</dfn>]{#late}",
		"# One {#start}\n\n[A](1.md#late), [B](#start). <dfn>Late</dfn> <dfn data-see=Late>Tardy</dfn>")
	assertInOrder(t, r.getText(), "A (p.\u00a0ix), B (p.\u00a01).", "Late, ix, 1", "Tardy, see Late")
}

func TestPageReferenceHasNoGap(t *testing.T) {
	t.Parallel()
	for _, justify := range []bool{false, true} {
		book := newBook(t, doc.LayoutBook, "# One\n\n"+strings.Repeat("See [this](#one), and then some more. ", 40))
		book.Look.Body.Builtin, getPrint(book).Justify = design.LatinModern, justify
		r := layOutBook(t, applyStylesheet(t, book, "body { font-variant-numeric: proportional-nums }"))
		runs := r.collectRuns(r.findElements(frame.RoleParagraph)[0])
		for i, run := range runs[:len(runs)-1] {
			next, columnRight := runs[i+1], r.getTextArea(0).X+(r.getTextArea(0).Width-18)/2
			if next.Y == run.Y && !isWithin(next.X, run.X+run.Width(), 0.001) {
				t.Fatalf("%q ends %.2f pt before %q", run.getText(), next.X-run.X-run.Width(), next.getText())
			}
			if end := run.X + run.Width(); justify && next.Y > run.Y && r.getColumnIndex(run) == 0 &&
				math.Abs(end-columnRight) > 0.01 {
				t.Fatalf("a justified line ends at %g, and its column at %g", end, columnRight)
			}
		}
	}
}

func TestContinuedCaptionCanBeHidden(t *testing.T) {
	t.Parallel()
	for stylesheet, expected := range map[string]bool{"": true, "caption.continued { display: none }": false} {
		r := layOutStyled(t, stylesheet, generateTable(150, 2))
		if artifacts := r.getArtifactText(1); strings.Contains(artifacts, "(continued) r0c0") != expected ||
			!strings.Contains(artifacts, "r0c0") {
			t.Errorf("%q gives the artifacts %q", stylesheet, artifacts)
		}
	}
}

func TestEffectsKeepTextAndReferences(t *testing.T) {
	t.Parallel()
	for _, count := range []int{1, 30} {
		r := layOutStyled(t, ".e { opacity: 0.5; background: red }",
			"# One\n\n::: e\n[See](#one)\n\n"+generateParagraphs(count)+":::")
		var text string
		for _, group := range filterItems[frame.Group](r.Pages[0]) {
			for _, item := range group.Items {
				if run, ok := item.(frame.Text); ok && group.Transparency == 0.5 {
					text += run.Text
				}
			}
		}
		if !strings.HasPrefix(text, fmt.Sprintf("See (p.\u00a0%d)Complete", 1)) ||
			len(filterItems[frame.Link](r.Pages[0])) == 0 {
			t.Errorf("with %d paragraphs, the translucent text is %.40q", count, text)
		}
	}
}

func TestContentTallerThanAPageIsReported(t *testing.T) {
	t.Parallel()
	r := layOutBook(t, applyStylesheet(t, newBook(t, doc.LayoutBook, "Intro\n\nTall\n{.t}"),
		".t { line-height: 900pt }"))
	assertInOrder(t, r.diagnostics.String(), "1.md:3:1: warning: this content cannot be split, and extends 62 mm below")
}

func TestFootnoteTallerThanAPageIsLaidOut(t *testing.T) {
	t.Parallel()
	book := newBook(t, doc.LayoutBook, "Intro[^1]\n\n[^1]: First\n\n    Tall\n    {.t}")
	layOutBook(t, applyStylesheet(t, book, ".t { line-height: 900pt }")).findRun(t, "Tall")
}
