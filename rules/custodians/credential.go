package custodians

import (
	"fmt"
	"slices"
)

// Tier is the scope of a credential, or the scope that a request needs.
type Tier string

// The tiers. House value: every name but routine.
const (
	NoScope        Tier = "none"
	Routine        Tier = "routine"
	Privileged     Tier = "privileged"
	Administrative Tier = "administrative"
)

// Tiers lists the tiers, narrowest first.
func Tiers() []Tier { return []Tier{NoScope, Routine, Privileged, Administrative} }

// Widened is the next tier up. The widest stays as it is.
func (t Tier) Widened() Tier {
	tiers := Tiers()
	return findFirstOrLast(tiers, func(wider Tier) bool { return slices.Index(tiers, wider) > slices.Index(tiers, t) })
}

// Access is the requirement for a request to be granted.
type Access string

// The kinds of access.
const (
	InScope    Access = "no roll"
	Stretch    Access = "stretch"
	OutOfScope Access = "impossible"
)

const (
	// RequestCost is the Trust spent on a request that needs no roll.
	RequestCost = 1
	// StretchTiers is how far above its tier a credential can be stretched.
	StretchTiers = 1
	// StretchSkill is rolled for a stretch. House value.
	StretchSkill = Tradecraft
	// RedFlagPenalty is added to a stretch for each of the owner's habits that
	// you break. House value.
	RedFlagPenalty = -10
	// FlaggedTrust is the Trust at which a credential is flagged.
	FlaggedTrust = 0
)

// AccessFor returns the requirement for making request with credential.
func AccessFor(credential, request Tier) (Access, error) {
	tiers := Tiers()
	for _, tier := range []Tier{credential, request} {
		if !slices.Contains(tiers, tier) {
			return "", fmt.Errorf("there is no tier called %q: choose %s", tier, formatSeries("or", tiers))
		}
	}
	held, needed := slices.Index(tiers, credential), slices.Index(tiers, request)
	switch {
	case needed <= held:
		return InScope, nil
	case needed <= held+StretchTiers:
		return Stretch, nil
	default:
		return OutOfScope, nil
	}
}

// StretchOutcome is the effect of a stretch roll.
type StretchOutcome struct {
	Works bool
	// Trust is the change to the credential's Trust.
	Trust int
	// Burned is set if the credential is permanently lost, and its owner is questioned.
	Burned bool
}

// StretchOutcomeOf returns the outcome for result.
func StretchOutcomeOf(result Result) StretchOutcome {
	switch result {
	case Critical:
		return StretchOutcome{Works: true, Trust: +1}
	case Special:
		return StretchOutcome{Works: true}
	case Success:
		return StretchOutcome{Works: true, Trust: -1}
	case Fumble:
		return StretchOutcome{Burned: true}
	default:
		return StretchOutcome{Trust: -1}
	}
}

// RedFlagModifier returns the modifier to a stretch, where broken is the number of red flags raised.
func RedFlagModifier(broken int) int { return broken * RedFlagPenalty }

// IsFlagged reports whether a credential needs a scene spent on restoring it.
func IsFlagged(trust int) bool { return trust <= FlaggedTrust }

// WideningCosts lists the Coherence spent each time that one credential is
// widened by a tier. House value.
func WideningCosts() []int { return []int{1, 2, 3} }

// MergeStage is how far your file has merged with that of a credential's owner.
type MergeStage struct {
	Stage int
	Sign  string
}

// MergeStages lists the stages. Ruling: a flagged credential may be forced, and each such use permanently adds a stage.
func MergeStages() []MergeStage {
	var stages []MergeStage
	for stage, sign := range []string{
		"Your file is untouched",
		"You start to get the owner’s post",
		"Their years count towards your pension",
		"Colleagues recall you from their meetings",
		"There is one file left, and you are the duplicate",
	} {
		stages = append(stages, MergeStage{stage, sign})
	}
	return stages
}
