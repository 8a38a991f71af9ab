package gosource

import (
	"bytes"
	"cmp"
	_ "embed" // For switchHelpers.
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// switchHelpers is the source that is added to each instrumented package, after a package clause.
//
//go:embed switches.go.in
var switchHelpers string

type sourceFile struct {
	pkg   *sourcePackage
	path  string
	text  []byte
	tree  *ast.File
	edits []*edit
	// imports holds the packages of the types that edits refer to.
	imports []*types.Package
}

// A span is a range of bytes in a file.
type span struct{ start, end int }

func (f *sourceFile) getOffset(pos token.Pos) int { return int(pos - f.tree.FileStart) }
func (f *sourceFile) getSpan(node ast.Node) span {
	return span{f.getOffset(node.Pos()), f.getOffset(node.End())}
}
func (f *sourceFile) newSpan(pos token.Pos, length int) span {
	return span{f.getOffset(pos), f.getOffset(pos) + length}
}
func (f *sourceFile) getText(s span) string { return string(f.text[s.start:s.end]) }

// An edit replaces a node by instrumented code for changes.
type edit struct {
	span
	changes []*change
	// parts are strings, and spans of the node that are rewritten recursively.
	parts []any
	// outputSpan is the edit's span in the latest rewritten file.
	outputSpan span
}

// addEdit must be called for an outer node before an inner one with the same span.
func (f *sourceFile) addEdit(node ast.Node, changes []*change, parts ...any) {
	f.edits = append(f.edits, &edit{span: f.getSpan(node), changes: changes, parts: parts})
}

// formatType qualifies t by a generated import name, which no variable can shadow.
func (f *sourceFile) formatType(t types.Type) string {
	return types.TypeString(types.Default(t), func(other *types.Package) string {
		if other == f.pkg.types {
			return ""
		}
		if !slices.Contains(f.imports, other) {
			f.imports = append(f.imports, other)
		}
		return fmt.Sprint("mutantImport", slices.Index(f.imports, other))
	})
}

func (f *sourceFile) applyEdits() []byte {
	var body bytes.Buffer
	slices.SortStableFunc(f.edits, func(a, b *edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	clause := f.getOffset(f.tree.Name.End())
	f.writeSpan(&body, span{clause, len(f.text)}, f.edits)
	head := slices.Clone(f.text[:clause])
	for i, imported := range f.imports {
		if name := fmt.Sprint("mutantImport", i); bytes.Contains(body.Bytes(), []byte(name+".")) {
			head = fmt.Appendf(head, "; import %s %q", name, imported.Path())
		}
	}
	for _, e := range f.edits {
		e.outputSpan = span{e.outputSpan.start + len(head), e.outputSpan.end + len(head)}
	}
	return append(head, body.Bytes()...)
}

func (f *sourceFile) writeSpan(out *bytes.Buffer, s span, edits []*edit) {
	for i, e := range edits {
		if e.start >= s.end {
			break
		} else if e.start < s.start || e.end > s.end {
			continue
		}
		out.Write(f.text[s.start:e.start])
		start := out.Len()
		for _, part := range e.parts {
			if inner, ok := part.(span); ok {
				f.writeSpan(out, inner, edits[i+1:])
			} else {
				out.WriteString(part.(string))
			}
		}
		e.outputSpan, s.start = span{start, out.Len()}, e.end
	}
	out.Write(f.text[s.start:s.end])
}

// instrumentPackage adds p to r.Instrumented. Where Go requires a constant, as for an array's length, the edit fails to
// type-check. It is then removed, and its mutants need separate builds.
func (r *Rules) instrumentPackage(p *sourcePackage) {
	for needsRetry := true; needsRetry; {
		needsRetry = false
		files := Overlay{filepath.Join(p.Dir, "mutant_switches.go"): []byte("package " + p.Name + "\n" + switchHelpers)}
		for _, f := range p.files {
			files[f.path] = f.applyEdits()
		}
		var trees []*ast.File
		for path, text := range files {
			// go build reports any remaining error.
			tree, _ := parser.ParseFile(r.fset, path, text, parser.SkipObjectResolution)
			trees, r.Instrumented[path] = append(trees, tree), text
		}
		config := types.Config{Importer: (*sourceImporter)(r), Error: func(err error) {
			typeError, _ := errors.AsType[types.Error](err)
			position := r.fset.PositionFor(typeError.Pos, false)
			for _, f := range p.files {
				needsRetry = f.path == position.Filename && !strings.HasPrefix(typeError.Msg, "\t") &&
					f.removeEditAt(position.Offset) || needsRetry
			}
		}}
		_, _ = config.Check(p.ImportPath, r.fset, trees, nil)
	}
}

// removeEditAt removes the innermost edit that contains offset in the rewritten file, and reports whether there was
// one.
func (f *sourceFile) removeEditAt(offset int) bool {
	for i, e := range slices.Backward(f.edits) {
		if e.outputSpan.start <= offset && offset < e.outputSpan.end {
			for _, c := range e.changes {
				c.needsOwnBuild = true
			}
			f.edits = slices.Delete(f.edits, i, i+1)
			return true
		}
	}
	return false
}
