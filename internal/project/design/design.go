// Package design holds a book's appearance settings: the look, the page settings and the site's theme.
package design

import "rulebook/internal/doc"

// Book is a document tree with its design. It is the input of every writer.
type Book struct {
	*doc.Book
	Design
}

// Design is the appearance of one book.
type Design struct {
	Look Look
	// Prints holds each document's page settings, by document name.
	Prints map[string]*Print
	// Theme holds the project's own site theme files, by name. They override
	// the embedded files of the same name.
	Theme map[string][]byte
	// ThemeDir is their directory, as diagnostics print it.
	ThemeDir string
	// Hash is the cache key of Look and Prints in an incremental build: the hash of the files that they came from.
	Hash [32]byte
}

// NewDefault returns book with the default design.
func NewDefault(book *doc.Book) *Book {
	prints := map[string]*Print{}
	for _, document := range book.Documents {
		prints[document.Name] = new(DefaultPrint(document.Layout))
	}
	return &Book{book, Design{Look: DefaultLook(), Prints: prints}}
}

// GetPrint returns the page settings of document.
func (d *Design) GetPrint(document *doc.Document) *Print { return d.Prints[document.Name] }
