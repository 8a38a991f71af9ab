package typeset_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/project"
	"rulebook/internal/project/look"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/prepress"
)

// newPrintedBook returns a book for a printer that accepts two pages, unless keys has its own [printer] table.
func newPrintedBook(keys, text string) files {
	if !strings.Contains(keys, "printer") {
		keys += "\nprinter = { min_pages = 2 }"
	}
	header := "title = 'Salt'\nauthor = 'Ann'\ndescription = 'A blurb.'\npaper = '6x9'\nprint = 'lulu'\n"
	return files{"book.toml": header + keys, "a.md": text}
}

func layoutForPrinter(t *testing.T, book files) (*prepress.Output, diag.List) {
	t.Helper()
	typesetter, document := openBook(t, book)
	output, diagnostics := typesetter.LayoutForPrinter(document)
	expectNoError(t, diagnostics)
	return output, diagnostics
}

// repeatPages returns a chapter of pageCount short pages.
func repeatPages(pageCount int) string {
	return "# A\n\nStart" + strings.Repeat("\n\n\\newpage\n\nText", pageCount-1)
}

func TestEveryLookPassesPreflightByDefault(t *testing.T) {
	text := "# Credits {.front}\n\nx\n\n# One {.part}\n\n# A gypsy\n\n## Jig\n\n" + prose(25) +
		"- <dfn>a</dfn>[^1]\n\n[^1]: b\n\n# B\n\n# C"
	for _, name := range look.ListNames() {
		for _, paper := range []string{"6x9", "a5", "letter"} {
			book := newPrintedBook("spine = '0.3in'\ncontents = true\nprinter = { min_pages = 2, "+
				"spine_text_min_pages = 2 }\n"+
				fmt.Sprintf("[look]\nstyle = %q", name), text)
			book["book.toml"] = strings.Replace(book["book.toml"], "6x9", paper, 1)
			if _, diagnostics := layoutForPrinter(t, book); len(diagnostics) > 0 {
				t.Errorf("%s on %s: %s", name, paper, diagnostics)
			}
		}
	}
}

func TestInteriorIsTheReadersPagesWithoutCovers(t *testing.T) {
	for paragraphCount := 20; paragraphCount < 40; paragraphCount += 9 {
		text := "# A\n\nSee [B](#b).\n\n" + prose(paragraphCount) + "# B\n\nx"
		// The second margin applies, so both files must be laid out again.
		keys := "cover_page = true\ncontents = true\nprinter = { inside_margin = { 2 = '0.5in', 99 = '1.5in' } }"
		typesetter, document := openBook(t, newPrintedBook(keys, text))
		output, _ := typesetter.LayoutForPrinter(document)
		interior, readers := output.Interior, layoutPages(t, typesetter, document).Pages[2:]
		if count := len(interior.Pages); count%2 != 0 || count-len(readers) > 1 || interior.Bleed != 9 {
			t.Fatalf("the printer has %d pages with a bleed of %g, and readers %d", count, interior.Bleed, len(readers))
		}
		for i, page := range readers {
			if printed := interior.Pages[i]; joinWords(printed) != joinWords(page) || printed.Width != 432 {
				t.Errorf("page %d has %q, and for readers %q", i+1, joinWords(printed), joinWords(page))
			}
		}
		reference := fmt.Sprintf("(p. %d", len(readers))
		if !slices.ContainsFunc(interior.Pages, func(p *frame.Page) bool {
			return strings.Contains(joinWords(p), reference)
		}) {
			t.Errorf("no reference leads to page %d", len(readers))
		}
	}
}

func TestPageCountSetsGutterAndSpine(t *testing.T) {
	for _, test := range []struct {
		pageCount, titleCount int
		minGutter, spine      float64
	}{{79, 1, 0.625, 0.240}, {199, 2, 1, 0.510}} {
		output, diagnostics := layoutForPrinter(t, newPrintedBook("printer = {}\ncontents = false\ntitle_page = false",
			repeatPages(test.pageCount)))
		sheet, x := output.Cover.Pages[0], findText(t, output.Interior.Pages[2], "Text").X
		if len(diagnostics) > 0 || x < 72*test.minGutter || !areClose(sheet.Width, 864+72*test.spine) ||
			strings.Count(joinWords(sheet), "Salt") != test.titleCount {
			t.Errorf("%d pages have a gutter of %g and a cover %g wide with %q: %v",
				len(output.Interior.Pages), x, sheet.Width, joinWords(sheet), diagnostics)
		}
	}
}

func TestInteriorIsPadded(t *testing.T) {
	for paper, expected := range map[string]int{"6x9": 18, "letter": 16} {
		book := newPrintedBook("contents = false\ntitle_page = false\nprinter = { color = 'gray' }", repeatPages(12))
		book["book.toml"] = strings.NewReplacer("6x9", paper, "lulu", "drivethrurpg").Replace(book["book.toml"])
		output, _ := layoutForPrinter(t, book)
		if pages := output.Interior.Pages; len(pages) != expected || len(pages[len(pages)-1].Items) > 0 {
			t.Errorf("%s has %d pages, expected %d with the last blank", paper, len(pages), expected)
		}
		if output.Interior.IsRejected || !output.Cover.IsRejected {
			t.Errorf("only the cover, whose spine is unknown, should be rejected:\n%s", output.Report)
		}
	}
}

func TestCoverGeometry(t *testing.T) {
	const hardcover = "spine = '1in'\nbinding = 'hardcover'\nprinter = { wrap = '0.75in', hinge = '0.25in' }"
	for keys, expected := range map[string]struct {
		width, bleed   float64
		isFrontOnRight bool
	}{
		"spine = '0.5in'": {900, 9, true}, "spine = '0in'": {864, 9, true}, hardcover: {972, 54, true},
		"spine = '0.1in'\nlang = 'he'": {871.2, 9, false},
	} {
		output, _ := layoutForPrinter(t, newPrintedBook(keys, "# A"))
		sheet := output.Cover.Pages[0]
		if !areClose(sheet.Width, expected.width) || sheet.Height != 648 || output.Cover.Bleed != expected.bleed {
			t.Errorf("%q gives %g × %g with a bleed of %g", keys, sheet.Width, sheet.Height, output.Cover.Bleed)
		}
		front, back := findText(t, sheet, "Salt").X, findText(t, sheet, "A blurb").X
		if (front > 432) != expected.isFrontOnRight || (back > 432) == expected.isFrontOnRight {
			t.Errorf("%q: the front is at %.0f and the back at %.0f", keys, front, back)
		}
	}
}

func TestCoverSpreadAndBarcode(t *testing.T) {
	book := newPrintedBook("spine = '0.25in'\ncover_spread = 'a.png'\nisbn = '0-306-40615-2'", "# A")
	book["a.png"] = encodeImage(t, 1250, 925)
	output, _ := layoutForPrinter(t, book)
	sheet := output.Cover.Pages[0]
	if art, ok := sheet.Items[0].(frame.Image); !ok || !areClose(art.X, -9) || !areClose(art.Width, 900) {
		t.Errorf("the art is %+v", sheet.Items[0])
	}
	if text := joinWords(sheet); text != "ISBN 9780306406157 9 7 8 0 3 0 6 4 0 6 1 5 7" {
		t.Errorf("the cover's text is %q", text)
	}
}

func TestInvalidPrinterSettings(t *testing.T) {
	for keys, expected := range map[string]string{
		"isbn = '978-0-306-40615-8'":   "book.toml:6:1: isbn must have",
		"binding = 'hardcover'":        "set wrap and hinge",
		"printer = { color = 'cmyk' }": "color.org",
		"color_profile = 'a.md'":       "book.toml:6:1: color_profile must be a CMYK output profile",
		"printer = { pdf_x = true }":   "does not allow",
		"printer = { min_page = 3 }":   `"min_pages"`,
		"printer = 'lulu'":             "printer must be a table",
	} {
		t.Chdir(t.TempDir())
		testenv.WriteFiles(t, ".", newPrintedBook(keys, "# A"))
		if _, diagnostics := project.Load("."); !diagnostics.HasErrors() ||
			!strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%q gives %q, expected %q", keys, diagnostics, expected)
		}
	}
}

func TestPreflightFindings(t *testing.T) {
	for _, test := range []struct{ keys, css, text, expected string }{
		{
			"printer = {}", "", "# A",
			`^book.toml:5:1: warning: Lulu would reject the interior: it has \d pages.*at least 32`,
		},
		{"", ".out { margin-right: -2cm; text-align: right }", "# A\n\n# B\n\n::: out\nFar out\n:::",
			`^a.md:6:1: warning: on page \d, "Far out" is [\d.]+ mm outside the printer's safe area`},
		{"margin = { inner = '0.4in' }", "", "# Gutter {.open-right}",
			`(?m)^a.md:1:3: warning: on page \d, "Gutter" is 2.5 mm outside`},
		{
			"", "", "# A\n\n![a](a.png){width=2in}",
			`^a.md:3:1: warning: on page \d, a.png prints at 150 DPI.* 600 pixels wide`,
		},
		{"", "", "# A\n\n![a](a.png){width=1in}", `^$`},
		{"", "", "# A\n\n![a](a.png){.full-page}", `^a.md:3:1: warning: on page \d, a.png prints at 48 DPI`},
		{"", "\nh1 { background: url(a.png) 0 0 / 3in }", "# A",
			`(?m)^a.css:2:\d+: warning: on pages [\d, ]+, a.png prints at 100 DPI`},
		{"cover = 'a.png'", "", "# A", `^book.toml:6:\d+: warning: on the cover, a.png prints at 48 DPI`},
		{"cover_spread = 'a.png'", "", "# A", `book.toml:6:1: warning: a.png loses [\d.]+ in at two edges`},
	} {
		book := newPrintedBook(test.keys, test.text)
		book["book.toml"] += "\n[look]\ncss = 'a.css'"
		book["a.css"], book["a.png"] = test.css, encodeImage(t, 300, 450)
		output, diagnostics := layoutForPrinter(t, book)
		if !regexp.MustCompile(test.expected).MatchString(strings.TrimSpace(diagnostics.String())) ||
			strings.Contains(output.Report, "NOT MET") != (len(diagnostics) > 0) {
			t.Errorf("got %q, expected %s\n%s", diagnostics, test.expected, output.Report)
		}
	}
}
