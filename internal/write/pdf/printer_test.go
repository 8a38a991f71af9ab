package pdf_test

import (
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/testenv"
	"rulebook/internal/write/pdf"
)

func TestPrinterFileSizesAndResolution(t *testing.T) {
	paths, directory := map[string]string{}, t.TempDir()
	for _, file := range renderPDFs(t, compileBook(t, testenv.GetCasePath(t, "printed"))) {
		paths[file.Path] = pdf.WriteFile(t, directory, file.Path, file.Data)
	}
	for name, expectedParts := range map[string][]string{
		"rulebook.pdf":          {"Page size: 432 x 648 pts"},
		"rulebook-interior.pdf": {"Pages: 4", "Page size: 450 x 666 pts", "TrimBox: 9.00 9.00 441.00 657.00"},
		"rulebook-cover.pdf":    {"Pages: 1", "Page size: 900 x 666 pts", "TrimBox: 9.00 9.00 891.00 657.00"},
	} {
		info := strings.Join(strings.Fields(pdf.RunProgram(t, "pdfinfo", "-box", paths[name])), " ")
		for _, expected := range expectedParts {
			if !strings.Contains(info, expected) {
				t.Errorf("%s lacks %q: %s", name, expected, info)
			}
		}
	}
	list := pdf.RunProgram(t, "pdfimages", "-list", paths["rulebook-interior.pdf"])
	if actual := regexp.MustCompile(` 600 +600 `).FindAllString(list, -1); len(actual) != 2 {
		t.Errorf("both sizes of the image should have 600 DPI:\n%s", list)
	}
}
