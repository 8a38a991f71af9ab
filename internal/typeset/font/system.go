package font

import (
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"

	"rulebook/internal/project/design"
	"rulebook/internal/source/cachedir"
)

// systemFont is an installed font, which is read only when it is needed.
type systemFont struct {
	fontscan.Footprint
	// load returns nil if the font cannot be embedded in a PDF.
	load func() *fontFile
}

// listSystemFonts returns the installed fonts in order of preference. The order depends only on what is installed.
var listSystemFonts = sync.OnceValue(func() (fonts []systemFont) {
	directory := cachedir.Get("fonts")
	if directory == "" || os.MkdirAll(directory, 0o700) != nil {
		directory, _ = os.MkdirTemp("", "rulebook-fonts") // fontscan requires a directory for its index.
		defer func() { _ = os.RemoveAll(directory) }()
	}
	footprints, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), directory) // A system may have no fonts.
	computePenalty := func(f fontscan.Footprint) float64 {
		penalty := math.Abs(float64(f.Aspect.Weight-otfont.WeightNormal)) + 1000*math.Abs(float64(f.Aspect.Stretch-1))
		if f.Aspect.Style != otfont.StyleNormal {
			penalty += 1000
		}
		if strings.Contains(f.Family, "unifont") { // It has almost every character, traced from bitmaps.
			penalty += 10000
		}
		return penalty
	}
	slices.SortFunc(footprints, func(a, b fontscan.Footprint) int {
		return cmp.Or(cmp.Compare(computePenalty(a), computePenalty(b)), b.Runes.Len()-a.Runes.Len(),
			strings.Compare(a.Location.File, b.Location.File), cmp.Compare(a.Location.Index, b.Location.Index))
	})
	for _, footprint := range footprints {
		if !strings.Contains(footprint.Family, "lastresort") { // That font has only placeholders.
			fonts = append(fonts, systemFont{footprint, sync.OnceValue(func() *fontFile {
				return loadSystemFont(footprint.Location)
			})})
		}
	}
	return fonts
})

func loadSystemFont(location fontscan.Location) *fontFile {
	data, err := os.ReadFile(location.File)
	if err != nil {
		return nil
	}
	files, err := parseFonts(&design.File{Name: location.File, Data: data})
	if err != nil || int(location.Index) >= len(files) || files[location.Index].validate() != nil {
		return nil
	}
	f := files[location.Index]
	if f.isSystem = true; len(files) > 1 {
		f.name += "#" + f.getFamilyName()
	}
	return f
}

// findSystemFont returns the preferred installed font that has r for text in lang, or nil.
func findSystemFont(r rune, lang string) *fontFile {
	// Another font's glyph for a private-use character would be an unrelated symbol.
	if !unicode.IsGraphic(r) {
		return nil
	}
	for _, suffix := range [2]string{getRegionSuffix(lang), ""} {
		for _, candidate := range listSystemFonts() {
			if strings.HasSuffix(candidate.Family, suffix) && candidate.Runes.Contains(r) {
				if f := candidate.load(); f != nil && f.hasGlyph(r) {
					return f
				}
			}
		}
	}
	return nil
}

// getRegionSuffix returns the suffix of the families, such as Noto Sans CJK JP, that draw Han characters as lang does.
func getRegionSuffix(lang string) string {
	primary, rest, _ := strings.Cut(strings.ToLower(lang), "-")
	if primary == "zh" && (strings.HasPrefix(rest, "hant") || slices.Contains([]string{"tw", "hk", "mo"}, rest)) {
		return "tc"
	}
	return map[string]string{"zh": "sc", "ja": "jp", "ko": "kr"}[primary]
}

// systemFallback selects installed fonts for the characters that a Font's own faces lack.
type systemFallback struct {
	set  *Set
	spec Spec
	// faces maps a rune to its *Face, which may be nil.
	faces sync.Map
}

// findFace returns nil if s is nil, or if no installed font has r.
func (s *systemFallback) findFace(r rune) *Face {
	if s == nil {
		return nil
	}
	if face, ok := s.faces.Load(r); ok {
		return face.(*Face)
	}
	var face *Face
	if f := findSystemFont(r, s.spec.Lang); f != nil {
		s.set.hasUsedSystemFont.Store(true)
		spec := Spec{Weight: s.spec.Weight, Lang: s.spec.Lang}
		face, _ = family{newFamilyMember(f)}.selectFace(spec, unicode.IsLetter(r)).loadFaces()
	}
	s.faces.Store(r, face)
	return face
}

// HasUsedSystemFont reports whether any text has been shaped with an installed font.
func (s *Set) HasUsedSystemFont() bool { return s.hasUsedSystemFont.Load() }

// SystemPath returns the path of the face's file if it is an installed font rather than the book's, and otherwise "".
// A font in a collection is named after a #, as in book.toml.
func (f *Face) SystemPath() string {
	if f.isSystem {
		return f.name
	}
	return ""
}
