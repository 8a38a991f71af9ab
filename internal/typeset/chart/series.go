package chart

import (
	"math"
	"slices"

	"rulebook/internal/doc"
)

// dashes holds dash patterns, in em, that distinguish lines without color.
var dashes = [][]float64{nil, {0.6, 0.4}, {0.08, 0.32}, {0.7, 0.35, 0.01, 0.35}}

func (d *plotRenderer) addSeriesLine(i int, points []Point) {
	d.addLine(d.colors[i], 0.22, points...)
	line := &d.Paths[len(d.Paths)-1]
	for _, length := range dashes[i%len(dashes)] {
		line.Dash = append(line.Dash, d.em(length))
	}
}

// drawLines breaks a line at each blank cell.
func (d *plotRenderer) drawLines() {
	for i, s := range d.series {
		var run []Point
		for j, value := range s.values {
			if !math.IsNaN(value) {
				run = append(run, Point{d.xs[j], d.y.apply(value)})
				if j+1 < len(s.values) {
					continue
				}
			}
			if r := d.em(0.2); len(run) == 1 {
				d.addRectangle(d.colors[i], max(run[0].X-r, 0), run[0].Y-r, min(run[0].X+r, d.Width), run[0].Y+r)
			} else if len(run) > 1 {
				d.addSeriesLine(i, run)
			}
			run = nil
		}
	}
}

func (d *plotRenderer) drawBars() {
	group := min(0.8*(d.right-d.left)/float64(len(d.xs)), d.em(3*float64(len(d.series))+2))
	width, tops := group/float64(len(d.series)), d.computeStackTops()
	for i, s := range d.series {
		for j, value := range s.values {
			switch x := d.xs[j] - group/2; {
			case math.IsNaN(value) || value == 0:
			case d.kind == doc.PlotStacked:
				d.addRectangle(d.colors[i], x, d.y.apply(tops[i][j]), x+group, d.y.apply(tops[i+1][j]))
			default:
				d.addRectangle(d.colors[i], x+float64(i)*width, d.y.apply(0), x+float64(i+1)*width, d.y.apply(value))
			}
		}
	}
}

func (d *plotRenderer) drawAreas() {
	var edges [][]Point
	for _, top := range d.computeStackTops() {
		edge := make([]Point, len(top))
		for j, value := range top {
			edge[j] = Point{d.xs[j], d.y.apply(value)}
		}
		edges = append(edges, edge)
	}
	for i := range d.series {
		floor := slices.Clone(edges[i])
		slices.Reverse(floor)
		d.addPolygon(d.colors[i], edges[i+1], floor)
	}
	for _, edge := range edges[1:len(d.series)] {
		d.addLine(backgroundColor, 0.04, edge...)
	}
}

// computeStackTops gives the running totals: zeros, then the top of each series.
func (d *plotData) computeStackTops() [][]float64 {
	tops := [][]float64{make([]float64, len(d.categories))}
	for i, s := range d.series {
		top := slices.Clone(tops[i])
		for j, value := range s.values {
			if !math.IsNaN(value) {
				top[j] += value
			}
		}
		tops = append(tops, top)
	}
	return tops
}
