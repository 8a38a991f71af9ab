// Package link joins parsed chapters into a book: it assigns slugs and ids, resolves links and loads images.
package link

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project"
	"rulebook/internal/source"
)

// Files is the directory from which a book's images and handouts are read.
type Files = project.BookDirectory

// Resolve sets each chapter's Slug and missing Title, each heading's
// DocumentID, each link's Target or Broken, and each image's Asset. Documents
// must have their titles, and must not share a Chapter.
func Resolve(book *doc.Book, files Files) diag.List {
	var diagnostics diag.List
	for _, document := range book.Documents {
		if document.Layout == doc.LayoutCards {
			diagnostics.Add(wrapCards(document)...)
		}
		assignChapterRoles(document)
		normalizeNotes(document, files)
		assignSlugsAndTitles(document)
		assignDocumentIDs(document)
	}
	links, imageLoader := newLinker(book, files), newImageLoader(files)
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			if len(chapter.Blocks) == 0 && !chapter.Has(doc.ClassPart) {
				diagnostics.Warnf(chapter.Pos,
					"this chapter has nothing to print; give it some text, or leave it out of the book")
			}
			hasImages := false
			for inline := range chapter.AllInlines() {
				switch n := inline.(type) {
				case *doc.Link:
					diagnostics.Add(links.resolveLink(n, document, chapter)...)
				case *doc.Image:
					relocateImage(n, chapter, &files)
					imageLoader.addImage(n, chapter)
					hasImages = true
				}
			}
			if hasImages {
				for block := range chapter.AllBlocks() {
					for _, textRun := range doc.TextRuns(block) {
						markInlineImages(textRun)
					}
				}
			}
		}
	}
	return append(diagnostics, imageLoader.loadAll()...)
}

// relocateImage rewrites the URL of image if files resolves it to a path that is not relative to chapter.
func relocateImage(image *doc.Image, chapter *doc.Chapter, files *Files) {
	if file, _ := splitURL(image.URL); file != "" && !isRemote(image.URL) {
		if found, ok := files.LocateFile(chapter.Path, file); ok && found != resolveChapterPath(chapter, file) {
			image.URL = "/" + (&url.URL{Path: found}).EscapedPath()
		}
	}
}

// windowsDeviceNames are not valid file names on Windows.
var windowsDeviceNames = []string{"con", "prn", "aux", "nul"}

func assignSlugsAndTitles(document *doc.Document) {
	slugs, formatTitle := doc.UniqueNames{}, newFileTitleFunc(document)
	for _, name := range windowsDeviceNames {
		slugs.Reserve(name)
	}
	for _, chapter := range document.Chapters {
		stem := trimExtension(chapter.Path)
		chapter.Slug = slugs.Reserve(source.DistinctSlug(stem, "chapter"))
		chapter.Title = cmp.Or(chapter.Title, formatTitle(path.Base(stem)))
	}
}

func trimExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// assignDocumentIDs gives each heading the anchor that GitHub generates in the joined Markdown, which starts with the
// document's title and has no {#id} syntax.
func assignDocumentIDs(document *doc.Document) {
	names := doc.UniqueNames{}
	if !document.OpensWithTitle() {
		names.Reserve(doc.Anchor(document.Title))
	}
	var unnamedHeadings []*doc.Heading
	for _, chapter := range document.Chapters {
		for block := range chapter.AllBlocks() {
			if heading, ok := block.(*doc.Heading); ok {
				if anchor := heading.Anchor(); anchor != "" {
					heading.DocumentID = names.Reserve(anchor)
				} else {
					unnamedHeadings = append(unnamedHeadings, heading)
				}
			}
		}
	}
	for _, heading := range unnamedHeadings {
		heading.DocumentID = names.Reserve("section")
	}
}
