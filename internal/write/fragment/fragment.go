// Package fragment writes doc as HTML that is also well-formed XHTML. The site, the EPUB and the Foundry module
// customize it through Hooks.
//
// Stylesheets can rely on these classes: sidebar, sidebar-KIND, sidebar-title, task, picture, remote-image, plot,
// page-break, column-break, form, center and right (on cells), note-ref, notes, note-back, and those of package
// highlight.
package fragment

import (
	"bytes"
	"strconv"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/source/markup"
)

// Hooks adapt the HTML to a format. Every field is optional.
type Hooks struct {
	// Locale translates the labels for screen readers.
	Locale locale.Locale
	// RightToLeft isolates code and the signs of numbers as left-to-right text.
	RightToLeft bool
	// TargetURL returns the URL of an internal link's target. If it is nil or returns "", the link is written as text.
	TargetURL func(*doc.Target) string
	// LinkTargets are the nodes that need an id, because TargetURL links to them.
	LinkTargets LinkTargets
	// ImageSource returns an image's URL and extra attributes. The default URL is its asset's Path.
	ImageSource func(*doc.Image) ImageSource
	// HandoutURL returns the URL of a linked file. If it is nil, the link is written as text.
	HandoutURL func(*doc.Asset) string
	// HeadingID returns a heading's id, or "" for none, which is the default.
	HeadingID func(*doc.Heading) string
	// CellClass returns a class for a cell of a table's Body, or "".
	CellClass func(*doc.Cell) string
	// Plot writes a plot's chart, inside a figure element and above its table.
	Plot func(*Writer, *doc.Plot)
	// NotePrefix is prepended to element ids, for a page that has several chapters.
	NotePrefix string
	// Fillable passes a field that fills a cell to Inline. If it is false, such cells are empty and calculators are
	// omitted.
	Fillable bool
	// Highlight enables syntax highlighting.
	Highlight bool

	// Block and Inline are called for every node, and report whether they wrote it. To wrap a node they call
	// WriteDefaultBlock or WriteDefaultInline. They are not called for the text of code or for alternative text.
	Block  func(*Writer, doc.Block) bool
	Inline func(*Writer, doc.Inline) bool
}

// Writer collects HTML.
type Writer struct {
	bytes.Buffer
	Hooks
	inLink bool
	// referencedNotes holds the footnotes whose first reference has been written. Only that reference has an id.
	referencedNotes map[*doc.Note]bool
}

// New returns an empty Writer.
func New(hooks Hooks) *Writer { return &Writer{Hooks: hooks, referencedNotes: map[*doc.Note]bool{}} }

// RenderChapter returns a chapter's blocks and then its footnotes.
func RenderChapter(chapter *doc.Chapter, hooks Hooks) []byte {
	w := New(hooks)
	w.WriteBlocks(chapter.Blocks)
	w.WriteNotes(chapter.Notes)
	return w.Bytes()
}

// InLink reports whether the text being written is a link's, where no button or other link may go.
func (w *Writer) InLink() bool { return w.inLink }

// WriteRaw writes markup as it is.
func (w *Writer) WriteRaw(markup ...string) {
	for _, s := range markup {
		w.WriteString(s)
	}
}

// WriteText writes text, escaped.
func (w *Writer) WriteText(s string) {
	if w.RightToLeft {
		s = markSignedNumbersLTR(s)
	}
	w.WriteString(markup.Escape(s))
}

// WriteNotes writes a chapter's footnotes as a numbered list.
func (w *Writer) WriteNotes(notes []*doc.Note) {
	if len(notes) == 0 {
		return
	}
	w.WriteRaw(`<section class="notes" role="doc-endnotes">`, "\n<ol>\n")
	for _, note := range notes {
		w.WriteRaw("<li", FormatAttr("id", w.NoteID(note)), ">\n")
		backlink := `<a class="note-back" role="doc-backlink"` + FormatAttr("href", "#"+w.NoteRefID(note)) +
			FormatAttr("aria-label", w.Locale.Translate("back_to_mark", note.Number)) + ">↩\uFE0E</a>"
		w.WriteBlocks(note.Blocks)
		if end := "</p>\n"; bytes.HasSuffix(w.Bytes(), []byte(end)) {
			w.Truncate(w.Len() - len(end))
			backlink = " " + backlink + "</p>"
		}
		w.WriteRaw(backlink, "\n</li>\n")
	}
	w.WriteRaw("</ol>\n</section>\n")
}

// NoteID is the id of a footnote's text. No anchor made from a heading has a dot.
func (w *Writer) NoteID(note *doc.Note) string {
	return w.NotePrefix + "note." + strconv.Itoa(note.Number)
}

// NoteRefID returns the id of the first reference to note.
func (w *Writer) NoteRefID(note *doc.Note) string {
	return w.NotePrefix + "mark." + strconv.Itoa(note.Number)
}

// ReserveNoteRefID returns the id attribute for the first reference to note, and "" for later ones.
func (w *Writer) ReserveNoteRefID(note *doc.Note) string {
	if w.referencedNotes[note] {
		return ""
	}
	w.referencedNotes[note] = true
	return FormatAttr("id", w.NoteRefID(note))
}

// FormatAttr returns ` name="value"`, escaped, or "" for an empty value.
func FormatAttr(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + markup.Escape(value) + `"`
}

// EscapeURL percent-encodes what a URL cannot hold, and leaves what is already encoded.
func EscapeURL(url string) string {
	const hex = "0123456789ABCDEF"
	isHex := func(i int) bool { return i < len(url) && strings.IndexByte(hex+"abcdef", url[i]) >= 0 }
	var b strings.Builder
	for i := range len(url) {
		c := url[i]
		unsafe := c <= ' ' || c > '~' || strings.IndexByte("\"<>[\\]^`{|}", c) >= 0
		if unsafe || c == '%' && (!isHex(i+1) || !isHex(i+2)) {
			b.Write([]byte{'%', hex[c>>4], hex[c&15]})
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
