package design

import (
	"rulebook/internal/diag"
	"rulebook/internal/project/colorspace"
	"rulebook/internal/project/css"
)

// Typeface is a built-in font family.
type Typeface string

// The built-in families.
const (
	Serif     Typeface = "serif"
	Sans      Typeface = "sans"
	Mono      Typeface = "mono"
	Condensed Typeface = "condensed"

	STIX            Typeface = "stix"
	LatinModern     Typeface = "latin-modern"
	LatinModernSans Typeface = "latin-modern-sans"
	LatinModernMono Typeface = "latin-modern-mono"
)

// Typefaces lists the built-in families.
var Typefaces = []Typeface{Serif, Sans, Mono, Condensed, STIX, LatinModern, LatinModernSans, LatinModernMono}

// File is a file that book.toml names, already read.
type File struct {
	Name string
	// Pos is where book.toml names it.
	Pos  diag.Pos
	Data []byte
	// Member names a font within a collection, as "Fonts.ttc#Member" does.
	Member string
}

// Family is a built-in family or, if Regular is set, the author's font files. A missing style is synthesized.
type Family struct {
	Builtin                           Typeface
	Regular, Bold, Italic, BoldItalic *File
	// Weight is the font weight of regular text, or 0 for the default.
	Weight int
}

// Style names a built-in look: a stylesheet in templates/looks.
type Style string

// Look is a book's design, shared by its documents and formats.
type Look struct {
	Style                      Style
	Accent                     Color
	Body, Heading, Table, Code Family
	// Fallbacks are tried, in order, for a glyph that the family lacks.
	Fallbacks []*File
	// OverriddenVariables names the variables of the look that book.toml sets, such as "--font-body".
	OverriddenVariables []string
	// CSS is the book's own stylesheet, or nil, and CSSPos where book.toml names it.
	CSS    *css.Stylesheet
	CSSPos diag.Pos
	// ExactInks maps the color that replaced each device-cmyk() in CSS to its inks.
	ExactInks map[Color]ExactInks
	// PublishFonts puts the fonts on the site and in the EPUB.
	PublishFonts bool
}

// ExactInks is the value of a device-cmyk() at Pos.
type ExactInks struct {
	Inks colorspace.Inks
	Pos  diag.Pos
}

// DefaultLook is the look of a book that sets none.
func DefaultLook() Look {
	return Look{
		Style:   "classic",
		Accent:  Color{R: 0x7a, G: 0x1f, B: 0x2b},
		Body:    Family{Builtin: Serif},
		Heading: Family{Builtin: Sans},
		Table:   Family{Builtin: Sans},
		Code:    Family{Builtin: Mono},
	}
}
