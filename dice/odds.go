package dice

import (
	"fmt"
	"math"
	"math/big"
	"slices"
)

// Odds is the exact distribution of an expression's totals. It is immutable.
type Odds struct {
	// values are the totals that can be rolled, in rising order.
	values []int
	// cumulativeCounts counts the rolls that give each value or less.
	cumulativeCounts histogram
	// unbounded is set if the first or last value also represents all totals beyond it.
	unbounded *unboundedRoll
}

// Outcome is one total that can be rolled.
type Outcome struct {
	Value int
	// Ways counts the rolls that give Value, out of [Odds.Total].
	Ways                    *big.Int
	Chance, AtLeast, AtMost Probability
	// OrMore marks the last outcome of dice that explode. It stands for every
	// total from Value up, which together are rarer than one in a thousand.
	// OrLess marks the first in the same way, when such dice are subtracted.
	OrMore, OrLess bool
}

// Odds counts the ways to roll each total. Besides the limits of [Parse], the
// totals may spread over 20,000 values, not counting a multiplier common to
// all the dice, and kept dice may have 2,000 sides in all. Dice that
// explode, are rerolled, fail, have their own faces or stand in max or min may
// spread over 2,500.
func (e Expr) Odds() (Odds, error) {
	odds, err := e.computeOdds()
	if err != nil {
		return Odds{}, fmt.Errorf("odds of %v: %w", e, err)
	}
	return odds, nil
}

func (e Expr) computeOdds() (Odds, error) {
	if err := e.validate(); err != nil {
		return Odds{}, err
	}
	if slices.ContainsFunc(e.terms, func(t Term) bool { return !t.isUniform() }) {
		return e.computeWeightedOdds()
	}
	if err := e.checkOddsLimits(); err != nil {
		return Odds{}, err
	}
	return newOdds(e.countTotals(), e.Min(), e.computeStep()), nil
}

func newOdds(counts histogram, low, step int) Odds {
	o := Odds{cumulativeCounts: make(histogram, len(counts))}
	for i := range counts {
		if counts[i].Sign() > 0 {
			o.cumulativeCounts[len(o.values)].Add(o.countLowest(len(o.values)), &counts[i])
			o.values = append(o.values, low+i*step)
		}
	}
	return o
}

// countLowest counts the rolls that give one of the lowest n values.
func (o Odds) countLowest(n int) *big.Int {
	if n == 0 {
		return new(big.Int)
	}
	return &o.cumulativeCounts[n-1]
}

// computeProbability returns the probability of values[from:to].
func (o Odds) computeProbability(from, to int) Probability {
	return Probability{new(big.Int).Sub(o.countLowest(to), o.countLowest(from)), o.countLowest(len(o.values))}
}

// findValue counts the values below value, and those not above it.
func (o Odds) findValue(value int) (below, countAtMost int) {
	i, found := slices.BinarySearch(o.values, value)
	if found {
		return i, i + 1
	}
	return i, i
}

// Total counts all the equally likely rolls: 36 for 2d6. For dice that
// explode, it is only a denominator common to the Outcomes.
func (o Odds) Total() *big.Int { return new(big.Int).Set(o.countLowest(len(o.values))) }

// Outcomes lists the totals that can be rolled, lowest first.
func (o Odds) Outcomes() []Outcome {
	outcomes := make([]Outcome, len(o.values))
	for i, value := range o.values {
		chance := o.computeProbability(i, i+1)
		outcomes[i] = Outcome{
			Value: value, Ways: new(big.Int).Set(chance.count),
			Chance: chance, AtLeast: o.computeProbability(i, len(o.values)), AtMost: o.computeProbability(0, i+1),
		}
	}
	if o.unbounded != nil {
		outcomes[0].OrLess, outcomes[len(outcomes)-1].OrMore = len(o.unbounded.subtracted.factors) > 0,
			len(o.unbounded.added.factors) > 0
	}
	return outcomes
}

// Chance is the probability of rolling exactly value.
func (o Odds) Chance(value int) Probability { return o.Between(value, value) }

// AtLeast is the probability of rolling value or more.
func (o Odds) AtLeast(value int) Probability { return o.Between(value, math.MaxInt) }

// AtMost is the probability of rolling value or less.
func (o Odds) AtMost(value int) Probability { return o.Between(math.MinInt, value) }

// Between is the probability of rolling from low to high, both included.
func (o Odds) Between(low, high int) Probability {
	if o.unbounded != nil && low <= high {
		chance := big.NewRat(1, 1)
		if low > math.MinInt {
			chance = o.unbounded.computeAtLeast(low)
		}
		if high < math.MaxInt {
			chance.Sub(chance, o.unbounded.computeAtLeast(high+1))
		}
		return Probability{chance.Num(), chance.Denom()}
	}
	below, _ := o.findValue(low)
	_, countAtMost := o.findValue(high)
	return o.computeProbability(below, max(below, countAtMost))
}

// Mean is the average total.
func (o Odds) Mean() Average {
	mean, _ := o.ExactMean().Float64()
	return Average(mean)
}

// ExactMean is the average total as a fraction.
func (o Odds) ExactMean() *big.Rat {
	if o.unbounded != nil {
		return o.unbounded.computeMean()
	}
	var sum, part big.Int
	for i, value := range o.values {
		part.Sub(o.countLowest(i+1), o.countLowest(i))
		sum.Add(&sum, part.Mul(&part, big.NewInt(int64(value))))
	}
	return newFraction(&sum, o.Total())
}
