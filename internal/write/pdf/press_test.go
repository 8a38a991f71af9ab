package pdf_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
	"rulebook/internal/write/pdf"
)

const pressProfile = "/usr/share/color/icc/ghostscript/default_cmyk.icc"

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// buildPrintBook builds a small book with every kind of color and transparency, and returns the directory of its files.
func buildPrintBook(t *testing.T, keys string, formats ...string) string {
	t.Helper()
	dark, faded := image.NewRGBA(image.Rect(0, 0, 64, 64)), image.NewNRGBA(image.Rect(0, 0, 64, 64))
	for i := range 64 * 64 {
		dark.Set(i%64, i/64, color.RGBA{uint8(i % 64), 0, uint8(i / 64), 255})
		faded.Set(i%64, i/64, color.NRGBA{200, 40, uint8(i / 16), uint8(i % 64 * 4)})
	}
	var darkFile, fadedFile bytes.Buffer
	if jpeg.Encode(&darkFile, dark, nil) != nil || png.Encode(&fadedFile, faded) != nil {
		t.Fatal("cannot encode the images")
	}
	directory := t.TempDir()
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": "title = 'Salt'\npaper = '6x9'\nspine = '0.25in'\ntitle_page = false\ncontents = false\n" + keys +
			"\n[look]\ncss = 'a.css'",
		"a.css": `@page { background: linear-gradient(#fdf6e3, #d8e4f0) }
			.exact { background: device-cmyk(60% 0 20% 10%) } .profiled { background: #c08040 }
			.glass { background: rgb(0 90 160 / 20%); box-shadow: 2pt 2pt 4pt black }
			.faint { color: rgb(120 0 0 / 50%) }
			p { color: #1a1510 }`,
		"a.md": "# A\n\nBody words.\n\n::: exact\nExact\n:::\n\n::: profiled\nProfiled\n:::\n\n::: glass\nOn glass\n" +
			":::\n\n" +
			"[Faint words]{.faint}\n\n![a](dark.jpg){width=40pt} ![b](faded.png){width=40pt} " +
			"![c](cmyk.jpg){width=40pt} " +
			"![d](effects.svg){width=160pt}\n\n[A link](https://example.org)\n",
		"dark.jpg": darkFile.String(), "faded.png": fadedFile.String(), "cmyk.jpg": readFile(t, "testdata/cmyk.jpg"),
		"effects.svg": readFile(t, "testdata/drawings/effects.svg"),
		"press.icc":   readFile(t, testenv.RequireFile(t, pressProfile)),
	})
	files, diagnostics := build.Builder{}.Render(buildtest.Compile(t, directory, nil), formats, write.Options{})
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	for _, format := range formats {
		for _, file := range files[format] {
			pdf.WriteFile(t, directory, strings.TrimPrefix(filepath.Base(file.Path), "rulebook-"), file.Data)
		}
	}
	return directory
}

// renderInks returns the CMYK pixels of the first page at path, as Ghostscript separates it.
func renderInks(t *testing.T, path string) []byte {
	t.Helper()
	output := path + ".pam"
	profile := testenv.RequireFile(t, pressProfile)
	pdf.RunProgram(t, "gs", "-q", "-sDEVICE=pamcmyk32", "-r100", "-dLastPage=1", "--permit-file-read="+profile,
		"-sOutputICCProfile="+profile, "-o", output, path)
	_, pixels, _ := strings.Cut(readFile(t, output), "ENDHDR\n")
	return []byte(pixels)
}

func TestEachPrintersFiles(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Parallel()
	const cmyk, threeSided = "\ncolor_profile = 'press.icc'", "/MediaBox [ 0 0 441 666 ]"
	pdfx := []string{"%PDF-1.3", "/GTS_PDFXConformance (PDF/X-1a:2001)", "/Trapped /False", "/S /GTS_PDFX",
		"/CreationDate",
		threeSided, "/TrimBox [ 0 9 432 657 ]", "/TrimBox [ 9 9 441 657 ]"}
	for name, test := range map[string]struct {
		keys      string
		expected  []string
		forbidden string
		inkLimit  int
	}{
		"lulu": {
			"print = 'lulu'\nprinter = { min_pages = 2 }", []string{"/MediaBox [ 0 0 450 666 ]"}, "/DeviceCMYK", 0,
		},
		"kdp": {"print = 'kdp'\nprinter = { min_pages = 2 }", []string{threeSided}, "/DeviceCMYK", 0},
		"drivethrurpg": {
			"print = 'drivethrurpg'" + cmyk, append(pdfx, "/DestOutputProfile", "/Count 6"), `RGB| (rg|RG) `, 240,
		},
		"ingramspark": {"print = 'ingramspark'" + cmyk, pdfx, `RGB| (rg|RG) `, 240},
		"gray":        {"print = 'ingramspark'\nprinter = { color = 'gray' }", pdfx, `RGB|CMYK| (rg|RG|k|K) `, 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			directory := buildPrintBook(t, test.keys, "printer")
			for _, part := range []string{"interior", "cover"} {
				path := filepath.Join(directory, part+".pdf")
				pdf.RunProgram(t, "qpdf", "--check", path)
				pdf.RunProgram(t, "qpdf", "--qdf", "--object-streams=disable", path, path+".qdf")
				syntax := regexp.MustCompile(`(?s)stream\n[^\n]*[\x00-\x08\x80-\xff\x{FFFD}].*?endstream`).
					ReplaceAllString(readFile(t, path+".qdf"), "")
				syntax = strings.Join(strings.Fields(syntax), " ")
				forbidden := regexp.MustCompile(test.forbidden +
					`|/SMask|/Transparency|/BM|/ca |/CA |/Annots|/Outlines`)
				if found := forbidden.FindString(syntax); found != "" {
					t.Errorf("the %s has %q", part, found)
				}
				for _, expected := range test.expected {
					if part == "interior" && !strings.Contains(syntax, expected) {
						t.Errorf("the interior lacks %q", expected)
					}
				}
				if test.inkLimit > 0 {
					expectInkLimit(t, renderInks(t, path), test.inkLimit)
				}
			}
			text := pdf.ExtractText(t, filepath.Join(directory, "interior.pdf"))
			for _, expected := range []string{"Body words", "On glass", "Faint words"} {
				if !strings.Contains(text, expected) {
					t.Errorf("%q is no longer text", expected)
				}
			}
		})
	}
}

func expectInkLimit(t *testing.T, pixels []byte, limit int) {
	t.Helper()
	peak := 0
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		peak = max(peak, int(pixels[0])+int(pixels[1])+int(pixels[2])+int(pixels[3]))
	}
	if peak*100 > limit*255 || peak < 128 {
		t.Errorf("the peak ink coverage is %.1f%%, expected 50%% to %d%%", float64(peak)*100/255, limit)
	}
}

func TestInksOfTextAndFills(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Parallel()
	directory := buildPrintBook(t, "print = 'ingramspark'\ncolor_profile = 'press.icc'", "printer")
	counts := map[[4]byte]int{}
	for pixels := renderInks(t, filepath.Join(directory, "interior.pdf")); len(pixels) >= 4; pixels = pixels[4:] {
		counts[[4]byte(pixels)]++
	}
	command := fmt.Sprintf("echo 192 128 64 | %s -n -i*sRGB -o%s", testenv.RequireProgram(t, "transicc"), pressProfile)
	var profiled [4]float64
	for i, field := range strings.Fields(pdf.RunProgram(t, "sh", "-fc", command+" 2>/dev/null"))[:4] {
		profiled[i], _ = strconv.ParseFloat(field, 64)
	}
	for name, expected := range map[string][4]float64{
		"black text": {0, 0, 0, 100}, "device-cmyk()": {60, 0, 20, 10}, "an sRGB fill": profiled,
	} {
		matchCount := 0
		for inks, count := range counts {
			difference := 0.0
			for i, level := range inks {
				difference = max(difference, math.Abs(float64(level)*100/255-expected[i]))
			}
			if difference < 1 {
				matchCount += count
			}
		}
		if matchCount < 300 {
			t.Errorf("only %d pixels have the inks of %s, %v", matchCount, name, expected)
		}
	}
}

// countDifferences compares the means of 6 × 6 blocks, which hides differences in antialiasing.
func countDifferences(t *testing.T, firstPath, secondPath string) (count int) {
	t.Helper()
	const blockSize, tolerance = 6, 40
	first, firstErr := png.Decode(strings.NewReader(readFile(t, firstPath)))
	second, secondErr := png.Decode(strings.NewReader(readFile(t, secondPath)))
	if firstErr != nil || secondErr != nil || first.Bounds() != second.Bounds() {
		t.Fatalf("the images cannot be compared: %v, %v", firstErr, secondErr)
	}
	for y := 0; y < first.Bounds().Dy(); y += blockSize {
		for x := 0; x < first.Bounds().Dx(); x += blockSize {
			var sums [3]int
			for i := range blockSize * blockSize {
				r1, g1, b1, _ := first.At(x+i%blockSize, y+i/blockSize).RGBA()
				r2, g2, b2, _ := second.At(x+i%blockSize, y+i/blockSize).RGBA()
				sums = [3]int{sums[0] + int(r1) - int(r2), sums[1] + int(g1) - int(g2), sums[2] + int(b1) - int(b2)}
			}
			if max(sums[0], sums[1], sums[2], -min(sums[0], sums[1], sums[2])) > tolerance*257*blockSize*blockSize {
				count++
			}
		}
	}
	return count
}

func TestFlattenedAndPNGPagesMatchTheScreenPDF(t *testing.T) {
	t.Parallel()
	directory := buildPrintBook(t,
		"print = 'lulu'\ncover_page = false\npixels_per_inch = 144\nprinter = { min_pages = 2 }",
		"pdf", "printer", "png")
	render := func(name, offset string) string {
		path := filepath.Join(directory, name)
		pdf.RunProgram(t, "pdftoppm", "-png", "-singlefile", "-r", "144", "-x", offset, "-y", offset, "-W", "864",
			"-H", "1296",
			path+".pdf", path)
		return path + ".png"
	}
	screen := render("rulebook", "0")
	// A page has 31,104 blocks. Poppler snaps thin lines and image edges to whole pixels.
	for _, path := range []string{render("interior", "18"), filepath.Join(directory, "001.png")} {
		if count := countDifferences(t, screen, path); count > 60 {
			t.Errorf("%d blocks of %s differ", count, filepath.Base(path))
		}
	}
}
