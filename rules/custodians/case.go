package custodians

import "rulebook/dice"

// Track is a counter that changes during a case.
type Track string

// The tracks.
const (
	PanicTrack     Track = "Panic"
	CoherenceTrack Track = "Coherence"
	ClockTrack     Track = "the return clock"
)

// Tracks lists the tracks. Ruling: these are the three.
func Tracks() []Track { return []Track{PanicTrack, CoherenceTrack, ClockTrack} }

// Phase is a stage of a case, decided by one key roll.
type Phase struct {
	Name string
	// Difficulty is that of the key roll.
	Difficulty Difficulty
	// Cost is the change to Track if the key roll fails.
	Cost  int
	Track Track
	// Encounter is the percentage chance of a forced encounter.
	Encounter int
}

// Phases lists the phases of a case in order. House value: all but the names.
func Phases() []Phase {
	return []Phase{
		{"Briefing", Easy, +1, ClockTrack, 5},
		{"Approach", Average, +1, PanicTrack, 15},
		{"Investigation", Average, +1, ClockTrack, 30},
		{"Confrontation", Difficult, -1, CoherenceTrack, 60},
		{"Extraction", Average, +1, PanicTrack, 25},
	}
}

// PhaseNamed finds one of the [Phases].
func PhaseNamed(name string) (Phase, error) {
	return findByName("phase", name, Phases(), func(p Phase) string { return p.Name })
}

// Improves reports whether a ticked skill improves after a case, which it does if roll exceeds rating.
func Improves(rating, roll int) bool { return roll > rating }

// Improvement is what a skill gains when it improves.
func Improvement() dice.Expr { return dice.D(1, 6) }
