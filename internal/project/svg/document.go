package svg

import (
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"

	"rulebook/internal/project/css"
	"rulebook/internal/source/lazy"
)

// Document is an SVG tree with its CSS resolved.
type Document struct {
	Root *Node
	// Unsupported describes the CSS rules that were not applied.
	Unsupported Features

	byID    map[string]*Node
	matcher css.Matcher[[]declaration]
	// inlineStyles memoizes the parsing of style attributes.
	inlineStyles map[string][]declaration
}

type declaration struct {
	Attr
	isImportant bool
}

// NewDocument indexes the tree at root, and sets the Declarations of each element.
func NewDocument(root *Node) *Document {
	d := &Document{Root: root, byID: map[string]*Node{}, inlineStyles: map[string][]declaration{"": nil}}
	hasStylesheet := false
	for n := range root.All() {
		if id := n.Get("id"); id != "" {
			d.byID[id] = n
		}
		if mediaType := n.Get("type"); n.Name == "style" && (mediaType == "" || mediaType == "text/css") {
			d.addStylesheet(n.TextContent())
			hasStylesheet = true
		}
	}
	d.applyCascade([]*Node{root}, css.MatchState{}, hasStylesheet)
	return d
}

func (d *Document) addStylesheet(text string) {
	sheet, diagnostics := css.Parse("", text) // As in a browser, an invalid rule has no effect.
	if len(sheet.Rules) == 0 && diagnostics.HasErrors() {
		d.Unsupported.Addf("its style sheet (%s)", diagnostics[0].Message)
	}
	for _, rule := range sheet.Rules {
		if name := rule.AtKeyword; name != "" {
			if name != "font-face" && name != "dropped" && !strings.Contains(rule.Prelude.String(), "dark") {
				d.Unsupported.Addf("its @%s rules", name)
			}
			continue
		}
		for _, selector := range rule.Prelude.Split(",") {
			if _, err := d.matcher.Add(selector, expandShorthands(rule)); err != nil &&
				!errors.Is(err, css.ErrNeverMatches) {
				d.Unsupported.Addf("the rule for %s", strings.TrimSpace(selector.String()))
			}
		}
	}
}

// fontShorthand captures the keywords before the size, the size, and the families.
var fontShorthand = lazy.Regexp(`^(.*?)([\d.]+[a-z%]+)(?:\s*/\s*\S+)?\s*(.+)$`)

func expandShorthands(rule *css.Rule) (expanded []declaration) {
	for _, d := range rule.Declarations {
		add := func(name, value string) { expanded = append(expanded, declaration{Attr{name, value}, d.Important}) }
		switch value := strings.TrimSpace(d.Values.String()); d.Name {
		case "marker":
			for _, name := range []string{"marker-start", "marker-mid", "marker-end"} {
				add(name, value)
			}
		case "font":
			if match := fontShorthand().FindStringSubmatch(value); match != nil {
				for _, name := range []string{"font-style", "font-variant", "font-weight"} {
					add(name, match[1]+" normal")
				}
				add("font-size", match[2])
				add("font-family", match[3])
			}
		case "text-decoration-line":
			add("text-decoration", value)
		default:
			add(d.Name, value)
		}
	}
	return expanded
}

func (d *Document) parseInlineStyle(text string) []declaration {
	declarations, isParsed := d.inlineStyles[text]
	if !isParsed {
		if sheet, _ := css.Parse("", "a{"+text+"}"); len(sheet.Rules) > 0 {
			declarations = expandShorthands(sheet.Rules[0])
		}
		d.inlineStyles[text] = declarations
	}
	return declarations
}

// applyCascade sets the Declarations of siblings and their descendants.
func (d *Document) applyCascade(siblings []*Node, parent css.MatchState, hasStylesheet bool) {
	states := make([]css.MatchState, len(siblings))
	if hasStylesheet {
		elements := make([]css.Element, len(siblings))
		for i, n := range siblings {
			elements[i] = css.Element{Tag: n.Name, ID: n.Get("id"), Classes: n.Get("class")}
			for _, a := range n.Attrs {
				if d.matcher.UsesAttribute(a.Name) {
					elements[i] = elements[i].WithAttribute(a.Name, a.Value)
				}
			}
		}
		states = d.matcher.MatchChildren(parent, elements)
	}
	for i, n := range siblings {
		var matched []declaration
		for _, rule := range d.matcher.Rules(states[i]) {
			matched = append(matched, rule.Rule...)
		}
		matched = append(matched, d.parseInlineStyle(n.Get("style"))...)
		n.Declarations = nil
		for _, isImportant := range [2]bool{false, true} {
			for _, declaration := range matched {
				if declaration.isImportant == isImportant {
					n.Declarations = append(n.Declarations, declaration.Attr)
				}
			}
		}
		if len(n.Children) > 0 {
			d.applyCascade(n.Children, states[i], hasStylesheet)
		}
	}
}

// GetProperty returns the value that n's CSS or presentation attribute gives the named property, or "".
func (n *Node) GetProperty(name string) string {
	for _, declaration := range slices.Backward(n.Declarations) {
		if declaration.Name == name {
			return declaration.Value
		}
	}
	return strings.TrimSpace(n.Get(name))
}

// Resolve returns the element that reference names as "#id" or "url(#id)". It returns nil if there is none, or if
// elementNames are given and the element has none of them.
func (d *Document) Resolve(reference string, elementNames ...string) *Node {
	_, id, _ := strings.Cut(reference, "#")
	if strings.HasPrefix(reference, "url(") {
		id, _, _ = strings.Cut(id, ")")
	}
	id = strings.Trim(id, `"' `)
	n := d.byID[id]
	if unescaped, err := url.PathUnescape(id); n == nil && err == nil {
		n = d.byID[unescaped]
	}
	if n == nil || len(elementNames) > 0 && !slices.Contains(elementNames, n.Name) {
		return nil
	}
	return n
}

// listReferences yields the elements that n names in its attributes and declarations.
func (d *Document) listReferences(n *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, list := range [2][]Attr{n.Attrs, n.Declarations} {
			for _, a := range list {
				reference := strings.TrimSpace(a.Value)
				if start := strings.Index(reference, "url("); start >= 0 && a.Name != "style" {
					reference = reference[start:]
				} else if a.Name != "href" || !strings.HasPrefix(reference, "#") {
					continue
				}
				if target := d.Resolve(reference); target != nil && !yield(target) {
					return
				}
			}
		}
	}
}

// CheckExpansion rejects a document whose references instantiate too many elements. It takes linear time.
func (d *Document) CheckExpansion() error {
	const maxInstances = 1_000_000
	elementCount := 0
	for range d.Root.All() {
		elementCount++
	}
	counts := map[*Node]int{}
	var countInstances func(n *Node) int
	countInstances = func(n *Node) int {
		if count, isVisited := counts[n]; isVisited {
			return count
		}
		counts[n] = 0 // A reference cycle instantiates nothing.
		count := 1
		for _, child := range n.Children {
			count += countInstances(child)
		}
		for target := range d.listReferences(n) {
			if !strings.HasSuffix(target.Name, "Gradient") {
				count += countInstances(target)
			}
		}
		counts[n] = min(count, elementCount+maxInstances+1)
		return counts[n]
	}
	if countInstances(d.Root) > elementCount+maxInstances {
		return fmt.Errorf("its nested references expand to over %d elements, which is the limit", maxInstances)
	}
	return nil
}
