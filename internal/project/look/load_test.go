package look

import (
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/project/css"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

func loadStylesheet(t *testing.T, stylesheet string) (design.Look, diag.List) {
	t.Helper()
	const svgImage = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" ` +
		`fill="var(--accent)"/></svg>`
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"other.svg": svgImage, "book/book.css": stylesheet,
		"book/more/a.css": `b { background: url("my%20art.svg") }`, "book/more/my art.svg": svgImage,
	})
	root, err := source.OpenRoot(filepath.Join(dir, "book"))
	if err != nil {
		t.Fatal(err)
	}
	l := design.DefaultLook()
	diagnostics := Load(&l, root, filepath.Join(root.Dir, "book.css"), diag.Start("book.toml"))
	return l, diagnostics
}

func TestURLsResolveFromTheirStylesheet(t *testing.T) {
	l, diagnostics := loadStylesheet(t, "\ufeff@import 'more/a.css';\r\n:root { --accent: teal }")
	files := css.CollectFiles(l.CSS.Rules)
	if len(diagnostics) > 0 || len(files) != 1 || l.Accent.Hex() != "#008080" {
		t.Fatalf("%d files, the accent %s and %s", len(files), l.Accent.Hex(), diagnostics)
	}
	if data, _ := files[0].Read(); !strings.Contains(string(data), "#008080") ||
		!strings.Contains(css.Format(l.CSS.Rules, "../"), `url("../images/my-art-`) {
		t.Errorf("%s is published by %s", data, css.Format(l.CSS.Rules, "../"))
	}
}

func TestURLsStayInTheProject(t *testing.T) {
	for stylesheet, expected := range map[string]string{
		"p { background: url(../other.svg) }":              "leads outside the project",
		"p { background: url(/other.svg) }":                "is not a file of the project",
		"p { background: url(lost.png) }":                  "lost.png does not exist",
		"p { background: url(https://example.org/a.png) }": "warning: https://example.org/a.png is on the web",
		"@import url(//example.org/a.css);":                "is on the web",
		"@import 'book.css';":                              "is imported already",
	} {
		l, diagnostics := loadStylesheet(t, "\n"+stylesheet)
		if actual := diagnostics.String(); !strings.Contains(actual, "book.css:2:") ||
			!strings.Contains(actual, expected) || strings.Contains(css.Format(l.CSS.Rules, ""), "url") {
			t.Errorf("%s gives %s%s", stylesheet, actual, css.Format(l.CSS.Rules, ""))
		}
	}
}
