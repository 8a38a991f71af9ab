package adopt

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// A page is the tables and texts that were written in one file.
type page struct {
	tables []*table
	// texts holds the paragraphs and the tables' body cells, in which there may be formulas.
	texts []*cell
}

// A table is a rectangular copy of a doc.Table.
type table struct {
	// tokens are those of the heading, the caption and the headers.
	tokens  tokenSet
	headers []*cell
	// rows and columns hold the same body cells.
	rows, columns [][]*cell
	// original is set in a transposed table.
	original *table
	// transposed is the same table in the other orientation, or nil.
	transposed *table
	// pairings holds the pairings that supplied a binding, the best first. A transposed table adds to its original's.
	pairings []*rowPairing
}

// A cell is the text of a table cell or a paragraph, and the bindings found in it.
type cell struct {
	text       string
	tokens     tokenSet
	quantities []quantity
	// low and high are set if the cell is a span or one number.
	low, high *quantity
	inlines   []doc.Inline
	// location identifies the cell in messages, as in "Range, Long, To hit".
	location string
	// rowLabel is the first cell of the row. It is nil for a paragraph.
	rowLabel *cell
	// heading holds the tokens of the section's heading.
	heading  tokenSet
	bindings []*binding
	// isDisputed is set once the row of the cell has been reported as missing from the code.
	isDisputed bool
}

// listPages returns the page of each chapter file of book, by file name. An embedded table belongs to its own file.
func listPages(book *doc.Book) map[string]page {
	pages := map[string]page{}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			if _, isDuplicate := pages[chapter.Pos.File]; !isDuplicate {
				pages[chapter.Pos.File] = readPage(chapter)
			}
		}
	}
	return pages
}

func readPage(chapter *doc.Chapter) (p page) {
	heading := chapter.Title
	isOwn := func(c *cell) bool { return c.getPosition(0).File == chapter.Pos.File }
	addTable := func(from *doc.Table) {
		t := newTable(from, heading)
		if cells := slices.Concat(t.rows...); slices.ContainsFunc(cells, isOwn) {
			p.tables, p.texts = append(p.tables, t), append(p.texts, cells...)
		}
	}
	for block := range chapter.AllBlocks() {
		switch b := block.(type) {
		case *doc.Heading:
			heading = doc.Plain(b.Inlines)
		case *doc.Table:
			addTable(b)
		case *doc.Plot:
			addTable(b.Table)
		case *doc.Paragraph:
			if c := (&cell{text: doc.Plain(b.Inlines), inlines: b.Inlines, location: heading}); isOwn(c) {
				p.texts, c.heading = append(p.texts, c), tokenize(heading)
			}
		}
	}
	return p
}

func newTable(from *doc.Table, heading string) *table {
	title := tokenize(heading, doc.Plain(from.Caption))
	readRow := func(row *doc.Row) []*cell {
		cells := make([]*cell, len(from.Columns))
		for i := range cells {
			cells[i] = &cell{}
		}
		for _, source := range row.Cells {
			c := cells[source.Column]
			c.inlines, c.text = source.Inlines, strings.TrimRight(doc.Plain(source.Inlines), " ")
			c.tokens, c.quantities = tokenize(c.text), findQuantities(c.text)
			c.low, c.high = parseSpan(c.text)
		}
		return cells
	}
	headers := readRow(&doc.Row{})
	if len(from.Head) > 0 {
		headers = readRow(from.Head[len(from.Head)-1])
	}
	var rows [][]*cell
	for _, row := range from.Body {
		rows = append(rows, readRow(row))
	}
	for _, cells := range append(rows, headers) {
		for i, c := range cells {
			c.location = strings.Trim(strings.Join([]string{heading, cells[0].text, headers[i].text}, ", "), ", ")
			c.rowLabel, c.heading = cells[0], title
		}
	}
	return assembleTable(title, headers, rows)
}

func assembleTable(title tokenSet, headers []*cell, rows [][]*cell) *table {
	t := &table{tokens: slices.Clone(title), headers: headers, rows: rows, columns: make([][]*cell, len(headers))}
	for i, header := range headers {
		t.tokens = append(t.tokens, header.tokens...)
		for _, row := range rows {
			t.columns[i] = append(t.columns[i], row[i])
		}
	}
	return t
}

// transpose returns the same cells, with the header row as the first column.
func (t *table) transpose() *table {
	rows := make([][]*cell, len(t.headers))
	for i, header := range t.headers {
		rows[i] = append([]*cell{header}, t.columns[i]...)
	}
	transposed := assembleTable(t.headers[0].heading, rows[0], rows[1:])
	transposed.original, transposed.transposed, t.transposed = t, t, transposed
	return transposed
}

// isQuantity reports whether the cell is a number, a span or dice, with no words.
func (c *cell) isQuantity() bool {
	return c.low != nil || len(c.quantities) == 1 && c.quantities[0].text == c.text
}

// findText returns the node that has the byte at offset of the cell's text, and the offset in that node.
func (c *cell) findText(offset int) (*doc.Text, int) {
	for inline := range doc.Inlines(c.inlines) {
		switch n := inline.(type) {
		case *doc.Text:
			if offset < len(n.Value) {
				return n, max(offset, 0)
			}
			offset -= len(n.Value)
		case *doc.LineBreak:
			offset--
		}
	}
	return nil, 0
}

// getPosition returns the source position of the byte at offset of the cell's text, or the zero Pos.
func (c *cell) getPosition(offset int) diag.Pos {
	if text, offset := c.findText(offset); text != nil {
		return text.Pos.After(text.Value[:offset])
	}
	return diag.Pos{}
}

// isTyped reports whether the byte at offset is typed text, and not a rule's value or a given or literal one.
func (c *cell) isTyped(offset int) bool {
	text, _ := c.findText(offset)
	return text == nil || text.Figure == nil || text.Figure.Origin == doc.Typed
}
