// Package font chooses faces and shapes text in them. Everything in it is safe
// for concurrent use.
package font

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
)

// Spec describes a requested font.
type Spec struct {
	// Family is a list as in CSS. It may name a Source's family, a built-in one,
	// or one of the look's: "body", "heading", "table" or "code".
	Family string
	// Weight is from 1 to 1000, or 0 for Regular.
	Weight            int
	Italic, SmallCaps bool
	// Features are OpenType's, as in "onum tnum -liga salt=2".
	Features string
	// Lang is a BCP 47 tag, or "" for the Set's.
	Lang string
}

// Source is a font file that a style sheet names with @font-face.
type Source struct {
	Family string
	File   *design.File
	// Weight is the range of weights for which File is selected. If it is zero, the file's own is used.
	Weight [2]int
	Italic bool
}

// Set holds the fonts of a book.
type Set struct {
	// Lang is the book's language. It must be set before the first call to Font.
	Lang string
	// UsesSystemFonts enables installed fonts for characters that no other font has. It must be set with Lang.
	UsesSystemFonts bool
	// These are the look's families.
	Body, Heading, Table, Code *Family

	customFamilies map[string]family
	fallbacks      []family

	mu    sync.RWMutex
	fonts map[Spec]*Font

	hasUsedSystemFont atomic.Bool
}

// Family is one of a look's four families.
type Family struct {
	set  *Set
	name string
	// custom is empty if the book uses the built-in family.
	custom  family
	builtin design.Typeface
	// weightOffset is added to each requested weight.
	weightOffset int
}

// Font returns one style of the family.
func (f *Family) Font(bold, italic bool) *Font {
	spec := Spec{Family: f.name, Weight: Regular, Italic: italic}
	if bold {
		spec.Weight = Bold
	}
	return f.set.Font(spec)
}

// NewSet loads a book's fonts. An unusable file is reported as an error, and replaced by a built-in face.
func NewSet(look design.Look, sources ...Source) (*Set, diag.List) {
	s := &Set{customFamilies: map[string]family{}, fonts: map[Spec]*Font{}}
	l := loader{files: map[string][]*fontFile{}}
	for _, file := range look.Fallbacks {
		if members := l.loadMembers(Source{File: file}); len(members) > 0 {
			s.fallbacks = append(s.fallbacks, members)
		}
	}
	for _, source := range sources {
		name := strings.ToLower(source.Family)
		s.customFamilies[name] = append(s.customFamilies[name], l.loadMembers(source)...)
	}
	role := func(name string, spec design.Family, regular design.Typeface, weight int) *Family {
		return &Family{s, name, l.loadFamily(spec), cmp.Or(spec.Builtin, regular), cmp.Or(spec.Weight, weight) - weight}
	}
	s.Body, s.Heading = role("body", look.Body, design.Serif, Regular), role("heading", look.Heading, design.Sans, Bold)
	s.Table, s.Code = role("table", look.Table, design.Sans, Regular), role("code", look.Code, design.Mono, Regular)
	return s, l.diagnostics
}

// Font returns the font that best matches spec.
func (s *Set) Font(spec Spec) *Font {
	s.mu.RLock()
	f := s.fonts[spec]
	s.mu.RUnlock()
	if f != nil {
		return f
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fonts[spec] == nil {
		s.fonts[spec] = newFont(s.listChoices(spec))
		if s.UsesSystemFonts {
			s.fonts[spec].system = &systemFallback{
				set: s, spec: Spec{Weight: spec.Weight, Lang: cmp.Or(spec.Lang, s.Lang)},
			}
		}
	}
	return s.fonts[spec]
}

// Has reports whether a list of families names one that the book has.
func (s *Set) Has(families string) bool { return len(s.filterKnownFamilies(families)) > 0 }

func (s *Set) filterKnownFamilies(families string) (names []string) {
	for name := range strings.SplitSeq(strings.ToLower(families), ",") {
		name = strings.Trim(name, `"' `)
		if _, builtin := findBuiltin(name); builtin || len(s.customFamilies[name]) > 0 || s.findRole(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

func (s *Set) findRole(name string) *Family {
	for _, role := range []*Family{s.Body, s.Heading, s.Table, s.Code} {
		if role.name == name {
			return role
		}
	}
	return nil
}

// listChoices returns the faces to search, in order: the families of spec, the book's fallbacks, and the built-in
// families with the widest coverage.
func (s *Set) listChoices(spec Spec) (choices []faceChoice) {
	spec.Lang = cmp.Or(spec.Lang, s.Lang)
	if hasDotlessI(spec.Lang) {
		spec.Features = "-liga " + spec.Features
	}
	names := s.filterKnownFamilies(spec.Family)
	if len(names) == 0 {
		names = []string{s.Body.name}
	}
	var builtinFallbacks []design.Typeface
	for _, name := range names {
		role, requested := s.findRole(name), spec
		typeface, _ := findBuiltin(name)
		if role != nil {
			typeface, requested.Weight = role.builtin, max(cmp.Or(spec.Weight, Regular)+role.weightOffset, 1)
		}
		switch {
		case len(s.customFamilies[name]) > 0:
			choices, typeface = append(choices, s.customFamilies[name].selectFace(spec, true)), s.Body.builtin
		case role != nil && len(role.custom) > 0:
			// Headings request bold, but a font that the author chose for them already has the intended weight.
			choices = append(choices, role.custom.selectFace(requested, role != s.Heading))
		default:
			choices = append(choices, builtins[typeface].load().selectFace(requested, true))
		}
		builtinFallbacks = append(builtinFallbacks, typeface, builtins[typeface].fallback)
	}
	for _, fallback := range s.fallbacks {
		choices = append(choices, fallback.selectFace(spec, true))
	}
	for _, fallback := range builtinFallbacks {
		choices = append(choices, builtins[fallback].load().selectFace(spec, true))
	}
	// Symbols get no synthetic italic or bold.
	spec.Italic = false
	return append(choices, loadSymbolFamily().selectFace(spec, false), loadSymbolFamily()[:1].selectFace(spec, false))
}

// hasDotlessI reports whether lang distinguishes i from ı, which the fi ligature would obscure.
func hasDotlessI(lang string) bool {
	primary, _, _ := strings.Cut(strings.ToLower(lang), "-")
	return slices.Contains([]string{"az", "crh", "gag", "tr", "tt"}, primary)
}

type loader struct {
	// files are by name, so that a file named twice is embedded once.
	files       map[string][]*fontFile
	diagnostics diag.List
}

func (l *loader) loadFamily(spec design.Family) family {
	regular := l.loadMembers(Source{File: spec.Regular})
	if len(regular) == 1 {
		// This file is used for regular text, whatever style it declares.
		if regular[0].italic = false; regular[0].minWeight == regular[0].maxWeight {
			regular[0].minWeight, regular[0].maxWeight = Regular, Regular
		}
	}
	loadStyle := func(file *design.File, weight int, italic bool) family {
		members := l.loadMembers(Source{File: file})
		if len(members) == 0 {
			return nil
		}
		m := members.findNearest(weight, italic)
		if m.italic = italic; m.minWeight == m.maxWeight {
			m.minWeight, m.maxWeight = weight, weight
		} else if weight == Bold {
			m.minWeight = min(semibold, m.maxWeight)
		}
		return family{m}
	}
	others := slices.Concat(loadStyle(spec.Italic, Regular, true), loadStyle(spec.Bold, Bold, false),
		loadStyle(spec.BoldItalic, Bold, true))
	if len(regular) == 0 {
		return nil
	}
	return slices.Concat(regular, others)
}

func (l *loader) loadMembers(source Source) (members family) {
	if source.File == nil {
		return nil
	}
	files, ok := l.files[source.File.Name]
	if !ok {
		var err error
		if files, err = openFonts(source.File); err != nil {
			l.diagnostics.Errorf(source.File.Pos, "the font %s %v", source.File.Name, err)
		}
		l.files[source.File.Name] = files
	}
	for _, f := range files {
		m := newFamilyMember(f)
		if len(files) == 1 && source.Weight != [2]int{} {
			m.minWeight, m.maxWeight = source.Weight[0], max(source.Weight[0], source.Weight[1])
		}
		m.italic = m.italic || len(files) == 1 && source.Italic
		members = append(members, m)
	}
	return members
}
