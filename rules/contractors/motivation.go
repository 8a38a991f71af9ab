package contractors

import (
	"errors"
	"fmt"
)

// Motivation is the resource that pays for Pushes. It is added to every Target.
type Motivation int

const (
	// RestedMotivation is what you start with, and what rest returns you to.
	RestedMotivation Motivation = 50
	// MaxMotivation is as high as Crystal Shards and abilities can take you.
	MaxMotivation Motivation = 99
)

// Raise returns m plus gain, and at most MaxMotivation.
func (m Motivation) Raise(gain int) Motivation { return min(m+Motivation(gain), MaxMotivation) }

// Spend returns m less cost. It fails if cost is negative or exceeds m.
func (m Motivation) Spend(cost int) (Motivation, error) {
	if cost < 0 || Motivation(cost) > m {
		return m, fmt.Errorf("cannot spend %d out of %d Motivation", cost, m)
	}
	return m - Motivation(cost), nil
}

// Drain lists the values from RestedMotivation down to 0, in decrements of step.
func Drain(step int) ([]Motivation, error) {
	if step < 1 {
		return nil, fmt.Errorf("a step of %d drains nothing", step)
	}
	var levels []Motivation
	for m := RestedMotivation; m > 0; m -= Motivation(step) {
		levels = append(levels, m)
	}
	return append(levels, 0), nil
}

// Shortfall is how far a failed roll was over your Target, and so what a Push
// costs. A roll of 68 against 62 is 6 short.
func (a Attempt) Shortfall() int {
	if a.Succeeded() {
		return 0
	}
	return a.Rolled - a.Target()
}

// Push turns a failure into a success, and returns the remaining Motivation. The error says why a Push is not allowed.
func (a Attempt) Push() (Motivation, error) {
	switch {
	case a.Succeeded():
		return a.Motivation, errors.New("a success needs no Push")
	case a.Unlearned:
		return a.Motivation, errors.New("an unlearned skill cannot be Pushed")
	case a.Result() == CriticalFailure:
		return a.Motivation, errors.New("a Critical Failure cannot be Pushed")
	}
	return a.Motivation.Spend(a.Shortfall())
}

// CanPush reports whether Push would succeed.
func (a Attempt) CanPush() bool {
	_, err := a.Push()
	return err == nil
}

// ChanceWithPush is the percentage of rolls that succeed if you Push whenever you can.
func (c Check) ChanceWithPush() int {
	return c.countMatchingRolls(func(a Attempt) bool { return a.Succeeded() || a.CanPush() })
}
