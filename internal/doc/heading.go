package doc

// FirstHeading returns the heading that the chapter starts with, or nil.
func (c *Chapter) FirstHeading() *Heading {
	if len(c.Blocks) == 0 {
		return nil
	}
	heading, _ := c.Blocks[0].(*Heading)
	return heading
}

// OpensWithTitle reports whether the document's text starts with its own
// title as a heading, so that printing the title above it would repeat it.
func (d *Document) OpensWithTitle() bool {
	if len(d.Chapters) == 0 {
		return false
	}
	heading := d.Chapters[0].FirstHeading()
	return heading != nil && heading.Anchor() == Anchor(d.Title)
}

// HasTitleHeading reports whether the chapter's text shows its title, or
// another heading in its place at the very start.
func (c *Chapter) HasTitleHeading() bool {
	first := true
	for block := range SectionBlocks(c.Blocks) {
		if heading, ok := block.(*Heading); ok {
			return first || Plain(heading.Inlines) == c.Title
		}
		first = false
	}
	return false
}

// Nesting closes the gaps in a sequence of heading levels, which screen readers
// and PDF bookmarks do not allow. It holds the levels of the open sections.
type Nesting []int

// Depth opens a section of the given level, and returns its nesting depth, from 1.
func (n *Nesting) Depth(level int) int {
	for len(*n) > 0 && (*n)[len(*n)-1] >= level {
		*n = (*n)[:len(*n)-1]
	}
	*n = append(*n, level)
	return len(*n)
}
