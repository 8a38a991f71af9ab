package layout

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/style"
)

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

// A layoutGenerator writes one random tree of boxes as Markdown, HTML and CSS. Box n has the background color n+1.
//
// It avoids two intended differences from a browser: a box grows to contain its content, and a block is not wider than
// its parent. So only an empty box has a height that can be too small, and a block's width is a percentage.
type layoutGenerator struct {
	*rand.Rand
	markdown, html, css strings.Builder
	boxCount            int
}

func (g *layoutGenerator) choose(options ...string) string { return options[g.IntN(len(options))] }

func (g *layoutGenerator) formatLength(low, high int) string {
	return fmt.Sprint(low+g.IntN(high-low+1), "px")
}

// declare writes a declaration with the probability 1/n.
func (g *layoutGenerator) declare(n int, property, value string) {
	if g.IntN(n) == 0 {
		fmt.Fprintf(&g.css, " %s: %s;", property, value)
	}
}

func (g *layoutGenerator) formatTrack(axis string) string {
	fixed := g.formatLength(30, 90)
	if axis == "rows" {
		return g.choose("auto", "1fr", "2fr", "min-content", "minmax("+fixed+", auto)",
			"minmax(min-content, "+fixed+")")
	}
	return g.choose(fixed, "auto", "1fr", "2fr", "0.5fr", "20%", "min-content", "max-content", "minmax("+fixed+", 1fr)",
		"minmax(0, 1fr)", "minmax(20px, "+fixed+")", "minmax(auto, "+fixed+")", "minmax("+fixed+", max-content)")
}

func (g *layoutGenerator) declareContainer(display string) {
	alignments := []string{"start", "end", "center", "stretch", "flex-start", "flex-end"}
	distributions := append([]string{"space-between", "space-around", "space-evenly"}, alignments...)
	g.declare(1, "display", display)
	if display == "block" {
		return
	}
	g.declare(2, "gap", g.formatLength(0, 10)+" "+g.formatLength(0, 10))
	g.declare(3, "justify-content", g.choose(distributions...))
	g.declare(3, "align-content", g.choose(distributions...))
	g.declare(3, "align-items", g.choose(alignments...))
	if display == "flex" {
		g.declare(2, "flex-direction", g.choose("row-reverse", "column", "column", "column-reverse"))
		g.declare(2, "flex-wrap", g.choose("wrap", "wrap", "wrap-reverse"))
		return
	}
	for _, axis := range []string{"columns", "rows"} {
		tracks := g.formatTrack(axis) + " " + g.choose("", g.formatTrack(axis), "repeat(2, "+g.formatTrack(axis)+")")
		if axis == "columns" && g.IntN(5) == 0 {
			tracks = fmt.Sprintf("%s repeat(%s, minmax(%s, 1fr))", g.choose("", "40px"),
				g.choose("auto-fill", "auto-fit"), g.formatLength(50, 140))
		}
		g.declare(map[string]int{"columns": 1, "rows": 2}[axis], "grid-template-"+axis, tracks)
		g.declare(4, "grid-auto-"+axis, g.formatTrack(axis))
	}
	g.declare(4, "grid-template-areas", g.choose(`"a a" "b c"`, `"a b b" "a . c"`))
	g.declare(3, "grid-auto-flow", g.choose("column", "dense", "column dense"))
	g.declare(4, "justify-items", g.choose(alignments[:4]...))
}

func (g *layoutGenerator) declareItem(parentDisplay string) {
	g.declare(3, "margin", g.formatLength(0, 8)+" "+g.formatLength(0, 8)+" "+g.formatLength(0, 8))
	if parentDisplay == "block" {
		g.declare(3, "width", g.choose("50%", "75%"))
		g.declare(5, "margin-inline", g.choose("auto", "auto 0"))
		return
	}
	g.declare(3, "width", g.choose(g.formatLength(20, 150), "30%"))
	g.declare(6, "min-width", g.choose("0", g.formatLength(10, 80)))
	g.declare(6, "max-width", g.formatLength(60, 160))
	g.declare(8, "margin-"+g.choose("left", "right", "top", "bottom"), "auto")
	g.declare(5, "align-self", g.choose("start", "end", "center", "stretch"))
	g.declare(6, "order", g.choose("-1", "1"))
	if parentDisplay == "flex" {
		g.declare(2, "flex", g.choose("1", "2", "auto", "none", "0.3", "1 0 "+g.formatLength(40, 120), "0 2 auto",
			"1 1 25%"))
		return
	}
	g.declare(5, "justify-self", g.choose("start", "end", "center", "stretch"))
	g.declare(3, "grid-column", g.choose("span 2", "span 3", "2", "1 / -1", "2 / span 2", "auto / 3", "-2", "-5"))
	g.declare(4, "grid-row", g.choose("span 2", "1", "2", "2 / 4"))
	g.declare(10, "grid-area", g.choose("a", "b", "c"))
}

func (g *layoutGenerator) addBox(parentDisplay string, depth int) {
	g.boxCount++
	fence, display := strings.Repeat(":", 8-depth), g.choose("block", "flex", "flex", "grid", "grid")
	fmt.Fprintf(&g.markdown, "%s b%d\n\n", fence, g.boxCount)
	fmt.Fprintf(&g.html, `<div class="b%d">`, g.boxCount)
	fmt.Fprintf(&g.css, ".b%d { background: rgb(1 2 %[1]d);", g.boxCount)
	if depth > 0 {
		g.declareItem(parentDisplay)
	}
	g.declare(3, "padding", g.formatLength(0, 6)+" "+g.formatLength(0, 6))
	g.declare(5, "border", g.formatLength(1, 3)+" solid")
	childCount := 0
	switch {
	case depth == 0 || depth < 3 && g.IntN(2+2*depth) == 0:
		childCount = 1 + g.IntN(6-depth)
		g.declareContainer(display)
		if g.declare(4, "min-height", g.formatLength(50, 300)); depth == 0 {
			g.declare(5, "height", "1200px")
		}
	case g.IntN(2) == 0:
		g.declare(1, g.choose("height", "min-height"), g.formatLength(20, 60))
	default:
		words := strings.Repeat(g.choose("ab ", "abc "), 1+g.IntN(4))
		fmt.Fprintf(&g.markdown, "%s\n\n", words)
		fmt.Fprintf(&g.html, "<p>%s</p>", words)
	}
	g.css.WriteString(" }\n")
	for range childCount {
		g.addBox(display, depth+1)
	}
	g.markdown.WriteString(fence + "\n\n")
	g.html.WriteString("</div>")
}

const (
	randomLayoutWidth = 450 // points
	// Each character is 6 px wide.
	randomLayoutCSS = `p { margin: 0; font: 9.998px / 12px "Liberation Mono"; }` + "\n"
)

// layOutRandomBoxes returns the border boxes that the PDF paints for g, relative to the first.
func layOutRandomBoxes(t *testing.T, g *layoutGenerator) []frame.Box {
	t.Helper()
	book := newBook(t, doc.LayoutBook, g.markdown.String())
	stylesheet, diagnostics := css.Parse("book.css", randomLayoutCSS+g.css.String())
	book.Look.CSS = stylesheet
	settings := book.GetPrint(book.Documents[0])
	settings.Width, settings.Height, settings.Columns = randomLayoutWidth+200, 5000, 1
	settings.Margins, settings.HasExplicitMargins = design.Margins{Top: 100, Bottom: 100, Inner: 100, Outer: 100}, true
	if diagnostics.Add(style.CheckStylesheet(book.Look)...); len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	boxes := make([]frame.Box, g.boxCount)
	for _, page := range layOutBook(t, book).Pages {
		for _, item := range page.Items {
			if rect, ok := item.(frame.Rect); ok && rect.Style.Fill.R == 1 && rect.Style.Fill.G == 2 {
				boxes[rect.Style.Fill.B-1] = rect.Box
			}
		}
	}
	origin := boxes[0]
	for i := range boxes {
		boxes[i].X, boxes[i].Y = boxes[i].X-origin.X, boxes[i].Y-origin.Y
	}
	return boxes
}

func TestRandomLayoutsMatchChromium(t *testing.T) {
	tab := browser.Open(t)
	tab.RunScript(fmt.Sprintf(`new FontFace("Liberation Mono", "url(data:font/ttf;base64,%s)").load().then((face) `+
		`=> { `+
		`document.fonts.add(face); })`,
		base64.StdEncoding.EncodeToString(liberationmonoregular.TTF)))
	for seed := range uint64(200) {
		g := &layoutGenerator{Rand: rand.New(rand.NewPCG(seed, 23))}
		g.addBox("block", 0)
		markup := fmt.Sprintf(`<style>* { box-sizing: border-box; overflow-wrap: break-word } %s%s</style><main `+
			`style="width: %dpt">%s</main>`,
			randomLayoutCSS, &g.css, randomLayoutWidth, &g.html)
		expected := browser.Eval[[]frame.Box](tab, fmt.Sprintf(`(() => {
			document.body.innerHTML = %q;
			const boxes = [...document.querySelectorAll("div")].map((div) => div.getBoundingClientRect());
			return boxes.map(({ x, y, width, height }) => ({
				X: 0.75 * (x - boxes[0].x), Y: 0.75 * (y - boxes[0].y), Width: 0.75 * width, Height: 0.75 * height,
			}));
		})()`, markup))
		var mismatches []string
		for i, actual := range layOutRandomBoxes(t, g) {
			e := expected[i]
			if max(math.Abs(actual.X-e.X), math.Abs(actual.Y-e.Y), math.Abs(actual.Width-e.Width),
				math.Abs(actual.Height-e.Height)) > 1 {
				mismatches = append(mismatches, fmt.Sprintf("b%d is %.1f, expected %.1f", i+1, actual, e))
			}
		}
		if mismatches != nil {
			t.Errorf("seed %d (%d boxes):\n%s\n%s\n%s", seed, g.boxCount, strings.Join(mismatches, "\n"),
				&g.html, &g.css)
		}
	}
}
