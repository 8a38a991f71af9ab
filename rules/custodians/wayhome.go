package custodians

// FailedReturnCost is the Coherence lost on a failed return. House value.
const FailedReturnCost = 1

// Extraction is the outcome of trying to leave the site. It never does damage. Ruling: it is a separate roll from the
// return.
type Extraction struct {
	Completes bool
	// Clock is how far the return clock moves on, or back if negative.
	Clock int
}

// ExtractionOf returns the outcome of an extraction roll that has result.
func ExtractionOf(result Result) Extraction {
	switch result {
	case Critical:
		return Extraction{Completes: true, Clock: -1}
	case Failure:
		return Extraction{Completes: true, Clock: +1}
	case Fumble:
		return Extraction{Clock: +1}
	default:
		return Extraction{Completes: true}
	}
}

// ClockStep is a position of the return clock, and what it does to the return.
type ClockStep struct {
	Step       int
	Modifier   int
	Difficulty Difficulty
}

// ReturnClock lists the clock's positions, starting from rest.
func ReturnClock() []ClockStep {
	return []ClockStep{{0, 0, Average}, {1, -10, Average}, {2, -20, Difficult}, {3, -30, Difficult}}
}

// ClockAt returns the ClockStep for step, clamped to the clock's range.
func ClockAt(step int) ClockStep {
	return findFirstOrLast(ReturnClock(), func(c ClockStep) bool { return step <= c.Step })
}

// Arrival is the outcome of a return roll. The agent always arrives somewhere.
type Arrival struct {
	// AsMeant is unset if you arrive somewhere nearby instead.
	AsMeant bool
	// Cost is the Coherence lost.
	Cost     int
	GainsArt bool
}

// ArrivalOf returns the outcome of a Transposition roll that has result, given coherence before the roll. It is the
// only source of Arts. House value: a failure brings one to the Displaced, as it does to the Unmoored.
func ArrivalOf(result Result, coherence int) Arrival {
	switch result {
	case Failure:
		return Arrival{Cost: FailedReturnCost, GainsArt: coherence <= unmooredAt}
	case Fumble:
		return Arrival{Cost: FumbledCrossingCost, GainsArt: true}
	default:
		return Arrival{AsMeant: true}
	}
}
