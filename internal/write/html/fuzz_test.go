package html

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
)

// FuzzDiceAmongFigures cuts a paragraph at each |, and makes a figure of each
// piece that starts with #. However dice fall across the pieces, the spans
// must nest, lose no text, and keep every figure whole.
func FuzzDiceAmongFigures(f *testing.F) {
	for _, seed := range []string{
		"take |#3|d6 + |#4| HP", "#1d4 and 2d6", "1|#d4 days", "#roll 1d6| + 2", "#2d6|#+1|#+1d4", "d6|#d6|d6",
		"#2d6 or| 1d4<b>", "#2d6 x|",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsFunc(text, func(r rune) bool {
			return !unicode.IsPrint(r) || r == unicode.ReplacementChar
		}) {
			t.Skip("the parser lets no such character through")
		}
		paragraph := &doc.Paragraph{}
		var figures []string
		for piece := range strings.SplitSeq(text, "|") {
			value, isFigure := strings.CutPrefix(piece, "#")
			if value == "" {
				continue
			}
			inline := &doc.Text{Value: value}
			if isFigure {
				inline.Figure, figures = &doc.Figure{Origin: doc.Computed, Call: "rule"}, append(figures, value)
			}
			paragraph.Inlines = append(paragraph.Inlines, inline)
		}
		s := planSite(design.NewDefault(&doc.Book{Documents: []*doc.Document{{Chapters: []*doc.Chapter{{Slug: "a",
			Blocks: []doc.Block{paragraph}}}}}}))
		s.renderPage(s.pages[1])
		actualText, actualFigures := parseFigures(t, s.pages[1].body)
		if actualText != doc.Plain(paragraph.Inlines) || !slices.Equal(actualFigures, figures) {
			t.Errorf("read %q with figures %q from\n%s", actualText, actualFigures, s.pages[1].body)
		}
	})
}

// parseFigures returns the text of the first paragraph, and of each figure in it.
func parseFigures(t *testing.T, markup string) (text string, figures []string) {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(markup[strings.Index(markup, "<p>") : strings.Index(markup,
		"</p>")+len("</p>")]))
	var starts []int // The text offset of each open element, or -1 if it is not a figure.
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text, figures
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, markup)
		}
		switch token := token.(type) {
		case xml.CharData:
			text += string(token)
		case xml.StartElement:
			if starts = append(starts, -1); len(token.Attr) > 0 && token.Attr[0].Name.Local == "data-call" {
				starts[len(starts)-1] = len(text)
			}
		case xml.EndElement:
			if start := starts[len(starts)-1]; start >= 0 {
				figures = append(figures, text[start:])
			}
			starts = starts[:len(starts)-1]
		}
	}
}

func FuzzUserTheme(f *testing.F) {
	f.Add("p { color: rgb(1 2 3) } /* a */")
	f.Add("{{ if .Title }}<a href='{{ .Title }}'>{{ end }}")
	f.Add("const a = `${b}`; /*/")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.css", "a.js", "cover.html"} {
			_, diagnostics := loadTheme("theme", map[string][]byte{name: []byte(text)})
			for _, failureMode := range diagnostics {
				if !strings.HasPrefix(failureMode.Pos.File, "theme/") || failureMode.Pos.Line < 1 ||
					failureMode.Pos.Col < 1 {
					t.Errorf("%s: a failureMode has no place: %v", name, failureMode)
				}
			}
		}
	})
}
