package font

import (
	"errors"
	"sync"
	"sync/atomic"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
)

// axisValues are coordinates on a variable font's axes. Zero selects an axis's default.
type axisValues struct{ weight, italic, slant int }

// instance is one set of outlines: a font at given axisValues.
type instance struct {
	*fontFile
	axes axisValues
	// serials counts the cached words of its faces.
	serials atomic.Int32

	// idle holds unused shapers. They are expensive to create, and a sync.Pool would drop them at each garbage
	// collection.
	idleMu sync.Mutex
	idle   []*shaper
}

// A shaper is the libraries' state, which only one goroutine may use at a time.
type shaper struct {
	face   *otfont.Face
	font   *harfbuzz.Font
	buffer *harfbuzz.Buffer
	// outlines is nil until one is needed.
	outlines *otfont.Face
}

func (f *fontFile) getInstance(axes axisValues) *instance {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.instances[axes] == nil {
		f.instances[axes] = &instance{fontFile: f, axes: axes}
	}
	return f.instances[axes]
}

// withShaper calls use with exclusive access to a shaper. It returns an error if the font is corrupt.
func (in *instance) withShaper(use func(*shaper)) (err error) {
	defer recoverInto(&err)
	var s *shaper
	in.idleMu.Lock()
	if n := len(in.idle); n > 0 {
		s, in.idle = in.idle[n-1], in.idle[:n-1]
	}
	in.idleMu.Unlock()
	if s == nil {
		s = in.newShaper()
	}
	use(s)
	in.idleMu.Lock()
	in.idle = append(in.idle, s)
	in.idleMu.Unlock()
	return nil
}

func (in *instance) newShaper() *shaper {
	face := in.newLibraryFace(in.getParsed())
	return &shaper{face: face, font: harfbuzz.NewFont(face), buffer: harfbuzz.NewBuffer()}
}

func (in *instance) newLibraryFace(p *parsedFont) *otfont.Face {
	face := otfont.NewFace(p.Font)
	var variations []otfont.Variation
	for tag, value := range map[string]int{"wght": in.axes.weight, "ital": in.axes.italic, "slnt": in.axes.slant} {
		if value != 0 {
			variations = append(variations, otfont.Variation{Tag: opentype.MustNewTag(tag), Value: float32(value)})
		}
	}
	face.SetVariations(variations)
	return face
}

// Point is a position in font units. Y increases upwards.
type Point struct{ X, Y float64 }

// Segment is a part of a glyph's outline. Every contour is closed.
type Segment struct {
	// Move starts a contour at To. Curve makes the segment a cubic Bézier with the control points C1 and C2.
	Move, Curve bool
	C1, C2, To  Point
}

func (in *instance) loadOutline(id uint16) (segments []Segment, err error) {
	var outline otfont.GlyphOutline
	ok := false
	parsed, err := in.parseWithOutlines()
	if err == nil {
		err = in.withShaper(func(s *shaper) {
			if s.outlines == nil {
				s.outlines = in.newLibraryFace(parsed)
			}
			outline, ok = s.outlines.GlyphDataOutline(otfont.GID(id))
		})
	}
	if err != nil || !ok {
		return nil, errors.New("the outline of a glyph cannot be read")
	}
	var current Point
	for _, segment := range outline.Segments {
		var p [3]Point
		for i, arg := range segment.Args {
			p[i] = Point{float64(arg.X), float64(arg.Y)}
		}
		step := Segment{Move: segment.Op == opentype.SegmentOpMoveTo, To: p[0]}
		switch segment.Op {
		case opentype.SegmentOpQuadTo:
			interpolate := func(end Point) Point { return Point{(end.X + 2*p[0].X) / 3, (end.Y + 2*p[0].Y) / 3} }
			step = Segment{Curve: true, C1: interpolate(current), C2: interpolate(p[1]), To: p[1]}
		case opentype.SegmentOpCubeTo:
			step = Segment{Curve: true, C1: p[0], C2: p[1], To: p[2]}
		}
		segments, current = append(segments, step), step.To
	}
	return segments, nil
}
