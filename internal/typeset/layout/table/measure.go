package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// sizing selects one of the candidate widths of a column.
type sizing int

const (
	// minContent splits no word.
	minContent sizing = iota
	// preferred wraps only headers and prose.
	preferred
	// maxContent wraps nothing.
	maxContent
	sizingCount
)

// Lengths in ems of the cells' text.
const (
	// Horizontal padding is reduced in a table that lacks space. The font shrinks slightly to preserve compactPadding,
	// and the padding is never less than minPadding.
	compactPadding, minPadding = 0.42, 0.26
	// minProseWidth is the width below which a column of prose is hard to read.
	minProseWidth = 9
)

// measurement is the cells of a table at one font size, and the intrinsic widths of its columns.
type measurement struct {
	source   Source
	layouter *inline.Layouter
	// scale multiplies the font sizes. cellStyle is that of an ordinary cell, and stylePadding its padding in ems.
	scale, stylePadding float64
	cellStyle           style.TextStyle

	captionStyle, headStyle, bodyStyle *style.Style
	// rowStyles and rows have the head's rows and then the body's.
	rowStyles []*style.Style
	rows      [][]cell
	columns   []column
	// shrunk caches the last result of shrinkToFit, for shrunkWidth.
	shrunk      *measurement
	shrunkWidth float64
}

type cell struct {
	*doc.Cell
	style              *style.Style
	text               *inline.Paragraph
	minWidth, maxWidth float64
}

// column has the intrinsic widths of a column, without padding.
type column struct {
	widths [sizingCount]float64
	// maxBodyWidth and totalBodyWidth are the maximum and the sum of the body cells' max-content widths.
	maxBodyWidth, totalBodyWidth float64
	// blankCount counts the cells to write in. A compact field counts as a fraction.
	blankCount float64
	align      doc.Align
	// isNumeric is set if the column is right-aligned because of its content, and not by the author.
	isNumeric bool
	// suffixWidth is that of the longest text after an integer, as in "2.5 lb.".
	suffixWidth float64
}

func newMeasurement(source Source, layouter *inline.Layouter, scale float64) *measurement {
	// The middle cell of a middle row is the least likely to match a special selector.
	getMiddle := func(parent *style.Style, tag string) *style.Style {
		return parent.ComputeChildren(slices.Repeat([]style.Element{{Tag: tag}}, 5))[2]
	}
	s := getMiddle(getMiddle(source.Style.ComputeChild(style.Element{Tag: "tbody"}), "tr"), "td")
	m := &measurement{source: source, layouter: layouter, scale: scale, cellStyle: s.TextStyle}
	m.cellStyle.Size *= scale
	m.stylePadding = max(minPadding, (s.Padding[style.Left].Points+s.Padding[style.Right].Points)/2/s.Size)
	m.columns = make([]column, len(source.Columns))
	for i, align := range source.Alignments() {
		m.columns[i].align, m.columns[i].isNumeric = align, align == doc.AlignRight &&
			source.Columns[i] == doc.AlignAuto
	}
	m.readCells()
	m.measureColumns()
	return m
}

// withRows returns a measurement with the columns of m and the cells of source.
func (m *measurement) withRows(source Source) *measurement {
	other := *m
	other.source, other.rows, other.columns = source, nil, slices.Clone(m.columns)
	other.readCells()
	return &other
}

func (m *measurement) readCells() {
	table := m.source
	sections := make([]style.Element, 3)
	for i, count := range []int{len(table.Caption), len(table.Head), len(table.Body)} {
		if count > 0 {
			sections[i].Tag = [3]string{"caption", "thead", "tbody"}[i]
		}
	}
	styles := table.Style.ComputeChildren(sections)
	m.captionStyle, m.headStyle, m.bodyStyle = styles[0], styles[1], styles[2]
	computeRowStyles := func(section *style.Style, count int) []*style.Style {
		return section.ComputeChildren(slices.Repeat([]style.Element{{Tag: "tr"}}, count))
	}
	m.rowStyles = append(computeRowStyles(m.headStyle, len(table.Head)),
		computeRowStyles(m.bodyStyle, len(table.Body))...)
	var elements []style.Element
	for rowIndex, row := range slices.Concat(table.Head, table.Body) {
		isHead := rowIndex < len(table.Head)
		elements = elements[:0]
		for _, source := range row.Cells {
			element := style.Element{Tag: "td"}
			if isHead && len(source.Inlines) > 0 {
				element.Tag = "th"
			} else if field := source.Field(); field != nil && field.Kind == doc.ComputedField {
				element.Classes = "computed"
			}
			elements = append(elements, element)
		}
		cells := make([]cell, len(row.Cells))
		for i, s := range m.rowStyles[rowIndex].ComputeChildren(elements) {
			cells[i] = m.readCell(row.Cells[i], s, isHead)
		}
		m.rows = append(m.rows, cells)
	}
}

func (m *measurement) readCell(source *doc.Cell, s *style.Style, isHead bool) cell {
	textStyle, column, spansColumns := s.TextStyle, &m.columns[source.Column], source.ExtraColumns > 0
	textStyle.Size *= m.scale
	switch {
	case textStyle.Align != doc.AlignAuto && m.source.Columns[source.Column] == doc.AlignAuto:
		if !isHead && !spansColumns {
			column.align, column.isNumeric = textStyle.Align, false
		}
	case isHead && (column.isNumeric || spansColumns) || spansColumns && column.align != doc.AlignLeft:
		textStyle.Align = doc.AlignCenter
	default:
		textStyle.Align = column.align
	}
	if m.layouter.RightToLeft && textStyle.Align == doc.AlignRight {
		textStyle.Align = doc.AlignLeft // Numbers must be right-aligned after the page is mirrored.
	}
	c := cell{Cell: source, style: s, text: m.layouter.NewParagraph(source.PrintedInlines(), textStyle)}
	c.minWidth, c.maxWidth = c.text.Measure()
	return c
}

func (m *measurement) measureColumns() {
	const minBlankWidth = 2.5 // ems
	for rowIndex, row := range m.rows {
		for _, c := range row {
			if c.ExtraColumns == 0 {
				m.columns[c.Column].include(c, rowIndex < len(m.source.Head))
			}
		}
	}
	m.alignDigits()
	em := m.cellStyle.Size
	for i := range m.columns {
		column := &m.columns[i]
		widths := &column.widths
		if widths[minContent] = max(widths[minContent], em); m.source.IsForm() && column.blankCount > 0 {
			widths[minContent] = max(widths[minContent], minBlankWidth*em)
		}
		widths[preferred] = max(widths[minContent], min(column.maxBodyWidth, minProseWidth*em))
		widths[maxContent] = max(widths[maxContent], widths[preferred], column.maxBodyWidth)
	}
	for _, row := range m.rows {
		for _, c := range row {
			if c.ExtraColumns > 0 {
				m.widenForSpan(c)
			}
		}
	}
}

func (column *column) include(c cell, isHead bool) {
	const compactFieldWeight = 0.1
	column.widths[minContent] = max(column.widths[minContent], c.minWidth)
	column.widths[maxContent] = max(column.widths[maxContent], c.maxWidth)
	if isHead {
		return
	}
	column.maxBodyWidth, column.totalBodyWidth = max(column.maxBodyWidth, c.maxWidth), column.totalBodyWidth+c.maxWidth
	if field := c.Field(); field != nil && field.IsCompact() {
		column.blankCount += compactFieldWeight
	} else if c.maxWidth == 0 {
		column.blankCount++
	}
}

// widenForSpan widens the columns under c, which spans several, until they fit it.
func (m *measurement) widenForSpan(c cell) {
	columns := m.columns[c.Column : c.Column+c.ExtraColumns+1]
	for size, required := range [sizingCount]float64{c.minWidth, c.minWidth, c.maxWidth} {
		deficit := required - 2*minPadding*m.cellStyle.Size*float64(c.ExtraColumns)
		for _, column := range columns {
			deficit -= column.widths[size]
		}
		for i := range columns {
			widths := &columns[i].widths
			widths[size] += max(0, deficit) / float64(len(columns))
			widths[preferred] = max(widths[preferred], widths[minContent])
			widths[maxContent] = max(widths[maxContent], widths[preferred])
		}
	}
}

// alignDigits widens each right-aligned column so that the units digits of its numbers can be aligned.
func (m *measurement) alignDigits() {
	forEachNumber := func(visit func(*column, cell)) {
		for _, row := range m.rows[len(m.source.Head):] {
			for _, c := range row {
				if column := &m.columns[c.Column]; column.align == doc.AlignRight && c.ExtraColumns == 0 {
					visit(column, c)
				}
			}
		}
	}
	forEachNumber(func(column *column, c cell) { column.suffixWidth = max(column.suffixWidth, m.measureSuffix(c)) })
	forEachNumber(func(column *column, c cell) {
		column.maxBodyWidth = max(column.maxBodyWidth, c.maxWidth+m.computeRightIndent(c))
	})
}

// measureSuffix returns the width of a short fraction or unit after the integer in c.
func (m *measurement) measureSuffix(c cell) float64 {
	const maxSuffixLength = 7
	text := strings.TrimSpace(doc.Plain(c.Inlines))
	start := strings.IndexFunc(text, unicode.IsDigit)
	if start < 0 {
		return 0
	}
	suffix := strings.TrimLeft(text[start:], "0123456789,/–-+d")
	unit := strings.TrimLeft(suffix, ".0123456789")
	if utf8.RuneCountInString(suffix) > maxSuffixLength || strings.ContainsFunc(unit, unicode.IsDigit) {
		return 0
	}
	return m.layouter.GetFont(m.cellStyle).Width(suffix, m.cellStyle.Size)
}

// computeRightIndent returns the space between the body cell c and the right edge of its column.
func (m *measurement) computeRightIndent(c cell) float64 {
	const maxNumberWidth = 6 // ems; anything wider is prose
	column := &m.columns[c.Column]
	if column.suffixWidth == 0 || c.ExtraColumns > 0 || c.maxWidth > maxNumberWidth*m.cellStyle.Size {
		return 0
	}
	return column.suffixWidth - m.measureSuffix(c)
}
