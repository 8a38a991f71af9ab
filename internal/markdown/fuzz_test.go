package markdown

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"rulebook/internal/doc"
	"rulebook/internal/markdown/mdtest"
	"rulebook/internal/source"
)

func FuzzMarkdown(f *testing.F) {
	for _, archive := range readArchives(f) {
		for pair := range slices.Chunk(archive.Files, 2) {
			f.Add(string(pair[0].Data))
		}
	}
	f.Add("«1». a «*2*» `«3»`\n\n| «a|b» |\n|---|\n")
	f.Add("---\ntitle: 'a «1»'\n---\n> [a](b \"«2»\n> c\") ![d]\n\n- [d]: e\n  (f\n\t«3»)\n")
	f.Fuzz(checkInvariants)
}

func FuzzHTML(f *testing.F) {
	for _, file := range readArchives(f)["testdata/html.txtar"].Files {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, "<div>"+text) })
}

func TestInvariantsOnTheSpecification(t *testing.T) {
	t.Parallel()
	for _, example := range mdtest.ReadSpecExamples(t) {
		checkInvariants(t, example.Markdown)
	}
}

// checkInvariants parses text, and checks the invariants of package doc.
func checkInvariants(t *testing.T, text string) {
	file, _ := source.Decode("in.md", []byte(text))
	if file == nil {
		return
	}
	chapter, _ := Parse(expandActions(file.Text), Options{})
	checkChapter(t, file, chapter)
}

// checkChapter checks the invariants of package doc on chapter, which was parsed from file.
func checkChapter(t *testing.T, file *source.File, chapter *doc.Chapter) {
	text := file.Text
	if tree := mdtest.FormatTree(chapter); source.Unmask(tree) != tree {
		t.Errorf("%q leaves a mask in %q", text, tree)
	}
	lines := strings.Split(file.Text, "\n")
	for block := range chapter.AllBlocks() {
		if table, ok := block.(*doc.Table); ok &&
			(!coversGrid(table.Head, len(table.Columns)) || !coversGrid(table.Body, len(table.Columns))) {
			t.Errorf("%q gives cells that do not cover the grid once", text)
		}
		_, isCode := block.(*doc.CodeBlock)
		for inline := range doc.Inlines(slices.Concat(doc.TextRuns(block)...)) {
			n, ok := inline.(*doc.Text)
			if !ok {
				continue
			}
			if n.Value == "" || !isCode && strings.Contains(n.Value, "\n") {
				t.Errorf("%q gives the Text %q", text, n.Value)
			}
			if _, isImageBlock := block.(*doc.ImageBlock); n.Figure == nil && !isImageBlock &&
				n.Pos.File == file.Name && !strings.Contains(text, "$[") &&
				!hasDigitsAtTheirPositions(n, lines) {
				t.Errorf("%q: %q is not at %v", text, n.Value, n.Pos)
			}
		}
	}
}

func hasDigitsAtTheirPositions(text *doc.Text, lines []string) bool {
	line := []rune(lines[text.Pos.Line-1])[text.Pos.Col-1:]
	for i, r := range []rune(text.Value) {
		if unicode.IsDigit(r) && (i >= len(line) || line[i] != r && line[i] != '&') {
			return false
		}
	}
	return true
}

func coversGrid(rows []*doc.Row, columns int) bool {
	covered := map[[2]int]bool{}
	for top, row := range rows {
		for _, cell := range row.Cells {
			for y := top; y <= top+cell.ExtraRows; y++ {
				for x := cell.Column; x <= cell.Column+cell.ExtraColumns; x++ {
					if y >= len(rows) || x >= columns || covered[[2]int{y, x}] {
						return false
					}
					covered[[2]int{y, x}] = true
				}
			}
		}
	}
	return len(covered) == len(rows)*columns
}

func TestInvariantsOnRandomChapters(t *testing.T) {
	t.Parallel()
	fragments := slices.Concat(mdtest.MarkdownFragments, []string{"«1»", "«*|»", "«»"})
	for _, text := range slices.Concat(mdtest.GenerateChapters(3000, fragments), mdtest.GenerateChapters(3000,
		mdtest.HTMLFragments), mdtest.GenerateChapters(3000, slices.Concat(fragments, mdtest.HTMLFragments))) {
		checkInvariants(t, text)
	}
}
