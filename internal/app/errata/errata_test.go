package errata

import (
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/locale"
	"rulebook/internal/markdown"
	"rulebook/internal/project/design"
	"rulebook/internal/source"
	"rulebook/internal/template/expand"
	"rulebook/internal/template/rule"
	"rulebook/internal/verify/figure"
	"rulebook/internal/verify/ledger"
	"rulebook/internal/write/md"
)

// compileBook makes a book of one chapter, in which the rule n gives back its argument.
func compileBook(t *testing.T, text string) *build.Book {
	t.Helper()
	lib, _ := expand.NewLibrary(&rule.Set{Values: map[string]any{"n": func(v any) any {
		return v
	}}}, diag.Pos{}, nil, nil)
	expanded, diagnostics := lib.Expand(&source.File{Name: "c.md", Text: text + "\n"})
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	chapter, _ := markdown.Parse(expanded, markdown.Options{})
	document := &doc.Document{Name: "rulebook", Title: "Game", Chapters: []*doc.Chapter{chapter}}
	return &build.Book{
		Doc:         design.NewDefault(&doc.Book{Title: "Game", Documents: []*doc.Document{document}}),
		Inventories: []figure.Inventory{figure.Collect(document, figure.Options{})},
	}
}

func publishGolden(t *testing.T, text string) *ledger.Golden {
	t.Helper()
	book := compileBook(t, text)
	figures, _ := ledger.Ledger{Figures: book.Inventories[0].Figures}.Encode()
	return loadGolden(t, figures, string(md.RenderGolden(book.Doc, book.Doc.Documents[0])))
}

func loadGolden(t *testing.T, figures, markdown string) *ledger.Golden {
	t.Helper()
	files := map[string]*source.File{"rulebook.figures": {Text: figures}, "rulebook.md": {Text: markdown}}
	golden, err := ledger.Load(func(name string) (*source.File, error) { return files[name], nil }, "rulebook")
	if err != nil {
		t.Fatal(err)
	}
	return golden
}

func expectErrata(t *testing.T, old *ledger.Golden, current, expected string) {
	t.Helper()
	expected = "# Errata: Game\n\n" + expected + "\n"
	if actual := Write(compileBook(t, current), Edition{"rulebook": old}, nil); actual != expected {
		t.Errorf("%q:\n got %q\nwant %q", current, actual, expected)
	}
}

func TestALocationStaysText(t *testing.T) {
	for _, heading := range []string{`2\. Combat`, `\> Loud`, `A \*star\*`} {
		expectErrata(t, publishGolden(t, "# "+heading+"\n{{ n 3 }}"), "# "+heading+"\n{{ n 4 }}",
			"- "+heading+": was 3, now 4")
	}
}

func TestErrata(t *testing.T) {
	const (
		none   = "No figure has changed."
		gear   = "# Gear\n| Item | Damage | Cost |\n|-|-|-|\n| Pin | {{ n 1 }} | {{ n 1 }} gp |\n"
		axe    = "| Axe | {{ n \"1d6\" }} | {{ n 4 }} gp |"
		levels = "# XP\n| Level | XP |\n|-|-|\n| {{ n 1 }} | {{ n 0 }} |\n"
		foes   = "# Foes\n## Goblin\n### Stats\nArmour {{ n 1 }}.\n## Ogre\n### Stats\nArmour {{ n 1 }}.\n"
		fall   = "# Falls\nYou drop {{ n 30 }} m a round."
	)
	for _, c := range [][3]string{
		{gear, gear + axe, "- Gear, Axe: added Damage 1d6; Cost 4 gp"},
		{gear + axe, gear, "- Gear, Axe: removed Damage 1d6; Cost 4"},
		{gear + axe, gear + strings.Replace(axe, "4", "5", 1), "- Gear, Axe, Cost: was 4, now 5"},
		{levels, levels + "| {{ n 2 }} | {{ n 500 }} |", "- XP, Level 2: added XP 500"},
		{
			gear + "| Net | {{ n 2 }} for {{ n 3 }} rounds | |", gear + "| Net | {{ n 2 }} for {{ n 4 }} rounds | |",
			"- Gear, Net, Damage: was 3, now 4 (“2 for 4 rounds”)",
		},
		{
			foes, strings.ReplaceAll(foes, "1", "2"),
			"- Goblin, Stats: was 1, now 2 (“Armour 2.”)\n- Ogre, Stats: was 1, now 2 (“Armour 2.”)",
		},
		{foes, foes + "## Orc\n### Stats\nArmour {{ n 1 }}.", "- Orc, Stats: added 1 (“Armour 1.”)"},
		{foes, strings.Split(foes, "## Ogre")[0], "- Foes: removed Ogre"},
		{fall, fall + " Take {{ n 2 }} for each {{ n 3 }} m.", "- Falls: added 2; 3 (“Take 2 for each 3 m.”)"},
		{
			fall + ` Water saves {{ n "30" }} of it. Not 300.`, fall + " Not 300.",
			"- Falls: removed 30 (“Water saves 30 of it.”)",
		},
		{fall + ` Take {{ n "1d6 + 2" }}.`, fall, "- Falls: removed 1d6 + 2 (“Take 1d6 + 2.”)"},
		{
			"# Falls\nYou drop at −30 a round.", "# Falls\nYou drop at {{ n -40 }} a round.",
			"- Falls: was −30, now −40 (“You drop at −40 a round.”)",
		},
		{gear + "| Axe | 1d6 | 3 gp |", gear + axe, "- Gear, Axe, Cost: was 3, now 4"},
		{
			"# Falls\nIt is Hard. Go.", `# Falls` + "\n" + `It is {{ n "Easy" }}. Go.`,
			"- Falls: was Hard, now Easy (“It is Easy.”)",
		},
		{fall, fall + " You drop {{ n 40 }} m a round.", "- Falls: added 40 (“You drop 40 m a round.”)"},
		// A reader sees no change in these, or only one of wording.
		{"# Cap\nIt is capped at ±40.", "# Cap\nIt is capped at ±{{ n 40 }}.", none},
		{"# Cap\nIt is -40 at most.", "# Cap\nIt is {{ n -40 }} at most.", none},
		{"# Out\n{{ if n true }}You are out.{{ end }}", "# Out\n{{ if n true }}Out you go.{{ end }}", none},
		{fall, fall + " Yes, {{ n 30 }} m.", none},
		{fall + " Yes, {{ n 30 }} m.", fall, none},
		{"# Falls\nYou drop 30 m a round.", fall, none},
		{fall, "# Falls\nYou drop {{ given 30 }} m a round.", none},
		{gear + "| Axe | 1d6 | 4 gp |", gear + axe, none},
		{gear + axe, gear + "| Axe | 1d6 | 4 gp |", none},
	} {
		expectErrata(t, publishGolden(t, c[0]), c[1], c[2])
	}
}

func TestErrataWithoutGoldenMarkdown(t *testing.T) {
	expectErrata(t, &ledger.Golden{Ledger: publishGolden(t, "# Falls\nYou drop {{ n 30 }} m.").Ledger}, "# Falls",
		"- Falls: removed 30")
}

func TestWordsAreComparedWithTheTextOfFormat1(t *testing.T) {
	old := loadGolden(t, "rulebook-figures 1\n", "# Clock\nThe return is Difficult.\n\nIt is Night.\n")
	const current = "# Clock\nThe return is {{ n \"Easy\" }}.\n\nAll is {{ n \"Night\" }}."
	expectErrata(t, old, current, "- Clock: was Difficult, now Easy (“The return is Easy.”)")
}

func TestDocumentsWithOneTitleAreDistinguished(t *testing.T) {
	book := compileBook(t, "# A\n{{ n 4 }}")
	book.Doc.Documents = append(book.Doc.Documents, &doc.Document{Name: "screen", Title: "Game"})
	if actual := Write(book, Edition{}, nil); !strings.Contains(actual, "## Game (rulebook)") ||
		!strings.Contains(actual, "## Game (screen)") {
		t.Errorf("got %s", actual)
	}
}

func TestEveryFieldOfAResultIsTranslated(t *testing.T) {
	if actual := translateResult(locale.Locale{}, "heal: 3, safe: true"); actual != "heal 3, safe yes" {
		t.Errorf("got %s", actual)
	}
}
