package chart

import (
	"math"
	"slices"

	"rulebook/internal/doc"
)

// axis holds tick positions and labels. The positions are data values for y, and coordinates for x.
type axis struct {
	positions []float64
	texts     []string
	// rows is how many lines the labels are staggered over.
	rows int
}

// layoutYAxis computes the range of values, which always includes zero, and the width of their labels.
func (d *plotRenderer) layoutYAxis() axis {
	values := []float64{0}
	for _, s := range d.series {
		values = append(values, s.values...)
	}
	if d.kind == doc.PlotStacked {
		values = append(values, d.computeStackTops()[len(d.series)]...)
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	low, high := slices.Min(values), slices.Max(values)
	if low == high {
		high = 1
	}
	// Percentages that were rounded separately may sum to slightly over 100.
	exceeds100 := d.kind == doc.PlotStacked && d.unit == "%" && 100 < high && high <= 102
	top := high
	if exceeds100 {
		top = 100
	}
	step := chooseTickStep(top-low, min(max((d.Height-d.top)/d.em(2)-1.5, 4), 7))
	if areIntegers(values) {
		step = max(step, 1)
	}
	d.y.first, d.y.last = math.Floor(low/step+tolerance)*step, max(math.Ceil(top/step-tolerance)*step, high)
	a := axis{positions: listTicks(d.y.first, d.y.last, step)}
	for _, value := range a.positions {
		a.texts = append(a.texts, d.locale.LocalizeNumbers(formatTick(value, step, d.unit)))
	}
	d.left, d.right = min(d.measureWidest(a.texts)+d.em(0.5), d.Width/2), d.Width-d.em(0.3)
	return a
}

func (d *plotRenderer) drawYAxis(a axis) {
	for i, value := range a.positions {
		y := d.y.apply(value)
		d.addLine(gridColor, 0.06, Point{d.left, y}, Point{d.right, y})
		d.addLabel(d.left-d.em(0.5), y+d.em(0.33), 1, d.truncate(a.texts[i], d.Width/2))
	}
}

func (d *plotRenderer) layoutXAxis() axis {
	if values, unit := d.parseNumericCategories(); len(values) > 1 && !d.usesBars() {
		return d.layoutNumericAxis(values, unit)
	}
	band := (d.right - d.left) / float64(len(d.categories))
	for i := range d.categories {
		d.xs = append(d.xs, d.left+(float64(i)+0.5)*band)
	}
	return d.layoutCategoryAxis(band)
}

// layoutNumericAxis keeps the order of values, ascending or descending.
func (d *plotRenderer) layoutNumericAxis(values []float64, unit string) axis {
	first, last := values[0], values[len(values)-1]
	ends := []string{d.categories[0], d.categories[len(values)-1]}
	d.right = d.Width - min(d.measure(ends[1])/2+d.em(0.1), d.Width/4)
	x := scale{first, last, d.left, d.right}
	for _, value := range values {
		d.xs = append(d.xs, x.apply(value))
	}
	step := chooseTickStep(math.Abs(last-first), min(max((d.right-d.left)/(d.measureWidest(ends)+d.em(1.6)), 2), 12))
	if areIntegers(values) {
		step = max(step, 1)
	}
	a := axis{rows: 1}
	for _, value := range listTicks(min(first, last), max(first, last), step) {
		a.positions, a.texts = append(a.positions, x.apply(value)),
			append(a.texts, d.locale.LocalizeNumbers(formatTick(value, step, unit)))
	}
	return a
}

// layoutCategoryAxis staggers overlapping names over several rows, since an omitted name cannot be inferred.
// Overlapping numbers are skipped instead.
func (d *plotRenderer) layoutCategoryAxis(band float64) axis {
	const maxRows = 3
	maxWidth := min(d.measureWidest(d.categories), d.Width/3)
	bands := int(math.Ceil((maxWidth + d.em(0.5)) / band))
	values, _ := d.parseNumericCategories()
	a, interval, first := axis{rows: 1}, bands, 0
	switch {
	case values == nil:
		a.rows = min(bands, maxRows)
		interval = (bands + a.rows - 1) / a.rows
	case bands > 1:
		interval = int(chooseTickStep(float64(bands), 1))
		stride := float64(interval) * (values[min(1, len(values)-1)] - values[0])
		isRound := func(v float64) bool { return math.Mod(v, stride) == 0 }
		first = max(slices.IndexFunc(values[:min(interval, len(values))], isRound), 0)
	}
	for i := first; i < len(d.categories); i += interval {
		toEdge := min(d.xs[i], d.Width-d.xs[i])
		text := d.categories[i]
		if values == nil {
			text = d.truncate(text, min(max(maxWidth, band-d.em(0.5)), 2*toEdge+d.em(0.8)))
		}
		a.positions, a.texts = append(a.positions, d.xs[i]), append(a.texts, text)
	}
	return a
}

func (d *plotRenderer) drawXAxis(a axis) {
	for i, x := range a.positions {
		tickLength := d.em(0.3 + lineHeight*float64(i%a.rows))
		d.addLine(axisColor, 0.06, Point{x, d.bottom}, Point{x, d.bottom + tickLength})
		d.addLabel(x, d.bottom+tickLength+d.em(1.05), 0.5, a.texts[i])
	}
	d.addLabel((d.left+d.right)/2, d.Height-d.em(0.35), 0.5, d.truncate(d.xTitle, d.Width))
}

func (d *plotRenderer) measureWidest(texts []string) float64 {
	widest := 0.0
	for _, text := range texts {
		widest = max(widest, d.measure(text))
	}
	return widest
}
