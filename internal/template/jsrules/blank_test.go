package jsrules

import (
	"strings"
	"testing"
)

const weaponsFile = "\n-- data/w.csv --\nName,Base,Bonus,Note\nAxe,5,2,heavy\nBow,5,,\nNet,5,–1,"

func TestABlankCellInArithmetic(t *testing.T) {
	const expected = `the cell in column "Bonus" of data/w.csv, row 3, is blank, but the rule uses it as a number`
	for _, e := range []testCase{
		{
			"sum", `export const total = (a, b) => a + b`,
			`{{ range data.w }}{{ total (total .Base .Bonus) 10 }}{{ end }}`, expected,
		},
		{
			"product", `export const f = (w) => ({ n: w.Base * w.Bonus })`,
			`{{ range data.w }}{{ (f .).n }}{{ end }}`, expected,
		},
		{"whole sheet", `export const f = (ws) => ws.reduce((n, w) => n - w.Bonus, 0)`, `{{ f data.w }}`, expected},
		{
			"built-in", `export const f = (ns) => Math.min(...ns)`,
			`{{ range data.w }}{{ $n := .bonus }}{{ f (list 9 $n) }}{{ end }}`, expected,
		},
		{
			"dict", `export const f = ({ n }) => (n + 1).toFixed(1)`,
			`{{ range data.w }}{{ f (dict "n" .Bonus) }}{{ end }}`, expected,
		},
	} {
		e.module += weaponsFile
		e.run(t, strings.Contains)
	}
}

func TestRuleMayHandleBlankCells(t *testing.T) {
	for _, sum := range []string{
		`w.Base + (w.Bonus || 0)`, `w.Base + (w.Bonus === "" ? 0 : w.Bonus)`, `w.Base + (Number(w.Bonus) || 0)`,
		`typeof w.Bonus === "number" ? w.Base + w.Bonus : w.Base`,
		`w.Bonus > 0 || w.Bonus < 0 ? w.Base + w.Bonus : w.Base`,
		"w.Base + Number(`${w.Bonus}`.trim()) + (w.Note + 1).length * 0",
	} {
		testCase{sum, "export const f = (w) => " + sum + weaponsFile, `{{ range data.w }}{{ f . }} {{ end }}`,
			"7 5 4"}.run(t, isEqual)
	}
	testCase{"printed", "export const f = (n) => n" + weaponsFile,
		`{{ range data.w }}({{ f .Bonus }}{{ if not .Bonus }}none{{ end }}){{ end }}`, "(2)(none)(−1)"}.run(t, isEqual)
}

func isEqual(actual, expected string) bool { return actual == expected }
