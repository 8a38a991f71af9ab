package pdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
)

// contentItem is a marked-content sequence or an annotation, as a child of its structure element.
type contentItem struct {
	index itemIndex
	sheet int32
	// id is an MCID, or an annotation's object number.
	id           int32
	isAnnotation bool
	// form is as in markedContent.
	form int32
	// next is the index of the element's next item, or 0.
	next int32
	// parent is the element's object number.
	parent int32
}

// structureChild is a child element that has been written.
type structureChild struct {
	number int
	// firstIndex is the index of the element's first item, if it has one.
	firstIndex itemIndex
}

// structureWriter writes the structure tree.
type structureWriter struct {
	*renderer
	// items[0] is unused, so that index 0 means none.
	items []contentItem
	// firstItems maps each element to the index of its first item.
	firstItems map[*frame.Element]int32
	// childStack is a stack of the children of the elements being written.
	childStack []structureChild
	headings   doc.Nesting
	notes      []int
	// firstFormKey is the key of the first tagged form in the parent tree.
	firstFormKey int
}

// addStructure writes the structure tree of a tagged file.
func (r *renderer) addStructure() {
	if !r.tagged {
		return
	}
	t := structureWriter{renderer: r}
	t.collectItems()
	t.addTaggedForms()
	r.structureRoot = r.file.reserveNumber()
	document := t.writeElement(cmp.Or(r.document.Root, &frame.Element{Role: frame.RoleDocument}), r.structureRoot)
	parents := t.writeParentTree()
	b := r.file.beginCompressedObject(r.structureRoot).write("<</Type/StructTreeRoot/K ").writeRef(document.number).
		write("/ParentTree ").writeRef(parents)
	if len(t.notes) > 0 {
		b.write("/IDTree<</Names[")
		for i, note := range t.notes {
			b.writeString(formatNoteID(i)).writeRef(note)
		}
		b.write("]>>")
	}
	b.write(">>")
}

// addTaggedForms adds the forms to the file. Their keys in the parent tree follow those of the annotations.
func (t *structureWriter) addTaggedForms() {
	for i := range t.sheetContents {
		t.firstFormKey += 1 + len(t.sheetContents[i].annotations)
	}
	key := t.firstFormKey
	for _, drawing := range t.sheetContents {
		for i := range drawing.forms {
			form := &drawing.forms[i]
			form.object.entries.write("/StructParents ").writeInt(key)
			form.number = t.file.addObject(form.object)
			t.resources.register("XObject", form.name, form.number)
			key++
		}
	}
}

// formatNoteID pads note with zeros, because the keys of a name tree must be sorted.
func formatNoteID(note int) string { return fmt.Sprintf("note%07d", note) }

// collectItems lists each sheet's marked content and then its annotations, and links the items of each element in
// reading order.
func (t *structureWriter) collectItems() {
	count := 1
	for i := range t.sheetContents {
		count += len(t.sheetContents[i].marks) + len(t.sheetContents[i].annotations)
	}
	t.items, t.firstItems = make([]contentItem, 1, count), make(map[*frame.Element]int32, count)
	elements := make([]*frame.Element, 1, count)
	for i := range t.sheetContents {
		for _, mark := range t.sheetContents[i].marks {
			t.items = append(t.items, contentItem{index: mark.index, sheet: int32(i), id: mark.id, form: mark.form})
			elements = append(elements, mark.element)
		}
		for n, link := range t.sheetContents[i].annotations {
			t.items = append(
				t.items,
				contentItem{
					index:        link.index,
					sheet:        int32(i),
					id:           int32(t.firstAnnotation[i] + n),
					isAnnotation: true,
				},
			)
			elements = append(elements, link.Element)
		}
	}
	byPage := make([][]int32, len(t.document.Pages))
	for i := 1; i < count; i++ {
		page := t.items[i].index.page
		byPage[page] = append(byPage[page], int32(i))
	}
	for _, page := range slices.Backward(byPage) {
		for _, i := range slices.Backward(page) {
			t.items[i].next, t.firstItems[elements[i]] = t.firstItems[elements[i]], i
		}
	}
}

// isRequired reports whether an element belongs in the tree, given that its parent does.
func (t *structureWriter) isRequired(e *frame.Element) bool {
	switch e.Role {
	case frame.RoleRow, frame.RoleCell, frame.RoleHeaderCell:
		return true
	case frame.RoleTableHead, frame.RoleTableBody:
		return len(e.Children) > 0
	}
	return t.hasContent(e)
}

func (t *structureWriter) hasContent(e *frame.Element) bool {
	return t.firstItems[e] != 0 || slices.ContainsFunc(e.Children, t.hasContent)
}

// writeElement writes an element, after its children.
func (t *structureWriter) writeElement(e *frame.Element, parent int) structureChild {
	written := structureChild{number: t.file.reserveNumber()}
	role := t.getRoleName(e)
	base := len(t.childStack)
	for _, child := range e.Children {
		if t.isRequired(child) {
			writtenChild := t.writeElement(child, written.number)
			t.childStack = append(t.childStack, writtenChild)
		}
	}
	b := t.file.beginCompressedObject(written.number).write("<</S/").write(role).write("/P ").writeRef(parent)
	t.writeAttributes(b, e, written.number)
	written.firstIndex = t.writeKids(b, t.firstItems[e], t.childStack[base:], written.number)
	b.write(">>")
	t.childStack = t.childStack[:base]
	return written
}

func (t *structureWriter) getRoleName(e *frame.Element) string {
	if e.Role != frame.RoleHeading {
		return string(e.Role)
	}
	names := [...]string{"H1", "H2", "H3", "H4", "H5", "H6"}
	return names[min(t.headings.Depth(e.Level), len(names))-1]
}

// writeKids writes /K: the element's items, starting at head, merged with its children in painting order. It returns
// the index of the first.
func (t *structureWriter) writeKids(b *buffer, head int32, children []structureChild,
	objectNumber int) (first itemIndex) {
	sheet := t.items[head].sheet
	if head != 0 {
		first = t.items[head].index
		b.write("/Pg ").writeRef(t.pageNumbers[sheet])
	}
	if len(children) > 0 && (head == 0 || children[0].firstIndex.isBefore(first)) {
		first = children[0].firstIndex
	}
	b.write("/K[")
	for i := head; i != 0; i = t.items[i].next {
		l := &t.items[i]
		for ; len(children) > 0 && children[0].firstIndex.isBefore(l.index); children = children[1:] {
			b.writeRef(children[0].number)
		}
		l.parent = int32(objectNumber)
		t.writeItem(b, l, sheet)
	}
	for _, child := range children {
		b.writeRef(child.number)
	}
	b.write("]")
	return first
}

func (t *structureWriter) writeItem(b *buffer, l *contentItem, defaultSheet int32) {
	page := t.pageNumbers[l.sheet]
	switch {
	case l.isAnnotation:
		b.write("<</Type/OBJR/Pg ").writeRef(page).write("/Obj ").writeRef(int(l.id)).write(">>")
	case l.form != 0:
		form := t.sheetContents[l.sheet].forms[l.form-1].number
		b.write("<</Type/MCR/Pg ").writeRef(page).write("/Stm ").writeRef(form).write("/MCID ").writeInt(int(l.id)).
			write(">>")
	case l.sheet != defaultSheet:
		b.write("<</Type/MCR/Pg ").writeRef(page).write("/MCID ").writeInt(int(l.id)).write(">>")
	default:
		b.writeInt(int(l.id))
	}
}

func (t *structureWriter) writeAttributes(b *buffer, e *frame.Element, objectNumber int) {
	switch e.Role {
	case frame.RoleFigure:
		b.write("/Alt").writeText(cmp.Or(strings.TrimSpace(e.Alt), t.document.Locale().Translate("picture")))
	case frame.RoleNote:
		b.write("/ID").writeString(formatNoteID(len(t.notes)))
		t.notes = append(t.notes, objectNumber)
	case frame.RoleList:
		if e.Ordered {
			b.write("/A<</O/List/ListNumbering/Decimal>>")
		} else {
			b.write("/A<</O/List/ListNumbering/Disc>>")
		}
	case frame.RoleHeaderCell, frame.RoleCell:
		writeCellAttributes(b, e)
	}
}

func writeCellAttributes(b *buffer, e *frame.Element) {
	if e.Role == frame.RoleCell && e.ExtraColumns == 0 && e.ExtraRows == 0 {
		return
	}
	b.write("/A<</O/Table")
	if e.Role == frame.RoleHeaderCell {
		b.write([...]string{frame.ScopeColumn: "/Scope/Column", frame.ScopeRow: "/Scope/Row"}[e.Scope])
	}
	if e.ExtraColumns > 0 {
		b.write("/ColSpan ").writeInt(int(e.ExtraColumns) + 1)
	}
	if e.ExtraRows > 0 {
		b.write("/RowSpan ").writeInt(int(e.ExtraRows) + 1)
	}
	b.write(">>")
}

// writeParentTree writes the map from each marked-content sequence and annotation to its element.
func (t *structureWriter) writeParentTree() int {
	var sheets, links, forms buffer
	items, formKey := t.items[1:], t.firstFormKey
	for i := range t.sheetContents {
		marks, all := len(t.sheetContents[i].marks), len(t.sheetContents[i].marks)+len(t.sheetContents[i].annotations)
		parentsByStream := make([]buffer, 1+len(t.sheetContents[i].forms))
		for _, l := range items[:marks] {
			parentsByStream[l.form].writeRef(int(l.parent))
		}
		number := t.file.reserveNumber()
		sheets.writeInt(i).writeRef(number)
		t.file.beginCompressedObject(number).write("[").write(string(parentsByStream[0])).write("]")
		for _, parents := range parentsByStream[1:] {
			forms.writeInt(formKey).write("[").write(string(parents)).write("]")
			formKey++
		}
		for _, l := range items[marks:all] {
			links.writeInt(t.getAnnotationKey(int(l.id))).writeRef(int(l.parent))
		}
		items = items[all:]
	}
	number := t.file.reserveNumber()
	t.file.beginCompressedObject(number).write("<</Nums[").write(string(sheets)).write(string(links)).
		write(string(forms)).write("]>>")
	return number
}
