package project

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/source"
)

// A designReader reads the look and the page settings of book.toml.
type designReader struct{ *loader }

func (r *designReader) readLook(t *configTable) design.Look {
	selected := design.DefaultLook()
	readChoice(t, "style", &selected.Style, look.ListNames()...)
	selected.Accent = look.FindBuiltinAccent(selected.Style)
	readColor(t, "accent", &selected.Accent)
	r.readFamily(t, "body", &selected.Body)
	r.readFamily(t, "heading", &selected.Heading)
	r.readFamily(t, "table", &selected.Table)
	r.readFamily(t, "code", &selected.Code)
	for _, name := range t.readStrings("fallback") {
		if file := r.readFontFile(name); file != nil {
			selected.Fallbacks = append(selected.Fallbacks, file)
		}
	}
	t.readBool("publish_fonts", &selected.PublishFonts)
	for _, key := range []string{"body", "heading", "table", "code"} {
		if t.values[key] != nil {
			selected.OverriddenVariables = append(selected.OverriddenVariables, "--font-"+key)
		}
	}
	var stylesheetPath string
	if t.readString("css", &stylesheetPath) {
		selected.CSSPos = t.getPosition("css")
		r.diagnostics.Add(look.Load(&selected, r.book.Root, r.resolvePath(stylesheetPath), selected.CSSPos)...)
	}
	return selected
}

func readColor(t *configTable, key string, target *design.Color) {
	var text string
	if !t.readString(key, &text) {
		return
	}
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 {
		t.errorf(key, `%s must be a color such as "#7a1f2b", not %q`, key, text)
		return
	}
	*target = design.Color{R: rgb[0], G: rgb[1], B: rgb[2]}
}

func (r *designReader) readFamily(t *configTable, key string, family *design.Family) {
	if styles := t.readTable(key); styles != nil {
		family.Regular, family.Bold = r.readFontAtKey(styles, "regular"), r.readFontAtKey(styles, "bold")
		family.Italic, family.BoldItalic = r.readFontAtKey(styles, "italic"), r.readFontAtKey(styles, "bold_italic")
		styles.readCount("weight", 1000, &family.Weight)
		if _, ok := styles.values["regular"]; !ok {
			t.errorf(key, "%s needs a regular font file", key)
		}
		styles.rejectUnknownKeys(nil)
		return
	}
	var name string
	switch {
	case !t.readString(key, &name):
	case slices.Contains(design.Typefaces, design.Typeface(strings.ToLower(name))):
		family.Builtin = design.Typeface(strings.ToLower(name))
	case filepath.Ext(name) == "":
		t.errorf(key, "%s must be the path of a font file or one of %s, not %q", key,
			strings.Trim(fmt.Sprintf("%q", design.Typefaces), "[]"), name)
	default:
		family.Regular = r.readFontAtKey(t, key)
	}
}

func (r *designReader) readFontAtKey(t *configTable, key string) *design.File {
	var name string
	if !t.readString(key, &name) {
		return nil
	}
	return r.readFontFile(locatedString{name, t.getPosition(key)})
}

var fontCollectionPattern = regexp.MustCompile(`(?i)^(.*\.[ot]tc)#(.+)$`)

// readFontFile reads the font at name. "Fonts.ttc#Name" selects a member of a collection.
func (r *designReader) readFontFile(name locatedString) *design.File {
	parts := fontCollectionPattern.FindStringSubmatch(name.text)
	if parts == nil {
		return r.readFile(name)
	}
	file := r.readFile(locatedString{parts[1], name.pos})
	if file != nil {
		file.Name, file.Member = name.text, parts[2]
	}
	return file
}

func (r *designReader) readFile(name locatedString) *design.File {
	return r.readFileFromRoot(r.book.Root, name)
}

// readPatternFile reads hyphenation patterns. Only these may have an absolute path outside the project, as systems
// install them globally and none of their bytes reach the output.
func (r *designReader) readPatternFile(name locatedString) *design.File {
	if name.text == "" {
		return nil
	}
	ext := strings.ToLower(filepath.Ext(name.text))
	if !filepath.IsAbs(name.text) || ext != ".dic" && ext != ".tex" {
		return r.readFile(name)
	}
	volumeRoot, err := source.OpenRoot(filepath.VolumeName(name.text) + string(filepath.Separator))
	if err != nil {
		r.diagnostics.Add(diag.From(name.pos, err))
		return nil
	}
	return r.readFileFromRoot(volumeRoot, name)
}

func (r *designReader) readFileFromRoot(root *source.Root, name locatedString) *design.File {
	data, err := root.ReadBytes(r.resolvePath(name.text))
	if err != nil {
		r.diagnostics.Add(diag.From(name.pos, err))
		return nil
	}
	return &design.File{Name: name.text, Pos: name.pos, Data: data}
}

// resolvePath resolves name relative to book.toml or, if nothing is there, to the project root.
func (l *loader) resolvePath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	fromBook, fromRoot := filepath.Join(l.book.Dir, convertBackslashes(name)),
		filepath.Join(l.book.Root.Dir, convertBackslashes(name))
	if _, err := l.book.Root.Resolve(fromBook); isNotExist(err) {
		if _, err := l.book.Root.Resolve(fromRoot); err == nil {
			return fromRoot
		}
	}
	return fromBook
}
