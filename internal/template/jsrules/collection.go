package jsrules

import (
	"strconv"

	"github.com/dop251/goja"

	"rulebook/internal/template/rule"
)

// An iterable is an instance of a class such as Deck: it has fields and
// methods, and range visits what for…of would.
type iterable struct{ *record }

type printableIterable struct {
	iterable
	text string
}

func (p printableIterable) String() string { return p.text }

func (e *engine) newIterable(object *goja.Object, s valueDescription) rule.Collection {
	it := iterable{&record{engine: e, object: object, description: s}}
	if text, ok := e.callToString(object); ok {
		return printableIterable{it, text}
	}
	return it
}

func (it iterable) readItems() ([]any, error) {
	return runGuarded(it.engine, func() ([]any, error) {
		r := fromJSConverter{engine: it.engine}
		return r.convertList(it.object, it.description, 0)
	})
}

func (it iterable) Entries() ([]rule.Entry, error) {
	items, err := it.readItems()
	entries := make([]rule.Entry, len(items))
	for i, item := range items {
		entries[i] = rule.Entry{Key: i, Item: item}
	}
	return entries, err
}

// A mapRecord wraps a Map. Its string and number keys are accessible as fields.
type mapRecord struct{ iterable }

func (e *engine) newMapRecord(object *goja.Object, s valueDescription) rule.Collection {
	return mapRecord{iterable{&record{engine: e, object: object, description: s}}}
}

func (m mapRecord) Entries() ([]rule.Entry, error) {
	// A subclass may iterate over something other than its entries.
	pairs, err := runGuarded(m.engine, func() ([]any, error) {
		r := fromJSConverter{engine: m.engine}
		return r.convertList(must(m.engine.builtIn.mapEntries(m.object)).ToObject(m.engine.vm), m.description, 0)
	})
	if err != nil {
		return nil, err
	}
	entries := make([]rule.Entry, len(pairs))
	for i, item := range pairs {
		pair := item.([]any)
		entries[i] = rule.Entry{Key: pair[0], Item: pair[1]}
	}
	return entries, nil
}

func (m mapRecord) Keys() []string {
	entries, _ := m.Entries() // Range reports the error; here keys serve only to suggest a name.
	var keys []string
	for _, entry := range entries {
		if key, isText := entry.Key.(string); isText {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m mapRecord) Field(name string) (any, bool, error) {
	value, found, err := m.lookUp(name, m.findEntry)
	if !found {
		return m.record.Field(name)
	}
	return value, true, err
}

// findEntry returns nil if the Map has no string or number key equal to name.
func (m mapRecord) findEntry(name string) goja.Value {
	keys := []any{name}
	if number, err := strconv.ParseFloat(name, 64); err == nil {
		keys = append(keys, number)
	}
	for _, key := range keys {
		if key := m.engine.vm.ToValue(key); must(m.engine.builtIn.mapHas(m.object, key)).ToBoolean() {
			return must(m.engine.builtIn.mapGet(m.object, key))
		}
	}
	return nil
}
