package custodians

const (
	// PanicPerShock is gained on a failed POW roll against a shock. House value.
	PanicPerShock = 1
	// PanicFadeMinutes is the time in safety that removes one level. House value.
	PanicFadeMinutes = 5
)

// PanicLevel is a step of the Panic track.
type PanicLevel struct {
	Level int
	Name  string
	// Penalty is added to all your rolls.
	Penalty int
	Breaks  bool
}

// PanicLevels lists the Panic track, calmest first.
func PanicLevels() []PanicLevel {
	steps := []Modifier{
		{"Steady", 0}, {"Rattled", 0}, {"Shaken", -5}, {"Losing it", -10}, {"Overwhelmed", -20}, {"Broken", -20},
	}
	var levels []PanicLevel
	for level, step := range steps {
		levels = append(levels, PanicLevel{level, step.Name, step.Amount, step == steps[len(steps)-1]})
	}
	return levels
}

// MaxPanic is the Panic at which you break.
func MaxPanic() int {
	return findFirstOrLast(PanicLevels(), func(p PanicLevel) bool { return p.Breaks }).Level
}

// PanicAt returns the PanicLevel for level, clamped to the track.
func PanicAt(level int) PanicLevel {
	return findFirstOrLast(PanicLevels(), func(p PanicLevel) bool { return level <= p.Level })
}

// TalkDown returns the change in Panic from an attempt to calm someone that has result.
func TalkDown(result Result) int {
	switch result {
	case Critical, Special:
		return -2
	case Success:
		return -1
	case Fumble:
		return +1
	default:
		return 0
	}
}
