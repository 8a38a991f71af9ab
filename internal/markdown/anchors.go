package markdown

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
)

// anchorTable collects the link targets of a file, with their offsets in its Markdown.
type anchorTable struct {
	headings []positionedHeading
	// ids are those of nodes other than headings.
	ids []positionedID
	// leaves are the texts and images. They are recorded only if tracksLeaves is set, since only ids need them.
	leaves       []positionedLeaf
	tracksLeaves bool
}

type positionedHeading struct {
	*doc.Heading
	offset     int
	isEmbedded bool
}

type positionedID struct {
	id     string
	offset int
}

type positionedLeaf struct {
	node   doc.Inline
	offset int
}

func (t *anchorTable) addHeading(heading *doc.Heading, offset int) *positionedHeading {
	t.headings = append(t.headings, positionedHeading{Heading: heading, offset: offset})
	return &t.headings[len(t.headings)-1]
}

func (t *anchorTable) addID(id string, offset int) {
	if id != "" {
		t.ids = append(t.ids, positionedID{id, offset})
	}
}

func (t *anchorTable) addLeaf(node doc.Inline, offset int) {
	if t.tracksLeaves {
		t.leaves = append(t.leaves, positionedLeaf{node, offset})
	}
}

// sortHeadings puts the headings in source order, and returns them.
func (t *anchorTable) sortHeadings() []positionedHeading {
	slices.SortStableFunc(t.headings, func(a, b positionedHeading) int { return a.offset - b.offset })
	return t.headings
}

// assignIDs sets the ids of chapter's headings, its default title, its Aliases and its AnchorNodes. The author's own
// ids are reserved first, so that no generated one can take them.
func (t *anchorTable) assignIDs(input *syntax.Input, chapter *doc.Chapter) {
	isKept := map[*doc.Heading]bool{}
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok {
			isKept[heading] = true
		}
	}
	t.headings = slices.DeleteFunc(t.sortHeadings(), func(h positionedHeading) bool { return !isKept[h.Heading] })
	names := doc.UniqueNames{}
	for _, heading := range t.headings {
		if requested := heading.ID; requested != "" {
			if heading.ID = names.Reserve(requested); heading.ID != requested {
				input.Warnf(heading.offset, "another heading already has the id %q, so this one is %q", requested,
					heading.ID)
			}
		}
	}
	for _, heading := range t.headings {
		if heading.ID == "" {
			heading.ID = names.Reserve(cmp.Or(heading.Anchor(), "section"))
		}
		if chapter.Title == "" {
			chapter.Title = doc.Plain(heading.Inlines)
		}
	}
	if len(t.ids) > 0 {
		chapter.Aliases = map[string]*doc.Heading{}
		for _, id := range slices.Backward(t.ids) {
			chapter.Aliases[id.id] = t.findSection(input.Markdown, id.offset)
		}
		t.resolveAnchorNodes(input.Markdown, chapter)
	}
}

// findSection returns the heading that an id at offset stands for: the next one if only tags are between them, or
// else the previous one.
func (t *anchorTable) findSection(markdown string, offset int) *doc.Heading {
	const maxDistance = 300
	next := sort.Search(len(t.headings), func(i int) bool { return t.headings[i].offset > offset })
	if next < len(t.headings) && t.headings[next].offset-offset < maxDistance {
		between := strings.TrimSpace(markdown[offset:t.headings[next].offset])
		for ; strings.HasPrefix(between, "<"); between = strings.TrimSpace(between) {
			_, between, _ = strings.Cut(between, ">")
		}
		if between == "" {
			return t.headings[next].Heading
		}
	}
	if next == 0 {
		return nil
	}
	return t.headings[next-1].Heading
}

// resolveAnchorNodes fills chapter.AnchorNodes, and clears each id that a heading or an earlier node has. An id that
// no node keeps, such as that of <a id="x"> or <li id="x">, resolves to the nearest Text or Image.
func (t *anchorTable) resolveAnchorNodes(markdown string, chapter *doc.Chapter) {
	isHeadingID := map[string]bool{}
	for _, heading := range t.headings {
		isHeadingID[heading.ID], isHeadingID[heading.Anchor()] = true, true
	}
	nodes, owners := map[string]any{}, map[doc.Inline]any{}
	addNode := func(node any) {
		if id := doc.GetAttrs(node).ID; isHeadingID[id] && id != "" || nodes[id] != nil {
			node.(doc.Attributed).Attributes().ID = ""
		} else if id != "" {
			nodes[id] = node
		}
	}
	for block := range chapter.AllBlocks() {
		switch block.(type) {
		case *doc.ImageBlock, *doc.Plot: // Their attributes are those of the image and the table in them.
		default:
			addNode(block)
		}
		for _, textRun := range doc.TextRuns(block) {
			for inline := range doc.Inlines(textRun) {
				addNode(inline)
				if owners[inline] == nil {
					setOwner(owners, inline, block)
				}
			}
		}
	}
	for block := range chapter.AllBlocks() {
		if plot, ok := block.(*doc.Plot); ok && plot.Table.ID != "" {
			nodes[plot.Table.ID] = plot
		}
	}
	leaves := slices.DeleteFunc(t.leaves, func(leaf positionedLeaf) bool { return owners[leaf.node] == nil })
	slices.SortStableFunc(leaves, func(a, b positionedLeaf) int { return a.offset - b.offset })
	for _, id := range t.ids {
		if nodes[id.id] == nil && len(leaves) > 0 {
			nodes[id.id] = owners[findNearestLeaf(markdown, leaves, id.offset)]
		}
	}
	chapter.AnchorNodes = nodes
}

// setOwner records the node that has a position of its own in place of inline, which is in block.
func setOwner(owners map[doc.Inline]any, inline doc.Inline, block doc.Block) {
	var owner any = inline
	switch block.(type) {
	case *doc.Heading, *doc.CodeBlock:
		owner = block
	}
	owners[inline] = owner
	switch inline.(type) {
	case *doc.Image, *doc.Code:
		for inner := range doc.Inlines(doc.ChildInlines(inline)) {
			owners[inner] = owner
		}
	}
}

// findNearestLeaf returns the first of leaves at or after offset. It returns the previous one instead if that is on
// the same line, and offset is at an attribute list or after the last leaf of the line.
func findNearestLeaf(markdown string, leaves []positionedLeaf, offset int) doc.Inline {
	next := sort.Search(len(leaves), func(i int) bool { return leaves[i].offset >= offset })
	if next == len(leaves) || next > 0 && !strings.Contains(markdown[leaves[next-1].offset:offset], "\n") &&
		(markdown[offset] == '{' || strings.Contains(markdown[offset:leaves[next].offset], "\n")) {
		return leaves[next-1].node
	}
	return leaves[next].node
}
