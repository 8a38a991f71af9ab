package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

type part struct {
	Name  string
	share int
}

func (p part) Capacity(hp int) int { return (hp + p.share - 1) / p.share }

type hitPoints int

func (hp hitPoints) Half() int { return int(hp+1) / 2 }

func TestASentenceGoesStaleWithItsRule(t *testing.T) {
	f := newAcceptedFixture(t, `# Growth

Rest first.
{{ explains improves "rating 1..100" "roll 1..100" }}
A *skill* improves on a roll over its rating. Then go.

Each part holds a share.{{ explains (.part.Capacity .hp) "part" parts "hp 1..12" }}
`, map[string]any{
		"improves": func(rating, roll int) bool { return roll > rating },
		"parts":    []part{{"Head", 3}, {"A|rm", 4}},
	})
	if text := f.readFile(goldenText); !strings.Contains(text, "Rest first.\nA *skill*") {
		t.Errorf("the mark left a trace:\n%s", text)
	}
	f.rules["improves"] = func(rating, roll int) bool { return roll-rating >= 1 }
	if report := f.expectCode(""); len(report.Diagnostics) > 0 || len(report.Unused) > 0 {
		t.Errorf("got %v, %v", report.Diagnostics, report.Unused)
	}

	f.rules["improves"] = func(rating, roll int) bool { return roll > rating && (rating != 40 || roll != 41) }
	f.rules["parts"] = []part{{"Head", 3}, {"A|rm", 5}}
	report := f.expectCode(codeStale)
	f.expectOutput(report,
		"s.md:4:1: screen: improves, rating 40, roll 41: was true, now false (1 of 10000 results differ); is this "+
			"still true? “A skill improves on a roll over its rating.”")
	f.expectOutput(report,
		"part A|rm, hp 9: was 3, now 2 (3 of 24 results differ); is this still true? “Each part holds a share.”")

	if text := f.writeErrata(f.dir); !strings.Contains(text, "- Growth, rating 40, roll 41: was yes, now no\n") {
		t.Errorf("got %s", text)
	}
}

func TestEachMarkInALoopHasItsOwnSentence(t *testing.T) {
	f := newAcceptedFixture(t,
		"{{ range parts }}- {{ explains .Capacity \"hp 1..9\" }}Mind the {{ .Name }}.\n{{ end }}",
		map[string]any{"parts": []part{{"Head", 3}, {"Arm", 4}}})
	f.rules["parts"] = []part{{"Head", 3}, {"Arm", 2}}
	f.expectOutput(f.expectCode(codeStale), "“Mind the Arm.”")
}

func TestInvalidMarks(t *testing.T) {
	f := newAcceptedFixture(t, "Text.", map[string]any{"twice": func(n int) int { return 2 * n }})
	for mark, expected := range map[string]string{
		`explains`:                              "1:4: explains needs a rule",
		`explains twice "n"`:                    `1:19: "n" has no range`,
		`explains twice "n 5..1"`:               "at least one value",
		`explains twice 3`:                      "this input has no name",
		`explains twice "a 1..2" "b 1..2"`:      "twice takes 1 argument, but is given 2",
		`explains (twice .a) "a 1..2" "b 1..2"`: "does not use the input .b",
		`explains add "a 1..1000" "b 1..1000"`:  "over 100000 combinations",
		`explains twice "n 1..999999999"`:       "over 100000 values",
		`(oddsOf twice "n d6!").Mean`:           "is unbounded",
		`bandsOf (div 6 .n) "n 0..2"`:           "for n 0:",
		`explains twice "n 1..2" }}<!--`:        "there is no sentence here",
	} {
		testenv.WriteFiles(t, f.dir, map[string]string{"s.md": "{{ " + mark + " }}Text. -->"})
		f.expectOutput(f.runCheck(Options{}), expected)
	}
}

func TestNearbyInputs(t *testing.T) {
	type agent struct {
		DEX   int
		Prone bool
	}
	rules := func() map[string]any {
		return map[string]any{
			"hp":    hitPoints(12),
			"sum":   func(ns []int) int { return min(ns[0]+ns[1], 40) },
			"dodge": func(a agent) int { return a.DEX * map[bool]int{true: 1, false: 2}[a.Prone] },
			"die":   func(step int) int { return []int{4, 6}[step] },
		}
	}
	const chapter = `{{ hp.Half }} {{ sum (list 20 15) }} {{ dodge (dict "DEX" 10 "Prone" false) }} {{ die 1 }}`
	f := newAcceptedFixture(t, chapter, rules())
	if ledger := f.readFile(goldenTables); !strings.Contains(ledger,
		"nearby\t.Half 12\n\t6\n\t6\t5\t4\t1\n\t2× 7\t9\t11\n") {
		t.Errorf("got\n%s", ledger)
	}
	// An error and a panic are the same result.
	f.rules["die"] = func(step int) (int, error) {
		if step < 0 || step > 1 {
			return 0, errors.New("no such die")
		}
		return 4 + 2*step, nil
	}
	f.expectCode("")
	for expected, change := range map[string][2]any{
		"sum (list 30 15) was 40, now 45":                   {"sum", func(ns []int) int { return ns[0] + ns[1] }},
		`dodge (dict "DEX" 10 "Prone" true) was 10, now 20`: {"dodge", func(a agent) int { return a.DEX * 2 }},
		"die 0 was 4, now 6":                                {"die", func(int) int { return 6 }},
	} {
		f.rules = rules()
		f.rules[change[0].(string)] = change[1]
		f.expectOutput(f.expectCode(codeBehavior), expected)
	}
}

func TestRewordingABranchChangesNoFigure(t *testing.T) {
	f := newAcceptedFixture(t, "{{ if gt hp 10 }}Stout.{{ else if gt hp 5 }}Fair, at 3 paces.{{ else }}Frail.{{ end }}",
		map[string]any{"hp": 7, "idle": 1})
	before := f.expectCode("").Documents[0].Inventory
	f.replaceText("s.md", "Fair", "Middling")
	report := f.expectCode(codeDiffers)
	if d := report.Documents[0]; len(d.Changes) > 0 ||
		d.Inventory.ComputeFingerprint() != before.ComputeFingerprint() || len(d.Inventory.Typed) != 1 {
		t.Errorf("got %+v", d)
	}
	if !slices.EqualFunc(report.Unused, []string{"idle"}, func(u Unused, name string) bool { return u.Rule == name }) {
		t.Errorf("unused: %v", report.Unused)
	}
	f.rules["hp"] = 3
	f.expectOutput(f.expectCode("figure-changed"), "was Fair, at 3 paces., now Frail.")
}

func TestOddsOfARuleEqualBruteForce(t *testing.T) {
	damage := func(attack, defense int) int { return max(attack-defense, 0) }
	var hits, sum int
	for roll := range 6 * 6 * 8 {
		dealt := damage(roll%6+roll/6%6+2, roll/36+1)
		if sum += dealt; dealt >= 3 {
			hits++
		}
	}
	f := newAcceptedFixture(t, `{{ $o := oddsOf damage "attack 2d6" "defense" shield -}}
{{ fixed 5 ($o.AtLeast 3) }} {{ $o.Mean }}
{{ range bandsOf (damage 3 .n) "n 1..6" }}{{ span .Low .High }}: {{ .Result }}; {{ end }}`,
		map[string]any{"damage": damage, "shield": "d8"})
	expected := fmt.Sprintf("%.5f %.2f\n1: 2; 2: 1; 3–6: 0;", float64(hits)/288, float64(sum)/288)
	if text := f.readFile(goldenText); !strings.Contains(text, expected) {
		t.Errorf("expected %s in\n%s", expected, text)
	}
}

type body struct{ con, rounding int }

func (b body) HitPoints() int { return (b.con + b.rounding) / 2 }

func TestAMethodIsProbedNearItsReceiversInputs(t *testing.T) {
	f := newAcceptedFixture(t, "{{ $b := body 12 }}{{ $b.HitPoints }}", map[string]any{"body": func(con int) body {
		return body{con, 1}
	}})
	f.rules["body"] = func(con int) body { return body{con, 0} }
	f.expectOutput(f.expectCode(codeBehavior), "(body 11).HitPoints was 6, now 5")
}
