package jsrules

import (
	"os/exec"
	"strings"
	"testing"

	"rulebook/internal/template/rule"
	"rulebook/internal/testenv"
)

// mathSource computes the same seeded expressions in any engine, one per line.
const mathSource = `export function results() {
  let seed = 12;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const whole = (most) => 1 + Math.floor(random() * most);
  const bases = [() => whole(20), () => whole(12) ** 3, () => whole(10000), () => whole(300) / 100,
  	() => -whole(30), () => random() * 1e6, () => 1 + random() / 1e7, random];
  const exponents = [() => whole(30), () => -whole(9), () => whole(12) / 4, () => 1 / whole(6),
  	() => whole(30) / 10, () => random() * 40 - 20];
  const odd = [0, -0, 1, -1, 2, 0.5, -0.5, 3, 1000, 1e9, 1e308, 5e-324, Infinity, -Infinity, NaN];
  const pairs = odd.flatMap((x) => odd.map((y) => [x, y]));
  for (let i = 0; i < 4000; i++)
  	pairs.push([bases[whole(bases.length) - 1](), exponents[whole(exponents.length) - 1]()]);
  const lines = [];
  for (const [x, y] of pairs) {
    let z = x;
    z **= y;
    lines.push("pow " + [x, y] + " " + [x ** y, Math.pow(x, y), z], "hypot " + [x, y] + " " + Math.hypot(x, y));
    for (const name of ["sqrt", "cbrt", "log", "log2", "log10", "log1p"])
    	if (x !== 5e-324) lines.push(name + " " + x + " " + Math[name](x));
    for (const name of ["exp", "expm1"]) lines.push(name + " " + y + " " + Math[name](y));
    const angle = (whole(1440) - 720) * Math.PI / 180, unit = random() * 2 - 1;
    for (const name of ["sin", "cos", "tan", "asin", "acos", "atan",
    	"sinh", "cosh", "tanh", "asinh", "acosh", "atanh"]) {
      for (const n of [y, angle, unit]) if (!(Math.abs(n) > 700)) lines.push(name + " " + n + " " + Math[name](n));
    }
    lines.push("atan2 " + [x, y] + " " + [Math.atan2(x, y), Math.atan2(unit, angle)]);
  }
  return lines.join("\n").toLowerCase(); // A text that holds NaN is an error.
}`

func TestMathMatchesNode(t *testing.T) {
	// Node leaves powers to the C library, and jsmath follows the one on Linux.
	const script = `import { results } from "./rules.mjs"; process.stdout.write((process.platform === "linux") + ` +
		`"\n" + results())`
	node := testenv.RequireProgram(t, "node")
	testenv.MarkIntegration(t)
	rules, diagnostics := Load(writeProject(t, mathSource), plainModule)
	if rules == nil {
		t.Fatal(diagnostics)
	}
	ourOutput, err := rules.Values["results"].(rule.Func)(nil)
	if err != nil {
		t.Fatal(err)
	}
	nodeOutput, err := exec.CommandContext(t.Context(), node, "--input-type=module", "--eval", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	comparesPowers, lines, _ := strings.Cut(string(nodeOutput), "\n")
	actual, expected := strings.Split(ourOutput.(string), "\n"), strings.Split(lines, "\n")
	if len(actual) != len(expected) {
		t.Fatalf("%d results, and Node has %d", len(actual), len(expected))
	}
	mismatchCount := 0
	for i := range expected {
		if actual[i] != expected[i] && (comparesPowers == "true" || !strings.HasPrefix(expected[i], "pow")) {
			if mismatchCount++; mismatchCount <= 40 {
				t.Errorf("got %s; Node has %s", actual[i], expected[i])
			}
		}
	}
	t.Logf("%d of %d differ", mismatchCount, len(expected))
}

func TestRoundedPowers(t *testing.T) {
	testCase{"powers", `export const cost = (rank) => Math.ceil(rank ** 1.5),
		tier = (rank) => Math.floor(Math.pow(rank, 1.5)),
		price = (years) => Math.floor(1000 * 1.2 ** years), side = (v) => Math.floor(v ** (1 / 3)),
			digits = (n) => Math.floor(Math.log10(n)) + 1`,
		`{{ cost 9 }}, {{ tier 64 }}, {{ price 3 }}, {{ digits 1000 }}, {{ side 216 }}`,
		"27, 512, 1727, 4, 5"}.run(t, isEqual)
}
