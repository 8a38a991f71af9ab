package javascript

import (
	"os/exec"
	"strings"
	"testing"

	"rulebook/internal/template/rule"
	"rulebook/internal/testenv"
)

func TestImportInstallsTheLoader(t *testing.T) {
	if rule.LoadModule == nil {
		t.Error("rule.LoadModule is nil")
	}
}

func TestGoGamesDoNotCompileTheEngine(t *testing.T) {
	goTool := testenv.RequireProgram(t, "go")
	for pkg, expected := range map[string]bool{
		"rulebook": false, "rulebook/rulebooktest": false, "rulebook/cmd/rulebook": true,
	} {
		deps, err := exec.Command(goTool, "list", "-deps", pkg).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, engine := range []string{"/goja\n", "/esbuild/"} {
			if got := strings.Contains(string(deps), engine); got != expected {
				t.Errorf("%s imports %q: %v, expected %v", pkg, engine, got, expected)
			}
		}
	}
}
