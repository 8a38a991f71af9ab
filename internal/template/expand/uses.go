package expand

import (
	"fmt"
	"slices"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/numeral"
	"rulebook/internal/source"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// CodeTypedArgument is the code of a typed number that is passed to a rule under strict_inputs.
const CodeTypedArgument = "typed-argument"

// MaxCallsPerRule is the maximum number of distinct calls of one rule that are probed at nearby inputs.
const MaxCallsPerRule = 200

// A usageRecorder adds what a chapter asks of the rules to its evaluator's uses.
type usageRecorder struct{ *evaluator }

func (r *evaluator) usage() usageRecorder { return usageRecorder{r} }

// recordDependencies marks the rules that v depends on as used.
func (r usageRecorder) recordDependencies(v value.Value) {
	for _, name := range v.Dependencies {
		r.uses.Rules[name] = true
	}
}

// recordCall records invocation for probing and returns it, or returns nil if it has no input that can vary.
func (r usageRecorder) recordCall(node parse.Node, name string, invocation value.Invocation) *value.Invocation {
	if r.isTabulating || !slices.ContainsFunc(invocation.Args, tabulate.CanVary) {
		return nil
	}
	if r.recordedCalls[name] == nil {
		r.recordedCalls[name] = map[string]bool{}
	}
	if len(r.recordedCalls[name]) < MaxCallsPerRule {
		call := tabulate.Call(invocation)
		if text := tabulate.ToSingleLine(call.String()); !r.recordedCalls[name][text] {
			r.recordedCalls[name][text] = true
			r.uses.Calls = append(r.uses.Calls,
				source.Call{Pos: r.getActionPos(node), Rule: name, Text: text, ListNearbyProbes: call.Nearby})
		}
	}
	return new(invocation)
}

func (r usageRecorder) recordFunctionCall(node parse.Node, name string, fn any, args []value.Value) *value.Invocation {
	if r.isTabulating {
		return nil
	}
	return r.recordCall(node, name, value.Invocation{
		Name: name, Args: args, Apply: func(args []value.Value) (any, error) { return value.Call(name, fn, args) },
	})
}

// recordIndirectCall records a use of the built-in "call" on a function that a rule returned.
func (r usageRecorder) recordIndirectCall(node *parse.IdentifierNode, args []value.Value) {
	if node.Ident == "call" && len(args) > 1 && value.IsFunc(args[0].V) {
		r.recordFunctionCall(node, args[0].FormatOperand(), args[0].V, args[1:])
	}
}

// recordMethodCall records a method call on a rule's result. A numeric receiver is one of the inputs. A method with no
// arguments is probed through the call that returned its receiver.
func (r usageRecorder) recordMethodCall(
	node parse.Node, receiver value.Value, name string, args []value.Value,
) *value.Invocation {
	if r.isTabulating || len(receiver.Dependencies) == 0 {
		return nil
	}
	method := func(receiver value.Value, args []value.Value) (any, error) {
		result, err := receiver.Field(name, args)
		return result.V, err
	}
	var invocation value.Invocation
	switch _, isNumber := value.ToFloat(receiver.V); {
	case isNumber && tabulate.CanVary(receiver):
		invocation.Name, invocation.Args = "."+name, slices.Concat([]value.Value{receiver}, args)
		invocation.Apply = func(args []value.Value) (any, error) { return method(args[0], args[1:]) }
	case len(args) > 0:
		invocation.Name, invocation.Args = receiver.FormatOperand()+"."+name, args
		invocation.Apply = func(args []value.Value) (any, error) { return method(receiver, args) }
	case receiver.Invocation != nil && receiver.IsComputedField(name):
		invocation = *receiver.Invocation
		invocation.Selector += "." + name
		invocation.Apply = func(args []value.Value) (any, error) {
			other, err := receiver.Invocation.Apply(args)
			if err != nil {
				return nil, err
			}
			return method(receiver.WithValue(other), nil)
		}
	}
	return r.recordCall(node, name, invocation)
}

// recordTypedArguments records a diagnostic for each typed number in args. Text without digits may be typed.
func (r usageRecorder) recordTypedArguments(head parse.Node, operands []parse.Node, args []value.Value) {
	for i, arg := range args {
		node := head
		if i < len(operands) {
			node = operands[i]
		}
		if arg.Origin != doc.Typed || r.typedArguments[node] {
			continue
		}
		if text := findTypedNumber(arg); text != "" {
			r.typedArguments[node] = true
			diagnostic := diag.Errorf(r.file.Pos(findStartOffset(node)), "the argument %s is typed, so it can differ "+
				"from what the text says; mark it with given, and print the same variable", text)
			r.uses.TypedArguments.Add(diagnostic.WithCode(CodeTypedArgument))
		}
	}
}

func findTypedNumber(v value.Value) string {
	if v.Origin != doc.Typed {
		return ""
	}
	parts, _ := v.V.(value.List)
	if dict, ok := v.V.(*value.Dict); ok {
		for _, key := range dict.Keys {
			parts = append(parts, dict.Values[key])
		}
	}
	for _, part := range parts {
		if text := findTypedNumber(part); text != "" {
			return text
		}
	}
	if numbers, ok := v.V.([]int); ok {
		return fmt.Sprint(numbers[:min(len(numbers), 10)])
	}
	if text, err := value.Print(v.V); err == nil && numeral.HasDigit(text) {
		return text
	}
	return ""
}
