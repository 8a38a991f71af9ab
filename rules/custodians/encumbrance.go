package custodians

import "slices"

// KgPerStep is how many whole kilograms over your free carry make a step.
const KgPerStep = 10

// What a load costs. House value.
const (
	// SkillsPerStep is added to the EncumberedCategories for each step.
	SkillsPerStep = -10
	// MOVPerStep is added to MOV for each step.
	MOVPerStep = -1
	// ReactionPerKg is added to Reaction for every kilogram over.
	ReactionPerKg Tenths = -1
)

// FreeCarry returns the kilograms that can be carried without penalty. Ruling: the text that says MAS means SIZ.
func FreeCarry(str, siz int) int { return str + siz }

// KgOver is how far a weight exceeds your free carry.
func KgOver(carried, freeCarry int) int { return clampToZero(carried - freeCarry) }

// EncumberedCategories lists the categories of skill that a load hinders.
func EncumberedCategories() []Category { return []Category{Physical, Manipulation, Melee, Ranged} }

// Load holds the penalties for weight above the free carry.
type Load struct {
	KgOver, Steps int
	// Skills, MOV and Reaction are modifiers: zero or less.
	Skills, MOV int
	Reaction    Tenths
}

// Encumbrance returns the load for kgOver kilograms above the free carry. At 15 kg it is −10 to skills, −1 MOV and −1.5
// Reaction.
func Encumbrance(kgOver int) Load {
	kgOver = clampToZero(kgOver)
	steps := kgOver / KgPerStep
	return Load{kgOver, steps, steps * SkillsPerStep, steps * MOVPerStep, Tenths(kgOver) * ReactionPerKg}
}

// Penalty is what the load adds to a skill of the given category.
func (l Load) Penalty(category Category) int {
	if slices.Contains(EncumberedCategories(), category) {
		return l.Skills
	}
	return 0
}

// SheetReaction is the Reaction that your sheet prints: base, less load.
func SheetReaction(base Tenths, load Load) Tenths { return base + load.Reaction }
