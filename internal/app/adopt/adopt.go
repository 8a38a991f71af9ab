// Package adopt rewrites typed Markdown as a book that calls its rules. It matches tables and formulas to a module's
// exports by name, and then compares their values.
package adopt

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rulebook/internal/app/build"
	"rulebook/internal/app/output"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/funcs"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
)

const (
	// OriginalSuffix is appended to a chapter's name for the backup made before its first rewrite.
	OriginalSuffix = ".orig"
	// callTimeout limits one call of a function that is tried against a table.
	callTimeout = 100 * time.Millisecond
)

// Result describes what Run did.
type Result struct {
	// Dir is the directory of book.toml.
	Dir          string
	WrittenPaths []string
	// BoundCount is the number of typed numbers that became calls.
	BoundCount int
	// Disagreements has a warning for each cell, row or formula on which the page and the code differ.
	Disagreements diag.List
	// Formulas has a note for each formula that matches a rule.
	Formulas   []Note
	StillTyped []TypedNumbers
	HasGoldens bool
}

// Note is information for the author, at a position.
type Note struct {
	Pos  diag.Pos
	Text string
}

// An adoption is the state of one Run.
type adoption struct {
	Result
	// book is compiled without the disputed markers of earlier runs.
	book *build.Book
	// chapters are the files to rewrite.
	chapters  []*chapterFile
	module    *module
	templates *expand.Library
	rewrites  []output.Rewrite
}

// Run adopts the Markdown at path with the module at modulePath. If the result is nil, nothing was written.
func Run(builder build.Builder, path, modulePath string) (*Result, diag.List) {
	a := &adoption{}
	for _, step := range []func() diag.List{
		func() diag.List { return a.compile(builder, path) },
		func() diag.List { return a.loadModule(modulePath) },
		func() diag.List { return a.rewriteBook(path, modulePath) },
	} {
		if diagnostics := step(); diagnostics.HasErrors() {
			return nil, diagnostics
		}
	}
	if err := output.RewriteFiles(a.rewrites); err != nil {
		return nil, diag.List{diag.From(a.book.Plan.Pos, err)}
	}
	builder.KeepsCheckData = true
	book, diagnostics := builder.Compile(a.Dir)
	diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Code == funcs.CodeDisputed })
	if book == nil {
		return &a.Result, diagnostics
	}
	_, err := os.Stat(book.Plan.GoldenDir())
	a.HasGoldens = err == nil
	for _, inventory := range book.Inventories {
		typed := inventory.FilterByOrigin([]doc.Origin{doc.Typed})
		a.StillTyped = append(a.StillTyped, a.module.listTypedNumbers(typed)...)
	}
	return &a.Result, diagnostics
}

// compile reads the chapters at path, and compiles their book. That is the enclosing book if an earlier run made one.
func (a *adoption) compile(builder build.Builder, path string) diag.List {
	bookPath := path
	plan, diagnostics := project.Load(path)
	if plan != nil && plan.EnclosingBook != "" {
		bookPath = plan.EnclosingBook
		plan, diagnostics = project.Load(bookPath)
	}
	if diagnostics.HasErrors() {
		return diagnostics
	}
	overlays := map[string]string{}
	for _, document := range plan.Documents {
		for _, chapter := range document.Chapters {
			realPath, err := plan.Root.Resolve(chapter.File)
			_, isDuplicate := overlays[realPath]
			if err != nil || isDuplicate ||
				bookPath != path && !filepath.IsLocal(makeRelativePath(path, chapter.File)) {
				continue // Compile reports the error.
			}
			file, diagnostics := readChapterFile(plan, chapter)
			if file == nil {
				return diagnostics
			}
			a.chapters, overlays[realPath] = append(a.chapters, file), file.Text
		}
	}
	if len(a.chapters) == 0 && bookPath != path {
		return diag.List{diag.Errorf(plan.Pos, "%s is inside this book, but no document lists its files; add them to "+
			"chapters, and adopt again", path)}
	}
	builder.Snapshot = source.NewSnapshot(overlays)
	if a.book, diagnostics = builder.Compile(bookPath); a.book == nil {
		return diagnostics
	}
	return nil
}

// loadModule loads the module at modulePath, and chooses the directory of book.toml.
func (a *adoption) loadModule(modulePath string) diag.List {
	plan, pos := a.book.Plan, diag.Start(filepath.ToSlash(modulePath))
	_, err := os.Stat(modulePath)
	switch {
	case rule.LoadModule == nil:
		err = errors.New(
			`this program cannot run JavaScript rules; add import _ "rulebook/javascript" to its main package`)
	case err != nil:
		err = errors.New("there is no such file")
	case plan.Game.Name != "" || plan.Module.Name != "" && !project.IsSameFile(plan.Module.Name, modulePath):
		err = diag.Errorf(plan.Pos, "this book already has other rules than %s", modulePath)
	default:
		a.Dir, err = findConfigDirectory(plan, modulePath)
	}
	root := plan.Root
	if err == nil && a.Dir != plan.Dir {
		root, err = source.OpenRoot(a.Dir)
	}
	if err != nil {
		return diag.List{diag.From(pos, err)}
	}
	reference := plan.RulesModule()
	reference.FileReference = rule.FileReference{Path: modulePath, Pos: pos}
	rules, diagnostics := rule.LoadModule(root, reference)
	if rules == nil {
		return diagnostics
	}
	if rules.Watchdog != nil {
		rules.Watchdog.SetLimits(watchdog.Limits{Timeout: callTimeout, MaxMemory: rules.Watchdog.Limits().MaxMemory})
	}
	a.module = readModule(rules, root)
	if a.templates, diagnostics = expand.NewLibrary(rules, pos, nil, nil); a.templates != nil {
		a.templates.Locale = a.book.Doc.Locale()
	}
	return diagnostics
}

func (a *adoption) addRewrite(rewrite output.Rewrite) {
	a.rewrites = append(a.rewrites, rewrite)
	if rewrite.BackupPath != "" {
		a.WrittenPaths = append(a.WrittenPaths, filepath.ToSlash(rewrite.BackupPath))
	}
	a.WrittenPaths = append(a.WrittenPaths, filepath.ToSlash(rewrite.Path))
}

// rewriteBook matches all the tables at once, so that a collection goes to the table that fits it best.
func (a *adoption) rewriteBook(path, modulePath string) diag.List {
	dialect := chooseDialect(a.book.Plan, a.chapters)
	if err := a.configure(path, modulePath, dialect); err != nil {
		return diag.List{diag.From(a.book.Plan.Pos, err)}
	}
	pages := listPages(a.book.Doc.Book)
	var tables []*table
	for _, file := range a.chapters {
		tables = append(tables, pages[file.Name].tables...)
	}
	a.module.matchTables(tables)
	for _, file := range a.chapters {
		w := newRewriter(file, a.templates, &a.Result)
		if a.book.Plan.IsPlainMarkdown {
			w.escapeActions()
		}
		for _, t := range pages[file.Name].tables {
			w.rewriteTable(t)
		}
		for _, text := range pages[file.Name].texts {
			for _, match := range a.module.matchFormulas(text) {
				w.rewriteFormula(match)
			}
		}
		if content, isChanged := file.applyEdits(w.listEdits()); isChanged {
			rewrite := output.Rewrite{Path: file.Name, Data: content}
			if _, err := os.Lstat(file.Name + OriginalSuffix); err != nil {
				rewrite.BackupPath = file.Name + OriginalSuffix
			}
			a.addRewrite(rewrite)
		}
	}
	return nil
}
