package font

import "cmp"

// WebFace is a font file for a browser or an e-reader, with the styles for which it is selected.
type WebFace struct {
	Name string
	// Format is "ttf", "otf", "woff" or "woff2".
	Format               string
	Data                 []byte
	MinWeight, MaxWeight int
	Italic               bool
}

// WebFaces returns the files of one of the look's families.
func (f *Family) WebFaces() (faces []WebFace) {
	members := f.custom
	if len(members) == 0 {
		members = builtins[f.builtin].load()
	}
	for _, m := range members {
		face := m.toWebFace()
		switch {
		case f.weightOffset != 0 && m.minWeight < m.maxWeight:
			// A browser clamps the weight to the range that a face declares.
			for _, weight := range []int{Regular, Bold} {
				face.MinWeight = min(max(weight+f.weightOffset, m.minWeight), m.maxWeight)
				face.MaxWeight = face.MinWeight
				faces = append(faces, face)
			}
			continue
		case f == f.set.Heading && m.maxWeight < Bold && members.findNearest(Bold, m.italic).fontFile == m.fontFile:
			face.MaxWeight = Bold // This prevents synthetic bold.
		}
		faces = append(faces, face)
	}
	return faces
}

// WebFallbacks returns the files of each of the look's fallbacks.
func (s *Set) WebFallbacks() (families [][]WebFace) {
	for _, fallback := range s.fallbacks {
		families = append(families, fallback.listWebFaces())
	}
	return families
}

// BuiltinWebFaces returns the files of the built-in family of a name in lower case, if there is one.
func BuiltinWebFaces(name string) []WebFace {
	if typeface, ok := findBuiltin(name); ok {
		return builtins[typeface].load().listWebFaces()
	}
	return nil
}

func (f family) listWebFaces() (faces []WebFace) {
	for _, m := range f {
		faces = append(faces, m.toWebFace())
	}
	return faces
}

// toWebFace extracts the font if it is in a collection, which browsers cannot load.
func (m familyMember) toWebFace() WebFace {
	data := m.original
	if data == nil {
		data = m.tables.File()
	}
	format := map[string]string{"OTTO": "otf", "wOFF": "woff", "wOF2": "woff2"}[string(data[:4])]
	return WebFace{m.getFace(variant{}).Name(), cmp.Or(format, "ttf"), data, m.minWeight, m.maxWeight, m.italic}
}
