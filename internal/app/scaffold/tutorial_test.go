package scaffold_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// TestTutorial follows the tutorial: it runs each console block, comparing the
// output, and makes the edit in each diff block.
func TestTutorial(t *testing.T) {
	testenv.RequireProgram(t, "git")
	tutorial := testenv.ReadFile(t, filepath.Join(testenv.GetRoot(t), "docs", "tutorial.md"))
	t.Chdir(t.TempDir())
	for _, name := range []string{"AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"} {
		t.Setenv("GIT_"+name, "test")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GITHUB_ACTIONS", "")

	for _, block := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(tutorial, -1) {
		switch block[1] {
		case "console":
			for _, step := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, documented, _ := strings.Cut(step, "\n")
				compareOutput(t, command, runTutorialCommand(t, command), documented)
			}
		case "diff":
			applyDiff(t, block[2])
		default:
			t.Fatalf("a block that this test would not run:\n%s", block[0])
		}
	}

	for _, path := range regexp.MustCompile("`((?:out|content)/[^`]+)`").FindAllStringSubmatch(tutorial, -1) {
		if _, err := os.Stat(path[1]); err != nil {
			t.Error(err)
		}
	}
	printed, err := exec.Command(testenv.RequireProgram(t, "pdftotext"), "out/pantry/rulebook.pdf", "-").Output()
	for _, expected := range []string{"5 morsels", "two rerolls a night", "She rolls 11"} {
		if !strings.Contains(strings.Join(strings.Fields(string(printed)), " "), expected) {
			t.Errorf("the PDF does not say %q (%v)", expected, err)
		}
	}
}

// runTutorialCommand runs a command line and returns what a terminal would show.
func runTutorialCommand(t *testing.T, command string) string {
	words := regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, "'")
	}
	switch words[0] {
	case "cd":
		t.Chdir(words[1])
		return ""
	case "rulebook":
		output, _ := runCommand(t, words[1:]...)
		return output
	}
	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// compareOutput treats an expected line of "…" as a wildcard for any lines.
func compareOutput(t *testing.T, command, actual, documented string) {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(documented)+"\n"), "…\n", `(?s:.*\n)`)
	if !regexp.MustCompile("^" + pattern + "$").MatchString(strings.TrimSpace(actual) + "\n") {
		t.Fatalf("$ %s\n%s\nbut the tutorial shows\n%s", command, actual, documented)
	}
}

func applyDiff(t *testing.T, diff string) {
	header, body, _ := strings.Cut(diff, "\n")
	var before, after string
	for line := range strings.Lines(body) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	replaceInFile(t, strings.TrimPrefix(header, "--- "), before, after)
}
