package markdown

import (
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/markdown/syntax"
)

// elementTree nests sibling nodes in the tags and fences among them, so that the Markdown between <details> and
// </details> becomes its content.
type elementTree struct {
	*state
	// openElements is the stack of open elements, starting with the root.
	openElements []*element
	// closedSecretTag is the tag of the last secret element that was closed, or "".
	closedSecretTag string
}

func newElementTree(s *state) *elementTree {
	return &elementTree{state: s, openElements: []*element{{}}}
}

// add appends e to the innermost open element.
func (t *elementTree) add(e *element) {
	parent := t.openElements[len(t.openElements)-1]
	parent.children = append(parent.children, e)
	t.extendOpenElements(e.stop)
}

// extendOpenElements makes every open element reach at least to the offset stop.
func (t *elementTree) extendOpenElements(stop int) {
	for _, e := range t.openElements {
		e.stop = max(e.stop, stop)
	}
}

// push adds e and leaves it open.
func (t *elementTree) push(e *element) {
	if t.IsHomebrewery && syntax.IsPageDecoration(e.Attrs) {
		e.role = droppedRole
	}
	t.add(e)
	t.openElements = append(t.openElements, e)
	t.CheckDepth(len(t.openElements), e.start)
}

func (t *elementTree) isDropping() bool {
	return slices.ContainsFunc(t.openElements, func(e *element) bool { return e.role == droppedRole })
}

// applyToLast gives attrs to the element that has just been closed, if any.
func (t *elementTree) applyToLast(attrs doc.Attrs) {
	siblings := t.openElements[len(t.openElements)-1].children
	if len(siblings) == 0 {
		t.openElements[len(t.openElements)-1].Merge(attrs)
	} else if last := siblings[len(siblings)-1]; last.tag == "img" && len(last.inlines) > 0 {
		last.inlines[0].(doc.Attributed).Attributes().Merge(attrs)
	} else if last.role != unknownRole {
		last.Merge(attrs)
	} else if attrs.Has(doc.ClassSecret) {
		t.Diagnostics.Add(secret.NewMarkError(attrs.Pos, "this secret mark follows no element, and hides nothing"))
	}
}

// finish closes the open elements, and returns the children of the root.
func (t *elementTree) finish() []*element {
	for _, e := range t.openElements {
		switch e.tag {
		case "table":
			t.Warnf(e.start, "this <table> has no </table>")
		case syntax.FenceTag:
			t.Diagnostics.Add(diag.Errorf(t.Pos(e.start),
				"this ::: is never closed; end the block with a line of ::: alone").WithCode("unclosed-block"))
		}
	}
	t.closeDescendants(0)
	return t.openElements[0].children
}

// findOpenElement returns the index of the innermost open element with one of tags, or 0.
func (t *elementTree) findOpenElement(tags ...string) int {
	for i, e := range slices.Backward(t.openElements) {
		if slices.Contains(tags, e.tag) {
			return i
		}
	}
	return 0
}

// closeTag closes the innermost element with tag at the offset stop, and reports whether there is one. No tag closes
// anything outside a fence, and only </table> closes anything outside a table.
func (t *elementTree) closeTag(tag string, stop int) bool {
	i := t.findOpenElement(tag)
	if i == 0 || tag != syntax.FenceTag && (i < t.findOpenElement(syntax.FenceTag) || i < t.findOpenElement("table")) {
		return false
	}
	t.extendOpenElements(stop)
	t.closeDescendants(i)
	t.secrets.add(t.openElements[i].Attrs, t.openElements[i].start, stop)
	if secret.IsSecret(t.openElements[i]) {
		t.closedSecretTag = tag
	}
	t.openElements = t.openElements[:i]
	return true
}

// reportUnmatchedTag reports closer, which is at offset and closes no element with tag, if it may belong to a secret.
func (t *elementTree) reportUnmatchedTag(tag, closer string, offset int) {
	switch tag {
	case t.closedSecretTag:
		t.Errorf(offset, syntax.UnmatchedCloserFormat, closer)
	case syntax.FenceTag:
		t.Warnf(offset, "this ::: closes nothing; it must be indented or quoted just as the one that it closes is")
	}
}

// closeDescendants closes the elements inside the open element with the given index, which lack their end tags.
func (t *elementTree) closeDescendants(index int) {
	for _, e := range t.openElements[index+1:] {
		t.secrets.add(e.Attrs, e.start, e.stop)
		if secret.IsSecret(e) && e.tag != syntax.FenceTag && (index == 0 || !slices.Contains(optionalEndTags, e.tag)) {
			t.Diagnostics.Add(secret.NewMarkError(t.Pos(e.start),
				"this <"+e.tag+"> is not closed in its paragraph, box or page, so it may hide less than you mean"))
		}
	}
	t.openElements = t.openElements[:index+1]
}

// closeImpliedElements closes the elements whose end tags HTML lets an author omit before tag.
func (t *elementTree) closeImpliedElements(tag string) {
	parent := 0
	switch tag {
	case "li":
		parent = t.findOpenElement("ul", "ol")
	case "dt", "dd":
		if parent = t.findOpenElement("dl"); parent > 0 && parent+1 < len(t.openElements) &&
			t.openElements[parent+1].tag == "div" {
			parent++ // A div may group a term with its descriptions.
		}
	case "td", "th":
		parent = max(t.findOpenElement("tr"), t.findOpenElement(tableSectionTags...))
	case "tr":
		parent = t.findOpenElement(tableSectionTags...)
	case "thead", "tbody", "tfoot":
		parent = t.findOpenElement("table")
	}
	if parent > t.findOpenElement(syntax.FenceTag) {
		t.closeDescendants(parent)
	}
	if last := t.openElements[len(t.openElements)-1]; last.tag == "p" && tagRoles[tag] == blockRole ||
		last.tag == "a" && tag == "a" {
		t.closeTag(last.tag, last.stop)
	}
}

func (t *elementTree) addMarker(marker *syntax.Marker) {
	e := newElement(marker.Tag, marker.Pos(), marker.Pos()+1)
	if marker.ClosesAll {
		t.closeDescendants(t.findOpenElement(syntax.FenceTag))
	}
	switch {
	case marker.HTML != nil:
		t.addHTML(marker.HTML, false)
	case marker.Directive != nil:
		e.directive = marker.Directive
		t.add(e)
	case marker.IsClosing:
		if !t.closeTag(marker.Tag, e.stop) {
			t.reportUnmatchedTag(marker.Tag, "line", e.start)
		}
	case marker.Tag != "":
		e.Attrs, e.title = marker.Attrs, t.inlines.convertTextRun(marker)
		t.anchors.addID(e.ID, e.start)
		t.push(e)
	}
}
