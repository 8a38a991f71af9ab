package expand

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

// markSource implements explainsSource. The mark's one result is a hash of the declaration's code.
func (r *evaluator) markSource(node parse.Node, builtin *funcs.Func, args []value.Value) (value.Value, error) {
	if err := builtin.CheckArgumentCount(args); err != nil {
		return value.Value{}, err
	}
	if r.isTabulating || r.lib.ReadSource == nil {
		return value.Value{}, errors.New("explainsSource cannot be used here")
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		if texts[i], _ = arg.V.(string); texts[i] == "" {
			return value.Value{}, value.ArgumentError{
				Index: i, Message: "explainsSource takes text; write " + builtin.Usage,
			}
		}
	}
	fileIndex := len(args) - 2
	fileName, name := texts[fileIndex], texts[fileIndex+1]
	r.uses.ReadsSources = true
	declarations, err := r.listDeclarations(fileName)
	if err != nil {
		return value.Value{}, value.ArgumentError{Index: fileIndex, Message: err.Error()}
	}
	if declarations, err = selectDeclarations(declarations, name); err != nil {
		return value.Value{}, value.ArgumentError{Index: fileIndex + 1, Message: fileName + " " + err.Error()}
	}
	hash := sha256.New()
	for _, declaration := range declarations {
		hash.Write([]byte(declaration.FormatCode()))
	}
	table := &doc.RuleTable{
		Pos: r.getActionPos(node), Rule: doc.SourceRulePrefix + name,
		Results: []string{fmt.Sprintf("code #%x", hash.Sum(nil)[:6])},
	}
	return value.NewTyped(""), r.addMark(table, strings.Join(texts[:fileIndex], ""))
}

func (r *evaluator) listDeclarations(fileName string) ([]rule.Declaration, error) {
	if cached, found := r.lib.declarations.Load(fileName); found {
		return cached.([]rule.Declaration), nil
	}
	file, err := r.lib.ReadSource(fileName)
	if err != nil {
		return nil, err
	}
	list := rule.ListJavaScriptDeclarations
	if path.Ext(fileName) == ".go" {
		list = listGoDeclarations
	} else if list == nil {
		return nil,
			errors.New(`this program cannot read JavaScript; add import _ "rulebook/javascript" to its main package`)
	}
	declarations, err := list(file)
	if err == nil {
		r.lib.declarations.Store(fileName, declarations)
	}
	return declarations, err
}

// selectDeclarations returns the declarations called name, such as a getter and its setter. The enclosing names may be
// omitted if the rest is unique.
func selectDeclarations(all []rule.Declaration, name string) (selected []rule.Declaration, err error) {
	var names, candidates []string
	for _, declaration := range all {
		if names = append(names, declaration.Name); strings.HasSuffix(declaration.Name, "."+name) {
			candidates = append(candidates, declaration.Name)
		}
	}
	if slices.Sort(candidates); !slices.Contains(names, name) {
		switch candidates = slices.Compact(candidates); len(candidates) {
		case 0:
			return nil, fmt.Errorf("declares nothing called %q%s", name, diag.Suggest(name, names))
		case 1:
			name = candidates[0]
		default:
			return nil, fmt.Errorf("declares %q more than once; write one of %s", name, strings.Join(candidates, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(d rule.Declaration) bool { return d.Name != name }), nil
}
