package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/source"
)

const (
	configName = "book.toml"
	contentDir = "content"
)

// FindBooks returns the path of each book that a command's arguments name. With no arguments it looks in the working
// directory.
func FindBooks(args []string) ([]string, error) {
	named := len(args) > 0
	if !named {
		args = []string{"."}
	}
	var paths []string
	byName := map[string]string{}
	for _, arg := range args {
		for _, path := range listBooks(filepath.Clean(arg), named) {
			name := source.FoldName(getBookName(path))
			other, isDuplicate := byName[name]
			if !isDuplicate {
				byName[name] = path
				paths = append(paths, path)
			} else if !IsSameFile(other, path) {
				return nil, fmt.Errorf("%s and %s are both named %q, so their output would collide", other, path,
					getBookName(path))
			}
		}
	}
	return paths, nil
}

// FindSingleBook is FindBooks for a command that works on a single book.
func FindSingleBook(args []string) (string, error) {
	paths, err := FindBooks(args)
	if err != nil {
		return "", err
	}
	if len(paths) > 1 {
		return "", errors.New("there are several books here; name one of " + strings.Join(paths, ", "))
	}
	return paths[0], nil
}

// listBooks returns the books in the content directory of path, or else path itself. If the user named path, some book
// there must have a book.toml, as plain notes may have a content directory too.
func listBooks(path string, named bool) []string {
	if isConfigName(filepath.Base(path)) {
		return []string{filepath.Dir(path)}
	}
	if IsConfigured(path) || isDir(path) && newSiteIndex(path).findBookSite(path).tool == Hugo {
		return []string{path}
	}
	content := filepath.Join(path, contentDir)
	if filepath.Base(makeAbsolute(path)) == contentDir {
		content = path
	}
	entries, _ := os.ReadDir(content) // If it is missing, path is the book.
	var books []string
	for _, entry := range entries {
		dir := filepath.Join(content, entry.Name())
		if isDir(dir) && !IsSkippedDirectory(findProjectRoot(dir), dir) &&
			(IsConfigured(dir) || containsMarkdown(dir)) {
			books = append(books, dir)
		}
	}
	configured := slices.ContainsFunc(books, IsConfigured)
	if len(books) == 0 || named && !configured {
		return []string{path}
	}
	slices.SortFunc(books, compareNatural)
	return books
}

func containsMarkdown(dir string) bool {
	root, found := findProjectRoot(dir), false
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() && IsSkippedDirectory(root, path) {
			return filepath.SkipDir
		}
		if found = isMarkdown(path) && !isDotfile(filepath.Base(path)); found {
			return filepath.SkipAll
		}
		return nil
	})
	return found
}

// IsConfigured reports whether path is a directory with a book.toml.
func IsConfigured(path string) bool { return findConfig(path) != "" }

// findConfig returns the path of dir's book.toml, in any case, or "".
func findConfig(dir string) string {
	entries, _ := os.ReadDir(dir) // An unreadable directory has no book.toml.
	for _, entry := range slices.Backward(entries) {
		if isConfigName(entry.Name()) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

func isConfigName(name string) bool { return strings.EqualFold(name, configName) }

// findEnclosingBook returns the nearest directory, from dir up, that has a book.toml, or "".
func findEnclosingBook(dir string) string {
	for ; !IsConfigured(dir); dir = filepath.Join(dir, "..") {
		if abs := makeAbsolute(dir); abs == filepath.Dir(abs) {
			return ""
		}
	}
	return dir
}

// getBookName returns the directory's name or the file's stem.
func getBookName(path string) string {
	name := filepath.Base(makeAbsolute(path))
	if isDir(path) {
		return name
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// findProjectRoot returns the parent of content/ if dir is in one, and otherwise dir.
func findProjectRoot(dir string) string {
	if filepath.Base(filepath.Dir(makeAbsolute(dir))) == contentDir {
		return filepath.Join(dir, "..", "..")
	}
	return dir
}

func makeAbsolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsSameFile reports whether two paths lead to one existing file or directory.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
