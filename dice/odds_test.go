package dice

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func mustOdds(tb testing.TB, notation string) Odds {
	tb.Helper()
	odds, err := mustParse(tb, notation).Odds()
	if err != nil {
		tb.Fatal(err)
	}
	return odds
}

// enumerateScores scores each way that the rest of a term's dice can fall.
func enumerateScores(t Term, rolled []int) (scores []int) {
	if len(rolled) < t.Count {
		for _, face := range t.Faces() {
			scores = append(scores, enumerateScores(t, append(rolled, face))...)
		}
		return scores
	}
	sorted := slices.Sorted(slices.Values(rolled))
	if !t.Lowest {
		slices.Reverse(sorted)
	}
	score := 0
	for _, face := range sorted[:t.countKept()] {
		passes := map[string]bool{">=": face >= t.Target, "<=": face <= t.Target, "=": face == t.Target}
		if t.Compare == "" {
			score += face
		} else if passes[t.Compare] {
			score++
		}
	}
	return []int{score * t.Factor}
}

func countByBruteForce(e Expr) map[int]int64 {
	totals := map[int]int64{e.constant: 1}
	for _, t := range e.terms {
		next := map[int]int64{}
		for _, score := range enumerateScores(t, nil) {
			for total, n := range totals {
				next[total+score] += n
			}
		}
		totals = next
	}
	return totals
}

func TestOddsEqualBruteForce(t *testing.T) {
	cases := []string{
		"7", "d66", "2d66-d666", "4dF+1", "4dFkh2", "3dF>=0", "2d66>=41", "d6×10+d4×15", "d6×100−d4",
		"3d6−3d4kh2×3+2d6>=5×2", "−3d6kl1−4d4<=1", "(2d6+6)×5",
	}
	for count := 1; count <= 5; count++ {
		for sides := 1; sides <= 5; sides++ {
			for keep := 1; keep <= count; keep++ {
				cases = append(cases, fmt.Sprintf("%dd%dkh%d", count, sides, keep),
					fmt.Sprintf("%dd%dkl%d", count, sides, keep))
			}
			for target := range sides + 2 {
				cases = append(cases, fmt.Sprintf("%dd%d>=%d", count, sides, target),
					fmt.Sprintf("1-%dd%d=%d", count, sides, target))
			}
		}
	}
	for _, notation := range cases {
		actual := map[int]int64{}
		for _, o := range mustOdds(t, notation).Outcomes() {
			actual[o.Value] = o.Ways.Int64()
		}
		if expected := countByBruteForce(mustParse(t, notation)); !maps.Equal(actual, expected) {
			t.Errorf("%s: got %v, want %v", notation, actual, expected)
		}
	}
}

func TestKnownValues(t *testing.T) {
	twoD6, tenD6 := mustOdds(t, "2d6"), mustOdds(t, "10d6")
	for _, c := range []struct {
		actual   any
		expected string
	}{
		{mustOdds(t, "4d6kh3").ExactMean(), "15869/1296"},
		{mustOdds(t, "4d6kh3").Mean(), "12.24"},
		{mustOdds(t, "2d20kh1").AtLeast(11), "75%"},
		{mustOdds(t, "-d6").Mean(), "−3.5"},
		{mustOdds(t, "4dF").Mean(), "0"},
		{mustOdds(t, "30d10").Total(), "1" + strings.Repeat("0", 30)},
		{mustOdds(t, "d66").Chance(17), "0%"},
		{mustOdds(t, "d66").AtMost(20).Rat(), "1/6"},
		{mustOdds(t, "d16").Chance(1), "6.3%"},
		{twoD6.Between(6, 8).Percent(2), "44.44%"},
		{twoD6.Between(8, 6), "0%"},
		{twoD6.AtLeast(2), "100%"},
		{twoD6.AtLeast(13).Percent(2), "0.00%"},
		{twoD6.AtMost(4).Float64(), fmt.Sprint(1.0 / 6)},
		{tenD6.Chance(60), "<0.1%"},
		{tenD6.AtMost(59), ">99.9%"},
		{tenD6.AtMost(59).Percent(0), ">99%"},
		{mustOdds(t, "1d6min2").Chance(2).Rat(), "1/3"},
		{mustOdds(t, "2d6min2max5").ExactMean().RatString(), "7"},
		{mustOdds(t, "2d20min10kl").Chance(10), "75%"},
		{mustOdds(t, "{1d6,1d8}kh").AtMost(3).Rat(), "3/16"},
		{Odds{}.AtLeast(1), "0%"},
		{Odds{}.Mean(), "0"},
	} {
		if actual := fmt.Sprint(c.actual); actual != c.expected {
			t.Errorf("got %s, want %s", actual, c.expected)
		}
	}
}

func TestOddsNameTheirLimits(t *testing.T) {
	for expected, e := range map[string]Expr{
		"limit is 20000":    D(3, 10_000),
		"limit is 2000":     mustParse(t, "30d100kh21"),
		"limit is 200 dice": D(1_000_000, 6),
		"at least one side": D(1, -6),
	} {
		if _, err := e.Odds(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%v gives %v, want %s", e, err, expected)
		}
	}
}

func BenchmarkOdds(b *testing.B) {
	for _, notation := range []string{
		"3d6", "max(d8!, d6!)", "200d10>=8f1!", "100d10!", "max(d12!, d10!, d8!, d6!)", "5d10!−5d10!", "200d100r1kh20",
		"200d100", "200d100kh20", "200d20kh100", "100d100kh10+100d100kl10",
	} {
		b.Run(notation, func(b *testing.B) {
			for b.Loop() {
				mustOdds(b, notation)
			}
		})
	}
}
