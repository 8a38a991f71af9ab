package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"rulebook/internal/project"
)

// maxDirectories keeps a file that is previewed in a home directory from exhausting the system's watches.
const maxDirectories = 4000

// watcher reports changes to files. It watches directories rather than files, so it detects a save that replaces a
// file by renaming another over it.
type watcher struct {
	*fsnotify.Watcher
	root string
	// rootInfo identifies the directory that was at root when the watch began, or is nil.
	rootInfo    fs.FileInfo
	directories map[string]bool
	// watchError says why a change might be missed, or is nil.
	watchError error
}

func newWatcher() (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	return &watcher{Watcher: inner, directories: map[string]bool{}}, nil
}

// watchProject watches the directories of the project at root, in place of the previous project's.
func (w *watcher) watchProject(root string) {
	w.removeTree(w.root)
	w.root = root
	w.rootInfo, _ = os.Stat(root) // The build reports a missing directory.
	w.addTree(root)
}

// isWatchingRoot reports whether the directory at root, if there is one, is the one being watched.
func (w *watcher) isWatchingRoot(root string) bool {
	info, err := os.Stat(root)
	if err != nil {
		// A build may have added the watch of a restored root before the next poll recorded rootInfo.
		return w.rootInfo == nil && !w.directories[root]
	}
	return root == w.root && w.rootInfo != nil && os.SameFile(info, w.rootInfo)
}

func (w *watcher) removeTree(root string) {
	for directory := range w.directories {
		if directory == root || root != "" && strings.HasPrefix(directory, root+string(filepath.Separator)) {
			_ = w.Remove(directory) // The system may have removed the watch already.
			delete(w.directories, directory)
		}
	}
	if root == w.root {
		w.rootInfo = nil
	}
}

// addTree watches root and its subdirectories breadth first, except those that projects skip. It returns the files
// that they already contain.
func (w *watcher) addTree(root string) (files []string) {
	for queue := []string{root}; len(queue) > 0 && w.addDirectory(queue[0]); queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0]) // The build reports a directory that it needs and cannot read.
		for _, entry := range entries {
			if path := filepath.Join(queue[0], entry.Name()); !entry.IsDir() {
				files = append(files, path)
			} else if !project.IsSkippedDirectory(w.root, path) {
				queue = append(queue, path)
			}
		}
	}
	return files
}

// addDirectory watches directory, and reports whether more watches can be added.
func (w *watcher) addDirectory(directory string) bool {
	if w.directories[directory] {
		return true
	}
	if len(w.directories) >= maxDirectories {
		w.watchError = fmt.Errorf("the project has more than the limit of %d directories", maxDirectories)
		return false
	}
	switch err := w.Add(directory); {
	case err == nil:
		w.directories[directory] = true
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission):
		w.watchError = err
		return false
	}
	return true
}

// handleEvent updates the watches for created and removed directories, and returns the paths that event may have
// changed.
func (w *watcher) handleEvent(event fsnotify.Event) []string {
	changed := []string{event.Name}
	if w.directories[event.Name] && !event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
		return nil // Some systems report a directory along with the file in it that changed.
	}
	if w.directories[event.Name] && !event.Has(fsnotify.Create) {
		w.removeTree(event.Name)
	}
	if info, err := os.Lstat(event.Name); err == nil && info.IsDir() && event.Has(fsnotify.Create) {
		if project.IsSkippedDirectory(w.root, event.Name) {
			return nil
		}
		changed = append(changed, w.addTree(event.Name)...)
	}
	return slices.DeleteFunc(changed, isEditorTempFile)
}

func isEditorTempFile(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, ".#") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasPrefix(name, ".") && strings.HasPrefix(filepath.Ext(name), ".sw")
}
