package custodians

// Rating pairs a skill with a character's rating in it.
type Rating struct {
	Skill  Skill
	Rating int
}

// Character is anyone with statistics: an agent ready for play, or an opponent.
type Character struct {
	Name        string
	Description string
	Scores      Scores
	// Ratings holds the skills that are above their base.
	Ratings []Rating
	Weapons []Weapon
	Armour  Armour
	// OtherKg is the weight of all but weapons and armor.
	OtherKg int
}

// Rating is the character's rating in a skill, which is its base if nothing
// has raised it.
func (c Character) Rating(skill Skill) int {
	for _, r := range c.Ratings {
		if r.Skill == skill {
			return r.Rating
		}
	}
	// A skill that is not on the list has no base.
	entry, _ := SkillNamed(skill)
	return entry.BaseFor(c.Scores)
}

// HitPoints is the character's maximum.
func (c Character) HitPoints() HitPoints { return MaxHitPoints(c.Scores.CON, c.Scores.SIZ) }

// DamageModifier is added to the character's melee and thrown damage.
func (c Character) DamageModifier() DamageModifier {
	return DamageModifierFor(c.Scores.STR, c.Scores.SIZ)
}

// Carried is the weight of everything that the character has, in kilograms.
func (c Character) Carried() int {
	kg := c.OtherKg + c.Armour.Kg
	for _, weapon := range c.Weapons {
		kg += weapon.Kg
	}
	return kg
}

// Load returns the penalties for the weight that the character carries.
func (c Character) Load() Load {
	return Encumbrance(KgOver(c.Carried(), FreeCarry(c.Scores.STR, c.Scores.SIZ)))
}

// Lane is the better of the character's Reflex and Awareness.
func (c Character) Lane() int {
	var ratings []int
	for _, skill := range ReadinessSkills() {
		ratings = append(ratings, c.Rating(skill))
	}
	return Lane(Reflex(c.Scores.DEX), Awareness(Readiness(c.Scores.INT, ratings...)))
}

// Reaction is the figure on the character's sheet.
func (c Character) Reaction() Tenths { return SheetReaction(BaseReaction(c.Lane()), c.Load()) }

// withEquipment gives the character the armor and weapons that have these names.
func (c Character) withEquipment(armor string, weapons ...string) (_ Character, err error) {
	if armor != "" {
		if c.Armour, err = ArmourNamed(armor); err != nil {
			return Character{}, err
		}
	}
	for _, name := range weapons {
		weapon, err := WeaponNamed(name)
		if err != nil {
			return Character{}, err
		}
		c.Weapons = append(c.Weapons, weapon)
	}
	return c, nil
}
