package pdf

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// A cidEntry is a glyph of the embedded font, with the text that it is extracted as. One source glyph may have several
// entries, such as for "A" and "a" in small capitals.
type cidEntry struct {
	glyph uint16
	// components, if not "", encodes glyphs that are merged into one: a letter with its marks, or a syllable. Text
	// extractors would otherwise treat each as a separate word.
	components string
	text       string
}

// A glyphComponent is a glyph and its offset in a composite cidEntry.
type glyphComponent struct {
	ID   uint16
	X, Y int32
}

// noComponents is the components of an entry that has no outline.
const noComponents = "-"

func newCompositeEntry(text string, glyphs []font.Glyph) (s cidEntry, width int32) {
	var parts []byte
	for _, g := range glyphs {
		parts, _ = binary.Append(parts, binary.BigEndian, glyphComponent{g.ID, width + g.X, g.Y})
		width += g.Advance
	}
	return cidEntry{components: string(parts), text: text}, width
}

func (s cidEntry) decodeComponents() []glyphComponent {
	if s.components == "" {
		return []glyphComponent{{ID: s.glyph}}
	}
	parts := make([]glyphComponent, len(s.components)/binary.Size(glyphComponent{}))
	// newCompositeEntry encoded it, so this cannot fail.
	_, _ = binary.Decode([]byte(s.components), binary.BigEndian, parts)
	return parts
}

// subset holds the glyphs of one face that a document uses.
type subset struct {
	face *font.Face
	// entries is indexed by CID, in order of first use. CID 0 is the missing glyph.
	entries []cidEntry
	// widths holds the advance of each entry, in font units.
	widths []int32
	cids   map[cidEntry]uint16
	// lastCIDs caches the last CID of each glyph index. It is much faster than cids.
	lastCIDs []uint16
	// encodedWords is indexed by font.Word.Serial. unnumberedWords holds the words that have no serial.
	encodedWords    []encodedWord
	unnumberedWords map[*font.Word]*encodedWord
	// encodedData holds the bytes of every encodedWord.
	encodedData buffer
	// encodedSpace is the encoded CID of U+0020, if the face has that glyph.
	encodedSpace buffer
}

// An encodedWord is the cached TJ encoding of a word.
type encodedWord struct {
	// subset.encodedData[start:end] is the word without letter spacing.
	start, end int32
	// pendingAdvance is the advance that the encoding does not emit, in 1/1000 em.
	pendingAdvance float32
	isEncoded      bool
}

// maxCIDCount is the limit for two-byte CIDs.
const maxCIDCount = 0xFFFF

func (r *resources) addText(t *frame.Text) {
	s := r.getSubset(t.Face.Original())
	for _, word := range t.Words {
		s.addWord(word)
	}
}

func (s *subset) addWord(word *font.Word) *encodedWord {
	if word.Serial == 0 && s.unnumberedWords[word] == nil {
		s.unnumberedWords[word] = new(encodedWord)
	}
	if missingCount := int(word.Serial) + 1 - len(s.encodedWords); missingCount > 0 {
		s.encodedWords = append(s.encodedWords, make([]encodedWord, missingCount)...)
	}
	w := s.getEncodedWord(word)
	if !w.isEncoded {
		start, encoder := len(s.encodedData), textEncoder{output: &s.encodedData, subset: s}
		encoder.encodeClusters(word, 0, s.assignCID)
		*w = encodedWord{int32(start), int32(len(s.encodedData)), float32(encoder.pendingAdvance), true}
	}
	return w
}

func (s *subset) getEncodedWord(word *font.Word) *encodedWord {
	if word.Serial == 0 {
		return s.unnumberedWords[word]
	}
	return &s.encodedWords[word.Serial]
}

func (r *resources) getSubset(face *font.Face) *subset {
	number, ok := r.subsetIndexes[face]
	if !ok {
		number = len(r.subsets)
		s := &subset{face: face, cids: map[cidEntry]uint16{}, unnumberedWords: map[*font.Word]*encodedWord{}}
		r.subsetIndexes[face], r.subsets = number, append(r.subsets, s)
		s.assignCID(cidEntry{}, 0)
		if face.Has(' ') { // drawText separates words with it.
			w := s.addWord(face.AppendWords(nil, " ", false)[0])
			s.encodedSpace = s.encodedData[w.start:w.end]
		}
	}
	return r.subsets[number]
}

// assignCID returns the CID of entry, and assigns one if necessary. width is used only for a composite entry.
func (s *subset) assignCID(entry cidEntry, width int32) uint16 {
	if missingCount := int(entry.glyph) + 1 - len(s.lastCIDs); missingCount > 0 {
		s.lastCIDs = append(s.lastCIDs, make([]uint16, missingCount)...)
	}
	if cid := s.lastCIDs[entry.glyph]; cid != 0 && s.entries[cid] == entry {
		return cid
	}
	cid, ok := s.cids[entry]
	if !ok {
		if cid = uint16(len(s.entries)); entry.components == "" {
			width = s.face.Advance(entry.glyph)
		}
		s.cids[entry], s.entries, s.widths = cid, append(s.entries, entry), append(s.widths, width)
	}
	s.lastCIDs[entry.glyph] = cid
	return cid
}

// lookUpCID returns the CID that entry already has. It is read-only, so sheets can be drawn concurrently.
func (s *subset) lookUpCID(entry cidEntry, _ int32) uint16 { return s.cids[entry] }

// removeInvisible removes soft hyphens and similar characters, which would prevent a search from finding the word. It
// keeps the joiners that are significant in Persian and Indic scripts.
func removeInvisible(text string) string {
	if len(text) == 1 && text[0] >= ' ' {
		return text
	}
	first, _ := utf8.DecodeRuneInString(text)
	return strings.Map(func(r rune) rune {
		if isSignificant := (r == '\u200C' || r == '\u200D') && first >= 0x590 ||
			r >= 0xE0100; font.IsInvisible(r) &&
			!isSignificant {
			return -1
		}
		return r
	}, text)
}
