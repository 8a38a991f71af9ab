package build

import (
	"cmp"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/link"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/memo"
	"rulebook/internal/parallel"
	"rulebook/internal/project"
	"rulebook/internal/template/form"
	"rulebook/internal/verify/behavior"
)

// HasSecrets reports whether any chapter contains a secret.
func (b *Book) HasSecrets() bool {
	return slices.ContainsFunc(b.Doc.Documents, func(d *doc.Document) bool {
		return slices.ContainsFunc(d.Chapters, secret.IsInChapter)
	})
}

// markSecrets labels each secret, and reports mistyped secret markers.
func (b *Book) markSecrets() (diagnostics diag.List) {
	for i, document := range b.Doc.Documents {
		secret.PropagateToParts(document)
		markerErrors := make([]diag.List, len(document.Chapters))
		parallel.For(len(markerErrors), func(n int) {
			chapter := document.Chapters[n]
			if b.Plan.Documents[i].Secret {
				chapter.AddClass(doc.ClassSecret)
			}
			if markerErrors[n] = secret.FindFailedMarks(chapter); secret.IsInChapter(chapter) {
				secret.AddLabels(chapter, b.Doc.Locale())
			}
		})
		diagnostics.Add(slices.Concat(markerErrors...)...)
	}
	return diagnostics
}

// CreatePlayersEdition returns the book without its secrets.
func (b *Book) CreatePlayersEdition() (*Book, diag.List) {
	var names []string
	for _, planned := range b.Plan.Documents {
		names = append(names, planned.Meta.Name)
	}
	return b.createExcerpt(names, true)
}

// createExcerpt returns the named documents of b, with no link to the others and, if omitSecrets is set, no secret.
// Redaction happens only here, so that no writer can leak anything. As a compiled tree is read-only, it recompiles.
func (b *Book) createExcerpt(names []string, omitSecrets bool) (*Book, diag.List) {
	if len(names) == len(b.Plan.Documents) && (!omitSecrets || !b.HasSecrets()) {
		return b, nil
	}
	if len(names) == 0 {
		return b.selectDocuments(func(string) bool { return false }), nil
	}
	builder := b.builder
	builder.KeepsCheckData, builder.Progress = false, nil
	if builder.Cache != nil { // Redaction modifies nodes that a tree shares with its cache.
		builder.Cache = new(memo.Cache)
	}
	excerpt, diagnostics := builder.Compile(b.path)
	if excerpt == nil {
		return nil, filterErrors(diagnostics)
	}
	excerpt.Doc.IsExcerpt = omitSecrets
	documents, plans := excerpt.Doc.Documents, excerpt.Plan.Documents
	excerpt.Doc.Documents, excerpt.Plan.Documents, excerpt.Sources = nil, nil, nil
	for i, document := range documents {
		if !slices.Contains(names, document.Name) {
			continue
		}
		if omitSecrets {
			excerpt.redactSecrets(document)
			if diagnostics := form.CheckRedacted(document); len(diagnostics) > 0 {
				return nil, diagnostics
			}
		}
		if len(document.Chapters) > 0 {
			document.Stamp = ""
			excerpt.Doc.Documents, excerpt.Plan.Documents = append(excerpt.Doc.Documents, document),
				append(excerpt.Plan.Documents, plans[i])
		}
	}
	link.UnlinkRemoved(excerpt.Doc.Book)
	goldenSubdirectory := ""
	if omitSecrets && b.HasSecrets() {
		goldenSubdirectory = project.PlayersDir
	}
	excerpt.collectFigures(false, goldenSubdirectory) // The complete book has already reported these diagnostics.
	if builder.Cache != nil {
		hashLinkedChapters(excerpt.Doc.Book)
	}
	return excerpt, nil
}

func (b *Book) redactSecrets(document *doc.Document) {
	titlesBook := b.Plan.IsPlainMarkdown && len(document.Chapters) == 1 && document.Chapters[0].Title == b.Doc.Title
	document.Chapters = slices.DeleteFunc(document.Chapters, func(chapter *doc.Chapter) bool {
		return !secret.Redact(chapter)
	})
	for _, chapter := range document.Chapters {
		behavior.RefreshSentences(chapter)
	}
	if titlesBook && len(document.Chapters) == 1 {
		b.Doc.Title = cmp.Or(document.Chapters[0].Title, b.Doc.Name)
		document.Title = b.Doc.Title
	}
}
