package expand

import (
	"text/template/parse"

	"rulebook/internal/doc"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// evaluateReceiver evaluates the start of chain. A class is not constructed if the chain names one of its static
// members.
func (r *evaluator) evaluateReceiver(chain *parse.ChainNode, dot value.Value) (value.Value, error) {
	if name, ok := chain.Node.(*parse.IdentifierNode); ok {
		if class := r.lib.Rules.Statics[name.Ident]; hasField(class, chain.Field[0]) {
			return value.Value{V: class, Origin: doc.Computed, Call: name.Ident, Dependencies: []string{name.Ident}},
				nil
		}
	}
	return r.evaluateCommand(chain.Node, nil, nil, dot)
}

// findClass returns v's field name as a record of static members, if it is a class that has member.
func findClass(v value.Value, name, member string) (value.Value, bool) {
	if namespace, ok := v.V.(rule.Namespace); ok {
		if class := namespace.Statics(name); hasField(class, member) {
			return value.Value{
				V: class, Origin: v.Origin, Call: v.FormatOperand() + "." + name, Dependencies: v.Dependencies,
			}, true
		}
	}
	return v, false
}

func hasField(record rule.Record, name string) (found bool) {
	if record != nil {
		_, found, _ = record.Field(name) // An error is reported when the field is read again.
	}
	return found
}
