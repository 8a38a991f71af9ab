package style

import (
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/font"
)

// LoadFonts loads the fonts of a look, including those in @font-face rules. It warns about each family in the user's
// stylesheet that is not among them.
func LoadFonts(l design.Look) (*font.Set, diag.List) {
	var sources []font.Source
	for _, stylesheet := range look.ListStylesheets(l) {
		walkPrintRules(stylesheet.Rules, func(r *css.Rule) {
			if r.AtKeyword == "font-face" {
				if source, _ := parseFontFace(r); source.File != nil { // CheckStylesheet reports the diagnostics.
					sources = append(sources, source)
				}
			}
		})
	}
	fonts, diagnostics := font.NewSet(l, sources...)
	if l.CSS == nil {
		return fonts, diagnostics
	}
	variables := collectVariables(l)
	walkPrintRules(l.CSS.Rules, func(r *css.Rule) {
		for _, d := range r.Declarations {
			values, _ := d.Values.Substitute(variables.lookUp)
			if !slices.Contains(fontVariables, d.Name) {
				values = expandShorthand(d.Name, values)["font-family"]
			}
			family, ok := parseFontFamily(builder{}, values)
			if ok && r.AtKeyword != "font-face" && !isGlobalKeyword(values) && !fonts.Has(family) {
				diagnostics.Warnf(d.Pos,
					"the PDF has no font called %s, and uses the body's; name its file in a @font-face rule", family)
			}
		}
	})
	return fonts, diagnostics
}

// fontVariables are the custom properties that hold the four families of book.toml.
var fontVariables = []string{"--font-body", "--font-heading", "--font-table", "--font-code"}

func parseFontFace(r *css.Rule) (source font.Source, diagnostics diag.List) {
	scratch := newScratchBuilder("")
	for _, d := range r.Declarations {
		ok := len(d.Values) > 0
		switch {
		case !ok, d.Name == "font-display":
		case d.Name == "font-family":
			source.Family, ok = parseFontFamily(scratch, d.Values)
		case d.Name == "font-style":
			source.Italic = d.Values[0].Keyword() != "normal"
		case d.Name == "font-weight":
			source.Weight[0], ok = parseAbsoluteWeight(scratch, d.Values[:1])
			source.Weight[1], _ = parseAbsoluteWeight(scratch, d.Values[len(d.Values)-1:])
		case d.Name == "src":
			source.File = findFontFile(d.Values)
		default:
			ok = false
		}
		if !ok {
			diagnostics.Warnf(d.Pos, "the PDF does not support %s: %s in @font-face", d.Name, d.Values.String())
		}
	}
	if source.Family == "" || source.File == nil {
		source.File = nil
		diagnostics.Warnf(r.Pos,
			`the PDF skips this @font-face; it needs a font-family, and a file as in src: url("fonts/name.otf")`)
	}
	return source, diagnostics
}

// findFontFile returns the first file in the value of src that has a supported format, or nil.
func findFontFile(values css.Values) *design.File {
	for _, v := range values {
		if v.File != nil && !strings.HasSuffix(v.File.Path, ".eot") && !strings.HasSuffix(v.File.Path, ".svg") {
			data, _ := v.File.Read() // Fonts are already in memory.
			file := &design.File{Name: v.File.Name, Pos: v.Pos, Data: data}
			if _, member, ok := strings.Cut(v.Text, "#"); ok {
				file.Name, file.Member = v.File.Name+"#"+member, member
			}
			return file
		}
	}
	return nil
}

// FontSpec returns the font.Spec of the text. Letter spacing disables ligatures.
func (t TextStyle) FontSpec() font.Spec {
	spec := font.Spec{
		Family:    t.Family,
		Weight:    t.Weight,
		Italic:    t.Italic,
		SmallCaps: t.SmallCaps,
		Features:  t.Features,
	}
	if t.Tracking != 0 {
		spec.Features = "-liga -clig -calt " + spec.Features
	}
	return spec
}
