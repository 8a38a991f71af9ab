package check

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

const rangeChapter = `# Shooting

Take care: it is at {{ long }}.

## Range

| Band | To hit | Meters |
|-|-|-|
| Near | {{ short }} | {{ reach 1 }} |
| Far | {{ long }} | {{ reach 2 }} |

## Cover

It gives {{ cover }}.
`

func newRangeRules() map[string]any {
	return map[string]any{"short": 10, "long": -30, "cover": -20, "reach": func(band int) int { return 25 * band }}
}

func TestEveryEditOfAGoldenFails(t *testing.T) {
	t.Parallel()
	for _, edit := range [][4]string{
		{goldenText, "Take care", "Take *care*", codeDiffers},
		{goldenText, "| Near", "|Near", codeDiffers},
		{goldenLedger, "\nsection\tShooting\n", "\n\nsection\tShooting\n", codeDiffers},
		{goldenLedger, "cover\t−20", "cover\t20", "figure-changed"},
		{goldenTables, "nearby\treach 1", "nearby\treach 7", codeDiffers},
		{goldenTables, "\t25\n", "\t26\n", codeBehavior},
		{goldenLedger, "computed\tNear", "<<<<<<< HEAD", codeCorrupt},
	} {
		f := newAcceptedFixture(t, rangeChapter, newRangeRules())
		f.replaceText(edit[0], edit[1], edit[2])
		f.expectOnly(edit[3], "")
		f.accept()
	}
	for _, name := range []string{goldenText, goldenLedger, goldenTables} {
		f := newAcceptedFixture(t, rangeChapter, newRangeRules())
		if err := os.Remove(filepath.Join(f.dir, name)); err != nil {
			t.Fatal(err)
		}
		f.expectOnly(codeMissing, name)
	}
}

func TestThePlayersGoldensAreCompared(t *testing.T) {
	t.Parallel()
	f := newAcceptedFixture(t, "Open.\n\n::: secret\nHidden.\n:::\n", map[string]any{})
	f.expectCode("")
	f.replaceText("golden/game/players/screen.md", "Open", "Shut")
	f.expectOnly(codeDiffers, "players/screen.md")
}

func TestASecretLabelIsNotInThePlayersLedger(t *testing.T) {
	t.Parallel()
	f := newAcceptedFixture(t, "| Foe | Armor |\n|-|-|\n| Goblin [spy]{.secret} | {{ short }} |\n", newRangeRules())
	f.expectCode("")
	if f.accept(); strings.Contains(f.readFile("golden/game/players/screen.figures"), "spy") {
		t.Error("the players' ledger has the secret")
	}
}

func TestARenameIsOneDiagnosticAndKeepsTheStamp(t *testing.T) {
	t.Parallel()
	const near, far = "| Near | {{ short }} | {{ reach 1 }} |\n", "| Far | {{ long }} | {{ reach 2 }} |\n"
	const cover = "## Cover\n\nIt gives {{ cover }}.\n"
	for _, c := range []struct{ chapter, code, message string }{
		{
			strings.Replace(rangeChapter, "Shooting", "Guns", 1), CodeMoved,
			"the section “Shooting” is now “Guns”; 6 figures",
		},
		{strings.Replace(rangeChapter, "Range", "Bands", 1), CodeMoved, "“Shooting › Range” is now “Shooting › Bands”"},
		{strings.Replace(rangeChapter, "## Range", "# Range", 1), CodeMoved, ""},
		{strings.Replace(rangeChapter, "Far", "Long", 1), CodeMoved, "the row “Far” is now “Long”"},
		{strings.Replace(rangeChapter, "To hit", "Modifier", 1), CodeMoved, "the column “To hit” is now “Modifier”"},
		{strings.Replace(rangeChapter, near+far, far+near, 1), codeDiffers, ""},
		{strings.Replace(strings.TrimSuffix(rangeChapter, cover), "## Range", cover+"\n## Range", 1), codeDiffers, ""},
	} {
		f := newAcceptedFixture(t, rangeChapter, newRangeRules())
		getFingerprint := func(report *Report) string { return report.Documents[0].Inventory.ComputeFingerprint() }
		original := getFingerprint(f.expectCode(""))
		testenv.WriteFiles(t, f.dir, map[string]string{"s.md": c.chapter})
		var report *Report
		if strings.Contains(c.chapter, "\n# Range") { // Cover moves under Range, which is a second change.
			report = f.expectCode(c.code)
		} else {
			report = f.expectOnly(c.code, c.message)
		}
		f.accept()
		if before, after := getFingerprint(report), getFingerprint(f.expectCode("")); before != original ||
			after != original {
			t.Errorf("the fingerprint %s became %s and then %s for:\n%s", original, before, after, c.chapter)
		}
	}
}

func TestSwappedLabelsChangeTheStamp(t *testing.T) {
	t.Parallel()
	f := newAcceptedFixture(t, "# Orc\n{{ short }}\n# Elf\n{{ reach 2 }}\n", newRangeRules())
	original := f.expectCode("").Documents[0].Inventory.ComputeFingerprint()
	testenv.WriteFiles(t, f.dir, map[string]string{"s.md": "# Elf\n{{ short }}\n# Orc\n{{ reach 2 }}\n"})
	if f.expectCode(CodeMoved).Documents[0].Inventory.ComputeFingerprint() == original {
		t.Error("the fingerprint is unchanged")
	}
}

func TestOneRuleChangeIsOneDiagnostic(t *testing.T) {
	t.Parallel()
	rules := map[string]any{"double": func(n int) int { return 2 * n }, "next": func(n int) int { return n + 1 }}
	f := newAcceptedFixture(t, "{{ double 2 }}, {{ double 4 }} and {{ next (double 9) }}; {{ next 1 }}.", rules)
	rules["double"] = func(n int) int { return 3 * n }
	report := f.expectOnly("figure-changed", "was 4, now 6 [double 2]")
	f.expectOutput(report, "2 more from double:")
	f.expectOutput(report, "s.md:1:36: screen: the opening text: was 19, now 28 [next 27]")
	if d := report.Documents[0]; len(d.Changes) != 3 || d.Passed != 1 {
		t.Errorf("got %d changes and %d passed", len(d.Changes), d.Passed)
	}
}

func TestBranchesThatChangeDifferentFiguresMerge(t *testing.T) {
	t.Parallel()
	git := testenv.RequireProgram(t, "git")
	f := newAcceptedFixture(t, rangeChapter, newRangeRules())
	runGit := func(commands ...string) {
		t.Helper()
		for _, command := range commands {
			prefix := []string{"-C", f.dir, "-c", "user.name=test", "-c", "user.email=test@example.org"}
			if output, err := exec.Command(git,
				append(prefix, strings.Fields(command)...)...).CombinedOutput(); err != nil {
				t.Fatalf("git %s: %v\n%s", command, err, output)
			}
		}
	}
	runGit("init -q -b base", "add .", "commit -qm base")
	// The first two are in adjacent rows, and the first widens its column.
	changes := map[string]any{"short": 1_000_000, "long": -40, "cover": -25}
	for name, changed := range changes {
		runGit("checkout -q -b " + name + " base")
		f.rules = newRangeRules()
		f.rules[name] = changed
		f.accept()
		runGit("commit -qam " + name)
	}
	runGit("checkout -q base", "merge -q --no-edit short", "merge -q --no-edit long", "merge -q --no-edit cover")
	maps.Copy(f.rules, changes)
	f.expectCode("")
}

func TestAChangedHandoutIsNamed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "[Prices](prices.txt)\n", map[string]any{})
	testenv.WriteFiles(t, f.dir, map[string]string{"prices.txt": "Rope 9\n"})
	f.accept()
	f.replaceText("prices.txt", "9", "10")
	f.expectOnly(codeDiffers, "s.md:1:1: screen: prices.txt has changed since it was published")
}

func TestUnprintedEntries(t *testing.T) {
	t.Parallel()
	type item struct {
		Name         string
		Cost, Weight int
	}
	rules := map[string]any{
		"gear":      []item{{"Rope", 1, 2}, {"Lamp", 5, 1}},
		"modifiers": map[string]int{"prone": -10, "prone2": -20, "heavy load": -5},
		"sizes":     []string{"Small", "Large"},
		"config":    struct{ Dice, Spare []int }{Dice: []int{4, 6}, Spare: []int{8}},
	}
	f := newAcceptedFixture(t, `{{ range gear }}{{ if lt .Cost 3 }}{{ .Cost }}{{ end }}{{ end }} {{ modifiers.prone2 }}
{{ index modifiers "heavy load" }} {{ join ", " sizes }} {{ index sizes 0 }} {{ index config.Dice 1 }}`, rules)
	var unused []string
	for _, entry := range f.expectCode("").Unused {
		unused = append(unused, entry.Rule)
	}
	if actual := strings.Join(unused, " "); actual != `config.Dice[0] gear["Lamp"] modifiers["prone"]` {
		t.Errorf("got %s", actual)
	}
	rules["gear"] = []item{{"Axe", 9, 3}, {"Rope", 1, 2}, {"Lamp", 5, 1}}
	f.expectOnly(codeUnprinted, `s.md:1:36: screen: the book prints part of gear, but not gear["Axe"];`)
	f.accept()
	f.expectCode("")
}

func TestEarlierFormatsFailOnlyForAChangedFigure(t *testing.T) {
	t.Parallel()
	for format, wordLine := range map[int]string{1: "", 2: "computed\tThe „long“ shot\t\t\tgrade\tHard\n"} {
		newOldFixture := func() fixture {
			chapter := "## The \"long\" shot\n\nIt is {{ grade }}.\n\n| Band | To hit |\n|-|-|\n| Far | {{ long }} |\n"
			f := newFixture(t, chapter, map[string]any{"long": -30, "grade": "Hard"})
			testenv.WriteFiles(t, f.dir, map[string]string{
				goldenLedger: fmt.Sprintf("rulebook-figures %d\n%scomputed\tThe „long“ shot\tBand Far\tTo "+
					"hit\tlong\t−30\n", format, wordLine),
				goldenText: "It is Hard.\n", "golden/game/fingerprints": "",
			})
			return f
		}
		f := newOldFixture()
		f.expectOnly("", "warning: these goldens have an earlier format")
		if report := Migrate(f.newBuilder(), []string{f.dir}); !report.OK() || len(f.expectCode("").Diagnostics) > 0 {
			t.Errorf("format %d: after migration, got %s", format, report.Diagnostics)
		}
		if _, err := os.Stat(filepath.Join(f.dir, "golden/game/fingerprints")); err == nil {
			t.Errorf("format %d: the fingerprints file remains", format)
		}
		for name, changed := range map[string]any{"long": -40, "grade": "Easy"} {
			f := newOldFixture()
			f.rules[name] = changed
			if Migrate(f.newBuilder(), []string{f.dir}).OK() || f.runCheck(Options{}).OK() {
				t.Errorf("format %d: a change to %s passes", format, name)
			}
		}
	}
}

func TestAdvisoryFindingsFailOnlyAnAcceptedBook(t *testing.T) {
	t.Parallel()
	for text, passes := range map[string]bool{
		"See [[Gone]].": true,
		"| 2d6r1 | Luck |\n|-|-|\n| 2–6 | a |\n| 8–12 | b |": true,
		"See [this](gone.md).":                             false,
		"| 2d6 | Luck |\n|-|-|\n| 2–6 | a |\n| 8–12 | b |": false,
	} {
		f := fixture{t, t.TempDir(), nil}
		testenv.WriteFiles(t, f.dir, map[string]string{"a.md": "# A\n\n" + text + "\n"})
		if report := f.runCheck(Options{}); report.OK() != passes || len(report.Diagnostics) != 1 {
			t.Errorf("%q: got %v", text, report.Diagnostics)
		}
		if f.runCheck(Options{Update: true}).OK() {
			t.Errorf("%q passes once it has goldens", text)
		}
	}
}
