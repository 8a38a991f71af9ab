package analysis

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/project"
)

// goIndex locates a Go game's declarations by syntax alone. A compiled program records no position for a constant, and
// no documentation.
type goIndex struct {
	// rules holds the declaration of each rule, by the name that templates use.
	rules map[string]declaration
	// declarations holds those of the parsed packages, by "package.Name" or "package.Type.Member".
	declarations map[string]declaration
	// unparsedFiles lists the project's other files, by the name of their package.
	unparsedFiles map[string][]string
}

// A goFile is a parsed source file.
type goFile struct {
	path string
	text []byte
	tree *ast.File
}

// buildGoIndex finds the package under root that registers the most names of rules.
func buildGoIndex(root string, rules map[string]any) *goIndex {
	index := &goIndex{map[string]declaration{}, map[string]declaration{}, map[string][]string{}}
	candidates := map[string][]*goFile{}
	// The callback returns only SkipDir.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && path != root && project.IsSkippedDirectory(root, path) {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return nil
		}
		if file := parseGoFile(path, parser.PackageClauseOnly); file != nil {
			index.unparsedFiles[file.tree.Name.Name] = append(index.unparsedFiles[file.tree.Name.Name], path)
			if bytes.Contains(file.text, []byte("map[string]")) && mentionsRule(file.text, rules) {
				candidates[filepath.Dir(path)] = append(candidates[filepath.Dir(path)], file)
			}
		}
		return nil
	})
	var registrations map[string]registration
	for _, files := range candidates {
		if found := findRegistrations(files, rules); len(found) > len(registrations) {
			registrations = found
		}
	}
	for name, r := range registrations {
		index.rules[name] = cmp.Or(index.resolveExpression(r.file.tree.Name.Name, r.value),
			r.file.describe(r.value, r.value, nil))
	}
	return index
}

// parseGoFile returns nil if path cannot be read. The tree of a file with syntax errors is partial.
func parseGoFile(path string, mode parser.Mode) *goFile {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	tree, _ := parser.ParseFile(token.NewFileSet(), path, text, mode|parser.SkipObjectResolution)
	return &goFile{path, text, tree}
}

func mentionsRule(text []byte, rules map[string]any) bool {
	for piece := range bytes.SplitSeq(text, []byte(`"`)) {
		if rules[string(piece)] != nil {
			return true
		}
	}
	return false
}

// A registration is the expression that a file stores under a rule's name.
type registration struct {
	file  *goFile
	value ast.Expr
}

func findRegistrations(files []*goFile, rules map[string]any) map[string]registration {
	registrations := map[string]registration{}
	for _, file := range files {
		if file = parseGoFile(file.path, 0); file == nil {
			continue
		}
		for node := range ast.Preorder(file.tree) {
			var key, value ast.Expr
			if pair, ok := node.(*ast.KeyValueExpr); ok {
				key, value = pair.Key, pair.Value
			} else if assignment, ok := node.(*ast.AssignStmt); ok {
				if element, ok := assignment.Lhs[0].(*ast.IndexExpr); ok {
					key, value = element.Index, assignment.Rhs[0]
				}
			}
			if literal, ok := key.(*ast.BasicLit); ok {
				if name, _ := strconv.Unquote(literal.Value); rules[name] != nil {
					registrations[name] = registration{file, value}
				}
			}
		}
	}
	return registrations
}

// resolveExpression returns the declaration that expression names or calls in the package packageName.
func (x *goIndex) resolveExpression(packageName string, expression ast.Expr) declaration {
	switch e := expression.(type) {
	case *ast.Ident:
		return x.findDeclaration(packageName + "." + e.Name)
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			name := qualifier.Name + "." + e.Sel.Name
			return cmp.Or(x.findDeclaration(packageName+"."+name), x.findDeclaration(name))
		}
	case *ast.CallExpr:
		return x.resolveExpression(packageName, e.Fun)
	}
	return declaration{}
}

// findDeclaration parses the package of qualifiedName on first use.
func (x *goIndex) findDeclaration(qualifiedName string) declaration {
	packageName, _, _ := strings.Cut(qualifiedName, ".")
	for _, path := range x.unparsedFiles[packageName] {
		if file := parseGoFile(path, parser.ParseComments); file != nil {
			for _, decl := range file.tree.Decls {
				file.listDeclarations(decl, func(name string, d declaration) {
					x.declarations[packageName+"."+name] = d
				})
			}
		}
	}
	delete(x.unparsedFiles, packageName)
	return x.declarations[qualifiedName]
}

func (f *goFile) listDeclarations(decl ast.Decl, add func(name string, d declaration)) {
	if function, ok := decl.(*ast.FuncDecl); ok {
		name := function.Name.Name
		if function.Recv != nil && len(function.Recv.List) > 0 {
			name = strings.TrimPrefix(f.getText(function.Recv.List[0].Type), "*") + "." + name
		}
		add(name, f.describe(function.Name, function.Type, function.Doc))
	}
	group, _ := decl.(*ast.GenDecl)
	for i := 0; group != nil && i < len(group.Specs); i++ {
		switch spec := group.Specs[i].(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				add(name.Name, f.describe(name, spec, cmp.Or(spec.Doc, spec.Comment, group.Doc)))
			}
		case *ast.TypeSpec:
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						add(spec.Name.Name+"."+name.Name, f.describe(name, field, cmp.Or(field.Doc, field.Comment)))
					}
				}
			}
		}
	}
}

func (f *goFile) getText(node ast.Node) string {
	end := min(int(node.End()-f.tree.FileStart), len(f.text))
	return string(f.text[min(int(node.Pos()-f.tree.FileStart), end):end])
}

// describe returns the declaration at name, whose signature is the text of node without any body.
func (f *goFile) describe(name, node ast.Node, comment *ast.CommentGroup) declaration {
	before := f.text[:name.Pos()-f.tree.FileStart]
	line, column := bytes.Count(before, []byte("\n")), utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	signature, _, _ := strings.Cut(f.getText(node), " {")
	signature, _, _ = strings.Cut(signature, "{\n")
	return declaration{
		pos:      diag.Pos{File: filepath.ToSlash(f.path), Line: int32(line + 1), Col: int32(column + 1)},
		language: "go", signature: signature, documentation: strings.TrimSpace(comment.Text()),
	}
}
