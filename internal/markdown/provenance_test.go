package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/source"
)

// expandActions treats each «value» in text as a template action that prints value.
func expandActions(text string) *source.Expanded {
	file, out := &source.File{Name: "in.md", Text: text}, &source.Expanded{}
	for rest := text; rest != ""; {
		before, action, found := strings.Cut(rest, "«")
		out.Spans = append(out.Spans, source.Span{Start: len(out.Markdown), File: file, Offset: len(text) - len(rest)})
		out.Markdown += before
		value, after, _ := strings.Cut(action, "»")
		if found {
			span := source.Span{
				Start: len(out.Markdown), File: file, Offset: len(text) - len(rest) + len(before), Printed: true,
			}
			span.Figure = &doc.Figure{Origin: doc.Computed, Call: value}
			out.Spans, out.Markdown = append(out.Spans, span), out.Markdown+source.Mask(value)
		}
		rest = after
	}
	return out
}

func collectTexts(chapter *doc.Chapter) (all []*doc.Text) {
	for inline := range chapter.AllInlines() {
		if text, ok := inline.(*doc.Text); ok {
			all = append(all, text)
		}
	}
	return all
}

func TestPrintedValueIsOneTextEverywhere(t *testing.T) {
	t.Parallel()
	const value = "*1|2* <b>_`3`_ [4](5) &amp; \\ -- ... www.a.org #"
	contexts := []string{
		"%s", "a%sb", "**%s**", "## %s", "## A %s {#id}", "- %s", "> [!NOTE] %s", "[%s](https://a.org)", "`%s`",
		"```\n%s\n```", "    %s",
		"| a |\n|---|\n| %s |", "| %s |\n|---|", "Table: %s\n\n| a |\n|---|", "![%s](a.png)", `![a](a.png "%s")`,
		"x[^a]\n\n[^a]: %s",
		"%s\n: b", "<table><tr><td>%s</table>", "<p>a\n%s</p>", `<img alt="%s" src=a>`, `<img title='%s' src=a>`,
		"<pre>%s</pre>",
		"<code>%s</code>", "<dfn>%s</dfn>", "> <div>\n> %s\n> </div>", "see www.a.org and %s",
	}
	for _, context := range contexts {
		text := fmt.Sprintf(context, "«"+value+"»") + "\n"
		chapter, diagnostics := Parse(expandActions(text), Options{})
		figures := slices.DeleteFunc(collectTexts(chapter), func(text *doc.Text) bool { return text.Figure == nil })
		expectedPos := (&source.File{Name: "in.md", Text: text}).Pos(strings.Index(text, "«"))
		if len(diagnostics) > 0 || len(figures) != 1 || figures[0].Value != value || figures[0].Pos != expectedPos {
			t.Errorf("%q: expected one figure at %v, got %d in %s%s", context, expectedPos, len(figures),
				mdtest.FormatTree(chapter), diagnostics)
		}
	}
}

func TestPrintedValues(t *testing.T) {
	t.Parallel()
	tests := []struct{ text, expected string }{
		{`«the GM's "rule"» and "«x»"`, `<p>the GM’s “rule” and “x”</p>`},
		{"`«it's»`", "<p><code>it's</code></p>"},
		{"-«-»-", "<p>---</p>"},
		{`[a](«https://a.org/x_(y)» "«t*»")`, `<p><a href="https://a.org/x_(y)" title="t*">a</a></p>`},
		{"https://a.org/«x-y»", `<p><a href="https://a.org/x-y">https://a.org/x-y</a></p>`},
		{`<dfn title="«a"b»">c</dfn>`, `<p><dfn title="a&quot;b">c</dfn></p>`},
		{"[a](«javascript:x»)", "<p>a</p>"},
		{"«13». That is all.", "<p>13. That is all.</p>"},
		{"You take\n«1». That is all.", "<p>You take\n1. That is all.</p>"},
		{"«1». a\n«2». b", "<ol>\n<li>a</li>\n<li>b</li>\n</ol>"},
		{"«     5» feet", "<p>5 feet</p>"},
		{"«5  »\nfeet", "<p>5\nfeet</p>"},
		{
			"«Table:» a\n\n| b |\n|---|",
			"<p>Table: a</p>\n<table>\n<thead>\n<tr><th scope=\"col\">b</th></tr>\n</thead>\n</table>",
		},
		{"```«c++»\n```", `<pre><code class="language-c++"></code></pre>`},
	}
	for _, test := range tests {
		chapter, _ := Parse(expandActions(test.text+"\n"), Options{})
		if actual := strings.TrimSpace(mdtest.FormatTree(chapter)); actual != test.expected {
			t.Errorf("%q: got %q, expected %q", test.text, actual, test.expected)
		}
	}
	chapter, _ := Parse(expandActions("---\ntitle: «a: b»\n---\n# H {#«x.y»}\n"), Options{})
	if id := chapter.FirstHeading().ID; chapter.Title != "a: b" || id != "x.y" {
		t.Errorf("title %q and id %q, expected them unmasked", chapter.Title, id)
	}
	if chapter, _ := Parse(expandActions("«1». a\n«1». b\n«1». c\n"),
		Options{}); chapter.Blocks[0].(*doc.List).Label(2) != "1" {
		t.Error("a list counts over the numbers that were printed")
	}
}

func TestTextIsSplitAtSourceGaps(t *testing.T) {
	t.Parallel()
	chapter, _ := Parse(expandActions("> é\\*1 &amp; 2--3 it's [4] «5»6\n>   7\n"), Options{})
	var actual []string
	for _, text := range collectTexts(chapter) {
		actual = append(actual, fmt.Sprintf("%d:%d %s", text.Pos.Line, text.Pos.Col, text.Value))
	}
	expected := []string{"1:3 é", "1:5 *1 &", "1:13  2–", "1:17 3 it’s [4] ", "1:28 5", "1:31 6", "2:5 7"}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestSuppressions(t *testing.T) {
	t.Parallel()
	tests := []struct{ text, expected string }{
		{"a\n\n<!-- lint-ignore -->\nb\nc\n\nd\n", "[{in.md 4 5 []}]"},
		{"a\nb <!-- lint-ignore average, roll-gap -->\n\nd\n", "[{in.md 1 2 [average roll-gap]}]"},
		{"<!-- lint-ignore -->\nTable: T\n\n| a |\n|---|\n| 1 |\n\nd\n", "[{in.md 2 6 []}]"},
		{"| a |\n|---|\n| 1 <!-- lint-ignore --> |\n| 2 |\n\nd\n", "[{in.md 1 4 []}]"},
		{"<!-- lint-ignore -->\n- a\n- b\n\nd\n", "[{in.md 2 3 []}]"},
		{"- a\n- b <!-- lint-ignore -->\n- c\n", "[{in.md 2 2 []}]"},
		{"> [!NOTE] T <!-- lint-ignore -->\n> a\n\nd\n", "[{in.md 1 2 []}]"},
		{"<!-- lint-ignore -->\n<table>\n<tr><td>1\n</table>\n\nd\n", "[{in.md 2 4 []}]"},
		{"<table>\n<tr><td>1 <!-- lint-ignore -->\n</table>\n\nd\n", "[{in.md 1 3 []}]"},
	}
	for _, test := range tests {
		if chapter, _ := parseText(test.text); fmt.Sprint(chapter.Suppressions) != test.expected {
			t.Errorf("%q: got %v, expected %s", test.text, chapter.Suppressions, test.expected)
		}
	}
}

func TestSuppressionCoversTemplateLines(t *testing.T) {
	t.Parallel()
	const comment, table = "<!-- lint-ignore -->\n", "| a |\n|---|\n"
	chapter, _ := Parse(&source.Expanded{Markdown: comment + table, Spans: []source.Span{
		{File: &source.File{Name: "in.md", Text: comment}},
		{Start: len(comment), File: &source.File{Name: "t.tmpl", Text: "\n\n" + table}, Offset: 2},
	}}, Options{})
	if actual, expected := fmt.Sprint(chapter.Suppressions), "[{t.tmpl 3 4 []}]"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}
