package value

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"rulebook/dice"
	"rulebook/internal/numeral"
	"rulebook/internal/template/rule"
)

// ErrNoValue is returned for nil, which text/template would print as "<no value>".
var ErrNoValue = errors.New("there is no value to print")

// Print returns the text of the scalar v.
func Print(v any) (text string, err error) {
	switch x := v.(type) {
	case nil:
		return "", ErrNoValue
	case string:
		return x, nil
	case int:
		return numeral.FormatInteger(x), nil
	case Missing:
		return "", x
	}
	r := reflect.ValueOf(v)
	if r.Kind() == reflect.Pointer && r.IsNil() {
		return "", ErrNoValue
	}
	if stringer, ok := v.(fmt.Stringer); ok {
		defer recoverAsError("its String method", &err)
		return stringer.String(), nil
	}
	if method := findMethod(r, "String"); method.IsValid() {
		if stringer, ok := method.Interface().(func() string); ok {
			defer recoverAsError("its String method", &err)
			return stringer(), nil
		}
	}
	switch r = reflect.Indirect(r); {
	case r.Kind() == reflect.String:
		return r.String(), nil
	case r.Kind() == reflect.Bool:
		return strconv.FormatBool(r.Bool()), nil
	case r.CanInt():
		return numeral.ToTrueMinus(strconv.FormatInt(r.Int(), 10)), nil
	case r.CanUint():
		return strconv.FormatUint(r.Uint(), 10), nil
	case r.CanFloat():
		return printFloat(r.Float(), r.Type().Bits())
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		return "", errors.New("a list cannot be printed whole; use range, join or series")
	case r.Kind() == reflect.Func:
		return "", errors.New("a function cannot be printed; use call")
	}
	return "", fmt.Errorf("%s cannot be printed whole%s", DescribeKind(v), suggestFields(v))
}

func suggestFields(v any) string {
	names := ListFieldNames(v)
	if len(names) == 0 {
		return ""
	}
	return "; choose a field, such as ." + strings.Join(names[:min(len(names), 4)], ", .")
}

// printFloat rounds a float64 to 15 significant digits, so that 0.1 + 0.2 prints as 0.3.
func printFloat(f float64, bits int) (string, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return "", fmt.Errorf("%v is not a number that can be printed", f)
	}
	if bits == 64 && f != math.Trunc(f) {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', 15, bits), bits) // FormatFloat's output always parses.
	}
	if f == 0 {
		return "0", nil
	}
	return numeral.ToTrueMinus(strconv.FormatFloat(f, 'f', -1, bits)), nil
}

// UnwrapNumeral returns the Value of a rule.Numeral, and any other v unchanged.
func UnwrapNumeral(v any) any {
	if parsedNumeral, ok := v.(rule.Numeral); ok {
		return parsedNumeral.Value
	}
	return v
}

// ToFloat returns v as a number, if it is one.
func ToFloat(v any) (float64, bool) {
	if probability, ok := v.(dice.Probability); ok {
		return probability.Float64(), true
	}
	switch r := reflect.ValueOf(UnwrapNumeral(v)); {
	case r.CanInt():
		return float64(r.Int()), true
	case r.CanUint():
		return float64(r.Uint()), true
	case r.CanFloat():
		return r.Float(), true
	}
	return 0, false
}

// ToInteger returns v as an int64, if it is an integer in that range.
func ToInteger(v any) (int64, bool) {
	switch r := reflect.ValueOf(UnwrapNumeral(v)); {
	case r.CanInt():
		return r.Int(), true
	case r.CanUint():
		return int64(r.Uint()), r.Uint() <= math.MaxInt64
	case r.CanFloat():
		f := r.Float()
		return int64(f), f == math.Trunc(f) && math.Abs(f) < 1<<63
	}
	return 0, false
}
