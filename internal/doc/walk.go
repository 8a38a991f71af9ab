package doc

import (
	"iter"
	"strings"
)

// AllBlocks yields the chapter's blocks and then its footnotes', as Blocks does.
func (c *Chapter) AllBlocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		if !walkBlocks(c.Blocks, yield) {
			return
		}
		for _, note := range c.Notes {
			if !walkBlocks(note.Blocks, yield) {
				return
			}
		}
	}
}

// AllInlines yields every inline in the chapter and its footnotes.
func (c *Chapter) AllInlines() iter.Seq[Inline] {
	return func(yield func(Inline) bool) {
		for block := range c.AllBlocks() {
			if !walkTextRuns(block, func(run []Inline) bool { return walkInlines(run, yield) }) {
				return
			}
		}
	}
}

// Blocks yields blocks in reading order, each before those inside it. A
// Plot's table is inside it.
func Blocks(blocks []Block) iter.Seq[Block] {
	return func(yield func(Block) bool) { walkBlocks(blocks, yield) }
}

// SectionBlocks yields blocks, replacing each Div other than a sidebar by its content. The headings that it yields
// start the chapter's sections.
func SectionBlocks(blocks []Block) iter.Seq[Block] {
	return func(yield func(Block) bool) { walkSectionBlocks(blocks, yield) }
}

func walkSectionBlocks(blocks []Block, yield func(Block) bool) bool {
	for _, block := range blocks {
		if div, ok := block.(*Div); ok && !div.Has(ClassSidebar) {
			if !walkSectionBlocks(div.Blocks, yield) {
				return false
			}
		} else if !yield(block) {
			return false
		}
	}
	return true
}

func walkBlocks(blocks []Block, yield func(Block) bool) bool {
	for _, block := range blocks {
		if !yield(block) {
			return false
		}
		if plot, ok := block.(*Plot); ok && !yield(plot.Table) {
			return false
		}
		for _, inner := range BlockSlots(block) {
			if !walkBlocks(*inner, yield) {
				return false
			}
		}
	}
	return true
}

// TextRuns returns the runs of text that a block holds itself, leaving out
// those of the blocks inside it. A table has one for its caption and one for
// each cell.
func TextRuns(block Block) (runs [][]Inline) {
	walkTextRuns(block, func(run []Inline) bool {
		runs = append(runs, run)
		return true
	})
	return runs
}

func walkTextRuns(block Block, yield func([]Inline) bool) bool {
	switch b := block.(type) {
	case *Paragraph:
		return yield(b.Inlines)
	case *Heading:
		return yield(b.Inlines)
	case *Div:
		return len(b.Title) == 0 || yield(b.Title)
	case *ImageBlock:
		return yield([]Inline{b.Image}) && yield(b.Caption)
	case *CodeBlock:
		return yield([]Inline{&Code{Parts: b.Parts}})
	case *Definitions:
		for _, item := range b.Items {
			for _, term := range item.Terms {
				if !yield(term) {
					return false
				}
			}
		}
	case *Table:
		return yield(b.Caption) && walkCells(b.Head, yield) && walkCells(b.Body, yield)
	}
	return true
}

func walkCells(rows []*Row, yield func([]Inline) bool) bool {
	for _, row := range rows {
		for _, cell := range row.Cells {
			if !yield(cell.Inlines) {
				return false
			}
		}
	}
	return true
}

// Inlines yields inlines in reading order, each before those inside it. The
// parts of a Code and an Image's alt text are inside them.
func Inlines(inlines []Inline) iter.Seq[Inline] {
	return func(yield func(Inline) bool) { walkInlines(inlines, yield) }
}

func walkInlines(inlines []Inline, yield func(Inline) bool) bool {
	for _, inline := range inlines {
		if !yield(inline) || !walkInlines(ChildInlines(inline), yield) {
			return false
		}
	}
	return true
}

// ChildInlines returns the inlines that an inline holds.
func ChildInlines(inline Inline) []Inline {
	if code, ok := inline.(*Code); ok {
		parts := make([]Inline, len(code.Parts))
		for i, part := range code.Parts {
			parts[i] = part
		}
		return parts
	}
	if slot := InlineSlot(inline); slot != nil {
		return *slot
	}
	return nil
}

// Plain returns the words of inlines on one line, without their markup.
func Plain(inlines []Inline) string {
	if len(inlines) == 1 {
		if text, ok := inlines[0].(*Text); ok {
			return text.Value
		}
	}
	var b strings.Builder
	for inline := range Inlines(inlines) {
		switch n := inline.(type) {
		case *Text:
			b.WriteString(n.Value)
		case *LineBreak:
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// Join returns the text of a Code's or a CodeBlock's parts.
func Join(parts []*Text) string {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(part.Value)
	}
	return b.String()
}
