package layout

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/markdown/link"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/hyphen"
	"rulebook/internal/typeset/style"
)

const patternFile = "/usr/share/hyphen/hyph_en_US.dic"

// newBook makes a book of one document from chapters named 1.md, 2.md and so on.
func newBook(tb testing.TB, layout doc.Layout, chapters ...string) *design.Book {
	tb.Helper()
	paths := make([]string, len(chapters))
	for i := range paths {
		paths[i] = strconv.Itoa(i+1) + ".md"
	}
	return parseBook(tb, layout, "testdata", paths, chapters)
}

// loadBook creates a book from the Markdown file or directory at start.
func loadBook(tb testing.TB, start string) *design.Book {
	tb.Helper()
	dir := start
	if strings.HasSuffix(start, ".md") {
		dir = filepath.Dir(start)
	}
	var paths, chapters []string
	err := filepath.WalkDir(start, func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".md") {
			return err
		}
		data, err := os.ReadFile(file)
		paths, chapters = append(paths, filepath.ToSlash(file[len(dir)+1:])), append(chapters, string(data))
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return parseBook(tb, doc.LayoutBook, dir, paths, chapters)
}

func parseBook(tb testing.TB, layout doc.Layout, dir string, paths, chapters []string) *design.Book {
	tb.Helper()
	document := &doc.Document{Name: "rulebook", Title: "Title", Pos: diag.Start("book.toml"), Layout: layout}
	for i, text := range chapters {
		file, diagnostics := source.Decode(paths[i], []byte(text))
		if file == nil {
			tb.Skip(diagnostics)
		}
		chapter, _ := markdown.Parse(source.NewVerbatim(file), markdown.Options{})
		chapter.Path = paths[i]
		document.Chapters = append(document.Chapters, chapter)
	}
	book := design.NewDefault(&doc.Book{Title: "Title", Lang: "en", Documents: []*doc.Document{document}})
	root, err := source.OpenRoot(dir)
	if err != nil {
		tb.Fatal(err)
	}
	link.Resolve(book.Book, link.Files{Root: root, Dir: dir})
	return book
}

func getPrint(book *design.Book) *design.Print { return book.GetPrint(book.Documents[0]) }

func tryLayOut(book *design.Book) (*frame.Document, diag.List) {
	return BuildPages(book, book.Documents[0], loadResources(book))
}

func loadResources(book *design.Book) Resources {
	fonts, _ := style.LoadFonts(book.Look)
	fonts.Lang = book.Lang
	patterns, _ := hyphen.Load(getPrint(book).Hyphenation)
	return Resources{Fonts: fonts, Patterns: patterns}
}

// layoutResult is a laid-out document with indexes for assertions.
type layoutResult struct {
	*frame.Document
	book        *design.Book
	diagnostics diag.List
	// runs are in the order of the pages.
	runs          []textRun
	parents       map[*frame.Element]*frame.Element
	runsByElement map[*frame.Element][]textRun
}

// textRun is a frame.Text with its page index and painting order.
type textRun struct {
	frame.Text
	page, order int
}

func (r textRun) getText() string { return r.Text.Text }

func layOutBook(tb testing.TB, book *design.Book) *layoutResult {
	tb.Helper()
	d, diagnostics := tryLayOut(book)
	if d == nil {
		tb.Fatalf("no pages:\n%s", diagnostics)
	}
	return newLayoutResult(book, d, diagnostics)
}

func newLayoutResult(book *design.Book, d *frame.Document, diagnostics diag.List) *layoutResult {
	r := &layoutResult{
		Document: d, book: book, diagnostics: diagnostics, parents: map[*frame.Element]*frame.Element{},
		runsByElement: map[*frame.Element][]textRun{},
	}
	for p, page := range d.Pages {
		for _, item := range page.Items {
			if t, ok := item.(frame.Text); ok {
				r.runs = append(r.runs, textRun{Text: t, page: p, order: len(r.runs)})
				r.runsByElement[t.Element] = append(r.runsByElement[t.Element], r.runs[len(r.runs)-1])
			}
		}
	}
	var recordParents func(*frame.Element)
	recordParents = func(e *frame.Element) {
		for _, child := range e.Children {
			r.parents[child] = e
			recordParents(child)
		}
	}
	recordParents(d.Root)
	return r
}

// findAncestor returns e or its nearest ancestor with role, or nil.
func (r *layoutResult) findAncestor(e *frame.Element, role frame.Role) *frame.Element {
	for e != nil && e.Role != role {
		e = r.parents[e]
	}
	return e
}

// collectRuns returns the runs of e and its descendants in reading order.
func (r *layoutResult) collectRuns(e *frame.Element) []textRun {
	var all []textRun
	own := r.runsByElement[e]
	for _, child := range e.Children {
		inner := r.collectRuns(child)
		for len(inner) > 0 && len(own) > 0 && own[0].order < inner[0].order {
			all, own = append(all, own[0]), own[1:]
		}
		all = append(all, inner...)
	}
	return append(all, own...)
}

// joinRuns concatenates the text of runs, and rejoins words that were broken across lines.
func joinRuns(runs []textRun) string {
	var b strings.Builder
	for i, r := range runs {
		b.WriteString(r.getText())
		if r.Continued || i+1 == len(runs) {
			continue
		}
		if next := runs[i+1]; next.page != r.page || !isWithin(next.X, r.X+r.Width(), 0.8) ||
			!isWithin(next.Y, r.Y, r.Size*0.6) {
			b.WriteByte(' ')
		}
	}
	return b.String()
}

func isWithin(a, b, tolerance float64) bool { return a-b <= tolerance && b-a <= tolerance }

func (r *layoutResult) getText() string { return joinRuns(r.collectRuns(r.Root)) }

// findRun returns the first tagged run that contains words.
func (r *layoutResult) findRun(tb testing.TB, words string) textRun {
	tb.Helper()
	i := slices.IndexFunc(r.runs, func(r textRun) bool {
		return r.Element != nil && strings.Contains(r.getText(), words)
	})
	if i < 0 {
		tb.Fatalf("%q is on no page", words)
	}
	return r.runs[i]
}

// getArtifactText returns the untagged text on page.
func (r *layoutResult) getArtifactText(page int) string {
	return joinRuns(slices.DeleteFunc(slices.Clone(r.runsByElement[nil]), func(r textRun) bool {
		return r.page != page
	}))
}

// findElements returns every element with a role, in reading order.
func (r *layoutResult) findElements(role frame.Role) []*frame.Element {
	var found []*frame.Element
	var walk func(*frame.Element)
	walk = func(e *frame.Element) {
		if e.Role == role {
			found = append(found, e)
		}
		for _, child := range e.Children {
			walk(child)
		}
	}
	walk(r.Root)
	return found
}

// getTextArea returns the area of page inside its margins.
func (r *layoutResult) getTextArea(page int) frame.Box {
	p := getPrint(r.book)
	box := frame.Box{
		X: p.Margins.Inner, Y: p.Margins.Top, Width: p.Width - p.Margins.Inner - p.Margins.Outer,
		Height: p.Height - p.Margins.Top - p.Margins.Bottom,
	}
	if p.Mirror && page%2 == 1 {
		box.X = p.Margins.Outer
	}
	return box
}

// getColumnIndex returns the index of the column in which target starts.
func (r *layoutResult) getColumnIndex(target textRun) int {
	area := r.getTextArea(target.page)
	return int((target.X - area.X) / area.Width * float64(getPrint(r.book).Columns))
}

// getLowestBaseline returns the largest y of the tagged runs in column of page.
func (r *layoutResult) getLowestBaseline(page, column int) float64 {
	y := 0.0
	for _, run := range r.runs {
		if run.Element != nil && run.page == page && r.getColumnIndex(run) == column {
			y = max(y, run.Y)
		}
	}
	return y
}

// generateParagraphs returns paragraphs of about five lines each in a default column.
func generateParagraphs(paragraphs int) string {
	return strings.Repeat(strings.Repeat("Complete the form in ink and keep the copy. ", 7)+"\n\n", paragraphs)
}

// generateTable returns a Markdown table with a header row, and cells such as "r3c2".
func generateTable(rows, columns int) string {
	var b strings.Builder
	for r := range rows + 1 {
		for c := range columns {
			b.WriteString("| r" + strconv.Itoa(r) + "c" + strconv.Itoa(c) + " ")
		}
		b.WriteString("|\n")
		if r == 0 {
			b.WriteString(strings.Repeat("|---", columns) + "|\n")
		}
	}
	return b.String() + "\n"
}

// findShortColumns returns the page number of each column that is more than 15% empty, except on a chapter's last page.
// If the next column or page starts with a heading, an entry may have been kept unsplit, and the limit is 50%.
func (r *layoutResult) findShortColumns() (pages []int) {
	startsWithHeading := map[[2]int]bool{}
	for _, run := range slices.Backward(r.runs) {
		if run.Element != nil {
			startsWithHeading[[2]int{run.page, r.getColumnIndex(run)}] = r.findAncestor(run.Element,
				frame.RoleHeading) != nil
		}
	}
	bottoms := make([][]float64, len(r.Pages))
	for _, section := range r.Root.Children {
		runs := r.collectRuns(section)
		last := slices.MaxFunc(runs, func(a, b textRun) int { return a.page - b.page }).page
		for _, run := range runs {
			if run.page < last {
				if bottoms[run.page] == nil {
					bottoms[run.page] = make([]float64, getPrint(r.book).Columns)
				}
				bottom := &bottoms[run.page][r.getColumnIndex(run)]
				*bottom = max(*bottom, run.Y)
			}
		}
	}
	for page, columns := range bottoms {
		area := r.getTextArea(page)
		for c, bottom := range columns {
			gap := 0.15
			if startsWithHeading[[2]int{page, c + 1}] || startsWithHeading[[2]int{page + 1, 0}] {
				gap = 0.5
			}
			if bottom < area.Y+(1-gap)*area.Height {
				pages = append(pages, page+1)
			}
		}
	}
	return pages
}
