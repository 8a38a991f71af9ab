package pdf

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"rulebook/internal/parallel"
)

// embeddedFont is the font program of a subset.
type embeddedFont struct {
	name    string
	program []byte
	// glyphs is the CIDToGIDMap of a TrueType program. It is nil for CFF, where CIDs equal glyph indexes.
	glyphs []byte
}

func (r *renderer) embedFonts() ([]embeddedFont, error) {
	fonts, diagnostics := make([]embeddedFont, len(r.resources.subsets)), make([]error, len(r.resources.subsets))
	parallel.For(len(fonts), func(i int) { fonts[i], diagnostics[i] = r.resources.subsets[i].embed() })
	for _, err := range diagnostics {
		if err != nil {
			return nil, err
		}
	}
	return fonts, nil
}

// embed keeps the glyphs and hinting of a static TrueType font. Any other font, or one with composite entries, is
// converted to CFF.
func (s *subset) embed() (f embeddedFont, err error) {
	if err := s.face.Err(); err != nil {
		return f, err
	}
	if len(s.entries) > maxCIDCount {
		return f, fmt.Errorf("the document uses %d glyphs of %s; the maximum for a PDF font is %d",
			len(s.entries), s.face.Name(), maxCIDCount)
	}
	f.name = s.buildName()
	tables := s.face.TrueType()
	if tables == nil || len(s.entries) > maxTrueTypeGlyphs ||
		slices.ContainsFunc(s.entries, func(s cidEntry) bool { return s.components != "" }) {
		f.program, err = s.buildCFF(f.name)
		return f, err
	}
	glyphs := make([]uint16, len(s.entries))
	for cid, entry := range s.entries {
		glyphs[cid] = entry.glyph
	}
	if f.program, glyphs, err = subsetTrueType(tables, glyphs); err != nil {
		return f, s.face.WrapError(err)
	}
	f.glyphs, err = binary.Append(nil, binary.BigEndian, glyphs)
	return f, err
}

func (r *renderer) addFonts(fonts []embeddedFont) {
	for i, f := range fonts {
		s := r.resources.subsets[i]
		var glyphs buffer
		glyphs.write("/Type/Font/BaseFont/" + f.name +
			"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/W[0[")
		for _, width := range s.widths {
			glyphs.writeFloat(float64(width) * unitsPerEm / s.face.Em())
		}
		glyphs.write("]]/FontDescriptor ")
		descriptor, program := s.buildDescriptor(f.name), object{stream: f.program, deflate: true}
		if f.glyphs == nil {
			program.entries.write("/Subtype/CIDFontType0C")
			descriptor.write("/FontFile3 ").writeRef(r.file.addObject(program))
			glyphs.writeRef(r.file.addObject(object{entries: descriptor})).write("/Subtype/CIDFontType0")
		} else {
			program.entries.write("/Length1 ").writeInt(len(f.program))
			descriptor.write("/FontFile2 ").writeRef(r.file.addObject(program))
			glyphs.writeRef(r.file.addObject(object{entries: descriptor})).
				write("/Subtype/CIDFontType2/CIDToGIDMap ").writeRef(r.file.addObject(object{stream: f.glyphs,
				deflate: true}))
		}
		var complete buffer
		complete.write("/Type/Font/Subtype/Type0/BaseFont/" + f.name +
			"/Encoding/Identity-H/DescendantFonts[").writeRef(r.file.addObject(object{entries: glyphs})).
			write("]/ToUnicode ").writeRef(r.file.addObject(object{stream: s.buildToUnicode(), deflate: true}))
		r.resources.register("Font", fmt.Sprint("F", i), r.file.addObject(object{entries: complete}))
	}
}

func (s *subset) buildDescriptor(name string) buffer {
	m := s.face.Metrics()
	scaled := func(units int) int { return units * unitsPerEm / int(s.face.Em()) }
	const symbolic, defaultStemWidth = 4, 80
	return fmt.Appendf(
		nil,
		"/Type/FontDescriptor/FontName/%s/Flags %d/FontBBox[%d %d %d %d]/ItalicAngle %.1f/Ascent %d/Descent %d/"+
			"CapHeight %d/StemV %d",
		name,
		symbolic,
		scaled(m.Bounds[0]),
		scaled(m.Bounds[1]),
		scaled(m.Bounds[2]),
		scaled(m.Bounds[3]),
		m.ItalicAngle,
		scaled(m.Ascent),
		scaled(m.Descent),
		scaled(m.CapHeight),
		defaultStemWidth,
	)
}

// buildName returns the font name, with the six-letter tag of a subset.
func (s *subset) buildName() string {
	baseName := strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '-'
	}, s.face.Name())
	content := []byte(baseName)
	for _, entry := range s.entries {
		content = append(binary.BigEndian.AppendUint16(content, entry.glyph), entry.components...)
	}
	sum := sha256.Sum256(content)
	tag := sum[:6]
	for i := range tag {
		tag[i] = 'A' + tag[i]%26
	}
	return fmt.Sprintf("%s+%.100s", tag, baseName)
}

// buildToUnicode returns the CMap from each CID to its text.
func (s *subset) buildToUnicode() []byte {
	const maxBlockSize, maxUnitCount = 100, 256
	output := []byte("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n" +
		"/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n" +
		"1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	cid := 1
	for block := range slices.Chunk(s.entries[1:], maxBlockSize) {
		output = fmt.Appendf(output, "%d beginbfchar\n", len(block))
		for _, entry := range block {
			units := utf16.Encode([]rune(entry.text))
			if len(units) == 0 {
				units = []uint16{'\u200B'} // PDF/UA requires a mapping for every CID.
			}
			text, _ := binary.Append(nil, binary.BigEndian, units[:min(len(units), maxUnitCount)])
			output = fmt.Appendf(output, "<%04X> <%X>\n", cid, text)
			cid++
		}
		output = append(output, "endbfchar\n"...)
	}
	return append(output, "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend"...)
}
