// Package project finds books, and reads their book.toml and their lists of chapters and templates.
package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
)

const themeName = "theme"

// Book is the plan of a book, before any chapter is read.
type Book struct {
	// Meta is the book without its documents and cover.
	Meta   doc.Book
	Design design.Design
	Root   *source.Root
	// Dir is the directory that chapter paths are relative to.
	Dir   string
	Files *BookDirectory
	// Pos is the start of book.toml or, without one, of the book's directory or file.
	Pos diag.Pos
	// IsPlainMarkdown is set without a book.toml: templates are off.
	IsPlainMarkdown bool
	// HasDialect is set if chapters are read as plain Markdown is, after their templates have run.
	HasDialect bool
	// EnclosingBook is the directory of the book that contains this plain Markdown, or "".
	EnclosingBook string
	// At most one of Game, a registered Go game, and Module, a JavaScript
	// file, has a name.
	Game, Module Reference
	// Settings are the values of Foundry's game.settings.get, by "namespace.key".
	Settings map[string]any
	// Setup is a module to run before Module, and Labels its language file.
	Setup, Labels    Reference
	Cover, BackCover Reference
	// SharedData lists the data paths in addition to DataDir.
	SharedData []string
	// Literals are words that contain digits but are not figures.
	Literals []string
	// Templates are the paths of the *.tmpl files.
	Templates []string
	Documents []Document
	// KeyPositions holds the position of each key of book.toml, by a path such as "/document/1/name".
	KeyPositions map[string]diag.Pos
	// ValidKeys lists the keys that each table of book.toml accepts, by its name: "", "look" or "document".
	ValidKeys map[string][]string
	// HasUnpublishedFiles is set if the book's directory has Markdown that no document includes, such as a draft.
	HasUnpublishedFiles bool
}

// Reference is a name or a path, and where book.toml gives it.
type Reference struct {
	Name string
	Pos  diag.Pos
}

// Document is the plan of one document.
type Document struct {
	// Meta is the document without its chapters and stamp.
	Meta     doc.Document
	Chapters []Chapter
	Stamp    bool
	// Secret is set for a document that is only for the GM, and OffSite for one with site = false.
	Secret, OffSite bool
	Strictness
}

// Strictness specifies which typed numbers are errors.
type Strictness struct {
	Strict bool
	// Words extends Strict to numbers spelled out in English.
	Words bool
	// Inputs rejects a typed number as the argument of a rule.
	Inputs bool
}

// GoldenDir returns the directory of the book's goldens.
func (b *Book) GoldenDir() string { return b.findBookSubdirectory("golden") }

// findBookSubdirectory returns <root>/parent/<book>. If the book is the project root, its name changes with the
// checkout, so a single existing subdirectory is used whatever its name.
func (b *Book) findBookSubdirectory(parent string) string {
	parent, name := filepath.Join(b.Root.Dir, parent), b.Meta.Name
	if !b.IsPlainMarkdown && b.Dir == b.Root.Dir {
		entries, _ := os.ReadDir(parent) // A missing directory is empty.
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return !e.IsDir() || isDotfile(e.Name()) || e.Name() == themeName
		})
		if len(entries) == 1 {
			name = entries[0].Name()
		}
	}
	return filepath.Join(parent, name)
}

// DataDir returns the directory of the book's data files.
func (b *Book) DataDir() string { return filepath.Join(b.Dir, "data") }

// A loader holds the state that the parts of LoadSnapshot share.
type loader struct {
	book        *Book
	diagnostics diag.List
	// listings caches the results of listFiles, by directory.
	listings map[string][]string
	site     site
	sites    *siteIndex
	chapters *chapterFinder
}

func newLoader(book *Book) *loader {
	l := &loader{book: book, listings: map[string][]string{}, sites: newSiteIndex(book.Dir)}
	l.chapters = &chapterFinder{loader: l, mentioned: map[string]bool{}, frontMatter: map[string]metadata.FrontMatter{}}
	return l
}

// Load reads the plan of the book at path, a directory or a Markdown file. When the diagnostics hold an error the book
// is incomplete, or nil.
func Load(path string) (*Book, diag.List) { return LoadSnapshot(path, nil) }

// LoadSnapshot is Load with the files of snapshot, which may be nil. With a snapshot it also sets Design.Hash.
func LoadSnapshot(path string, snapshot *source.Snapshot) (*Book, diag.List) {
	firstAccess := snapshot.AccessCount()
	pos := diag.Start(filepath.ToSlash(path))
	dir, single := path, !isDir(path)
	if single {
		dir = filepath.Dir(path)
	}
	if _, err := os.Stat(path); err != nil {
		return nil, diag.List{diag.Errorf(pos, "there is no such directory or file")}
	}
	root, err := source.OpenRoot(findProjectRoot(dir))
	if err != nil {
		return nil, diag.List{diag.From(pos, err)}
	}
	root.Snapshot = snapshot
	name := norm.NFC.String(getBookName(path))
	if !filepath.IsLocal(name) || name == "." {
		return nil,
			diag.List{diag.Errorf(pos, "a book is named after its directory or file, and %q cannot be a name", name)}
	}
	l := newLoader(&Book{
		Meta:   doc.Book{Name: name, Lang: "en"},
		Design: design.Design{Look: design.DefaultLook(), Prints: map[string]*design.Print{}},
		Root:   root, Dir: dir, Pos: pos, IsPlainMarkdown: true,
	})
	defaultPrint := design.DefaultPrint(doc.LayoutBook)
	var other site
	if !single {
		other = l.sites.findBookSite(path)
	}
	l.applySite(other)
	switch config := findConfig(path); {
	case config != "" && other.tool == "":
		l.book.IsPlainMarkdown, l.book.Pos = false, diag.Start(filepath.ToSlash(config))
		if newConfigReader(l).readConfig(config) { // Without the rules, every template would have errors.
			l.findTemplates()
		}
	case !single:
		l.addDefaultDocument(l.chapters.listAllChapters(pos), defaultPrint, Strictness{})
	case isMarkdown(path) && l.chapters.isDraft(filepath.Base(path)):
		l.diagnostics.Errorf(pos, "the front matter says that this is a draft, so it is not published")
	case isMarkdown(path):
		l.addDefaultDocument([]Chapter{l.chapters.newChapter(filepath.Base(path), pos)}, defaultPrint, Strictness{})
	default:
		l.diagnostics.Errorf(pos, "this is not a Markdown file (.md or .markdown), nor a directory")
	}
	if enclosingBook := findEnclosingBook(dir); l.book.IsPlainMarkdown && enclosingBook != "" &&
		l.sites.findBookSite(enclosingBook).tool == "" {
		l.book.EnclosingBook = enclosingBook
	}
	l.book.Files.HasTemplates = !l.book.IsPlainMarkdown && !l.book.HasDialect || l.book.EnclosingBook != ""
	l.book.Files.HardBreaks = l.site.hardBreaks && !l.book.Files.HasTemplates
	l.book.Design.Hash = snapshot.HashFiles(slices.DeleteFunc(snapshot.ListAccessed(firstAccess), isMarkdown))
	l.book.HasUnpublishedFiles = !single && l.chapters.hasUnpublishedFiles()
	l.readTheme()
	l.diagnostics.Add(l.sites.diagnostics...)
	return l.book, l.diagnostics.Sorted()
}

func (l *loader) addDefaultDocument(chapters []Chapter, page design.Print, strictness Strictness) {
	const name = "rulebook"
	l.book.Design.Prints[name] = &page
	l.book.Documents = []Document{{
		Meta:       doc.Document{Name: name, Title: l.book.Meta.Title, Pos: l.book.Pos, Layout: doc.LayoutBook},
		Chapters:   chapters,
		Strictness: strictness,
	}}
}

func (l *loader) themeDir() string { return filepath.Join(l.book.Root.Dir, "templates", themeName) }

func (l *loader) findTemplates() {
	seen := map[string]bool{}
	for _, dir := range []string{l.book.findBookSubdirectory("templates"), l.book.Dir} {
		for _, relativePath := range l.listFiles(dir) {
			file := filepath.Join(dir, relativePath)
			if isTemplate(file) && !seen[file] && !strings.HasPrefix(file, l.themeDir()+string(filepath.Separator)) {
				seen[file] = true
				l.book.Templates = append(l.book.Templates, file)
			}
		}
	}
}

func (l *loader) readTheme() {
	for _, relativePath := range l.listFiles(l.themeDir()) {
		file := filepath.Join(l.themeDir(), relativePath)
		data, err := l.book.Root.ReadBytes(file)
		if err != nil {
			l.diagnostics.Add(diag.From(diag.Start(filepath.ToSlash(file)), err))
			continue
		}
		if l.book.Design.Theme == nil {
			l.book.Design.Theme, l.book.Design.ThemeDir = map[string][]byte{}, filepath.ToSlash(l.themeDir())
		}
		l.book.Design.Theme[relativePath] = data
	}
}
