package build

import (
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/testenv"
	"rulebook/internal/verify/figure"
)

// compileFiles reads a book of the given files, whose game has the one rule "hp".
func compileFiles(t *testing.T, files map[string]string) (*Book, diag.List) {
	t.Helper()
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, "book", files)
	return Builder{Games: Games{"game": {"hp": 13}}}.Compile("book")
}

func setLoader(t *testing.T, loader rule.Loader) {
	standard := rule.LoadModule
	t.Cleanup(func() { rule.LoadModule = standard })
	rule.LoadModule = loader
}

type brokenRecord struct{ rule.Record }

func (brokenRecord) Keys() []string { panic("broken") }

func TestAPanicInOneChapterLeavesTheOthersReported(t *testing.T) {
	for _, serial := range []bool{false, true} {
		setLoader(t, func(*source.Root, rule.Module) (*rule.Set, diag.List) {
			return &rule.Set{Values: map[string]any{"record": brokenRecord{}}, IsSerial: serial}, nil
		})
		book, diagnostics := compileFiles(t, map[string]string{
			"book.toml": "title = 'T'\nrules = 'rules.mjs'", "a.md": "{{ len record }}", "b.md": "{{ nonesuch }}",
		})
		if book != nil || len(diagnostics) != 2 ||
			!strings.HasPrefix(diagnostics[0].Error(), "book/a.md:1:1: internal error: broken") ||
			!strings.HasPrefix(diagnostics[1].Error(), "book/b.md:1:4: there is no rule") {
			t.Errorf("serial %v: got %v", serial, diagnostics)
		}
	}
}

func TestAPanicOutsideAnyChapterIsAnError(t *testing.T) {
	setLoader(t, func(*source.Root, rule.Module) (*rule.Set, diag.List) { panic("broken") })
	book, diagnostics := compileFiles(t,
		map[string]string{"book.toml": "title = 'T'\nrules = 'rules.mjs'", "a.md": "A."})
	if book != nil || !strings.HasPrefix(diagnostics.String(), "book:1:1: internal error: broken") {
		t.Errorf("got %v", diagnostics)
	}
}

func TestLintIgnoreSilencesNoError(t *testing.T) {
	_, diagnostics := compileFiles(t, map[string]string{
		"book.toml": "title = 'T'\nrules = 'game'\nstrict = true",
		"a.md":      "<!-- lint-ignore -->\nTake 35 {{ assert (gt hp 20) }}from [a fall](nowhere.md).",
	})
	var codes []string
	for _, diagnostic := range diagnostics {
		codes = append(codes, diagnostic.Code)
	}
	if expected := []string{figure.CodeTyped, expand.CodeAssert}; !slices.Equal(codes, expected) {
		t.Errorf("got %q, expected %q", codes, expected)
	}
}

func TestInvalidTOMLCausesNoTemplateErrors(t *testing.T) {
	_, diagnostics := compileFiles(t, map[string]string{
		"book.toml": "rules = 'game'\ntitle = 'T", "a.md": "{{ hp }}", "t.tmpl": `{{ define "t" }}{{ hp }}{{ end }}`,
	})
	if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].Error(), "book/book.toml:2:") {
		t.Errorf("got %v, expected only the error in book.toml", diagnostics)
	}
}

func TestTitlesGetCurlyQuotes(t *testing.T) {
	book, diagnostics := compileFiles(t, map[string]string{
		"book.toml": `title = "The Player's \"Own\" 10' Pole"`, "a.md": "---\ntitle: Thieves' tools\n---\nText.",
	})
	if book == nil {
		t.Fatal(diagnostics)
	}
	const expected = "The Player’s “Own” 10′ Pole"
	document := book.Doc.Documents[0]
	if chapter := document.Chapters[0].Title; book.Doc.Title != expected || document.Title != expected ||
		chapter != "Thieves’ tools" {
		t.Errorf("got %q, %q and %q", book.Doc.Title, document.Title, chapter)
	}
}
