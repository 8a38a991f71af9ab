package serve_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"rulebook/internal/testenv"
)

const gameMain = `package main

import (
	"fmt"

	"game/rules"
	"rulebook"
)

func main() {
	fmt.Println("Starting up.")
	rulebook.Main(rulebook.Game{Name: "game", Rules: map[string]any{"speed": rules.Speed}})
}`

func formatRules(body string) string {
	return "package rules\n\nimport \"os\"\n\nfunc Speed() int {\n\tos.Stdout.WriteString(\"Asked.\\n\")\n\t" +
		body + "\n}\n"
}

// startGoGame runs the preview of a game that is a module of its own.
func startGoGame(t *testing.T) *preview {
	t.Helper()
	testenv.MarkIntegration(t)
	t.Parallel()
	p := newProject(t, "main.go", gameMain, "rules/rules.go", formatRules("return 30"),
		"content/b/book.toml", "title = 'T'\nrules = 'game'", "content/b/a.md", "# A\n\nSpeed {{ speed }}.")
	p.client.Timeout *= 6 // Each step waits for the compiler.
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(testenv.GetRoot(t), name))
		p.must(err)
		moduleHeader := fmt.Sprintf("module game\nrequire rulebook v0.0.0\nreplace rulebook => %q\n",
			testenv.GetRoot(t))
		p.writeFile(name, strings.Replace(string(text), "module rulebook", moduleHeader, 1))
	}
	executable, tempDirectory := testenv.BuildProgram(t, p.directory), t.TempDir()

	// The executable is newer than its source although it was built from an earlier one.
	p.writeFile("rules/rules.go", formatRules("return 35"))
	p.must(os.Chtimes(executable, time.Now(), time.Now()))

	server := exec.Command(executable, "serve", "--addr", "127.0.0.1:0")
	server.Dir, server.Env = p.directory, append(os.Environ(), "TMPDIR="+tempDirectory)
	output, err := server.StdoutPipe()
	p.must(err)
	p.must(server.Start())
	t.Cleanup(func() {
		if server.Process.Signal(os.Interrupt) != nil { // Windows has no such signal.
			p.must(server.Process.Kill())
			return
		}
		p.must(server.Wait())
		if left, _ := os.ReadDir(tempDirectory); len(left) > 0 {
			t.Errorf("the preview left %v behind", left)
		}
	})
	for lines := bufio.NewScanner(output); p.url == "" && lines.Scan(); {
		p.url = regexp.MustCompile(`http://\S+`).FindString(lines.Text())
	}
	return p
}

func TestGoRulesAreRecompiled(t *testing.T) {
	p := startGoGame(t)
	p.assertResponse("rulebook.md", http.StatusOK, "Speed 35.")
	p.waitForText("a.html", ">35<")

	p.replaceFile("rules/rules.go", formatRules("return 40"))
	p.waitForMessage("Recompiling")
	p.assertResponse("rulebook.md", http.StatusOK, "Speed 40.")
	p.waitForStatus("the notice to go", status.isClean)
	p.assertResponse("a.html", http.StatusOK, ">40<")

	p.writeFile("content/b/a.md", "# A\n\nPace {{ speed }}.")
	p.waitForText("a.html", "Pace")

	p.writeFile("rules/rules.go", formatRules("return fifty"))
	p.waitForMessage("rules/rules.go:7:9: undefined: fifty")
	p.assertResponse("a.html", http.StatusOK, ">40<")
	p.assertResponse("rulebook.md", http.StatusServiceUnavailable, "undefined: fifty")

	p.writeFile("rules/rules.go", formatRules("os.Exit(3); return 0"))
	p.waitForMessage("the rules crashed")
	p.writeFile("content/b/a.md", "# A\n\nNo rule is asked.")
	p.waitForText("a.html", "No rule is asked.")
}
