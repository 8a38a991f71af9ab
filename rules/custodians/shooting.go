package custodians

// FireMode is how a weapon shoots.
type FireMode string

// The fire modes. A weapon with no mode fires as SingleFire does.
const (
	SlowFire   FireMode = "Slow"
	SingleFire FireMode = "Single"
	FastFire   FireMode = "Fast"
	RapidFire  FireMode = "Rapid"
	BeamFire   FireMode = "Beam"
)

// FireModes lists the fire modes.
func FireModes() []FireMode { return []FireMode{SlowFire, SingleFire, FastFire, RapidFire, BeamFire} }

// ToHit is the mode's modifier to every shot.
func (m FireMode) ToHit() int {
	switch m {
	case SlowFire:
		return +10
	case BeamFire:
		return +5
	default:
		return 0
	}
}

// Note says what the mode allows or demands, if anything.
func (m FireMode) Note() string {
	return map[FireMode]string{
		SlowFire:  "reload after each shot",
		FastFire:  "allows a second shot",
		RapidFire: "allows bursts",
		BeamFire:  "allows sustained fire",
	}[m]
}

const (
	// SecondShotPenalty goes on both shots when you take a second.
	SecondShotPenalty = -20
	// MainHandPenalty goes on your main hand when you use two weapons.
	MainHandPenalty = -20
	// OffHandPenalty goes on your other hand.
	OffHandPenalty = -40
	// TrainedHandsPenalty goes on both hands instead, if you are trained.
	TrainedHandsPenalty = -20
	// SustainedFireStep is gained for each earlier round that a beam has stayed
	// on its target. House value.
	SustainedFireStep = 10
	// SustainedFireCap is the most that sustained fire adds. House value.
	SustainedFireCap = 30
	// ExtremeRangeMultiplier multiplies long range to give extreme range.
	ExtremeRangeMultiplier = 2
)

// SustainedFire returns the bonus for a beam that has been on its target for roundsHeld.
func SustainedFire(roundsHeld int) int { return min(roundsHeld*SustainedFireStep, SustainedFireCap) }

// Burst is several rounds fired with one roll. All are spent, hit or miss.
type Burst struct {
	Name                             string
	Rounds, ToHit                    int
	OnSuccess, OnSpecial, OnCritical int
}

// Bursts lists the bursts, shortest first.
func Bursts() []Burst {
	return []Burst{
		{"Short", 3, -10, 1, 2, 3},
		{"Long", 6, -20, 2, 4, 5},
		{"Full", 10, -30, 3, 5, 7},
	}
}

// Hits is how many of the burst's rounds hit. A failure or fumble hits nothing.
func (b Burst) Hits(result Result) int {
	return map[Result]int{Success: b.OnSuccess, Special: b.OnSpecial, Critical: b.OnCritical}[result]
}

// RangeBand is a range of distances with one modifier to hit.
type RangeBand struct {
	Name  string
	ToHit int
	// Impossible is set when no shot can be taken.
	Impossible bool
}

// RangeBands lists the bands of a personal weapon, nearest first.
func RangeBands() []RangeBand {
	return []RangeBand{
		{Name: "Short", ToHit: 0},
		{Name: "Medium", ToHit: -10},
		{Name: "Long", ToHit: -30},
		{Name: "Extreme", ToHit: -50},
		{Name: "Beyond", Impossible: true},
	}
}

// Ranges says where each of a weapon's bands ends, in meters.
type Ranges struct{ Short, Medium, Long int }

// Extreme is the farthest that the weapon reaches.
func (r Ranges) Extreme() int { return r.Long * ExtremeRangeMultiplier }

// Band returns the range band of a target at the given distance in meters.
func (r Ranges) Band(meters int) RangeBand {
	var passed int
	for _, end := range []int{r.Short, r.Medium, r.Long, r.Extreme()} {
		if meters > end {
			passed++
		}
	}
	return RangeBands()[passed]
}
