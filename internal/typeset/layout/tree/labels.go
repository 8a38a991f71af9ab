package tree

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/table"
	"rulebook/internal/typeset/style"
)

// PlaceholderURL marks the link from a placeholder to its float.
const PlaceholderURL = "#float"

// floatLabeler implements block.FloatLabeler. Its boxes are artifacts, because the reading order is not affected.
type floatLabeler struct{ builder *Builder }

// NewTitle implements block.FloatLabeler. Only a table without a caption needs a title.
func (l floatLabeler) NewTitle(heading, target *box.Box) *box.Box {
	if context, ok := target.Context.(table.Context); !ok || context.HasCaption() {
		return nil
	}
	for _, candidate := range append([]*box.Box{heading}, heading.Children...) {
		if text, ok := candidate.Context.(*inline.Context); ok {
			s := target.Style.ComputeChild(style.Element{Tag: "caption"})
			paragraph := l.builder.Layouter.NewPlainParagraph(doc.Plain(text.Inlines), s.TextStyle)
			context := inline.Prepared{Paragraph: paragraph, Penalty: fragment.KeepWithPreviousPenalty}
			return &box.Box{Kind: box.Paragraph, Style: l.builder.GetAnonymousStyle(s), Context: context}
		}
	}
	return nil
}

// NewPlaceholder implements block.FloatLabeler. The text is "Table (p. 12)" or "Picture (p. 12)".
func (l floatLabeler) NewPlaceholder(target *box.Box, destination *frame.Destination) *box.Box {
	b, key := l.builder, "picture"
	if target.Kind == box.Table {
		key = "table"
	}
	link := &doc.Link{URL: PlaceholderURL, Inlines: []doc.Inline{&doc.Text{Value: b.Locale.Translate(key)}}}
	b.Links[link] = destination
	s := target.Style.Cascade().Body.ComputeChild(style.Element{Tag: "div", Classes: "float-placeholder"})
	return &box.Box{
		Kind: box.Paragraph, Style: s, PenaltyBefore: fragment.KeepWithPreviousPenalty,
		Context: &inline.Context{Layouter: b.Layouter, Inlines: []doc.Inline{link}},
	}
}
