package contractors

const (
	// AdvantageBonus is added to your Target when you have advantage. House value.
	AdvantageBonus = 20
	// DisadvantagePenalty is added when you have disadvantage. House value.
	DisadvantagePenalty = -20
	// AmbushRounds is how long the ambushing side acts alone, with advantage,
	// before initiative.
	AmbushRounds = 1
)

// WithAdvantage returns c with advantage. Advantage does not stack.
func (c Check) WithAdvantage() Check {
	c.Advantage = true
	return c
}

// WithDisadvantage returns c with disadvantage. Disadvantage does not stack.
func (c Check) WithDisadvantage() Check {
	c.Disadvantage = true
	return c
}

// Edge is what advantage or disadvantage adds to your Target. Together they cancel.
func (c Check) Edge() int {
	switch hindered := c.Disadvantage || c.Unlearned; {
	case c.Advantage == hindered:
		return 0
	case hindered:
		return DisadvantagePenalty
	}
	return AdvantageBonus
}

// AdvantageSources are what can give you advantage.
func AdvantageSources() []string {
	return []string{
		"surprise", "position", "tactics", "help from an ally", "the environment", "certain modifiers",
		"the Foreman’s judgment",
	}
}

// DisadvantageSources are what can give you disadvantage.
func DisadvantageSources() []string {
	return []string{"an unlearned skill", "being prone", "an impaired sense", "severe interference", "wounds"}
}
