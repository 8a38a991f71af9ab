package typeset

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// ImposeCards arranges cards, the result of LayoutPages, on the paper of document. Each sheet of fronts is followed by
// the sheet of their backs, whose columns are reversed.
func (p *Typesetter) ImposeCards(document *doc.Document, cards *frame.Document) *frame.Document {
	g := newCardGrid(p.book.GetPrint(document))
	sides := 1
	if g.Backs {
		sides = 2
	}
	sheets := *cards
	sheets.Pages, sheets.Bleed, sheets.Outline = nil, 0, slices.Clone(cards.Outline)
	destinations, count := make([]frame.Destination, len(cards.Pages)), 0
	for i, card := range document.Cards() {
		for copyIndex := range card.Copies() {
			slot := count % (g.columns * g.rows)
			for range sides {
				if slot == 0 {
					sheets.Pages = append(sheets.Pages,
						&frame.Page{Width: g.SheetWidth, Height: g.SheetHeight, Items: g.drawCutMarks()})
				}
			}
			for side := range sides {
				origin, number := g.getCorner(slot, side == 1), len(sheets.Pages)-sides+side
				items := cards.Pages[sides*i+side].ClipAndTranslate(g.getBleedBox(), origin.X, origin.Y)
				if copyIndex == 0 {
					destinations[sides*i+side] = frame.Destination{Page: number, X: origin.X, Y: origin.Y}
				} else {
					// Copies are untagged, so a screen reader reads each card once.
					items = []frame.Item{frame.Group{Items: items}}
				}
				sheets.Pages[number].Items = append(sheets.Pages[number].Items, items...)
			}
			count++
		}
	}
	for i, addMark := range sheets.Outline {
		sheets.Outline[i].To = destinations[addMark.To.Page]
	}
	return &sheets
}

// cardGrid is the arrangement of cards on a sheet. It is centered, so that fronts and backs align in duplex printing.
type cardGrid struct {
	*design.Print
	columns, rows int
	// block holds the cards and their bleed.
	block frame.Box
}

func newCardGrid(p *design.Print) cardGrid {
	g := cardGrid{Print: p}
	g.columns, g.rows = p.ComputeCardGrid()
	width, height := float64(g.columns)*g.getBleedBox().Width, float64(g.rows)*g.getBleedBox().Height
	g.block = frame.Box{X: (p.SheetWidth - width) / 2, Y: (p.SheetHeight - height) / 2, Width: width, Height: height}
	return g
}

func (g cardGrid) getBleedBox() frame.Box {
	return frame.Box{X: -g.Bleed, Y: -g.Bleed, Width: g.Width + 2*g.Bleed, Height: g.Height + 2*g.Bleed}
}

// getCorner returns the top left of the trimmed card in slot.
func (g cardGrid) getCorner(slot int, isBack bool) frame.Point {
	column, cell := slot%g.columns, g.getBleedBox()
	if isBack {
		column = g.columns - 1 - column
	}
	return frame.Point{
		X: g.block.X + float64(column)*cell.Width + g.Bleed,
		Y: g.block.Y + float64(slot/g.columns)*cell.Height + g.Bleed,
	}
}

// drawCutMarks returns a mark in the margin at both ends of every cut.
func (g cardGrid) drawCutMarks() (marks []frame.Item) {
	const gap, length, thickness = 1 * design.Millimeter, 5 * design.Millimeter, 0.3
	addMark := func(from, to frame.Point) {
		marks = append(marks, frame.Polyline{
			Points: []frame.Point{from, to}, Style: frame.NewStroke(design.Color{}, thickness),
		})
	}
	listCuts := func(count int, start, size float64) (all []float64) {
		for i := range count {
			edge := start + float64(i)*(size+2*g.Bleed) + g.Bleed
			if i == 0 || g.Bleed > 0 {
				all = append(all, edge)
			}
			all = append(all, edge+size)
		}
		return all
	}
	b := g.block
	for _, x := range listCuts(g.columns, b.X, g.Width) {
		for _, y := range [2]float64{b.Y - gap - length, b.Y + b.Height + gap} {
			addMark(frame.Point{X: x, Y: y}, frame.Point{X: x, Y: y + length})
		}
	}
	for _, y := range listCuts(g.rows, b.Y, g.Height) {
		for _, x := range [2]float64{b.X - gap - length, b.X + b.Width + gap} {
			addMark(frame.Point{X: x, Y: y}, frame.Point{X: x + length, Y: y})
		}
	}
	return marks
}
