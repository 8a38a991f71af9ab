// Package gosource finds the mutants of Go rules, and instruments the source so that one executable can run any of
// them.
package gosource

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"rulebook/internal/app/program"
	"rulebook/internal/diag"
	"rulebook/internal/template/mutant"
)

// The environment variables that an instrumented program reads.
const (
	// ActiveVariable holds the ID of the mutant to enable.
	ActiveVariable = "RULEBOOK_MUTANT"
	// ReachedVariable names a file to which the program appends the ID of each mutant whose code is executed, one per
	// line.
	ReachedVariable = "RULEBOOK_REACHED"
)

// Overlay replaces or adds source files for one build, by absolute path.
type Overlay map[string][]byte

// Rules is the source of a game's program, and its mutants.
type Rules struct {
	Mutants []mutant.Mutant
	// Instrumented is the source that can run every mutant for which GetStandaloneOverlay returns nil.
	Instrumented Overlay

	fset           *token.FileSet
	exportImporter types.Importer
	packages       []*sourcePackage
	info           *types.Info
	// changes has an entry for each of Mutants.
	changes     []*change
	constants   map[ast.Expr][]*change
	definitions map[types.Object]definition
}

type sourcePackage struct {
	program.Package
	files []*sourceFile
	types *types.Package
}

// Read finds the mutants in the packages that satisfy containsRules. Others that satisfy isUserPackage are instrumented
// only where they use those packages' constants.
func Read(packages []program.Package, isUserPackage, containsRules func(program.Package) bool) (*Rules, error) {
	r := &Rules{
		fset: token.NewFileSet(), constants: map[ast.Expr][]*change{}, definitions: map[types.Object]definition{},
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{},
			Defs: map[*ast.Ident]types.Object{},
		},
	}
	r.exportImporter = importer.ForCompiler(r.fset, "gc", func(path string) (io.ReadCloser, error) {
		if i := slices.IndexFunc(packages, func(p program.Package) bool { return p.ImportPath == path }); i >= 0 {
			return os.Open(packages[i].Export)
		}
		return nil, errors.New("the program does not import it")
	})
	for _, listed := range packages {
		if isUserPackage(listed) {
			if err := r.readPackage(listed); err != nil {
				return nil, err
			}
		}
	}
	for _, p := range r.packages {
		for _, f := range p.files {
			r.recordDefinitions(f)
		}
	}
	for _, p := range r.packages {
		for _, f := range p.files {
			if containsRules(p.Package) && !ast.IsGenerated(f.tree) {
				r.findMutants(f)
			}
		}
	}
	r.Instrumented = Overlay{}
	for _, p := range r.packages {
		for _, f := range p.files {
			r.instrumentConstants(f)
		}
		r.instrumentPackage(p)
	}
	return r, nil
}

func (r *Rules) readPackage(listed program.Package) error {
	p := &sourcePackage{Package: listed}
	var trees []*ast.File
	for _, name := range listed.GoFiles {
		f := &sourceFile{pkg: p, path: filepath.Join(listed.Dir, name)}
		var err error
		if f.text, err = os.ReadFile(f.path); err != nil {
			return err
		}
		if f.tree, err = parser.ParseFile(r.fset, f.path, f.text,
			parser.SkipObjectResolution|parser.ParseComments); err != nil {
			return err
		}
		p.files, trees = append(p.files, f), append(trees, f.tree)
	}
	var err error
	p.types, err = (&types.Config{Importer: (*sourceImporter)(r)}).Check(listed.ImportPath, r.fset, trees, r.info)
	r.packages = append(r.packages, p)
	return err
}

// sourceImporter imports the user's packages from source, so that a constant's definition can be resolved across
// packages.
type sourceImporter Rules

func (s *sourceImporter) Import(path string) (*types.Package, error) {
	for _, p := range s.packages {
		if p.ImportPath == path {
			return p.types, nil
		}
	}
	return s.exportImporter.Import(path)
}

// A change is a mutant as an edit of the source: text replaces span.
type change struct {
	id   int
	file *sourceFile
	span span
	text string
	// needsOwnBuild is set if the instrumented program cannot run this mutant.
	needsOwnBuild bool
	constantChange
}

// addChange records a mutant that replaces a span of f by text.
func (r *Rules) addChange(f *sourceFile, at span, text, description string) *change {
	c := &change{id: len(r.changes) + 1, file: f, span: at, text: text}
	position := r.fset.PositionFor(f.tree.FileStart+token.Pos(at.start), false)
	column := utf8.RuneCount(f.text[at.start-position.Column+1:at.start]) + 1
	r.changes = append(r.changes, c)
	r.Mutants = append(r.Mutants, mutant.Mutant{
		Pos: diag.Pos{File: f.path, Line: int32(position.Line), Col: int32(column)}, Change: description,
	})
	return c
}

// GetStandaloneOverlay returns the source of a mutant that needs a separate build, such as one that changes an array's
// length. It returns nil for any other.
func (r *Rules) GetStandaloneOverlay(id int) Overlay {
	c := r.changes[id-1]
	if !c.needsOwnBuild {
		return nil
	}
	return Overlay{c.file.path: slices.Concat(c.file.text[:c.span.start], []byte(c.text), c.file.text[c.span.end:])}
}
