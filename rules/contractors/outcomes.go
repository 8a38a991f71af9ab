package contractors

import "fmt"

const (
	// CriticalDamageFactor multiplies the damage of a critically good attack,
	// or of one that meets a critically bad defense.
	CriticalDamageFactor = 2
	// ReturnedDamage is what a critically good defense deals to the attacker.
	ReturnedDamage = 1
	// MinConsequences is the fewest Consequences that a failed proactive check costs.
	MinConsequences = 1
)

// Critical suggests the effects of criticals on one kind of check. The Foreman decides.
type Critical struct {
	Check   string
	Success string
	// Failure is "" where the rules suggest nothing.
	Failure string
}

// Criticals is the table of suggestions.
func Criticals() []Critical {
	multiplied := fmt.Sprintf("Damage × %d", CriticalDamageFactor)
	return []Critical{
		{"Attack", multiplied, "A broken weapon, or the wrong victim"},
		{
			"Defence", fmt.Sprintf("Deflected, and the attacker takes %d damage", ReturnedDamage),
			multiplied + ", knocked prone, and a roll on the Wound Table",
		},
		{"Perception", "More information", ""},
		{"Move", "More distance", "A fall (prone), and lost time"},
		{"Social", "A true ally", "Offence given"},
		{"Channel or Surge", "A wider effect, or an extra one", "Out of control"},
	}
}

// Consequences are what a failure can cost you.
func Consequences() []string {
	return []string{"damage", "advantage to the enemy", "position", "resources", "time"}
}

// HasConsequence reports whether the roll, left as it is, costs you a
// Consequence. A failed reaction has already let the attack land, and costs
// more only on a Critical Failure.
func (a Attempt) HasConsequence(reaction bool) bool {
	return a.Result() == CriticalFailure || !a.Succeeded() && !reaction
}

// HouseValue is a substitute for one of the designer's numbers.
type HouseValue struct{ Rule, Value string }

// HouseValues lists every house value.
func HouseValues() []HouseValue {
	return []HouseValue{
		{"Critical Success", fmt.Sprintf("A roll of %02d", CriticalSuccessRoll)},
		{"Critical Failure", fmt.Sprintf("A roll of %d", CriticalFailureRoll)},
		{"Advantage", fmt.Sprintf("+%d to the Target", AdvantageBonus)},
		{"Disadvantage", fmt.Sprintf("−%d to the Target", -DisadvantagePenalty)},
	}
}
