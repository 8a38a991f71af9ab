package custodians

import "testing"

func TestPanic(t *testing.T) {
	assertPrints(t, PanicLevels(),
		"[{0 Steady 0 false} {1 Rattled 0 false} {2 Shaken -5 false} {3 Losing it -10 false} {4 Overwhelmed -20 "+
			"false} {5 Broken -20 true}]")
	assertPrints(t, mapValues(func(level int) int { return PanicAt(level).Level }, -2, 3, 9), "[0 3 5]")
	assertPrints(t, MaxPanic(), "5")
	assertPrints(t, mapValues(TalkDown, Results()...), "[-2 -2 -1 0 1]")
}

func TestCoherence(t *testing.T) {
	assertPrints(t, CoherenceBands(),
		"[{Anchored {8 10} 0 0 0 false} {Loose {5 7} 0 -5 0 false} {Adrift {3 4} -5 -10 0 false} "+
			"{Unmoored {1 2} -10 -20 -30 false} {Displaced {0 0} -20 -30 0 true}]")
	for coherence := range 11 {
		assertPrints(t, CoherenceBandAt(coherence).Coherence.Contains(coherence), "true")
	}
	assertPrints(t, mapValues(CoherenceBandAt(3).Penalty, Communication, Mental), "[-15 -5]")
	assertPrints(t, mapValues(func(c CoherenceCost) int { return c.Cost }, CoherenceCosts()...), "[1 1 1 1 1 2 3]")
	assertPrints(t, LoseCoherence(2, 3), "0")
	assertPrints(t, mapValues(RecoverCoherence, 0, 1, 10), "[0 2 10]")
}

func TestTheWayHome(t *testing.T) {
	assertPrints(t, mapValues(ExtractionOf, Results()...), "[{true -1} {true 0} {true 0} {true 1} {false 1}]")
	assertPrints(t, mapValues(ClockAt, -1, 1, 2, 3, 4),
		"[{0 0 Average} {1 -10 Average} {2 -20 Difficult} {3 -30 Difficult} {3 -30 Difficult}]")
	assertPrints(t, mapValues(func(r Result) Arrival { return ArrivalOf(r, 3) }, Results()...),
		"[{true 0 false} {true 0 false} {true 0 false} {false 1 false} {false 1 true}]")
	assertPrints(t, []Arrival{ArrivalOf(Failure, 2), ArrivalOf(Failure, 0)}, "[{false 1 true} {false 1 true}]")
}

func TestArts(t *testing.T) {
	for expected, pool := range map[string]Span{
		"[[Thread 1 2] [Echo 1 2]]": {5, 10}, "[[Hollow 1 2] [Witness 1 2]]": {3, 4},
		"[[Unmake 2 3] [Ledger 2 3]]": {0, 2},
	} {
		for coherence := pool.Low; coherence <= pool.High; coherence++ {
			assertPrints(t, mapValues(func(a Art) []any {
				return []any{a.Name, a.Cost, a.Pushed}
			}, ArtPool(coherence)...), expected)
		}
	}
}

func TestCases(t *testing.T) {
	assertPrints(t, mapValues(func(p Phase) string {
		return p.Name
	}, Phases()...), "[Briefing Approach Investigation Confrontation Extraction]")
	assertPrints(t, []any{Improves(58, 58), Improves(58, 59), Improvement()}, "[false true 1d6]")
}
