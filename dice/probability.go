package dice

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Probability is an exact probability. Its zero value is 0.
type Probability struct{ count, total *big.Int }

// ProbabilityOf returns r as a Probability, clamped to the range 0 to 1.
func ProbabilityOf(r *big.Rat) Probability {
	count, total := new(big.Int).Set(r.Num()), new(big.Int).Set(r.Denom())
	switch {
	case count.Sign() < 0:
		return Probability{}
	case count.Cmp(total) > 0:
		count.Set(total)
	}
	return Probability{count, total}
}

// Rat gives p as a fraction in its lowest terms.
func (p Probability) Rat() *big.Rat { return newFraction(p.count, p.total) }

// Not returns the complement, 1 − p.
func (p Probability) Not() Probability {
	if p.isZero() {
		return Probability{big.NewInt(1), big.NewInt(1)}
	}
	return Probability{new(big.Int).Sub(p.total, p.count), p.total}
}

// Float64 gives p as the nearest number from 0 to 1.
func (p Probability) Float64() float64 {
	if p.isZero() {
		return 0
	}
	quotient := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(p.count), new(big.Float).SetInt(p.total))
	f, _ := quotient.Float64()
	return f
}

// Percent formats p as a percentage with 0 to 15 decimal places, rounding halves up. Only exactly 0 is "0%" and only
// exactly 1 is "100%". Other values that would round to them are formatted like "<0.1%" and ">99.9%".
func (p Probability) Percent(places int) string {
	places = min(max(places, 0), 15)
	denominator := computePower(10, places+2)
	if p.isZero() {
		return formatDecimal(0, places) + "%"
	}
	twice := new(big.Int).Mul(p.count, denominator)
	units := (twice.Quo(twice.Lsh(twice, 1), p.total).Int64() + 1) / 2
	switch {
	case units == 0:
		return "<" + formatDecimal(1, places) + "%"
	case units == denominator.Int64() && p.count.Cmp(p.total) < 0:
		return ">" + formatDecimal(units-1, places) + "%"
	}
	return formatDecimal(units, places) + "%"
}

// String is Percent to one place, without a needless ".0": "16.7%", "50%".
func (p Probability) String() string { return strings.Replace(p.Percent(1), ".0%", "%", 1) }

func (p Probability) isZero() bool { return p.count == nil || p.count.Sign() == 0 }

// Average is a mean total.
type Average float64

// String rounds to at most two decimal places: "7", "3.5", "12.24".
func (a Average) String() string {
	s := strconv.FormatFloat(math.Round(float64(a)*100)/100, 'f', -1, 64)
	if s == "-0" {
		return "0"
	}
	return toTrueMinus(s)
}

func newFraction(part, denominator *big.Int) *big.Rat {
	if denominator == nil || denominator.Sign() == 0 {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(part, denominator)
}

// formatDecimal writes units with a point before its last places digits.
func formatDecimal(units int64, places int) string {
	digits := strconv.FormatInt(units, 10)
	if places == 0 {
		return digits
	}
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	return digits[:len(digits)-places] + "." + digits[len(digits)-places:]
}

func toTrueMinus(s string) string { return strings.Replace(s, "-", minus, 1) }
