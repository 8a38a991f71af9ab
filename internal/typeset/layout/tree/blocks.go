package tree

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/table"
	"rulebook/internal/typeset/style"
)

// linePenalty, in lines, makes a break between paragraphs slightly better than one within a paragraph.
const linePenalty = 0.8

// Parent is the element that contains some blocks.
type Parent struct {
	Style   *style.Style
	Element *frame.Element
}

// Siblings collects the boxes of consecutive blocks that have the same parent.
type Siblings struct {
	Parent
	Boxes []*box.Box
	// tables is the group of the previous block, if that is a table.
	tables *table.Group
}

// buildChildren returns the boxes of blocks, which are all the children of parent. With isTight, paragraphs are
// anonymous text.
func (b *Builder) buildChildren(parent Parent, blocks []doc.Block, isTight bool) []*box.Box {
	blocks = HoistFloats(blocks)
	siblings := Siblings{Parent: parent}
	for i, s := range parent.Style.ComputeChildren(getElements(blocks, isTight)) {
		if s == parent.Style {
			s = b.GetAnonymousStyle(s)
		}
		b.Append(&siblings, blocks[i], s)
	}
	return siblings.Boxes
}

func getElements(blocks []doc.Block, isTight bool) []style.Element {
	elements := make([]style.Element, len(blocks))
	for i, node := range blocks {
		if _, isParagraph := node.(*doc.Paragraph); !isParagraph || !isTight {
			elements[i] = style.BlockElement(node)
		}
	}
	return elements
}

// Append adds the box of node, which has the style s, to siblings or to its containing block.
func (b *Builder) Append(siblings *Siblings, node doc.Block, s *style.Style) {
	s = s.WithCounters(b.Counters[getCounterKey(node)])
	if _, isTable := node.(*doc.Table); !isTable {
		siblings.tables = nil
	}
	if pageBreak, ok := node.(*doc.Break); s.BreakBefore >= style.ColumnBreak || ok && !s.Hidden {
		if len(b.pending.outOfFlow) > 0 { // They belong on the page before the break.
			siblings.Boxes = b.AppendPending(siblings.Boxes, siblings.Style)
		}
		if ok {
			if b.applyBreak(style.ColumnBreak); pageBreak.Page {
				b.applyBreak(style.PageBreak)
			}
			return
		}
	}
	if s.Hidden {
		b.addNamedStrings(node, s)
		for inner := range WalkNodes(doc.Blocks([]doc.Block{node})) { // Links to it lead to what follows.
			b.addAnchor(inner)
		}
		return
	}
	s = b.applyPlacement(node, s)
	build := func() *box.Box {
		b.addNamedStrings(node, s)
		b.addAnchor(node)
		return b.buildBlock(siblings, node, s)
	}
	switch attrs := doc.GetAttrs(node); {
	case s.Position == style.PositionAbsolute:
		if positioned := b.isolate(build); positioned != nil {
			b.addOutOfFlow(positioned, attrs.Has(doc.ClassBleed))
		}
	case attrs.Has(doc.ClassMarginNote) && s.Float == doc.AlignAuto:
		if note := b.isolate(build); note != nil {
			note.Origin, note.Pos = fragment.OuterMargin, attrs.Pos
			b.pending.outOfFlow = append(b.pending.outOfFlow, note)
		}
	default:
		if result := build(); result != nil {
			siblings.Boxes = append(siblings.Boxes, result)
		}
	}
}

// buildBlock returns the box of node, or nil if it has none.
func (b *Builder) buildBlock(siblings *Siblings, node doc.Block, s *style.Style) *box.Box {
	parent := siblings.Element
	buildContainer := func(kind box.Kind, role frame.Role, blocks []doc.Block) *box.Box {
		return b.NewContainer(kind, s, func() []*box.Box {
			return b.buildChildren(Parent{s, parent.Add(role)}, blocks, false)
		})
	}
	switch n := node.(type) {
	case *doc.Heading:
		return b.buildHeading(n, s, parent)
	case *doc.Paragraph:
		return b.buildParagraph(n.Inlines, s, parent)
	case *doc.List:
		return b.buildList(n, s, parent)
	case *doc.Definitions:
		return b.NewContainer(box.Container, s, func() []*box.Box { return b.buildDefinitions(n, s, parent) })
	case *doc.Table:
		return b.buildTable(siblings, n, s)
	case *doc.Quote:
		return buildContainer(box.Container, frame.RoleQuote, n.Blocks)
	case *doc.Div:
		return buildContainer(box.Division, frame.RoleDivision, getBlocksWithTitle(n))
	case *doc.CodeBlock:
		return b.NewContainer(box.Container, s, func() []*box.Box { return []*box.Box{b.buildCode(n, s, parent)} })
	case *doc.ImageBlock:
		return b.buildImage(n, s, parent)
	case *doc.Plot:
		return b.NewContainer(box.Container, s, func() []*box.Box { return b.buildPlot(n, s, parent) })
	case *doc.Divider:
		b.RaisePenalty(block.LeadInPenalty * b.Page.LineHeight)
		return b.NewContainer(box.Container, s, func() []*box.Box { return nil })
	}
	return nil
}

func (b *Builder) addAnchor(node any) {
	if anchor := b.Layouter.References.GetAnchor(node); anchor != nil {
		b.AddMarker(anchor)
	}
}

// addNamedStrings adds the strings that node sets for running heads.
func (b *Builder) addNamedStrings(node doc.Block, s *style.Style) {
	for _, set := range s.StringSets {
		b.AddMarker(fragment.NamedString{Name: set.Name, Text: set.Content.Text(func(item style.ContentItem) string {
			if item.Function == "counter" {
				return s.FormatCounter(item)
			}
			return strings.TrimSpace(doc.Plain(slices.Concat(doc.TextRuns(node)...)))
		})})
	}
}

func (b *Builder) buildHeading(heading *doc.Heading, s *style.Style, parent *frame.Element) *box.Box {
	element := parent.Add(frame.RoleHeading)
	if element != nil {
		element.Level = heading.Level
	}
	result := b.NewLeaf(box.Heading, s, element, &inline.Context{
		Layouter: b.Layouter, Inlines: heading.Inlines, Penalty: fragment.KeepWithPreviousPenalty,
		MinFontSize: max(s.Size/2, s.Cascade().Body.Size),
	})
	result.HeadingLevel = heading.Level
	return result
}

// AppendOpener adds the heading that starts a page sequence. Its top margin stays at the top of the page.
func (b *Builder) AppendOpener(siblings *Siblings, heading *doc.Heading, s *style.Style) {
	count := len(siblings.Boxes)
	if b.Append(siblings, heading, s); len(siblings.Boxes) > count {
		opener := siblings.Boxes[len(siblings.Boxes)-1]
		opener.BreakBefore, opener.KeepsTopMargin, b.pending.followsHeading = fragment.NoBreak, true, false
	}
}

func (b *Builder) buildParagraph(inlines []doc.Inline, s *style.Style, parent *frame.Element) *box.Box {
	if len(inlines) == 0 && !s.HasDecoration() {
		return nil
	}
	result := b.NewText(s, parent.Add(frame.RoleParagraph), inlines, linePenalty*b.Page.LineHeight)
	if endsWithColon(inlines) {
		b.RaisePenalty(block.LeadInPenalty * b.Page.LineHeight)
		b.pending.followsLeadIn = true
	}
	return result
}

func endsWithColon(inlines []doc.Inline) bool {
	if len(inlines) == 0 {
		return false
	}
	if text, ok := inlines[len(inlines)-1].(*doc.Text); ok {
		return strings.HasSuffix(text.Value, ":") || strings.HasSuffix(text.Value, "：")
	}
	return endsWithColon(doc.ChildInlines(inlines[len(inlines)-1]))
}

func (b *Builder) buildTable(siblings *Siblings, node *doc.Table, s *style.Style) *box.Box {
	if len(node.Columns) == 0 {
		return nil
	}
	if siblings.tables == nil || !siblings.tables.Accepts(node) {
		siblings.tables = &table.Group{Layouter: b.Layouter, Continued: b.Locale.Translate("continued")}
	}
	result := b.startBox(box.Table, s, siblings.Element.Add(frame.RoleTable))
	result.Context = siblings.tables.Add(table.Source{Table: node, Style: s})
	return b.endBox(result)
}

func (b *Builder) buildCode(node *doc.CodeBlock, s *style.Style, parent *frame.Element) *box.Box {
	code := style.Element{Tag: "code"}
	if node.Lang != "" {
		code.Classes = "language-" + node.Lang
	}
	paragraph := b.Layouter.NewCodeParagraph(node, s.ComputeChild(code).TextStyle)
	context := inline.Prepared{Paragraph: paragraph, Penalty: box.LongBoxPenalty * b.Page.LineHeight}
	return b.NewLeaf(box.Paragraph, b.GetAnonymousStyle(s),
		parent.Add(frame.RoleParagraph).Add(frame.RoleCode), context)
}

// getBlocksWithTitle returns the blocks of div, after a paragraph of any title.
func getBlocksWithTitle(div *doc.Div) []doc.Block {
	if len(div.Title) == 0 {
		return div.Blocks
	}
	return append([]doc.Block{&doc.Paragraph{Attrs: doc.NewClassAttrs("sidebar-title"), Inlines: div.Title}},
		div.Blocks...)
}
