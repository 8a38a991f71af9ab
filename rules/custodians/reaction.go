package custodians

import (
	"cmp"
	"fmt"
	"strings"
)

// Tenths measures Reaction: 176 is a Reaction of 17.6.
type Tenths int

// TenthsPerPoint is one whole point of Reaction.
const TenthsPerPoint Tenths = 10

// Fixed writes the value to one decimal place, as the sheet does: 18.0.
func (t Tenths) Fixed() string {
	if t < 0 {
		return "−" + (-t).Fixed()
	}
	return fmt.Sprintf("%d.%d", t/TenthsPerPoint, t%TenthsPerPoint)
}

// String writes the value with a decimal only if it needs one: 18 or 17.6.
func (t Tenths) String() string { return strings.TrimSuffix(t.Fixed(), ".0") }

const (
	// ReadinessPerINT multiplies INT to give the least Readiness you can have.
	ReadinessPerINT = 3
	// ReflexDivisor divides DEX to give Reflex, rounding up.
	ReflexDivisor = 3
	// AwarenessDivisor divides Readiness to give Awareness, rounding up.
	AwarenessDivisor = 10
	// ReactionPerLane multiplies your lane to give your base Reaction.
	ReactionPerLane = 3
	// ReactionDie is rolled afresh each round.
	ReactionDie = 6
	// ReactionModifierCap limits the round's modifier, either way.
	ReactionModifierCap = 3
)

// ReadinessSkills lists the skills that can give you your Readiness.
func ReadinessSkills() []Skill { return []Skill{Tradecraft, Insight, Spot, Listen} }

// Readiness is the best of your ratings in the [ReadinessSkills], and at least
// what your INT gives you.
func Readiness(intelligence int, ratings ...int) int {
	best := intelligence * ReadinessPerINT
	for _, rating := range ratings {
		best = max(best, rating)
	}
	return best
}

// Reflex is how fast you move. DEX 11 gives 4.
func Reflex(dex int) int { return divideUp(dex, ReflexDivisor) }

// Awareness is how early you notice. Readiness 58 gives 6.
func Awareness(readiness int) int { return divideUp(readiness, AwarenessDivisor) }

// Lane is the better of your Reflex and your Awareness.
func Lane(reflex, awareness int) int { return max(reflex, awareness) }

// BaseReaction is your Reaction before load. Lane 6 gives 18.
func BaseReaction(lane int) Tenths { return Tenths(lane*ReactionPerLane) * TenthsPerPoint }

// ReactionModifiers lists all that modifies a round's Reaction. House value.
func ReactionModifiers() []Modifier {
	return []Modifier{{"Weapon already aimed", +2}, {"Prone", -1}, {"Surprised", -3}}
}

// ListReactions returns every Reaction from 0 to maxLane's base, in ascending order.
func ListReactions(maxLane int) (reactions []Tenths) {
	for reaction := range BaseReaction(maxLane) + 1 {
		reactions = append(reactions, reaction)
	}
	return reactions
}

// RoundReaction returns the initiative for one round: sheet, plus roll, plus the capped sum of modifiers.
func RoundReaction(sheet Tenths, roll int, modifiers ...int) Tenths {
	modifier := clamp(sumIntegers(modifiers), -ReactionModifierCap, ReactionModifierCap)
	return sheet + Tenths(roll+modifier)*TenthsPerPoint
}

// Turn holds the values that determine the order of actions in a round.
type Turn struct {
	Reaction Tenths
	DEX      int
}

// CompareTurns orders turns for [slices.SortFunc]: the highest Reaction acts
// first, and higher DEX breaks a tie.
func CompareTurns(a, b Turn) int {
	return cmp.Or(cmp.Compare(b.Reaction, a.Reaction), cmp.Compare(b.DEX, a.DEX))
}

// Race counts the outcomes over every pair of Reaction rolls by two characters.
type Race struct {
	LanesAhead                int
	Wins, Ties, Losses, Total int
}

// RaceOdds counts the outcomes for a character who is lanesAhead of another, with equal load and modifiers. One lane
// ahead wins 30 in 36 and ties 3.
func RaceOdds(lanesAhead int) Race {
	race := Race{LanesAhead: lanesAhead}
	var level Tenths
	for yourRoll := range iterateFaces(ReactionDie) {
		for theirRoll := range iterateFaces(ReactionDie) {
			yours, theirs := RoundReaction(BaseReaction(lanesAhead), yourRoll), RoundReaction(level, theirRoll)
			switch {
			case yours > theirs:
				race.Wins++
			case yours == theirs:
				race.Ties++
			default:
				race.Losses++
			}
			race.Total++
		}
	}
	return race
}
