package jsrules

import (
	"reflect"

	"github.com/dop251/goja/ast"
)

// rewriteUnsupportedSyntax rewrites the constructs in program that goja cannot compile.
func rewriteUnsupportedSyntax(program *ast.Program) {
	walkTree(reflect.ValueOf(program.Body), nil, func(node, _ any) any {
		// goja accepts super in a field initializer only inside a function.
		if field, ok := node.(*ast.FieldDefinition); ok && usesSuper(field) {
			field.Initializer = wrapInFunction(field.Initializer)
		}
		return node
	})
}

// walkTree replaces each node, innermost first. It uses reflection, as goja has no visitor.
func walkTree(tree reflect.Value, parent any, replace func(node, parent any) any) {
	switch tree.Kind() {
	case reflect.Pointer:
		walkTree(tree.Elem(), tree.Interface(), replace)
	case reflect.Slice:
		for i := range tree.Len() {
			walkTree(tree.Index(i), parent, replace)
		}
	case reflect.Struct:
		for i := range tree.NumField() {
			if value := tree.Field(i); isChildField(value) {
				walkTree(value, parent, replace)
			}
		}
	case reflect.Interface:
		if !tree.IsNil() {
			walkTree(tree.Elem(), parent, replace)
			tree.Set(reflect.ValueOf(replace(tree.Interface(), parent)))
		}
	default:
	}
}

// inspectTree calls visit with each node, outermost first. It skips the children of a node for which visit is false.
func inspectTree(tree reflect.Value, visit func(node any) bool) {
	switch tree.Kind() {
	case reflect.Pointer:
		if !tree.IsNil() && visit(tree.Interface()) {
			inspectTree(tree.Elem(), visit)
		}
	case reflect.Interface:
		inspectTree(tree.Elem(), visit)
	case reflect.Slice:
		for i := range tree.Len() {
			inspectTree(tree.Index(i), visit)
		}
	case reflect.Struct:
		for i := range tree.NumField() {
			if value := tree.Field(i); isChildField(value) {
				inspectTree(value, visit)
			}
		}
	default:
	}
}

// isChildField excludes a function's list of declarations, which repeats parts of its body.
func isChildField(field reflect.Value) bool {
	return field.CanInterface() && field.Type() != reflect.TypeFor[[]*ast.VariableDeclaration]()
}

func usesSuper(field *ast.FieldDefinition) (found bool) {
	walkTree(reflect.ValueOf(&field.Initializer), nil, func(node, _ any) any {
		_, isSuper := node.(*ast.SuperExpression)
		found = found || isSuper
		return node
	})
	return found
}

// wrapInFunction returns (() => value)().
func wrapInFunction(value ast.Expression) ast.Expression {
	return newCall(value, newArrowFunction(value, &ast.ExpressionBody{Expression: value}))
}

func newCall(target ast.Node, callee ast.Expression, args ...ast.Expression) ast.Expression {
	return &ast.CallExpression{
		Callee: callee, LeftParenthesis: target.Idx0(), ArgumentList: args, RightParenthesis: target.Idx0(),
	}
}
