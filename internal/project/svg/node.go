// Package svg parses an SVG file into a tree, resolves its CSS, and writes it back without scripts, external
// references or hidden content.
package svg

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/source/lazy"
	"rulebook/internal/source/markup"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	svgNamespace   = "http://www.w3.org/2000/svg"
	xlinkNamespace = "http://www.w3.org/1999/xlink"
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
	// maxDepth limits the nesting of elements.
	maxDepth = 500
)

// Node is an element or, if Name is "", a text node.
type Node struct {
	Name string
	// Attrs has xlink:href as "href", and xml:space as "space".
	Attrs    []Attr
	Children []*Node
	Parent   *Node
	Text     string
	// Declarations holds the element's CSS, by ascending precedence, after NewDocument.
	Declarations []Attr
}

// Attr is an attribute or a CSS declaration.
type Attr struct{ Name, Value string }

// Get returns the value of the named attribute, or "".
func (n *Node) Get(name string) string {
	for _, a := range n.Attrs {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}

// Set sets the named attribute, or removes it if value is "".
func (n *Node) Set(name, value string) {
	if n.Attrs = slices.DeleteFunc(n.Attrs, func(a Attr) bool { return a.Name == name }); value != "" {
		n.Attrs = append(n.Attrs, Attr{name, value})
	}
}

// All yields n and its descendants in document order.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.walk(yield) } }

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// TextContent returns the text of n and its descendants.
func (n *Node) TextContent() string {
	var b strings.Builder
	for descendant := range n.All() {
		b.WriteString(descendant.Text)
	}
	return b.String()
}

// ErrNotSVG is the error of Parse for a file in another format.
var ErrNotSVG = errors.New("not SVG")

// entityPattern matches the entities that Illustrator declares for namespaces and styles. It accepts only short
// literals, so an entity can neither read a file nor expand exponentially.
var entityPattern = lazy.Regexp(`<!ENTITY\s+(\S+)\s+(?:"([^"]{0,1000})"|'([^']{0,1000})')`)

// Parse returns the root element. It drops comments, and elements and attributes in other namespaces.
func Parse(data []byte) (*Node, error) {
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.DefaultSpace, decoder.Entity = svgNamespace, maps.Clone(xml.HTMLEntity)
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return input, nil // BOMOverride has decoded it.
		}
		return charset.NewReaderLabel(label, input)
	}
	var current *Node
	for depth := 0; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.Directive:
			for _, match := range entityPattern().FindAllStringSubmatch(string(token), -1) {
				if decoder.Entity[match[1]] = match[2] + match[3]; strings.Contains(decoder.Entity[match[1]], "<") {
					err = fmt.Errorf("entity %s contains elements, which is not supported", match[1])
				}
			}
		case xml.StartElement:
			switch {
			case current == nil && (token.Name.Local != "svg" || token.Name.Space != svgNamespace):
				return nil, ErrNotSVG
			case token.Name.Space != svgNamespace:
				err = decoder.Skip()
			case depth == maxDepth:
				err = fmt.Errorf("elements are nested over %d deep", maxDepth)
			default:
				current, depth = appendElement(current, token), depth+1
			}
		case xml.CharData:
			if current != nil && hasTextContent(current.Name) {
				current.Children = append(current.Children,
					&Node{Text: replaceCarriageReturns(string(token)), Parent: current})
			}
		case xml.EndElement:
			if current.Parent == nil {
				return current, nil
			}
			current, depth = current.Parent, depth-1
		}
		if err != nil && current == nil && !bytes.Contains(data, []byte("<svg")) {
			return nil, ErrNotSVG
		} else if err != nil {
			return nil, err
		}
	}
}

// replaceCarriageReturns replaces each &#13;, which is white space in SVG, and which markup.Escape does not keep.
func replaceCarriageReturns(text string) string { return strings.ReplaceAll(text, "\r", " ") }

func hasTextContent(name string) bool {
	return slices.Contains([]string{"text", "tspan", "textPath", "a", "style", "title", "desc", "flowPara"}, name)
}

// appendElement adds a child to parent, which is nil for the root.
func appendElement(parent *Node, start xml.StartElement) *Node {
	child := &Node{Name: start.Name.Local, Parent: parent}
	for _, a := range start.Attr {
		namespace, name := a.Name.Space, a.Name.Local
		isLink := (namespace == xlinkNamespace || namespace == "xlink") && name == "href" && child.Get(name) == ""
		if isLink || namespace == "" && name != "xmlns" || namespace == xmlNamespace && name == "space" {
			child.Set(name, replaceCarriageReturns(a.Value))
		}
	}
	if parent != nil {
		parent.Children = append(parent.Children, child)
	}
	return child
}

// Encode serializes the tree whose root is n.
func (n *Node) Encode() []byte {
	var out bytes.Buffer
	n.write(&out, ` xmlns="`+svgNamespace+`" xmlns:xlink="`+xlinkNamespace+`"`)
	return out.Bytes()
}

var attributePrefixes = map[string]string{"href": "xlink:", "space": "xml:"}

func (n *Node) write(out *bytes.Buffer, namespaces string) {
	if n.Name == "" {
		out.WriteString(markup.Escape(n.Text))
		return
	}
	out.WriteString("<" + n.Name + namespaces)
	for _, a := range n.Attrs {
		out.WriteString(" " + attributePrefixes[a.Name] + a.Name + `="` + markup.Escape(a.Value) + `"`)
	}
	if len(n.Children) == 0 {
		out.WriteString("/>")
		return
	}
	out.WriteString(">")
	for _, child := range n.Children {
		child.write(out, "")
	}
	out.WriteString("</" + n.Name + ">")
}
