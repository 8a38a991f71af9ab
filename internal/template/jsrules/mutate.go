package jsrules

import (
	_ "embed" // for the switches
	"fmt"
	"reflect"
	"strconv"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/mutant"
	"rulebook/internal/template/rule"
)

// switchesName is the global that holds what switches.js returns.
const switchesName = "__mutant"

//go:embed switches.js
var switchesSource string

// Mutate is a mutant.OpenModule.
func Mutate(root *source.Root, module rule.Module) (*mutant.Module, diag.List) {
	b, diagnostics := newBundle(root, module)
	if b == nil {
		return nil, diagnostics
	}
	m := &mutator{bundle: b, members: map[unistring.String][]unistring.String{}}
	set, err := b.runWithDetectedStubs()
	if err == nil {
		err = b.compile(func(tree *ast.Program) {
			m.script = tree.File
			walkTree(reflect.ValueOf(tree.Body), nil, m.recordEnumMembers)
			walkTree(reflect.ValueOf(tree.Body), nil, m.mutateNode)
		})
	}
	if set, loadDiagnostics := b.reportResult(set, err); set == nil {
		return nil, append(diagnostics, loadDiagnostics...)
	}
	switches := goja.MustCompile("switches.js", switchesSource, true)
	return &mutant.Module{Mutants: m.mutants, Load: func(activeID int, onReached func(int)) (*rule.Set, diag.List) {
		return b.reportResult(b.run(func(e *engine) {
			vm := e.vm
			isActive := func(call goja.FunctionCall) goja.Value {
				id := int(call.Argument(0).ToInteger())
				onReached(id)
				return vm.ToValue(id == activeID)
			}
			_ = vm.Set(switchesName, e.runScript(switches, vm.ToValue(isActive))) // The module has not run yet.
		}))
	}}, diagnostics
}

// A mutator rewrites a bundle so that the code of each mutant tests whether it is active.
type mutator struct {
	bundle  *bundle
	script  *file.File
	mutants []mutant.Mutant
	// members holds the keys of each object that serves as an enum.
	members map[unistring.String][]unistring.String
	// names are the named values that have not yet been assigned to a function.
	names []namedValue
}

// addMutant records a mutant and returns its ID as a literal. It returns nil for code that belongs to the bundler or to
// a package.
func (m *mutator) addMutant(at ast.Node, mutation string) ast.Expression {
	pos, found := m.bundle.findSourcePos(m.script.Position(int(at.Idx0()) - m.script.Base()))
	if !found || isInPackage(pos.File) {
		return nil
	}
	m.mutants = append(m.mutants, mutant.Mutant{Pos: pos, Change: mutation})
	return &ast.NumberLiteral{Idx: at.Idx0(), Value: int64(len(m.mutants))}
}

// newAlternative adds a mutant, and returns an expression that evaluates changed if it is active and original
// otherwise.
func (m *mutator) newAlternative(original, changed ast.Expression, mutation string) ast.Expression {
	id := m.addMutant(original, mutation)
	if id == nil {
		return original
	}
	return &ast.ConditionalExpression{
		Test: newSwitchCall(original, "isActive", id), Consequent: changed, Alternate: original,
	}
}

func newSwitchField(at ast.Node, name string) ast.Expression {
	return newMemberExpression(&ast.Identifier{Idx: at.Idx0(), Name: switchesName}, unistring.String(name))
}

func newSwitchCall(at ast.Node, name string, args ...ast.Expression) ast.Expression {
	return newCall(at, newSwitchField(at, name), args...)
}

func newMemberExpression(of ast.Expression, name unistring.String) ast.Expression {
	return &ast.DotExpression{Left: of, Identifier: ast.Identifier{Idx: of.Idx0(), Name: name}}
}

func newStringLiteral(at ast.Node, value string) *ast.StringLiteral {
	return &ast.StringLiteral{Idx: at.Idx0(), Value: unistring.NewFromString(value)}
}

func (m *mutator) mutateNode(node, parent any) any {
	if isKey(node, parent) {
		return node
	}
	switch n := node.(type) {
	case *ast.NumberLiteral:
		return m.mutateNumber(n, parent)
	case *ast.BooleanLiteral:
		return m.newAlternative(n, &ast.BooleanLiteral{Idx: n.Idx, Value: !n.Value},
			fmt.Sprint(n.Value, " to ", !n.Value))
	case *ast.StringLiteral:
		return m.mutateString(n, parent)
	case *ast.DotExpression:
		return m.mutateMember(n, parent)
	case *ast.BinaryExpression:
		return m.mutateBinary(n)
	case *ast.UnaryExpression:
		return m.mutateUnary(n, parent)
	case *ast.AssignExpression:
		if to, ok := assignmentMutations[n.Operator]; ok && !isStringExpression(n.Right) {
			return m.newAlternative(n, &ast.AssignExpression{Operator: to, Left: n.Left, Right: n.Right},
				fmt.Sprintf("%s= to %s=", n.Operator, to))
		}
	case *ast.CallExpression:
		// The bundler transpiles ** to a call of __pow.
		if name, ok := n.Callee.(*ast.Identifier); ok && name.Name == "__pow" {
			n.Callee = m.newAlternative(&ast.Identifier{Idx: n.ArgumentList[0].Idx0(), Name: name.Name},
				newSwitchField(n, "multiply"), "** to *")
		}
	case *ast.IfStatement:
		n.Test = m.mutateCondition(n.Test)
	case *ast.ConditionalExpression:
		n.Test = m.mutateCondition(n.Test)
	case *ast.FunctionLiteral, *ast.FunctionDeclaration, *ast.ArrowFunctionLiteral, *ast.MethodDefinition:
		m.swapNames(n.(ast.Node))
	}
	return node
}

var assignmentMutations = map[token.Token]token.Token{
	token.PLUS: token.MINUS, token.MINUS: token.PLUS, token.MULTIPLY: token.PLUS, token.SLASH: token.MULTIPLY,
}

func isKey(node, parent any) bool {
	switch p := parent.(type) {
	case *ast.PropertyKeyed:
		return p.Key == node && !p.Computed
	case *ast.FieldDefinition:
		return p.Key == node && !p.Computed
	case *ast.MethodDefinition:
		return p.Key == node && !p.Computed
	}
	return false
}

// isStringExpression reports whether e is a string literal or a concatenation.
func isStringExpression(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.StringLiteral, *ast.TemplateLiteral:
		return true
	case *ast.BinaryExpression:
		return e.Operator == token.PLUS && (isStringExpression(e.Left) || isStringExpression(e.Right))
	case *ast.ConditionalExpression:
		return isStringExpression(e.Alternate)
	}
	return false
}

func (m *mutator) mutateNumber(n *ast.NumberLiteral, parent any) ast.Expression {
	// The bundler writes undefined as void 0.
	if unary, ok := parent.(*ast.UnaryExpression); ok && unary.Operator == token.VOID {
		return n
	}
	var original float64
	switch value := n.Value.(type) {
	case int64:
		original = float64(value)
	case float64:
		original = value
	default:
		return n
	}
	formatFloat := func(f float64) string { return strconv.FormatFloat(f, 'g', 15, 64) }
	return m.newAlternative(n, &ast.NumberLiteral{Idx: n.Idx, Value: original + 1},
		formatFloat(original)+" to "+formatFloat(original+1))
}

func (m *mutator) mutateCondition(test ast.Expression) ast.Expression {
	if id := m.addMutant(test, mutant.ConditionToFalse); id != nil {
		return newSwitchCall(test, "testCondition", id, test)
	}
	return test
}

func (m *mutator) mutateBinary(n *ast.BinaryExpression) ast.Expression {
	from := n.Operator.String()
	to, isMutable := mutant.Operators[from]
	// The bundler starts an enum from Name || {}, and a namespace from Name || (Name = {}).
	right := n.Right
	if assignment, ok := right.(*ast.AssignExpression); ok {
		right = assignment.Right
	}
	empty, isObject := right.(*ast.ObjectLiteral)
	if !isMutable || isStringExpression(n) || isObject && len(empty.Value) == 0 {
		return n
	}
	id := m.addMutant(n.Right, from+" to "+to)
	switch {
	case id == nil:
		return n
	case n.Operator == token.LOGICAL_AND || n.Operator == token.LOGICAL_OR:
		return &ast.ConditionalExpression{
			Test:       newSwitchCall(n, "shortCircuits", id, n.Left, newStringLiteral(n, from)),
			Consequent: newSwitchField(n, "leftOperand"), Alternate: n.Right,
		}
	}
	return newSwitchCall(n, "applyOperator", id, n.Left, n.Right, newStringLiteral(n, from), newStringLiteral(n, to))
}

func (m *mutator) mutateUnary(n *ast.UnaryExpression, parent any) ast.Expression {
	switch n.Operator {
	case token.NOT:
		return m.newAlternative(n, &ast.UnaryExpression{Operator: token.NOT, Idx: n.Idx, Operand: n}, mutant.NotRemoved)
	case token.MINUS:
		return m.newAlternative(n, n.Operand, mutant.MinusRemoved)
	case token.INCREMENT, token.DECREMENT:
		// Reversing a loop counter would only cause an infinite loop.
		if _, isLoopCounter := parent.(*ast.ForStatement); !isLoopCounter {
			other := *n
			other.Operator = map[token.Token]token.Token{token.INCREMENT: token.DECREMENT,
				token.DECREMENT: token.INCREMENT}[n.Operator]
			return m.newAlternative(n, &other, fmt.Sprintf("%s to %s", n.Operator, other.Operator))
		}
	}
	return n
}
