package adopt

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

// maxSpanLength limits the inputs that are tried within one row's span.
const maxSpanLength = 1000

// A function is an exported function of the module.
type function struct {
	name   string
	tokens tokenSet
	value  any
	// parameters holds the names of the parameters, if the definition shows them.
	parameters []string
}

// call returns the result of f for args, which are ints and strings.
func (f *function) call(args ...any) (value.Value, error) {
	var typed []value.Value
	for _, arg := range args {
		typed = append(typed, value.NewTyped(arg))
	}
	result, err := value.Call(f.name, f.value, typed)
	return value.Value{V: result}, err
}

// A definitionReader reads the source of the module's functions.
type definitionReader struct {
	root *source.Root
	// lines caches each file's lines.
	lines map[string][]string
}

var (
	parameterListPattern = regexp.MustCompile(`^[^(]*?(?:=\s*(\w+)\s*=>|\(([^()]*)\))`)
	parameterPattern     = regexp.MustCompile(`(?:^|,)\s*(\w+)`)
)

// readParameters returns the parameter names of the function that is defined at pos, if they are on that line.
func (r *definitionReader) readParameters(pos diag.Pos) (names []string) {
	if _, isCached := r.lines[pos.File]; !isCached && pos.File != "" {
		if file, _ := r.root.ReadText(pos.File, pos); file != nil { // The module has loaded, so this rarely fails.
			r.lines[pos.File] = strings.Split(file.Text, "\n")
		}
	}
	if pos.Line < 1 || int(pos.Line) > len(r.lines[pos.File]) {
		return nil
	}
	line := []rune(r.lines[pos.File][pos.Line-1])
	if match := parameterListPattern.FindStringSubmatch(string(line[min(int(pos.Col)-1, len(line)):])); match != nil {
		for _, parameter := range parameterPattern.FindAllStringSubmatch(match[1]+match[2], -1) {
			names = append(names, parameter[1])
		}
	}
	return names
}

// callFunction returns the result of f for args as a node, or nil if an argument is nil or the call fails.
func (m *module) callFunction(f *function, key string, args ...any) *node {
	if slices.Contains(args, nil) {
		return nil
	}
	result, err := f.call(args...)
	if err != nil || result.V == nil {
		return nil
	}
	call := "(" + f.name
	for _, arg := range args {
		if number, ok := arg.(int); ok {
			call += " (given " + strconv.Itoa(number) + ")"
		} else {
			call += " " + formatConstant(arg)
		}
	}
	return m.readNode(call+")", key, result, maxFieldDepth)
}

// listInputSets returns the ways to pass cells to a function: as integers, or else as each usual spelling of a name.
// Each set has an input for each cell, which may be nil.
func listInputSets(cells []*cell) (sets [][]any) {
	numbers, numberCount := make([]any, len(cells)), 0
	for i, number := range parseRowNumbers(cells)[1] {
		if q := cells[i].quantities; math.IsNaN(number) && len(q) == 1 && q[0].dice == "" && len(cells[i].tokens) <= 2 {
			number = q[0].number // A label such as "Level 3".
		}
		if number == math.Trunc(number) {
			numbers[i], numberCount = int(number), numberCount+1
		}
	}
	if 2*numberCount > len(cells) {
		return [][]any{numbers}
	}
	sets = make([][]any, 6)
	for _, c := range cells {
		words := strings.Fields(strings.ToLower(c.text))
		camelCase := ""
		for _, word := range words {
			if camelCase != "" {
				word = source.Capitalize(word)
			}
			camelCase += word
		}
		snakeCase := strings.Join(words, "_")
		for i, spelling := range []string{
			camelCase, strings.Join(words, " "), c.text, strings.Join(words, "-"), snakeCase,
			strings.ToUpper(snakeCase),
		} {
			sets[i] = append(sets[i], spelling)
		}
	}
	return sets
}

// pairFunctions returns the pairings of t with the results of the functions that it names.
func (m *module) pairFunctions(t *table) (pairings []*rowPairing) {
	for _, f := range m.functions.search(t.tokens, nil) {
		if f.tokens.computeOverlap(t.tokens) < 0.5 {
			continue
		}
		var unary, grid, forward, backward []*rowPairing
		rowSets := listInputSets(t.columns[0])
		for _, inputs := range rowSets {
			unary = append(unary, m.tabulateRows(t, f, inputs))
		}
		if best := selectMostVaried(unary); best != nil {
			pairings = append(pairings, best...)
			continue
		}
		if len(t.columns) < 3 {
			continue
		}
		for _, inputs := range rowSets {
			// The transposed table has the grid with the arguments in the other order.
			for _, headerInputs := range listInputSets(t.headers[1:]) {
				grid = append(grid, m.tabulateGrid(t, f, inputs, headerInputs))
			}
			for _, secondInputs := range listInputSets(t.columns[1]) {
				forward = append(forward, m.tabulateRows(t, f, inputs, secondInputs))
				backward = append(backward, m.tabulateRows(t, f, secondInputs, inputs))
			}
		}
		pairings = slices.Concat(pairings, selectMostVaried(grid), selectMostVaried(forward),
			selectMostVaried(backward))
	}
	return pairings
}

// selectMostVaried returns the one of pairings with the most distinct results, or nil if none has two. A wrong spelling
// of the inputs reaches only a function's default case.
func selectMostVaried(pairings []*rowPairing) (best []*rowPairing) {
	bestCount := 1
	for _, p := range pairings {
		results := map[string]bool{}
		for _, r := range p.collection.records {
			for _, l := range r.leaves {
				results[l.text] = true
			}
		}
		if len(results) > bestCount && p.countPaired() > 1 {
			best, bestCount = []*rowPairing{p}, len(results)
		}
	}
	return best
}

// newFunctionPairing pairs the rows of t with results, which has a node or nil for each.
func newFunctionPairing(t *table, f *function, results []*node, isByName bool) *rowPairing {
	children := slices.DeleteFunc(slices.Clone(results), func(n *node) bool { return n == nil })
	p := &rowPairing{
		table: t, collection: newCollection(f.tokens, &node{children: children}), isByName: isByName, function: f,
	}
	remaining := p.collection.records
	p.records = make([]*record, len(results))
	for i, result := range results {
		if result != nil {
			p.records[i], remaining = remaining[0], remaining[1:]
		}
	}
	return p
}

func isName(input any) bool {
	_, ok := input.(string)
	return ok
}

// tabulateRows calls f for each row of t, with one argument from each of inputSets.
func (m *module) tabulateRows(t *table, f *function, inputSets ...[]any) *rowPairing {
	results, bounds := make([]*node, len(t.rows)), parseRowNumbers(t.columns[0])
	for row := range results {
		var args []any
		for _, inputs := range inputSets {
			args = append(args, inputs[row])
		}
		results[row] = m.callFunction(f, strconv.Itoa(row), args...)
		if high, ok := args[0].(int); ok && len(args) == 1 && results[row] != nil && bounds[0][row] < float64(high) {
			for input := max(int(bounds[0][row]), high-maxSpanLength); input < high; input++ {
				recordVariants(results[row], m.callFunction(f, "", input))
			}
		}
	}
	return newFunctionPairing(t, f, results, isName(inputSets[0][0]))
}

// recordVariants sets the variant of each leaf of result that other contradicts.
func recordVariants(result, other *node) {
	if other == nil {
		return
	}
	if result.leaf != nil && other.leaf != nil && result.leaf.variant == nil && result.leaf.text != other.leaf.text {
		result.leaf.variant = other.leaf
	}
	for i := range min(len(result.children), len(other.children)) {
		if result.children[i].key == other.children[i].key {
			recordVariants(result.children[i], other.children[i])
		}
	}
}

// tabulateGrid calls f for each cell of t, with its row's input and then its column's.
func (m *module) tabulateGrid(t *table, f *function, rowInputs, headerInputs []any) *rowPairing {
	results, columnByField := make([]*node, len(t.rows)), map[string]int{}
	for row := range results {
		results[row] = &node{key: strconv.Itoa(row)}
		for i, headerInput := range headerInputs {
			field := "column" + strconv.Itoa(i+1)
			if result := m.callFunction(f, field, rowInputs[row], headerInput); result != nil && result.leaf != nil {
				results[row].children, columnByField[field] = append(results[row].children, result), i+1
			}
		}
	}
	p := newFunctionPairing(t, f, results, isName(rowInputs[0]))
	p.collection.columnByField = columnByField
	return p
}
