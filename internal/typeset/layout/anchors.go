package layout

import (
	"net/url"

	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/inline"
	"rulebook/internal/typeset/layout/tree"
)

// unplacedPage is the Page of a destination whose marker is on no page.
const unplacedPage = -1

// anchors holds the destinations of a document: one for each chapter, heading and node with an id.
type anchors struct {
	document *doc.Document
	chapters map[*doc.Chapter]*frame.Destination
	nodes    map[any]*frame.Destination
	// fallbacks pairs each destination with the previous heading or chapter, for a node that is not printed.
	fallbacks [][2]*frame.Destination
	// byName outlives the layout if there is a cache, because cached sequences point to its values.
	byName    map[string]*frame.Destination
	names     map[*frame.Destination]string
	usedNames doc.UniqueNames
	// labelLengths is the length of the page label that references to each destination reserve space for.
	labelLengths map[*frame.Destination]int
}

// destinationsKey is the cache key of anchors.byName.
type destinationsKey struct{ environment memo.Hash }

func newAnchors(d *documentLayout) *anchors {
	byName := d.Cache.GetOrCompute(destinationsKey{hashEnvironment(d)}, func() map[string]*frame.Destination {
		return map[string]*frame.Destination{}
	})
	return &anchors{
		document: d.document, chapters: map[*doc.Chapter]*frame.Destination{}, nodes: map[any]*frame.Destination{},
		byName: byName, names: map[*frame.Destination]string{}, usedNames: doc.UniqueNames{},
		labelLengths: map[*frame.Destination]int{},
	}
}

func (a *anchors) allocate(file, id string) *frame.Destination {
	name := a.usedNames.Reserve(file + "#" + id)
	if a.byName[name] == nil {
		a.byName[name] = new(frame.Destination)
	}
	destination := a.byName[name]
	*destination, a.names[destination] = frame.Destination{Page: unplacedPage}, name
	return destination
}

func (a *anchors) addChapter(chapter *doc.Chapter) *frame.Destination {
	a.chapters[chapter] = a.allocate(chapter.Path, "")
	return a.chapters[chapter]
}

func (a *anchors) addHeading(heading *doc.Heading) *frame.Destination {
	a.nodes[heading] = a.allocate(heading.Pos.File, heading.ID)
	return a.nodes[heading]
}

// addNodes allocates a destination for each node of document that has an id, and for each heading in a footnote.
func (a *anchors) addNodes(document *doc.Document) {
	for _, chapter := range document.Chapters {
		ids, section := map[any]string{}, a.chapters[chapter]
		for id, node := range chapter.AnchorNodes {
			ids[node] = max(ids[node], id)
		}
		if len(ids)+len(chapter.Notes) == 0 || section == nil {
			continue
		}
		for node := range tree.WalkNodes(chapter.AllBlocks()) {
			switch heading, isHeading := node.(*doc.Heading); {
			case isHeading && a.nodes[node] != nil:
				section = a.nodes[node]
			case isHeading:
				a.fallbacks = append(a.fallbacks, [2]*frame.Destination{a.addHeading(heading), section})
			case ids[node] != "":
				a.nodes[node] = a.allocate(chapter.Path, ids[node])
				a.fallbacks = append(a.fallbacks, [2]*frame.Destination{a.nodes[node], section})
			}
		}
	}
}

// clearPositions marks every destination as unplaced.
func (a *anchors) clearPositions() {
	for destination := range a.names {
		destination.Page = unplacedPage
	}
}

// applyFallbacks gives a position to each destination that is still unplaced.
func (a *anchors) applyFallbacks() {
	for _, pair := range a.fallbacks {
		if pair[0].Page == unplacedPage {
			*pair[0] = *pair[1]
		}
	}
	for destination := range a.names {
		destination.Page = max(destination.Page, 0)
	}
}

// resolveTarget returns false for a target in the document that is not printed.
func (a *anchors) resolveTarget(target *doc.Target) (inline.Target, bool) {
	if target.Document != nil && target.Document != a.document {
		return inline.Target{URL: url.PathEscape(target.Document.Name) + ".pdf"}, true
	}
	to := a.chapters[target.Chapter]
	if target.Heading != nil {
		to = a.nodes[target.Heading]
	}
	if target.ID != "" && a.nodes[target.Chapter.AnchorNodes[target.ID]] != nil {
		to = a.nodes[target.Chapter.AnchorNodes[target.ID]]
	}
	return inline.Target{To: to, LabelLength: a.labelLengths[to]}, to != nil
}
