package search

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/source"
)

func TestSections(t *testing.T) {
	tests := []struct {
		name, markdown string
		expected       []Section
	}{
		{"headings cut the text", "# Combat\n\nFight.\n\n## *Range*\n\nFar.", []Section{
			{"combat", "Combat", 1, "Fight.", nil, nil}, {"range", "Range", 2, "Far.", nil, nil},
		}},
		{"text before any heading", "---\ntitle: Notes\n---\nFirst.\n\n## Then", []Section{
			{"", "Notes", 0, "First.", nil, nil}, {"then", "Then", 2, "", nil, nil},
		}},
		{"lines stay apart", "# T\n\n- Speed 30\n- Slow.\n\n> Quoted",
			[]Section{{"t", "T", 1, "Speed 30 · Slow. Quoted", nil, nil}}},
		{"table cells", "# T\n\nTable: Wounds\n\n| d6 | Wound |\n|---|---|\n| 1 | Limp |", []Section{
			{"t", "T", 1, "Wounds · d6 Wound · 1 Limp", nil, nil},
		}},
		{"entries", "# T\n\n| Arm | Cost |\n|---|---|\n| Axe | Low |\n\nParry\n: It <dfn title=Block>blocks</dfn>.",
			[]Section{
				{"t", "T", 1, "Arm Cost · Axe Low · Parry · It blocks.", []string{"Axe", "Parry"}, []string{"Block"}},
			}},
		{"a form has no entries", "# T\n\n<!-- form -->\n| Skill | Score |\n|---|---|\n| Dodge | |",
			[]Section{{"t", "T", 1, "Skill Score · Dodge", nil, nil}}},
		{"a footnote goes with its first mark", "# A\n\nOne.[^n]\n\n# B\n\nTwo.[^n]\n\n[^n]: Aside.", []Section{
			{"a", "A", 1, "One. Aside.", nil, nil}, {"b", "B", 1, "Two.", nil, nil},
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			chapter, diagnostics := markdown.Parse(source.NewVerbatim(&source.File{Name: "a.md", Text: test.markdown}),
				markdown.Options{})
			if len(diagnostics) > 0 {
				t.Fatal(diagnostics)
			}
			actual := SplitSections(chapter, "", func(h *doc.Heading) string { return h.ID })
			if !reflect.DeepEqual(actual, test.expected) {
				t.Errorf("got  %+v\nexpected %+v", actual, test.expected)
			}
		})
	}
}

func TestScript(t *testing.T) {
	script := string(RenderScript([]Page{
		{URL: "a.html", Sections: []Section{{"a", "A", 1, "", nil, nil}, {"b", "B", 3, "", nil, nil},
			{"c", "C", 2, "", nil, nil},
			{"d", "D", 3, "", nil, nil}}},
		{URL: "b.html", Sections: []Section{{"e", `</script>"`, 2, "text", []string{"x", "y"}, []string{"z"}}}},
		{URL: "c.html", Document: "Screen"},
		{URL: "d.html", Document: "Guide", Sections: []Section{{"f", "Guide", 1, "", nil, nil}}},
		{URL: "e.html", Document: "Guide", Sections: []Section{{"g", "G", 1, "", nil, nil}}},
	}))
	var actual, expected any
	if err := json.Unmarshal([]byte(strings.TrimPrefix(script, "self.rulebookSearchIndex = ")), &actual); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`{"keywords": {"4": ["z"]},
		"pages": ["a.html", "b.html", "c.html", "d.html", "e.html"], "sections": [
		[0, "a", "A", -1, ""], [0, "b", "B", 0, ""], [0, "c", "C", 0, ""], [0, "d", "D", 2, ""],
		[1, "e", "</script>\"", -1, "text", "x", "y"],
		[2, "", "Screen", -1, ""], [3, "f", "Guide", -1, ""], [4, "g", "G", 6, ""]]}`), &expected); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("got  %v\nexpected %v", actual, expected)
	}
}
