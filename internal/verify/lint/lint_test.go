package lint

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/markdown"
	"rulebook/internal/source"
	"rulebook/internal/testenv"
)

func parseChapter(tb testing.TB, name, text string) *doc.Chapter {
	tb.Helper()
	file, diagnostics := source.Decode(name, []byte(text))
	if file == nil {
		tb.Fatal(diagnostics)
	}
	chapter, _ := markdown.Parse(source.NewVerbatim(file), markdown.Options{})
	return chapter
}

func parseFile(tb testing.TB, path string) *doc.Chapter {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return parseChapter(tb, filepath.Base(path), string(text))
}

func newBook(chapters ...*doc.Chapter) *doc.Book {
	return &doc.Book{Documents: []*doc.Document{{Chapters: chapters}}}
}

// formatMessage returns a finding's message. A hint's starts with "?", and lacks the remedy.
func formatMessage(d diag.Diagnostic) string {
	if message, _, _ := strings.Cut(d.Message, ";"); d.Hint {
		return "?" + message
	}
	return d.Message
}

func lintMessages(t *testing.T, text string) string {
	t.Helper()
	book := newBook(parseChapter(t, "a.md", text))
	var found []string
	for _, d := range RemoveSuppressed(book, CheckBook(book)) {
		found = append(found, formatMessage(d))
	}
	return strings.Join(found, "; ")
}

// formatTable returns a two-column table whose first column has the cells of column, separated by ";".
func formatTable(column string) string {
	cells := strings.Split(column, ";")
	return "|" + cells[0] + "|Result|\n|-|-|\n|" + strings.Join(cells[1:], "|x|\n|") + "|x|\n\n"
}

func expectFindings(t *testing.T, findings diag.List, expected ...string) {
	t.Helper()
	var actual []string
	for _, d := range findings {
		actual = append(actual, fmt.Sprintf("%v %s: %s", d.Pos, d.Code, formatMessage(d)))
	}
	if g, w := strings.Join(actual, "\n"), strings.Join(expected, "\n"); g != w {
		t.Errorf("got\n%s\nwant\n%s", g, w)
	}
}

func TestCases(t *testing.T) {
	expectFindings(t, CheckBook(newBook(parseFile(t, "testdata/roll-tables-right.md"))))
	expectFindings(t, CheckBook(newBook(parseFile(t, "testdata/roll-tables-wrong.md"))),
		"roll-tables-wrong.md:6:3 roll-gap: the d100 table has nothing on 41",
		`roll-tables-wrong.md:11:3 roll-overlap: the 2d6 table has 7 twice, in rows "2-7" and "7-12"`,
		"roll-tables-wrong.md:16:3 roll-range: ?7 is not on a d6",
		"roll-tables-wrong.md:18:18 average: ?the average of 3d6 + 2 is 12.5, not 14",
	)
}

func TestRollTables(t *testing.T) {
	for _, c := range [][2]string{
		{formatTable("d6;2–3;4–5"), "the d6 table has nothing on 1; the d6 table has nothing on 6"},
		{formatTable("d20;1;2;3;4"), "the d20 table has nothing on 5–20"},
		{formatTable("2d6;1–6;7+"), "1 is not on 2d6"},
		{formatTable("d66;11–26;41–66"), "the d66 table has nothing on 31–36"},
		{formatTable("d66;11–16;17;21–66"), "17 is not on a d66"},
		{formatTable("4dF;−4 to −2;+1 to +4"), "the 4dF table has nothing on −1 to 0"},
		{formatTable("d100;00–49;51–99"), "the d100 table has nothing on 50"},
		{formatTable("d100;01–50;51–99"), "the d100 table has nothing on 100"},
		{formatTable("d100;00;51–99;01–50"), ""},
		{formatTable("d10;1–9;0"), ""},
		{formatTable("d6;1;2;4"), "the d6 table has nothing on 3; the d6 table has nothing on 5–6"},
		{formatTable("Score (3d6);1–8;9–12;13–20"), ""},
		{"|Door|d3|\n|-|-|\n|a|1|\n|b|2|\n|c|3|\n|d|4|", "4 is not on a d3"},
		{"|Level|d3|\n|-|-|\n|1|1|\n|3|2|\n|5|3|\n|7|4|", ""},
		{formatTable("d6;1–6;3"), `the d6 table has 3 twice, in rows "1–6" and "3"`},
		{formatTable("d6;1, 3, 5;2, 4, 6"), ""},
		{formatTable("d6;**1**–3;4–6<sup>1</sup>"), ""},
		{formatTable("2d6;2;12;7–8;Any other"), ""},
		{formatTable("d20 + rank;9 or less;11–24;25+"), `the "d20 + rank" table has nothing on 10`},
		{formatTable("d20 + rank;5–9;10–30"), ""},
		{formatTable("d66 + rank;11–36;41–66;67+"), ""},
		{
			formatTable("d6;1–6;7+"),
			`7 or more is not on a d6; if the roll is modified, head the column "d6 + modifier"`,
		},
		{"|d6|Hat|||\n|-|-|-|-|\n|1|a|4|d|\n|2|b|5|e|\n|3|c|6|f|", ""},
		{
			"|dice: 1d6;1d6|R|\n|-|-|\n|1;1-2|a|\n|1;3-6|b|\n|2-6;1-5|c|",
			"the d6;d6 table has no row for a second die of 6 after a first of 2–6",
		},
		{formatTable("d100;01–25;26–50") + formatTable("d100;51–75;76–00"), ""},
		{formatTable("d100;01–25;26–50") + formatTable("d100;52–75;76–00"), "the d100 table has nothing on 51"},
		{"|d4|A|d4|A|\n|-|-|-|-|\n|1|a|4|c|\n|2|b|||", "the d4 table has nothing on 3"},
		{"|At|Melee d6|Ranged d6|\n|-|-|-|\n|a|1–3|1–2|\n|b|4–6|4–6|", `the "Ranged d6" table has nothing on 3`},
		{"|d6|1–2|4–6|\n|-|-|-|\n|Sky|a|b|", "the d6 table has nothing on 3"},
	} {
		if actual := lintMessages(t, c[0]); actual != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], actual, c[1])
		}
	}
}

func TestWrongAverages(t *testing.T) {
	for text, expected := range map[string]string{
		"**HP** 15 (3d10 + 3)":                             "3d10 + 3 is 19.5, not 15",
		"*Hit:* **70** (2d6) fire":                         "2d6 is 7, not 70",
		"It burns for 8 (2d6).":                            "2d6 is 7, not 8",
		"A blast of 40\n[2d6] cold damage":                 "2d6 is 7, not 40",
		"It takes 5 (1d8 − 2 fire damage).":                "1d8 − 2 is 2.5, not 5",
		"Hit Points 1,000 (100d20 + 100)":                  "100d20 + 100 is 1150, not 1,000",
		"7 (2d6) at levels 5–10, 16 (4d6) at levels 11–16": "4d6 is 14, not 16",
		"Expect 10.4 (3d6).":                               "3d6 is 10.5, not 10.4",
		"Roll 4d6kh3 (average 14).":                        "4d6kh3 is 12.24, not 14",
		"Maybe 3 (1d6), 7 (2d6) or 12 (3d6).":              "3d6 is 10.5, not 12",
		"Vigor 7 (2d6). Vigor 9 (2d8). Vigor 3 (2d4).":     "2d4 is 5, not 3",
		"Hit 1d6 (3). Hit 2d6 (7). Hit 3d6 (12)":           "3d6 is 10.5, not 12",
		"|Trap|Damage|\n|-|-|\n|Pit|45 (2d6)|":             "2d6 is 7, not 45",
	} {
		if actual := lintMessages(t, text); strings.TrimPrefix(actual, "?") != "the average of "+expected {
			t.Errorf("%q: got %q, want %s", text, actual, expected)
		}
	}
}

func TestNumbersThatAreRightOrNoAverages(t *testing.T) {
	for _, text := range []string{
		"It deals 10 (3d6), 11 (3d6) or 10.5 (3d6) damage, or 1 (1d4 − 3).",
		"It grows at levels 5 (2d6), 11 (3d6), and 17 (4d6).",
		"It grows with might of 4 (2d4), 9 (3d4) and 15 (4d4).",
		"Sword 45 (1d8 + 1). Bite 50 (1d6). Claws 30 (1d6).",
		"It hits on 1–5 (1d6), or 1/2 (1d8), or +5 (1d6).",
		"She rolls 2d6 (11) and wins.",
		"It takes 9 (1d6 + rank) damage, or 6 (1d6!).",
		"Hit Dice: ½d8 (average 2), or 4d8+8 plus 3d10+6 (average 48)",
		"It holds 1.050 (3d6 × 100) gp.",
		"`9 (2d6)` and ~~9 (2d6)~~",
	} {
		if actual := lintMessages(t, text); actual != "" {
			t.Errorf("%q: %s", text, actual)
		}
	}
}

func TestOnlyADeclaredAverageIsAnError(t *testing.T) {
	const finding = "the average of 2d6 is 7, not 9"
	expectMessages(t, [][2]string{
		{"It deals 9 (2d6) damage.", "?" + finding},
		{"A roll of 9 (2d6) succeeds.", "?" + finding},
		{"Der Biss verursacht 9 (2d6) Schaden.", "?" + finding},
		{"Roll 2d6 (average 9).", finding},
		{"::: averages\nHit 9 (2d6).\n:::\n\nShe rolls 2d6 (11).", finding},
		{"---\nclass: averages\n---\nHit Dice 2d6 (9 hp)", finding},
	})
}

func TestTypedPageReferences(t *testing.T) {
	expectMessages(t, [][2]string{
		{
			"Grappling is on page 31. See p. XX for swimming.",
			"?“page 31” is typed, so it does not follow the layout; ?“p. XX” is typed, so it does not follow the " +
				"layout",
		},
		{"See pp.\u00a04–6.", "?“pp.\u00a04” is typed, so it does not follow the layout"},
		{"It costs 5 gp. 3 pages fell at stage 2, at 6 p.m. `page 4`", ""},
	})
}

func TestColumnsCountCharacters(t *testing.T) {
	expectFindings(t, CheckBook(newBook(parseChapter(t, "a.md", "> *Né* → takes 9 (2d6) or é plus 1 (2d6)"))),
		"a.md:1:16 average: ?the average of 2d6 is 7, not 9", "a.md:1:34 average: ?the average of 2d6 is 7, not 1")
}

func TestSuppressions(t *testing.T) {
	const wrong, finding = "It takes 9 (2d6).", "?the average of 2d6 is 7, not 9"
	for _, c := range [][2]string{
		{"<!-- lint-ignore -->\n" + wrong, ""},
		{wrong + " <!-- lint-ignore average -->", ""},
		{"<!-- lint-ignore roll-gap -->\n" + wrong, finding},
		{"<!-- lint-ignore -->\nOne.\n\n" + wrong, finding},
		{"<!-- lint-ignore roll-gap -->\n" + formatTable("d6;1–2;4–7"), "7 is not on a d6"},
	} {
		if actual := lintMessages(t, c[0]); actual != c[1] {
			t.Errorf("%q: got %q, want %q", c[0], actual, c[1])
		}
	}
	book := newBook(parseChapter(t, "a.md", "<!-- lint-ignore -->\nOne."))
	here, elsewhere := diag.Pos{File: "a.md", Line: 2, Col: 1}, diag.Pos{File: "b.md", Line: 2, Col: 1}
	expectFindings(t, RemoveSuppressed(book, diag.List{
		diag.Warnf(here, "silenced").WithCode("broken-link"),
		diag.Errorf(here, "no finding"),
		diag.Warnf(elsewhere, "another file").WithCode("broken-link"),
	}), "a.md:2:1 : no finding", "b.md:2:1 broken-link: another file")
}

func loadCorpus(tb testing.TB) *doc.Book {
	tb.Helper()
	var chapters []*doc.Chapter
	for _, pattern := range []string{"*.md", "*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.RequireShared(tb, "corpus/srd52"), pattern))
		for _, path := range paths {
			chapters = append(chapters, parseFile(tb, path))
		}
	}
	return newBook(chapters...)
}

func TestCorpus(t *testing.T) {
	expectFindings(t, CheckBook(loadCorpus(t)),
		"09_GameplayToolbox.md:575:51 average: ?the average of 13d8 is 58.5, not 57",
		"10_MagicItems.md:1200:10 average: ?the average of 3d10 + 3 is 19.5, not 15",
	)
}

func FuzzBook(f *testing.F) {
	f.Add("Max. damage 12 (2d6), or 3d8+3 (20 hp).", "Roll;1–2;4+;6, 6")
	f.Add("Roll 2W6 and add your level.", "d36!;11–17;21+")
	f.Fuzz(func(t *testing.T, text, column string) {
		file, _ := source.Decode("a.md", []byte(formatAfter(text, column)))
		if file == nil {
			return
		}
		chapter, _ := markdown.Parse(source.NewVerbatim(file), markdown.Options{})
		for _, d := range CheckBook(newBook(chapter)) {
			if d.Code == "" || d.Pos.Line < 1 {
				t.Errorf("finding %+v has no code or no place", d)
			}
		}
	})
}

func BenchmarkBook(b *testing.B) {
	var rows strings.Builder
	for i := range 10_000 {
		fmt.Fprint(&rows, ";", i+1)
	}
	for name, book := range map[string]*doc.Book{
		"long table":     newBook(parseChapter(b, "a.md", formatTable("d10000"+rows.String()))),
		"huge paragraph": newBook(parseChapter(b, "a.md", strings.Repeat("It takes 9 (2d6) damage ", 50_000))),
		"corpus":         loadCorpus(b),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				CheckBook(book)
			}
		})
	}
}

func TestEachChapterOfAFileIsLinted(t *testing.T) {
	ant, bat := parseChapter(t, "beasts.md", "It deals 7 (2d6) damage."),
		parseChapter(t, "beasts.md", "It deals 9 (2d6) damage.")
	ant.Path, bat.Path = "beasts-ant.md", "beasts-bat.md"
	if found := CheckBook(newBook(ant, bat, bat)); len(found) != 1 ||
		formatMessage(found[0]) != "?the average of 2d6 is 7, not 9" {
		t.Errorf("got %v", found)
	}
}
