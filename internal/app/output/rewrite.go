package output

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"rulebook/internal/source"
	"rulebook/internal/write"
)

// Rewrite replaces or creates one of the author's own files.
type Rewrite struct {
	Path string
	Data []byte
	// BackupPath, unless it is "", gets a copy of the file's present content.
	BackupPath string
}

// RewriteFiles applies all of rewrites or none. An existing file keeps its mode, and a symlink is followed.
func RewriteFiles(rewrites []Rewrite) error {
	var changes []change
	for _, rewrite := range rewrites {
		replacement := change{File: write.File{Path: resolvePath(rewrite.Path), Data: rewrite.Data}}
		if info, err := os.Stat(rewrite.Path); err == nil {
			replacement.mode = info.Mode().Perm()
		}
		if rewrite.BackupPath != "" {
			original, err := os.ReadFile(rewrite.Path)
			if err != nil {
				return err
			}
			backup := write.File{Path: resolvePath(rewrite.BackupPath), Data: original}
			changes = append(changes, change{File: backup, mode: replacement.mode})
		}
		changes = append(changes, replacement)
	}
	if len(changes) == 0 {
		return nil
	}
	directory := filepath.Dir(changes[0].Path)
	isOutside := func(c change) bool {
		relative, err := filepath.Rel(directory, c.Path)
		return err != nil || !filepath.IsLocal(relative)
	}
	for directory != filepath.Dir(directory) && slices.ContainsFunc(changes, isOutside) {
		directory = filepath.Dir(directory)
	}
	for i, c := range changes {
		relative, _ := filepath.Rel(directory, c.Path) // apply rejects an empty path.
		changes[i].Path = filepath.ToSlash(relative)
	}
	root, err := openSubdirectory(directory, ".")
	if err != nil {
		return err
	}
	defer root.Close()
	return applyChanges(context.Background(), root, ".", changes)
}

// resolvePath returns the real path of a file, which need not exist yet.
func resolvePath(path string) string {
	resolved, err := source.FindRealPath(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(resolvePath(parent), filepath.Base(path))
	}
	return resolved
}
