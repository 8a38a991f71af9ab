package layout

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/design"
	"rulebook/internal/project/look"
	"rulebook/internal/typeset/frame"
)

// markdownGenerator writes a random chapter whose words are numbered in reading order: w1, w2 and so on, with n1, n2 in
// footnotes. The other words come from fillerWords.
type markdownGenerator struct {
	*rand.Rand
	wordCount, footnoteWordCount, headingCount, imageCount int
	footnotes                                              []string
	// linkTargetCount is the number of headings to which a link may refer.
	linkTargetCount int
}

var (
	numberedWordPattern = regexp.MustCompile(`\b[wn]\d+`)
	fillerWords         = strings.Fields("a of the registry countersigning requisition Ωμέγα 11–20 (and) so-called " +
		"in\u00adter\u00adnal AVATAR −30%")
)

func (w *markdownGenerator) generateWord() string {
	w.wordCount++
	return "w" + strconv.Itoa(w.wordCount)
}

func (w *markdownGenerator) generatePlainText(maxCount int) string {
	words := []string{w.generateWord()}
	for range w.IntN(maxCount) {
		if w.IntN(3) == 0 {
			words = append(words, w.generateWord())
		} else {
			words = append(words, fillerWords[w.IntN(len(fillerWords))])
		}
	}
	return strings.Join(words, " ")
}

func (w *markdownGenerator) generateInlines(phrases int) string {
	var parts []string
	for range 1 + w.IntN(phrases) {
		phrase := w.generatePlainText(8)
		switch w.IntN(40) {
		case 0, 1:
			phrase = "**" + phrase + "**"
		case 2:
			phrase = "`" + phrase + "`"
		case 3:
			phrase += " x<sup>2</sup><br>"
		case 4:
			phrase += fmt.Sprintf(" [Heading%d](#heading%[1]d)", 1+w.IntN(w.linkTargetCount))
		case 5:
			phrase += " " + w.generateFootnote()
		case 6:
			phrase = "<dfn title=\"Term" + strconv.Itoa(w.IntN(5)) + "\">" + phrase + "</dfn>"
		case 7:
			if w.IntN(6) == 0 {
				phrase += " " + strings.Repeat("long", 30)
			}
		}
		parts = append(parts, phrase)
	}
	return strings.Join(parts, " ")
}

func (w *markdownGenerator) generateFootnote() string {
	label := fmt.Sprintf("[^%d]", len(w.footnotes))
	text := label + ":"
	for range 1 + w.IntN(30) {
		w.footnoteWordCount++
		text += " n" + strconv.Itoa(w.footnoteWordCount)
	}
	w.footnotes = append(w.footnotes, text)
	return label
}

func (w *markdownGenerator) generateTable() string {
	columns, rows := 1+w.IntN(4), 1+w.IntN(8)
	if w.IntN(3) == 0 {
		columns = 5 + w.IntN(3)
	}
	if w.IntN(5) == 0 {
		rows = 30 + w.IntN(50)
	}
	var b strings.Builder
	if w.IntN(2) == 0 {
		b.WriteString("Table: " + w.generatePlainText(4) + "\n\n")
	}
	for r := range rows + 1 {
		for c := range columns {
			switch {
			case r > 0 && c == 1 && w.IntN(60) == 0:
				b.WriteString("| " + w.generateInlines(60) + " ")
			case r > 0 && c == 1:
				b.WriteString("| " + w.generateInlines(1) + " ")
			default:
				b.WriteString("| " + w.generateWord() + " ")
			}
		}
		b.WriteString("|\n")
		if r == 0 {
			b.WriteString(strings.Repeat("|---", columns) + "|\n")
		}
	}
	return b.String()
}

func indentLines(first, rest, text string) string {
	return first + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+rest) + "\n"
}

func (w *markdownGenerator) generateBlocks(count, depth int) string {
	var b strings.Builder
	for range count {
		switch choice := w.IntN(24); {
		case choice < 4 && depth == 0:
			w.headingCount++
			level := 2 + w.IntN(3)
			if w.IntN(10) == 0 {
				level = 1
			}
			fmt.Fprintf(&b, "%s Heading%d\n\n", strings.Repeat("#", level), w.headingCount)
			if w.IntN(3) == 0 {
				b.WriteString(w.generateTable())
			} else {
				b.WriteString(w.generateInlines(6) + "\n")
			}
		case choice == 4 && depth == 0:
			b.WriteString(w.generateTable())
		case choice == 5 && depth < 3:
			bullet := []string{"-   ", "1.  "}[w.IntN(2)]
			for range 1 + w.IntN(4) {
				b.WriteString(indentLines(bullet, "    ",
					w.generateInlines(2)+"\n\n"+w.generateBlocks(w.IntN(2), depth+1)))
			}
		case choice == 6 && depth < 2:
			b.WriteString(indentLines([]string{"> ", "> [!NOTE]\n> "}[w.IntN(2)], "> ",
				w.generateBlocks(1+w.IntN(4), depth+1)))
		case choice == 7:
			b.WriteString("```\n" + w.generatePlainText(30) + "\n\n    " + w.generatePlainText(5) + "\n```\n")
		case choice == 8 && depth == 0:
			b.WriteString([]string{"<!-- pagebreak -->\n", "<!-- columnbreak -->\n", "***\n",
				"![A map](tall.png \"Map\")\n"}[w.IntN(4)])
		default:
			b.WriteString(w.generateInlines(14) + "\n")
		}
		b.WriteString("\n")
	}
	return b.String()
}

func newRandomBook(t *testing.T, seed uint64) (*design.Book, *markdownGenerator) {
	return newRandomBookWith(t, seed, func(w *markdownGenerator) string { return w.generateBlocks(20+w.IntN(120), 0) })
}

func newRandomBookWith(
	t *testing.T, seed uint64, write func(*markdownGenerator) string,
) (*design.Book, *markdownGenerator) {
	w := &markdownGenerator{Rand: rand.New(rand.NewPCG(seed, 4)), linkTargetCount: 8}
	layout := doc.LayoutBook
	if seed%5 == 4 {
		layout = doc.LayoutScreen
	}
	text := write(w)
	book := newBook(t, layout, text+strings.Join(w.footnotes, "\n\n"))
	book.Look.Style = look.ListNames()[w.IntN(len(look.ListNames()))]
	book.Documents[0].Stamp = "12 figures · 3f9a-c2d1"
	p := getPrint(book)
	p.Columns, p.Justify, p.Mirror, p.FontSize = 1+w.IntN(3), w.IntN(2) == 0, w.IntN(2) == 0, 9+float64(w.IntN(3))
	p.Margins.Outer += float64(w.IntN(20))
	if layout == doc.LayoutBook && w.IntN(3) == 0 {
		p.Width, p.Height, p.Columns = 148*design.Millimeter, 210*design.Millimeter, min(p.Columns, 2)
	}
	if w.IntN(2) == 0 {
		p.Hyphenation = &design.File{Name: "patterns", Data: []byte("1ti\nr1s\nn1t\ne1q\ni1s\n")}
	}
	return book, w
}

// forEachSeed runs check for 1,000 seeds. With -short it runs a few, and extraSeeds, which once failed.
func forEachSeed(t *testing.T, check func(t *testing.T, seed uint64), extraSeeds ...uint64) {
	t.Parallel()
	count := uint64(1000)
	if testing.Short() {
		count = 10
	} else {
		extraSeeds = nil
	}
	for seed := range count {
		extraSeeds = append(extraSeeds, seed)
	}
	for _, seed := range extraSeeds {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			check(t, seed)
		})
	}
}

func TestRandomDocuments(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		book, w := newRandomBook(t, seed)
		r := layOutBook(t, book)
		r.checkAll(t)
		r.checkWords(t, w)
		r.checkFootnotes(t)
		r.checkWidows(t)
		for index, page := range r.Pages {
			if stamp := book.Documents[0].Stamp; !strings.Contains(r.getArtifactText(index), stamp) &&
				page.Label == "" {
				t.Fatalf("page %d has no edition mark: %s", index+1, r.getArtifactText(index))
			}
		}
	}, 132, 156, 223, 309, 492, 563)
}

// checkWords requires every word once and in reading order. It also requires the running text, with its headings and
// boxes, to be painted in that order. Only tables, captions and footnotes are placed apart from it.
func (r *layoutResult) checkWords(t *testing.T, w *markdownGenerator) {
	t.Helper()
	r.checkReadingOrder(t, w)
	previous := -1
	for _, run := range r.collectRuns(r.Root) {
		isApart := slices.ContainsFunc([]frame.Role{frame.RoleTable, frame.RoleNote, frame.RoleCaption},
			func(role frame.Role) bool {
				return r.findAncestor(run.Element, role) != nil
			})
		if isApart {
			continue
		}
		if run.order < previous {
			t.Fatalf("page %d: %q is painted before the text that it follows", run.page+1, run.getText())
		}
		previous = run.order
	}
}

func (r *layoutResult) checkReadingOrder(t *testing.T, w *markdownGenerator) {
	t.Helper()
	counts := map[byte]int{}
	for _, word := range numberedWordPattern.FindAllString(strings.ToLower(r.getText()), -1) {
		counts[word[0]]++
		if expected := word[:1] + strconv.Itoa(counts[word[0]]); word != expected {
			t.Fatalf("%s is read instead of %s", word, expected)
		}
	}
	if counts['w'] != w.wordCount || counts['n'] != w.footnoteWordCount {
		t.Fatalf("%d and %d words are placed, expected %d and %d", counts['w'], counts['n'], w.wordCount,
			w.footnoteWordCount)
	}
}

// checkFootnotes requires each footnote to start on the page of its reference.
func (r *layoutResult) checkFootnotes(t *testing.T) {
	t.Helper()
	referencePages := map[string]int{}
	for _, reference := range r.findElements(frame.RoleReference) {
		referencePages[joinRuns(r.collectRuns(reference))+"."] = r.collectRuns(reference)[0].page
	}
	for _, note := range r.findElements(frame.RoleNote) {
		if label := r.collectRuns(note)[0]; label.page != referencePages[label.getText()] {
			t.Fatalf("note %s is on page %d, and its reference on %d", label.getText(), label.page+1,
				referencePages[label.getText()]+1)
		}
	}
}

func (r *layoutResult) checkWidows(t *testing.T) {
	t.Helper()
	for _, paragraph := range r.findElements(frame.RoleParagraph) {
		runs := slices.DeleteFunc(r.collectRuns(paragraph), func(run textRun) bool { return run.getText() == "2" })
		if len(runs) > 1 && runs[0].Size > 2*runs[1].Size { // A drop capital stands on a later line.
			runs = runs[1:]
		}
		pieces := []int{1} // lines in each column
		for i := 1; i < len(runs); i++ {
			switch a, b := runs[i-1], runs[i]; {
			case b.page != a.page || b.Y < a.Y || b.X > a.X+a.Width()+1 && r.getColumnIndex(b) > r.getColumnIndex(a):
				pieces = append(pieces, 1)
			case b.Y > a.Y:
				pieces[len(pieces)-1]++
			}
		}
		if len(paragraph.Children) == 0 && len(pieces) > 1 && slices.Min(pieces) < 2 &&
			!strings.Contains(joinRuns(runs), "long") {
			t.Fatalf("page %d: %q is split into %v lines", runs[0].page+1, runs[0].getText(), pieces)
		}
	}
}

// placementRules style the classes of TestRandomPlacement.
const placementRules = `.fl { float: left; width: 35%; border: 1pt solid } .fr { float: right } .ft { float: top }
.fb { float: bottom; padding: 4pt; background: silver } .cl { clear: both } .cols { columns: 2 }
.ib { display: inline-block; width: 45% } .rel { position: relative } .margin-note { color: red }
`

// TestRandomPlacement mixes floats, margin notes, spreads, fills and column sets. These move boxes on purpose, so it
// checks the reading order and not the painting order.
func TestRandomPlacement(t *testing.T) {
	forEachSeed(t, func(t *testing.T, seed uint64) {
		book, w := newRandomBookWith(t, 5000+seed, func(w *markdownGenerator) (text string) {
			for range 3 + w.IntN(12) {
				text += w.generateBlocks(w.IntN(5), 0)
				if w.IntN(4) == 0 {
					text += "![Art](tall.png){fit=cover ." +
						[]string{"spread", "fill", "left", "ft", "fb"}[w.IntN(5)] + "}\n\n"
					continue
				}
				class := []string{"fl", "fr", "ft", "fb", "cl", "cols", "ib", "rel", "margin-note"}[w.IntN(9)]
				for range 1 + w.IntN(2) {
					content := w.generateBlocks
					if class == "margin-note" {
						content = func(int, int) string { return w.generatePlainText(4) + "\n" }
					}
					text += "::: " + class + "\n" + content(1+w.IntN(2), 1) + ":::\n\n"
				}
			}
			return text
		})
		r := layOutBook(t, applyStylesheet(t, book, placementRules))
		r.checkMargins(t)
		r.checkOverlaps(t)
		r.checkPageNumbers(t)
		r.checkReadingOrder(t, w)
		r.checkFootnotes(t)
	}, 129, 392, 849)
}

func FuzzDocument(f *testing.F) {
	for i, seed := range []string{
		"", "# A\n\n# B\n\n##\n", generateParagraphs(3) + generateTable(3, 40),
		"- - - - - - - - - - - - - - - - - - - - a\n-\n",
		"a[^1] [b](#c) <dfn title=\"x\"></dfn>\n\n[^1]: > c[^2]\n\n    | a |\n    |-|\n\n[^2]: d[^1]\n\n## c\n",
		"# A\n\n" + strings.Repeat("a\n\n", 50) + "## B\n\n### C\n\n" + generateTable(12, 12) +
			strings.Repeat("- > b\n\n## D\n\n", 20),
		"<table><tr><td rowspan=9>a<td colspan=9>b<tr></table>\n\n<!-- pagebreak -->\n\n***",
		"<!-- plot bars -->\n| a | b |\n|-|-|\n| 1 | 2 |\n\n![a](tall.png) ![b](https://example.org/b.png)\n\n" +
			"```go\n\tvar a\n\n```\nterm\n: 龍 🎲 שלום\n",
	} {
		f.Add(seed, uint8(i*37))
	}
	f.Fuzz(func(t *testing.T, text string, options uint8) {
		book := newBook(t, []doc.Layout{doc.LayoutBook, doc.LayoutScreen}[options&1], text)
		book.Look.Style = look.ListNames()[int(options/8)%len(look.ListNames())]
		p := getPrint(book)
		p.Justify, p.Columns = options&2 != 0, 1+int(options/32%3)
		layOutBook(t, book).checkMargins(t)
	})
}
