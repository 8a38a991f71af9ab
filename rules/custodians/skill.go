package custodians

// Category is a family of skills, which wounds and loads hinder together.
type Category string

// The categories.
const (
	Physical      Category = "physical"
	Manipulation  Category = "manipulation"
	Perception    Category = "perception"
	Communication Category = "communication"
	Mental        Category = "mental"
	Melee         Category = "melee"
	Ranged        Category = "ranged"
)

// General is the category of a roll that is not for a skill: a characteristic roll, or a Quiet Art.
// Only a penalty to everything applies to it.
const General Category = "general"

// ListRollCategories returns the [Categories], and then [General].
func ListRollCategories() []Category { return append(Categories(), General) }

// Categories lists the categories. House value.
func Categories() []Category {
	return []Category{Physical, Manipulation, Perception, Communication, Mental, Melee, Ranged}
}

// Skill is the name of a skill.
type Skill string

// The skills.
const (
	Antiquities   Skill = "Antiquities"
	Athletics     Skill = "Athletics"
	Brawl         Skill = "Brawl"
	Bureaucracy   Skill = "Bureaucracy"
	Command       Skill = "Command"
	ComputerUse   Skill = "Computer Use"
	Demolition    Skill = "Demolition"
	Dodge         Skill = "Dodge"
	Drive         Skill = "Drive"
	EnergyWeapon  Skill = "Energy Weapon"
	Engineering   Skill = "Engineering"
	FastTalk      Skill = "Fast Talk"
	Firearm       Skill = "Firearm"
	FirstAid      Skill = "First Aid"
	Forgery       Skill = "Forgery"
	Insight       Skill = "Insight"
	Languages     Skill = "Languages"
	Law           Skill = "Law"
	Listen        Skill = "Listen"
	Locks         Skill = "Locks"
	Medicine      Skill = "Medicine"
	MeleeWeapon   Skill = "Melee Weapon"
	Persuade      Skill = "Persuade"
	Pilot         Skill = "Pilot"
	Repair        Skill = "Repair"
	Research      Skill = "Research"
	Science       Skill = "Science"
	Spot          Skill = "Spot"
	Stealth       Skill = "Stealth"
	Throw         Skill = "Throw"
	Tradecraft    Skill = "Tradecraft"
	Transposition Skill = "Transposition"
)

// SkillEntry is a row of the skill list.
type SkillEntry struct {
	Skill    Skill
	Category Category
	// Base is the printed base. If Per is set, it is multiplied by that characteristic.
	Base int
	Per  Characteristic
	Use  string
}

// Skills is the skill list, by category. House value: all but Dodge's base.
func Skills() []SkillEntry {
	return []SkillEntry{
		{Athletics, Physical, 30, "", "Climbing, swimming, running"},
		{Dodge, Physical, DodgePerDEX, DEX, "Being elsewhere when it lands"},
		{Stealth, Physical, 20, "", "Hiding, and moving unheard"},
		{Demolition, Manipulation, 1, "", "Making things explode, or not"},
		{Drive, Manipulation, 20, "", "Vans, carts and small boats"},
		{Engineering, Manipulation, 1, "", "Engines and crossing tech"},
		{FirstAid, Manipulation, 30, "", "Keeping the blood in"},
		{Forgery, Manipulation, 5, "", "False papers, yours or theirs"},
		{Locks, Manipulation, 5, "", "Doors, safes and pockets"},
		{Pilot, Manipulation, 1, "", "Anything with a helm"},
		{Repair, Manipulation, 15, "", "Getting it going again"},
		{Insight, Perception, 15, "", "What they meant by that"},
		{Listen, Perception, 25, "", "What is behind the door"},
		{Spot, Perception, 25, "", "Searching and noticing"},
		{Bureaucracy, Communication, 20, "", "Finding the right window"},
		{Command, Communication, 10, "", "Being obeyed"},
		{FastTalk, Communication, 15, "", "Being believed, briefly"},
		{Languages, Communication, 5, "", "Being understood elsewhere"},
		{Persuade, Communication, 2, CHA, "Being agreed with"},
		{Antiquities, Mental, 1, "", "When it ought to be"},
		{ComputerUse, Mental, 15, "", "Any system that lets you in"},
		{Law, Mental, 5, "", "What is forbidden here"},
		{Medicine, Mental, 1, "", "Surgery, and cause of death"},
		{Research, Mental, 25, "", "Finding it in the files"},
		{Science, Mental, 1, "", "Why it should not do that"},
		{Tradecraft, Mental, 20, "", "Tails and borrowed names"},
		{Transposition, Mental, 3, POW, "Crossing, and crossing back"},
		{Brawl, Melee, 25, "", "Fists, feet and holding on"},
		{MeleeWeapon, Melee, 20, "", "Anything with a handle"},
		{EnergyWeapon, Ranged, 20, "", "Lances, lamps, a craft’s guns"},
		{Firearm, Ranged, 20, "", "Anything that goes bang"},
		{Throw, Ranged, 25, "", "Anything else"},
	}
}

// SkillNamed finds a skill's row in the list of [Skills].
func SkillNamed(skill Skill) (SkillEntry, error) {
	return findByName("skill", string(skill), Skills(), func(e SkillEntry) string { return string(e.Skill) })
}

// SkillsIn lists the skills of one category.
func SkillsIn(category Category) []SkillEntry {
	var entries []SkillEntry
	for _, entry := range Skills() {
		if entry.Category == category {
			entries = append(entries, entry)
		}
	}
	return entries
}

// BaseFor is the skill's base for someone with these scores.
func (e SkillEntry) BaseFor(scores Scores) int {
	if e.Per != "" {
		return e.Base * scores.Of(e.Per)
	}
	return e.Base
}

// MinBase is the skill's base for an agent with [MinScore] in every characteristic.
func (e SkillEntry) MinBase() int {
	if e.Per != "" {
		return e.Base * MinScore
	}
	return e.Base
}

// Chance is [Chance] for a roll of this skill, with its [SkillEntry.MinBase].
func (e SkillEntry) Chance(rating int, difficulty Difficulty, circumstances int, modifiers ...int) int {
	return Chance(e.MinBase(), rating, difficulty, circumstances, modifiers...)
}

// LookUpRoll returns the entry of the skill called name. Any other roll is [General], and has no base.
func LookUpRoll(name string) SkillEntry {
	if entry, err := SkillNamed(Skill(name)); err == nil {
		return entry
	}
	return SkillEntry{Skill: Skill(name), Category: General}
}

// DodgeBase is where your Dodge starts. DEX 13 gives 26.
func DodgeBase(dex int) int { return dex * DodgePerDEX }
