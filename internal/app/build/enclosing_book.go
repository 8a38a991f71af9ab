package build

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
)

// checkEnclosingBook reports the first template action in plain Markdown that belongs to a book. A chapter built on its
// own would otherwise pass with its figures unchecked.
func (b *Book) checkEnclosingBook() diag.List {
	if b.Plan.EnclosingBook == "" {
		return nil
	}
	for _, chapter := range b.Doc.Documents[0].Chapters {
		for inline := range chapter.AllInlines() {
			text, ok := inline.(*doc.Text)
			if !ok {
				continue
			}
			if before, _, found := strings.Cut(text.Value, "{{"); found {
				return diag.List{diag.Warnf(text.Pos.Right(utf8.RuneCountInString(before)),
					"this is part of the book in %s; name that directory, or templates do not run and figures go "+
						"unchecked",
					filepath.ToSlash(b.Plan.EnclosingBook)).WithCode("inside-book")}
			}
		}
	}
	return nil
}
