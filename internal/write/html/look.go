package html

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/highlight"
)

// The page's background color in light and dark mode, as in base.css.
var (
	lightBackground = design.Color{R: 0xfc, G: 0xfb, B: 0xf7}
	darkBackground  = design.Color{R: 0x17, G: 0x18, B: 0x1b}
)

// The minimum contrast ratios between the accent and the background. Both keep WCAG's 4.5 on the tinted and raised
// backgrounds too.
const (
	minLightContrast = 5.8
	minDarkContrast  = 7
)

// fontStacks list system fonts, so that no font is downloaded.
var fontStacks = map[design.Typeface]string{
	design.Serif: `Charter, "Iowan Old Style", "Palatino Linotype", Palatino, P052, "Noto Serif", ` +
		`"Liberation Serif", serif`,
	design.Sans: `-apple-system, "Segoe UI", Roboto, "Noto Sans", Lato, Carlito, "Liberation Sans", sans-serif`,
	design.Mono: `ui-monospace, Menlo, Consolas, "Noto Sans Mono", "Liberation Mono", monospace`,
	design.Condensed: `"Avenir Next Condensed", "Roboto Condensed", sans-serif-condensed, "Arial Narrow", ` +
		`"Liberation Sans Narrow", sans-serif`,

	design.STIX:            `"STIX Two Text", "Times New Roman", "Liberation Serif", serif`,
	design.LatinModern:     `"Latin Modern Roman", Georgia, "Noto Serif", serif`,
	design.LatinModernSans: `"Latin Modern Sans", "Segoe UI", "Noto Sans", sans-serif`,
	design.LatinModernMono: `"Latin Modern Mono", ui-monospace, Consolas, monospace`,
}

// formatLookProperties returns the CSS custom properties for look's accent and fonts.
func formatLookProperties(look design.Look) string {
	stack := func(family design.Family, fallback design.Typeface) string {
		if fonts, ok := fontStacks[family.Builtin]; ok {
			return fonts
		}
		return fontStacks[fallback]
	}
	return fmt.Sprintf(`:root {
  --accent-on-light: %s;
  --accent-on-dark: %s;
  --font-body: %s;
  --font-heading: %s;
  --font-table: %s;
  --font-code: %s;
  --font-ui: %s;
}
`, ensureContrast(look.Accent, lightBackground, minLightContrast).Hex(),
		ensureContrast(look.Accent, darkBackground, minDarkContrast).Hex(),
		stack(look.Body, design.Serif), stack(look.Heading, design.Sans), stack(look.Table, design.Sans),
		stack(look.Code, design.Mono), fontStacks[design.Sans])
}

// formatCodeColors returns the syntax highlighting rules for light and dark mode.
func formatCodeColors() string {
	var rules strings.Builder
	for class := highlight.Keyword; class <= highlight.Comment; class++ {
		fmt.Fprintf(&rules, ".%s { color: light-dark(%s, %s); }\n", class.CSSClass(), class.Light().Hex(),
			class.Dark().Hex())
	}
	return rules.String()
}

// ensureContrast darkens or lightens c, keeping its hue, until its contrast ratio with background reaches minimum.
func ensureContrast(c, background design.Color, minimum float64) design.Color {
	step := 0.005
	if background.Luminance() > 0.5 {
		step = -step
	}
	adjusted := c
	for lightness := computeLightness(c); adjusted.Contrast(background) < minimum; {
		lightness = min(max(lightness+step, 0), 1)
		adjusted = withLightness(c, lightness)
	}
	return adjusted
}

// computeLightness returns the HSL lightness of c.
func computeLightness(c design.Color) float64 {
	return (float64(max(c.R, c.G, c.B)) + float64(min(c.R, c.G, c.B))) / (2 * 255)
}

// withLightness returns c with another HSL lightness and the same hue and saturation.
func withLightness(c design.Color, lightness float64) design.Color {
	original := computeLightness(c)
	maxChroma := func(l float64) float64 { return 1 - math.Abs(2*l-1) }
	scale := maxChroma(lightness) / max(maxChroma(original), 1e-9)
	channel := func(v uint8) uint8 { return uint8(math.Round(255 * (lightness + (float64(v)/255-original)*scale))) }
	return design.Color{R: channel(c.R), G: channel(c.G), B: channel(c.B)}
}

// renderFavicon returns an SVG of the title's first letter on the accent color.
func renderFavicon(book *design.Book) []byte {
	initial := '§'
	for _, r := range book.Title {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			initial = unicode.ToUpper(r)
			break
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" `+
		`height="32" rx="6" fill="%s"/>`+
		`<text x="16" y="24" fill="#fff" font-family="serif" font-size="23" font-weight="bold" `+
		`text-anchor="middle">%c</text></svg>`+"\n",
		ensureContrast(book.Look.Accent, lightBackground, minLightContrast).Hex(), initial)
}
