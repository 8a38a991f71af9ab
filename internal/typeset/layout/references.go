package layout

import (
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// references implements inline.References for one page sequence.
type references struct {
	*documentLayout
	builder *tree.Builder
	// notes is the section that contains the footnotes.
	notes     tree.Parent
	footnotes map[*doc.Note]*footnoteEntry
}

// footnoteEntry is a footnote and its first reference, which is within parent.
type footnoteEntry struct {
	reference *doc.NoteRef
	parent    *frame.Element
	footnote  *fragment.Footnote
}

// ResolveLink implements inline.References.
func (r *references) ResolveLink(link *doc.Link) (inline.Target, bool) {
	const placeholderLabelLength = 4
	switch to := r.builder.Links[link]; {
	case to != nil: // A generated link. One to a float has not been placed yet, and prints its page.
		return inline.Target{To: to, PrintsPage: link.URL == tree.PlaceholderURL, LabelLength: placeholderLabelLength},
			true
	case link.Broken:
		return inline.Target{}, false
	case link.Target == nil:
		return inline.Target{URL: link.URL}, link.URL != ""
	}
	return r.resolveLink(link)
}

// resolveLink returns the target of link, which has a doc.Target.
func (d *documentLayout) resolveLink(link *doc.Link) (inline.Target, bool) {
	// The space for another document's label is fixed, so that documents that refer to each other need no iteration.
	const externalLabelLength = 3
	target, ok := d.anchors.resolveTarget(link.Target)
	isRequested := link.Has(doc.ClassPageRef)
	if other := link.Target.Document; isRequested && ok && target.To == nil && other.Layout == doc.LayoutBook {
		if target.ExternalLabel, target.LabelLength = "?", externalLabelLength; d.FindPageLabel != nil {
			target.ExternalLabel = d.FindPageLabel(link.Target)
		}
	}
	target.PrintsPage = target.ExternalLabel != "" || target.To != nil && (isRequested || d.print.PageReferences)
	return target, ok
}

// GetAnchor implements inline.References.
func (r *references) GetAnchor(node any) *frame.Destination {
	if _, isHeading := node.(*doc.Heading); !isHeading && len(r.anchors.fallbacks) == 0 {
		return nil
	}
	return r.anchors.nodes[node]
}

// LayoutFootnote implements inline.References. A footnote has the width of the page.
func (r *references) LayoutFootnote(reference *doc.NoteRef, parent *frame.Element) *fragment.Footnote {
	if entry := r.footnotes[reference.Note]; entry != nil {
		if entry.reference == reference && entry.parent == parent {
			return entry.footnote
		}
		return nil
	}
	entry := &footnoteEntry{reference: reference, parent: parent}
	r.footnotes[reference.Note] = entry
	list := r.builder.BuildFootnote(reference.Note, r.notes)
	fragments := list.Layout(box.NewConstraints(r.builder.Page))
	fragments[0].SpaceBefore = list.Children[0].Style.Margin[style.Bottom].Resolve(r.builder.Page.Width)
	entry.footnote = fragment.NewFootnote(fragments)
	return entry.footnote
}
