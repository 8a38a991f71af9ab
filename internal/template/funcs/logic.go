package funcs

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

func listLogicFuncs() []Func {
	return []Func{
		{
			Usage:   "and VALUE...",
			Doc:     "The first value that is false, else the last. Later arguments are not evaluated.",
			Example: `{{ and true "yes" }}`, Output: "yes", apply: selectLastArgument,
		},
		{
			Usage:   "or VALUE...",
			Doc:     "The first value that is true, else the last. It gives an optional field a default.",
			Example: `{{ or "" "none" }}`, Output: "none", apply: selectLastArgument,
		},
		{
			Usage: "not VALUE", Doc: "Whether a value is false: `false`, 0, empty, or a field that is not there.",
			Example: `{{ not 0 }}`, Output: "true",
			apply: func(name string, args []value.Value) (value.Value, error) {
				return value.NewDerived(!args[0].IsTruthy(), args[0].Origin, name, args), nil
			},
		},
		{
			Usage:   "eq A B...",
			Doc:     "Whether A equals any of the others. A value that prints as a name equals that name.",
			Example: `{{ eq 2 1 2.0 }}`, Output: "true", apply: wrapComparison(equalsAny),
		},
		{
			Usage: "ne A B", Doc: "Whether A differs from B.", Example: `{{ ne "a" "b" }}`, Output: "true",
			apply: wrapComparison(func(args []value.Value) (bool, error) {
				isEqual, err := equalsAny(args)
				return !isEqual, err
			}),
		},
		{
			Usage: "lt A B", Doc: "Whether A is less than B.", Example: `{{ lt 1 2 }}`, Output: "true",
			apply: newOrderTest(-1, -1),
		},
		{
			Usage: "le A B", Doc: "Whether A is at most B.", Example: `{{ le 2 2 }}`, Output: "true",
			apply: newOrderTest(-1, 0),
		},
		{
			Usage: "gt A B", Doc: "Whether A is more than B.", Example: `{{ gt 1 2 }}`, Output: "false",
			apply: newOrderTest(+1, +1),
		},
		{
			Usage: "ge A B", Doc: "Whether A is at least B.", Example: `{{ ge 2.5 2 }}`, Output: "true",
			apply: newOrderTest(+1, 0),
		},
		{
			Usage:   "call FUNCTION [ARGUMENT...]",
			Doc:     "Calls a function that a rule returned, or that is a field of a Go struct.",
			Example: `{{ call (doubler) 4 }}`, Output: "8", IsRule: true,
			apply: func(_ string, args []value.Value) (value.Value, error) {
				if !value.IsFunc(args[0].V) {
					return value.Value{}, errors.New("call needs a function, not " + value.DescribeKind(args[0].V))
				}
				result, err := value.Call(args[0].Call, args[0].V, args[1:])
				return value.NewResult(result, args[0].Origin, args[0].Call, args[1:]), err
			},
		},
	}
}

// ShortCircuits reports whether arg determines the result of f, so that later arguments must not be evaluated.
func (f *Func) ShortCircuits(arg value.Value) bool {
	name := f.Name()
	return name == "and" && !arg.IsTruthy() || name == "or" && arg.IsTruthy()
}

func selectLastArgument(_ string, args []value.Value) (value.Value, error) {
	return args[len(args)-1], nil
}

// wrapComparison adapts predicate. The result's Call shows the operands' values, which a failed assert reports.
func wrapComparison(predicate func([]value.Value) (bool, error)) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		result, err := predicate(args)
		return value.NewResult(result, findWeakestOrigin(args), name, args), err
	}
}

func newOrderTest(firstOrder, secondOrder int) applyFunc {
	return wrapComparison(func(args []value.Value) (bool, error) {
		order, err := compareValues(args[0].V, args[1].V)
		return order == firstOrder || order == secondOrder, err
	})
}

func compareValues(a, b any) (int, error) {
	for _, v := range []any{a, b} {
		if missing, ok := v.(value.Missing); ok {
			return 0, missing
		}
	}
	x, errX := ToRational(a)
	y, errY := ToRational(b)
	switch {
	case errX == nil && errY == nil:
		return x.Cmp(y), nil
	case value.IsText(a) && value.IsText(b):
		return strings.Compare(reflect.Indirect(reflect.ValueOf(a)).String(),
			reflect.Indirect(reflect.ValueOf(b)).String()), nil
	}
	return 0, fmt.Errorf("%s cannot be compared with %s", value.DescribeKind(a), value.DescribeKind(b))
}

func equalsAny(args []value.Value) (bool, error) {
	for _, other := range args[1:] {
		if isEqual, err := areEqual(args[0].Unwrap(), other.Unwrap()); isEqual || err != nil {
			return isEqual, err
		}
	}
	return false, nil
}

func areEqual(a, b any) (bool, error) {
	if x, ok := a.(rule.Identifiable); ok {
		if y, ok := b.(rule.Identifiable); ok {
			return x.Identity() == y.Identity(), nil
		}
	}
	if isAbsent(a) || isAbsent(b) {
		return isNil(a) == isNil(b), nil
	}
	order, err := compareValues(a, b)
	if err != nil && reflect.TypeOf(a) == reflect.TypeOf(b) {
		return reflect.DeepEqual(a, b), nil
	}
	_, isStringerA := a.(fmt.Stringer)
	_, isStringerB := b.(fmt.Stringer)
	if err != nil && (isStringerA && value.IsText(b) || isStringerB && value.IsText(a)) {
		x, errX := value.Print(a)
		y, errY := value.Print(b)
		return x == y, errors.Join(errX, errY)
	}
	return err == nil && order == 0, err
}

func isAbsent(v any) bool {
	_, missing := v.(value.Missing)
	return v == nil || missing
}

func isNil(v any) bool {
	r := reflect.ValueOf(v)
	return isAbsent(v) || r.Kind() == reflect.Pointer && r.IsNil()
}
