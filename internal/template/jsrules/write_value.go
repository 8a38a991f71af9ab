package jsrules

import (
	"cmp"
	"encoding"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"rulebook/internal/template/rule"
)

// maxSafeInteger is Number.MAX_SAFE_INTEGER.
const maxSafeInteger = 1<<53 - 1

// convertArguments converts args to JavaScript values. A value that came from the rules is passed back by reference.
// Others are copied, so a rule may modify them.
func (w *toJSConverter) convertArguments(args []any) ([]goja.Value, error) {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		if values[i] = w.convertValue(arg, 0); w.err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, w.err)
		}
	}
	return values, nil
}

// convertScalars is a fast path for args that are all small integers, booleans or strings.
func (e *engine) convertScalars(args []any) ([]goja.Value, bool) {
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		switch x := arg.(type) {
		case int:
			if x != int(int32(x)) {
				return nil, false
			}
		case bool, string:
		default:
			return nil, false
		}
		values[i] = e.vm.ToValue(arg)
	}
	return values, true
}

// callWithArguments converts args and passes them to call, which runs as in engine.try.
func (w *toJSConverter) callWithArguments(args []any, call func([]goja.Value) (any, error)) (result any, err error) {
	for w.mayShare = true; ; w.mayShare, w.itemCount = false, 0 {
		result, err = w.try(func() (any, error) {
			values, err := w.convertArguments(args)
			if err != nil {
				return nil, err
			}
			return call(values)
		})
		if !w.releaseSharedLists() {
			return result, err
		}
	}
}

// A toJSConverter holds the state of one call's argument conversion, and its first error.
type toJSConverter struct {
	*engine
	itemCount int
	err       error
	// hasBlanks is set once a blank cell has been converted.
	hasBlanks bool
	// usesSentinels is set if blank cells are converted to blankSentinels.
	usesSentinels bool
	// mayShare is set if long lists may be converted to sharedLists, which are added to listsInUse.
	mayShare   bool
	listsInUse []*sharedList
	// proxyFactory is set while a sharedList is converted.
	proxyFactory goja.Callable
}

func (w *toJSConverter) fail(format string, args ...any) goja.Value {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
	return goja.Undefined()
}

func (w *toJSConverter) convertValue(value any, depth int) goja.Value {
	if w.itemCount++; w.err != nil || w.itemCount > maxItems || depth > maxDepth {
		return w.fail("this is over the limit of %d values, nested %d deep", maxItems, maxDepth)
	}
	switch value := value.(type) {
	case nil:
		return goja.Null()
	case int:
		return w.convertInteger(int64(value))
	case string:
		return w.vm.ToValue(value)
	case rule.Identifiable:
		return w.vm.ToValue(value.Identity())
	case *rule.BlankCell:
		if w.hasBlanks = true; w.usesSentinels {
			return &blankSentinel{w.vm.ToValue(""), value, w.engine}
		}
		return w.vm.ToValue("")
	case rule.Numeral:
		return w.convertValue(value.Value, depth)
	case rule.Record:
		return w.convertRecord(value, depth)
	case rule.Func:
		return w.wrapCallback(value)
	case []any:
		if object := w.origins.findObject(value); object != nil {
			return object
		}
		if array := w.shareList(value, depth); array != nil {
			return array
		}
	case *big.Int:
		if value.IsInt64() {
			return w.convertInteger(value.Int64())
		}
		return w.vm.ToValue(value)
	case *big.Rat:
		number, _ := value.Float64()
		return w.vm.ToValue(number)
	case interface{ Float64() float64 }:
		return w.vm.ToValue(value.Float64())
	case encoding.TextMarshaler:
		return w.vm.ToValue(string(must(value.MarshalText())))
	}
	return w.convertReflected(reflect.ValueOf(value), depth)
}

// convertInteger returns a BigInt if n is not a safe integer.
func (w *toJSConverter) convertInteger(n int64) goja.Value {
	if n > maxSafeInteger || n < -maxSafeInteger {
		return w.vm.ToValue(big.NewInt(n))
	}
	return w.vm.ToValue(n)
}

func (w *toJSConverter) convertReflected(v reflect.Value, depth int) goja.Value {
	switch {
	case v.CanInt():
		return w.convertInteger(v.Int())
	case v.CanUint():
		return w.convertValue(new(big.Int).SetUint64(v.Uint()), depth)
	case v.CanFloat():
		return w.vm.ToValue(v.Float())
	}
	switch v.Kind() {
	case reflect.Bool:
		return w.vm.ToValue(v.Bool())
	case reflect.String:
		return w.vm.ToValue(v.String())
	case reflect.Slice, reflect.Array:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = w.convertValue(v.Index(i).Interface(), depth+1)
		}
		return w.wrapIfShared(w.vm.NewArray(items...))
	case reflect.Map:
		return w.convertMap(v, depth)
	case reflect.Struct:
		return w.convertStruct(v, depth)
	case reflect.Pointer:
		if v.IsNil() {
			return goja.Null()
		}
		return w.convertValue(v.Elem().Interface(), depth+1)
	}
	return w.fail("a %s cannot be passed to JavaScript", v.Type())
}

// defineProperty creates an own property, even for a name such as __proto__.
func defineProperty(object *goja.Object, name string, value goja.Value) {
	// This cannot fail on a new object.
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}

func (w *toJSConverter) convertRecord(record rule.Record, depth int) goja.Value {
	object := w.vm.NewObject()
	for _, key := range record.Keys() {
		field, _, err := record.Field(key)
		if err != nil {
			return w.fail("%w", err)
		}
		if row, ok := record.(rule.Row); ok && field == "" && row.Blank(key) != nil {
			field = row.Blank(key)
		}
		defineProperty(object, key, w.convertValue(field, depth+1))
	}
	return w.wrapIfShared(object)
}

func (w *toJSConverter) convertMap(v reflect.Value, depth int) goja.Value {
	object, keys := w.vm.NewObject(), v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	for _, key := range keys {
		defineProperty(object, fmt.Sprint(key), w.convertValue(v.MapIndex(key).Interface(), depth+1))
	}
	return w.wrapIfShared(object)
}

// convertStruct gives a Go value, such as the odds of a roll, the fields and
// methods that it has in a template.
func (w *toJSConverter) convertStruct(v reflect.Value, depth int) goja.Value {
	object := w.vm.NewObject()
	for field, value := range v.Fields() {
		if field.IsExported() {
			defineProperty(object, field.Name, w.convertValue(value.Interface(), depth+1))
		}
	}
	for method, value := range v.Methods() {
		if method.Type.NumOut() > 0 && !method.Type.IsVariadic() {
			defineProperty(object, method.Name, w.wrapGoMethod(method.Name, value))
		}
	}
	return w.wrapIfShared(object)
}

func (e *engine) wrapGoMethod(name string, method reflect.Value) goja.Value {
	return e.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		args := make([]reflect.Value, method.Type().NumIn())
		for i := range args {
			actual, parameterType := reflect.ValueOf(call.Argument(i).Export()), method.Type().In(i)
			// goja would round 7.5 to an int, and make undefined zero.
			if !actual.IsValid() || !actual.CanConvert(parameterType) ||
				!actual.Convert(parameterType).CanConvert(actual.Type()) ||
				!actual.Convert(parameterType).Convert(actual.Type()).Equal(actual) {
				panic(e.vm.NewTypeError("argument %d of %s must be of type %s, not %s", i+1, name, parameterType,
					call.Argument(i)))
			}
			args[i] = actual.Convert(parameterType)
		}
		results := method.Call(args)
		err, _ := reflect.TypeAssert[error](results[len(results)-1])
		return e.convertGoResult(results[0].Interface(), err)
	})
}

// wrapCallback lets a function that a rule returned be passed to another rule.
func (e *engine) wrapCallback(function rule.Func) goja.Value {
	return e.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		r, args := fromJSConverter{engine: e}, make([]any, len(call.Arguments))
		for i, arg := range call.Arguments {
			args[i] = must(r.convertValue(arg, goja.Undefined(), valueDescription{name: "an argument"}, 0))
		}
		return e.convertGoResult(function(args))
	})
}

// convertGoResult converts the result of a Go call for the JavaScript caller, or throws err.
func (e *engine) convertGoResult(result any, err error) goja.Value {
	if err != nil {
		panic(e.vm.NewTypeError("%v", err))
	}
	w := toJSConverter{engine: e}
	return must(w.convertArguments([]any{result}))[0]
}
