package custodians

import (
	"slices"
	"testing"
)

func TestEveryPostingIsCompleteAndHasAnItemOfItsOwn(t *testing.T) {
	postings := Postings()
	assertPrints(t, len(postings), "25")
	issued := map[string]int{}
	for _, p := range postings {
		for _, item := range p.Loadout {
			issued[item]++
		}
	}
	for _, p := range postings {
		if issued[p.Loadout[0]] != 1 || slices.Contains(StandardKit(), p.Loadout[0]) {
			t.Errorf("%s shares its %s", p.Name, p.Loadout[0])
		}
		if p.Description == "" || p.Key.Measures() == "" || len(p.Trained) != 4 || len(p.Talents) != 2 {
			t.Errorf("%s is incomplete", p.Name)
		}
		for _, skill := range p.Trained {
			must(SkillNamed(skill))
		}
		for _, talent := range p.Talents {
			if !slices.Contains(Talents(), talent) || talent.Effect() == "" {
				t.Errorf("%s has the unlisted talent %s", p.Name, talent)
			}
		}
	}
	mapValues(func(name string) Posting { return must(PostingNamed(name)) },
		"Analyst", "Night Warden", "Antiquities Officer", "Signals Officer", "Disposal Officer")
}

func TestReadyMadeAgentsAreLegal(t *testing.T) {
	assertPrints(t, mapValues(Agent.Validate, ReadyMadeAgents()...), "[<nil> <nil> <nil> <nil>]")
}

func TestAnAgentsStatistics(t *testing.T) {
	tobias := must(ReadyMadeAgents()[1].Character())
	// Both trained and an interest, trained, an interest, and neither.
	assertPrints(t, mapValues(tobias.Rating, MeleeWeapon, Spot, Dodge, Persuade), "[75 60 40 18]")
	assertPrints(t, []any{tobias.HitPoints(), tobias.DamageModifier(), tobias.Carried(), tobias.Reaction()},
		"[15 +1d3 28 18]")

	keen := Agent{Posting: "Porter", Interests: []Skill{Athletics}}
	assertPrints(t, must(keen.Character()).Rating(Athletics), "75")
}

func TestValidateReportsEveryError(t *testing.T) {
	agent := Agent{
		Posting:   "Analyst",
		Scores:    Scores{7, 18, 12, 12, 12, 12, 12},
		Interests: []Skill{Law, Law},
		Weapons:   []string{"Fist", "Knife", "Rifle"},
		Armour:    "Plate",
	}
	assertPrints(t, agent.Validate(),
		`there is no armour called "Plate": choose from Overcoat, Stab vest, Flak jacket, Disposal suit
the characteristics total 85, not 84
STR is 7, outside 8 to 17
CON is 18, outside 8 to 17
the posting of Analyst needs INT 13
there are 2 interests, not 6
Law is an interest more than once
3 weapons are drawn, and the limit is 2`)
}

func TestCeylaAtTheBoathouse(t *testing.T) {
	ceyla := Character{
		Scores: Scores{STR: 10, CON: 11, SIZ: 11, DEX: 11, INT: 16}, Ratings: []Rating{{Tradecraft, 58}}, OtherKg: 25,
	}
	hp := ceyla.HitPoints()
	assertPrints(t, []any{hp, hp.MajorWoundThreshold(), mapValues(func(p Part) HitPoints {
		return p.Capacity(hp)
	}, Parts()...)}, "[11 6 [5 5 6 4 5]]")
	assertPrints(t, []any{Reflex(11), ceyla.Lane(), ceyla.Load().KgOver, ceyla.Reaction()}, "[4 6 4 17.6]")

	cleaner := must(CleanerNamed("Cleaner"))
	assertPrints(t, []Tenths{RoundReaction(ceyla.Reaction(), 4), RoundReaction(cleaner.Reaction(), 5),
		RoundReaction(cleaner.Reaction(), 2)}, "[21.6 17 14]")

	lance := must(WeaponNamed("Redaction lance"))
	band := lance.Ranges.Band(25)
	bands := BandsFor(Chance(must(SkillNamed(lance.Skill)).Base, 53, Average, 0, band.ToHit, lance.Mode.ToHit()))
	assertPrints(t, []any{lance.Damage, lance.Ranges, band.Name, bands, bands.Result(7)},
		"[1d4+6 {15 30 60} Medium {43 3 9 43 98} special]")

	armor := ArmourAgainst(Special, cleaner.Armour.Points)
	through, location, theirs := DamageThrough(8, armor), must(RangedLocation(2)), cleaner.HitPoints()
	assertPrints(t, []any{armor, through, theirs, location.Name, location.Part.Capacity(theirs),
		location.Part.State(theirs, through)}, "[1 7 12 Right leg 6 disabled]")
	assertPrints(t, []any{theirs.MajorWoundThreshold(), theirs.IsMajorWound(through),
		must(WoundFor(6)).Effect().Bleeding}, "[6 true 2]")

	left := LoseCoherence(MaxCoherence, must(CoherenceCostOf("Using crossing tech")))
	assertPrints(t, []any{lance.CrossingTech, left, CoherenceBandAt(left).Name, LossToLeaveBand(MaxCoherence)},
		"[true 9 Anchored 3]")
}

func TestEveryPostingHasAnEqualLot(t *testing.T) {
	for i, lot := range PostingLots() {
		if expected := (Span{4*i + 1, 4*i + 4}); lot.Rolls != expected {
			t.Errorf("%s has %v, want %v", lot.Posting.Name, lot.Rolls, expected)
		}
	}
}
