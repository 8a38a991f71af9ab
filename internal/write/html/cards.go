package html

import "rulebook/internal/write/fragment"

// writeCards writes the cards of every chapter into one grid.
func (b *pageWriter) writeCards() {
	for _, chapter := range b.page.chapters {
		b.chapter, b.NotePrefix = chapter, b.page.getIDPrefix(chapter)
		if anchor := b.page.getChapterID(chapter); anchor != "" {
			b.WriteRaw("<div", fragment.FormatAttr("id", anchor), "></div>\n")
		}
		b.WriteBlocks(chapter.Blocks)
		b.WriteNotes(chapter.Notes)
	}
}
