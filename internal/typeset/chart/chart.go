// Package chart draws a plot as plain shapes, which the PDF paints and SVG
// describes. The origin is the top left, and y grows downwards.
package chart

import (
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

// Options configure a chart. All lengths are in one unit of the caller's choice.
type Options struct {
	Width float64
	// Height is the total height, or 0 to derive it from Width. It is increased if the legend and labels leave too
	// little space for the data.
	Height   float64
	FontSize float64
	Accent   design.Color
	// Measure gives the width of text at FontSize. When nil, it is estimated.
	Measure func(text string) float64
}

// Chart is a laid-out plot. Paths are painted in order, and then Labels.
type Chart struct {
	Width, Height, FontSize float64
	// Alt describes the chart to a reader who cannot see it.
	Alt    string
	Paths  []Path
	Labels []Label
}

// Point is a position in a chart.
type Point struct{ X, Y float64 }

// ThemeColor is a color for paper or light mode, and its counterpart for dark mode.
type ThemeColor struct{ Light, Dark design.Color }

// Path is a line through Points or, when Filled, a polygon with no outline.
type Path struct {
	Points []Point
	Filled bool
	Color  ThemeColor
	// Width is a line's thickness. Its corners and ends are round.
	Width float64
	// Dash alternates the lengths of dashes and gaps; nil is a solid line.
	Dash []float64
}

// Label is one line of text, in the color of body text.
type Label struct {
	// X and Y are the start of the baseline.
	X, Y float64
	Text string
	// Width is the measured width. Anchor is the fraction of it (0, ½ or 1) at which the text is aligned; a writer that
	// uses another font keeps that point fixed.
	Width, Anchor float64
}

// New lays out plot. It omits the cells that Check reports.
func New(plot *doc.Plot, options Options) *Chart {
	if options.Measure == nil {
		options.Measure = func(text string) float64 { return estimateWidth(text) * options.FontSize }
	}
	if options.Height == 0 {
		options.Height = min(0.62*options.Width, 26*options.FontSize)
	}
	values, _ := parsePlot(plot)
	d := plotRenderer{
		Chart: &Chart{
			Width: options.Width, Height: options.Height, FontSize: options.FontSize, Alt: values.describe(),
		},
		plotData: values,
		measure:  options.Measure,
		colors:   buildPalette(options.Accent, len(values.series), plot.Kind == doc.PlotLines),
	}
	if len(values.series) > 0 && len(values.categories) > 0 {
		d.draw()
	}
	return d.Chart
}

// estimateWidth returns an upper estimate of the width of text in a sans-serif font, in em.
func estimateWidth(text string) float64 {
	width := 0.57 * float64(utf8.RuneCountInString(text))
	for _, r := range text {
		const firstWideScript = 0x2e80
		if r >= firstWideScript || r == '%' || r == 'M' || r == 'W' || r == 'm' {
			width += 0.43
		}
	}
	return width
}
