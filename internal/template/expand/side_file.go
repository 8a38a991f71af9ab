package expand

import (
	"path"
	"reflect"
	"strings"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/value"
)

// SideFileSuffix replaces a chapter's extension in the name of its side file. The side file runs before the chapter,
// prints nothing, and shares its top-level variables with the chapter.
const SideFileSuffix = ".marks.tmpl"

// findSideFile returns the side file of chapter. Its root is nil if there is none.
func (lib *Library) findSideFile(chapter *source.File) template {
	return lib.sideFiles[strings.TrimSuffix(chapter.Name, path.Ext(chapter.Name))+SideFileSuffix]
}

// listVariables returns the names of the variables that t declares at its top level.
func (t template) listVariables() (names []string) {
	if t.root == nil {
		return nil
	}
	for _, node := range t.root.Nodes {
		if action, isAction := node.(*parse.ActionNode); isAction && !action.Pipe.IsAssign {
			for _, declared := range action.Pipe.Decl {
				names = append(names, declared.Ident[0])
			}
		}
	}
	return names
}

// parseWithVariables parses text with variables already declared. The parser has no option for that, so it is given
// a prefix that declares them, which is then removed from the trees.
func parseWithVariables(text string, variables []string) (body *parse.Tree, trees map[string]*parse.Tree, err error) {
	var prefix strings.Builder
	for _, name := range variables {
		prefix.WriteString("{{" + name + " := 0}}")
	}
	body, trees = parse.New(bodyName), map[string]*parse.Tree{}
	body.Mode = parse.SkipFuncCheck
	if _, err := body.Parse(prefix.String()+text, "", "", trees); err != nil || variables == nil {
		return body, trees, err
	}
	body.Root.Nodes, body.Root.Pos = body.Root.Nodes[len(variables):], parse.Pos(prefix.Len())
	shift := func(node parse.Node) {
		if fields := reflect.ValueOf(node).Elem(); fields.IsValid() {
			position := fields.FieldByName("Pos")
			position.SetInt(position.Int() - int64(prefix.Len()))
		}
	}
	for _, tree := range trees {
		walkNodes(tree.Root, shift)
	}
	return body, trees, nil
}

// runSideFile runs sideFile and leaves its variables in scope.
func (r *executor) runSideFile(sideFile template) error {
	r.file, r.inSideFile = sideFile.file, true
	defer func() { r.inSideFile = false }()
	return r.executeList(sideFile.root, value.Value{})
}

// rejectSideFileOutput reports text that a side file would print, unless it is white space.
func (r *executor) rejectSideFileOutput(node parse.Node, text string, offset int) error {
	visible := strings.TrimSpace(text)
	if visible == "" {
		return nil
	}
	if node.Type() == parse.NodeText {
		offset += strings.Index(text, visible)
	}
	r.diagnostics.Add(diag.Errorf(r.file.Pos(offset), "a side file cannot print; move this to the chapter, "+
		"assign it to a variable, or write a comment as {{/* … */}}"))
	return errStop
}
