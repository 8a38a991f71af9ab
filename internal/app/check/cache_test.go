package check_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/app/workspace"
	"rulebook/internal/testenv"
)

func TestIncrementalCheckEqualsCleanCheckAfterRandomEdits(t *testing.T) {
	t.Parallel()
	games := build.Games{"roads": {"toll": func(legs int) int { return 2 * legs }}}
	const config = "title = 'T'\nrules = 'roads'\n[[document]]\nname = 'book'\nchapters = ['a.md', 'b.md']\n" +
		"[[document]]\nname = 'screen'\nlayout = 'screen'\npanels = 1\nchapters = ['c.md', 'd.md']\n"
	// Each file has these versions, of which the first is published.
	versions := map[string][]string{
		"book.toml":   {config, config + "paper = 'a5'\n"},
		"data/p.toml": {"ferry = 2", "ferry = 3"},
		"t.tmpl":      {`{{ define "t" }}{{ toll 1 }}{{ end }}`, `{{ define "t" }}{{ toll 2 }}{{ end }}`},
		"a.md":        {`Pay {{ template "t" }}.`, `Pay {{ toll data.p.ferry }}.`, "Pay {{"},
		"b.md":        {`{{ explains toll "legs 1..4" }}Tolls double.`, `{{ explains toll "legs 1..5" }}Tolls double.`},
		"c.md":        {`Legs {{ field "Legs" (seq 1 data.p.ferry) }}`, `Legs {{ field "Legs 1..9" }}`, "No field."},
		"d.md":        {"Toll {{ toll sheet.Legs }}", "Toll {{ toll sheet.Legs }}" + strings.Repeat("\n\nMore.", 900)},
	}
	directory, names := t.TempDir(), slices.Sorted(maps.Keys(versions))
	for _, name := range names {
		testenv.WriteFiles(t, directory, map[string]string{name: versions[name][0]})
	}
	compiler, random := workspace.Compiler{Games: games}, rand.New(rand.NewPCG(1, 25))
	outcomes := map[string]bool{}
	for step := range 40 {
		if step%20 == 0 {
			check.Run(build.Builder{Games: games}, []string{directory}, check.Options{Update: true})
		}
		name := names[random.IntN(len(names))]
		testenv.WriteFiles(t, directory, map[string]string{name: versions[name][random.IntN(len(versions[name]))]})
		actual := check.Run(compiler.NewBuilder(nil), []string{directory}, check.Options{}).FormatDiagnostics()
		expected := check.Run(build.Builder{Games: games}, []string{directory}, check.Options{}).FormatDiagnostics()
		if outcomes[expected] = true; actual != expected {
			t.Fatalf("after edit %d, to %s, got:\n%s\nexpected:\n%s", step, name, actual, expected)
		}
	}
	if len(outcomes) < 6 {
		t.Errorf("the edits gave only %d different reports", len(outcomes))
	}
}
