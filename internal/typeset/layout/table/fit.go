package table

import (
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/style"
)

// tolerance keeps text that was measured to fit from wrapping.
const tolerance = 1e-4

func (m *measurement) getWidths(size sizing) []float64 {
	widths := make([]float64, len(m.columns))
	for i := range m.columns {
		widths[i] = m.columns[i].widths[size]
	}
	return widths
}

// computeTableWidth returns the width of all columns at size, with padding ems on each side of each.
func (m *measurement) computeTableWidth(size sizing, padding float64) float64 {
	return sum(m.getWidths(size)) + 2*padding*m.cellStyle.Size*float64(len(m.columns))
}

// computeAvailableWidth returns the width for the columns in c, inside the table's margins, borders and padding.
func (m *measurement) computeAvailableWidth(c box.Constraints) float64 {
	s, width := m.source.Style, c.Item.Width
	if !c.IsItem {
		width = c.Width - max(0, s.Margin[style.Left].Resolve(c.Width)) - max(0, s.Margin[style.Right].Resolve(c.Width))
		for _, limit := range [2]style.Length{s.Width, s.MaxWidth} {
			if !limit.Auto {
				width = min(width, limit.Resolve(c.Width))
			}
		}
	}
	edges := s.ComputeEdges(c.Width)
	return max(width-edges[style.Left]-edges[style.Right], min(c.Width, m.cellStyle.Size))
}

// computeScaleLimits returns how far the font may shrink to preserve padding, and to keep words whole.
func (m *measurement) computeScaleLimits(page *box.Page) (forPadding, forWords float64) {
	const bookLimit, screenLimit = 0.93, 0.85
	forWords = min(1, max(style.MinTableFontSize, m.source.Style.Cascade().MinFontSize())/m.cellStyle.Size)
	if page.IsDense {
		return max(screenLimit, forWords), forWords
	}
	return max(bookLimit, forWords), forWords
}

// shrinkToFit returns the measurement at the font size that suits width.
func (m *measurement) shrinkToFit(width float64, page *box.Page) *measurement {
	paddingLimit, wordLimit := m.computeScaleLimits(page)
	scale := min(
		max(width/m.computeTableWidth(preferred, compactPadding), paddingLimit),
		max(width/m.computeTableWidth(minContent, minPadding), wordLimit),
	)
	if scale >= 1 {
		return m
	}
	if m.shrunk == nil || m.shrunkWidth != width {
		m.shrunk, m.shrunkWidth = newMeasurement(m.source, m.layouter, scale), width
		// Images, and code at its minimum size, do not shrink with the text.
		if !m.shrunk.keepsWordsWhole(width) && scale != wordLimit {
			m.shrunk = newMeasurement(m.source, m.layouter, wordLimit)
		}
	}
	return m.shrunk
}

func (m *measurement) keepsWordsWhole(width float64) bool {
	return m.computeTableWidth(minContent, minPadding) <= width+tolerance
}

// isReadable reports whether the table fits in width without becoming much taller than it would be at spanWidth.
func (m *measurement) isReadable(width, spanWidth float64, page *box.Page) bool {
	const maxGrowth = 1.55
	scale, wordLimit := m.computeScaleLimits(page)
	if page.IsDense {
		scale = wordLimit
	}
	if m.computeTableWidth(minContent, minPadding)*scale > width {
		return false
	}
	if page.IsDense || m.computeTableWidth(preferred, minPadding) <= width {
		return true
	}
	narrowCount, wideCount := m.countLines(m.distributeWidth(width/scale)), m.countLines(m.distributeWidth(spanWidth))
	return float64(narrowCount) <= maxGrowth*float64(wideCount)
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
