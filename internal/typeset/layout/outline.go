package layout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/tree"
	"rulebook/internal/typeset/style"
)

// outline is the chapters of a document in page order, and the roles and numbers of their headings.
type outline struct {
	chapters []*doc.Chapter
	// blocks are each chapter's top-level blocks, with any generated title.
	blocks map[*doc.Chapter][]doc.Block
	roles  map[*doc.Heading]doc.OutlineRole
	// chapterNumbers and partNumbers are those of the first-level headings that have one.
	chapterNumbers, partNumbers map[*doc.Heading]string
	entries                     []outlineEntry
}

// outlineEntry is a heading in the table of contents and the bookmarks.
type outlineEntry struct {
	doc.OutlineRole
	heading     *doc.Heading
	title       string
	destination *frame.Destination
	sequence    *sequence
}

func newOutline() *outline {
	return &outline{
		blocks: map[*doc.Chapter][]doc.Block{}, roles: map[*doc.Heading]doc.OutlineRole{},
		chapterNumbers: map[*doc.Heading]string{}, partNumbers: map[*doc.Heading]string{},
	}
}

// addChapters adds chapters with the blocks that getBlocks returns, and numbers the parts.
func (o *outline) addChapters(chapters []*doc.Chapter, getBlocks func(*doc.Chapter) []doc.Block) {
	var tracker doc.Outline
	o.chapters = chapters
	for _, chapter := range chapters {
		o.blocks[chapter] = tree.HoistFloats(getBlocks(chapter))
		tracker.Chapter(chapter)
		for block := range doc.Blocks(o.blocks[chapter]) {
			if heading, ok := block.(*doc.Heading); ok {
				o.roles[heading] = tracker.Heading(heading)
			}
		}
	}
	for _, heading := range o.collectOpeners() {
		if o.roles[heading].Part {
			o.partNumbers[heading] = style.FormatNumber("upper-roman", len(o.partNumbers)+1)
		}
	}
}

func (o *outline) collectOpeners() (openers []*doc.Heading) {
	for _, chapter := range o.chapters {
		for block := range doc.SectionBlocks(o.blocks[chapter]) {
			if heading := asOpener(block); heading != nil {
				openers = append(openers, heading)
			}
		}
	}
	return openers
}

// numberChapters numbers the chapters, unless there are few or the author has typed a number.
func (o *outline) numberChapters() {
	const minChapterCount = 3
	typedNumber := regexp.MustCompile(`^(\S+\s+)?\d|^[IVX]+[.:]`) // "3. Combat", "Chapter 3" or "IV: Combat"
	openers := slices.DeleteFunc(o.collectOpeners(), func(h *doc.Heading) bool { return o.roles[h].Unnumbered })
	isTyped := slices.ContainsFunc(openers, func(h *doc.Heading) bool {
		return typedNumber.MatchString(doc.Plain(h.Inlines))
	})
	if len(openers) >= minChapterCount && !isTyped {
		for i, heading := range openers {
			o.chapterNumbers[heading] = strconv.Itoa(i + 1)
		}
	}
}

// addEntries allocates the destinations of the headings in s, adds their entries, and estimates the size of s.
func (o *outline) addEntries(s *sequence, anchors *anchors) {
	addHeading := func(heading *doc.Heading) *frame.Destination {
		destination := anchors.addHeading(heading)
		s.headingOffsets = append(s.headingOffsets, headingOffset{destination, s.size})
		if title := strings.TrimSpace(doc.Plain(heading.Inlines)); title != "" {
			o.entries = append(o.entries, outlineEntry{o.roles[heading], heading, title, destination, s})
		}
		return destination
	}
	for _, heading := range s.unprintedHeadings {
		s.destinations = append(s.destinations, addHeading(heading))
	}
	for block := range doc.Blocks(s.collectBlocks()) {
		if heading, ok := block.(*doc.Heading); ok {
			addHeading(heading)
		}
		s.size += estimateSize(block)
	}
}

// estimateSize returns how many characters of prose would take the space of block, without the blocks inside it.
func estimateSize(block doc.Block) int {
	const lineLength = 55
	size := lineLength / 2
	switch n := block.(type) {
	case *doc.Heading:
		size += 2 * lineLength
	case *doc.Table:
		size += 3 * lineLength * (len(n.Head) + len(n.Body)) / 2
	case *doc.ImageBlock, *doc.Plot:
		size += 15 * lineLength
	case *doc.Paragraph:
		for node := range doc.Inlines(n.Inlines) {
			if text, ok := node.(*doc.Text); ok {
				size += len(text.Value)
			}
		}
	}
	return size
}

// asOpener returns block if it is a first-level heading, and otherwise nil.
func asOpener(block doc.Block) *doc.Heading {
	if heading, ok := block.(*doc.Heading); ok && heading.Level == 1 {
		return heading
	}
	return nil
}

func newOpener(title string) *doc.Heading {
	return &doc.Heading{Level: 1, Inlines: []doc.Inline{&doc.Text{Value: title}}}
}
