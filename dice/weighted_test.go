package dice

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
)

// A distribution maps each total to its probability. For exploding dice it omits the rarest totals.
type distribution map[int]*big.Rat

func (c distribution) add(total int, p *big.Rat) {
	if c[total] == nil {
		c[total] = new(big.Rat)
	}
	c[total].Add(c[total], p)
}

func combineDistributions(a, b distribution, op func(x, y int) int) distribution {
	both := distribution{}
	for x, p := range a {
		for y, q := range b {
			both.add(op(x, y), new(big.Rat).Mul(p, q))
		}
	}
	return both
}

func addIntegers(x, y int) int { return x + y }

// enumerateRolls adds to result every sequence in which the remaining dice of t can be rolled.
func enumerateRolls(t Term, remaining int, rerolled bool, keptFaces []int, p *big.Rat, result distribution) {
	const maxExplosions = 14
	if remaining == 0 {
		sorted := slices.Sorted(slices.Values(keptFaces))
		if !t.Lowest {
			slices.Reverse(sorted)
		}
		if t.Keep > 0 {
			sorted = sorted[:t.Keep]
		}
		total := 0
		for _, face := range sorted {
			total += t.scoreFace(face)
		}
		result.add(total, p)
		return
	}
	faces := t.Faces()
	if t.RerollsAll {
		faces = slices.DeleteFunc(faces, t.Reroll.Matches)
	}
	coefficients := new(big.Rat).Quo(p, big.NewRat(int64(len(faces)), 1))
	for _, face := range faces {
		switch {
		case t.Reroll.Matches(face) && !rerolled:
			enumerateRolls(t, remaining, true, keptFaces, coefficients, result)
		case !t.Explodes || face < t.Sides:
			enumerateRolls(t, remaining-1, false, append(keptFaces, face), coefficients, result)
		case len(keptFaces) < maxExplosions:
			enumerateRolls(t, remaining, false, append(keptFaces, face), coefficients, result)
		}
	}
}

func computeDistribution(e Expr) distribution {
	totals := distribution{e.constant: big.NewRat(1, 1)}
	for _, t := range e.terms {
		termResult := distribution{}
		for i, roll := range t.Rolls() {
			switch {
			case i == 0:
				termResult = computeDistribution(roll)
			case t.Lowest:
				termResult = combineDistributions(termResult, computeDistribution(roll), func(x, y int) int {
					return min(x, y)
				})
			default:
				termResult = combineDistributions(termResult, computeDistribution(roll), func(x, y int) int {
					return max(x, y)
				})
			}
		}
		if t.Rolls() == nil {
			enumerateRolls(t, t.Count, false, nil, big.NewRat(1, 1), termResult)
		}
		totals = combineDistributions(totals, combineDistributions(termResult, distribution{t.Factor: big.NewRat(1, 1)},
			func(x, y int) int { return x * y }), addIntegers)
	}
	return totals
}

func TestWeightedDiceEqualBruteForce(t *testing.T) {
	for _, notation := range []string{
		"2d6r1", "2d6r<3+1", "3d4rr1", "d6r>=1", "4d4r1kh3", "4d4rr=2kl2", "3d6r1>=5", "4d6>=4f1", "3d6>=5f<=2×2−d4",
		"3dFr=-1", "d66r<20",
		"d{1,1,2}", "3d{-2,0,0,5}kh2", "3d{0,3,3}kl1", "2d{0,0,1,2}>=1", "d{7}", "max(d8, d6)", "min(2d6, d12+1, 9)",
		"10−max(d4−d6, 0)×3",
		"max(min(d6, d6), d4r1)", "max(d4, 9)", "min(d4, 9)", "max(2d6kh1, d66×2−20)",
	} {
		e, odds := mustParse(t, notation), mustOdds(t, notation)
		expected, actual := computeDistribution(e), distribution{}
		for _, o := range odds.Outcomes() {
			actual[o.Value] = o.Chance.Rat()
		}
		totals := slices.Sorted(maps.Keys(expected))
		if !maps.EqualFunc(actual, expected, func(a, b *big.Rat) bool {
			return a.Cmp(b) == 0
		}) || e.Min() != totals[0] || e.Max() != totals[len(totals)-1] {
			t.Errorf("%s, from %d to %d:\n got %v\nwant %v", notation, e.Min(), e.Max(), actual, expected)
		}
	}
}

func TestExplodingDiceEqualBruteForce(t *testing.T) {
	for _, notation := range []string{
		"d6!", "2d4!+1", "d4!×10+d6×5", "2d6>=5!", "2d6>=4f1!", "2d6<=2!", "max(d8!, d6!)", "min(d8!, d6!)",
		"min(d6!, d8)", "max(2d4!, d4!+2, d6)",
		"max(d4!, d4!, d4!)+d4!", "7−d6!", "d6!−d6!", "d8−2d4!×2", "max(d4!, d6!)−d4!−d6",
	} {
		odds, expected := mustOdds(t, notation), computeDistribution(mustParse(t, notation))
		mean, atMost := 0.0, 0.0
		totals := slices.Sorted(maps.Keys(expected))
		for total := totals[0]; total <= totals[len(totals)-1]; total++ {
			p := 0.0
			if expected[total] != nil {
				p, _ = expected[total].Float64()
			}
			mean, atMost = mean+p*float64(total), atMost+p
			if abs(total) <= 30 &&
				math.Abs(odds.Chance(total).Float64()-p)+math.Abs(odds.AtMost(total).Float64()-atMost) > 1e-6 {
				t.Errorf("%s: %d has %v and at most %v, want %v and %v", notation, total, odds.Chance(total),
					odds.AtMost(total), p, atMost)
			}
		}
		if math.Abs(float64(odds.Mean())-mean) > 1e-4 {
			t.Errorf("%s averages %v, want %v", notation, float64(odds.Mean()), mean)
		}
		for _, o := range odds.Outcomes() {
			expected := odds.Chance(o.Value)
			if o.OrMore {
				expected = odds.AtLeast(o.Value)
			} else if o.OrLess {
				expected = odds.AtMost(o.Value)
			}
			if o.Chance.Rat().Cmp(expected.Rat()) != 0 || (o.OrMore || o.OrLess) && expected.Float64() >= 0.001 {
				t.Errorf("%s lists %+v, want %v", notation, o, expected.Rat())
			}
		}
	}
}

func TestExplodingDiceEqualClosedForms(t *testing.T) {
	assertEqual := func(description string, actual, expected *big.Rat) {
		t.Helper()
		if actual.Cmp(expected) != 0 {
			t.Errorf("%s is %v, want %v", description, actual, expected)
		}
	}
	for n := int64(2); n <= 20; n++ {
		die := fmt.Sprintf("d%d!", n)
		assertEqual("the mean of 3"+die, mustOdds(t, "3"+die).ExactMean(), big.NewRat(3*n*(n+1), 2*(n-1)))
		assertEqual("forty explosions of "+die, mustOdds(t, die).AtLeast(40*int(n)).Rat(),
			newFraction(big.NewInt(1), computePower(int(n), 40)))
		// A tie needs equal explosions, and then equal faces.
		assertEqual("a tie of "+die, mustOdds(t, die+"−"+die).Chance(0).Rat(), big.NewRat(1, n+1))
	}
	assertEqual("the mean of 5d10>=8!", mustOdds(t, "5d10>=8!").ExactMean(), big.NewRat(5, 3))
	assertEqual("the Wild Die's chance of 4", mustOdds(t, "max(d8!, d6!)").AtLeast(4).Rat(), big.NewRat(13, 16))
	// The lower passes 6k + j with chance 36^−k ((6 − j)/6)², which sums to 91/35.
	assertEqual("the mean of the lower d6!", mustOdds(t, "min(d6!, d6!)").ExactMean(), big.NewRat(91, 35))
	both := mustOdds(t, "max(d8!, d6!)").ExactMean()
	assertEqual("the higher and lower together", both.Add(both, mustOdds(t, "min(d8!, d6!)").ExactMean()),
		mustOdds(t, "d8!+d6!").ExactMean())
}

func TestUnboundedTailIsOneOutcome(t *testing.T) {
	outcomes := mustOdds(t, "d6!").Outcomes()
	if last := outcomes[len(outcomes)-1]; len(outcomes) != 21 || last.Value != 25 || !last.OrMore ||
		last.Chance.Rat().String() != "1/1296" {
		t.Errorf("%d outcomes end in %+v", len(outcomes), last)
	}
	if e := mustParse(t, "2d6!+1"); e.Min() != 3 || e.Max() != Endless || e.Negate().Min() != -Endless {
		t.Errorf("%v runs from %d to %d", e, e.Min(), e.Max())
	}
	if odds := mustOdds(t, "d6!"); odds.AtLeast(1_000_000).String() != "<0.1%" ||
		odds.AtMost(100).String() != ">99.9%" || odds.AtLeast(1).Not().String() != "0%" {
		t.Error("only the impossible is 0%, and only the certain 100%")
	}
}

func TestLargestExplodingPoolsAreWithinTheLimits(t *testing.T) {
	for notation, expected := range map[string]string{"200d10!": "11000/9", "200d13!": "4550/3", "200d6!×2": "1680"} {
		if actual := mustOdds(t, notation).ExactMean().RatString(); actual != expected {
			t.Errorf("the mean of %s is %s, expected %s", notation, actual, expected)
		}
	}
}

func TestWeightedOddsNameTheirLimits(t *testing.T) {
	for notation, expected := range map[string]string{
		"200d100!": "2500 values", "max(d97!, d89!)": "2500 values", "d{0,1000000}": "2500 values",
		"max(d6, 900000)": "2500 values",
		"d100!−3d100!":    "400 values", "max(−d6!, d6)": "subtracted inside",
	} {
		if _, err := mustParse(t, notation).Odds(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s gives %v, want %s", notation, err, expected)
		}
	}
}
