package output

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

var (
	oldFiles = makeFiles("old old", "a.md", "gone/b.md", "z.md")
	newFiles = makeFiles("new new", "a.md", "added/c.md", "z.md")
	oldTree  = map[string]string{"a.md": "old old", "gone/b.md": "old old", "z.md": "old old"}
)

// stagePartialSave saves oldFiles, and stages the changes that lead to newFiles without committing them.
func stagePartialSave(t *testing.T) (outputDirectory string, s *stagingDirectory) {
	t.Helper()
	outputDirectory = t.TempDir()
	must(t, saveMarkdown(outputDirectory, oldFiles))
	root, err := openSubdirectory(outputDirectory, "b")
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	changes, err := planChanges(root, map[string]Format{"md": {Files: newFiles}})
	must(t, err)
	s, err = newStagingDirectory(root, stateDir, changes)
	must(t, err)
	must(t, s.writeNewFiles(t.Context()))
	return outputDirectory, s
}

func TestNoFileIsTruncatedWhereverABuildIsKilled(t *testing.T) {
	for steps, last := 0, 1; steps <= last; steps++ {
		outputDirectory, s := stagePartialSave(t)
		dir := filepath.Join(outputDirectory, "b")
		last = len(s.changes)
		for i := range steps {
			must(t, s.applyChange(i))
		}
		must(t, s.lock.Close()) // Simulate a kill, which only releases the lock.
		for _, file := range slices.Concat(oldFiles, newFiles) {
			data, err := os.ReadFile(filepath.Join(dir, file.Path))
			mayBeAbsent := strings.Contains(file.Path, "/")
			if actual := string(data); actual != "old old" && actual != "new new" && (err == nil || !mayBeAbsent) {
				t.Errorf("after %d steps %s holds %q: %v", steps, file.Path, actual, err)
			}
		}
		// The next build owns both the old files and the new ones.
		must(t, saveMarkdown(outputDirectory, makeFiles("last", "a.md")))
		expectTree(t, dir, map[string]string{"a.md": "last"})
	}
}

func TestAFailedReplacementRollsBack(t *testing.T) {
	for step, last := 0, 1; step < last; step++ {
		outputDirectory, s := stagePartialSave(t)
		dir := filepath.Join(outputDirectory, "b")
		last = len(s.changes)
		before := readState(os.DirFS(dir)).encodeFiles()
		// Simulate a locked file: delete the staged file, or put a directory at the backup path.
		if s.changes[step].isRemoval {
			must(t, s.root.Mkdir(s.getBackupPath(step), 0o777))
		} else {
			must(t, s.root.Remove(s.getNewPath(step)))
		}
		err := s.commit()
		s.close()
		if err == nil || !strings.Contains(err.Error(), filepath.Join(dir, s.changes[step].Path)) ||
			!strings.Contains(err.Error(), "close it") {
			t.Errorf("step %d: got %v", step, err)
		}
		expectTree(t, dir, oldTree)
		if after := readState(os.DirFS(dir)).encodeFiles(); string(after[0].Data) != string(before[0].Data) {
			t.Errorf("step %d: the manifest became %s", step, after[0].Data)
		}
		if _, err := os.Stat(filepath.Join(dir, "added")); err == nil {
			t.Errorf("step %d: an empty directory was left", step)
		}
	}
}

func TestACanceledSaveChangesNothing(t *testing.T) {
	outputDirectory := t.TempDir()
	must(t, saveMarkdown(outputDirectory, oldFiles))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Save(ctx, outputDirectory, "b", map[string]Format{"md": {Files: newFiles}}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
	expectTree(t, filepath.Join(outputDirectory, "b"), oldTree)
}

func TestAbandonedStagingIsIgnoredByGitAndLaterRemoved(t *testing.T) {
	outputDirectory := t.TempDir()
	must(t, ReplaceFiles(outputDirectory, "b", oldFiles))
	root, err := openSubdirectory(outputDirectory, "b")
	must(t, err)
	defer root.Close()
	s, err := newStagingDirectory(root, ".", planWrites(root, newFiles...))
	must(t, err)
	must(t, s.writeNewFiles(t.Context()))
	git := func(args ...string) string {
		stdout, err := exec.Command(testenv.RequireProgram(t, "git"),
			append([]string{"-C", outputDirectory}, args...)...).Output()
		must(t, err)
		return string(stdout)
	}
	git("init")
	if actual, expected := git("ls-files", "--others", "--exclude-standard"),
		"b/a.md\nb/gone/b.md\nb/z.md\n"; actual != expected {
		t.Errorf("got\n%swant\n%s", actual, expected)
	}

	must(t, ReplaceFiles(outputDirectory, "b", oldFiles))
	if stages, _ := fs.Glob(root.FS(), stagingPrefix+"*"); len(stages) != 1 {
		t.Errorf("a stage in use was swept: %v", stages)
	}
	must(t, s.lock.Close())
	must(t, ReplaceFiles(outputDirectory, "b", oldFiles))
	expectTree(t, filepath.Join(outputDirectory, "b"), oldTree)
}
