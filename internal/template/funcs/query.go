package funcs

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/locale"
	"rulebook/internal/template/value"
)

// listQueryFuncs returns the functions that take a list as their last argument, so that they chain in a pipeline.
func listQueryFuncs() []Func {
	const weapons = `{{ $arms := list (dict "Name" "Bow" "Kind" "far" "Cost" 7) (dict "Name" "Axe" "Kind" "near" ` +
		`"Cost" 9) (dict "Name" "Net" "Kind" "far" "Cost" 2) }}`
	return []Func{
		{
			Usage: "sort [FIELD...] LIST",
			Doc: "The items in order of each field in turn, or of themselves. A minus before a field reverses it. " +
				"Numbers come before text, and blanks last. Text is in the alphabetical order of the book's " +
				"language, " +
				"but a number in it goes by its value: `75 gp` is before `1,500 gp`. Units are not converted. Ties " +
				"keep their order.",
			Example: weapons + `{{ $arms | sort "Kind" "-Cost" | pluck "Name" | join " " }}`, Output: "Bow Net Axe",
			applyLocalized: sortList,
		},
		{
			Usage: "where FIELD [TEST] [VALUE] LIST",
			Doc: "The items whose field is true, or equals a value, or passes a test: `eq`, `ne`, `lt`, `le`, `gt`, " +
				"`ge`, " +
				"`in` a list, or `has` an item. Text counts as a comma-separated list.",
			Example: weapons + `{{ $arms | where "Kind" "far" | where "Cost" "lt" 5 | pluck "Name" | first }}`,
			Output:  "Net", applyLocalized: filterList,
		},
		{
			Usage: "group FIELD LIST",
			Doc: "A record for each value of a field, in order of first appearance, with the value as `.Key` " +
				"and its `.Items`.",
			Example: weapons + `{{ range group "Kind" $arms }}{{ .Key }}: {{ len .Items }}. {{ end }}`,
			Output:  "far: 2. near: 1. ", apply: groupList,
		},
		{
			Usage: "pluck FIELD LIST",
			Doc: "One field of each item. Wherever a field is named, `cost.gold` reaches inside another, and " +
				"`.` is the item itself.",
			Example: `{{ pluck "HP" (list (dict "HP" 7) (dict "HP" 9)) | join "/" }}`, Output: "7/9",
			apply: func(name string, args []value.Value) (value.Value, error) {
				_, fields, err := selectColumn(args, 0)
				if err != nil {
					return value.Value{}, err
				}
				return newSelection(name, args, args[len(args)-1], fields)
			},
		},
		{
			Usage:   "sum [FIELD] LIST",
			Doc:     "The total of a field, or of the items. A blank is an error; leave it out with `where`.",
			Example: `{{ sum "HP" (list (dict "HP" 7) (dict "HP" 0.1)) }}`, Output: "7.1", apply: sumList,
		},
	}
}

// selectColumn returns the items of the last argument, and the field of each that args[i] names. It fails if no item
// has that field.
func selectColumn(args []value.Value, i int) (items, fields value.List, err error) {
	last := len(args) - 1
	if items, err = args[last].Items(); err != nil {
		return nil, nil, value.ArgumentError{Index: last, Message: err.Error() + "; the list comes last"}
	}
	if i == last {
		return items, items, nil
	}
	path, err := printArgument(args, i)
	if err != nil {
		return nil, nil, err
	}
	fields = make(value.List, len(items))
	for n, item := range items {
		if fields[n], err = getFieldByPath(item, path); err != nil {
			return nil, nil, value.ArgumentError{Index: i, Message: err.Error()}
		}
	}
	if len(fields) > 0 && !slices.ContainsFunc(fields, func(f value.Value) bool { return !isMissing(f) }) {
		return nil, nil, value.ArgumentError{Index: i, Message: fields[0].V.(value.Missing).Error()}
	}
	return items, fields, nil
}

func isMissing(v value.Value) bool {
	_, missing := v.V.(value.Missing)
	return missing
}

// getFieldByPath tries the whole path first, as a column's name may hold a dot.
func getFieldByPath(item value.Value, path string) (value.Value, error) {
	if path == "." {
		return item, nil
	}
	if index, err := strconv.Atoi(path); err == nil && reflect.ValueOf(item.V).Kind() == reflect.Slice {
		return item.Index(value.NewTyped(index))
	}
	field, err := item.Field(path, nil)
	outer, rest, nested := strings.Cut(path, ".")
	if err == nil && !isMissing(field) || !nested {
		return field, err
	}
	if outer != "" {
		if item, err = item.Field(outer, nil); err != nil {
			return item, err
		}
	}
	return getFieldByPath(item, rest)
}

func isBlank(v value.Value) bool { return isNil(v.V) || v.V == "" }

func sortList(l locale.Locale, name string, args []value.Value) (value.Value, error) {
	last := len(args) - 1
	items, _, err := selectColumn(args, last)
	if err != nil {
		return value.Value{}, err
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	// Stable sorts by each field, last field first, give the lexicographic order.
	for i := max(last-1, 0); i >= 0; i-- {
		step, direction := slices.Clone(args), +1
		if path, ok := args[i].V.(string); ok && strings.HasPrefix(path, "-") {
			step[i].V, direction = path[1:], -1
		}
		_, fields, err := selectColumn(step, i)
		if err != nil {
			return value.Value{}, err
		}
		keys, err := computeSortKeys(l, fields)
		if err != nil {
			return value.Value{}, err
		}
		slices.SortStableFunc(order, func(a, b int) int { return keys[a].compare(keys[b], direction) })
	}
	sorted := make(value.List, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return newSelection(name, args, args[len(args)-1], sorted)
}

func filterList(l locale.Locale, name string, args []value.Value) (value.Value, error) {
	items, fields, err := selectColumn(args, 0)
	if err != nil {
		return value.Value{}, err
	}
	predicate := func(field, _ value.Value) (bool, error) { return field.IsTruthy(), nil }
	if len(args) > 2 {
		test := "eq"
		if len(args) > 3 {
			test, _ = args[1].V.(string)
		}
		if predicate = findPredicate(l, test); predicate == nil {
			return value.Value{}, value.ArgumentError{
				Index: 1, Message: `where tests with "eq", "ne", "lt", "le", "gt", "ge", "in" or "has"`,
			}
		}
	}
	selected := value.List{}
	for i, field := range fields {
		if ok, err := predicate(field, args[len(args)-2]); err != nil {
			return value.Value{}, fmt.Errorf("where: %w [%s]", err, field.DescribeSource())
		} else if ok {
			selected = append(selected, items[i])
		}
	}
	return newSelection(name, args, args[len(args)-1], selected)
}

func findPredicate(l locale.Locale, name string) func(field, expected value.Value) (bool, error) {
	switch name {
	case "eq", "=", "==":
		return func(field, expected value.Value) (bool, error) { return matchesValue(field, expected), nil }
	case "ne", "!=":
		return func(field, expected value.Value) (bool, error) { return !matchesValue(field, expected), nil }
	case "has":
		return containsItem
	case "in":
		return func(field, expected value.Value) (bool, error) { return containsItem(expected, field) }
	}
	orders, ok := map[string][]int{
		"lt": {-1}, "le": {-1, 0}, "gt": {+1}, "ge": {+1, 0}, "<": {-1}, "<=": {-1, 0}, ">": {+1}, ">=": {+1, 0},
	}[name]
	if !ok {
		return nil
	}
	return func(field, expected value.Value) (bool, error) {
		if isBlank(field) {
			return false, nil
		}
		order, err := compareQuantities(l, field.V, expected.V)
		return slices.Contains(orders, order), err
	}
}

// matchesValue is eq for a column of mixed types: "Cantrip" does not match 3, but "3" does. A boolean matches by
// truthiness.
func matchesValue(field, expected value.Value) bool {
	if flag, ok := expected.V.(bool); ok {
		return field.IsTruthy() == flag
	}
	if isBlank(field) || isBlank(expected) {
		return isBlank(field) && isBlank(expected)
	}
	if isEqual, err := areEqual(field.Unwrap(), expected.Unwrap()); err == nil {
		return isEqual
	}
	a, errA := value.Print(field.V)
	b, errB := value.Print(expected.V)
	return errA == nil && errB == nil && a == b
}

func containsItem(list, expected value.Value) (bool, error) {
	if isBlank(list) {
		return false, nil
	}
	var items value.List
	if text, err := value.Print(list.V); err == nil {
		for part := range strings.SplitSeq(text, ",") {
			items = append(items, list.WithValue(strings.TrimSpace(part)))
		}
	} else if items, err = list.Items(); err != nil {
		return false, err
	}
	return slices.ContainsFunc(items, func(item value.Value) bool { return matchesValue(item, expected) }), nil
}

func groupList(name string, args []value.Value) (value.Value, error) {
	items, fields, err := selectColumn(args, 0)
	if err != nil {
		return value.Value{}, err
	}
	var keys value.List
	var members []value.List
	indexByKey := map[string]int{}
	for i, field := range fields {
		if isBlank(field) {
			field = field.WithValue("")
		}
		text, err := value.Print(value.UnwrapNumeral(field.V))
		if err != nil {
			return value.Value{}, fmt.Errorf("cannot group by %s, which is %s", field.Call, value.DescribeKind(field.V))
		}
		if _, exists := indexByKey[text]; !exists {
			indexByKey[text], keys, members = len(keys), append(keys, field), append(members, nil)
		}
		members[indexByKey[text]] = append(members[indexByKey[text]], items[i])
	}
	groups := make(value.List, len(keys))
	for i, key := range keys {
		// A group's items have the Call of the equivalent where.
		selection, err := newSelection("where", []value.Value{args[0], value.NewTyped(key.V), args[1]}, args[1],
			members[i])
		if err != nil {
			return value.Value{}, err
		}
		record := &value.Dict{
			Keys: []string{"Key", "Items"}, Values: map[string]value.Value{"Key": key, "Items": selection},
		}
		groups[i] = selection.WithValue(record)
	}
	return newSelection(name, args, args[len(args)-1], groups)
}

func sumList(name string, args []value.Value) (value.Value, error) {
	_, fields, err := selectColumn(args, 0)
	if err != nil {
		return value.Value{}, err
	}
	total := new(big.Rat)
	for _, field := range fields {
		if isBlank(field) {
			return value.Value{},
				errors.New("sum: " + field.Call + " is blank; give it a number, or leave it out with where")
		}
		if total, err = calculate((*big.Rat).Add, false, total, field.V); err != nil {
			return value.Value{}, fmt.Errorf("sum: %w [%s]", err, field.DescribeSource())
		}
	}
	origin := args[len(args)-1].Origin
	if len(fields) > 0 {
		origin = findWeakestOrigin(fields)
	}
	result, err := convertToNative(total)
	return value.NewDerived(result, origin, name, args), err
}
