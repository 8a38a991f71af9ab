package inline

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/layout/box"
	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/style"
)

// capHeight is the assumed height of a capital letter, in ems.
const capHeight = 0.68

// firstLetterPattern matches a letter or a number, with the punctuation before it and its combining marks.
var firstLetterPattern = regexp.MustCompile(`^[\p{Pi}\p{Pf}\p{Ps}"'¿¡\x{a0}\x{202f}]*(?:\pL\pM*|\pN+)['’]?`)

// splitDropCap returns the first letter of inlines and the rest, if ::first-letter makes it differ from the text of s.
func splitDropCap(s *style.Style, inlines []doc.Inline) (letter *doc.Text, rest []doc.Inline) {
	first := s.FirstLetter
	if first == nil || s.Before != nil {
		return nil, nil
	}
	textStyle := first.TextStyle
	textStyle.Owner, textStyle.Before, textStyle.After = s.Owner, s.Before, s.After
	if textStyle == s.TextStyle && first.InitialLetter[0] == 0 && first.Float == doc.AlignAuto &&
		!first.HasDecoration() {
		return nil, nil
	}
	return splitFirstLetter(inlines)
}

// splitFirstLetter returns the first letter of inlines and a copy of them without it, or nil if they start with none.
func splitFirstLetter(inlines []doc.Inline) (letter *doc.Text, rest []doc.Inline) {
	if len(inlines) == 0 {
		return nil, nil
	}
	rest = slices.Clone(inlines)
	switch n := inlines[0].(type) {
	case *doc.Text:
		if prefix := firstLetterPattern.FindString(n.Value); prefix != "" {
			letter = &doc.Text{Value: prefix, Pos: n.Pos}
			rest[0] = &doc.Text{Value: n.Value[len(prefix):], Pos: n.Pos.After(prefix)}
		}
		return letter, rest
	case *doc.Styled:
		rest[0] = new(*n)
	case *doc.Span:
		rest[0] = new(*n)
	case *doc.Term:
		rest[0] = new(*n)
	default:
		return nil, nil
	}
	children := doc.InlineSlot(rest[0])
	letter, *children = splitFirstLetter(*children)
	return letter, rest
}

// layoutWithDropCap lays out rest around letter, which is an exclusion in the first lines.
func (context *Context) layoutWithDropCap(
	b *box.Box, body style.TextStyle, letter *doc.Text, rest []doc.Inline, c box.Constraints,
) []Line {
	const descent, minGap = 0.2, 0.15 // ems
	l, s, lineHeight := context.Layouter, b.Style.FirstLetter, body.LineHeight()
	textStyle, sinkCount := s.TextStyle, 1
	textStyle.Align, textStyle.Justify = doc.AlignLeft, false
	switch {
	case s.InitialLetter[0] > 0:
		textStyle.Size, sinkCount = (s.InitialLetter[0]-1)*lineHeight/capHeight+body.Size, int(s.InitialLetter[1])
	case s.Float != doc.AlignAuto:
		sinkCount = max(1, int(math.Round(capHeight*(textStyle.Size-body.Size)/lineHeight))+1)
	}
	left, right := c.ComputeInsets(0, float64(sinkCount+1)*lineHeight)
	x, available, edges, letters := c.X+left, c.Width-left-right, s.ComputeEdges(c.Width), []doc.Inline{letter}
	if _, width := l.newTemporaryParagraph(letters, textStyle).Measure(); width > available/3 {
		textStyle.Size *= available / 3 / width
	}
	initial := l.newTemporaryParagraph(letters, textStyle).LayoutLines(x+edges[style.Left], c.Width, b.Element)[0]
	width := edges[style.Left] + initial.Width + edges[style.Right]
	indent, lineCount := min(width+s.Margin[style.Right].Resolve(c.Width), available/2), sinkCount
	belowBaseline, isWholeWord := edges[style.Bottom], strings.HasPrefix(doc.Plain(rest), " ")
	if strings.ContainsAny(letter.Value, "JQgjpqy") {
		belowBaseline += descent * textStyle.Size
	}
	if sinkCount > 1 {
		if indent = max(indent, width+minGap*body.Size); belowBaseline > lineHeight-capHeight*body.Size {
			lineCount++
		}
	} else if isWholeWord {
		indent += body.Size / 4
	}
	exclusion := box.Exclusion{Side: doc.AlignLeft, Bottom: float64(lineCount) * lineHeight, Edge: x + indent}
	c.Exclusions = append(slices.Clip(c.Exclusions), exclusion)
	lines := l.newTemporaryParagraph(rest, body).LayoutLines(c.X, c.Width, b.Element,
		computeInsets(c, lineHeight, 0)...)
	if len(lines) == 0 {
		lines = []Line{{Height: lineHeight, Baseline: body.Baseline()}}
	}

	// The letter and the lines beside it become one line, so that no column ends among them.
	baseline := lines[0].Baseline + float64(sinkCount-1)*lineHeight
	ascent := capHeight*textStyle.Size + edges[style.Top]
	first := Line{Height: max(0, ascent-baseline)}
	baseline, first.Baseline = baseline+first.Height, lines[0].Baseline+first.Height
	first.Items = s.Draw(frame.Box{X: x, Y: baseline - ascent, Width: width, Height: ascent + edges[style.Bottom]})
	if text, ok := initial.Items[len(initial.Items)-1].(frame.Text); ok {
		text.Continued = !isWholeWord
		initial.Items[len(initial.Items)-1] = text
	}
	first.Add(initial.Content, 0, baseline-initial.Baseline)
	lineCount = min(lineCount, len(lines))
	for _, line := range lines[:lineCount] {
		first.Add(line.Content, 0, first.Height)
		first.Height, first.Hyphenated = first.Height+line.Height, line.Hyphenated
	}
	first.Height = max(first.Height, baseline+belowBaseline)
	// rest has copies of the nodes that contain the letter, which are not anchors.
	for nodes := context.Inlines; len(nodes) > 0; nodes = doc.ChildInlines(nodes[0]) {
		if anchor := l.References.GetAnchor(nodes[0]); anchor != nil {
			first.Items = append(first.Items, fragment.Marker{X: x, Value: anchor})
		}
	}
	return append([]Line{first}, lines[lineCount:]...)
}
