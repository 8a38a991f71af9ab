package font

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"

	"rulebook/internal/diag"
)

// Face is one font at one weight, with the features and language to shape in.
// Equal faces are the same pointer.
type Face struct {
	*instance
	synthetic SyntheticStyle
	features  []harfbuzz.Feature
	language  language.Language
	em        float64
	original  *Face
	pairs     pairCache

	leftToRight, rightToLeft wordCache
}

// variant identifies a face within its file.
type variant struct {
	axisValues
	synthetic      SyntheticStyle
	features, lang string
}

// SyntheticStyle describes how a face is drawn to simulate a style that its font lacks.
type SyntheticStyle struct {
	// Bold glyphs are stroked as well as filled, with a width of BoldStroke.
	Bold bool
	// Italic glyphs lean by Slant.
	Italic bool
	// SmallCaps glyphs are capitals, drawn at the face's Scale.
	SmallCaps bool
}

// These are fractions of the font size. Slant is about 11 degrees.
const (
	BoldStroke     = 0.03
	Slant          = 0.2
	smallCapsScale = 0.78
)

func (f *fontFile) getFace(v variant) *Face {
	in := f.getInstance(v.axisValues)
	var original *Face
	if plain := (variant{axisValues: v.axisValues}); v != plain {
		original = f.getFace(plain)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if face := f.faces[v]; face != nil {
		return face
	}
	const emOffset = 18
	face := &Face{
		instance: in, synthetic: v.synthetic, language: language.NewLanguage(v.lang),
		em: float64(f.tables["head"].Uint16(emOffset)),
	}
	if face.em < 16 || face.em > 16384 {
		face.em = 1000 // as the shaper assumes
	}
	for word := range strings.FieldsSeq(v.features) {
		if feature, err := harfbuzz.ParseFeature(word); err == nil {
			face.features = append(face.features, feature)
		}
	}
	face.original, f.faces[v] = cmp.Or(original, face), face
	return face
}

// Name is the font's PostScript name, with its weight if that is variable.
func (f *Face) Name() string {
	name := cmp.Or(f.getName(postScriptName), path.Base(f.name))
	if f.axes.weight != 0 {
		name = fmt.Sprintf("%s-%d", name, f.axes.weight)
	}
	return name
}

// Has reports whether the face can draw r.
func (f *Face) Has(r rune) bool { return f.hasGlyph(r) }

// SyntheticStyle returns the zero value for a face that is drawn unmodified.
func (f *Face) SyntheticStyle() SyntheticStyle { return f.synthetic }

// Original returns the face to embed, of all the faces that have the same outlines.
func (f *Face) Original() *Face { return f.original }

// Em returns the font's units per em.
func (f *Face) Em() float64 { return f.em }

// Scale returns the ratio of the glyphs' size to the font size.
func (f *Face) Scale() float64 {
	if f.synthetic.SmallCaps {
		return smallCapsScale
	}
	return 1
}

// Unit returns the length of one font unit at the font size size.
func (f *Face) Unit(size float64) float64 { return size * f.Scale() / f.em }

// Outline returns the outline of the glyph id. An error is positioned at the line that names the font.
func (f *Face) Outline(id uint16) ([]Segment, error) {
	segments, err := f.loadOutline(id)
	return segments, f.WrapError(err)
}

// Advance returns the unkerned advance of the glyph id, in font units.
func (f *Face) Advance(id uint16) (advance int32) {
	f.recordError(f.withShaper(func(s *shaper) { advance = s.font.GlyphHAdvance(otfont.GID(id)) }))
	return advance
}

// TrueType returns the face's tables if it is a static TrueType font, and otherwise nil. The caller must not modify
// them.
func (f *Face) TrueType() Tables {
	if f.tables["glyf"] == nil || f.tables["fvar"] != nil || f.tables["CFF "] != nil {
		return nil
	}
	return f.tables
}

// Metrics are a face's global metrics, in font units.
type Metrics struct {
	Ascent, Descent, CapHeight int
	// Bounds holds every glyph: left, bottom, right and top.
	Bounds      [4]int
	ItalicAngle float64
}

// Metrics returns the face's metrics. Descent is negative.
func (f *Face) Metrics() Metrics {
	head, hhea := f.tables["head"], f.tables["hhea"]
	return Metrics{
		Ascent: hhea.readInt16(4), Descent: hhea.readInt16(6),
		CapHeight:   cmp.Or(f.tables["OS/2"].readInt16(88), int(0.7*f.em)),
		Bounds:      [4]int{head.readInt16(36), head.readInt16(38), head.readInt16(40), head.readInt16(42)},
		ItalicAngle: f.tables["post"].readFixed(4),
	}
}

// WrapError positions cause at the line that names the font. It returns nil if cause is nil.
func (f *fontFile) WrapError(cause error) error {
	if cause == nil {
		return nil
	}
	return diag.Errorf(f.pos, "the font %s %v", f.name, newCorruptError(cause))
}

// Err returns the first corruption that shaping encountered. Validating every glyph and lookup of a large font on
// loading would take longer than the build.
func (f *fontFile) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.WrapError(f.shapingErr)
}

func (f *fontFile) recordError(err error) {
	if err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.shapingErr = cmp.Or(f.shapingErr, err)
	}
}
