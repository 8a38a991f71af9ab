package font

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansbold"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensed"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensedbold"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensedboldoblique"
	"codeberg.org/go-fonts/dejavu/dejavusanscondensedoblique"
	"codeberg.org/go-fonts/latin-modern/lmmono10italic"
	"codeberg.org/go-fonts/latin-modern/lmmono10regular"
	"codeberg.org/go-fonts/latin-modern/lmmonolt10bold"
	"codeberg.org/go-fonts/latin-modern/lmmonolt10boldoblique"
	"codeberg.org/go-fonts/latin-modern/lmroman10bold"
	"codeberg.org/go-fonts/latin-modern/lmroman10bolditalic"
	"codeberg.org/go-fonts/latin-modern/lmroman10italic"
	"codeberg.org/go-fonts/latin-modern/lmroman10regular"
	"codeberg.org/go-fonts/latin-modern/lmsans10bold"
	"codeberg.org/go-fonts/latin-modern/lmsans10boldoblique"
	"codeberg.org/go-fonts/latin-modern/lmsans10oblique"
	"codeberg.org/go-fonts/latin-modern/lmsans10regular"
	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonobolditalic"
	"codeberg.org/go-fonts/liberation/liberationmonoitalic"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifbolditalic"
	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"codeberg.org/go-fonts/stix/stix2textbold"
	"codeberg.org/go-fonts/stix/stix2textbolditalic"
	"codeberg.org/go-fonts/stix/stix2textitalic"
	"codeberg.org/go-fonts/stix/stix2textregular"

	"rulebook/internal/project/design"
)

type builtinFamily struct {
	// fallback is the family to search for a glyph that this one lacks.
	fallback design.Typeface
	load     func() family
}

// builtins are shared by every Set, so a preview that rebuilds shapes each word once.
var builtins = map[design.Typeface]builtinFamily{
	design.Serif: {design.Serif, newBundledFamily(
		liberationserifregular.TTF, liberationserifbold.TTF, liberationserifitalic.TTF, liberationserifbolditalic.TTF)},
	design.Sans: {design.Sans, newBundledFamily(
		liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF)},
	design.Mono: {design.Mono, newBundledFamily(
		liberationmonoregular.TTF, liberationmonobold.TTF, liberationmonoitalic.TTF, liberationmonobolditalic.TTF)},
	design.Condensed: {design.Condensed, newBundledFamily(
		dejavusanscondensed.TTF, dejavusanscondensedbold.TTF, dejavusanscondensedoblique.TTF,
		dejavusanscondensedboldoblique.TTF)},
	design.STIX: {design.Serif, newBundledFamily(
		stix2textregular.TTF, stix2textbold.TTF, stix2textitalic.TTF, stix2textbolditalic.TTF)},
	design.LatinModern: {design.Serif, newBundledFamily(
		lmroman10regular.TTF, lmroman10bold.TTF, lmroman10italic.TTF, lmroman10bolditalic.TTF)},
	design.LatinModernSans: {design.Sans, newBundledFamily(
		lmsans10regular.TTF, lmsans10bold.TTF, lmsans10oblique.TTF, lmsans10boldoblique.TTF)},
	design.LatinModernMono: {design.Mono, newBundledFamily(
		lmmono10regular.TTF, lmmonolt10bold.TTF, lmmono10italic.TTF, lmmonolt10boldoblique.TTF)},
}

// loadSymbolFamily returns the last built-in fallback. It has dice, card suits, stars, checkboxes, Replacement, Arabic
// and Hebrew.
var loadSymbolFamily = newBundledFamily(dejavusans.TTF, dejavusansbold.TTF)

// newBundledFamily returns a lazy loader for files, which are in the order regular, bold, italic and bold italic.
func newBundledFamily(files ...[]byte) func() family {
	return sync.OnceValue(func() (members family) {
		for i, data := range files {
			tables, _ := readTables(data, 0)
			f, weight := newFontFile("", data, 0, tables), []int{Regular, Bold}[i%2]
			f.original = data
			members = append(members, familyMember{fontFile: f, minWeight: weight, maxWeight: weight, italic: i >= 2})
		}
		return members
	})
}

// aliases are the other names of the built-in families, in lower case.
var aliases = map[string]design.Typeface{
	"sans-serif": design.Sans, "system-ui": design.Sans, "monospace": design.Mono,
	"liberation serif": design.Serif, "liberation sans": design.Sans, "liberation mono": design.Mono,
	"dejavu sans condensed": design.Condensed, "stix two": design.STIX, "stix two text": design.STIX,
	"latin modern": design.LatinModern, "latin modern roman": design.LatinModern,
	"latin modern sans": design.LatinModernSans, "latin modern mono": design.LatinModernMono,
}

func findBuiltin(name string) (design.Typeface, bool) {
	if _, ok := builtins[design.Typeface(name)]; ok {
		return design.Typeface(name), true
	}
	typeface, ok := aliases[name]
	return typeface, ok
}
