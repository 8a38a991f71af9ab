package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/errata"
	"rulebook/internal/diag"
	"rulebook/internal/testenv"
)

const (
	goldenText   = "golden/game/screen.md"
	goldenLedger = "golden/game/screen.figures"
	goldenTables = "golden/game/screen.tables"
)

// A fixture is a book of one chapter, s.md, with Go rules that a test can replace.
type fixture struct {
	*testing.T
	dir   string
	rules map[string]any
}

func newFixture(t *testing.T, chapter string, rules map[string]any) fixture {
	f := fixture{t, filepath.Join(t.TempDir(), "game"), rules}
	testenv.WriteFiles(t, f.dir, map[string]string{
		"book.toml": "title = \"T\"\nrules = \"game\"\n[[document]]\nname = \"screen\"\nlayout = \"screen\"\n",
		"s.md":      chapter,
	})
	return f
}

func newAcceptedFixture(t *testing.T, chapter string, rules map[string]any) fixture {
	t.Helper()
	f := newFixture(t, chapter, rules)
	f.accept()
	return f
}

func (f fixture) newBuilder() build.Builder {
	return build.Builder{Games: build.Games{"game": f.rules}, KeepsCheckData: true}
}

func (f fixture) runCheck(options Options) *Report {
	options.SkipLayout = true
	return Run(f.newBuilder(), []string{f.dir}, options)
}

func (f fixture) accept(confirm ...string) {
	f.Helper()
	if report := f.runCheck(Options{Update: true, Confirm: confirm}); !report.OK() {
		f.Fatal(report.FormatDiagnostics())
	}
}

func (f fixture) readFile(name string) string {
	f.Helper()
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return string(data)
}

func (f fixture) replaceText(name, before, after string) {
	f.Helper()
	text := f.readFile(name)
	if !strings.Contains(text, before) {
		f.Fatalf("%s does not contain %q:\n%s", name, before, text)
	}
	testenv.WriteFiles(f.T, f.dir, map[string]string{name: strings.ReplaceAll(text, before, after)})
}

// expectCode checks the book, and requires an error with the given code or, for "", a pass.
func (f fixture) expectCode(code string) *Report {
	f.Helper()
	report := f.runCheck(Options{})
	hasCode := func(d diag.Diagnostic) bool { return d.Code == code && d.Severity == diag.Error }
	if report.OK() != (code == "") || code != "" && !slices.ContainsFunc(report.Diagnostics, hasCode) {
		f.Errorf("expected %q, got:\n%s", code, report.FormatDiagnostics())
	}
	return report
}

// expectOnly is expectCode for a report that must have exactly one diagnostic, containing text.
func (f fixture) expectOnly(code, text string) *Report {
	f.Helper()
	report := f.expectCode(code)
	if len(report.Diagnostics) != 1 || !strings.Contains(report.Diagnostics.String(), text) {
		f.Errorf("expected only %q, got:\n%s", text, report.Diagnostics)
	}
	return report
}

func (f fixture) expectOutput(report *Report, expected string) {
	f.Helper()
	if !strings.Contains(report.FormatDiagnostics(), expected) {
		f.Errorf("expected %q in:\n%s", expected, report.FormatDiagnostics())
	}
}

// copyGoldens returns a directory with the goldens as they are now.
func (f fixture) copyGoldens() string {
	f.Helper()
	directory := f.TempDir()
	if err := os.CopyFS(directory, os.DirFS(filepath.Join(f.dir, "golden"))); err != nil {
		f.Fatal(err)
	}
	return directory
}

func (f fixture) writeErrata(oldDirectory string) string {
	f.Helper()
	book, _ := f.newBuilder().Compile(f.dir)
	old, err := errata.Load(oldDirectory, book.Plan, true)
	if err != nil {
		f.Fatal(err)
	}
	return errata.Write(book, old, errata.FindUnconfirmed(book, old))
}
