package style

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
)

func newBook(tb testing.TB, stylesheet string) *design.Book {
	tb.Helper()
	parsed, diagnostics := css.Parse("book.css", stylesheet)
	if diagnostics.HasErrors() {
		tb.Fatal(diagnostics)
	}
	book := design.NewDefault(&doc.Book{Lang: "en-GB"})
	book.Look.CSS = parsed
	return book
}

var bookMedium = Medium{Print: design.DefaultPrint(doc.LayoutBook), Layout: doc.LayoutBook}

func newCascade(tb testing.TB, stylesheet string) *Cascade {
	tb.Helper()
	return New(newBook(tb, stylesheet), bookMedium)
}

func computeDiv(t *testing.T, declarations string) *Style {
	t.Helper()
	return newCascade(t, "div {"+declarations+"}").Body.ComputeChild(Element{Tag: "div"})
}

func TestCascadeAndLengths(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		stylesheet string
		expected   float64
	}{
		{"p { font-size: 16px }", 12},
		{"p { font-size: 150% }", 15},
		{"body { font-size: 20pt } p { font-size: calc((1em + 1rem) / 2 - 1pt) }", 14},
		{".a { font-size: 11pt } p { font-size: 12pt }", 11},
		{".a { font-size: 11pt } p { font-size: 12pt !important }", 12},
		{":where(.a) { font-size: 11pt } p { font-size: 12pt }", 12},
		{"p { font-size: 12pt; font-size: big }", 12},
		{":root { --a: 2; --b: calc(var(--a) * 4pt) } p { --a: 9; font-size: var(--b) }", 8},
		{"p { font-size: var(--none, 0.25in) }", 18},
		{":root { --a: var(--b); --b: var(--a) } p { font-size: var(--a) }", 10},
		{"p { font: italic bold clamp(1pt, 2em, 13pt)/2 serif }", 13},
		{"@media screen { p { font-size: 20pt } } @media print and (min-width: 200mm) { p { font-size: 7pt } }", 7},
		{"@media not print, (monochrome) { p { font-size: 20pt } }", 10},
	} {
		actual := newCascade(t, test.stylesheet).Body.ComputeChild(Element{Tag: "p", Classes: "a"}).Size
		if actual != test.expected {
			t.Errorf("%s: font size is %g pt, expected %g", test.stylesheet, actual, test.expected)
		}
	}
}

func TestExAndChUseTheFont(t *testing.T) {
	t.Parallel()
	book := newBook(t, `div { width: 10ch; height: 10ex; font: 10pt "Liberation Mono" }`)
	medium := bookMedium
	medium.Fonts, _ = LoadFonts(book.Look)
	div := New(book, medium).Body.ComputeChild(Element{Tag: "div"})
	// The font's advance is 1229 and its x-height 1082, of 2048 units per em.
	if math.Abs(div.Width.Points-60.01) > 0.01 || math.Abs(div.Height.Points-52.83) > 0.01 {
		t.Errorf("10ch is %g pt and 10ex is %g pt", div.Width.Points, div.Height.Points)
	}
}

func TestEqualElementsShareAStyle(t *testing.T) {
	t.Parallel()
	body := newCascade(t, "p:nth-child(3n) { color: red } p + p { margin: 0 }").Body
	distinct := map[*Style]bool{}
	for _, s := range body.ComputeChildren(slices.Repeat([]Element{{Tag: "p"}}, 1000)) {
		distinct[s] = true
	}
	if len(distinct) > 8 {
		t.Errorf("1000 paragraphs have %d styles", len(distinct))
	}
}

func TestUnsupportedCSSWarnsAtItsLine(t *testing.T) {
	t.Parallel()
	for _, test := range [][2]string{
		{"p { filter: blur(1px) }", "2:5: warning: the PDF does not support filter"},
		{"p { colr: red }", `did you mean "color"`},
		{"p { color: bleu }", `2:5: warning: the PDF does not support "bleu" as color`},
		{"p { display: table }", "as display"},
		{"p { position: fixed }", "as position"},
		{"p { margin: 3 }", "as margin"},
		{"p { width: none }", "as width"},
		{"p { color: var(--acent) }", "--acent has no value in print"},
		{"p { --a: var(--a); color: var(--a) }", "--a has a circular definition"},
		{"p { --a: 3px; color: var(--a) } h1 { --a: red }",
			`2:15: warning: the PDF does not support "3px" as the color`},
		{"p { color: var(--a) } h1 { --a: red }", `"var(--a)" as the color of a p element`},
		{"a, p:has(img) { color: red }", "2:4: warning: the PDF does not support :has"},
		{"a[title] { color: red }", "[title] in a selector"},
		{"a::after { content: attr(href) }", "as content"},
		{"span { display: inline-flex }", "display of a span"},
		{"body { display: grid }", "display of a body"},
		{"td { writing-mode: vertical-rl }", "writing-mode of a td"},
		{"span { display: block }", `"block" as the display of a span element`},
		{"span { vertical-align: middle }", "vertical-align of a span"},
		{"@supports (a: b) { }", "does not support @supports"},
		{"@page { size: A5 }", "set paper in book.toml"},
		{"@page :nth(2) { }", "after @page"},
		{"@page { @top-centre { content: 'a' } }", `did you mean "top-center"`}, //nolint:misspell // It is the typo.
		{"h2::before { content: counter(page) }", "as content"},
		{"td { counter-increment: a }", "counts only blocks"},
		{"p { counter-reset: 3 }", "as counter-reset"},
		{"p { clip-path: none }", "clip-path; if it is"},
		{"p { grid-template-columns: [a] 1fr }", "as grid-template-columns"},
		{"p { grid-template-areas: 'a b' 'b a' }", "as grid-template-areas"},
		{"p { transform: rotateX(3deg) }", "as transform"},
		{"@media print { p { filter: none } }", "2:20: warning"},
		{"@media (resolution > 2dppx) { }", "after @media"},
		{"@media (color) and (color) or (color) { }", "after @media"},
		{"p { font-family: Papyrus }", "no font called Papyrus"},
		{"td { margin: 1em }", "does not apply margin to a table cell"},
		{"td::before { content: 'a'; display: block }", "does not support this ::before"},
		{"@media screen { p:has(a) { display: table; color: var(--none) } }", ""},
		{"@media screen and (resolution > 2dppx) { p { filter: none } }", ""},
		{"a:hover { filter: none } a { transition: color 1s }", ""},
		{"* { margin: 0; box-sizing: border-box }", ""},
		{"@layer site { p { filter: none } }", ""},
	} {
		book := newBook(t, "\n"+test[0])
		_, diagnostics := LoadFonts(book.Look)
		cascade := New(book, bookMedium)
		cascade.Body.ComputeChildren([]Element{{Tag: "td"}, {Tag: "p"}, {Tag: "span"}})
		diagnostics = slices.Concat(CheckStylesheet(book.Look), diagnostics, cascade.Diagnostics())
		if diagnostics.HasErrors() || !strings.Contains(diagnostics.String(), test[1]) ||
			len(diagnostics) != min(len(test[1]), 1) {
			t.Errorf("%s gives %q, expected %q", test[0], diagnostics, test[1])
		}
	}
}

func TestPhysicalSidesWarnInARightToLeftBook(t *testing.T) {
	t.Parallel()
	for declaration, expected := range map[string]int{
		"margin-left: 1em": 1, "padding: 0 1em 0 2em": 1, "text-align: right": 1,
		"margin-inline-start: 1em": 0, "padding: 0 1em": 0, "text-align: end": 0, "border: 1px solid": 0,
	} {
		book := newBook(t, "p {"+declaration+"}")
		book.Lang = "he"
		cascade := New(book, bookMedium)
		if cascade.Body.ComputeChild(Element{Tag: "p"}); len(cascade.Diagnostics()) != expected {
			t.Errorf("%s gives %q", declaration, cascade.Diagnostics())
		}
	}
}

func TestPhysicalSizesWarnInsideVerticalText(t *testing.T) {
	t.Parallel()
	cascade := newCascade(t, "div { writing-mode: vertical-rl; width: 1em }\np { width: 1em; margin-inline: 1em }")
	cascade.Body.ComputeChild(Element{Tag: "div"}).ComputeChild(Element{Tag: "p"})
	if warnings := cascade.Diagnostics(); len(warnings) != 1 || warnings[0].Pos.String() != "book.css:2:5" {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestImageClassStylesTheFigureOrTheImageWithoutWarnings(t *testing.T) {
	t.Parallel()
	cascade := newCascade(t, ".round { border-radius: 50%; margin: 1em }\nfigure { padding: 1em }")
	figure := cascade.Body.ComputeChild(Element{Tag: "figure", Classes: "picture round"})
	figure.ComputeChild(Element{Tag: "img", Classes: "round"})
	if warnings := cascade.Diagnostics(); len(warnings) != 1 || warnings[0].Pos.Line != 2 {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestBuiltinLooksUseOnlySupportedCSS(t *testing.T) {
	t.Parallel()
	for _, name := range append(look.ListNames(), "base") {
		l := design.DefaultLook()
		stylesheet, diagnostics := look.LoadBuiltin(name, l.Accent)
		l.CSS = stylesheet
		_, fontDiagnostics := LoadFonts(l)
		if diagnostics = slices.Concat(diagnostics, CheckStylesheet(l), fontDiagnostics); len(diagnostics) > 0 {
			t.Errorf("%s:\n%s", name, diagnostics)
		}
	}
}

func TestGradientStopsOutsideTheBoxAreInterpolated(t *testing.T) {
	t.Parallel()
	gradient := computeDiv(t, "background: linear-gradient(#000 -100%, #fff 300%)").Background.Images[0].gradient
	expected := []frame.ColorStop{
		{Offset: 0, Color: design.Color{R: 64, G: 64, B: 64}}, {Offset: 1, Color: design.Color{R: 128, G: 128, B: 128}},
	}
	if actual := gradient.resolveStops(100); !slices.Equal(actual, expected) {
		t.Errorf("the stops are %v, expected %v", actual, expected)
	}
}

func TestTransparentGradientStopTakesEachNeighborsColor(t *testing.T) {
	t.Parallel()
	gradient := computeDiv(t, "background: linear-gradient(red, transparent, blue)").Background.Images[0].gradient
	red, blue := newSolid(color.NRGBA{R: 0xff}), newSolid(color.NRGBA{B: 0xff})
	if stops := gradient.resolveStops(100); len(stops) != 4 || stops[1].Solid != red || stops[2].Solid != blue {
		t.Errorf("the stops are %v", stops)
	}
}

func TestManualListsEveryProperty(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile(testenv.GetRoot(t) + "/docs/styling.md")
	if err != nil {
		t.Fatal(err)
	}
	isDocumented := map[string]bool{}
	for _, name := range listPropertyNames() {
		if strings.Contains(string(manual), "`"+name+"`") || strings.Contains(string(manual), "`"+name+":") {
			isDocumented[name], isDocumented[aliases[name]] = true, true
			for _, longhand := range shorthands[name].longhands {
				isDocumented[longhand] = true
			}
		}
	}
	for name := range longhands {
		if !isDocumented[name] {
			t.Errorf("docs/styling.md does not mention %s", name)
		}
	}
}

// BenchmarkRuleForEachBlock shows that the time per rule does not grow with the number of rules.
func BenchmarkRuleForEachBlock(b *testing.B) {
	for _, count := range []int{300, 3000} {
		var stylesheet strings.Builder
		blocks := make([]Element, count)
		for i := range blocks {
			fmt.Fprintf(&stylesheet, "body .c%d { --n: %[1]d; color: red } :where(.c%[1]d) p { margin: %[1]dq }\n", i)
			blocks[i] = Element{Tag: "div", Classes: fmt.Sprint("c", i)}
		}
		book := newBook(b, stylesheet.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				CheckStylesheet(book.Look)
				for _, block := range New(book, bookMedium).Body.ComputeChildren(blocks) {
					block.ComputeChild(Element{Tag: "p"})
				}
			}
		})
	}
}

func FuzzStylesheet(f *testing.F) {
	for _, seed := range []string{
		"p { background: repeating-linear-gradient(to top left, red 0 1pt, #0000 3pt) }",
		"p { background: radial-gradient(circle at 0 0, red, blue) right 1em top / 50% auto }",
		"p::before { content: 'a' attr(b); font: 1em/ a; border: ; }",
		"@page a:left { @top-left { content: counter(page,) } }",
		"p { border-radius: 50% 0; box-shadow: 1px 1px 2px; font-family: , ; string-set: a }",
		"p { --a: ; margin: var(--a) calc(1pt / 0); grid-area: / a; grid-template: 'a' 1fr 2fr /; flex: 1 1 1 }",
		"p { transform: scale() skew(1deg,) matrix(0); mask: linear-gradient(red, blue) /; shape-outside: circle(at) }",
		"p:nth-child(0n), :is(), [], . , :: { background: linear-gradient(to, red, blue), ; font: ; }",
		"@media () { @font-face { src: url(#a) } } @media (< width <), not, print and { p { box-shadow: red } }",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		book := design.NewDefault(&doc.Book{})
		book.Look.CSS, _ = css.Parse("book.css", text)
		CheckStylesheet(book.Look)
		cascade := New(book, bookMedium)
		cascade.Page(PageKind{Name: "a", Left: true})
		paragraph, box := cascade.Body.ComputeChild(Element{Tag: "p"}), frame.Box{Width: 100, Height: 20}
		paragraph.ApplyEffects(box, paragraph.Draw(box))
		paragraph.ShapeOutside.Outline(box)
	})
}
