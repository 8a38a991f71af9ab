package paginate

import (
	"iter"
	"slices"

	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// Page is the fragments of one page, positioned in its content area. A page with no stack is blank.
type Page struct {
	Bands                   []Band
	TopFloats, BottomFloats []fragment.Stack
	Footnotes               fragment.Stack
	// FullPage is that of the page's only fragment, or nil.
	FullPage *fragment.FullPage
	// limit is the lowest y that the bands may reach.
	limit float64
	// isFull is set if the page ends for lack of space, and not at a forced break.
	isFull bool
}

// Band is a row of columns from one column set. Trailing empty columns are omitted.
type Band struct {
	Set     *fragment.ColumnSet
	Columns []fragment.Stack
}

// Top is the y at which the band starts.
func (b Band) Top() float64 { return b.Columns[0].Y }

// Bottom is the y at which the band's tallest column ends.
func (b Band) Bottom() (bottom float64) {
	for i := range b.Columns {
		bottom = max(bottom, b.Columns[i].Bottom())
	}
	return bottom
}

func (b Band) translate(dy float64) Band {
	b.Columns = slices.Clone(b.Columns)
	for i := range b.Columns {
		b.Columns[i].Y += dy
	}
	return b
}

// DrawRules returns the column rules between the band's columns.
func (b Band) DrawRules() (items []frame.Item) {
	for i := 1; i < len(b.Columns); i++ {
		x := b.Set.X + b.Columns[i].X - (b.Set.Gap+b.Set.Rule.Width)/2
		height := max(b.Columns[i-1].Bottom(), b.Columns[i].Bottom()) - b.Top()
		items = append(items, b.Set.Rule.DrawSide(frame.Box{X: x, Y: b.Top(), Height: height}, style.Left)...)
	}
	return items
}

// Bottom is the y at which the last band ends.
func (p *Page) Bottom() float64 {
	if len(p.Bands) == 0 {
		return 0
	}
	return p.Bands[len(p.Bands)-1].Bottom()
}

// UnusedHeight is the space below the last band. It is negative if the page overflows.
func (p *Page) UnusedHeight() float64 { return p.limit - p.Bottom() }

// Stacks yields the top floats, the columns, the bottom floats and the footnotes.
func (p *Page) Stacks() iter.Seq[*fragment.Stack] {
	return func(yield func(*fragment.Stack) bool) {
		yieldAll := func(stacks []fragment.Stack) bool {
			for i := range stacks {
				if !yield(&stacks[i]) {
					return false
				}
			}
			return true
		}
		if !yieldAll(p.TopFloats) {
			return
		}
		for _, band := range p.Bands {
			if !yieldAll(band.Columns) {
				return
			}
		}
		if yieldAll(p.BottomFloats) && len(p.Footnotes.Fragments) > 0 {
			yield(&p.Footnotes)
		}
	}
}

// TranslateBands moves the bands from the index first on down by dy.
func (p *Page) TranslateBands(first int, dy float64) {
	for i := first; i < len(p.Bands); i++ {
		p.Bands[i] = p.Bands[i].translate(dy)
	}
}

func isGrowing(f *fragment.Fragment) bool { return f.Flexible != nil && f.Flexible.Grows }

// adjustPage gives the unused height of a chosen page to a growing fragment, or else aligns the bottoms of its columns.
func (p *paginator) adjustPage(page *Page) {
	hasGrown := p.growFragment(page)
	for i, band := range page.Bands {
		bottom := band.Bottom()
		if i == len(page.Bands)-1 && !hasGrown && (page.isFull || p.EvenPages) {
			bottom = page.limit
		}
		p.alignColumns(band, bottom)
	}
}

// growFragment resizes the first growing fragment of page, and reports whether there is one.
func (p *paginator) growFragment(page *Page) bool {
	for bandIndex, band := range page.Bands {
		for i, column := range band.Columns {
			index := slices.IndexFunc(column.Fragments, isGrowing)
			if index < 0 {
				continue
			}
			bottom, fragments := band.Bottom(), slices.Clone(column.Fragments)
			growth := max(0, page.UnusedHeight()+bottom-column.Bottom())
			fragments[index] = fragments[index].Resize(fragments[index].Height + growth)
			band.Columns[i].Fragments, band.Columns[i].NaturalHeight = fragments, column.NaturalHeight+growth
			page.TranslateBands(bandIndex+1, band.Bottom()-bottom)
			return true
		}
	}
	return false
}

// alignColumns stretches the columns of band to target if they can all reach it, and otherwise to the tallest one. A
// column that cannot reach that stays as it is, unless EvenPages is set.
func (p *paginator) alignColumns(band Band, target float64) {
	bottom := target
	for _, column := range band.Columns {
		bottom = min(bottom, column.Y+column.NaturalHeight+column.Stretch)
	}
	if tallest := band.Bottom(); bottom < tallest || bottom < target && !p.EvenPages {
		bottom = tallest
	}
	for i := range band.Columns {
		column := &band.Columns[i]
		gap := bottom - column.Y - column.NaturalHeight
		if gap > fragment.Epsilon && column.Stretch > 0 && (gap <= column.Stretch+fragment.Epsilon || p.EvenPages) {
			column.AdjustmentRatio = min(1, gap/column.Stretch)
		}
	}
}
