// Package data reads a book's data directory: YAML, TOML, JSON, CSV and workbooks. Its values are nil, bool, int,
// float64, string, rule.Numeral, []any and rule.Record. They never change once loaded, so chapters may share them.
package data

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

// Limits on one file.
const (
	maxDepth  = 100
	maxValues = 1_000_000
)

// readers holds the reader for each extension of a text file. An error is a diag.Diagnostic; a warning comes with a
// value.
var readers = map[string]func(*source.File) (any, error){
	".yaml":   readYAML,
	".yml":    readYAML,
	".toml":   readTOML,
	".json":   readJSON,
	".jsonl":  readJSONLines,
	".ndjson": readJSONLines,
	".db":     readJSONLines,
	".csv":    readCSV,
	".tsv":    readTSV,
}

var (
	workbookExtensions            = []string{".xlsx", ".xlsm"}
	unsupportedWorkbookExtensions = []string{".xls", ".ods", ".numbers"}
)

// Load reads the data files under dir. Each is a field named by its stem, and a subdirectory is a nested record. shared
// lists more directories and files. Of two files with one name the later wins, and dir wins over all. language selects
// the words for no, such as those of "fi". The record is nil if there is no data.
func Load(root *source.Root, language, dir string, shared ...string) (rule.Record, diag.List) {
	l := &loader{root: root, language: language}
	var merged *record
	for i, path := range append(slices.Clip(shared), dir) {
		isShared := i < len(shared)
		l.visited, l.defersParsing = map[string]bool{}, isShared && isDirectory(path)
		switch resolved, err := root.Resolve(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			l.diagnostics.Add(diag.From(getStartPosition(path), err))
		case isDirectory(resolved):
			merged = mergeDirectories(merged, l.readDirectory(path, resolved))
		case isShared:
			merged = mergeDirectories(merged, l.readSharedFile(path))
		}
	}
	if merged == nil {
		return nil, l.diagnostics
	}
	return newRootRecord(merged), l.diagnostics
}

type loader struct {
	root     *source.Root
	language string
	// defersParsing is set in a shared directory, which may be a whole system's packs.
	defersParsing bool
	// visited detects symlink cycles.
	visited     map[string]bool
	diagnostics diag.List
}

func (l *loader) readSharedFile(path string) *record {
	stem, value, ok := l.readEntry(path)
	if !ok {
		l.diagnostics.Errorf(getStartPosition(path),
			"%s is not data that can be read; use CSV, TSV, XLSX, YAML, TOML or JSON", filepath.Base(path))
	}
	directory := newDirectory()
	directory.set(stem, value)
	return directory
}

func (l *loader) readDirectory(dir, resolved string) *record {
	directory := newDirectory()
	if l.visited[resolved] {
		l.diagnostics.Errorf(getStartPosition(dir),
			"a symlink makes this directory appear twice in the data; remove it")
		return directory
	}
	l.visited[resolved] = true
	entries, err := os.ReadDir(resolved)
	if err != nil {
		l.diagnostics.Errorf(getStartPosition(dir), "cannot list this directory: %v", errors.Unwrap(err))
	}
	fileNames := map[string]string{}
	for _, entry := range entries {
		name := norm.NFC.String(entry.Name())
		if extension := filepath.Ext(name); slices.Contains(unsupportedWorkbookExtensions, strings.ToLower(extension)) {
			directory.unsupportedFiles[normalizeKey(strings.TrimSuffix(name, extension))] = name
			continue
		}
		path := filepath.Join(dir, entry.Name())
		stem, value, ok := l.readEntry(path)
		if !ok {
			continue
		}
		if other, isDuplicate := fileNames[source.FoldName(stem)]; isDuplicate {
			l.diagnostics.Errorf(getStartPosition(path), "%s and %s would both be data.%s; rename or delete one",
				other, entry.Name(), stem)
			continue
		}
		fileNames[source.FoldName(stem)] = entry.Name()
		directory.set(stem, value)
	}
	return directory
}

// readEntry reads a file or a directory, and reports whether it is data.
func (l *loader) readEntry(path string) (stem string, value any, ok bool) {
	name := norm.NFC.String(filepath.Base(path))
	// Excel creates a lock file named ~$… beside an open workbook.
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return "", nil, false
	}
	stem, extension := strings.TrimSuffix(name, filepath.Ext(name)), strings.ToLower(filepath.Ext(name))
	var diagnostics diag.List
	switch read := readers[extension]; {
	case isDirectory(path):
		resolved, err := l.root.Resolve(path)
		if err != nil {
			l.diagnostics.Add(diag.From(getStartPosition(path), err))
			return "", nil, false
		}
		return name, l.readDirectory(path, resolved), true
	case slices.Contains(workbookExtensions, extension):
		value, diagnostics = l.readWorkbookFile(path)
	case read == nil || extension == ".db" && !l.startsWithObject(path):
		return "", nil, false
	case l.defersParsing && extension != ".csv" && extension != ".tsv": // A table may have warnings to report.
		value = l.deferParsing(path, read)
	default:
		value, diagnostics = l.parseFile(path, read)
	}
	l.diagnostics.Add(diagnostics...)
	return stem, value, true
}

// startsWithObject tells a NeDB pack from other files that end in .db, such as Thumbs.db.
func (l *loader) startsWithObject(path string) bool {
	content, _ := l.root.ReadBytes(path) // An unreadable file is not a pack.
	return bytes.HasPrefix(bytes.TrimLeft(content, "\uFEFF \t\r\n"), []byte("{"))
}

func (l *loader) parseFile(path string, read func(*source.File) (any, error)) (any, diag.List) {
	file, diagnostics := l.root.ReadText(path, getStartPosition(path))
	if file == nil {
		return nil, diagnostics
	}
	value, err := readFile(file, read)
	if err != nil {
		diagnostics.Add(diag.From(getStartPosition(path), err))
	}
	setLanguage(value, l.language)
	return value, diagnostics
}

// deferParsing returns a value that parses the file at path on first use.
func (l *loader) deferParsing(path string, read func(*source.File) (any, error)) *deferredValue {
	resolved, err := l.root.LogAccess(path)
	if err != nil {
		l.diagnostics.Add(diag.From(getStartPosition(path), err))
	}
	return &deferredValue{
		readBytes: func() ([]byte, error) { return l.root.Snapshot.ReadFile(resolved) },
		resolve: sync.OnceValues(func() (any, error) {
			value, diagnostics := l.parseFile(path, read)
			if diagnostics.HasErrors() {
				return nil, diagnostics[0]
			}
			return value, nil
		}),
	}
}

func readFile(file *source.File, read func(*source.File) (any, error)) (any, error) {
	if err := file.CheckConflictMarkers(); err != nil {
		return nil, err
	}
	return read(file)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func getStartPosition(path string) diag.Pos { return diag.Start(filepath.ToSlash(path)) }

func newDepthError(pos diag.Pos) error {
	return diag.Errorf(pos, "this is nested past the limit of %d levels", maxDepth)
}

func newValueCountError(pos diag.Pos) error {
	return diag.Errorf(pos, "this file is over the limit of %d values", maxValues)
}

func newDuplicateKeyError(pos diag.Pos, key string) error {
	return diag.Errorf(pos, "the key %q appears twice; remove or rename one", key)
}

func newNoBreakSpaceError(pos diag.Pos) error {
	return diag.Errorf(pos, "this is a no-break space, as in pasted text; retype it as a plain one")
}

func newNonFiniteError(pos diag.Pos, text string) error {
	return diag.Errorf(pos, "%s is not a number that a book can print; put it in quotes if it is text", text)
}
