package main

import (
	"cmp"
	"fmt"
	"strings"
)

// growthFactor is the size of a growthCase's large input over that of its small one.
const growthFactor = 10

// A growthCase is a command whose cost must be linear in the size of a generated book.
type growthCase struct {
	name      string
	smallSize int
	generate  func(size int) map[string][]byte
	// args are Rulebook's. A command other than build runs on a book with up-to-date goldens.
	args string
}

var growthCases = []growthCase{
	{"`where` by name, once for each record", 200, generateLookups, "build --format md"},
	{"A JavaScript rule given the whole list, for each record", 300, generateListCalls, "build --format md"},
	{"CSS rules, with a block for each", 300, generateStyledBlocks, "build --format pdf"},
	{"`mutate`, by mutants", 36, generateMutableRules, "mutate"},
	{"Notes to Markdown", 200, generateNotes, "build --format md"},
	{"Notes to a site", 200, generateNotes, "build --format html"},
	{"Notes to PDF", 200, generateNotes, "build --format pdf"},
	{"Notes to EPUB", 200, generateNotes, "build --format epub"},
	{"Notes to a Foundry module", 200, generateNotes, "build --format foundry"},
	{"`check` of notes", 200, generateNotes, "check"},
}

// A growthRow is a growthCase at its two sizes. If a command fails, the row reports err in place of its ratios.
type growthRow struct {
	name         string
	smallSize    int
	small, large *job
	err          error
}

func (r *growthRow) measure() {
	if r.err == nil {
		r.err = cmp.Or(r.small.measure(), r.large.measure())
	}
}

func addGrowthCases(s *suite) error {
	for i, c := range growthCases {
		row := &growthRow{name: c.name, smallSize: s.shrinkCount(c.smallSize)}
		newJob := func(size int) *job {
			j := &job{directory: s.getPath(fmt.Sprint("growth-", i, "-", size))}
			j.command = append([]string{s.rulebook}, strings.Fields(c.args)...)
			if j.writesOutput = j.command[1] == "build"; j.writesOutput {
				row.err = cmp.Or(row.err, writeProject(j.directory, c.generate(size)))
			} else {
				row.err = cmp.Or(row.err, writeAcceptedBook(j.directory, c.generate(size), s.rulebook))
			}
			return j
		}
		row.small, row.large = newJob(row.smallSize), newJob(growthFactor*row.smallSize)
		s.growthRows = append(s.growthRows, row)
	}
	rejection := s.addRulebookJob("rejecting an SVG whose nested `use` makes 10⁹ shapes", "nested-use", "pdf")
	rejection.writesOutput, rejection.expectedExitCode = false, 1
	return writeProject(rejection.directory, generateNestedUse())
}

// repeatFormatted concatenates format, with each index below count as its argument.
func repeatFormatted(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func generateRecordBook(recordCount int, rules, action string) map[string][]byte {
	files := newScriptBook(rules, "# Items\n\n{{ range $item := data.items }}- {{ .Name }}: "+action+"\n{{ end }}")
	files["data/items.csv"] = []byte("Name,Cost\n" + repeatFormatted("Item %[1]d,%[1]d\n", recordCount))
	return files
}

func generateLookups(recordCount int) map[string][]byte {
	const action = `{{ range data.items | where "Name" $item.Name }}{{ .Cost }}{{ end }}`
	return generateRecordBook(recordCount, "export const unused = 1;", action)
}

func generateListCalls(recordCount int) map[string][]byte {
	const rules = "export const share = (item, items) => item.Cost + items.length;"
	return generateRecordBook(recordCount, rules, "{{ share $item data.items }}")
}

func generateStyledBlocks(ruleCount int) map[string][]byte {
	return map[string][]byte{
		"book.toml": []byte("title = 'Styles'\n[look]\ncss = 'book.css'\n"),
		"book.css":  []byte(repeatFormatted(".box-%[1]d { color: #%06[1]x }\n", ruleCount)),
		"a.md":      []byte("# Boxes\n\n" + repeatFormatted("::: box-%d\n"+sentence+"\n:::\n\n", ruleCount)),
	}
}

// generateMutableRules returns rules that have four mutants each, and a figure for each rule.
func generateMutableRules(mutantCount int) map[string][]byte {
	ruleCount := max(1, mutantCount/4)
	return newScriptBook(repeatFormatted("export const rule%[1]d = (n) => n * 3 + 1%[1]d;\n", ruleCount),
		"# Rules\n\n"+repeatFormatted("It gives {{ rule%d 5 }}.\n\n", ruleCount))
}

func generateNestedUse() map[string][]byte {
	const depth = 9
	svg := `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><defs><rect id="g0" width="1" height="1"/>`
	for level := range depth {
		svg += fmt.Sprintf(`<g id="g%d">%s</g>`, level+1, strings.Repeat(fmt.Sprintf(`<use href="#g%d"/>`, level), 10))
	}
	svg += fmt.Sprintf(`</defs><use href="#g%d"/></svg>`, depth)
	return map[string][]byte{"a.md": []byte("# Shapes\n\n![Shapes](shapes.svg)\n"), "shapes.svg": []byte(svg)}
}
