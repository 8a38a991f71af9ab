package markdown

import (
	"strings"
	"testing"

	"rulebook/internal/markdown/mdtest"
)

func TestLinksAfterUnmatchedBrackets(t *testing.T) {
	t.Parallel()
	for _, gap := range []string{" ", repeat(" word", 300) + " "} {
		unmatched := "[0, 1)" + gap + "[1, 2) "
		for text, expected := range map[string]string{
			unmatched + "[a *b*](u)":               unmatched + `<a href="u">a <em>b</em></a>`,
			unmatched + "[a]\n\n[a]: u":            unmatched + `<a href="u">a</a>`,
			unmatched + "[a](u)] [b](v)":           unmatched + `<a href="u">a</a>] <a href="v">b</a>`,
			"[a" + gap + "[b [c] d] e](u)":         `<a href="u">a` + gap + `[b [c] d] e</a>`,
			"[a" + gap + "[b [c](u) d](v) e](w) f": "[a" + gap + `[b <a href="u">c</a> d](v) e](w) f`,
		} {
			chapter, diagnostics := parseText(text + "\n")
			if actual := mdtest.FormatTree(chapter); actual != "<p>"+expected+"</p>\n" || len(diagnostics) > 0 {
				t.Errorf("%q: got %q and %v, expected %q", text, actual, diagnostics, expected)
			}
		}
	}
}

func TestLinksParseEquallyLateInAParagraph(t *testing.T) {
	t.Parallel()
	fragments := strings.Split("[|[|![|!|]|](u)|](u)|[r]|*|*|**|_|~~|`|a| |\"|--|<b>|</b>|www.a.org", "|")
	const opening = "<code>x</code> "
	for _, text := range mdtest.GenerateChapters(500, fragments) {
		early, _ := parseText("`x` y" + text + " z\n\n[r]: v\n")
		late, _ := parseText(repeat("`x` ", 100) + "y" + text + " z\n\n[r]: v\n")
		expected := strings.Replace(mdtest.FormatTree(early), opening, repeat(opening, 100), 1)
		if actual := mdtest.FormatTree(late); actual != expected {
			t.Fatalf("%q reads as\n%s\nexpected\n%s", text, actual, expected)
		}
	}
}
