package font

import (
	"reflect"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// expandCoverageRanges works around a bug in go-text/typesetting v0.3.5. Its filter for the glyphs that a lookup covers
// (setDigest.addRange) drops ranges once one of its three masks is full, which loses kerning in STIX Two, Lato and many
// other fonts. Glyph lists are filtered correctly, so each coverage is converted to a list. TestShapingEqualsHarfBuzz
// shows whether a later version still needs this.
func expandCoverageRanges(font *otfont.Font) {
	for _, lookup := range font.GSUB.Lookups {
		for i := range lookup.Subtables {
			expandRangesIn(reflect.ValueOf(&lookup.Subtables[i]).Elem())
		}
	}
	for _, lookup := range font.GPOS.Lookups {
		for i := range lookup.Subtables {
			expandRangesIn(reflect.ValueOf(&lookup.Subtables[i]).Elem())
		}
	}
}

// expandRangesIn converts the coverages in part, an addressable field of a lookup subtable.
func expandRangesIn(part reflect.Value) {
	part = reflect.NewAt(part.Type(), part.Addr().UnsafePointer()).Elem() // most coverages are unexported
	switch kind := part.Type(); {
	case kind == reflect.TypeFor[[]tables.Coverage]():
		for i := range part.Len() {
			expandRangesIn(part.Index(i))
		}
	case kind == reflect.TypeFor[tables.Coverage]():
		if ranges, ok := part.Interface().(tables.Coverage2); ok {
			part.Set(reflect.ValueOf(toGlyphList(ranges)))
		}
	case kind.Kind() == reflect.Interface && part.Elem().Kind() == reflect.Struct:
		changed := reflect.New(part.Elem().Type()).Elem()
		changed.Set(part.Elem())
		for i := range changed.NumField() {
			expandRangesIn(changed.Field(i))
		}
		part.Set(changed)
	}
}

func toGlyphList(coverage tables.Coverage2) tables.Coverage {
	var list tables.Coverage1
	for _, r := range coverage.Ranges {
		if n := len(list.Glyphs); int(r.StartCoverageIndex) != n || n > 0 && r.StartGlyphID <= list.Glyphs[n-1] {
			return coverage // The ranges are unsorted, so a list would not be equivalent.
		}
		for id := int(r.StartGlyphID); id <= int(r.EndGlyphID); id++ {
			list.Glyphs = append(list.Glyphs, tables.GlyphID(id))
		}
	}
	return list
}
