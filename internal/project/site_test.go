package project

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rulebook/internal/diag"
	"rulebook/internal/testenv"
)

// loadArchive extracts a txtar archive and loads the book in its subdirectory bookPath.
func loadArchive(t *testing.T, archive *txtar.Archive, bookPath string) (*Book, diag.List) {
	t.Helper()
	directory, files := t.TempDir(), map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	testenv.WriteFiles(t, directory, files)
	return Load(filepath.Join(directory, bookPath))
}

// TestToolsHidePages loads each archive at each path that its comment names. A file that contains PUBLIC must be a
// chapter, or a visible resource, and one that contains HIDDEN must be neither.
func TestToolsHidePages(t *testing.T) {
	paths, _ := filepath.Glob("testdata/hidden/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for bookPath := range strings.FieldsSeq(string(archive.Comment)) {
			t.Run(filepath.Base(path)+":"+bookPath, func(t *testing.T) { checkVisibility(t, archive, bookPath) })
		}
	}
}

func checkVisibility(t *testing.T, archive *txtar.Archive, bookPath string) {
	book, diagnostics := loadArchive(t, archive, bookPath)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	for _, file := range archive.Files {
		name, inside := cutDirectory(file.Name, bookPath)
		expected := strings.Contains(string(file.Data), "PUBLIC")
		if !inside || !expected && !strings.Contains(string(file.Data), "HIDDEN") {
			continue
		}
		onDisk := filepath.Join(book.Root.Dir, name)
		if filepath.Base(filepath.Dir(bookPath)) == contentDir {
			onDisk = filepath.Join(book.Dir, name)
		}
		actual := slices.ContainsFunc(book.Documents[0].Chapters, func(c Chapter) bool { return c.File == onDisk })
		if relativePath, _ := findRelativePath(book.Dir, onDisk); !isMarkdown(name) {
			actual = !book.Files.IsHidden(relativePath)
		}
		if actual != expected {
			t.Errorf("%s: published = %v, expected %v", file.Name, actual, expected)
		}
	}
}

func TestUnreadableConfigurationIsAnError(t *testing.T) {
	for files, expected := range map[string]string{
		"-- mkdocs.yml --\nsite_name: A\nb: c: d\n-- docs/a.md --\n": "mkdocs.yml:2:1: this file may hide pages",
		"-- mkdocs.yml --\nINHERIT: base.yml\n-- docs/a.md --\n":     "mkdocs.yml:1:1: INHERIT names base.yml",
		"-- mkdocs.yml --\nINHERIT: mkdocs.yml\n-- docs/a.md --\n":   "inherits from itself",
		"-- _config.yml --\nexclude: [gm\n-- a.md --\n":              "invalid YAML",
		"-- hugo.toml --\ntitle = A\n-- content/a.md --\n":           "hugo.toml:1:9: this file may hide pages",
		"-- hugo.toml --\nignoreFiles = ['(']\n-- content/a.md --\n": `the pattern "(" may hide pages`,

		"-- hugo.toml --\n-- content/a.md --\n---\npublishDate: soon\n---\n": "a.md:1:1: publishdate decides " +
			"whether",
		"-- _config.yml --\n-- _posts/2020-01-01-a.md --\n---\ndate: soon\n---\n": `"soon" is not a date`,

		"-- book.toml --\n[book]\n-- src/SUMMARY.md --\n- [Draft]()\n-- src/a.md --\n": "every Markdown file",

		"-- book.toml --\ntitle = 'T'\n[[document]]\nname = 'free'\n" +
			"[[document]]\nname = 'paid'\nsite = false\nchapters = '*.md'\n-- a.md --\n": "book.toml:2:3: every " +
			"chapter",
	} {
		_, diagnostics := loadArchive(t, txtar.Parse([]byte(files)), ".")
		if !diagnostics.HasErrors() || !strings.Contains(diagnostics.String(), expected) {
			t.Errorf("%q: got %v, expected %q", files, diagnostics, expected)
		}
	}
}
