package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/testenv"
	"rulebook/internal/testenv/browser"
)

// specialCharacters would end a string, a script or an attribute if it were not escaped.
const specialCharacters = `Zoë’s "</script>) \ a.b#1`

// chdirToPirateBook changes to a new book with JavaScript rules, whose sheet spans two chapters.
func chdirToPirateBook(t *testing.T, extraConfig string) {
	t.Helper()
	directory := filepath.Join(t.TempDir(), "pirates")
	testenv.WriteFiles(t, directory, map[string]string{
		"book.toml": "title = \"Pirates\"\nrules = \"rules.mjs\"\n" + extraConfig +
			"[[document]]\nname = \"book\"\nchapters = [\"crew.md\", \"fight.md\"]\n",
		"rules.mjs": fmt.Sprintf(`class Blade {
	constructor(name, edge) { this.name = name; this._edge = edge }
	damage(brawn) { return this._edge + Math.floor(brawn / 2) }
}
export const blades = [new Blade("Dirk", 1), new Blade("Cutlass", 3), new Blade(%[1]q, 9)], odd = %[1]q
export const pace = (brawn, pegLeg) => pegLeg ? brawn - 5 : brawn
export const doom = (curse) => "xyzzydoom " + (7390 + curse)
`, specialCharacters),
		"crew.md": `# Crew

I am {{ field "Name" }}, of Brawn {{ field "Brawn 2..12" }}, and carry a {{ field "Blade" blades }}.

- {{ field "Peg leg: true|false" }} Peg leg
- Parrot: {{ field odd }}

::: secret
Cursed {{ field "Xyzzycurse 1..3" }}, and so {{ doom sheet.Xyzzycurse }}.
:::
`,
		"fight.md": `# Fight

Your {{ sheet.Blade.name }} deals {{ field "Damage" (sheet.Blade.damage sheet.Brawn) }}.

| | |
|---|---|
| Pace | {{ pace sheet.Brawn (sheet "Peg leg") }} |
`,
	})
	t.Chdir(directory)
}

func TestASheetOnTheSite(t *testing.T) {
	chdirToPirateBook(t, "")
	tab := browser.Open(t)
	f, site := form{tab, "aria-label"}, "file://"+buildBook(t, ".", "html")+"/pirates/"
	tab.Navigate(site + "crew.html")
	waitForText := func(selector, expected string) {
		t.Helper()
		tab.WaitUntil(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join() === %q`,
			selector, expected))
	}

	tab.Click("[aria-label=Brawn]")
	tab.TypeKeys("1") // It may be the start of 12.
	waitForText(".field-fault", "")
	tab.TypeKeys("3")
	waitForText(".field-fault", "Brawn must be a whole number from 2 to 12.")
	f.fillFields([2]string{"Brawn", "4"}, [2]string{"Name", "Anne / Bonny"}, [2]string{"Blade", "Z"},
		[2]string{"Peg leg", " "}, [2]string{specialCharacters, "<b>"})
	waitForText(".field-fault", "")
	if found := tab.ListViolations(); len(found) > 0 {
		t.Error(found)
	}
	tab.Navigate(site + "fight.html")
	filled := map[string]string{"Your": specialCharacters, "Damage": "11", "Pace": "−1"}
	f.waitForValues(t, filled)

	tab.RunScript(`HTMLAnchorElement.prototype.click = function () { window.saved = this }; window.confirm = () => ` +
		`true`)
	tab.RunScript(`URL.createObjectURL = (blob) => (window.blob = blob, "#")`)
	tab.Click(".save-sheet")
	saved := browser.Eval[[2]string](tab, `blob.text().then((text) => [saved.download, text])`)
	if saved[0] != "Anne Bonny.json" {
		t.Errorf("the file is named %q", saved[0])
	}
	tab.Click(".clear-sheet")
	f.waitForValues(t, map[string]string{"Damage": "", "Pace": ""})
	load := func(text, expected string) {
		t.Helper()
		tab.RunScript(fmt.Sprintf(`{
			const chosen = new DataTransfer(), input = document.querySelector(".sheet-tools input");
			chosen.items.add(new File([%q], "a.json"));
			input.files = chosen.files;
			input.dispatchEvent(new Event("change", {bubbles: true})) }`, text))
		waitForText(".sheet-tools [role=status]", expected)
	}
	for _, mismatches := range []string{
		"{", "null", `{"rulebook-sheet": 1, "fields": {"Name": "Kirk", "Phaser": "1", "Rank": "2"}}`,
	} {
		load(saved[1], "Loaded a.json.")
		load(mismatches, "a.json holds no saved copy of this sheet.")
		f.waitForValues(t, filled)
	}

	replaceInFile(t, "crew.md", "Peg leg:", "Wooden leg:")
	replaceInFile(t, "fight.md", `"Peg leg"`, `"Wooden leg"`)
	replaceInFile(t, "rules.mjs", "), new Blade(\"Zo", "), new Blade(\"Mo")
	replaceInFile(t, "rules.mjs", "- 5 : brawn", "- 5 : brawn + 1")
	tab.Navigate("file://" + filepath.Join(buildBook(t, ".", "html"), "pirates", "fight.html"))
	load(saved[1], "Loaded a.json. These did not carry over: Blade ("+specialCharacters+"), Peg leg")
	f.waitForValues(t, map[string]string{"Damage": "", "Pace": "5"})
}

func TestASheetInAPDF(t *testing.T) {
	chdirToPirateBook(t, "")
	out := filepath.Join(buildBook(t, ".", "pdf"), "pirates")
	tab, f := openPDF(t, out, "book.pdf")
	tab.Resize(900, 6000) // pdf.js creates no fields for a page outside the viewport.
	tab.WaitUntil(f.selectField("Pace") + "&&" + f.selectField("Brawn"))
	f.fillFields([2]string{"Brawn", "13"})
	tab.WaitUntil(`alerts.join() === "Brawn must be a whole number from 2 to 12."`)
	f.fillFields([2]string{"Brawn", "4"}, [2]string{"Blade", "Z"})
	f.waitForValues(t, map[string]string{"Your": specialCharacters, "Damage": "11", "Pace": "4"})
	tab.Click("[name='Peg leg']")
	f.waitForValues(t, map[string]string{"Pace": "-1"})
	assertPDFUA(t, filepath.Join(out, "book.pdf"))
}

func TestOnlyScreenPDFsHaveAForm(t *testing.T) {
	chdirToPirateBook(t,
		"print = \"lulu\"\nprinter = { min_pages = 2 }\nbooklet = true\nink_saver = true\npaper = \"a5\"\n")
	runCommandLine(t, 0, "build --format pdf")
	for name, expected := range map[string]bool{
		"book": true, "book-ink-saver": true, "book-interior": false, "book-booklet": false,
	} {
		paths, _ := filepath.Glob(filepath.Join("out*", "pirates", name+".pdf"))
		output, err := exec.Command(testenv.RequireProgram(t, "pdfinfo"), paths[0]).Output()
		if must(t, err); regexp.MustCompile(`Form: +AcroForm|JavaScript: +yes`).Match(output) != expected {
			t.Errorf("%s:\n%s", name, output)
		}
	}
}

func TestSecretFields(t *testing.T) {
	chdirToPirateBook(t, "")
	runCommandLine(t, 0, "build --players --out players --format "+allFormats)
	assertNoMatch(t, "players", secretWordPattern)
	runCommandLine(t, 0, "build --out all --format html")
	if !strings.Contains(readFile(t, "all-private", "pirates", "fight.html"), "xyzzydoom 7391") {
		t.Error("the full book lacks the secret table")
	}
	replaceInFile(t, "fight.md", "{{ sheet.Blade.name }}", "{{ add sheet.Brawn (inc sheet.Xyzzycurse) }}")
	if output := runCommandLine(t, 1, "build --players --out players"); !strings.Contains(output,
		"fight.md:3:6: this field is computed from a secret field") {
		t.Error(output)
	}
}

func TestAChangedRuleIsTracedToItsField(t *testing.T) {
	chdirToPirateBook(t, "")
	runCommandLine(t, 0, "check --update")
	replaceInFile(t, "rules.mjs", "Math.floor", "Math.ceil")
	expected := "fight.md:3:35: book: [Blade].damage [Brawn], Blade Cutlass, Brawn 7: was 6, now 7 (15 of 33 " +
		"results differ)"
	if output := runCommandLine(t, 1, "check"); !strings.Contains(output, expected) {
		t.Error(output)
	}
	if output := runCommandLine(t, 0, "errata golden"); !strings.Contains(output,
		"Damage, Blade Cutlass, Brawn 7: was 6, now 7") {
		t.Error(output)
	}
}
