package font

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	webfont "github.com/tdewolff/font"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
)

// fontFile is one font of a file or collection. It is parsed on first use.
type fontFile struct {
	// name is the path as the author wrote it, at pos.
	name string
	pos  diag.Pos
	// original is the unmodified file, or nil for a font in a collection.
	original []byte
	tables   Tables
	// isSystem is set for an installed font, which is not one of the book's.
	isSystem bool
	// parseForShaping may omit the outlines; parseWithOutlines does not.
	parseForShaping, parseWithOutlines func() (*parsedFont, error)

	mu        sync.Mutex
	instances map[axisValues]*instance
	faces     map[variant]*Face
	// shapingErr is the first corruption that shaping encountered.
	shapingErr error
}

// parsedFont is a parsed font with its ASCII coverage.
type parsedFont struct {
	*otfont.Font
	ascii [utf8.RuneSelf]bool
}

// newFontFile returns the font at index in data, whose tables are given.
func newFontFile(name string, data []byte, index int, tables Tables) *fontFile {
	f := &fontFile{name: name, tables: tables, instances: map[axisValues]*instance{}, faces: map[variant]*Face{}}
	f.parseWithOutlines = sync.OnceValues(func() (*parsedFont, error) { return parseFont(data, index) })
	f.parseForShaping = f.parseWithOutlines
	// Parsing TrueType outlines takes longer than shaping a book. Shaping needs
	// them only to vary them, or to place marks when the font does not say how.
	if tables["glyf"] != nil && tables["GPOS"] != nil && tables["fvar"] == nil {
		f.parseForShaping = sync.OnceValues(func() (*parsedFont, error) {
			withoutOutlines := maps.Clone(tables)
			delete(withoutOutlines, "glyf")
			delete(withoutOutlines, "loca")
			delete(withoutOutlines, "post")
			return parseFont(withoutOutlines.File(), 0)
		})
	}
	return f
}

func parseFont(data []byte, index int) (p *parsedFont, err error) {
	defer recoverInto(&err)
	loaders, err := opentype.NewLoaders(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	p = new(parsedFont)
	if p.Font, err = otfont.NewFont(loaders[index]); err != nil {
		return nil, err
	}
	expandCoverageRanges(p.Font)
	for r := range rune(utf8.RuneSelf) {
		id, _ := p.NominalGlyph(r)
		p.ascii[r] = id != 0
	}
	return p, nil
}

// recoverInto converts a panic to *err. The font libraries do not validate all offsets.
func recoverInto(err *error) {
	if recover() != nil {
		*err = errors.New("a table has an offset that is out of range")
	}
}

// getParsed returns the parsed font. f must have been validated.
func (f *fontFile) getParsed() *parsedFont {
	p, _ := f.parseForShaping()
	return p
}

// openFonts returns the validated fonts that source selects. Its error is a predicate, to be printed after the file's
// name.
func openFonts(source *design.File) ([]*fontFile, error) {
	files, err := parseFonts(source)
	if err == nil && files[0].original == nil {
		files, err = selectFromCollection(files, source.Member)
	}
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if err := f.validate(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// parseFonts returns every font in source, unvalidated.
func parseFonts(source *design.File) ([]*fontFile, error) {
	data := source.Data
	switch string(data[:min(4, len(data))]) {
	case "wOFF", "wOF2":
		var err error
		if data, err = decompressWOFF(data); err != nil {
			return nil, newCorruptError(err)
		}
	case "\x00\x01\x00\x00", "true", "OTTO", "ttcf":
	default:
		return nil, errors.New("is not a TrueType, OpenType or WOFF font")
	}
	all, err := readCollection(data)
	if err != nil {
		return nil, newCorruptError(err)
	}
	files := make([]*fontFile, len(all))
	for i, tables := range all {
		files[i] = newFontFile(source.Name, data, i, tables)
		files[i].pos = source.Pos
	}
	if string(data[:4]) != "ttcf" {
		files[0].original = source.Data
	}
	return files, nil
}

// The library's own limit is less than a variable Chinese font unpacks to.
func init() { webfont.MaxMemory = 128 << 20 }

func decompressWOFF(packed []byte) (data []byte, err error) {
	defer recoverInto(&err)
	return webfont.ToSFNT(packed)
}

func newCorruptError(cause error) error { return fmt.Errorf("is corrupt (%w)", cause) }

// selectFromCollection returns the font or family called name, or the first family if name is "".
func selectFromCollection(all []*fontFile, name string) ([]*fontFile, error) {
	name = cmp.Or(name, all[0].getFamilyName())
	var chosen []*fontFile
	var families []string
	for _, f := range all {
		if strings.EqualFold(f.getFamilyName(), name) || strings.EqualFold(f.getName(postScriptName), name) {
			chosen = append(chosen, f)
		}
		if !slices.Contains(families, f.getFamilyName()) {
			families = append(families, f.getFamilyName())
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("has no font of that name; it has %s", strings.Join(families, ", "))
	}
	return chosen, nil
}

// The entries of the name table.
const familyName, postScriptName = 1, 6

func (f *fontFile) getFamilyName() string { return f.getName(familyName) }

func (f *fontFile) getName(id tables.NameID) string {
	var err error
	defer recoverInto(&err)
	names, _, _ := tables.ParseName(f.tables["name"])
	return names.Name(id)
}

func (f *fontFile) validate() (err error) {
	const (
		restricted, noSubsetsOrOutlines = 0x0002, 0x0300
		embeddingOffset                 = 8
	)
	t := f.tables
	embeddingFlags, metrics := t["OS/2"].Uint16(embeddingOffset), t["hhea"].Uint16(34)
	switch {
	case t["head"] == nil || t["cmap"] == nil || metrics == 0 || len(t["hmtx"]) < 4*metrics:
		return newCorruptError(errors.New("a required table is missing or truncated"))
	case t["glyf"] == nil && t["CFF "] == nil && t["CFF2"] == nil:
		return errors.New("has bitmaps and no outlines, so it cannot be embedded; for emoji, use a monochrome font")
	case embeddingFlags == restricted || embeddingFlags&noSubsetsOrOutlines != 0:
		return errors.New("has license flags (OS/2 fsType) that forbid embedding")
	}
	if _, err := f.parseForShaping(); err != nil {
		return newCorruptError(err)
	}
	if _, err := f.getInstance(axisValues{}).loadOutline(0); err != nil {
		return newCorruptError(err)
	}
	return nil
}

// getWeight returns the weight that the file declares, from 1 to 1000.
func (f *fontFile) getWeight() int {
	const weightOffset, styleOffset, boldBit = 4, 44, 1
	weight := cmp.Or(f.tables["OS/2"].Uint16(weightOffset), Regular)
	if f.tables["head"].Uint16(styleOffset)&boldBit != 0 && weight < semibold {
		return Bold
	}
	return weight
}

func (f *fontFile) isItalic() bool {
	const styleOffset, italicBit = 44, 2
	return f.tables["head"].Uint16(styleOffset)&italicBit != 0
}

// getAxisRange returns the range of the variation axis tag.
func (f *fontFile) getAxisRange(tag string) (minValue, maxValue int, ok bool) {
	fvar := f.tables["fvar"]
	for i := range fvar.Uint16(8) {
		if offset := fvar.Uint16(4) + i*fvar.Uint16(10); offset+16 <= len(fvar) &&
			string(fvar[offset:offset+4]) == tag {
			minValue, maxValue = fvar.readInt16(offset+4), fvar.readInt16(offset+12)
			return minValue, maxValue, minValue < maxValue
		}
	}
	return 0, 0, false
}

func (f *fontFile) hasFeature(tag string) bool {
	_, ok := f.getParsed().GSUB.FindFeatureIndex(opentype.MustNewTag(tag))
	return ok
}

func (f *fontFile) hasGlyph(r rune) bool {
	p := f.getParsed()
	if r >= 0 && r < utf8.RuneSelf {
		return p.ascii[r]
	}
	id, _ := p.NominalGlyph(r)
	if id != 0 && p.COLR != nil && r > 0x2100 {
		// A color glyph is printed as its monochrome outline, which some fonts leave empty.
		outline, _ := f.getInstance(axisValues{}).loadOutline(uint16(id))
		return len(outline) > 0
	}
	return id != 0
}
