package layout

import (
	"os"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
)

func loadJustifiedCorpus(tb testing.TB) *design.Book {
	book := loadBook(tb, testenv.RequireShared(tb, "corpus/srd52"))
	patterns, err := os.ReadFile(testenv.RequireFile(tb, patternFile))
	if err != nil {
		tb.Fatal(err)
	}
	getPrint(book).Justify, getPrint(book).Hyphenation = true, &design.File{Name: "hyph_en_US.dic", Data: patterns}
	return book
}

func runBenchmark(b *testing.B, book *design.Book) {
	b.ReportAllocs()
	for b.Loop() {
		if d, diagnostics := tryLayOut(book); d == nil {
			b.Fatal(diagnostics)
		}
	}
}

func BenchmarkCorpus(b *testing.B) { runBenchmark(b, loadJustifiedCorpus(b)) }

// BenchmarkExtremes lays out inputs that would reveal quadratic running time.
func BenchmarkExtremes(b *testing.B) {
	for _, shape := range []struct{ name, text string }{
		{"paragraph", strings.Repeat("keep the *copy* ", 80_000)},
		{"word", strings.Repeat("x", 300_000)},
		{"rows", generateTable(10_000, 4)},
		{"columns", generateTable(10, 1000)},
		{"cell", "| a | b |\n|-|-|\n| c | " + strings.Repeat("keep the copy ", 50_000) + "|\n"},
		{"wide-tables", strings.Repeat(generateTable(3, 12)+generateParagraphs(1), 2000)},
		{
			"holes", strings.Repeat(generateTable(15, 2)+generateParagraphs(2)+generateTable(15, 2)+generateTable(13,
				12)+generateParagraphs(3), 300),
		},
		{
			"noted-holes",
			strings.Join(formatSequence(generateTable(15,
				2)+generateParagraphs(2)+"a[^%[1]d]\n\n[^%[1]d]: "+generateParagraphs(1), 1000), ""),
		},
		{"headings", strings.Repeat("## Same\n\n", 10_000)},
		{"chapters", strings.Repeat("# Same\n\n", 10_000)},
		{"links", strings.Repeat("## Same\n\nSee <dfn>it</dfn> [here](#same-5000).\n\n", 10_000)},
		{"items", strings.Repeat("1. item\n", 30_000)},
		{"note", "a[^1]\n\n[^1]: " + strings.Repeat("keep the copy ", 50_000)},
	} {
		for _, layout := range []doc.Layout{doc.LayoutBook, doc.LayoutScreen} {
			b.Run(shape.name+"/"+string(layout), func(b *testing.B) { runBenchmark(b, newBook(b, layout, shape.text)) })
		}
	}
}
