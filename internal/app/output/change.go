package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"rulebook/internal/write"
)

// A change writes a file, or removes it.
type change struct {
	write.File
	isRemoval bool
	// mode is the new file's permissions, or 0 for the default.
	mode fs.FileMode
}

// hasEqualContent reports whether the existing file at file.Path, of size bytes, has the content of file.
func hasEqualContent(root *os.Root, size int64, file write.File) bool {
	if file.Stream != nil { // Comparing it would cost as much as writing it.
		return false
	}
	data, err := file.Content()
	if err != nil || size != int64(len(data)) {
		return false
	}
	old, err := root.ReadFile(file.Path)
	return err == nil && bytes.Equal(old, data)
}

// planWrites returns a change for each of files that differs from the disk. Unchanged files keep their modification
// time, and may stay open in a viewer.
func planWrites(root *os.Root, files ...write.File) (changes []change) {
	for _, file := range files {
		if info, err := root.Lstat(file.Path); err == nil && info.Mode().IsRegular() &&
			hasEqualContent(root, info.Size(), file) {
			continue
		}
		changes = append(changes, change{File: file})
	}
	return changes
}

func planForcedWrites(files []write.File) (changes []change) {
	for _, file := range files {
		changes = append(changes, change{File: file})
	}
	return changes
}

func planRemovals(root *os.Root, paths []string) (changes []change) {
	for _, path := range paths {
		if info, err := root.Lstat(path); err == nil && !info.IsDir() {
			changes = append(changes, change{File: write.File{Path: path}, isRemoval: true})
		}
	}
	return changes
}

// saveMutex is held for reading by each save in progress.
var saveMutex sync.RWMutex

// WaitForSaves waits for the saves in progress and blocks new ones, so that the program can exit without partial
// output.
func WaitForSaves() { saveMutex.Lock() }

// applyChanges applies all of changes or none, through a staging directory under stagingParent.
func applyChanges(ctx context.Context, root *os.Root, stagingParent string, changes []change) error {
	saveMutex.RLock()
	defer saveMutex.RUnlock()
	if removeAbandonedStaging(root, stagingParent); len(changes) == 0 {
		return nil
	}
	s, err := newStagingDirectory(root, stagingParent, changes)
	if err != nil {
		return newWriteError(root, ".", err)
	}
	defer s.close()
	if err := s.writeNewFiles(ctx); err != nil {
		return err
	}
	return s.commit()
}

// checkDestination makes sure that a file can be moved to name.
func checkDestination(root *os.Root, name string) error {
	switch info, err := root.Lstat(name); {
	case !filepath.IsLocal(name):
		return errors.New("the path leads outside the directory")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil && info.IsDir():
		return errors.New("a directory has that name")
	default:
		return err
	}
}

func newWriteError(root *os.Root, name string, err error) error {
	return fmt.Errorf("cannot write %s: %w", filepath.Join(root.Name(), name), unwrapCause(err))
}

// unwrapCause returns the innermost error of err, which has no staging path in its message.
func unwrapCause(err error) error {
	for inner := errors.Unwrap(err); inner != nil; inner = errors.Unwrap(err) {
		err = inner
	}
	return err
}
