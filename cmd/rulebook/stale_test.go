package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

func TestTheBooksUseEveryRule(t *testing.T) {
	t.Parallel()
	stdout, stderr, code := runArgs(t, "check", testenv.GetRoot(t), "--list", "unused")
	if code != 0 || strings.Contains(stdout, "unused") || !strings.Contains(stdout, "total:") {
		t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
	}
}

// A ruleChange replaces the expression original, which follows prefix in a file of rules/custodians.
type ruleChange struct{ file, prefix, original, changed string }

// compileWithChanges returns a function that runs the program with the change to changedFile, or with none for "".
// One executable holds all of changes, and an environment variable selects one.
func compileWithChanges(t *testing.T, changes []ruleChange) func(changedFile string, args ...string) (string, int) {
	root, directory := testenv.GetRoot(t), t.TempDir()
	files := map[string]string{"select.go": `package custodians; import "os"
		func selectValue[T any](file string, changed, original T) T {
			if os.Getenv("CHANGED_FILE") == file { return changed }
			return original
		}`}
	for _, c := range changes {
		text := readFile(t, root, "rules", "custodians", c.file)
		if count := strings.Count(text, c.prefix+c.original); count != 1 {
			t.Fatalf("%s contains %s %d times, expected once", c.file, c.original, count)
		}
		switched := fmt.Sprintf("selectValue(%q, %s, %s)", c.file, c.changed, c.original)
		files[c.file] = strings.Replace(text, c.prefix+c.original, c.prefix+switched, 1)
	}
	replacements := map[string]string{}
	for name := range files {
		replacements[filepath.Join(root, "rules", "custodians", name)] = filepath.Join(directory, name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replacements})
	must(t, err)
	files["overlay.json"] = string(overlay)
	testenv.WriteFiles(t, directory, files)
	executable := testenv.BuildProgram(t, root, "-overlay", filepath.Join(directory, "overlay.json"), "./cmd/rulebook")
	return func(changedFile string, args ...string) (string, int) {
		command := exec.CommandContext(t.Context(), executable, args...)
		command.Dir, command.Env = root, append(command.Environ(), "CHANGED_FILE="+changedFile)
		output, _ := command.CombinedOutput() // The exit code is -1 if it did not run.
		return string(output), command.ProcessState.ExitCode()
	}
}

func TestChangedGoRules(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Parallel()
	// None of these changes alters a printed number, and each contradicts a sentence.
	contradictions := []struct {
		ruleChange
		chapter, sentence string
	}{
		{ruleChange{"reaction.go", "", "cmp.Compare(b.DEX, a.DEX)", "cmp.Compare(a.DEX, b.DEX)"},
			"05-fighting.md", "In a tie the higher DEX goes first"},
		{ruleChange{"wound.go", "", "skill == Medicine", "false"},
			"07-getting-hurt.md", "A Medicine roll at any difficulty stops either kind"},
		{ruleChange{"case.go", "", "roll > rating", "roll < rating"}, "10-a-case.md", "Roll over its rating"},
		{ruleChange{"damage.go", "", "blow >= hp.MajorWoundThreshold()", "blow > hp.MajorWoundThreshold()"},
			"07-getting-hurt.md", "One blow that does that much or more"},
		{ruleChange{"chance.go", "", "sumIntegers(modifiers)", "SumCircumstances(modifiers...)"},
			"01-basics.md", "There is no cap on these"},
	}
	changes := []ruleChange{{"shooting.go", `"Long", ToHit: `, "-30", "-37"}}
	for _, c := range contradictions {
		changes = append(changes, c.ruleChange)
	}
	runProgram := compileWithChanges(t, changes)
	if output, code := runProgram("", "check", "content/custodians"); code != 0 {
		t.Fatalf("with no change, exit code %d\n%s", code, output)
	}

	t.Run("a change is traced to its sentence", func(t *testing.T) {
		for _, c := range contradictions {
			output, code := runProgram(c.file, "check", "content/custodians")
			expected := regexp.MustCompile(regexp.QuoteMeta(c.chapter) + `:.* was .*, now .*“` + c.sentence)
			if code != 1 || !expected.MatchString(output) {
				t.Errorf("%s: exit code %d, expected 1 and “%s”\n%s", c.file, code, c.sentence, output)
			}
		}
	})

	t.Run("one constant changes every format", func(t *testing.T) {
		outputDirectory := t.TempDir()
		if output, code := runProgram("shooting.go", "build", "content/custodians", "--out",
			outputDirectory); code != 0 {
			t.Fatalf("exit code %d\n%s", code, output)
		}
		before, after := buildBook(t, getCustodiansDirectory(t), "md,html,pdf"),
			filepath.Join(outputDirectory, "custodians")
		readWithoutScripts := func(tb testing.TB, path ...string) string { // The calculator's tables hold every number.
			return regexp.MustCompile(`(?s)<script.*?</script>`).ReplaceAllString(readFile(tb, path...), "")
		}
		for name, readText := range map[string]func(testing.TB, ...string) string{
			"rulebook.md": readFile, "rulebook-05-fighting.html": readFile, "rulebook.pdf": extractPDFText,
			"gm-screen.md": readFile, "gm-screen.html": readWithoutScripts, "gm-screen.pdf": extractPDFText,
		} {
			if strings.Contains(readText(t, before, name), "−37") ||
				!strings.Contains(readText(t, after, name), "−37") {
				t.Errorf("%s does not follow the constant", name)
			}
		}
		output, code := runProgram("shooting.go", "check", "content/custodians")
		if code != 1 || !strings.Contains(output, "gm-screen: Range, Long, To hit: was −30, now −37") {
			t.Errorf("check: exit code %d\n%s", code, output)
		}
	})

	t.Run("mutate runs each mutant in a subprocess", func(t *testing.T) {
		output, code := runProgram("", "mutate", "content/custodians", "--only", "rules/custodians/case.go",
			"--min", "90")
		if code != 0 || !regexp.MustCompile(`custodians: [1-9]\d* of \d+ changes noticed`).MatchString(output) {
			t.Errorf("exit code %d\n%s", code, output)
		}
	})
}
