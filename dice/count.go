package dice

import (
	"math/big"
	"slices"
)

// A histogram holds the number of rolls for each of a sequence of evenly spaced totals, lowest first.
type histogram []big.Int

// countTotals returns the histogram of the totals from e.Min() to e.Max(), spaced by e.computeStep().
func (e Expr) countTotals() histogram {
	total, step := make(histogram, 1), e.computeStep()
	total[0].SetInt64(1)
	// Kept and counted dice need a full convolution, so they are added first, while the histogram is short.
	for _, t := range e.terms {
		if t.Keep == 0 && t.Compare == "" {
			continue
		}
		termResult := t.countSelectedTotals()
		if t.Factor < 0 {
			slices.Reverse(termResult)
		}
		total = total.convolve(termResult, abs(t.Factor)/step)
	}
	for _, t := range e.terms {
		if t.Keep > 0 || t.Compare != "" {
			continue
		}
		for _, p := range slices.Repeat(t.listPhysicalDice(), t.Count) {
			total = total.addDie(p.sides, p.placeValue*abs(t.Factor)/step)
		}
	}
	return total
}

func (t Term) countSelectedTotals() histogram {
	if t.Compare != "" {
		pass, fail := t.countSuccessFaces()
		low, high := t.computeBounds()
		return countSuccesses(t.Count, pass, fail)[low : high+1]
	}
	w := countKeepHighest(t.Count, t.Sides, t.Keep)
	if t.Lowest {
		slices.Reverse(w)
	}
	return w
}

// addDie adds a die whose faces are stride totals apart, overwriting w. Each
// new count is the sum of a window of old ones: a difference of running sums.
func (w histogram) addDie(sides, stride int) histogram {
	w = append(w, make(histogram, (sides-1)*stride)...)
	for i := stride; i < len(w); i++ {
		w[i].Add(&w[i], &w[i-stride])
	}
	for i, window := len(w)-1, sides*stride; i >= window; i-- {
		w[i].Sub(&w[i], &w[i-window])
	}
	return w
}

// convolve adds an independent roll whose results are stride totals apart.
func (w histogram) convolve(other histogram, stride int) histogram {
	sum := make(histogram, len(w)+(len(other)-1)*stride)
	var product big.Int
	for i := range w {
		if w[i].Sign() == 0 {
			continue
		}
		for j := range other {
			n := &sum[i+j*stride]
			n.Add(n, product.Mul(&w[i], &other[j]))
		}
	}
	return sum
}

// countSuccesses counts the rolls in which 0, 1, … count of the dice pass.
func countSuccesses(count, pass, fail int) histogram {
	w := make(histogram, count+1)
	for n := range w {
		w[n].Binomial(int64(count), int64(n))
		w[n].Mul(&w[n], computePower(pass, n)).Mul(&w[n], computePower(fail, count-n))
	}
	return w
}

// countKeepHighest returns the histogram of the keep highest of count dice. It partitions the rolls by the lowest kept
// face. The dice above that face are a sum of smaller dice, accumulated by Horner's rule.
func countKeepHighest(count, sides, keep int) histogram {
	w := make(histogram, keep*(sides-1)+1)
	for face := range sides {
		arrangements, higher := countArrangements(face, count, keep), sides-1-face
		excess := make(histogram, 1)
		for above := keep - 1; above > 0 && higher > 0; above-- {
			excess[0].Set(&arrangements[above])
			excess = slices.Insert(excess.addDie(higher, 1), 0, big.Int{})
		}
		excess[0].Set(&arrangements[0])
		for i := range excess {
			n := &w[keep*face+i]
			n.Add(n, &excess[i])
		}
	}
	return w
}

// countArrangements returns, for each number of dice above the lowest kept face, the number of ways to choose those
// dice and roll the rest. lower is the number of faces below that face, and at most count-keep dice may show them.
func countArrangements(lower, count, keep int) histogram {
	arrangements := make(histogram, keep)
	chosen := big.NewInt(1)
	for above := range arrangements {
		rest, term := count-above, new(big.Int).Set(chosen)
		for below := 0; below <= count-keep; below++ {
			arrangements[above].Add(&arrangements[above], term)
			multiplyByRatio(term, (rest-below)*lower, below+1)
		}
		multiplyByRatio(chosen, rest, above+1)
	}
	return arrangements
}

func multiplyByRatio(n *big.Int, multiplier, denominator int) {
	n.Mul(n, big.NewInt(int64(multiplier))).Quo(n, big.NewInt(int64(denominator)))
}

func computePower(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}
