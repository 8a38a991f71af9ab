// Package build runs the pipeline: from a book's directory to its doc tree, and from that to the files of each format.
// Only Publish saves anything.
package build

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/link"
	"rulebook/internal/memo"
	"rulebook/internal/parallel"
	"rulebook/internal/project"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/data"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/typeset/chart"
	"rulebook/internal/typeset/style"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/lint"
)

// Games holds the rules of each Go game in the program, by name.
type Games map[string]map[string]any

// Builder builds books.
type Builder struct {
	// Context, if set, stops the work when it is canceled.
	Context context.Context
	Games   Games
	// LoadModule, if set, replaces rule.LoadModule.
	LoadModule rule.Loader
	// KeepsCheckData retains what only check needs: each chapter's expanded source, and the typed numbers of documents
	// that are not strict.
	KeepsCheckData bool
	// Program, if set, is an executable that runs the command line with the same Games.
	Program string
	// Progress, if set, is called at the start of each step, from any goroutine.
	Progress func(step string)
	// Snapshot, if set, supplies the project's files.
	Snapshot *source.Snapshot
	// Cache, if set, holds the expanded and parsed chapters of earlier builds. It requires a Snapshot.
	Cache *memo.Cache
}

// Book is a compiled book.
type Book struct {
	Plan *project.Book
	Doc  *design.Book
	// Inventories has an entry for each of Doc's documents.
	Inventories []figure.Inventory
	// Rules is nil for plain Markdown.
	Rules *rule.Set
	// Globals has the rules and the data under the names that templates use.
	Globals map[string]any
	// LibraryHash identifies the settings, rules, data and templates in an incremental build.
	LibraryHash memo.Hash
	// Sources has each document's expanded chapters, if Builder.KeepsCheckData is set.
	Sources [][]*source.Expanded

	// mayHideText is set if a chapter may have a comment, or turned out to be a draft.
	mayHideText bool
	path        string
	builder     Builder
}

func (b Builder) reportProgress(step string) {
	if b.Progress != nil {
		b.Progress(step)
	}
}

// Compile compiles the book at path. It returns nil if an error left the tree incomplete. After a failed assert or a
// typed number it returns the book, which can be checked but must not be published.
func (b Builder) Compile(path string) (_ *Book, diagnostics diag.List) {
	defer recoverAsDiagnostic(&diagnostics, diag.Start(filepath.ToSlash(path)))
	if cancellation := checkCanceled(b.Context); cancellation != nil {
		return nil, cancellation
	}
	plan, diagnostics := project.LoadSnapshot(path, b.Snapshot)
	if plan == nil {
		return nil, diagnostics
	}
	templates, additional := b.loadLibrary(plan)
	if diagnostics.Add(additional...); templates.Library == nil && !plan.IsPlainMarkdown {
		return nil, diagnostics.Sorted()
	}
	book := &Book{path: path, builder: b, Plan: plan, Doc: &design.Book{Book: new(plan.Meta), Design: plan.Design}}
	if templates.Library != nil {
		book.Rules, book.Globals, book.LibraryHash = templates.Rules, templates.Globals(), templates.hash
	}
	diagnostics.Add(b.readChapters(book, templates)...)
	if cancellation := checkCanceled(b.Context); cancellation != nil {
		return nil, cancellation
	}
	if !isComplete(diagnostics) {
		// Report only errors: every link into a chapter that failed would get a warning.
		diagnostics.Add(filterErrors(book.resolveReferences())...)
		return nil, diagnostics.Sorted()
	}
	diagnostics.Add(book.resolveReferences()...)
	var stageDiagnostics [3]diag.List
	parallel.Do(
		func() { stageDiagnostics[0] = book.collectFigures(b.KeepsCheckData, "") },
		func() {
			stageDiagnostics[1] = slices.Concat(book.checkPlots(), style.CheckStylesheet(book.Doc.Look),
				book.checkEnclosingBook())
		},
		func() { stageDiagnostics[2] = lint.CheckBook(book.Doc.Book) },
	)
	diagnostics.Add(slices.Concat(stageDiagnostics[:]...)...)
	diagnostics.Add(book.markSecrets()...)
	diagnostics = lint.RemoveSuppressed(book.Doc.Book, diagnostics).Sorted()
	if !isComplete(diagnostics) {
		return nil, diagnostics
	}
	if b.Cache != nil {
		hashLinkedChapters(book.Doc.Book)
	}
	return book, diagnostics
}

func isComplete(diagnostics diag.List) bool {
	return !slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error && d.Code != expand.CodeAssert && d.Code != figure.CodeTyped &&
			d.Code != expand.CodeTypedArgument
	})
}

func filterErrors(diagnostics diag.List) diag.List {
	return slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity != diag.Error })
}

// LoadTemplates loads the rules, data and shared templates of plan. It returns nil for plain Markdown, and on an error.
func (b Builder) LoadTemplates(plan *project.Book) (*expand.Library, diag.List) {
	templates, diagnostics := b.loadLibrary(plan)
	return templates.Library, diagnostics
}

func (b Builder) loadLibrary(plan *project.Book) (library, diag.List) {
	if plan.IsPlainMarkdown {
		return library{}, nil
	}
	firstAccess := b.Snapshot.AccessCount()
	rules, diagnostics := b.loadRules(plan)
	record, additional := data.Load(plan.Root, plan.Meta.Locale().Language(), plan.DataDir(), plan.SharedData...)
	diagnostics.Add(additional...)
	var files []*source.File
	for _, path := range plan.Templates {
		file, additional := plan.Root.ReadText(path, diag.Start(path))
		diagnostics.Add(additional...)
		diagnostics.Add(checkSideFile(path)...)
		files = append(files, file)
	}
	if diagnostics.HasErrors() {
		return library{}, diagnostics
	}
	// Go rules cannot change within a process.
	filesHash := b.Snapshot.HashFiles(b.Snapshot.ListAccessed(firstAccess))
	hash, cache := memo.NewHasher().AddHash(plan.Design.Hash, filesHash).Sum(), b.Cache
	if rules.IsSerial { // Such rules have state, which each build must start without.
		cache = nil
	}
	templates, additional := newLibraryCached(cache, hash, func() (*expand.Library, diag.List) {
		return expand.NewLibrary(rules, cmp.Or(plan.Game.Pos, plan.Module.Pos), record, files)
	})
	if templates != nil {
		templates.Locale, templates.Done = plan.Meta.Locale(), b.context().Done()
		templates.ReadSource = plan.ReadSource
	}
	diagnostics.Add(additional...)
	return library{templates, hash}, diagnostics
}

func (b Builder) loadRules(plan *project.Book) (*rule.Set, diag.List) {
	switch game, module := plan.Game, plan.Module; {
	case module.Name != "" && b.LoadModule != nil:
		return b.LoadModule(plan.Root, plan.RulesModule())
	case module.Name != "" && rule.LoadModule == nil:
		return nil, diag.List{diag.Errorf(module.Pos,
			`this program cannot run JavaScript rules; add import _ "rulebook/javascript" to its main package`)}
	case module.Name != "":
		return rule.LoadModule(plan.Root, plan.RulesModule())
	case game.Name != "" && b.Games[game.Name] == nil:
		hint := cmp.Or(diag.Suggest(game.Name, slices.Collect(maps.Keys(b.Games))),
			`; run the game's own main package, as in "go run . build", or name a module such as "rules.mjs"`)
		return nil, diag.List{diag.Errorf(game.Pos, "this program has no Go game named %q%s", game.Name, hint)}
	default:
		return &rule.Set{Values: b.Games[game.Name]}, nil
	}
}

// resolveReferences sets the title of a book without book.toml, resolves links and loads images.
func (b *Book) resolveReferences() diag.List {
	if b.Plan.IsPlainMarkdown && len(b.Doc.Documents) > 0 {
		document := b.Doc.Documents[0]
		if len(document.Chapters) == 1 {
			b.Doc.Title = cmp.Or(b.Doc.Title, document.Chapters[0].Title)
		}
		b.Doc.Title = cmp.Or(b.Doc.Title, strings.NewReplacer("_", " ", "-", " ").Replace(b.Doc.Name))
		document.Title = b.Doc.Title
	}
	b.curlTitleQuotes()
	diagnostics := link.Resolve(b.Doc.Book, *b.Plan.Files)
	resolveFoundryLinks(b.Doc.Book)
	load := func(reference project.Reference) (image *doc.Asset, _ diag.Pos) {
		var err error
		if reference.Name != "" {
			image, err = asset.Load(b.Plan.Root, reference.Name)
		}
		if err != nil {
			diagnostics.Add(diag.From(reference.Pos, err))
		}
		return image, reference.Pos
	}
	b.Doc.Cover, b.Doc.CoverPos = load(b.Plan.Cover)
	b.Doc.BackCover, b.Doc.BackCoverPos = load(b.Plan.BackCover)
	return diagnostics
}

// curlTitleQuotes converts the straight quotes in book.toml's titles to typographic ones.
func (b *Book) curlTitleQuotes() {
	if b.Plan.IsPlainMarkdown {
		return
	}
	for _, line := range []*string{&b.Doc.Title, &b.Doc.Subtitle, &b.Doc.Author, &b.Doc.Description} {
		*line = markdown.CurlQuotes(b.Doc.Locale(), *line)
	}
	for _, document := range b.Doc.Documents {
		document.Title = markdown.CurlQuotes(b.Doc.Locale(), document.Title)
	}
}

// collectFigures builds each document's inventory and stamp, and reports the typed numbers of strict documents.
// The stamps continue those of the ledgers in goldenSubdirectory of the golden directory.
func (b *Book) collectFigures(includesTyped bool, goldenSubdirectory string) (diagnostics diag.List) {
	b.Inventories = make([]figure.Inventory, len(b.Doc.Documents))
	if b.Plan.IsPlainMarkdown {
		return nil
	}
	for i, document := range b.Doc.Documents {
		planned := b.Plan.Documents[i]
		b.Inventories[i] = figure.Collect(document, figure.Options{
			Locale:   b.Doc.Locale(),
			Literals: b.Plan.Literals, Words: planned.Words, FiguresOnly: !includesTyped && !planned.Strict,
		})
		isStamped := planned.Stamp && len(b.Inventories[i].Figures) > 0
		if isStamped || b.builder.KeepsCheckData {
			// A missing or corrupt ledger is reported by check.
			if golden := b.loadGoldenFigures(path.Join(goldenSubdirectory, document.Name)); golden != nil &&
				!golden.Converted {
				b.Inventories[i].InheritStampLocations(golden.Figures)
			}
		}
		if isStamped {
			document.Stamp = b.Inventories[i].FormatStamp(b.Doc.Locale())
		}
		if planned.Strict {
			diagnostics.Add(b.Inventories[i].ReportTypedNumbers()...)
		}
	}
	return diagnostics
}

// checkPlots reports each plotted cell that is not a number.
func (b *Book) checkPlots() (diagnostics diag.List) {
	for _, document := range b.Doc.Documents {
		for _, chapter := range document.Chapters {
			for block := range chapter.AllBlocks() {
				if plot, ok := block.(*doc.Plot); ok {
					diagnostics.Add(chart.Check(plot)...)
				}
			}
		}
	}
	return diagnostics
}

// recoverAsDiagnostic, when deferred, converts a panic to a diagnostic at pos, so that other chapters are still
// reported and a preview keeps running.
func recoverAsDiagnostic(diagnostics *diag.List, pos diag.Pos) {
	if recovered := recover(); recovered != nil {
		diagnostics.Errorf(pos, "internal error: %v; this is a bug in rulebook, not in your book\n%s", recovered,
			debug.Stack())
	}
}
