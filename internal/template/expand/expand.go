// Package expand runs a chapter's templates, and records where each byte of
// the result came from.
//
// The language is text/template's, and its parser builds the trees. They are
// run here because text/template's own values carry no origin: a plain int
// that has been through a variable, a field and a formatter must still name
// the rule that made it.
package expand

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"rulebook/internal/diag"
	"rulebook/internal/locale"
	"rulebook/internal/source"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/rule"
)

// Codes of diagnostics.
const (
	// CodeAssert is the code of a failed assert or formula. The chapter's output is still complete.
	CodeAssert = "assert"
	// CodeUnknown is the code of a name that is not a rule, function or template.
	CodeUnknown = "unknown-name"
)

// dataName is the global name of the book's data files.
const dataName = "data"

// Library holds the rules, data and templates that a book's chapters share. It is safe for concurrent use unless
// IsSerial is true.
type Library struct {
	// Locale selects the separators in printed numbers.
	Locale locale.Locale
	// Done, once closed, stops each chapter at its next step.
	Done <-chan struct{}
	// Rules are the game's rules, without the data files.
	Rules *rule.Set
	// ReadSource reads a file that explainsSource names. It may be nil.
	ReadSource func(path string) (*source.File, error)

	rules     map[string]any
	templates templates
	// sideFiles holds the body of each side file, by file name.
	sideFiles templates
	// declarations caches the []rule.Declaration of each file that explainsSource names.
	declarations *sync.Map
	isSerial     bool
}

// Globals returns the rules and the data under the names that templates use. The map must not be modified.
func (lib *Library) Globals() map[string]any { return lib.rules }

// IsSerial reports whether chapters must be expanded one at a time, in order.
func (lib *Library) IsSerial() bool { return lib.isSerial }

// A template is a parsed {{ define }}, or a whole file.
type template struct {
	root *parse.ListNode
	file *source.File
}

type templates map[string]template

// NewLibrary parses the shared templates in files, and returns nil if one has a syntax error. data may be nil. A
// diagnostic about a rule with no known position is reported at fallbackPos.
func NewLibrary(rules *rule.Set, fallbackPos diag.Pos, data rule.Record, files []*source.File) (*Library, diag.List) {
	lib := &Library{
		Rules: rules, rules: map[string]any{}, templates: templates{}, sideFiles: templates{}, isSerial: rules.IsSerial,
		declarations: &sync.Map{},
	}
	var diagnostics diag.List
	for _, name := range slices.Sorted(maps.Keys(rules.Values)) {
		if slices.Contains(keywords, name) {
			pos, found := rules.Definitions[name]
			if !found {
				pos = fallbackPos
			}
			diagnostics.Warnf(pos,
				"the rule %q has the name of a template keyword, so the book cannot use it by that name", name)
		}
		lib.rules[name] = rules.Values[name]
	}
	if _, exists := lib.rules[dataName]; data != nil && !exists {
		lib.rules[dataName] = data
	}
	allParsed := true
	for _, file := range files {
		body, defined, syntaxErrors := parseFile(file)
		if strings.HasSuffix(file.Name, SideFileSuffix) {
			lib.sideFiles[file.Name] = body
		}
		diagnostics.Add(syntaxErrors...)
		allParsed = allParsed && len(syntaxErrors) == 0
		diagnostics.Add(lib.templates.add(defined)...)
	}
	if !allParsed {
		return nil, diagnostics.Sorted()
	}
	for _, t := range lib.templates {
		diagnostics.Add(lib.checkNames(t, nil)...)
	}
	return lib, diagnostics.Sorted()
}

func (ts templates) add(additional templates) (diagnostics diag.List) {
	for name, t := range additional {
		if other, exists := ts[name]; exists {
			diagnostics.Errorf(t.pos(), "the template %q is already defined at %s", name, other.pos())
		} else {
			ts[name] = t
		}
	}
	return diagnostics
}

func (t template) pos() diag.Pos { return t.file.Pos(findActionStart(t.file.Text, int(t.root.Pos))) }

// Expand executes the chapter in file. It continues after a failed action, so that all errors are reported. The result
// is nil if the chapter has a syntax error.
func (lib *Library) Expand(file *source.File) (*source.Expanded, diag.List) {
	sideFile := lib.findSideFile(file)
	body, localTemplates, diagnostics := parseFile(file, sideFile.listVariables()...)
	if len(diagnostics) > 0 {
		return nil, diagnostics
	}
	diagnostics.Add(lib.checkNames(sideFile, localTemplates)...)
	diagnostics.Add(lib.checkNames(body, localTemplates)...)
	for _, t := range localTemplates {
		diagnostics.Add(lib.checkNames(t, localTemplates)...)
	}
	r := &executor{evaluator: &evaluator{lib: lib, localTemplates: localTemplates, diagnostics: diagnostics}}
	return r.executeChapter(sideFile, body), r.diagnostics.Sorted()
}

// findBuiltin returns the built-in function called name, or nil. A rule shadows it, so that adding a built-in breaks no
// book.
func (lib *Library) findBuiltin(name string) *funcs.Func {
	if _, isRule := lib.rules[name]; isRule {
		return nil
	}
	return funcs.GetFuncsByName()[name]
}

// findTemplate returns the template called name. One in localTemplates shadows a shared one.
func (lib *Library) findTemplate(name string, localTemplates templates) (template, bool) {
	if t, ok := localTemplates[name]; ok {
		return t, true
	}
	t, ok := lib.templates[name]
	return t, ok
}

// checkNames reports each unknown function and template in t, including those in branches that are not executed.
func (lib *Library) checkNames(t template, localTemplates templates) (diagnostics diag.List) {
	walkNodes(t.root, func(node parse.Node) {
		if len(diagnostics) >= maxErrors {
			return
		}
		switch n := node.(type) {
		case *parse.IdentifierNode:
			if _, isRule := lib.rules[n.Ident]; !isRule && funcs.GetFuncsByName()[n.Ident] == nil {
				diagnostics.Errorf(t.file.Pos(int(n.Pos)), "there is no rule or function named %q%s", n.Ident,
					lib.suggestName(n.Ident))
			}
		case *parse.TemplateNode:
			if _, ok := lib.findTemplate(n.Name, localTemplates); !ok {
				found := slices.AppendSeq(slices.Collect(maps.Keys(localTemplates)), maps.Keys(lib.templates))
				diagnostics.Errorf(t.file.Pos(int(n.Pos)), "there is no template named %q%s", n.Name,
					diag.Suggest(n.Name, found))
			}
		}
	})
	for i := range diagnostics {
		diagnostics[i].Code = CodeUnknown
	}
	return diagnostics
}

func (lib *Library) suggestName(name string) string {
	suggestion := diag.Suggest(name,
		slices.AppendSeq(slices.Collect(maps.Keys(lib.rules)), maps.Keys(funcs.GetFuncsByName())))
	switch {
	case name == "for", name == "each", name == "in":
		return "; a loop is {{ range LIST }}…{{ end }}"
	case name == "elif", name == "elseif", name == "elsif":
		return "; write else if"
	case name == dataName:
		return "; this book has no files in a data directory"
	case suggestion == "" && len(lib.rules) == 0:
		return "; book.toml names no rules"
	}
	return suggestion
}

func walkNodes(node parse.Node, visit func(parse.Node)) {
	visit(node)
	var children []parse.Node
	branch := func(b *parse.BranchNode) { children = append(children, b.Pipe, b.List, b.ElseList) }
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			children = n.Nodes
		}
	case *parse.PipeNode:
		for i := 0; n != nil && i < len(n.Decl); i++ {
			children = append(children, n.Decl[i])
		}
		for i := 0; n != nil && i < len(n.Cmds); i++ {
			children = append(children, n.Cmds[i].Args...)
		}
	case *parse.ActionNode:
		children = append(children, n.Pipe)
	case *parse.TemplateNode:
		children = append(children, n.Pipe)
	case *parse.ChainNode:
		children = append(children, n.Node)
	case *parse.IfNode:
		branch(&n.BranchNode)
	case *parse.RangeNode:
		branch(&n.BranchNode)
	case *parse.WithNode:
		branch(&n.BranchNode)
	}
	for _, child := range children {
		walkNodes(child, visit)
	}
}
