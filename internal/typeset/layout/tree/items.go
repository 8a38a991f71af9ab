package tree

import (
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/flex"
	"rulebook/internal/typeset/layout/grid"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// makeItemContainer makes parent a flex or grid container, whose items are its children and the inline elements of its
// own text.
func (b *Builder) makeItemContainer(parent *box.Box) {
	if parent.Context = new(flex.Context); parent.Style.Display == style.DisplayGrid {
		parent.Context = new(grid.Context)
	}
	if parent.Kind == box.List { // Its left padding is then ordinary padding.
		parent.Kind = box.Container
	}
	var items []*box.Box
	for _, child := range parent.Children {
		text, isText := child.Context.(*inline.Context)
		if isAnonymous := child.Style.Owner != child.Style; isText && isAnonymous &&
			child.Style.Owner.Display.IsFlexOrGrid() {
			items = append(items, b.splitText(child, text)...)
		} else {
			items = append(items, child)
		}
	}
	parent.Children = items
}

// splitText returns an item for each inline element of the anonymous box source, and for each run of text between them.
func (b *Builder) splitText(source *box.Box, text *inline.Context) (items []*box.Box) {
	addItem := func(node doc.Inline, s *style.Style, inlines []doc.Inline) {
		context := *text
		context.Inlines = inlines
		items = append(items, b.isolate(func() *box.Box {
			if field, ok := node.(*doc.Field); ok {
				return b.NewLeaf(box.Paragraph, s, source.Element, inline.FieldItem{Layouter: b.Layouter, Field: field})
			}
			b.addAnchor(node)
			return b.NewLeaf(box.Paragraph, s, source.Element, &context)
		}))
	}
	var run []doc.Inline
	endRun := func() {
		for _, node := range run {
			_, isBreak := node.(*doc.LineBreak)
			if text, isText := node.(*doc.Text); !isBreak && (!isText || strings.TrimSpace(text.Value) != "") {
				addItem(nil, source.Style, run)
				break
			}
		}
		run = nil
	}
	for i, s := range source.Style.Owner.ComputeInlines(text.Inlines) {
		switch node := text.Inlines[i]; {
		case s == source.Style.Owner || style.InlineElement(node).Tag == "br":
			run = append(run, node)
		case s.Hidden:
		case s.IsBlock:
			endRun()
			addItem(node, s, doc.ChildInlines(node))
		default:
			endRun()
			addItem(nil, source.Style, text.Inlines[i:i+1])
		}
	}
	if endRun(); len(items) == 0 {
		return []*box.Box{source}
	}
	items[0].Markers, items[0].OutOfFlow = append(items[0].Markers, source.Markers...), source.OutOfFlow
	return items
}
