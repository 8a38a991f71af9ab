package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// BookDirectory gives chapters access to the book's other files. Its paths are slash paths relative to Dir.
type BookDirectory struct {
	Root *source.Root
	Dir  string
	// Tool is the program that the directory was written for, or "".
	Tool Tool
	// HasTemplates is set if every {{ and }} is Rulebook's, so that other tools' uses of them are not read.
	HasTemplates bool
	// HardBreaks is set if a newline in a paragraph is a line break, as in Obsidian.
	HardBreaks bool
	// Expand, if set, runs the templates of a chapter that another one embeds.
	Expand func(*source.File) (*source.File, diag.List)
	// getNameIndex returns the project's files by case-folded name, without any Markdown extension.
	getNameIndex func() map[string][]string
	sites        *siteIndex
}

// IsHidden reports whether the tool that the book was written for would not publish file.
func (f *BookDirectory) IsHidden(file string) bool {
	return f.sites != nil && !f.HasTemplates && f.sites.isHidden(filepath.Join(f.Dir, file))
}

// Exists reports whether there is a file or a directory at the path file.
func (f *BookDirectory) Exists(file string) bool {
	_, err := f.Root.Resolve(filepath.Join(f.Dir, file))
	return err == nil
}

// ReadText returns the text of file, after Expand if that is set. It is nil on an error.
func (f *BookDirectory) ReadText(file string, namedAt diag.Pos) (*source.File, diag.List) {
	text, diagnostics := f.Root.ReadText(filepath.Join(f.Dir, file), namedAt)
	if text != nil && f.Expand != nil {
		return f.Expand(text)
	}
	return text, diagnostics
}

// LocateFile resolves the path file, written in chapter: relative to the chapter, then to the book's directory, and
// then by name if the book has a Tool.
func (f *BookDirectory) LocateFile(chapter, file string) (string, bool) {
	candidates := []string{path.Join(path.Dir(chapter), file), path.Join(".", file)}
	if strings.HasPrefix(file, "/") {
		candidates = candidates[1:]
	}
	for _, candidate := range candidates {
		if f.Exists(candidate) {
			return candidate, true
		}
	}
	if f.Tool == "" {
		return "", false
	}
	return f.FindByName(chapter, file)
}

// FindByName resolves name, as in [[Combat]], from chapter. Of several matches it prefers the longest matching path
// suffix, and then the nearest file.
func (f *BookDirectory) FindByName(chapter, name string) (string, bool) {
	requested, from := splitLinkPath(name), strings.Split(chapter, "/")
	slices.Reverse(requested)
	found := f.getNameIndex()[requested[0]]
	if len(found) == 0 {
		return "", false
	}
	scoreSuffix := func(file string) int {
		parts := splitLinkPath(file)
		slices.Reverse(parts)
		return countCommonPrefix(parts, requested)
	}
	scoreProximity := func(file string) int { return countCommonPrefix(strings.Split(path.Dir(file), "/"), from) }
	return slices.MinFunc(found, func(a, b string) int {
		return cmp.Or(scoreSuffix(b)-scoreSuffix(a), scoreProximity(b)-scoreProximity(a),
			strings.Count(a, "/")-strings.Count(b, "/"))
	}), true
}

// splitLinkPath returns the normalized segments of file. combat.md, combat.html and combat/index.md all give combat,
// and spaces become hyphens.
func splitLinkPath(file string) []string {
	file = strings.ReplaceAll(source.FoldName(path.Clean(file)), " ", "-")
	if isMarkdown(file) || path.Ext(file) == ".html" {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	parts := strings.Split(file, "/")
	if last := len(parts) - 1; last > 0 && strings.TrimPrefix(parts[last], "_") == "index" {
		return parts[:last]
	}
	return parts
}

func countCommonPrefix(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// indexNames indexes the files under top, which is the book's directory or an ancestor of it.
func (l *loader) indexNames(top string) map[string][]string {
	// The book's own listing has already reported any error.
	scratchLoader := &loader{book: l.book, listings: map[string][]string{}}
	named := map[string][]string{}
	for _, relativePath := range scratchLoader.listFiles(top) {
		file, _ := filepath.Rel(l.book.Dir, filepath.Join(top, relativePath))
		file = filepath.ToSlash(file)
		parts := splitLinkPath(file)
		named[parts[len(parts)-1]] = append(named[parts[len(parts)-1]], file)
		if stem := splitLinkPath(path.Base(file))[0]; stem != parts[len(parts)-1] {
			named[stem] = append(named[stem], file)
		}
	}
	return named
}
