package css

import (
	"fmt"
	"strings"
	"testing"
)

func TestNestedRulesAreFlattened(t *testing.T) {
	sheet, diagnostics := Parse(
		"a.css",
		`/* c */ a, b { COLOR: red !important; & > i, u { --Own: 1px } @media print { margin: 0 } top: 0 }`,
	)
	expected := "a, b { color: red !important; }\na > i, a u, b > i, b u { --Own: 1px; }\n@media print {\na, b { " +
		"margin: 0; }\n }\na, b { top: 0; }\n"
	if actual := Format(sheet.Rules, ""); len(diagnostics) > 0 ||
		strings.ReplaceAll(actual, ", ", ",") != strings.ReplaceAll(expected, ", ", ",") {
		t.Errorf("got %s%s", actual, diagnostics)
	}
}

func TestSyntaxErrorsHavePositions(t *testing.T) {
	for text, expected := range map[string]string{
		"p {\n  color: red\n  margin: 0;\n}": "3:3: a ; is missing between this and margin",
		"p { color: red }\nh1 {":             "3:4: this { is never closed",
		"p { color: red }}":                  "2:17: this } closes nothing",
		"p { color red; }":                   `2:5: "color red" is not a property and its value`,
		"p { color: ; }":                     "2:5: color has no value",
		"p { color: rgb(1, 2 }":              "2:12: this rgb( is never closed",
		"p { content: \"é\n }":               "2:14: this quotation mark is never closed",
		"p { background: url(my map.png) }":  "2:17: this url( cannot be read",
		"/* p { }":                           "2:1: this comment is never closed",
		"// note\np { }":                     "2:1: CSS has no // comments",
		"color: red;":                        `2:1: "color: red" is in no rule`,
		"h1, { }":                            "2:1: this list of selectors has a comma too many",
		strings.Repeat("a{", 99):             "2:66: brackets are nested more than 32 deep",
	} {
		if _, diagnostics := Parse("a.css", "\r\n"+text); !diagnostics.HasErrors() ||
			!strings.HasPrefix(diagnostics.String(), "a.css:"+expected) {
			t.Errorf("%q gives %s, expected %s", text, diagnostics, expected)
		}
	}
}

func TestColors(t *testing.T) {
	for text, expected := range map[string]string{
		"#f80": "ff8800ff", "#11223344": "11223344", "Teal": "008080ff", "rgb(255 0 0 / 50%)": "ff000080",
		"rgba(0, 0, 255, .2)":  "0000ff33",
		"hsl(120deg 100% 25%)": "008000ff", "light-dark(red, blue)": "ff0000ff", "currentColor": "000000ff",
		"color-mix(in srgb, red 25%, white)": "ffbfbfff", "color-mix(in srgb, red 20%, transparent)": "ff000033",
		"#12345": "", "bleu": "", "rgb(1, 2)": "", "color-mix(in oklab, red, blue)": "",
	} {
		c, ok := ParseValues(text)[0].ParseColor(Black)
		if actual := fmt.Sprintf("%02x%02x%02x%02x", c.R, c.G, c.B, c.A); ok != (expected != "") ||
			ok && actual != expected {
			t.Errorf("%s is %s, %v", text, actual, ok)
		}
	}
}
