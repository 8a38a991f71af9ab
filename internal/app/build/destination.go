package build

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rulebook/internal/app/output"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/parallel"
	"rulebook/internal/project"
	"rulebook/internal/project/design"
	"rulebook/internal/write"
)

// A destination is one of the two output directories of a book. The public one holds the players' edition. The
// private one holds the edition with secrets, the documents with site = false, and the printer's files.
type destination struct {
	request   Request
	book      *Book
	isPrivate bool
	// editions caches the excerpts of book, by their documents' names.
	editions map[string]*edition

	// records describes the formats that the directory already has.
	records map[string]output.Record
	// changes holds the formats to write or remove.
	changes        map[string]output.Format
	writtenFormats []string
	// warnings are reported once the changes are saved.
	warnings diag.List
}

// An edition is a selection of a book's documents, with or without secrets.
type edition struct {
	*Book
	getFingerprints func() map[string]string
}

// A renderJob writes some formats from one book.
type renderJob struct {
	book    *Book
	formats []string
}

// parentDirectory keeps the private directory beside the public one, never inside it, as that is uploaded whole.
func (d *destination) parentDirectory() string {
	if !d.isPrivate {
		return d.request.OutputDirectory
	}
	public := filepath.Clean(d.request.OutputDirectory)
	if absolute, err := filepath.Abs(public); err == nil && (public == "." || filepath.Base(public) == "..") {
		public = absolute
	}
	return public + project.PrivateSuffix
}

func (d *destination) directory() string { return filepath.Join(d.parentDirectory(), d.book.Doc.Name) }

func (d *destination) omitsSecrets() bool { return !d.isPrivate || d.request.Players }

// includesDocument reports whether document belongs in this directory's files of format.
func (d *destination) includesDocument(format string, document project.Document) bool {
	switch {
	case !d.isPrivate:
		return !document.OffSite && format != printerFormat
	case format == printerFormat:
		return d.book.hasPrinter()
	case !d.omitsSecrets() && d.book.HasSecrets():
		return true
	case format == foundryFormat:
		return d.book.hasOffSiteDocument()
	}
	return document.OffSite && format != siteFormat
}

// getEdition returns the documents of format that satisfy keep, or nil with an error.
func (d *destination) getEdition(format string, keep func(name string) bool) (*edition, diag.List) {
	var names []string
	for _, document := range d.book.Plan.Documents {
		if d.includesDocument(format, document) && keep(document.Meta.Name) {
			names = append(names, document.Meta.Name)
		}
	}
	key := strings.Join(names, "/")
	if d.editions[key] == nil {
		book, diagnostics := d.book.createExcerpt(names, d.omitsSecrets())
		if book == nil {
			return nil, diagnostics
		}
		d.editions[key] = &edition{book,
			sync.OnceValue(func() map[string]string { return computeFingerprints(book.Doc) })}
	}
	return d.editions[key], nil
}

// prepare decides what happens to each format, and renders those to be written. It changes nothing on disk.
func (d *destination) prepare(builder Builder) (diagnostics diag.List) {
	for _, sourceDirectory := range []string{d.book.Plan.Dir, d.book.Plan.GoldenDir()} {
		if project.IsSameFile(d.directory(), sourceDirectory) {
			return diag.List{diag.Errorf(d.book.Plan.Pos,
				"the output would be written over the book's own files in %s; choose another --out", d.directory())}
		}
	}
	var isKnown bool
	if d.records, isKnown = output.ReadRecords(d.directory()); !isKnown && !d.isPrivate && d.book.hasPrivateContent() {
		return diag.List{diag.Errorf(diag.Start(filepath.ToSlash(filepath.Join(d.directory(), project.ManifestFile))),
			"this list of earlier output is corrupt, so files that are now private may remain; delete %s",
			d.directory())}
	}
	d.editions, d.changes = map[string]*edition{}, map[string]output.Format{}
	var jobs []renderJob
	for _, format := range formats {
		book, planDiagnostics := d.planFormat(format)
		if diagnostics.Add(planDiagnostics...); book == nil {
			continue
		}
		d.writtenFormats = append(d.writtenFormats, format.name)
		index := slices.IndexFunc(jobs, func(job renderJob) bool {
			return slices.Equal(job.book.Doc.Documents, book.Doc.Documents)
		})
		if index < 0 {
			index, jobs = len(jobs), append(jobs, renderJob{book: book})
		}
		jobs[index].formats = append(jobs[index].formats, format.name)
	}
	for _, job := range jobs {
		if !diagnostics.HasErrors() {
			diagnostics.Add(d.render(builder, job)...)
		}
	}
	return diagnostics
}

// planFormat adds any change of format to d.changes, without its files. It returns the book to render, or nil.
func (d *destination) planFormat(format format) (*Book, diag.List) {
	record, wasBuilt := d.records[format.name]
	isRequested := d.request.includesFormat(format.name)
	if !isRequested && !wasBuilt {
		return nil, nil
	}
	all, diagnostics := d.getEdition(format.name, func(string) bool { return true })
	if all == nil {
		return nil, diagnostics
	}
	requested := all.selectDocuments(d.request.includesDocument)
	isRequested = isRequested && len(requested.Doc.Documents) > 0 &&
		(format.name != printerFormat || requested.hasPrinter())
	if isRequested && len(d.request.Documents) == 0 {
		d.changes[format.name] = output.Format{}
		return all.Book, nil
	}
	var staleNames []string
	if wasBuilt {
		staleNames = listStaleDocuments(record, all)
	}
	mayLeak := wasBuilt && d.omitsSecrets() && d.book.hasPrivateContent() &&
		(!record.Players || !d.isPrivate && len(staleNames) > 0)
	wasBuiltOrRequested := func(name string) bool {
		_, found := record.Documents[name]
		return found || d.request.includesDocument(name)
	}
	switch {
	case isRequested && format.combinesDocuments:
		combinedEdition, diagnostics := d.getEdition(format.name, wasBuiltOrRequested)
		if combinedEdition == nil {
			return nil, diagnostics
		}
		d.changes[format.name] = output.Format{}
		return combinedEdition.Book, nil
	case isRequested && mayLeak:
		d.changes[format.name] = output.Format{}
		return all.selectDocuments(wasBuiltOrRequested), nil
	case isRequested:
		d.changes[format.name] = output.Format{KeepsEarlierFiles: true, Documents: maps.Clone(record.Documents)}
		d.warnOfStale(format, all.Doc, slices.DeleteFunc(staleNames, d.request.includesDocument))
		return requested, nil
	case mayLeak || wasBuilt && len(all.Doc.Documents) == 0 && !d.request.Players:
		d.changes[format.name] = output.Format{}
		d.warnings.Warnf(diag.Pos{},
			"the earlier %s files in %s were removed, as they may hold more than belongs there",
			format.name, d.directory())
	default:
		d.warnOfStale(format, all.Doc, staleNames)
	}
	return nil, nil
}

// listStaleDocuments returns the names of the documents in record that have changed in current, or have left it. With
// no record, every document is stale.
func listStaleDocuments(record output.Record, current *edition) (names []string) {
	if record.Documents == nil {
		return slices.Collect(maps.Keys(current.getFingerprints()))
	}
	for name, fingerprint := range record.Documents {
		if current.getFingerprints()[name] != fingerprint {
			names = append(names, name)
		}
	}
	return names
}

// warnOfStale reports that the files of format are outdated for the documents of book in staleNames, if any.
func (d *destination) warnOfStale(format format, book *design.Book, staleNames []string) {
	if len(staleNames) == 0 || len(book.Documents) == 0 {
		return
	}
	file := ""
	if format.name == siteFormat {
		file = "index.html"
	}
	for _, download := range slices.Backward(ListDownloads(book, []string{format.name})) {
		if download.Document == nil || slices.Contains(staleNames, download.Document.Name) {
			file = download.Path
		}
	}
	d.warnings.Warnf(diag.Pos{},
		"%s is stale: the book has changed since its %s files were built; build all of it with --format %s",
		filepath.Join(d.directory(), file), format.name, getFormatFlag(format.name))
}

// selectDocuments returns b with only the documents whose names satisfy keep. Their links to the others remain.
func (b *Book) selectDocuments(keep func(name string) bool) *Book {
	selection, tree := *b, *b.Doc.Book
	tree.Documents = slices.DeleteFunc(slices.Clone(tree.Documents), func(d *doc.Document) bool {
		return !keep(d.Name)
	})
	selection.Doc = &design.Book{Book: &tree, Design: b.Doc.Design}
	return &selection
}

// render fills in the files and records of the changes that job makes.
func (d *destination) render(builder Builder, job renderJob) (diagnostics diag.List) {
	options := write.Options{
		Downloads: d.listDownloads(job.book.Doc),
		HasBookIndex: !d.isPrivate && (d.request.writesBookIndex ||
			isInBookIndex(d.parentDirectory(), d.book.Doc.Name)),
	}
	var files map[string][]write.File
	parallel.Do(func() { files, diagnostics = builder.Render(job.book, job.formats, options) }, func() {
		for _, format := range job.formats {
			all, _ := d.getEdition(format, func(string) bool { return true }) // planFormat has cached it.
			change := d.changes[format]
			if change.Players = d.omitsSecrets(); change.Documents == nil {
				change.Documents = map[string]string{}
			}
			for _, document := range job.book.Doc.Documents {
				change.Documents[document.Name] = all.getFingerprints()[document.Name]
			}
			d.changes[format] = change
		}
	})
	for _, format := range job.formats {
		change := d.changes[format]
		change.Files = files[format]
		if d.isPrivate { // A commit could publish it too.
			change.Files = append(change.Files, write.File{Path: ".gitignore", Data: []byte("*\n")})
		}
		d.changes[format] = change
	}
	return diagnostics
}

// listDownloads returns the files that the site offers. A build of some documents also offers those that it keeps.
func (d *destination) listDownloads(book *design.Book) (downloads []write.Download) {
	for _, format := range ListFormats() {
		_, isChanged := d.changes[format]
		isWritten := slices.Contains(d.writtenFormats, format)
		isKept := len(d.request.Documents) > 0 && (!isChanged || isWritten)
		for _, download := range ListDownloads(book, []string{format}) {
			_, err := os.Stat(filepath.Join(d.directory(), download.Path))
			if isWritten && (download.Document == nil || d.request.includesDocument(download.Document.Name)) ||
				isKept && err == nil {
				downloads = append(downloads, download)
			}
		}
	}
	return downloads
}

func (d *destination) save(ctx context.Context) diag.List {
	if len(d.changes) > 0 {
		if err := output.Save(ctx, d.parentDirectory(), d.book.Doc.Name, d.changes); err != nil {
			return diag.List{diag.From(diag.Pos{}, err)}
		}
	}
	return d.warnings
}
