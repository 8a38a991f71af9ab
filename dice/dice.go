// Package dice reads dice notation and counts its exact odds.
//
// An expression adds and subtracts whole numbers and these terms:
//
//	2d6, d20, d%      dice, summed; d% is d100
//	4dF               Fudge dice, each −1, 0 or +1
//	d66, d666         six-sided dice read as digits
//	4d6kh3, 2d20kl1   keep the highest or lowest; dh and dl drop them
//	6d10>=8           count the dice that pass; also >, <=, < and =
//	6d10>=6f1         and take one away for each that fails
//	d6!, 5d10>=8!     explode: the highest face counts, and adds another die
//	2d6r1, 2d6rr<3    reroll once, or for as long as the face comes up
//	d{1,1,2}          a die with faces of its own
//	max(d8!, d6!)     the best of several rolls; min is the worst
//	2d6×10            multiply a term, or a sum in parentheses
//
// Foundry VTT's notation is accepted too: 1d6x, 5d10cs>=8df=1, {1d6,1d8}kh, 1d6min2 and 1d8[fire].
package dice

import (
	"slices"
	"strconv"
	"strings"
)

const minus = "−"

// Expr is a sum of dice and a constant. It is immutable. The zero Expr rolls
// no dice and totals 0.
type Expr struct {
	terms    []Term
	constant int
}

// D returns the sum of count dice with the given number of sides: D(2, 6) is 2d6. A negative count subtracts them. As
// in notation, 66 sides means d66. [Expr.Odds] reports invalid dice.
func D(count, sides int) Expr {
	if count == 0 {
		return Expr{}
	}
	term := Term{Count: abs(count), Sides: sides, Factor: count / abs(count)}
	return Expr{terms: []Term{term}}
}

// Plus returns e with n added.
func (e Expr) Plus(n int) Expr { return Expr{e.terms, e.constant + n} }

// Add returns the sum of e and other.
func (e Expr) Add(other Expr) Expr {
	return Expr{slices.Concat(e.terms, other.terms), e.constant + other.constant}
}

// Negate returns e with every sign changed.
func (e Expr) Negate() Expr { return e.multiplyBy(-1) }

func (e Expr) multiplyBy(n int) Expr {
	terms := e.Terms()
	for i := range terms {
		terms[i].Factor *= n
	}
	return Expr{terms, e.constant * n}
}

// Terms returns the dice of e, for a program that rolls them.
func (e Expr) Terms() []Term { return slices.Clone(e.terms) }

// Constant is what e adds to its dice.
func (e Expr) Constant() int { return e.constant }

// IsZero reports whether e rolls no dice and adds nothing.
func (e Expr) IsZero() bool { return len(e.terms) == 0 && e.constant == 0 }

// Min is the lowest total that e can roll, or −[Endless].
func (e Expr) Min() int {
	total := e.constant
	for _, t := range e.terms {
		low, high := t.computeBounds()
		if t.Factor < 0 && high == Endless || t.Factor > 0 && low == -Endless {
			return -Endless
		}
		if t.Factor < 0 {
			low = high
		}
		total += low * t.Factor
	}
	return total
}

// Max is the highest total that e can roll, or [Endless].
func (e Expr) Max() int { return -e.Negate().Min() }

// String gives e in notation that [Parse] reads, with a true minus and the
// constant last: "3d6−1d4+2".
func (e Expr) String() string {
	var b strings.Builder
	sign := func(n int) {
		if n < 0 {
			b.WriteString(minus)
		} else if b.Len() > 0 {
			b.WriteByte('+')
		}
	}
	for _, t := range e.terms {
		sign(t.Factor)
		b.WriteString(t.formatNotation())
	}
	if e.constant != 0 || len(e.terms) == 0 {
		sign(e.constant)
		b.WriteString(strconv.Itoa(abs(e.constant)))
	}
	return b.String()
}

// MarshalText gives the notation of e.
func (e Expr) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads notation as [Parse] does.
func (e *Expr) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err == nil {
		*e = parsed
	}
	return err
}

func abs(n int) int { return max(n, -n) }
