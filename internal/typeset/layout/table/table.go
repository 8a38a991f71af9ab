// Package table implements the table formatting context.
package table

import (
	"math"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// Source is a table and its style.
type Source struct {
	*doc.Table
	Style *style.Style
}

// Group is consecutive tables that share their column widths.
type Group struct {
	Layouter *inline.Layouter
	// Continued is the text that marks a repeated header, such as "(continued)".
	Continued string
	sources   []Source
	// measured caches the measurement of all the tables' rows at their full font size, until the last is laid out.
	measured *measurement
}

// Context is the formatting context of one table of a Group. The box's Element has the role Table.
type Context struct {
	group *Group
	index int
}

// Add adds source to the group, and returns its formatting context.
func (g *Group) Add(source Source) Context {
	g.sources = append(g.sources, source)
	return Context{g, len(g.sources) - 1}
}

// Accepts reports whether next has the columns and the header of the group's tables. Forms may differ in the first
// header cell.
func (g *Group) Accepts(next *doc.Table) bool {
	first := g.sources[0].Table
	hasOwnTitle := first.IsForm() && len(first.Columns) > 2
	equalCells := func(a, b *doc.Cell) bool {
		return a.Column == b.Column && a.ExtraColumns == b.ExtraColumns &&
			(hasOwnTitle && a.Column == 0 || doc.Plain(a.Inlines) == doc.Plain(b.Inlines))
	}
	equalRows := func(a, b *doc.Row) bool { return slices.EqualFunc(a.Cells, b.Cells, equalCells) }
	return len(first.Head) > 0 && slices.Equal(first.Classes, next.Classes) &&
		slices.Equal(first.Columns, next.Columns) &&
		slices.EqualFunc(first.Head, next.Head, equalRows)
}

// measure returns the measurement of one table that has the rows of all the group's tables.
func (g *Group) measure() *measurement {
	if g.measured != nil {
		return g.measured
	}
	merged := g.sources[0]
	if len(g.sources) > 1 {
		merged.Table = new(*merged.Table)
		merged.Body = nil
		for _, source := range g.sources {
			if merged.Body = append(merged.Body, source.Body...); source.IsForm() && len(source.Head) > 0 {
				merged.Body = append(merged.Body, &doc.Row{Cells: source.Head[0].Cells[:1]})
			}
		}
	}
	g.measured = newMeasurement(merged, g.Layouter, 1)
	return g.measured
}

// HasCaption reports whether the table has a caption.
func (context Context) HasCaption() bool {
	return len(context.group.sources[context.index].Caption) > 0
}

// NeedsSpan implements box.Spanner.
func (context Context) NeedsSpan(b *box.Box, c box.Constraints) bool {
	if !b.Style.Width.Auto {
		return false
	}
	m := context.group.measure()
	width := m.computeAvailableWidth(c)
	return !m.isReadable(width, c.Span.Width, c.Page) || !m.shrinkToFit(width, c.Page).keepsWordsWhole(width)
}

// Measure implements box.FormattingContext.
func (context Context) Measure(b *box.Box, c box.Constraints) box.IntrinsicWidths {
	if !b.Style.Width.Auto {
		return box.IntrinsicWidths{Min: b.Style.Width.Resolve(c.Width), Max: b.Style.Width.Resolve(c.Width)}
	}
	m, edges := context.group.measure(), b.Style.ComputeEdges(c.Width)
	horizontal := edges[style.Left] + edges[style.Right]
	return box.IntrinsicWidths{
		Min: m.computeTableWidth(minContent, m.stylePadding) + horizontal,
		Max: m.computeTableWidth(maxContent, m.stylePadding) + horizontal,
	}
}

// Layout implements box.FormattingContext. A table with too many columns is split into strips, one below another.
func (context Context) Layout(b *box.Box, c box.Constraints) (fragments []*fragment.Fragment) {
	g, source := context.group, context.group.sources[context.index]
	full := g.measure()
	if context.index == len(g.sources)-1 {
		g.measured = nil
	}
	width := full.computeAvailableWidth(c)
	shared := full.shrinkToFit(width, c.Page)
	stripEnds := shared.findStripEnds(width)
	if stripEnds == nil {
		table := newGrid(shared, width, c)
		if source != shared.source {
			table.measurement = shared.withRows(source)
		}
		setRole(b.Element, frame.RoleTable)
		return table.layout(b.Element, g.Continued)
	}
	setRole(b.Element, frame.RoleDivision)
	strips := elementCursor{parent: b.Element}
	for i, strip := range splitIntoStrips(source.Table, stripEnds) {
		table := newGrid(newMeasurement(Source{strip, source.Style}, g.Layouter, shared.scale), width, c)
		stripFragments := table.layout(strips.next(frame.RoleTable), g.Continued)
		if stripFragments[0].Alternative = nil; i > 0 {
			margins := b.ComputeMargin(style.Bottom, c.Width)
			stripFragments[0].SpaceBefore, stripFragments[0].Penalty = margins.Height(), c.Page.LineHeight
		}
		fragments = append(fragments, stripFragments...)
	}
	return fragments
}

// reportSplitOnScreen warns if fragments are taller than a panel.
func reportSplitOnScreen(fragments []*fragment.Fragment, pos diag.Pos, page *box.Page) {
	if excess := fragment.SumHeights(fragments) - page.Height; excess > 0 && page.IsDense {
		warning := diag.Warnf(pos, "this table is %.0f mm taller than a panel, so the screen splits it",
			math.Ceil(excess/design.Millimeter))
		fragments[0].Items = append(fragments[0].Items, fragment.Marker{Value: warning})
	}
}
