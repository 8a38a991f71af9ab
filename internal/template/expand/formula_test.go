package expand

import (
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/rule"
)

func TestFormulaIsProved(t *testing.T) {
	t.Parallel()
	for template, expected := range map[string]string{
		`{{ formula "(CON + SIZ) / 2, rounded up" hitPoints "CON 3..18" "SIZ 3..18" }}`: "(CON + SIZ) ÷ 2, rounded up",
		`{{ formula "n * steps + costs.b" (add (mul .n steps) 2) "n -3..3" }}`:          "n × 3 + 2",
		`{{ $k := steps }}{{ formula "n / $k" (div .n steps) "n 1..9" }}`:               "n ÷ 3",
		`{{ formula "blow >= ceil(11 / 2)" (hitPoints 11 11).IsMajor "blow 0..12" }}`:   "blow ≥ ceil(11 ÷ 2)",
		`{{ formula "6 / n" (div 6 .n) "n 0..3" }}`:                                     "6 ÷ n",
		`{{ $f := formula "176 / 10" reaction }}{{ if true }}{{ $f | upper }}{{ end }}`: "176 ÷ 10",
	} {
		expanded, diagnostics := expandText(t, template)
		if len(diagnostics) > 0 || source.Unmask(expanded.Markdown) != expected {
			t.Errorf("%s: got %v, %v; expected %s", template, expanded, diagnostics, expected)
		} else if prefix := expanded.Uses.Marks; len(prefix) != 1 || prefix[0].Table.Formula.String() != expected {
			t.Errorf("%s: got the marks %v", template, prefix)
		}
	}
}

func TestFormulaErrors(t *testing.T) {
	t.Parallel()
	for template, expected := range map[string]string{
		`{{ formula "floor((a + b) / 2)" hitPoints "a 3..4" "b 3..4" }}`: "c.md:1:12: the formula “floor((a + b) ÷ " +
			"2)” " +
			"does not equal hitPoints: for a 3, b 4, the formula gives 3 and the rule gives 4 (2 of 4 results differ)",
		`{{ formula "n * 0.333333" (div .n steps) "n 1..2" }}`: "the formula gives 0.333333 and the rule gives " +
			"0.333333333333",
		`{{ formula "6" (div 6 .n) "n 0..1" }}`:              "for n 0, the formula gives 6 and the rule fails (div:",
		`{{ formula "1" (gt .n 0) "n 1..2" }}`:               "the formula gives 1 and the rule gives true",
		`{{ formula "CON + SIZE" add "CON 1|2" "SIZ 1|2" }}`: `"SIZE" is neither an input nor a constant`,
		`{{ formula "wounds" steps }}`:                       "the constant wounds:",
		`{{ formula "w" roll "w" wounds }}`:                  `input "w" of the formula:`,
		`{{ formula steps steps }}`:                          "formula takes text first",
		`{{ formula "1" }}`:                                  "formula needs a rule",
	} {
		_, diagnostics := expandText(t, template)
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Error(), expected) {
			t.Errorf("%s: got %v, expected %s", template, diagnostics, expected)
		} else if isMismatch := strings.Contains(expected, "gives"); isMismatch != (diagnostics[0].Code == CodeAssert) {
			t.Errorf("%s: got the code %q", template, diagnostics[0].Code)
		}
	}
}

func expandWithSideFile(sideText, chapterText string) (*source.Expanded, diag.List) {
	files := []*source.File{{Name: "c" + SideFileSuffix, Text: sideText}}
	library, diagnostics := NewLibrary(&rule.Set{Values: testRules}, diag.Pos{}, nil, files)
	if library == nil {
		return nil, diagnostics
	}
	return library.Expand(&source.File{Name: "c.md", Text: chapterText})
}

func TestSideFileSharesVariablesAndMarks(t *testing.T) {
	t.Parallel()
	expanded, diagnostics := expandWithSideFile("{{ $n := steps }}\n{{ explains \"#walk\" steps }}\n", "\nA {{ $n }} b")
	if len(diagnostics) > 0 || expanded.Markdown != "\nA 3 b" {
		t.Fatalf("got %v, %v", expanded, diagnostics)
	}
	if prefix := expanded.Uses.Marks; len(prefix) != 1 || prefix[0].ID != "walk" {
		t.Errorf("got the marks %v", prefix)
	}
	if number, letter := expanded.Pos(3).String(), expanded.Pos(5).String(); number != "c.md:2:3" ||
		letter != "c.md:2:12" {
		t.Errorf("got the positions %s and %s", number, letter)
	}
}

func TestSideFileErrors(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ sideText, chapterText, expected string }{
		{"\n  Notes", "", "c.marks.tmpl:2:3: a side file cannot print"},
		{"{{ steps }}", "", "c.marks.tmpl:1:1: a side file cannot print"},
		{"{{ explains steps }}", "", "c.marks.tmpl:1:13: a mark in a side file must name its sentence"},
		{`{{ explains "walk" steps }}`, "", `c.marks.tmpl:1:20: "walk" is neither a rule nor an id`},
		{"{{ $n := stepz }}", "{{ $n }}", `c.marks.tmpl:1:10: there is no rule or function named "stepz"`},
		{"{{ $n := 1 }}", "x {{ $m }}", "c.md:1:6: $m is not declared here"},
		{"{{ $n := 1 }}", `{{ define "t" }}{{ $m = 1 }}{{ end }}{{ template "t" }}`, "c.md:1:20: $m is not declared"},
	} {
		_, diagnostics := expandWithSideFile(test.sideText, test.chapterText)
		if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].Error(), test.expected) {
			t.Errorf("%s: got %v, expected %s", test.sideText, diagnostics, test.expected)
		}
	}
}
