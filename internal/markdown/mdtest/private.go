package mdtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// The words in the files that GeneratePrivateFiles returns.
const (
	// PrivateWord is only ever in a comment or a secret.
	PrivateWord = "xyzzy"
	// PublicWord ends each chapter, outside any comment or secret.
	PublicWord = "plugh"
)

// Each template has one @, for its content. Later lines of the content get the indent or quote markers before the @.
var (
	inlineContent = []string{
		"X", "**X** X", `[X](https://X.example/X "X")`, "`X`", "<dfn>X</dfn>", "![X](https://X.example/X.png)",
		"X^[X X]", "[[X]]", "==X==", "$X_1$", "https://X.example", `<b title="X">X</b>`, "[X]{#X}",
	}
	blockContent = []string{
		"X\n\nX", "#### X\n\nX", "- X\n- X", "| X |\n|---|\n| X |", "```\nX\n```", "> X", "X\n: X",
		"Table: X\n\n| a |\n|---|",
		"<table><tr><td>X</table>", "> [!tip] X\n> X", "    X", "X[^X]\n\n[^X]: X", "```statblock\nname: X\nhp: X\n```",
	}
	// commentContent would change the parse of what follows it, if it were parsed.
	commentContent = []string{"X\n- X\n", "` X", "\n```\nX", "X | X", "X\n\n# X\n\n    X\n", "](X)", "\"X", ":::\nX"}

	inlineSecrets = []string{
		"[@]{.secret}", "[@]{.gm}", `<span class="secret">@</span>`, "<span hidden>@</span>",
		"<span class=“secret”>@</span>", "[@]{secret=true}", `<span style="visibility: hidden">@</span>`,
	}
	blockSecrets = []string{
		"::: secret\n@\n:::", "::: gm\n@\n:::", "> [!secret] X\n> @", "> [!dm]-\n> @", "!!! secret \"X\"\n\n    @",
		"<div class=\"secret\">\n\n@\n\n</div>", "`````ad-secret\ntitle: X\n\n@\n`````", "### X {.secret}\n\n@",
		"::: keep\n### X {.secret}\n:::\n\n@", "Note[^n]\n\n::: secret\n[^n]: X\n\n@\n:::", "{.secret}\n> @",
		":::\u00a0secret\u00a0\n@\n:::", "a\n[//]: # (X (X) X)\n[comment]: <> X\n[_]: # \"X\nX\"\n\n::: gm\n@\n:::",
	}
	comments = []string{
		"<!-- @ -->", "<!--@-->", "%%@%%", "%% @ %%", "{% comment %}@{% endcomment %}", "{::comment}@{:/}", "{>>@<<}",
		"<!-- <!-- a --> @ -->", "<!— @ —>", "{/* @ */}",
	}

	inlineContexts = []string{
		"@", "a @ b", "## a @", "| a | b |\n|---|---|\n| c @ | d |", "[a @](https://a.example)", "a[^c]\n\n[^c]: b @",
		"![a @](https://a.example/a.png)", "Table: a @\n\n| b |\n|---|", "> [!note] a @\n> b", "a @\n: b", "**a @ b**",
		"- a @\n- b", "::: tip a @\nb\n:::", "```statblock\nname: a\nhp: |\n  3 @\n```", "a^[b c @]", "<dfn>a @</dfn>",
	}
	commentContexts = []string{
		`[a](https://a.example "b @")`, `![a](https://a.example/a.png "b @")`,
		`<img src="https://a.example" alt="a @">`,
		"<div>a @</div>", "[[other|a @]]", "$a_1 @b$", "::: {.tip title=\"a @\"}\nb\n:::", "<table><tr><td>a @</table>",
	}
	blockContexts = []string{
		"@", "@", "> @", "- a\n\n  @", "> [!note]\n> @", ":::: wide\n@\n::::", "a[^b]\n\n[^b]: c\n\n    @",
		"``````ad-note\n@\n``````", "<details>\n<summary>a</summary>\n\n@\n\n</details>", "!!! tip\n\n    @",
	}
)

// PrivateDialect is a kind of directory, and the ways in which a file there can copy another, named OTHER.
type PrivateDialect struct {
	Name     string
	Settings map[string]string
	// comments and copiers are the constructs that only this dialect has.
	comments, copiers []string
}

// PrivateDialects has one entry for each way of reading a directory.
var PrivateDialects = []PrivateDialect{
	{Name: "book", Settings: map[string]string{"book.toml": `title = "T"`}},
	{
		"vault", map[string]string{".obsidian/app.json": "{}"}, []string{"<% @ %>"},
		[]string{"![[OTHER]]", "![[OTHER#Top]]"},
	},
	{"jekyll", map[string]string{"_config.yml": "title: T"}, []string{
		"{% if false %}@{% endif %}", "{% unless true %}@{% else %}a{% endunless %}", "{% if site.gm %}@{% endif %}",
		"{% capture c %}@{% endcapture %}", "{% for a in site.b %}@{% endfor %}", "{% # X %}",
	}, []string{"{% include_relative OTHER.md %}"}},
	{"plain", nil, []string{"{{% comment %}}@{{% /comment %}}"}, []string{
		"{{#include OTHER.md}}", "{{#include OTHER.md:3:}}", `--8<-- "OTHER.md"`, "\\page",
	}},
}

// GeneratePrivateFiles returns a chapter, name.md, with PrivateWord in a random private construct at a random position.
// The construct may be in a second file, which the chapter embeds or includes.
func (d PrivateDialect) GeneratePrivateFiles(random *rand.Rand, name string) map[string]string {
	pick := func(lists ...[]string) string {
		choices := slices.Concat(lists...)
		return choices[random.IntN(len(choices))]
	}
	fill := func(template, content string) string {
		before, after, hasContent := strings.Cut(template, "@")
		prefix := before[strings.LastIndexByte(before, '\n')+1:]
		if !hasContent {
			return template
		} else if strings.Trim(prefix, " >") != "" {
			prefix = ""
		}
		return before + strings.ReplaceAll(content, "\n", "\n"+prefix) + after
	}
	frontMatter, text := "", ""
	switch random.IntN(5) {
	case 0:
		text = fill(pick(inlineContexts), fill(pick(inlineSecrets), pick(inlineContent)))
	case 1, 2:
		text = fill(pick(blockSecrets), pick(inlineContent, blockContent))
	case 3:
		comment := fill(pick(comments, d.comments), pick(inlineContent, blockContent, commentContent))
		text = fill(pick(inlineContexts, commentContexts), comment)
	default:
		frontMatter = "---\ntitle: 'a " + fill(pick(comments), "X") + "'\n---\n"
		text = fill(pick(comments, d.comments), pick(blockContent, commentContent))
	}
	text = frontMatter + pick([]string{"# Top\n\n", ""}) + fill(pick(blockContexts), text) + "\n"
	files := map[string]string{name + ".md": text}
	if len(d.copiers) > 0 && random.IntN(2) == 0 {
		files[name+"-other.md"] = text
		files[name+".md"] = strings.ReplaceAll(pick(d.copiers), "OTHER", name+"-other") + "\n"
	}
	for _, file := range slices.Collect(maps.Keys(files)) {
		files[file] = fmt.Sprintf("%s\n# %s\n", strings.ReplaceAll(files[file], "X", PrivateWord), PublicWord)
	}
	return files
}
