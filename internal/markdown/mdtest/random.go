package mdtest

import (
	"math/rand/v2"
	"strings"
)

// Fragments of Markdown and of HTML, as input for GenerateChapters.
var (
	MarkdownFragments = []string{
		"a", "b1", "é", "語", " ", " ", "\t", "\n", "\n", "\n\n", "  \n", "*", "**", "_", "~~", "`", "\\", "|", "!", "[",
		"]", "(", ")",
		"](u)", "\"", "'", "-", ".", ":", "&amp;", "<", "# ", "> ", "- ", "1. ", "  ", "    ", ": ", "\n---\n",
		"\n===\n", "\n```\n",
		"\n|a|b|\n|-|-|\n", "Table: ", "[^n]", "\n[^n]: ", "> [!TIP]", "[x] ", " {#i}", "www.a.org",
		"\n<!-- form -->\n",
	}
	HTMLFragments = []string{
		"a", "1", " ", "\n", "\n\n", "*b*", "<table>", "</table>", "<tr>", "<td>", "<th colspan=2>", "<td rowspan=2>",
		"<thead>",
		"<caption>", "<b>", "</b>", "<br>", "<p>", "<ul>", "<ol>", "<li>", "</ul>", "<dl>", "<dt>", "<dd>", "<pre>",
		"</pre>", "<code>",
		"<h2>", "<a href=u>", "<dfn>", "<details>", "<summary>", "<img src=u alt=2>", "<figure>", "<figcaption>",
		"<x>", "</x>",
		"<!-- lint-ignore -->", "<!-- plot bars -->", "&#10;",
	}
)

// GenerateChapters returns n short chapters of fragments in random order, the same on every run.
func GenerateChapters(n int, fragments []string) []string {
	random := rand.New(rand.NewPCG(1, 2))
	chapters := make([]string, n)
	for i := range chapters {
		var b strings.Builder
		for range 1 + random.IntN(14) {
			b.WriteString(fragments[random.IntN(len(fragments))])
		}
		chapters[i] = b.String() + "\n"
	}
	return chapters
}
