package markdown

import (
	"slices"

	"github.com/yuin/goldmark/v2/text"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
)

// secretTable records which ranges of a file are secret, for the constructs that copy text out of its context:
// footnotes, link definitions, embeds, includes and variables.
type secretTable struct {
	ranges []syntax.Segment
	// linkDefinitions holds, for each reference link, the offsets of the link and of its definition.
	linkDefinitions [][2]int
}

// add records the range from start to stop if attrs are secret.
func (t *secretTable) add(attrs doc.Attrs, start, stop int) {
	if attrs.Has(doc.ClassSecret) {
		t.ranges = append(t.ranges, text.NewSegment(start, stop))
	}
}

func (t *secretTable) contains(offset int) bool {
	return slices.ContainsFunc(t.ranges, func(r syntax.Segment) bool { return r.Start <= offset && offset < r.Stop })
}

// finish adds the sections of secret headings, then keeps the definitions in secrets from being published.
func (t *secretTable) finish(s *state) {
	headings := s.anchors.sortHeadings()
	for i, heading := range headings {
		if secret.StartsSection(heading.Heading) {
			stop := len(s.Markdown)
			endsSection := func(next positionedHeading) bool { return next.Level <= heading.Level }
			if n := slices.IndexFunc(headings[i+1:], endsSection); n >= 0 {
				stop = headings[i+1+n].offset
			}
			t.ranges = append(t.ranges, text.NewSegment(heading.offset, stop))
		}
	}
	for definition, note := range s.footnotes.notes {
		if t.contains(definition.Pos()) && !secret.IsSecret(s.chapter) {
			note.Blocks = wrapInSecret(note.Blocks)
		}
	}
	for _, offsets := range t.linkDefinitions {
		if t.contains(offsets[1]) && !t.contains(offsets[0]) {
			s.Errorf(offsets[0],
				"this link's definition is in a secret, so the link would publish it; move one of them")
		}
	}
}

func wrapInSecret(blocks []doc.Block) []doc.Block {
	if len(blocks) == 1 && secret.IsSecret(blocks[0]) {
		return blocks
	}
	return []doc.Block{&doc.Div{Attrs: doc.NewClassAttrs(doc.ClassSecret), Blocks: blocks}}
}

// inheritSecret returns inlines, which replace node, in a secret span if node is secret.
func inheritSecret(node any, inlines []doc.Inline) []doc.Inline {
	if !secret.IsSecret(node) {
		return inlines
	}
	return newSpan(doc.NewClassAttrs(doc.ClassSecret), inlines)
}

// getContent returns the children of e, in a secret span if e is secret. It is for the elements that have no
// attributes in doc, such as cells and terms.
func (e *element) getContent() []*element {
	if !secret.IsSecret(e) {
		return e.children
	}
	span := newElement("span", e.start, e.stop)
	span.Attrs, span.children = doc.NewClassAttrs(doc.ClassSecret), e.children
	return []*element{span}
}

// propagateSecret marks the children of e, which only groups them, if e is secret.
func (e *element) propagateSecret() {
	if secret.IsSecret(e) {
		for _, child := range e.children {
			child.AddClass(doc.ClassSecret)
			child.inlines = inheritSecret(e, child.inlines)
			if child.blocks != nil {
				child.blocks = wrapInSecret(child.blocks)
			}
		}
	}
}

func (e *element) containsSecret() bool {
	return secret.IsSecret(e) || slices.ContainsFunc(e.children, (*element).containsSecret) ||
		containsInline(slices.Concat(e.inlines, flattenBlocks(e.blocks)), func(n doc.Inline) bool {
			return secret.IsSecret(n)
		})
}
