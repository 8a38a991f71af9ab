package pdf

import (
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// glyphStroke is the stroke of synthetic bold. Its width is 0 if there is none.
type glyphStroke struct {
	width float64
	color design.Color
}

// setSyntheticBold strokes the glyphs of t if its face has synthetic bold.
func (c *canvas) setSyntheticBold(t *frame.Text) {
	if !t.Face.SyntheticStyle().Bold {
		c.endSyntheticBold()
		return
	}
	if expected := (glyphStroke{font.BoldStroke * t.Size, c.fill}); expected != c.text.glyphStroke {
		c.resources.colors.writeColor(&c.content, expected.color, strokeOperators)
		c.content.writeFloat(expected.width).write("w 1 j 2 Tr\n")
		c.text.glyphStroke = expected
	}
}

func (c *canvas) endSyntheticBold() {
	if c.text.glyphStroke.width > 0 {
		c.content.write("0 j 0 Tr\n")
		c.text.glyphStroke = glyphStroke{}
	}
}
