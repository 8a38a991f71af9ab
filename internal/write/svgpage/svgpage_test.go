package svgpage_test

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/pdf"
	"rulebook/internal/write/svgpage"
)

func TestMain(m *testing.M) {
	defer browser.Stop()
	m.Run()
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func layOutBook(t *testing.T, directory string) *frame.Document {
	t.Helper()
	book := buildtest.Compile(t, directory, nil).Doc
	typesetter, _ := typeset.New(book)
	pages, diagnostics := typesetter.LayoutPages(book.Documents[0], false)
	if pages == nil {
		t.Fatal(diagnostics)
	}
	return pages
}

func encodeDataURL(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}

func embedImage(asset *doc.Asset, _ float64) string {
	data, _ := asset.Read()
	return encodeDataURL(asset.MediaType, data)
}

func TestTextIsEscaped(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{"a&b.md": "`\"><script>&amp;`"})
	pages := layOutBook(t, "a&b.md")
	var page struct {
		Runs []struct {
			Label string `xml:"aria-label,attr"`
		} `xml:"g"`
	}
	requireNoError(t, xml.Unmarshal(svgpage.Paint(pages, pages.Pages[0], embedImage), &page))
	if actual := fmt.Sprint(page.Runs); !strings.Contains(actual, `{"><script>&amp;}`) {
		t.Errorf("the runs are %s", actual)
	}
}

// maxDifferenceScript returns the maximum difference, from 0 to 255, between the mean colors of corresponding small
// squares of two images.
const maxDifferenceScript = `Promise.all([%q, %q].map(async (src) => {
	const image = new Image();
	image.src = src;
	await image.decode();
	return image;
})).then((images) => {
	const side = 12, { width, height } = images[0];
	const [a, b] = images.map((image) => {
		const paper = new OffscreenCanvas(width, height).getContext("2d");
		paper.fillStyle = "#fff";
		paper.fillRect(0, 0, width, height);
		paper.drawImage(image, 0, 0, %f, %f);
		return paper.getImageData(0, 0, width, height).data;
	});
	const sums = new Float64Array(4 * Math.ceil(width / side) * Math.ceil(height / side));
	for (let y = 0; y < height - 1; y++) for (let x = 0; x < width - 1; x++) for (let c = 0; c < 3; c++) {
		const at = 4 * (y * width + x) + c;
		sums[4 * (Math.floor(y / side) * Math.ceil(width / side) + Math.floor(x / side)) + c] += a[at] - b[at];
	}
	return sums.reduce((worst, sum) => Math.max(worst, Math.abs(sum) / side / side), 0);
})`

func TestPagesMatchThePDF(t *testing.T) {
	mutool, tab, directory := testenv.RequireProgram(t, "mutool"), browser.Open(t), t.TempDir()
	requireNoError(
		t,
		os.CopyFS(directory, os.DirFS(filepath.Join(testenv.GetRoot(t), "internal", "write", "pdf", "testdata",
			"drawings"))))
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": "title = 'T'\npaper = 'a5'\ncolumns = 1\nfont_size = 16\njustify = true",
		"a.md": "# Drawings\n\nPlain, *slanted*, **bold**, ~~struck~~ and `coded` words; ⚄ **⚄** fi é שלום.\n\n" +
			"| Roll | Find |\n|---|---|\n| 1 | A key |\n\n![Effects](effects.svg)\n\n![A " +
			"map](map.svg)\n\n![Shapes](shapes.svg)",
	})
	for _, book := range []string{directory, filepath.Join(testenv.GetRoot(t), "testdata", "styled")} {
		pages, outputDirectory := layOutBook(t, book), t.TempDir()
		file, err := pdf.Paint(pages, pdf.Options{})
		requireNoError(t, err)
		requireNoError(t, os.WriteFile(filepath.Join(outputDirectory, "a.pdf"), file, 0o644))
		const scale = 2
		requireNoError(t, exec.Command(mutool, "draw", "-r", strconv.Itoa(72*scale), "-o",
			filepath.Join(outputDirectory, "%d.png"), filepath.Join(outputDirectory, "a.pdf")).Run())
		for i, page := range pages.Pages {
			expected, err := os.ReadFile(filepath.Join(outputDirectory, fmt.Sprint(i+1, ".png")))
			requireNoError(t, err)
			actual := svgpage.Paint(pages, page, embedImage)
			maxDifference := browser.Eval[float64](
				tab,
				fmt.Sprintf(maxDifferenceScript, encodeDataURL("image/png", expected),
					encodeDataURL("image/svg+xml", actual), scale*page.Width, scale*page.Height))
			if maxDifference > 32 {
				t.Errorf("%s: page %d differs from the PDF's by %.0f levels", book, i+1, maxDifference)
			}
		}
	}
}
