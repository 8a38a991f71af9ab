package cli_test

import (
	"errors"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"rulebook"
	_ "rulebook/javascript"
)

type band struct {
	Name     string
	Modifier int
}

// newDemoGame is the Go game that scenarios name with rules = "demo". A scenario
// changes its rule by setting LONG.
func newDemoGame() rulebook.Game {
	long, err := strconv.Atoi(os.Getenv("LONG"))
	if err != nil {
		long = -30
	}
	return rulebook.Game{Name: "demo", Rules: map[string]any{
		"ranges":    []band{{"Short", 0}, {"Medium", -10}, {"Long", long}},
		"long":      long,
		"fallDice":  func(meters int) int { return meters / 3 },
		"explode":   func(i int) int { return []int{}[i] },
		"factorial": factorial,
		"guarded":   func(n int) int { return factorial(max(n, long+30)) },
		"spin": func(n int) int {
			for n < 1 {
				runtime.Gosched()
			}
			return n
		},
		"hoard": func(n int) int {
			var kept [][]byte
			for len(kept) != n {
				kept = append(kept, make([]byte, 1<<20))
			}
			return len(kept)
		},
		"refuse": func() (int, error) { return 0, errors.New("the office is closed") },
	}}
}

func factorial(n int) int {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1)
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rulebook": func() { rulebook.Main(newDemoGame()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectExitCode,
			"replace": replaceInFile, "crlf": convertToCRLF},
	})
}

// expectExitCode CODE PROGRAM ARG... runs a program and expects that exit code.
func expectExitCode(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[interface {
		error
		ExitCode() int
	}](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, expected %s", code, args[0])
	}
}

// replaceInFile FILE OLD NEW edits a file, which must hold OLD.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

// convertToCRLF FILE gives a file the line endings of a Windows checkout.
func convertToCRLF(ts *testscript.TestScript, _ bool, args []string) {
	replaceInFile(ts, false, []string{args[0], "\n", "\r\n"})
}
