package inline

import (
	"slices"
	"sort"

	"rulebook/internal/diag"
	"rulebook/internal/typeset/font"
)

// shapedText is the shaped words of the paragraph that was measured last.
type shapedText struct {
	// words are in logical order, and extents has an element for each.
	words   []*font.Word
	extents []wordExtent
	// index is that of the extent that was found last.
	index int
	// prefixWidths[i] caches the width of the first i bytes of words[prefixWord].
	prefixWidths []float64
	prefixWord   int
}

// wordExtent is a word's range in the text, and on an infinite line without images.
type wordExtent struct {
	start, end  int32
	left, right float64
}

// sourceOffset maps an offset in a paragraph's text to its source position.
type sourceOffset struct {
	offset int
	pos    diag.Pos
}

// findSourcePos returns the start of the source range that contains offset.
func (p *Paragraph) findSourcePos(offset int) diag.Pos {
	if i := sort.Search(len(p.sourceOffsets), func(i int) bool { return p.sourceOffsets[i].offset > offset }); i > 0 {
		return p.sourceOffsets[i-1].pos
	}
	return diag.Pos{}
}

// resolveBidiLevels splits the spans wherever the direction of the text changes.
func (p *Paragraph) resolveBidiLevels() {
	if p.hasLevels {
		return
	}
	p.hasLevels = true
	levelRuns, rightToLeft := font.SplitBidiRuns(p.text, p.layouter.RightToLeft && !p.isPreformatted)
	if p.rightToLeft = rightToLeft; levelRuns == nil {
		return
	}
	var spans []span
	for _, s := range p.spans {
		for end := s.end; s.start < end; s.start = s.end {
			for levelRuns[0].End <= s.start {
				levelRuns = levelRuns[1:]
			}
			if s.level, s.end = levelRuns[0].Level, min(end, levelRuns[0].End); s.isAtomic() {
				s.end = end
			}
			spans = append(spans, s)
		}
	}
	p.spans = spans
}

func (s *span) isRightToLeft() bool { return s.level%2 == 1 }

// shape stores the paragraph's words and their extents in the layouter.
func (p *Paragraph) shape() {
	p.resolveBidiLevels()
	t := &p.layouter.shaped
	t.words, t.extents, t.index, t.prefixWord = t.words[:0], t.extents[:0], 0, -1
	x := 0.0
	for i := range p.spans {
		s := &p.spans[i]
		if s.image != nil {
			continue
		}
		first, offset, unit := len(t.words), int32(s.start), s.face.Unit(s.size)
		t.words = s.face.AppendWords(t.words, p.text[s.start:s.end], s.isRightToLeft())
		words := t.words[first:]
		for n, word := range words {
			advance := word.Advance
			// A space includes the kerning on both sides, so that it disappears at a break.
			if word.IsSpace() && n > 0 {
				advance += s.computeKerning(words[n-1], word)
			}
			if word.IsSpace() && n+1 < len(words) {
				advance += s.computeKerning(word, words[n+1])
			}
			right := x + float64(advance)*unit + float64(word.Spaced)*s.tracking
			extent := wordExtent{offset, offset + int32(len(word.Text)), x, right}
			t.extents, offset, x = append(t.extents, extent), extent.end, right
		}
	}
}

// computeKerning returns the kerning between two words in logical order.
func (s *span) computeKerning(first, second *font.Word) int32 {
	if s.isRightToLeft() {
		return second.Kern(first)
	}
	return first.Kern(second)
}

// findExtent returns the last extent that starts at or before offset.
func (t *shapedText) findExtent(offset int) *wordExtent {
	for t.index > 0 && int(t.extents[t.index].start) > offset {
		t.index--
	}
	for t.index+1 < len(t.extents) && int(t.extents[t.index+1].start) <= offset {
		t.index++
	}
	return &t.extents[t.index]
}

// measurePrefix returns the width of the text before offset, which is within s or at its end.
func (t *shapedText) measurePrefix(s *span, offset int) float64 {
	extent := t.findExtent(offset)
	switch {
	case offset == int(extent.start):
		return extent.left
	case offset >= int(extent.end):
		return extent.right
	case t.prefixWord != t.index:
		size := int(extent.end-extent.start) + 1
		t.prefixWidths, t.prefixWord = slices.Grow(t.prefixWidths[:0], size)[:size], t.index
		clear(t.prefixWidths)
		computeByteWidths(t.prefixWidths[1:], t.words[t.index], s.face.Unit(s.size), s.tracking)
		for i := 1; i < size; i++ {
			t.prefixWidths[i] += t.prefixWidths[i-1]
		}
	}
	return extent.left + t.prefixWidths[offset-int(extent.start)]
}

// computeByteWidths stores the width of each byte of word in widths. The letters of a ligature share its width,
// because a line may break between them.
func computeByteWidths(widths []float64, word *font.Word, unit, tracking float64) {
	if len(word.Glyphs) == len(word.Text) && tracking == 0 {
		for i := range word.Glyphs {
			widths[word.Glyphs[i].Cluster] += float64(word.Glyphs[i].Advance) * unit
		}
		return
	}
	for text, glyphs := range word.Clusters() {
		width := 0.0
		for _, glyph := range glyphs {
			if width += float64(glyph.Advance) * unit; glyph.Spaced {
				width += tracking
			}
		}
		letterCount, start := 1, int(glyphs[0].Cluster)
		for letterCount < len(text) && text[letterCount] >= 'a' && text[letterCount] <= 'z' {
			letterCount++
		}
		for i := range letterCount {
			widths[start+i] += width / float64(letterCount)
		}
	}
}

// collectWords returns the words of s from start to end, in logical order. A partial word is shaped again, which
// removes any ligature or kerning across the break.
func (b *lineBuilder) collectWords(s *span, start, end int) []*font.Word {
	t, first := &b.layouter.shaped, len(b.words)
	for start < end {
		extent := t.findExtent(start)
		stop := min(int(extent.end), end)
		if stop-start == int(extent.end-extent.start) {
			b.words = append(b.words, t.words[t.index])
		} else {
			b.words = s.face.AppendWords(b.words, b.text[start:stop], s.isRightToLeft())
		}
		start = stop
	}
	return b.words[first:]
}
