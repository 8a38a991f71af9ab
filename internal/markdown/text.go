package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/util"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/syntax"
	"rulebook/internal/source"
)

// decodeMode selects the sequences in source text that stand for other characters.
type decodeMode uint8

const (
	decodeEscapes decodeMode = 1 << iota
	decodeEntities
	smartPunctuation
	// collapseWhiteSpace turns a run of white space into one space or one line break, as in HTML.
	collapseWhiteSpace
	// decodePipes reads \| as |, as a table cell does even in code.
	decodePipes

	verbatim decodeMode = 0
	prose               = decodeEscapes | decodeEntities | smartPunctuation
)

// textConverter decodes source text. It ends a doc.Text at the edge of every span, and wherever its characters stop
// corresponding one to one with the source. A printed value has only one position, so it stays whole.
type textConverter struct {
	*state
	quotes quoteState

	span   *source.Span
	output []doc.Inline
	// The pending Text starts at the offset start. Its value is decoded, followed by the source from copiedOffset on.
	start, copiedOffset int
	decoded             []byte
}

// appendText appends the decoded text of segment to inlines.
func (c *textConverter) appendText(inlines []doc.Inline, segment syntax.Segment, mode decodeMode) []doc.Inline {
	c.output = inlines
	for i, offset := c.FindSpanIndex(segment.Start), segment.Start; offset < segment.Stop; i++ {
		if stop := min(segment.Stop, c.GetSpanEnd(i)); offset < stop {
			c.span, c.start, c.copiedOffset = &c.Spans[i], offset, offset
			c.decode(c.Markdown[:stop], mode)
			offset = stop
		}
	}
	return c.output
}

// appendCode is appendText for the parts of a code span or block, which cannot contain a field.
func (c *textConverter) appendCode(parts []*doc.Text, segment syntax.Segment, mode decodeMode) []*doc.Text {
	for _, inline := range c.appendText(nil, segment, mode) {
		if part, ok := inline.(*doc.Text); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// convertDetached converts lines that are not part of the surrounding text, such as a title or an attribute.
func (c *textConverter) convertDetached(lines []syntax.Segment, mode decodeMode) (inlines []doc.Inline) {
	outerQuotes := c.quotes
	c.quotes = quoteState{}
	for _, line := range lines {
		inlines = c.appendText(inlines, line, mode|collapseWhiteSpace)
	}
	c.quotes = outerQuotes
	return trimInlines(inlines)
}

// isSpecialByte marks the bytes that may start a sequence to decode. Every mask starts with 0xEF.
var isSpecialByte = [256]bool{'\\': true, '&': true, '"': true, '\'': true, '-': true, '.': true, 0xef: true}

// decode converts markdown from c.start to its end.
func (c *textConverter) decode(markdown string, mode decodeMode) {
	collapses := mode&collapseWhiteSpace != 0
	for offset := c.start; offset < len(markdown); offset++ {
		b := markdown[offset]
		if isSpecialByte[b] && (b != '.' && b != '-' || offset+1 < len(markdown) && markdown[offset+1] == b) ||
			collapses && b <= ' ' {
			offset = c.decodeSequence(markdown[offset:], offset, mode) - 1
		}
	}
	c.flush(len(markdown))
}

// decodeSequence decodes the sequence that starts rest, which is at offset. It returns the offset after it.
func (c *textConverter) decodeSequence(rest string, offset int, mode decodeMode) int {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '\\' && len(rest) > 1 && (mode&decodeEscapes != 0 && util.IsPunct(rest[1]) ||
		mode&decodePipes != 0 && rest[1] == '|'):
		return c.replace(offset, offset+1, "") + 1
	case r == '&' && mode&decodeEntities != 0:
		value, length := syntax.DecodeEntity(rest)
		if (value == "\n" || value == "\r") && mode&(decodeEscapes|collapseWhiteSpace) != 0 {
			return c.breakLine(offset, offset+length) // Only code may contain a newline.
		} else if length > 0 {
			return c.replace(offset, offset+length, value)
		}
	case r <= ' ':
		space := rest[:len(rest)-len(strings.TrimLeft(rest, " \t\n"))]
		if strings.Contains(space, "\n") {
			return c.breakLine(offset, offset+len(space))
		} else if space != "" && space != " " {
			return c.replace(offset, offset+len(space), " ")
		}
	case (r == '-' || r == '.') && mode&smartPunctuation != 0:
		run := rest[:len(rest)-len(strings.TrimLeft(rest, rest[:1]))]
		if replacement := dashReplacements[run]; replacement != "" {
			return c.replace(offset, offset+len(run), replacement)
		}
		return offset + len(run)
	default:
		value := source.Unmask(rest[:size])
		if (value == `"` || value == "'") && mode&smartPunctuation != 0 {
			value = c.quotes.curlQuote(c.Locale, value[0], c.getPreviousRune(offset), c.Markdown[offset+size:])
		}
		if value != rest[:size] {
			return c.replace(offset, offset+size, value)
		}
	}
	return offset + size
}

// dashReplacements has no entry for a longer run, which is a rule or a blank to fill in.
var dashReplacements = map[string]string{"--": "–", "---": "—", "...": "…"}

// getPreviousRune returns the rune that a reader sees before the one at offset.
func (c *textConverter) getPreviousRune(offset int) rune {
	if r, size := utf8.DecodeLastRuneInString(c.Markdown[c.copiedOffset:offset]); size > 0 {
		return r
	}
	if r, size := utf8.DecodeLastRune(c.decoded); size > 0 {
		return r
	}
	return c.quotes.last
}

// replace writes value instead of the source from start to stop, and returns stop.
func (c *textConverter) replace(start, stop int, value string) int {
	c.decoded, c.copiedOffset = append(append(c.decoded, c.Markdown[c.copiedOffset:start]...), value...), stop
	if !c.span.Printed && utf8.RuneCountInString(value) != utf8.RuneCountInString(c.Markdown[start:stop]) {
		c.CountToken(start)
		c.flush(stop)
	}
	return stop
}

// breakLine writes a soft line break instead of the source from start to stop, and returns stop.
func (c *textConverter) breakLine(start, stop int) int {
	c.CountToken(start)
	c.flush(start)
	c.output, c.quotes.last, c.start, c.copiedOffset = append(c.output, &doc.LineBreak{}), ' ', stop, stop
	return stop
}

// flush ends the pending Text at stop.
func (c *textConverter) flush(stop int) {
	value := c.Markdown[c.copiedOffset:stop]
	if len(c.decoded) > 0 {
		value, c.decoded = string(c.decoded)+value, c.decoded[:0]
	}
	if value != "" && c.span.Field != nil {
		c.output, c.quotes.last = append(c.output, c.span.Field), 'x'
	} else if value != "" {
		text := &doc.Text{Value: value, Pos: c.Pos(c.start), Figure: c.span.Figure}
		c.output = append(c.output, text)
		c.anchors.addLeaf(text, c.start)
		c.quotes.last, _ = utf8.DecodeLastRuneInString(value)
	}
	c.start, c.copiedOffset = stop, stop
}
