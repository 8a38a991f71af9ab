package pdf

import (
	"encoding/binary"
	"errors"
	"slices"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"

	"rulebook/internal/typeset/font"
)

// maxTrueTypeGlyphs is approximately the capacity of the table from buildCmapTable.
const maxTrueTypeGlyphs = 30000

var errInvalidGlyph = errors.New("the outline of a glyph cannot be read")

// subsetTrueType subsets a font to glyphs with fpdf, and returns the index of each in the result.
//
// fpdf selects glyphs by character, and a ligature or a contextual form has none, so it gets a synthetic cmap that
// gives each glyph a character.
func subsetTrueType(tables font.Tables, glyphs []uint16) (program []byte, subsetGlyphs []uint16, err error) {
	defer func() {
		// fpdf does not validate the offsets in a font file.
		if recover() != nil {
			err = errInvalidGlyph
		}
	}()
	distinctGlyphs := slices.Compact(slices.Sorted(slices.Values(glyphs)))
	complete := font.Tables{
		"cmap": buildCmapTable(distinctGlyphs),
		"name": make([]byte, 6),
		"post": append([]byte{0, 3}, make([]byte, 30)...),
	}
	for _, tag := range []string{"head", "hhea", "maxp", "hmtx", "loca", "glyf", "cvt ", "fpgm", "prep"} {
		if tables[tag] != nil {
			complete[tag] = tables[tag]
		}
	}
	data := complete.File()
	// A composite glyph that contains itself would overflow fpdf's stack.
	if err := validateGlyphs(data, distinctGlyphs); err != nil {
		return nil, nil, err
	}
	characters := make([]rune, len(distinctGlyphs))
	for i := range characters {
		characters[i] = firstCharacter + rune(i)
	}
	program = fpdf.UTF8CutFont(data, string(characters))
	result, err := sfnt.Parse(program)
	if err != nil {
		return nil, nil, err
	}
	var scratch sfnt.Buffer
	for _, glyph := range glyphs {
		i, _ := slices.BinarySearch(distinctGlyphs, glyph)
		id, err := result.GlyphIndex(&scratch, characters[i])
		if err != nil {
			return nil, nil, err
		}
		subsetGlyphs = append(subsetGlyphs, uint16(id))
	}
	return program, subsetGlyphs, nil
}

func validateGlyphs(data []byte, glyphs []uint16) error {
	parsed, err := sfnt.Parse(data)
	if err != nil {
		return err
	}
	var scratch sfnt.Buffer
	for _, id := range glyphs {
		if _, err := parsed.LoadGlyph(&scratch, sfnt.GlyphIndex(id), 64, nil); err != nil {
			return errInvalidGlyph
		}
	}
	return nil
}

const firstCharacter = 1

// buildCmapTable returns a format 4 cmap table with one segment and the terminating segment.
func buildCmapTable(glyphs []uint16) []byte {
	const windows, unicode, format, end = 3, 1, 4, 0xFFFF
	count := uint16(len(glyphs))
	table, _ := binary.Append(nil, binary.BigEndian, slices.Concat(
		[]uint16{0, 1, windows, unicode, 0, 12},
		[]uint16{format, 32 + 2*count, 0, 4, 4, 1, 0},
		[]uint16{firstCharacter + count - 1, end, 0},
		[]uint16{firstCharacter, end},
		[]uint16{0, 1}, // idDelta
		[]uint16{4, 0}, // idRangeOffset
		glyphs,
	))
	return table
}
