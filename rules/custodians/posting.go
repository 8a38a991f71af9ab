package custodians

// Posting is a job in the Department. It determines starting skills and gear, and does not restrict advancement.
type Posting struct {
	Name        string
	Key         Characteristic
	Description string
	Trained     []Skill
	Talents     []Talent
	// Loadout starts with an item that is unique to the posting.
	Loadout []string
}

// PostingNamed finds one of the [Postings].
func PostingNamed(name string) (Posting, error) {
	return findByName("posting", name, Postings(), func(p Posting) string { return p.Name })
}

// PostingLot is the percentile rolls that assign a posting by chance.
type PostingLot struct {
	Rolls   Span
	Posting Posting
}

// PostingLots divides the percentile rolls among the postings, for choosing one at random.
func PostingLots() []PostingLot {
	var lots []PostingLot
	var rolls Span
	postings := Postings()
	for i, posting := range postings {
		rolls = rolls.nextSpanTo(PercentileDie * (i + 1) / len(postings))
		lots = append(lots, PostingLot{rolls, posting})
	}
	return lots
}

// Postings lists the postings by name. House value: everything but the names
// of the Analyst, Night Warden, and Antiquities, Signals and Disposal Officers.
func Postings() []Posting {
	return []Posting{
		{
			"Analyst", INT, "You read everything, and are thanked for none of it.",
			[]Skill{Research, Tradecraft, Insight, ComputerUse}, []Talent{TotalRecall, NoseForIt},
			[]string{"concordance of known errors", "reading glasses"},
		},
		{
			"Antiquities Officer", INT, "You know what century it is from, and that it is still warm.",
			[]Skill{Antiquities, Research, Languages, Spot}, []Talent{NoseForIt, KnowsAMan},
			[]string{"jeweller’s loupe", "cotton gloves"},
		},
		{
			"Archivist", INT, "You have been to the bottom of the stacks, and came back with the file.",
			[]Skill{Research, Bureaucracy, Antiquities, Forgery}, []Talent{TotalRecall, GoodWithForms},
			[]string{"key to the closed stacks", "cotton gloves"},
		},
		{
			"Auditor", INT, "You find the missing penny, and the missing village behind it.",
			[]Skill{Bureaucracy, Research, Law, Insight}, []Talent{GoodWithForms, NoseForIt},
			[]string{"green ink", "reading glasses"},
		},
		{
			"Bailiff", STR, "You take things back from people who have grown fond of them.",
			[]Skill{Brawl, Command, Law, Locks}, []Talent{SeenWorse, OldHand},
			[]string{"blank writ of recovery", "crowbar"},
		},
		{
			"Boatman", CON, "You take the team over, and do not ask what is in the crate.",
			[]Skill{Pilot, Drive, Athletics, Transposition}, []Talent{Homing, MakeDo},
			[]string{"tide table for no known sea", "rope"},
		},
		{
			"Cartographer", INT, "You map places that were not there last week.",
			[]Skill{Spot, Science, Transposition, Athletics}, []Talent{Homing, TotalRecall},
			[]string{"self-correcting atlas", "compass"},
		},
		{
			"Chaplain", POW, "You bury the unrecorded and listen to the rest.",
			[]Skill{Persuade, Insight, Listen, FirstAid}, []Talent{BedsideManner, SeenWorse},
			[]string{"order of service for persons unknown", "hip flask"},
		},
		{
			"Close Protection Officer", DEX, "You stand between the Minister and the consequences.",
			[]Skill{Firearm, Dodge, Spot, Brawl}, []Talent{Ambidextrous, LightSleeper},
			[]string{"armoured umbrella", "handcuffs"},
		},
		{
			"Coroner’s Officer", CON, "You establish who died, and whether they have stopped.",
			[]Skill{Medicine, Law, Spot, Insight}, []Talent{SeenWorse, NoseForIt},
			[]string{"book of undated death certificates", "camera"},
		},
		{
			"Courier", DEX, "You deliver by hand, sometimes before it was sent.",
			[]Skill{Athletics, Drive, Dodge, Transposition}, []Talent{Homing, Unmemorable},
			[]string{"diplomatic bag", "folding bicycle"},
		},
		{
			"Disposal Officer", DEX, "You make it safe, or at any rate smaller.",
			[]Skill{Demolition, Engineering, EnergyWeapon, Science}, []Talent{SeenWorse, MakeDo},
			[]string{"lead-lined hatbox", "tool roll"},
		},
		{
			"Draughtsman", DEX, "You produce the original, by Thursday.",
			[]Skill{Forgery, Spot, Bureaucracy, Antiquities}, []Talent{GoodWithForms, MakeDo},
			[]string{"case of lapsed official seals", "camera"},
		},
		{
			"Field Surgeon", DEX, "You put people back in the order they came in.",
			[]Skill{Medicine, FirstAid, Science, Command}, []Talent{BedsideManner, MakeDo},
			[]string{"surgical roll", "hip flask"},
		},
		{
			"Gamekeeper", CON, "You deal with whatever arrives on its own legs.",
			[]Skill{Firearm, Stealth, Spot, Listen}, []Talent{LightSleeper, OldHand},
			[]string{"whistle that nothing local can hear", "rope"},
		},
		{
			"Interpreter", CHA, "You speak languages whose countries were withdrawn.",
			[]Skill{Languages, Persuade, Listen, Insight}, []Talent{TotalRecall, BedsideManner},
			[]string{"phrase book with no title", "pocket recorder"},
		},
		{
			"Legal Adviser", INT, "You can show that it was lawful somewhere.",
			[]Skill{Law, Persuade, Bureaucracy, Research}, []Talent{GoodWithForms, OldHand},
			[]string{"volume of repealed statutes", "good suit"},
		},
		{
			"Liaison Officer", CHA, "You explain matters to the police without telling them anything.",
			[]Skill{Persuade, FastTalk, Bureaucracy, Command}, []Talent{KnowsAMan, BedsideManner},
			[]string{"letter of introduction, name left blank", "good suit"},
		},
		{
			"Locksmith", DEX, "You open doors, and have learned to ask where to.",
			[]Skill{Locks, Repair, Stealth, Listen}, []Talent{MakeDo, Unmemorable},
			[]string{"ring of keys to demolished buildings", "tool roll"},
		},
		{
			"Night Warden", POW, "You walk the corridors after hours, and count the doors.",
			[]Skill{Listen, Spot, MeleeWeapon, EnergyWeapon}, []Talent{LightSleeper, SeenWorse},
			[]string{"lantern that shows what was there before", "handcuffs"},
		},
		{
			"Porter", SIZ, "You carry it out, whatever it is saying.",
			[]Skill{Athletics, Brawl, Drive, Throw}, []Talent{Unmemorable, OldHand},
			[]string{"sack barrow", "brown warehouse coat"},
		},
		{
			"Quartermaster", CHA, "You have one in the back, and will need a signature.",
			[]Skill{Bureaucracy, Repair, FastTalk, EnergyWeapon}, []Talent{KnowsAMan, MakeDo},
			[]string{"pad of signed requisitions", "brown warehouse coat"},
		},
		{
			"Resident", POW, "You were left somewhere for years, and nearly took.",
			[]Skill{Tradecraft, FastTalk, Languages, Stealth}, []Talent{Unmemorable, KnowsAMan},
			[]string{"somebody else’s wedding ring", "local money"},
		},
		{
			"Signals Officer", INT, "You take down messages from stations that were never built.",
			[]Skill{ComputerUse, Listen, Engineering, Tradecraft}, []Talent{NoseForIt, LightSleeper},
			[]string{"receiver with an extra waveband", "pocket recorder"},
		},
		{
			"Stoker", STR, "You keep the engine sweet and the craft roughly here.",
			[]Skill{Engineering, Repair, MeleeWeapon, Pilot}, []Talent{Ambidextrous, Homing},
			[]string{"spanner for a nut not yet invented", "tool roll"},
		},
	}
}
