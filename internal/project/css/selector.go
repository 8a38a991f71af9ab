package css

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Selector describes a parsed complex selector.
type Selector struct {
	// PseudoElement is "::before", "::after", "::marker", "::first-letter" or "".
	PseudoElement string
	Specificity   int
	// IsUniversal is set if the last compound selector has no conditions, as in "*" or "ul > ::before".
	IsUniversal bool

	lastNode     nodeID
	neverMatches bool
}

// ErrNeverMatches is the error for a selector that needs user interaction, such as a:hover.
var ErrNeverMatches = errors.New("the selector cannot match in a static document")

// The amounts that simple selectors add to Selector.Specificity.
const tagSpecificity, classSpecificity, idSpecificity = 1, 1 << 10, 1 << 20

// universalKey indexes the compound selectors that require no particular id, class, attribute value or tag.
const universalKey = "*"

var (
	pseudoElements     = []string{"before", "after", "marker", "first-letter"}
	interactivePseudos = []string{
		"hover", "focus", "focus-visible", "focus-within", "active", "visited", "target", "checked", "disabled",
		"selection", "placeholder", "backdrop",
	}
	structuralPseudo = regexp.MustCompile(`^(first|last|only|nth|nth-last)-(child|of-type)$`)
	nthPattern       = regexp.MustCompile(`^(?:([+-]?)(\d*)n([+-]\d+)?|([+-]?\d+))$`)
)

// A simpleSelector is one condition on an element.
type simpleSelector struct {
	// matches is nil for "*" and for a pseudo-element.
	matches     func(*matchContext) bool
	specificity int
	// indexKeys, if not nil, includes at least one of the Element.indexKeys of every matching element.
	indexKeys []string
}

// A compoundSelector is conditions that one element must all satisfy.
type compoundSelector struct {
	conditions []func(*matchContext) bool
	indexKeys  []string
}

func (c compoundSelector) matches(context *matchContext) bool {
	for _, matches := range c.conditions {
		if !matches(context) {
			return false
		}
	}
	return true
}

// computeSelectivity ranks index keys: ids, then classes and attributes, then tags, then universalKey.
func computeSelectivity(keys []string) int {
	selectivity := 3
	for _, key := range keys {
		switch key[0] {
		case '#':
		case '.', '[':
			selectivity = min(selectivity, 2)
		case universalKey[0]:
			return 0
		default:
			selectivity = min(selectivity, 1)
		}
	}
	return selectivity
}

func newUnsupportedError(part string) error { return fmt.Errorf("%s in a selector", part) }

// IsCombinator reports whether v is >, + or ~.
func (v Value) IsCombinator() bool {
	return v.IsDelimiter(">") || v.IsDelimiter("+") || v.IsDelimiter("~")
}

func (t *selectorTree) parseSelector(values Values) (Selector, error) {
	var selector Selector
	for combinator := byte(0); ; {
		compound, rest, err := t.parseCompound(values, &selector)
		if err != nil {
			return selector, err
		}
		source := values[:len(values)-len(rest)].String()
		selector.lastNode = t.addNode(selectorEdge{selector.lastNode, combinator}, source, compound)
		selector.IsUniversal = len(compound.conditions) == 0
		switch {
		case len(rest) == 0:
			return selector, nil
		case selector.PseudoElement != "":
			return selector, newUnsupportedError("anything after " + selector.PseudoElement)
		case rest[0].IsCombinator():
			combinator, values = rest[0].Text[0], rest[1:]
		default:
			combinator, values = ' ', rest
		}
	}
}

// parseCompound parses values up to the next combinator, and adds to the specificity of selector.
func (t *selectorTree) parseCompound(values Values, selector *Selector) (compoundSelector, Values, error) {
	compound := compoundSelector{indexKeys: []string{universalKey}}
	if len(values) == 0 || values[0].IsCombinator() {
		return compound, nil, newUnsupportedError("a >, + or ~ with nothing on one side")
	}
	for isFirst := true; isFirst || len(values) > 0 && !values[0].IsCombinator() && !values[0].SpaceBefore; {
		simple, rest, err := t.parseSimple(values, selector)
		if err != nil {
			return compound, nil, err
		}
		if selector.Specificity += simple.specificity; simple.matches != nil {
			compound.conditions = append(compound.conditions, simple.matches)
		}
		if simple.indexKeys != nil && computeSelectivity(simple.indexKeys) >= computeSelectivity(compound.indexKeys) {
			compound.indexKeys = simple.indexKeys
		}
		values, isFirst = rest, false
	}
	return compound, values, nil
}

func (t *selectorTree) parseSimple(values Values, selector *Selector) (simpleSelector, Values, error) {
	first, rest := values[0], values[1:]
	hasName := len(rest) > 0 && !rest[0].SpaceBefore
	switch {
	case selector.PseudoElement != "" && !first.IsDelimiter(":"):
		return simpleSelector{}, nil, newUnsupportedError("anything after " + selector.PseudoElement)
	case first.IsDelimiter("*"):
		return simpleSelector{}, rest, nil
	case first.Kind == Ident:
		tag := first.Keyword()
		matches := func(c *matchContext) bool { return strings.EqualFold(c.Tag, tag) }
		return simpleSelector{matches, tagSpecificity, []string{tag}}, rest, nil
	case first.Kind == Hash && strings.IndexAny(first.source[1:], "0123456789") == 0:
		return simpleSelector{}, nil, newUnsupportedError(
			fmt.Sprintf("an id that starts with a digit (write [id=%q])", first.Text))
	case first.Kind == Hash:
		t.markUsed("#" + first.Text)
		matches := func(c *matchContext) bool { return c.ID == first.Text }
		return simpleSelector{matches, idSpecificity, []string{"#" + first.Text}}, rest, nil
	case first.IsDelimiter(".") && hasName && rest[0].Kind == Ident:
		class := rest[0].Text
		matches := func(c *matchContext) bool { return c.HasClass(class) }
		return simpleSelector{matches, classSpecificity, []string{"." + class}}, rest[1:], nil
	case first.Kind == Block && first.Text == "[":
		simple, err := t.parseAttributeSelector(first.Args)
		return simple, rest, err
	case first.IsDelimiter(":") && hasName:
		if rest[0].IsDelimiter(":") && len(rest) > 1 {
			rest = rest[1:]
		}
		simple, err := t.parsePseudo(rest[0], selector)
		return simple, rest[1:], err
	}
	return simpleSelector{}, nil, newUnsupportedError(strconv.Quote(values[:1].String()))
}

var attributeOperators = map[string]func(actual, expected string) bool{
	"=":  func(actual, expected string) bool { return actual == expected },
	"~=": containsWord,
	"|=": func(actual, expected string) bool { return strings.HasPrefix(actual+"-", expected+"-") },
	"^=": func(actual, expected string) bool { return expected != "" && strings.HasPrefix(actual, expected) },
	"$=": func(actual, expected string) bool { return expected != "" && strings.HasSuffix(actual, expected) },
	"*=": func(actual, expected string) bool { return expected != "" && strings.Contains(actual, expected) },
}

func (t *selectorTree) parseAttributeSelector(args Values) (simpleSelector, error) {
	simple, err := simpleSelector{specificity: classSpecificity}, newUnsupportedError("["+args.String()+"]")
	ignoresCase := len(args) == 4 && args[3].Keyword() == "i"
	if len(args) != 1 && len(args) != 3 && !ignoresCase || args[0].Kind != Ident {
		return simple, err
	}
	name, compare, expected := args[0].Keyword(), func(string, string) bool { return true }, ""
	if len(args) > 1 {
		compare, expected = attributeOperators[args[1].Text], args[2].Text
		if compare == nil || args[2].Kind != Ident && args[2].Kind != String {
			return simple, err
		}
		if args[1].Text == "=" && !ignoresCase && name != "id" && name != "class" {
			simple.indexKeys = []string{"[" + name + "=" + expected}
		}
	}
	if t.SupportsAttribute != nil && !t.SupportsAttribute(name) {
		return simple, err
	}
	t.markUsed("[" + name)
	simple.matches = func(c *matchContext) bool {
		actual, ok := c.Attribute(name)
		if ignoresCase {
			return ok && compare(strings.ToLower(actual), strings.ToLower(expected))
		}
		return ok && compare(actual, expected)
	}
	return simple, nil
}

func (t *selectorTree) parsePseudo(value Value, selector *Selector) (simpleSelector, error) {
	simple := simpleSelector{specificity: classSpecificity}
	switch name := strings.ToLower(value.Text); {
	case slices.Contains(interactivePseudos, name) || strings.HasPrefix(name, "-webkit-scrollbar"):
		selector.neverMatches, simple.matches = true, func(*matchContext) bool { return false }
	case selector.PseudoElement != "":
		return simple, newUnsupportedError("anything after " + selector.PseudoElement)
	case slices.Contains(pseudoElements, value.Keyword()):
		selector.PseudoElement, simple.specificity = "::"+name, tagSpecificity
	case name == "root":
		simple.matches = func(c *matchContext) bool { return !c.parent.isElement }
	case name == "link" || name == "any-link":
		simple.matches = func(c *matchContext) bool { return c.Tag == "a" }
	case value.IsFunction("lang"):
		simple.matches = func(c *matchContext) bool {
			return value.Args.Contains(func(tag Value) bool {
				return strings.HasPrefix(c.language+"-", strings.ToLower(tag.Text)+"-")
			})
		}
	case value.IsFunction("is"), value.IsFunction("where"), value.IsFunction("not"):
		return t.parseSelectorList(value)
	case structuralPseudo.MatchString(name):
		return t.parseStructuralPseudo(name, value)
	default:
		return simple, newUnsupportedError(":" + name)
	}
	return simple, nil
}

// parseSelectorList parses the function :is(), :where() or :not().
func (t *selectorTree) parseSelectorList(function Value) (simple simpleSelector, err error) {
	var alternatives []nodeID
	isNegated := function.Text == "not"
	for _, values := range function.Args.Split(",") {
		inner, err := t.parseSelector(values)
		if err != nil {
			return simple, err
		}
		if inner.PseudoElement != "" {
			return simple, newUnsupportedError(fmt.Sprintf("%q inside :%s()", values.String(), function.Text))
		}
		if alternatives = append(alternatives, inner.lastNode); function.Text != "where" {
			simple.specificity = max(simple.specificity, inner.Specificity)
		}
		if !isNegated {
			simple.indexKeys = append(simple.indexKeys, t.nodes[inner.lastNode-1].compound.indexKeys...)
		}
	}
	simple.matches = func(c *matchContext) bool {
		return slices.ContainsFunc(alternatives, func(id nodeID) bool { return t.matchesNode(id, c) }) != isNegated
	}
	return simple, nil
}

// An nthPosition matches the 1-based sibling indexes step*n + offset, for n ≥ 0.
type nthPosition struct {
	step, offset    int
	fromEnd, ofType bool
}

func (p nthPosition) matches(index, siblingCount int) bool {
	if p.fromEnd {
		index = siblingCount + 1 - index
	}
	if p.step == 0 {
		return index == p.offset
	}
	return (index-p.offset)%p.step == 0 && (index-p.offset)/p.step >= 0
}

// parseStructuralPseudo parses :first-child, :nth-of-type() and the like.
func (t *selectorTree) parseStructuralPseudo(name string, value Value) (simpleSelector, error) {
	const maxPositions = 64
	position := nthPosition{offset: 1, fromEnd: strings.Contains(name, "last"), ofType: strings.HasSuffix(name, "type")}
	if strings.HasPrefix(name, "nth") {
		text := strings.NewReplacer(" ", "", "odd", "2n+1", "even", "2n").Replace(strings.ToLower(value.Args.String()))
		groups := nthPattern.FindStringSubmatch(text)
		if groups == nil {
			return simpleSelector{}, newUnsupportedError(":" + Values{value}.String())
		}
		if groups[4] == "" && groups[2] == "" {
			groups[2] = "1"
		}
		// An absent group parses as 0.
		position.step, _ = strconv.Atoi(groups[1] + groups[2])
		position.offset, _ = strconv.Atoi(groups[3] + groups[4])
	}
	required := []nthPosition{position}
	if strings.HasPrefix(name, "only") {
		required = append(required, nthPosition{offset: 1, fromEnd: true, ofType: position.ofType})
	}
	var mask uint64
	for _, position := range required {
		bit := slices.Index(t.positions, position)
		if bit < 0 {
			if bit = len(t.positions); bit == maxPositions {
				return simpleSelector{}, fmt.Errorf("more than %d different :nth-child() patterns", maxPositions)
			}
			t.positions = append(t.positions, position)
		}
		mask |= 1 << bit
	}
	matches := func(c *matchContext) bool { return c.positions&mask == mask }
	return simpleSelector{matches: matches, specificity: classSpecificity}, nil
}
