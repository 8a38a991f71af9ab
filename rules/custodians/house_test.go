package custodians

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// findMarkedNames finds the declarations whose comment marks a house value. A
// marked group of constants goes by its first name.
func findMarkedNames(t *testing.T) (names []string) {
	t.Helper()
	marked := func(doc *ast.CommentGroup) bool {
		return strings.Contains(strings.Join(strings.Fields(doc.Text()), " "), "House value")
	}
	for _, path := range must(filepath.Glob("*.go")) {
		ast.Inspect(must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)),
			func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.FuncDecl:
					if marked(n.Doc) && n.Recv != nil {
						names = append(names, n.Recv.List[0].Type.(*ast.Ident).Name+"."+n.Name.Name)
					} else if marked(n.Doc) {
						names = append(names, n.Name.Name)
					}
				case *ast.GenDecl:
					if marked(n.Doc) {
						names = append(names, n.Specs[0].(*ast.ValueSpec).Names[0].Name)
					}
				case *ast.ValueSpec:
					if marked(n.Doc) {
						names = append(names, n.Names[0].Name)
					}
				}
				return true
			})
	}
	return names
}

func TestTheAppendixListsExactlyTheMarkedHouseValues(t *testing.T) {
	marked := findMarkedNames(t)
	listed := slices.Concat(mapValues(func(h HouseValue) []string { return h.Names }, HouseValues()...)...)
	for _, name := range marked {
		if !slices.Contains(listed, name) {
			t.Errorf("%s is marked as a house value, but HouseValues omits it", name)
		}
	}
	for _, name := range listed {
		if !slices.Contains(marked, name) {
			t.Errorf("HouseValues lists %s, which is not marked as a house value", name)
		}
	}
}

func TestRulingsGiveTheReadingsSetAside(t *testing.T) {
	rulings := Rulings()
	assertPrints(t, len(rulings), "13")
	assertPrints(t, rulings[12].Stands, "At a chance of 43 the formulas give 03, 09 and 98")
	assertPrints(t, len(slices.DeleteFunc(rulings, func(r Ruling) bool { return r.SetAside == "" })), "7")
}
