package font

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
)

func (f *Face) shape(w *Word, text string, rightToLeft bool) *Word {
	*w = Word{Text: text, RightToLeft: rightToLeft, space: text == " "}
	if w.space || !f.shapeByPairs(w) {
		f.shapeWithHarfBuzz(w)
		f.normalizeNoBreakSpaces(w)
	}
	for _, g := range w.Glyphs {
		if w.Advance += g.Advance; g.Spaced {
			w.Spaced++
		}
	}
	return w
}

// normalizeNoBreakSpaces gives a no-break space the advance of a space, which differs in some fonts.
func (f *Face) normalizeNoBreakSpaces(w *Word) {
	for i, g := range w.Glyphs {
		if g.Advance > 0 && strings.HasPrefix(w.Text[g.Cluster:], "\u00A0") {
			w.Glyphs[i].Advance = cmp.Or(f.pairs.glyphs[' '].Advance, g.Advance)
		}
	}
}

// shapeWithHarfBuzz shapes w one script at a time.
func (f *Face) shapeWithHarfBuzz(w *Word) {
	text, rightToLeft := w.Text, w.RightToLeft
	f.recordError(f.withShaper(func(s *shaper) {
		for start, end := 0, 0; start < len(text); start = end {
			var script language.Script
			script, end = findFirstScript(text, start)
			if start == 0 && end == len(text) && f.shapeBetweenSpaces(s, w, script) {
				return
			}
			f.shapeRange(s, w, start, end, script, false)
			glyphs := w.convertGlyphs(s.buffer.Info, s.buffer.Pos, script, 0)
			if rightToLeft {
				w.Glyphs = append(glyphs, w.Glyphs...)
			} else {
				w.Glyphs = append(w.Glyphs, glyphs...)
			}
		}
	}))
}

// shapeBetweenSpaces shapes w and computes its kerning with a space on each side. It reports false if the glyphs of w
// cannot be separated from those of the spaces.
func (f *Face) shapeBetweenSpaces(s *shaper, w *Word, script language.Script) bool {
	if w.IsSpace() || !f.hasGlyph(' ') {
		return false
	}
	b := s.buffer
	f.shapeRange(s, w, 0, len(w.Text), script, true)
	last := len(b.Info) - 1
	isSpace := func(i int) bool { return b.Info[i].Cluster == 0 || b.Info[i].Cluster > len(w.Text) }
	if last < 2 || !isSpace(0) || !isSpace(last) || isSpace(1) || isSpace(last-1) {
		return false
	}
	// The flag is on the later of two glyphs, in logical order.
	flags := b.Info[1].Mask | b.Info[last].Mask
	if w.RightToLeft {
		flags = b.Info[0].Mask | b.Info[last-1].Mask
	}
	if flags&harfbuzz.GlyphUnsafeToBreak == 0 {
		w.Glyphs = w.convertGlyphs(b.Info[1:last], b.Pos[1:last], script, 1)
		return true
	}
	space := s.font.GlyphHAdvance(b.Info[0].Glyph)
	start, totalAdvance := b.Pos[0].XAdvance+b.Pos[1].XOffset-space, sumAdvances(b.Pos)-2*space
	first := b.Info[1].Glyph
	f.shapeRange(s, w, 0, len(w.Text), script, false)
	w.Glyphs = w.convertGlyphs(b.Info, b.Pos, script, 0)
	if len(b.Info) == last-1 && b.Info[0].Glyph == first {
		w.left = start - b.Pos[0].XOffset
		w.right = totalAdvance - sumAdvances(b.Pos) - w.left
	}
	return true
}

func sumAdvances(positions []harfbuzz.GlyphPosition) (advance int32) {
	for _, p := range positions {
		advance += p.XAdvance
	}
	return advance
}

// shapeRange shapes w.Text[start:end] into the buffer of s. If spaces is set, it adds a space on each side, and each
// cluster is its byte offset plus 1.
func (f *Face) shapeRange(s *shaper, w *Word, start, end int, script language.Script, spaces bool) {
	b := s.buffer
	b.Clear()
	b.Flags = harfbuzz.RemoveDefaultIgnorables
	b.Props = harfbuzz.SegmentProperties{Language: f.language, Script: script, Direction: harfbuzz.LeftToRight}
	if w.RightToLeft {
		b.Props.Direction = harfbuzz.RightToLeft
	}
	first := start
	if spaces {
		b.AddRune(' ', 0)
		first++
	}
	for i, r := range w.Text[start:end] {
		switch {
		case IsInvisible(r) && !affectsShaping(r):
		case f.synthetic.SmallCaps && r == 'ß':
			b.AddRune('S', first+i)
			b.AddRune('S', first+i)
		case f.synthetic.SmallCaps:
			b.AddRune(unicode.ToUpper(r), first+i)
		default:
			b.AddRune(r, first+i)
		}
	}
	if spaces {
		b.AddRune(' ', end+1)
	}
	b.Shape(s.font, f.features)
}

// affectsShaping reports whether the invisible character r is a joiner, a non-joiner or a variation selector.
func affectsShaping(r rune) bool {
	return r == '\u200C' || r == '\u200D' || r == '\u034F' || r >= '\uFE00' && r <= '\uFE0F' || r >= 0xE0000
}

func (w *Word) convertGlyphs(
	infos []harfbuzz.GlyphInfo, positions []harfbuzz.GlyphPosition, script language.Script, firstCluster int,
) []Glyph {
	glyphs, allowsSpacing := make([]Glyph, 0, len(infos)), script == language.Latin ||
		!slices.Contains(cursiveScripts, script)
	for i, info := range infos {
		p := positions[i]
		last := i+1 == len(infos) || infos[i+1].Cluster != info.Cluster
		if info.Glyph != 0 {
			glyphs = append(glyphs, Glyph{
				ID: uint16(info.Glyph), Spaced: allowsSpacing && last, Cluster: int32(info.Cluster - firstCluster),
				Advance: p.XAdvance, X: p.XOffset, Y: p.YOffset,
			})
		}
	}
	return glyphs
}

// cursiveScripts have connected letters, so they get no letter spacing.
var cursiveScripts = []language.Script{
	language.Arabic, language.Syriac, language.Nko, language.Mongolian, language.Adlam,
	language.Devanagari, language.Bengali, language.Gurmukhi,
}

// findFirstScript returns the script of text[start:], and the offset at which it changes. Digits and punctuation take
// the script of adjacent letters, or else Latin.
func findFirstScript(text string, start int) (script language.Script, end int) {
	for i, r := range text[start:] {
		actual := language.Latin
		if r >= utf8.RuneSelf {
			actual = language.LookupScript(r)
		} else if r|0x20 < 'a' || r|0x20 > 'z' {
			continue
		}
		switch {
		case !actual.Strong() || actual == language.Unknown:
		case script == 0:
			script = actual
		case actual != script:
			return script, start + i
		}
	}
	return cmp.Or(script, language.Latin), len(text)
}
