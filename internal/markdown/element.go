package markdown

import (
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
)

// tagRole is how the allow-list treats a tag.
type tagRole uint8

const (
	unknownRole tagRole = iota
	// inlineRole elements are part of a line. Those for which doc has no node are replaced by their content.
	inlineRole
	codeRole
	blockRole
	// droppedRole elements are omitted with their content.
	droppedRole
)

var tagRoles = func() map[string]tagRole {
	roles := map[string]tagRole{}
	for role, tags := range map[tagRole]string{
		inlineRole: `a abbr b bdi bdo big br cite col colgroup del dfn em font i img ins label mark nobr picture q rp rt
			ruby s small source span strike strong sub sup time u var wbr`,
		codeRole: "code kbd samp tt",
		blockRole: syntax.FenceTag + ` address article aside blockquote body caption center dd details div dl dt
			figcaption figure footer h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section summary table tbody
			td tfoot th thead tr ul`,
		droppedRole: "base embed iframe input link meta script style svg template",
	} {
		for tag := range strings.FieldsSeq(tags) {
			roles[tag] = role
		}
	}
	return roles
}()

var (
	// wrapperTags only group their content, and become a Div if they have attributes.
	wrapperTags      = strings.Fields(syntax.FenceTag + " div section article center header footer main nav address")
	voidTags         = strings.Fields("base br col embed hr img input link meta source wbr")
	optionalEndTags  = strings.Fields("caption dd dt li p tbody td tfoot th thead tr")
	tableSectionTags = []string{"thead", "tbody", "tfoot", "table"}
	formatsByTag     = map[string]doc.Format{
		"em": doc.Emphasis, "i": doc.Emphasis, "cite": doc.Emphasis, "var": doc.Emphasis,
		"strong": doc.Strong, "b": doc.Strong, "mark": doc.Strong,
		"del": doc.Strike, "s": doc.Strike, "strike": doc.Strike,
		"u": doc.Underline, "ins": doc.Underline, "sup": doc.Superscript, "sub": doc.Subscript,
	}
)

// element is an HTML element or a fenced div. Without a tag it holds converted inlines, converted blocks or a
// directive.
type element struct {
	doc.Attrs
	start, stop int
	tag         string
	role        tagRole
	// htmlAttrs are the attributes as written.
	htmlAttrs map[string]string
	children  []*element
	// title is the title attribute of a link or an index term, or the title of a fence.
	title []doc.Inline

	// inlines also holds an unknown tag as text, until an end tag shows that it is markup.
	inlines   []doc.Inline
	blocks    []doc.Block
	isCaption bool
	directive *syntax.Directive
}

func newElement(tag string, start, stop int) *element {
	return &element{tag: tag, role: tagRoles[tag], start: start, stop: stop}
}

// containsBlocks reports whether e, an inline element, has been wrapped around blocks or left open.
func (e *element) containsBlocks() bool {
	return slices.ContainsFunc(e.children, func(child *element) bool {
		return child.blocks != nil || child.directive != nil || child.role == blockRole || child.containsBlocks()
	})
}

func (e *element) isCell() bool { return e.tag == "td" || e.tag == "th" }

// partitionByTag returns the content of the elements with tag, and the other elements.
func partitionByTag(elements []*element, tag string) (content, others []*element) {
	for _, e := range elements {
		if e.tag == tag {
			content = append(content, e.getContent()...)
		} else {
			others = append(others, e)
		}
	}
	return content, others
}
