package epub

import (
	"slices"
	"strconv"

	"rulebook/internal/doc"
	"rulebook/internal/write/fragment"
)

// maxPartSize is the text length in bytes after which a chapter continues in a new file, at its next heading. E-readers
// lay out an entire file before showing any of it.
const maxPartSize = 100 << 10

// part is a chapter, or a run of its sections, in one file.
type part struct {
	name    string
	chapter *doc.Chapter
	blocks  []doc.Block
	first   bool
}

// partition maps chapters and headings to the parts that contain them.
type partition struct {
	parts       []*part
	byChapter   map[*doc.Chapter]*part
	linkTargets fragment.LinkTargets
	byNode      map[any]*part
	byHeading   map[*doc.Heading]*part
}

func splitDocument(document *doc.Document) partition {
	p := partition{byChapter: map[*doc.Chapter]*part{}, byHeading: map[*doc.Heading]*part{}}
	p.linkTargets, p.byNode = fragment.FindLinkTargets([]*doc.Document{document}), map[any]*part{}
	for _, chapter := range slices.Concat(document.SplitMatter()) {
		for i, blocks := range splitBlocks(chapter.Blocks) {
			next := &part{name: chapter.Slug + ".xhtml", chapter: chapter, blocks: blocks, first: i == 0}
			if next.first {
				p.byChapter[chapter] = next
			} else {
				next.name = chapter.Slug + "_" + strconv.Itoa(i+1) + ".xhtml" // No slug has an underscore.
			}
			for block := range doc.Blocks(blocks) {
				if heading, ok := block.(*doc.Heading); ok {
					p.byHeading[heading] = next
				}
			}
			for _, node := range p.linkTargets.ListNodes(blocks) {
				p.byNode[node] = next
			}
			p.parts = append(p.parts, next)
		}
	}
	return p
}

// splitBlocks splits blocks into one or more parts. A new file starts a new page, so a split waits for a heading whose
// level is at most the lowest in the part's last quarter.
func splitBlocks(blocks []doc.Block) [][]doc.Block {
	var runs [][]doc.Block
	start, size, minLevel := 0, 0, 6
	for i, block := range blocks {
		if heading, ok := block.(*doc.Heading); ok {
			if size > maxPartSize && heading.Level <= minLevel || size > 2*maxPartSize {
				runs, start, size, minLevel = append(runs, blocks[start:i]), i, 0, 6
			} else if size > maxPartSize*3/4 {
				minLevel = min(minLevel, heading.Level)
			}
		}
		size += measureText(block)
	}
	return append(runs, blocks[start:])
}

func measureText(root doc.Block) int {
	size := 0
	for block := range doc.Blocks([]doc.Block{root}) {
		for _, run := range doc.TextRuns(block) {
			for inline := range doc.Inlines(run) {
				if text, ok := inline.(*doc.Text); ok {
					size += len(text.Value)
				}
			}
		}
	}
	return size
}

// resolveTarget returns target's URL relative to the text directory, or "" if target is in another document.
func (p partition) resolveTarget(target *doc.Target) string {
	if node := fragment.GetTargetNode(target); p.byNode[node] != nil {
		return p.byNode[node].name + "#" + p.linkTargets[node]
	}
	if part := p.byHeading[target.Heading]; part != nil {
		return part.name + "#" + target.Heading.DocumentID
	}
	if part := p.byChapter[target.Chapter]; part != nil {
		return part.name
	}
	return ""
}
