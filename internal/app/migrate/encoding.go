// Package migrate converts a book's text files from a legacy encoding to UTF-8.
package migrate

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"rulebook/internal/app/build"
	"rulebook/internal/app/output"
	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// Encoding is a legacy encoding.
type Encoding struct {
	encoding.Encoding
	name string
}

// FindEncoding returns the encoding that has the label name in the WHATWG Encoding Standard.
func FindEncoding(name string) (Encoding, error) {
	found, _ := htmlindex.Get(name) // Name rejects nil.
	canonicalName, err := htmlindex.Name(found)
	if err != nil || canonicalName == "utf-8" || canonicalName == "replacement" {
		return Encoding{},
			fmt.Errorf("--encoding %q is not a legacy encoding; name the one that the files are in now, "+
				"such as windows-1252, windows-1250, windows-1251, macintosh, shift_jis, gbk or utf-16le", name)
	}
	return Encoding{found, canonicalName}, nil
}

// decode returns data as UTF-8. ok is false if data is not valid text in e.
func (e Encoding) decode(data []byte) (text string, ok bool) {
	// Almost any bytes are valid UTF-16, but real text in it has NUL bytes, if only in its line endings.
	if strings.HasPrefix(e.name, "utf-16") != bytes.Contains(data, []byte{0}) {
		return "", false
	}
	decoded, err := e.NewDecoder().Bytes(data)
	return string(decoded), err == nil && !bytes.ContainsAny(decoded, "\x00\uFFFD")
}

// Conversion describes a converted file.
type Conversion struct {
	Path, BackupPath string
	// Sample is the file's first word that is not ASCII, from which the user can tell whether the encoding was right.
	Sample string
}

// textExtensions are those of the files that a build may decode without reporting an error itself.
var textExtensions = strings.Fields(".md .markdown .tmpl .html .css .js .mjs .cjs .ts .mts")

// ConvertFiles converts each file that the books at paths read, that is not UTF-8 and that is valid in from. It keeps
// the originals, and converts every such file or none.
func ConvertFiles(builder build.Builder, paths []string, from Encoding) ([]Conversion, error) {
	converted := map[string]string{}
	// A file that cannot be read hides the files that it names, so this compiles until it finds no more.
	for previousCount := -1; previousCount < len(converted); {
		previousCount = len(converted)
		for _, path := range listTextFiles(builder, paths, converted) {
			data, err := os.ReadFile(path)
			if file, _ := source.Decode(path, data); err != nil || file != nil {
				continue
			}
			if text, ok := from.decode(data); ok {
				converted[path] = text
			}
		}
	}
	var conversions []Conversion
	var rewrites []output.Rewrite
	for _, path := range slices.Sorted(maps.Keys(converted)) {
		text, backupPath := converted[path], path+"."+from.name+".orig"
		if _, err := os.Lstat(backupPath); err == nil {
			return nil, fmt.Errorf("%s exists, so nothing was converted; move it away", backupPath)
		}
		conversions = append(conversions, Conversion{shortenPath(path), shortenPath(backupPath), findSample(text)})
		if extension := strings.ToLower(filepath.Ext(path)); extension == ".csv" || extension == ".tsv" {
			text = "\uFEFF" + text // Without a BOM, Excel reads a legacy encoding.
		}
		rewrites = append(rewrites, output.Rewrite{Path: path, BackupPath: backupPath, Data: []byte(text)})
	}
	if err := output.RewriteFiles(rewrites); err != nil {
		return nil, err
	}
	return conversions, nil
}

// listTextFiles compiles the books at paths with overlays, and returns the real paths of the text files that they read.
func listTextFiles(builder build.Builder, paths []string, overlays map[string]string) []string {
	builder.Snapshot = source.NewSnapshot(overlays)
	var diagnostics diag.List
	for _, path := range paths {
		_, bookDiagnostics := builder.Compile(path)
		diagnostics.Add(bookDiagnostics...)
	}
	files := slices.DeleteFunc(builder.Snapshot.ListAccessed(0), func(path string) bool {
		return !slices.Contains(textExtensions, strings.ToLower(filepath.Ext(path)))
	})
	for _, diagnostic := range diagnostics {
		if path, err := source.FindRealPath(diagnostic.Pos.File); err == nil && diagnostic.Code == source.CodeEncoding {
			files = append(files, path)
		}
	}
	return files
}

// shortenPath returns path relative to the working directory, if it is inside that.
func shortenPath(path string) string {
	workingDirectory, _ := source.FindRealPath(".") // If this fails, so does Rel.
	if relative, err := filepath.Rel(workingDirectory, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func findSample(text string) string {
	const maxLength = 40
	for word := range strings.FieldsSeq(text) {
		if utf8.RuneCountInString(word) < len(word) {
			return fmt.Sprintf("%.*s", maxLength, word)
		}
	}
	return ""
}
