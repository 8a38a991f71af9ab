package font

import "cmp"

// Common font weights.
const (
	Regular  = 400
	semibold = 600
	Bold     = 700
)

// familyMember is a font file with the range of styles for which it is selected.
type familyMember struct {
	*fontFile
	minWeight, maxWeight int
	italic               bool
}

// newFamilyMember returns f with the styles that its own tables declare.
func newFamilyMember(f *fontFile) familyMember {
	m := familyMember{fontFile: f, minWeight: f.getWeight(), maxWeight: f.getWeight(), italic: f.isItalic()}
	if minValue, maxValue, ok := f.getAxisRange("wght"); ok {
		m.minWeight, m.maxWeight = minValue, maxValue
	}
	return m
}

type family []familyMember

// findNearest applies CSS font matching: by slant, and then by weight. The later member wins a tie.
func (f family) findNearest(weight int, italic bool) familyMember {
	distance := func(m familyMember) int {
		const slantPenalty, directionPenalty = 10000, 1000
		d := max(m.minWeight-weight, weight-m.maxWeight, 0)
		if heavier := m.minWeight > weight; d > 0 && heavier != (weight > 500) &&
			(weight < Regular || m.minWeight > 500 || !heavier) {
			d += directionPenalty
		}
		if m.italic != italic {
			d += slantPenalty
		}
		return d
	}
	best := f[0]
	for _, m := range f[1:] {
		if distance(m) <= distance(best) {
			best = m
		}
	}
	return best
}

// faceChoice is a selected face that has not been loaded.
type faceChoice struct {
	*fontFile
	variant
	smallCaps bool
}

// selectFace uses the font's variation axes where it has them, and synthesizes other styles. A file that is already
// bold or italic is not synthesized further.
func (f family) selectFace(spec Spec, allowSyntheticBold bool) faceChoice {
	weight := cmp.Or(spec.Weight, Regular)
	m := f.findNearest(weight, spec.Italic)
	v := variant{features: spec.Features, lang: spec.Lang}
	actualWeight := m.getWeight()
	if minValue, maxValue, ok := m.getAxisRange("wght"); ok {
		v.weight = min(max(weight, m.minWeight, minValue), m.maxWeight, maxValue)
		actualWeight = v.weight
	}
	v.synthetic.Bold = allowSyntheticBold && weight >= semibold && max(actualWeight, m.maxWeight) < semibold
	if spec.Italic && !m.italic && !m.isItalic() {
		if _, maxValue, ok := m.getAxisRange("ital"); ok {
			v.italic = maxValue
		} else if minValue, _, ok := m.getAxisRange("slnt"); ok && minValue < 0 {
			v.slant = minValue
		} else {
			v.synthetic.Italic = true
		}
	}
	return faceChoice{m.fontFile, v, spec.SmallCaps}
}

// loadFaces returns the face, and the face for lowercase letters. They differ only for synthetic small capitals.
func (c faceChoice) loadFaces() (regular, small *Face) {
	v := c.variant
	isSynthetic := c.smallCaps && !c.hasFeature("smcp")
	if c.smallCaps && !isSynthetic {
		v.features = "smcp " + v.features
	}
	regular = c.getFace(v)
	v.synthetic.SmallCaps = isSynthetic
	return regular, c.getFace(v)
}
