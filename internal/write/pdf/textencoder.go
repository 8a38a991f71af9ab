package pdf

import (
	"math"
	"strconv"
	"unicode/utf8"

	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// unitsPerEm is the scale of the numbers in a TJ array, and of a font's widths.
const unitsPerEm = 1000

// textEncoder writes the elements of a TJ array. Its output always ends inside an open string.
type textEncoder struct {
	output *buffer
	subset *subset
	// pendingAdvance is the advance not yet emitted in the TJ array, in 1/1000 em. Carrying the fraction prevents
	// rounding errors from accumulating along a line.
	pendingAdvance float64
}

const textArrayStart, textArrayEnd = "[(", ")]TJ\n"

// encodeWords encodes words, which are part of t. Word spacing is emitted as kerning, because Tw does not apply to
// two-byte codes.
func (p *textEncoder) encodeWords(t *frame.Text, words []*font.Word) {
	size := t.Size * t.Face.Scale()
	unitScale := unitsPerEm / t.Face.Em()
	wordSpacing, letterSpacing := t.WordSpacing*unitsPerEm/size, t.LetterSpacing*unitsPerEm/size
	for i, word := range words {
		if i > 0 {
			p.pendingAdvance += float64(words[i-1].Kern(word)) * unitScale
		}
		if letterSpacing != 0 {
			p.encodeClusters(word, letterSpacing, p.subset.lookUpCID)
		} else {
			if !word.IsSpace() { // A slightly misplaced space is invisible, and saves a number.
				p.flushAdvance()
			}
			w := p.subset.getEncodedWord(word)
			*p.output, p.pendingAdvance = append(
				*p.output,
				p.subset.encodedData[w.start:w.end]...), p.pendingAdvance+float64(w.pendingAdvance)
		}
		if word.IsSpace() {
			p.pendingAdvance += wordSpacing
		}
	}
}

// encodeClusters encodes word with one CID for each cluster.
func (p *textEncoder) encodeClusters(
	word *font.Word,
	letterSpacing float64,
	getCID func(entry cidEntry, width int32) uint16,
) {
	unitScale := unitsPerEm / p.subset.face.Em()
	for text, glyphs := range word.Clusters() {
		text = removeInvisible(text)
		// Text extractors reverse right-to-left text by CID, so each character needs its own CID.
		for word.RightToLeft && utf8.RuneCountInString(text) > 1 {
			_, size := utf8.DecodeLastRuneInString(text)
			p.writeCID(getCID(cidEntry{components: noComponents, text: text[len(text)-size:]}, 0))
			text = text[:len(text)-size]
		}
		if g := &glyphs[0]; len(glyphs) == 1 && g.Y == 0 {
			cid := getCID(cidEntry{glyph: g.ID, text: text}, 0)
			p.pendingAdvance += float64(g.X) * unitScale
			p.writeCID(cid)
			p.pendingAdvance += float64(g.Advance-g.X-p.subset.widths[cid]) * unitScale
		} else {
			p.writeCID(getCID(newCompositeEntry(text, glyphs)))
		}
		if glyphs[len(glyphs)-1].Spaced {
			p.pendingAdvance += letterSpacing
		}
	}
}

func (p *textEncoder) writeCID(cid uint16) {
	p.flushAdvance()
	p.output.writeStringByte(byte(cid >> 8))
	p.output.writeStringByte(byte(cid))
}

func (p *textEncoder) flushAdvance() {
	if p.pendingAdvance > 0.5 || p.pendingAdvance < -0.5 {
		complete := math.Floor(p.pendingAdvance + 0.5)
		*p.output = append(strconv.AppendInt(append(*p.output, ')'), int64(-complete), 10), '(')
		p.pendingAdvance -= complete
	}
}
