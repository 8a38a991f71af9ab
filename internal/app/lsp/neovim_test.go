package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// unicodePrefix precedes the cursor in the tests. Its length differs in bytes, UTF-16 code units, characters and NFC.
const unicodePrefix = "🎲 Cafe\u0301 é "

var pantryFiles = map[string]string{
	"book.toml": "title = \"Pantry\"\nrules = \"rules.ts\"\n\n[look]\ncss = \"book.css\"\n",
	"book.css":  "/* .comment */ .cheese-box { color: #123456; margin: 0.5em }",
	"rules.ts": `/** How far a mouse runs in a turn. */
export const runSpeed = 30;

// The hit points of a mouse.
// They round up.
export const hitPoints = (size: number, grit: number) => Math.ceil((size + grit) / 2);

class Mouse {
  constructor(public name: string) {}
  get whiskers() { return 12 }
}
export function mouse(name: string): Mouse { return new Mouse(name) }
export const bite = "2d6";
`,
	"data/traps.csv": "Name,Min Size,Damage\nSnap,2,4\nGlue,3,1\n",
	"tables.tmpl": "{{ define \"traps\" }}{{ range data.traps }}" + unicodePrefix +
		"{{ .Name }} {{ .Damage }}. {{ end }}{{ end }}\n",
	"a.md": strings.ReplaceAll(`# Mice

§{{ $hp := hitPoints 3 4 }}A mouse has {{ $hp }} points.

## Running

§It runs {{ runSpeed }} feet, or {{ signed runSpeed }}, and bites for {{ bite }}.

§{{ explains hitPoints "size 1..4" "grit 1..4" }}Hit points round up.

§See [the traps](b.md#traps), and roll 1d4 for them. A sprint is 30 feet.
`, "§", unicodePrefix),
	"b.md": "# Hazards\n\n## Traps\n\n{{ template \"traps\" }}\n\n### Cats\n\n" + unicodePrefix +
		"{{ (mouse \"Pip\").whiskers }}\n",
}

func openPantry(t *testing.T) *neovim {
	t.Parallel()
	editor := startNeovim(t, writeBook(t, pantryFiles), os.Args[0])
	editor.call("open", "a.md")
	return editor
}

func TestDiagnosticsAndHintsFollowUnsavedRules(t *testing.T) {
	editor := openPantry(t)
	assertContains(t, editor.call("showHints"), "hitPoints 3 4 }}⟨4⟩A", "{{ runSpeed }}⟨30⟩ feet", "runSpeed }}⟨+30⟩,")
	assertEqual(t, editor.call("listDiagnostics"))

	editor.call("open", "rules.ts")
	editor.call("replace", "= 30", "= 35")
	editor.call("replace", "Math.ceil", "Math.floor")
	editor.call("open", "a.md")
	editor.call("waitForDiagnostic", "a.md:«{{ signed runSpeed }}» rulebook: Running: was +30, now +35")
	editor.call("waitForDiagnostic", "is this still true? “"+"🎲 Café é Hit points round up.”")
	assertContains(t, editor.call("listDiagnostics"), "a.md:«{{ runSpeed }}»", "a.md:«{{ $hp }}»")
	assertContains(t, editor.call("showHints"), "{{ runSpeed }}⟨35 (published: 30)⟩")

	if _, message := editor.tryCall("applyCodeAction", "Hit ‸points round", "Confirm"); !strings.Contains(message,
		"rules.ts first") {
		t.Errorf("confirming with unsaved rules gives %q", message)
	}
	editor.call("open", "rules.ts")
	editor.call("save")
	editor.call("open", "a.md")
	editor.call("applyCodeAction", "Hit ‸points round", "Confirm")
	editor.call("waitForDiagnostic", "")

	editor.call("replace", "{{ bite }}.", "{{ (bite }} {{ runSpeed }}! {{ if")
	editor.call("waitForDiagnostic", "a.md:«{»")
	assertContains(t, editor.call("showHints"), "{{ (bite }} {{ runSpeed }}⟨35⟩!")
	editor.call("open", "tables.tmpl")
	assertContains(t, editor.call("showHints"), "data.traps }}⟨a list of 2⟩",
		"{{ .Name }}⟨Snap, Glue⟩ {{ .Damage }}⟨4, 1⟩")
	editor.call("open", "book.toml")
	editor.call("replace", "title", "titel")
	editor.call("waitForDiagnostic", `book.toml:«titel» unknown key`)
	editor.call("applyCodeAction", "ti‸tel", `Change "titel" to "title"`)
	assertContains(t, editor.call("getText"), `title = "Pantry"`)
}

func TestHover(t *testing.T) {
	editor := openPantry(t)
	assertContains(t, editor.call("hover", ":= ‸hitPoints"),
		"```typescript\nconst hitPoints = (size: number, grit: number)\n",
		"The hit points of a mouse.\nThey round up.", "hitPoints 3 4 = 4")
	assertContains(t, editor.call("hover", "{{ runSpeed‸ }}"), "How far a mouse runs in a turn.", "runSpeed = 30")
	assertContains(t, editor.call("hover", "sig‸ned"), "signed NUMBER", "A modifier, with its sign.", "= +30")
	assertContains(t, editor.call("hover", "has {{ ‸$hp"), "hitPoints 3 4 = 4")
	assertContains(t, editor.call("hover", "roll 1‸d4"), "mean 2.5", "| 2 | 25.0% | 75.0% |")
	assertContains(t, editor.call("hover", "{{ b‸ite"), "| 7 | 16.7% | 58.3% |")
	assertEqual(t, editor.call("hover", "A spr‸int"))
	editor.call("open", "tables.tmpl")
	assertContains(t, editor.call("hover", ".Dam‸age"), `["Snap"].Damage = 4`, `["Glue"].Damage = 1`)
}

func TestCompletionOfHalfTypedText(t *testing.T) {
	editor := openPantry(t)
	editor.call("replace", "A sprint", "PLACEHOLDER\n\nA sprint")
	for typed, expected := range map[string][]string{
		"{{ hi‸": {
			"hitPoints → const hitPoints = (size", "runSpeed → 30", "signed → signed NUMBER", "range →",
		},
		"{{ add 1 $‸ }}":                          {"$hp → 4"},
		`{{ (mouse "Pïp").‸`:                      {"name → Pïp", "whiskers →"},
		`{{ if (mouse ")").wh‸ }}{{ end }}`:       {"whiskers →"},
		"{{ data.‸":                               {"traps → a list of 2"},
		"{{ range data.traps }}{{ .‸":             {"Name → Snap", "MinSize → 2"},
		"{{ range $t := data.traps }}{{ $t.D‸ }}": {"Damage → 4"},
		"{{ if false }}{{ (mouse $hp).‸":          {"name → 4"},
		`{{ data.traps | where "‸`:                {"Min Size →"},
		`{{ template "‸`:                          {"traps →"},
		"[x](‸":                                   {"b.md →"},
		"[x](b.md#‸)":                             {"b.md#cats → Cats"},
		"[x](#‸":                                  {"#running → Running"},
		"[[b#‸":                                   {"b#Traps →"},
		"![x](da‸":                                {"data/ →"},
		"[x]{.‸":                                  {"cheese-box →", "statblock →"},
		"![x](y){wi‸":                             {"width= →"},
	} {
		text := strings.Replace(typed, "‸", "", 1)
		editor.call("replace", "PLACEHOLDER", "¶"+text)
		assertContains(t, editor.call("listCompletions", "¶"+typed), expected...)
		editor.call("replace", "¶"+text, "PLACEHOLDER")
	}
	editor.call("replace", "PLACEHOLDER", "{{ runS }}")
	editor.call("acceptCompletion", "{{ runS‸ }}", "runSpeed")
	assertContains(t, editor.call("getText"), "for them. {{ runSpeed }}\n")

	editor.call("open", "tables.tmpl")
	editor.call("replace", "{{ .Damage }}", "{{ .Mi")
	editor.call("acceptCompletion", "{{ .Mi‸", "MinSize")
	assertContains(t, editor.call("getText"), "{{ .Name }} {{ .MinSize. {{ end }}")

	editor.call("open", "book.toml")
	editor.call("replace", "\n\n[look]\n", "\npap\n[look]\nacc\n")
	editor.call("replace", "\npap\n", "\n")
	assertContains(t, editor.call("listCompletions", "acc‸\n"), "accent →")
	editor.call("replace", "\n[look]\nacc\n", "\npap\n[look]\n")
	assertContains(t, editor.call("listCompletions", "pap‸\n"), "paper →")
}

func TestNavigation(t *testing.T) {
	editor := openPantry(t)
	assertContains(t, editor.call("findDefinitions", ":= hit‸Points"), "rules.ts:6:")
	assertEqual(t, editor.call("findDefinitions", "has {{ $‸hp"),
		"a.md:3:$hp := hitPoints 3 4 }}A mouse has {{ $hp }} points.")
	assertContains(t, editor.call("findDefinitions", "[the ‸traps]"), "b.md:3:")
	// The second reference reaches the rule only through a variable.
	expectedReferences := []string{"a.md:3:{{ $hp := hitPoints", "a.md:3:{{ $hp }} points.", "a.md:9:{{ explains"}
	assertContains(t, editor.call("findReferences", ":= hit‸Points"), expectedReferences...)
	assertEqual(t, editor.call("listSymbols"), "Mice(Running)")
	assertEqual(t, editor.call("findWorkspaceSymbols", "cats"), "b.md:7:### Cats")

	editor.call("open", "rules.ts")
	assertContains(t, editor.call("findReferences", "const hit‸Points"), expectedReferences...)
	editor.call("open", "b.md")
	assertContains(t, editor.call("findDefinitions", `"tr‸aps"`), `tables.tmpl:1:{{ define "traps"`)
	assertContains(t, editor.call("findReferences", "## Tr‸aps"), "a.md:11:[the traps]")
	editor.call("replace", "### Cats", "{{ if\n\n### Cats\n\n## Dogs")
	assertEqual(t, editor.call("listSymbols"), "Hazards(Traps(Cats), Dogs)")
	editor.call("open", "tables.tmpl")
	assertEqual(t, editor.call("findDefinitions", ".Dam‸age"), "traps.csv:2:Snap,2,4", "traps.csv:3:Glue,3,1")
	editor.call("open", "data/traps.csv")
	assertContains(t, editor.call("findReferences", "Gl‸ue"), "tables.tmpl:1:{{ .Damage }}",
		`b.md:5:{{ template "traps" }}`)
	editor.call("open", "book.toml")
	assertContains(t, editor.call("findDefinitions", "book.‸css"), "book.css:1:")
}

func TestCodeActions(t *testing.T) {
	editor := openPantry(t)
	assertEqual(t, editor.call("listCodeActions", "is 3‸0 feet"),
		"Replace 30 with {{ runSpeed }}", "Mark 30 as given", "Mark 30 as literal")
	editor.call("applyCodeAction", "is 3‸0 feet", "Replace 30")
	editor.call("applyCodeAction", "roll ‸1d4", "Mark 1d4 as literal")
	editor.call("replace", "for them", "for {{ add runSpeed 5 }} or 12")
	editor.call("applyCodeAction", "{{ add‸ runSpeed", "Mark 35 as given")
	editor.call("applyCodeAction", "or 12‸", `Replace 12 with {{ (mouse "Pip").whiskers }}`)
	assertContains(t, editor.call("getText"), `roll {{ literal "1d4" }} for {{ given (add runSpeed 5) }} or `+
		`{{ (mouse "Pip").whiskers }}. A sprint is {{ runSpeed }} feet.`)

	for _, c := range []struct{ correct, misspelled, title string }{
		{"{{ bite }}", "{{ signed runSpeed }} {{ bitte }}", `Change "bitte" to "bite"`},
		{"{{ bite }}", `{{ (index data.traps 0).Damge }}`, `Change "Damge" to "Damage"`},
		{"{{ bite }}", `{{ template "trapz" }}`, `Change "trapz" to "traps"`},
		{"{{ bite }}", `[x](b.md#trapz)`, `Change "trapz" to "traps"`},
	} {
		editor.call("replace", c.correct, c.misspelled)
		assertContains(t, editor.call("listCodeActions", "‸"+c.misspelled), c.title)
		editor.call("replace", c.misspelled, c.correct)
	}
	editor.call("replace", "{{ bite }}", "{{ bitte }}")
	editor.call("applyCodeAction", "bit‸te", "Change")
	assertContains(t, editor.call("getText"), "bites for {{ bite }}.")
}

func TestGoRules(t *testing.T) {
	t.Parallel()
	editor := startNeovim(t, copyCustodians(t), os.Args[0])
	editor.call("open", "content/custodians/rulebook/05-fighting.md")
	editor.call("replace", "# Fighting", "# Fighting\n\n"+unicodePrefix+"{{ (bands 43).Critical }} {{ maxChance }}")
	assertContains(t, editor.call("showHints"), "{{ (bands 43).Critical }}⟨3⟩")
	assertContains(t, editor.call("hover", "(ba‸nds 43)"), "```go\nfunc BandsFor(chance int)", "\n\nBandsFor ",
		"  Critical: 3")
	assertContains(t, editor.call("findDefinitions", "{{ max‸Chance }}\n"), ".go:", ":MaxChance")
	assertContains(t, editor.call("findDefinitions", "43).Cri‸tical"), ".go:", ":Critical")
	assertContains(t, editor.call("listCompletions", "43).‸Critical"), "Fumble → ")
	file, _, _ := strings.Cut(editor.call("findDefinitions", "(ba‸nds 43)")[0], ":")
	editor.call("open", "rules/custodians/"+file)
	assertContains(t, editor.call("findReferences", "func Bands‸For"), "05-fighting.md:3:{{ (bands 43)")
}

func TestGoRulesAreRecompiledOnSave(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Parallel()
	directory := t.TempDir()
	files := map[string]string{
		"content/b/book.toml": "title = 'T'\nrules = 'game'", "content/b/a.md": "# A\n\nSpeed {{ speed }}.",
		"main.go": "package main\n\nimport \"rulebook\"\n\nconst speed = 30\n\n" +
			`func main() { rulebook.Main(rulebook.Game{Name: "game", Rules: map[string]any{"speed": speed}}) }`,
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(testenv.GetRoot(t), name))
		must(t, err)
		header := fmt.Sprintf("module game\nrequire rulebook v0.0.0\nreplace rulebook => %q\n", testenv.GetRoot(t))
		files[name] = strings.Replace(string(text), "module rulebook", header, 1)
	}
	testenv.WriteFiles(t, directory, files)
	editor := startNeovim(t, directory, testenv.BuildProgram(t, directory))
	editor.call("open", "main.go")
	editor.call("replace", "30", "thirty")
	editor.call("save")
	editor.call("waitForDiagnostic", "main.go:«thirty» undefined: thirty")
	editor.call("replace", "thirty", "35")
	editor.call("save")
	editor.call("open", "content/b/a.md")
	editor.call("replace", "Speed", "{{ assert (eq speed 30) `the old speed` }}Speed")
	editor.call("waitForDiagnostic", "the old speed")
	assertContains(t, editor.call("showHints"), "{{ speed }}⟨35⟩")
}

func TestMisbehavingRulesLeaveTheServerRunning(t *testing.T) {
	t.Parallel()
	directory := writeBook(t, map[string]string{
		"book.toml": "title = 'T'\nrules = 'hazards'", "a.md": "# A\n\n{{ speed }}",
	})
	editor := startNeovim(t, directory, os.Args[0])
	editor.call("open", "a.md")
	editor.call("replace", "speed", "noisy")
	assertContains(t, editor.call("showHints"), "⟨7")
	editor.call("replace", "noisy", "crash")
	editor.call("waitForDiagnostic", "the rules crashed")
	// Completion does not wait for the check, and the next edit ends that check before its timeout.
	editor.call("replace", "crash", "hang")
	assertContains(t, editor.call("listCompletions", "{{ ‸hang"), "speed → 30")
	editor.call("replace", "hang", "speed")
	editor.call("waitForDiagnostic", "")
	assertContains(t, editor.call("showHints"), "⟨30⟩")

	editor = startNeovim(t, directory, os.Args[0], "--timeout", "300ms")
	editor.call("open", "a.md")
	editor.call("replace", "speed", "hang")
	editor.call("waitForDiagnostic", "within the timeout of 300ms")
}
