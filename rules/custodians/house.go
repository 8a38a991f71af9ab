package custodians

import (
	"fmt"
	"slices"
	"strconv"
)

// HouseValue is a substitute for one of the designer's values that is lost.
type HouseValue struct {
	Matter string
	// Value describes the substitute, using the current constants.
	Value string
	// Names are the declarations in this package that hold it. A procedure that
	// only the rulebook's text describes has none.
	Names []string
}

// HouseValues lists every substitute for a lost or missing rule.
func HouseValues() []HouseValue {
	return slices.Concat(listAgentHouseValues(), listFightingHouseValues(), listCredentialHouseValues(),
		listHarmHouseValues(), listCaseHouseValues(), listHouseProcedures())
}

func newHouseValue(matter, value string, names ...string) HouseValue {
	return HouseValue{matter, value, names}
}

func listAgentHouseValues() []HouseValue {
	lance := findFirstOrLast(Weapons(), func(w Weapon) bool { return w.Name == "Redaction lance" })
	return []HouseValue{
		newHouseValue("Characteristics",
			fmt.Sprintf("CHA is added; with no skill to fit, you roll a characteristic × %d", CharacteristicMultiplier),
			"Characteristics", "CharacteristicMultiplier"),
		newHouseValue("Making an agent",
			fmt.Sprintf("%d points, %d to %d each, %d in the key; %s for training; %s for each of %d interests; no "+
				"skill over %d; %d weapons",
				ScorePoints, MinScore, MaxScore, MinKeyScore, formatSigned(TrainingBonus), formatSigned(InterestBonus),
				InterestCount, MaxStartingRating, MaxWeapons),
			"ScorePoints"),
		newHouseValue("Skills", fmt.Sprintf("The list of %d and its %d categories; every base but that of Dodge",
			len(Skills()), len(Categories())),
			"Skills", "Categories"),
		newHouseValue("Postings",
			fmt.Sprintf("The details of all %d, and every name but Analyst, Night Warden, and Antiquities, Signals "+
				"and Disposal Officer; the %d talents",
				len(Postings()), len(Talents())), "Postings", "Talents"),
		newHouseValue("Gear",
			fmt.Sprintf("Every figure but the lance’s damage and the stab vest’s points; the lance’s ranges are "+
				"%d/%d/%d m; a kit weighs %d kg",
				lance.Ranges.Short, lance.Ranges.Medium, lance.Ranges.Long, KitWeight),
			"Weapons", "Armours", "StandardKit", "KitWeight"),
		newHouseValue("Load", fmt.Sprintf("%s to skills and %s MOV a step; %s Reaction a kilogram",
			formatSigned(SkillsPerStep), formatSigned(MOVPerStep), ReactionPerKg),
			"SkillsPerStep"),
		newHouseValue("People",
			"The ready-made agents; the Cleaners, but for the common one’s hit points, Reaction and vest",
			"ReadyMadeAgents", "Cleaners"),
	}
}

func listFightingHouseValues() []HouseValue {
	return []HouseValue{
		newHouseValue("Reaction modifiers", describeRows(ReactionModifiers(), ". ", func(m Modifier) string {
			return m.Name + " " + formatSigned(m.Amount)
		}),
			"ReactionModifiers"),
		newHouseValue("MOV", fmt.Sprintf("%d to start with and never under %d; distance is in proportion", BaseMOV,
			MinMOV), "BaseMOV", "MinMOV"),
		newHouseValue("Aiming", formatSigned(AimBonus)+" to the next shot", "AimBonus"),
		newHouseValue("Sustained fire", fmt.Sprintf("%s a round, up to %s", formatSigned(SustainedFireStep),
			formatSigned(SustainedFireCap)),
			"SustainedFireStep", "SustainedFireCap"),
	}
}

func listCredentialHouseValues() []HouseValue {
	return []HouseValue{
		newHouseValue("Tier names", "The names "+formatSeries("and", []Tier{NoScope, Privileged, Administrative}),
			"NoScope"),
		newHouseValue("Stretching", fmt.Sprintf("A %s roll, at %s for each red flag broken", StretchSkill,
			formatSigned(RedFlagPenalty)),
			"StretchSkill", "RedFlagPenalty"),
		newHouseValue("Dossiers", fmt.Sprintf("At most %d items, %d by %s; Trust starts at %d + items, and scope at %s",
			MaxDossierItems, MaxComputerItems, ComputerUse, BaseTrust, StartingTier), "MaxDossierItems"),
		newHouseValue("Widening a scope", "Costs "+describeRows(WideningCosts(), ", then ", strconv.Itoa)+" Coherence",
			"WideningCosts"),
	}
}

func listHarmHouseValues() []HouseValue {
	var assumed []string
	for _, wound := range Wounds() {
		for _, variant := range wound.Variants {
			if variant.Assumed {
				assumed = append(assumed, variant.Name)
			}
		}
	}
	return []HouseValue{
		newHouseValue("Head and trunk",
			fmt.Sprintf("A disabled head leaves you %s, a chest or abdomen %s, and any of them destroyed %s",
				Head.Effect(Disabled), Chest.Effect(Disabled), Head.Effect(Destroyed)), "Part.Effect"),
		newHouseValue("Unrecorded wounds", "The harsher form applies: "+formatSeries("and", assumed), "Wounds"),
		newHouseValue("Dying", fmt.Sprintf("The count rises by %d a round and kills at no less than %d; %s stabilises",
			CountPerRound, MinDeathCount, formatSeries("or", StabilisingSkills())), "CountPerRound", "MinDeathCount",
			"StabilisingSkills"),
		newHouseValue("First Aid", fmt.Sprintf("Restores %s hit points", FirstAidHealing()), "FirstAidHealing"),
		newHouseValue("The record of a death", "The wording for each band", "CoherenceBand.DeathRecord"),
		newHouseValue("Breath", fmt.Sprintf("Held for CON × %d rounds", BreathPerCON), "BreathPerCON"),
		newHouseValue("Panic", fmt.Sprintf("%s for a failed POW roll; a level fades in %d minutes",
			formatSigned(PanicPerShock), PanicFadeMinutes),
			"PanicPerShock", "PanicFadeMinutes"),
	}
}

func listCaseHouseValues() []HouseValue {
	return []HouseValue{
		newHouseValue("A failed return",
			fmt.Sprintf("Costs %d Coherence; brings an Art to the Displaced, as to the Unmoored", FailedReturnCost),
			"FailedReturnCost", "ArrivalOf"),
		newHouseValue("The Arts",
			fmt.Sprintf("Their costs and reach, and which is in which pool; a first rating of POW × %d", ArtPerPOW),
			"Arts", "ArtPerPOW"),
		newHouseValue("Phases", "Each one’s difficulty, cost and chance of an encounter", "Phases"),
		newHouseValue("Craft", fmt.Sprintf("Hull %d; guns do %s; repairs mend %s; a mark gives %s", CraftHull,
			CraftGuns(), CraftRepair(), formatSigned(MarkBonus)),
			"CraftHull", "CraftGuns", "CraftRepair"),
		newHouseValue("Heat", "Only Guns moves it on a failed roll. "+describeRows(HeatStates(), ". ",
			func(s HeatState) string { return s.Name + ": " + s.Effect }),
			"Station.HeatAfter", "HeatStates"),
	}
}

func listHouseProcedures() []HouseValue {
	return []HouseValue{
		newHouseValue("Rolling",
			"Contests go to the higher rank; help is a circumstance; a failure stands until something changes"),
		newHouseValue("Loadouts", "A posting’s own item is a Favourable circumstance when it is the right tool"),
		newHouseValue("Armour", "One kind is worn, and it counts wherever the blow lands"),
		newHouseValue("Turns",
			"Who is surprised; a dead heat acts together; talking down, holding and Arts take the action; moving or "+
				"defending spoils an aim"),
		newHouseValue("Attacks",
			"Only one that you see coming can be defended, and no shot parried; holds; what a fumble does"),
		newHouseValue("Marksmanship", "A style is description, and carries no modifier"),
		newHouseValue("Bursts", "A burst meets one defence, and its hits are added together for the Major Wound check"),
		newHouseValue("Credentials",
			"Restoring one brings back the Trust that it started with; each has its own run of widening costs"),
		newHouseValue("Injuries",
			"Being winded costs your next action; a destroyed head or trunk takes all your hit points"),
		newHouseValue("Care", "How often First Aid heals; when wounds end and locations recover"),
		newHouseValue("Nerve", "What tests it, what you do when it goes, and the skills that talk you down"),
		newHouseValue("Coherence",
			"What counts as each loss, such as one device for one scene; each recovery works once between cases; "+
				"you cannot overspend"),
		newHouseValue("The clock", "Going out needs no roll; a night moves the clock; a full clock overstays"),
		newHouseValue("The return",
			"One agent rolls extraction, and each the return; whoever is sent home takes the result"),
		newHouseValue("Gaining an Art", "If the pool has nothing new, the nearest pool serves"),
		newHouseValue("Cases",
			"Each phase turns on a key roll, and its cost is paid on a failure; a skill or Art holds one tick"),
		newHouseValue("Stations",
			"What each one’s success does, changing seats, and what happens when the hull is gone"),
		newHouseValue("Cleaners", "They have neither Panic nor Coherence"),
		newHouseValue("Ceyla",
			"The weight that she carries and her roll of the location die, which are inputs at the head of her "+
				"chapter"),
	}
}
