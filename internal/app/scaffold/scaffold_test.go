package scaffold_test

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"rulebook"
	"rulebook/internal/app/scaffold"
	"rulebook/internal/testenv"
	_ "rulebook/javascript"
)

func runCommand(t *testing.T, args ...string) (output string, code int) {
	var printed strings.Builder
	code = rulebook.Run(t.Context(), args, &printed, &printed)
	return printed.String(), code
}

func mustRun(t *testing.T, args ...string) {
	t.Helper()
	if output, code := runCommand(t, args...); code != 0 {
		t.Fatalf("%s: exit %d\n%s", args, code, output)
	}
}

func replaceInFile(t *testing.T, path, before, after string) {
	t.Helper()
	text := testenv.ReadFile(t, path)
	if strings.Count(text, before) != 1 {
		t.Fatalf("%s does not hold %q once", path, before)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(text, before, after, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestGoAndJavaScriptGiveTheSameBook(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "init", "js/pantry")
	mustRun(t, "init", "go/pantry", "--rules", "go", "--source", testenv.GetRoot(t))
	for _, name := range []string{"rulebook.md", "rulebook.figures", "screen.md", "screen.figures"} {
		inJS, inGo := testenv.ReadFile(t, "js/pantry/golden/pantry/"+name),
			testenv.ReadFile(t, "go/pantry/golden/pantry/"+name)
		if inJS != inGo || !strings.Contains(inJS, "41.7%") {
			t.Errorf("%s from JavaScript:\n%s\nfrom Go:\n%s", name, inJS, inGo)
		}
	}
	for dir, expected := range map[string]string{"js": "run: rulebook check", "go": "run: go run . check"} {
		workflow := testenv.ReadFile(t, dir+"/pantry/.github/workflows/rulebook.yml")
		if err := yaml.Unmarshal([]byte(workflow), new(any)); err != nil || !strings.Contains(workflow, expected) {
			t.Errorf("%v in\n%s", err, workflow)
		}
	}
	for _, name := range []string{"main.go", "main_test.go"} {
		text := testenv.ReadFile(t, "go/pantry/"+name)
		if formatted, err := format.Source([]byte(text)); string(formatted) != text {
			t.Errorf("%s is not as gofmt leaves it (%v)", name, err)
		}
	}
}

func TestGoGameInItsOwnModule(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a program")
	}
	goTool, dir := testenv.RequireProgram(t, "go"), filepath.Join(t.TempDir(), "Mäuse & Co")
	mustRun(t, "init", dir, "--rules", "go") // The source is found from the working directory.
	t.Chdir(dir)
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOWORK", "off")
	expect := func(expected string, succeeds bool, args ...string) {
		t.Helper()
		output, err := exec.Command(goTool, args...).CombinedOutput()
		if (err == nil) != succeeds || !strings.Contains(string(output), expected) {
			t.Fatalf("go %s: %v\n%s\nwant %q", args, err, output, expected)
		}
	}
	expect("Mäuse-Co: wrote md, html, pdf", true, "run", ".", "build")
	expect("ok", true, "test", ".")
	replaceInFile(t, "rules/rules.go", "morselsForEach   = 4", "morselsForEach   = 5")
	expect("was 4, now 5", false, "test", ".")
}

func TestBookName(t *testing.T) {
	for dir, expected := range map[string]string{
		"a/pantry/": "pantry", `Mice & "Men" 2.0`: "Mice-Men-2-0", ".hidden": "hidden", "Out": "game", "!!!": "game",
		"e\u0301": "é", ".": "scaffold",
	} {
		if actual := (scaffold.Game{Dir: dir}).Name(); actual != expected {
			t.Errorf("%q is named %q, expected %q", dir, actual, expected)
		}
	}
}
