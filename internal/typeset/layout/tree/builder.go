// Package tree builds the box tree, and the structure tree with it, from a document's blocks and computed styles.
package tree

import (
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/block"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/style"
)

// Builder builds the boxes of one page sequence, in document order. It is not safe for concurrent use.
type Builder struct {
	Layouter *inline.Layouter
	Page     *box.Page
	// Counters has the values of the CSS counters at each block and list item. It is nil if no rule prints one.
	Counters Counters
	Locale   locale.Locale
	Accent   design.Color
	SaveInk  bool
	// Links has the destinations of generated links, which have no doc.Target.
	Links map[*doc.Link]*frame.Destination

	pending pending
	// containingBlock is the nearest positioned ancestor of the next box, or nil.
	containingBlock *box.Box
	anonymousStyles map[*style.Style]*style.Style
	blockContext    *block.Context
}

// pending is what earlier boxes and hidden blocks pass on to the next box.
type pending struct {
	markers     []any
	outOfFlow   []*box.Box
	penalty     float64
	forcedBreak fragment.Break
	// followsHeading and followsLeadIn describe the previous box.
	followsHeading, followsLeadIn bool
}

// AddMarker records the position of the next box for value, as a fragment.Marker.
func (b *Builder) AddMarker(value any) { b.pending.markers = append(b.pending.markers, value) }

// RaisePenalty sets a minimum for the penalty of a break before the next box.
func (b *Builder) RaisePenalty(penalty float64) { b.pending.penalty = max(b.pending.penalty, penalty) }

func (b *Builder) applyBreak(value style.Break) {
	switch {
	case value == style.AvoidBreak:
		b.RaisePenalty(fragment.KeepWithPreviousPenalty)
	case value == style.ColumnBreak:
		b.pending.forcedBreak = max(b.pending.forcedBreak, fragment.ColumnBreak)
	case value >= style.PageBreak:
		b.pending.forcedBreak = fragment.PageBreak
	}
}

// startBox returns a box that has taken over what is pending.
func (b *Builder) startBox(kind box.Kind, s *style.Style, element *frame.Element) *box.Box {
	b.applyBreak(s.BreakBefore)
	p := b.pending
	switch {
	case kind == box.Heading && p.penalty < fragment.KeepWithPreviousPenalty: // A heading is the best place to break.
		p.penalty = 0
	case kind == box.List && p.followsLeadIn:
		p.penalty = max(p.penalty, fragment.AvoidPenalty)
	}
	// The first descendant of an undecorated box is directly below the heading too.
	b.pending = pending{followsHeading: p.followsHeading && !s.HasDecoration()}
	return &box.Box{
		Kind: kind, Style: s, Element: element, Markers: p.markers, OutOfFlow: p.outOfFlow,
		BreakBefore: p.forcedBreak, PenaltyBefore: p.penalty, FollowsHeading: p.followsHeading,
	}
}

// endBox makes the properties of result that affect the next box pending.
func (b *Builder) endBox(result *box.Box) *box.Box {
	b.applyBreak(result.Style.BreakAfter)
	switch {
	case result.Kind == box.Heading:
		b.pending.followsHeading = result.Style.BreakAfter == style.AvoidBreak
	case result.IsFloat():
		b.pending.followsHeading = result.FollowsHeading
	case len(result.Children) == 0 || result.Style.HasDecoration():
		b.pending.followsHeading = false
	}
	return result
}

// isolate calls build with nothing pending, for a box outside the flow. What it leaves pending goes to its result.
func (b *Builder) isolate(build func() *box.Box) *box.Box {
	saved := b.pending
	b.pending = pending{}
	result := build()
	if result != nil {
		result.Markers = append(result.Markers, b.pending.markers...)
		result.OutOfFlow = append(result.OutOfFlow, b.pending.outOfFlow...)
	}
	b.pending = saved
	return result
}

// AppendPending appends an empty box to boxes if markers or positioned boxes wait for one.
func (b *Builder) AppendPending(boxes []*box.Box, parent *style.Style) []*box.Box {
	p := &b.pending
	if len(p.markers)+len(p.outOfFlow) == 0 {
		return boxes
	}
	carrier := &box.Box{
		Style: b.GetAnonymousStyle(parent), Context: b.getBlockContext(), Markers: p.markers, OutOfFlow: p.outOfFlow,
		PenaltyBefore: fragment.KeepWithPreviousPenalty,
	}
	if len(p.outOfFlow) > 0 && p.forcedBreak != fragment.NoBreak { // A positioned box may have a page to itself.
		carrier.BreakBefore, p.forcedBreak = p.forcedBreak, fragment.NoBreak
	}
	p.markers, p.outOfFlow = nil, nil
	return append(boxes, carrier)
}

// GetAnonymousStyle returns the style of an anonymous box within parent.
func (b *Builder) GetAnonymousStyle(parent *style.Style) *style.Style {
	if b.anonymousStyles[parent] == nil {
		if b.anonymousStyles == nil {
			b.anonymousStyles = map[*style.Style]*style.Style{}
		}
		b.anonymousStyles[parent] = parent.ComputeAnonymous()
	}
	return b.anonymousStyles[parent]
}

func (b *Builder) getBlockContext() *block.Context {
	if b.blockContext == nil {
		b.blockContext = &block.Context{Labeler: floatLabeler{b}}
	}
	return b.blockContext
}

// NewRoot returns the anonymous box that flows children, which are within the element parent, in columnCount columns.
func (b *Builder) NewRoot(parent *style.Style, columnCount int, children []*box.Box) *box.Box {
	return &box.Box{
		Style: b.GetAnonymousStyle(parent), Children: b.groupInlineBlocks(b.AppendPending(children, parent), parent),
		Context: block.MultiColumn{Inner: b.getBlockContext(), Count: columnCount},
	}
}

// NewContainer returns the box of an element with the style s, whose children come from buildChildren. Its ::before and
// ::after become blocks.
func (b *Builder) NewContainer(kind box.Kind, s *style.Style, buildChildren func() []*box.Box) *box.Box {
	return b.newParent(kind, s, func() []*box.Box {
		children := b.AppendGenerated(nil, s.Before, true)
		return b.AppendGenerated(append(children, buildChildren()...), s.After, false)
	})
}

// newParent is NewContainer for an element whose inline ::before and ::after are a part of its text.
func (b *Builder) newParent(kind box.Kind, s *style.Style, buildChildren func() []*box.Box) *box.Box {
	result, outer := b.startBox(kind, s, nil), b.containingBlock
	if s.Position != style.PositionStatic {
		b.containingBlock = result
	}
	children := b.AppendGenerated(nil, s.BeforeBlock, true)
	result.Children = b.AppendGenerated(append(children, buildChildren()...), s.AfterBlock, false)
	if b.containingBlock = outer; len(result.Children) > 0 {
		first := result.Children[0]
		result.BreakBefore, first.BreakBefore = max(result.BreakBefore, first.BreakBefore), fragment.NoBreak
		result.PenaltyBefore = max(result.PenaltyBefore, first.PenaltyBefore)
	}
	if s.Display.IsFlexOrGrid() {
		b.makeItemContainer(result)
	} else {
		b.selectContext(result)
	}
	if s.StartsVerticalText {
		result.Context, result.CollapsesMargins = block.VerticalText{Inner: result.Context}, false
	}
	return b.endBox(result)
}

// selectContext chooses the formatting context of parent from its style.
func (b *Builder) selectContext(parent *box.Box) {
	s := parent.Style
	parent.Children = b.groupInlineBlocks(parent.Children, s)
	parent.Context, parent.CollapsesMargins = b.getBlockContext(), true
	if parent.Kind == box.List {
		parent.Context = block.List{Block: b.getBlockContext()}
	}
	if s.ColumnCount > 1 && parent.Kind != box.Heading {
		parent.Context = block.MultiColumn{
			Inner: parent.Context, Count: s.ColumnCount, MinColumnWidth: box.MinTextWidth * s.Size,
		}
	}
}

// groupInlineBlocks wraps each run of inline-level boxes among children in an anonymous box.
func (b *Builder) groupInlineBlocks(children []*box.Box, parent *style.Style) []*box.Box {
	isInline := func(child *box.Box) bool {
		return !child.Style.IsBlock && child.Style.Display != style.DisplayFlow && !child.IsFloat() &&
			!child.IsGenerated
	}
	if !slices.ContainsFunc(children, isInline) {
		return children
	}
	var grouped []*box.Box
	var row *box.Box
	for _, child := range children {
		if !isInline(child) {
			grouped, row = append(grouped, child), nil
			continue
		}
		if row == nil || child.BreakBefore != fragment.NoBreak {
			row = &box.Box{
				Style: b.GetAnonymousStyle(parent), Context: block.InlineBlocks{},
				BreakBefore: child.BreakBefore, PenaltyBefore: child.PenaltyBefore,
			}
			grouped = append(grouped, row)
		}
		row.Children = append(row.Children, child)
	}
	return grouped
}

// NewLeaf returns the box of an element with the style s, whose content context lays out as that of element.
func (b *Builder) NewLeaf(
	kind box.Kind, s *style.Style, element *frame.Element, context box.FormattingContext,
) *box.Box {
	needsParent := s.BeforeBlock != nil || s.AfterBlock != nil || s.Display.IsFlexOrGrid() || s.StartsVerticalText
	if !needsParent && (s.ColumnCount < 2 || kind == box.Heading) {
		result := b.startBox(kind, s, element)
		result.Context = context
		return b.endBox(result)
	}
	return b.newParent(kind, s, func() []*box.Box {
		return []*box.Box{b.NewLeaf(box.Paragraph, b.GetAnonymousStyle(s), element, context)}
	})
}

// NewText returns the box of an element that contains inlines, with penalty between its lines.
func (b *Builder) NewText(s *style.Style, element *frame.Element, inlines []doc.Inline, penalty float64) *box.Box {
	return b.NewLeaf(box.Paragraph, s, element,
		&inline.Context{Layouter: b.Layouter, Inlines: inlines, Penalty: penalty})
}

// AppendGenerated appends the box of a ::before or ::after with the style s, which may be nil. It is an artifact, and
// stays with the content that it precedes or follows.
func (b *Builder) AppendGenerated(boxes []*box.Box, s *style.Style, isBefore bool) []*box.Box {
	if s == nil {
		return boxes
	}
	if !isBefore {
		b.RaisePenalty(fragment.KeepWithPreviousPenalty)
	}
	b.pending.followsHeading = false
	build := func() *box.Box {
		paragraph := b.Layouter.NewGeneratedParagraph(s.Content, s.TextStyle)
		result := b.NewLeaf(box.Division, s, nil,
			inline.Prepared{Paragraph: paragraph, Penalty: fragment.KeepWithPreviousPenalty})
		result.IsGenerated = true
		return result
	}
	if s.Position == style.PositionAbsolute {
		b.addOutOfFlow(b.isolate(build), false)
		return boxes
	}
	forcedBreak := b.pending.forcedBreak
	if !isBefore { // A break at the end of the content comes after the generated box.
		b.pending.forcedBreak = fragment.NoBreak
	}
	if boxes = append(boxes, build()); isBefore {
		b.RaisePenalty(fragment.KeepWithPreviousPenalty)
	} else {
		b.pending.forcedBreak = forcedBreak
	}
	return boxes
}

// addOutOfFlow attaches an absolutely positioned box to its containing block. That is the page if no ancestor is
// positioned, and the page with its bleed if bleeds is set.
func (b *Builder) addOutOfFlow(positioned *box.Box, bleeds bool) {
	if bleeds {
		positioned.Origin = fragment.Paper
	} else if b.containingBlock != nil {
		b.containingBlock.Absolutes = append(b.containingBlock.Absolutes, positioned)
		return
	}
	b.pending.outOfFlow = append(b.pending.outOfFlow, positioned)
}
