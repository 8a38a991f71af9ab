package project

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

// readModuleKeys reads the keys that apply only to JavaScript rules.
func (r *configReader) readModuleKeys(top *configTable) {
	read := func(key string, target *Reference) {
		var name string
		if !top.readString(key, &name) {
			return
		}
		if r.book.Module.Name == "" {
			top.errorf(key, `%s goes with rules in JavaScript or TypeScript, such as rules = "rules.mjs"`, key)
		}
		*target = Reference{Name: r.resolvePath(name), Pos: top.getPosition(key)}
	}
	read("setup", &r.book.Setup)
	read("labels", &r.book.Labels)
	r.readSettings(top)
}

// readSettings reads [settings]. TOML parses an unquoted key such as system.gritty as a nested table.
func (r *configReader) readSettings(top *configTable) {
	var values map[string]any
	if !readValue(top, "settings", "a table", &values) {
		return
	}
	if r.book.Module.Name == "" {
		top.errorf("settings", `settings goes with rules in JavaScript or TypeScript, such as rules = "rules.mjs"`)
	}
	r.book.Settings = map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if strings.Contains(key, ".") {
			r.book.Settings[key] = values[key]
		} else if namespace, isTable := values[key].(map[string]any); isTable {
			for name, value := range namespace {
				r.book.Settings[key+"."+name] = value
			}
		} else {
			top.errorf("settings/"+key, `the setting %q needs its system's id, as in "system.%[1]s"`, key)
		}
	}
}

// ReadSource reads a source file of the game. name is relative to the book's directory or to the project's root.
func (b *Book) ReadSource(name string) (*source.File, error) {
	path := (&loader{book: b}).resolvePath(name)
	file, diagnostics := b.Root.ReadText(path, diag.Start(path))
	if file == nil {
		return nil, errors.New(diagnostics[0].Message)
	}
	return file, nil
}

// RulesModule returns Module with its setup module and language file.
func (b *Book) RulesModule() rule.Module {
	named := func(r Reference) rule.FileReference { return rule.FileReference{Path: r.Name, Pos: r.Pos} }
	return rule.Module{
		FileReference: named(b.Module), Setup: named(b.Setup), Labels: named(b.Labels), Settings: b.Settings,
	}
}
