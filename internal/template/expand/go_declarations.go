package expand

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

// listGoDeclarations is a rule.DeclarationLister for functions, methods, constants and variables.
func listGoDeclarations(file *source.File) (declarations []rule.Declaration, err error) {
	fileSet := token.NewFileSet()
	tree, err := parser.ParseFile(fileSet, file.Name, file.Text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	add := func(name string, node ast.Node) {
		code := file.Text[node.Pos()-tree.FileStart : node.End()-tree.FileStart]
		declarations = append(declarations, rule.Declaration{Name: name, FormatCode: func() string {
			return formatGoTokens(code)
		}})
	}
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			name := d.Name.Name
			if d.Recv.NumFields() > 0 {
				receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*"), "[")
				name = receiver + "." + name
			}
			add(name, d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				values, _ := spec.(*ast.ValueSpec)
				for i := 0; values != nil && len(values.Values) > 0 && i < len(values.Names); i++ {
					add(values.Names[i].Name, values)
				}
			}
		}
	}
	return declarations, nil
}

// formatGoTokens returns the tokens of code, without comments or the optional separators before a closing bracket.
func formatGoTokens(code string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var tokens []string
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		isClosing := kind == token.RPAREN || kind == token.RBRACE || kind == token.RBRACK
		if last := len(tokens) - 1; isClosing && slices.Contains([]string{",", ";"}, tokens[last]) {
			tokens = tokens[:last]
		}
		if !kind.IsLiteral() {
			literal = kind.String()
		}
		tokens = append(tokens, literal)
	}
	return strings.Join(tokens, " ")
}
