package pdf

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// testDocument builds a small frame.Document without layout.
type testDocument struct {
	*frame.Document
	font *font.Font
}

func newTestDocument(pages int) testDocument {
	fonts, _ := font.NewSet(design.DefaultLook())
	s := testDocument{
		&frame.Document{Title: "Test", Lang: "en", Root: &frame.Element{Role: frame.RoleDocument}},
		fonts.Body.Font(false, false),
	}
	for range pages {
		s.Pages = append(s.Pages, &frame.Page{Width: 400, Height: 300})
	}
	return s
}

func loadBuiltinFont(family string) *font.Font {
	fonts, _ := font.NewSet(design.DefaultLook())
	return fonts.Font(font.Spec{Family: family})
}

func (s testDocument) addItem(page int, item frame.Item) {
	s.Pages[page].Items = append(s.Pages[page].Items, item)
}

// addText adds t as one run for each face that it needs, and returns the x at which it ends.
func (s testDocument) addText(page int, t frame.Text) float64 {
	t.Size = 10
	for _, run := range t.ShapeLine(s.font, t.Text) {
		s.addItem(page, run)
		t.X += run.Width()
	}
	return t.X
}

func (s testDocument) addLine(page int, y float64, text string, e *frame.Element) {
	s.addText(page, frame.Text{X: 20, Y: y, Text: text, Element: e})
}

// writePDF writes the document to a file, checks it with qpdf, and returns its path.
func (s testDocument) writePDF(t *testing.T, options Options) string {
	t.Helper()
	data, err := Paint(s.Document, options)
	if err != nil {
		t.Fatal(err)
	}
	path := writeFile(t, t.TempDir(), "test.pdf", data)
	runProgram(t, "qpdf", "--check", path)
	return path
}

var taggedOptions = Options{Tagged: true}

func TestTextIsExtractedAsWritten(t *testing.T) {
	lines := []string{
		"AVATAR Tow: −10 × 2 ± 1 → ⚄ ★", "Καλημέρα, Привет, Čeština", `(a\b) ) {nb} >> endobj čĨĩŜ`,
	}
	s := newTestDocument(1)
	p := s.Root.Add(frame.RoleParagraph)
	for i, line := range lines {
		s.addLine(0, 20+12*float64(i), line, p)
	}
	s.addText(0, frame.Text{X: 20, Y: 56, Text: "SPACED CAPITALS", LetterSpacing: 2.5, Element: p})
	s.addText(0, frame.Text{X: 20, Y: 68, Text: "a wide line, cus\u00ADto", WordSpacing: 3, Hyphenated: true,
		Element: p})
	s.addText(0, frame.Text{X: 20, Y: 80, Text: "dian and well-", Continued: true, Element: p})
	s.addLine(0, 92, "known", p)
	expected := strings.Join(lines, " ") + " SPACED CAPITALS a wide line, custodian and well- known"
	for _, options := range []Options{taggedOptions, {}} {
		if actual := collapseSpaces(extractText(t, s.writePDF(t, options))); actual != expected {
			t.Errorf("got  %q\nexpected %q", actual, expected)
		}
	}
}

func TestTextIsAsWideAsMeasured(t *testing.T) {
	s := newTestDocument(1)
	s.font = loadBuiltinFont("stix")
	expected := s.addText(
		0,
		frame.Text{
			X:           20,
			Y:           50,
			Text:        "To AVOW WAVY Yaks, Try a Vat of Tea Today, office fly \u200Cf\u200Ci Ta end",
			WordSpacing: 1.2345,
		},
	)
	boxes := extractText(t, s.writePDF(t, Options{}), "-bbox")
	actual, _ := strconv.ParseFloat(regexp.MustCompile(`xMax="([\d.]+)"[^>]*>end<`).FindStringSubmatch(boxes)[1], 64)
	if math.Abs(actual-expected) > 0.02 {
		t.Errorf("the line ends at %g, but was measured to end at %g", actual, expected)
	}
}

func TestUserFontRendersChinese(t *testing.T) {
	data, err := os.ReadFile(testenv.RequireFile(t, "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"))
	if err != nil {
		t.Fatal(err)
	}
	look := design.DefaultLook()
	look.Fallbacks = []*design.File{{Name: "fonts/Droid Sans (CJK).ttf", Data: data}}
	fonts, diagnostics := font.NewSet(look)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	s := newTestDocument(1)
	s.font = fonts.Body.Font(false, false)
	const text = "Roll 「成功」です。"
	s.addLine(0, 20, text, s.Root.Add(frame.RoleParagraph))
	path := s.writePDF(t, taggedOptions)
	if actual := collapseSpaces(extractText(t, path)); actual != text {
		t.Errorf("got %q, expected %q", actual, text)
	}
	expectContains(t, collapseSpaces(runProgram(t, "pdffonts", path)),
		"+DroidSansFallback CID TrueType Identity-H yes yes yes")
	if info, _ := os.Stat(path); info.Size() > 50_000 {
		t.Errorf("%d bytes is too many for a subset", info.Size())
	}
}

func TestStructureIsInReadingOrder(t *testing.T) {
	s := newTestDocument(2)
	for i, level := range []int{2, 5, 3} {
		heading := s.Root.Add(frame.RoleHeading)
		heading.Level = level
		s.addLine(0, 20+12*float64(i), fmt.Sprint("level", level), heading)
	}
	s.Root.Add(frame.RoleParagraph) // never placed
	p := s.Root.Add(frame.RoleParagraph)
	s.addLine(0, 60, "before", p)
	s.addLine(0, 72, "inside", p.Add(frame.RoleLink))
	s.addLine(0, 290, "running foot", nil)
	s.addLine(1, 20, "after", p)
	row := s.Root.Add(frame.RoleTable).Add(frame.RoleRow)
	row.Add(frame.RoleCell)
	s.addLine(1, 40, "cell", row.Add(frame.RoleCell))

	const expected = `Document H1 "level2 " H2 "level5 " H2 "level3 " ` +
		`P "before " Link "inside " "after " Table TR TD TD "cell "`
	for _, options := range []Options{taggedOptions, {Tagged: true, Booklet: true}} {
		actual := runProgram(t, "pdfinfo", "-struct-text", s.writePDF(t, options))
		if actual = collapseSpaces(
			regexp.MustCompile(`\((block|inline)\)`).ReplaceAllString(actual, ""),
		); actual != expected {
			t.Errorf("got  %s\nexpected %s", actual, expected)
		}
	}
}

func TestNavigationAndMetadata(t *testing.T) {
	s := newTestDocument(4)
	s.Title, s.Author, s.Bleed = `<b>Dice & 🎲</b> (2\3)`, "Zoë /CreationDate", 9
	for i, label := range []string{"Cover", "ii", "1", "2"} {
		s.Pages[i].Label = label
	}
	s.Outline = []frame.Bookmark{
		{Title: "One 🎲", Level: 2, To: frame.Destination{Page: 2, Y: 100}},
		{Title: "Deep >>)", Level: 5, To: frame.Destination{Page: 3}},
		{Title: "Two", Level: 1, To: frame.Destination{Page: 3}},
	}
	box := frame.Box{X: 10, Y: 20, Width: 30, Height: 10}
	s.addItem(0, frame.Link{Box: box, URL: "https://example.com/a (é)", Element: s.Root.Add(frame.RoleLink)})
	s.addItem(
		1,
		frame.Link{
			Box:         box,
			To:          &frame.Destination{Page: 3, X: 1, Y: 50},
			Description: "Two",
			Element:     s.Root.Add(frame.RoleLink),
		},
	)
	path := s.writePDF(t, taggedOptions)

	expectContains(t, collapseSpaces(runProgram(t, "pdfinfo", "-box", "-enc", "UTF-8", path)),
		"Title: "+s.Title, "Author: "+s.Author, "TrimBox: 9.00 9.00 409.00 309.00", "BleedBox: 0.00 0.00 418.00 318.00")
	expectContains(t, runProgram(t, "pdfinfo", "-meta", path), "&lt;b&gt;Dice &amp; 🎲")
	expectContains(t, runProgram(t, "pdfinfo", "-url", path), "https://example.com/a%20(%C3%A9)")
	objects := strings.Join(strings.Fields(runProgram(t, "qpdf", "--json", path)), "")
	expectContains(t, objects,
		`"/Dest":["60R","/XYZ",10,259,null]`, `"/Rect":[19,279,49,289]`,
		`"/Nums":[0,{"/P":"u:Cover"},1,{"/P":"u:ii"},2,{"/S":"/D","/St":1}]`,
		`"title":"Deep>>)"}],`, `"title":"One🎲"},{`, `["50R","/XYZ",9,209,null]`)
}

func TestBookletPageOrder(t *testing.T) {
	s := newTestDocument(6)
	for page := range s.Pages {
		s.addLine(page, 20, fmt.Sprint(page+1), nil)
	}
	path := s.writePDF(t, Options{Booklet: true})
	var actual []string
	for _, left := range []string{"0", "400"} {
		half := extractText(t, path, "-x", left, "-y", "0", "-W", "400", "-H", "300")
		actual = append(actual, strings.NewReplacer("\n", "", "\f", "|").Replace(half))
	}
	if left, right := "|2|6|4|", "1||3|5|"; actual[0] != left || actual[1] != right {
		t.Errorf("the left and right pages are %q, expected %q and %q", actual, left, right)
	}
}

func TestBleedStopsAtTheFold(t *testing.T) {
	s := newTestDocument(1)
	s.Bleed = 10
	s.addItem(0, frame.Rect{Box: frame.Box{X: -10, Y: -10, Width: 420, Height: 320},
		Style: frame.NewFill(design.Color{R: 255})})
	page := rasterizeFirstPage(t, s.writePDF(t, Options{Booklet: true}))
	for x, expected := range map[int]string{405: "white", 415: "red", 818: "red"} {
		if actual := classifyColor(page.At(x, 2)); actual != expected {
			t.Errorf("the sheet is %s at %d, expected %s", actual, x, expected)
		}
	}
}

func TestOutputIsDeterministic(t *testing.T) {
	s := newTestDocument(12)
	s.Bleed = 5
	fonts, _ := font.NewSet(design.DefaultLook())
	for page := range s.Pages {
		s.font = []*font.Family{fonts.Body, fonts.Heading, fonts.Code}[page%3].Font(page&1 != 0, page&2 != 0)
		s.addLine(page, 20, "Équal ★ bytes", s.Root.Add(frame.RoleParagraph))
		s.addItem(
			page,
			frame.Image{
				Box:   frame.Box{Width: 9, Height: 9},
				Asset: encodeAsset(t, "png", newTwoColorImage(uint8(page))),
			},
		)
	}
	first, err := Paint(s.Document, taggedOptions)
	for range 3 {
		if repeated, _ := Paint(s.Document, taggedOptions); err != nil || !bytes.Equal(first, repeated) {
			t.Fatalf("the bytes differ (%v)", err)
		}
	}
}
