package font

import (
	"slices"
	"strings"

	otfont "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
)

// defaultFeatures are those that HarfBuzz applies to Latin text by default.
var defaultFeatures = strings.Fields("abvm blwm calt ccmp clig curs dist kern liga locl ltra ltrm mark mkmk rand " +
	"rclt rlig rvrn")

// findContextualGlyphs returns the members of glyphs at which a lookup of more than two of those glyphs might start. It
// may return extra glyphs, which costs only time.
func findContextualGlyphs(font *otfont.Font, requested []harfbuzz.Feature, glyphs []otfont.GID) map[otfont.GID]bool {
	s := lookupScanner{glyphs: glyphs, contextual: map[otfont.GID]bool{}}
	if len(font.Morx)+len(font.Kerx)+len(font.GSUB.FeatureVariations)+len(font.GPOS.FeatureVariations) > 0 {
		for _, id := range glyphs {
			s.contextual[id] = true
		}
		return s.contextual
	}
	for _, i := range listActiveLookups(&font.GSUB.Layout, requested) {
		for _, rule := range font.GSUB.Lookups[min(i, len(font.GSUB.Lookups)-1)].Subtables {
			s.scanSubstitution(rule)
		}
	}
	for _, i := range listActiveLookups(&font.GPOS.Layout, requested) {
		for _, rule := range font.GPOS.Lookups[min(i, len(font.GPOS.Lookups)-1)].Subtables {
			s.scanPositioning(rule)
		}
	}
	return s.contextual
}

func listActiveLookups(layout *otfont.Layout, requested []harfbuzz.Feature) (lookups []int) {
	required := map[uint16]bool{}
	for _, script := range layout.Scripts {
		if script.DefaultLangSys != nil {
			required[script.DefaultLangSys.RequiredFeatureIndex] = true
		}
		for _, language := range script.LangSys {
			required[language.RequiredFeatureIndex] = true
		}
	}
	for i, feature := range layout.Features {
		if required[uint16(i)] || slices.Contains(defaultFeatures, feature.Tag.String()) ||
			slices.ContainsFunc(requested, func(f harfbuzz.Feature) bool { return f.Tag == feature.Tag }) {
			for _, lookup := range feature.LookupListIndices {
				lookups = append(lookups, int(lookup))
			}
		}
	}
	slices.Sort(lookups)
	return slices.Compact(lookups)
}

type lookupScanner struct {
	glyphs     []otfont.GID
	contextual map[otfont.GID]bool
}

func (s *lookupScanner) scanSubstitution(rule tables.GSUBLookup) {
	switch rule := rule.(type) {
	case tables.SingleSubs, tables.MultipleSubs:
	case tables.LigatureSubs:
		s.markCovered(rule.Coverage, func(index int) bool {
			return index >= len(rule.LigatureSets) ||
				slices.ContainsFunc(rule.LigatureSets[index].Ligatures, func(l tables.Ligature) bool {
					return len(l.ComponentGlyphIDs) > 1 && !slices.ContainsFunc(l.ComponentGlyphIDs, s.isExcluded)
				})
		})
	case tables.ChainedContextualSubs:
		switch chain := rule.Data.(type) {
		case tables.ChainedContextualSubs2:
			s.scanClassChain(rule.Cov(), tables.ChainedSequenceContextFormat2(chain))
		case tables.ChainedContextualSubs3:
			s.scanChain(rule.Cov(), tables.ChainedSequenceContextFormat3(chain))
		default:
			s.markCovered(rule.Cov(), nil)
		}
	default:
		s.markCovered(rule.Cov(), nil)
	}
}

func (s *lookupScanner) scanPositioning(rule tables.GPOSLookup) {
	switch rule := rule.(type) {
	case tables.SinglePos, tables.PairPos:
	case tables.ChainedContextualPos:
		switch chain := rule.Data.(type) {
		case tables.ChainedContextualPos2:
			s.scanClassChain(rule.Cov(), tables.ChainedSequenceContextFormat2(chain))
		case tables.ChainedContextualPos3:
			s.scanChain(rule.Cov(), tables.ChainedSequenceContextFormat3(chain))
		default:
			s.markCovered(rule.Cov(), nil)
		}
	default:
		s.markCovered(rule.Cov(), nil)
	}
}

// scanChain skips a rule that requires a glyph outside s.glyphs.
func (s *lookupScanner) scanChain(first tables.Coverage, rule tables.ChainedSequenceContextFormat3) {
	for _, needed := range slices.Concat(rule.BacktrackCoverages, rule.InputCoverages, rule.LookaheadCoverages) {
		if !slices.ContainsFunc(s.glyphs, func(id otfont.GID) bool {
			_, ok := needed.Index(tables.GlyphID(id))
			return ok
		}) {
			return
		}
	}
	s.markCovered(first, nil)
}

// scanClassChain is scanChain for rules that match glyph classes.
func (s *lookupScanner) scanClassChain(first tables.Coverage, rules tables.ChainedSequenceContextFormat2) {
	canMatch := func(def tables.ClassDef, classes []tables.GlyphID) bool {
		return def == nil || !slices.ContainsFunc(classes, func(class tables.GlyphID) bool {
			return !slices.ContainsFunc(s.glyphs, func(id otfont.GID) bool {
				actual, _ := def.Class(tables.GlyphID(id))
				return actual == class
			})
		})
	}
	for _, set := range rules.ChainedClassSeqRuleSet {
		for _, rule := range set.ChainedSeqRules {
			if canMatch(rules.BacktrackClassDef, rule.BacktrackSequence) && canMatch(rules.InputClassDef,
				rule.InputSequence) && canMatch(rules.LookaheadClassDef, rule.LookaheadSequence) {
				s.markCovered(first, nil)
				return
			}
		}
	}
}

func (s *lookupScanner) isExcluded(id tables.GlyphID) bool {
	return !slices.Contains(s.glyphs, otfont.GID(id))
}

// markCovered marks the glyphs in coverage. If applies is not nil, it filters them by coverage index.
func (s *lookupScanner) markCovered(coverage tables.Coverage, applies func(index int) bool) {
	for _, id := range s.glyphs {
		if index, ok := coverage.Index(tables.GlyphID(id)); ok && (applies == nil || applies(index)) {
			s.contextual[id] = true
		}
	}
}
