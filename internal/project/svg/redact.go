package svg

import (
	"slices"
	"strings"
	"unicode"

	"rulebook/internal/source/lazy"
)

// secretClasses mark an element as for the game master only, as they do in a chapter.
var secretClasses = []string{"secret", "gm", "dm"}

func isSecret(n *Node) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(n.Get("class"))), func(class string) bool {
		return slices.Contains(secretClasses, class)
	})
}

// RemoveSecrets removes the elements that have a secret class, and reports whether there were any.
func RemoveSecrets(root *Node) (found bool) {
	if isSecret(root) {
		root.Children = nil
		return true
	}
	for n := range root.All() {
		count := len(n.Children)
		n.Children = slices.DeleteFunc(n.Children, isSecret)
		found = found || len(n.Children) < count
	}
	return found
}

// visibility is the inherited state that decides whether an element paints anything.
type visibility struct {
	isHidden, hasNoFill, hasNoStroke bool
	extent                           extentState
}

// redactor finds the elements that contribute to the rendered image.
type redactor struct {
	*Document
	// rendered holds the elements that are kept with their attributes and text. ancestors holds those that are kept
	// only because a rendered element inherits from them.
	rendered, ancestors, referenced map[*Node]bool
	// queue holds referenced elements that have yet to be visited.
	queue []*Node
}

// Redact removes what the rendered image does not show: hidden and off-canvas elements, unused definitions, titles,
// descriptions, comments, and the attributes in which editors store layer names or source diagrams.
func (d *Document) Redact() {
	r := redactor{Document: d, rendered: map[*Node]bool{}, ancestors: map[*Node]bool{}, referenced: map[*Node]bool{}}
	r.visit(d.Root, visibility{hasNoStroke: true, extent: newExtentState(d.Root)})
	for i := 0; i < len(r.queue); i++ {
		r.visit(r.queue[i], visibility{})
	}
	var stylesheets strings.Builder
	for n := range d.Root.All() {
		if n.Name == "style" {
			n.Children = []*Node{{Text: removeComments(n.TextContent()), Parent: n}}
			stylesheets.WriteString(n.Children[0].Text + " ")
			r.markRendered(n)
		}
	}
	selectorNames := map[string]bool{}
	for _, name := range identifierPattern().FindAllString(stylesheets.String(), -1) {
		selectorNames[name] = true
	}
	// An attribute selector or an escape sequence can match any name.
	keepsAllNames := strings.ContainsAny(stylesheets.String(), `[\`)
	isSelected := func(name string) bool { return keepsAllNames || selectorNames[name] }
	for n := range d.Root.All() {
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool {
			return !r.rendered[child] && !r.ancestors[child] && (child.Name != "" || !r.rendered[n])
		})
		r.redactAttributes(n, isSelected)
	}
}

var (
	identifierPattern = lazy.Regexp(`[\w\x{80}-\x{10FFFF}-]+`)
	// commentPattern also matches strings and URLs, in which /* starts no comment.
	commentPattern = lazy.Regexp(`(?s)("[^"]*"|'[^']*'|url\([^)]*\))|/\*.*?(?:\*/|$)`)
)

func removeComments(text string) string {
	if !strings.Contains(text, "/*") {
		return text
	}
	return commentPattern().ReplaceAllString(text, "$1")
}

// definitionElements are rendered only through a reference, or never.
var definitionElements = strings.Fields(`clipPath defs desc filter linearGradient marker mask pattern radialGradient
	style symbol title`)

// visit marks n, its visible descendants and their references as rendered, unless n is invisible.
func (r *redactor) visit(n *Node, state visibility) {
	if n.Name == "" {
		return
	}
	if r.isInvisible(n, &state) && !r.referenced[n] {
		switch {
		case n.Parent.Name == "switch": // Removing n would select the next alternative.
			n.Name, n.Children, n.Attrs = "g", nil, []Attr{{"systemLanguage", n.Get("systemLanguage")}}
		case n.Name == "tspan" && isDisplayed(n): // The text after n keeps about the same position.
			for descendant := range n.All() {
				descendant.Text = blankText(descendant.Text)
			}
		default:
			return
		}
	}
	for target := range r.listReferences(n) {
		r.markReferenced(target)
	}
	r.markRendered(n)
	if n.Parent != nil && !isDisplayed(n) && n.Name != "symbol" && !strings.HasSuffix(n.Name, "Gradient") {
		// A referenced element that is not displayed is needed only for its attributes, as by textPath.
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Name == "" })
		return
	}
	for _, child := range n.Children {
		if state.isHidden || state.hasNoFill && state.hasNoStroke {
			child.Text = blankText(child.Text)
		}
		if !slices.Contains(definitionElements, child.Name) {
			r.visit(child, state)
		}
	}
}

// blankText replaces each visible character of text with an en space.
func blankText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return r
		}
		return '\u2002'
	}, text)
}

func isDisplayed(n *Node) bool { return !strings.EqualFold(n.GetProperty("display"), "none") }

func isZero(text string) bool {
	value, ok := ParseLength(text, 1, 1)
	return ok && value <= 0
}

// isInvisible updates state with the properties of n, and reports whether n and its descendants paint nothing.
func (r *redactor) isInvisible(n *Node, state *visibility) bool {
	if value := strings.ToLower(n.GetProperty("visibility")); value != "" && value != "inherit" {
		state.isHidden = value == "hidden" || value == "collapse"
	}
	updatePaint := func(name string, isNone *bool) {
		if value := strings.ToLower(n.GetProperty(name)); value != "" && value != "inherit" {
			*isNone = value == "none" || value == "transparent"
		}
	}
	updatePaint("fill", &state.hasNoFill)
	updatePaint("stroke", &state.hasNoStroke)
	isLeaf := !slices.ContainsFunc(n.Children, func(child *Node) bool {
		return child.Name != "" && !slices.Contains(definitionElements, child.Name)
	})
	if n.Parent == nil || strings.HasPrefix(n.Name, "fe") || n.Name == "stop" {
		return false
	}
	isUnpainted := state.hasNoStroke && (state.hasNoFill || isZero(n.GetProperty("fill-opacity")))
	return !isDisplayed(n) ||
		isZero(n.GetProperty("opacity")) && n.Parent.Name != "clipPath" ||
		isLeaf && state.isHidden ||
		isLeaf && hasTextContent(n.Name) && (isUnpainted || isZero(n.GetProperty("font-size"))) ||
		state.extent.isOffCanvas(r.Document, n)
}

func (r *redactor) markReferenced(n *Node) {
	if !r.referenced[n] {
		r.referenced[n], r.queue = true, append(r.queue, n)
	}
}

func (r *redactor) markRendered(n *Node) {
	r.rendered[n] = true
	for n = n.Parent; n != nil && !r.rendered[n] && !r.ancestors[n]; n = n.Parent {
		r.ancestors[n] = true
		for target := range r.listReferences(n) {
			if strings.HasSuffix(target.Name, "Gradient") { // Descendants may inherit it as their paint.
				r.markReferenced(target)
			}
		}
	}
}

// renderingAttributes are the attributes that can affect rendering, apart from those of filter primitives.
var renderingAttributes = slices.Sorted(strings.FieldsSeq(`alignment-baseline baseline-shift clip clip-path clip-rule
	clipPathUnits
	color color-interpolation color-interpolation-filters cx cy d direction display dominant-baseline dx dy fill
	fill-opacity fill-rule filter filterUnits flood-color flood-opacity font-family font-size font-size-adjust
	font-stretch font-style font-variant font-weight fr fx fy gradientTransform gradientUnits height href
	image-rendering lang lengthAdjust letter-spacing lighting-color marker-end marker-mid marker-start markerHeight
	markerUnits markerWidth mask maskContentUnits maskUnits media offset opacity orient overflow path pathLength
	patternContentUnits patternTransform patternUnits points preserveAspectRatio primitiveUnits r refX refY rotate rx ry
	shape-rendering space spreadMethod startOffset stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset
	stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width style systemLanguage text-anchor
	text-decoration text-rendering textLength transform transform-origin type unicode-bidi version viewBox visibility
	width word-spacing writing-mode x x1 x2 y y1 y2`))

// redactAttributes keeps the attributes of n that affect rendering. isSelected reports whether a style sheet may use
// an id, class or attribute name.
func (r *redactor) redactAttributes(n *Node, isSelected func(name string) bool) {
	for i, a := range n.Attrs {
		switch _, isRendering := slices.BinarySearch(renderingAttributes, a.Name); {
		case a.Name == "id":
			if !r.referenced[n] && !isSelected(a.Value) {
				n.Attrs[i].Value = ""
			}
		case a.Name == "class":
			isUnused := func(class string) bool { return !isSelected(class) }
			n.Attrs[i].Value = strings.Join(slices.DeleteFunc(strings.Fields(a.Value), isUnused), " ")
		case a.Name == "style":
			n.Attrs[i].Value = removeComments(a.Value)
		case isRendering, r.matcher.UsesAttribute(a.Name):
		case !strings.HasPrefix(n.Name, "fe") || strings.HasPrefix(a.Name, "data-"):
			n.Attrs[i].Value = ""
		}
	}
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a Attr) bool { return a.Value == "" })
}
