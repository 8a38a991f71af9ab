package dice

import (
	"math/big"
	"slices"
)

// Endless is the [Expr.Max] of dice that explode, and its negative their
// [Expr.Min] when they are subtracted.
const Endless = maxNumber

// tailThreshold is the probability below which the rest of an unbounded tail is merged into one Outcome.
var tailThreshold = big.NewRat(1, 1000)

// An unboundedRoll is constant + step × (added − subtracted), where added or subtracted has no maximum.
type unboundedRoll struct {
	added, subtracted series
	constant, step    int
}

// computeWeightedOdds handles every kind of term, but is slower than countTotals.
func (e Expr) computeWeightedOdds() (Odds, error) {
	r := &unboundedRoll{constant: e.constant, step: e.computeStep()}
	var err error
	if r.added, r.subtracted, err = e.buildSeries(r.step); err != nil {
		return Odds{}, err
	}
	if len(r.added.factors)+len(r.subtracted.factors) == 0 {
		return newOdds(r.added.numerator, r.constant+r.added.low*r.step, r.step), nil
	}
	if len(r.subtracted.factors) > 0 &&
		r.added.estimateSize()+r.subtracted.estimateSize()+sumPeriods(crossFactors(r.added.factors,
			r.subtracted.factors)) > maxDifferenceLength {
		return Odds{}, errDifferenceTooLong
	}
	return r.listOutcomes()
}

// listOutcomes returns the likely totals. The first and last outcomes include the tails beyond them.
func (r *unboundedRoll) listOutcomes() (Odds, error) {
	threshold := new(big.Rat).Sub(big.NewRat(1, 1), tailThreshold)
	for extent := 16; extent <= 2*maxSeriesLength; extent *= 2 {
		low, high := r.added.low-r.subtracted.low, r.added.low-r.subtracted.low+len(r.added.numerator)
		if len(r.subtracted.factors) > 0 {
			low -= len(r.subtracted.numerator) + extent
		}
		if len(r.added.factors) > 0 {
			high += extent
		}
		// above[i] is the chance of low+i or more.
		above := r.computeSurvival(low-1, high-low+2)
		first, last := 0, len(above)-2
		if len(r.subtracted.factors) > 0 {
			first = slices.IndexFunc(above, func(p *big.Rat) bool { return p.Cmp(threshold) <= 0 }) - 2
			for first >= 0 && above[first].Cmp(above[first+1]) == 0 {
				first--
			}
		}
		if len(r.added.factors) > 0 {
			last = slices.IndexFunc(above, func(p *big.Rat) bool { return p.Cmp(tailThreshold) < 0 })
			for last >= 0 && last+1 < len(above) && above[last].Cmp(above[last+1]) == 0 {
				last++
			}
		}
		if first >= 0 && last >= 0 && last+1 < len(above) {
			odds := newOdds(convertToHistogram(above[first+1:last+1]), r.constant+(low+first)*r.step, r.step)
			odds.unbounded = r
			return odds, nil
		}
	}
	return Odds{}, errSeriesTooLong
}

// convertToHistogram converts descending survival probabilities to counts over a common denominator.
func convertToHistogram(chances []*big.Rat) histogram {
	denominator := big.NewInt(1)
	for _, p := range chances {
		denominator.Mul(denominator, new(big.Int).Quo(p.Denom(), new(big.Int).GCD(nil, nil, denominator, p.Denom())))
	}
	counts := make(histogram, len(chances)+1)
	counts[0].Set(denominator)
	for i, p := range chances {
		counts[i+1].Quo(multiply(p.Num(), denominator), p.Denom())
		counts[i].Sub(&counts[i], &counts[i+1])
	}
	return counts
}

// computeSurvival returns, for each of the n numbers starting at from, the probability that added − subtracted exceeds
// it.
func (r *unboundedRoll) computeSurvival(from, n int) []*big.Rat {
	// To exceed v when subtracted is k, added must exceed v + k. The products over all k also form a series.
	from += r.subtracted.low
	factors := crossFactors(r.added.factors, r.subtracted.factors)
	length := func(v int) int {
		if len(r.subtracted.factors) == 0 {
			return len(r.subtracted.numerator)
		}
		return max(r.subtracted.findRecurrenceStart(), r.added.low+r.added.findRecurrenceStart()-v) +
			sumPeriods(factors)
	}
	subtracted, subtractedDenominator := r.subtracted.expandCoefficients(length(from))
	added, addedDenominator := r.added.computeSurvival(from, n+len(subtracted))
	chances := make([]*big.Rat, n)
	for i := range chances {
		products := make(histogram, length(from+i))
		for k := range products {
			products[k].Mul(&subtracted[k], &added[i+k])
		}
		chances[i] = collapseToSeries(0, products, multiply(subtractedDenominator, addedDenominator),
			factors).sumCoefficients()
	}
	return chances
}

// computeAtLeast returns the probability of total or more. total is clamped to maxSteps steps from the lowest total.
func (r *unboundedRoll) computeAtLeast(total int) *big.Rat {
	const maxSteps = 2 * maxSeriesLength
	distance := min(max(total, -2*maxNumber), 2*maxNumber) - r.constant
	steps := distance / r.step
	if distance%r.step > 0 {
		steps++
	}
	start := r.added.low - r.subtracted.low
	return r.computeSurvival(min(max(steps, start-maxSteps), start+maxSteps)-1, 1)[0]
}

func (r *unboundedRoll) computeMean() *big.Rat {
	mean := r.added.computeMean()
	mean.Sub(mean, r.subtracted.computeMean()).Mul(mean, big.NewRat(int64(r.step), 1))
	return mean.Add(mean, big.NewRat(int64(r.constant), 1))
}
