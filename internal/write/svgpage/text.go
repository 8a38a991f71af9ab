package svgpage

import (
	"math"
	"strconv"

	"rulebook/internal/source/markup"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// gridSize is the number of integer units per point in glyph paths.
const gridSize = 100

type glyphKey struct {
	face *font.Face
	size float64
	id   uint16
}

// A glyphPath is path data with only relative commands.
type glyphPath []byte

// paintText paints t as one path. A browser is several times slower with an element for each glyph.
func (p *painter) paintText(t frame.Text) {
	p.paintItems(t.ShadowItems())
	p.write(`<g role="img" aria-label="%s" fill="%s"`, markup.Escape(t.Text), t.Color.Hex())
	p.write("%s", formatOpacity("opacity", t.Transparency))
	if t.Face.SyntheticStyle().Bold {
		p.write(
			` stroke="%s" stroke-width="%s" stroke-linejoin="round"`,
			t.Color.Hex(),
			formatNumber(gridSize*font.BoldStroke*t.Size),
		)
	}
	// The transparent rectangle receives clicks between the glyphs' strokes.
	p.write(
		`><rect%s fill="transparent" stroke="none"/>`,
		formatBox(frame.Box{X: t.X, Y: t.Y - 0.9*t.Size, Width: max(t.Width(), 0), Height: 1.2 * t.Size}),
	)
	p.write(`<path transform="matrix(%g 0 0 %[1]g %s)" d="`, 1.0/gridSize, formatNumbers(t.X, t.Y))
	for id, origin := range t.Glyphs() {
		key := glyphKey{t.Face, t.Size, id}
		path, isCached := p.glyphs[key]
		if !isCached {
			path = encodeGlyphPath(t.GlyphOutline(id))
			p.glyphs[key] = path
		}
		if len(path) > 0 {
			p.body.Write(
				appendCommand(p.body.AvailableBuffer(), 'M', gridPoint{},
					frame.Point{X: origin.X - t.X, Y: origin.Y - t.Y}))
			p.body.Write(path)
		}
	}
	p.write(`"/></g>`)
}

// A gridPoint is a point in units of 1/gridSize point.
type gridPoint [2]int64

func snapToGrid(p frame.Point) gridPoint {
	return gridPoint{int64(math.Round(gridSize * p.X)), int64(math.Round(gridSize * p.Y))}
}

func encodeGlyphPath(outline frame.Outline) (path glyphPath) {
	var position, start frame.Point
	for _, s := range outline {
		from := snapToGrid(position)
		switch position = s.To; s.Verb {
		case frame.Move:
			path, start = appendCommand(path, 'm', from, s.To), s.To
		case frame.Line:
			path = appendCommand(path, 'l', from, s.To)
		case frame.Curve:
			path = appendCommand(path, 'c', from, s.C1, s.C2, s.To)
		case frame.Close:
			path, position = append(path, 'z'), start
		}
	}
	return path
}

// appendCommand appends command to path, with points relative to from.
func appendCommand(path []byte, command byte, from gridPoint, points ...frame.Point) []byte {
	path = append(path, command)
	for i, point := range points {
		for axis, n := range snapToGrid(point) {
			if n -= from[axis]; n >= 0 && i+axis > 0 {
				path = append(path, ' ')
			}
			path = strconv.AppendInt(path, n, 10)
		}
	}
	return path
}
