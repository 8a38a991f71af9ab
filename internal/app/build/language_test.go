package build

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/testenv"
	"rulebook/internal/typeset"
	"rulebook/internal/typeset/frame"
	"rulebook/internal/write/md"
)

func compileValidBook(t *testing.T, path string) (*Book, diag.List) {
	t.Helper()
	book, diagnostics := Builder{}.Compile(path)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	return book, diagnostics
}

// showInvisibleCharacters replaces no-break spaces with _, and narrow ones with ^.
func showInvisibleCharacters(text string) string {
	return strings.NewReplacer("\u00a0", "_", "\u202f", "^").Replace(text)
}

func renderMarkdown(book *Book) string {
	return showInvisibleCharacters(string(md.RenderDocument(book.Doc, book.Doc.Documents[0])))
}

func compileInLanguage(t *testing.T, lang, chapter string) string {
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{
		"book.toml": "title = 'T'\nlang = '" + lang + "'", "a.md": "# T\n\n" + chapter,
		"data/n.json": `{"spelled": "1.250", "list": [1.5, 2]}`,
	})
	return dir
}

// listPrintedLines ends a hyphenated line with =.
func listPrintedLines(t *testing.T, book *Book) (lines []string) {
	t.Helper()
	typesetter, diagnostics := typeset.New(book.Doc)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	pages, _ := typesetter.LayoutPages(book.Doc.Documents[0], false)
	for _, page := range pages.Pages {
		baseline := -1.0
		for _, item := range page.Items {
			if text, ok := item.(frame.Text); ok {
				if text.Y != baseline {
					lines, baseline = append(lines, ""), text.Y
				}
				lines[len(lines)-1] += text.Text + map[bool]string{true: "="}[text.Hyphenated]
			}
		}
	}
	return lines
}

func TestGermanQuotesAndLabels(t *testing.T) {
	book, _ := compileValidBook(t, "testdata/language/german-quotes")
	for _, text := range []string{renderMarkdown(book), strings.Join(listPrintedLines(t, book), "\n")} {
		if !strings.Contains(text, "„Halt“ und würfelt. Er sagt „Weiter“") ||
			!strings.Contains(strings.ToLower(text), "warnung") {
			t.Error(text)
		}
	}
}

func TestFrenchPunctuationStaysWithItsWords(t *testing.T) {
	book, _ := compileValidBook(t, "testdata/language/french-spacing")
	lines, stranded := listPrintedLines(t, book), regexp.MustCompile(`^\pZ*[»:;!?]|«\pZ*$`)
	if len(lines) < 40 || !strings.Contains(showInvisibleCharacters(strings.Join(lines, "")), "«_halte_»") {
		t.Errorf("the lines are %q", lines)
	}
	for _, line := range lines {
		if stranded.MatchString(line) {
			t.Errorf("a mark is stranded in %q", line)
		}
	}
}

func TestGermanHyphens(t *testing.T) {
	dir := t.TempDir()
	patterns, err := os.ReadFile(testenv.RequireFile(t, "/usr/share/hyphen/hyph_de_DE.dic"))
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("testdata/language/german-hyphens"))
	}
	if err != nil || os.WriteFile(filepath.Join(dir, "hyph_de_DE.dic"), patterns, 0o666) != nil {
		t.Fatal(err)
	}
	book, _ := compileValidBook(t, dir)
	starts := strings.Fields("Run Runden Rundenen wei Bar Barba rück To Todes kos Le Lebens Lebenspunk")
	broken := regexp.MustCompile(`(\pL+)=`).FindAllStringSubmatch(strings.Join(listPrintedLines(t, book), "\n"), -1)
	for _, match := range broken {
		if !slices.Contains(starts, match[1]) {
			t.Errorf("a line ends in %s-", match[1])
		}
	}
	if len(broken) == 0 {
		t.Error("no word is hyphenated")
	}
}

func TestLangSelectsNumberSeparators(t *testing.T) {
	for _, test := range []struct{ lang, typed, expected string }{
		{"de", `"Er sagt 'Halt', geht's?" Hans' Axt, "'so'"`, "„Er sagt ‚Halt‘, geht’s?“ Hans’ Axt, „‚so‘“"},
		{"de-CH", `"Halt"`, "«Halt»"},
		{"sv", `"Han sa 'stopp'" och ""`, "”Han sa ’stopp’” och ””"},
		{"he", `"קרב" צה"ל`, "”קרב” צה״ל"},
		{"ja", `彼は"止まれ"と`, "彼は「止まれ」と"},
		{"fr", "\"l'épée?\" «Non»; **Bonus** : 5 % à 12:30, d6! et\n? `a ? b` <http://a.fr/b?>",
			"«_l’épée^?_» «_Non_»^; **Bonus**_: 5^% à 12:30, d6! et^? `a ? b` <http://a.fr/b?>"},
		{"fr-CA", "Quoi? Note: oui", "Quoi? Note_: oui"},
		{"de", `{{ number 1250000.5 }}; {{ fixed 1 2 }}; {{ percent 12.5 }}; {{ ratio 1 3 }}; {{ div 7 2 }}; {{ ` +
			`signed 0.5 }}`, "1.250.000,5; 2,0; 12,5_%; 33_%; 3,5; +0,5"},
		{"de", `{{ $o := odds "d6" }}{{ $o.Mean }}; {{ $o.Chance 1 }}; {{ ($o.Chance 1).Percent 2 }}; {{ sub 1 ` +
			`($o.Chance 1) }}`, "3,5; 16,7_%; 16,67_%; 83,3_%"},
		{"de", `{{ data.n.spelled }}; {{ join " / " data.n.list }}; {{ printf "%v kg" 0.5 }}; {{ span -1.5 2 }}; {{ ` +
			`add (div 1 2) 1 }}`, "1.250; 1,5 / 2; 0,5 kg; −1,5 bis 2; 1,5"},
		{"en", `{{ $p := sub 1 ((odds "d6").Chance 1) }}{{ $p }}; {{ $p.Rat }}; {{ printf "%.2f" $p }}; {{ mul 6 $p }}`,
			"83.3%; 5/6; 0.83; 5"},
		{"fr", `{{ plotOdds "d6!" }}`, "25 ou plus"},
		{"de'\n[words]\nodds_of = '*{dice}* | Würfe'\n#", `{{ plotOdds "2d6>=5!" }}`, `\*2d6>=5!\* `},
	} {
		book, diagnostics := compileValidBook(t, compileInLanguage(t, test.lang, test.typed))
		if actual := renderMarkdown(book); !strings.Contains(actual, test.expected) || len(diagnostics) > 0 {
			t.Errorf("%s: %s\n got %s %v\nexpected %s", test.lang, test.typed, actual, diagnostics, test.expected)
		}
	}
}

func TestChecksReadTheLanguagesNumbers(t *testing.T) {
	const table = "| 1d4 × 1.000 | Ort |\n|-|-|\n| 1.000–2.000 | a |\n"
	for _, test := range []struct{ lang, chapter, expected string }{
		{"de", "7 (2W6), 7 (2W6), 3,5 (1W6), 2.500 (1W4 × 1.000)", ""},
		{"de", "7 (2W6), 7 (2W6), 3,7 (1W6)", "the average of 1W6 is 3.5, not 3,7"},
		{"fr", "7 (2d6), 7 (2d6), {{ number 2500 }} (1d4 × {{ number 1000 }})", ""},
		{"de", table + "| 3.000–4.000 | b |", ""},
		{"de", table + "| 4.000 | b |", "nothing on 3000"},
		{"de", "<!-- plot stacked -->\n\n| x | y |\n|-|-|\n| 0,5 | 1.250,5 |\n| 1 | 2.5 |", ""},
		{"de", "{{ range list 1 2 }}{{ words . }}{{ end }}",
			`a.md:3:24: warning: words knows only English, and this book's lang is "de"`},
		{"de'\nstrict_words = true\n#", "", "book.toml:3:1: warning: strict_words knows only English"},
		{"de'\n[words]\nnot = 'x'\n#", "", `book.toml:4:1: there is no fixed word "not"; did you mean "note"?`},
	} {
		_, diagnostics := Builder{}.Compile(compileInLanguage(t, test.lang, test.chapter))
		if !strings.Contains(diagnostics.String(), test.expected) || len(diagnostics) != min(len(test.expected), 1) {
			t.Errorf("%s: %s\n got %v\nexpected %s", test.lang, test.chapter, diagnostics, test.expected)
		}
	}
}
