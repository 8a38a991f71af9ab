package custodians

// Difficulty scales a rating before anything is added to it.
type Difficulty string

// The difficulties.
const (
	Easy      Difficulty = "Easy"
	Average   Difficulty = "Average"
	Difficult Difficulty = "Difficult"
)

const (
	// EasyMultiplier multiplies the rating of an Easy roll.
	EasyMultiplier = 2
	// DifficultDivisor divides the rating of a Difficult roll, rounding down.
	DifficultDivisor = 2
	// CircumstanceCap limits the sum of the circumstances, either way.
	// Ruling: it covers no other modifier.
	CircumstanceCap = 40
	// MinChance is the lowest chance there is.
	MinChance = 1
	// MaxChance is the highest chance there is.
	MaxChance = 100
	// FamiliarBase is the printed base from which a skill has the FamiliarFloor.
	FamiliarBase = 5
	// FamiliarFloor is the lowest chance for such a skill. Ruling: it stands,
	// and only other skills fall to MinChance.
	FamiliarFloor = 5
)

// Difficulties lists the difficulties, easiest first.
func Difficulties() []Difficulty { return []Difficulty{Easy, Average, Difficult} }

// Apply scales a rating: 45 becomes 90 if Easy and 22 if Difficult.
func (d Difficulty) Apply(rating int) int {
	switch d {
	case Easy:
		return rating * EasyMultiplier
	case Difficult:
		return rating / DifficultDivisor
	default:
		return rating
	}
}

// Modifier is a named amount added to a roll.
type Modifier struct {
	Name   string
	Amount int
}

// Circumstances lists how the situation can help or hinder, best first.
func Circumstances() []Modifier {
	return []Modifier{
		{"Overwhelming", +30},
		{"Favourable", +20},
		{"Slightly good", +10},
		{"Neutral", 0},
		{"Slightly bad", -10},
		{"Unfavourable", -20},
		{"Severe", -30},
	}
}

// CircumstanceNamed finds one of the [Circumstances].
func CircumstanceNamed(name string) (Modifier, error) {
	return findByName("circumstance", name, Circumstances(), func(m Modifier) string { return m.Name })
}

// SumCircumstances adds circumstances together and caps the total.
func SumCircumstances(amounts ...int) int {
	return clamp(sumIntegers(amounts), -CircumstanceCap, CircumstanceCap)
}

// ChanceFloor is the lowest chance for a skill with the given printed base.
func ChanceFloor(base int) int {
	if base >= FamiliarBase {
		return FamiliarFloor
	}
	return MinChance
}

// Chance returns the highest roll that succeeds. It scales rating by difficulty, adds the capped circumstances and all
// modifiers, and clamps the total between [ChanceFloor] of base and [MaxChance].
func Chance(base, rating int, difficulty Difficulty, circumstances int, modifiers ...int) int {
	return clampChance(applyModifier(difficulty.Apply(rating), sumModifiers(circumstances, modifiers...)),
		ChanceFloor(base))
}

// sumModifiers returns the capped circumstances plus all modifiers.
func sumModifiers(circumstances int, modifiers ...int) int {
	return SumCircumstances(circumstances) + sumIntegers(modifiers)
}

// applyModifier adds modifier to a rating that is already scaled by difficulty.
func applyModifier(scaled, modifier int) int { return scaled + modifier }

// clampChance keeps a modified rating between a floor and [MaxChance].
func clampChance(modified, floor int) int { return clamp(modified, floor, MaxChance) }
