// Package source reads an author's files, and maps expanded Markdown back to them.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
)

// Limits on the size of one file, in bytes.
const (
	MaxTextSize   = 16 << 20
	maxBinarySize = 64 << 20
	maxImageSize  = 1 << 30
	// A golden holds every chapter of a document, expanded.
	maxGoldenSize = 256 << 20
)

// Root is a project's directory, outside which it reads nothing. Its methods take ordinary file paths, absolute or
// relative to the working directory, and diagnostics print them as given.
type Root struct {
	// Dir is the directory as the user named it.
	Dir string
	// Snapshot, which may be nil, supplies the content of each file and logs the access.
	Snapshot *Snapshot
	realPath string
}

// OpenRoot returns the root at dir.
func OpenRoot(dir string) (*Root, error) {
	resolved, err := FindRealPath(dir)
	if err != nil {
		return nil, wrapFileError(dir, err)
	}
	return &Root{Dir: dir, realPath: resolved}, nil
}

// Resolve returns the absolute path of a file or directory inside the root, with symlinks followed. Without an exact
// match it ignores case and Unicode normalization, as macOS does. The error for a missing file matches fs.ErrNotExist.
func (r *Root) Resolve(path string) (string, error) {
	resolved, err := FindRealPath(path)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = FindRealPath(matchStoredName(filepath.Clean(path)))
	}
	if err != nil {
		return "", wrapFileError(path, err)
	}
	if rel, err := filepath.Rel(r.realPath, resolved); err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s leads outside the project", filepath.ToSlash(path))
	}
	return resolved, nil
}

// ReadBytes reads an image, a font or another binary file.
func (r *Root) ReadBytes(path string) ([]byte, error) { return r.read(path, maxBinarySize) }

// StatImage resolves an image file and checks its size, without reading it.
func (r *Root) StatImage(path string) (resolved string, info fs.FileInfo, err error) {
	return r.stat(path, maxImageSize)
}

// LogAccess resolves a text file that may be read later, and adds it to the Snapshot's access log now.
func (r *Root) LogAccess(path string) (resolved string, err error) {
	resolved, _, err = r.stat(path, MaxTextSize)
	return resolved, err
}

// ReadText reads and decodes a text file. A read error is reported at namedAt, the position of the reference. The file
// is nil on an error.
func (r *Root) ReadText(path string, namedAt diag.Pos) (*File, diag.List) {
	return r.readText(path, namedAt, MaxTextSize)
}

// ReadGolden is ReadText for a file that this program wrote, which may be larger.
func (r *Root) ReadGolden(path string, namedAt diag.Pos) (*File, diag.List) {
	return r.readText(path, namedAt, maxGoldenSize)
}

func (r *Root) readText(path string, namedAt diag.Pos, limit int64) (*File, diag.List) {
	data, err := r.read(path, limit)
	if err != nil {
		return nil, diag.List{diag.From(namedAt, err)}
	}
	return Decode(filepath.ToSlash(path), data)
}

func (r *Root) stat(path string, limit int64) (resolved string, info fs.FileInfo, err error) {
	if resolved, err = r.Resolve(path); err != nil {
		return "", nil, err
	}
	r.Snapshot.logAccess(resolved)
	switch info, err = os.Stat(resolved); {
	case err != nil:
		err = wrapFileError(path, err)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a file", filepath.ToSlash(path))
	case info.Size() > limit:
		err = fmt.Errorf("%s is over the limit of %d MB for one file", filepath.ToSlash(path), limit>>20)
	}
	return resolved, info, err
}

func (r *Root) read(path string, limit int64) ([]byte, error) {
	resolved, _, err := r.stat(path, limit)
	if err != nil {
		return nil, err
	}
	data, err := r.Snapshot.ReadFile(resolved)
	if err != nil {
		return nil, wrapFileError(path, err)
	}
	return data, nil
}

// FoldName returns a key that is equal for file names that differ only in case or Unicode normalization.
func FoldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// matchStoredName replaces each missing segment of path with the one directory entry that has the same FoldName.
func matchStoredName(path string) string {
	parent := filepath.Dir(path)
	if _, err := os.Lstat(path); err == nil || parent == path {
		return path
	}
	parent, name := matchStoredName(parent), filepath.Base(path)
	entries, _ := os.ReadDir(parent) // An unreadable directory has no matches.
	var matches []string
	for _, entry := range entries {
		if FoldName(entry.Name()) == FoldName(name) {
			matches = append(matches, entry.Name())
		}
	}
	if len(matches) == 1 {
		name = matches[0]
	}
	return filepath.Join(parent, name)
}

// FindRealPath returns the absolute path of an existing file, with symlinks followed.
func FindRealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

type notExistError string

func (e notExistError) Error() string { return string(e) + " does not exist" }
func (notExistError) Unwrap() error   { return fs.ErrNotExist }

// wrapFileError rewrites err to name path as the author wrote it.
func wrapFileError(path string, err error) error {
	path = filepath.ToSlash(path)
	if errors.Is(err, fs.ErrNotExist) {
		return notExistError(path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
