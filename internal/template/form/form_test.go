package form_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/app/build"
	"rulebook/internal/diag"
	"rulebook/internal/doc"
	"rulebook/internal/testenv"
	"rulebook/internal/write/md"
)

type weapon struct {
	Name string
	die  int
}

func (w weapon) MaxDamage(strength int) int { return w.die + strength }

// purse is a record with no exported fields.
type purse struct{ coins []int }

func (p purse) Count() int { return p.coins[0] }

var games = build.Games{"g": {
	"weapons": []weapon{{"Knife", 4}, {"Axe", 8}},
	"purse":   func(n int) purse { return purse{[]int{n}} },
	"mix":     func(a, b int) int { return (3*a + b*b) % 7 },
	"three":   3,
	"wound": func(roll int) (string, error) {
		if roll > 10 {
			return "", errors.New("the die is a d10")
		}
		return "cut", nil
	},
	"spend": func(have, cost int) (int, error) {
		if cost > have {
			return 0, errors.New("too dear")
		}
		return have - cost, nil
	},
}}

func compile(t *testing.T, chapters ...string) (*build.Book, diag.List) {
	t.Helper()
	files := map[string]string{
		"book.toml": "title = \"T\"\nrules = \"g\"\n[[document]]\nname = \"d\"\nchapters = [\"*.md\"]\n",
	}
	for i, text := range chapters {
		files[string(rune('a'+i))+".md"] = text
	}
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, files)
	return build.Builder{Games: games}.Compile(dir)
}

func mustCompile(t *testing.T, chapters ...string) *build.Book {
	t.Helper()
	book, diagnostics := compile(t, chapters...)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return book
}

// evaluateField returns field's value for the entered values, as lookup.js computes it.
func evaluateField(field *doc.Field, entered map[string]string) string {
	if aggregate := field.Aggregate; aggregate != nil {
		return field.Values[evaluateAggregate(aggregate, entered)]
	}
	if text, ok := entered[field.Name]; ok || field.Formula == nil {
		return text
	}
	row := 0
	for _, from := range field.Formula.Inputs {
		index := slices.Index(from.Values, evaluateField(from, entered))
		if index < 0 {
			return ""
		}
		row = row*len(from.Values) + index
	}
	if cell := field.Formula.Lookup.Cells[row]; cell != doc.NoResult {
		return field.Values[cell]
	}
	return "refused"
}

func evaluateAggregate(aggregate *doc.Aggregate, entered map[string]string) int {
	getIndex := func(input *doc.Field) int { return slices.Index(input.Values, evaluateField(input, entered)) }
	if aggregate.Kind == doc.SelectAggregate {
		selected := getIndex(aggregate.Inputs[0])
		return int(aggregate.Cells[selected][getIndex(aggregate.Inputs[selected+1])])
	}
	sum := aggregate.Offset
	for i, input := range aggregate.Inputs {
		if index := getIndex(input); index >= 0 {
			sum += int(aggregate.Cells[i][index])
		}
	}
	return sum
}

func findByLabel(book *build.Book, label string) *doc.Field {
	sheet := book.Doc.Documents[0].Sheet()
	return sheet[slices.IndexFunc(sheet, func(field *doc.Field) bool { return field.Label == label })]
}

func TestComputedFields(t *testing.T) {
	const inputs = `{{ field "A 0..9" }} {{ field "B" (seq -2 2) }} {{ field "Arm" weapons }} {{ field "Prone ` +
		`true|false" }}
{{ field "Size: Small|Large" "Large" }} {{ field "Dodge 0..20" (mul 2 sheet.A) }}
{{ field "Blank 10..30 by 10" }} {{ field "Pick: A|B|Dodge" "B" }}`
	entered := map[string]string{"A": "4", "B": "−2", "Arm": "Axe", "Prone": "true"}
	for expression, expected := range map[string]string{
		`mix sheet.A sheet.B`:                             "2",
		`sheet.A | mix three`:                             "4",
		`signed (sub (sheet "B") sheet.A)`:                "−6",
		`sheet.Arm.MaxDamage sheet.A`:                     "12",
		`(first weapons).MaxDamage sheet.B`:               "2",
		`(purse sheet.A).Count`:                           "4",
		`or (and sheet.Prone "down") "up"`:                "down",
		`gt sheet.A three`:                                "yes",
		`lower sheet.Size`:                                "large",
		`fieldTotal (list "A" "B") sheet.Dodge "Blank" 7`: "17",
		`fieldTotal (mul sheet.B 5) "Blank"`:              "−10",
		`sheet sheet.Pick`:                                "−2",
		`inc (field "Step" (mix sheet.A sheet.B))`:        "3",
		`sheet.Dodge`:                                     "8",
		`spend sheet.A (add sheet.B 2)`:                   "4",
		`spend (add sheet.B 2) (min 4 sheet.A)`:           "refused",
		`sum (list sheet.A sheet.B sheet.A)`:              "6",
		`(dict "N" sheet.A "M" sheet.Dodge).M`:            "8",
		`printf "%s %d" sheet.Arm.Name sheet.A`:           "Axe 4",
	} {
		// Its inputs are declared in a later chapter.
		book := mustCompile(t, "It is {{ "+expression+" }}.", inputs)
		if actual := evaluateField(findByLabel(book, "It is"), entered); actual != expected {
			t.Errorf("%s gives %q, expected %q", expression, actual, expected)
		}
	}
}

func TestChainedTablesEqualTheCalls(t *testing.T) {
	random, mix := rand.New(rand.NewPCG(16, 2)), games["g"]["mix"].(func(a, b int) int)
	var generateExpression func(depth int) (string, func([3]int) int)
	generateExpression = func(depth int) (string, func([3]int) int) {
		switch n := random.IntN(3); {
		case depth == 0:
			return "sheet." + "ABC"[n:n+1], func(rowIndexes [3]int) int { return rowIndexes[n] }
		case n == 0:
			text, evaluate := generateExpression(depth - 1)
			return "(purse " + text + ").Count", evaluate
		default:
			placementCounts, a := generateExpression(random.IntN(depth))
			right, b := generateExpression(depth - 1)
			if n == 1 { // A record does not become an intermediate step.
				return fmt.Sprintf("(mix (index (list (purse %s) (purse %s)) 1).Count %[1]s)", placementCounts, right),
					func(rowIndexes [3]int) int { return mix(b(rowIndexes), a(rowIndexes)) }
			}
			return "(mix " + placementCounts + " " + right + ")", func(rowIndexes [3]int) int {
				return mix(a(rowIndexes), b(rowIndexes))
			}
		}
	}
	for range 40 {
		text, expected := generateExpression(3)
		field := findByLabel(mustCompile(t,
			`{{ field "A 0..2" }} {{ field "B 0..3" }} {{ field "C 0..4" }} {{ field "X" `+text+` }}`), "X")
		for i := range 3 * 4 * 5 {
			rowIndexes := [3]int{i % 3, i / 3 % 4, i / 12}
			if actual := evaluateField(field,
				map[string]string{"A": fmt.Sprint(rowIndexes[0]), "B": fmt.Sprint(rowIndexes[1]),
					"C": fmt.Sprint(rowIndexes[2])}); actual != fmt.Sprint(expected(rowIndexes)) {
				t.Fatalf("%s for %v gives %s, expected %d", text, rowIndexes, actual, expected(rowIndexes))
			}
		}
	}
}

func TestErrorsHavePositions(t *testing.T) {
	for text, expected := range map[string]string{
		`{{ mix sheet.Rol three }}`: `3:13: this document has no field named "Rol"; ` +
			`did you mean "Roll"?`,
		`{{ field "Roll" }}`: `3:1: there is already a field named "Roll", at `,
		`{{ field "X" sheet.Y }} {{ field "Y" (inc sheet.X) }}`: `the field "X" depends on itself: X needs Y needs X`,
		`{{ field "X 0..9" sheet.X }}`:                          `the field "X" depends on itself`,
		`{{ field "X 1..999999" }}`:                             `3:10: the range "X 1..999999" has over 100000 values`,
		`{{ field "X 1..20000" }}{{ mix sheet.X sheet.Roll }}`: `3:28: mix would be evaluated for 20000 of X × 10 ` +
			`of Roll, which exceeds the limit`,
		`{{ wound (inc sheet.Roll) }}`: `3:4: inc [Roll] can be 11, ` +
			`which wound rejects: wound: the die is a d10`,
		`{{ field "X 1..10" (inc sheet.Roll) }}`: `3:1: the default of X can be 11, ` +
			`which is outside its range`,
		`{{ field "X true|false" true }}`:                `3:1: the checkbox X cannot have a default`,
		`{{ mix sheet.Roll }}`:                           `3:4: mix takes 2 arguments, but is given 1`,
		`{{ three sheet.Roll }}`:                         `3:4: three is a constant`,
		`{{ upper sheet.Name }}`:                         `the field "Name" is a text field`,
		`{{ purse sheet.Roll }}`:                         `3:1: a record (purse) cannot be printed whole`,
		`{{ if gt sheet.Roll three }}a{{ end }}`:         `3:7: this depends on a field`,
		`{{ range seq three sheet.Roll }}a{{ end }}`:     `3:10: this depends on a field`,
		`{{ assert sheet.Roll }}`:                        `3:4: this depends on a field`,
		`{{ explains (mix .a sheet.Roll) "a 1..2" }}So.`: `this depends on a field`,
		`{{ $x := field "X 1..3" }}{{ inc $x }}`:         `3:1: the field "X" is never printed`,
		`{{ field "X 9..1" }}`: `3:10: the input "X 9..1" needs a name and at least ` +
			`one value`,
		`{{ field "X 1...9" }}`:                             `3:10: "X 1...9" is not a name and a range`,
		`{{ field "X" three }}`:                             `3:14: three is an integer, not a list`,
		`{{ field "X 1..3" 1 2 }}`:                          `3:21: too many arguments for the field X`,
		`{{ field sheet.Roll }}`:                            `a field's name must be text`,
		`{{ fieldTotal "Name" }}`:                           `the field "Name" is a text field`,
		`{{ fieldTotal (div sheet.Roll 4.5 | print "x") }}`: `3:4: fieldTotal adds 32-bit integers`,
		`{{ field "X: Rol|Name" }}{{ sheet sheet.X }}`:      `no field named "Rol"`,
		`{{ field "X" "999 lines" }}`:                       `at most 60 lines`,
		`[A]{.roll-link select="Roll"}`:                     `select="Roll" must name a choice field in a calculator`,
		`{{ sheet }}`:                                       `3:4: sheet needs the name of a field`,
		`## {{ field "X" }}`:                                `3:4: a field is not allowed here`,
		"`{{ field \"X\" }}`":                               `3:2: a field is not allowed here`,
		`[{{ field "X" }}](https://example.org)`:            `3:2: a field is not allowed here`,
	} {
		_, diagnostics := compile(t, "{{ field \"Name\" }} {{ field \"Roll d10\" }}\n\n"+text)
		if len(diagnostics) != 1 || !strings.Contains(diagnostics[0].Error(), "a.md:3:") ||
			!strings.Contains(diagnostics[0].Error(), expected) {
			t.Errorf("%s\n got %v\nexpected %s", text, diagnostics, expected)
		}
	}
}

func TestPlaceholdersAndLabels(t *testing.T) {
	book := mustCompile(t, `**Age:** {{ field "Age 1..99" }} {{ field "Wed true|false" }}

| Stat | Half |
|---|---|
| Years[ of guilt]{.secret} | {{ div sheet.Age 2 }} |

::: calculator
Twice {{ mul sheet.Age 2 }}
:::
`)
	if findByLabel(book, "Twice").Kind != doc.ComputedField || findByLabel(book, "Wed").Kind != doc.CheckboxField ||
		findByLabel(book, "Age").Kind != doc.NumberField {
		t.Error("a field is of the wrong kind")
	}
	players, _ := book.CreatePlayersEdition()
	findByLabel(players, "Years, Half")
	actual := string(md.RenderDocument(players.Doc, players.Doc.Documents[0]))
	expected := "**Age:** ____ ☐\n\n<!-- form -->\n| Stat  | Half |\n|-------|------|\n| Years |      |\n"
	if !strings.HasSuffix(actual, expected) {
		t.Errorf("got\n%s\nexpected it to end\n%s", actual, expected)
	}
}
