package dice

import (
	"fmt"
)

// These limits keep every total within 32 bits, and every computation under a second.
const (
	maxLength    = 1_000
	maxNumber    = 1_000_000_000
	maxDice      = 200
	maxSides     = 10_000
	maxSpread    = 20_000
	maxKeptSides = 2_000
	// maxSeriesLength is the maximum length of a series, and maxDifferenceLength that of the difference of two
	// unbounded series.
	maxSeriesLength     = 2_500
	maxDifferenceLength = 400
)

var (
	errTooManyDice   = fmt.Errorf("the limit is %d dice", maxDice)
	errTooLarge      = fmt.Errorf("the limit for a number or total is %d", maxNumber)
	errSeriesTooLong = fmt.Errorf("for exploding, rerolled or custom dice, the limit is a spread of %d values",
		maxSeriesLength)
	errDifferenceTooLong = fmt.Errorf("where exploding dice are subtracted, the limit is a spread of %d values",
		maxDifferenceLength)
)

// validate checks that e can be rolled.
func (e Expr) validate() error {
	for _, t := range e.terms {
		if err := t.validate(); err != nil {
			return err
		}
	}
	if e.countDice() > maxDice {
		return errTooManyDice
	}
	if e.computeMagnitudeBound() > maxNumber {
		return errTooLarge
	}
	return nil
}

func (e Expr) countDice() (count int) {
	for _, t := range e.terms {
		count += t.Count
		for _, roll := range t.Rolls() {
			count += roll.countDice()
		}
	}
	return count
}

// computeMagnitudeBound returns an upper bound on the magnitude of any factor, total or partial sum of e, ignoring
// explosions. It is a float so that it cannot overflow.
func (e Expr) computeMagnitudeBound() float64 {
	extent := max(float64(e.constant), -float64(e.constant))
	for _, t := range e.terms {
		largest := float64(t.Count)
		if t.customFaces != "" && t.Compare == "" {
			faces := t.Faces()
			largest = float64(t.countKept()) * float64(max(-faces[0], faces[len(faces)-1], 1))
		} else if t.Compare == "" {
			largest = float64(t.countKept()) * float64(t.Sides)
		}
		for _, roll := range t.Rolls() {
			largest = max(largest, roll.computeMagnitudeBound())
		}
		extent += largest * float64(abs(t.Factor))
	}
	return extent
}

// checkOddsLimits checks that the odds of e are within the limits.
func (e Expr) checkOddsLimits() error {
	if spread := (e.Max()-e.Min())/e.computeStep() + 1; spread > maxSpread {
		return fmt.Errorf("its totals spread over %d values, and the limit is %d", spread, maxSpread)
	}
	kept := 0
	for _, t := range e.terms {
		kept += t.Keep * t.Sides
	}
	if kept > maxKeptSides {
		return fmt.Errorf("the dice kept have %d sides in all, and the limit is %d", kept, maxKeptSides)
	}
	return nil
}

// computeStep returns a common divisor of the differences between e's totals, such as 10 for 2d6×10.
func (e Expr) computeStep() int {
	step := 0
	for _, t := range e.terms {
		step = gcd(step, abs(t.Factor))
	}
	return max(step, 1)
}
