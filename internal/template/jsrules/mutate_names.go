package jsrules

import (
	"fmt"
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"rulebook/internal/template/mutant"
)

// A namedValue is a string such as "Easy". Its mutant is another string with the same role in the same function, which
// is known only after the function has been visited.
type namedValue struct {
	literal *ast.StringLiteral
	role    string
	// placeholder replaces the literal in the syntax tree.
	placeholder *ast.ConditionalExpression
}

func (m *mutator) mutateString(n *ast.StringLiteral, parent any) ast.Expression {
	original := n.Value.String()
	if role := classifyRole(parent, n); role != "" && mutant.IsName(original) {
		owner := &ast.ConditionalExpression{Test: &ast.BooleanLiteral{Idx: n.Idx}, Consequent: n, Alternate: n}
		m.names = append(m.names, namedValue{n, role, owner})
		return owner
	}
	var changed ast.Expression = n
	for _, replacement := range mutant.MutateDice(original) {
		changed = m.newAlternative(changed, newStringLiteral(n, replacement),
			fmt.Sprintf("%q to %q", original, replacement))
	}
	return changed
}

// classifyRole returns "result", "compared" or a property name for value, depending on parent, or else "".
func classifyRole(parent any, value ast.Expression) string {
	switch p := parent.(type) {
	case *ast.ReturnStatement, *ast.ConditionalExpression, *ast.ExpressionBody:
		return "result"
	case *ast.CaseStatement:
		return "compared"
	case *ast.BinaryExpression:
		kind, isUnary := p.Left.(*ast.UnaryExpression)
		if p.Comparison && p.Right == value && (!isUnary || kind.Operator != token.TYPEOF) {
			return "compared"
		}
	case *ast.PropertyKeyed:
		if key, ok := p.Key.(*ast.StringLiteral); ok {
			return "." + key.Value.String()
		}
	}
	return ""
}

// swapNames creates the mutants for the named values in function. The whole bundle is also a function.
func (m *mutator) swapNames(function ast.Node) {
	first := slices.IndexFunc(m.names, func(n namedValue) bool { return n.literal.Idx >= function.Idx0() })
	if first < 0 {
		return
	}
	names := m.names[first:]
	m.names = m.names[:first]
	for i, n := range names {
		other, found := mutant.FindNext(names, i, func(o namedValue) bool {
			return o.role == n.role && o.literal.Value != n.literal.Value
		})
		if found {
			n.placeholder.Alternate = m.newAlternative(n.literal, other.literal,
				fmt.Sprintf("%q to %q", n.literal.Value.String(), other.literal.Value.String()))
		}
	}
}

// recordEnumMembers records the keys of each object literal, frozen or not, whose values are all constants.
func (m *mutator) recordEnumMembers(node, parent any) any {
	binding, isBinding := parent.(*ast.Binding)
	if !isBinding || binding.Initializer != node {
		return node
	}
	value := binding.Initializer
	if call, ok := value.(*ast.CallExpression); ok && len(call.ArgumentList) == 1 {
		if callee, ok := call.Callee.(*ast.DotExpression); ok && callee.Identifier.Name == "freeze" {
			value = call.ArgumentList[0]
		}
	}
	name, isNamed := binding.Target.(*ast.Identifier)
	if object, ok := value.(*ast.ObjectLiteral); ok && isNamed {
		m.members[name.Name] = listConstantKeys(object)
	}
	return node
}

func listConstantKeys(object *ast.ObjectLiteral) (keys []unistring.String) {
	for _, property := range object.Value {
		p, isKeyed := property.(*ast.PropertyKeyed)
		if !isKeyed {
			return nil
		}
		key, isNamed := p.Key.(*ast.StringLiteral)
		switch p.Value.(type) {
		case *ast.StringLiteral, *ast.NumberLiteral, *ast.UnaryExpression:
			if isNamed {
				keys = append(keys, key.Value)
			}
		default:
			return nil
		}
	}
	return keys
}

var mathMutations = map[unistring.String]unistring.String{
	"ceil": "floor", "floor": "ceil", "round": "floor", "trunc": "ceil", "min": "max", "max": "min",
}

// mutateMember replaces a Math function with its opposite, or an enum member with the next.
func (m *mutator) mutateMember(n *ast.DotExpression, parent any) ast.Expression {
	owner, isNamed := n.Left.(*ast.Identifier)
	assignment, isAssigned := parent.(*ast.AssignExpression)
	_, isUpdated := parent.(*ast.UnaryExpression)
	if !isNamed || isAssigned && assignment.Left == n || isUpdated {
		return n
	}
	original, keys := n.Identifier.Name, m.members[owner.Name]
	var replacement unistring.String
	if owner.Name == "Math" {
		replacement = mathMutations[original]
	} else if i := slices.Index(keys, original); i >= 0 && len(keys) > 1 {
		replacement = keys[(i+1)%len(keys)]
	}
	if replacement == "" {
		return n
	}
	return m.newAlternative(n, newMemberExpression(owner, replacement), fmt.Sprintf("%s to %s", original, replacement))
}
