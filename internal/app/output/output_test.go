package output

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"rulebook/internal/write"
)

func makeFiles(content string, paths ...string) (list []write.File) {
	for _, path := range paths {
		list = append(list, write.File{Path: path, Data: []byte(content)})
	}
	return list
}

func saveMarkdown(outputDirectory string, files []write.File) error {
	return Save(context.Background(), outputDirectory, "b", map[string]Format{"md": {Files: files}})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectTree(t *testing.T, dir string, expected map[string]string) {
	t.Helper()
	actual := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path != manifestFile && path != recordsFile && path != lockFile {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			actual[path] = string(data)
		}
		return err
	}))
	if !maps.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestSaveRemovesOnlyItsOwnStaleFiles(t *testing.T) {
	outputDirectory := t.TempDir()
	dir := filepath.Join(outputDirectory, "b")
	must(t, Save(t.Context(), outputDirectory, "b", map[string]Format{"html": {Files: makeFiles("1", "a.html",
		"old/b.html", "map.png")}, "md": {Files: makeFiles("1", "a.md", "map.png")}}))
	must(t, os.WriteFile(filepath.Join(dir, "mine.txt"), []byte("mine"), 0o666))
	must(t, Save(t.Context(), outputDirectory, "b", map[string]Format{"html": {Files: makeFiles("2", "a.html")}}))
	expectTree(t, dir, map[string]string{"a.html": "2", "a.md": "1", "map.png": "1", "mine.txt": "mine"})
	if _, err := os.Stat(filepath.Join(dir, "old")); err == nil {
		t.Error("an emptied directory was left")
	}
}

func TestFailedSaveChangesNothing(t *testing.T) {
	outputDirectory := t.TempDir()
	dir := filepath.Join(outputDirectory, "b")
	must(t, saveMarkdown(outputDirectory, makeFiles("1", "a.md", "gone.md")))
	must(t, os.Mkdir(filepath.Join(dir, "z.md"), 0o777))
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "zlink")))
	for _, last := range []string{"z.md", "zlink/c.md", "zz/../../c.md"} {
		if err := saveMarkdown(outputDirectory, makeFiles("2", "a.md", last)); err == nil ||
			!strings.HasPrefix(err.Error(), "cannot write ") {
			t.Errorf("%s: got %v", last, err)
		}
		expectTree(t, dir, map[string]string{"a.md": "1", "gone.md": "1"})
	}
}

func TestOutputDirectoryCannotEscapeBySymlink(t *testing.T) {
	outputDirectory, elsewhere := t.TempDir(), t.TempDir()
	must(t, os.Symlink(elsewhere, filepath.Join(outputDirectory, "b")))
	if err := saveMarkdown(outputDirectory, makeFiles("1", "a.md")); err == nil {
		t.Error("the save followed a symlink")
	}
	expectTree(t, elsewhere, map[string]string{})
}

func TestTwoBuildsNeverMix(t *testing.T) {
	outputDirectory := t.TempDir()
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := saveMarkdown(outputDirectory,
				makeFiles(strings.Repeat(fmt.Sprint(i), 1<<16), "a", "b", fmt.Sprint("only", i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	winner, err := os.ReadFile(filepath.Join(outputDirectory, "b", "a"))
	must(t, err)
	expectedContent := string(bytes.Repeat(winner[:1], 1<<16))
	expectTree(t, filepath.Join(outputDirectory, "b"),
		map[string]string{"a": expectedContent, "b": expectedContent, "only" + expectedContent[:1]: expectedContent})
}

func TestAUserFileIsNeverOverwritten(t *testing.T) {
	for _, builtBefore := range []bool{false, true} {
		outputDirectory := t.TempDir()
		dir, expected := filepath.Join(outputDirectory, "b"), map[string]string{"index.html": "mine"}
		must(t, os.Mkdir(dir, 0o777))
		must(t, os.WriteFile(filepath.Join(dir, "index.html"), []byte("mine"), 0o666))
		if builtBefore {
			must(t, saveMarkdown(outputDirectory, makeFiles("1", "a.md")))
			expected["a.md"] = "1"
		}
		if err := saveMarkdown(outputDirectory, makeFiles("2", "a.md", "index.html")); err == nil ||
			!strings.HasPrefix(err.Error(), filepath.Join(dir, "index.html")+" was not written by rulebook") {
			t.Errorf("got %v", err)
		}
		expectTree(t, dir, expected)
		if _, err := os.Stat(filepath.Join(dir, stateDir)); (err == nil) != builtBefore {
			t.Errorf("built before: %v, but %s gives %v", builtBefore, stateDir, err)
		}
	}
}

func TestAnUnchangedFileIsNotTouched(t *testing.T) {
	outputDirectory := t.TempDir()
	must(t, saveMarkdown(outputDirectory, makeFiles("1", "a.pdf", "b.md")))
	before, err := os.Stat(filepath.Join(outputDirectory, "b", "a.pdf"))
	must(t, err)
	must(t, saveMarkdown(outputDirectory, append(makeFiles("1", "a.pdf"), makeFiles("2", "b.md")...)))
	if after, err := os.Stat(filepath.Join(outputDirectory, "b", "a.pdf")); err != nil || !os.SameFile(before, after) {
		t.Errorf("it was written again: %v", err)
	}
	expectTree(t, filepath.Join(outputDirectory, "b"), map[string]string{"a.pdf": "1", "b.md": "2"})
}
