package doc

import "slices"

// A slot is a pointer to a node's children. It is for the stages that modify the tree before the writers read it.

// InlineSlot returns where an inline keeps the inlines inside it, or nil.
func InlineSlot(inline Inline) *[]Inline {
	switch n := inline.(type) {
	case *Styled:
		return &n.Inlines
	case *Span:
		return &n.Inlines
	case *Link:
		return &n.Inlines
	case *Term:
		return &n.Inlines
	case *Image:
		return &n.Alt
	}
	return nil
}

// BlockSlots returns where a block keeps the blocks inside it. A Plot's table has no slot.
func BlockSlots(block Block) (slots []*[]Block) {
	switch b := block.(type) {
	case *Quote:
		return []*[]Block{&b.Blocks}
	case *Div:
		return []*[]Block{&b.Blocks}
	case *List:
		for _, item := range b.Items {
			slots = append(slots, &item.Blocks)
		}
	case *Definitions:
		for _, item := range b.Items {
			slots = append(slots, &item.Blocks)
		}
	}
	return slots
}

// TextRunSlots returns where a block keeps its own runs of prose.
func TextRunSlots(block Block) (slots []*[]Inline) {
	switch b := block.(type) {
	case *Paragraph:
		return []*[]Inline{&b.Inlines}
	case *Heading:
		return []*[]Inline{&b.Inlines}
	case *Div:
		return []*[]Inline{&b.Title}
	case *ImageBlock:
		return []*[]Inline{&b.Caption}
	case *Definitions:
		for _, item := range b.Items {
			for i := range item.Terms {
				slots = append(slots, &item.Terms[i])
			}
		}
	case *Table:
		slots = append(slots, &b.Caption)
		for _, row := range slices.Concat(b.Head, b.Body) {
			for _, cell := range row.Cells {
				slots = append(slots, &cell.Inlines)
			}
		}
	}
	return slots
}
