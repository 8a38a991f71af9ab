package fragment

import (
	"slices"

	"rulebook/internal/doc"
)

// LinkTargets maps each block or inline that a link targets, other than a heading, to its id.
type LinkTargets map[any]string

// FindLinkTargets returns the targets of the links in documents.
func FindLinkTargets(documents []*doc.Document) LinkTargets {
	var chapters []*doc.Chapter
	for _, document := range documents {
		chapters = append(chapters, document.Chapters...)
	}
	targets := LinkTargets{}
	if !slices.ContainsFunc(chapters, func(chapter *doc.Chapter) bool { return len(chapter.AnchorNodes) > 0 }) {
		return targets
	}
	for _, chapter := range chapters {
		for inline := range chapter.AllInlines() {
			if link, ok := inline.(*doc.Link); ok && link.Target != nil {
				targets.add(GetTargetNode(link.Target), link.Target.ID)
			}
		}
	}
	return targets
}

// add skips the nodes whose id a Writer might not write. A link to one goes to its section's heading.
func (t LinkTargets) add(node any, id string) {
	switch node := node.(type) {
	case nil, *doc.Heading, *doc.Link:
		return
	case *doc.Image:
		if node.ID == "" || node.Asset == nil {
			return
		}
	}
	if ownID := doc.GetAttrs(node).ID; ownID != "" {
		t[node] = ownID
	} else if t[node] == "" {
		t[node] = id
	}
}

// GetTargetNode returns the block or inline that target names, or nil.
func GetTargetNode(target *doc.Target) any { return target.Chapter.AnchorNodes[target.ID] }

// ListNodes returns the targets that blocks contain. It omits those in calculators, which only the site writes.
func (t LinkTargets) ListNodes(blocks []doc.Block) (nodes []any) {
	if len(t) == 0 {
		return nil
	}
	omitted := map[doc.Block]bool{}
	for block := range doc.Blocks(blocks) {
		if doc.IsCalculator(block) {
			for inner := range doc.Blocks([]doc.Block{block}) {
				omitted[inner] = true
			}
		}
		if omitted[block] {
			continue
		}
		if t[block] != "" {
			nodes = append(nodes, block)
		}
		for _, run := range doc.TextRuns(block) {
			for inline := range doc.Inlines(run) {
				if t[inline] != "" {
					nodes = append(nodes, inline)
				}
			}
		}
	}
	return nodes
}

// writeTargetAnchor writes an empty element with node's id, if node is a link target that has no id attribute.
func (w *Writer) writeTargetAnchor(node any) {
	if len(w.LinkTargets) == 0 {
		return
	}
	if id := w.LinkTargets[node]; id != "" && doc.GetAttrs(node).ID == "" {
		w.WriteRaw("<span", FormatAttr("id", w.NotePrefix+id), "></span>")
	}
}
