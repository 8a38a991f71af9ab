package pdf

import (
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// itemIndex is the position of an item in the painting order of the document.
type itemIndex struct{ page, item int32 }

func (p itemIndex) isBefore(q itemIndex) bool {
	return p.page < q.page || p.page == q.page && p.item < q.item
}

// markedContent is a marked-content sequence that belongs to one structure element.
type markedContent struct {
	element *frame.Element
	index   itemIndex
	// form is 0 in the page's content stream, or else 1 plus an index of sheetContent.forms. id is the MCID in that
	// stream.
	form, id int32
}

// A taggedForm is a form XObject that contains marked content, and so belongs to one page.
type taggedForm struct {
	name   string
	object object
	// number is the object number, once the form has been added to the file.
	number int
}

// annotation is a link or a form field. For a field, only the Element of Link is set.
type annotation struct {
	frame.Link
	field *frame.Field
	index itemIndex
}

// sheetContent is the content stream of a sheet, with the data that other objects derive from it.
type sheetContent struct {
	content     buffer
	marks       []markedContent
	annotations []annotation
	forms       []taggedForm
	// usedResources lists the resources that content refers to.
	usedResources []resource
}

// canvas draws one sheet.
type canvas struct {
	sheetContent
	resources        *resources
	tagged, fillable bool
	placement        pagePlacement
	index            itemIndex
	// matrix is the current transformation matrix, and maxScale is as for buildStream.
	matrix   frame.Matrix
	maxScale float64

	// While isInMarkedContent is set, content belongs to markedElement, or is an artifact if that is nil.
	isInMarkedContent bool
	// form and markCount are the form and id of the next markedContent.
	form, markCount int32
	markedElement   *frame.Element
	fill            design.Color
	text            textState
}

func (c *canvas) drawPage(number int, page *frame.Page, placement pagePlacement) {
	c.placement, c.fill, c.text = placement, design.Color{}, textState{}
	c.content.write("q\n")
	if c.resources.colors.separation != nil {
		c.resources.colors.writeColor(&c.content, c.fill, fillOperators)
	}
	if placement.clip != nil {
		c.content.writeLengths(placement.clip...).write("re W n\n")
	}
	c.index.page = int32(number)
	c.drawItems(page.Items)
	c.content.write("Q\n")
}

func (c *canvas) drawItems(items []frame.Item) {
	for i, item := range items {
		c.index.item++
		switch item := item.(type) {
		case frame.Text:
			for _, shadow := range item.ShadowItems() {
				c.drawGroup(shadow.(frame.Group))
			}
			c.drawText(&item, items[i+1:])
		case frame.Rect:
			c.drawRect(item)
		case frame.Polyline:
			c.drawShape(item.Shape())
		case frame.Shape:
			c.drawShape(item)
		case frame.Group:
			c.drawGroup(item)
		case frame.Image:
			c.drawImage(item)
		case frame.Link:
			c.addLink(item)
		case frame.Field:
			c.addField(item)
		}
	}
	c.endText()
	c.endMarkedContent()
}

// addLink omits a link inside an artifact, such as a repeated table header, because PDF/UA requires every link to be in
// the structure tree.
func (c *canvas) addLink(link frame.Link) {
	if (link.URL != "" || link.To != nil) && (link.Element != nil || !c.tagged) {
		c.annotations = append(c.annotations, annotation{Link: link, index: c.index})
	}
}

// beginMarkedContent assigns the content that follows to element, or marks it as an artifact if element is nil.
func (c *canvas) beginMarkedContent(element *frame.Element) {
	if !c.tagged || c.isInMarkedContent && c.markedElement == element {
		return
	}
	c.endMarkedContent()
	c.isInMarkedContent, c.markedElement = true, element
	if element == nil {
		c.content.write("/Artifact BMC\n")
		return
	}
	c.content.write("/").write(string(element.Role)).write("<</MCID ").writeInt(int(c.markCount)).write(">>BDC\n")
	c.marks = append(c.marks, markedContent{element, c.index, c.form, c.markCount})
	c.markCount++
}

func (c *canvas) endMarkedContent() {
	if c.isInMarkedContent {
		c.content.write("EMC\n")
		c.isInMarkedContent = false
	}
}

func (c *canvas) setFill(color design.Color) {
	if color != c.fill {
		c.resources.colors.writeColor(&c.content, color, fillOperators)
		c.fill = color
	}
}
