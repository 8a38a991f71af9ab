package gosource

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/app/program"
	"rulebook/internal/testenv"
)

var gameFiles = map[string]string{
	"go.mod": "module game\n\ngo 1.27\n",
	"main.go": `package main

import ("fmt"; "game/rules")

func main() {
	fmt.Println("cap", rules.Twice, rules.Rate, rules.Damage, rules.Usual, len(rules.Slots), rules.Pause)
	fmt.Println("half", rules.Half(7), rules.Round(2.5), rules.Sum(7), rules.Sure(true))
	fmt.Println("grade", rules.Grade(5, false), rules.Name(rules.Hard))
}`,
	"rules/rules.go": `package rules

import ("math"; "time")

const Cap = 40
const Twice = Cap * 2
const Rate, Damage = 0.5, "2d6"
const Pause = time.Second / 4
type Level int
const (Easy Level = iota; Hard; Dire)
const Usual = Hard
var Slots [3]int
func Half(n int) int { return min(n / 2, Cap) }
func Round(f float64) float64 { return math.Ceil(-f) }
func Sum(n int) int { n %= 4; n++; return n }
type Flag bool
func Sure(f Flag) Flag { return !f }
func Grade(n int, hurt bool) string {
	if n >= 5 &&
		!hurt { return "Fit" }
	return "Unfit"
}
func Name(l Level) bool { switch l { case Easy, Hard: return true }; return false }
func Unused(err error) int { if err != nil { return 8 }; return 0 }`,
}

func TestEachMutantIsSwitchedOn(t *testing.T) {
	testenv.RequireProgram(t, "go")
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, gameFiles)
	source := &program.Program{Dir: directory, Main: "."}
	packages, err := source.ListPackages(t.Context(), "-export")
	if err != nil {
		t.Fatal(err)
	}
	rules, err := Read(packages, program.Package.IsEditable, func(p program.Package) bool { return p.Name == "rules" })
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range rules.Instrumented {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	executable := filepath.Join(directory, "game.exe")
	if err := source.Build(t.Context(), executable); err != nil {
		t.Fatal(err)
	}
	run := func(env string) string {
		command := exec.CommandContext(t.Context(), executable)
		command.Env = append(command.Environ(), env)
		output, _ := command.Output()
		return string(output)
	}
	testenv.WriteFiles(t, directory, map[string]string{"log": "\n"})
	if actual, expected := run(ReachedVariable+"="+filepath.Join(directory, "log")),
		"cap 80 0.5 2d6 1 3 250ms\nhalf 3 -2 4 false\ngrade Fit true\n"; actual != expected {
		t.Fatalf("unchanged, it prints\n%s", actual)
	}
	reached, _ := os.ReadFile(filepath.Join(directory, "log"))

	outcomes := map[string]string{}
	for i, m := range rules.Mutants {
		outcome := "never run"
		if overlay := rules.GetStandaloneOverlay(i + 1); overlay != nil {
			outcome = string(overlay[m.Pos.File])
		} else if strings.Contains(string(reached), fmt.Sprint("\n", i+1, "\n")) {
			outcome = run(fmt.Sprint(ActiveVariable, "=", i+1))
		}
		outcomes[fmt.Sprint(m.Pos.Line, ": ", m.Change)] = outcome
	}
	for change, expected := range map[string]string{
		"5: 40 to 41": "cap 82 ", "6: * to +": "cap 42 ", "7: 0.5 to 1.5": "80 1.5 ", `7: "2d6" to "2d7"`: " 2d7 ",
		"8: 4 to 5":        " 200ms",
		"11: Hard to Dire": "2d6 2 ", "12: 3 to 4": "var Slots [4]int",
		"13: min to max": "half 40 ", "13: / to *": "half 14 ", "13: rounding down to up": "half 4 ",
		"13: 2 to 3":        "half 2 ",
		"14: Ceil to Floor": " -3 ", "14: - dropped": "half 3 3 ", "15: %= to /=": "-2 2 ", "15: ++ to --": "-2 2 ",
		"17: ! dropped": "{ return f }",
		"19: >= to >":   "Unfit", "19: && to ||": "grade Fit", "19: the condition to false": "Unfit",
		"20: ! dropped": "Unfit", `20: "Fit" to "Unfit"`: "Unfit",
		"23: Hard to Dire": "Fit false", "23: true to false": "Fit false", "24: 8 to 9": "never run",
	} {
		if !strings.Contains(outcomes[change], expected) {
			t.Errorf("line %s gave %q, without %q", change, outcomes[change], expected)
		}
	}
	if _, exists := outcomes["24: != to =="]; exists {
		t.Error("the handling of an error was changed")
	}
}
