// Package foundry writes a book as a module for Foundry VTT: a journal for
// each document, and a RollTable for each roll table.
package foundry

import (
	"archive/zip"
	"bytes"
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"time"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/source/markup"
	"rulebook/internal/write"
)

//go:embed journal.css
var stylesheet []byte

const (
	moduleDirectory = "foundry/"
	stylesheetPath  = "journal.css"
	journalPack     = "journals"
	tablePack       = "tables"
)

// module accumulates the files and records of a Foundry module.
type module struct {
	book *design.Book
	id   string
	// prefix is prepended to the names of the packs.
	prefix string
	// files are by path within the module.
	files            map[string][]byte
	journals, tables records
	anchors          map[*doc.Heading]string
	// published holds the RollTables of earlier documents.
	published   tableCatalog
	diagnostics diag.List
}

// Write is a write.Func. It writes the module under foundry/, and a zip of it.
func Write(book *design.Book, options write.Options) ([]write.File, diag.List) {
	m := newModule(cmp.Or(options.Players, book), "", map[string][]byte{stylesheetPath: stylesheet})
	packs := m.listPacks()
	if options.Players != nil {
		packs = append(packs, m.addGMPacks(book)...)
	}
	files, err := m.buildFiles(packs)
	if err != nil {
		return nil, diag.List{diag.Errorf(diag.Pos{}, "cannot write the Foundry module: %v", err)}
	}
	return files, m.diagnostics
}

func newModule(book *design.Book, prefix string, files map[string][]byte) *module {
	m := &module{
		book: book, id: getModuleID(book), prefix: prefix, files: files,
		journals: records{}, tables: records{}, anchors: assignHeadingAnchors(book), published: tableCatalog{},
	}
	for i, document := range book.Documents {
		m.addJournal(document, i)
	}
	return m
}

func (m *module) listPacks() []pack {
	return []pack{
		{Name: m.prefix + journalPack, Label: m.book.Title, Type: "JournalEntry", records: m.journals},
		{Name: m.prefix + tablePack, Label: m.book.Locale().Translate("foundry_tables", m.book.Title),
			Type: "RollTable", records: m.tables},
	}
}

// ListDownloads lists the zip, for the site to offer.
func ListDownloads(book *design.Book) []write.Download {
	return []write.Download{{Label: book.Locale().Translate("foundry_module"), Path: getArchivePath(book)}}
}

func getArchivePath(book *design.Book) string { return getModuleID(book) + "-foundry.zip" }

// getModuleID returns an ASCII id, as Foundry requires, that differs for books with different names.
func getModuleID(book *design.Book) string { return source.DistinctSlug(book.Name, "book") }

func (m *module) buildFiles(packs []pack) ([]write.File, error) {
	moduleManifest := manifest{
		ID: m.id, Title: m.book.Title, Description: markup.Escape(cmp.Or(m.book.Description, m.book.Subtitle)),
		Version: sanitizeVersion(m.book.Edition), Compatibility: compatibility{Minimum: "12"},
		Styles: []string{stylesheetPath},
	}
	if m.book.Author != "" {
		moduleManifest.Authors = []author{{Name: m.book.Author}}
	}
	for _, p := range packs {
		if len(p.records) == 0 {
			continue
		}
		p.Path = "packs/" + p.Name
		store, err := p.records.levelDB()
		if err != nil {
			return nil, err
		}
		for name, data := range store {
			m.files[p.Path+"/"+name] = data
		}
		moduleManifest.Packs = append(moduleManifest.Packs, p)
	}
	var err error
	if m.files["module.json"], err = encodeJSON(moduleManifest, "  "); err != nil {
		return nil, err
	}
	return m.listFilesWithArchive()
}

// sanitizeVersion removes from edition the characters that Foundry rejects in a version.
func sanitizeVersion(edition string) string {
	return cmp.Or(strings.NewReplacer(`"`, "", "'", "", "<", "", ">", "", "&", "").Replace(edition), "1.0.0")
}

// listFilesWithArchive returns the module's files, and a zip of them under a directory named after the module's id.
func (m *module) listFilesWithArchive() ([]write.File, error) {
	var (
		files   []write.File
		archive bytes.Buffer
	)
	zipWriter, zipEpoch := zip.NewWriter(&archive), time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	for _, path := range slices.Sorted(maps.Keys(m.files)) {
		files = append(files, write.File{Path: moduleDirectory + path, Data: m.files[path]})
		w, err := zipWriter.CreateHeader(&zip.FileHeader{Name: m.id + "/" + path, Method: zip.Deflate,
			Modified: zipEpoch})
		if err == nil {
			_, err = w.Write(m.files[path])
		}
		if err != nil {
			return nil, err
		}
	}
	if err := zipWriter.Close(); err != nil {
		return nil, err
	}
	return append(files, write.File{Path: getArchivePath(m.book), Data: archive.Bytes()}), nil
}

// addFile adds data at path, and returns its URL inside Foundry.
func (m *module) addFile(path string, data []byte) string {
	m.files[path] = data
	return "modules/" + m.id + "/" + path
}
