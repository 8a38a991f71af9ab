package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source/markup"
)

// NewForScreen draws a plot at a size that stays readable when a phone shrinks it.
func NewForScreen(plot *doc.Plot, accent design.Color) *Chart {
	return New(plot, Options{Width: 480, FontSize: 14, Accent: accent})
}

// SVG returns an element for an HTML or XHTML page. Its text inherits the page's color and font, and its colors follow
// the page's color-scheme.
func (c *Chart) SVG() string {
	return c.encodeSVG(0, ` style="max-width:100%;height:auto"`, func(property string, color ThemeColor) string {
		return fmt.Sprintf(`%s="%s" style="%[1]s:light-dark(%[2]s,%s)"`, property, color.Light.Hex(), color.Dark.Hex())
	})
}

// SVGFile returns a standalone SVG file with a white background.
func (c *Chart) SVGFile() []byte {
	return []byte(c.encodeSVG(c.FontSize, ` color="#222222" font-family="sans-serif"`,
		func(property string, color ThemeColor) string {
			return fmt.Sprintf(`%s="%s"`, property, color.Light.Hex())
		}))
}

func (c *Chart) encodeSVG(
	backgroundMargin float64, attributes string, paint func(property string, color ThemeColor) string,
) string {
	var b strings.Builder
	corner, width, height := formatNumber(-backgroundMargin), formatNumber(c.Width+2*backgroundMargin),
		formatNumber(c.Height+2*backgroundMargin)
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" aria-label="%s"`,
		markup.Escape(c.Alt))
	fmt.Fprintf(&b, ` viewBox="%s %[1]s %s %s" width="%[2]s" height="%[3]s"%s>`, corner, width, height, attributes)
	if backgroundMargin > 0 {
		fmt.Fprintf(&b, `<rect x="%s" y="%[1]s" width="%s" height="%s" fill="#ffffff"/>`, corner, width, height)
	}
	b.WriteString(`<g fill="none" stroke-linecap="round" stroke-linejoin="round">`)
	for _, p := range c.Paths {
		writePath(&b, p, paint)
	}
	fmt.Fprintf(&b, `</g><g fill="currentColor" font-size="%s">`, formatNumber(c.FontSize))
	for _, l := range c.Labels {
		anchor := [...]string{"", ` text-anchor="middle"`, ` text-anchor="end"`}[int(2*l.Anchor)]
		fmt.Fprintf(&b, `<text x="%s" y="%s"%s>%s</text>`, formatNumber(l.X+l.Anchor*l.Width), formatNumber(l.Y),
			anchor, markup.Escape(l.Text))
	}
	b.WriteString(`</g></svg>`)
	return b.String()
}

func writePath(b *strings.Builder, p Path, paint func(property string, color ThemeColor) string) {
	var coordinates []float64
	for _, point := range p.Points {
		coordinates = append(coordinates, point.X, point.Y)
	}
	if p.Filled {
		fmt.Fprintf(b, `<polygon points="%s" %s/>`, formatNumbers(coordinates), paint("fill", p.Color))
		return
	}
	fmt.Fprintf(b, `<polyline points="%s" stroke-width="%s" %s`, formatNumbers(coordinates), formatNumber(p.Width),
		paint("stroke", p.Color))
	if p.Dash != nil {
		fmt.Fprintf(b, ` stroke-dasharray="%s"`, formatNumbers(p.Dash))
	}
	b.WriteString(`/>`)
}

func formatNumber(v float64) string {
	// Adding zero turns −0 into 0.
	return strconv.FormatFloat(math.Round(v*100)/100+0, 'f', -1, 64)
}

func formatNumbers(values []float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = formatNumber(v)
	}
	return strings.Join(texts, " ")
}
