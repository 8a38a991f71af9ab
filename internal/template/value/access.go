package value

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/numeral"
	"rulebook/internal/template/rule"
)

// Field returns a field of v, or calls its method with args.
func (v Value) Field(name string, args []Value) (Value, error) {
	field, isMethod, err := v.lookUp(name)
	switch {
	case err != nil:
		return Value{}, err
	case isMethod:
		result, err := Call(name, field.V, args)
		called := NewResult(result, field.Origin, field.Call, args).WithDependencies(v)
		called.Trace = v.traceMethod(name)
		return called, err
	case len(args) > 0:
		if missing, ok := field.V.(Missing); ok {
			return Value{}, missing
		}
		return Value{}, fmt.Errorf("%s is a field, so it takes no arguments", name)
	}
	return field, nil
}

// IsComputedField reports whether name is a method or getter of v, as opposed to a stored field.
func (v Value) IsComputedField(name string) bool {
	if record, ok := v.V.(rule.Record); ok {
		return !slices.Contains(record.Keys(), name)
	}
	return v.V != nil && findMethod(reflect.ValueOf(v.V), name).IsValid()
}

func (v Value) lookUp(name string) (field Value, isMethod bool, err error) {
	newField := func(x any) Value { return v.deriveChild(x, "."+name) }
	switch x := v.V.(type) {
	case Missing:
		return v, false, nil
	case *Dict:
		if field, ok := x.Values[name]; ok {
			return field, false, nil
		}
		return newField(v.newMissingField(name)), false, nil
	case rule.Record:
		child, ok, err := x.Field(name)
		if !ok {
			child = v.newMissingField(name)
		}
		_, isMethod := child.(rule.Func)
		field := newField(child)
		if row, ok := x.(rule.Row); ok && child == "" {
			field.blank = row.Blank(name)
		}
		if answers, ok := x.(rule.AnswerRecord); ok {
			field.meansNo = answers.MeansNo(name)
		}
		if document, ok := x.(rule.Document); ok && strings.EqualFold(name, "name") {
			field.DocumentID = document.DocumentID()
		}
		if positioned, ok := x.(rule.Positioned); ok && IsText(child) {
			field.rowPos = positioned.Position()
		}
		return field, isMethod, err
	}
	r := reflect.ValueOf(v.V)
	if !r.IsValid() || r.Kind() == reflect.Pointer && r.IsNil() {
		if v.Call == "" {
			return Value{}, false,
				fmt.Errorf("nothing here has the field %s; a field needs a range or with around it, or a value "+
					"passed to its template", name)
		}
		return Value{}, false, fmt.Errorf("%s is nothing here, so it has no field %s", v.Call, name)
	}
	if method := findMethod(r, name); method.IsValid() {
		return newField(method.Interface()), true, nil
	}
	switch r = reflect.Indirect(r); {
	case r.Kind() == reflect.Struct:
		if info, ok := r.Type().FieldByName(name); ok && info.IsExported() {
			child, err := r.FieldByIndexErr(info.Index)
			if err != nil {
				return Value{}, false, fmt.Errorf("%s has no value for %s", v.Call, name)
			}
			return newField(child.Interface()), false, nil
		}
	case r.Kind() == reflect.Map && r.Type().Key().Kind() == reflect.String:
		if child := r.MapIndex(reflect.ValueOf(name).Convert(r.Type().Key())); child.IsValid() {
			return newField(child.Interface()), false, nil
		}
		return newField(v.newMissingField(name)), false, nil
	}
	return Value{}, false, v.newMissingField(name)
}

// DescribeSource returns v.Call for an error message, with its file and line if v is a string from a data file.
func (v Value) DescribeSource() string {
	if v.rowPos.File == "" {
		return v.Call
	}
	return fmt.Sprintf("%s, in the record at %s:%d", v.Call, v.rowPos.File, v.rowPos.Line)
}

func (v Value) newMissingField(name string) Missing {
	return Missing(fmt.Sprintf("%s is %s with no field %q%s", v.Call, DescribeKind(v.V), name,
		diag.Suggest(name, ListFieldNames(v.V))))
}

// findMethod returns the method of r called name. A method with a pointer receiver is bound to a copy of r.
func findMethod(r reflect.Value, name string) reflect.Value {
	if method := r.MethodByName(name); method.IsValid() || r.Type().PkgPath() == "" {
		return method
	}
	pointer := reflect.New(r.Type())
	pointer.Elem().Set(r)
	return pointer.MethodByName(name)
}

// ListFieldNames returns the names of the fields and methods of v.
func ListFieldNames(v any) []string {
	switch x := v.(type) {
	case nil:
		return nil
	case *Dict:
		return x.Keys
	case rule.Record:
		return x.Keys()
	}
	var names []string
	r := reflect.Indirect(reflect.ValueOf(v))
	switch r.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(r.Type()) {
			if field.IsExported() {
				names = append(names, field.Name)
			}
		}
	case reflect.Map:
		for _, key := range listSortedKeys(r) {
			names = append(names, fmt.Sprint(key.Interface()))
		}
	}
	for method := range reflect.PointerTo(r.Type()).Methods() {
		names = append(names, method.Name)
	}
	return names
}

// Len returns the number of items or fields in v, or of characters in text.
func (v Value) Len() (int, error) {
	switch x := v.V.(type) {
	case Missing:
		return 0, x
	case rule.Collection:
		entries, err := x.Entries()
		return len(entries), err
	case *Dict, rule.Record:
		return len(ListFieldNames(x)), nil
	}
	switch r := reflect.Indirect(reflect.ValueOf(v.V)); r.Kind() {
	case reflect.Array, reflect.Slice, reflect.Map:
		return r.Len(), nil
	case reflect.String:
		return utf8.RuneCountInString(r.String()), nil
	default:
		return 0, fmt.Errorf("%s has no length", DescribeKind(v.V))
	}
}

// Index returns the item of a list at the zero-based index key, or the field of a record named key.
func (v Value) Index(key Value) (Value, error) {
	switch x := v.V.(type) {
	case Missing:
		return Value{}, x
	case *Dict, rule.Record:
		name, err := Print(UnwrapNumeral(key.V))
		if err != nil {
			return Value{}, err
		}
		if _, isNumber := ToFloat(key.V); isNumber {
			name = numeral.ToHyphenMinus(name)
		}
		field, _, err := v.lookUp(name)
		return field, err
	}
	switch r := reflect.Indirect(reflect.ValueOf(v.V)); r.Kind() {
	case reflect.Array, reflect.Slice:
		i, ok := ToInteger(key.V)
		if !ok || i < 0 || i >= int64(r.Len()) {
			return Value{}, fmt.Errorf("%s has %d items, counted from 0, so none is at %s", v.Call, r.Len(),
				key.formatArgument())
		}
		return v.getItem(r, int(i)), nil
	case reflect.Map:
		converted, err := convertToType(key.Unwrap(), r.Type().Key())
		if err != nil || !converted.Comparable() {
			return Value{}, fmt.Errorf("the key must be %s, not %s", describeType(r.Type().Key()), describeValue(key.V))
		}
		if item := r.MapIndex(converted); item.IsValid() {
			return v.deriveChild(item.Interface(), "["+key.formatArgument()+"]"), nil
		}
		return v.WithValue(v.newMissingField(fmt.Sprint(key.V))), nil
	default:
		return Value{}, fmt.Errorf("%s has no items", DescribeKind(v.V))
	}
}

func (v Value) getItem(list reflect.Value, i int) Value {
	if items, ok := v.V.(List); ok {
		return items[i]
	}
	item := list.Index(i).Interface()
	return v.deriveChild(item, "["+cmp.Or(getQuotedName(item), strconv.Itoa(i))+"]")
}
