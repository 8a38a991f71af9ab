// Package output saves a set of files atomically, and never overwrites a file that it did not write.
package output

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"rulebook/internal/write"
)

// Format holds the files of one format in a save. With no files, it removes the format's earlier files.
type Format struct {
	Files []write.File
	Record
	// KeepsEarlierFiles is set when Files are only some of the format's files.
	KeepsEarlierFiles bool
}

// Save writes formats to outputDirectory/name. It removes only the files that those formats wrote before and no longer
// write.
func Save(ctx context.Context, outputDirectory, name string, formats map[string]Format) error {
	root, err := openSubdirectory(outputDirectory, name)
	if err != nil {
		return err
	}
	defer root.Close()
	// Check ownership before locking, so that a rejected directory gets no lock file.
	if _, err := root.Lstat(stateDir); err != nil {
		if _, err := planChanges(root, formats); err != nil && !exists(root, stateDir) {
			return err
		}
	}
	unlock, err := lockDirectory(root)
	if err != nil {
		return newWriteError(root, lockFile, err)
	}
	defer unlock()
	changes, err := planChanges(root, formats)
	if err != nil {
		return err
	}
	return applyChanges(ctx, root, stateDir, changes)
}

// ReplaceFiles writes files to parent/name and deletes the paths in remove. It leaves other files unchanged.
func ReplaceFiles(parent, name string, files []write.File, remove ...string) error {
	root, err := openSubdirectory(parent, name)
	if err != nil {
		return err
	}
	defer root.Close()
	return applyChanges(context.Background(), root, ".",
		append(planWrites(root, files...), planRemovals(root, remove)...))
}

// planChanges lists the changes that a save makes, in order.
func planChanges(root *os.Root, formats map[string]Format) ([]change, error) {
	before := readState(root.FS())
	byPath := map[string]write.File{}
	for _, format := range formats {
		for _, file := range format.Files {
			byPath[file.Path] = file
		}
	}
	var changes []change
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		changes = append(changes, planWrites(root, byPath[path])...)
	}
	if err := checkOwnership(root, before, changes); err != nil {
		return nil, err
	}
	during, after := before.computeNext(formats)
	changes = append(changes, planRemovals(root, listStalePaths(root, before, after))...)
	if len(changes) == 0 {
		return planWrites(root, after.encodeFiles()...), nil
	}
	// Write an interim manifest of both old and new files first, so that a build after a crash still owns them all.
	return slices.Concat(planForcedWrites(during.encodeFiles()), changes, planForcedWrites(after.encodeFiles())), nil
}

// checkOwnership returns an error if a change would overwrite a file that is not in the manifest.
func checkOwnership(root *os.Root, before state, changes []change) error {
	if before.isCorrupt {
		return nil
	}
	ownedPaths := before.collectPaths()
	for _, c := range changes {
		if info, err := root.Lstat(c.Path); err == nil && !info.IsDir() && !ownedPaths.has(root, c.Path) {
			return fmt.Errorf("%s was not written by rulebook, so nothing was saved; move it, or choose another --out",
				filepath.Join(root.Name(), c.Path))
		}
	}
	return nil
}

func listStalePaths(root *os.Root, before, after state) (paths []string) {
	current := after.collectPaths()
	for _, names := range before.manifest {
		for _, name := range names {
			if filepath.IsLocal(name) && !current.has(root, name) {
				paths = append(paths, name)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A pathSet indexes paths by their lowercase form, for case-insensitive file systems.
type pathSet map[string][]string

func (s pathSet) has(root *os.Root, name string) bool {
	return slices.ContainsFunc(s[strings.ToLower(name)], func(candidate string) bool {
		return candidate == name || isSameFile(root, name, candidate)
	})
}

func isSameFile(root *os.Root, a, b string) bool {
	infoA, errA := root.Lstat(a)
	infoB, errB := root.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func exists(root *os.Root, name string) bool {
	_, err := root.Lstat(name)
	return err == nil
}

// openSubdirectory creates and opens the directory name in parent. The returned root cannot be escaped by a symlink.
func openSubdirectory(parent, name string) (_ *os.Root, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write to %s: %w", filepath.Join(parent, name), unwrapCause(err))
		}
	}()
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	outer, err := os.OpenRoot(parent)
	if err != nil {
		return nil, err
	}
	defer outer.Close()
	if err := outer.MkdirAll(name, 0o777); err != nil {
		return nil, err
	}
	return outer.OpenRoot(name)
}

// lockDirectory makes a second build of the same book wait, so that their files never mix.
func lockDirectory(root *os.Root) (unlock func(), err error) {
	if err := root.MkdirAll(stateDir, 0o777); err != nil {
		return nil, err
	}
	file, err := root.OpenFile(lockFile, os.O_CREATE|os.O_RDONLY, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	fileLock := flock.New(file.Name())
	return func() { _ = fileLock.Close() }, fileLock.Lock()
}
