package project

import (
	"rulebook/internal/project/design"
)

var cardSizes = map[string]string{
	"poker": "2.5x3.5in", "bridge": "2.25x3.5in", "tarot": "2.75x4.75in", "mini": "1.75x2.5in", "square": "2.5x2.5in",
	"index": "3x5in",
}

// readCards sets the page size of p to the card's, and uses the paper size for the imposed sheets.
func (r *designReader) readCards(t *configTable, p *design.Print) {
	const minCardSize = 30 * design.Millimeter
	p.SheetWidth, p.SheetHeight = p.Width, p.Height
	text, landscape := "poker", false
	t.readString("card", &text)
	width, height, ok := parseSize(text, cardSizes)
	if !ok {
		t.errorf("card",
			`card must be "poker", "bridge", "tarot", "mini", "square", "index" or a size such as "63x88mm", not %q`,
			text)
		width, height, _ = parseSize("poker", cardSizes)
	}
	if t.readBool("landscape", &landscape) && landscape != (width > height) {
		width, height = height, width
	}
	p.Width, p.Height = width, height
	t.readBool("backs", &p.Backs)
	r.readPage(t, p, 2, 5)
	p.Mirror, p.Booklet = false, false
	rotated := *p
	rotated.SheetWidth, rotated.SheetHeight = p.SheetHeight, p.SheetWidth
	if countCardsPerSheet(&rotated) > countCardsPerSheet(p) {
		*p = rotated
	}
	switch {
	case min(width, height) < minCardSize:
		t.errorf("card", "each side of a card must be at least 30 mm")
	case countCardsPerSheet(p) == 0:
		t.errorf("card", "a card of %.0f × %.0f mm, with its bleed and cut marks, does not fit on this paper",
			width/design.Millimeter, height/design.Millimeter)
	}
}

func countCardsPerSheet(p *design.Print) int {
	columnCount, rowCount := p.ComputeCardGrid()
	return columnCount * rowCount
}
