package output

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"
)

const stagingPrefix = ".staging-"

// A stagingDirectory holds new files until all are written, and backups of old ones until all are replaced.
type stagingDirectory struct {
	root    *os.Root
	dir     string
	lock    *flock.Flock
	changes []change
}

func newStagingDirectory(root *os.Root, stagingParent string, changes []change) (*stagingDirectory, error) {
	s := &stagingDirectory{root: root, dir: path.Join(stagingParent, stagingPrefix+rand.Text()), changes: changes}
	if err := root.Mkdir(s.dir, 0o777); err != nil {
		return nil, err
	}
	s.lock = newStagingLock(root, s.dir)
	// If the process is killed, git must ignore the staged files left among the goldens.
	if err := errors.Join(s.lock.Lock(),
		root.WriteFile(path.Join(s.dir, ".gitignore"), []byte("*\n"), 0o666)); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func newStagingLock(root *os.Root, dir string) *flock.Flock {
	return flock.New(filepath.Join(root.Name(), dir, "lock"))
}

func (s *stagingDirectory) close() {
	_ = s.lock.Close()
	_ = s.root.RemoveAll(s.dir) // removeAbandonedStaging retries later.
}

// removeAbandonedStaging removes the staging directories of builds that were killed.
func removeAbandonedStaging(root *os.Root, stagingParent string) {
	dirs, _ := fs.Glob(root.FS(), path.Join(stagingParent, stagingPrefix+"*")) // The pattern is valid.
	for _, dir := range dirs {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() {
			continue
		}
		abandoned := stagingDirectory{root: root, dir: dir, lock: newStagingLock(root, dir)}
		if acquired, _ := abandoned.lock.TryLock(); acquired {
			abandoned.close()
		}
	}
}

func (s *stagingDirectory) getNewPath(i int) string { return path.Join(s.dir, "new"+strconv.Itoa(i)) }
func (s *stagingDirectory) getBackupPath(i int) string {
	return path.Join(s.dir, "old"+strconv.Itoa(i))
}

// writeNewFiles writes the new files to the staging directory, so that a full disk leaves the output unchanged.
func (s *stagingDirectory) writeNewFiles(ctx context.Context) error {
	for i, c := range s.changes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := checkDestination(s.root, c.Path); err != nil {
			return newWriteError(s.root, c.Path, err)
		}
		if c.Stream != nil {
			if err := s.streamNewFile(ctx, i); err != nil {
				return err
			}
		} else if !c.isRemoval {
			data, err := c.Content()
			if err != nil {
				return err
			}
			if err = s.root.WriteFile(s.getNewPath(i), data, cmp.Or(c.mode, 0o666)); err == nil && c.mode != 0 {
				err = s.root.Chmod(s.getNewPath(i), c.mode) // The umask may have cleared some bits.
			}
			if err != nil {
				return newWriteError(s.root, c.Path, err)
			}
		}
	}
	return nil
}

// streamNewFile writes the file of s.changes[i], which has a Stream.
func (s *stagingDirectory) streamNewFile(ctx context.Context, i int) error {
	c := s.changes[i]
	file, err := s.root.Create(s.getNewPath(i))
	if err != nil {
		return newWriteError(s.root, c.Path, err)
	}
	err = cmp.Or(c.Stream(cancelableWriter{ctx, file}), file.Close())
	if _, isFileError := errors.AsType[*fs.PathError](err); isFileError {
		return newWriteError(s.root, c.Path, err)
	}
	return err
}

// cancelableWriter fails once ctx is canceled.
type cancelableWriter struct {
	ctx  context.Context
	file *os.File
}

func (w cancelableWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.file.Write(data)
}

// commit applies each change and, if one fails, rolls back the earlier ones.
func (s *stagingDirectory) commit() error {
	defer s.removeEmptyDirectories()
	for i, c := range s.changes {
		if err := s.applyChange(i); err != nil {
			outcome := "nothing was changed"
			for index := i; index >= 0; index-- {
				if s.revertChange(index, index < i) != nil {
					outcome = "some files are old and some new"
				}
			}
			return fmt.Errorf("%w; %s. If the file is open in another program, close it and try again",
				newWriteError(s.root, c.Path, err), outcome)
		}
	}
	return nil
}

func (s *stagingDirectory) applyChange(i int) error {
	c := s.changes[i]
	if c.isRemoval {
		return s.root.Rename(c.Path, s.getBackupPath(i))
	}
	// Back up by a hard link where supported, so that the path never goes missing.
	if exists(s.root, c.Path) && s.root.Link(c.Path, s.getBackupPath(i)) != nil {
		if err := s.root.Rename(c.Path, s.getBackupPath(i)); err != nil {
			return err
		}
	}
	if err := s.root.MkdirAll(path.Dir(c.Path), 0o777); err != nil {
		return err
	}
	return s.root.Rename(s.getNewPath(i), c.Path)
}

func (s *stagingDirectory) revertChange(i int, moved bool) error {
	name := s.changes[i].Path
	switch {
	case !moved && exists(s.root, name):
		return nil
	case exists(s.root, s.getBackupPath(i)):
		return s.root.Rename(s.getBackupPath(i), name)
	case moved:
		return s.root.Remove(name)
	}
	return nil
}

func (s *stagingDirectory) removeEmptyDirectories() {
	for _, c := range s.changes {
		if exists(s.root, c.Path) {
			continue
		}
		// Remove fails on a directory that is not empty, which ends the loop.
		for dir := path.Dir(c.Path); dir != "." && isDirectory(s.root, dir) && s.root.Remove(dir) == nil; {
			dir = path.Dir(dir)
		}
	}
}

func isDirectory(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	return err == nil && info.IsDir()
}
