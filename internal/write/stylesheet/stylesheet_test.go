package stylesheet

import (
	"strings"
	"testing"

	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
)

func newLook(t *testing.T, text string) design.Look {
	t.Helper()
	l := design.DefaultLook()
	stylesheet, diagnostics := css.Parse("book.css", text)
	if l.CSS = stylesheet; len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return l
}

func TestEachFormatGetsItsOwnRules(t *testing.T) {
	l := newLook(
		t,
		".all { top: 0 } @media print { .paper { top: 0 } } @page { margin: 7in } @media screen { .lit { top: 0 } }"+
			"@layer site { .web { top: 0 } } @layer epub { .reader { top: 0 } }",
	)
	for expected, text := range map[string]string{".all .lit .web": BuildForSite(l, "").Text,
		".all .lit .reader": BuildForEPUB(l, "").Text} {
		for _, word := range strings.Fields(".all .paper 7in .lit .web .reader") {
			if strings.Contains(text, word) != strings.Contains(expected, word) {
				t.Errorf("the stylesheet should contain only %s; mismatch for %s", expected, word)
			}
		}
	}
}

func TestFixedColorsDisableDarkMode(t *testing.T) {
	for text, isLightOnly := range map[string]bool{
		"": false, ":root { --accent: teal } h2 { color: var(--accent); border: 1px solid red }": false,
		".a { color: light-dark(#000, #fff) }": false,
		".a { background: wheat }":             true, ":root { --ink: #321 }": true,
		".a { background: wheat } :root { color-scheme: light dark }": false,
	} {
		if actual := strings.Contains(BuildForSite(newLook(t, text), "").Text,
			"color-scheme: light;"); actual != isLightOnly {
			t.Errorf("%q disables dark mode: %v", text, actual)
		}
	}
}

func TestBuiltinLooksKeepDarkMode(t *testing.T) {
	for _, name := range look.ListNames() {
		for text, isLightOnly := range map[string]bool{"": false, ".a { background: wheat }": true} {
			l := newLook(t, text)
			if l.Style = name; strings.Contains(BuildForSite(l, "").Text, "color-scheme: light;") != isLightOnly {
				t.Errorf("%s with %q: expected light mode only: %v", name, text, isLightOnly)
			}
		}
	}
}

func TestEPUBAvoidsRecentCSS(t *testing.T) {
	text := BuildForEPUB(
		newLook(
			t,
			":root { --a: red } .b :is(h2, h3):not(.c, .d) > table { color: color-mix(in srgb, var(--a) 50%, "+
				"white); direction: rtl; break-inside: avoid }",
		),
		"",
	).Text
	expected := ".b h2:not(.c):not(.d) > .table-block table,.b h3:not(.c):not(.d) > .table-block table { color: " +
		"rgba(255, 128, 128, 1); break-inside: avoid; page-break-inside: avoid; }\n"
	if !strings.HasSuffix(text, expected) {
		t.Errorf("the stylesheet ends with %s", text[len(text)-len(expected):])
	}
}

func TestEPUBHasOnlyTagsInsideWhere(t *testing.T) {
	text := BuildForEPUB(newLook(t, ":where(.a) p:is(.b, #c) > :where(em, .d) { margin: 0 }"), "").Text
	expected := ".a p.b > :where(em),.a p.b > .d,.a p#c > :where(em),.a p#c > .d { margin: 0; }\n"
	if !strings.HasSuffix(text, expected) {
		t.Errorf("the stylesheet ends with %s", text[len(text)-len(expected):])
	}
}

func TestEPUBOmitsRelativeSelectors(t *testing.T) {
	text := BuildForEPUB(newLook(t, "@media screen { p:has(> .a) { top: 7px } } p:has(+ .a), .b { top: 8px }"), "").Text
	if strings.Contains(text, "7px") || !strings.HasSuffix(text, "\n.b { top: 8px; }\n") {
		t.Errorf("got %s", text[max(len(text)-100, 0):])
	}
}
