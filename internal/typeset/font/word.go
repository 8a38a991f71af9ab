package font

import (
	"iter"
	"strings"
)

// Glyph is a positioned glyph, in font units.
type Glyph struct {
	ID uint16
	// Spaced is set if letter spacing follows the glyph: it ends a cluster, in a
	// script whose letters do not join.
	Spaced bool
	// Cluster is the byte offset in the word of the glyph's first character. Its characters end at the next cluster.
	Cluster int32
	Advance int32
	// X and Y offset the glyph right and up, without changing its advance.
	X, Y int32
}

// Word is shaped text: one space, or a substring without spaces. Words are shared, and must not be modified.
type Word struct {
	key uint64
	// Advance and Spaced are the totals of the glyphs.
	Advance, Spaced int32
	// left and right are the kerning with a space on that side.
	left, right int32
	// Serial, unless it is 0, is unique among the words whose faces have the same Original. Serials are small, and vary
	// between runs.
	Serial             int32
	RightToLeft, space bool
	Text               string
	// Glyphs run from left to right.
	Glyphs []Glyph
}

// IsSpace reports whether the word is a space.
func (w *Word) IsSpace() bool { return w.space }

// Kern returns the kerning between w and next, the word on its right.
func (w *Word) Kern(next *Word) int32 {
	switch {
	case next.IsSpace():
		return w.right
	case w.IsSpace():
		return next.left
	}
	return 0
}

// Clusters yields the characters and glyphs of each cluster, from left to right.
func (w *Word) Clusters() iter.Seq2[string, []Glyph] {
	return func(yield func(string, []Glyph) bool) {
		for from, to := 0, 0; from < len(w.Glyphs); from = to {
			start, end := int(w.Glyphs[from].Cluster), len(w.Text)
			for to < len(w.Glyphs) && int(w.Glyphs[to].Cluster) == start {
				to++
			}
			if w.RightToLeft && from > 0 {
				end = int(w.Glyphs[from-1].Cluster)
			} else if !w.RightToLeft && to < len(w.Glyphs) {
				end = int(w.Glyphs[to].Cluster)
			}
			if !yield(w.Text[start:max(start, end)], w.Glyphs[from:to]) {
				return
			}
		}
	}
}

func (f *Face) getWord(text string, rightToLeft bool) *Word {
	if len(text) > maxCachedLength {
		return f.shape(new(Word), text, rightToLeft)
	}
	cache, key := &f.leftToRight, computeKey(text)
	if rightToLeft {
		cache = &f.rightToLeft
	}
	if w := cache.get(key, text); w != nil {
		return w
	}
	w := f.shape(cache.allocate(), strings.Clone(text), rightToLeft)
	w.key = key
	return cache.put(w, &f.serials)
}

// AppendWords shapes text, which has one direction, and appends its words in logical order.
func (f *Face) AppendWords(words []*Word, text string, rightToLeft bool) []*Word {
	var space *Word
	for text != "" {
		if text[0] == ' ' {
			if space == nil {
				space = f.getWord(" ", rightToLeft)
			}
			words, text = append(words, space), text[1:]
			continue
		}
		end := 1 // a newline is a word of no glyphs
		for end < len(text) && text[end] > ' ' && text[0] != '\n' {
			end++
		}
		words, text = append(words, f.getWord(text[:end], rightToLeft)), text[end:]
	}
	return words
}

// Width is the width of text at a size, set from left to right.
func (f *Face) Width(text string, size float64) float64 {
	var buffer [8]*Word
	return f.Measure(f.AppendWords(buffer[:0], text, false), size, 0, 0)
}

// Measure returns the width of words, which are in visual order, with wordSpacing added to each space and letterSpacing
// to each letter.
func (f *Face) Measure(words []*Word, size, wordSpacing, letterSpacing float64) float64 {
	var units, spaces, letters int
	for i, word := range words {
		units, letters = units+int(word.Advance), letters+int(word.Spaced)
		if word.IsSpace() {
			spaces++
		}
		if i > 0 {
			units += int(words[i-1].Kern(word))
		}
	}
	return float64(units)*f.Unit(size) + float64(spaces)*wordSpacing + float64(letters)*letterSpacing
}
