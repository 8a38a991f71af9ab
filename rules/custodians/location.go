package custodians

import "fmt"

const (
	// LocationDie is rolled to see where a blow lands.
	LocationDie = 20
	// DestroyedMultiplier multiplies a location's capacity to give the damage
	// that destroys it.
	DestroyedMultiplier = 2

	percent = 100
)

// Part is a kind of hit location. Locations of one kind have the same capacity and effects.
type Part string

// The parts of the body.
const (
	Leg     Part = "leg"
	Abdomen Part = "abdomen"
	Chest   Part = "chest"
	Arm     Part = "arm"
	Head    Part = "head"
)

// Parts lists the parts of the body, from the ground up.
func Parts() []Part { return []Part{Leg, Abdomen, Chest, Arm, Head} }

// Share is the part's share of your hit points, as a percentage.
func (p Part) Share() int {
	return map[Part]int{Leg: 42, Abdomen: 42, Chest: 50, Arm: 35, Head: 40}[p]
}

// Capacity is the damage that disables the part: its share of your maximum
// hit points, rounded up.
func (p Part) Capacity(maximum HitPoints) HitPoints {
	return divideUp(maximum*HitPoints(p.Share()), percent)
}

// DestroyedAt is the damage that destroys the part.
func (p Part) DestroyedAt(maximum HitPoints) HitPoints {
	return p.Capacity(maximum) * DestroyedMultiplier
}

// PartState is the degree of damage to a location.
type PartState string

// The states of a location.
const (
	Working   PartState = "working"
	Disabled  PartState = "disabled"
	Destroyed PartState = "destroyed"
)

// State returns the state of a location that has taken damage in total, for a character with maximum hit points.
func (p Part) State(maximum, damage HitPoints) PartState {
	switch {
	case damage >= p.DestroyedAt(maximum):
		return Destroyed
	case damage >= p.Capacity(maximum):
		return Disabled
	default:
		return Working
	}
}

// Effect returns the effect of the part being in state. House value: what happens to the head, chest and abdomen.
func (p Part) Effect(state PartState) Effect {
	switch {
	case state == Working:
		return Effect{}
	case p == Leg:
		return Effect{Penalties: newPenalties(-30, Physical), HalvesMOV: true}
	case p == Arm:
		return Effect{Penalties: newPenalties(-30, Manipulation, Melee, Ranged)}
	case state == Destroyed:
		return Effect{Dying: true}
	case p == Head:
		return Effect{Unconscious: true}
	default:
		return Effect{Down: true}
	}
}

// Location is a row of the hit location table.
type Location struct {
	Name string
	Part Part
	// Melee and Ranged are the rolls of the LocationDie that land here.
	Melee, Ranged Span
}

// Locations lists the hit locations in the order of the die.
func Locations() []Location {
	var locations []Location
	var melee, ranged Span
	add := func(name string, part Part, meleeTo, rangedTo int) {
		melee, ranged = melee.nextSpanTo(meleeTo), ranged.nextSpanTo(rangedTo)
		locations = append(locations, Location{name, part, melee, ranged})
	}
	add("Right leg", Leg, 4, 3)
	add("Left leg", Leg, 8, 6)
	add("Abdomen", Abdomen, 11, 10)
	add("Chest", Chest, 12, 15)
	add("Right arm", Arm, 15, 17)
	add("Left arm", Arm, 18, 19)
	add("Head", Head, LocationDie, LocationDie)
	return locations
}

// MeleeLocation is where a melee blow lands on this roll.
func MeleeLocation(roll int) (Location, error) {
	return findLocation(roll, func(l Location) Span { return l.Melee })
}

// RangedLocation is where a shot or a throw lands on this roll.
func RangedLocation(roll int) (Location, error) {
	return findLocation(roll, func(l Location) Span { return l.Ranged })
}

func findLocation(roll int, column func(Location) Span) (Location, error) {
	for _, location := range Locations() {
		if column(location).Contains(roll) {
			return location, nil
		}
	}
	return Location{}, fmt.Errorf("the location die is a d%d and cannot show %d", LocationDie, roll)
}
