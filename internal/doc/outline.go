package doc

// The classes that give a chapter, or a first-level heading, its role in the book.
const (
	// ClassFront goes before the contents, and ClassBack after the last part.
	ClassFront     = "front"
	ClassBack      = "back"
	ClassBackCover = "back-cover"
	// ClassPart holds the chapters after it.
	ClassPart = "part"
	// ClassUntitled is given no heading where it has none.
	ClassUntitled   = "untitled"
	ClassUnnumbered = "unnumbered"
	// ClassUnlisted keeps a heading of any level, and those under it, out of every list of contents.
	ClassUnlisted = "unlisted"
	// ClassOpenRight and ClassOpenLeft start on a page of that side, and ClassNewPage on the next of either.
	ClassOpenRight = "open-right"
	ClassOpenLeft  = "open-left"
	ClassNewPage   = "new-page"
	// ClassChapterArt marks the image at the top of a chapter's first page.
	ClassChapterArt = "chapter-art"
)

// OutlineRole is the role of a chapter or a heading in its document's outline.
type OutlineRole struct {
	// Part is set on a part's title, and InPart on all that the part holds.
	Part, InPart bool
	Front, Back  bool
	Unnumbered   bool
	Unlisted     bool
}

// Level returns the outline depth of heading h in this role, from 1.
func (s OutlineRole) Level(h *Heading) int {
	if s.InPart {
		return h.Level + 1
	}
	return h.Level
}

// Outline follows a document's chapters and headings, given in order.
type Outline struct {
	// file is the role of the chapter, and current that of the latest first-level heading in it.
	file, current OutlineRole
	// hasHeading is set after the chapter's first heading.
	hasHeading bool
	inPart     bool
	// unlistedLevel is that of the open section that is unlisted, or 0.
	unlistedLevel int
}

// Chapter starts a file.
func (o *Outline) Chapter(c *Chapter) OutlineRole {
	o.file = o.enter(c.Attrs, OutlineRole{})
	o.current, o.hasHeading, o.unlistedLevel = o.file, false, 0
	return o.file
}

// Heading starts a section.
func (o *Outline) Heading(h *Heading) OutlineRole {
	if h.Level == 1 {
		o.current = o.enter(h.Attrs, o.file)
	}
	s := o.current
	if s.Part = h.Level == 1 && h.Has(ClassPart) || o.file.Part && !o.hasHeading; s.Part {
		s.Unnumbered = true
	}
	if h.Level <= o.unlistedLevel {
		o.unlistedLevel = 0
	}
	if o.unlistedLevel == 0 && h.Has(ClassUnlisted) {
		o.unlistedLevel = h.Level
	}
	s.InPart, s.Unlisted, o.hasHeading = o.inPart && !s.Part, s.Unlisted || o.unlistedLevel > 0, true
	return s
}

func (o *Outline) enter(a Attrs, parent OutlineRole) OutlineRole {
	s := OutlineRole{
		Part:     a.Has(ClassPart),
		Front:    parent.Front || a.Has(ClassFront),
		Back:     parent.Back || a.Has(ClassBack) || a.Has(ClassBackCover),
		Unlisted: parent.Unlisted || a.Has(ClassUnlisted) || a.Has(ClassBackCover),
	}
	s.Unnumbered = s.Front || s.Back || parent.Unnumbered || a.Has(ClassUnnumbered)
	o.inPart = s.Part || o.inPart && !s.Front && !s.Back
	s.InPart = o.inPart && !s.Part
	return s
}

// OutlineRoles returns the role of each of the document's chapters and headings.
func (d *Document) OutlineRoles() (map[*Chapter]OutlineRole, map[*Heading]OutlineRole) {
	chapters, headings := map[*Chapter]OutlineRole{}, map[*Heading]OutlineRole{}
	var outline Outline
	for _, chapter := range d.Chapters {
		chapters[chapter] = outline.Chapter(chapter)
		for block := range SectionBlocks(chapter.Blocks) {
			if h, ok := block.(*Heading); ok {
				headings[h] = outline.Heading(h)
			}
		}
	}
	return chapters, headings
}

// SplitMatter returns the chapters of the front matter, the body and the back cover.
func (d *Document) SplitMatter() (front, body, backCover []*Chapter) {
	for _, chapter := range d.Chapters {
		switch {
		case d.Layout == LayoutBook && chapter.Has(ClassBackCover):
			backCover = append(backCover, chapter)
		case d.Layout == LayoutBook && chapter.Has(ClassFront):
			front = append(front, chapter)
		default:
			body = append(body, chapter)
		}
	}
	return front, body, backCover
}

// NeedsTitle reports whether a writer should print the chapter's title above its text.
func (c *Chapter) NeedsTitle() bool { return !c.Has(ClassUntitled) && !c.HasTitleHeading() }
