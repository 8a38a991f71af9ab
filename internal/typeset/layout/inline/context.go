package inline

import (
	"math"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// Context is the inline formatting context of a box that contains Inlines.
type Context struct {
	Layouter *Layouter
	Inlines  []doc.Inline
	// Penalty is that of a break between two lines.
	Penalty float64
	// Scale multiplies the font size, unless it is 0.
	Scale float64
	// MinFontSize, unless it is 0, lets the font shrink to that size so that the longest word is not split.
	MinFontSize float64
}

func (context *Context) getTextStyle(b *box.Box) style.TextStyle {
	textStyle := b.Style.TextStyle
	if context.Scale > 0 {
		textStyle.Size *= context.Scale
	}
	return textStyle
}

// Layout implements box.FormattingContext.
func (context *Context) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	l, textStyle := context.Layouter, context.getTextStyle(b)
	if context.MinFontSize > 0 {
		if wordWidth, _ := l.newTemporaryParagraph(context.Inlines, textStyle).Measure(); wordWidth > c.Width {
			textStyle.Size = max(textStyle.Size*c.Width/wordWidth, min(textStyle.Size, context.MinFontSize))
		}
	}
	var lines []Line
	if letter, rest := splitDropCap(b.Style, context.Inlines); letter != nil {
		lines = context.layoutWithDropCap(b, textStyle, letter, rest, c)
	} else {
		insets := computeInsets(c, textStyle.LineHeight(), min(b.Style.TextIndent.Resolve(c.Width), c.Width/2))
		lines = l.newTemporaryParagraph(context.Inlines, textStyle).LayoutLines(c.X, c.Width, b.Element, insets...)
	}
	if len(lines) == 0 && b.Kind == box.Heading {
		lines = []Line{{Height: textStyle.LineHeight()}}
	}
	return NewFragments(lines, b.Style, context.Penalty)
}

// Measure implements box.FormattingContext.
func (context *Context) Measure(b *box.Box, _ box.Constraints) (widths box.IntrinsicWidths) {
	widths.Min, widths.Max = context.Layouter.newTemporaryParagraph(context.Inlines, context.getTextStyle(b)).Measure()
	widths.Max += max(0, b.Style.TextIndent.Points)
	return widths
}

// Prepared is the inline formatting context of a Paragraph that already exists: code, a list marker or generated text.
type Prepared struct {
	Paragraph *Paragraph
	// Penalty is that of a break between two lines.
	Penalty float64
}

// Layout implements box.FormattingContext.
func (context Prepared) Layout(b *box.Box, c box.Constraints) []*fragment.Fragment {
	p := context.Paragraph
	lines := p.LayoutLines(c.X, c.Width, b.Element, computeInsets(c, p.style.LineHeight(), 0)...)
	for i := 1; i < len(lines) && p.isPreformatted; i++ {
		if lines[i-1].Wraps {
			lines[i].Items = append(lines[i].Items, drawWrapMark(c.X, lines[i].Baseline, p.style))
		}
	}
	return NewFragments(lines, b.Style, context.Penalty)
}

// Measure implements box.FormattingContext.
func (context Prepared) Measure(*box.Box, box.Constraints) (widths box.IntrinsicWidths) {
	widths.Min, widths.Max = context.Paragraph.Measure()
	return widths
}

// computeInsets converts the exclusions of c and the indent of the first line to an Inset for each affected line.
func computeInsets(c box.Constraints, lineHeight, indent float64) []Inset {
	count := int(math.Ceil(c.ExclusionBottom()/max(lineHeight, 1) - fragment.Epsilon))
	if count <= 0 && indent == 0 {
		return nil
	}
	insets := make([]Inset, max(count, 1))
	for i := range count {
		insets[i].Left, insets[i].Right = c.ComputeInsets(float64(i)*lineHeight, float64(i+1)*lineHeight)
	}
	insets[0].Left += indent
	return insets
}

// NewFragments returns a fragment for each of lines, with penalty between them. The penalties also apply the orphans
// and
// widows of s, and discourage a hyphen at the end of a column.
func NewFragments(lines []Line, s *style.Style, penalty float64) []*fragment.Fragment {
	const hyphenPenalty = 1.5 // lines
	values, fragments := make([]fragment.Fragment, len(lines)), make([]*fragment.Fragment, len(lines))
	for i, line := range lines {
		f := &values[i]
		f.Content, f.Height, f.Baseline, fragments[i] = line.Content, line.Height, line.Baseline, f
		if i == 0 {
			continue
		}
		if f.Penalty = penalty; lines[i-1].Hyphenated {
			f.Penalty += hyphenPenalty * line.Height
		}
		if i < s.Orphans || i > len(lines)-s.Widows {
			f.RaisePenalty(fragment.WidowOrphanPenalty)
		}
	}
	return fragments
}
