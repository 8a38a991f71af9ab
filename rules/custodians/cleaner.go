package custodians

// Cleaners lists the opponents, most common first. House value: all but the common Cleaner's hit points, Reaction and
// vest, which the scores reproduce.
func Cleaners() ([]Character, error) {
	var cleaners []Character
	for _, c := range []struct {
		Character
		armor   string
		weapons []string
	}{
		{Character{
			Name:        "Cleaner",
			Description: "Grey overalls, a plain van and a colleague. You will not remember the face.",
			Scores:      Scores{STR: 12, CON: 12, SIZ: 12, DEX: 10, INT: 10, POW: 10, CHA: 8},
			Ratings:     []Rating{{Dodge, 30}, {Spot, 40}, {MeleeWeapon, 45}, {Firearm, 40}},
		}, "Stab vest", []string{"Truncheon", "Automatic"}},
		{Character{
			Name:        "Deep Cleaner",
			Description: "Sent when the stain has spread. Slow on stairs, and does not mind.",
			Scores:      Scores{STR: 17, CON: 16, SIZ: 17, DEX: 8, INT: 8, POW: 12, CHA: 5},
			Ratings:     []Rating{{Brawl, 60}, {MeleeWeapon, 55}, {EnergyWeapon, 45}},
		}, "Disposal suit", []string{"Fire axe", "Bleaching lamp"}},
		{Character{
			Name:        "Supervisor",
			Description: "Carries the list. Would much rather talk, and already knows your name.",
			Scores:      Scores{STR: 10, CON: 11, SIZ: 10, DEX: 13, INT: 16, POW: 16, CHA: 14},
			Ratings:     []Rating{{Dodge, 45}, {Insight, 65}, {Persuade, 60}, {Tradecraft, 60}, {EnergyWeapon, 55}},
		}, "Overcoat", []string{"Redaction lance"}},
	} {
		cleaner, err := c.withEquipment(c.armor, c.weapons...)
		if err != nil {
			return nil, err
		}
		cleaners = append(cleaners, cleaner)
	}
	return cleaners, nil
}

// CleanerNamed finds one of the [Cleaners].
func CleanerNamed(name string) (Character, error) {
	cleaners, err := Cleaners()
	if err != nil {
		return Character{}, err
	}
	return findByName("Cleaner", name, cleaners, func(c Character) string { return c.Name })
}
