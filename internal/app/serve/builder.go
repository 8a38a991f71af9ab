package serve

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"sync/atomic"

	"rulebook/internal/app/build"
	"rulebook/internal/app/workspace"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/write"
	"rulebook/internal/write/html"
)

// BuildService builds a preview's artifacts, in a subprocess once the Go rules have been recompiled.
var BuildService = workspace.NewService("serve.build", func(games build.Games, path string) buildFunc {
	return newPreviewBuilder(games, path).build
})

type (
	buildFunc   = func(buildRequest) buildResult
	buildWorker = workspace.Worker[buildRequest, buildResult]
)

type artifactKind uint8

const (
	siteArtifact artifactKind = iota
	// pagesArtifact is the layout of every document.
	pagesArtifact
	downloadArtifact
	// pageResourceArtifact is what the print view asks of that layout, such as a painted page or a search.
	pageResourceArtifact
)

// buildRequest names the artifact that a buildWorker must produce.
type buildRequest struct {
	Kind artifactKind
	// Recompile reads the sources again. A download always does.
	Recompile bool
	// Players selects the players' edition.
	Players bool
	// Name and Query identify a download or a page resource.
	Name  string
	Query url.Values
}

type buildResult struct {
	// Files is nil if nothing could be built.
	Files            map[string][]byte
	Errors, Warnings []string
	// Downloads and SitePages are set for siteArtifact, and PagesVersion for pagesArtifact.
	Downloads    []string
	SitePages    []html.Page
	PagesVersion string

	// CompileFailed is set if Errors are in the sources, so that no other artifact can be built.
	CompileFailed   bool
	CompileWarnings []string
	// Directories contain the files that the compilation read.
	Directories []string
}

func (r *buildResult) addDiagnostics(diagnostics diag.List) {
	for _, diagnostic := range diagnostics.Sorted() {
		if diagnostic.Severity == diag.Error {
			r.Errors = append(r.Errors, diagnostic.Error())
		} else {
			r.Warnings = append(r.Warnings, diagnostic.Error())
		}
	}
}

// callWorker reports a crash of worker as a failed compilation.
func callWorker(ctx context.Context, worker buildWorker, request buildRequest) buildResult {
	result, err := worker.Call(ctx, request)
	if err != nil {
		return buildResult{Errors: []string{err.Error()}, CompileFailed: true}
	}
	return result
}

// previewBuilder handles one request for the site or the pages at a time, and other requests concurrently.
type previewBuilder struct {
	compiler workspace.Compiler
	path     string
	// book is the last one that compiled without an error.
	book        *build.Book
	edits       editTracker
	layoutCache memo.Cache
	pages       atomic.Pointer[pagePreview]
}

func newPreviewBuilder(games build.Games, path string) *previewBuilder {
	return &previewBuilder{compiler: workspace.Compiler{Games: games}, path: path}
}

func (b *previewBuilder) build(request buildRequest) (result buildResult) {
	switch request.Kind {
	case pageResourceArtifact:
		if data := b.pages.Load().getResource(request.Name, request.Query); data != nil {
			result.Files = map[string][]byte{request.Name: data}
		}
		return result
	case downloadArtifact:
		if book := b.compile(build.Builder{Games: b.compiler.Games}, request.Players, &result); book != nil {
			b.renderDownload(book, request.Name, &result)
		}
		return result
	}
	if request.Recompile || b.book == nil {
		builder := b.compiler.NewBuilder(nil)
		book := b.compile(builder, request.Players, &result)
		if book == nil {
			return result
		}
		b.book = book
		b.edits.update(builder.Snapshot)
	}
	if request.Kind == siteArtifact {
		result.SitePages = html.ListPages(b.book.Doc)
		b.render(b.book, "html", &result)
	} else {
		b.layOutPages(&result)
	}
	return result
}

// compile returns nil if the book has an error.
func (b *previewBuilder) compile(builder build.Builder, forPlayers bool, result *buildResult) *build.Book {
	book, diagnostics := builder.Compile(b.path)
	if forPlayers && !diagnostics.HasErrors() {
		var redactionErrors diag.List
		book, redactionErrors = book.CreatePlayersEdition()
		if diagnostics.Add(redactionErrors...); book != nil && len(book.Doc.Documents) == 0 {
			diagnostics.Errorf(book.Plan.Pos, "the players' edition is empty, as every chapter is secret")
		}
	}
	for _, file := range builder.Snapshot.ListAccessed(0) {
		result.Directories = append(result.Directories, filepath.Dir(file))
	}
	result.Directories = slices.Compact(result.Directories)
	result.addDiagnostics(diagnostics)
	result.CompileWarnings, result.Warnings = result.Warnings, nil
	if result.CompileFailed = diagnostics.HasErrors(); result.CompileFailed {
		return nil
	}
	return book
}

// renderDownload renders only the document that the file name belongs to, so that another's errors do not matter.
func (b *previewBuilder) renderDownload(book *build.Book, name string, result *buildResult) {
	for _, format := range build.ListFormats() {
		for _, download := range build.ListDownloads(book.Doc, []string{format}) {
			if download.Path != name {
				continue
			}
			if download.Document != nil {
				book.Doc.Documents = []*doc.Document{download.Document}
			}
			if b.render(book, format, result); result.Files != nil {
				result.Files = map[string][]byte{name: result.Files[name]}
			}
			return
		}
	}
}

func (b *previewBuilder) render(book *build.Book, format string, result *buildResult) {
	downloads := build.ListDownloads(book.Doc, build.ListFormats())
	for _, download := range downloads {
		result.Downloads = append(result.Downloads, download.Path)
	}
	filesByFormat, diagnostics := build.Builder{}.Render(book, []string{format}, write.Options{Downloads: downloads})
	files := map[string][]byte{}
	for _, file := range filesByFormat[format] {
		data, err := file.Content()
		if files[file.Path] = data; err != nil {
			diagnostics.Add(diag.From(book.Plan.Pos, err))
		}
	}
	if result.addDiagnostics(diagnostics); len(result.Errors) == 0 {
		result.Files = files
	}
}
