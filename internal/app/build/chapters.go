package build

import (
	"os"
	"slices"
	"sync"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/preprocess"
	"rulebook/internal/memo"
	"rulebook/internal/parallel"
	"rulebook/internal/project"
	"rulebook/internal/source"
	"rulebook/internal/source/metadata"
	"rulebook/internal/template/form"
	"rulebook/internal/verify/behavior"
)

// A chapterBuild holds the state of one chapter as it is read, expanded and parsed.
type chapterBuild struct {
	planned    project.Chapter
	document   *doc.Document
	files      *project.BookDirectory
	strictness project.Strictness
	cache      *memo.Cache
	// getDocumentHash, fieldsID and storeSolved are as for expandCached.
	getDocumentHash func() memo.Hash
	fieldsID        string
	storeSolved     func()
	// expanded and chapter are nil if an error stopped an earlier stage.
	expanded    *source.Expanded
	chapter     *doc.Chapter
	diagnostics diag.List
	// fields holds source.Uses.Fields of the entire file.
	fields []any
	file   *source.File
	// records are the additional chapters that the file creates with {{ chapter }}.
	records []*chapterBuild
	// mayHideText is as in Book.
	mayHideText bool
}

// readChapters expands and parses every chapter, in parallel where the rules allow.
func (b Builder) readChapters(book *Book, templates library) (diagnostics diag.List) {
	if book.Plan.HasDialect {
		book.Plan.Files.Expand = newEmbedExpander(book.Plan, templates)
	}
	var chapterBuilds []*chapterBuild
	for _, planned := range book.Plan.Documents {
		document := new(planned.Meta)
		book.Doc.Documents = append(book.Doc.Documents, document)
		getDocumentHash := sync.OnceValue(func() memo.Hash {
			return hashDocumentSources(b.Snapshot, book.Plan.Root, planned)
		})
		for _, chapter := range planned.Chapters {
			chapterBuilds = append(chapterBuilds, &chapterBuild{planned: chapter, document: document,
				files: book.Plan.Files, strictness: planned.Strictness, cache: b.Cache,
				getDocumentHash: getDocumentHash})
		}
	}
	expandChapter := func(r *chapterBuild) {
		b.reportProgress(book.Doc.Name + ": " + r.planned.Path)
		if b.context().Err() == nil {
			r.expand(book.Plan.Root, templates)
		}
	}
	serial := templates.Library != nil && templates.IsSerial()
	if serial {
		for _, r := range chapterBuilds {
			expandChapter(r)
		}
	}
	parallel.LargestFirst(chapterBuilds, (*chapterBuild).getFileSize, func(r *chapterBuild) {
		if !serial {
			expandChapter(r)
		}
		r.parseWithRecords(book.Doc.Locale())
		if !b.KeepsCheckData {
			r.expanded = nil // Free the spans, which are large and no longer needed.
		}
	})
	book.Sources = make([][]*source.Expanded, len(book.Doc.Documents))
	for _, r := range insertRecordChapters(chapterBuilds) {
		book.mayHideText = book.mayHideText || r.mayHideText
		if diagnostics.Add(r.diagnostics...); r.chapter != nil {
			r.document.Chapters = append(r.document.Chapters, r.chapter)
			i := slices.Index(book.Doc.Documents, r.document)
			book.Sources[i] = append(book.Sources[i], r.expanded)
		}
	}
	if isComplete(diagnostics) {
		diagnostics.Add(solveSheets(book, chapterBuilds, templates)...)
	}
	return diagnostics
}

// solveSheets tabulates the fields of each document that has any.
func solveSheets(book *Book, chapterBuilds []*chapterBuild, templates library) diag.List {
	documents := book.Doc.Documents
	diagnostics := make([]diag.List, len(documents))
	solve := func(i int) {
		defer recoverAsDiagnostic(&diagnostics[i], documents[i].Pos)
		var declared []*form.Declaration
		var files []*source.File
		for _, r := range chapterBuilds {
			published := r.chapter != nil || slices.ContainsFunc(r.records, func(record *chapterBuild) bool {
				return record.chapter != nil
			})
			if !published || r.document != documents[i] || len(r.fields) == 0 {
				continue
			}
			files = append(files, r.file)
			for _, field := range r.fields {
				declared = append(declared, field.(*form.Declaration))
			}
		}
		if declared != nil {
			diagnostics[i] = solveCached(book.builder.Cache, templates, files, documents[i], declared)
		}
		for _, r := range chapterBuilds {
			if r.storeSolved != nil && r.document == documents[i] && len(diagnostics[i]) == 0 {
				r.storeSolved()
			}
		}
	}
	if book.Rules != nil && book.Rules.IsSerial {
		for i := range documents {
			solve(i)
		}
	} else {
		parallel.For(len(documents), solve)
	}
	return slices.Concat(diagnostics...)
}

func (r *chapterBuild) getFileSize() int {
	if info, err := os.Stat(r.planned.File); err == nil {
		return int(info.Size())
	}
	return 0 // The error is reported when the file is read.
}

func (r *chapterBuild) expand(root *source.Root, templates library) {
	defer recoverAsDiagnostic(&r.diagnostics, r.planned.NamedAt)
	file, diagnostics := root.ReadText(r.planned.File, r.planned.NamedAt)
	if r.diagnostics.Add(diagnostics...); file == nil {
		return
	}
	r.mayHideText = mayContainComment(file.Text)
	if templates.Library == nil {
		r.expanded = source.NewVerbatim(file)
		return
	}
	expandFile := expandCached
	if !r.files.HasTemplates {
		expandFile = expandDialect
	}
	result := expandFile(r.cache, templates, file, r.getDocumentHash)
	r.fieldsID, r.storeSolved = result.fieldsID, result.storeSolved
	if r.expanded, diagnostics = result.value, result.diagnostics; r.expanded != nil {
		r.fields, r.file = r.expanded.Uses.Fields, file
	}
	if diagnostics.HasErrors() {
		diagnostics = preprocess.ExplainBrewSyntax(diagnostics, file)
	}
	r.diagnostics.Add(diagnostics...)
}

func (r *chapterBuild) parse(l locale.Locale) {
	if r.expanded == nil {
		return
	}
	defer recoverAsDiagnostic(&r.diagnostics, r.planned.NamedAt)
	// A template may have made the chapter a draft, which the plan could not know.
	if frontMatter, err := metadata.ParseFrontMatter(r.expanded.Markdown); err != nil {
		r.diagnostics.Errorf(r.expanded.Pos(metadata.GetErrorOffset(err)), "%v", err)
		return
	} else if frontMatter.IsDraft() {
		r.mayHideText = true
		return
	}
	options := markdown.Options{Locale: l, HardBreaks: r.files.HardBreaks}
	chapter, diagnostics := parseCached(r.cache, r.expanded, r.fieldsID, r.planned.Path, r.files, options)
	if !isComplete(r.diagnostics) {
		// Drop the warnings, which may be side effects of a failed template action.
		diagnostics = filterErrors(diagnostics)
	}
	r.diagnostics.Add(diagnostics...)
	if r.strictness.Inputs {
		r.diagnostics.Add(r.expanded.Uses.TypedArguments...)
	}
	if isComplete(r.diagnostics) {
		r.diagnostics.Add(behavior.AttachExplanations(chapter, r.expanded)...)
	}
	chapter.Path = r.planned.Path
	r.chapter = chapter
}
