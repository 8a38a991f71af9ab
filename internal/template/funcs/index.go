package funcs

import (
	"slices"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

const (
	// minIndexedLength is the minimum length of a list for which an index is faster than a scan.
	minIndexedLength = 32
	maxIndexCount    = 64
)

// An IndexCache holds hash indexes of the lists that "where" searches repeatedly, so that one lookup per record takes
// linear time in total. The zero value is empty.
type IndexCache struct{ indexes map[columnKey]*columnIndex }

// A columnKey identifies one field of one list. first is the address of the list's first item.
type columnKey struct {
	first  any
	length int
	path   string
}

// A columnIndex maps each key of listIndexKeys to the indexes of the items that have it.
type columnIndex struct {
	// itemsByKey is nil until the column is searched a second time.
	itemsByKey map[string][]int
	// unkeyedItems are candidates in every search.
	unkeyedItems []int
	// hasChanged is set if the list has mutable records.
	hasChanged func() bool
}

// Filter returns the result of f for args, if that is an equality search by "where" in an indexed list.
func (c *IndexCache) Filter(f *Func, args []value.Value) (result value.Value, isIndexed bool) {
	if f == nil || len(args) != 3 && (len(args) != 4 || args[1].V != "eq") || f.Name() != "where" {
		return result, false
	}
	list, expected := args[len(args)-1], args[len(args)-2]
	path, _ := args[0].V.(string)
	keys, index := listIndexKeys(expected), c.findIndex(list, path)
	if keys == nil || index == nil {
		return result, false
	}
	candidates := slices.Clone(index.unkeyedItems)
	for _, key := range keys {
		candidates = append(candidates, index.itemsByKey[key]...)
	}
	slices.Sort(candidates)
	selected := value.List{}
	for _, i := range slices.Compact(candidates) {
		item, _ := list.Index(value.Value{V: i}) // i is in range.
		field, err := getFieldByPath(item, path)
		if err != nil {
			return result, false
		}
		if matchesValue(field, expected) {
			selected = append(selected, item)
		}
	}
	result, err := newSelection(f.Name(), args, list, selected)
	return result, err == nil
}

// findIndex returns nil for a list that is short, cannot be indexed, or has not been searched since it last changed.
func (c *IndexCache) findIndex(list value.Value, path string) *columnIndex {
	key := columnKey{path: path}
	switch items := list.V.(type) {
	case []any:
		key.first, key.length = getFirstAddress(items), len(items)
	case value.List:
		key.first, key.length = getFirstAddress(items), len(items)
	}
	if key.length < minIndexedLength {
		return nil
	}
	index := c.indexes[key]
	if index == nil || index.hasChanged != nil && index.hasChanged() {
		if c.indexes == nil || len(c.indexes) == maxIndexCount {
			c.indexes = map[columnKey]*columnIndex{}
		}
		c.indexes[key] = &columnIndex{}
		return nil
	}
	if index.itemsByKey == nil && !index.build(list, path) {
		return nil
	}
	return index
}

func getFirstAddress[T any](items []T) *T {
	if len(items) == 0 {
		return nil
	}
	return &items[0]
}

// build fills index, unless an item is not a record. A Go struct could change undetected.
func (index *columnIndex) build(list value.Value, path string) bool {
	items, fields, err := selectColumn([]value.Value{{V: path}, list}, 0)
	if err != nil || slices.ContainsFunc(items, func(item value.Value) bool { return !isRecord(item) }) {
		return false
	}
	index.itemsByKey = make(map[string][]int, len(items))
	var mutables []rule.Mutable
	for i, field := range fields {
		if mutable, ok := items[i].Unwrap().(rule.Mutable); ok {
			mutables = append(mutables, mutable)
		}
		keys := listIndexKeys(field)
		if keys == nil && !isBlank(field) {
			index.unkeyedItems = append(index.unkeyedItems, i)
		}
		for _, key := range keys {
			index.itemsByKey[key] = append(index.itemsByKey[key], i)
		}
	}
	if len(mutables) > 0 {
		index.hasChanged = mutables[0].WatchField(mutables, path)
	}
	return true
}

func isRecord(v value.Value) bool {
	_, ok := v.Unwrap().(rule.Record)
	return ok
}

// listIndexKeys returns the text of v and, for a number, its exact value. Two values that satisfy matchesValue have a
// key in common. The result is nil unless v is a number or non-empty text.
func listIndexKeys(v value.Value) []string {
	switch v.V.(type) {
	case string, value.Markdown, int, float64, rule.Numeral:
	default:
		return nil
	}
	text, err := value.Print(v.V)
	if err != nil || text == "" {
		return nil
	}
	if number, err := ToRational(v.V); err == nil {
		return []string{text, number.RatString()}
	}
	return []string{text}
}
