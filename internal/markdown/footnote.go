package markdown

import (
	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
)

// footnoteTable maps the footnote definitions in use to their notes.
type footnoteTable struct {
	notes map[*syntax.Footnote]*doc.Note
	// queue holds the definitions that are not converted yet.
	queue []*syntax.Footnote
	// isUsed is set if the chapter may refer to a note, including an inline or embedded one.
	isUsed bool
}

// getNote returns the note for definition. Its blocks are set by convertDefinitions.
func (t *footnoteTable) getNote(definition *syntax.Footnote) *doc.Note {
	if t.notes == nil {
		t.notes = map[*syntax.Footnote]*doc.Note{}
	}
	if t.notes[definition] == nil {
		t.notes[definition], t.queue = &doc.Note{}, append(t.queue, definition)
	}
	return t.notes[definition]
}

// convertDefinitions converts the definitions in use, which may refer to more, and warns of the others.
func (t *footnoteTable) convertDefinitions(s *state) {
	for ; len(t.queue) > 0; t.queue = t.queue[1:] {
		t.notes[t.queue[0]].Blocks = s.blocks.convertSiblings(t.queue[0].FirstChild())
	}
	count := len(s.Diagnostics)
	for label, definition := range s.Footnotes {
		if t.notes[definition] == nil {
			s.Warnf(definition.Pos(), "nothing refers to footnote [^%s], so it is left out", label)
		}
	}
	copy(s.Diagnostics[count:], s.Diagnostics[count:].Sorted())
}
