package expand

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/template/form"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/value"
)

// evaluatePipeline evaluates pipe and binds its variables. If evaluation fails, the variables are marked hasFailed.
func (r *evaluator) evaluatePipeline(pipe *parse.PipeNode, dot value.Value) (v value.Value, err error) {
	var piped []value.Value
	for _, command := range pipe.Cmds {
		if v, err = r.evaluateCommand(command.Args[0], command.Args[1:], piped, dot); err != nil {
			break
		}
		piped = []value.Value{v}
	}
	if r.observe != nil && err == nil {
		r.notifyObserver(pipe, v, "", value.Value{})
	}
	for _, name := range pipe.Decl {
		bound := variable{name: name.Ident[0], value: v, hasFailed: err != nil}
		if !pipe.IsAssign {
			r.variables = append(r.variables, bound)
		} else if declared := r.findVariable(bound.name); declared != nil {
			*declared = bound
		} else {
			return v, r.reportError(name, fmt.Errorf("%s is not declared; declare it with :=", bound.name))
		}
	}
	return v, err
}

// evaluateCommand evaluates head with operands as its arguments, followed by piped.
func (r *evaluator) evaluateCommand(
	head parse.Node, operands []parse.Node, piped []value.Value, dot value.Value,
) (value.Value, error) {
	if err := r.consumeSteps(head, 1); err != nil {
		return value.Value{}, err
	}
	var builtin *funcs.Func
	if name, ok := head.(*parse.IdentifierNode); ok {
		builtin = r.lib.findBuiltin(name.Ident)
	}
	if builtin != nil && builtin.TakesRange {
		if len(piped) > 0 || r.isTabulating {
			return value.Value{},
				r.reportError(head, fmt.Errorf("%s cannot be used here; write %s", head, builtin.Usage))
		}
		return r.callRangeBuiltin(head.(*parse.IdentifierNode), operands, dot)
	}
	args := make([]value.Value, 0, len(operands)+len(piped))
	for i, operand := range operands {
		diagnosticCount := len(r.diagnostics)
		arg, err := r.evaluateCommand(operand, nil, nil, dot)
		if err != nil {
			if operand.Type() == parse.NodeIdentifier && i+1 < len(operands) && len(r.diagnostics) > diagnosticCount &&
				errors.Is(err, errReported) {
				r.diagnostics[diagnosticCount].Message += fmt.Sprintf("; a nested call needs parentheses: (%s …)",
					operand)
			}
			return arg, err
		}
		if builtin != nil && builtin.ShortCircuits(arg) && !form.IsUnknown(arg) &&
			!slices.ContainsFunc(args, form.IsUnknown) {
			return arg.WithDependencies(args...), nil
		}
		args = append(args, arg)
	}
	args = append(args, piped...)

	var err error
	v, isIndexed := r.indexes.Filter(builtin, args)
	if !isIndexed {
		v, err = r.applyCommand(head, builtin, args, dot)
	}
	if errors.Is(err, errReported) || errors.Is(err, errStop) {
		return v, err
	}
	if argumentError, ok := errors.AsType[value.ArgumentError](err); ok && argumentError.Index < len(operands) {
		head = operands[argumentError.Index]
	}
	if err != nil {
		return v, r.reportError(head, addRowContext(err, args))
	}
	if r.observe != nil {
		r.notifyObserver(head, v, "", value.Value{})
	}
	v = r.addTraceInputs(v, builtin, operands, args)
	if builtin == nil || !builtin.IsGrammar {
		v = v.WithDependencies(args...)
	}
	if v.Origin == doc.Computed && !r.isTabulating && (builtin == nil || builtin.IsRule) {
		r.usage().recordTypedArguments(head, operands, args)
	}
	switch {
	case isIndexed, builtin == nil && len(args) > 0 && r.lib.Rules.Watchdog != nil:
		// An indexed search does not read its list, and the watchdog limits a call of a rule.
		return v, r.consumeSteps(head, value.EstimateSteps([]value.Value{{}}, v))
	case builtin != nil:
		return v, r.consumeSteps(head, builtin.EstimateSteps(args, v))
	}
	return v, r.consumeSteps(head, value.EstimateSteps(args, v))
}

// addRowContext appends to err the list item that one of args came from. The action's position cannot identify it,
// because range runs the action for every item.
func addRowContext(err error, args []value.Value) error {
	if argumentError, ok := errors.AsType[value.ArgumentError](err); ok && argumentError.Index < len(args) {
		args = args[argumentError.Index:][:1]
	}
	for _, arg := range args {
		if arg.Origin == doc.Computed && strings.Contains(arg.Call, "[") && !strings.Contains(err.Error(), arg.Call) {
			return fmt.Errorf("%w [%s]", err, arg.DescribeSource())
		}
	}
	return err
}

func (r *evaluator) applyCommand(
	head parse.Node, builtin *funcs.Func, args []value.Value, dot value.Value,
) (value.Value, error) {
	switch n := head.(type) {
	case *parse.IdentifierNode:
		if builtin != nil && builtin.ReturnsField {
			return r.callSheetBuiltin(n, builtin, args)
		}
		if builtin != nil && n.Ident == "explainsSource" {
			return r.markSource(n, builtin, args)
		}
		if slices.ContainsFunc(args, form.IsUnknown) {
			return r.deferFunctionCall(n, builtin, args)
		}
		if builtin != nil {
			r.usage().recordIndirectCall(n, args)
			r.warnIfEnglishOnly(n, builtin)
			return builtin.Call(r.lib.Locale, args)
		}
		return r.callRule(n, args)
	case *parse.FieldNode:
		if _, isRule := r.lib.rules[n.Ident[0]]; isRule && dot.V == nil {
			return value.Value{}, fmt.Errorf("%s is a rule, so write it without the dot", n.Ident[0])
		}
		return r.evaluateFieldChain(head, dot, n.Ident, args)
	case *parse.ChainNode:
		receiver, err := r.evaluateReceiver(n, dot)
		if err != nil {
			return receiver, err
		}
		return r.evaluateFieldChain(head, receiver, n.Field, args)
	case *parse.VariableNode:
		v := r.findVariable(n.Ident[0])
		switch {
		case v == nil:
			return value.Value{}, fmt.Errorf("%s is not declared here", n.Ident[0])
		case v.hasFailed:
			return value.Value{}, errReported
		case len(n.Ident) > 1:
			return r.evaluateFieldChain(head, v.value, n.Ident[1:], args)
		case len(args) == 0:
			return v.value, nil
		}
	}
	if len(args) > 0 {
		return value.Value{}, fmt.Errorf("%s is not a function, so it takes no arguments", head)
	}
	return r.evaluateOperand(head, dot)
}

func (r *evaluator) evaluateOperand(node parse.Node, dot value.Value) (value.Value, error) {
	switch n := node.(type) {
	case *parse.PipeNode:
		return r.evaluatePipeline(n, dot)
	case *parse.DotNode:
		return dot, nil
	case *parse.BoolNode:
		return value.NewTyped(n.True), nil
	case *parse.StringNode:
		return value.NewTyped(n.Text), nil
	case *parse.NumberNode:
		return parseNumberLiteral(n)
	}
	return value.NewTyped(nil), nil
}

var octalPattern = regexp.MustCompile(`^[+-]?0+[1-9]\d+$`)

func parseNumberLiteral(n *parse.NumberNode) (value.Value, error) {
	switch {
	case octalPattern.MatchString(n.Text):
		// Go would read 010 as eight.
		return value.Value{}, fmt.Errorf("write %s without its leading zero; d100 and pad print one", n.Text)
	case n.IsInt && !strings.Contains(n.Text, "."):
		return value.NewTyped(int(n.Int64)), nil
	case n.IsFloat && !n.IsComplex:
		return value.NewTyped(n.Float64), nil
	}
	return value.Value{}, fmt.Errorf("%s is not a number that templates can use", n.Text)
}

func (r *evaluator) callRule(node *parse.IdentifierNode, args []value.Value) (value.Value, error) {
	name := node.Ident
	v, found := r.lib.rules[name]
	var invocation *value.Invocation
	var err error
	switch {
	case !found:
		err = errReported
	case value.IsFunc(v):
		invocation = r.usage().recordFunctionCall(node, name, v, args)
		v, err = value.Call(name, v, args)
	case len(args) > 0:
		err = fmt.Errorf("%s is a constant, so it takes no arguments", name)
	}
	if r.isTabulating {
		// The call text of a table row is never read, and is expensive to format.
		args = nil
	}
	result := value.NewResult(v, doc.Computed, name, args)
	result.Dependencies, result.Invocation = []string{name}, invocation
	if r.isTracing() {
		result.Trace = &doc.Trace{Name: name}
	}
	return result, err
}

// evaluateFieldChain looks up each of names in turn, starting from v. args are passed to the last.
func (r *evaluator) evaluateFieldChain(
	node parse.Node, v value.Value, names []string, args []value.Value,
) (_ value.Value, err error) {
	for i, name := range names[:len(names)-1] {
		if class, ok := findClass(v, name, names[i+1]); ok {
			v = class
			continue
		}
		if v, err = r.evaluateField(node, v, name, nil); err != nil {
			return v, err
		}
	}
	return r.evaluateField(node, v, names[len(names)-1], args)
}

func (r *evaluator) evaluateField(
	node parse.Node, v value.Value, name string, args []value.Value,
) (value.Value, error) {
	if _, isSheet := v.V.(form.Sheet); isSheet || form.IsUnknown(v) || slices.ContainsFunc(args, form.IsUnknown) {
		return r.deferMethodCall(node, v, name, args)
	}
	invocation := r.usage().recordMethodCall(node, v, name, args)
	field, err := v.Field(name, args)
	field.Invocation = cmp.Or(invocation, field.Invocation)
	if r.observe != nil && err == nil {
		r.notifyObserver(node, field, name, v)
	}
	return field, err
}
