package custodians

import "testing"

func TestTheRound(t *testing.T) {
	assertPrints(t, Actions(), "[attack aim take cover reload give First Aid work a device]")
	assertPrints(t, mapValues(MovementAt, BaseMOV, 5), "[{10 15 30} {5 7 15}]")
	assertPrints(t, CoverPenalty, "-30")
}

func TestMOV(t *testing.T) {
	mobility, crippling := must(WoundFor(5)).Effect(), must(WoundFor(9)).Effect()
	assertPrints(t, []int{
		MOV(Load{}), MOV(Encumbrance(20), mobility), MOV(Load{}, mobility, Leg.Effect(Disabled)),
		MOV(Load{}, crippling), MOV(Encumbrance(200)),
	}, "[10 4 2 1 1]")
}

func TestDefenses(t *testing.T) {
	assertPrints(t, mapValues(NthDefence, 1, 2, 3, 4, 5), "[{1 0} {2 -30} {3 -60} {4 -90} {5 -120}]")
	assertPrints(t, DodgeBase(13), "26")
	assertPrints(t, mapValues(Result.Rank, Results()...), "[3 2 1 0 0]")
	for attack, expected := range map[Result]string{
		Critical: "[failure success special critical critical]",
		Special:  "[failure failure success special special]",
		Success:  "[failure failure failure success success]",
		Failure:  "[failure failure failure failure failure]",
		Fumble:   "[failure failure failure failure failure]",
	} {
		assertPrints(t, mapValues(func(defense Result) Result {
			return Defend(attack, defense)
		}, Results()...), expected)
	}
}

func TestShooting(t *testing.T) {
	assertPrints(t, FireModes(), "[Slow Single Fast Rapid Beam]")
	assertPrints(t, mapValues(FireMode.ToHit, append(FireModes(), "")...), "[10 0 0 0 5 0]")
	assertPrints(t, []int{SecondShotPenalty, MainHandPenalty, OffHandPenalty, TrainedHandsPenalty}, "[-20 -20 -40 -20]")
	assertPrints(t, mapValues(SustainedFire, 0, 1, 3, 4), "[0 10 30 30]")
	assertPrints(t, Bursts(), "[{Short 3 -10 1 2 3} {Long 6 -20 2 4 5} {Full 10 -30 3 5 7}]")
	assertPrints(t, mapValues(Bursts()[2].Hits, Results()...), "[7 5 3 0 0]")
}

func TestRangeBandsIncludeTheirUpperBound(t *testing.T) {
	assertPrints(t, RangeBands(),
		"[{Short 0 false} {Medium -10 false} {Long -30 false} {Extreme -50 false} {Beyond 0 true}]")
	band := func(meters int) string { return Ranges{15, 30, 60}.Band(meters).Name }
	assertPrints(t, mapValues(band, 0, 15, 16, 30, 31, 60, 61, 120, 121),
		"[Short Short Medium Medium Long Long Extreme Extreme Beyond]")
}

func TestCraft(t *testing.T) {
	assertPrints(t, mapValues(func(s Station) []any { return []any{s.Name, s.Skill, s.Heat} }, Stations()...),
		"[[Helm Pilot 1] [Guns Energy Weapon 2] [Sensors Computer Use 0] [Engines Engineering -3] "+
			"[Damage control Repair 0] [Signals Persuade 0] [Medical First Aid 0] [Anchor Transposition 2]]")
	guns, engines := must(StationNamed("Guns")), must(StationNamed("Engines"))
	assertPrints(t, []int{guns.HeatAfter(3, Failure), guns.HeatAfter(9, Success), engines.HeatAfter(5, Failure),
		engines.HeatAfter(2, Special)}, "[5 10 5 0]")
	states := func(heat int) []string {
		return mapValues(func(s HeatState) string { return s.Name }, HeatStatesAt(heat)...)
	}
	assertPrints(t, mapValues(states, 3, 4, 5, 6, 7, 8),
		"[[] [Loud] [Loud] [Loud Blind] [Loud Blind] [Loud Blind Slow]]")
	assertPrints(t, CraftBands(),
		"[{Docked 0 false} {Knife 20 false} {Close 10 false} {Standoff -10 false} {Distant -30 false} {Gone 0 true}]")
}
