package markdown

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/markdown/secret"
	"rulebook/internal/project"
	"rulebook/internal/testenv"
)

// formatPublic parses text as in.md in files, and returns all that is left of it in the players' edition.
func formatPublic(text string, files *project.BookDirectory) (string, diag.List) {
	result := parseInDirectory(text, files)
	chapter := result.Chapter
	result.Diagnostics.Add(secret.FindFailedMarks(chapter)...)
	secret.AddLabels(chapter, Options{}.Locale)
	if !secret.Redact(chapter) {
		return "", result.Diagnostics
	}
	public := chapter.Title + doc.Plain(chapter.TitleText) + "\n" + mdtest.FormatTree(chapter)
	for block := range chapter.AllBlocks() {
		if heading, ok := block.(*doc.Heading); ok {
			public += "#" + heading.ID
		}
	}
	return public, result.Diagnostics
}

func TestRandomPrivateTextIsNeverPublic(t *testing.T) {
	t.Parallel()
	const caseCount = 400
	for seed, dialect := range mdtest.PrivateDialects {
		random, directory := rand.New(rand.NewPCG(uint64(seed), 1)), t.TempDir()
		var cases []map[string]string
		for i := range caseCount {
			cases = append(cases, dialect.GeneratePrivateFiles(random, fmt.Sprint("c", i)))
			testenv.WriteFiles(t, directory, cases[i])
		}
		testenv.WriteFiles(t, directory, dialect.Settings)
		book, diagnostics := project.Load(directory)
		if diagnostics.HasErrors() {
			t.Fatal(diagnostics)
		}
		rejectedCount := 0
		for i, files := range cases {
			public, diagnostics := formatPublic(files[fmt.Sprint("c", i, ".md")], book.Files)
			if diagnostics.HasErrors() {
				rejectedCount++
			} else if strings.Contains(strings.ToLower(public), mdtest.PrivateWord) ||
				!strings.Contains(public, mdtest.PublicWord) {
				t.Errorf("%s: %q publishes\n%s", dialect.Name, files, public)
			}
		}
		if rejectedCount > caseCount/10 {
			t.Errorf("%s: %d of %d cases are errors, so they test too little", dialect.Name, rejectedCount, caseCount)
		}
	}
}

func TestUnclearPrivacyIsAnError(t *testing.T) {
	t.Parallel()
	files := loadDirectory(t, map[string]string{
		"part.txt": "::: secret\na\nxyzzy\n:::\n", "typo.txt": "---\ndraft: ture\n---\nxyzzy\n",
	})
	for text, expected := range map[string]string{
		"---\nsecert: true\n---\n":                         `2:1: the key "secert" hides nothing; if you mean "secret"`,
		"---\nis_draft: yes\n---\n":                        `if you mean "draft"`,
		"---\nprivat: true\n---\n":                         `if you mean "private"`,
		"---\npublsh: false\n---\n":                        `if you mean "publish"`,
		"---\ngm-only: true\n---\n":                        `if you mean "secret"`,
		"---\nsecret: GM only\n---\n":                      "secret must be true or false",
		"---\ntitle: A [b]{.secret}\n---\n":                "2:13: this secret mark is read as text",
		"---\nclass: sercet\n---\n":                        "the class sercet is not secret",
		`[a](b "[c]{.secret}")`:                            "this secret mark is read as text",
		"[a]｛.secret｝":                                     "this secret mark is read as text",
		";;; secret\na\n;;;":                               "this secret mark is read as text",
		"> [secret]\n> a":                                  "a callout needs an exclamation mark",
		"[a]{class=“b secret”}":                            "this secret mark is read as text",
		"a <span class=“b secret”>c</span>":                "this secret mark is read as text",
		`a <span class="secret>c</span>`:                   "this secret mark is read as text",
		`a < span class="secret">c</span>`:                 "this secret mark is read as text",
		"[a](.secret)":                                     "these parentheses make a link",
		"<p className=secret>a</p>":                        "the attribute classname is not class",
		"a <!- b ->":                                       "this <!- may start a comment or be text",
		"<! -- a -->":                                      "this <! - may start a comment or be text",
		"[a]{gm}":                                          "this secret mark is read as text",
		"[a]{.scret}":                                      "the class scret is not secret",
		"!!! secret \"A\"\nnot indented":                   "this secret is empty",
		"> [!gm]\n\nnot quoted":                            "this secret is empty",
		"a\n\n{.secret}":                                   "these attributes do nothing here",
		"a <!-- {.secret} --> b":                           "this comment needs a line of its own",
		"<gm>a</gm>":                                       "<gm> is not an HTML tag",
		"<span class=secret>a\n\nb</span>":                 "this <span> is not closed",
		"%%a%%\n---\ndraft: true\n---":                     "this front matter follows a comment",
		"HP 3%% hidden? %%":                                "this %% may start a comment or be text",
		"Roll %% or less.":                                 "this %% may start a comment or be text",
		"[a][r]\n\n::: secret\n[r]: /b\n:::":               "this link's definition is in a secret",
		"{{secret\n\n[v]: 1\n\n}}\n\n$[v]":                 "the variable v is assigned in a secret",
		"{{secret\na\n\\page\nb\n}}":                       "this <div> is not closed",
		"::: secret\n::: {=}\n:::\nxyzzy\n:::":             "this ::: closes nothing, so the secret above",
		"{{secret\n{{pen a\nb}}\nxyzzy\n}}":                "this line closes nothing, so the secret above",
		"<div hidden>\n\na\n\n</div>\n\nxyzzy\n\n</div>":   "this </div> closes nothing, so the secret above",
		"{{< secret >}} a":                                 "the shortcode secret has no matching tag",
		"{{#include part.txt:3}}":                          "this includes secret lines of part.txt",
		"{{#include typo.txt}}":                            "draft must be true or false",
		"---\ndraft: true\nText that follows no delimiter": "this front matter is never closed",
	} {
		if _, diagnostics := formatPublic(text+"\n", files); !diagnostics.HasErrors() ||
			!strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%q: got %q, expected the error %q", text, diagnostics, expected)
		}
	}
}

func TestSimilarPublicTextIsKept(t *testing.T) {
	t.Parallel()
	files := loadDirectory(t, nil)
	for _, text := range []string{
		"---\ncraft: true\nsecrets: [a, b]\ndrift: 3\nsecert: false\n---\nplugh", "Ask the {GM}. plugh",
		"[plugh]{.select}", "[//]: # (a)\nplugh", "[comment]: #\nplugh", "[a][comment]\n\n[comment]: #plugh",
		"\\<!- plugh",
		"Roll d%% twice %%a%% plugh", "`<!-- plugh -->`", "\\<!-- plugh", "<code>%%plugh%%</code>", "```\n%%plugh\n```",
		"::: keep\n## A {.secret}\n:::\n\na\n\n## plugh", "{% raw %}{% if false %}plugh{% endif %}{% endraw %}",
	} {
		if public, diagnostics := formatPublic(text+"\n", files); len(diagnostics) > 0 ||
			!strings.Contains(public, "plugh") {
			t.Errorf("%q: got %q and %q", text, public, diagnostics)
		}
	}
}
