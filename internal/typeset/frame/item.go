package frame

import "rulebook/internal/doc"

// Item is a Text, Rect, Polyline, Shape, Image, Group, Link or Field, by value.
//
// Each has an Element, the node of the structure tree that it belongs to. An item without one is an artifact, which a
// screen reader skips, such as a border, a running head or a repeated table header.
type Item interface {
	// Translate returns a copy of the item, dx to the right and dy down.
	Translate(dx, dy float64) Item
}

// Link is an invisible area that links to URL or, if that is "", to To.
type Link struct {
	Box
	URL string
	// To is a pointer so that it can be filled in once its page is known.
	To *Destination
	// Description tells a screen reader where the link leads.
	Description string
	// Element has RoleLink, and holds the link's text too.
	Element *Element
}

// Translate implements Item.
func (l Link) Translate(dx, dy float64) Item {
	l.X, l.Y = l.X+dx, l.Y+dy
	return l
}

// Field is the invisible area of a form field. Its underline or border is a separate item.
type Field struct {
	Box
	*doc.Field
	// Size is the font size of the surrounding text.
	Size float64
	// Element has RoleForm.
	Element *Element
}

// Translate implements Item.
func (f Field) Translate(dx, dy float64) Item {
	f.X, f.Y = f.X+dx, f.Y+dy
	return f
}
