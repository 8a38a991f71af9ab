package workspace

import (
	"path/filepath"

	"rulebook/internal/project"
)

// watchPlan is what a Monitor needs to know of a book, whether or not it builds.
type watchPlan struct {
	root string
	// directories contain files that the book names, which may not exist yet and may be in skipped directories.
	directories []string
	usesGo      bool
}

// readWatchPlan returns false if the book at path cannot be loaded. The build reports why.
func readWatchPlan(path string) (watchPlan, bool) {
	book, _ := project.Load(path)
	if book == nil {
		return watchPlan{}, false
	}
	plan := watchPlan{root: RealPath(book.Root.Dir), usesGo: book.Game.Name != ""}
	directories := map[string]bool{book.Dir: true}
	files := []string{book.Module.Name, book.Cover.Name, book.BackCover.Name}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			files = append(files, chapter.File)
		}
	}
	for _, file := range files {
		if file != "" {
			directories[filepath.Dir(file)] = true
		}
	}
	for directory := range directories {
		plan.directories = append(plan.directories, RealPath(directory))
	}
	return plan, true
}

// RealPath returns path made absolute, with symlinks resolved if it exists, so that a file has one name.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}
