package jsrules

import (
	"errors"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"rulebook/internal/template/rule"
	"rulebook/internal/template/watchdog"
	"rulebook/internal/testenv"
)

func TestErrorMessages(t *testing.T) {
	for _, e := range []testCase{
		{"throw",
			"export { hp } from './lib/é 100%.ts'\n-- lib/é 100%.ts --\ntype N = number;\n\nexport function hp(n: " +
				"N) {\n  throw new RangeError(`bad\n${n}`);\n}",
			"\n {{ hp 3 }}", "a.md:2:5: hp: RangeError: bad 3 (at lib/é 100%.ts:4:9)"},
		{
			"throw a record", `export const f = () => { throw { code: 1 } }`, `{{ f }}`,
			`f: {"code":1} (at rules.mjs:1:26)`,
		},
		{
			"throw the unprintable", `export const f = () => { throw { toString() { throw 1 } } }`, `{{ f }}`,
			"threw a value that cannot be converted to a string",
		},
		{"getter", agentSource, `{{ (Agent 1).broken }}`, "unused (at rules.mjs:5:24)"},
		{"top level", "export const a = 1;\nnull.x", ``, "rules.mjs:2:6: TypeError"},
		{"undefined", "\nexport function f() {}", `{{ f }}`, "f: the result is undefined (at rules.mjs:2:17)"},
		{"NaN", `export const f = (a, b) => a + b`, `{{ f 1 }}`, "argument 2 (b) is missing"},
		{"NaN result", `export const f = (a) => a.x + 1`, `{{ f 1 }}`, "the result is NaN, which a book cannot print"},
		{
			"NaN in text", `export const f = (a) => a.x / 2 + "d6"`, `{{ f 1 }}`,
			`the result is the text "NaNd6", which was concatenated from NaN`,
		},
		{"undefined in text", `export const f = (a) => "1d" + a.x`, `{{ f 1 }}`, "concatenated from undefined"},
		{"object in text", `export const f = (a) => "of " + a`, `{{ f (dict "a" 1) }}`, "an object with no toString"},
		{"Infinity", `export const o = { top: 1 / 0 }`, `{{ o.top }}`, "the field top is Infinity"},
		{"constant", `export const top = [1, -Infinity]`, `{{ len top }}`, "an item of top is -Infinity"},
		{"Promise", `export async function f() { return 1 }`, `{{ f }}`, "the result is a Promise"},
		{"Date", `export const d = new Date(0)`, `{{ d }}`, "d is a Date"},
		{
			"random",
			"export function f() {\n  try { return Math.random() } catch { return { toString: () => 'x' } }\n}",
			`{{ f }}`,
			"Math.random would give a different book on every build; pass the roll as an argument (at rules.mjs:2:",
		},
		{"clock", "export const a = 1;\nexport const b = new Date()", ``, "rules.mjs:2:18: reading the clock"},
		{"Date.now", `export const f = Date.now`, `{{ f }}`, "reading the clock"},
		{"locale", `export const f = () => (1200).toLocaleString()`, `{{ f }}`, "toLocaleString is not available"},
		{
			"date in a locale", `export const f = () => new Date(0).toLocaleDateString("de")`, `{{ f }}`,
			"toLocaleDateString is not available",
		},
		{
			"order in a locale", `export const f = () => "ä".localeCompare("z", "sv")`, `{{ f }}`,
			"only the order of English",
		},
		{
			"order of numbers", `export const f = () => "10".localeCompare("2", undefined, { numeric: true })`,
			`{{ f }}`, "with no options",
		},
		{
			"network", `export const f = () => fetch("x")`, `{{ f }}`,
			"fetch is not defined; rules run with no browser or Node",
		},
		{
			"Foundry in a call", `Hooks.on("x"); export const f = () => Hooks.call("x")`, `{{ f }}`,
			"Hooks is not defined; Foundry VTT is not running",
		},
		{
			"recursion", "export const f = (n) =>\n  [n].map(f)", `{{ f 1 }}`,
			"limit of 2000; look for infinite recursion (at rules.mjs:2:",
		},
		{"getter recursion", "export const o = { get x() { return this.x } }", `{{ o.x }}`, "infinite recursion"},
		{"list in itself", `export const a = []; a.push(a)`, `{{ a }}`, "look for one that holds itself"},
		{
			"long text", `export const f = () => "x".repeat(2e7)`, `{{ f }}`,
			"a text of 20000000 characters is over the limit of 16777216",
		},
		{
			"rounded argument", `export const f = (odds) => odds.AtLeast(7.5)`, `{{ f (odds "2d6") }}`,
			"argument 1 of AtLeast must be of type int, not 7.5",
		},
		{
			"collision", "const a = 1;\nexport { a as range }", ``,
			`rules.mjs:2:15: warning: the rule "range" has the name of a template keyword`,
		},
		{"no exports", `function f() {}`, ``, "rules.mjs:1:1: this module exports no rules"},
		{"empty", ``, ``, "rules.mjs:1:1: this module exports no rules"},
		{"syntax", "export const é = 1;\nexport const è = ;", ``, `rules.mjs:2:18: Unexpected ";"`},
		{"bad pattern", "export const a = 1;\nexport const r = /[z-a]/", ``, "rules.mjs:2:18: "},
		{
			"bad JSON", "export { default as j } from './t.json' with { type: 'json' }\n-- t.json --\n{\n,}", ``,
			"t.json:2:1: ",
		},
		{"repeated key", `export const o = { a: 1, a: 2 }`, ``, `rules.mjs:1:26: warning: Duplicate key "a"`},
		{"await", `export const a = await 1`, ``, "rules.mjs:1:18: rules cannot await"},
		{
			"outside", "import '../x.js'\n-- ../x.js --", ``,
			`rules.mjs:1:8: cannot import "../x.js": ../x.js leads outside the project`,
		},
		{"missing file", `import "./x"`, ``, `rules.mjs:1:8: cannot import "./x": x does not exist`},
		{
			"missing export", "export { b } from './x.js'\n-- x.js --\nexport const a = 1", ``,
			`rules.mjs:1:10: No matching export in "x.js" for import "b"`,
		},
		{
			"not text", "export { a } from './x.js'\n-- x.js --\nabcdefghijklmnop\x00", ``,
			"x.js:1:17: this file is not UTF-8",
		},
		{
			"deep", "export const a = " + strings.Repeat("[", 100_000), ``,
			"rules.mjs:1:5018: brackets are nested past the limit",
		},
	} {
		e.run(t, strings.Contains)
	}
}

func TestExponentialListIsRejected(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector, the time limit comes first")
	}
	testCase{"doubling lists", `let a = [1]; for (let i = 0; i < 50; i++) a = [a, a]; export const f = () => a`,
		`{{ f }}`, "limit of 1000000 items"}.run(t, strings.Contains)
}

func TestEngineSurvivesAnError(t *testing.T) {
	root := writeProject(t,
		`export const deep = () => deep(), random = Math.random, ok = () => [1].map((n) => n).length`)
	actual := expandTemplate(root, "{{ deep }}{{ ok }}\n{{ random }}{{ ok }}")
	if strings.Count(actual, "\n") != 2 || strings.Contains(actual, "ok:") {
		t.Errorf("expected two errors, got\n%s", actual)
	}
}

func TestSymlinkOutOfTheProject(t *testing.T) {
	root := writeProject(t, "export * from './link.js'\n-- ../x.js --\nexport const a = 1")
	if err := os.Symlink("../x.js", "link.js"); err != nil {
		t.Skip(err)
	}
	if actual, expected := expandTemplate(root, ""),
		"link.js leads outside the project"; !strings.Contains(actual, expected) {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

// expandWithLimits is expandTemplate with other limits on each call.
func expandWithLimits(t *testing.T, limits watchdog.Limits, module, template string) string {
	t.Helper()
	return expandWithModule(writeProject(t, module),
		rule.Module{FileReference: plainModule.FileReference, Limits: limits}, template)
}

func TestTimeoutStopsTheEngine(t *testing.T) {
	const module = "export const ok = () => 1;\nexport function f() { for (;;) try { for (;;) ok() } finally { " +
		"continue } }"
	const expected = "a.md:2:4: ok: the rule exceeded its timeout of 100ms; look for an infinite loop (at rules.mjs:"
	limits := watchdog.Limits{Timeout: 100 * time.Millisecond, MaxMemory: 1 << 30}
	if actual := expandWithLimits(t, limits, module, "{{ f }}\n{{ ok }}"); !strings.Contains(actual, expected) {
		t.Errorf("got %s", actual)
	}
}

func TestUninterruptibleCallIsReportedAtItsAction(t *testing.T) {
	testenv.MarkIntegration(t) // The regular expression runs on for some seconds after the test.
	const module = `export const f = () => /^(?=a)(a+)+$/.test("a".repeat(25) + "b")`
	const expected = "a.md:2:1: the rule exceeded its timeout of 50ms"
	limits := watchdog.Limits{Timeout: 50 * time.Millisecond, MaxMemory: 1 << 30}
	if actual := expandWithLimits(t, limits, module, "A\n{{ f }}"); !strings.Contains(actual, expected) {
		t.Errorf("got %s", actual)
	}
}

func TestEngineSurvivesAShorterTimeout(t *testing.T) {
	rules, diagnostics := Load(writeProject(t, `export const ok = () => [1, 2].map((n) => n * 2)[1];
		export function loop() { for (;;) try { [1].forEach(() => { for (;;); }) } finally { continue } }
		export function* endless() { for (;;); }
		export const text = () => ({ toString() { for (;;); } });
		export function promises() { const again = () => { Promise.resolve().then(again) };
			again(); return 1 }`), plainModule)
	if rules == nil {
		t.Fatal(diagnostics)
	}
	for _, name := range []string{"loop", "endless", "text", "promises"} {
		previous := rules.Watchdog.SetLimits(watchdog.Limits{Timeout: 10 * time.Millisecond, MaxMemory: 1 << 30})
		if _, err := rules.Values[name].(rule.Func)(nil); !errors.Is(err, watchdog.ErrLimitExceeded) {
			t.Errorf("%s gave %v", name, err)
		}
		rules.Watchdog.SetLimits(previous)
		if actual, err := rules.Values["ok"].(rule.Func)(nil); actual != 4 {
			t.Errorf("after %s, ok gave %v, %v", name, actual, err)
		}
	}
}

var smallMemoryLimits = watchdog.Limits{Timeout: time.Minute, MaxMemory: 16 << 20}

func TestMemoryLimit(t *testing.T) {
	runtime.GC() // The limit is on growth, so earlier garbage must be gone.
	const module = "export function f() {\n  for (const a = []; ; ) a.push(new Uint8Array(100000))\n}"
	const expected = "memory limit of 16 MB; look for a list or string that grows without bound (at rules.mjs:2:"
	if actual := expandWithLimits(t, smallMemoryLimits, module, "{{ f }}"); !strings.Contains(actual, expected) {
		t.Errorf("got %s", actual)
	}
}

func FuzzModule(f *testing.F) {
	for _, seed := range []string{
		agentSource + "export const f = () => new Agent(1)", "export function* f() { yield new Map([[1, [2n]]]) }",
		"export const f = CONFIG.x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, module string) {
		if strings.Contains(module, "-- ") {
			t.Skip("names another file")
		}
		if actual := expandTemplate(writeProject(t, module), "{{ range f }}{{ . }}{{ end }}"); strings.Contains(actual,
			"engine failed") || strings.Contains(actual, "runtime error") {
			t.Error(actual)
		}
	})
}

func TestGarbageDoesNotCountTowardsTheMemoryLimit(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const module = "export function f() { for (let i = 0; i < 2000; i++) Array(100).fill(0), new Uint8Array(50000); " +
		"return 'done' }"
	limits := watchdog.Limits{Timeout: time.Minute, MaxMemory: 64 << 20}
	if actual := expandWithLimits(t, limits, module, "{{ f }}"); actual != "done" {
		t.Errorf("got %s", actual)
	}
}
