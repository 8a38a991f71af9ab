package tree

import (
	"cmp"
	"iter"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/style"
)

// Counters maps each block and list item to the values of the CSS counters there.
type Counters map[any]*style.CounterValues

// getCounterKey returns the key of node in Counters. That of an image is the same for each result of HoistFloats.
func getCounterKey(node doc.Block) any {
	if figure, ok := node.(*doc.ImageBlock); ok {
		return figure.Image
	}
	return node
}

// Get returns the values at node, or nil.
func (c Counters) Get(node doc.Block) *style.CounterValues { return c[getCounterKey(node)] }

// CounterWalker fills Counters in one pass over a document, so that page sequences can then be built in any order.
type CounterWalker struct {
	style.CounterStack
	Counters Counters
	// TopStyles overrides the styles of top-level blocks.
	TopStyles map[doc.Block]*style.Style
}

// Walk records the values in blocks, which are the children of parent. With isTight, paragraphs are anonymous text.
func (w *CounterWalker) Walk(parent *style.Style, blocks []doc.Block, isTight bool) {
	blocks = HoistFloats(blocks)
	for i, s := range parent.ComputeChildren(getElements(blocks, isTight)) {
		if s == parent {
			continue
		}
		s = cmp.Or(w.TopStyles[blocks[i]], s)
		w.Counters[getCounterKey(blocks[i])] = w.Enter(s)
		switch n := blocks[i].(type) {
		case *doc.Div:
			w.Walk(s, getBlocksWithTitle(n), false)
		case *doc.Quote:
			w.Walk(s, n.Blocks, false)
		case *doc.List:
			for index, item := range computeItemStyles(s, n) {
				w.Counters[n.Items[index]] = w.Enter(item).WithListItem(n.Number(index))
				w.Walk(item, n.Items[index].Blocks, n.Tight)
				w.Leave()
			}
		case *doc.Definitions:
			for _, item := range n.Items {
				w.Walk(s.ComputeChild(style.Element{Tag: "dd"}), item.Blocks, false)
			}
		}
		w.Leave()
	}
}

// WalkNodes yields each of blocks, followed by its inlines.
func WalkNodes(blocks iter.Seq[doc.Block]) iter.Seq[any] {
	return func(yield func(any) bool) {
		for node := range blocks {
			if !yield(node) {
				return
			}
			for _, textRun := range doc.TextRuns(node) {
				for child := range doc.Inlines(textRun) {
					if !yield(child) {
						return
					}
				}
			}
		}
	}
}
