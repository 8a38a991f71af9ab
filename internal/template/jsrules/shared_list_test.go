package jsrules

import (
	"fmt"
	"strings"
	"testing"

	"rulebook/internal/testenv"
)

// formatGearFile returns a txtar entry for a table of rowCount rows. Item n costs n, and item 3 has a blank Weight.
func formatGearFile(rowCount int) string {
	var file strings.Builder
	file.WriteString("\n-- data/gear.csv --\nName,Cost,Weight\n")
	for n := range rowCount {
		fmt.Fprintf(&file, "Item %d,%[1]d,%s\n", n, map[bool]string{false: "1"}[n == 3])
	}
	return file.String()
}

func TestChangesToALongListAreNotVisibleToOtherCalls(t *testing.T) {
	const (
		readers = `export const first = (all) => all[0], describe = (all) => all.length + ":" + JSON.stringify(all[0]);`
		// The second call receives the shared copy, which $held refers to.
		template = `{{ $_ := first data.gear }}{{ $held := first data.gear }}` +
			`{{ f data.gear }} {{ f data.gear }} {{ $held.Cost }} ` +
			`{{ eq (describe data.gear) "50:{\"Name\":\"Item 0\",\"Cost\":0,\"Weight\":1}" }}`
	)
	for name, test := range map[string]struct{ body, expected string }{
		"assignment": {`return all[0].Cost += 5`, "5"},
		"sort":       {`return all.sort((a, b) => b.Cost - a.Cost)[0].Cost`, "49"},
		"shift":      {`return all.shift().Cost + all.length`, "49"},
		"delete":     {`return delete all[0].Cost && Object.keys(all[0]).length`, "2"},
		"freeze":     {`return Object.isFrozen(all[0]) || !Object.freeze(all[0])`, "false"},
		"caught":     {`try { all.length = 1 } catch {} return all.length`, "1"},
	} {
		module := readers + "export function f(all) {" + test.body + "}" + formatGearFile(50)
		testCase{name, module, template, test.expected + " " + test.expected + " 0 true"}.run(t, isEqual)
	}
}

func TestSharedListsBehaveAsArrays(t *testing.T) {
	const repeated = `{{ range seq 1 3 }}{{ f data.gear data.gear }} {{ end }}`
	for _, test := range []testCase{
		{"array methods", `export const f = (a) => [Array.isArray(a), [].concat(a).length, [...a].at(-1).Cost,
			structuredClone(a)[2].Name, a.indexOf(a[7])].join()`, repeated, "true,50,49,Item 2,7 "},
		{"two arguments", `export const f = (a, b) => a === b || a[0] === b[0]`, repeated, "false "},
		{"handled blank", `export const f = (a) => a.reduce((sum, o) => sum + (o.Weight || 0), 0)`, repeated, "49 "},
		{
			"returned list", `export const f = (a) => a`,
			`{{ range seq 1 3 }}{{ sum "Cost" (f data.gear) }} {{ end }}`, "1225 ",
		},
	} {
		test.module, test.expected = test.module+formatGearFile(50), strings.TrimSpace(strings.Repeat(test.expected, 3))
		test.run(t, isEqual)
	}
	testCase{
		"blank used as a number", `export const f = (all, i) => all[i].Weight * 2` + formatGearFile(50),
		`{{ range seq 0 3 }}{{ f data.gear . }}{{ end }}`, `column "Weight" of data/gear.csv, row 5, is blank`,
	}.run(t, strings.Contains)
}

func TestWhereSeesRecordsThatARuleChanged(t *testing.T) {
	const module = `export const gear = Array.from({ length: 50 }, (_, cost) => ({ cost }));
		export const raise = (i) => ++gear[i].cost`
	const search = `{{ range seq 1 3 }}{{ len (where "cost" 5 gear) }}{{ end }}`
	testCase{"where", module, search + " {{ raise 4 }} " + search, "111 5 222"}.run(t, isEqual)
}

// Each template would exceed the step limit if a call cost a step for each row.
var perRowTemplates = map[string]string{
	"where":         `{{ range data.gear }}{{ (where "Name" .Name data.gear | first).Cost }} {{ end }}`,
	"whole list":    `{{ range data.gear }}{{ lookUp .Cost data.gear }} {{ end }}`,
	"exported list": `{{ range gear }}{{ getCost (where "name" .name gear | first) }} {{ end }}`,
	"sorted list":   `{{ $all := sort "Cost" data.gear }}{{ range $all }}{{ lookUp .Cost $all }} {{ end }}`,
}

// formatLookUpModule returns the rules and data for perRowTemplates.
func formatLookUpModule(rowCount int) string {
	return fmt.Sprintf(`export const lookUp = (i, all) => all[i].Cost, getCost = (item) => item.cost,
		gear = Array.from({ length: %d }, (_, cost) => ({ name: "Item " + cost, cost }))`, rowCount) +
		formatGearFile(rowCount)
}

func TestOneLookupPerRowIsWithinTheStepLimit(t *testing.T) {
	testenv.MarkIntegration(t)
	for name, template := range perRowTemplates {
		testCase{name, formatLookUpModule(2500), template, " 2498 2499"}.run(t, strings.HasSuffix)
	}
}

func BenchmarkOneLookupPerRow(b *testing.B) {
	for name, template := range perRowTemplates {
		for _, rowCount := range []int{300, 3000} {
			b.Run(fmt.Sprint(name, "/", rowCount), func(b *testing.B) {
				root := writeProject(b, formatLookUpModule(rowCount))
				for b.Loop() {
					if actual := expandTemplate(root, template); !strings.HasSuffix(actual, fmt.Sprint(rowCount-1)) {
						b.Fatalf("%.200s", actual)
					}
				}
			})
		}
	}
}

func BenchmarkHundredThousandCalls(b *testing.B) {
	root := writeProject(b, `export const damage = (a, b, c) => Math.max(0, Math.floor((a + b) / 2) - c)`)
	for b.Loop() {
		if actual := expandTemplate(root,
			`{{ explains damage "a 1..100" "b 1..100" "c 1..10" }}Hit.`); actual != "Hit." {
			b.Fatal(actual)
		}
	}
}
