package dice

import (
	"reflect"
	"strings"
	"testing"
)

var notations = map[string]string{
	"2d6+3": "2d6+3", "d20": "1d20", "d%": "1d100", " 3D6 − 1d4 ": "3d6−1d4", "1d4 – 1": "1d4−1",
	"-d6": "−1d6", "5": "5", "0": "0", "2+d6-5": "1d6−3", "2d6 × 10": "2d6×10", "10*2d6": "2d6×10",
	"1d4x1,000": "1d4×1000", "(2d6+6)×5": "2d6×5+30", "1-(d4-d6)": "−1d4+1d6+1", "d6*0": "0",
	"4d6kh3": "4d6kh3", "4d6k3": "4d6kh3", "4d6dl": "4d6kh3", "4d6d1": "4d6kh3", "4d6dh1": "4d6kl3",
	"2d20kl": "2d20kl1", "2d6kl2": "2d6", "6d10 >= 8": "6d10>=8", "6d10>7+1": "6d10>=8+1",
	"3d6<3": "3d6<=2", "3d6=6": "3d6=6", "3d6≥5": "3d6>=5", "4df>-1": "4dF>=0", "4dF=-1": "4dF=−1",
	"1d66": "d66", "d666": "d666", "4dF": "4dF",
	"d6!": "1d6!", "5D10>=8!": "5d10>=8!", "2d6r1": "2d6r1", "2d6ro<3": "2d6r<=2", "4d6rr1dl": "4d6rr1kh3",
	"4dFr=-1":   "4dFr=−1",
	"6d10>=6f1": "6d10>=6f1", "6d10>5f<3!": "6d10>=6f<=2!", "d{2, 1,100,-1}": "1d{−1,1,2,100}", "d6!-d6!": "1d6!−1d6!",
	"1d6x": "1d6!", "2d6X + 1": "2d6!+1", "2d6x10": "2d6×10", "2d6x 10": "2d6×10", "2d6 x(2)": "2d6×2",
	"d10x>9": "1d10!",
	"d6xx2":  "1d6!×2", "5d10cs>=8": "5d10>=8", "5d10x=10cs>7df<=1": "5d10>=8f<=1!", "5d10cs>=8x": "5d10>=8!",
	"4d6cs": "4d6=6", "4d6cs5df": "4d6=5f1", "4d6cf<3": "4d6<=2", "{1d6,1d8}kh": "max(1d6, 1d8)",
	"{d6x, d8x + 1}dh": "min(1d6!, 1d8!+1)", "{d6,d8} + 1": "1d6+1d8+1", "1d6min2": "1d6min2",
	"4d6kh3max5min2": "4d6min2max5kh3", "1d8[fire] + 2[cold] + (d4)[a, b]": "1d8+1d4+2", "d6x[fire]": "1d6!",
	"MAX(d8!,d6!)+1": "max(1d8!, 1d6!)+1", "2x min(d6,100)": "min(1d6, 100)×2",
}

func mustParse(tb testing.TB, notation string) Expr {
	tb.Helper()
	e, err := Parse(notation)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}

func TestParseReadsEachForm(t *testing.T) {
	for notation, expected := range notations {
		if actual := mustParse(t, notation).String(); actual != expected {
			t.Errorf("Parse(%q) = %s, want %s", notation, actual, expected)
		}
	}
}

func TestParseNamesCauseAndColumn(t *testing.T) {
	for notation, expected := range map[string]string{
		"":        "column 1: expected dice or a number, but the notation ends",
		"2d":      "column 3: expected the number of sides",
		"2d6 − x": `column 7: expected dice or a number, not "x"`,
		"2d6 3":   `column 5: expected +, − or ×, not "3"`,
		"d6,5":    `column 3: expected +, − or ×, not ","`,
		"(2d6":    "column 5: expected a closing parenthesis",
		"0d6":     "column 1: there must be at least one die",
		"1+d0":    "column 3: a die needs at least one side",
		"3d6 !":   `column 5: expected +, − or ×, not "!"`,
		"d1!":     "only an ordinary die", "4d6!kh3": "kept or explode", "d6!r1": "rerolled or explode",
		"5d10!>=8": "column 6: to count exploding dice",
		"d6rr<7":   "forever", "d6r7": "no such face", "d6r": "column 4: expected the face to reroll",
		"3d6>=1f1": "both pass and fail",
		"d{}":      "column 3: expected the number on a face", "d{1 2}": "expected a comma or }",
		"max(d6)": "two rolls or more",
		"d6xo":    "explode only once", "d6x>=5": "only the highest face", "{d4,d6,d8}kh2": "one of its rolls or all",
		"d6min7": "a face from 1 to 6", "d6min4max3": "min is greater", "d6r1min2": "neither rerolled",
		"d8[fire":                 "column 3: this [ has no ]",
		"max(150d6, 51d6)":        "the limit is 200 dice",
		"2d6dl2":                  "column 4: at least one die must be kept",
		"d6*d6":                   "column 4: dice can be multiplied only by a number",
		"4d6kh3>=4":               "kept or counted",
		"2d66kh1":                 "read as digits",
		"3d6>=":                   "column 6: expected a number to compare with",
		"201d6":                   "the limit is 200 dice",
		"150d6+51d4":              "column 7: the limit is 200 dice",
		"d10001":                  "the limit is 10000 sides",
		"99999999999999999999":    "the limit for a number or total",
		"d6*100000*100000*100000": "column 11: the limit for a number or total",
		strings.Repeat("(", 1001): "limit of 1000 characters",
	} {
		if _, err := Parse(notation); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("Parse(%.30q) gives %v, want %s", notation, err, expected)
		}
	}
}

func TestOperationsDoNotModifyOperands(t *testing.T) {
	d := D(2, 6)
	if actual := d.Negate().Plus(1).Add(D(-1, 4)).String(); actual != "−2d6−1d4+1" {
		t.Errorf("got %s", actual)
	}
	if d.String() != "2d6" || d.IsZero() || !D(0, 6).IsZero() {
		t.Errorf("2d6 became %v, and 0d6 is %v", d, D(0, 6))
	}
}

func FuzzParse(f *testing.F) {
	for notation := range notations {
		f.Add(notation)
	}
	f.Fuzz(func(t *testing.T, notation string) {
		e, err := Parse(notation)
		if err != nil || len(e.String()) > maxLength {
			return
		}
		if isRerolled := mustParse(t, e.String()); isRerolled.constant != e.constant ||
			len(e.terms) > 0 && !reflect.DeepEqual(isRerolled.terms, e.terms) {
			t.Fatalf("%q prints as %v, which reads as %v", notation, e, isRerolled)
		}
		odds, err := e.Odds()
		if err != nil {
			return
		}
		if odds.unbounded != nil {
			return
		}
		if low, high := odds.values[0], odds.values[len(odds.values)-1]; low != e.Min() || high != e.Max() {
			t.Errorf("%v rolls %d to %d, but claims %d to %d", e, low, high, e.Min(), e.Max())
		}
		rolls := computePower(1, 1)
		for _, term := range e.terms {
			if !term.isUniform() {
				return
			}
			rolls.Mul(rolls, computePower(len(term.Faces()), term.Count))
		}
		if odds.Total().Cmp(rolls) != 0 {
			t.Errorf("%v counts %v rolls, want %v", e, odds.Total(), rolls)
		}
	})
}
