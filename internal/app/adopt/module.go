package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

const (
	// maxCollectionDepth is counted from an export, and maxFieldDepth from a record.
	maxCollectionDepth, maxFieldDepth = 5, 3
	// maxNodes stops the traversal of a module that exports a very large object graph.
	maxNodes = 500_000
)

// A node is a value of the module. It has either a leaf or children.
type node struct {
	// call is a template operand that evaluates to the value.
	call, key string
	// isPositional is set if call selects a list's item by its index.
	isPositional bool
	isList       bool
	leaf         *leaf
	children     []*node
}

// A collection is a list or an object of the module, or a function's results, seen as a table.
type collection struct {
	// call is "" for the module's constants and for a function's results.
	call    string
	name    tokenSet
	records []*record
	// fields are the keys of the records' leaves, in order of first use.
	fields     []string
	fieldNames map[string]tokenSet
	isList     bool
	// isListItem is set if the collection's own key is a number.
	isListItem bool
	// columnByField is set for the results of a function of a table's rows and columns.
	columnByField map[string]int
}

// A record is a row of a collection.
type record struct {
	*node
	leaves map[string]*leaf
	// names holds the tokens of the key and of each string field.
	names []tokenSet
	// number is the key, if that is a number.
	number *quantity
}

// A leaf is a scalar value.
type leaf struct {
	call  string
	value any
	text  string
	// quantity is nil unless the value is a number or dice.
	quantity *quantity
	// high is the number, or the upper bound of a span that is stored as text.
	high *quantity
	// variant is a different result of the same function for another input in the row's span, or nil.
	variant *leaf
	// isMatched is set once a cell is matched to the leaf.
	isMatched bool
}

type namedLeaf struct {
	*leaf
	name tokenSet
}

// module indexes the exports of the rules.
type module struct {
	collections tokenIndex[*collection]
	functions   tokenIndex[*function]
	// leaves holds each number and dice value by its magnitude, named by its complete path.
	leaves    map[string]*tokenIndex[namedLeaf]
	nodeCount int
}

func readModule(rules *rule.Set, root *source.Root) *module {
	m, constants := &module{leaves: map[string]*tokenIndex[namedLeaf]{}}, &node{}
	definitions := &definitionReader{root: root, lines: map[string][]string{}}
	for _, name := range slices.Sorted(maps.Keys(rules.Values)) {
		switch v := rules.Values[name]; {
		case !identifierPattern.MatchString(name):
		case value.IsFunc(v):
			f := &function{name: name, tokens: tokenize(name), value: v}
			f.parameters = definitions.readParameters(rules.Definitions[name])
			m.functions.add(f, f.tokens, nil)
		default:
			export := m.readNode(name, name, value.Value{V: v}, maxCollectionDepth+maxFieldDepth)
			if m.addCollections(export, nil); export.leaf != nil {
				constants.children = append(constants.children, export)
			}
		}
	}
	m.indexCollection(newCollection(nil, constants))
	return m
}

var identifierPattern = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (m *module) readNode(call, key string, v value.Value, depth int) *node {
	n := &node{call: call, key: key}
	items, isList := v.V.([]any)
	_, isRecord := v.V.(rule.Record)
	if m.nodeCount++; !isList && !isRecord {
		n.leaf = newLeaf(call, value.UnwrapNumeral(v.V))
		return n
	}
	entries, err := v.Entries()
	if err != nil || depth == 0 || m.nodeCount > maxNodes {
		return n
	}
	_, isCollection := v.V.(rule.Collection)
	keyField, keys := findKeyField(items)
	n.isList = isList
	for entry, err := range entries {
		key, keyErr := value.Print(entry.Key.V)
		if err != nil || keyErr != nil || value.IsFunc(entry.Item.V) {
			continue // A template could not print it.
		}
		key = punctuationNormalizer.Replace(key)
		childCall := fmt.Sprintf("(index %s %q)", call, key)
		switch {
		case keys != nil:
			childCall = fmt.Sprintf("(find %q %q %s)", keyField, keys[entry.Key.V.(int)], call)
		case !value.IsText(entry.Key.V):
			childCall = fmt.Sprintf("(index %s %s)", call, key)
		case identifierPattern.MatchString(key) && !isCollection:
			childCall = call + "." + key
		}
		child := m.readNode(childCall, key, entry.Item, depth-1)
		child.isPositional = isList && keys == nil
		n.children = append(n.children, child)
	}
	return n
}

// findKeyField returns a field whose value is a distinct name in each of items, and those names. It returns nil if
// there is no such field. The field of a list that starts with a name is "0".
func findKeyField(items []any) (field string, keys []string) {
	if len(items) == 0 {
		return "", nil
	}
	fields := []string{"id", "_id", "key", "slug", "name", "label", "0"}
	if first, ok := items[0].(rule.Record); ok {
		fields = append(fields, first.Keys()...)
	}
	for _, field := range fields {
		seen := map[string]bool{}
		keys = nil
		for _, item := range items {
			var key any
			if list, ok := item.([]any); ok && field == "0" && len(list) > 0 {
				key = list[0]
			} else if r, ok := item.(rule.Record); ok {
				key, _, _ = r.Field(field) // A field that fails is not a key.
			}
			text, _ := key.(string)
			if text == "" || seen[text] || parseQuantity(text) != nil || spanPattern.MatchString(text) {
				break
			}
			seen[text], keys = true, append(keys, text)
		}
		if len(keys) == len(items) {
			return field, keys
		}
	}
	return "", nil
}

// addCollections indexes the collections and leaves under n that can be reached by keys alone.
func (m *module) addCollections(n *node, path []string) {
	if n.isPositional {
		return
	}
	path = append(slices.Clip(path), n.key)
	if n.leaf != nil && n.leaf.quantity != nil {
		key := n.leaf.quantity.formatMagnitude()
		m.leaves[key] = cmp.Or(m.leaves[key], &tokenIndex[namedLeaf]{})
		m.leaves[key].add(namedLeaf{n.leaf, tokenizePath(path)}, tokenizePath(path), nil)
	}
	if len(n.children) > 1 && len(path) <= maxCollectionDepth {
		m.indexCollection(newCollection(tokenizePath(path), n))
	}
	for _, child := range n.children {
		m.addCollections(child, path)
	}
}

func (m *module) indexCollection(c *collection) {
	var content tokenSet
	for _, field := range c.fields {
		content = append(content, c.fieldNames[field]...)
	}
	for _, r := range c.records {
		content = append(content, slices.Concat(r.names...)...)
		for _, l := range r.leaves {
			if l.quantity != nil {
				content = append(content, tokenize(l.text)...)
			}
		}
	}
	m.collections.add(c, c.name, content)
}

// tokenizePath returns the tokens of the keys in path, without list indexes.
func tokenizePath(path []string) tokenSet {
	isIndex := func(key string) bool { return strings.Trim(key, "0123456789") == "" }
	return tokenize(slices.DeleteFunc(slices.Clone(path), isIndex)...)
}

func newCollection(name tokenSet, parent *node) *collection {
	c := &collection{
		call: parent.call, name: name, fieldNames: map[string]tokenSet{},
		isList: parent.isList, isListItem: parseQuantity(parent.key) != nil,
	}
	for _, child := range parent.children {
		r := &record{node: child, leaves: map[string]*leaf{}, number: parseQuantity(child.key)}
		if r.number == nil {
			r.names = append(r.names, tokenize(r.key))
		}
		c.addLeaves(r, child, nil)
		c.records = append(c.records, r)
	}
	return c
}

// addLeaves adds the leaves under n to r. path leads from r to n.
func (c *collection) addLeaves(r *record, n *node, path []string) {
	if l := n.leaf; l != nil {
		field := strings.Join(path, ".")
		r.leaves[field] = l
		if _, exists := c.fieldNames[field]; !exists {
			c.fields, c.fieldNames[field] = append(c.fields, field), tokenizePath(path)
		}
		if name := l.text; len(path) <= 1 && value.IsText(l.value) && l.quantity == nil {
			if !strings.Contains(name, " ") { // A language file's key ends in the name.
				name = name[strings.LastIndex(name, ".")+1:]
			}
			r.names = append(r.names, tokenize(name))
		}
	}
	for _, child := range n.children {
		if len(path) < maxFieldDepth {
			c.addLeaves(r, child, append(slices.Clip(path), child.key))
		}
	}
}

// newLeaf returns nil if v cannot be printed.
func newLeaf(call string, v any) *leaf {
	text, err := value.Print(v)
	if err != nil && v != nil {
		return nil
	}
	l := &leaf{call: call, value: v, text: cmp.Or(text, "nothing"), quantity: parseQuantity(text)}
	_, l.high = parseSpan(text)
	return l
}

// formatConstant returns v, a string or a number, as a template constant.
func formatConstant(v any) string {
	if text, ok := v.(string); ok {
		return strconv.Quote(text)
	}
	return fmt.Sprint(v)
}
