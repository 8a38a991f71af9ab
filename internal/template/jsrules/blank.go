package jsrules

import (
	"fmt"
	"math"

	"github.com/dop251/goja"

	"rulebook/internal/template/rule"
)

// A blankSentinel represents a blank cell. It is falsy and equals "", so that a rule can test for it. Converting it to
// a number gives NaN and sets the engine's coercionError.
type blankSentinel struct {
	goja.Value
	blank  *rule.BlankCell
	engine *engine
}

func (s *blankSentinel) ToNumber() goja.Value { s.recordCoercion(); return goja.NaN() }
func (s *blankSentinel) ToFloat() float64     { s.recordCoercion(); return math.NaN() }

func (s *blankSentinel) recordCoercion() {
	if e := s.engine; e.coercionError == nil {
		e.coercionError = e.newErrorAtStack(e.vm.CaptureCallStack(0, nil), fmt.Sprintf(
			"the cell in column %q of %s, row %d, is blank, but the rule uses it as a number; "+
				"type a number there, or handle a blank in the rule, as in (n || 0)",
			s.blank.Column, s.blank.Row.File, s.blank.Row.Line))
	}
}

// checkBlankCells repeats a call with a blankSentinel for each blank cell in args, because JavaScript silently coerces
// an empty string. It fails if a sentinel is converted to a number and the result differs. So Number(n) || 0 is
// accepted.
func (e *engine) checkBlankCells(invoke func([]goja.Value) goja.Value, args []any, result goja.Value) error {
	e.coercionError = nil
	w := toJSConverter{engine: e, usesSentinels: true}
	isSame, _ := w.callWithArguments(args, func(values []goja.Value) (any, error) {
		secondResult := invoke(values)
		// Serializing is needed only after a coercion.
		return e.coercionError != nil && result != nil && serializeValue(secondResult) == serializeValue(result), nil
	})
	if e.coercionError != nil && isSame != true {
		return e.coercionError
	}
	return nil
}

func serializeValue(value goja.Value) string {
	if object, ok := value.(*goja.Object); ok {
		content, _ := object.MarshalJSON() // A cyclic object serializes as "".
		return string(content)
	}
	return value.String()
}
