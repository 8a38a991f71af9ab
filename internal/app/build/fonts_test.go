package build_test

import (
	"archive/zip"
	"bytes"
	"path"
	"slices"
	"strings"
	"testing"

	"codeberg.org/go-fonts/latin-modern/lmromancaps10regular"
	"codeberg.org/go-fonts/latin-modern/lmromandunh10regular"

	"rulebook/internal/app/build"
	"rulebook/internal/app/build/buildtest"
	"rulebook/internal/diag"
	"rulebook/internal/testenv"
	"rulebook/internal/write"
)

// listPublishedFonts returns the names of the fonts on the site, and in the EPUB.
func listPublishedFonts(t *testing.T, setting string, heading []byte) (site, epub []string, diagnostics diag.List) {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"book.toml": "title = 'A'\n[look]\nheading = 'h.otf'\ncss = 'book.css'\n" + setting,
		"book.css": "@font-face { font-family: Mine; src: url(mine.otf); } em { font-family: Mine; } " +
			"dt { font-family: 'STIX Two Text', serif; }",
		"h.otf": string(heading), "mine.otf": string(lmromancaps10regular.TTF), "a.md": "# A\n\n*B*\n",
	})
	files, diagnostics := build.Builder{}.Render(buildtest.Compile(t, dir, nil), []string{"html", "epub"},
		write.Options{})
	add := func(names []string, file string) []string {
		if ext := path.Ext(file); ext == ".otf" || ext == ".ttf" {
			name, _, _ := strings.Cut(path.Base(file), "-")
			names = append(names, name)
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	for _, file := range files["html"] {
		site = add(site, file.Path)
	}
	for _, file := range files["epub"] {
		archive, err := zip.NewReader(bytes.NewReader(file.Data), int64(len(file.Data)))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range archive.File {
			epub = add(epub, entry.Name)
		}
	}
	return site, epub, diagnostics
}

func TestFontsArePublishedOnlyOnRequest(t *testing.T) {
	for setting, expected := range map[string]string{
		"":                     "",
		"publish_fonts = true": "liberationmono liberationsans liberationserif lmromandunh10 mine stixtwotext",
	} {
		site, epub, diagnostics := listPublishedFonts(t, setting, lmromandunh10regular.TTF)
		if strings.Join(site, " ") != expected || !slices.Equal(site, epub) || len(diagnostics) > 0 {
			t.Errorf("with %q the site has %v and the EPUB %v\n%s", setting, site, epub, diagnostics)
		}
	}
	site, _, diagnostics := listPublishedFonts(t, "publish_fonts = true", lmromandunh10regular.TTF[:5000])
	if len(site) > 0 || !strings.Contains(diagnostics.String(), "book.toml:3:1: the font h.otf is corrupt") {
		t.Errorf("a damaged font gives %v and %s", site, diagnostics)
	}
}
