// Package value defines the values that templates compute with: any Go, JavaScript or data value, together with its
// origin.
package value

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/template/rule"
)

// maxCallLength is the maximum length of Value.Call in bytes. Without it, each step that uses a value twice would
// double the length.
const maxCallLength = 300

// Value is a value and its origin.
type Value struct {
	V      any
	Origin doc.Origin
	// Call is a template expression that evaluates to V.
	Call string
	// Dependencies are the names of the rules that V depends on, whatever its Origin.
	Dependencies []string
	// Invocation is set on the result of a call, so that the call can be repeated with other arguments.
	Invocation *Invocation
	// Trace records the steps that computed V, for display. It is nil unless V depends on a rule.
	Trace *doc.Trace
	// ProvedTable is set on the text of a formula. It is tied to the sentence in which that text is printed.
	ProvedTable *doc.RuleTable
	// DocumentID is set on the name of a Foundry document.
	DocumentID string
	// rowPos is the position of the record in a data file that a string is a field of.
	rowPos diag.Pos
	// IsSpelledOut is set for a number written in words.
	IsSpelledOut bool
	// Warning, if set, is reported at the action that prints the value.
	Warning *diag.Diagnostic
	// IsLocalized is set for text whose numbers have the separators of the book's language.
	IsLocalized bool
	// needsParentheses is set if Call must be parenthesized when used as an argument.
	needsParentheses bool
	// nestedCount counts the values inside a List or Dict, at every depth.
	nestedCount int
	// blank is set for an empty cell in a column of numbers.
	blank *rule.BlankCell
	// meansNo is set for a string from a data file that means false, such as "No".
	meansNo bool
}

// Invocation is a repeatable call. Selector is applied to its result, as in ".HitPoints".
type Invocation struct {
	Name, Selector string
	Args           []Value
	Apply          func(args []Value) (any, error)
}

// List is a list made in a template. Each item keeps its own origin.
type List []Value

// Dict is a record made in a template. Each field keeps its own origin.
type Dict struct {
	Keys   []string
	Values map[string]Value
}

// Markdown is text that is printed without escaping.
type Markdown string

// Missing is the value of a field that a record lacks. It is false, so that a template can test for an optional field.
// Any other use fails with it as the error.
type Missing string

func (m Missing) Error() string { return string(m) }

// NewTyped returns a constant written in a template.
func NewTyped(v any) Value { return Value{V: v, Origin: doc.Typed, Call: formatScalar(v)} }

// NewResult returns v as the result of calling name with args. Its Call shows the values of args.
func NewResult(v any, origin doc.Origin, name string, args []Value) Value {
	var call strings.Builder
	call.WriteString(name)
	for _, arg := range args {
		if call.Len() > maxCallLength {
			break
		}
		call.WriteByte(' ')
		call.WriteString(arg.formatArgument())
	}
	return Value{V: v, Origin: origin, Call: truncateCall(call.String()), needsParentheses: len(args) > 0}
}

// NewDerived is NewResult for a built-in function. Its Call shows the calls of args, because their values would not
// identify a rule.
func NewDerived(v any, origin doc.Origin, name string, args []Value) Value {
	for _, arg := range args {
		if len(name) <= maxCallLength {
			name += " " + arg.FormatOperand()
		}
	}
	return Value{V: v, Origin: origin, Call: truncateCall(name), needsParentheses: len(args) > 0}
}

// NewContainer is NewDerived for a List or Dict v of items. Nested items count towards MaxItems, which prevents
// exponential growth.
func NewContainer(v any, name string, items []Value) (Value, error) {
	result := NewDerived(v, doc.Computed, name, items)
	for _, item := range items {
		result.Origin = min(result.Origin, item.Origin)
		result.nestedCount += 1 + item.nestedCount
	}
	if len(items) == 0 {
		result.Origin = doc.Typed
	}
	if result.nestedCount > MaxItems {
		return Value{}, ErrTooManyItems
	}
	return result, nil
}

// EstimateSteps returns the cost of a call in evaluation steps, from the sizes of args and result.
func EstimateSteps(args []Value, result Value) int {
	if len(args) == 0 {
		return 0
	}
	stepCount := 2 + result.estimateSize()
	for _, arg := range args {
		stepCount += arg.estimateSize()
	}
	return stepCount
}

func (v Value) estimateSize() int {
	const bytesPerItem = 64
	switch x := v.V.(type) {
	case string:
		return len(x) / bytesPerItem
	case Markdown:
		return len(x) / bytesPerItem
	case []any:
		return len(x)
	case []int:
		return len(x)
	}
	return v.nestedCount
}

// WithValue returns a copy of v that holds replacement, with the same origin.
func (v Value) WithValue(replacement any) Value {
	v.V = replacement
	return v
}

// WithDependencies returns a copy of v that also has the dependencies of others.
func (v Value) WithDependencies(others ...Value) Value {
	for _, other := range others {
		if len(v.Dependencies) == 0 {
			v.Dependencies = other.Dependencies
			continue
		}
		for _, name := range other.Dependencies {
			if !slices.Contains(v.Dependencies, name) {
				v.Dependencies = append(slices.Clip(v.Dependencies), name)
			}
		}
	}
	return v
}

// deriveChild returns child as a field or item of v, with suffix, such as ".Name", appended to its Call.
func (v Value) deriveChild(child any, suffix string) Value {
	return Value{
		V: child, Origin: v.Origin, Dependencies: v.Dependencies, Call: truncateCall(v.FormatOperand() + suffix),
		Trace: v.traceChild(suffix),
	}
}

// FormatOperand returns Call, parenthesized if needed for use as an argument.
func (v Value) FormatOperand() string {
	if v.needsParentheses {
		return "(" + v.Call + ")"
	}
	return v.Call
}

// formatArgument returns v's value if its text is short, as in "bands 43", and otherwise its Call.
func (v Value) formatArgument() string {
	const maxLength = 40
	if text := formatScalar(v.V); text != "" && len(text) <= maxLength {
		return text
	}
	return v.FormatOperand()
}

// formatScalar returns v as a template literal, or "" if it is not a scalar.
func formatScalar(v any) string {
	if v == nil {
		return "nil"
	}
	text, err := Print(v)
	if err != nil || len(text) > maxCallLength {
		return ""
	}
	if _, stringer := v.(fmt.Stringer); stringer || reflect.TypeOf(v).Kind() == reflect.String {
		if _, err := strconv.ParseFloat(numeral.ToHyphenMinus(text), 64); err != nil || !stringer {
			return strconv.Quote(text)
		}
	}
	return numeral.ToHyphenMinus(text)
}

func truncateCall(call string) string {
	if len(call) <= maxCallLength {
		return call
	}
	end := maxCallLength
	for !utf8.RuneStart(call[end]) {
		end--
	}
	return call[:end] + "…"
}

// Unwrap returns v without origins, as a rule receives it.
func (v Value) Unwrap() any { return v.unwrap(false) }

// unwrap is Unwrap, except that a blank cell is its rule.BlankCell if keepBlanks is set.
func (v *Value) unwrap(keepBlanks bool) any {
	unwrapped := v.V
	switch x := v.V.(type) {
	case List:
		items := make([]any, len(x))
		for i := range x {
			items[i] = x[i].unwrap(keepBlanks)
		}
		return items
	case *Dict:
		return dictRecord{x}
	case Markdown:
		unwrapped = string(x)
	}
	if keepBlanks && v.blank != nil && unwrapped == "" {
		return v.blank
	}
	return unwrapped
}

type dictRecord struct{ dict *Dict }

func (d dictRecord) Blank(name string) *rule.BlankCell { return d.dict.Values[name].blank }

func (d dictRecord) Keys() []string { return d.dict.Keys }

func (d dictRecord) Field(name string) (any, bool, error) {
	field, ok := d.dict.Values[name]
	return field.Unwrap(), ok, nil
}

// IsTruthy follows text/template: false, zero, nil and an empty list are false.
func (v Value) IsTruthy() bool {
	switch x := v.V.(type) {
	case nil, Missing:
		return false
	case bool:
		return x
	case string:
		return x != "" && !v.meansNo
	case rule.Numeral:
		return v.WithValue(x.Value).IsTruthy()
	case rule.Collection:
		// A collection that fails is true, so that range reports the error.
		entries, err := x.Entries()
		return len(entries) > 0 || err != nil
	case *Dict:
		return len(x.Keys) > 0
	case rule.Record:
		return true
	}
	switch r := reflect.ValueOf(v.V); r.Kind() {
	case reflect.Array, reflect.Map, reflect.Slice:
		return r.Len() > 0
	case reflect.Struct:
		return true
	default:
		return !r.IsZero()
	}
}
