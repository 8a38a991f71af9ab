// Package md writes each document as one Markdown file that reads well on
// GitHub. The file is also the golden, so a small change makes a small diff.
package md

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/write"
)

// minChaptersForContents is the minimum chapter count for a table of contents.
const minChaptersForContents = 4

// Write writes <doc>.md for each document.
func Write(book *design.Book, _ write.Options) ([]write.File, diag.List) {
	var files []write.File
	for _, document := range book.Documents {
		files = append(files, write.File{Path: document.Name + ".md", Data: RenderDocument(book, document)})
	}
	return files, nil
}

// RenderDocument returns one document's Markdown.
func RenderDocument(book *design.Book, document *doc.Document) []byte {
	return (&writer{document: document}).writeDocument(book)
}

// RenderGolden is RenderDocument in a form that git can merge: without the stamp, which every change would touch, and
// with tables that are not padded and have GoldenSpacerRow between rows of figures.
func RenderGolden(book *design.Book, document *doc.Document) []byte {
	return (&writer{document: document, isGolden: true}).writeDocument(book)
}

func (w *writer) writeDocument(book *design.Book) []byte {
	document := w.document
	if !document.OpensWithTitle() {
		w.writeParts(FormatHeading(1, document.Title))
		w.writeParts(w.formatByline(book), w.formatContents(book))
	}
	for i, chapter := range document.Chapters {
		blocks := chapter.Blocks
		if i == 0 && document.OpensWithTitle() {
			// The table of contents follows the introduction.
			end := 1 + slices.IndexFunc(append(slices.Clone(blocks[1:]), &doc.Heading{}), doc.IsHeading)
			w.writeParts(w.formatBlock(blocks[0]), w.formatByline(book), w.formatBlocks(blocks[1:end], false),
				w.formatContents(book))
			blocks = blocks[end:]
		} else if chapter.FirstHeading() == nil {
			w.writeParts(w.formatChapterStart(chapter))
		}
		w.writeParts(w.formatBlocks(blocks, false))
		for _, note := range chapter.Notes {
			w.writeParts(w.formatWithLabel(w.formatNoteRef(note)+": ", "    ", note.Blocks, false))
		}
		w.noteOffset += len(chapter.Notes)
	}
	if document.Stamp != "" && !w.isGolden {
		w.writeParts("---", EscapeText(document.Stamp))
	}
	return w.out.Bytes()
}

// EscapeText returns plain text as Markdown that can stand at the start of a line.
func EscapeText(text string) string {
	return new(writer).formatInlines(newTextInlines(text), inParagraph)
}

// FormatHeading returns a heading of plain text.
func FormatHeading(level int, text string) string {
	return new(writer).formatHeading(&doc.Heading{Level: level, Inlines: newTextInlines(text)})
}

type writer struct {
	document *doc.Document
	isGolden bool
	out      bytes.Buffer
	// noteOffset is the number of footnotes in the chapters already written.
	noteOffset int
	// scratch is reused for each run of inlines, to avoid allocations.
	scratch inlineWriter
}

// writeParts writes parts with a blank line between them.
func (w *writer) writeParts(parts ...string) {
	for _, part := range parts {
		if part == "" {
			continue
		}
		if w.out.Len() > 0 {
			w.out.WriteByte('\n')
		}
		w.out.WriteString(part)
		w.out.WriteByte('\n')
	}
}

func newTextInlines(text string) []doc.Inline {
	return []doc.Inline{&doc.Text{Value: strings.Join(strings.Fields(text), " ")}}
}

func wrapStrong(inlines []doc.Inline) []doc.Inline {
	return []doc.Inline{&doc.Styled{Format: doc.Strong, Inlines: inlines}}
}

func (w *writer) formatByline(book *design.Book) string {
	parts := []string{book.Subtitle, book.Author, book.Edition}
	if w.document.Title != book.Title {
		parts[0] = book.Title
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	if len(parts) == 0 {
		return ""
	}
	return w.formatInlines([]doc.Inline{&doc.Styled{Format: doc.Emphasis,
		Inlines: newTextInlines(strings.Join(parts, " · "))}}, inParagraph)
}

// formatContents returns the table of contents. Its title is not a heading, which could take a chapter's anchor.
func (w *writer) formatContents(book *design.Book) string {
	chapters := w.document.Chapters
	if len(chapters) < minChaptersForContents || w.document.Layout == doc.LayoutScreen {
		return ""
	}
	if w.document.OpensWithTitle() {
		chapters = chapters[1:]
	}
	lines := []string{w.formatInlines([]doc.Inline{&doc.Styled{Format: doc.Strong,
		Inlines: newTextInlines(book.Locale().Translate("contents"))}}, inParagraph), ""}
	roles, _ := w.document.OutlineRoles()
	indent := ""
	for _, chapter := range chapters {
		role := roles[chapter]
		if !role.InPart {
			indent = ""
		}
		if role.Unlisted {
			continue
		}
		link := &doc.Link{Target: &doc.Target{Document: w.document, Chapter: chapter},
			Inlines: newTextInlines(chapter.Title)}
		lines = append(lines, indent+"- "+w.formatInlines([]doc.Inline{link}, inParagraph))
		if role.Part {
			indent = "  "
		}
	}
	return strings.Join(lines, "\n")
}

// formatChapterStart returns the anchor of a chapter that has no first heading, and its title if the document has
// several chapters.
func (w *writer) formatChapterStart(chapter *doc.Chapter) string {
	anchor := `<a id="` + getChapterAnchor(chapter) + `"></a>`
	if !chapter.NeedsTitle() || len(w.document.Chapters) == 1 {
		return anchor
	}
	return anchor + w.formatInlines(wrapStrong(newTextInlines(chapter.Title)), inCell)
}

// getChapterAnchor returns the anchor of chapter's start. No heading's anchor contains a dot.
func getChapterAnchor(chapter *doc.Chapter) string {
	if heading := chapter.FirstHeading(); heading != nil {
		return heading.DocumentID
	}
	return "chapter." + chapter.Slug
}

func (w *writer) resolveTarget(target *doc.Target) string {
	anchor := getChapterAnchor(target.Chapter)
	if target.Heading != nil {
		anchor = target.Heading.DocumentID
	}
	if target.Document == w.document {
		return "#" + anchor
	}
	return url.PathEscape(target.Document.Name) + ".md#" + anchor
}

func (w *writer) formatNoteRef(note *doc.Note) string {
	return "[^" + strconv.Itoa(w.noteOffset+note.Number) + "]"
}

// prefixLines puts first before the first line of text, and rest before the others.
func prefixLines(first, rest, text string) string {
	var b strings.Builder
	prefix := first
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		b.WriteString(prefix)
		b.WriteString(line)
		b.WriteByte('\n')
		prefix = rest
	}
	return strings.TrimSuffix(b.String(), "\n")
}
