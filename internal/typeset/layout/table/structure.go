package table

import "rulebook/internal/typeset/frame"

// elementCursor yields the children of a structure element in order. It reuses those of an earlier layout, so that
// laying a table out again adds none.
type elementCursor struct {
	parent *frame.Element
	index  int
}

// next returns the next child, which gets role.
func (c *elementCursor) next(role frame.Role) *frame.Element {
	if c.parent == nil || c.index == len(c.parent.Children) {
		c.index++
		return c.parent.Add(role)
	}
	child := c.parent.Children[c.index]
	c.index++
	setRole(child, role)
	return child
}

// setRole changes the role of element, which may be nil, and discards the children that it had in another role.
func setRole(element *frame.Element, role frame.Role) {
	if element != nil && element.Role != role {
		*element = frame.Element{Role: role}
	}
}
