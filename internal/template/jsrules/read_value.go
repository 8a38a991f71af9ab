package jsrules

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/text/unicode/norm"

	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

// Limits on one value that passes between a template and the rules.
const (
	maxItems = 1_000_000
	maxDepth = 100
)

// convertFromJS converts value to a template value. A function is bound to owner. Lists are copied immediately, and
// objects are read lazily.
func (e *engine) convertFromJS(value, owner goja.Value, s valueDescription) (any, error) {
	if goja.IsUndefined(value) {
		return nil, s.newError("undefined")
	}
	if object, ok := value.(*goja.Object); ok && isArray(object) && object.GetSymbol(goja.SymIterator) != nil {
		return e.convertArray(object, s)
	}
	r := fromJSConverter{engine: e}
	return r.convertValue(value, owner, s, 0)
}

// A fromJSConverter holds the state of one value's conversion from JavaScript.
type fromJSConverter struct {
	*engine
	itemCount int
	arrays    []arrayState
	// isVolatile is set if the result depends on state that arrays does not record, such as a Set's items or a
	// toString.
	isVolatile bool
}

func (r *fromJSConverter) convertValue(value, owner goja.Value, s valueDescription, depth int) (any, error) {
	if object, ok := value.(*goja.Object); ok {
		converted, err := r.convertObject(object, owner, s, depth)
		_, hasText := converted.(fmt.Stringer)
		r.isVolatile = r.isVolatile || hasText
		return converted, err
	}
	return convertScalar(value, s)
}

func convertScalar(value goja.Value, s valueDescription) (any, error) {
	switch value.(type) {
	case *goja.Symbol:
		return nil, s.newError("a Symbol, which a book cannot print")
	case goja.String:
		text, err := toText(value)
		if artifact := findCoercionArtifact(text); artifact != "" {
			return nil, s.newError(fmt.Sprintf("the text %.80q, which was concatenated from %s", text, artifact))
		}
		return text, err
	}
	switch exported := value.Export().(type) {
	case int64:
		return int(exported), nil
	case float64:
		if math.IsNaN(exported) || math.IsInf(exported, 0) {
			return nil, s.newError(value.String() + ", which a book cannot print")
		}
		if exported == math.Trunc(exported) && math.Abs(exported) <= maxSafeInteger {
			return int(exported), nil
		}
		return exported, nil
	case *big.Int:
		if exported.IsInt64() {
			return int(exported.Int64()), nil
		}
		return exported, nil
	default:
		return exported, nil
	}
}

// findCoercionArtifact returns the invalid value that was coerced into text, as in "NaNd6", or "". The word "undefined"
// in a sentence is accepted.
func findCoercionArtifact(text string) string {
	if strings.Contains(text, "NaN") && !nanInWordPattern().MatchString(text) {
		return "NaN"
	}
	if strings.Contains(text, "[object Object]") {
		return "an object with no toString"
	}
	if strings.Contains(text, "undefined") && undefinedNumberPattern().MatchString(text) {
		return "undefined"
	}
	return ""
}

// nanInWordPattern matches a name such as "NaNoWriMo", but not a unit as in "NaNkg".
var nanInWordPattern = lazy.Regexp(`NaN\pL{4}`)

var undefinedNumberPattern = lazy.Regexp(`^undefined$|(\d|[+−–]|\dd|\bd)undefined|undefined(d?\d|[%+–])`)

// toText converts value to a Go string. It checks the length first, because goja concatenates lazily.
func toText(value goja.Value) (string, error) {
	value = value.ToString()
	if text, ok := value.(goja.String); ok && text.Length() > source.MaxTextSize {
		return "", fmt.Errorf("a text of %d characters is over the limit of %d", text.Length(), source.MaxTextSize)
	}
	return norm.NFC.String(value.String()), nil
}

func (r *fromJSConverter) convertObject(
	value *goja.Object, owner goja.Value, s valueDescription, depth int,
) (any, error) {
	if info, found := r.stubs[value]; found {
		return nil, cmp.Or(info.loadError, s.newError("made from "+info.name+"; "+info.reason))
	}
	if _, callable := goja.AssertFunction(value); callable {
		return r.wrapFunction(value, owner, s), nil
	}
	switch {
	case value.ExportType() == reflect.TypeFor[*goja.Promise]():
		return nil, s.newError("a Promise; a rule that a book uses cannot be async")
	case value.ClassName() == "Date":
		return nil, s.newError("a Date, whose text depends on the time zone; return the text to print")
	case value.GetSymbol(goja.SymIterator) == nil:
		return r.newRecord(value, s), nil
	case isArray(value) || callPredicate(r.builtIn.isReiterable, value):
		list, err := r.convertList(value, s, depth)
		if err == nil {
			r.origins.addList(list, value)
		}
		return list, err
	case callPredicate(r.builtIn.isMap, value):
		return r.newMapRecord(value, s), nil
	case value.Get("next") != nil:
		return r.convertList(value, s, depth)
	}
	return r.newIterable(value, s), nil
}

func (r *fromJSConverter) convertList(iterable *goja.Object, s valueDescription, depth int) (list []any, err error) {
	if depth == maxDepth {
		return nil, &ruleError{
			pos: s.pos, message: fmt.Sprintf("lists are nested past the limit of %d; look for one that holds itself",
				maxDepth),
		}
	}
	list, item := make([]any, 0, 1), s
	if depth == 0 {
		item = s.withName("an item of " + s.name)
	}
	r.visitItems(iterable, func(value goja.Value) bool {
		var converted any
		if r.itemCount++; r.itemCount > maxItems {
			err = &ruleError{pos: s.pos, message: fmt.Sprintf("a list is over the limit of %d items", maxItems)}
		} else {
			converted, err = r.convertValue(value, iterable, item, depth+1)
		}
		list = append(list, converted)
		return err == nil
	})
	return list, err
}

// wrapFunction converts a function or a class constructor to a rule.Func.
func (e *engine) wrapFunction(function *goja.Object, owner goja.Value, s valueDescription) rule.Func {
	invoke, sufficientCount := e.newInvoker(function, owner), math.MaxInt
	resultDescription := s.withName("the result")
	return func(args []any) (any, error) {
		return runGuarded(e, func() (any, error) {
			if len(args) < sufficientCount {
				if err := e.checkArgumentCount(function, len(args), s); err != nil {
					return nil, err
				}
				sufficientCount = len(args)
			}
			e.callCount++
			if values, ok := e.convertScalars(args); ok {
				return e.convertFromJS(invoke(values), goja.Undefined(), resultDescription)
			}
			w := toJSConverter{engine: e}
			var returned goja.Value
			result, err := w.callWithArguments(args, func(values []goja.Value) (any, error) {
				returned = invoke(values)
				return e.convertFromJS(returned, goja.Undefined(), resultDescription)
			})
			if w.hasBlanks && w.err == nil {
				if err := e.checkBlankCells(invoke, args, returned); err != nil {
					return nil, err
				}
			}
			return result, err
		})
	}
}

func (e *engine) newInvoker(function *goja.Object, owner goja.Value) func([]goja.Value) goja.Value {
	if construct, ok := goja.AssertConstructor(function); ok && e.isClass(function) {
		return func(args []goja.Value) goja.Value {
			instance := must(construct(nil, args...))
			e.callFoundryHelper("prepareInstance", instance)
			return instance
		}
	}
	call, _ := goja.AssertFunction(function)
	return func(args []goja.Value) goja.Value { return must(call(owner, args...)) }
}
