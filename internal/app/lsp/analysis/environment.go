package analysis

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulebook/internal/app/build"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

const configName = "book.toml"

// environment is everything of a book but the text of its chapters.
type environment struct {
	// version is the Version.Others that it was loaded at.
	version int
	plan    *project.Book
	library *expand.Library
	// chapters lists each chapter's file once. nameByRealPath has the name that positions use for each file that was
	// read.
	chapters       []string
	nameByRealPath map[string]string
	getGoIndex     func() *goIndex
	// scriptDeclarations caches listRuleDeclarations for JavaScript and TypeScript rules.
	scriptDeclarations map[string]declaration
}

// reload returns the environment for request. While the settings, rules or data have errors, it keeps those of e, which
// may be nil.
func (e *environment) reload(games build.Games, bookPath string, request Request) *environment {
	if e != nil && e.version == request.Version.Others {
		return e
	}
	overlays := maps.Clone(request.Overlays)
	for path, text := range overlays {
		if strings.EqualFold(filepath.Ext(path), ".tmpl") {
			overlays[path] = expand.RepairSyntax(source.Clean(text))
		}
	}
	snapshot := source.NewSnapshot(overlays)
	plan, _ := project.LoadSnapshot(bookPath, snapshot) // The check reports the diagnostics.
	if plan == nil || len(plan.Documents) == 0 && e != nil {
		return e
	}
	loaded := &environment{version: request.Version.Others, plan: plan, nameByRealPath: map[string]string{}}
	loaded.library, _ = build.Builder{Games: games, Snapshot: snapshot}.LoadTemplates(plan)
	if loaded.library == nil && e != nil {
		loaded.library = e.library
	} else if loaded.library == nil {
		loaded.library, _ = expand.NewLibrary(&rule.Set{}, diag.Pos{}, nil, nil)
	}
	loaded.getGoIndex = sync.OnceValue(func() *goIndex { return buildGoIndex(plan.Root.Dir, games[plan.Game.Name]) })
	for _, path := range snapshot.ListAccessed(0) {
		loaded.nameByRealPath[path] = filepath.ToSlash(path)
	}
	for _, document := range plan.Documents {
		for _, chapter := range document.Chapters {
			loaded.chapters = append(loaded.chapters, filepath.ToSlash(chapter.File))
		}
	}
	loaded.chapters = slices.Compact(slices.Sorted(slices.Values(loaded.chapters)))
	for _, name := range slices.Concat(loaded.chapters, plan.Templates) {
		loaded.nameByRealPath[workspace.RealPath(name)] = filepath.ToSlash(name)
	}
	return loaded
}

// A view is an environment with the text of one request.
type view struct {
	*environment
	// book is the latest that compiled, or nil. While a chapter has an error, its positions may be outdated.
	book     *build.Book
	overlays map[string]string
	snapshot *source.Snapshot
}

func newView(e *environment, book *build.Book, request Request) *view {
	return &view{e, book, request.Overlays, source.NewSnapshot(request.Overlays)}
}

// readFile returns nil if the file cannot be read.
func (v *view) readFile(name string) *source.File {
	data, err := v.snapshot.ReadFile(workspace.RealPath(name))
	if err != nil {
		return nil
	}
	file, _ := source.Decode(filepath.ToSlash(name), data)
	return file
}

// inspectChapters passes the events of every chapter to observe, until that returns false.
func (v *view) inspectChapters(library *expand.Library, observe func(expand.Event) bool) {
	keepGoing := true
	for _, name := range v.chapters {
		if file := v.readFile(name); file != nil && keepGoing {
			library.Inspect(file, func(event expand.Event) bool {
				keepGoing = observe(event)
				return keepGoing
			})
		}
	}
}

// inspectFile passes the events in file, a chapter or a template file, to observe until that returns false.
func (v *view) inspectFile(file *source.File, observe func(expand.Event) bool) {
	observeInFile := func(event expand.Event) bool { return event.File.Name != file.Name || observe(event) }
	if slices.Contains(v.chapters, file.Name) {
		v.library.Inspect(file, observeInFile)
	} else {
		v.inspectChapters(v.library.WithTemplateFile(file), observeInFile)
	}
}

// evaluateExpression returns the value of a template expression that has no variables.
func (v *view) evaluateExpression(expression string) (result value.Value, ok bool) {
	v.library.Inspect(&source.File{Text: "{{ " + expression + " }}"}, func(event expand.Event) bool {
		result, ok = event.Value, event.Kind == expand.ActionEvent
		return !ok
	})
	return result, ok
}
