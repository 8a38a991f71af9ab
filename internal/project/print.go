package project

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

const (
	inch = 72.0

	minPaperSize, maxPaperSize = 50 * design.Millimeter, 1200 * design.Millimeter
	// minColumnWidth and minColumnHeight are multiples of the font size. They allow for gutters and the page footer.
	minColumnWidth, minColumnHeight = 8, 13
)

var (
	pointsPerUnit = map[string]float64{"mm": design.Millimeter, "cm": 10 * design.Millimeter, "in": inch, "pt": 1}
	paperSizes    = map[string]string{
		"a3": "297x420mm", "a4": "210x297mm", "a5": "148x210mm", "b5": "176x250mm",
		"letter": "8.5x11in", "half-letter": "5.5x8.5in", "legal": "8.5x14in", "6x9": "6x9in",
	}
	lengthPattern = regexp.MustCompile(`^(\d*\.?\d+)(mm|cm|in|pt)$`)
	paperPattern  = regexp.MustCompile(`^(\d*\.?\d+)(mm|cm|in|pt)?[x×](\d*\.?\d+)(mm|cm|in|pt)$`)
)

// readPrintSettings merges the defaults, the top-level table and documentTable, which may be nil. A screen or a set of
// cards inherits only the paper and the file options.
func (r *designReader) readPrintSettings(layout doc.Layout, top, documentTable *configTable) design.Print {
	p := design.DefaultPrint(layout)
	screen := layout == doc.LayoutScreen
	shared, pageTables := []*configTable{top}, []*configTable{top}
	if screen {
		pageTables = nil
	}
	if documentTable != nil {
		shared, pageTables = append(shared, documentTable), append(pageTables, documentTable)
	}
	a4 := p
	for _, t := range shared {
		readPaper(t, &p)
		t.readBool("tagged", &p.Tagged)
		t.readBool("ink_saver", &p.InkSaver)
		t.readNumber("pixels_per_inch", 72, 2400, &p.Resolution)
	}
	if layout == doc.LayoutCards {
		r.readCards(documentTable, &p)
		checkColumnSize(documentTable, p)
		return p
	}
	landscape := screen || p.Width > p.Height
	for _, t := range pageTables {
		t.readBool("landscape", &landscape)
	}
	if landscape != (p.Width > p.Height) {
		p.Width, p.Height = p.Height, p.Width
	}
	scaleDefaults(&p, a4, screen)
	maxColumns, minFontSize := int64(4), 8.0
	if !screen {
		maxColumns, minFontSize = 3, 6
		r.readPrinter(pageTables, &p)
	}
	for _, t := range pageTables {
		r.readPage(t, &p, maxColumns, minFontSize)
	}
	p.Mirror = p.Mirror || p.Printer != nil
	checkColumnSize(shared[len(shared)-1], p)
	return p
}

// scaleDefaults scales the A4 page's margins and columns to the paper.
func scaleDefaults(p *design.Print, a4 design.Print, screen bool) {
	if scale := math.Pow(min(p.Width, p.Height)/min(a4.Width, a4.Height), 0.7); scale < 0.95 {
		m := p.Margins
		p.Margins = design.Margins{Top: m.Top * scale, Bottom: m.Bottom * scale, Inner: m.Inner * scale,
			Outer: m.Outer * scale}
		// Leave space for a running head and a page number half an inch inside the trim.
		if !screen && p.Height >= 7*inch {
			p.Margins.Top, p.Margins.Bottom = max(p.Margins.Top, 0.75*inch), max(p.Margins.Bottom, 0.75*inch)
		}
	}
	column := 100 * design.Millimeter
	if screen {
		column = 90 * design.Millimeter
	}
	p.Columns = min(max(int(p.Width/column), 1), 3)
}

func (r *designReader) readPage(t *configTable, p *design.Print, maxColumns int64, minFontSize float64) {
	t.readCount("columns", maxColumns, &p.Columns)
	t.readNumber("font_size", minFontSize, 24, &p.FontSize)
	t.readNumber("heading_scale", 0.5, 2, &p.HeadingScale)
	t.readNumber("table_scale", 0.5, 2, &p.TableScale)
	readMargins(t, &p.Margins)
	p.HasExplicitMargins = p.HasExplicitMargins || t.values["margin"] != nil
	sides := t.readTable("margin")
	p.HasExplicitInnerMargin = p.HasExplicitInnerMargin ||
		t.values["margin"] != nil && (sides == nil || sides.values["inner"] != nil)
	readLength(t, "bleed", inch, &p.Bleed)
	readChapterOpening(t, p)
	t.readBool("mirror", &p.Mirror)
	t.readBool("justify", &p.Justify)
	readInclusion(t, "cover_page", &p.Cover)
	readInclusion(t, "title_page", &p.TitlePage)
	readInclusion(t, "contents", &p.Contents)
	t.readCount("contents_depth", 6, &p.ContentsDepth)
	t.readBool("page_references", &p.PageReferences)
	t.readBool("booklet", &p.Booklet)
	var patterns string
	if t.readString("hyphenation", &patterns) {
		p.Hyphenation = r.readPatternFile(locatedString{patterns, t.getPosition("hyphenation")})
	}
}

// readChapterOpening reads chapters_open. The value "right" implies mirrored pages.
func readChapterOpening(t *configTable, p *design.Print) {
	var opening string
	if readChoice(t, "chapters_open", &opening, "page", "right", "run-on"); opening != "" {
		p.Opening = map[string]string{"right": doc.ClassOpenRight, "run-on": doc.ClassRunOn}[opening]
		p.Mirror = p.Mirror || opening == "right"
	}
}

func readInclusion(t *configTable, key string, target *design.Inclusion) {
	var requested bool
	if t.readBool(key, &requested) {
		if *target = design.Never; requested {
			*target = design.Always
		}
	}
}

func readPaper(t *configTable, p *design.Print) {
	var text string
	if !t.readString("paper", &text) {
		return
	}
	width, height, ok := parseSize(text, paperSizes)
	if !ok {
		t.errorf("paper",
			`paper must be "a4", "a5", "letter", "half-letter", "6x9" or a size such as "170x240mm", not %q`, text)
		return
	}
	if min(width, height) < minPaperSize || max(width, height) > maxPaperSize {
		t.errorf("paper", "each side of the paper must be from 50 mm to 1200 mm")
		return
	}
	p.Width, p.Height = width, height
}

// parseSize parses text as a width and a height, or as a key of named.
func parseSize(text string, named map[string]string) (width, height float64, ok bool) {
	m := paperPattern.FindStringSubmatch(cmp.Or(named[normalizeLength(text)], normalizeLength(text)))
	if m == nil {
		return 0, 0, false
	}
	return convertToPoints(m[1], cmp.Or(m[2], m[4])), convertToPoints(m[3], m[4]), true
}

func readMargins(t *configTable, m *design.Margins) {
	if sides := t.readTable("margin"); sides != nil {
		readLength(sides, "top", maxPaperSize, &m.Top)
		readLength(sides, "bottom", maxPaperSize, &m.Bottom)
		readLength(sides, "inner", maxPaperSize, &m.Inner)
		readLength(sides, "outer", maxPaperSize, &m.Outer)
		sides.rejectUnknownKeys(nil)
	} else if readLength(t, "margin", maxPaperSize, &m.Top) {
		m.Bottom, m.Inner, m.Outer = m.Top, m.Top, m.Top
	}
}

func readLength(t *configTable, key string, maxLength float64, target *float64) bool {
	const expected = `a length with its unit (mm, cm, in or pt), such as "18mm"`
	var text string
	if !readValue(t, key, expected, &text) {
		return false
	}
	m := lengthPattern.FindStringSubmatch(normalizeLength(text))
	if m == nil {
		t.errorf(key, "%s must be %s, not %q", key, expected, text)
		return false
	}
	length := convertToPoints(m[1], m[2])
	if length > maxLength {
		t.errorf(key, "%s must be at most %.0f mm", key, maxLength/design.Millimeter)
		return false
	}
	*target = length
	return true
}

func normalizeLength(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}

func convertToPoints(number, unit string) float64 {
	n, _ := strconv.ParseFloat(number, 64) // The patterns admit only numbers.
	return n * pointsPerUnit[unit]
}

// checkColumnSize rejects page settings that leave too small a column for the font size.
func checkColumnSize(t *configTable, p design.Print) {
	width := (p.Width - p.Margins.Inner - p.Margins.Outer) / float64(p.Columns)
	height := p.Height - p.Margins.Top - p.Margins.Bottom
	if width >= minColumnWidth*p.FontSize && height >= minColumnHeight*p.FontSize {
		return
	}
	pos := t.getPosition("paper")
	for _, key := range []string{"font_size", "columns", "margin"} {
		if _, set := t.values[key]; set {
			pos = t.getPosition(key)
		}
	}
	t.diagnostics.Add(diag.Errorf(pos,
		"this paper, margin and number of columns leave %.0f × %.0f mm for a column, too little for %v pt type; use "+
			"fewer columns, narrower margins or a smaller font_size",
		max(width, 0)/design.Millimeter, max(height, 0)/design.Millimeter, p.FontSize))
}
