package fragment_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/source"
	"rulebook/internal/write/fragment"
)

func parse(text string) *doc.Chapter {
	chapter, _ := markdown.Parse(source.NewVerbatim(&source.File{Name: "in.md", Text: text}), markdown.Options{})
	return chapter
}

func TestOutputIsWellFormedXML(t *testing.T) {
	fragments := slices.Concat(mdtest.MarkdownFragments, mdtest.HTMLFragments,
		[]string{"&#1;", "\x0c", "\uffff", `![<"](<"> '<"')`, "```<\"\n"})
	for _, text := range mdtest.GenerateChapters(3000, fragments) {
		html := fragment.RenderChapter(parse(text),
			fragment.Hooks{Highlight: true, HeadingID: func(h *doc.Heading) string { return h.ID }})
		if err := xml.Unmarshal([]byte("<body>"+string(html)+"</body>"), new(struct{})); err != nil {
			t.Errorf("%q gave %q: %v", text, html, err)
		}
	}
}

func TestHooks(t *testing.T) {
	chapter := parse("###### H\n\n[here](a) [broken](b) ![own](c) ![web](https://example.org/d)[^n]\n\n| a |\n|---|\n" +
		"| b |\n\n```go\nvar\n```\n\n[^n]: N\n")
	for inline := range chapter.AllInlines() {
		if link, ok := inline.(*doc.Link); ok {
			link.Target, link.Broken = &doc.Target{}, link.URL == "b"
		} else if image, ok := inline.(*doc.Image); ok && image.URL == "c" {
			image.Asset = &doc.Asset{Path: "c.png", Width: 3, Height: 2}
		}
	}
	actual := string(fragment.RenderChapter(chapter, fragment.Hooks{
		TargetURL:   func(*doc.Target) string { return "é.html#x" },
		ImageSource: func(i *doc.Image) fragment.ImageSource { return fragment.ImageSource{URL: "../" + i.Asset.Path} },
		HeadingID:   func(*doc.Heading) string { return `"` },
		NotePrefix:  "one.",
		Highlight:   true,
	}))
	for _, expected := range []string{
		`<h6 id="&quot;">H</h6>`,
		`<a href="%C3%A9.html#x">here</a> broken <img src="../c.png" alt="own" width="3" height="2" />`,
		`<a class="remote-image" href="https://example.org/d">web</a>`,
		`href="#one.note.1"`, `<li id="one.note.1">`, `<tr><td>b</td>`, `<span class="hl-keyword">var</span>`,
	} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%s\nlacks %s", actual, expected)
		}
	}
}
