package table

import (
	"math"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/layout/box"
)

// grid is a table whose columns are positioned.
type grid struct {
	*measurement
	c      box.Constraints
	tracks []track
	// padding is the horizontal padding of a cell. x is the left edge of the first column, and width that of them all.
	padding, x, width float64
}

// track is the position of a column, relative to the first.
type track struct{ left, right, textX, textWidth float64 }

// newGrid positions the columns of m within width.
func newGrid(m *measurement, width float64, c box.Constraints) *grid {
	// A small table that is stretched over a wide page is hard to read across.
	const maxStretchedWidth, maxStretch = 38, 1.6 // ems, and a factor
	if s := m.source.Style; !m.source.IsForm() && !c.Page.IsDense && !c.IsItem && s.Width.Auto && !s.ColumnSpan {
		limit := max(maxStretchedWidth*m.cellStyle.Size, maxStretch*m.computeTableWidth(maxContent, m.stylePadding))
		if limit < 0.8*width {
			width = limit
		}
	}
	widths, padding := m.distributeWidth(width)
	widths = m.optimizeWidths(widths, padding)
	g := &grid{measurement: m, c: c, padding: padding, tracks: make([]track, len(widths))}
	weights := make([]float64, len(widths))
	for i := range weights {
		weights[i] = m.computeGrowthWeight(i, widths[i])
	}
	extraPerWeight := max(0, width-sum(widths)-2*padding*float64(len(widths))) / sum(weights)
	for i, column := range m.columns {
		extra := extraPerWeight * weights[i]
		t := track{left: g.width, textX: g.width + padding, textWidth: widths[i] + tolerance}
		switch {
		case column.align != doc.AlignRight || m.source.IsForm():
			t.textWidth += extra
		case i == len(m.columns)-1 && !column.isNumeric:
			t.textX += extra
		default:
			t.textX += extra / 2
		}
		g.width += widths[i] + extra + 2*padding
		t.right = g.width
		g.tracks[i] = t
	}
	return g
}

// distributeWidth divides width into the columns' text widths and their padding. As width decreases, the padding
// shrinks first, then headers wrap, then prose wraps, and finally words are split.
func (m *measurement) distributeWidth(width float64) (widths []float64, padding float64) {
	em, count := m.cellStyle.Size, float64(len(m.columns))
	minWidths, preferredWidths, maxWidths := m.getWidths(minContent), m.getWidths(preferred), m.getWidths(maxContent)
	padding = (width - sum(preferredWidths)) / (2 * count)
	if unwrapped := (width - sum(maxWidths)) / (2 * count); unwrapped >= 0.9*compactPadding*em {
		padding = unwrapped
	}
	padding = min(max(padding, minPadding*em), m.stylePadding*em, width/(4*count))
	// A column's line count is its text length over its width, so the best width grows less than linearly with it.
	computeWeights := func(exponent float64) []float64 {
		weights := make([]float64, len(m.columns))
		for i := range weights {
			weights[i] = math.Pow(m.columns[i].totalBodyWidth+em, exponent)
		}
		return weights
	}
	switch available := width - 2*padding*count + tolerance; {
	case available >= sum(maxWidths):
		return maxWidths, padding
	case available >= sum(preferredWidths):
		return distribute(available, preferredWidths, maxWidths, computeWeights(0.7)), padding
	case available >= sum(minWidths):
		return distribute(available, minWidths, preferredWidths, computeWeights(0.35)), padding
	default:
		return distribute(available, make([]float64, len(m.columns)), minWidths, computeWeights(0)), padding
	}
}

// distribute returns widths between minWidths and maxWidths that sum to total, in proportion to weights where the
// bounds allow. It finds the factor by bisection.
func distribute(total float64, minWidths, maxWidths, weights []float64) []float64 {
	const iterationCount = 48
	widths := make([]float64, len(weights))
	low, high := 0.0, 0.0
	for i, weight := range weights {
		high = max(high, maxWidths[i]/weight)
	}
	applyFactor := func(factor float64) float64 {
		for i := range widths {
			widths[i] = min(max(factor*weights[i], minWidths[i]), maxWidths[i])
		}
		return sum(widths)
	}
	for range iterationCount {
		if middle := (low + high) / 2; applyFactor(middle) > total {
			high = middle
		} else {
			low = middle
		}
	}
	applyFactor(low)
	return widths
}

// optimizeWidths moves width between the widest column and each other one, and keeps the moves that save lines.
func (m *measurement) optimizeWidths(widths []float64, padding float64) []float64 {
	const maxCellCount = 600 // bounds the search; the errors in a larger table average out
	if len(m.rows)*len(m.columns) > maxCellCount {
		return widths
	}
	step, lineCount := 1.5*m.cellStyle.Size, -1
	for i, column := range m.columns {
		widest := slices.Index(widths, slices.Max(widths))
		for _, width := range []float64{
			column.maxBodyWidth, column.widths[maxContent], widths[i] + step, widths[i] - step,
		} {
			delta := width - widths[i]
			if i == widest || math.Abs(delta) < tolerance || width > column.widths[maxContent] ||
				width < column.widths[minContent] || widths[widest]-delta < m.columns[widest].widths[minContent] {
				continue
			}
			if lineCount < 0 {
				lineCount = m.countLines(widths, padding)
			}
			candidate := slices.Clone(widths)
			candidate[i], candidate[widest] = width, widths[widest]-delta
			count := m.countLines(candidate, padding)
			if count < lineCount || count == lineCount && width == column.maxBodyWidth && delta > 0 {
				widths, lineCount = candidate, count
			}
		}
	}
	return widths
}

// countLines estimates the table's height in lines, for the given column widths and padding.
func (m *measurement) countLines(widths []float64, padding float64) (total int) {
	for _, row := range m.rows {
		rowCount := 1
		for _, c := range row {
			width := sum(widths[c.Column:c.Column+c.ExtraColumns+1]) + 2*padding*float64(c.ExtraColumns) + tolerance
			if c.maxWidth > width {
				rowCount = max(rowCount, c.text.CountLines(width)/(c.ExtraRows+1))
			}
		}
		total += rowCount
	}
	return total
}

// computeGrowthWeight returns the share of unused width for the column at index. In a form, blank columns get it.
func (m *measurement) computeGrowthWeight(index int, width float64) float64 {
	column, em := m.columns[index], m.cellStyle.Size
	switch {
	case m.source.IsForm():
		blankFraction := column.blankCount / float64(max(1, len(m.source.Body)))
		if column.align != doc.AlignLeft {
			blankFraction /= 5
		}
		return 0.02 + blankFraction
	case column.align == doc.AlignLeft:
		return 4*em + width
	case column.align == doc.AlignRight && !column.isNumeric && index == len(m.columns)-1:
		return 2 * em // All of it goes to the left of the text.
	}
	return 4 * em
}
