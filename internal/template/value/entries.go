package value

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/template/rule"
)

// Entry is one iteration of range: an item with its index or key.
type Entry struct{ Key, Item Value }

// Entries yields what range visits in v: a list's items, a record's fields in
// their own order, a map's by key, an iterator's values, or the numbers below v.
func (v Value) Entries() (iter.Seq2[Entry, error], error) {
	switch x := v.V.(type) {
	case Missing:
		return nil, x
	case nil:
		return v.iterateIndexes(0, nil), nil
	case rule.Numeral:
		return v.WithValue(x.Value).Entries()
	case rule.Collection:
		entries, err := x.Entries()
		return v.iterateCollection(entries), err
	case *Dict, rule.Record:
		names := ListFieldNames(x)
		return v.iterateKeys(len(names), func(i int) any { return names[i] }), nil
	}
	r := reflect.Indirect(reflect.ValueOf(v.V))
	switch {
	case r.Kind() == reflect.Array || r.Kind() == reflect.Slice:
		return v.iterateIndexes(r.Len(), func(i int) Value { return v.getItem(r, i) }), nil
	case r.Kind() == reflect.Map:
		keys := listSortedKeys(r)
		return v.iterateKeys(len(keys), func(i int) any { return keys[i].Interface() }), nil
	case r.CanInt():
		return v.iterateIndexes(int(r.Int()), func(i int) Value {
			return v.deriveChild(i, "["+strconv.Itoa(i)+"]")
		}), nil
	case r.Kind() == reflect.Func && !r.IsNil() && (r.Type().CanSeq() || r.Type().CanSeq2()):
		return v.drainIterator(r)
	}
	return nil, fmt.Errorf("%s is %s, not a list", v.Call, DescribeKind(v.V))
}

func (v Value) iterateIndexes(n int, item func(int) Value) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for i := 0; i < n && yield(Entry{Key: v.deriveChild(i, " position"), Item: item(i)}, nil); {
			i++
		}
	}
}

func (v Value) iterateCollection(entries []rule.Entry) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for i, entry := range entries {
			suffix := "[" + cmp.Or(formatScalar(entry.Key), strconv.Itoa(i)) + "]"
			if !yield(Entry{Key: v.deriveChild(entry.Key, " key"), Item: v.deriveChild(entry.Item, suffix)}, nil) {
				return
			}
		}
	}
}

func (v Value) iterateKeys(n int, keyAt func(int) any) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for i := range n {
			key := v.deriveChild(keyAt(i), " key")
			item, err := v.Index(key)
			if !yield(Entry{Key: key, Item: item}, err) {
				return
			}
		}
	}
}

// drainIterator collects a Go iterator's values eagerly, so that a panic in it is distinguished from one in the body of
// the range.
func (v Value) drainIterator(r reflect.Value) (_ iter.Seq2[Entry, error], err error) {
	defer recoverAsError(v.Call, &err)
	var entries []Entry
	add := func(key, item any) bool {
		entries = append(entries, Entry{
			Key: v.deriveChild(key, " key"), Item: v.deriveChild(item, "["+formatScalar(key)+"]"),
		})
		return len(entries) <= MaxItems
	}
	if r.Type().CanSeq2() {
		r.Seq2()(func(key, item reflect.Value) bool { return add(key.Interface(), item.Interface()) })
	} else {
		r.Seq()(func(item reflect.Value) bool { return add(len(entries), item.Interface()) })
	}
	if len(entries) > MaxItems {
		return nil, ErrTooManyItems
	}
	return func(yield func(Entry, error) bool) {
		slices.Values(entries)(func(entry Entry) bool { return yield(entry, nil) })
	}, nil
}

// MaxItems is the maximum length of a list that a template creates.
const MaxItems = 100_000

// ErrTooManyItems is returned for a list longer than MaxItems.
var ErrTooManyItems = fmt.Errorf("the list is over the limit of %d items", MaxItems)

// Items returns what range would visit in v.
func (v Value) Items() (List, error) {
	if _, isNumber := ToFloat(v.V); isNumber {
		return nil, fmt.Errorf("%s is %s, not a list", v.Call, DescribeKind(v.V))
	}
	entries, err := v.Entries()
	if err != nil {
		return nil, err
	}
	var items List
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if items = append(items, entry.Item); len(items) > MaxItems {
			return nil, ErrTooManyItems
		}
	}
	return items, nil
}

func listSortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		x, _ := ToFloat(a.Interface())
		y, _ := ToFloat(b.Interface())
		return cmp.Or(cmp.Compare(x, y), strings.Compare(fmt.Sprint(a.Interface()), fmt.Sprint(b.Interface())))
	})
	return keys
}
