package contractors

// Rules gives the game's functions and constants under the names that the
// book's templates use.
func Rules() map[string]any {
	return map[string]any{
		"die":                 Die,
		"maxTarget":           MaxTarget,
		"criticalSuccessRoll": CriticalSuccessRoll,
		"criticalFailureRoll": CriticalFailureRoll,
		"check":               NewCheck,

		"restedMotivation": RestedMotivation,
		"maxMotivation":    MaxMotivation,
		"drain":            Drain,

		"edge":                Check.Edge,
		"advantageBonus":      AdvantageBonus,
		"disadvantagePenalty": DisadvantagePenalty,
		"advantageSources":    AdvantageSources,
		"disadvantageSources": DisadvantageSources,
		"ambushRounds":        AmbushRounds,

		"criticals":       Criticals,
		"consequences":    Consequences,
		"minConsequences": MinConsequences,
		"houseValues":     HouseValues,
	}
}
