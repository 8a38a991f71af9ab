package font

import (
	"slices"
	"sync"
	"sync/atomic"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
)

// pairCache is a fast path for Latin words whose shaping is one glyph per letter plus pair kerning. HarfBuzz shapes
// each pair once, and every word to which a contextual lookup might apply.
type pairCache struct {
	once sync.Once
	// glyphs is indexed by slot. An ID of 0 marks a glyph that is missing, or that may start a lookup of more than two
	// glyphs.
	glyphs [slotCount]Glyph
	// kerns holds kernKnown plus the kerning, or kernUnsupported, or 0 if the pair has not been shaped.
	kerns [slotCount]atomic.Pointer[[slotCount]atomic.Int32]
}

const (
	slotCount                  = 256
	kernKnown, kernUnsupported = 1 << 24, 1
)

// punctuation occupies the slots of the C1 control characters.
var punctuation = []rune("‘’“”–—−•…„")

func getSlot(r rune) int {
	switch {
	case r >= ' ' && r < 0x7F, r > 0xA0 && r < slotCount && r != '\u00AD':
		return int(r)
	case slices.Contains(punctuation, r):
		return 0x80 + slices.Index(punctuation, r)
	}
	return 0
}

func (f *Face) loadPairs(s *shaper) {
	var ids []otfont.GID
	letters := slices.Clone(punctuation)
	for r := range rune(slotCount) {
		letters = append(letters, r)
	}
	for _, r := range letters {
		if id, _ := s.face.NominalGlyph(r); id != 0 && getSlot(r) != 0 {
			ids = append(ids, id)
			f.pairs.glyphs[getSlot(r)] = Glyph{ID: uint16(id), Spaced: true, Advance: s.font.GlyphHAdvance(id)}
		}
	}
	contextual := findContextualGlyphs(s.face.Font, f.features, ids)
	for slot, g := range &f.pairs.glyphs {
		if contextual[otfont.GID(g.ID)] {
			f.pairs.glyphs[slot].ID = 0
		}
	}
}

// shapeByPairs reports false if the fast path cannot shape w.
func (f *Face) shapeByPairs(w *Word) bool {
	p := &f.pairs
	p.once.Do(func() { f.recordError(f.withShaper(f.loadPairs)) })
	if w.RightToLeft || f.synthetic.SmallCaps || p.glyphs[' '].ID == 0 {
		return false
	}
	glyphs, previous := make([]Glyph, 0, len(w.Text)), ' '
	var left int32
	for i, r := range w.Text {
		g := p.glyphs[getSlot(r)]
		if g.ID == 0 {
			return false
		}
		kern, ok := f.lookupKerning(previous, r)
		if !ok {
			return false
		}
		if i == 0 {
			left = kern
		} else {
			glyphs[len(glyphs)-1].Advance += kern
		}
		g.Cluster = int32(i)
		glyphs, previous = append(glyphs, g), r
	}
	right, ok := f.lookupKerning(previous, ' ')
	if ok {
		w.Glyphs, w.left, w.right = glyphs, left, right
	}
	return ok
}

// lookupKerning reports false if shaping the pair changes more than the advance of its first glyph.
func (f *Face) lookupKerning(left, right rune) (int32, bool) {
	row := &f.pairs.kerns[getSlot(left)]
	if row.Load() == nil {
		row.CompareAndSwap(nil, new([slotCount]atomic.Int32))
	}
	cell := &row.Load()[getSlot(right)]
	known := cell.Load()
	if known == 0 {
		known = kernUnsupported
		f.recordError(f.withShaper(func(s *shaper) {
			pair := Word{Text: string([]rune{left, right})}
			f.shapeRange(s, &pair, 0, len(pair.Text), language.Latin, false)
			actual, a, b := pair.convertGlyphs(s.buffer.Info, s.buffer.Pos, language.Latin, 0),
				f.pairs.glyphs[getSlot(left)], f.pairs.glyphs[getSlot(right)]
			if len(actual) != 2 {
				return
			}
			kern := actual[0].Advance - a.Advance
			a.Advance, b.Cluster = actual[0].Advance, int32(len(string(left)))
			if actual[0] == a && actual[1] == b {
				known = kernKnown + kern
			}
		}))
		cell.Store(known)
	}
	return known - kernKnown, known != kernUnsupported
}
