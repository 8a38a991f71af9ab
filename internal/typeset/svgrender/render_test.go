package svgrender

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/raster"
)

// Package write/pdf compares complete drawings with Chromium.

// renderBody renders the content of a 100 × 100 SVG, at one pixel per user unit.
func renderBody(t *testing.T, body string) (*image.RGBA, diag.List) {
	t.Helper()
	a, err := asset.Decode("a.svg", []byte(`<svg viewBox="0 0 100 100">`+body+`</svg>`))
	if err != nil {
		t.Fatal(err)
	}
	fonts, _ := font.NewSet(design.DefaultLook())
	fonts.Lang = "de-AT"
	box := frame.Box{Width: 100, Height: 100}
	document := &frame.Document{Pages: []*frame.Page{{Items: []frame.Item{frame.Image{Box: box, Asset: a}}}}}
	diagnostics := RenderAll(document, fonts, diag.Start("a.md"), nil)
	pixels, err := raster.NewRenderer(document).Render(document.Pages[0].Items, box, 1)
	if err != nil {
		t.Fatal(err)
	}
	return pixels, diagnostics
}

func TestCenterPixel(t *testing.T) {
	t.Parallel()
	const square, stops = `width="100" height="100"`, `<stop stop-color="red"/><stop offset="1"/>`
	for name, body := range map[string]string{
		"carriage return": `<path d="M10 10H90&#13;&#10;V90H10z" fill="lime"/>`,
		"display-p3":      `<rect ` + square + ` style="fill:red;fill:color(display-p3 0 1 0)"/>`,
		"invalid color":   `<rect ` + square + ` fill="red" style="fill:lime;fill:unknown(1)"/>`,
		"invalid stop": `<linearGradient id="g"><stop style="stop-color:lime;stop-color:unknown(1)"/></linearGradient>
			<rect ` + square + ` fill="url(#g)"/>`,
		"empty bounding box": `<linearGradient id="g">` + stops + `</linearGradient>
			<path d="M10 50H90" stroke="url(#g) lime" stroke-width="8"/>`,
		"innermost context": `<defs><rect id="r" ` + square + ` fill="context-fill"/><use id="u" href="#r" fill="lime"/>
			</defs><use href="#u" fill="red"/>`,
		"language": `<switch><rect systemLanguage="en" ` + square + `/><rect systemLanguage="fr, de" ` + square + `
			fill="lime"/><rect ` + square + `/></switch><rect systemLanguage="en" ` + square + `/>`,
		"selectors": `<style>rect[x="0"]:first-of-type { fill: lime }</style><rect x="0" ` + square + `/>`,
		"pathLength": `<path d="M0 50H100" pathLength="3" stroke-dasharray="1" stroke-dashoffset="1" stroke="lime"
			stroke-width="9"/>`,
		"right to left": `<text x="70" y="60" direction="rtl" font-size="40" fill="lime">██</text>`,
		"underline":     `<text y="40" font-size="100" fill="lime" text-decoration="underline">mmm</text>`,
		"textLength": `<text y="60" font-size="30" fill="lime" textLength="90" ` +
			`lengthAdjust="spacingAndGlyphs">█</text>`,
	} {
		pixels, diagnostics := renderBody(t, body)
		if actual := fmt.Sprint(pixels.At(50, 50)); actual != "{0 255 0 255}" || len(diagnostics) > 0 {
			t.Errorf("%s: the center is %s, expected lime; %v", name, actual, diagnostics)
		}
	}
}

func TestUnsupportedFeaturesAreReported(t *testing.T) {
	t.Parallel()
	for body, expected := range map[string]string{
		`<style>rect { fill: red</style><rect width="9" height="9"/>`:       "its style sheet",
		`<rect width="9" height="9" style="clip-path:circle(1px)"/>`:        "the clip-path circle(1px)",
		`<text y="9" writing-mode="tb">a</text>`:                            "the writing-mode",
		`<text y="9"><tspan filter="blur(1px)">a</tspan></text>`:            "filter of a <tspan>",
		`<text y="9" unicode-bidi="bidi-override" direction="rtl">a</text>`: "the unicode-bidi",
	} {
		if _, diagnostics := renderBody(t, body); !strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%s gives %q, expected %q", body, diagnostics, expected)
		}
	}
}
