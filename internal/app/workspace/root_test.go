package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRemovalOfARootIsDetectedBeforeItsFirstPoll(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	parent := filepath.Join(t.TempDir(), "games")
	root := filepath.Join(parent, "book")
	w, err := newWatcher()
	must(err)
	defer w.Close()
	w.watchProject(root)
	must(os.MkdirAll(root, 0o777))
	w.addDirectory(root)
	must(os.Rename(parent, parent+"-moved"))
	if w.isWatchingRoot(root) {
		t.Error("the removal of the root is not detected")
	}
	if w.watchProject(root); !w.isWatchingRoot(root) {
		t.Error("a root that stays missing is reported again")
	}
}
