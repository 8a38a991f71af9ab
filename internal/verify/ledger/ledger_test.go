package ledger

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/source"
	"rulebook/internal/verify/figure"
)

func loadTexts(figures, tables string) (*Golden, error) {
	files := map[string]*source.File{"d.figures": {Name: "d.figures", Text: figures}}
	if tables != "" {
		files["d.tables"] = &source.File{Name: "d.tables", Text: tables}
	}
	return Load(func(name string) (*source.File, error) { return files[name], nil }, "d")
}

func TestEncodeAndLoad(t *testing.T) {
	long := figure.Location{Section: "Range", Row: "Long", Column: "To hit"}
	large := &doc.RuleTable{Rule: "double", Inputs: []doc.RuleInput{{Name: "n"}}}
	for n := range 500 {
		large.Inputs[0].Values = append(large.Inputs[0].Values, fmt.Sprint(n))
		large.Results = append(large.Results, fmt.Sprint(2*n))
	}
	original := Ledger{
		Figures: []figure.Entry{
			{Origin: doc.Given, Call: "25", Value: "25"},
			{
				Origin: doc.Computed, Location: long, StampLocation: figure.Location{Section: "Shots", Row: "Far"},
				Call: "long", Value: "−30",
			},
		},
		Tables: []Table{
			{&doc.RuleTable{
				Rule: "hits", Results: []string{"2× x", "", "no", "no"},
				Inputs: []doc.RuleInput{
					{Name: "part", Values: []string{"A|rm", "Leg"}}, {Name: "n", Values: []string{"1", "2"}},
				},
			}, "It hits on #."},
			{RuleTable: large},
		},
		Probes:    []ProbeResults{{"half 4", [][]string{{"2"}, {"1", "1", "{a: 1}"}}}},
		Unprinted: []string{`gear["Axe"]`},
		Files:     []string{"images/map-00ff00ff.png"},
	}
	figures, tables := original.Encode()
	expected := strings.ReplaceAll("rulebook-figures 3\n"+figuresComment+`
given;;;25;25

section;Range;Shots

computed;Long;To hit;long;−30;Far;

unprinted;gear["Axe"]

file;images/map-00ff00ff.png

explains;hits;part;A\/rm|Leg|;n;1|2|
sentence;It hits on #.

;A|rm;1× 2× x;1× `+`

;Leg;2× no

include;.tables
`, ";", "\t")
	if figures != expected || !strings.Contains(tables, "explains\tdouble\tn\t0..499\n") ||
		!strings.HasSuffix(tables, "\nnearby\thalf 4\n\t2\n\t2× 1\t{a: 1}\n") {
		t.Errorf("got\n%s\n%s", figures, tables)
	}
	golden, err := loadTexts(figures, tables)
	if err != nil {
		t.Fatal(err)
	}
	if figuresAgain, tablesAgain := golden.Encode(); figuresAgain != figures || tablesAgain != tables ||
		golden.Converted {
		t.Errorf("after loading, got\n%s\n%s", figuresAgain, tablesAgain)
	}
}

func TestLoadConvertsFormat2(t *testing.T) {
	// The packed line is "5× 1\t6× 5" as a stored deflate block.
	golden, err := loadTexts("rulebook-figures 2\ncomputed\tRange\tLong\tTo hit\tlong\t−30\n"+
		"explains\tfloor\tbase\t0..10\npacked\tAQsA9P81w5cgMQk2w5cgNQ\nnearby\thalf 4\t2\t1 #osh_\n", "")
	if err != nil {
		t.Fatal(err)
	}
	results := slices.Concat(slices.Repeat([]string{"1"}, 5), slices.Repeat([]string{"5"}, 6))
	if entry := golden.Figures[0]; !golden.Converted || entry.Name() != "Range, Long, To hit" || entry.Value != "−30" ||
		!slices.Equal(golden.Tables[0].Results, results) ||
		!reflect.DeepEqual(golden.Probes, []ProbeResults{{"half 4", [][]string{{"2"}, {"1", hashPrefix + "osh_"}}}}) {
		t.Errorf("got %+v", golden)
	}
}

func TestLoadRejectsCorruptLedgers(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                   "1:1: this is not a figure ledger",
		"rulebook-figures 4\n":               "1:1: this ledger has format 4, from a later rulebook",
		"rulebook-figures 1\n\n<<<<<<< HEAD": "3:1: this line of the ledger is corrupt",
		"rulebook-figures 2\npacked\tAA\n":   "2:1: this line of the ledger is corrupt",
		"rulebook-figures 3\n\tx\t1\n":       "2:1: this line of the ledger is corrupt",
		"rulebook-figures 3\nexplains\tf\tn\t1..3\n\t\t2× 1\n": "2:1: this line of the ledger is corrupt",
	} {
		if _, err := loadTexts(text, ""); err == nil || !strings.HasPrefix(err.Error(), "d.figures:"+expected) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// FuzzLoad requires that no text causes a panic, and that whatever loads can be encoded and loaded again.
func FuzzLoad(f *testing.F) {
	f.Add("rulebook-figures 1\ngiven\t\t\t\t1\t1\n", "nearby\tf 1\n\t2× a\n")
	f.Add("rulebook-figures 3\nsection\tA\tB\nexplains\tf\tn\t1..3\nsentence\tx\n\t\t3× 1\n", "")
	f.Fuzz(func(t *testing.T, figures, tables string) {
		golden, err := loadTexts(figures, tables)
		if err != nil {
			return
		}
		again, err := loadTexts(golden.Encode())
		if err != nil || len(figure.Compare(golden.Figures, again.Figures)) > 0 ||
			len(again.Tables) != len(golden.Tables) {
			t.Errorf("got %+v, %v", again, err)
		}
	})
}
