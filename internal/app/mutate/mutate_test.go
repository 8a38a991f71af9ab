package mutate_test

import (
	"os"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/app/check"
	"rulebook/internal/app/mutate"
	"rulebook/internal/testenv"
	_ "rulebook/javascript"
)

const rulesSource = `enum Size { Small = 4 }
const Grade = Object.freeze({ Low: "low", High: "high" });
export const hitPoints = (con: number) => Math.ceil(con / 2);
export const isHit = (roll: number, sure: boolean) => roll >= 7 || !sure;
export const grade = (n: number) => (n > 3 ? Grade.High : undefined);
export const damage = "2d6", label = "Roll " + damage;
export const table = [10, 20];
export const at = () => table[1];
export function unused(n: number) { n += Size.Small ** -n; n++; return n === 0 ? "Easy" : "Very hard" }
`

func writeAcceptedBook(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFiles(t, ".", map[string]string{
		"book.toml": "title = \"T\"\nrules = \"rules.ts\"\n", "rules.ts": rulesSource,
		"a.md": "# A\n\n{{ hitPoints 11 }} {{ damage }} {{ at }} {{ grade 9 }}\n\n{{ assert (isHit 7 true) \"7 " +
			"hits\" }}\n",
	})
	if report := check.Run(build.Builder{}, []string{"."}, check.Options{Update: true}); !report.OK() {
		t.Fatal(report.FormatDiagnostics())
	}
}

func TestVerdictsOfScriptMutants(t *testing.T) {
	writeAcceptedBook(t)
	scores, err := mutate.Run(t.Context(), []string{"."}, mutate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]mutate.Verdict{}
	for _, result := range scores[0].Results {
		verdicts[strings.Split(result.Pos.String(), ":")[1]+": "+result.Change] = result.Verdict
	}
	for change, expected := range map[string]mutate.Verdict{
		"3: ceil to floor": mutate.Noticed, "3: / to *": mutate.Noticed, "3: 2 to 3": mutate.Noticed,
		"4: >= to >": mutate.Noticed, "4: || to &&": mutate.Noticed,
		"5: the condition to false": mutate.BuildFailed, `6: "2d6" to "3d6"`: mutate.Noticed,
		`6: "2d6" to "2d7"`: mutate.Noticed,
		"7: 10 to 11":       mutate.Survived, "7: 20 to 21": mutate.Noticed, "8: 1 to 2": mutate.BuildFailed,
		"9: += to -=": mutate.NeverRun, "9: ** to *": mutate.NeverRun, "9: ++ to --": mutate.NeverRun,
		"9: - dropped":  mutate.NeverRun,
		"9: === to !==": mutate.NeverRun, `9: "Easy" to "Very hard"`: mutate.NeverRun,
	} {
		if verdicts[change] != expected {
			t.Errorf("line %s: %q, expected %q", change, verdicts[change], expected)
		}
	}
	for change, expected := range map[string]bool{
		"5: High to Low": true, "4: ! dropped": true, "6: + to -": false, "5: 0 to 1": false,
	} {
		if _, exists := verdicts[change]; exists != expected {
			t.Errorf("line %s: made is %v", change, exists)
		}
	}
	if current, _ := os.ReadFile("rules.ts"); string(current) != rulesSource {
		t.Error("the rules were written to")
	}
}

func TestOnlyLimitsTheLocations(t *testing.T) {
	writeAcceptedBook(t)
	scores, err := mutate.Run(t.Context(), []string{"."}, mutate.Options{Only: []string{"rules.ts:7"}})
	const expected = "rules.ts:7:23: 10 to 11: survived\n  | export const table = [10, 20];\nrules.ts: 1 of 2 " +
		"changes noticed (50%)\n  1 survived\n"
	if err != nil || scores[0].String() != expected {
		t.Errorf("got %v, %v\nwant %s", scores, err, expected)
	}
	if _, err := mutate.Run(t.Context(), []string{"."}, mutate.Options{Only: []string{"ules.ts"}}); err == nil {
		t.Error("a file that the rules do not have was accepted")
	}
}

func TestFailingBaselineIsAnError(t *testing.T) {
	writeAcceptedBook(t)
	testenv.WriteFiles(t, ".", map[string]string{"rules.ts": strings.Replace(rulesSource, "20", "25", 1)})
	if _, err := mutate.Run(t.Context(), []string{"."}, mutate.Options{}); err == nil ||
		!strings.Contains(err.Error(), "before anything is changed") {
		t.Errorf("got %v", err)
	}
}
