// Package write holds what the writers of every format have in common. Each
// format is a package below this one, and a row in build's table of formats.
package write

import (
	"bytes"
	"context"
	"io"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

// File is one output file.
type File struct {
	// Path is relative to the book's output directory, with forward slashes.
	Path string
	Data []byte
	// Read replaces Data for an image, which may be too large to keep in memory.
	Read func() ([]byte, error)
	// Stream replaces Data in a file that is generated while it is saved.
	Stream func(io.Writer) error
}

// Content returns the file's bytes.
func (f File) Content() ([]byte, error) {
	if f.Stream != nil {
		var content bytes.Buffer
		err := f.Stream(&content)
		return content.Bytes(), err
	}
	if f.Read != nil {
		return f.Read()
	}
	return f.Data, nil
}

// Download is a file of another format that the site offers to readers.
type Download struct {
	// Label names the format, such as "PDF" or "Foundry VTT module".
	Label string
	// Path is as in File.
	Path string
	// Document is nil when the file holds the whole book.
	Document *doc.Document
}

// Options is what a writer may need besides the book.
type Options struct {
	// Downloads lists what the other formats of this build write.
	Downloads []Download
	// HasBookIndex is set if the parent of the book's output directory has the list of books.
	HasBookIndex bool
	// Players is the book without its secrets, if it has any, for a format that holds both.
	Players *design.Book
	// Context, if set, lets a slow writer stop early.
	Context context.Context
}

// Func writes a book in one format. It never changes the book, and equal
// books give equal bytes.
type Func func(book *design.Book, options Options) ([]File, diag.List)
