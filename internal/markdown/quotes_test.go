package markdown_test

import (
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown"
	"rulebook/internal/source"
)

func TestQuoteTagUsesTheLocaleMarks(t *testing.T) {
	t.Parallel()
	for lang, expected := range map[string]string{"en": "“Halt”", "de": "„Halt“", "fr": "«\u00a0Halt\u00a0»"} {
		chapter, _ := markdown.Parse(source.NewVerbatim(&source.File{Text: "<q>Halt</q>\n"}),
			markdown.Options{Locale: locale.Locale{Lang: lang}})
		if actual := doc.Plain(doc.TextRuns(chapter.Blocks[0])[0]); actual != expected {
			t.Errorf("%s: got %q, expected %q", lang, actual, expected)
		}
	}
}
