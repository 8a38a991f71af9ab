package jsrules

import (
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"

	"rulebook/internal/source"
	"rulebook/internal/source/lazy"
	"rulebook/internal/template/rule"
)

// These match esbuild's output, in which each top-level statement starts a line.
var (
	importOrReexportPattern = lazy.Regexp(`(?m)^(?:import[ {*"]|export [{*])[^;]*;$`)
	exportKeywordPattern    = lazy.Regexp(`(?m)^export (?:default )?((?:async )?function\*? [\pL_$]|class ` +
		`[\pL_$]|var |let |const )`)
	defaultExportPattern = lazy.Regexp(`(?m)^export default `)
)

// ListDeclarations is a rule.DeclarationLister for JavaScript and TypeScript. The file is parsed but not run.
func ListDeclarations(file *source.File) ([]rule.Declaration, error) {
	if diagnostics := checkNesting(file); diagnostics != nil {
		return nil, errors.New(diagnostics[0].Error())
	}
	loader, isKnown := loaders[strings.ToLower(filepath.Ext(file.Name))]
	if !isKnown || loader == api.LoaderJSON {
		return nil, fmt.Errorf("%s is not Go, JavaScript or TypeScript", file.Name)
	}
	supported := map[string]bool{"import-meta": false, "decorators": false}
	for feature := range unsupportedSyntax {
		supported[feature] = false
	}
	result := api.Transform(file.Text, api.TransformOptions{
		Loader: loader, Sourcefile: file.Name, Supported: supported, Charset: api.CharsetUTF8,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("%v: %s", getMessagePos(result.Errors[0], file.Pos(0)), result.Errors[0].Text)
	}
	// goja parses scripts, not modules.
	script := importOrReexportPattern().ReplaceAllString(string(result.Code), "")
	script = strings.ReplaceAll(script, "export default class extends", "export default class  extends")
	script = exportKeywordPattern().ReplaceAllString(script, "$1")
	script = "async function module() {\n" + defaultExportPattern().ReplaceAllString(script, ";exports.default = ") +
		"\n}"
	program, err := parser.ParseFile(nil, "", script, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, fmt.Errorf("the JavaScript engine cannot parse %s: %w", file.Name, err)
	}
	var lister declarationLister
	lister.visit(nil, program.Body[0].(*ast.FunctionDeclaration).Function.Body)
	return lister.declarations, nil
}

type declarationLister struct{ declarations []rule.Declaration }

// visit adds the declarations inside tree, with names that start with scope.
func (l *declarationLister) visit(scope []string, tree ast.Node) {
	inspectTree(reflect.ValueOf(tree), func(node any) bool {
		var name []string
		var definition ast.Node
		switch n := node.(type) {
		case *ast.FunctionDeclaration:
			name, definition = []string{n.Function.Name.Name.String()}, n.Function
		case *ast.ClassDeclaration:
			name, definition = []string{n.Class.Name.Name.String()}, n.Class
		case *ast.Binding:
			name, _ = getPropertyPath(n.Target)
			definition = n.Initializer
		case *ast.AssignExpression:
			name, _ = getPropertyPath(n.Left)
			name, definition = slices.DeleteFunc(name, func(key string) bool { return key == "prototype" }), n.Right
			if !isFunctionOrObject(n.Right) {
				return true
			}
		case *ast.MethodDefinition:
			name, definition = []string{getKeyName(n.Key)}, n.Body
		case *ast.FieldDefinition:
			name, definition = []string{getKeyName(n.Key)}, n.Initializer
		case *ast.PropertyKeyed:
			name, definition = []string{getKeyName(n.Key)}, n.Value
		}
		if name == nil || definition == nil {
			return true
		}
		name = slices.Concat(scope, name)
		l.declarations = append(l.declarations, rule.Declaration{
			Name: strings.Join(name, "."), FormatCode: func() string { return formatCode(definition) },
		})
		l.visit(name, definition)
		return false
	})
}

func isFunctionOrObject(expression ast.Expression) bool {
	switch expression.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral, *ast.ObjectLiteral, *ast.CallExpression:
		return true
	}
	return false
}

// formatCode serializes the syntax tree of definition, without positions or source text.
func formatCode(definition ast.Node) string {
	var code strings.Builder
	var write func(tree reflect.Value)
	write = func(tree reflect.Value) {
		switch tree.Kind() {
		case reflect.Pointer, reflect.Interface:
			if bigInt, isBigInt := tree.Interface().(*big.Int); isBigInt {
				code.WriteString(bigInt.String())
			} else {
				write(tree.Elem())
			}
		case reflect.Slice:
			for i := range tree.Len() {
				write(tree.Index(i))
				code.WriteByte(',')
			}
		case reflect.Struct:
			code.WriteString(tree.Type().Name() + "{")
			for field, value := range tree.Fields() {
				isLayout := field.Type.Name() == "Idx" ||
					slices.Contains([]string{"Source", "Literal", "DeclarationList"}, field.Name)
				if !isLayout && !value.IsZero() {
					code.WriteString(field.Name + ":")
					write(value)
				}
			}
			code.WriteByte('}')
		case reflect.Invalid:
		default:
			fmt.Fprintf(&code, "%q ", fmt.Sprint(tree.Interface()))
		}
	}
	write(reflect.ValueOf(definition))
	return code.String()
}
