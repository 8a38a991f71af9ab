package custodians

const (
	// DefenceStep is added to a defense for each one already made this round. Ruling: the first penalty is on the
	// second.
	DefenceStep = -30
	// DodgePerDEX multiplies DEX to give the base of Dodge.
	DodgePerDEX = 2
)

// Defence is one of the dodges or parries that you make in a round.
type Defence struct{ Number, Modifier int }

// NthDefence returns the modifier to the nth defense of a round, counting from 1: 0, then −30, then −60, and so on.
func NthDefence(n int) Defence { return Defence{n, clampToZero(n-1) * DefenceStep} }

// Rank returns the result's rank in a contest. Higher is better.
func (r Result) Rank() int {
	switch r {
	case Critical:
		return 3
	case Special:
		return 2
	case Success:
		return 1
	default:
		return 0
	}
}

// Defend returns the result at which attack lands, or [Failure] if defense stops it. Ruling: it lands at its own rank
// less that of defense, and that reduced result decides armor.
func Defend(attack, defense Result) Result {
	for _, landed := range Results() {
		if landed.Rank() == attack.Rank()-defense.Rank() {
			return landed
		}
	}
	return Failure
}
