package inline

import (
	"cmp"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
)

type elementKey struct {
	parent *frame.Element
	node   doc.Inline
	role   frame.Role
}

// getElement returns the child of parent that represents node in role, and adds it on first use.
func (l *Layouter) getElement(parent *frame.Element, node doc.Inline, role frame.Role) *frame.Element {
	key := elementKey{parent, node, role}
	element, ok := l.elements[key]
	if !ok && parent != nil {
		if l.elements == nil {
			l.elements = map[elementKey]*frame.Element{}
		}
		element = parent.Add(role)
		l.elements[key] = element
	}
	return element
}

// GetImageElement returns the figure element of image within parent. PDF/UA requires a description, so the title or
// the file name replaces missing alt text.
func (l *Layouter) GetImageElement(parent *frame.Element, image *doc.Image) *frame.Element {
	element := l.getElement(parent, image, frame.RoleFigure)
	if element != nil && element.Alt == "" {
		element.Alt = cmp.Or(strings.TrimSpace(doc.Plain(image.Alt)), image.Title, image.URL)
	}
	return element
}

// getSpanElement returns the structure element that the text of s belongs to.
func (b *lineBuilder) getSpanElement(s *span) *frame.Element {
	switch {
	case s.isGenerated:
		return nil
	case s.link != nil:
		return b.layouter.getElement(b.element, s.link.node, frame.RoleLink)
	case s.noteRef != nil:
		return b.layouter.getElement(b.element, s.noteRef, frame.RoleReference)
	}
	return b.element
}
