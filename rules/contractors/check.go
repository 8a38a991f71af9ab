// Package contractors holds the rules of Contractors, a percentile game in
// which effort is a resource. A house value stands in for one that the
// designer's notes do not give; [HouseValues] lists them.
package contractors

import "fmt"

const (
	// Die is what you roll for a check. Read 00 as 100.
	Die = 100
	// MaxTarget caps every Target, so the highest roll always fails.
	MaxTarget = 99
	// CriticalSuccessRoll succeeds whatever your Target. House value.
	CriticalSuccessRoll = 1
	// CriticalFailureRoll fails, and cannot be Pushed. House value.
	CriticalFailureRoll = 100
)

// Check holds the inputs that determine a roll's Target.
type Check struct {
	Stat       int
	Motivation Motivation
	// Unlearned is set for a skill that you have not learned. It gives you
	// disadvantage, and you cannot Push.
	Unlearned               bool
	Advantage, Disadvantage bool
}

// NewCheck returns a check on a learned skill, with neither advantage nor disadvantage.
func NewCheck(stat int, motivation Motivation) Check {
	return Check{Stat: stat, Motivation: motivation}
}

// WithoutSkill is the same check by someone who has not learned the skill.
func (c Check) WithoutSkill() Check {
	c.Unlearned = true
	return c
}

// Target returns the highest roll that succeeds: Stat plus Motivation, plus Edge. MaxTarget applies both before and
// after Edge. Dexterity 12 and Motivation 50 give 62.
func (c Check) Target() int {
	return min(min(c.Stat+int(c.Motivation), MaxTarget)+c.Edge(), MaxTarget)
}

// Result is the outcome of a check.
type Result string

// The results, from best to worst.
const (
	CriticalSuccess Result = "Critical Success"
	Success         Result = "Success"
	Failure         Result = "Failure"
	CriticalFailure Result = "Critical Failure"
)

// Attempt is a check with the number rolled.
type Attempt struct {
	Check
	Rolled int
}

// Roll makes the check with the number that the dice show.
func (c Check) Roll(rolled int) (Attempt, error) {
	if rolled < 1 || rolled > Die {
		return Attempt{}, fmt.Errorf("%d is not on a d%d", rolled, Die)
	}
	return Attempt{c, rolled}, nil
}

// Result is a success if you rolled at or under your Target.
func (a Attempt) Result() Result {
	switch {
	case a.Rolled == CriticalSuccessRoll:
		return CriticalSuccess
	case a.Rolled == CriticalFailureRoll:
		return CriticalFailure
	case a.Rolled <= a.Target():
		return Success
	}
	return Failure
}

// Succeeded reports whether the roll succeeded by itself, with no Push.
func (a Attempt) Succeeded() bool {
	return a.Result() == Success || a.Result() == CriticalSuccess
}

// Chance is the percentage of rolls that succeed with no Push.
func (c Check) Chance() int { return c.countMatchingRolls(Attempt.Succeeded) }

// countMatchingRolls returns the number of percentile rolls for which matches is true, which is also a percentage.
func (c Check) countMatchingRolls(matches func(Attempt) bool) (rolls int) {
	for below := range Die {
		if matches(Attempt{c, below + 1}) {
			rolls++
		}
	}
	return rolls
}
