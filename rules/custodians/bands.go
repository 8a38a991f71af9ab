package custodians

// Result is how well a roll went.
type Result string

// The results.
const (
	Critical Result = "critical"
	Special  Result = "special"
	Success  Result = "success"
	Failure  Result = "failure"
	Fumble   Result = "fumble"
)

// Results lists the results, best first.
func Results() []Result { return []Result{Critical, Special, Success, Failure, Fumble} }

// Succeeded reports whether the result is a success or better.
func (r Result) Succeeded() bool { return r == Critical || r == Special || r == Success }

const (
	// PercentileDie is the die of every skill roll. Its top face reads 00.
	PercentileDie = 100
	// CriticalDivisor divides the chance to give the criticals, rounding up.
	CriticalDivisor = 20
	// SpecialDivisor divides the chance to give the specials, rounding up.
	SpecialDivisor = 5
	// FumbleDivisor divides the gap between the chance and FumbleOrigin to give
	// the number of fumbles, rounding up.
	FumbleDivisor = 20
	// FumbleOrigin is where fumbles count down from: just past the top face.
	FumbleOrigin = PercentileDie + 1
	// HighestSuccess is the highest roll that can succeed, at any chance.
	HighestSuccess = 95
)

// Bands says where each result lies on the percentile die, for one chance.
type Bands struct {
	Chance int
	// Critical, Special and Success are the highest rolls that do at least
	// that well.
	Critical, Special, Success int
	// Fumble is the lowest roll that fumbles.
	Fumble int
}

// BandsFor computes the bands for chance, after clamping it to [MinChance] and [MaxChance]. Chance 60 is critical to
// 03, special to 12 and a success to 60, and fumbles from 98.
func BandsFor(chance int) Bands {
	chance = clamp(chance, MinChance, MaxChance)
	return Bands{
		Chance:   chance,
		Critical: divideUp(chance, CriticalDivisor),
		Special:  divideUp(chance, SpecialDivisor),
		Success:  min(chance, HighestSuccess),
		Fumble:   FumbleOrigin - divideUp(FumbleOrigin-chance, FumbleDivisor),
	}
}

// Result classifies roll, which is from 1 to 100.
func (b Bands) Result(roll int) Result {
	switch {
	case roll >= b.Fumble:
		return Fumble
	case roll <= b.Critical:
		return Critical
	case roll <= b.Special:
		return Special
	case roll <= b.Success:
		return Success
	default:
		return Failure
	}
}

// Rolls is the rolls that give exactly this result. At a very low chance some
// results have none, and the span's length is zero.
func (b Bands) Rolls(result Result) Span {
	rolls := Span{Low: PercentileDie}
	for roll := range iterateFaces(PercentileDie) {
		if b.Result(roll) == result {
			rolls = Span{min(rolls.Low, roll), roll}
		}
	}
	return rolls
}

// ChanceBrackets groups consecutive chances that share their critical, special and fumble thresholds, as the rows of a
// lookup table.
func ChanceBrackets() []Span {
	var brackets []Span
	var bracket Span
	for chance := MinChance; chance <= MaxChance; chance++ {
		current, next := BandsFor(chance), BandsFor(chance+1)
		if chance == MaxChance || current.Critical != next.Critical || current.Special != next.Special ||
			current.Fumble != next.Fumble {
			bracket = bracket.nextSpanTo(chance)
			brackets = append(brackets, bracket)
		}
	}
	return brackets
}
