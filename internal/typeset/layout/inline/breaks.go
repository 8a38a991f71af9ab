package inline

import (
	"math"
	"slices"
	"strings"

	"rulebook/internal/typeset/layout/fragment"
	"rulebook/internal/typeset/linebreak"
)

// Penalties of line breaks.
const (
	// splitWordCost is that of splitting a word that is wider than its line.
	splitWordCost = 400
	// runtCost is that of one short word on the last line.
	runtCost = 170
	// tieCost is that of separating a number or a sign from what follows, as in "30 feet".
	tieCost = 45
	// superscriptCost is that of starting a line with a superscript or a subscript.
	superscriptCost = 9000
)

// Contributions to the min-content width, in ems.
const (
	// minImageWidth is how narrow a table may make an image.
	minImageWidth = 5
	// maxTiedWidth is the most that tied words, such as "2d6 + 4", require.
	maxTiedWidth = 8
)

// measurer measures ranges of a paragraph. It is fastest when they are in ascending order.
type measurer struct {
	*Paragraph
	// maxWidth is the width of the shortest line, which images shrink to.
	maxWidth  float64
	spanIndex int
	// hyphenWidth caches the width of a hyphen in hyphenSpan.
	hyphenSpan  *span
	hyphenWidth float64
}

// findSpan returns the span that contains offset.
func (m *measurer) findSpan(offset int) *span {
	for m.spanIndex > 0 && m.spans[m.spanIndex].start > offset {
		m.spanIndex--
	}
	for m.spanIndex+1 < len(m.spans) && m.spans[m.spanIndex].end <= offset {
		m.spanIndex++
	}
	return &m.spans[m.spanIndex]
}

func (m *measurer) measure(start, end int) (width float64) {
	for start < end {
		s := m.findSpan(start)
		stop := min(end, s.end)
		if s.image != nil {
			imageWidth, _ := m.computeImageSize(s.image)
			width += imageWidth
		} else {
			width -= m.layouter.shaped.measurePrefix(s, start)
			width += m.layouter.shaped.measurePrefix(s, stop)
		}
		start = stop
	}
	return width
}

// Measure returns the width of the paragraph's longest word, and that of its longest line without wrapping.
func (p *Paragraph) Measure() (minContent, maxContent float64) {
	p.shape()
	m := measurer{Paragraph: p, maxWidth: math.Inf(1)}
	lineWidth, tiedStart := 0.0, 0
	for segment := range linebreak.Segments(p.text) {
		width := m.measure(segment.Start, segment.End)
		if m.findSpan(segment.Start).image != nil {
			minContent = max(minContent, min(width, minImageWidth*p.style.Size))
		} else {
			minContent = max(minContent, width, min(m.measure(tiedStart, segment.End), maxTiedWidth*p.style.Size))
		}
		maxContent = max(maxContent, lineWidth+width)
		if lineWidth += width + m.measure(segment.End, segment.Next); segment.Mandatory {
			lineWidth = 0
		}
		if !m.isTied(segment) {
			tiedStart = segment.Next
		}
	}
	return minContent, maxContent
}

// CountLines returns the number of lines that the paragraph has at width.
func (p *Paragraph) CountLines(width float64) int {
	lines, _ := p.findBreaks(width, nil)
	return len(lines)
}

// findBreaks returns the lines at width, and the width of the shortest after insets. It leaves the items of the line
// breaker, and their offsets in the text, in the layouter.
func (p *Paragraph) findBreaks(width float64, insets []Inset) (lines []linebreak.Line, minWidth float64) {
	p.shape()
	l, capacity := p.layouter, len(p.text)/2
	l.items, l.itemOffsets = slices.Grow(l.items[:0], capacity), slices.Grow(l.itemOffsets[:0], capacity)
	options, m := linebreak.Options{Width: width, Justify: p.style.Justify}, measurer{Paragraph: p, maxWidth: width}
	for _, inset := range insets {
		options.Indents = append(options.Indents, inset.Left+inset.Right)
		m.maxWidth = min(m.maxWidth, width-inset.Left-inset.Right)
	}
	if end := len(strings.TrimRight(p.text, " ")); end > 0 && strings.IndexByte(p.text, '\n') < 0 {
		if total := m.measure(0, end); total <= m.maxWidth {
			l.items, l.itemOffsets = append(l.items, linebreak.Box(total)), append(l.itemOffsets, 0, end)
			return []linebreak.Line{{End: 1, Width: total}}, m.maxWidth
		}
	}
	// The current run of tied words starts at the offset tiedStart and the item tiedItem.
	tiedStart, tiedItem := 0, 0
	for segment := range linebreak.Segments(p.text) {
		m.addWord(segment.Start, segment.End, segment.Next == len(p.text))
		isTied := m.isTied(segment)
		if !isTied && tiedStart < segment.Start && m.measure(tiedStart, segment.End) > m.maxWidth {
			allowBreaks(l.items[tiedItem:])
		}
		if m.addBreak(segment, isTied); !isTied {
			tiedStart, tiedItem = segment.Next, len(l.items)
		}
	}
	return linebreak.Break(l.items, options), m.maxWidth
}

// addBreak adds the items for the break opportunity after segment.
func (m *measurer) addBreak(segment linebreak.Segment, isTied bool) {
	l, cost := m.layouter, int32(0)
	switch {
	case segment.Next == len(m.text):
		l.itemOffsets = append(l.itemOffsets, segment.End)
		return
	case segment.Mandatory:
		l.addItem(linebreak.Penalty(0, linebreak.Forced, false), segment.End)
		return
	case isTied:
		cost = linebreak.Never
	case m.startsSuperscript(segment.Next):
		cost = superscriptCost
	case segment.Space:
		cost = m.computeSpaceCost(segment)
	case m.findSpan(segment.Next).noteRef != nil: // Unicode allows a break in "kg.1", but the mark stays with its word.
	case segment.Hyphen && l.items[len(l.items)-1].Width+m.measureHyphen(segment.End) <= m.maxWidth:
		l.addWordBreak(segment.End, m.measureHyphen(segment.End), linebreak.HyphenCost)
	default:
		l.addWordBreak(segment.End, 0, linebreak.HyphenCost/2)
	}
	if cost > 0 {
		l.addItem(linebreak.Penalty(0, cost, false), segment.End)
	}
	if segment.Space || isTied {
		l.addItem(linebreak.Space(m.measure(segment.End, segment.Next)), segment.End)
	}
}

// isTied reports whether the break after segment is within an expression such as "2d6 + 4", or within nowrap text.
func (m *measurer) isTied(segment linebreak.Segment) bool {
	if segment.Mandatory || segment.Next == len(m.text) {
		return false
	}
	if m.findSpan(segment.Next-1).noWrap && m.findSpan(segment.Next).noWrap {
		return true
	}
	return segment.Space && linebreak.IsNonBreaking(m.text[:segment.End], m.text[segment.Next:])
}

// allowBreaks permits breaks between tied words that are wider than a line.
func allowBreaks(items []linebreak.Item) {
	for i := range items {
		if items[i].Cost == linebreak.Never {
			items[i].Cost = tieCost
		}
	}
}

// startsSuperscript reports whether a superscript or a subscript starts at offset.
func (m *measurer) startsSuperscript(offset int) bool {
	s := m.findSpan(offset)
	return s.start == offset && s.baselineShift != 0 && offset > 0 && m.findSpan(offset-1).baselineShift == 0
}

// computeSpaceCost returns the penalty of a break at the space after segment.
func (p *Paragraph) computeSpaceCost(segment linebreak.Segment) int32 {
	const maxRuntBytes, maxTiedDigits = 7, 3
	word, rest := p.text[segment.Start:segment.End], p.text[segment.Next:]
	digits := strings.TrimLeftFunc(word, isSign)
	switch {
	case len(rest) <= maxRuntBytes && !strings.Contains(rest, " "):
		return runtCost * int32(maxRuntBytes+4-len(rest)) / 4
	case len(digits) <= maxTiedDigits && strings.Trim(digits, "0123456789") == "",
		strings.HasPrefix(rest, "×"), strings.HasPrefix(rest, "÷"):
		return tieCost
	}
	return 0
}

func isSign(r rune) bool { return r == '+' || r == '−' || r == '±' || r == '×' || r == '÷' }

func (l *Layouter) addItem(item linebreak.Item, offset int) {
	l.items, l.itemOffsets = append(l.items, item), append(l.itemOffsets, offset)
}

// addWordBreak adds a break opportunity without a space. Its penalty is flagged exactly if it prints a hyphen.
func (l *Layouter) addWordBreak(offset int, hyphenWidth float64, cost int32) {
	l.addItem(linebreak.Penalty(hyphenWidth, cost, hyphenWidth > 0), offset)
}

func (m *measurer) measureHyphen(offset int) float64 {
	if s := m.findSpan(max(offset-1, 0)); m.hyphenSpan != s {
		m.hyphenSpan, m.hyphenWidth = s, s.face.Width("-", s.size)+s.tracking
	}
	return m.hyphenWidth
}

// addWord adds text in which Unicode allows no break. The last word of a paragraph is not hyphenated near its end.
func (m *measurer) addWord(start, end int, isLast bool) {
	const minHyphenatedBytes = 6
	if m.style.Hyphenate && end-start >= minHyphenatedBytes {
		if s := m.findSpan(start); !s.isCode && !s.noWrap && s.link == nil && !m.isEarlyInFirstLine(s, end) {
			from := start
			for _, point := range m.layouter.Patterns.FindBreaks(m.text[start:end]) {
				if isLast && end-start-point < minHyphenatedBytes {
					break
				}
				hyphenWidth := m.measureHyphen(start + point)
				m.addBox(from, start+point, hyphenWidth)
				from = start + point
				m.layouter.addWordBreak(from, hyphenWidth, linebreak.HyphenCost)
			}
			start = from
		}
	}
	m.addBox(start, end, 0)
}

// isEarlyInFirstLine reports whether offset is too close to the start for a line to end there.
func (m *measurer) isEarlyInFirstLine(s *span, offset int) bool {
	const maxFraction = 0.8
	return s.image == nil && offset <= s.end && m.layouter.shaped.measurePrefix(s, offset) < maxFraction*m.maxWidth
}

// addBox adds one box or, if that and a hyphen are wider than a line, one box for each character.
func (m *measurer) addBox(start, end int, hyphenWidth float64) {
	if width := m.measure(start, end); width+hyphenWidth <= m.maxWidth+fragment.Epsilon || start == end {
		m.layouter.addItem(linebreak.Box(width), start)
		return
	}
	from, offset := start, start
	for character := range linebreak.Characters(m.text[start:end]) {
		offset += len(character)
		if s := m.findSpan(offset - 1); s.isAtomic() && offset < s.end {
			continue
		}
		m.layouter.addItem(linebreak.Box(m.measure(from, offset)), from)
		if from = offset; offset < end {
			m.layouter.addWordBreak(offset, 0, splitWordCost)
		}
	}
}
