package enricher

import (
	"strings"
	"testing"
)

type documentNames map[string]string

func (d documentNames) FindDocumentName(id string) string { return d[id] }
func (d documentNames) FindSpacedName(key string) string  { return d[key] }

// enrichToText returns the enriched text with each link as text→ID, followed by each warning after a "!".
func enrichToText(text string) (result string) {
	segments, warnings := Enrich(text, documentNames{"abcdefgh12345678": "Burning", "dimlight": "Dim Light"})
	for _, segment := range segments {
		if result += segment.Text; segment.DocumentID != "" && segment.Text != "" {
			result += "→" + segment.DocumentID
		}
	}
	return strings.Join(append([]string{result}, warnings...), " ! ")
}

func TestEnrichersBecomeText(t *testing.T) {
	for text, expected := range map[string]string{
		"Deals [[/r 1d6]], or [[2d6 * 10]].":                      "Deals 1d6, or 2d6 × 10.",
		"[[/gmroll 1d8[fire] + 2 # Flame]]":                       "1d8 + 2",
		"[[/r 1d8[fire]]] [[/r 1d100cs&gt;25]]{25 percent}":       "1d8 25 percent",
		"[[/r (@item.level + 2)d8]] [[ceil(@prof / 2)]]":          "(item level + 2)d8 ceil(prof / 2)",
		"@UUID[Compendium.g.fx.Item.abcdefgh12345678]{fire}":      "fire→abcdefgh12345678",
		"@UUID[.abcdefgh12345678#part]":                           "Burning→abcdefgh12345678",
		"@Compendium[g.fx.Off Guard]":                             "Off Guard→Off Guard",
		"[[2 + 1]]{[[/r 1d4]] darts}":                             "1d4 darts",
		"&amp;Reference[prone apply=false], &Reference[dimlight]": "Prone, Dim Light",
		"&Reference[condition=heavilyObscured]":                   "Heavily Obscured",
		"[[/save ability=con dc=@spell.dc format=long]]":          "Constitution saving throw",
		"[[/save str dex 15]]":                                    "DC 15 Strength or Dexterity",
		"[[/check ability=int skill=inv dc=20 format=long]]":      "DC 20 Intelligence (Investigation) check",
		"[[/damage 2d8 + 1 type=cold average format=long]]":       "2d8 + 1 cold damage",
		"@Check[reflex|dc:20|basic], @Damage[2d6[fire]]":          "DC 20 basic Reflex, 2d6 fire",
		"<p>a [[check 15 wis]]</p>":                               "<p>a DC 15 Wisdom</p>",
		"@Template[burst|distance:20]":                            "20-foot burst",
		"[[lookup @name lowercase]]{monster}, @Odd[a.b]{odd}":     "monster, odd",

		"a [[lookup @name lowercase]]": "a  ! [[lookup @name lowercase]] needs Foundry, so it is left out",
		"@Condition[Bleeding]":         `Bleeding ! @Condition[Bleeding] needs Foundry, so it is printed as "Bleeding"`,
		"[[/attack extended]]":         " ! [[/attack extended]] needs Foundry, so it is left out",
		"@UUID[Item.zyxwvuts12345678]": " ! @UUID[Item.zyxwvuts12345678] has no label, and its document is not in " +
			"the book's data, so it is left out",
		"@Embed[.abcdefgh12345678 inline]": "Burning→abcdefgh12345678 ! @Embed[.abcdefgh12345678 inline] cannot be " +
			`embedded, so it is printed as "Burning"`,
	} {
		if actual := enrichToText(text); actual != expected {
			t.Errorf("%s:\n     got %s\nexpected %s", text, actual, expected)
		}
	}
}

func TestOtherBracketsAreUnchanged(t *testing.T) {
	for _, text := range []string{
		"[[Combat]], [[1st level|d6 rules]], [[2024]], [[dfn]], [[dd6]]", "gm@example[1] and R&D[2]", "[[1, 2], [3]]",
		"[[/r 1d6", "@UUID[", "[[]]", "[[", "[[chapter 3]]",
	} {
		if actual := enrichToText(text); actual != text {
			t.Errorf("%s became %s", text, actual)
		}
	}
}

func FuzzEnrich(f *testing.F) {
	f.Add("@Embed[a.b c]{[[/r 1d6[x]]]} &amp;Reference[k=v] [[/save 1 a/b]] [[@a]]")
	f.Fuzz(func(t *testing.T, text string) {
		if !MayContain(text) && enrichToText(text) != text {
			t.Errorf("MayContain missed %q", text)
		}
	})
}
