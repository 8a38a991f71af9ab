package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	stdtemplate "text/template"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
	"rulebook/internal/template/value"
)

type hitPoints int

func (hp hitPoints) Threshold() hitPoints     { return (hp + 1) / 2 }
func (hp hitPoints) IsMajor(b hitPoints) bool { return b >= hp.Threshold() }

type tenths int

func (t tenths) String() string { return fmt.Sprintf("%d.%d", t/10, t%10) }

type rank int

func (r rank) String() string { return []string{"Low", "High"}[r] }

type wound struct {
	Roll int
	Name string
	Next *wound
}

var testRules = map[string]any{
	"hitPoints": func(con, siz int) hitPoints { return hitPoints((con + siz + 1) / 2) },
	"wounds":    func() []wound { return []wound{{1, "Winded", nil}, {2, "Cut | *deep*", nil}} },
	"costs":     func() map[string]int { return map[string]int{"b": 2, "a": 1} },
	"none":      func() []int { return nil },
	"steps":     func() int { return 3 },
	"reaction":  func() tenths { return 176 },
	"high":      func() rank { return 1 },
	"roll":      func(w wound) int { return w.Roll },
	"total":     func(ns []int) int { return len(ns) },
	"nothing":   func() any { return nil },
	"explode":   func(i int) int { return []int{}[i] },
	"refuse":    func() (int, error) { return 0, errors.New("the office is closed") },
	"doubler":   func() func(int) int { return func(n int) int { return 2 * n } },
}

func expandText(tb testing.TB, text string, shared ...string) (*source.Expanded, diag.List) {
	tb.Helper()
	var files []*source.File
	for i, t := range shared {
		files = append(files, &source.File{Name: fmt.Sprintf("t%d.tmpl", i), Text: t})
	}
	lib, diagnostics := NewLibrary(&rule.Set{Values: testRules}, diag.Start("book.toml"), nil, files)
	if len(diagnostics) > 0 {
		return nil, diagnostics
	}
	lib.ReadSource = func(path string) (*source.File, error) {
		return &source.File{Name: path, Text: "package game\nfunc (a *Actor) ApplyDamage() {}"}, nil
	}
	return lib.Expand(&source.File{Name: "c.md", Text: text})
}

var standardTemplates = []string{
	``,
	`a {{- " b " -}} c{{/* 1 } “x” */}}`,
	`{{ hitPoints 11 14 }} {{ (hitPoints 11 14).Threshold }} {{ 14 | hitPoints 11 }}`,
	`{{ $hp := hitPoints 11 11 }}{{ $hp.IsMajor 6 }} {{ $hp.IsMajor 5 }}`,
	`{{ range $i, $w := wounds }}{{ $i }}={{ $w.Name }}/{{ .Roll }};{{ end }}`,
	`{{ range $k, $v := costs }}{{ $k }}{{ $v }}{{ end }} {{ costs.a }} {{ index costs "b" }}`,
	`{{ range none }}x{{ else }}empty{{ end }}{{ range 3 }}{{ . }}{{ end }}`,
	`{{ range 6 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ if gt . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}`,
	`{{ range 2 }}{{ range none }}{{ else }}{{ continue }}{{ end }}x{{ end }}`,
	`{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x }}{{ end }}{{ $x }}{{ with 5 }}{{ $x = . }}{{ end }}{{ $x }}`,
	`{{ $w := 0 }}{{ range $w = wounds }}{{ end }}{{ $w.Roll }}`,
	`{{ if none }}a{{ else if 0 }}b{{ else }}c{{ end }}{{ with none }}d{{ else with steps }}{{ . }}{{ end }}`,
	`{{ and 0 (explode 1) }} {{ or "" "x" (explode 1) }} {{ not none }} {{ 1 | and 2 }} {{ 0 | or "" }}`,
	`{{ define "t" }}[{{ . }}{{ $ }}]{{ end }}{{ template "t" 4 }}{{ block "u" "v" }}{{ . }}{{ end }}`,
	`{{ len wounds }} {{ (index wounds 1).Roll }} {{ len (slice wounds 1) }} {{ slice "abcd" 1 3 }}`,
	`{{ print 1 2 "a" 3 }} {{ printf "%03d|%5s|%v|%q|%x" 7 "ab" high "q" 255 }} {{ printf "%.1f" 2.25 }}`,
	`{{ eq steps 1 2 3 }} {{ ne "a" "b" }} {{ lt 1.5 2.5 }} {{ ge "b" "a" }} {{ eq high high }} {{ 'a' }} {{ 0x10 ` +
		`}} {{ 07 }}`,
	`{{ with (index wounds 0).Next }}x{{ else }}y{{ end }} {{ call doubler 4 }} {{ reaction }} {{ "}}" }}`,
}

func TestAgreesWithTextTemplate(t *testing.T) {
	for _, text := range standardTemplates {
		var expected strings.Builder
		if err := stdtemplate.Must(stdtemplate.New("").Funcs(testRules).Parse(text)).Execute(&expected,
			nil); err != nil {
			t.Fatal(err)
		}
		actual, diagnostics := expandText(t, text)
		if len(diagnostics) > 0 {
			t.Errorf("%s: %v", text, diagnostics)
		} else if source.Unmask(actual.Markdown) != expected.String() {
			t.Errorf("%s\n got %q\nwant %q", text, source.Unmask(actual.Markdown), expected.String())
		}
	}
}

func listFigures(e *source.Expanded) (found []string) {
	names := map[doc.Origin]string{
		doc.Typed: "typed", doc.Literal: "literal", doc.Given: "given", doc.Computed: "computed",
	}
	for i, span := range e.Spans {
		end := len(e.Markdown)
		if i+1 < len(e.Spans) {
			end = e.Spans[i+1].Start
		}
		if span.Figure.IsNumber() {
			found = append(found, fmt.Sprintf("%s %s: %s", names[span.Figure.Origin],
				source.Unmask(e.Markdown[span.Start:end]), span.Figure.Call))
		}
	}
	return found
}

func TestOrigins(t *testing.T) {
	for text, expected := range map[string][]string{
		`{{ hitPoints 11 14 }}`: {"computed 13: hitPoints 11 14"},
		// Equal values keep their own origins.
		`{{ $a := steps }}{{ $b := 3 }}{{ $c := given 3 }}{{ $a }}{{ $b }}{{ $c }}`: {
			"computed 3: steps", "typed 3: 3", "given 3: 3",
		},
		`{{ $hp := hitPoints (given 11) 11 }}{{ $hp.Threshold | signed }}`: {"computed +6: " +
			"(hitPoints 11 11).Threshold"},
		`{{ range wounds }}{{ .Roll }}{{ .Name }}{{ end }}`: {
			"computed 1: wounds[\"Winded\"].Roll", "computed 2: wounds[\"Cut | *deep*\"].Roll",
		},
		`{{ range $i, $w := wounds }}{{ inc $i }}{{ break }}{{ end }}`: {"computed 1: inc " +
			"wounds position"},
		`{{ with index wounds 1 }}{{ roll . }}{{ end }}`: {"computed 2: roll " +
			"wounds[\"Cut | *deep*\"]"},
		`{{ define "t" }}{{ .A }}{{ .B }}{{ end }}{{ template "t" dict "A" steps "B" 3 }}`: {"computed 3: steps",
			"typed 3: 3"},
		`{{ range list steps 4 }}{{ . }}{{ end }}`: {"computed 3: steps",
			"typed 4: 4"},
		`{{ range given (list steps 4) }}{{ . }}{{ end }}`: {"computed 3: steps",
			"given 4: 4"},
		`{{ range seq 1 1 }}{{ . }}{{ end }}{{ first (given (seq 2 3)) }}`: {
			"typed 1: (seq 1 1)[0]", "given 2: (seq 2 3)[0]",
		},
		`{{ signed -35 }}`:                     {"typed −35: -35"},
		`{{ fixed 1 reaction }}`:               {"computed 17.6: reaction"},
		`{{ words steps | capitalize }}`:       {"computed Three: steps"},
		`{{ words 1 }}`:                        {"typed one: 1"},
		`{{ add steps 5 }}`:                    {"typed 8: add steps 5"},
		`{{ add steps (literal 5) }}`:          {"computed 8: add steps 5"},
		`{{ add steps steps }}`:                {"computed 6: add steps steps"},
		`{{ add reaction steps }}`:             {"computed 20.6: add reaction steps"},
		`{{ literal steps }}{{ given steps }}`: {"computed 3: steps", "computed 3: steps"},
		`{{ or none 30 }}{{ or steps 30 }}`:    {"typed 30: 30", "computed 3: steps"},
		`{{ index (list 10 20 30 40) steps }}`: {"typed 40: 40"},
		`{{ printf "%02d m" steps }}`:          {`computed 03 m: printf "%02d m" steps`},
		`{{ printf "%d or 30" steps }}`:        {`typed 3 or 30: printf "%d or 30" steps`},
		`{{ print steps (literal "d6") }}`:     {`computed 3d6: print steps "d6"`},
		`{{ join "/" (list steps 4) }}`:        {"typed 3/4: list steps 4"},
		`{{ join "0" costs }}`:                 {`typed 102: join "0" costs`},
		`{{ series "and" costs }}`:             {"computed 1 and 2: costs"},
		`{{ len wounds }}{{ len "ab" }}`:       {"computed 2: len wounds", `typed 2: len "ab"`},
		`{{ (odds "2d6").AtLeast 12 }}`:        {`computed 2.8%: (odds "2d6").AtLeast 12`},
		`{{ high }} {{ plural steps "step" }}`: nil,
	} {
		actual, diagnostics := expandText(t, text)
		if len(diagnostics) > 0 {
			t.Errorf("%s: %v", text, diagnostics)
		} else if !slices.Equal(listFigures(actual), expected) {
			t.Errorf("%s\n got %q\nwant %q", text, listFigures(actual), expected)
		}
	}
}

func TestPositionsReferToTheSource(t *testing.T) {
	actual, diagnostics := expandText(t, "é {{ template \"t\" }}\nend",
		"\n{{ define \"t\" -}}\n  row {{ steps }}{{ end }}")
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	for text, expected := range map[string]string{
		"é": "c.md:1:1", "ow": "t0.tmpl:3:4", "3": "t0.tmpl:3:7", "nd": "c.md:2:2",
	} {
		if pos := actual.Pos(strings.Index(actual.Markdown, text)); pos.String() != expected {
			t.Errorf("%q is at %v, want %s", text, pos, expected)
		}
	}
}

func TestPrintedValuesAreMasked(t *testing.T) {
	actual, _ := expandText(t, "{{ (index wounds 1).Name }}{{ \"\\n# x\" }} {{ markdown \"*a*\" }}")
	before, ok := strings.CutSuffix(actual.Markdown, " *a*")
	if !ok || strings.ContainsAny(before, "|*#\n") || source.Unmask(before) != "Cut | *deep* # x" {
		t.Errorf("got %q", actual.Markdown)
	}
}

func TestArgumentsConvert(t *testing.T) {
	actual, diagnostics := expandText(t,
		`{{ roll (dict "roll" 4) }} {{ total (list 1 2.0) }} {{ eq high "High" }} {{ inc (dec high) }} {{ gt `+
			`reaction 18 }} {{ len "épée" }}`)
	if len(diagnostics) > 0 || actual.Markdown != "4 2 true High false 4" {
		t.Errorf("got %q, %v", actual.Markdown, diagnostics)
	}
}

func TestErrorMessages(t *testing.T) {
	for text, expected := range map[string]string{
		"a\n{{ hitPonts 1 2 }}": `c.md:2:4: there is no rule or function named ` +
			`"hitPonts"; did you mean "hitPoints"?`,
		`{{ if false }}{{ sined 1 }}{{ end }}`: `c.md:1:18: there is no rule or function named ` +
			`"sined"; did you mean "signed"?`,
		`{{ hitPoints 1 "two" }}`: `c.md:1:16: argument 2 of hitPoints: it must be ` +
			`an integer, not "two", which is text`,
		`{{ hitPoints 1 2.5 }}`: `c.md:1:16: argument 2 of hitPoints: it must be ` +
			`an integer, not 2.5, which is a number`,
		`{{ hitPoints 1 }}`: `c.md:1:4: hitPoints takes 2 arguments, but is ` +
			`given 1`,
		`{{ (hitPoints 1 1).IsMajor reaction }}`: `c.md:1:28: argument 1 of IsMajor: it must be ` +
			`an integer (hitPoints), not 17.6`,
		`{{ explode 2 }}`:      `c.md:1:4: explode panicked at expand_test.go:`,
		`{{ dec (dec high) }}`: `c.md:1:4: its String method panicked`,
		`{{ refuse }}`:         `c.md:1:4: refuse: the office is closed`,
		`{{ nothing }}`:        `c.md:1:4: nothing has no value to print`,
		`{{ costs.c }}`:        `c.md:1:4: costs is a record with no field "c"`,
		`{{ $w := first wounds }}{{ $w.Nam }}`: `c.md:1:28: wounds["Winded"] is a record ` +
			`(wound) with no field "Nam"; did you mean "Name"?`,
		`{{ (first wounds).Next.Roll }}`: `wounds["Winded"].Next is nothing here, so it ` +
			`has no field Roll`,
		`{{ wounds }}`: `c.md:1:4: a list cannot be printed whole`,
		`{{ index wounds 2 }}`: `c.md:1:4: wounds has 2 items, counted from 0, ` +
			`so none is at 2`,
		`{{ range high | print }}{{ end }}`: `is text, not a list`,
		`{{ template "wond" }}{{ define "wound" }}{{ end }}`: `c.md:1:13: there is no template named "wond"; ` +
			`did you mean "wound"?`,
		`{{ assert (gt 17 steps | not) "she is first" }}`: `c.md:1:4: “she is first” is not true under the ` +
			`rules: not (gt 17 3) is false`,
		`{{ assert "she is first" false }}`: `c.md:1:11: assert takes the condition first`,
		`{{ printf "%d" "a" }}`:             `does not fit`,
		`{{ range wounds }}{{ signed .Name }}{{ break }}{{ end }}`: `c.md:1:22: signed: it needs a number, not text ` +
			`("Winded") [wounds["Winded"].Name]`,
		`{{ div 1 0 }}`:                           `c.md:1:4: div: it cannot divide by zero`,
		`{{ 010 }}`:                               `c.md:1:4: write 010 without its leading zero`,
		`{{ $x = 1 }}`:                            `c.md:1:4: $x is not declared`,
		"x {{ signed “a” }}":                      `c.md:1:13: curly quotes cannot be used`,
		"{{ signed −3 }}":                         `c.md:1:11: a dash or true minus`,
		"a\n b {{ steps \n{{ steps }}":            `c.md:2:4: this {{ has no }}`,
		"{{ range wounds }}\n{{ if 1 }}{{ end }}": `c.md:1:1: this range has no {{ end }}`,
		"\n {{ end }}":                            `c.md:2:2: this {{ end }} has no if`,
		"{{ steps }} {{ signed $y }}":             `c.md:1:23: $y is not declared here`,

		`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`:           "past the limit of 100 deep",
		`{{ range 99999 }}{{ range 99999 }}{{ end }}{{ end }}`:                    "past the limit of 2000000 steps",
		`{{ range 99 }}{{ $o := odds "100d100" }}{{ end }}`:                       "past the limit of 2000000 steps",
		strings.Repeat("{{ $a := 1 }}", 1001):                                     "limit of 1000 variables",
		`{{ range 99999 }}` + strings.Repeat("x", 999) + `{{ end }}`:              "past the limit of 16 MB",
		`{{ $s := "ab" }}{{ range 40 }}{{ $s = print $s $s }}{{ end }}`:           "over the limit of 4 MB",
		`{{ $l := list 1 }}{{ range 40 }}{{ $l = list $l $l }}{{ end }}`:          "over the limit of 100000 items",
		`{{ seq 1 2000000000 }}`:                                                  "over the limit of 100000 items",
		strings.Repeat("{{ if 1 }}", 300) + strings.Repeat("{{ end }}", 300):      "nested past the limit of 200",
		"{{ " + strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300) + " }}": "nested past the limit of 200",
	} {
		if _, diagnostics := expandText(t, text); len(diagnostics) != 1 ||
			!strings.Contains(diagnostics[0].Error(), expected) {
			t.Errorf("%.80s\n got %v\nwant %s", text, diagnostics, expected)
		}
	}
}

func TestEachErrorIsReportedOnce(t *testing.T) {
	_, diagnostics := expandText(t,
		"{{ $a := refuse }}{{ $a }}{{ signed $a }}\n{{ range 3 }}{{ template \"t\" }}{{ end }}",
		`{{ define "t" }}{{ refuse }}{{ end }}`)
	const expected = "c.md:1:10: refuse: the office is closed\nt0.tmpl:1:20: refuse: the office is closed (in a " +
		"template called from c.md:2:14)\n"
	if diagnostics.String() != expected {
		t.Errorf("got %v", diagnostics)
	}
}

func TestNamesCannotCollide(t *testing.T) {
	if _, diagnostics := expandText(t, "", `{{ define "t" }}a{{ end }}`,
		`{{ define "t" }}b{{ end }}`); !strings.Contains(diagnostics.String(),
		`t1.tmpl:1:1: the template "t" is already defined at t0.tmpl:1:1`) {
		t.Errorf("got %v", diagnostics)
	}
	rules := &rule.Set{
		Values:      map[string]any{"signed": 1, "range": 2},
		Definitions: map[string]diag.Pos{"range": {File: "rules.mjs", Line: 4, Col: 2}},
	}
	_, diagnostics := NewLibrary(rules, diag.Start("book.toml"), nil, nil)
	if actual := diagnostics.String(); strings.Contains(actual, `"signed"`) ||
		!strings.Contains(actual, `rules.mjs:4:2: warning: the rule "range"`) {
		t.Errorf("got %v", diagnostics)
	}
}

func TestRuleShadowsBuiltinAndData(t *testing.T) {
	rules := &rule.Set{Values: map[string]any{"odds": 7, "max": 12, "data": 3, "or": func(a, b int) int {
		return a + b
	}}}
	lib, diagnostics := NewLibrary(rules, diag.Pos{}, value.Value{V: &value.Dict{}}.Unwrap().(rule.Record), nil)
	actual, additional := lib.Expand(&source.File{
		Name: "c.md", Text: "{{ odds }}, {{ max }}, {{ data }}, {{ or 1 1 }}, {{ min 4 5 }}",
	})
	if diagnostics.Add(additional...); len(diagnostics) > 0 || actual.Markdown != "7, 12, 3, 2, 4" {
		t.Errorf("got %q, %v", actual.Markdown, diagnostics)
	}
}

// FuzzExpand checks that expansion does not panic, that every diagnostic has a position, and that every span of copied
// text matches the source at its offset.
func FuzzExpand(f *testing.F) {
	for _, text := range standardTemplates {
		f.Add(text)
	}
	f.Add(`{{ span (min 1 2) (fixed 1 2 | len) }}{{ series "or" (reverse (seq 1 3)) }}{{ dict "a" 1 | given | len ` +
		`}}{{ ratio 1 3 }}{{ number 1e3 }}`)
	f.Fuzz(func(t *testing.T, text string) {
		actual, diagnostics := expandText(t, source.Clean(text))
		for _, diagnostic := range diagnostics {
			if diagnostic.Pos.Line < 1 || diagnostic.Pos.Col < 1 || strings.Contains(diagnostic.Message, "panicked") &&
				!strings.Contains(diagnostic.Message, "expand_test.go") {
				t.Errorf("fault: %v", diagnostic)
			}
		}
		for i := 0; actual != nil && i < len(actual.Spans); i++ {
			span, end := actual.Spans[i], len(actual.Markdown)
			if i+1 < len(actual.Spans) {
				end = actual.Spans[i+1].Start
			}
			if !span.Printed && !strings.HasPrefix(span.File.Text[span.Offset:], actual.Markdown[span.Start:end]) {
				t.Errorf("span %d is not from offset %d", i, span.Offset)
			}
		}
	})
}
