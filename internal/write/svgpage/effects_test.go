package svgpage_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
	"rulebook/internal/write/pdf"
	"rulebook/internal/write/svgpage"
)

const (
	effectsImage = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="80" viewBox="0 0 40 80">
		<rect width="40" height="80" fill="teal"/><circle cx="20" cy="20" r="15" fill="gold"/></svg>`
	// Each case is a box of the class cN, with a child, in a cell of a grid.
	effectsBaseCSS = `@page { margin: 0; color: transparent; --folio-color: transparent }
		h1 { display: none } figure { margin: 0 }
		.grid { display: grid; grid-template-columns: repeat(4, 96pt); grid-auto-rows: 96pt;
			background: linear-gradient(90deg, #fc6, #6cf) }
		.grid > div { margin: 15pt; background: crimson } .child { width: 50%; height: 30pt; background: navy }`
)

var effectCases = []string{
	"opacity: 0.5",
	"mix-blend-mode: multiply",
	"mix-blend-mode: difference; opacity: 80%",
	"mask-image: linear-gradient(black 30%, transparent)",
	"mask: radial-gradient(circle, black 40%, transparent 70%) center / 80% 80% no-repeat",
	"mask: linear-gradient(to right, white, black) luminance",
	"transform: rotate(20deg)",
	"transform: translate(10%, -5pt) scale(0.8, 1.1) skewX(10deg); transform-origin: left top",
	"rotate: -15deg; transform: matrix(0.9, 0.1, 0, 0.9, 4, 0); opacity: 0.7",
	"box-shadow: 4pt 4pt 8pt black; border-radius: 12pt",
	"border: 9pt solid #0004; background: url(IMAGE) right bottom / contain no-repeat white",
	"background: linear-gradient(red -50%, transparent, #00f8 150%)",
	"background: repeating-linear-gradient(45deg, black, white 12pt, black 30pt)",
	"border: 9pt solid; border-image: url(IMAGE) 10 fill repeat",
}

var objectFitCases = []string{"cover; object-position: top", "contain; object-position: right", "none", "scale-down"}

func TestEffectsMatchChromium(t *testing.T) {
	mutool, tab, directory := testenv.RequireProgram(t, "mutool"), browser.Open(t), t.TempDir()
	imageURL := encodeDataURL("image/svg+xml", []byte(effectsImage))
	stylesheet, markdown, html := effectsBaseCSS, "# T\n\n::::: grid\n", ""
	for i, declarations := range effectCases {
		stylesheet += fmt.Sprintf("\n.grid > .c%d { %s }", i, declarations)
		markdown += fmt.Sprintf(":::: c%d\n::: child\n:::\n::::\n\n", i)
		html += fmt.Sprintf(`<div class="c%d"><div class="child"/></div>`, i)
	}
	for i, value := range objectFitCases {
		stylesheet += fmt.Sprintf("\n.f%d img { display: block; width: 66pt; height: 48pt; object-fit: %s }", i, value)
		markdown += fmt.Sprintf("::: f%d\n![a](a.svg)\n:::\n\n", i)
		html += fmt.Sprintf(`<div class="f%d"><img src="%s"/></div>`, i, imageURL)
	}
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": "title = 'T'\npaper = 'a5'\ncolumns = 1\ntitle_page = false\nlook.css = 'a.css'",
		"a.css":     strings.ReplaceAll(stylesheet, "IMAGE", "a.svg"), "a.svg": effectsImage,
		"a.md": markdown + ":::::",
	})
	pages := layOutBook(t, directory)
	page := pages.Pages[0]
	file, err := pdf.Paint(pages, pdf.Options{Tagged: true})
	requireNoError(t, err)
	pdfPath, pngPath := filepath.Join(directory, "a.pdf"), filepath.Join(directory, "a.png")
	requireNoError(t, os.WriteFile(pdfPath, file, 0o644))
	requireNoError(t, exec.Command(mutool, "draw", "-r", "144", "-o", pngPath, pdfPath, "1").Run())
	rendered, err := os.ReadFile(pngPath)
	requireNoError(t, err)

	reference := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %f %f">
		<foreignObject width="100%%" height="100%%"><div xmlns="http://www.w3.org/1999/xhtml" class="grid">%s</div>
		</foreignObject><style>* { box-sizing: border-box } %s</style></svg>`,
		page.Width/0.75, page.Height/0.75, html, strings.ReplaceAll(stylesheet, "IMAGE", imageURL))
	for name, svg := range map[string][]byte{
		"Chromium": reference, "the preview": svgpage.Paint(pages, page, embedImage),
	} {
		script := fmt.Sprintf(maxDifferenceScript, encodeDataURL("image/png", rendered),
			encodeDataURL("image/svg+xml", svg), 2*page.Width, 2*page.Height)
		if maxDifference := browser.Eval[float64](tab, script); maxDifference > 32 {
			t.Errorf("%s differs from the PDF by %.0f levels", name, maxDifference)
		}
	}
}
