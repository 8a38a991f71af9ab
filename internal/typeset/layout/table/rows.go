package table

import (
	"cmp"
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// How much a row may stretch in a book and on a screen, as a fraction of a row of one line.
const rowStretch, denseRowStretch = 0.05, 0.5

// cellLayout is a cell that has been broken into lines.
type cellLayout struct {
	style *style.Style
	lines []inline.Line
	// firstRow and lastRow are relative to the cell's row group.
	firstRow, lastRow         int
	left, right               float64
	paddingTop, paddingBottom float64
	// field fills the cell, and is nil once it has been placed.
	field *frame.Field
}

func (c *cellLayout) computeHeight() float64 {
	height := 0.0
	for _, line := range c.lines {
		height += line.Height
	}
	if c.field != nil {
		height = max(height, float64(c.field.Lines)*c.style.LineHeight())
	}
	return c.paddingTop + height + c.paddingBottom
}

// placeField adds the cell's field, if it has one, to f between top and bottom.
func (c *cellLayout) placeField(f *fragment.Fragment, top, bottom float64) {
	const inset = 0.5
	if c.field != nil {
		c.field.Box = style.InsetBox(frame.Box{X: c.left, Y: top, Width: c.right - c.left, Height: bottom - top}, inset)
		f.Items, c.field = append(f.Items, *c.field), nil
	}
}

// layoutSection lays out the head or the body, in groups of rows that are connected by row spans.
func (g *grid) layoutSection(element *frame.Element, isHead bool) (fragments []*fragment.Fragment) {
	headCount := len(g.source.Head)
	rows, rowStyles, sectionStyle := g.rows[headCount:], g.rowStyles[headCount:], g.bodyStyle
	if isHead {
		rows, rowStyles, sectionStyle = g.rows[:headCount], g.rowStyles[:headCount], g.headStyle
	}
	rowElements := elementCursor{parent: element}
	for start, groupIndex := 0, 0; start < len(rows); groupIndex++ {
		var cells []cellLayout
		end := start + 1
		for rowIndex := start; rowIndex < end; rowIndex++ {
			cellElements := elementCursor{parent: rowElements.next(frame.RoleRow)}
			for _, c := range rows[rowIndex] {
				last := min(rowIndex+c.ExtraRows, len(rows)-1)
				laidOut := g.layoutCell(c, &cellElements, isHead, last-rowIndex)
				laidOut.firstRow, laidOut.lastRow = rowIndex-start, last-start
				cells, end = append(cells, laidOut), max(end, last+1)
			}
		}
		rowStyle := rowStyles[groupIndex] // A group is striped like one row.
		group := g.layoutUnbrokenRows(cells, end-start, rowStyle, isHead)
		if group == nil {
			group = g.layoutBreakableRows(cells, end-start)
		}
		g.decorate(group, rowStyle, true, true)
		g.decorate(group, sectionStyle, start == 0, end == len(rows))
		fragments, start = append(fragments, group...), end
	}
	return fragments
}

func (g *grid) layoutCell(c cell, elements *elementCursor, isHead bool, extraRows int) cellLayout {
	role := frame.RoleCell
	if isHead {
		role = frame.RoleHeaderCell
	}
	element := elements.next(role)
	if element != nil {
		element.ExtraColumns, element.ExtraRows = int32(c.ExtraColumns), int32(extraRows)
	}
	first, last := g.tracks[c.Column], g.tracks[c.Column+c.ExtraColumns]
	x, width := first.textX, first.textWidth
	switch {
	case c.ExtraColumns > 0:
		x, width = first.left+g.padding, last.right-first.left-2*g.padding+tolerance
	case !isHead && c.maxWidth <= width:
		indent := g.computeRightIndent(c)
		if column := &g.columns[c.Column]; column.isNumeric {
			indent += max(0, width-column.maxBodyWidth) / 2
		}
		narrowed := max(width-indent, c.maxWidth+tolerance)
		if g.layouter.RightToLeft {
			x += width - narrowed
		}
		width = narrowed
	}
	result := cellLayout{
		style: c.style, lines: c.text.LayoutLines(g.x+x, width, element), left: g.x + first.left,
		right:         g.x + last.right,
		paddingTop:    g.scale * c.style.Padding[style.Top].Points,
		paddingBottom: g.scale * c.style.Padding[style.Bottom].Points,
	}
	if field := c.Field(); field != nil {
		children := elementCursor{parent: element}
		result.field = &frame.Field{Field: field, Size: g.scale * c.style.Size, Element: children.next(frame.RoleForm)}
	}
	return result
}

// layoutUnbrokenRows lays out a group of rowCount rows as one fragment. It returns nil if their text is too tall.
func (g *grid) layoutUnbrokenRows(
	cells []cellLayout, rowCount int, row *style.Style, isHead bool,
) []*fragment.Fragment {
	page := g.c.Page
	minHeight := max(row.Height.Resolve(page.Height), row.MinHeight.Resolve(page.Height))
	for i := range cells {
		c := &cells[i]
		minHeight = max(minHeight, g.scale*c.style.LineHeight()+c.paddingTop+c.paddingBottom,
			c.style.Height.Resolve(page.Height), c.style.MinHeight.Resolve(page.Height))
	}
	minHeight = min(minHeight, g.c.MaxHeight*(1-maxUnbrokenRow))
	// tops[i] is the top of row i. A cell pushes down the bottom of its last row.
	tops, byLastRow := make([]float64, rowCount+1), cells
	if rowCount > 1 {
		byLastRow = slices.SortedStableFunc(slices.Values(cells), func(a, b cellLayout) int {
			return a.lastRow - b.lastRow
		})
	}
	for i := range rowCount {
		tops[i+1] = tops[i] + minHeight
		for ; len(byLastRow) > 0 && byLastRow[0].lastRow == i; byLastRow = byLastRow[1:] {
			tops[i+1] = max(tops[i+1], tops[byLastRow[0].firstRow]+byLastRow[0].computeHeight())
		}
	}
	if tops[rowCount] > max(maxUnbrokenRow*page.Height, minHeight) {
		return nil
	}
	f := &fragment.Fragment{Height: tops[rowCount]}
	f.Items = make([]frame.Item, 0, len(cells))
	if rowCount == 1 && !isHead {
		if f.Stretch = rowStretch * minHeight; page.IsDense {
			f.Stretch = denseRowStretch * minHeight
		}
	}
	for i := range cells {
		c := &cells[i]
		top, bottom := tops[c.firstRow], tops[c.lastRow+1]
		align := cmp.Or(c.style.VerticalAlign, row.VerticalAlign)
		if isHead {
			align = cmp.Or(align, style.VerticalAlignBottom)
		}
		y := top + c.paddingTop + (bottom-top-c.computeHeight())*align.Fraction()
		for _, line := range c.lines {
			f.Add(line.Content, 0, y)
			y += line.Height
		}
		if c.placeField(f, top, bottom); c.style.HasDecoration() {
			paint(f, c.style, frame.Box{X: c.left, Y: top, Width: c.right - c.left, Height: bottom - top}, true, true)
		}
	}
	return []*fragment.Fragment{f}
}

// layoutBreakableRows lays out a group of rowCount rows as one fragment for each line.
func (g *grid) layoutBreakableRows(cells []cellLayout, rowCount int) (fragments []*fragment.Fragment) {
	var active []cellLayout
	for rowIndex := range rowCount {
		for ; len(cells) > 0 && cells[0].firstRow == rowIndex; cells = cells[1:] {
			active = append(active, cells[0])
		}
		lineCount := 1
		for _, c := range active {
			if c.lastRow == rowIndex {
				lineCount = max(lineCount, len(c.lines))
			}
		}
		for i := range lineCount {
			f := g.takeLines(active, i == 0, i == lineCount-1)
			if i > 0 && (i == 1 || i == lineCount-1) {
				f.Penalty = fragment.WidowOrphanPenalty
			}
			fragments = append(fragments, f)
		}
		active = slices.DeleteFunc(active, func(c cellLayout) bool { return c.lastRow == rowIndex })
	}
	return fragments
}

// takeLines returns a fragment of the next line of each of cells, and removes those lines.
func (g *grid) takeLines(cells []cellLayout, startsRow, endsRow bool) *fragment.Fragment {
	f := &fragment.Fragment{Height: g.cellStyle.LineHeight()}
	for i := range cells {
		c := &cells[i]
		top, height := 0.0, g.cellStyle.LineHeight()
		if startsRow {
			top = c.paddingTop
		}
		if len(c.lines) > 0 {
			f.Add(c.lines[0].Content, 0, top)
			height, c.lines = c.lines[0].Height, c.lines[1:]
		}
		if endsRow {
			height += c.paddingBottom
		}
		f.Height = max(f.Height, top+height)
	}
	for i := range cells {
		c := &cells[i]
		c.placeField(f, 0, f.Height)
		paint(f, c.style, frame.Box{X: c.left, Width: c.right - c.left, Height: f.Height}, startsRow, endsRow)
	}
	return f
}
