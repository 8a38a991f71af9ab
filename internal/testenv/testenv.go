// Package testenv creates the files that tests need, and locates their external dependencies.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// startDirectory is read before any test can change the working directory.
var startDirectory, _ = os.Getwd()

// GetRoot returns the project's root directory.
func GetRoot(tb testing.TB) string {
	tb.Helper()
	for directory := startDirectory; directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil {
			return directory
		}
	}
	tb.Fatalf("no go.mod above %s", startDirectory)
	return ""
}

// GetCasePath returns the path of a book in testdata/cases.
func GetCasePath(tb testing.TB, name string) string {
	tb.Helper()
	return filepath.Join(GetRoot(tb), "testdata", "cases", name)
}

// RequireShared returns the full name of path in ../shared, the directory of corpora beside the project. It skips the
// test if that is absent.
func RequireShared(tb testing.TB, path string) string {
	tb.Helper()
	fullPath := filepath.Join(GetRoot(tb), "..", "shared", path)
	if _, err := os.Stat(fullPath); err != nil {
		tb.Skipf("needs ../shared/%s, which is absent", path)
	}
	return fullPath
}

// MarkIntegration assigns the rest of the test to make test-integration. It skips the test under -short, which
// make test passes.
func MarkIntegration(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("integration test: run make test-integration")
	}
}

// integrationPrograms are the browsers and validators, which take seconds to start.
var integrationPrograms = []string{"chromium", "firefox-esr", "java", "verapdf"}

// RequireProgram returns the path of a program on PATH. Without it the test is skipped, or fails when CI is set.
// A name in integrationPrograms implies MarkIntegration.
func RequireProgram(tb testing.TB, name string) string {
	tb.Helper()
	if slices.Contains(integrationPrograms, name) {
		MarkIntegration(tb)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		skipOrFail(tb, name)
	}
	return path
}

// BuildProgram runs go build in directory with args, and returns the path of the executable. It implies
// MarkIntegration.
func BuildProgram(tb testing.TB, directory string, args ...string) string {
	tb.Helper()
	MarkIntegration(tb)
	executable := filepath.Join(tb.TempDir(), "program.exe")
	args = append([]string{"build", "-ldflags=-s -w", "-o", executable}, args...)
	command := exec.CommandContext(tb.Context(), RequireProgram(tb, "go"), args...)
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	return executable
}

// RequireFile returns path if a file that .ci/run installs is there. Without it
// the test is skipped, or fails when CI is set.
func RequireFile(tb testing.TB, path string) string {
	tb.Helper()
	if _, err := os.Stat(path); err != nil {
		skipOrFail(tb, path)
	}
	return path
}

// RequireNodeModule is Installed for a path under .ci/node_modules.
func RequireNodeModule(tb testing.TB, path string) string {
	tb.Helper()
	return RequireFile(tb, filepath.Join(GetRoot(tb), ".ci", "node_modules", path))
}

// ReadFile returns the content of the file whose path is elements, joined.
func ReadFile(tb testing.TB, elements ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// WriteFiles writes files, which maps relative paths to text, under directory, and creates their parent directories.
func WriteFiles(tb testing.TB, directory string, files map[string]string) {
	tb.Helper()
	for name, text := range files {
		path := filepath.Join(directory, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			err = os.WriteFile(path, []byte(text), 0o666)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func skipOrFail(tb testing.TB, requirement string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("needs %s, which .ci/run should have installed", requirement)
	}
	tb.Skipf("needs %s, which is not installed", requirement)
}
