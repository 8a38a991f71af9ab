package pdf

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"rulebook/internal/doc"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/lookup"
	"rulebook/templates/theme"
)

//go:embed form.js
var formScript string

// form holds the fields of an interactive form.
type form struct {
	sheet        lookup.Sheet
	fieldIndexes map[*doc.Field]int
	// names holds the PDF field name of each of sheet.Fields that has a widget.
	names     []string
	usedNames map[string]bool
	// widgets and computed are object numbers.
	widgets, computed []int
	appearances       map[string]int
}

// Field flags (/Ff).
const (
	multilineFlag    = 1 << 12
	comboFlag        = 1 << 17
	noSpellCheckFlag = 1 << 22
)

// addField records a form field, unless it is inside an artifact.
func (c *canvas) addField(field frame.Field) {
	if c.fillable && field.Element != nil {
		c.annotations = append(c.annotations, annotation{Link: frame.Link{Element: field.Element}, field: &field,
			index: c.index})
	}
}

// collectForm builds the lookup tables for the fields on the pages. r.form stays nil if there are none.
func (r *renderer) collectForm() {
	var fields []*doc.Field
	for _, drawing := range r.sheetContents {
		for _, a := range drawing.annotations {
			if a.field != nil {
				fields = append(fields, a.field.Field)
			}
		}
	}
	if fields != nil {
		r.form = &form{usedNames: map[string]bool{}, appearances: map[string]int{}}
		r.form.sheet, r.form.fieldIndexes = lookup.NewSheet(doc.SortFields(fields), r.document.Locale())
		r.form.names = make([]string, len(r.form.sheet.Fields))
	}
}

// reserveName returns a unique field name derived from field.Label. A period is replaced, because it would nest one
// field in another.
func (f *form) reserveName(field *doc.Field) string {
	baseName := strings.NewReplacer(".", "_", "#", "_").Replace(field.Label)
	name := baseName
	for n := 2; f.usedNames[name]; n++ {
		name = baseName + " " + strconv.Itoa(n)
	}
	f.usedNames[name], f.names[f.fieldIndexes[field]] = true, name
	return name
}

// writeWidget writes an empty field. Computed fields are not read-only, so that they can be typed in a viewer without
// JavaScript.
func (r *renderer) writeWidget(number int, a annotation) {
	f, field, placement := r.form, a.field, r.placements[a.index.page]
	var b buffer
	b.write("<</Type/Annot/Subtype/Widget/F 4/P ").writeRef(r.pageNumbers[placement.sheet]).
		write("/Rect[").writeLengths(placement.convertBox(field.Box)...).
		write("]/T").writeText(f.reserveName(field.Field)).write("/TU").writeText(field.Label)
	if r.tagged {
		b.write("/StructParent ").writeInt(r.getAnnotationKey(number))
	}
	size := field.Size
	if field.Kind == doc.TextField && field.Lines <= 1 || field.Kind == doc.ComputedField && !field.IsCompact() {
		size = 0 // Size 0 makes the viewer fit the text to the field.
	}
	if field.IsCompact() {
		b.write("/Q 1")
	} else if r.document.RightToLeft {
		b.write("/Q 2")
	}
	blank := r.addAppearance(field.Box, false)
	switch field.Kind {
	case doc.CheckboxField:
		b.write("/FT/Btn/V/Off/AS/Off/DA(/ZaDb 0 Tf 0 g)/MK<</CA(4)>>/AP<</N<</Off ").writeRef(blank).
			write("/Yes ").writeRef(r.addAppearance(field.Box, true)).write(">>>>")
	case doc.ChoiceField:
		b.write("/FT/Ch/Ff ").writeInt(comboFlag).write("/Opt[( )")
		for _, choice := range field.Values {
			b.write("[").writeText(choice).writeText(field.ChoiceLabel(choice)).write("]")
		}
		b.write("]")
	case doc.NumberField:
		b.write("/FT/Tx/Ff ").writeInt(noSpellCheckFlag).
			write("/AA<</V").writeScript("validateField(%d);", f.fieldIndexes[field.Field]).write(">>")
	case doc.ComputedField:
		b.write("/FT/Tx/Ff ").writeInt(noSpellCheckFlag).
			write("/AA<</C").writeScript("calculateField(this, %d);", f.fieldIndexes[field.Field]).write(">>")
		f.computed = append(f.computed, number)
	default:
		if b.write("/FT/Tx"); field.Lines > 1 {
			b.write("/Ff ").writeInt(multilineFlag)
		}
	}
	if field.Kind != doc.CheckboxField {
		b.write("/DA(/Helv ").writeLengths(size).write("Tf 0 g)/AP<</N ").writeRef(blank).write(">>")
	}
	f.widgets = append(f.widgets, number)
	r.file.beginCompressedObject(number).write(string(b)).write(">>")
}

func (b *buffer) writeScript(format string, index int) *buffer {
	return b.write("<</S/JavaScript/JS").writeText(fmt.Sprintf(format, index)).write(">>")
}

// addAppearance returns the object number of the appearance stream for a widget of the size of box. It needs no font.
func (r *renderer) addAppearance(box frame.Box, isChecked bool) int {
	w, h := box.Width, box.Height
	var o object
	o.entries.write("/Type/XObject/Subtype/Form/Resources<<>>/BBox[").writeLengths(0, 0, w, h).write("]")
	content := buffer("/Tx BMC EMC")
	if isChecked {
		content = nil
		content.writeLengths(h/8).write("w 1 J 1 j ").writeLengths(0.2*w, 0.5*h).
			write("m ").writeLengths(0.42*w, 0.24*h).write("l ").writeLengths(0.82*w, 0.8*h).write("l S")
	}
	o.stream = content
	key := string(o.entries) + string(content)
	if r.form.appearances[key] == 0 {
		r.form.appearances[key] = r.file.addObject(o)
	}
	return r.form.appearances[key]
}

// writeForm writes the catalog's entries for the fields and their script.
func (r *renderer) writeForm(catalog *buffer) {
	f := r.form
	if f == nil {
		return
	}
	list := func(key string, numbers []int) {
		catalog.write(key + "[")
		for _, number := range numbers {
			catalog.writeRef(number)
		}
		catalog.write("]")
	}
	// Typed text uses the viewer's standard fonts, because the book's fonts are subsets.
	text := r.file.addObject(object{entries: buffer("/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/" +
		"WinAnsiEncoding")})
	symbolFont := r.file.addObject(object{entries: buffer("/Type/Font/Subtype/Type1/BaseFont/ZapfDingbats")})
	catalog.write("/AcroForm<</DA(/Helv 0 Tf 0 g)/DR<</Font<</Helv ").writeRef(text).
		write("/ZaDb ").writeRef(symbolFont).write(">>>>")
	if list("/Fields", f.widgets); f.computed != nil {
		list("/CO", f.computed)
	}
	source := fmt.Sprintf("var fileSheet = %s;\nvar fieldNames = %s;\n%s\n%s", marshalASCIIJSON(f.sheet),
		marshalASCIIJSON(f.names), theme.ReadLookupScript(), formScript)
	script := r.file.addObject(object{stream: []byte(source), deflate: true})
	catalog.write(">>/Names<</JavaScript<</Names[(sheet)<</S/JavaScript/JS ").writeRef(script).write(">>]>>>>")
}

// marshalASCIIJSON escapes all non-ASCII characters, because viewers assume different encodings for scripts.
func marshalASCIIJSON(v any) []byte {
	data, _ := json.Marshal(v) // v contains only strings and numbers, so this cannot fail.
	var output []byte
	for _, unit := range utf16.Encode([]rune(string(data))) {
		if unit <= '~' {
			output = append(output, byte(unit))
		} else {
			output = fmt.Appendf(output, `\u%04x`, unit)
		}
	}
	return output
}
