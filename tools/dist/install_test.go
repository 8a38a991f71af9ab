package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

func runCommand(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// copyWorkingTree returns a copy of the files that git tracks or would add, with their uncommitted changes.
func copyWorkingTree(t *testing.T) string {
	testenv.MarkIntegration(t)
	root, directory := testenv.GetRoot(t), t.TempDir()
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		t.Skip("needs a git checkout")
	}
	git := testenv.RequireProgram(t, "git")
	names := runCommand(t, root, git, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	files := map[string]string{}
	for name := range strings.SplitSeq(names, "\x00") {
		// A deleted file stays listed until its deletion is staged.
		if info, err := os.Lstat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() {
			files[name] = string(must(os.ReadFile(filepath.Join(root, name))))
		}
	}
	testenv.WriteFiles(t, directory, files)
	return directory
}

// verifyStandaloneBinary removes sourceDirectory, and runs binary with an empty PATH.
func verifyStandaloneBinary(t *testing.T, sourceDirectory, binary string) {
	if err := os.RemoveAll(sourceDirectory); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	workDirectory := t.TempDir()
	runCommand(t, workDirectory, binary, "init", "pantry")
	game := filepath.Join(workDirectory, "pantry")
	runCommand(t, game, binary, "build")
	if actual := runCommand(t, game, binary, "check"); !strings.Contains(actual, "pantry/screen: 29 of 29 figures") {
		t.Errorf("check printed\n%s", actual)
	}
	pdf := must(os.ReadFile(filepath.Join(game, "out", "pantry", "rulebook.pdf")))
	if !bytes.HasPrefix(pdf, []byte("%PDF-")) {
		t.Error("rulebook.pdf is not a PDF")
	}
}

func TestGoInstall(t *testing.T) {
	source, bin := copyWorkingTree(t), t.TempDir()
	t.Setenv("GOBIN", bin)
	// With the flags of a release, this test and the next share a build cache.
	t.Setenv("CGO_ENABLED", "0")
	runCommand(t, source, testenv.RequireProgram(t, "go"), "install", "-trimpath", mainPackage)
	verifyStandaloneBinary(t, source, filepath.Join(bin, "rulebook"))
}

// verifyExtension checks the version of the package at path, and that it has every file that its manifest names.
func verifyExtension(t *testing.T, path string) {
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	var manifest struct {
		Version, Main string
		Contributes   struct{ Grammars []struct{ Path string } }
	}
	if err := json.Unmarshal(must(fs.ReadFile(archive, "extension/package.json")), &manifest); err != nil {
		t.Fatal(err)
	}
	names := []string{manifest.Main, "./out/licenses.txt"}
	for _, grammar := range manifest.Contributes.Grammars {
		names = append(names, grammar.Path)
	}
	for _, name := range names {
		if _, err := fs.Stat(archive, "extension"+strings.TrimPrefix(name, ".")); err != nil {
			t.Error(err)
		}
	}
	if manifest.Version != "1.2.3" {
		t.Errorf("the extension has version %q", manifest.Version)
	}
}

func TestLinuxArchive(t *testing.T) {
	testenv.RequireProgram(t, "npm")
	if runtime.GOOS != "linux" {
		t.Skip("runs a Linux binary")
	}
	archiveDirectory := "rulebook-v1.2.3-linux-" + runtime.GOARCH
	buildRelease := func(source string) (sums string) {
		runCommand(t, source, testenv.RequireProgram(t, "make"), "dist", "VERSION=v1.2.3",
			"PLATFORMS=linux/"+runtime.GOARCH)
		return string(must(os.ReadFile(filepath.Join(source, "dist", checksumsFile))))
	}
	source, unpacked := copyWorkingTree(t), t.TempDir()
	sums, archive := buildRelease(source), filepath.Join(source, "dist", archiveDirectory+".tar.gz")
	extension := filepath.Join(source, "dist", "rulebook-v1.2.3.vsix")
	expected := ""
	for _, path := range []string{archive, extension} {
		expected += fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(path))), filepath.Base(path))
	}
	verifyExtension(t, extension)
	if sums != expected {
		t.Errorf("the checksums are %q, expected %q", sums, expected)
	}
	if secondSums := buildRelease(copyWorkingTree(t)); secondSums != sums {
		t.Errorf("a second copy gives %q, the first %q", secondSums, sums)
	}

	runCommand(t, unpacked, testenv.RequireProgram(t, "tar"), "-xzf", archive, "--strip-components=1")
	for _, name := range []string{
		"README.md", "docs/tutorial.md", "licenses/go/LICENSE",
		"licenses/github.com/dlclark/regexp2/v2/ATTRIB", "licenses/github.com/dop251/goja/LICENSE",
		"licenses/codeberg.org/go-fonts/liberation/LICENSE-SIL", "licenses/codeberg.org/go-fonts/dejavu/LICENSE-DejaVu",
	} {
		if _, err := os.Stat(filepath.Join(unpacked, name)); err != nil {
			t.Error(err)
		}
	}
	binary := filepath.Join(unpacked, "rulebook")
	if actual := runCommand(t, unpacked, binary, "--version"); actual != "rulebook v1.2.3\n" {
		t.Errorf("--version printed %q", actual)
	}
	verifyStandaloneBinary(t, source, binary)
}
