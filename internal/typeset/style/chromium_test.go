package style

import (
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/testenv/browser"
)

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

// blueStylesheets each make the paragraph of testMarkup blue. A cascade error makes it another color.
var blueStylesheets = []string{
	".o { --a: blue } .x { --a: inherit; color: var(--a, red) }",
	".o { --a: blue } p { --a: red } .x { --a: unset; color: var(--a, red) }",
	".o { --a: blue } p { --a: red } .x { --a: revert; color: var(--a, red) }",
	".o { --a: red } .x { --a: initial; color: var(--a, blue) }",
	".x { --a: initial; --b: var(--a); color: var(--b, blue) }",
	".x { --a: var(--missing); --b: var(--a, blue); color: var(--b, red) }",
	".o { --a: red } .x { --a: var(--a, red); color: var(--a, blue) }",
	".x { --a: var(--b, red); --b: var(--a, red); color: var(--a, blue) }",
	".o { color: blue } p { color: red } .x { color: var(--missing) }",
	".o { color: blue } p { color: red } .x { --a: 3px; color: var(--a) }",
	".o { color: blue } p { color: red } .x { color: var(--missing, inherit) }",
	".x { --a: ; color: var(--a, red) blue }",
	".x { --a: red; --A: blue; color: var(--A) }",
	"p { --a: blue !important } .x { --a: red; color: var(--a) }",
	"@media (min-width: 5000px) or (min-width: 10px) { .x { color: blue } }",
	"@media not (min-width: 5000px) { .x { color: blue } }",
	"@media not ((min-width: 5000px) or (max-width: 1px)) { .x { color: blue } }",
	"@media print and (not (max-width: 1px)) { .x { color: blue } }",
	"@media not screen and (min-width: 10px) { .x { color: blue } }",
	"@media (10px < width <= 5000px) and (height >= 1em) { .x { color: blue } }",
	"@media (min-width: calc(1in + 1em)) and (width) and (color) { .x { color: blue } }",
	"@media { .x { color: blue } }",
	".x { color: blue } @media (width > 5000px) or (max-height: 1px) { .x { color: red } }",
	".x { color: blue } @media (min-monochrome: 1), (prefers-reduced-motion) { .x { color: red } }",
	".x { color: blue } @media not print and (min-width: 10px) { .x { color: red } }",
	".x { color: blue; color: rgba(255 0 0 .5); color: rgb(255, 0 0); color: rgb(100%, 0, 0); color: hsl(0, 99, 50) }",
	":lang(fr) { color: blue } p:lang(en) { color: red }",
	"[id^=fir] { color: blue }",
	`[data-kind="FIRE-ball" i] { color: blue }`,
	"[data-kind|=fire] { color: blue } [data-kind^=''] { color: red }",
	":is(.o > *) { color: blue } .x:not(.o p) { color: red }",
	"p:not(:hover) { color: blue } .x { color: red }",
	".x { color: blue } .x:first-nonsense-child, .x:middle-child { color: red }",
}

const testMarkup = `<div class="o" lang="fr-CA"><p class="x" id="first" data-kind="fire-ball">a</p></div>`

func computeTestParagraph(t *testing.T, stylesheet string) *Style {
	t.Helper()
	outer := newCascade(t, stylesheet).Body.ComputeChild(Element{Tag: "div", Classes: "o"}.WithAttribute("lang",
		"fr-CA"))
	return outer.ComputeChild(Element{Tag: "p", Classes: "x", ID: "first"}.WithAttribute("data-kind", "fire-ball"))
}

// fontCases map a stylesheet to the font weight of the paragraph.
var fontCases = map[string]string{
	".o { font-weight: 300 } .x { font-weight: bolder }":  "400",
	".o { font-weight: 500 } .x { font-weight: bolder }":  "700",
	".o { font-weight: 600 } .x { font-weight: lighter }": "400",
	".o { font-weight: 900 } .x { font-weight: lighter }": "700",
	".o { font-weight: 900 } .x { font: lighter 1em a }":  "700",
}

var textTransformCases = []struct{ keyword, lang, text, expected string }{
	{"capitalize", "en", "WORD half-elf d6 o'clock 2d6", "WORD Half-Elf D6 O'clock 2d6"},
	{
		"capitalize",
		"en",
		"(aside) “quoted” 'single' and/or snake_case élan",
		"(Aside) “Quoted” 'Single' And/Or Snake_case Élan",
	},
	{"capitalize", "en", "un|done |next", "Undone Next"},
	{"uppercase", "de", "straße 2d6", "STRASSE 2D6"},
	{"uppercase", "tr", "iki", "İKİ"},
	{"uppercase", "el", "οδός", "ΟΔΟΣ"},
	{"lowercase", "el", "ΟΔΟΣ D20", "οδος d20"},
}

func TestComputedValues(t *testing.T) {
	t.Parallel()
	for _, stylesheet := range blueStylesheets {
		if actual := computeTestParagraph(t, stylesheet).Color.Hex(); actual != "#0000ff" {
			t.Errorf("%s: the color is %s", stylesheet, actual)
		}
	}
	for stylesheet, expected := range fontCases {
		if actual := computeTestParagraph(t, stylesheet).Weight; fmt.Sprint(actual) != expected {
			t.Errorf("%s: the weight is %d, expected %s", stylesheet, actual, expected)
		}
	}
	for _, test := range textTransformCases {
		transform, actual := computeDiv(t, "text-transform: "+test.keyword).TextTransform, ""
		for run := range strings.SplitSeq(test.text, "|") {
			actual += transform.Apply(run, []byte(actual), test.lang)
		}
		if actual != test.expected {
			t.Errorf("%s of %q is %q, expected %q", test.keyword, test.text, actual, test.expected)
		}
	}
}

// TestChromiumComputesTheSameValues verifies the expected values of TestComputedValues.
func TestChromiumComputesTheSameValues(t *testing.T) {
	tab := browser.Open(t)
	tab.Emulate("print", "light")
	evaluate := func(markup, expression string) string {
		return browser.Eval[string](tab, fmt.Sprintf(`(() => {
			document.body.innerHTML = %q;
			const p = document.querySelector("p");
			return %s;
		})()`, markup, expression))
	}
	for _, stylesheet := range blueStylesheets {
		if actual := evaluate(testMarkup+"<style>"+stylesheet+"</style>",
			"getComputedStyle(p).color"); actual != "rgb(0, 0, 255)" {
			t.Errorf("%s: the color is %s", stylesheet, actual)
		}
	}
	for stylesheet, expected := range fontCases {
		if actual := evaluate(testMarkup+"<style>"+stylesheet+"</style>",
			"getComputedStyle(p).fontWeight"); actual != expected {
			t.Errorf("%s: the weight is %s, expected %s", stylesheet, actual, expected)
		}
	}
	for _, test := range textTransformCases {
		markup := fmt.Sprintf(`<p lang=%q style="text-transform: %s">%s`, test.lang, test.keyword, test.text)
		if actual := evaluate(strings.ReplaceAll(markup, "|", "<span>"), "p.innerText"); actual != test.expected {
			t.Errorf("%s of %q is %q, expected %q", test.keyword, test.text, actual, test.expected)
		}
	}
}
