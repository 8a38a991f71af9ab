package typeset

import (
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

func TestDocumentsShareAHyphenationFile(t *testing.T) {
	book := design.NewDefault(&doc.Book{})
	for _, file := range [][2]string{
		{"a.dic", "a1b"}, {"a.dic", "a1b"}, {"b.dic", "b1c"}, {"empty.dic", ""}, {"empty.dic", ""},
	} {
		book.Documents = append(book.Documents, &doc.Document{Name: file[0]})
		book.Prints[file[0]] = &design.Print{Hyphenation: &design.File{Name: file[0], Data: []byte(file[1])}}
	}
	typesetter, diagnostics := New(book)
	resources := typesetter.resources
	first, same, other := resources[book.Documents[0]], resources[book.Documents[1]], resources[book.Documents[2]]
	if first.Patterns == nil || first.Patterns != same.Patterns || first.Patterns == other.Patterns {
		t.Errorf("the patterns are %p, %p and %p", first.Patterns, same.Patterns, other.Patterns)
	}
	if len(diagnostics) != 1 || !diagnostics.HasErrors() {
		t.Errorf("the empty file gives %q", diagnostics)
	}
}
