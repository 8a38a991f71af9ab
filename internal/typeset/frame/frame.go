// Package frame describes laid-out pages. Layout determines every break and coordinate, and the writers only paint.
//
// Lengths are in points. The origin is the top left of the trimmed page and y grows downward, so content in the bleed
// has coordinates outside the page.
package frame

import "rulebook/internal/locale"

// Document is a laid-out publication.
type Document struct {
	Title, Author, Subject string
	// Lang is a BCP 47 tag.
	Lang string
	// Words holds the author's overrides of the message catalog.
	Words locale.Catalog
	// Bleed is the extra paper on every side of each page.
	Bleed float64
	// Facing is set when the pages are designed as left and right pairs.
	Facing bool
	// RightToLeft is set when the book is bound on the right.
	RightToLeft bool
	Pages       []*Page
	// Outline is in reading order.
	Outline []Bookmark
	// Root is the structure tree. Its role is RoleDocument.
	Root *Element
	// VectorImages holds the rendered content of each SVG that an Image shows, keyed by Asset.Path.
	VectorImages map[string]*VectorImage
}

// Page is one printed page.
type Page struct {
	// Width and Height are the trimmed size.
	Width, Height float64
	// Label is the printed page number, such as "iv", "12" or "Cover". If it is "", the page's 1-based index is used.
	Label string
	// Items are painted in order.
	Items []Item
}

// Destination is a position in the document.
type Destination struct {
	// Page is an index of Document.Pages.
	Page int
	X, Y float64
}

// Bookmark is an entry in a viewer's outline.
type Bookmark struct {
	Title string
	// Level nests the entry under the last one of a lower level. Levels may
	// be skipped.
	Level int
	To    Destination
}

// Locale returns the message catalog for the document.
func (d *Document) Locale() locale.Locale { return locale.Locale{Lang: d.Lang, Overrides: d.Words} }
