package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/source/lazy"
)

// maxSeries is the number of series that remain distinguishable.
const maxSeries = 12

// plotData is a plot's table, read as numbers.
type plotData struct {
	kind            doc.PlotKind
	locale          locale.Locale
	caption, xTitle string
	categories      []string
	series          []series
	// unit follows every value, as "%" does, or is "".
	unit string
}

type series struct {
	name string
	// values is NaN where the cell is blank.
	values []float64
	texts  []string
}

// Check reports the cells of plot that cannot be drawn.
func Check(plot *doc.Plot) diag.List {
	_, diagnostics := parsePlot(plot)
	return diagnostics
}

func parsePlot(plot *doc.Plot) (*plotData, diag.List) {
	var diagnostics diag.List
	table := plot.Table
	d := &plotData{kind: plot.Kind, locale: plot.Locale, caption: doc.Plain(table.Caption)}
	switch count := len(table.Columns) - 1; {
	case count < 1 || len(table.Body) == 0:
		diagnostics.Errorf(table.Pos, "a plot needs a column of labels, a column of numbers and at least one row")
		return d, diagnostics
	case count > maxSeries:
		diagnostics.Errorf(table.Pos, "this plot has %d columns of numbers, and the limit is %d", count, maxSeries)
	}
	d.series = make([]series, min(len(table.Columns)-1, maxSeries))
	d.readHead(table.Head)
	var units []string
	for _, row := range table.Body {
		texts := make([]string, len(d.series)+1)
		values := slices.Repeat([]float64{math.NaN()}, len(texts))
		for _, cell := range row.Cells {
			if cell.Column >= len(texts) {
				break
			}
			text := strings.TrimSpace(doc.Plain(cell.Inlines))
			texts[cell.Column] = text
			if cell.Column == 0 || strings.Trim(text, "-–—") == "" {
				continue
			}
			switch value, unit, ok := parseNumber(d.locale.DelocalizeNumbers(text)); {
			case !ok:
				diagnostics.Errorf(getCellPos(row, cell), "cannot plot %q, which is not a number", text)
			case value < 0 && plot.Kind == doc.PlotStacked:
				diagnostics.Errorf(getCellPos(row, cell),
					"cannot stack %s, which is negative; plot lines or bars instead", text)
			default:
				values[cell.Column], units = value, append(units, unit)
			}
		}
		d.addRow(texts, values)
	}
	if units = slices.Compact(units); len(units) == 1 {
		d.unit = units[0]
	}
	return d, diagnostics
}

func (d *plotData) readHead(head []*doc.Row) {
	for _, row := range head {
		for _, cell := range row.Cells {
			if text := doc.Plain(cell.Inlines); cell.Column == 0 {
				d.xTitle = cmp.Or(text, d.xTitle)
			} else if cell.Column <= len(d.series) {
				d.series[cell.Column-1].name = text
			}
		}
	}
}

func (d *plotData) addRow(texts []string, values []float64) {
	d.categories = append(d.categories, texts[0])
	for i := range d.series {
		s := &d.series[i]
		s.values, s.texts = append(s.values, values[i+1]), append(s.texts, texts[i+1])
	}
}

func getCellPos(row *doc.Row, cell *doc.Cell) diag.Pos {
	for inline := range doc.Inlines(cell.Inlines) {
		if text, ok := inline.(*doc.Text); ok {
			return text.Pos
		}
	}
	return row.Pos
}

var numberPattern = lazy.Regexp(`^([<>≈~]?)([-−–+]?)[×$£€]?` +
	`(\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,15})?|\d{1,18}(?:\.\d{1,15})?|\.\d{1,15})(\pZ?[%×°]|\pZ\pL+\.?)?$`)

// parseNumber parses text such as "83%", "−1,200.5" or "12 kg". It parses "<0.1%", the format of tiny probabilities, as
// 0.
func parseNumber(text string) (value float64, unit string, ok bool) {
	m := numberPattern().FindStringSubmatch(text)
	if m == nil {
		return 0, "", false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(m[3], ",", ""), 64)
	if m[2] != "" && m[2] != "+" {
		value = -value
	}
	if m[1] == "<" && 0 < value && value <= 1 && strings.HasSuffix(m[4], "%") {
		value = 0
	}
	return value, m[4], err == nil
}

// parseNumericCategories returns the categories as numbers, with their unit, if they are strictly monotonic. Otherwise
// it returns nil.
func (d *plotData) parseNumericCategories() (xs []float64, unit string) {
	for i, category := range d.categories {
		x, categoryUnit, ok := parseNumber(d.locale.DelocalizeNumbers(category))
		if !ok || i > 0 && (x == xs[i-1] || categoryUnit != unit) || i > 1 && (x > xs[i-1]) != (xs[1] > xs[0]) {
			return nil, ""
		}
		xs, unit = append(xs, x), categoryUnit
	}
	return xs, unit
}

func (d *plotData) describe() string {
	var b strings.Builder
	if d.caption != "" {
		b.WriteString(strings.TrimSuffix(d.caption, ".") + ". ")
	}
	chart := d.locale.Translate("chart_" + string(d.kind))
	if len(d.categories) > 0 {
		chart = d.locale.Translate("chart_over", chart, cmp.Or(d.xTitle, d.locale.Translate("chart_rows")),
			d.categories[0], d.categories[len(d.categories)-1])
	}
	b.WriteString(chart + ".")
	for _, s := range d.series {
		low, high := s.findExtremes()
		switch name := cmp.Or(s.name, d.locale.Translate("chart_value")); {
		case low < 0:
		case s.values[low] == s.values[high]:
			b.WriteString(" " + d.locale.Translate("chart_level", name, s.texts[low]))
		default:
			b.WriteString(" " + d.locale.Translate("chart_extremes", name, d.categories[low], s.texts[low],
				d.categories[high], s.texts[high]))
		}
	}
	return b.String()
}

// findExtremes gives the indexes of the lowest and highest values, or -1 if there are none.
func (s series) findExtremes() (low, high int) {
	low, high = -1, -1
	for i, v := range s.values {
		if math.IsNaN(v) {
			continue
		}
		if low < 0 || v < s.values[low] {
			low = i
		}
		if high < 0 || v > s.values[high] {
			high = i
		}
	}
	return low, high
}
