package value

import (
	"encoding"
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
)

var errorType = reflect.TypeFor[error]()

// ArgumentError is an error in one argument of a call.
type ArgumentError struct {
	// Index counts from 0.
	Index   int
	Message string
}

func (e ArgumentError) Error() string { return e.Message }

// IsFunc reports whether Call can call v.
func IsFunc(v any) bool { return reflect.ValueOf(v).Kind() == reflect.Func }

// Call calls a Go function or a rule.Func. Its errors start with name.
func Call(name string, fn any, args []Value) (result any, err error) {
	defer recoverAsError(name, &err)
	unwrapped := make([]any, len(args))
	dynamic, isDynamic := fn.(rule.Func)
	for i := range args {
		arg := &args[i]
		if missing, ok := arg.V.(Missing); ok {
			return nil, ArgumentError{i, string(missing)}
		}
		unwrapped[i] = arg.unwrap(isDynamic)
	}
	if isDynamic {
		if result, err = dynamic(unwrapped); err != nil {
			return nil, wrapCallError(name, err)
		}
		return result, nil
	}
	r := reflect.ValueOf(fn)
	t := r.Type()
	if t.NumOut() != 1 && (t.NumOut() != 2 || t.Out(1) != errorType) {
		return nil,
			fmt.Errorf("%s cannot be used in a template: it must return one value, or a value and an error", name)
	}
	in, err := convertArguments(name, t, unwrapped)
	if err != nil {
		return nil, err
	}
	out := r.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		return nil, wrapCallError(name, out[1].Interface().(error))
	}
	return out[0].Interface(), nil
}

// wrapCallError prefixes err with name and discards its type, so that it is reported at the template action and not at
// a position of its own.
func wrapCallError(name string, err error) error {
	return callError{name + ": " + err.Error(), errors.Is(err, watchdog.ErrLimitExceeded)}
}

type callError struct {
	message       string
	exceededLimit bool
}

func (f callError) Error() string { return f.message }
func (f callError) Is(target error) bool {
	return f.exceededLimit && target == watchdog.ErrLimitExceeded
}

// CheckArgumentCount returns an error unless argumentCount is from minCount to maxCount. A maxCount of -1 means no
// maximum.
func CheckArgumentCount(name string, argumentCount, minCount, maxCount int) error {
	if argumentCount >= minCount && (maxCount < 0 || argumentCount <= maxCount) {
		return nil
	}
	expected := fmt.Sprintf("%d to %d arguments", minCount, maxCount)
	if maxCount == minCount || maxCount < 0 {
		expected = fmt.Sprintf("%d arguments", minCount)
		if minCount == 1 {
			expected = "1 argument"
		}
		if maxCount < 0 {
			expected = "at least " + expected
		}
	}
	return fmt.Errorf("%s takes %s, but is given %d", name, expected, argumentCount)
}

func convertArguments(name string, t reflect.Type, args []any) ([]reflect.Value, error) {
	minCount, maxCount := t.NumIn(), t.NumIn()
	if t.IsVariadic() {
		minCount, maxCount = minCount-1, -1
	}
	if err := CheckArgumentCount(name, len(args), minCount, maxCount); err != nil {
		return nil, err
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		parameterType := t.In(min(i, t.NumIn()-1))
		if i >= minCount {
			parameterType = parameterType.Elem()
		}
		if in[i] = reflect.ValueOf(arg); arg != nil && in[i].Type() == parameterType {
			continue // Fast path: no conversion is needed.
		}
		var err error
		if in[i], err = convertToType(arg, parameterType); err != nil {
			return nil, ArgumentError{i, fmt.Sprintf("argument %d of %s: %v", i+1, name, err)}
		}
	}
	return in, nil
}

// convertToType converts v to targetType if no information is lost. It never converts between two named numeric types.
func convertToType(v any, targetType reflect.Type) (reflect.Value, error) {
	// A built-in with an interface parameter may print v, so it receives the Numeral.
	if targetType.Kind() != reflect.Interface {
		v = UnwrapNumeral(v)
	}
	out := reflect.New(targetType).Elem()
	r := reflect.ValueOf(v)
	unnamed := r.IsValid() && (r.Type().PkgPath() == "" || targetType.PkgPath() == "")
	integer, isInteger := ToInteger(v)
	number, isNumber := ToFloat(v)
	parser, parses := out.Addr().Interface().(encoding.TextUnmarshaler)
	record, isRecord := v.(rule.Record)
	switch kind := targetType.Kind(); {
	case v == nil && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice ||
		kind == reflect.Map):
	case r.IsValid() && r.Type().AssignableTo(targetType):
		out.Set(r)
	case r.Kind() == reflect.String && parses:
		return out, parser.UnmarshalText([]byte(r.String()))
	case unnamed && isInteger && out.CanInt() && !out.OverflowInt(integer):
		out.SetInt(integer)
	case unnamed && isInteger && out.CanUint() && integer >= 0 && !out.OverflowUint(uint64(integer)):
		out.SetUint(uint64(integer))
	case unnamed && isInteger && (out.CanInt() || out.CanUint()):
		return out, fmt.Errorf("%d is out of range for a %s", integer, kind)
	case unnamed && isNumber && out.CanFloat():
		out.SetFloat(number)
	case unnamed && r.Kind() == kind && (kind == reflect.String || kind == reflect.Bool):
		out.Set(r.Convert(targetType))
	case r.Kind() == reflect.Pointer && !r.IsNil() && r.Type().Elem().AssignableTo(targetType):
		out.Set(r.Elem())
	case kind == reflect.Pointer:
		inner, err := convertToType(v, targetType.Elem())
		if err != nil {
			return out, err
		}
		out.Set(inner.Addr())
	case kind == reflect.Slice && (r.Kind() == reflect.Slice || r.Kind() == reflect.Array):
		return out, fillSlice(out, r)
	case kind == reflect.Struct && isRecord:
		return out, fillStruct(out, record)
	default:
		return out, fmt.Errorf("it must be %s, not %s", describeType(targetType), describeValue(v))
	}
	return out, nil
}

func fillSlice(out, items reflect.Value) error {
	for i := range items.Len() {
		item, err := convertToType(items.Index(i).Interface(), out.Type().Elem())
		if err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
		out.Set(reflect.Append(out, item))
	}
	return nil
}

// fillStruct sets the fields of the struct out from record, matching names case-insensitively.
func fillStruct(out reflect.Value, record rule.Record) error {
	for _, key := range record.Keys() {
		field := out.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, key) })
		if !field.CanSet() {
			return fmt.Errorf("%s has no field %q%s", out.Type().Name(), key,
				diag.Suggest(key, ListFieldNames(out.Interface())))
		}
		v, _, err := record.Field(key)
		if err != nil {
			return err
		}
		converted, err := convertToType(v, field.Type())
		if err != nil {
			return fmt.Errorf("field %s: %w", key, err)
		}
		field.Set(converted)
	}
	return nil
}

// recoverAsError, when deferred, converts a panic in a game's code to an error with its file and line.
func recoverAsError(name string, err *error) {
	recovered := recover()
	if recovered == nil {
		return
	}
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	frame, hasMore := frames.Next()
	for hasMore && (strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/")) {
		frame, hasMore = frames.Next()
	}
	*err = fmt.Errorf("%s panicked at %s:%d: %v", name, path.Base(frame.File), frame.Line, recovered)
}
