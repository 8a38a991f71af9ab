package custodians

const (
	// MaxCoherence is the maximum and starting Coherence.
	MaxCoherence = 10
	// CoherencePerRecovery is regained by each of the CoherenceRecoveries.
	CoherencePerRecovery = 1
	// FumbledCrossingCost is the Coherence lost by fumbling a crossing.
	// Ruling: a fumbled return pays it once, not twice.
	FumbledCrossingCost = 1

	unmooredAt = 2
)

// CoherenceBand is a range of Coherence, with its penalties.
type CoherenceBand struct {
	Name      string
	Coherence Span
	// AllRolls is added to every roll, and Communication to those rolls as well.
	AllRolls, Communication int
	// OwnReturn is added when you aim your own return.
	OwnReturn int
	// Permanent means that there is no recovery.
	Permanent bool
}

// CoherenceBands lists the bands, highest Coherence first.
func CoherenceBands() []CoherenceBand {
	displaced := Span{}
	unmoored := displaced.nextSpanTo(unmooredAt)
	adrift := unmoored.nextSpanTo(4)
	loose := adrift.nextSpanTo(7)
	return []CoherenceBand{
		{Name: "Anchored", Coherence: loose.nextSpanTo(MaxCoherence)},
		{Name: "Loose", Coherence: loose, Communication: -5},
		{Name: "Adrift", Coherence: adrift, AllRolls: -5, Communication: -10},
		{Name: "Unmoored", Coherence: unmoored, AllRolls: -10, Communication: -20, OwnReturn: -30},
		{Name: "Displaced", Coherence: displaced, AllRolls: -20, Communication: -30, Permanent: true},
	}
}

// CoherenceBandAt returns the band that contains coherence.
func CoherenceBandAt(coherence int) CoherenceBand {
	return findFirstOrLast(CoherenceBands(), func(b CoherenceBand) bool { return coherence >= b.Coherence.Low })
}

// CoherenceBandNamed finds one of the [CoherenceBands].
func CoherenceBandNamed(name string) (CoherenceBand, error) {
	return findByName("Coherence band", name, CoherenceBands(), func(b CoherenceBand) string { return b.Name })
}

// Penalty is what the band adds to a skill of the given category.
// Ruling: a communication roll takes both columns.
func (b CoherenceBand) Penalty(category Category) int {
	if category == Communication {
		return b.AllRolls + b.Communication
	}
	return b.AllRolls
}

// LossToLeaveBand returns the loss that takes coherence below its current band. From 10 it is 3.
func LossToLeaveBand(coherence int) int {
	return Span{CoherenceBandAt(coherence).Coherence.Low, coherence}.Len()
}

// CoherenceCost is an event and the Coherence lost each time it occurs.
type CoherenceCost struct {
	Cause string
	Cost  int
}

// CoherenceCosts lists what costs Coherence, cheapest first.
func CoherenceCosts() []CoherenceCost {
	return []CoherenceCost{
		{"Fumbling a crossing", FumbledCrossingCost},
		{"Witnessing a paradox", 1},
		{"Using crossing tech", 1},
		{"Breaking local law", 1},
		{"Overstaying", 1},
		{"Meeting yourself", 2},
		{"Killing a duplicate", 3},
	}
}

// CoherenceCostOf is the cost of one of the [CoherenceCosts].
func CoherenceCostOf(cause string) (int, error) {
	found, err := findByName("Coherence cost", cause, CoherenceCosts(), func(c CoherenceCost) string { return c.Cause })
	return found.Cost, err
}

// LoseCoherence returns coherence less cost, and at least 0.
func LoseCoherence(coherence, cost int) int { return clampToZero(coherence - cost) }

// CoherenceRecoveries lists what restores Coherence. All happen only at home.
func CoherenceRecoveries() []string {
	return []string{"a debrief", "a week’s downtime", "time with an anchor"}
}

// RecoverCoherence returns coherence after one of the [CoherenceRecoveries]. It is unchanged in a Permanent band.
func RecoverCoherence(coherence int) int {
	if CoherenceBandAt(coherence).Permanent {
		return coherence
	}
	return min(coherence+CoherencePerRecovery, MaxCoherence)
}
