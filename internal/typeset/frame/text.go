package frame

import (
	"iter"
	"slices"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
)

// Text is a run of glyphs in one face and one direction, on one line. WithText and ShapeLine set its glyphs.
type Text struct {
	// X and Y are the left end of the baseline.
	X, Y float64
	Face *font.Face
	Size float64
	// Text is the author's characters, with real spaces between the words. A
	// space between two runs ends the first or starts the second.
	Text string
	// Words are the glyphs, from left to right.
	Words []*font.Word
	// WordSpacing is added to each U+0020, and LetterSpacing after every letter.
	WordSpacing, LetterSpacing float64
	// Transparency is 1 minus the alpha of Color.
	Transparency float64
	// Shadows is nil if there are none.
	Shadows     *TextShadows
	Color       design.Color
	RightToLeft bool
	// Hyphenated says that the last of Words is a hyphen which is no part of Text.
	Hyphenated bool
	// Continued is set if the line ends here without a space, as within a URL or after a dash. Any other line is
	// extracted with a trailing space.
	Continued bool
	// Pos is the source position of the start of the run, if it has one.
	Pos     diag.Pos
	Element *Element
}

// WithText returns the run with the glyphs of text, all of which its Face must have.
func (t Text) WithText(text string) Text {
	t.Text, t.Words = text, t.Face.AppendWords(nil, text, t.RightToLeft)
	if t.RightToLeft {
		slices.Reverse(t.Words)
	}
	if t.Hyphenated {
		t.Words = t.Face.AppendWords(t.Words, "-", false)
	}
	return t
}

// ShapeLine shapes text in f as one line that starts at t.X, with the size and color of t. It returns the runs from
// left to right.
func (t Text) ShapeLine(f *font.Font, text string) []Text {
	type part struct {
		Text
		level uint8
	}
	bidiRuns, _ := font.SplitBidiRuns(text, t.RightToLeft)
	if bidiRuns == nil {
		bidiRuns = []font.BidiRun{{End: len(text)}}
	}
	var parts []part
	start := 0
	for _, bidiRun := range bidiRuns {
		for run := range f.Runs(text[start:bidiRun.End]) {
			t.Face, t.RightToLeft = run.Face, bidiRun.Level%2 == 1
			parts = append(parts, part{t.WithText(run.Text), bidiRun.Level})
		}
		start = bidiRun.End
	}
	font.Reorder(parts, func(p part) uint8 { return p.level })
	runs := make([]Text, len(parts))
	for i, p := range parts {
		runs[i] = p.Text
		runs[i].X = t.X
		t.X += p.Width()
	}
	return runs
}

// Width returns the advance of the run, including its spacing and any hyphen.
func (t Text) Width() float64 { return t.Face.Measure(t.Words, t.Size, t.WordSpacing, t.LetterSpacing) }

// Glyphs yields each glyph of the run, with its origin.
func (t Text) Glyphs() iter.Seq2[uint16, Point] {
	return func(yield func(uint16, Point) bool) {
		x, unit := t.X, t.Face.Unit(t.Size)
		for i, word := range t.Words {
			if i > 0 {
				x += float64(t.Words[i-1].Kern(word)) * unit
			}
			for _, g := range word.Glyphs {
				if !yield(g.ID, Point{x + float64(g.X)*unit, t.Y - float64(g.Y)*unit}) {
					return
				}
				if x += float64(g.Advance) * unit; g.Spaced {
					x += t.LetterSpacing
				}
			}
			if word.IsSpace() {
				x += t.WordSpacing
			}
		}
	}
}

// GlyphOutline returns the outline of the glyph id at the run's size and slant, relative to its origin. It is empty if
// the glyph is corrupt.
func (t Text) GlyphOutline(id uint16) (o Outline) {
	steps, _ := t.Face.Outline(id)
	unit, slant := t.Face.Unit(t.Size), 0.0
	if t.Face.SyntheticStyle().Italic {
		slant = font.Slant
	}
	convertPoint := func(p font.Point) Point { return Point{(p.X + slant*p.Y) * unit, -p.Y * unit} }
	for i, step := range steps {
		switch {
		case step.Move || i == 0:
			o.MoveTo(convertPoint(step.To))
		case step.Curve:
			o.CurveTo(convertPoint(step.C1), convertPoint(step.C2), convertPoint(step.To))
		default:
			o.LineTo(convertPoint(step.To))
		}
		if i+1 == len(steps) || steps[i+1].Move {
			o.Close()
		}
	}
	return o
}

// Outline returns the outlines of all the run's glyphs, in page coordinates. Synthetic bold also needs a stroke, of
// font.BoldStroke times Size.
func (t Text) Outline() (o Outline) {
	for id, origin := range t.Glyphs() {
		o = append(o, t.GlyphOutline(id).Transform(Translate(origin.X, origin.Y))...)
	}
	return o
}

// Translate implements Item.
func (t Text) Translate(dx, dy float64) Item {
	t.X, t.Y = t.X+dx, t.Y+dy
	return t
}
