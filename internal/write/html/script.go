package html

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/templates/theme"
)

// scriptInfo describes the top level of one script.
type scriptInfo struct {
	imports  []*js.ImportStmt
	declared []string
	// undeclared are the names that it uses and does not declare.
	undeclared []string
	// moduleStatementCount is 0 for a classic script.
	moduleStatementCount int
}

func parseScript(text string) (scriptInfo, error) {
	var info scriptInfo
	tree, err := js.Parse(parse.NewInputString(text), js.Options{})
	if err != nil {
		return info, err
	}
	for _, statement := range tree.List {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			info.imports = append(info.imports, statement)
			info.moduleStatementCount++
		case *js.ExportStmt:
			info.moduleStatementCount++
		}
	}
	for _, variable := range tree.Declared {
		info.declared = append(info.declared, string(variable.Data))
	}
	for _, variable := range tree.Undeclared {
		info.undeclared = append(info.undeclared, string(variable.Data))
	}
	return info, nil
}

// checkScript reports a syntax error in file, or module syntax that theme.StripModuleSyntax does not support.
func checkScript(file *source.File) diag.List {
	info, err := parseScript(file.Text)
	if syntaxError, ok := errors.AsType[*parse.Error](err); ok {
		pos := diag.Pos{File: file.Name, Line: int32(syntaxError.Line), Col: int32(syntaxError.Column)}
		return diag.List{diag.Errorf(pos, "%s", syntaxError.Message)}
	}
	if err != nil {
		return diag.List{diag.From(diag.Start(file.Name), err)}
	}
	_, supportedCount := theme.StripModuleSyntax([]byte(file.Text))
	if info.moduleStatementCount > 0 && info.moduleStatementCount != supportedCount {
		return diag.List{diag.Errorf(diag.Start(file.Name), "a theme's module supports only "+
			`'import { name } from "./file.js"' and 'export' before a declaration, each at the start of a line`)}
	}
	return nil
}

// linkScripts sets s.aliases. It reports each import or removed function that no bundled module declares, and each
// top-level name that two of them declare. It is needed only when the project replaces or adds a script.
func (s *siteTheme) linkScripts() (diagnostics diag.List) {
	s.aliases = map[string]string{}
	scripts := slices.Concat(theme.Scripts, s.listAddedFiles(".js"))
	infos, declaringScript := map[string]scriptInfo{}, map[string]string{}
	position := func(name string) diag.Pos { return diag.Start(path.Join(s.directory, name)) }
	for _, name := range scripts {
		infos[name], _ = parseScript(string(s.files[name])) // checkScript has reported any syntax error.
	}
	for _, name := range theme.Scripts {
		for _, identifier := range infos[name].declared {
			if other := declaringScript[identifier]; other != "" {
				if !slices.Contains(s.userScripts, name) {
					name, other = other, name
				}
				diagnostics.Errorf(position(name), "%s is also declared by the theme's %s", identifier, other)
				return diagnostics
			}
			declaringScript[identifier] = name
		}
	}
	// A replacement that was copied from a release declares the released names.
	for _, released := range slices.Sorted(maps.Keys(theme.RenamedFunctions)) {
		current := theme.RenamedFunctions[released]
		if declaringScript[released] != "" && declaringScript[current] == "" {
			s.aliases[current], declaringScript[current] = released, declaringScript[released]
		}
	}
	for _, name := range scripts {
		for _, identifier := range infos[name].undeclared {
			if declaringScript[identifier] != "" {
				continue
			}
			if current := theme.RenamedFunctions[identifier]; declaringScript[current] != "" {
				s.aliases[identifier] = current
			} else if current != "" || slices.Contains(theme.RemovedFunctions, identifier) {
				diagnostics.Errorf(position(name), "the theme no longer has the function %s; see CHANGELOG.md",
					identifier)
			}
		}
		for _, statement := range infos[name].imports {
			module := path.Clean(strings.Trim(string(statement.Module), `"'`))
			for _, imported := range statement.List {
				switch identifier := string(imported.Binding); {
				case identifier == "" || declaringScript[identifier] != "":
				case slices.Contains(s.userScripts, name):
					diagnostics.Errorf(position(name), "no built-in module declares the import %s", identifier)
				default:
					diagnostics.Errorf(position(module), "this file must declare %s, which the theme's %s imports; "+
						"copy the built-in %s again", identifier, name, module)
				}
			}
		}
	}
	return diagnostics
}

// bundleScripts concatenates the modules into one classic script. Each added script is wrapped in a function, so that
// it can use the theme's names and also declare its own.
func (s *siteTheme) bundleScripts() []byte {
	bundle := bytes.NewBufferString("(() => {\n\"use strict\";\n")
	for _, alias := range slices.Sorted(maps.Keys(s.aliases)) {
		fmt.Fprintf(bundle, "const %s = (...args) => %s(...args);\n", alias, s.aliases[alias])
	}
	add := func(prefix, name, suffix string) {
		script := s.files[name]
		isModule := true
		if slices.Contains(s.userScripts, name) {
			info, _ := parseScript(string(script)) // checkScript has reported any syntax error.
			isModule = info.moduleStatementCount > 0
		}
		if isModule {
			script, _ = theme.StripModuleSyntax(script)
		}
		bundle.WriteString(prefix)
		bundle.Write(script)
		bundle.WriteString(suffix)
	}
	for _, name := range theme.Scripts {
		add("", name, "\n;\n")
	}
	for _, name := range s.listAddedFiles(".js") {
		add("(() => {\n", name, "\n})();\n")
	}
	bundle.WriteString("})();\n")
	return bundle.Bytes()
}
