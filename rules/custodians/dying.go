package custodians

import "rulebook/dice"

// Condition is a character's state, as determined by remaining hit points.
type Condition string

// The conditions.
const (
	Up    Condition = "up"
	Down  Condition = "down"
	Dying Condition = "dying"
)

const (
	// DownAt is the most hit points at which you are down: conscious, but out of the fight.
	DownAt HitPoints = 2
	// DyingAt is the hit points at which you are dying.
	DyingAt HitPoints = 0
	// CountPerRound is added to the count for each round spent dying. House value.
	CountPerRound = 1
	// CountPerSetback is added for new damage, or for fumbled treatment.
	CountPerSetback = 1
	// MinDeathCount is the lowest count at which anybody dies. House value.
	MinDeathCount = 3
)

// Condition returns the state of a character with hp remaining.
func (hp HitPoints) Condition() Condition {
	switch {
	case hp <= DyingAt:
		return Dying
	case hp <= DownAt:
		return Down
	default:
		return Up
	}
}

// DeathCount is the count at which someone with this maximum dies: their Major
// Wound threshold, or [MinDeathCount] if that is more.
func (hp HitPoints) DeathCount() int { return max(int(hp.MajorWoundThreshold()), MinDeathCount) }

// StabilisingSkills lists the skills that stop the count. House value.
func StabilisingSkills() []Skill { return []Skill{FirstAid, Medicine} }

// FirstAidHealing is the hit points that First Aid restores. House value.
func FirstAidHealing() dice.Expr { return dice.D(1, 3) }

// Decline is the state of a dying character. It starts at its zero value, and healing above [DyingAt] resets it.
type Decline struct {
	Count  int
	Stable bool
}

// AfterRound adds [CountPerRound] to the count, unless d is Stable.
func (d Decline) AfterRound() Decline {
	if !d.Stable {
		d.Count += CountPerRound
	}
	return d
}

// AfterDamage clears Stable and adds [CountPerSetback] to the count.
func (d Decline) AfterDamage() Decline { return Decline{Count: d.Count + CountPerSetback} }

// AfterTreatment sets Stable if result is any success, and adds [CountPerSetback] to the count on a fumble.
func (d Decline) AfterTreatment(result Result) Decline {
	d.Stable = d.Stable || result.Succeeded()
	if result == Fumble {
		d.Count += CountPerSetback
	}
	return d
}

// IsFatal reports whether the count has killed someone with this maximum.
func (d Decline) IsFatal(maximum HitPoints) bool { return d.Count >= maximum.DeathCount() }

// DeathRecord is what the record says of an agent who dies in this band.
// House value.
func (b CoherenceBand) DeathRecord() string {
	return map[string]string{
		"Anchored":  "Died in service. There is a funeral, and the pension is paid.",
		"Loose":     "Died in service, on either of two dates.",
		"Adrift":    "Missing. The file stays open and the desk is dusted.",
		"Unmoored":  "Transferred. Nobody can find the form that says where.",
		"Displaced": "No such officer. The post has always been vacant.",
	}[b.Name]
}
