package custodians

import (
	"fmt"

	"rulebook/dice"
)

// MaxHeat is the top of a craft's Heat track.
const MaxHeat = 10

// A craft's hull, and the modifiers from marks and Heat. House value.
const (
	// CraftHull is the damage that an ordinary craft can take.
	CraftHull = 20
	// MarkBonus is added to the next shot at a marked target.
	MarkBonus = 20
	// LoudBonus is added to shots at a Loud craft.
	LoudBonus = 10
	// BlindPenalty is added to a Blind craft's Guns and Sensors rolls.
	BlindPenalty = -20
)

// CraftGuns is the damage that a craft's guns do to a hull. House value.
func CraftGuns() dice.Expr { return dice.D(2, 6) }

// CraftRepair is the hull that Damage control mends. House value.
func CraftRepair() dice.Expr { return dice.D(1, 4) }

// Station is a crew position in a craft. Its occupant makes one roll a round.
type Station struct {
	Name  string
	Skill Skill
	Does  string
	Heat  int
	// HitOrMiss is set if Heat applies even on a failed roll.
	HitOrMiss bool
}

// Stations lists a craft's stations.
func Stations() []Station {
	return []Station{
		{Name: "Helm", Skill: Pilot, Does: "changes the band", Heat: +1},
		{Name: "Guns", Skill: EnergyWeapon, Does: "damages a hull", Heat: +2, HitOrMiss: true},
		{Name: "Sensors", Skill: ComputerUse, Does: "marks a target"},
		{Name: "Engines", Skill: Engineering, Does: "sheds Heat", Heat: -3},
		{Name: "Damage control", Skill: Repair, Does: "mends the hull"},
		{Name: "Signals", Skill: Persuade, Does: "talks"},
		{Name: "Medical", Skill: FirstAid, Does: "treats the crew"},
		{Name: "Anchor", Skill: Transposition, Does: "escapes", Heat: +2},
	}
}

// StationNamed finds one of the [Stations].
func StationNamed(name string) (Station, error) {
	return findByName("station", name, Stations(), func(s Station) string { return s.Name })
}

// HeatAfter is the craft's Heat once the station has made its roll.
// House value: only Guns moves it on a failed roll.
func (s Station) HeatAfter(heat int, result Result) int {
	if s.HitOrMiss || result.Succeeded() {
		heat += s.Heat
	}
	return min(clampToZero(heat), MaxHeat)
}

// HeatState is a condition that a craft has while its Heat is at least From.
type HeatState struct {
	Name   string
	From   int
	Effect string
}

// HeatStates lists the states in ascending order of Heat. House value: the effects.
func HeatStates() []HeatState {
	return []HeatState{
		{"Loud", 4, fmt.Sprintf("cannot hide; %s to hit it", formatSigned(LoudBonus))},
		{"Blind", 6, formatSigned(BlindPenalty) + " to Guns and Sensors"},
		{"Slow", 8, "Helm and Anchor are " + string(Difficult)},
	}
}

// HeatStatesAt lists the states that apply at heat.
func HeatStatesAt(heat int) []HeatState {
	var states []HeatState
	for _, state := range HeatStates() {
		if heat >= state.From {
			states = append(states, state)
		}
	}
	return states
}

// CraftBands lists the ranges between craft, nearest first.
func CraftBands() []RangeBand {
	return []RangeBand{
		{Name: "Docked", ToHit: 0},
		{Name: "Knife", ToHit: +20},
		{Name: "Close", ToHit: +10},
		{Name: "Standoff", ToHit: -10},
		{Name: "Distant", ToHit: -30},
		{Name: "Gone", Impossible: true},
	}
}
