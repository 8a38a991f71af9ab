package jsrules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"rulebook/internal/template/rule"
)

// A record is a JavaScript object as a rule.Record. Fields are read on demand,
// so getters run only when used and cycles are harmless.
type record struct {
	engine      *engine
	object      *goja.Object
	description valueDescription
}

// printableRecord is a record whose class has a toString.
type printableRecord struct {
	*record
	text string
}

func (p printableRecord) String() string { return p.text }

func (e *engine) newRecord(object *goja.Object, s valueDescription) any {
	r := &record{engine: e, object: object, description: s}
	if text, ok := e.callToString(object); ok {
		return printableRecord{r, text}
	}
	return r
}

// callToString returns false if object has no custom toString or it throws. The fields remain readable.
func (e *engine) callToString(object *goja.Object) (string, bool) {
	if !e.hasCustomToString(object) {
		return "", false
	}
	text, err := e.try(func() (any, error) { return toText(object) })
	if err != nil {
		return "", false
	}
	return text.(string), true
}

func (r *record) Identity() any { return r.object }

// WatchField compares the fields only after a rule has been called. A nested field or a Map entry is then assumed to
// have changed.
func (r *record) WatchField(records []rule.Mutable, path string) (hasChanged func() bool) {
	e, callCount := r.engine, r.engine.callCount
	objects, fields := make([]*goja.Object, len(records)), make([]goja.Value, len(records))
	isComparable, _ := runGuarded(e, func() (bool, error) {
		for i, other := range records {
			if _, isCollection := other.(rule.Collection); isCollection || strings.Contains(path, ".") {
				return false, nil
			}
			objects[i] = other.(rule.Identifiable).Identity().(*goja.Object)
			fields[i] = cmp.Or(objects[i].Get(path), goja.Undefined())
		}
		return true, nil
	})
	return func() bool {
		if callCount == e.callCount {
			return false
		}
		isSame, _ := runGuarded(e, func() (bool, error) {
			return isComparable && slices.EqualFunc(objects, fields, func(object *goja.Object, field goja.Value) bool {
				return field.SameAs(cmp.Or(object.Get(path), goja.Undefined()))
			}), nil
		})
		if isSame {
			callCount = e.callCount
		}
		return !isSame
	}
}

func (r *record) Keys() []string {
	// Only a Proxy or an engine with a fatalError can fail here.
	keys, _ := runGuarded(r.engine, func() ([]string, error) { return listKeys(r.object), nil })
	return keys
}

func (r *record) ListClassMembers() []string {
	names, _ := runGuarded(r.engine, func() (names []string, _ error) { // It fails only as Keys does.
		// The last prototype is Object's.
		for class := r.object.Prototype(); class != nil && class.Prototype() != nil; class = class.Prototype() {
			names = append(names, class.GetOwnPropertyNames()...)
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == "constructor" }), nil
	})
	return names
}

// listKeys returns the enumerable keys of object, without the reverse mappings of a TypeScript enum.
func listKeys(object *goja.Object) []string {
	keys := object.Keys()
	for _, key := range keys {
		if isNumber(key) && !isReverseEnumMapping(object, key) {
			return keys
		}
	}
	return slices.DeleteFunc(keys, isNumber)
}

func isNumber(key string) bool {
	if !strings.ContainsAny(key, "0123456789") {
		return false // ParseFloat would accept a member named Infinity.
	}
	_, err := strconv.ParseFloat(key, 64)
	return err == nil
}

func isReverseEnumMapping(object *goja.Object, key string) bool {
	name, ok := object.Get(key).(goja.String)
	if !ok || isNumber(name.String()) {
		return false
	}
	number := object.Get(name.String())
	return number != nil && goja.IsNumber(number) && number.String() == key
}

func (r *record) Field(name string) (any, bool, error) { return r.lookUp(name, r.findProperty) }

// lookUp converts the property that find returns. undefined becomes nil, so that a template can test an optional field.
func (r *record) lookUp(name string, find func(name string) goja.Value) (any, bool, error) {
	type absent struct{}
	value, err := runGuarded(r.engine, func() (any, error) {
		switch value := find(name); {
		case value == nil:
			return absent{}, nil
		case goja.IsUndefined(value):
			return nil, nil
		default:
			return r.engine.convertFromJS(value, r.object, r.description.withName("the field "+name))
		}
	})
	if _, isAbsent := value.(absent); isAbsent {
		return nil, false, nil
	}
	return value, true, err
}

// findProperty returns nil for a missing property, and for those that every object
// inherits, such as valueOf.
func (r *record) findProperty(name string) goja.Value {
	value, inherited := r.object.Get(name), r.engine.builtIn.objectPrototype.Get(name)
	if value != nil && inherited != nil && (name == "__proto__" || value.SameAs(inherited)) {
		return nil
	}
	return value
}
