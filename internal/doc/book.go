// Package doc is the tree that every output starts from. It is read-only once
// a book is compiled, so all writers walk it at the same time.
package doc

import (
	"rulebook/internal/diag"
	"rulebook/internal/locale"
)

// Book is everything that is published from one directory.
type Book struct {
	// Name is the name of the book's source directory, and of its output directory.
	Name        string
	Title       string
	Subtitle    string
	Author      string
	Description string
	// Edition is the author's version of the book, such as "1.2.0", or "".
	Edition string
	// Lang is a BCP 47 tag.
	Lang string
	// Messages are the catalog messages that the author overrides.
	Messages locale.Catalog
	// Cover and BackCover are images or nil. CoverPos and BackCoverPos are their positions in book.toml.
	Cover, BackCover       *Asset
	CoverPos, BackCoverPos diag.Pos
	Documents              []*Document
	// IsExcerpt is set if secrets or documents were omitted. A writer must then publish no value that the text does not
	// print, such as an input in a figure's Call or Trace.
	IsExcerpt bool
}

// FullTitle returns a document's title with the book's, as in "The Custodians: GM screen".
func (b *Book) FullTitle(d *Document) string {
	if b.Title == "" || d.Title == b.Title {
		return d.Title
	}
	return b.Title + ": " + d.Title
}

// CoverSubtitle is the line under the book's title on a document's cover.
func (b *Book) CoverSubtitle(d *Document) string {
	if d.Title != b.Title {
		return d.Title
	}
	return b.Subtitle
}

// EditionMark returns d's stamp with a label and the book's edition, for a printout that is used apart from the book.
// It returns "" if d has no stamp.
func (b *Book) EditionMark(d *Document) string {
	switch {
	case d.Stamp == "":
		return ""
	case b.Edition == "":
		return b.Locale().Translate("edition_mark", d.Stamp)
	}
	return b.Locale().Translate("edition_mark", b.Edition+" · "+d.Stamp)
}

// Layout selects how a document is paginated.
type Layout string

// The layouts.
const (
	LayoutBook   Layout = "book"
	LayoutScreen Layout = "screen"
	LayoutCards  Layout = "cards"
)

// Document is one publication of a book: the rulebook, a screen or a set of cards.
type Document struct {
	// Name is safe as a file name, and unique in the book whatever its case.
	Name string
	// Title is the book's title unless the document has one of its own.
	Title string
	// Pos is where book.toml describes the document.
	Pos      diag.Pos
	Layout   Layout
	Chapters []*Chapter
	// HasFields is false if no chapter ever had a Field.
	HasFields bool
	// Stamp identifies the edition of a printout, as in "212 figures · 3f9a-c2d1". Every format prints it unless it is
	// "".
	Stamp string
}

// Chapter is one source file.
type Chapter struct {
	// Attrs holds the classes from the front matter.
	Attrs
	// Path is the file's path from the book's directory, with forward slashes.
	Path string
	// Pos is the start of the file.
	Pos diag.Pos
	// Slug comes from Path alone, is safe in a URL and as a file name, and is
	// unique in the document.
	Slug string
	// Title is plain text: the front matter's title, else the first heading,
	// else the file's stem.
	Title string
	// TitleText is the front matter's title again, with its positions and figures.
	TitleText []Inline
	Blocks    []Block
	// Notes are the footnotes, in order of first reference.
	Notes []*Note
	// Suppressions are the author's lint-ignore comments.
	Suppressions []Suppression
	// Aliases maps each id in raw HTML, such as <a id="x">, to the heading of
	// its section, or to nil above the first heading.
	Aliases map[string]*Heading
	// NoteAliases are the other names by which a wikilink may refer to the chapter, from its front matter.
	NoteAliases []string
	// Hash is the cache key of the tree in an incremental build. It does not cover Heading.DocumentID.
	Hash [32]byte
	// AnchorNodes maps each id in Aliases to the Block or Inline that has it or, if none does, to the nearest one.
	// A node that was removed from the chapter may remain here.
	AnchorNodes map[string]any
}

// Note is a footnote's text.
type Note struct {
	// Number counts from 1 in its chapter.
	Number int
	Blocks []Block
}

// Suppression disables lint findings on a range of source lines.
type Suppression struct {
	File                string
	FirstLine, LastLine int32
	// Codes are the codes of the findings to suppress. If it is empty, all are suppressed.
	Codes []string
}
