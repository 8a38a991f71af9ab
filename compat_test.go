package rulebook_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/goitalic"
	"golang.org/x/image/font/gofont/goregular"

	"rulebook"
	"rulebook/internal/testenv"
	_ "rulebook/javascript"
)

// Each release has a directory of what it wrote: see testdata/compat/README.md.
const firstRelease, secondRelease = "f5853f9", "1ee9104"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

func readRecorded(t *testing.T, release, name string) string {
	t.Helper()
	return readFile(t, testenv.GetRoot(t), "testdata/compat", release, "recorded", name)
}

// enterFrozenProject copies a release's project to a temporary directory, and changes to that directory.
func enterFrozenProject(t *testing.T, release, name string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(testenv.GetRoot(t), "testdata/compat", release, "projects", name))))
	if name == "every-key" {
		testenv.WriteFiles(t, filepath.Join(dir, "fonts"), map[string]string{
			"regular.ttf": string(goregular.TTF), "bold.ttf": string(gobold.TTF),
			"italic.ttf": string(goitalic.TTF), "bold-italic.ttf": string(gobolditalic.TTF),
		})
	}
	t.Chdir(dir)
}

// runCommand runs rulebook, and returns its standard output.
func runCommand(t *testing.T, expectedCode int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := rulebook.Run(t.Context(), args, &stdout, &stderr); code != expectedCode {
		t.Fatalf("rulebook %s: exit %d, want %d\n%s%s", args, code, expectedCode, &stderr, &stdout)
	}
	return stdout.String()
}

func replaceInFile(t *testing.T, path, before, after string) {
	t.Helper()
	text := readFile(t, path)
	if !strings.Contains(text, before) {
		t.Fatalf("%s does not hold %q", path, before)
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(text, before, after, 1)), 0o666))
}

// freeFields are the JSON fields whose text may change between releases.
var freeFields = []string{"section", "row", "column", "call", "message", "diff"}

// changedFields are those whose values CHANGELOG.md says have changed since the first release: the stamp has another
// hash, and figures that are words are counted.
var changedFields = []string{"fingerprint", "passed", "total"}

// isGroupedCode reports whether a recorded diagnostic may now be part of the one before it.
func isGroupedCode(code string) bool {
	return strings.HasPrefix(code, "figure-") || code == "golden-differs"
}

// expectRecordedJSON requires that the JSON in text has every value of the first release's recorded file name.
func expectRecordedJSON(t *testing.T, name, text string) {
	t.Helper()
	var expected, actual any
	must(t, json.Unmarshal([]byte(readRecorded(t, firstRelease, name)), &expected))
	must(t, json.Unmarshal([]byte(text), &actual))
	if difference := findMissingValue(actual, expected, ""); difference != "" {
		t.Errorf("%s%s", name, difference)
	}
}

// findMissingValue describes the first part of expected that actual lacks, or returns "". Objects may gain fields, and
// the diagnostics and numbers may gain elements.
func findMissingValue(actual, expected any, field string) string {
	if reflect.TypeOf(actual) != reflect.TypeOf(expected) {
		return fmt.Sprintf(" is %#v, want %#v", actual, expected)
	}
	switch expected := expected.(type) {
	case map[string]any:
		for key, value := range expected {
			current, present := actual.(map[string]any)[key]
			if !present {
				return "." + key + " is gone"
			}
			if difference := findMissingValue(current, value, key); difference != "" {
				return "." + key + difference
			}
		}
	case []any:
		actual := actual.([]any)
		isSubset := field == "diagnostics" || field == "numbers"
		if !isSubset && len(actual) != len(expected) {
			return fmt.Sprintf(" has %d entries, want %d", len(actual), len(expected))
		}
		for i, value := range expected {
			if isSubset {
				if code, _ := value.(map[string]any)["code"].(string); i > 0 && isGroupedCode(code) {
					continue
				}
				if !slices.ContainsFunc(actual, func(current any) bool {
					return findMissingValue(current, value, "") == ""
				}) {
					return fmt.Sprintf(" lacks %v", value)
				}
			} else if difference := findMissingValue(actual[i], value, ""); difference != "" {
				return fmt.Sprintf("[%d]%s", i, difference)
			}
		}
	default:
		if actual != expected && !slices.Contains(freeFields, field) && !slices.Contains(changedFields, field) {
			return fmt.Sprintf(" is %#v, want %#v", actual, expected)
		}
	}
	return ""
}

func TestCompatProjectsCheckBuildAndMigrate(t *testing.T) {
	for _, name := range []string{"starter-js", "every-key", "dialect", "languages", "own-theme", "plain"} {
		t.Run(name, func(t *testing.T) {
			enterFrozenProject(t, firstRelease, name)
			expectRecordedJSON(t, name+".json",
				runCommand(t, 0, "check", "--json", "--list", "computed,given,literal,typed"))

			out := t.TempDir()
			runCommand(t, 0, "build", "--out", out, "--format", "md,html,pdf,epub,foundry")
			for path := range strings.Lines(readRecorded(t, firstRelease, name+".files")) {
				if readFile(t, out, strings.TrimSpace(path)) == "" {
					t.Errorf("%s is empty", path)
				}
			}

			if output := runCommand(t, 0, "migrate"); strings.HasPrefix(output, "migrated") == (name == "plain") {
				t.Errorf("migrate printed %q", output)
			}
			if report := runCommand(t, 0, "check", "--json"); strings.Contains(report, "golden-outdated") {
				t.Errorf("the goldens are still outdated: %s", report)
			}
		})
	}
}

func TestCompatFormat2ProjectsCheckBuildAndMigrate(t *testing.T) {
	for _, name := range []string{"starter-js", "behavior"} {
		t.Run(name, func(t *testing.T) {
			enterFrozenProject(t, secondRelease, name)
			expected := readRecorded(t, secondRelease, name+".json")
			actual := runCommand(t, 0, "check", "--json", "--list", "computed,given,literal,typed")
			var expectedReport, actualReport map[string]any
			must(t, json.Unmarshal([]byte(expected), &expectedReport))
			must(t, json.Unmarshal([]byte(actual), &actualReport))
			if difference := findMissingValue(actualReport, expectedReport, ""); difference != "" {
				t.Errorf("check --json%s", difference)
			}
			if actualReport["passed"] != expectedReport["passed"] || actualReport["total"] != expectedReport["total"] {
				t.Errorf("got %v of %v figures", actualReport["passed"], actualReport["total"])
			}
			out := t.TempDir()
			runCommand(t, 0, "build", "--out", out, "--format", "md,html,pdf,epub,foundry")
			for path := range strings.Lines(readRecorded(t, secondRelease, name+".files")) {
				if readFile(t, out, strings.TrimSpace(path)) == "" {
					t.Errorf("%s is empty", path)
				}
			}
			must(t, os.CopyFS("../old", os.DirFS("golden")))
			runCommand(t, 0, "migrate")
			if report := runCommand(t, 0, "check", "--json"); strings.Contains(report, "golden-outdated") {
				t.Errorf("the goldens are still outdated: %s", report)
			}
			if errata := runCommand(t, 0, "errata", "../old"); strings.Contains(errata, "\n- ") {
				t.Errorf("nothing changed, but the errata say:\n%s", errata)
			}
		})
	}
}

func TestCompatFormat2GoldensStillCatchChanges(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, code string
		updateExitCode      int
	}{
		"a number":        {"modifier: -30", "modifier: -40", "figure-changed", 0},
		"a word":          {`"Deadly"`, `"Grim"`, "figure-changed", 0},
		"a new row":       {"depths = [", `depths = [{ name: "Pool", modifier: 5, risk: "Easy" },`, "figure-added", 0},
		"a packed table":  {"skill - roll", "skill - roll + (roll == 17)", "explanation-stale", 1},
		"a hashed result": {"skill < 50", "skill < 45", "behaviour-changed", 0}, //nolint:misspell // It is released.
	} {
		t.Run(name, func(t *testing.T) {
			enterFrozenProject(t, secondRelease, "behavior")
			replaceInFile(t, "rules.mjs", c.before, c.after)
			if report := runCommand(t, 1, "check", "--json"); !strings.Contains(report, `"code": "`+c.code) {
				t.Errorf("expected %s in %s", c.code, report)
			}
			runCommand(t, c.updateExitCode, "check", "--update")
			runCommand(t, c.updateExitCode, "check")
		})
	}
}

func TestCompatLegacyEncodingsOpenAfterMigration(t *testing.T) {
	enterFrozenProject(t, firstRelease, "data-files")
	original := readFile(t, "data/western.csv")
	runCommand(t, 1, "check")
	runCommand(t, 1, "migrate", "--encoding", "windows-1252") // One file is in UTF-16.
	runCommand(t, 0, "migrate", "--encoding", "utf-16le")
	var expected, actual map[string]any
	must(t, json.Unmarshal([]byte(readRecorded(t, firstRelease, "data-files.json")), &expected))
	must(t,
		json.Unmarshal([]byte(runCommand(t, 0, "check", "--json", "--list", "computed,given,literal,typed")), &actual))
	if difference := findMissingValue(actual["documents"], expected["documents"], ""); difference != "" {
		t.Errorf("documents%s", difference)
	}
	if readFile(t, "data/western.csv.windows-1252.orig") != original {
		t.Error("the original was not kept")
	}
}

func TestCompatMigrationAcceptsNoChange(t *testing.T) {
	enterFrozenProject(t, firstRelease, "dialect")
	ledger := readFile(t, "golden/dialect/rulebook.figures")
	replaceInFile(t, "rules.mjs", "oil * 3", "oil * 4")
	if runCommand(t, 1, "migrate"); readFile(t, "golden/dialect/rulebook.figures") != ledger {
		t.Error("a stale book's ledger was rewritten")
	}
}

func TestCompatGoldensStillCatchChanges(t *testing.T) {
	const golden = "golden/dialect/rulebook"
	for name, edit := range map[string][3]string{
		"a rule":             {"rules.mjs", "oil * 3", "oil * 4"},
		"a word from a rule": {"rules.mjs", `"bright"`, `"merry"`},
		"the ledger":         {golden + ".figures", "1,250,000", "1,250,001"},
	} {
		t.Run(name, func(t *testing.T) {
			enterFrozenProject(t, firstRelease, "dialect")
			replaceInFile(t, edit[0], edit[1], edit[2])
			runCommand(t, 1, "check")
		})
	}
}

func TestCompatJSON(t *testing.T) {
	expectRecordedJSON(t, "odds.json", runCommand(t, 0, "odds", "2d4", "--json"))
	enterFrozenProject(t, firstRelease, "dialect")
	replaceInFile(t, "rules.mjs", "fall = -30", "fall = -40")
	expectRecordedJSON(t, "dialect-stale.json", runCommand(t, 1, "check", "--json"))
}

func TestCompatErrataFromOldGoldens(t *testing.T) {
	enterFrozenProject(t, firstRelease, "dialect")
	must(t, os.CopyFS("../old", os.DirFS("golden")))
	runCommand(t, 0, "check", "--update")
	if errata := runCommand(t, 0, "errata", "../old"); strings.Contains(errata, "\n- ") {
		t.Errorf("nothing changed, but the errata say:\n%s", errata)
	}
	replaceInFile(t, "rules.mjs", "fall = -30", "fall = -40")
	if errata := runCommand(t, 0, "errata", "../old"); !strings.Contains(errata, "was −30, now −40") {
		t.Errorf("the errata say:\n%s", errata)
	}
}

func TestCompatGoStarter(t *testing.T) {
	testenv.MarkIntegration(t)
	for _, release := range []string{firstRelease, secondRelease} {
		t.Run(release, func(t *testing.T) { runGoStarter(t, release) })
	}
}

func runGoStarter(t *testing.T, release string) {
	goTool, root := testenv.RequireProgram(t, "go"), testenv.GetRoot(t)
	enterFrozenProject(t, release, "starter-go")
	// The checksums and -mod=mod replace go mod tidy, which would also download the dependencies of every library's
	// tests.
	must(t, os.WriteFile("go.sum", []byte(readFile(t, "go.sum")+readFile(t, root, "go.sum")), 0o666))
	t.Setenv("GOWORK", "off")
	for _, args := range [][]string{
		{"mod", "edit", "-replace", "rulebook=" + root},
		{"run", "-mod=mod", ".", "build"},
		{"test", "-mod=mod", "."},
	} {
		if output, err := exec.Command(goTool, args...).CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args, err, output)
		}
	}
}

func TestCompatTranslationsHaveNoErrata(t *testing.T) {
	enterFrozenProject(t, firstRelease, "translated")
	runCommand(t, 0, "check")
	if errata := runCommand(t, 0, "errata", "golden"); strings.Contains(errata, "\n- ") {
		t.Errorf("nothing changed, but the errata say:\n%s", errata)
	}
	replaceInFile(t, "rules.mjs", "n / 2", "n / 4")
	runCommand(t, 1, "check")
	if errata := runCommand(t, 0, "errata", "golden"); !strings.Contains(errata, "bisher 2.5, jetzt 1,25") {
		t.Errorf("the errata say:\n%s", errata)
	}
}
