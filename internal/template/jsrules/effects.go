package jsrules

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

var (
	mutatingMethods = []string{
		"add", "clear", "copyWithin", "delete", "fill", "pop", "push", "reverse", "set", "shift", "sort", "splice",
		"unshift",
	}
	// mutatingFunctions modify their first argument.
	mutatingFunctions = []string{
		"assign", "defineProperties", "defineProperty", "deleteProperty", "mergeObject", "setProperty",
		"setPrototypeOf",
	}
	// copyingMethods return a new object.
	copyingMethods = []string{
		"concat", "deepClone", "entries", "filter", "flat", "flatMap", "from", "fromEntries", "keys", "map", "slice",
		"split", "values",
	}
)

// A mutationTarget is a variable or a property path that some code may modify.
type mutationTarget struct {
	// path starts with a top-level variable, a global, or "this".
	path []string
	// isAssigned is set if the target itself may be replaced. Otherwise its contents may change, at any depth.
	isAssigned bool
}

// An effectAnalysis finds what a piece of top-level code may modify, including through the functions that it calls.
// It is conservative: if that code writes through a parameter, a local alias or this, then every object that it
// mentions may change.
type effectAnalysis struct {
	*deferRewriter
	isGlobal func(name string) bool
	visited  map[ast.Node]bool
	written  []mutationTarget
	mentions []mutationTarget
	// writesThroughAlias is set if the target of some write is unknown.
	writesThroughAlias bool
}

func (d *deferRewriter) findMutationTargets(code ast.Node, isGlobal func(name string) bool) []mutationTarget {
	a := &effectAnalysis{deferRewriter: d, isGlobal: isGlobal, visited: map[ast.Node]bool{}}
	if a.analyze(code, thisIsClass); a.writesThroughAlias {
		return append(a.mentions, a.written...)
	}
	return a.written
}

// A thisBinding says what this refers to in the code being analyzed.
type thisBinding int

const (
	thisIsClass thisBinding = iota
	thisIsNewObject
	thisIsUnknown
)

// A codeUnit is one statement, expression or function under analysis.
type codeUnit struct {
	*effectAnalysis
	this thisBinding
	// freshLocals are the local variables that hold a newly created object.
	freshLocals map[string]bool
}

func (a *effectAnalysis) analyze(code ast.Node, this thisBinding) {
	if code == nil || a.visited[code] {
		return
	}
	a.visited[code] = true
	unit := codeUnit{a, this, map[string]bool{}}
	inspectTree(reflect.ValueOf(code), unit.recordFreshLocals)
	inspectTree(reflect.ValueOf(code), unit.visit)
}

func (u codeUnit) recordFreshLocals(node any) bool {
	switch n := node.(type) {
	case *ast.Binding:
		if name, isName := n.Target.(*ast.Identifier); isName && isFreshObject(n.Initializer) {
			u.freshLocals[name.Name.String()] = true
		}
	case *ast.CallExpression:
		if getCalleeName(n) == "reduce" && len(n.ArgumentList) == 2 && isFreshObject(n.ArgumentList[1]) {
			if callback, ok := n.ArgumentList[0].(*ast.ArrowFunctionLiteral); ok &&
				len(callback.ParameterList.List) > 0 {
				for _, accumulator := range listBoundNames(callback.ParameterList.List[0].Target) {
					u.freshLocals[accumulator.Name.String()] = true
				}
			}
		}
	}
	return true
}

func isFreshObject(expression ast.Expression) bool {
	switch e := expression.(type) {
	case *ast.ObjectLiteral, *ast.ArrayLiteral, *ast.NewExpression:
		return true
	case *ast.CallExpression:
		return slices.Contains(copyingMethods, getCalleeName(e))
	}
	return false
}

// visit records the effects of node, and reports whether its children must be visited.
func (u codeUnit) visit(node any) bool {
	switch n := node.(type) {
	case *ast.ClassLiteral:
		return false // Its methods run only if they are called.
	case *ast.PropertyKeyed:
		return findFunctionLiteral(n.Value) == nil
	case *ast.AssignExpression:
		u.recordAssignment(n.Left)
		if _, isProperty := n.Left.(*ast.DotExpression); isProperty && findFunctionLiteral(n.Right) != nil {
			return false // A call of the method is resolved by its name.
		}
		if _, isExact := getPropertyPath(n.Left); isExact { // Assigning to a path is not a use of its value.
			inspectTree(reflect.ValueOf(n.Right), u.visit)
			return false
		}
	case *ast.UnaryExpression:
		if n.Operator == token.INCREMENT || n.Operator == token.DECREMENT || n.Operator == token.DELETE {
			u.recordAssignment(n.Operand)
		}
	case *ast.NewExpression:
		path, _ := getPropertyPath(n.Callee)
		u.analyzeConstructor(path)
	case *ast.CallExpression:
		return u.visitCall(n)
	case *ast.PropertyShort:
		u.recordMention([]string{n.Name.Name.String()})
	case *ast.Binding:
		for _, name := range listBoundNames(n.Target) {
			if u.isVariable(name.Name.String()) {
				u.recordAssignment(name)
			}
		}
		inspectTree(reflect.ValueOf(n.Initializer), u.visit)
		return false
	case *ast.Identifier, *ast.DotExpression:
		if path, isExact := getPropertyPath(n.(ast.Expression)); isExact {
			u.recordMention(path)
			return false
		}
	}
	return true
}

func (u codeUnit) visitCall(call *ast.CallExpression) bool {
	name, arguments := getCalleeName(call), call.ArgumentList
	path, _ := getPropertyPath(call.Callee)
	if len(path) > 0 && path[0] == "Hooks" {
		return false // A callback is not called by the statement that registers it.
	}
	method, isMethod := unwrapOptional(call.Callee).(*ast.DotExpression)
	isHostCall := len(path) > 0 && (path[0] == "game" || path[0] == "foundry" || path[0] == "console")
	switch {
	case name == "defineProperty" && len(arguments) > 1 && getKeyName(arguments[1]) != "":
		u.recordAssignment(newMemberExpression(arguments[0], arguments[1].(*ast.StringLiteral).Value))
	case slices.Contains(mutatingFunctions, name) && len(arguments) > 0:
		u.recordModification(arguments[0])
	case isMethod && slices.Contains(mutatingMethods, name) && !isHostCall:
		u.recordModification(method.Left)
	}
	if !isMethod {
		if strings.HasPrefix(name, "__") { // The bundler's helpers and the deferral's have no effects of their own.
			inspectTree(reflect.ValueOf(arguments), u.visit)
			return false
		}
		return true
	}
	if !isHostCall {
		for _, candidate := range u.methods[name] {
			u.analyze(candidate, thisIsUnknown)
		}
		inspectTree(reflect.ValueOf(method.Left), u.visit)
	}
	inspectTree(reflect.ValueOf(arguments), u.visit)
	return false
}

func (u codeUnit) analyzeConstructor(path []string) {
	if len(path) == 0 {
		return
	}
	class, isClass := u.variables[path[0]].(*ast.ClassLiteral)
	if !isClass || u.visited[class] {
		return
	}
	u.visited[class] = true
	for _, element := range class.Body {
		if method, ok := element.(*ast.MethodDefinition); ok && getKeyName(method.Key) == "constructor" {
			u.analyze(method.Body, thisIsNewObject)
		} else if field, ok := element.(*ast.FieldDefinition); ok && !field.Static && field.Initializer != nil {
			u.analyze(field.Initializer, thisIsNewObject)
		}
	}
	u.analyzeConstructor(u.superclasses[class])
}

// resolvePath returns path without a leading globalThis, and reports whether it starts outside the code unit.
func (u codeUnit) resolvePath(path []string) ([]string, bool) {
	if len(path) > 1 && path[0] == "globalThis" {
		return path[1:], true
	}
	if len(path) == 0 {
		return nil, false
	}
	return path, u.isVariable(path[0]) || u.isGlobal(path[0]) || path[0] == "this" && u.this == thisIsClass
}

// recordMention records a use of path. A top-level function that is mentioned may be called.
func (u codeUnit) recordMention(path []string) {
	path, isOuter := u.resolvePath(path)
	if !isOuter || path[0] == "game" || path[0] == "foundry" {
		return
	}
	u.mentions = append(u.mentions, mutationTarget{path: path})
	if _, isClass := u.variables[path[0]].(*ast.ClassLiteral); !isClass {
		u.analyze(u.variables[path[0]], thisIsUnknown)
	}
}

func (u codeUnit) recordAssignment(target ast.Expression) {
	path, isExact := getPropertyPath(target)
	if path, isOuter := u.resolvePath(path); isOuter {
		u.written = append(u.written, mutationTarget{path, isExact})
		return
	}
	switch t := target.(type) {
	case *ast.DotExpression:
		u.recordModification(t.Left)
	case *ast.PrivateDotExpression:
		u.recordModification(t.Left)
	case *ast.BracketExpression:
		u.recordModification(t.Left)
	case *ast.ArrayPattern, *ast.ObjectPattern:
		inspectTree(reflect.ValueOf(t), func(node any) bool {
			switch element := node.(type) {
			case *ast.PropertyShort:
				u.recordAssignment(&element.Name)
			case *ast.Identifier, *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression:
				u.recordAssignment(element.(ast.Expression))
			default:
				return true
			}
			return false
		})
	}
}

// recordModification records a change to the properties or items of object.
func (u codeUnit) recordModification(object ast.Expression) {
	path, isExact := getPropertyPath(object)
	path, isOuter := u.resolvePath(path)
	switch {
	case isOuter:
		u.written = append(u.written, mutationTarget{path: path})
	case isExact && len(path) == 1 && (u.freshLocals[path[0]] || path[0] == "this" && u.this == thisIsNewObject):
	case !isFreshObject(object):
		u.writesThroughAlias = true
	}
}

// getPropertyPath returns the names in an expression such as table.rows[i].cost, up to its first computed key.
// isExact is set if there is none. path is nil unless the expression starts with a name or this.
func getPropertyPath(expression ast.Expression) (path []string, isExact bool) {
	switch e := unwrapOptional(expression).(type) {
	case *ast.Identifier:
		return []string{e.Name.String()}, true
	case *ast.ThisExpression:
		return []string{"this"}, true
	case *ast.DotExpression:
		if path, isExact = getPropertyPath(e.Left); isExact {
			path = append(path, e.Identifier.Name.String())
		}
	case *ast.BracketExpression:
		path, isExact = getPropertyPath(e.Left)
		if key := getKeyName(e.Member); isExact && key != "" {
			return append(path, key), true
		}
		return path, false
	}
	return path, isExact
}

func unwrapOptional(expression ast.Expression) ast.Expression {
	switch e := expression.(type) {
	case *ast.Optional:
		return unwrapOptional(e.Expression)
	case *ast.OptionalChain:
		return unwrapOptional(e.Expression)
	}
	return expression
}
