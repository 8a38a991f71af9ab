package pdf

import (
	"math"
	"strings"

	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// textState is the current text state of the content stream.
type textState struct {
	isOpen bool
	// x and y are the start of the last run, in hundredths of a point.
	x, y         int
	face         *font.Face
	size         float64
	subset       *subset
	glyphStroke  glyphStroke
	isSlanted    bool
	transparency float64
}

// drawText draws t so that text extraction returns the source text.
func (c *canvas) drawText(t *frame.Text, followingItems []frame.Item) {
	if len(t.Words) == 0 {
		return
	}
	c.beginText()
	c.beginMarkedContent(t.Element)
	c.setFill(c.resources.colors.getTextColor(t))
	c.setTextTransparency(t.Transparency)
	c.setFont(t)
	c.setSyntheticBold(t)
	c.moveTo(t.X, t.Y, t.Face.SyntheticStyle().Italic)
	p, last := textEncoder{output: &c.content, subset: c.text.subset}, len(t.Words)-1
	switch {
	case t.Hyphenated:
		// Text extractors rejoin a word at a trailing hyphen, and screen readers skip an artifact.
		p.showWords(t, t.Words[:last], getActualText(t), false)
		c.beginMarkedContent(nil)
		p.showWords(t, t.Words[last:], "", false)
	case t.Continued && !t.RightToLeft && strings.HasSuffix(t.Text, "-"):
		// A trailing space prevents extractors from removing a hyphen that is part of the source text.
		p.showHyphenAsTyped(t)
	default:
		p.showWords(t, t.Words, getActualText(t), !t.Continued && endsWord(t, followingItems))
	}
}

// getActualText returns the text of t if its letter spacing would make extractors split it into letters, and otherwise
// "".
func getActualText(t *frame.Text) string {
	if t.LetterSpacing > 0.02*t.Size && !t.RightToLeft {
		return removeInvisible(t.Text)
	}
	return ""
}

// endsWord reports whether t needs a space to separate it from the next run in followingItems.
func endsWord(t *frame.Text, followingItems []frame.Item) bool {
	if strings.HasSuffix(t.Text, " ") {
		return false
	}
	for _, item := range followingItems {
		if next, ok := item.(frame.Text); ok {
			sameLine := math.Abs(next.Y-t.Y) < 0.7*max(t.Size, next.Size)
			return !sameLine ||
				!strings.HasPrefix(next.Text, " ") && max(next.X-t.X-t.Width(), t.X-next.X-next.Width()) > 0.15*t.Size
		}
	}
	return true
}

func (c *canvas) beginText() {
	if !c.text.isOpen {
		c.endMarkedContent()
		c.content.write("BT\n")
		c.text.isOpen, c.text.x, c.text.y, c.text.isSlanted = true, 0, 0, false
	}
}

func (c *canvas) endText() {
	if c.text.isOpen {
		c.endMarkedContent()
		c.endSyntheticBold()
		c.setTextTransparency(0)
		c.content.write("ET\n")
		c.text.isOpen = false
	}
}

func (c *canvas) setTextTransparency(transparency float64) {
	if transparency != c.text.transparency {
		c.setGraphicsState(*new(buffer).write("/ca ").writeFloat(1 - transparency).
			write("/CA ").writeFloat(1 - transparency))
		c.text.transparency = transparency
	}
}

func (c *canvas) setFont(t *frame.Text) {
	if face, size := t.Face.Original(), t.Size*t.Face.Scale(); face != c.text.face || size != c.text.size {
		number := c.resources.subsetIndexes[face]
		c.content.write("/F").writeInt(number).writeFloat(size).write("Tf\n")
		c.text.face, c.text.size, c.text.subset = face, size, c.resources.subsets[number]
	}
}

// moveTo emits an offset from the previous run, because offsets repeat and compress well. Slanted text gets an absolute
// matrix, because the slant would skew an offset.
func (c *canvas) moveTo(x, y float64, slant bool) {
	toX, toY := toHundredths(c.placement.convertX(x)), toHundredths(c.placement.convertY(y))
	switch {
	case slant:
		c.content.write("1 0 ").writeFloat(font.Slant).write("1 ").writeDecimal(toX, 100).writeDecimal(toY, 100).
			write("Tm")
	case c.text.isSlanted:
		c.content.write("1 0 0 1 ").writeDecimal(toX, 100).writeDecimal(toY, 100).write("Tm")
	default:
		c.content.writeDecimal(toX-c.text.x, 100).writeDecimal(toY-c.text.y, 100).write("Td")
	}
	c.text.x, c.text.y, c.text.isSlanted = toX, toY, slant
}

// showWords draws words, followed by a space if space is set. They are extracted as actualText unless that is "".
func (p *textEncoder) showWords(t *frame.Text, words []*font.Word, actualText string, space bool) {
	if actualText != "" {
		p.output.write("/Span<</ActualText").writeText(actualText).write(">>BDC")
	}
	p.output.write(textArrayStart)
	if space && t.RightToLeft && len(p.subset.encodedSpace) > 0 {
		// In right-to-left text the trailing space is on the left. Its CID is 1.
		p.pendingAdvance -= float64(p.subset.widths[1]) * unitsPerEm / t.Face.Em()
		p.writeCID(1)
		space = false
	}
	if p.encodeWords(t, words); actualText != "" {
		p.output.write(textArrayEnd + "EMC" + textArrayStart)
	}
	if space {
		*p.output = append(*p.output, p.subset.encodedSpace...)
	}
	p.output.write(textArrayEnd)
}

func (p *textEncoder) showHyphenAsTyped(t *frame.Text) {
	last := len(t.Words) - 1
	p.showWords(t, t.Words[:last], "", false)
	if last > 0 {
		p.pendingAdvance += float64(t.Words[last-1].Kern(t.Words[last])) * unitsPerEm / t.Face.Em()
	}
	p.showWords(t, t.Words[last:], removeInvisible(t.Words[last].Text)+" ", false)
}
