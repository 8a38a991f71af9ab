package lsp_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rulebook"
	"rulebook/internal/testenv"
	_ "rulebook/javascript"
	"rulebook/rules/custodians"
)

var games = []rulebook.Game{
	{Name: "custodians", Rules: custodians.Rules()},
	{Name: "hazards", Rules: map[string]any{
		"speed": 30,
		"hang":  func() int { time.Sleep(time.Hour); return 0 },
		"crash": func() int { os.Exit(3); return 0 },
		"noisy": func() int { os.Stdout.WriteString("debug output\n"); return 7 },
	}},
}

// TestMain makes the test binary the program, when an editor starts it.
func TestMain(m *testing.M) {
	if os.Getenv("RULEBOOK_TEST_MAIN") != "" {
		rulebook.Main(games...)
	}
	m.Run()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func runCommand(tb testing.TB, args ...string) {
	tb.Helper()
	var output strings.Builder
	if code := rulebook.Run(tb.Context(), args, &output, &output, games...); code != 0 {
		tb.Fatalf("%s: exit code %d\n%s", args, code, &output)
	}
}

// writeBook saves files in a new directory, with up-to-date goldens.
func writeBook(t *testing.T, files map[string]string) string {
	directory := filepath.Join(t.TempDir(), "mon café")
	testenv.WriteFiles(t, directory, files)
	runCommand(t, "check", "--update", directory)
	return directory
}

// copyCustodians returns a project with The Custodians, and the source of its rules.
func copyCustodians(tb testing.TB) string {
	root := tb.TempDir()
	for _, parent := range []string{"content", "templates", "golden", "rules"} {
		source := os.DirFS(filepath.Join(testenv.GetRoot(tb), parent, "custodians"))
		must(tb, os.CopyFS(filepath.Join(root, parent, "custodians"), source))
	}
	sources, _ := filepath.Glob(filepath.Join(root, "rules", "custodians", "*.go"))
	for _, path := range sources { // They must not be newer than the program.
		must(tb, os.Chtimes(path, time.Unix(0, 0), time.Unix(0, 0)))
	}
	return root
}

// neovim is a headless Neovim that runs testdata/client.lua.
type neovim struct {
	t         *testing.T
	requests  *json.Encoder
	responses *json.Decoder
}

// startNeovim edits files in directory, with executable as the language server.
func startNeovim(t *testing.T, directory, executable string, flags ...string) *neovim {
	script := filepath.Join(testenv.GetRoot(t), "internal", "app", "lsp", "testdata", "client.lua")
	args := append([]string{"--clean", "--headless", "-l", script, executable}, flags...)
	command := exec.Command(testenv.RequireProgram(t, "nvim"), args...)
	command.Dir, command.Env = directory, append(command.Environ(), "XDG_STATE_HOME="+t.TempDir())
	input, inputError := command.StdinPipe()
	output, outputError := command.StdoutPipe()
	must(t, errors.Join(inputError, outputError, command.Start()))
	t.Cleanup(func() {
		must(t, input.Close())
		_, _ = io.Copy(io.Discard, output) // It ends when Neovim exits.
		must(t, command.Wait())
	})
	return &neovim{t, json.NewEncoder(input), json.NewDecoder(output)}
}

// tryCall calls a function of the script's editor table, and returns its result or its error message.
func (n *neovim) tryCall(functionAndArgs ...string) (result []string, message string) {
	n.t.Helper()
	var response struct {
		Result []string
		Error  string
	}
	must(n.t, errors.Join(n.requests.Encode(functionAndArgs), n.responses.Decode(&response)))
	return response.Result, response.Error
}

func (n *neovim) call(functionAndArgs ...string) []string {
	n.t.Helper()
	result, message := n.tryCall(functionAndArgs...)
	if message != "" {
		n.t.Fatalf("%q: %s", functionAndArgs, message)
	}
	return result
}

// assertContains checks that the lines of result, joined, contain each of expected.
func assertContains(t *testing.T, result []string, expected ...string) {
	t.Helper()
	actual := strings.Join(result, "\n") + "\n"
	for _, text := range expected {
		if !strings.Contains(actual, text) {
			t.Errorf("expected %q in:\n%.3000s", text, actual)
		}
	}
}

func assertEqual(t *testing.T, actual []string, expected ...string) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
