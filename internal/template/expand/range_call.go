package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// A rangeCall is a call of a built-in function that takes a rule and the ranges of its inputs.
type rangeCall struct {
	*evaluator
	head   *parse.IdentifierNode
	rule   parse.Node
	dot    value.Value
	args   []value.Value
	inputs []tabulate.Input
	apply  tabulate.ApplyFunc
	// dependencies depends on every rule that apply has called.
	dependencies *value.Value
}

func (call *rangeCall) formatRule() string {
	if call.rule.Type() == parse.NodePipe {
		return "(" + call.rule.String() + ")"
	}
	return call.rule.String()
}

// callRangeBuiltin runs a built-in function that evaluates a rule once for each combination of its inputs.
func (r *evaluator) callRangeBuiltin(
	head *parse.IdentifierNode, operands []parse.Node, dot value.Value,
) (value.Value, error) {
	usage := r.lib.findBuiltin(head.Ident).Usage
	// The rule follows a formula's text, or the id that a mark names.
	var textNode parse.Node
	var text value.Value
	if len(operands) > 0 && (head.Ident == "formula" ||
		head.Ident == "explains" && operands[0].Type() == parse.NodeString) {
		var err error
		textNode, operands = operands[0], operands[1:]
		if text, err = r.evaluateCommand(textNode, nil, nil, dot); err != nil {
			return text, err
		}
		if !value.IsText(text.V) {
			return text, r.reportError(textNode, fmt.Errorf("%s takes text first; write %s", head.Ident, usage))
		}
	}
	if len(operands) == 0 {
		return value.Value{}, r.reportError(head, fmt.Errorf("%s needs a rule; write %s", head.Ident, usage))
	}
	call, err := r.prepareRangeCall(head, operands, dot)
	if err != nil {
		return value.Value{}, err
	}
	var output any
	switch head.Ident {
	case "formula":
		return call.proveFormula(textNode, text)
	case "bandsOf":
		output, err = tabulate.ComputeBands(r.lib.Rules, call.inputs, call.apply)
	case "oddsOf":
		output, err = tabulate.ComputeOdds(r.lib.Rules, call.inputs, call.apply)
	default:
		output, err = "", call.markRule(text)
	}
	if err != nil {
		return value.Value{}, r.reportError(call.rule, err)
	}
	result := value.NewResult(output, doc.Computed, head.Ident+" "+call.formatRule(),
		call.args).WithDependencies(*call.dependencies)
	if len(call.dependencies.Dependencies) > 0 {
		result.Trace = &doc.Trace{Name: call.dependencies.Dependencies[0]}
	}
	return result.WithDependencies(call.args...), nil
}

// prepareRangeCall evaluates operands, which are a rule and then its inputs.
func (r *evaluator) prepareRangeCall(
	head *parse.IdentifierNode, operands []parse.Node, dot value.Value,
) (*rangeCall, error) {
	call := &rangeCall{evaluator: r, head: head, rule: operands[0], dot: dot}
	for _, operand := range operands[1:] {
		arg, err := r.evaluateCommand(operand, nil, nil, dot)
		if err != nil {
			return nil, err
		}
		call.args = append(call.args, arg)
	}
	var err error
	call.inputs, err = tabulate.ParseInputs(call.args)
	if invalid, ok := errors.AsType[value.ArgumentError](err); ok {
		return nil, r.reportError(operands[invalid.Index+1], err)
	}
	rowCount, err := tabulate.CountRows(call.inputs)
	if err == nil {
		call.apply, call.dependencies, err = r.compileRule(call.rule, call.inputs, dot)
	}
	if err != nil {
		return nil, r.reportError(call.rule, err)
	}
	return call, r.consumeSteps(head, rowCount)
}

func (call *rangeCall) buildRuleTable(apply tabulate.ApplyFunc) (*doc.RuleTable, error) {
	table, err := tabulate.BuildTable(call.lib.Rules, call.inputs, apply)
	if err != nil {
		return nil, err
	}
	table.Pos, table.Rule = call.getActionPos(call.head), tabulate.ToSingleLine(call.rule.String())
	table.Sample = call.traceSampleRow(call.rule, table, call.inputs, call.dot)
	return table, nil
}

func (call *rangeCall) markRule(target value.Value) error {
	table, err := call.buildRuleTable(call.apply)
	if err != nil {
		return err
	}
	text, _ := target.V.(string)
	return call.addMark(table, text)
}

// addMark ties table to the sentence that target names, as in "#id", or to the next sentence if target is empty.
func (r *evaluator) addMark(table *doc.RuleTable, target string) error {
	id, hasPrefix := strings.CutPrefix(target, "#")
	switch {
	case target != "" && (!hasPrefix || id == ""):
		return fmt.Errorf(`%q is neither a rule nor an id; write a rule without quotes, and an id as "#id"`, target)
	case id == "" && r.inSideFile:
		return errors.New(`a mark in a side file must name its sentence; put "#id" before its other arguments`)
	}
	r.uses.Marks = append(r.uses.Marks, source.Mark{Offset: r.out.Len(), ID: id, Table: table})
	written := r.out.String()
	r.markStartsLine = !r.inSideFile && strings.TrimLeft(written[strings.LastIndexByte(written, '\n')+1:], " \t") == ""
	return nil
}

// compileRule returns a function that evaluates rule for one combination of inputs, and a value that accumulates the
// dependencies of every result. If rule refers to the inputs as fields, they are passed in dot; otherwise they are its
// arguments.
func (r *evaluator) compileRule(
	rule parse.Node, inputs []tabulate.Input, dot value.Value,
) (tabulate.ApplyFunc, *value.Value, error) {
	inputRecord := &value.Dict{Values: map[string]value.Value{}}
	for _, input := range inputs {
		inputRecord.Keys = append(inputRecord.Keys, input.Name)
	}
	unusedNames := slices.Clone(inputRecord.Keys)
	walkNodes(rule, func(node parse.Node) {
		switch n := node.(type) {
		case *parse.FieldNode:
			unusedNames = slices.DeleteFunc(unusedNames, func(name string) bool { return name == n.Ident[0] })
		case *parse.DotNode:
			unusedNames = nil
		}
	})
	byName := len(unusedNames) < len(inputs)
	if len(unusedNames) > 0 && (byName || rule.Type() == parse.NodePipe) {
		return nil, nil, fmt.Errorf("this does not use the input .%s", unusedNames[0])
	}
	if name, ok := rule.(*parse.IdentifierNode); ok && !r.isSampling && value.IsFunc(r.lib.rules[name.Ident]) {
		result := value.Value{Origin: doc.Computed, Call: name.Ident, Dependencies: []string{name.Ident}}
		for _, input := range inputs {
			result = result.WithDependencies(input.Values...)
		}
		return newDirectCall(r.lib.rules[name.Ident], result), &result, nil
	}
	// Rows use a separate evaluator, because a call that never returns keeps using it.
	rowEvaluator, dependencies := &evaluator{lib: r.lib, localTemplates: r.localTemplates, file: r.file,
		variables: slices.Clone(r.variables), isTabulating: true, isSampling: r.isSampling}, &value.Value{}
	declared := len(r.variables)
	return func(args []value.Value) (v value.Value, err error) {
		rowEvaluator.stepCount, rowEvaluator.cause, rowEvaluator.variables = 0, nil, rowEvaluator.variables[:declared]
		if byName {
			for i, name := range inputRecord.Keys {
				inputRecord.Values[name] = args[i]
			}
			v, err = rowEvaluator.evaluateCommand(rule, nil, nil, value.Value{V: inputRecord})
		} else {
			v, err = rowEvaluator.evaluateCommand(rule, nil, args, dot)
		}
		if *dependencies = dependencies.WithDependencies(v); rowEvaluator.cause != nil {
			err = rowEvaluator.cause
		} else if missing, ok := v.V.(value.Missing); ok {
			err = missing
		}
		return v, err
	}, dependencies, nil
}

// newDirectCall returns a function that calls fn without an evaluator, which is faster. It stores each output in a copy
// of result.
func newDirectCall(fn any, result value.Value) tabulate.ApplyFunc {
	return func(args []value.Value) (value.Value, error) {
		output, err := value.Call(result.Call, fn, args)
		if err != nil {
			return result, addRowContext(err, args)
		}
		return result.WithValue(output), nil
	}
}
