package expand

import (
	"fmt"
	"slices"
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/form"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/tabulate"
	"rulebook/internal/template/value"
)

// fieldPlaceholder is written to the Markdown in place of a field. It must parse as an ordinary word.
const fieldPlaceholder = "field"

// callSheetBuiltin runs the built-ins that declare a field and refer to one.
func (r *evaluator) callSheetBuiltin(
	node *parse.IdentifierNode, builtin *funcs.Func, args []value.Value,
) (value.Value, error) {
	switch err := builtin.CheckArgumentCount(args); {
	case err != nil:
		return value.Value{}, err
	case r.isTabulating:
		return value.Value{}, form.ErrUnknownValue
	case node.Ident == "field":
		field, err := form.Declare(r.getActionPos(node), args)
		return value.NewResult(field, doc.Computed, node.Ident, args[:1]), err
	case node.Ident == "fieldTotal":
		total, err := form.NewTotal(r.file.Pos(findStartOffset(node)), args)
		return value.NewDerived(total, doc.Computed, node.Ident, args).WithDependencies(args...), err
	case len(args) == 1 && form.IsUnknown(args[0]):
		selection := form.NewSelection(r.file.Pos(findStartOffset(node)), args[0])
		return value.NewDerived(selection, doc.Computed, node.Ident, args).WithDependencies(args...), nil
	case len(args) == 0:
		return value.NewResult(form.Sheet{}, doc.Computed, node.Ident, nil), nil
	}
	name, err := form.ParseName(args[0])
	return r.newFieldReference(node, name), err
}

func (r *evaluator) newFieldReference(node parse.Node, name string) value.Value {
	return value.NewResult(&form.Unknown{Pos: r.file.Pos(findStartOffset(node)), Name: name}, doc.Computed, "sheet",
		[]value.Value{value.NewTyped(name)})
}

// deferCall returns a form.Unknown for a call whose arguments depend on a form field.
func (r *evaluator) deferCall(
	node parse.Node, head string, args []value.Value, apply tabulate.ApplyFunc,
) (value.Value, error) {
	if r.isTabulating {
		return value.Value{}, form.ErrUnknownValue
	}
	unknown := &form.Unknown{Pos: r.file.Pos(findStartOffset(node)), Head: head, Args: args, Apply: apply}
	return value.NewDerived(unknown, doc.Computed, head, args).WithDependencies(args...), nil
}

func (r *evaluator) deferFunctionCall(
	node *parse.IdentifierNode, builtin *funcs.Func, args []value.Value,
) (value.Value, error) {
	name, l := node.Ident, r.lib.Locale
	if builtin != nil {
		if builtin.AffectsStructure {
			return value.Value{}, form.ErrUnknownValue
		}
		r.warnIfEnglishOnly(node, builtin)
		return r.deferCall(node, name, args, func(args []value.Value) (value.Value, error) {
			if i := slices.IndexFunc(args, builtin.ShortCircuits); i >= 0 {
				return args[i], nil
			}
			return builtin.Call(l, args)
		})
	}
	fn := r.lib.rules[name]
	if !value.IsFunc(fn) {
		return r.callRule(node, args) // callRule reports the error.
	}
	result, err := r.deferCall(node, name, args, func(args []value.Value) (value.Value, error) {
		result, err := value.Call(name, fn, args)
		return value.Value{V: result, Origin: doc.Computed, Call: name}, err
	})
	return result.WithDependencies(value.Value{Dependencies: []string{name}}), err
}

func (r *evaluator) deferMethodCall(
	node parse.Node, receiver value.Value, name string, args []value.Value,
) (value.Value, error) {
	if _, isSheet := receiver.V.(form.Sheet); isSheet {
		if len(args) > 0 {
			return value.Value{}, fmt.Errorf("sheet.%s is a field, so it takes no arguments", name)
		}
		return r.newFieldReference(node, name), nil
	}
	return r.deferCall(node, "."+name, slices.Concat([]value.Value{receiver}, args),
		func(args []value.Value) (value.Value, error) {
			return args[0].Field(name, args[1:])
		})
}

// printField declares the form field for unknown, and writes its placeholder.
func (r *executor) printField(n *parse.ActionNode, unknown *form.Unknown) error {
	declared := unknown.DeclarePrinted(r.getActionPos(n))
	r.uses.Fields = append(r.uses.Fields, declared)
	return r.writeText(n, fieldPlaceholder, source.Span{
		Offset: findActionStart(r.file.Text, int(n.Pos)), Printed: true, Field: declared.Field,
	})
}
