package check

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/memo"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/verify/behavior"
	"rulebook/internal/verify/ledger"
	"rulebook/internal/write"
	"rulebook/internal/write/md"
)

// A comparison holds one book and its goldens.
type comparison struct {
	book      *build.Book
	cache     *memo.Cache
	read      ledger.ReadFunc
	probes    *behavior.Probes
	unprinted []behavior.UnprintedEntry
	// goldens and loadErrors have an element for each document. A golden is nil if it is missing or corrupt.
	goldens     []*ledger.Golden
	loadErrors  []error
	diagnostics diag.List
}

func newComparison(book *build.Book, cache *memo.Cache) *comparison {
	c := &comparison{
		book:  book,
		cache: cache,
		read:  ledger.NewDirectoryReader(*book.Plan.Root, book.Plan.GoldenDir()),
	}
	c.loadGoldens()
	return c
}

func (c *comparison) loadGoldens() {
	c.goldens, c.loadErrors = nil, nil
	for _, document := range c.book.Doc.Documents {
		golden, err := c.book.LoadGolden(document.Name)
		c.goldens, c.loadErrors = append(c.goldens, golden), append(c.loadErrors, err)
	}
}

func (c *comparison) hasGoldens() bool {
	_, err := os.Stat(c.book.Plan.GoldenDir())
	return err == nil
}

func (c *comparison) isOutdated() bool {
	return slices.ContainsFunc(c.goldens, func(golden *ledger.Golden) bool { return golden != nil && golden.Converted })
}

// buildLedger returns the current ledger of the document with the given index. probeResults has one for each probe.
func (c *comparison) buildLedger(index int, probeResults []string) ledger.Ledger {
	document := c.book.Doc.Documents[index]
	current := ledger.Ledger{
		Figures: c.book.Inventories[index].Figures,
		Tables:  behavior.CollectTables(document),
		Probes:  c.probes.GetDocumentResults(index, probeResults),
		Files:   slices.Sorted(maps.Keys(collectAssets(document))),
	}
	for _, entry := range c.unprinted {
		if entry.Document == index {
			current.Unprinted = append(current.Unprinted, entry.Call)
		}
	}
	return current
}

type assetReference struct {
	name string
	pos  diag.Pos
}

// collectAssets returns a reference to each of a document's images and handouts, by its published path.
func collectAssets(document *doc.Document) map[string]assetReference {
	assets := map[string]assetReference{}
	for _, chapter := range document.Chapters {
		for inline := range chapter.AllInlines() {
			if image, ok := inline.(*doc.Image); ok && image.Asset != nil {
				assets[image.Asset.Path] = assetReference{image.Asset.Name, image.Pos}
			} else if link, ok := inline.(*doc.Link); ok && link.Handout != nil {
				assets[link.Handout.Path] = assetReference{link.Handout.Name, link.Pos}
			}
		}
	}
	return assets
}

// encodeGoldens returns the golden files of one document, with their paths starting at stem.
func encodeGoldens(stem string, book *build.Book, document *doc.Document, record ledger.Ledger) []write.File {
	figures, tables := record.Encode()
	files := []write.File{
		{Path: stem + ledger.MarkdownSuffix, Data: md.RenderGolden(book.Doc, document)},
		{Path: stem + ledger.FiguresSuffix, Data: []byte(figures)},
	}
	if tables != "" {
		files = append(files, write.File{Path: stem + ledger.TablesSuffix, Data: []byte(tables)})
	}
	return files
}

// encodePlayersGoldens returns the record of the players' edition of a book with secrets, which their errata start
// from.
func (c *comparison) encodePlayersGoldens() (files []write.File, err error) {
	if !c.book.HasSecrets() {
		return nil, nil
	}
	players, diagnostics := c.book.CreatePlayersEdition()
	if players == nil {
		return nil, diagnostics[0]
	}
	for i, document := range players.Doc.Documents {
		record := ledger.Ledger{Figures: players.Inventories[i].Figures, Tables: behavior.CollectTables(document)}
		files = append(files, encodeGoldens(path.Join(project.PlayersDir, document.Name), players, document, record)...)
	}
	return files, nil
}

// listLedgerStems returns the path in the golden directory, without its suffix, of each ledger that matches pattern.
func (c *comparison) listLedgerStems(pattern string) (stems []string) {
	names, _ := fs.Glob(os.DirFS(c.book.Plan.GoldenDir()), pattern+ledger.FiguresSuffix) // The pattern is well formed.
	for _, name := range names {
		if file, _ := c.read(name); file != nil && ledger.IsLedger(file) {
			stems = append(stems, strings.TrimSuffix(name, ledger.FiguresSuffix))
		}
	}
	return stems
}

// reportOrphans reports the goldens of documents and books that no longer exist, whose figures would otherwise vanish.
func (c *comparison) reportOrphans() {
	plan := c.book.Plan
	for _, stem := range c.listLedgerStems("*") {
		hasName := func(d *doc.Document) bool { return source.FoldName(d.Name) == source.FoldName(stem) }
		if !slices.ContainsFunc(c.book.Doc.Documents, hasName) {
			c.addError(codeOrphan, c.getGoldenPos(stem+ledger.FiguresSuffix),
				"this was published for a document that the book no longer has")
		}
	}
	if plan.Dir == plan.Root.Dir {
		return
	}
	parent := filepath.Dir(plan.GoldenDir())
	entries, _ := os.ReadDir(parent) // A missing directory has no entries.
	for _, entry := range entries {
		directory := filepath.Join(parent, entry.Name())
		ledgers, _ := fs.Glob(os.DirFS(directory), "*"+ledger.FiguresSuffix) // The pattern is well formed.
		_, err := plan.Root.Resolve(filepath.Join(plan.Dir, "..", entry.Name()))
		if len(ledgers) > 0 && errors.Is(err, fs.ErrNotExist) {
			c.addError(codeBookRemoved, diag.Start(filepath.ToSlash(directory)),
				"this was published for a book that no longer exists; if that is intended, delete the directory")
		}
	}
}

func (c *comparison) getGoldenPos(name string) diag.Pos {
	return diag.Start(filepath.ToSlash(filepath.Join(c.book.Plan.GoldenDir(), name)))
}

func (c *comparison) addError(code string, pos diag.Pos, format string, args ...any) {
	c.diagnostics.Add(diag.Errorf(pos, format, args...).WithCode(code))
}
