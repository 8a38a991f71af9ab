package style

import (
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/project/css"
)

// Element is a node of the document as package fragment writes it in HTML.
type Element = css.Element

// isSupportedAttribute reports whether an Element has the named attribute whenever its HTML does.
func isSupportedAttribute(name string) bool {
	return name == "id" || name == "class" || name == "lang" || name == "dir" || strings.HasPrefix(name, "data-")
}

var formatTags = [...]string{
	doc.Emphasis: "em", doc.Strong: "strong", doc.Strike: "del",
	doc.Underline: "u", doc.Superscript: "sup", doc.Subscript: "sub",
}

// BlockElement returns the element of a block.
func BlockElement(block doc.Block) Element {
	var element Element
	switch node := block.(type) {
	case *doc.Paragraph:
		element.Tag = "p"
	case *doc.Heading:
		element.Tag, element.ID = "h"+strconv.Itoa(min(node.Level, 6)), node.ID
	case *doc.List:
		if element.Tag = "ul"; node.Ordered {
			element.Tag = "ol"
		}
	case *doc.Definitions:
		element.Tag = "dl"
	case *doc.Table:
		element.Tag = "table"
	case *doc.Quote:
		element.Tag = "blockquote"
	case *doc.Div:
		element.Tag = "div"
	case *doc.CodeBlock:
		element.Tag = "pre"
	case *doc.ImageBlock:
		element.Tag, element.Classes = "figure", "picture"
	case *doc.Plot:
		element.Tag, element.Classes = "figure", "plot"
	case *doc.Divider:
		element.Tag = "hr"
	case *doc.Break:
		if element.Tag, element.Classes = "div", "column-break"; node.Page {
			element.Classes = "page-break"
		}
	}
	if node, ok := block.(doc.Attributed); ok {
		return element.WithAttrs(node.Attributes())
	}
	return element
}

// InlineElement returns the element of an inline. The element of plain text has no Tag.
func InlineElement(inline doc.Inline) Element {
	var element Element
	switch node := inline.(type) {
	case *doc.Text:
		return element
	case *doc.Styled:
		element.Tag = formatTags[node.Format]
	case *doc.Span:
		element.Tag = "span"
	case *doc.Code:
		element.Tag = "code"
	case *doc.Link:
		element.Tag = "a"
	case *doc.Image:
		element.Tag = "img"
	case *doc.Field:
		return newFieldElement(node)
	case *doc.NoteRef:
		element.Tag, element.Classes = "sup", "note-ref"
	case *doc.LineBreak:
		if node.Hard {
			element.Tag = "br"
		}
	}
	if node, ok := inline.(doc.Attributed); ok {
		return element.WithAttrs(node.Attributes())
	}
	return element
}

func newFieldElement(field *doc.Field) Element {
	element := Element{Tag: "input", Classes: "field"}
	switch field.Kind {
	case doc.CheckboxField:
		return element.WithAttribute("type", "checkbox")
	case doc.ComputedField:
		element.Tag = "output"
	case doc.ChoiceField:
		element.Tag = "select"
	case doc.TextField:
		element.Tag = "textarea"
	}
	return element
}

// The pseudo-tags of the boxes that @page rules style.
const pageTag, pageMarginTag = "@page", "@margin"

// A role is a bit set of the categories of element that determine which properties the PDF applies.
type role uint16

const (
	// roleRoot is the document or a chapter.
	roleRoot role = 1 << iota
	roleBlock
	roleInline
	roleImage
	// roleFigure is the element that contains an image and its caption.
	roleFigure
	roleRow
	roleCell
	// roleMarker is a drop capital or a list marker.
	roleMarker
	// roleField is a form field within a line or a table cell.
	roleField
	rolePage
	rolePageMargin
	allRoles role = 1<<iota - 1
)

var roleNames = map[role]string{
	roleField:      "a field that is not a flex or grid item",
	roleRoot:       "the body or a chapter",
	roleBlock:      "a block of text",
	roleInline:     "an inline element",
	roleImage:      "an img",
	roleFigure:     "an image's figure; set it on the img",
	roleRow:        "a table row",
	roleCell:       "a table cell",
	roleMarker:     "a marker or first letter",
	rolePage:       "a page",
	rolePageMargin: "a margin box",
}

func getRole(tag string) role {
	switch tag {
	case "html", "body", "article":
		return roleRoot
	case "em", "strong", "del", "u", "sup", "sub", "span", "code", "a", "br", "::before", "::after":
		return roleInline
	case "input", "output", "select", "textarea":
		return roleField
	case "img":
		return roleImage
	case "thead", "tbody", "tr":
		return roleRow
	case "th", "td":
		return roleCell
	case "::marker", "::first-letter":
		return roleMarker
	case pageTag:
		return rolePage
	case pageMarginTag:
		return rolePageMargin
	}
	return roleBlock
}

func isHeading(tag string) bool { return len(tag) == 2 && tag[0] == 'h' && tag[1] <= '6' }
