package value

import (
	"reflect"

	"rulebook/internal/template/rule"
)

// IsText reports whether v is a string of any type, or points to one.
func IsText(v any) bool {
	_, missing := v.(Missing)
	return !missing && reflect.Indirect(reflect.ValueOf(v)).Kind() == reflect.String
}

// DescribeKind returns the type of v in words, for error messages.
func DescribeKind(v any) string {
	switch v.(type) {
	case nil, Missing:
		return "nothing"
	case *Dict, rule.Record:
		return "a record"
	}
	return describeType(reflect.TypeOf(UnwrapNumeral(v)))
}

func describeType(t reflect.Type) string {
	kind := "a value"
	switch zero := reflect.Zero(t); {
	case zero.CanInt() || zero.CanUint():
		kind = "an integer"
	case zero.CanFloat():
		kind = "a number"
	case t.Kind() == reflect.String:
		kind = "text"
	case t.Kind() == reflect.Bool:
		kind = "true or false"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "a list"
	case t.Kind() == reflect.Func:
		return "a function"
	case t.Kind() == reflect.Pointer:
		return describeType(t.Elem())
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		kind = "a record"
	}
	if t.PkgPath() != "" {
		return kind + " (" + t.Name() + ")"
	}
	return kind
}

// describeValue is DescribeKind preceded by the value, if its text is short.
func describeValue(v any) string {
	if text := formatScalar(v); v != nil && text != "" && len(text) < 40 {
		return text + ", which is " + DescribeKind(v)
	}
	return DescribeKind(v)
}
