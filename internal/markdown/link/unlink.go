package link

import (
	"cmp"
	"path"

	"rulebook/internal/doc"
)

// UnlinkRemoved updates a resolved book from which parts were removed. A link to a removed target keeps only its text,
// and ids are assigned again.
func UnlinkRemoved(book *doc.Book) {
	isKept := map[any]bool{(*doc.Heading)(nil): true}
	for _, document := range book.Documents {
		assignDocumentIDs(document)
		for _, chapter := range document.Chapters {
			chapter.Title = cmp.Or(chapter.Title, path.Base(trimExtension(chapter.Path)))
			isKept[chapter] = true
			for block := range chapter.AllBlocks() {
				isKept[block] = true
			}
		}
	}
	for _, document := range book.Documents {
		for _, chapter := range document.Chapters {
			for inline := range chapter.AllInlines() {
				if link, ok := inline.(*doc.Link); ok && link.Target != nil &&
					(!isKept[link.Target.Chapter] || !isKept[link.Target.Heading]) {
					*link = doc.Link{Pos: link.Pos, Broken: true, Inlines: link.Inlines}
				}
			}
		}
	}
}
