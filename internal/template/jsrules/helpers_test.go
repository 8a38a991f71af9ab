package jsrules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"rulebook/internal/diag"
	"rulebook/internal/project/data"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
)

// writeProject writes module as rules.mjs, and any txtar files after it, to a new working directory.
func writeProject(tb testing.TB, module string) *source.Root {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "game")
	archive := txtar.Parse([]byte("-- rules.mjs --\n" + module))
	for _, file := range archive.Files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	tb.Chdir(dir)
	root, err := source.OpenRoot(".")
	if err != nil {
		tb.Fatal(err)
	}
	return root
}

var plainModule = rule.Module{FileReference: rule.FileReference{Path: "rules.mjs", Pos: diag.Start("book.toml")}}

// expandTemplate returns what a template prints with the project's rules and data,
// or else the diagnostics.
func expandTemplate(root *source.Root, template string) string {
	return expandWithModule(root, plainModule, template)
}

func expandWithModule(root *source.Root, module rule.Module, template string) string {
	fallbackPos := diag.Start("book.toml")
	if _, err := os.Stat("setup.mjs"); err == nil {
		module.Setup.Path = "setup.mjs"
	}
	if _, err := os.Stat("lang/en.json"); err == nil {
		module.Labels.Path = "lang/en.json"
	}
	rules, diagnostics := Load(root, module)
	if rules == nil {
		return diagnostics.String()
	}
	records, _ := data.Load(root, "en", "data")
	library, additional := expand.NewLibrary(rules, fallbackPos, records, nil)
	expanded, last := library.Expand(&source.File{Name: "a.md", Text: template})
	if diagnostics = append(append(diagnostics, additional...), last...); len(diagnostics) > 0 {
		return diagnostics.String()
	}
	return strings.TrimSpace(source.Unmask(expanded.Markdown))
}

type testCase struct{ name, module, template, expected string }

func (e testCase) run(t *testing.T, matches func(actual, expected string) bool) {
	t.Run(e.name, func(t *testing.T) {
		if actual := expandTemplate(writeProject(t, e.module), e.template); !matches(actual, e.expected) {
			t.Errorf("\n got %s\nexpected %s", actual, e.expected)
		}
	})
}
