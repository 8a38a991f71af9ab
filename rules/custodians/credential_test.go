package custodians

import "testing"

func TestScopeMatrix(t *testing.T) {
	for credential, expected := range map[Tier]string{
		NoScope:        "[no roll stretch impossible impossible]",
		Routine:        "[no roll no roll stretch impossible]",
		Privileged:     "[no roll no roll no roll stretch]",
		Administrative: "[no roll no roll no roll no roll]",
	} {
		assertPrints(t, mapValues(func(request Tier) Access {
			return must(AccessFor(credential, request))
		}, Tiers()...), expected)
	}
	assertPrints(t, getErrorText(AccessFor(Routine, "root")),
		`there is no tier called "root": choose none, routine, privileged or administrative`)
	assertPrints(t, mapValues(Tier.Widened, Tiers()...), "[routine privileged administrative administrative]")
}

func TestTrust(t *testing.T) {
	assertPrints(t, []any{RequestCost, StretchSkill, RedFlagPenalty, WideningCosts()}, "[1 Tradecraft -10 [1 2 3]]")
	assertPrints(t, mapValues(StretchOutcomeOf, Results()...),
		"[{true 1 false} {true 0 false} {true -1 false} {false -1 false} {false 0 true}]")
	assertPrints(t, mapValues(RedFlagModifier, 0, 2), "[0 -20]")
	assertPrints(t, mapValues(IsFlagged, 0, 1), "[true false]")
	assertPrints(t, MergeStages()[4:], "[{4 There is one file left, and you are the duplicate}]")
}

func TestDossiers(t *testing.T) {
	assertPrints(t, must(Dossier{}.Credential()), "{routine 2}")
	assertPrints(t, must(Dossier{[]Skill{ComputerUse, Spot, Research, Persuade}, true}.Credential()), "{privileged 6}")
	for expected, items := range map[string][]Skill{
		"a dossier holds at most 4 items, not 5":                    {Law, Spot, Research, Persuade, Listen},
		"each item needs a different skill, and Spot is used again": {Spot, Law, Spot},
		"Computer Use can supply at most 1 of the items":            {ComputerUse, ComputerUse},
	} {
		assertPrints(t, getErrorText(Dossier{Items: items}.Credential()), expected)
	}
}
