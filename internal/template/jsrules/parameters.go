package jsrules

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// checkArgumentCount rejects a call that would leave a required parameter undefined. JavaScript would compute a
// result from it without any error.
func (e *engine) checkArgumentCount(function *goja.Object, argumentCount int, s valueDescription) error {
	if length := function.Get("length"); length == nil || int64(argumentCount) >= length.ToInteger() {
		return nil
	}
	sourceText := must(e.builtIn.sourceText(function)).String()
	names, found := e.requiredParameters[sourceText]
	if !found {
		names = e.bundle.findRequiredParameters(sourceText)
		e.requiredParameters[sourceText] = names
	}
	for i := argumentCount; i < len(names); i++ {
		if names[i] != "" {
			return &ruleError{pos: s.pos, message: fmt.Sprintf(
				"argument %d (%s) is missing; pass it, or give the parameter a default value", i+1, names[i])}
		}
	}
	return nil
}

// findRequiredParameters returns the name of each parameter of the function, method or class constructor in
// sourceText, or "" for one that is optional: it has a default value or TypeScript's question mark, is unused, or
// is tested for being undefined.
func (b *bundle) findRequiredParameters(sourceText string) (names []string) {
	parameters, body, prefixLength := parseFunction(sourceText)
	if parameters == nil {
		return nil
	}
	referenced, tested := map[string]bool{}, map[string]bool{}
	walkTree(reflect.ValueOf(&body), nil, func(node, parent any) any {
		if shorthand, ok := node.(*ast.PropertyShort); ok {
			referenced[shorthand.Name.Name.String()] = true
		} else if name, ok := node.(*ast.Identifier); ok {
			referenced[name.Name.String()] = true
			tested[name.Name.String()] = tested[name.Name.String()] || testsForUndefined(parent, name)
		}
		return node
	})
	scriptOffset := strings.Index(b.script, sourceText) - prefixLength
	for _, parameter := range parameters.List {
		name := "a destructured parameter"
		if identifier, ok := parameter.Target.(*ast.Identifier); ok {
			if name = identifier.Name.String(); !referenced[name] || tested[name] ||
				b.hasQuestionMark(scriptOffset+int(identifier.Idx)-1) {
				name = ""
			}
		}
		if parameter.Initializer != nil {
			name = ""
		}
		names = append(names, name)
	}
	return names
}

// parseFunction parses what Function.prototype.toString returns. Positions in the result are shifted by prefixLength.
// parameters is nil for native code and for a class with no constructor.
func parseFunction(sourceText string) (parameters *ast.ParameterList, body ast.Node, prefixLength int) {
	// The enclosing method lets an arrow function use super.
	for _, wrapper := range [][2]string{{"({m(){(", ")}})"}, {"({m(){(class{", "})}})"}} {
		program, err := parser.ParseFile(nil, "", wrapper[0]+sourceText+wrapper[1], 0, parser.WithDisableSourceMaps)
		if err != nil {
			continue
		}
		object := program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.ObjectLiteral)
		method := object.Value[0].(*ast.PropertyKeyed).Value.(*ast.FunctionLiteral)
		switch function := method.Body.List[0].(*ast.ExpressionStatement).Expression.(type) {
		case *ast.ArrowFunctionLiteral:
			return function.ParameterList, function.Body, len(wrapper[0])
		case *ast.FunctionLiteral:
			return function.ParameterList, function.Body, len(wrapper[0])
		case *ast.ClassLiteral:
			for _, element := range function.Body {
				if m, ok := element.(*ast.MethodDefinition); ok &&
					(wrapper[1][0] == '}' || getKeyName(m.Key) == "constructor") {
					return m.Body.ParameterList, m.Body.Body, len(wrapper[0])
				}
			}
		}
	}
	return nil, nil, 0
}

// getKeyName returns the name of a property or class element, or "" if it is computed.
func getKeyName(key ast.Expression) string {
	switch key := key.(type) {
	case *ast.StringLiteral:
		return key.Value.String()
	case *ast.PrivateIdentifier:
		return "#" + key.Name.String()
	}
	return ""
}

// testsForUndefined reports whether parent handles an undefined operand, as in n ?? 0, n || 0, n?.x or typeof n.
func testsForUndefined(parent any, operand ast.Expression) bool {
	switch p := parent.(type) {
	case *ast.Optional:
		return true
	case *ast.UnaryExpression:
		return p.Operator == token.TYPEOF
	case *ast.AssignExpression:
		return p.Left == operand && (p.Operator == token.COALESCE || p.Operator == token.LOGICAL_OR)
	case *ast.BinaryExpression:
		switch p.Operator {
		case token.COALESCE:
			return p.Left == operand
		case token.LOGICAL_OR:
			_, isCondition := p.Right.(*ast.BinaryExpression)
			return p.Left == operand && !isCondition
		case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
			return isNullish(p.Left) || isNullish(p.Right)
		}
	}
	return false
}

// isNullish reports whether expression is null, or undefined, which the bundler writes as void 0.
func isNullish(expression ast.Expression) bool {
	_, isNull := expression.(*ast.NullLiteral)
	unary, isUnary := expression.(*ast.UnaryExpression)
	return isNull || isUnary && unary.Operator == token.VOID
}

// hasQuestionMark reports whether the parameter at scriptOffset is declared optional in its TypeScript source.
func (b *bundle) hasQuestionMark(scriptOffset int) bool {
	pos, found := b.findSourcePos(file.NewFile("", b.script, 1).Position(max(scriptOffset, 0)))
	if !found || b.files[pos.File] == nil {
		return false
	}
	line := []rune(strings.SplitN(b.files[pos.File].Text, "\n", int(pos.Line)+1)[pos.Line-1])
	declaration := string(line[min(int(pos.Col)-1, len(line)):])
	end := strings.IndexAny(declaration, "?:,)=")
	return end >= 0 && declaration[end] == '?'
}
