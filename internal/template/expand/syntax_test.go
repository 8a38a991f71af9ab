package expand

import (
	"strings"
	"testing"
)

func TestSyntaxErrorsSuggestAFix(t *testing.T) {
	for _, c := range [][2]string{
		{`{{ steps + 1 }}`, `10: templates have no + sign; write add A B`},
		{`{{ steps+1 }}`, `9: templates have no + sign; write add A B`},
		{`{{- steps - 1 -}}`, `11: templates have no - sign; write sub A B`},
		{`{{ signed -1 -}} {{ steps * 2 }}`, `27: templates have no * sign; write mul A B`},
		{`{{ print "a+b" (steps / 2) }}`, `23: templates have no / sign; write div A B`},
		{
			`{{ range $i, $w := wounds }}{{ if $i >= 1 }}{{ end }}{{ end }}`,
			`38: templates have no >= sign; write ge A B`,
		},
		{`{{ if high == "High" }}{{ end }}`, `12: templates have no == sign; write eq A B`},
		{`{{ if none || steps }}{{ end }}`, `12: templates have no || sign; write or A B`},
		{`{{ if !none }}{{ end }}`, `7: templates have no ! sign; write not A`},
		{`{{ signed (steps) hitPoints(1, 2) }}`, `28: parentheses go around a whole call`},
		{`{{ given 1,000 }}`, `11: commas are not used here`},
		{`{{ wounds[0].Name }}`, `10: an item is chosen with index`},
		{`{{ wounds.0.Name }}`, `10: an item is chosen with index`},
		{`{{ costs.long-sword }}`, `14: a name cannot hold a hyphen`},
		{`{{ odds 2d6 }}`, `9: dice are text, so they need quotes: "2d6"`},
		{`{{ odds '2d6' }}`, `1: text goes in double quotes`},
		{`{{ odds "2d6".Mean }}`, `1: to take a field of a call, put the call in parentheses`},
		{`{{ hp := 3 }}`, `4: a variable's name starts with a dollar sign: $hp`},
		{`{{ d100 08 }}`, `9: write 08 without its leading zero`},
		{`{{#each wounds}}{{/each}}`, `3: an action cannot start with #`},
		{`{{-steps}}`, `3: put a space after {{-`},
		{`{{ /* why */ }}`, `1: a comment must touch its braces`},
		{`{{ }}`, `1: this action is empty`},
		{`{{ if }}{{ end }}`, `1: if needs a value after it`},
		{`{{ steps }}{{ else }}`, `15: this {{ else }} belongs to no if`},
		{`{{ signed (steps }}`, `1: a ( in this action has no )`},
		{`{{ signed steps) }}`, `1: a ) in this action has no (`},
		{`{{ upper "a, b }}`, `1: a quote in this action is never closed`},
		{`{{ template wound }}`, `13: template needs a name in quotes`},
		{`{{ if 1 }}{{ define "a" }}{{ end }}{{ end }}`, `14: a define cannot stand inside`},
		{`{{ define "a" }}x{{ end }}{{ define "a" }}y{{ end }}`, `44: the template "a" is defined twice`},
		{`{{ steps | 3 }}`, `1: a | must be followed by a function`},
		{`{{ if 1 }}{{ elif 2 }}{{ end }}`, `14: there is no rule or function named "elif"; write else if`},
		{`{{ .steps }}`, `4: steps is a rule, so write it without the dot`},
		{`{{ .Name }}`, `4: nothing here has the field Name`},
		{
			`{{ signed hitPoints 1 2 }}`,
			`11: hitPoints takes 2 arguments, but is given 0; a nested call needs parentheses: (hitPoints …)`,
		},
		{`{{ signed "1-4" }}`, `4: signed: it needs a number`},
	} {
		if _, diagnostics := expandText(t, "Text.\n"+c[0]); len(diagnostics) != 1 ||
			!strings.HasPrefix(diagnostics[0].Error(), "c.md:2:"+c[1]) {
			t.Errorf("%s\n got %v\nwant %s", c[0], diagnostics, c[1])
		}
	}
}

func TestShortNamesGetNoSuggestion(t *testing.T) {
	if _, diagnostics := expandText(t, "{{ x }} {{ STR }}"); len(diagnostics) != 2 ||
		strings.Contains(diagnostics.String(), `"gt"`) || strings.Contains(diagnostics.String(), `"eq"`) {
		t.Errorf("got %v", diagnostics)
	}
}
