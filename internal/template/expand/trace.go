package expand

import (
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// isTracing reports whether traces are recorded. Only the sample row of a table has one.
func (r *evaluator) isTracing() bool { return !r.isTabulating || r.isSampling }

// addTraceInputs adds args to the trace of v. A built-in that only formats or selects a value leaves its trace
// unchanged.
func (r *evaluator) addTraceInputs(
	v value.Value, builtin *funcs.Func, operands []parse.Node, args []value.Value,
) value.Value {
	if len(args) == 0 || !r.isTracing() || builtin != nil && v.Trace != nil {
		return v
	}
	step := doc.Trace{Kind: doc.FromBuiltin}
	switch {
	case builtin == nil && v.Trace != nil:
		step = *v.Trace
	case builtin != nil && builtin.IsRule:
		step = doc.Trace{Name: builtin.Name()}
	case builtin != nil && slices.ContainsFunc(args, func(arg value.Value) bool { return arg.Trace != nil }):
		step.Name = builtin.Name()
	default:
		return v
	}
	for i, arg := range args {
		name := ""
		if i < len(operands) {
			if variable, ok := operands[i].(*parse.VariableNode); ok && len(variable.Ident) == 1 {
				name = strings.TrimPrefix(variable.Ident[0], "$")
			}
		}
		step.Inputs = append(step.Inputs, arg.TraceOperands(name)...)
	}
	v.Trace = &step
	return v
}

// traceSampleRow evaluates the first successful row of table again, and returns its trace.
func (r *evaluator) traceSampleRow(
	rule parse.Node, table *doc.RuleTable, inputs []tabulate.Input, dot value.Value,
) *doc.Trace {
	row := max(0, slices.IndexFunc(table.Results, func(result string) bool { return result != tabulate.ErrorResult }))
	args := make([]value.Value, len(inputs))
	for i, label := range table.InputsAt(row) {
		args[i] = inputs[i].Values[slices.Index(inputs[i].Labels, label)]
		args[i].Trace = &doc.Trace{Kind: doc.FromRange, Name: inputs[i].Name}
	}
	r.isSampling = true
	defer func() { r.isSampling = false }()
	apply, _, _ := r.compileRule(rule, inputs, dot) // The same call has already succeeded.
	result, _ := apply(args)
	return result.Trace
}
