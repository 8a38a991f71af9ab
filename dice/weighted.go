package dice

import (
	"errors"
	"math/big"
	"slices"
)

// isUniform reports whether countTotals can handle t: its faces are consecutive and equally likely, and none cancels
// another.
func (t Term) isUniform() bool {
	return t.alternatives == nil && t.customFaces == "" && !t.Explodes && t.Reroll == Test{} && t.Fail == Test{} &&
		!t.hasFaceLimits()
}

// buildSeries returns the distribution of e without its constant, in units of step. subtracted holds the exploding dice
// that e subtracts, and added holds all the rest.
func (e Expr) buildSeries(step int) (added, subtracted series, err error) {
	added, subtracted = newConstantSeries(0), newConstantSeries(0)
	for _, t := range e.terms {
		termResult, err := t.buildSeries()
		if err != nil {
			return added, subtracted, err
		}
		if factor := t.Factor / step; exceedsSpreadLimit(added, subtracted, termResult, abs(factor)) {
			return added, subtracted, errSeriesTooLong
		} else if factor < 0 && len(termResult.factors) > 0 {
			subtracted = subtracted.addRoll(termResult.multiplyBy(-factor))
		} else {
			added = added.addRoll(termResult.multiplyBy(factor))
		}
	}
	return added, subtracted, nil
}

// exceedsSpreadLimit reports whether added, subtracted and factor × next are together too large to count.
func exceedsSpreadLimit(added, subtracted, next series, factor int) bool {
	spread := len(added.numerator) + len(subtracted.numerator) - 1 + (len(next.numerator)-1)*factor
	return spread > maxSeriesLength ||
		sumPeriods(added.factors)+sumPeriods(subtracted.factors)+sumPeriods(next.factors)*factor > 2*maxSeriesLength
}

// buildSeries leaves out the Factor.
func (t Term) buildSeries() (series, error) {
	if t.alternatives != nil {
		return t.buildExtremeSeries()
	}
	scores, weights := t.computeFaceWeights()
	lowest, highest := slices.Min(scores), slices.Max(scores)
	if (highest - lowest) > maxSeriesLength/t.countKept() {
		return series{}, errSeriesTooLong
	}
	die := series{low: lowest, numerator: make(histogram, highest-lowest+1), denominator: new(big.Int)}
	for i, score := range scores {
		die.numerator[score-lowest].Add(&die.numerator[score-lowest], big.NewInt(weights[i]))
		die.denominator.Add(die.denominator, big.NewInt(weights[i]))
	}
	if t.Keep > 0 {
		return die.applyKeep(t.Count, t.Keep, t.Lowest), nil
	}
	if t.Explodes {
		die = die.applyExplosion(scores[len(scores)-1])
	}
	total := die
	for range t.Count - 1 {
		total = total.addRoll(die)
	}
	return total, nil
}

// computeFaceWeights returns the score and relative probability of each face that can be the final one.
func (t Term) computeFaceWeights() (scores []int, weights []int64) {
	faces := t.Faces()
	rerolled := len(faces) - len(slices.DeleteFunc(slices.Clone(faces), t.Reroll.Matches))
	for _, face := range faces {
		weight := 1
		switch isRerolled := t.Reroll.Matches(face); {
		case isRerolled && t.RerollsAll:
			continue
		case isRerolled:
			weight = rerolled
		case rerolled > 0 && !t.RerollsAll:
			weight = rerolled + len(faces)
		}
		scores, weights = append(scores, t.scoreFace(face)), append(weights, int64(weight))
	}
	return scores, weights
}

// applyExplosion makes one face with the given score roll the die again.
func (s series) applyExplosion(score int) series {
	top := &s.numerator[score-s.low]
	top.Sub(top, big.NewInt(1))
	if score == 0 {
		s.denominator = new(big.Int).Sub(s.denominator, big.NewInt(1))
	} else {
		s.factors = []geometricFactor{{score, big.NewInt(1), s.denominator}}
	}
	return s
}

// applyKeep returns the sum of the keep highest, or lowest, of count rolls of s. It assigns faces in descending order
// until keep dice have one.
func (s series) applyKeep(count, keep int, lowest bool) series {
	if lowest {
		return s.multiplyBy(-1).applyKeep(count, keep, false).multiplyBy(-1)
	}
	size := keep*(len(s.numerator)-1) + 1
	// partialSums[n] is the histogram of n dice that are all higher than the current face.
	partialSums := make([]histogram, keep+1)
	for n := range partialSums {
		partialSums[n] = make(histogram, size)
	}
	partialSums[0][0].SetInt64(1)
	lowerWeight := new(big.Int).Set(s.denominator)
	for face := len(s.numerator) - 1; face >= 0; face-- {
		weight := &s.numerator[face]
		if weight.Sign() == 0 {
			continue
		}
		lowerWeight.Sub(lowerWeight, weight)
		for n := keep - 1; n >= 0; n-- {
			// faceCount is the number of ways for extra of the remaining dice to show the current face.
			faceCount, completingCount := big.NewInt(1), new(big.Int)
			for extra := 1; n+extra <= count; extra++ {
				if multiplyByRatio(faceCount.Mul(faceCount, weight), count-n-extra+1, extra); n+extra < keep {
					partialSums[n+extra].addShifted(partialSums[n], extra*face, faceCount)
				} else {
					completingCount.Add(completingCount.Mul(completingCount, lowerWeight), faceCount)
				}
			}
			partialSums[keep].addShifted(partialSums[n], (keep-n)*face, completingCount)
		}
	}
	return series{
		low: keep * s.low, numerator: partialSums[keep],
		denominator: new(big.Int).Exp(s.denominator, big.NewInt(int64(count)), nil),
	}
}

func (w histogram) addShifted(other histogram, shift int, factor *big.Int) {
	var part big.Int
	for i := range len(w) - shift {
		if other[i].Sign() != 0 {
			w[i+shift].Add(&w[i+shift], part.Mul(&other[i], factor))
		}
	}
}

func (t Term) buildExtremeSeries() (best series, err error) {
	for i, roll := range *t.alternatives {
		termResult, subtracted, err := roll.buildSeries(1)
		if err != nil {
			return best, err
		}
		if len(subtracted.factors) > 0 {
			return best, errors.New("exploding dice cannot be subtracted inside max or min")
		}
		if termResult.low += roll.constant; i == 0 {
			best = termResult
		} else if best, err = selectExtreme(best, termResult, t.Lowest); err != nil {
			return best, err
		}
	}
	return best, nil
}
