package inline

import (
	"slices"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/fragment"
)

// The most that justification adds to a space and to a letter, in ems. A line that needs more is left short.
const maxWordSpacing, maxLetterSpacing = 1.0, 0.15

// run is the part of a span that is on one line.
type run struct {
	*span
	text  frame.Text
	width float64
}

// collectRuns shapes the text from start to end into runs, in logical order.
func (b *lineBuilder) collectRuns(start, end int, isHyphenated, isContinued bool) {
	b.runs = b.runs[:0]
	for start < end {
		s := b.findSpan(start)
		stop := min(s.end, end)
		r := run{span: s, text: frame.Text{
			Face: s.face, Size: s.size, Color: s.color, Transparency: s.transparency, Shadows: s.shadows,
			Text: b.text[start:stop], Pos: b.findSourcePos(start), LetterSpacing: s.tracking,
			RightToLeft: s.isRightToLeft(), Continued: stop == end && isContinued,
		}}
		if s.image != nil {
			r.width, _ = b.computeImageSize(s.image)
		} else {
			words := b.collectWords(s, start, stop)
			if s.isRightToLeft() {
				slices.Reverse(words)
			} else if stop == end && isHyphenated && s.face.Has('-') {
				b.words = s.face.AppendWords(b.words, "-", false)
				words, r.text.Hyphenated = b.words[len(b.words)-len(words)-1:], true
			}
			r.text.Words = slices.Clip(words)
			r.width = r.text.Width()
		}
		b.runs, start = append(b.runs, r), stop
	}
}

// justify spaces the runs out to bounds if the line is justified, or closes them up if it is too wide. It returns their
// resulting width.
func (b *lineBuilder) justify(bounds lineBounds) float64 {
	var naturalWidth, spaceCount, letterCount float64
	for i := range b.runs {
		naturalWidth += b.runs[i].width
		for _, word := range b.runs[i].text.Words {
			if letterCount += float64(word.Spaced); word.IsSpace() {
				spaceCount++
			}
		}
	}
	free, size := bounds.width-naturalWidth, b.style.Size
	shrinks, stretches := free < -fragment.Epsilon && bounds.mayShrink, b.style.Justify && bounds.wraps && free > 0
	var wordSpacing, letterSpacing float64
	switch {
	case stretches && free <= letterCount*maxLetterSpacing*size && b.isUnspacedScript():
		letterSpacing = free / letterCount
	case spaceCount > 0 && (shrinks || stretches && free <= spaceCount*maxWordSpacing*size):
		wordSpacing = free / spaceCount
	case shrinks && letterCount > 0:
		letterSpacing = free / letterCount
	default:
		return naturalWidth
	}
	for i := range b.runs {
		if r := &b.runs[i]; r.image == nil {
			r.text.WordSpacing, r.text.LetterSpacing = wordSpacing, r.tracking+letterSpacing
			r.width = r.text.Width()
		}
	}
	return bounds.width
}

// isUnspacedScript reports whether the line is mostly in a script that has no spaces between words.
func (b *lineBuilder) isUnspacedScript() bool {
	score := 0
	for i := range b.runs {
		for _, r := range b.runs[i].text.Text {
			if r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao) {
				score += 2
			} else {
				score--
			}
		}
	}
	return score > 0
}

// positionRuns places the runs side by side from x. In a right-to-left book the order is reversed, because its pages
// are mirrored last.
func (b *lineBuilder) positionRuns(x float64) {
	b.visualOrder = b.visualOrder[:0]
	for i := range b.runs {
		b.visualOrder = append(b.visualOrder, &b.runs[i])
	}
	if font.Reorder(b.visualOrder, func(r *run) uint8 { return r.level }); b.layouter.RightToLeft {
		slices.Reverse(b.visualOrder)
	}
	for _, r := range b.visualOrder {
		r.text.X, x = x, x+r.width
	}
}

// getAlignment aligns code, and text whose direction is opposite to the book's, to its own starting side. A single
// line, such as a name in a table, follows the book's direction.
func (p *Paragraph) getAlignment(lineCount int) doc.Align {
	alignsToStart := p.style.Align != doc.AlignCenter && p.style.Align != doc.AlignRight
	if alignsToStart && p.rightToLeft != p.layouter.RightToLeft && (lineCount > 1 || p.isPreformatted) {
		return doc.AlignRight
	}
	return p.style.Align
}
