package hyphen

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rulebook/internal/diag"
	"rulebook/internal/project/design"
	"rulebook/internal/testenv"
)

func hyphenateText(p *Patterns, text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		for _, point := range slices.Backward(p.FindBreaks(word)) {
			words[i] = words[i][:point] + "=" + words[i][point:]
		}
	}
	return strings.Join(words, " ")
}

func expectPoints(t *testing.T, file, expected string) {
	t.Helper()
	p, diagnostics := Load(&design.File{Data: []byte(file)})
	if actual := hyphenateText(p, strings.ReplaceAll(expected, "=", "")); actual != expected || len(diagnostics) > 0 {
		t.Errorf("got %q and %v, expected %q", actual, diagnostics, expected)
	}
}

func TestFormats(t *testing.T) {
	for name, test := range map[string]struct{ file, expected string }{
		"bare list": {"1b 2bc", "aa=baaa aabcaa abaaa aaaba"},
		"word ends": {".aa1 1zzz.", "aa=aaa baaaaa bzzz=zzz"},
		"minimums":  {"UTF-8\r\nLEFTHYPHENMIN 3\r\nRIGHTHYPHENMIN 1\r\n1b\r\n", "aab=b=bb"},
		"Latin-1":   {"ISO8859-1\n\xe91t\n", "répé=tez"},
		"KOI8":      {"KOI8-R\n\xcf1\xcc\n", "Мо=локо"},
		"levels":    {"UTF-8\n1c\nNEXTLEVEL\n1b .c1a\n", "aa=c=aa=baa"},
		"room at a joint": {
			"UTF-8\nCOMPOUNDLEFTHYPHENMIN 2\nCOMPOUNDRIGHTHYPHENMIN 2\n1c\nNEXTLEVEL\n1b\n", "aab=cba=baa",
		},
		"respelling": {"UTF-8\n1b\nc1k/k=k,1,2\n", "zucker=bar"},
		"comments":   {"UTF-8\n% 1c\n# 1d\n1b\n", "aacad=baa"},
		"TeX and exception": {
			"% \\patterns{1c}\n\\patterns{ % 1d\n1b\n}\n\\hyphenation{aaaab-bbb}", "acd=bcdc aaaab=bbb",
		},
	} {
		t.Run(name, func(t *testing.T) { expectPoints(t, test.file, test.expected) })
	}
}

func TestWhichWordsAreHyphenated(t *testing.T) {
	expectPoints(t, "1b", "“Aa=baa,” aa=baa’s l’aa=baa AABAA aaBaabaa aabaa6 aabaa.com")
	if actual := (*Patterns)(nil).FindBreaks("anything"); actual != nil {
		t.Errorf("no patterns give %v", actual)
	}
}

func TestDebianDictionaries(t *testing.T) {
	for name, expected := range map[string]string{
		"hyph_en_US.dic": "hy=phen=ation Con=sti=tu=tion al=go=rithm strength",
		"hyph_de_DE.dic": "Run=den=en=de Bar=ba=ren rück=wärts To=des=stoß Le=bens=punk=te",
		"hyph_en_GB.dic": "hy=phen=a=tion Con=sti=tu=tion strength",
	} {
		data, err := os.ReadFile(testenv.RequireFile(t, "/usr/share/hyphen/"+name))
		if err != nil {
			t.Fatal(err)
		}
		expectPoints(t, string(data), expected)
	}
}

func TestOtherFilesAreRejected(t *testing.T) {
	for file, expected := range map[string]string{
		"":                    "holds no patterns",
		"UTF-8\nsome words\n": "holds no patterns",
		"EBCDIC\n\xe91t":      `is not UTF-8, and its first line ("EBCDIC")`,
	} {
		_, diagnostics := Load(&design.File{Name: "x.dic", Pos: diag.Start("book.toml"), Data: []byte(file)})
		if !strings.HasPrefix(diagnostics.String(), "book.toml:1:1: the hyphenation file x.dic "+expected) {
			t.Errorf("%q gives %q, expected %q", file, diagnostics, expected)
		}
	}
}

func FuzzPoints(f *testing.F) {
	f.Add("UTF-8\n.a1 1é2.\n", "İaaéaaé")
	f.Add(`\patterns{1a}\hyphenation{ab-cde}`, "abcde")
	f.Fuzz(func(t *testing.T, file, word string) {
		p, _ := Load(&design.File{Data: []byte(file)})
		previous := 0
		for _, point := range p.FindBreaks(word) {
			if point <= previous || point >= len(word) || !utf8.RuneStart(word[point]) {
				t.Fatalf("%q breaks at %v", word, p.FindBreaks(word))
			}
			previous = point
		}
	})
}

// BenchmarkLoadAndFind is one build's work: each distinct word once.
func BenchmarkLoadAndFind(b *testing.B) {
	patterns, err := os.ReadFile(testenv.RequireFile(b, "/usr/share/hyphen/hyph_en_US.dic"))
	text, textErr := os.ReadFile(testenv.RequireShared(b, "corpus/srd52/07_Spells.md"))
	if err != nil || textErr != nil {
		b.Fatal(err, textErr)
	}
	words := strings.Fields(string(text))
	for b.Loop() {
		p, _ := Load(&design.File{Data: patterns})
		for _, word := range words {
			p.FindBreaks(word)
		}
	}
}
