package memo

import (
	"reflect"
	"sync"
)

// Clone returns a deep copy of value, which the caller may modify although value is cached. A pointer for which
// isShared returns true is not followed. Struct fields that hold references must be exported.
func Clone[T any](value T, isShared func(pointer any) bool) T {
	c := cloner{isShared, map[any]reflect.Value{}}
	c.cloneInPlace(reflect.ValueOf(&value).Elem())
	return value
}

type cloner struct {
	isShared func(pointer any) bool
	// clones maps each visited pointer to its copy, which preserves aliasing and cycles.
	clones map[any]reflect.Value
}

// cloneInPlace replaces every reference in the addressable value v by a reference to a copy.
func (c *cloner) cloneInPlace(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, i := range listReferenceFields(v.Type()) {
			c.cloneInPlace(v.Field(i))
		}
	case kind == reflect.Array && hasReferences(v.Type()):
		for i := range v.Len() {
			c.cloneInPlace(v.Index(i))
		}
	case !hasReferences(v.Type()) || v.IsNil():
	case kind == reflect.Pointer:
		v.Set(c.clonePointer(v))
	case kind == reflect.Interface && v.Elem().Kind() == reflect.Pointer:
		v.Set(c.clonePointer(v.Elem()))
	case kind == reflect.Interface:
		v.Set(c.cloneValue(v.Elem()))
	case kind == reflect.Slice:
		clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range reflect.Copy(clone, v) {
			c.cloneInPlace(clone.Index(i))
		}
		v.Set(clone)
	case kind == reflect.Map:
		clone := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			clone.SetMapIndex(c.cloneValue(key), c.cloneValue(value))
		}
		v.Set(clone)
	}
}

func (c *cloner) cloneValue(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	c.cloneInPlace(clone)
	return clone
}

func (c *cloner) clonePointer(v reflect.Value) reflect.Value {
	pointer := v.Interface()
	if v.IsNil() || c.isShared(pointer) {
		return v
	}
	clone, ok := c.clones[pointer]
	if !ok {
		clone = reflect.New(v.Type().Elem())
		c.clones[pointer] = clone
		clone.Elem().Set(v.Elem())
		c.cloneInPlace(clone.Elem())
	}
	return clone
}

// hasReferences reports whether a shallow copy of a value of type t shares mutable memory with the original.
func hasReferences(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		return true
	case reflect.Array:
		return hasReferences(t.Elem())
	case reflect.Struct:
		return len(listReferenceFields(t)) > 0
	}
	return false
}

var referenceFieldsByType sync.Map

// listReferenceFields returns the indexes of the fields of the struct type t that have references.
func listReferenceFields(t reflect.Type) []int {
	if cached, ok := referenceFieldsByType.Load(t); ok {
		return cached.([]int)
	}
	var fields []int
	for i := range t.NumField() {
		if hasReferences(t.Field(i).Type) {
			fields = append(fields, i)
		}
	}
	referenceFieldsByType.Store(t, fields)
	return fields
}
