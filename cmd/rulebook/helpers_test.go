package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulebook"
	"rulebook/internal/testenv"
)

const allFormats = "md,html,pdf,epub,foundry"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func getCustodiansDirectory(tb testing.TB) string {
	return filepath.Join(testenv.GetRoot(tb), "content", "custodians")
}

// runArgs runs a command in this process.
func runArgs(tb testing.TB, args ...string) (stdout, stderr string, code int) {
	var out, errorOutput strings.Builder
	code = rulebook.Run(tb.Context(), args, &out, &errorOutput, games...)
	return out.String(), errorOutput.String(), code
}

// buildBook builds one book, which must have no error, and returns its output directory.
func buildBook(tb testing.TB, directory, formats string) string {
	tb.Helper()
	out := tb.TempDir()
	if _, stderr, code := runArgs(tb, "build", directory, "--out", out, "--format", formats); code != 0 {
		tb.Fatalf("exit %d: %s", code, stderr)
	}
	return filepath.Join(out, strings.TrimSuffix(filepath.Base(directory), ".md"))
}

func readFile(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(tb, err)
	return string(data)
}

func readTree(tb testing.TB, directory string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	must(tb, fs.WalkDir(os.DirFS(directory), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = readFile(tb, directory, path)
		}
		return err
	}))
	return files
}

func assertEqualTrees(tb testing.TB, actual, expected string) {
	tb.Helper()
	actualFiles, expectedFiles := readTree(tb, actual), readTree(tb, expected)
	if len(actualFiles) != len(expectedFiles) {
		tb.Errorf("got %d files, expected %d", len(actualFiles), len(expectedFiles))
	}
	for path, content := range expectedFiles {
		if actualFiles[path] != content {
			tb.Errorf("%s differs", path)
		}
	}
}

// extractPDFText returns a PDF's words in the order that they were drawn, with single spaces.
func extractPDFText(tb testing.TB, path ...string) string {
	tb.Helper()
	text, err := exec.Command(testenv.RequireProgram(tb, "pdftotext"), "-raw", filepath.Join(path...), "-").Output()
	must(tb, err)
	return string(bytes.Join(bytes.Fields(text), []byte(" ")))
}
