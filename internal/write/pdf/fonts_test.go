package pdf

import (
	"bytes"
	"image"
	"reflect"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationmonoitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"

	"rulebook/internal/project/design"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
)

// FuzzCorruptFont overwrites a byte range of a font. The font must be rejected or embedded without a panic, and must
// not be modified.
func FuzzCorruptFont(f *testing.F) {
	f.Add(uint32(0), []byte{})
	for offset := uint32(4); offset < 600; offset += 37 {
		f.Add(offset, []byte{0xFF, 0xFF})
	}
	f.Fuzz(func(t *testing.T, offset uint32, corruption []byte) {
		data := bytes.Clone(liberationmonoitalic.TTF)
		copy(data[offset%uint32(len(data)):], corruption)
		before := bytes.Clone(data)
		look := design.DefaultLook()
		look.Body.Regular = &design.File{Name: "damaged.ttf", Data: data}
		fonts, _ := font.NewSet(look)
		s := newTestDocument(1)
		s.font = fonts.Body.Font(false, false)
		s.addLine(0, 20, "AVé Ωя →", s.Root.Add(frame.RoleParagraph))
		file, err := Paint(s.Document, taggedOptions)
		if err == nil && !bytes.HasSuffix(file, []byte("%%EOF\n")) || err != nil && len(corruption) == 0 {
			t.Errorf("got %d bytes and %v", len(file), err)
		}
		if !bytes.Equal(data, before) {
			t.Error("the font's bytes were changed")
		}
	})
}

// measureCoverage returns the total darkness of the pixels in part, and their weighted mean x.
func measureCoverage(page image.Image, part image.Rectangle) (coverage, x float64) {
	for row := part.Min.Y; row < part.Max.Y; row++ {
		for column := part.Min.X; column < part.Max.X; column++ {
			gray, _, _, _ := page.At(column, row).RGBA()
			dark := 1 - float64(gray)/0xFFFF
			coverage, x = coverage+dark, x+dark*float64(column)
		}
	}
	return coverage, x / coverage
}

func TestSyntheticBoldAndItalic(t *testing.T) {
	look := design.DefaultLook()
	look.Body.Regular = &design.File{Name: "Only.ttf", Data: liberationsansregular.TTF}
	fonts, _ := font.NewSet(look)
	s := newTestDocument(1)
	for i, style := range [][2]bool{{false, false}, {true, false}, {false, true}, {false, false}} {
		face := fonts.Body.Font(style[0], style[1]).Face()
		s.addItem(
			0,
			frame.Text{
				X:       20,
				Y:       float64(60 + 70*i),
				Face:    face,
				Size:    60,
				Element: s.Root.Add(frame.RoleParagraph),
			}.WithText("H"))
	}
	path := s.writePDF(t, taggedOptions)
	page := rasterizeFirstPage(t, path)
	var coverage, x [4]float64
	for i := range coverage {
		coverage[i], x[i] = measureCoverage(page, image.Rect(0, 70*i, 400, 70*i+70))
	}
	if coverage[1] < 1.2*coverage[0] || x[2] < x[0]+3 || coverage[2] > 1.1*coverage[0] || coverage[3] != coverage[0] ||
		x[3] != x[0] {
		t.Errorf("regular, bold, italic and regular have %.0f of coverage, centered at %.1f", coverage, x)
	}
	if text, embedded := collapseSpaces(extractText(t, path)), runProgram(t, "pdffonts", path); text != "H H H H" ||
		strings.Count(embedded, "LiberationSans") != 1 {
		t.Errorf("the text is %q, in\n%s", text, embedded)
	}
}

func TestLigaturesAreExtractedAsLetters(t *testing.T) {
	draw := func(text string) (string, image.Image) {
		s := newTestDocument(1)
		s.font = loadBuiltinFont("latin-modern")
		s.addLine(0, 20, text, s.Root.Add(frame.RoleParagraph))
		path := s.writePDF(t, taggedOptions)
		return collapseSpaces(extractText(t, path)), rasterizeFirstPage(t, path)
	}
	for text, shapes := range map[string]string{
		"a field flag":  "a \uFB01eld \uFB02ag",
		"brief\u00ADly": "brie\uFB02y",
	} {
		read, actual := draw(text)
		if expected := strings.NewReplacer("\u00AD", "", "\u200C", "").Replace(text); read != expected {
			t.Errorf("%q is read as %q", text, read)
		}
		if _, expected := draw(shapes); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%q is not drawn as %q", text, shapes)
		}
	}
}
