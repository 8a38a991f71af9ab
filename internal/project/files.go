package project

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// The names of the files and directories that Rulebook writes.
const (
	// ledgerSuffix follows a document's name in the name of its ledger.
	ledgerSuffix = ".figures"
	// PrivateSuffix is appended to the output directory's name to give the private output directory.
	PrivateSuffix = "-private"
	// PlayersDir is the subdirectory of the golden directory that records the players' edition.
	PlayersDir = "players"
	// StateDir is in each output directory, and ManifestFile lists what was written there.
	StateDir     = ".rulebook"
	ManifestFile = StateDir + "/files.json"
)

// IsSkippedDirectory reports whether dir is excluded from the search for chapters. The names out and golden are
// reserved only directly in root: dragons/golden may hold chapters.
func IsSkippedDirectory(root, dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	return isDotfile(name) || name == "node_modules" || isOutputDirectory(dir) ||
		(name == "out" || name == "golden") && IsSameFile(filepath.Dir(dir), root) ||
		name == "golden" && containsLedgers(dir)
}

func isOutputDirectory(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ManifestFile))
	return err == nil
}

func containsLedgers(dir string) bool {
	ledgers, _ := fs.Glob(os.DirFS(dir), "*/*"+ledgerSuffix) // The pattern is valid.
	return len(ledgers) > 0
}

func isDotfile(name string) bool { return strings.HasPrefix(name, ".") }

func isMarkdown(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".md" || ext == ".markdown"
}

func isTemplate(name string) bool { return strings.EqualFold(filepath.Ext(name), ".tmpl") }

// listFiles returns the files under dir in natural order, as slash paths relative to dir. A missing directory is empty.
func (l *loader) listFiles(dir string) []string {
	if files, found := l.listings[dir]; found {
		return files
	}
	var files []string
	visited := map[string]bool{}
	var walk func(relativePath string)
	walk = func(relativePath string) {
		directory := filepath.Join(dir, relativePath)
		resolved, err := l.book.Root.Resolve(directory)
		var entries []os.DirEntry
		if err == nil && !visited[resolved] {
			visited[resolved] = true
			entries, err = os.ReadDir(resolved)
		}
		if err != nil && !isNotExist(err) {
			l.diagnostics.Add(diag.From(diag.Start(filepath.ToSlash(directory)), err))
		}
		for _, entry := range entries {
			fullPath := filepath.Join(resolved, entry.Name())
			switch {
			case isDotfile(entry.Name()):
			case !entry.IsDir() && (entry.Type().IsRegular() || !isDir(fullPath)):
				files = append(files, path.Join(relativePath, entry.Name()))
			case !IsSkippedDirectory(l.book.Root.Dir, fullPath):
				walk(path.Join(relativePath, entry.Name()))
			}
		}
	}
	walk(".")
	slices.SortFunc(files, compareNatural)
	l.listings[dir] = files
	return files
}

// compareNatural orders paths segment by segment, with 2 before 10, ignoring case. A file comes before the directory
// that shares its stem.
func compareNatural(a, b string) int {
	parts := func(name string) []string {
		return strings.Split(source.FoldName(strings.TrimSuffix(name, path.Ext(name))), "/")
	}
	return cmp.Or(slices.CompareFunc(parts(a), parts(b), compareSegment), strings.Compare(a, b))
}

func compareSegment(a, b string) int {
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, "0123456789"), strings.TrimLeft(b, "0123456789")
		if len(restA) == len(a) || len(restB) == len(b) {
			if a[0] != b[0] {
				return cmp.Compare(a[0], b[0])
			}
			a, b = a[1:], b[1:]
			continue
		}
		numberA, numberB := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
		if order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), strings.Compare(numberA, numberB)); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}
