package rulebook_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"rulebook/internal/testenv"
	"rulebook/rules/contractors"
	"rulebook/rules/custodians"
)

var growAPI = flag.Bool("grow-api", false, "add new public names to testdata/compat/api.txt")

func TestCompatAPIOnlyGrows(t *testing.T) {
	const list = "testdata/compat/api.txt"
	current := slices.Concat(listGoAPI(t), listCommandAPI(t), listTemplateAPI(t))
	listed := strings.FieldsFunc(readFile(t, list), func(r rune) bool { return r == '\n' })
	for _, line := range listed {
		if !slices.Contains(current, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *growAPI {
		all := slices.Compact(slices.Sorted(slices.Values(append(listed, current...))))
		must(t, os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666))
		return
	}
	for _, line := range current {
		if !slices.Contains(listed, line) {
			t.Errorf("public, and so a promise; if that is meant, run go test -run Compat . -grow-api: %s", line)
		}
	}
}

// listGoAPI lists each exported name, field and method of the public packages.
func listGoAPI(t *testing.T) (lines []string) {
	testenv.RequireProgram(t, "go")
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes},
		".", "./dice", "./javascript", "./rulebooktest", "./rules/...")
	must(t, err)
	for _, p := range loaded {
		lines = append(lines, "package "+p.PkgPath)
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describeObject(p.Name+"."+name, object)...)
			}
		}
	}
	return lines
}

func describeObject(name string, object types.Object) []string {
	switch object.(type) {
	case *types.Const:
		return []string{"const " + name + " " + formatType(object.Type())}
	case *types.Var:
		return []string{"var " + name + " " + formatType(object.Type())}
	case *types.Func:
		return []string{"func " + name + " " + formatType(object.Type())}
	}
	t := object.Type()
	lines := []string{"type " + name + " " + formatType(t.Underlying())}
	if record, ok := t.Underlying().(*types.Struct); ok {
		lines[0] = "type " + name + " struct"
		for field := range record.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), formatType(field.Type())))
			}
		}
	}
	if types.Comparable(t) {
		lines = append(lines, "comparable "+name)
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if m := method.Obj(); m.Exported() {
			receiver := "*" + name
			if types.NewMethodSet(t).Lookup(m.Pkg(), m.Name()) != nil {
				receiver = name
			}
			lines = append(lines, fmt.Sprintf("method %s.%s %s", receiver, m.Name(), formatType(m.Type())))
		}
	}
	return lines
}

// formatType formats a type without its parameters' names, which no caller depends on.
func formatType(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var vars []*types.Var
			for v := range tuple.Variables() {
				vars = append(vars, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(vars...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

// listCommandAPI lists the commands and their flags, as --help gives them.
func listCommandAPI(t *testing.T) (lines []string) {
	_, commands, _ := strings.Cut(runCommand(t, 0, "--help"), "Available Commands:")
	for _, verb := range regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(commands, -1) {
		lines = append(lines, "command "+verb[1])
		for _, option := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(runCommand(t, 0,
			verb[1], "--help"), -1) {
			lines = append(lines, "flag "+verb[1]+" "+option[1])
		}
	}
	return lines
}

// listTemplateAPI lists what a template can call: the built-in functions, from the
// page that is generated from them, and the shipped games' rules.
func listTemplateAPI(t *testing.T) (lines []string) {
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)").FindAllStringSubmatch(readFile(t, "docs/functions.md"),
		-1) {
		lines = append(lines, "template "+row[1])
	}
	for game, rules := range map[string]map[string]any{
		"custodians": custodians.Rules(), "contractors": contractors.Rules(),
	} {
		for name := range rules {
			lines = append(lines, "rule "+game+" "+name)
		}
	}
	return lines
}
