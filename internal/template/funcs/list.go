package funcs

import (
	"errors"
	"fmt"
	"slices"

	"rulebook/internal/template/value"
)

func listCollectionFuncs() []Func {
	return []Func{
		{
			Usage: "list [VALUE...]", Doc: "A list. Each item keeps its origin.",
			Example: `{{ range list "a" "b" }}{{ . }}{{ end }}`, Output: "ab", apply: makeList,
		},
		{
			Usage:   "dict [KEY VALUE...]",
			Doc:     "A record, to pass several values to a template, or to a rule that takes a struct.",
			Example: `{{ with dict "Name" "Pipe" "Age" 40 }}{{ .Name }}{{ end }}`, Output: "Pipe", apply: makeDict,
		},
		{
			Usage: "seq FROM TO [STEP]", Doc: "The integers from FROM to TO, inclusive.",
			Example: `{{ join " " (seq 1 4) }}; {{ join " " (seq 50 0 -25) }}`, Output: "1 2 3 4; 50 25 0",
			apply: wrapOperator(makeSequence),
		},
		{
			Usage: "len LIST", Doc: "How many items, fields or characters there are.",
			Example: `{{ len (list "a" "b") }}`, Output: "2", estimateSteps: estimateLenSteps,
			apply: func(name string, args []value.Value) (value.Value, error) {
				n, err := args[0].Len()
				return value.NewDerived(n, args[0].Origin, name, args), err
			},
		},
		{
			Usage: "index LIST [KEY...]", Doc: "The item at a zero-based index, or the field with a name.",
			Example: `{{ index (list "a" "b") 1 }}`, Output: "b", apply: getElement, estimateSteps: newFixedCost(1),
		},
		{
			Usage: "first LIST", Doc: "The first item.", Example: `{{ first (seq 3 5) }}`, Output: "3",
			apply: newItemSelector(func(int) int { return 0 }),
		},
		{
			Usage: "last LIST", Doc: "The last item.", Example: `{{ last (seq 3 5) }}`, Output: "5",
			apply: newItemSelector(func(n int) int { return n - 1 }),
		},
		{
			Usage:   "slice LIST [FROM] [TO]",
			Doc:     "The items, or the characters of text, from index FROM up to but not including index TO.",
			Example: `{{ join " " (slice (seq 1 5) 1 3) }}`, Output: "2 3", apply: makeSlice,
		},
		{
			Usage: "reverse LIST", Doc: "The items, last first.",
			Example: `{{ join " " (reverse (seq 1 3)) }}`, Output: "3 2 1",
			apply: func(name string, args []value.Value) (value.Value, error) {
				items, err := args[0].Items()
				if err != nil {
					return value.Value{}, err
				}
				slices.Reverse(items)
				return newSelection(name, args, args[0], items)
			},
		},
	}
}

// estimateLenSteps returns a constant cost, except for a string, whose characters must be counted.
func estimateLenSteps(args []value.Value) int {
	if value.IsText(args[0].V) {
		return value.EstimateSteps(args, value.Value{})
	}
	return 1
}

func makeList(name string, args []value.Value) (value.Value, error) {
	return value.NewContainer(value.List(slices.Clone(args)), name, args)
}

func makeDict(name string, args []value.Value) (value.Value, error) {
	if len(args)%2 != 0 {
		return value.Value{}, errors.New("dict needs a value after each key")
	}
	record := &value.Dict{Values: map[string]value.Value{}}
	for i := 0; i < len(args); i += 2 {
		key, err := printArgument(args, i)
		if err != nil {
			return value.Value{}, err
		}
		if _, exists := record.Values[key]; exists {
			return value.Value{}, value.ArgumentError{Index: i, Message: fmt.Sprintf("dict has the key %q twice", key)}
		}
		record.Keys, record.Values[key] = append(record.Keys, key), args[i+1]
	}
	return value.NewContainer(record, name, args)
}

func makeSequence(from, to int32, by ...int32) ([]int, error) {
	step := 1
	if len(by) > 0 {
		step = int(by[0])
	}
	if step == 0 {
		return nil, errors.New("the step cannot be 0")
	}
	var numbers []int
	for n := int(from); step > 0 && n <= int(to) || step < 0 && n >= int(to); n += step {
		if numbers = append(numbers, n); len(numbers) > value.MaxItems {
			return nil, value.ErrTooManyItems
		}
	}
	return numbers, nil
}

func getElement(_ string, args []value.Value) (item value.Value, err error) {
	item = args[0]
	for _, key := range args[1:] {
		if item, err = item.Index(key); err != nil {
			break
		}
	}
	return item, err
}

func newItemSelector(position func(length int) int) applyFunc {
	return func(name string, args []value.Value) (value.Value, error) {
		items, err := args[0].Items()
		if err != nil {
			return value.Value{}, err
		}
		if len(items) == 0 {
			return value.Value{}, fmt.Errorf("%s is empty, so it has no %s item", args[0].Call, name)
		}
		return items[position(len(items))], nil
	}
}

func makeSlice(name string, args []value.Value) (value.Value, error) {
	if text, ok := args[0].V.(string); ok {
		characters := []rune(text)
		from, to, err := parseSliceBounds(len(characters), args[1:])
		return value.NewDerived(string(characters[from:to]), args[0].Origin, name, args), err
	}
	items, err := args[0].Items()
	if err != nil {
		return value.Value{}, err
	}
	from, to, err := parseSliceBounds(len(items), args[1:])
	if err != nil {
		return value.Value{}, err
	}
	return newSelection(name, args, args[0], items[from:to])
}

func parseSliceBounds(length int, args []value.Value) (from, to int, err error) {
	limits := [2]int{0, length}
	for i, arg := range args {
		n, ok := value.ToInteger(arg.V)
		if !ok || n < int64(limits[0]) || n > int64(length) {
			return 0, 0, value.ArgumentError{
				Index: i + 1, Message: fmt.Sprintf("slice needs an index from %d to %d here", limits[0], length),
			}
		}
		limits[i] = int(n)
	}
	return limits[0], limits[1], nil
}

// newSelection returns items, selected from list, as the result of calling name with args.
func newSelection(name string, args []value.Value, list value.Value, items value.List) (value.Value, error) {
	result, err := value.NewContainer(items, name, items)
	result.Origin, result.Call = list.Origin, value.NewDerived(nil, list.Origin, name, args).Call
	return result, err
}
