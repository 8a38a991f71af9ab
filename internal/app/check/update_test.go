package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulebook/internal/diag"
)

const staminaSentence = "Stamina is half of Grit plus Size, as in "

// newStaleFixture returns a book whose rules have both changed, and a directory of its goldens from before.
func newStaleFixture(t *testing.T) (_ fixture, oldDirectory string) {
	f := newAcceptedFixture(t, "# Stamina\n\n{{ explains stamina \"grit 1..6\" \"size 1..6\" }}\n"+
		staminaSentence+"{{ stamina 6 6 }}.\n\nYou move {{ speed }}.\n",
		map[string]any{"stamina": func(grit, size int) int { return (grit + size) / 2 }, "speed": 10})
	f.rules["stamina"], f.rules["speed"] = func(grit, size int) int { return (grit + size) / 3 }, 12
	return f, f.copyGoldens()
}

func TestUpdateAcceptsEverythingButAnUnchangedSentence(t *testing.T) {
	t.Parallel()
	f, oldDirectory := newStaleFixture(t)
	for range 2 {
		report := f.runCheck(Options{Update: true})
		f.expectOutput(report, "--confirm "+filepath.ToSlash(filepath.Join(f.dir, "s.md"))+":3")
		if report.OK() {
			t.Error("the update passes")
		}
		f.expectOnly(codeStale, "is this still true? “"+staminaSentence+"4.”")
	}
	if text := f.writeErrata(oldDirectory); strings.Contains(text, "half") || !strings.Contains(text, "was 6, now 4") {
		t.Errorf("got errata:\n%s", text)
	}
	f.replaceText("s.md", "half", "a third")
	f.accept()
	f.expectCode("")
	if text := f.writeErrata(oldDirectory); !strings.Contains(text, "(“Stamina is a third of Grit") {
		t.Errorf("got errata:\n%s", text)
	}
}

func TestConfirm(t *testing.T) {
	t.Parallel()
	for suffix, passes := range map[string]bool{":3": true, ":4": true, ":3:1:": true, ":6": false} {
		f, _ := newStaleFixture(t)
		report := f.runCheck(Options{Update: true, Confirm: []string{filepath.Join(f.dir, "s.md") + suffix}})
		if report.OK() != passes || f.runCheck(Options{}).OK() != passes {
			t.Errorf("%s: got %s", suffix, report.Diagnostics)
		}
	}
	f, oldDirectory := newStaleFixture(t)
	f.accept(ConfirmAll)
	if text := f.writeErrata(oldDirectory); !strings.Contains(text, staminaSentence) {
		t.Errorf("got errata:\n%s", text)
	}
}

func TestPromptDecidesEachSentence(t *testing.T) {
	t.Parallel()
	for _, answer := range []bool{false, true} {
		f, _ := newStaleFixture(t)
		promptCount := 0
		report := f.runCheck(Options{Update: true, Prompt: func(diag.Diagnostic) bool {
			promptCount++
			return answer
		}})
		if report.OK() != answer || promptCount != 1 {
			t.Errorf("answering %t: %d prompts, and %s", answer, promptCount, report.Diagnostics)
		}
	}
}

func TestNoOtherEditConfirmsASentence(t *testing.T) {
	t.Parallel()
	for _, edit := range [][3]string{
		{"s.md", "You move", "You run"},
		{"s.md", `"grit 1..6"`, `"g 1..8"`},
		{"s.md", `"grit 1..6"`, `"grit 7..9"`},
		{"s.md", `stamina "grit 1..6" "size 1..6"`, `(stamina .grit 3) "grit 1..6"`},
		{"s.md", "# Stamina", "# Vigor"},
		{goldenLedger, "section", "<<<<<<< HEAD\nsection"},
	} {
		f, _ := newStaleFixture(t)
		f.replaceText(edit[0], edit[1], edit[2])
		if f.runCheck(Options{Update: true}).OK() || f.runCheck(Options{}).OK() {
			t.Errorf("%q confirms the sentence", edit[2])
		}
		f.accept(ConfirmAll)
	}
}

func TestErrataListAChangeThatOnlyNearbyInputsShow(t *testing.T) {
	t.Parallel()
	botch := func(limit int) func(int) int { return func(skill int) int { return 96 + 4*min(skill/limit, 1) } }
	f := newAcceptedFixture(t, "# A\n\nAC {{ armor }}. Botch on {{ botch 40 }}.\n",
		map[string]any{"armor": 9, "botch": botch(50)})
	f.rules["armor"], f.rules["botch"] = 10, botch(45)
	expected := "- A: was 9, now 10 (“AC 10.”)\n- botch 45: was 96, now 100\n"
	if text := f.writeErrata(f.dir); !strings.HasSuffix(text, expected) {
		t.Errorf("got:\n%s", text)
	}
}

func TestAMissingTablesFileConfirmsNothing(t *testing.T) {
	t.Parallel()
	rules := map[string]any{"scale": func(n int) int { return 2 * n }}
	f := newAcceptedFixture(t, `{{ explains scale "n 1..999" }}It doubles.`, rules)
	rules["scale"] = func(n int) int { return 3 * n }
	if err := os.Remove(filepath.Join(f.dir, goldenTables)); err != nil {
		t.Fatal(err)
	}
	report := f.runCheck(Options{Update: true})
	if f.expectOutput(report, "screen.tables, which has the rest of this ledger, is missing"); report.OK() {
		t.Error("the update passes")
	}
}

func TestEditingASecretConfirmsNoSentence(t *testing.T) {
	t.Parallel()
	rules := map[string]any{"bonus": 1}
	f := newAcceptedFixture(t, "{{ explains bonus }}Add 1 die. He hides [1]{.secret} more.", rules)
	rules["bonus"] = 2
	f.replaceText("s.md", "[1]", "[2]")
	f.expectOutput(f.runCheck(Options{Update: true}), "is this still true? “Add 1 die.”")
}
