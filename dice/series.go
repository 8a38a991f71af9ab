package dice

import (
	"math/big"
	"slices"
)

// A series holds the probabilities of the totals from low upwards, which may be unbounded, as the coefficients of a
// rational generating function: (numerator[0] + numerator[1]·z + …) / denominator / Π(1 − p·z^period), with one p and
// period for each of factors. Sums, maxima and minima preserve this form, so nothing is truncated.
type series struct {
	low         int
	numerator   histogram
	denominator *big.Int
	factors     []geometricFactor
}

// A geometricFactor repeatedly adds period to a total, each time with probability numerator/denominator.
type geometricFactor struct {
	period                 int
	numerator, denominator *big.Int
}

func (t geometricFactor) equals(other geometricFactor) bool {
	return t.period == other.period && t.numerator.Cmp(other.numerator) == 0 &&
		t.denominator.Cmp(other.denominator) == 0
}

func newConstantSeries(total int) series {
	return series{low: total, numerator: histogram{*big.NewInt(1)}, denominator: big.NewInt(1)}
}

func sumPeriods(factors []geometricFactor) (n int) {
	for _, t := range factors {
		n += t.period
	}
	return n
}

// estimateSize returns the degree of the numerator plus that of the denominator, which determines the cost of
// operations.
func (s series) estimateSize() int { return len(s.numerator) + sumPeriods(s.factors) }

// findRecurrenceStart returns the index from which the coefficients are determined by factors alone.
func (s series) findRecurrenceStart() int { return max(len(s.numerator)-sumPeriods(s.factors), 0) }

// addRoll adds an independent roll.
func (s series) addRoll(other series) series {
	return series{
		s.low + other.low, s.numerator.convolve(other.numerator, 1), multiply(s.denominator, other.denominator),
		slices.Concat(s.factors, other.factors),
	}
}

// multiplyBy multiplies the totals by factor, which may be negative only if s is bounded.
func (s series) multiplyBy(factor int) series {
	out := series{
		low: s.low * factor, numerator: newConstantSeries(0).numerator.convolve(s.numerator, abs(factor)),
		denominator: s.denominator,
	}
	if factor < 0 {
		slices.Reverse(out.numerator)
		out.low -= len(out.numerator) - 1
	}
	for _, t := range s.factors {
		out.factors = append(out.factors, geometricFactor{t.period * factor, t.numerator, t.denominator})
	}
	return out
}

// expandCoefficients gives the chances of the lowest n totals, over a denominator that
// makes each division here exact.
func (s series) expandCoefficients(n int) (chances histogram, denominator *big.Int) {
	scale := big.NewInt(1)
	for _, group := range groupFactors(s.factors) {
		scale.Mul(scale, new(big.Int).Exp(group.denominator, big.NewInt(int64(n/group.period)), nil))
	}
	chances = make(histogram, n)
	for i := range min(n, len(s.numerator)) {
		chances[i].Mul(&s.numerator[i], scale)
	}
	var extra big.Int
	for _, t := range s.factors {
		for i := t.period; i < n; i++ {
			chances[i].Add(&chances[i], extra.Quo(extra.Mul(&chances[i-t.period], t.numerator), t.denominator))
		}
	}
	return chances, multiply(s.denominator, scale)
}

// computeSurvival returns, for each of the n totals starting at from, the probability of exceeding it.
func (s series) computeSurvival(from, n int) (chances histogram, denominator *big.Int) {
	coefficients, denominator := s.expandCoefficients(max(from+n-s.low, 0))
	chances, remaining, next := make(histogram, n), new(big.Int).Set(denominator), 0
	for i := range chances {
		for ; next <= from+i-s.low; next++ {
			remaining.Sub(remaining, &coefficients[next])
		}
		chances[i].Set(remaining)
	}
	return chances, denominator
}

// collapseToSeries is the inverse of expandCoefficients, and overwrites chances. chances must extend
// sumPeriods(factors) entries past the start of the recurrence.
func collapseToSeries(low int, chances histogram, denominator *big.Int, factors []geometricFactor) series {
	var subtrahend big.Int
	for _, t := range factors {
		for i := len(chances) - 1; i >= 0; i-- {
			if chances[i].Mul(&chances[i], t.denominator); i >= t.period {
				chances[i].Sub(&chances[i], subtrahend.Mul(&chances[i-t.period], t.numerator))
			}
		}
		denominator = multiply(denominator, t.denominator)
	}
	return series{low, chances, denominator, factors}
}

// reduceFraction removes the numerator's trailing zeros, and divides out its common divisor with the denominator.
func (s series) reduceFraction() series {
	for len(s.numerator) > 1 && s.numerator[len(s.numerator)-1].Sign() == 0 {
		s.numerator = s.numerator[:len(s.numerator)-1]
	}
	threshold := new(big.Int).Set(s.denominator)
	for i := range s.numerator {
		threshold.GCD(nil, nil, threshold, &s.numerator[i])
	}
	for i := range s.numerator {
		s.numerator[i].Quo(&s.numerator[i], threshold)
	}
	s.denominator = new(big.Int).Quo(s.denominator, threshold)
	return s
}

// sumCoefficients returns the infinite sum of the coefficients.
func (s series) sumCoefficients() *big.Rat {
	part, denominator := new(big.Int), s.denominator
	for i := range s.numerator {
		part.Add(part, &s.numerator[i])
	}
	for _, t := range s.factors {
		part.Mul(part, t.denominator)
		denominator = multiply(denominator, new(big.Int).Sub(t.denominator, t.numerator))
	}
	return newFraction(part, denominator)
}

// computeMean is the derivative of the generating function at 1, where its value is 1.
func (s series) computeMean() *big.Rat {
	var total, weighted, part big.Int
	for i := range s.numerator {
		total.Add(&total, &s.numerator[i])
		weighted.Add(&weighted, part.Mul(&s.numerator[i], big.NewInt(int64(s.low+i))))
	}
	mean := newFraction(&weighted, &total)
	for _, t := range s.factors {
		mean.Add(mean, newFraction(multiply(t.numerator, big.NewInt(int64(t.period))),
			new(big.Int).Sub(t.denominator, t.numerator)))
	}
	return mean
}

// selectExtreme gives the higher of two independent rolls, or the lower.
func selectExtreme(a, b series, lowest bool) (series, error) {
	low, factors := min(a.low, b.low), crossFactors(a.factors, b.factors)
	if !lowest {
		low, factors = max(a.low, b.low), slices.Concat(a.factors, b.factors, factors)
	}
	n := max(a.low+a.findRecurrenceStart(), b.low+b.findRecurrenceStart(), low) - low + 1 + sumPeriods(factors)
	if max(n, low+n-min(a.low, b.low)) > maxSeriesLength {
		return series{}, errSeriesTooLong
	}
	aboveA, denominatorA := a.computeSurvival(low, n)
	aboveB, denominatorB := b.computeSurvival(low, n)
	denominator := multiply(denominatorA, denominatorB)
	chances, before := make(histogram, n), denominator
	for i := range chances {
		above := multiply(&aboveA[i], &aboveB[i])
		if !lowest {
			above.Sub(multiply(&aboveA[i], denominatorB), above).Add(above, multiply(&aboveB[i], denominatorA))
		}
		chances[i].Sub(before, above)
		before = above
	}
	return collapseToSeries(low, chances, denominator, factors).reduceFraction(), nil
}

// crossFactors returns the factors of the Hadamard (termwise) product of two series with the factors a and b.
func crossFactors(a, b []geometricFactor) (factors []geometricFactor) {
	for _, x := range groupFactors(a) {
		for _, y := range groupFactors(b) {
			period := x.period / gcd(x.period, y.period) * y.period
			if sumPeriods(factors)+period > maxSeriesLength {
				return []geometricFactor{{period: maxSeriesLength + 1}} // The caller rejects a series of this length.
			}
			raise := func(ofX, ofY *big.Int) *big.Int {
				return multiply(new(big.Int).Exp(ofX, big.NewInt(int64(period/x.period)), nil),
					new(big.Int).Exp(ofY, big.NewInt(int64(period/y.period)), nil))
			}
			both := geometricFactor{period, raise(x.numerator, y.numerator), raise(x.denominator, y.denominator)}
			factors = append(factors, slices.Repeat([]geometricFactor{both}, x.count+y.count-1)...)
		}
	}
	return factors
}

type factorGroup struct {
	geometricFactor
	count int
}

func groupFactors(factors []geometricFactor) (groups []factorGroup) {
	for _, t := range factors {
		i := slices.IndexFunc(groups, func(g factorGroup) bool { return g.equals(t) })
		if i < 0 {
			i, groups = len(groups), append(groups, factorGroup{geometricFactor: t})
		}
		groups[i].count++
	}
	return groups
}

func multiply(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
