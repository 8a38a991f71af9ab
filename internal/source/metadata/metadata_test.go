package metadata_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/source/metadata"
)

func formatNode(node *metadata.Node) string {
	var parts []string
	for _, child := range node.Children {
		parts = append(parts, strings.TrimPrefix(child.Key+":", ":")+formatNode(child))
	}
	return [...]string{"null", node.Text, fmt.Sprint(parts), "{" + strings.Join(parts, " ") + "}"}[node.Kind]
}

func TestFormatsParseToEqualTrees(t *testing.T) {
	const expected = "{é:1.10 title:Épée build:{render:false} cascade:[{tags:[a b]} {target:{path:/x}}]}"
	for _, markdown := range []string{
		"---\né: 1.10\ntitle: \"Épée\"\nbuild: {render: false}\ncascade:\n- tags: [a, b]\n- target: {path: /x}\n" +
			"---\nText",
		"+++\n'é' = 1.10\ntitle = \"Épée\"\nbuild = {render = false}\n" +
			"[[cascade]]\ntags = ['a', 'b']\n[[cascade]]\n[cascade.target]\npath = '/x'\n+++\nText",
		`{"é": 1.10, "title": "Épée", "build": {"render": false},
		"cascade": [{"tags": ["a", "b"]}, {"target": {"path": "\/x"}}]}` + "\nText",
	} {
		frontMatter, err := metadata.ParseFrontMatter(markdown)
		if err != nil {
			t.Fatal(err)
		}
		if actual := formatNode(frontMatter.Root); actual != expected || markdown[frontMatter.End:] != "Text" {
			t.Errorf("%s: got %s, ending at %d", frontMatter.Format, actual, frontMatter.End)
		}
		title := frontMatter.Root.Get("TITLE")
		if !strings.HasPrefix(markdown[title.Offset:], `"Épée"`) ||
			!strings.HasPrefix(strings.TrimPrefix(markdown[title.KeyOffset:], `"`), "title") {
			t.Errorf("%s: title has offsets %d and %d", frontMatter.Format, title.KeyOffset, title.Offset)
		}
	}
}

func TestDraftIsRecognizedInEverySyntax(t *testing.T) {
	for _, markdown := range []string{
		"---\ndraft: true\n---\n", "\n \n---\ndraft: true\n---\n", " ---\n\nDraft: Yes\n---\n",
		"\n+++\ndraft = true\n+++\n", "{\n\"draft\": true\n}\n", "---\ndraft:\n  true\n...\n",
		"---\ndraft: true\ndraft: false\n---\n", "---\nx: &x {private: true}\n<<: *x\n---\n",
		"---\n{title: A, draft: true}\n---\n", "---\npublished: 'false'\n---\n",
		"---\ndate created: today\nDraft: true # for now\n---\n",
	} {
		if frontMatter, err := metadata.ParseFrontMatter(markdown); err != nil || !frontMatter.IsDraft() {
			t.Errorf("%q: got %+v, %v", markdown, frontMatter, err)
		}
	}
	for _, markdown := range []string{
		"---\ndraft: no\n---\n", "---\ndraft:\n---\n", "---\npublished: 2020-01-02\n---\n",
		"---\nx:\n  draft: true\n---\n", "---\nx: &x {draft: true}\ndraft: false\n<<: *x\n---\n",
	} {
		if frontMatter, err := metadata.ParseFrontMatter(markdown); err != nil || frontMatter.IsDraft() {
			t.Errorf("%q: got %+v, %v", markdown, frontMatter, err)
		}
	}
}

func TestProseIsNotFrontMatter(t *testing.T) {
	for _, markdown := range []string{
		"\n---\nRange: far\n---\n", "---\n\nPrivate: a soldier\n\n---\n", "\n---\n---\n", "{{ hp }}\n", "{.wide}\n",
		"---\nRange: far\n",
	} {
		if frontMatter, err := metadata.ParseFrontMatter(markdown); frontMatter.End != 0 || err != nil {
			t.Errorf("%q: got %+v, %v", markdown, frontMatter, err)
		}
	}
}

func TestInvalidFrontMatterIsAnError(t *testing.T) {
	// The offset of the error is marked with a ^.
	for marked, expected := range map[string]string{
		"---\ntitle: A\n^b: c: d\n---\n":                     "this front matter is invalid YAML",
		"---\n^draft:true\n---\n":                            "with a space after the colon",
		"+++\ntitle = 'é'\ndraft = ^ture\n+++\n":             "this front matter is invalid TOML",
		"{\"title\": \"é\"\n^\"draft\": true}\n":             "this front matter is invalid JSON",
		"---\ndraft: ^ture\n---\n":                           "draft must be true or false",
		"---\nSecret: ^GM only\n---\n":                       "Secret must be true or false",
		"---\nprivate: ^[true]\n---\n":                       "private must be true or false",
		"---\npublished: ^flase\n---\n":                      "published must be true or false",
		"^---\ntitle: A\nsecret: true\n--\n\nText\n":         "never closed",
		"---\n^a: " + strings.Repeat("x", 1<<16) + "\n---\n": "over the limit of 64 KB",
	} {
		_, err := metadata.ParseFrontMatter(strings.Replace(marked, "^", "", 1))
		actual, _ := errors.AsType[*metadata.Error](err)
		if actual == nil || actual.Offset != strings.Index(marked, "^") || !strings.Contains(actual.Message, expected) {
			t.Errorf("%.60q: got %#v, expected %q", marked, actual, expected)
		}
	}
}

func TestMergeIsRecursive(t *testing.T) {
	base, _ := metadata.Parse("a: 1\nb: {c: 2, d: [3]}", metadata.YAML)
	override, _ := metadata.Parse("b.d = [4]\ne = 5", metadata.TOML)
	if actual := formatNode(metadata.Merge(base, override)); actual != "{a:1 b:{c:2 d:[4]} e:5}" {
		t.Errorf("got %s", actual)
	}
}

func FuzzParseFrontMatter(f *testing.F) {
	for _, seed := range []string{"---\na: &a [*a]\n<<: *a\n---\n", "+++\n[[a.b]]\nc = {d = [1]}\n+++\n",
		`{"a": [1, {`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		_, err := metadata.ParseFrontMatter(markdown)
		if actual, ok := errors.AsType[*metadata.Error](err); err != nil && (!ok || actual.Offset > len(markdown)) {
			t.Errorf("got %#v", err)
		}
	})
}
