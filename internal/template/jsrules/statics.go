package jsrules

import (
	"slices"

	"github.com/dop251/goja"

	"rulebook/internal/template/rule"
)

// staticsRecord exposes the static members that the author defined on a class or function.
type staticsRecord struct{ *record }

func (s staticsRecord) Field(name string) (any, bool, error) { return s.lookUp(name, s.findMember) }

func (s staticsRecord) findMember(name string) goja.Value {
	for class := s.object; isFunction(class) && !s.engine.isStub(class) &&
		class.Prototype() != s.engine.builtIn.objectPrototype; class = class.Prototype() {
		// Every function has these, and an instance may have its own.
		isCommon := name == "name" || name == "length" || name == "prototype"
		if slices.Contains(class.Keys(), name) || !isCommon && slices.Contains(class.GetOwnPropertyNames(), name) {
			return s.object.Get(name)
		}
	}
	return nil
}

func isFunction(value goja.Value) bool {
	object, _ := value.(*goja.Object)
	if object == nil {
		return false
	}
	_, callable := goja.AssertFunction(object)
	return callable
}

func (r *record) Statics(name string) rule.Record {
	// An error is reported when Field reads the property.
	class, _ := runGuarded(r.engine, func() (goja.Value, error) { return r.findProperty(name), nil })
	return r.engine.newStaticsRecord(class, r.description.withName(name))
}

// newStaticsRecord returns nil unless the value is a class or a function.
func (e *engine) newStaticsRecord(class goja.Value, s valueDescription) rule.Record {
	if !isFunction(class) {
		return nil
	}
	return staticsRecord{&record{engine: e, object: class.(*goja.Object), description: s}}
}
