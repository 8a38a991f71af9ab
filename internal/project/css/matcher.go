package css

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
)

// Matcher finds the rules, of type R, whose selectors match the elements of a tree. The zero Matcher has no rules.
// After the last call to Add it is safe for concurrent use.
//
// The tree is matched from the root down: an element's MatchState is computed from that of its parent. Selectors are
// stored as a prefix tree of compound selectors whose edges are indexed by id, class, attribute or tag, so the cost of
// an element does not depend on the number of rules that cannot match it.
type Matcher[R any] struct {
	selectorTree
	// rules maps a node of the tree to the rules whose selectors end at it.
	rules     map[nodeID][]MatchedRule[R]
	ruleCount int
}

// MatchedRule is a rule, with the Selector that matched.
type MatchedRule[R any] struct {
	Selector
	Rule  R
	order int
}

// Add registers rule under one complex selector. The error is ErrNeverMatches for a selector such as a:hover;
// any other error names the unsupported part of the selector.
func (m *Matcher[R]) Add(values Values, rule R) (Selector, error) {
	selector, err := m.parseSelector(values)
	if err != nil {
		return selector, err
	}
	if selector.neverMatches {
		return selector, ErrNeverMatches
	}
	if m.rules == nil {
		m.rules = map[nodeID][]MatchedRule[R]{}
	}
	m.rules[selector.lastNode] = append(m.rules[selector.lastNode], MatchedRule[R]{selector, rule, m.ruleCount})
	m.ruleCount++
	return selector, nil
}

// Rules returns the rules that match the element of state, by ascending specificity and then in the order of Add.
func (m *Matcher[R]) Rules(state MatchState) []MatchedRule[R] {
	var rules []MatchedRule[R]
	for id := range state.matched.all() {
		rules = append(rules, m.rules[id]...)
	}
	slices.SortFunc(rules, func(a, b MatchedRule[R]) int {
		return cmp.Or(cmp.Compare(a.Specificity, b.Specificity), cmp.Compare(a.order, b.order))
	})
	return rules
}

// MatchState is the result of matching an element. The zero MatchState is that of the root's parent. It is comparable.
type MatchState struct {
	// matched holds the nodes that the element matches. ancestors holds those that it or an ancestor matches,
	// and that a descendant combinator follows.
	matched, ancestors nodeSet
	// Language is the value of the nearest lang attribute, in lower case.
	Language  string
	isElement bool
}

// SiblingState summarizes an element's preceding siblings. A first child's is the zero value. It is comparable.
type SiblingState struct {
	// previous holds the nodes that the previous sibling matches and that + follows. preceding holds those that
	// any preceding sibling matches and that ~ follows.
	previous, preceding nodeSet
}

// Subject is an Element reduced to what the added selectors test, with its position among its siblings.
// It is comparable: equal arguments to Match give equal results, so callers can cache them.
type Subject struct {
	Element
	// positions has bit i set if the element satisfies selectorTree.positions[i].
	positions uint64
}

// nodeID is an index of selectorTree.nodes plus 1. The value 0 is the root, which precedes every first compound.
type nodeID uint32

// A selectorNode is a compound selector together with the selector prefix that leads to it.
type selectorNode struct {
	selectorEdge
	compound compoundSelector
	// followedBy holds each combinator that follows this node in some selector.
	followedBy string
}

// A selectorEdge leads from the node previous, through a combinator (' ', '>', '+' or '~'; 0 from the root).
type selectorEdge struct {
	previous   nodeID
	combinator byte
}

type edgeKey struct {
	selectorEdge
	text string
}

type selectorTree struct {
	// SupportsAttribute, if not nil, reports whether elements carry the named attribute. A selector that tests any
	// other attribute is unsupported.
	SupportsAttribute func(name string) bool

	nodes []selectorNode
	// bySource finds the node of a compound's source text, and byIndexKey the candidates for an element's index key.
	bySource   map[edgeKey]nodeID
	byIndexKey map[edgeKey][]nodeID
	positions  []nthPosition
	// usedNames holds "#id" for each id selector and "[name" for each attribute selector.
	usedNames map[string]bool
}

// UsesAttribute reports whether any added selector tests the named attribute. Callers may omit the others.
func (t *selectorTree) UsesAttribute(name string) bool {
	return name == "lang" || t.usedNames["["+strings.ToLower(name)]
}

func (t *selectorTree) markUsed(name string) {
	if t.usedNames == nil {
		t.usedNames = map[string]bool{}
	}
	t.usedNames[name] = true
}

// addNode returns the node that edge leads to for the compound whose text is source, creating it if necessary.
func (t *selectorTree) addNode(edge selectorEdge, source string, compound compoundSelector) nodeID {
	if id, ok := t.bySource[edgeKey{edge, source}]; ok {
		return id
	}
	if t.bySource == nil {
		t.bySource, t.byIndexKey = map[edgeKey]nodeID{}, map[edgeKey][]nodeID{}
	}
	t.nodes = append(t.nodes, selectorNode{selectorEdge: edge, compound: compound})
	id := nodeID(len(t.nodes))
	t.bySource[edgeKey{edge, source}] = id
	for _, key := range compound.indexKeys {
		t.byIndexKey[edgeKey{edge, key}] = append(t.byIndexKey[edgeKey{edge, key}], id)
	}
	if edge.previous != 0 && !t.isFollowedBy(edge.previous, edge.combinator) {
		t.nodes[edge.previous-1].followedBy += string(edge.combinator)
	}
	return id
}

func (t *selectorTree) isFollowedBy(id nodeID, combinator byte) bool {
	return strings.IndexByte(t.nodes[id-1].followedBy, combinator) >= 0
}

// Subjects yields the index and Subject of each of siblings. It skips those without a Tag, which stand for text.
func (t *selectorTree) Subjects(siblings []Element) iter.Seq2[int, Subject] {
	return func(yield func(int, Subject) bool) {
		var typeCounts, typeIndexes map[string]int
		if len(siblings) > 1 && slices.ContainsFunc(t.positions, func(p nthPosition) bool { return p.ofType }) {
			typeCounts, typeIndexes = map[string]int{}, map[string]int{}
		}
		count, index := 0, 0
		for i := range siblings {
			if tag := siblings[i].Tag; tag != "" {
				if count++; typeCounts != nil {
					typeCounts[tag]++
				}
			}
		}
		for i, element := range siblings {
			if element.Tag == "" {
				continue
			}
			index++
			typeIndex, typeCount := 1, 1
			if typeCounts != nil {
				typeIndexes[element.Tag]++
				typeIndex, typeCount = typeIndexes[element.Tag], typeCounts[element.Tag]
			}
			subject := Subject{Element: element}
			if element.ID != "" && !t.usedNames["#"+element.ID] && !t.usedNames["[id"] {
				subject.ID = ""
			}
			for bit, p := range t.positions {
				if p.ofType && p.matches(typeIndex, typeCount) || !p.ofType && p.matches(index, count) {
					subject.positions |= 1 << bit
				}
			}
			if !yield(i, subject) {
				return
			}
		}
	}
}

// MatchChildren returns the MatchState of each of children, whose parent has the state parent.
func (t *selectorTree) MatchChildren(parent MatchState, children []Element) []MatchState {
	states := make([]MatchState, len(children))
	var siblings SiblingState
	for i, subject := range t.Subjects(children) {
		states[i], siblings = t.Match(parent, siblings, subject)
	}
	return states
}

// A matchContext is everything that a selector can test about one element.
type matchContext struct {
	Subject
	parent   MatchState
	siblings SiblingState
	language string
}

// predecessors returns the nodes from which combinator leads to the element.
func (c *matchContext) predecessors(combinator byte) nodeSet {
	switch combinator {
	case ' ':
		return c.parent.ancestors
	case '>':
		return c.parent.matched
	case '+':
		return c.siblings.previous
	}
	return c.siblings.preceding
}

func (t *selectorTree) matchesNode(id nodeID, context *matchContext) bool {
	node := &t.nodes[id-1]
	isReachable := node.previous == 0 || context.predecessors(node.combinator).contains(node.previous)
	return isReachable && node.compound.matches(context)
}

// Match returns the state of subject, and the SiblingState of its next sibling.
func (t *selectorTree) Match(parent MatchState, siblings SiblingState, subject Subject) (MatchState, SiblingState) {
	context := &matchContext{subject, parent, siblings, parent.Language}
	if language, ok := subject.Attribute("lang"); ok {
		context.language = strings.ToLower(language)
	}
	var matched []nodeID
	keys := subject.indexKeys()
	followEdge := func(edge selectorEdge) {
		for _, key := range keys {
			for _, id := range t.byIndexKey[edgeKey{edge, key}] {
				if t.nodes[id-1].compound.matches(context) {
					matched = append(matched, id)
				}
			}
		}
	}
	followEdge(selectorEdge{})
	for _, combinator := range []byte(" >+~") {
		for previous := range context.predecessors(combinator).all() {
			if t.isFollowedBy(previous, combinator) {
				followEdge(selectorEdge{previous, combinator})
			}
		}
	}
	extend := func(set nodeSet, combinator byte) nodeSet {
		return set.union(slices.DeleteFunc(slices.Clone(matched), func(id nodeID) bool {
			return !t.isFollowedBy(id, combinator)
		}))
	}
	state := MatchState{nodeSet("").union(matched), extend(parent.ancestors, ' '), context.language, true}
	return state, SiblingState{extend("", '+'), extend(siblings.preceding, '~')}
}

// A nodeSet is a sorted set of node IDs, encoded as a string so that it is comparable.
type nodeSet string

const nodeIDSize = 4

func (s nodeSet) at(index int) nodeID {
	return nodeID(binary.BigEndian.Uint32([]byte(s[index*nodeIDSize:][:nodeIDSize])))
}

func (s nodeSet) all() iter.Seq[nodeID] {
	return func(yield func(nodeID) bool) {
		for i := range len(s) / nodeIDSize {
			if !yield(s.at(i)) {
				return
			}
		}
	}
}

func (s nodeSet) contains(id nodeID) bool {
	_, found := sort.Find(len(s)/nodeIDSize, func(i int) int { return cmp.Compare(id, s.at(i)) })
	return found
}

func (s nodeSet) union(ids []nodeID) nodeSet {
	if !slices.ContainsFunc(ids, func(id nodeID) bool { return !s.contains(id) }) {
		return s
	}
	merged := append(slices.Collect(s.all()), ids...)
	slices.Sort(merged)
	var encoded []byte
	for _, id := range slices.Compact(merged) {
		encoded = binary.BigEndian.AppendUint32(encoded, uint32(id))
	}
	return nodeSet(encoded)
}
