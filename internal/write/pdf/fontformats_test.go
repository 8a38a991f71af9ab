package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/stix/stix2textregular"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

const (
	notoDirectory, openTypeDirectory = "/usr/share/fonts/truetype/noto/", "/usr/share/fonts/opentype/"
	latinText                        = "Quixotic waffle, Åé 147"
)

// fontCases covers each font format and script.
var fontCases = []struct {
	path, text string
	spec       font.Spec
}{
	{"source-serif/TTF/SourceSerif4-Regular.ttf", latinText, font.Spec{Features: "onum"}},
	{"source-serif/TTF/SourceSerif4-Regular.ttf", latinText, font.Spec{SmallCaps: true}},
	{"source-serif/WOFF/TTF/SourceSerif4-Regular.ttf.woff", latinText, font.Spec{}},
	{"source-serif/WOFF2/OTF/SourceSerif4-Regular.otf.woff2", latinText, font.Spec{Italic: true}},
	{"source-serif/WOFF2/VAR/SourceSerif4Variable-Roman.ttf.woff2", latinText, font.Spec{Weight: 835}},
	{"source-serif/VAR/SourceSerif4Variable-Italic.otf", latinText, font.Spec{Weight: 300}},
	{openTypeDirectory + "ebgaramond/EBGaramond12-Regular.otf", latinText, font.Spec{}},
	{"/usr/share/fonts/truetype/crosextra/Carlito-Regular.ttf", "Straße and Quay", font.Spec{SmallCaps: true}},
	{openTypeDirectory + "noto/NotoSerifCJK-Regular.ttc#Noto Serif CJK SC", "掷骰子，𠮷です。", font.Spec{}},
	{"/usr/share/fonts/truetype/ancient-scripts/Symbola_hint.ttf", "🎲🗡𝔄🛡", font.Spec{}},
	{notoDirectory + "NotoNaskhArabic-Regular.ttf", "بِسْمِ اللَّهِ السلام", font.Spec{}},
	{notoDirectory + "NotoSansArabic-Regular.ttf", "ولا يمكن أن يقل", font.Spec{}},
	{notoDirectory + "NotoSerifHebrew-Regular.ttf", "שָׁלוֹם עולם", font.Spec{}},
	{notoDirectory + "NotoSerifDevanagari-Regular.ttf", "क्षत्रिय की शक्ति हिन्दी में", font.Spec{}},
	{notoDirectory + "NotoSansTamil-Regular.ttf", "நீங்கள் எதிரியைத்", font.Spec{}},
	{notoDirectory + "NotoSerifThai-Regular.ttf", "เมื่อคุณใช้น้ำป่า", font.Spec{}},
}

func readFontFile(tb testing.TB, name string) *design.File {
	tb.Helper()
	path, member, _ := strings.Cut(name, "#")
	if filepath.IsAbs(path) {
		path = testenv.RequireFile(tb, path)
	} else {
		path = testenv.RequireNodeModule(tb, path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return &design.File{Name: name, Member: member, Data: data}
}

func loadFont(file *design.File, spec font.Spec) (*font.Font, diag.List) {
	fonts, diagnostics := font.NewSet(design.DefaultLook(), font.Source{Family: "test", File: file})
	spec.Family = "test"
	return fonts.Font(spec), diagnostics
}

const rowHeight = 60

// writeSpecimens writes a PDF with one line for each of fontCases, as text on page 1 and as outlines on page 2.
func writeSpecimens(t *testing.T) string {
	t.Helper()
	s := newTestDocument(2)
	for i, test := range fontCases {
		f, diagnostics := loadFont(readFontFile(t, test.path), test.spec)
		if len(diagnostics) > 0 {
			t.Fatal(diagnostics)
		}
		start := frame.Text{
			X:           10,
			Y:           float64(i*rowHeight + 40),
			Size:        30,
			WordSpacing: 3,
			Element:     s.Root.Add(frame.RoleParagraph),
		}
		for _, run := range start.ShapeLine(f, test.text) {
			s.addItem(0, run)
			s.addItem(1, frame.Shape{Outline: run.Outline(), Fill: frame.Solid{}})
		}
	}
	for _, page := range s.Pages {
		page.Height = float64(len(fontCases) * rowHeight)
	}
	return s.writePDF(t, taggedOptions)
}

func TestEveryKindOfFont(t *testing.T) {
	testenv.MarkIntegration(t)
	path := writeSpecimens(t)
	t.Run("is copied as written", func(t *testing.T) {
		actual := strings.NewReplacer("\u202A", "", "\u202B", "", "\u202C", "").Replace(extractText(t, path))
		lines := strings.FieldsFunc(actual, func(r rune) bool { return r == '\n' || r == '\f' })
		for i, test := range fontCases {
			if i >= len(lines) || collapseSpaces(lines[i]) != test.text {
				t.Fatalf("%s: no line %q in:\n%s", test.path, test.text, actual)
			}
		}
	})
	t.Run("is a subset", func(t *testing.T) {
		if info, _ := os.Stat(path); info.Size() > 300_000 {
			t.Errorf("the file has %d bytes", info.Size())
		}
		for _, line := range strings.Split(strings.TrimSpace(runProgram(t, "pdffonts", path)), "\n")[2:] {
			if !strings.Contains(line, "yes yes yes") || strings.Contains(line, "Liberation") ||
				strings.Contains(line, "DejaVu") {
				t.Errorf("unexpected font: %s", line)
			}
		}
	})
	for _, command := range [][]string{
		{"pdftoppm", "-r", "144", "-png", path, "page"},
		{"mutool", "draw", "-q", "-r", "144", "-o", "page-%d.png", path},
		{"gs", "-q", "-r144", "-dPDFSTOPONERROR", "-dTextAlphaBits=4", "-dGraphicsAlphaBits=4", "-sDEVICE=pnggray",
			"-o", "page-%d.png", path},
	} {
		t.Run("is drawn by "+command[0], func(t *testing.T) { compareWithShapes(t, command) })
	}
	t.Run("is accessible", func(t *testing.T) {
		if testing.Short() {
			t.Skip("runs veraPDF")
		}
		for _, rules := range findViolations(t, []string{path}) {
			t.Error(rules)
		}
	})
}

func compareWithShapes(t *testing.T, command []string) {
	t.Helper()
	draw := exec.Command(testenv.RequireProgram(t, command[0]), command[1:]...)
	draw.Dir = t.TempDir()
	if output, err := draw.CombinedOutput(); err != nil || strings.Contains(strings.ToLower(string(output)), "font") {
		t.Fatalf("%v: %s", err, output)
	}
	var pages [2]image.Image
	for i := range pages {
		data, _ := os.ReadFile(filepath.Join(draw.Dir, fmt.Sprintf("page-%d.png", i+1)))
		var err error
		if pages[i], err = png.Decode(bytes.NewReader(data)); err != nil {
			t.Fatal(err)
		}
	}
	// Comparing squares tolerates rounding in the renderer, but detects a wrong or misplaced glyph.
	const square = 12
	for i, test := range fontCases {
		var coverage, difference float64
		for y := 2 * i * rowHeight; y < 2*(i+1)*rowHeight; y += square {
			for x := 0; x+square <= pages[0].Bounds().Dx(); x += square {
				text, _ := measureCoverage(pages[0], image.Rect(x, y, x+square, y+square))
				shape, _ := measureCoverage(pages[1], image.Rect(x, y, x+square, y+square))
				coverage, difference = coverage+shape, difference+math.Abs(text-shape)
			}
		}
		if coverage < 500 || difference > 0.25*coverage {
			t.Errorf("%s: %.0f of %.0f of coverage differs from the glyphs' outlines", test.path, difference, coverage)
		}
	}
}

// paintWithFont paints text in the font data, and returns the diagnostics of any stage.
func paintWithFont(data []byte, text string) string {
	s, source := newTestDocument(1), &design.File{
		Name: "my.ttf",
		Pos:  diag.Pos{File: "book.toml", Line: 4, Col: 8},
		Data: data,
	}
	f, diagnostics := loadFont(source, font.Spec{Weight: 500})
	if diagnostics.HasErrors() {
		return diagnostics.String()
	}
	s.font = f
	s.addLine(0, 20, text, s.Root.Add(frame.RoleParagraph))
	if _, err := Paint(s.Document, taggedOptions); err != nil {
		return diag.List{diag.From(diag.Start("elsewhere"), err)}.String()
	}
	return ""
}

func TestCorruptFontIsAnErrorAtItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, valid := range [][]byte{
		liberationmonoregular.TTF, stix2textregular.TTF,
		readFontFile(t, notoDirectory+"NotoNaskhArabic-Regular.ttf").Data,
		readFontFile(t, "source-serif/WOFF2/TTF/SourceSerif4-Regular.ttf.woff2").Data,
	} {
		if message := paintWithFont(valid[:len(valid)*2/3], "a"); !strings.HasPrefix(message,
			"book.toml:4:8: the font my.ttf is corrupt") {
			t.Errorf("a truncated font gives %q", message)
		}
		for range 25 {
			data := bytes.Clone(valid)
			for range 1 + random.IntN(12) {
				data[random.IntN(len(data)>>random.IntN(10))] = byte(random.IntN(256))
			}
			if message := paintWithFont(data, latinText+" السلام"); message != "" &&
				!strings.HasPrefix(message, "book.toml:4:8: the font my.ttf ") {
				t.Errorf("got %q", message)
			}
		}
	}
}

func TestRecursiveGlyphIsRejected(t *testing.T) {
	data := bytes.Clone(liberationmonoregular.TTF)
	f, _ := loadFont(&design.File{Name: "my.ttf", Data: data}, font.Spec{})
	tables, id := f.Face().TrueType(), int(f.Face().AppendWords(nil, "é", false)[0].Glyphs[0].ID)
	offset := 2 * tables["loca"].Uint16(2*id)
	if tables["head"].Uint16(50) == 1 {
		offset = tables["loca"].Uint32(4 * id)
	}
	const firstComponent = 12
	copy(tables["glyf"][offset+firstComponent:], []byte{byte(id >> 8), byte(id)})
	if message := paintWithFont(data, "abc"); message != "" {
		t.Errorf("valid glyphs are rejected: %s", message)
	}
	if message := paintWithFont(data, "é"); !strings.HasPrefix(message, "book.toml:4:8: the font my.ttf is corrupt") {
		t.Errorf("got %q", message)
	}
}

func TestRightToLeftBookletIsBoundOnTheRight(t *testing.T) {
	s := newTestDocument(4)
	for page := range s.Pages {
		s.addLine(page, 20, fmt.Sprint(page+1), nil)
	}
	s.Mirror()
	path := s.writePDF(t, Options{Booklet: true})
	if left := collapseSpaces(extractText(t, path, "-x", "0", "-y", "0", "-W", "400", "-H", "300")); left != "1 3" {
		t.Errorf("the left pages are %q", left)
	}
	expectContains(t, runProgram(t, "qpdf", "--json", path), `"/Direction": "/R2L"`)
}
