package jsrules

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// The globals that deferred code calls.
const (
	// tryGlobalName takes a function, the index of its code in deferRewriter.wrapped, and this. It returns the
	// function's
	// result. On an error it returns a stub that raises the error when used, and invalidates what the code may modify.
	tryGlobalName = "__try"
	// assertKnownGlobalName returns its argument, and throws if that is a stub.
	assertKnownGlobalName = "__assertKnown"
	// variablesGlobalName is an object with a getter and a setter for each top-level variable.
	variablesGlobalName = "__variables"
)

// A deferRewriter rewrites a bundle whose top level cannot run without Foundry, so that only the values that depend on
// Foundry fail.
type deferRewriter struct {
	// variables maps each top-level name to its function or class literal, or to nil for any other value. The bundler
	// never reuses these names in an inner scope.
	variables map[string]ast.Node
	// methods holds every function that is a member of a class or an object, by its key.
	methods map[string][]ast.Node
	// superclasses holds the property path of each class's base class.
	superclasses map[*ast.ClassLiteral][]string
	// wrapped holds each statement and expression whose error is deferred.
	wrapped []ast.Node
}

func deferErrors(program *ast.Program, collectsSettings bool) *deferRewriter {
	d := &deferRewriter{
		variables: map[string]ast.Node{}, methods: map[string][]ast.Node{},
		superclasses: map[*ast.ClassLiteral][]string{},
	}
	var top *ast.BlockStatement
	// The bundle is one function, whose body is the last block visited.
	walkTree(reflect.ValueOf(program.Body), nil, func(node, _ any) any {
		if block, ok := node.(*ast.BlockStatement); ok {
			top = block
		}
		d.recordMember(node)
		return node
	})
	for _, statement := range top.List {
		d.recordDeclaration(statement)
	}
	if collectsSettings {
		d.wrapSettingRegistrations(program)
	}
	d.wrapStatements(top.List)
	walkTree(reflect.ValueOf(program.Body), nil, d.guardConditions)
	top.List = slices.Insert(top.List, 0, d.newVariableAccessors())
	return d
}

func (d *deferRewriter) recordMember(node any) {
	switch n := node.(type) {
	case *ast.ClassLiteral:
		d.superclasses[n], _ = getPropertyPath(n.SuperClass)
	case *ast.MethodDefinition:
		d.methods[getKeyName(n.Key)] = append(d.methods[getKeyName(n.Key)], n.Body)
	case *ast.PropertyKeyed:
		d.addMethod(getKeyName(n.Key), n.Value)
	case *ast.FieldDefinition:
		d.addMethod(getKeyName(n.Key), n.Initializer)
	case *ast.AssignExpression:
		if property, ok := n.Left.(*ast.DotExpression); ok {
			d.addMethod(property.Identifier.Name.String(), n.Right)
		}
	}
}

func (d *deferRewriter) addMethod(key string, value ast.Expression) {
	if _, isName := value.(*ast.Identifier); isName || findFunctionLiteral(value) != nil {
		d.methods[key] = append(d.methods[key], value)
	}
}

func (d *deferRewriter) recordDeclaration(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.FunctionDeclaration:
		d.variables[s.Function.Name.Name.String()] = s.Function
	case *ast.VariableStatement:
		for _, binding := range s.List {
			for _, name := range listBoundNames(binding.Target) {
				d.variables[name.Name.String()] = findFunctionLiteral(binding.Initializer)
				if alias, isAlias := binding.Initializer.(*ast.Identifier); isAlias {
					d.variables[name.Name.String()] = d.variables[alias.Name.String()]
				}
			}
		}
	}
}

// findFunctionLiteral returns the function or class literal that expression is, or nil.
func findFunctionLiteral(expression ast.Expression) ast.Node {
	switch e := expression.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		return e
	case *ast.CallExpression:
		if getCalleeName(e) == "__name" { // The bundler passes each function to __name.
			return findFunctionLiteral(e.ArgumentList[0])
		}
	}
	return nil
}

// newVariableAccessors returns the statement that defines variablesGlobalName.
func (d *deferRewriter) newVariableAccessors() ast.Statement {
	var code strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.variables)) {
		fmt.Fprintf(&code, "get %[1]s() { return %[1]s }, set %[1]s(__value) { %[1]s = __value },", name)
	}
	return must(parser.ParseFile(nil, "", "globalThis."+variablesGlobalName+" = {"+code.String()+"}", 0)).Body[0]
}

// listBoundNames returns the variables of a declaration, which may be a pattern.
func listBoundNames(target ast.Expression) (names []*ast.Identifier) {
	switch t := target.(type) {
	case *ast.Identifier:
		return []*ast.Identifier{t}
	case *ast.AssignExpression:
		return listBoundNames(t.Left)
	case *ast.PropertyShort:
		return listBoundNames(&t.Name)
	case *ast.PropertyKeyed:
		return listBoundNames(t.Value)
	case *ast.ArrayPattern:
		for _, item := range t.Elements {
			names = append(names, listBoundNames(item)...)
		}
		return append(names, listBoundNames(t.Rest)...)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			names = append(names, listBoundNames(property)...)
		}
		return append(names, listBoundNames(t.Rest)...)
	}
	return nil
}

func getCalleeName(call *ast.CallExpression) string {
	switch callee := unwrapOptional(call.Callee).(type) {
	case *ast.Identifier:
		return callee.Name.String()
	case *ast.DotExpression:
		return callee.Identifier.Name.String()
	}
	return ""
}

func newArrowFunction(at ast.Node, body ast.ConciseBody) ast.Expression {
	return &ast.ArrowFunctionLiteral{Start: at.Idx0(), ParameterList: &ast.ParameterList{}, Body: body}
}

func newGlobalCall(at ast.Node, name unistring.String, args ...ast.Expression) ast.Expression {
	return newCall(at, &ast.Identifier{Idx: at.Idx0(), Name: name}, args...)
}

// newTryCall returns a call of tryGlobalName that runs body, which is the code of original.
func (d *deferRewriter) newTryCall(original ast.Node, body ast.ConciseBody) ast.Expression {
	index := &ast.NumberLiteral{Idx: original.Idx0(), Value: int64(len(d.wrapped))}
	d.wrapped = append(d.wrapped, original)
	return newGlobalCall(original, tryGlobalName, newArrowFunction(original, body), index,
		&ast.ThisExpression{Idx: original.Idx0()})
}

// wrapStatements wraps each statement so that its error is deferred.
func (d *deferRewriter) wrapStatements(list []ast.Statement) {
	for i, statement := range list {
		if containsAwait(statement) {
			continue
		}
		switch s := statement.(type) {
		case *ast.FunctionDeclaration, *ast.ReturnStatement, *ast.ClassDeclaration:
			continue
		case *ast.LexicalDeclaration:
			for _, binding := range s.List {
				binding.Initializer = d.wrapValue(binding.Initializer)
			}
			continue
		case *ast.VariableStatement:
			for _, binding := range s.List {
				binding.Initializer = d.wrapChildren(binding.Initializer)
			}
		case *ast.ExpressionStatement:
			s.Expression = d.wrapChildren(s.Expression)
		}
		body := &ast.BlockStatement{LeftBrace: statement.Idx0(), List: []ast.Statement{statement}}
		list[i] = &ast.ExpressionStatement{Expression: d.newTryCall(statement, body)}
	}
}

// containsAwait reports whether statement suspends its function, and so cannot be moved into another.
func containsAwait(statement ast.Statement) (found bool) {
	inspectTree(reflect.ValueOf(statement), func(node any) bool {
		switch node.(type) {
		case *ast.AwaitExpression:
			found = true
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
			return false
		}
		return !found
	})
	return found
}

// wrapValue wraps e and its subexpressions so that their errors are deferred.
func (d *deferRewriter) wrapValue(e ast.Expression) ast.Expression {
	switch e.(type) {
	case nil, *ast.StringLiteral, *ast.NumberLiteral, *ast.BooleanLiteral, *ast.FunctionLiteral,
		*ast.ArrowFunctionLiteral, *ast.SpreadElement:
		return e
	}
	return d.newTryCall(e, &ast.ExpressionBody{Expression: d.wrapChildren(e)})
}

// wrapChildren wraps the properties and elements of e so that their errors are deferred.
func (d *deferRewriter) wrapChildren(e ast.Expression) ast.Expression {
	switch n := e.(type) {
	case *ast.ObjectLiteral:
		for _, property := range n.Value {
			if keyed, ok := property.(*ast.PropertyKeyed); ok {
				keyed.Value = d.wrapValue(keyed.Value)
			}
		}
	case *ast.ArrayLiteral:
		for i, item := range n.Value {
			n.Value[i] = d.wrapValue(item)
		}
	case *ast.AssignExpression:
		d.wrapChildren(n.Right)
	case *ast.ClassLiteral:
		d.wrapClass(n)
	case *ast.CallExpression:
		for _, arg := range n.ArgumentList {
			// The bundler passes to __esm the top level of a module that import() loads.
			if wrapper, ok := arg.(*ast.ObjectLiteral); ok && getCalleeName(n) == "__esm" {
				d.wrapStatements(wrapper.Value[0].(*ast.PropertyKeyed).Value.(*ast.FunctionLiteral).Body.List)
			} else {
				d.wrapChildren(arg)
			}
		}
	}
	return e
}

func (d *deferRewriter) wrapClass(class *ast.ClassLiteral) {
	class.SuperClass = d.wrapValue(class.SuperClass)
	for _, element := range class.Body {
		switch n := element.(type) {
		case *ast.FieldDefinition:
			if n.Static {
				n.Initializer = d.wrapValue(n.Initializer)
			}
		case *ast.ClassStaticBlock:
			d.wrapStatements(n.Block.List)
		}
	}
}

func (d *deferRewriter) isVariable(name string) bool {
	_, found := d.variables[name]
	return found
}

// guardConditions makes a condition throw if it is a stub, which JavaScript would treat as true.
func (d *deferRewriter) guardConditions(node, _ any) any {
	guard := func(tests ...*ast.Expression) {
		for _, test := range tests {
			switch (*test).(type) {
			case nil, *ast.StringLiteral, *ast.NumberLiteral, *ast.UnaryExpression:
			default:
				*test = newGlobalCall(*test, assertKnownGlobalName, *test)
			}
		}
	}
	switch n := node.(type) {
	case *ast.IfStatement:
		guard(&n.Test)
	case *ast.ConditionalExpression:
		guard(&n.Test)
	case *ast.SwitchStatement:
		guard(&n.Discriminant)
		for _, clause := range n.Body {
			guard(&clause.Test)
		}
	case *ast.UnaryExpression:
		// typeof is valid on an undeclared name.
		name, isName := n.Operand.(*ast.Identifier)
		if n.Operator == token.NOT || n.Operator == token.TYPEOF && (!isName || d.isVariable(name.Name.String())) {
			guard(&n.Operand)
		}
	case *ast.BinaryExpression:
		switch n.Operator {
		case token.LOGICAL_AND, token.LOGICAL_OR:
			guard(&n.Left)
		case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
			guard(&n.Left, &n.Right)
		}
	}
	return node
}
