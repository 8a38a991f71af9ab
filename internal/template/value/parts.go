package value

import (
	"reflect"

	"rulebook/internal/template/rule"
)

// Parts returns the items or fields of v that are not functions and can be read. isStruct is set for a Go struct, and
// isList for a list. A scalar has no parts.
func (v Value) Parts() (parts []Entry, isStruct, isList bool) {
	_, isRecord := v.V.(rule.Record)
	reflected := reflect.Indirect(reflect.ValueOf(v.V))
	switch kind := reflected.Kind(); {
	case isRecord, kind == reflect.Map, kind == reflect.Slice, kind == reflect.Array:
		entries, err := v.Entries()
		if err != nil {
			return nil, false, false
		}
		for entry, err := range entries {
			if err == nil && !IsFunc(entry.Item.V) {
				parts = append(parts, entry)
			}
		}
		return parts, false, !isRecord && kind != reflect.Map
	case kind == reflect.Struct:
		for _, field := range reflect.VisibleFields(reflected.Type()) {
			if item, isMethod, err := v.lookUp(field.Name); err == nil && !isMethod && !IsFunc(item.V) {
				parts = append(parts, Entry{Key: NewTyped(field.Name), Item: item})
			}
		}
		return parts, true, false
	}
	return nil, false, false
}
