package tabulate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
	"rulebook/internal/template/watchdog"
)

// probeOffsets and maxVariedInputs are part of the ledger format, and must not change.
var probeOffsets = [][]int{{-1, -2, -5, -10}, {1, 2, 5, 10}}

const maxVariedInputs = 8

// Call is a rule or a method, with its arguments.
type Call value.Invocation

func (c Call) String() string {
	call := value.NewResult(nil, 0, c.Name, c.Args)
	if c.Selector == "" {
		return call.Call
	}
	return call.FormatOperand() + c.Selector
}

// Result returns the description of the call's result, and false if the call exceeded its limits.
func (c Call) Result() (string, bool) {
	result, err := c.Apply(c.Args)
	return Describe(result, err), !errors.Is(err, watchdog.ErrLimitExceeded)
}

// Nearby returns the call itself, and then for each input and direction a sequence of calls at increasing offsets.
// Numbers and booleans inside a list or dict are inputs too.
func (c Call) Nearby() [][]source.Probe {
	sequences := [][]source.Probe{{c}}
	for _, sequence := range varyEachValue(c.Args) {
		var probes []source.Probe
		for _, args := range sequence {
			c.Args = args
			probes = append(probes, c)
		}
		sequences = append(sequences, probes)
	}
	return sequences
}

// CanVary reports whether Nearby would vary v.
func CanVary(v value.Value) bool {
	switch x := v.V.(type) {
	case value.List:
		for i := range x {
			if _, isRecord := x[i].V.(rule.Record); !isRecord && CanVary(x[i]) {
				return true
			}
		}
		return false
	case *value.Dict:
		return slices.ContainsFunc(x.Keys, func(key string) bool { return CanVary(x.Values[key]) })
	case bool, int, rule.Numeral:
		return true
	}
	// An enum constant such as Easy is not varied, because its numeric value is an implementation detail.
	_, isNumber := value.ToFloat(v.V)
	if _, isStringer := v.V.(fmt.Stringer); isNumber && isStringer {
		text, _ := value.Print(v.V)
		_, err := strconv.ParseFloat(numeral.ToHyphenMinus(text), 64)
		return err == nil
	}
	return isNumber
}

// varyEachValue returns sequences of copies of values. In each sequence one of the values varies.
func varyEachValue(values []value.Value) (sequences [][][]value.Value) {
	for i, v := range values {
		for _, sequence := range varyValue(v) {
			if len(sequences) == maxVariedInputs*len(probeOffsets) {
				return sequences
			}
			copies := make([][]value.Value, len(sequence))
			for n, other := range sequence {
				copies[n] = slices.Clone(values)
				copies[n][i] = other
			}
			sequences = append(sequences, copies)
		}
	}
	return sequences
}

func varyValue(v value.Value) (sequences [][]value.Value) {
	if !CanVary(v) {
		return nil
	}
	varyContainer := func(parts []value.Value, rebuild func([]value.Value) value.Value) [][]value.Value {
		for _, copies := range varyEachValue(parts) {
			var sequence []value.Value
			for _, parts := range copies {
				sequence = append(sequence, rebuild(parts))
			}
			sequences = append(sequences, sequence)
		}
		return sequences
	}
	switch x := v.V.(type) {
	case bool:
		return [][]value.Value{{newGiven(!x)}}
	case value.List:
		return varyContainer(x, func(items []value.Value) value.Value {
			return value.NewResult(value.List(items), v.Origin, "list", items)
		})
	case *value.Dict:
		var fields []value.Value
		for _, key := range x.Keys {
			fields = append(fields, x.Values[key])
		}
		return varyContainer(fields, func(fields []value.Value) value.Value {
			dict, args := &value.Dict{Keys: x.Keys, Values: map[string]value.Value{}}, []value.Value{}
			for i, key := range x.Keys {
				dict.Values[key], args = fields[i], append(args, value.NewTyped(key), fields[i])
			}
			return value.NewResult(dict, v.Origin, "dict", args)
		})
	}
	for _, direction := range probeOffsets {
		var sequence []value.Value
		for _, step := range direction {
			sequence = append(sequence, newGiven(addOffset(reflect.ValueOf(value.UnwrapNumeral(v.V)), step)))
		}
		sequences = append(sequences, sequence)
	}
	return sequences
}

// addOffset returns number + step with the same type. An unsigned result is clamped at zero.
func addOffset(number reflect.Value, step int) any {
	other := reflect.New(number.Type()).Elem()
	switch {
	case number.CanInt():
		other.SetInt(number.Int() + int64(step))
	case number.CanUint():
		other.SetUint(uint64(max(int64(number.Uint())+int64(step), 0)))
	default:
		other.SetFloat(number.Float() + float64(step))
	}
	return other.Interface()
}
