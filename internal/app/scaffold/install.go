package scaffold

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/write"
)

// installFiles writes files to dir. A new directory is created atomically, by one rename.
func installFiles(dir string, files []write.File) error {
	dir = filepath.Clean(dir)
	if !exists(dir) {
		return installNewDirectory(dir, files)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a directory", dir)
	}
	// Keep an existing .gitignore, which new repositories often have.
	files = slices.DeleteFunc(slices.Clone(files), func(file write.File) bool {
		return file.Path == ".gitignore" && exists(filepath.Join(dir, file.Path))
	})
	var existing []string
	for _, file := range files {
		if exists(filepath.Join(dir, file.Path)) {
			existing = append(existing, file.Path)
		}
	}
	if len(existing) > 0 {
		return fmt.Errorf("%s already contains %s; init never overwrites, so nothing was written", dir,
			abbreviateList(existing))
	}
	return createFiles(dir, files)
}

func installNewDirectory(dir string, files []write.File) error {
	staged := filepath.Join(filepath.Dir(dir), ".rulebook-"+rand.Text())
	if err := createFiles(staged, files); err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return fmt.Errorf("cannot make %s: %w", dir, err)
	}
	defer os.RemoveAll(staged)
	return os.Rename(staged, dir)
}

func abbreviateList(names []string) string {
	const maxNames = 3
	if len(names) > maxNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNames], ", "), len(names)-maxNames)
	}
	return strings.Join(names, ", ")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// createFiles writes new files under dir. If one fails it removes what it made.
func createFiles(dir string, files []write.File) error {
	var created createdPaths
	for _, file := range files {
		if err := created.createFile(filepath.Join(dir, file.Path), file.Data); err != nil {
			for _, path := range slices.Backward(created) {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	return nil
}

// createdPaths lists the files and directories that were made, in order.
type createdPaths []string

func (a *createdPaths) createFile(path string, data []byte) error {
	if err := a.createDirectory(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*a = append(*a, path)
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

func (a *createdPaths) createDirectory(dir string) error {
	if exists(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	if err := a.createDirectory(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	*a = append(*a, dir)
	return nil
}
