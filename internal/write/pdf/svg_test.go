package pdf

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationserifregular"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset/font"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/typeset/svgrender"
)

func (s testDocument) renderSVGs() diag.List {
	fonts, _ := font.NewSet(design.DefaultLook())
	return svgrender.RenderAll(s.Document, fonts, diag.Pos{}, nil)
}

func TestSVGsMatchChromium(t *testing.T) {
	const width, height, patch = 320, 200, 8
	directory, names := t.TempDir(), []string{"map.svg", "shapes.svg", "effects.svg"}
	s, page := newTestDocument(1), `<body style="margin:0">`
	s.Pages[0].Width, s.Pages[0].Height = width, float64(len(names)*height)
	// The browser is given the built-in serif, in place of whatever this machine has.
	face := `<style>@font-face { font-family: own; src: url(data:font/ttf;base64,` +
		base64.StdEncoding.EncodeToString(liberationserifregular.TTF) +
		`) } text { font-family: own }</style>`
	for i, name := range names {
		original, _ := os.ReadFile(filepath.Join("testdata", "drawings", name))
		writeFile(t, directory, name, bytes.Replace(original, []byte("</svg>"), []byte(face+"</svg>"), 1))
		page += fmt.Sprintf(`<img src="%s" width="%d" height="%d" style="display:block">`, name, width, height)
		s.addItem(
			0,
			frame.Image{
				Box:   frame.Box{Y: float64(i * height), Width: width, Height: height},
				Asset: decodeAsset(t, original),
			},
		)
	}
	if diagnostics := s.renderSVGs(); len(diagnostics) > 0 {
		t.Error(diagnostics)
	}
	path, screenshot := s.writePDF(t, Options{}), filepath.Join(directory, "shot.png")
	output, err := exec.Command(testenv.RequireProgram(t, "chromium"), "--headless", "--no-sandbox",
		"--user-data-dir="+filepath.Join(directory, "profile"),
		"--window-size=600,900", "--font-render-hinting=none", "--virtual-time-budget=5000", "--screenshot="+screenshot,
		"file://"+filepath.ToSlash(writeFile(t, directory, "page.html", []byte(page)))).CombinedOutput()
	data, _ := os.ReadFile(screenshot)
	expected, _ := png.Decode(bytes.NewReader(data))
	if expected == nil {
		t.Fatalf("%v\n%s", err, output)
	}
	actual := rasterizeFirstPage(t, path)
	mean := func(m image.Image, x, y int) (sum [3]int) {
		for i := range patch * patch {
			r, g, b, _ := m.At(x+i%patch, y+i/patch).RGBA()
			sum = [3]int{sum[0] + int(r), sum[1] + int(g), sum[2] + int(b)}
		}
		return [3]int{sum[0] / patch / patch >> 8, sum[1] / patch / patch >> 8, sum[2] / patch / patch >> 8}
	}
	for i, name := range names {
		// Antialiasing differs, so a few patches along edges may differ.
		var mismatches []image.Point
		for y := i * height; y < (i+1)*height; y += patch {
			for x := 0; x < width; x += patch {
				if a, b := mean(actual, x, y), mean(expected, x, y); max(a[0]-b[0], b[0]-a[0], a[1]-b[1], b[1]-a[1],
					a[2]-b[2], b[2]-a[2]) > 48 {
					mismatches = append(mismatches, image.Pt(x, y-i*height))
				}
			}
		}
		if len(mismatches) > 4 {
			t.Errorf("%s differs at %v", name, mismatches)
		}
	}
	expectContains(t, extractText(t, path), "Saltmere")
	if list := runProgram(t, "pdfimages", "-list", path); strings.Count(list, "\n") != 3 {
		t.Errorf("only the one embedded image should be pixels:\n%s", list)
	}
}

func TestUnsupportedSVGFeaturesAreReported(t *testing.T) {
	s := newTestDocument(1)
	s.addItem(
		0,
		frame.Image{Box: frame.Box{Width: 9, Height: 9}, Pos: diag.Start("a.md"), Asset: decodeAsset(t, []byte(`<svg>
		<filter id="f"><feGaussianBlur/></filter><rect width="9" height="9" filter="url(#f)"/>
		<text font-family="Cinzel">A</text><g id="g"><use href="#g"/></g></svg>`))},
	)
	expectContains(t, s.renderSVGs().String(), "a.md:1:1: warning", "<feGaussianBlur>", "the font Cinzel")
}

func TestImagesAreScaledToTheirPrintedSize(t *testing.T) {
	t.Setenv("RULEBOOK_CACHE", "off")
	highResolution := image.NewGray(image.Rect(0, 0, 1500, 150))
	for i := range highResolution.Pix {
		highResolution.Pix[i] = byte(i * i / 7)
	}
	for _, test := range []struct {
		inches, resolution float64
		pixels             int
	}{{2, design.ScreenResolution, 300}, {2, design.PrintResolution, 1200}, {5, design.PrintResolution, 1500}} {
		s := newTestDocument(1)
		s.addItem(
			0,
			frame.Image{
				Box:   frame.Box{Width: 72 * test.inches, Height: 7.2 * test.inches},
				Asset: encodeAsset(t, "jpeg", highResolution),
			},
		)
		expectContains(t, collapseSpaces(runProgram(t, "pdfimages", "-list",
			s.writePDF(t, Options{Resolution: test.resolution}))), fmt.Sprint("image ", test.pixels, " "))
	}
}
