package custodians

import "rulebook/dice"

const (
	// MetresPerFallDie is how far you fall for each die of damage.
	MetresPerFallDie = 3
	// FallDie is the die of falling damage.
	FallDie = 6
	// MaxFallDice is the most dice that a fall does.
	MaxFallDice = 20
	// WorstFall is the height, in meters, past which a fall gets no worse.
	WorstFall = MaxFallDice * MetresPerFallDie
	// AirlessDamage is lost each round without air, once your breath is gone.
	AirlessDamage HitPoints = 1
	// BreathPerCON is the rounds that you hold your breath for each point of
	// CON. House value.
	BreathPerCON = 2
	// UnpreparedDivisor divides that time if you are caught unprepared.
	UnpreparedDivisor = 2
)

// Fall is a height and the damage from falling it. Armor does not apply.
type Fall struct {
	Metres int
	Damage dice.Expr
}

// FallOf returns the damage from falling the given number of meters: 10 m does 3d6.
func FallOf(meters int) Fall {
	if meters < MetresPerFallDie {
		return Fall{Metres: meters}
	}
	return Fall{meters, dice.D(min(meters, WorstFall)/MetresPerFallDie, FallDie)}
}

// Breath is how many rounds you can hold your breath.
type Breath struct{ Prepared, Unprepared int }

// BreathFor is how long someone with this CON lasts without air.
func BreathFor(con int) Breath {
	rounds := con * BreathPerCON
	return Breath{rounds, rounds / UnpreparedDivisor}
}
