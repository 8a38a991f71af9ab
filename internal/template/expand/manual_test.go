package expand

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/source"
	"rulebook/internal/template/funcs"
	"rulebook/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

func TestExamples(t *testing.T) {
	for name, f := range funcs.GetFuncsByName() {
		actual, diagnostics := expandText(t, f.Example)
		if f.ReturnsField {
			actual.Markdown = strings.ReplaceAll(actual.Markdown, fieldPlaceholder, "____")
		}
		switch {
		case len(diagnostics) > 0:
			t.Errorf("%s: %v", name, diagnostics)
		case source.Unmask(actual.Markdown) != f.Output:
			t.Errorf("%s prints %q, want %q", f.Example, source.Unmask(actual.Markdown), f.Output)
		case !strings.Contains(f.Example, name):
			t.Errorf("the example of %s does not use it", name)
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	var b strings.Builder
	b.WriteString("# Template functions\n\n<!-- Generated from internal/template/funcs by: go test " +
		"./internal/template/expand -run Manual -update -->\n\n" +
		"Every template can call these, beside the game's own rules. A test runs each example.\n" +
		"[Templates](templates.md) explains the language.\n")
	cell := strings.NewReplacer("|", `\|`, "\n\n", "`<br>`", "\n", "`<br>`")
	for _, group := range funcs.ListGroups() {
		fmt.Fprintf(&b, "\n## %s\n\n| Function | What it gives | Example | Prints |\n|---|---|---|---|\n", group.Title)
		for _, f := range group.Funcs {
			fmt.Fprintf(&b, "| `%s` | %s | `%s` | `%s` |\n", f.Usage, f.Doc, cell.Replace(f.Example),
				cell.Replace(strings.TrimSpace(f.Output)))
		}
	}
	path := filepath.Join(testenv.GetRoot(t), "docs", "functions.md")
	if *update {
		if err := os.WriteFile(path, []byte(b.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if actual, err := os.ReadFile(path); err != nil || source.Clean(string(actual)) != b.String() {
		t.Errorf("docs/functions.md is out of date (%v); run this test with -update", err)
	}
}
