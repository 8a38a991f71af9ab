package inline

import (
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/highlight"
	"rulebook/internal/typeset/style"
)

// NewCodeParagraph returns the paragraph of a code block, with its spaces and newlines preserved.
func (l *Layouter) NewCodeParagraph(block *doc.CodeBlock, textStyle style.TextStyle) *Paragraph {
	f, base := l.newFlattener(textStyle)
	parts := block.Parts
	var part doc.Text
	for _, token := range highlight.Tokenize(block.Lang, doc.Join(parts)) {
		current := base
		if token.Class != highlight.Plain && l.HighlightsCode {
			current.color = token.Class.Light()
		}
		// The tokens give the colors, and the parts give the source positions.
		for remaining := len(token.Text); remaining > 0; {
			for part.Value == "" {
				part, parts = *parts[0], parts[1:]
			}
			length := min(remaining, len(part.Value))
			part.Pos = l.addPreformatted(part.Value[:length], part.Pos, current)
			part.Value, remaining = part.Value[length:], remaining-length
		}
	}
	p := f.finish()
	p.isPreformatted = true
	return p
}

// addPreformatted adds code, which starts at pos, and returns the position after it.
func (l *Layouter) addPreformatted(code string, pos diag.Pos, current spanStyle) diag.Pos {
	for line := range strings.Lines(code) {
		text, hasNewline := strings.CutSuffix(line, "\n")
		if l.addText(strings.ReplaceAll(text, "\t", "    "), pos, current); hasNewline {
			l.addNewline(current)
		}
		pos = pos.After(line)
	}
	return pos
}

// drawWrapMark returns a hook to the left of x, which marks the continuation of a wrapped line of code.
func drawWrapMark(x, baseline float64, textStyle style.TextStyle) frame.Polyline {
	em := textStyle.Size
	left, y := x-0.5*em, baseline-0.2*em
	points := []frame.Point{{X: left, Y: y - 0.45*em}, {X: left, Y: y}, {X: x - 0.17*em, Y: y}}
	return frame.Polyline{Points: points, Style: frame.NewStroke(textStyle.Color, 0.04*em)}
}
