package build

import (
	"path/filepath"
	"strings"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/memo"
	"rulebook/internal/project"
	"rulebook/internal/source"
)

// hiddenOpener replaces another tool's {{ while templates run. It has the same length, and no source has a NUL.
const hiddenOpener = "{\x00"

// In a book with a dialect, only "{{ " and "{{- " start an action.
var openerHider = strings.NewReplacer("{{ ", "{{ ", "{{- ", "{{- ", `"{{"`, `"{{"`, "{{", hiddenOpener)

// expandDialect is expandCached for a book with a dialect, in which {{monster and {{< figure >}} are not actions.
func expandDialect(cache *memo.Cache, templates library, file *source.File, getHash func() memo.Hash) expansion {
	hidden := &source.File{Name: file.Name, Text: openerHider.Replace(file.Text)}
	result := expandCached(cache, templates, hidden, getHash)
	if result.value != nil {
		result.value = new(*result.value)
		result.value.Markdown = strings.ReplaceAll(result.value.Markdown, hiddenOpener, "{{")
	}
	return result
}

// newEmbedExpander returns the function that runs the templates of the chapters of plan when they are embedded.
func newEmbedExpander(plan *project.Book, templates library) func(*source.File) (*source.File, diag.List) {
	isChapter := map[string]bool{}
	for _, document := range plan.Documents {
		for _, chapter := range document.Chapters {
			isChapter[source.FoldName(filepath.ToSlash(chapter.File))] = true
		}
	}
	var mutex sync.Mutex // Chapters are parsed concurrently, even if the rules are serial.
	return func(file *source.File) (*source.File, diag.List) {
		if !isChapter[source.FoldName(file.Name)] {
			return file, nil
		}
		mutex.Lock()
		defer mutex.Unlock()
		result := expandDialect(nil, templates, file, nil)
		if result.diagnostics.HasErrors() {
			return nil, filterErrors(result.diagnostics)
		}
		return &source.File{Name: file.Name, Text: result.value.Markdown}, nil
	}
}
