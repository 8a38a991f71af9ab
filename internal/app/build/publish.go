package build

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/app/output"
	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/write"
	"rulebook/internal/write/html"
)

// Request specifies what Publish writes.
type Request struct {
	// OutputDirectory gets a public directory for each book. Its sibling with the suffix -private gets the rest.
	OutputDirectory string
	Formats         []string
	// Documents restricts the output to the documents with these names, unless it is empty.
	Documents []string
	// Players omits the edition with secrets.
	Players bool

	writesBookIndex bool
}

func (r Request) includesDocument(name string) bool {
	return len(r.Documents) == 0 || slices.ContainsFunc(r.Documents, func(requested string) bool {
		return source.FoldName(requested) == source.FoldName(name)
	})
}

func (r Request) includesFormat(name string) bool {
	return slices.Contains(r.Formats, getFormatFlag(name))
}

// Saved describes a directory that Publish wrote.
type Saved struct {
	Book, Dir string
	Formats   []string
	IsPrivate bool
	// Edition is FullEdition or PlayersEdition for a book with secrets, and otherwise "".
	Edition string
}

// The editions of a book with secrets.
const (
	FullEdition    = "the edition with secrets"
	PlayersEdition = "the players' edition"
)

// Publish compiles each book and saves it. A book with an error keeps its last good output.
func (b Builder) Publish(paths []string, request Request) (saved []Saved, diagnostics diag.List) {
	if len(request.Documents) > 0 {
		if paths, diagnostics = findRequestedBooks(paths, request); diagnostics.HasErrors() {
			return nil, diagnostics
		}
	}
	request.writesBookIndex = len(paths) > 1 && len(request.Documents) == 0
	var listings []html.BookIndexEntry
	var theme map[string][]byte
	for _, path := range paths {
		book, bookDiagnostics := b.Compile(path)
		if diagnostics.Add(bookDiagnostics...); bookDiagnostics.HasErrors() {
			continue
		}
		destinations, bookDiagnostics := b.publishBook(book, request)
		diagnostics.Add(bookDiagnostics...)
		for _, d := range destinations {
			saved = append(saved, d.describe())
			if !d.isPrivate && slices.Contains(d.writtenFormats, siteFormat) {
				public, _ := d.getEdition(siteFormat, func(string) bool { return true }) // prepare has cached it.
				theme = public.Doc.Theme
				listings = append(listings, html.BookIndexEntry{
					Name: public.Doc.Name, Title: public.Doc.Title, Subtitle: public.Doc.Subtitle,
					Description: public.Doc.Description, Locale: public.Doc.Locale(),
				})
			}
		}
	}
	if request.writesBookIndex && !diagnostics.HasErrors() && request.includesFormat(siteFormat) {
		diagnostics.Add(saveBookIndex(request.OutputDirectory, listings, theme)...)
	}
	return saved, diagnostics.Sorted()
}

func (d *destination) describe() Saved {
	saved := Saved{Book: d.book.Doc.Name, Dir: d.directory(), Formats: d.writtenFormats, IsPrivate: d.isPrivate}
	if d.book.HasSecrets() {
		if saved.Edition = FullEdition; d.omitsSecrets() {
			saved.Edition = PlayersEdition
		}
	}
	return saved
}

// findRequestedBooks returns the paths of the books that have one of request.Documents. Each must be in some book.
func findRequestedBooks(paths []string, request Request) (selected []string, diagnostics diag.List) {
	known := map[string]bool{}
	for _, path := range paths {
		plan, planDiagnostics := project.Load(path)
		if planDiagnostics.HasErrors() {
			return nil, planDiagnostics
		}
		for _, document := range plan.Documents {
			known[document.Meta.Name] = true
			if request.includesDocument(document.Meta.Name) && !slices.Contains(selected, path) {
				selected = append(selected, path)
			}
		}
	}
	names := slices.Sorted(maps.Keys(known))
	for _, requested := range request.Documents {
		if !slices.ContainsFunc(names, Request{Documents: []string{requested}}.includesDocument) {
			diagnostics.Errorf(diag.Pos{}, "there is no document %q; the documents are %s",
				requested, strings.Join(names, ", "))
		}
	}
	return selected, diagnostics
}

// publishBook renders both destinations of book before it saves either. It returns those that got files.
func (b Builder) publishBook(book *Book, request Request) (written []*destination, diagnostics diag.List) {
	destinations := []*destination{{request: request, book: book}}
	if !request.Players || book.hasOffSiteDocument() || book.hasPrinter() {
		destinations = append(destinations, &destination{request: request, book: book, isPrivate: true})
	}
	for _, d := range destinations {
		if diagnostics.Add(d.prepare(b)...); diagnostics.HasErrors() {
			return nil, diagnostics
		}
	}
	b.reportProgress(book.Doc.Name + ": saving")
	for _, d := range destinations {
		if diagnostics.Add(d.save(b.context())...); diagnostics.HasErrors() {
			return written, diagnostics
		}
		if len(d.writtenFormats) > 0 {
			written = append(written, d)
		}
	}
	if len(written) == 0 {
		diagnostics.Warnf(book.Plan.Pos,
			"nothing was written, as all that was requested is secret or kept off the site")
	}
	return written, diagnostics
}

const bookIndexName = "index.html"

// isInBookIndex reports whether an earlier build left a list of books in outputDirectory that includes bookName.
func isInBookIndex(outputDirectory, bookName string) bool {
	page, _ := os.ReadFile(filepath.Join(outputDirectory, bookIndexName)) // A missing page lists no book.
	return html.BookIndexContains(page, bookName)
}

// saveBookIndex writes the page that lists several books.
func saveBookIndex(outputDirectory string, listings []html.BookIndexEntry, theme map[string][]byte) diag.List {
	const marker = "<!-- Written by rulebook, which will write it again. -->\n"
	path := filepath.Join(outputDirectory, bookIndexName)
	if old, err := os.ReadFile(path); err == nil && !strings.Contains(source.Clean(string(old)), marker) {
		return diag.List{diag.Warnf(diag.Start(filepath.ToSlash(path)),
			"rulebook did not write this page, so it was kept in place of the list of books")}
	}
	page, diagnostics := html.WriteBookIndex(listings, theme)
	if !diagnostics.HasErrors() {
		file := write.File{Path: bookIndexName, Data: append(page, marker...)}
		if err := output.ReplaceFiles(outputDirectory, ".", []write.File{file}); err != nil {
			diagnostics.Add(diag.From(diag.Pos{}, err))
		}
	}
	return diagnostics
}
