package adopt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"rulebook"
	"rulebook/internal/app/adopt"
	"rulebook/internal/app/build"
	"rulebook/internal/testenv"
	"rulebook/internal/write/md"
	_ "rulebook/javascript"
)

func runCommand(t *testing.T, expectedCode int, args ...string) string {
	t.Helper()
	var output strings.Builder
	if code := rulebook.Run(t.Context(), args, &output, &output); code != expectedCode {
		t.Fatalf("%s: exit %d\n%s", args, code, &output)
	}
	return output.String()
}

// adoptPage writes page and module to a temporary working directory, runs adopt, and returns its output.
func adoptPage(t *testing.T, page, module string) (output string) {
	t.Helper()
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{"page.md": page, "rules.mjs": module})
	return runCommand(t, 0, "adopt", ".", "--rules", "rules.mjs")
}

var disagreementPattern = regexp.MustCompile(`(?m)warning: (.*the page says [^:]*|.*the page has .*|the code has .*)`)

func findDisagreements(output string) (messages []string) {
	for _, match := range disagreementPattern.FindAllStringSubmatch(output, -1) {
		messages = append(messages, match[1])
	}
	return messages
}

func replaceInFile(t *testing.T, path string, pairs ...string) {
	t.Helper()
	testenv.WriteFiles(t, ".", map[string]string{path: replaceAll(t, testenv.ReadFile(t, path), pairs...)})
}

// replaceAll applies each pair of old and new strings to text, which must contain the old one.
func replaceAll(t *testing.T, text string, pairs ...string) string {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("%q is missing from\n%s", pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// buildMarkdown returns the Markdown output of the book at path, which has one document.
func buildMarkdown(t *testing.T, path string) string {
	t.Helper()
	directory := t.TempDir()
	runCommand(t, 0, "build", path, "--format", "md", "--out", directory)
	files, _ := filepath.Glob(filepath.Join(directory, "*", "*.md"))
	return testenv.ReadFile(t, files[0])
}

func readScreen(t *testing.T) (page, module string) {
	dir := filepath.Join(testenv.GetRoot(t), "internal/app/adopt/testdata")
	return testenv.ReadFile(t, dir, "gm-screen.md"), testenv.ReadFile(t, dir, "tables.mjs")
}

// listTableRows returns the rows of a page's tables, without their padding.
func listTableRows(page string) (all []string) {
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "| ") && line != md.GoldenSpacerRow+"\n" {
			all = append(all, strings.Join(strings.Fields(line), " "))
		}
	}
	return all
}

func TestAScreenWithFiveStaleCells(t *testing.T) {
	testenv.MarkIntegration(t)
	page, module := readScreen(t)
	page = strings.NewReplacer(
		"| Long    |     −30 |", "| Long    |     −40 |",
		"|   9–11    |", "|   9–10    |",
		"|            +2d6 |", "|            +2d8 |",
		"|   2   | Difficult ", "|   2   | Easy      ",
		"−20 physical; the action", "−10 physical; the action",
	).Replace(page)
	output := adoptPage(t, page, module)
	expected := []string{
		"Range, Long, To hit: the page says −40, and the code −30",
		"Damage modifier, 41–50, Damage modifier: the page says +2d8, and the code +2d6",
		"Hit locations, 9–10, Melee d20: the page says 10, and the code 11",
		"Major Wounds, 2, Effect: the page says −10, and the code −20",
		"The return clock, 2, The return is: the page says Easy, and the code difficult",
	}
	if actual := findDisagreements(output); !slices.Equal(actual, expected) {
		t.Errorf("got %q", actual)
	}
	if testenv.ReadFile(t, "page.md.orig") != page {
		t.Error("the original was not kept")
	}
	goldens, _ := filepath.Glob("golden/*/screen.md")
	if published := listTableRows(testenv.ReadFile(t, goldens[0])); !slices.Equal(published, listTableRows(page)) {
		t.Errorf("the tables changed:\n%s", strings.Join(published, "\n"))
	}
	if output = runCommand(t, 1, "check"); !strings.Contains(output, "has nothing on 11") ||
		strings.Contains(output, "was ") {
		t.Errorf("check says %s", output)
	}

	// After the page is corrected, a second run binds the cell and keeps the first original.
	replaceInFile(t, "page.md", `disputed "−40" (signed combat`, `disputed "−30" (signed combat`)
	if output = runCommand(t, 0, "adopt", ".", "--rules", "rules.mjs"); !slices.Equal(findDisagreements(output),
		expected[1:]) {
		t.Errorf("got %s", output)
	}
	if !strings.Contains(testenv.ReadFile(t, "page.md"), "{{ range $key, $row := combat.ranges -}}") ||
		testenv.ReadFile(t, "page.md.orig") != page {
		t.Error("the second run did not write a range, or overwrote the original")
	}
}

var update = flag.Bool("update", false, "rewrite testdata/adopted.md")

// TestEachCellCallsItsOwnValue compares the rewritten rows with a list that was reviewed against the module.
func TestEachCellCallsItsOwnValue(t *testing.T) {
	page, module := readScreen(t)
	golden, _ := filepath.Abs("testdata/adopted.md")
	if output := adoptPage(t, page, module); findDisagreements(output) != nil {
		t.Errorf("got %s", output)
	}
	actual := ""
	for line := range strings.Lines(testenv.ReadFile(t, "page.md")) {
		if strings.Contains(line, "{{") {
			actual += strings.Join(strings.Fields(line), " ") + "\n"
		}
	}
	if *update {
		testenv.WriteFiles(t, filepath.Dir(golden), map[string]string{"adopted.md": actual})
	}
	if actual != testenv.ReadFile(t, golden) {
		t.Errorf("got\n%s", actual)
	}
	if !slices.Equal(listTableRows(buildMarkdown(t, ".")), listTableRows(page)) {
		t.Error("the tables print differently")
	}
}

func TestTenDisagreementsAreAllReported(t *testing.T) {
	page, module := readScreen(t)
	module = replaceAll(t, module+`
export const reflex = (dex) => Math.floor(dex / 3);
export const awareness = (readiness) => Math.ceil(readiness / 10);
export const dodgeBase = (dex) => dex * 3;
export const breathRounds = (con) => con * 2;
`,
		"severe: -30", "severe: -40", "hpShare: 0.5", "hpShare: 0.55", `["beam", 5]`, `["beam", 15]`,
		"Math.ceil(chance / 20)", "Math.ceil(chance / 25)", "anchor: 2 }", "anchor: 2, cargo: 1 }", "knife: 20, ", "",
		"export const ARTS = [",
		`export const ARTS = [{ name: "Veil", cost: 3, pushedCost: 4, pool: { min: 0, max: 1 } },`)
	output := adoptPage(t, page, module)
	actual := slices.DeleteFunc(findDisagreements(output), func(message string) bool {
		return strings.HasPrefix(message, "Result bands") && strings.Contains(message, "Critical to")
	})
	slices.Sort(actual)
	expected := []string{
		`Craft range, Knife, To hit: the page has the row "Knife", and CRAFT_RANGES does not`,
		"Defenses: the page says DEX × 2, and the code differs",
		"Fire modes, Beam, To hit: the page says +5, and the code +15",
		"Hit locations, 12, Share of HP: the page says 50%, and the code 55%",
		"Reaction, Reflex, Comes from: the page says DEX ÷ 3, rounding up, and the code differs",
		"Results, Critical, You roll: the page says chance ÷ 20, and the code differs",
		"The chance, Severe, Modifier: the page says −30, and the code −40",
		"the code has the row STATION_HEAT.cargo, and this table does not",
		`the code has the row find "name" "Veil" ARTS, and this table does not`,
	}
	const tenth = "Result bands, 21–25, Critical to: the page says 02, and the code 01"
	if !slices.Equal(actual, expected) || !strings.Contains(output, tenth) {
		t.Errorf("got\n%s", strings.Join(findDisagreements(output), "\n"))
	}
	if !slices.Equal(listTableRows(buildMarkdown(t, ".")), listTableRows(page)) {
		t.Error("the tables print differently")
	}
	for _, call := range []string{
		`{{ formula "Readiness ÷ 10, rounding up" awareness "Readiness 1..100" }}`,
		`{{ formula "CON × 2" breathRounds "CON 1..100" }}`,
	} {
		if !strings.Contains(testenv.ReadFile(t, "page.md"), call) {
			t.Errorf("the page lacks %s", call)
		}
	}
	runCommand(t, 1, "check")
}

// Any five numbers that the module has, made stale together, are each reported, and no other is.
func TestStaleCellsAreFoundWhereverTheyAre(t *testing.T) {
	testenv.MarkIntegration(t)
	testenv.MarkIntegration(t)
	page, module := readScreen(t)
	numberPattern, random := regexp.MustCompile(`^ *[−+]?(\d+)%? *$`), rand.New(rand.NewPCG(1, 2))
	isInModule := func(lineIndex int) bool {
		above := strings.Join(strings.Split(page, "\n")[:lineIndex], "\n")
		section := above[strings.LastIndex(above, "\n## ")+1:]
		return !strings.HasPrefix(section, "## Who goes first") && !strings.HasPrefix(section, "## Capacities")
	}
	for range 8 {
		lines := strings.Split(page, "\n")
		var expected, actual []int
		for len(expected) < 5 {
			index := random.IntN(len(lines))
			cells := strings.Split(lines[index], "|")
			i := random.IntN(len(cells))
			match := numberPattern.FindStringSubmatch(cells[i])
			if i > 1 && match != nil && isInModule(index) && !slices.Contains(expected, index+1) {
				number, _ := strconv.Atoi(match[1])
				cells[i] = strings.Replace(cells[i], match[1], strconv.Itoa(number+1), 1)
				lines[index], expected = strings.Join(cells, "|"), append(expected, index+1)
			}
		}
		output := adoptPage(t, strings.Join(lines, "\n"), module)
		for _, match := range regexp.MustCompile(`page.md:(\d+):.*the page says`).FindAllStringSubmatch(output, -1) {
			line, _ := strconv.Atoi(match[1])
			actual = append(actual, line)
		}
		if slices.Sort(expected); !slices.Equal(slices.Compact(actual), expected) {
			t.Errorf("reported lines %v, expected %v", actual, expected)
		}
	}
}

// makeTable returns a section with a table. Each of rows has its cells separated by commas.
func makeTable(heading string, rows ...string) string {
	rows = slices.Insert(rows, 1, strings.Repeat("---,", strings.Count(rows[0], ","))+"---")
	return "# " + heading + "\n\n| " +
		strings.NewReplacer(",", " | ", "\n", " |\n| ").Replace(strings.Join(rows, "\n")) + " |\n"
}

func TestTableAndCollectionShapes(t *testing.T) {
	ranges := makeTable("Range", "Range,To hit", "Short,+10", "Medium,-10", "Long,**-30**")
	const sameRanges = "{ short: 10, medium: -10, long: -30 }"
	damage := makeTable("Damage bonus", "STR,Bonus", "1–8,−1", "9–12,0", "13–18,+1")
	const bands = "export function damageBonus(str) { switch (true) { case str < 9: return -1; " +
		"case str < 13: return 0; default: return 1 } }"
	// An expected text of "" means that the page is unchanged.
	for name, c := range map[string]struct{ page, module, expected string }{
		"equal values under other names": {ranges, `export const mood = { glad: 10, sad: -10, grim: -30 }`, ""},
		"equal values in a bare list":    {ranges, `export const ranges = [10, -10, -30]`, ""},
		"two equally good collections":   {ranges, "export const a = " + sameRanges + ", b = { ...a }", ""},
		"the collection that the heading names": {ranges,
			"export const rest = " + sameRanges + ", ranges = { ...rest }",
			"| Long | **{{ signed ranges.long }}** |"},
		"keys with spaces": {"| Armor | Cost |\n|---|---|\n| Chain mail | 1,200 |\n| Plate | 2 |\n",
			`export const armorCost = { Plate: 2, "Chain Mail": 1200 }`, `{{ number (index armorCost "Chain Mail") }}`},
		"a transposed table": {makeTable("Arms", ",Sword,Axe", "Damage,d8,1d6+1", "Price,15,8"),
			`export const weapons = [{ name: "Axe", damage: "1d6+1", price: 8 }, { name: "Sword", damage: "d8", ` +
				`price: 15 }]`,
			`| Price | {{ (find "name" "Sword" weapons).price }} | {{ (find "name" "Axe" weapons).price }} |`},
		"levels from one": {makeTable("Levels", "Level,XP", "1,0", "2,300", "3,900"),
			`export const XP_BY_LEVEL = [0, 300, 900]`,
			"{{ range $key, $row := XP_BY_LEVEL -}}\n| {{ inc $key }} | {{ $row }} |"},
		"a few of many numbered rows": {makeTable("Advancement", "Level,Bonus", "1,2", "2,2", "3,3", "4,3", "5,4",
			"6,4", "7,5"),
			`export const roomsByAdvancement = { 1: 2, 3: 3, 5: 4 }`, ""},
		"one of a list of lists": {makeTable("Spells", "Level,Spells", "1,4", "2,3", "3,2"),
			`export const spells = [[9, 8, 7], [4, 3, 2]]`, ""},
		"another grid": {makeTable("Spell slots", "Level,1,2", "1,2,0", "2,3,0", "3,3,0"),
			`export const SPELL_SLOTS = [[2, 1], [3, 2], [4, 3]]`, ""},
		"numbered columns": {makeTable("Spell slots", "Level,1,2", "1,2,—", "2,3,—", "3,4,2"),
			`export const SPELL_SLOTS = [[2], [3], [4, 2]]`,
			"| 3 | {{ index (index SPELL_SLOTS 2) 0 }} | {{ index (index SPELL_SLOTS 2) 1 }} |"},
		"spans as text, and booleans": {makeTable("Doors", "d6,Door,Locked", "1-4,Oak,no", "5-6,Iron,yes"),
			`export const doors = [{ roll: "1-4", door: "Oak", locked: false }, { roll: "5-6", door: "Iron", ` +
				`locked: true }]`,
			"| {{ .roll }} | {{ .door }} | {{ if .locked }}yes{{ else }}no{{ end }} |"},
		"a word for no value": {makeTable("Range", "Range,To hit", "Short,+10", "Long,−30", "Beyond,no shot"),
			`export const ranges = { SHORT: 10, LONG: -30, BEYOND: null }`,
			"| {{ humanize $key }} | {{ if $row }}{{ signed $row }}{{ else }}no shot{{ end }} |"},
		"a switch over bands": {damage, bands,
			"{{ range bandsOf damageBonus \"str 1..18\" -}}\n| {{ span .Low .High }} | {{ signed .Result }} |"},
		"open-ended bands": {strings.NewReplacer("1–8", "8 or less", "13–18", "13+").Replace(damage), bands,
			"| 13+ | {{ signed (damageBonus (given 13)) }} |"},
		"a switch over names": {makeTable("Cover", "Cover,Penalty", "Light wall,−2", "Heavy wall,−5", "Fog,−1"),
			`export function coverPenalty(kind) { return { lightWall: -2, heavyWall: -5, fog: -1 }[kind] ?? 0 }`,
			`| Heavy wall | {{ signed (coverPenalty "heavyWall") }} |`},
		"a grid of two inputs": {makeTable("Resistance", "Active,5,10", "5,50%,25%", "10,75%,50%", "12,85%,60%"),
			`export const resistance = (passive, active) => 50 + 5 * (active - passive)`,
			"{{ percent (resistance (given 10) (given 12)) }} |"},
		"two input columns": {makeTable("Carrying", "STR,SIZ,Carry", "8,10,26", "12,10,34", "12,16,40"),
			`export const carry = (str, siz) => 2 * str + siz`, "| 12 | 16 | {{ carry (given 12) (given 16) }} |"},
		"a formula": {"# Health\n\nHit points are ceil((CON + SIZ) ÷ 2).\n",
			`export const hitPoints = (siz, con) => Math.ceil((con + siz) / 2)`,
			`are {{ formula "ceil((CON + SIZ) ÷ 2)" hitPoints "SIZ 1..30" "CON 1..30" }}.`},
		"part of a formula": {"# Health\n\nHit points are half of CON + SIZ, or 1d6 + CON × 2.\n",
			`export const hitPoints = (con, siz) => Math.ceil((con + siz) / 2)`, ""},
		"braces that were text": {"Write {{name}} or {{ name }}.\n", `export const a = 1`,
			`Write {{name}} or {{ markdown "{{" }} name }}.`},
	} {
		t.Run(name, func(t *testing.T) {
			output := adoptPage(t, c.page, c.module)
			if actual := testenv.ReadFile(t, "page.md"); !strings.Contains(actual, c.expected) ||
				c.expected == "" && actual != c.page || findDisagreements(output) != nil {
				t.Errorf("got\n%s\n%s", actual, output)
			}
		})
	}
}

func TestAMovedBandBoundaryIsADisagreement(t *testing.T) {
	output := adoptPage(t, makeTable("Damage bonus", "STR,Bonus", "1–8,−1", "9–12,0", "13–16,+1", "17–18,+2"),
		"export const damageBonus = (str) => str < 10 ? -1 : str < 13 ? 0 : str < 17 ? 1 : 2")
	expected := []string{"Damage bonus, 9–12, Bonus: the page says 0, and the code −1"}
	if !slices.Equal(findDisagreements(output), expected) {
		t.Errorf("got %s", output)
	}
	runCommand(t, 1, "check")
}

var stancesPage = makeTable("Stances", "Stance,To hit", "Wild swing,+20", "Steady,+5", "Guarded,-10")

func TestAnInsertedRecordShiftsNoRow(t *testing.T) {
	const records = `{ id: "wildSwing", toHit: 20 }, { id: "steady", toHit: 5 }, { id: "guarded", toHit: -10 }`
	for page, expectsNewRow := range map[string]bool{stancesPage: true,
		strings.Replace(stancesPage, "Steady", "Steady aim", 1): false} {
		adoptPage(t, page, "export const STANCES = ["+records+"]")
		before := listTableRows(buildMarkdown(t, "."))
		replaceInFile(t, "rules.mjs", "[", `[{ id: "reckless", toHit: 40 }, `)
		if expectsNewRow {
			before = slices.Insert(before, 1, "| Reckless | +40 |")
		}
		if after := listTableRows(buildMarkdown(t, ".")); !slices.Equal(after, before) {
			t.Errorf("got %q", after)
		}
		runCommand(t, 1, "check")
	}
}

func TestARowThatOnlyTheCodeHasIsReported(t *testing.T) {
	output := adoptPage(t, stancesPage, "export const STANCES = { wildSwing: 20, steady: 5, guarded: -10, prone: -20 }")
	if !slices.Equal(findDisagreements(output),
		[]string{"the code has the row STANCES.prone, and this table does not"}) {
		t.Errorf("got %s", output)
	}
	runCommand(t, 0, "check")
	replaceInFile(t, "rules.mjs", "prone", "mounted: 10, prone")
	if output := runCommand(t, 1, "check"); !strings.Contains(output, "mounted") {
		t.Errorf("got %s", output)
	}
}

func TestADisagreementFailsCheckUntilItIsSettled(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{
		"docs/screen.md":   stancesPage,
		"module/rules.mjs": "export const STANCES = { wildSwing: 20, steady: 5, guarded: -15 }",
	})
	expected := listTableRows(buildMarkdown(t, "docs"))
	arguments := []string{"adopt", "docs", "--rules", "module/rules.mjs"}
	runCommand(t, 0, arguments...)
	adopted := testenv.ReadFile(t, "docs/screen.md")
	if output := runCommand(t, 0, arguments...); len(findDisagreements(output)) != 1 ||
		strings.Contains(output, "wrote") {
		t.Errorf("the second run printed %s", output)
	}
	if actual := listTableRows(buildMarkdown(t, ".")); !slices.Equal(actual, expected) {
		t.Errorf("the table is now %q, from\n%s", actual, adopted)
	}
	runCommand(t, 1, "check", "--update")
	if output := runCommand(t, 1, "check"); !strings.Contains(output, "the page says -10, and the code −15") {
		t.Errorf("got %s", output)
	}
	replaceInFile(t, "module/rules.mjs", "-15", "-10")
	runCommand(t, 0, "check")
	if runCommand(t, 0, arguments...); !strings.Contains(testenv.ReadFile(t, "docs/screen.md"),
		"{{ range $key, $row := STANCES -}}") {
		t.Errorf("got %s", testenv.ReadFile(t, "docs/screen.md"))
	}
}

func TestOtherSyntaxAndOtherBytesAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	const brew, trailer = "# V\n\n{{monster\n## Rat\n}}\n\n![[s]]\n", "\r\nCafe\u0301 \t"
	page := "\uFEFF" + strings.NewReplacer("\n", "\r\n", "-10", "−10").Replace(stancesPage) + trailer
	testenv.WriteFiles(t, ".", map[string]string{
		".git/HEAD": "", "game/docs/v.md": brew, "game/docs/s.md": page,
		"game/r.mjs": "export const STANCES = { wildSwing: 20, steady: 5, guarded: -10 }",
	})
	if err := os.Chmod("game/docs/s.md", 0o640); err != nil {
		t.Fatal(err)
	}
	before := buildMarkdown(t, "game/docs")
	runCommand(t, 0, "adopt", "game/docs", "--rules", "game/r.mjs")
	if after := buildMarkdown(t, "game"); after != before || strings.Count(after, "Wild swing") != 2 {
		t.Errorf("the book was\n%s\nand is now\n%s", before, after)
	}
	adopted := testenv.ReadFile(t, "game/docs/s.md")
	info, _ := os.Stat("game/docs/s.md")
	if !strings.HasPrefix(adopted, "\uFEFF# Stances\r\n") || !strings.HasSuffix(adopted, "{{ end }}\r\n"+trailer) ||
		strings.Count(adopted, "\n") != strings.Count(adopted, "\r\n") || info.Mode().Perm() != 0o640 {
		t.Errorf("got %q with mode %v", adopted, info.Mode())
	}
	if testenv.ReadFile(t, "game/docs/v.md") != brew || testenv.ReadFile(t, "game/docs/s.md.orig") != page {
		t.Error("an unbound file was changed, or the original was lost")
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []map[string]any }
	}
	err := yaml.Unmarshal([]byte(testenv.ReadFile(t, ".github/workflows/rulebook.yml")), &workflow)
	if err != nil || !slices.ContainsFunc(workflow.Jobs["rulebook"].Steps, func(step map[string]any) bool {
		return step["run"] == "rulebook check" && step["working-directory"] == "game"
	}) {
		t.Errorf("got %v, %v", workflow, err)
	}
}

// BenchmarkAdopt adopts tables that all have the same row names, which is the worst case for matching.
func BenchmarkAdopt(b *testing.B) {
	for _, tableCount := range []int{30, 300} {
		var page, module strings.Builder
		for i := range tableCount {
			page.WriteString(makeTable(fmt.Sprint("Weapon ", i), "Range,To hit",
				fmt.Sprint("Short,", i+1), fmt.Sprint("Medium,", i+2), fmt.Sprint("Long,", i+4)) + "\n")
			fmt.Fprintf(&module, "export const weapon%d = { short: %d, medium: %d, long: %d };\n", i, i+1, i+2, i+4)
		}
		b.Run(strconv.Itoa(tableCount), func(b *testing.B) {
			for b.Loop() {
				directory := b.TempDir()
				testenv.WriteFiles(b, directory,
					map[string]string{"page.md": page.String(), "rules.mjs": module.String()})
				result, diagnostics := adopt.Run(build.Builder{}, directory, filepath.Join(directory, "rules.mjs"))
				if result == nil || result.BoundCount != 3*tableCount {
					b.Fatal(result, diagnostics)
				}
			}
		})
	}
}

func TestTypedNumbersGetSuggestions(t *testing.T) {
	output := adoptPage(t, "# Rolls\n\nCircumstances are capped at 40.\n\nYou have 40 coins.\n",
		"export const CIRCUMSTANCE_CAP = 40")
	if !strings.Contains(output,
		"page.md:3:29: Rolls: still typed: 40 (perhaps CIRCUMSTANCE_CAP)\npage.md:5:10: Rolls: still typed: 40\n") {
		t.Errorf("got %s", output)
	}
}

func TestAModuleBesideTheDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{
		"README.md": "# Not a chapter {{", "module/config.ts": "export const speed = { walk: 3, run: 9 }",
		"docs/speed.md": "| Pace | Speed |\n|---|---|\n| Walk | 3 |\n| Run | 9 |\n",
	})
	runCommand(t, 0, "adopt", "docs", "--rules", "module/config.ts")
	if output := runCommand(t, 0, "check"); !strings.Contains(output, "4 of 4 figures") {
		t.Errorf("got %s", output)
	}
}

func TestAnErrorWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{"page.md": "# A\n", "rules.mjs": "export const a = ;"})
	for module, expected := range map[string]string{"rules.mjs": "rules.mjs:1:18:", "gone.mjs": "no such file"} {
		if output := runCommand(t, 1, "adopt", ".", "--rules", module); !strings.Contains(output, expected) {
			t.Errorf("got %s", output)
		}
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the directory now contains %v", entries)
	}
}
