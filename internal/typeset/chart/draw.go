package chart

import (
	"slices"

	"rulebook/internal/doc"
)

// plotRenderer builds a Chart.
type plotRenderer struct {
	*Chart
	*plotData
	measure func(string) float64
	colors  []ThemeColor
	// left, right, top and bottom bound the data.
	left, right, top, bottom float64
	// xs holds the x coordinate of each category, and y maps a value to its y coordinate.
	xs []float64
	y  scale
}

func (d *plotRenderer) em(n float64) float64 { return n * d.FontSize }

func (d *plotRenderer) draw() {
	d.top = d.drawLegend() + d.em(1)
	yAxis := d.layoutYAxis()
	xAxis := d.layoutXAxis()
	footer := d.em(0.6 + lineHeight*float64(xAxis.rows))
	if d.xTitle != "" {
		footer += d.em(lineHeight + 0.2)
	}
	d.bottom = max(d.Height-footer, d.top+d.em(minDataHeight))
	d.Height = d.bottom + footer
	d.y.from, d.y.to = d.bottom, d.top
	d.drawYAxis(yAxis)
	switch {
	case d.usesBars():
		d.drawBars()
	case d.kind == doc.PlotStacked:
		d.drawAreas()
	default:
		d.drawLines()
	}
	d.addLine(axisColor, 0.08, Point{d.left, d.y.apply(0)}, Point{d.right, d.y.apply(0)})
	d.drawXAxis(xAxis)
}

// In ems.
const (
	lineHeight    = 1.3
	minDataHeight = 7
)

// usesBars reports whether the series are drawn as bars. A stacked plot of named categories is, since they cannot be
// interpolated.
func (d *plotRenderer) usesBars() bool {
	if d.kind == doc.PlotStacked {
		xs, _ := d.parseNumericCategories()
		return len(xs) < 2
	}
	return d.kind == doc.PlotBars
}

// drawLegend returns the legend's height. The name of a single series becomes the title of the y axis.
func (d *plotRenderer) drawLegend() float64 {
	x, baseline := 0.0, d.em(0.9)
	if len(d.series) == 1 {
		if d.series[0].name == "" {
			return 0
		}
		d.addLabel(0, baseline, 0, d.truncate(d.series[0].name, d.Width))
		return baseline + d.em(0.3)
	}
	key := d.em(0.9)
	if d.kind == doc.PlotLines {
		key = d.em(2.2)
	}
	for i, s := range d.series {
		name := d.truncate(s.name, d.Width-key-d.em(0.4))
		width := key + d.em(0.4) + d.measure(name)
		if x > 0 && x+width > d.Width {
			x, baseline = 0, baseline+d.em(lineHeight)
		}
		if middle := baseline - d.em(0.33); d.kind == doc.PlotLines {
			d.addSeriesLine(i, []Point{{x + d.em(0.1), middle}, {x + key, middle}})
		} else {
			d.addRectangle(d.colors[i], x, middle-key/2, x+key, middle+key/2)
		}
		d.addLabel(x+key+d.em(0.4), baseline, 0, name)
		x += width + d.em(1.1)
	}
	return baseline + d.em(0.3)
}

// truncate shortens text, with an ellipsis, to at most maxWidth.
func (d *plotRenderer) truncate(text string, maxWidth float64) string {
	if d.measure(text) <= maxWidth {
		return text
	}
	runes := []rune(text)
	for n := min(len(runes), int(maxWidth/d.em(0.2))); n > 0; n-- {
		if short := string(runes[:n]) + "…"; d.measure(short) <= maxWidth {
			return short
		}
	}
	return ""
}

// addLabel aligns text at x, clamped to the chart's width.
func (d *plotRenderer) addLabel(x, baseline, anchor float64, text string) {
	if text == "" {
		return
	}
	width := d.measure(text)
	x = max(min(x-anchor*width, d.Width-width), 0)
	d.Labels = append(d.Labels, Label{X: x, Y: baseline, Text: text, Width: width, Anchor: anchor})
}

func (d *plotRenderer) addLine(color ThemeColor, ems float64, points ...Point) {
	d.Paths = append(d.Paths, Path{Points: points, Color: color, Width: d.em(ems)})
}

func (d *plotRenderer) addPolygon(color ThemeColor, outline ...[]Point) {
	d.Paths = append(d.Paths, Path{Points: slices.Concat(outline...), Color: color, Filled: true})
}

func (d *plotRenderer) addRectangle(color ThemeColor, x0, y0, x1, y1 float64) {
	d.addPolygon(color, []Point{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}})
}
