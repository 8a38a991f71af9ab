package custodians

// ReadyMadeAgents lists the pregenerated agents. House value.
func ReadyMadeAgents() []Agent {
	return []Agent{
		{
			Name:        "Odile Farraday",
			Description: "Came to value a clock, and noticed that it was counting something else.",
			Anchor:      "her sister, who still sets a place on Sundays",
			Posting:     "Antiquities Officer",
			Scores:      Scores{STR: 9, CON: 10, SIZ: 10, DEX: 11, INT: 17, POW: 14, CHA: 13},
			Interests:   []Skill{Antiquities, Persuade, Transposition, EnergyWeapon, Insight, Tradecraft},
			Weapons:     []string{"Redaction lance"},
			Armour:      "Stab vest",
		},
		{
			Name:        "Tobias Okonedo",
			Description: "Has locked the same door every night for years. It is not always in the same wall.",
			Anchor:      "an allotment, and the man on the next one",
			Posting:     "Night Warden",
			Scores:      Scores{STR: 14, CON: 14, SIZ: 15, DEX: 10, INT: 9, POW: 13, CHA: 9},
			Interests:   []Skill{MeleeWeapon, Brawl, Dodge, FirstAid, Command, Transposition},
			Weapons:     []string{"Truncheon", "Redaction lance"},
			Armour:      "Flak jacket",
		},
		{
			Name:        "Priya Lanscombe",
			Description: "Logged a distress call in her own voice, and applied for a transfer to the field.",
			Anchor:      "a choir that is short of altos",
			Posting:     "Signals Officer",
			Scores:      Scores{STR: 9, CON: 11, SIZ: 9, DEX: 13, INT: 15, POW: 13, CHA: 14},
			Interests:   []Skill{Tradecraft, FastTalk, Stealth, Firearm, Pilot, Transposition},
			Weapons:     []string{"Automatic"},
			Armour:      "Overcoat",
		},
		{
			Name:        "Hamish Verrall",
			Description: "Has all his fingers, though he is not sure that they are the ones he started with.",
			Anchor:      "an elderly whippet",
			Posting:     "Disposal Officer",
			Scores:      Scores{STR: 12, CON: 13, SIZ: 12, DEX: 16, INT: 12, POW: 11, CHA: 8},
			Interests:   []Skill{Demolition, Dodge, Locks, Repair, FirstAid, Transposition},
			Weapons:     []string{"Bleaching lamp", "Knife"},
			Armour:      "Stab vest",
		},
	}
}
