package project

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/source"
)

// repositoryFilePattern matches the names of files that describe a repository, not its game.
var repositoryFilePattern = regexp.MustCompile(
	`^(readme|licen[cs]e|changelog|contributing|code_of_conduct|errata|summary|todo)\b`)

// warnOfUnlisted reports the book's Markdown files that no document mentions.
func (f *chapterFinder) warnOfUnlisted() {
	const maxReported = 5
	if f.diagnostics.HasErrors() {
		return
	}
	unlisted := slices.DeleteFunc(f.listMarkdown("."), func(relativePath string) bool {
		inner := filepath.Join(f.book.Dir, path.Dir(relativePath))
		return f.mentioned[source.FoldName(relativePath)] || f.isDraft(relativePath) ||
			repositoryFilePattern.MatchString(source.FoldName(path.Base(relativePath))) ||
			findEnclosingBook(inner) != filepath.Clean(f.book.Dir)
	})
	for i, relativePath := range unlisted {
		pos := diag.Start(filepath.ToSlash(filepath.Join(f.book.Dir, relativePath)))
		if i == maxReported && len(unlisted) > i+1 {
			f.diagnostics.Warnf(pos, "this file and %d more are in no document either", len(unlisted)-i-1)
			return
		}
		f.diagnostics.Warnf(pos,
			"this file is in no document, so it is not published; add %q to a document's chapters in book.toml, or "+
				"%q to leave it out", relativePath, "!"+relativePath)
	}
}

func (f *chapterFinder) hasUnpublishedFiles() bool {
	published := map[string]bool{}
	for _, document := range f.book.Documents {
		for _, chapter := range document.Chapters {
			published[source.FoldName(chapter.Path)] = true
		}
	}
	return slices.ContainsFunc(f.listMarkdown("."), func(file string) bool { return !published[source.FoldName(file)] })
}
