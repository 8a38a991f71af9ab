package custodians

import (
	"math"
	"slices"
	"testing"

	"rulebook/dice"
)

func TestChanceIsBuiltInOrder(t *testing.T) {
	assertPrints(t, mapValues(func(d Difficulty) int { return d.Apply(45) }, Difficulties()...), "[90 45 22]")
	assertPrints(t, Circumstances(),
		"[{Overwhelming 30} {Favourable 20} {Slightly good 10} {Neutral 0} {Slightly bad -10} {Unfavourable -20} "+
			"{Severe -30}]")
	assertPrints(t, []int{SumCircumstances(30, 20), SumCircumstances(-30, -20), SumCircumstances(30, 20, -20)},
		"[40 -40 30]")
	for name, c := range map[string]struct{ actual, expected int }{
		"difficulty comes first":       {Chance(20, 45, Difficult, 20), 42},
		"the cap spares modifiers":     {Chance(20, 90, Average, -50, -10, -20), 20},
		"the ceiling":                  {Chance(20, 60, Easy, 0), 100},
		"the floor for a base of five": {Chance(5, 10, Average, -30), 5},
		"the floor for a lower base":   {Chance(4, 10, Average, -30), 1},
	} {
		if c.actual != c.expected {
			t.Errorf("%s: got %d, want %d", name, c.actual, c.expected)
		}
	}
}

func TestStatedBands(t *testing.T) {
	assertPrints(t, mapValues(BandsFor(60).Rolls, Results()...), "[{1 3} {4 12} {13 60} {61 97} {98 100}]")
	assertPrints(t, mapValues(BandsFor(100).Rolls, Failure, Fumble), "[{96 99} {100 100}]")
	assertPrints(t, BandsFor(43), "{43 3 9 43 98}")
	assertPrints(t, mapValues(BandsFor, -20, 140), "[{1 1 1 1 96} {100 5 20 95 100}]")
}

func TestBandsCoverEachRollOnceAndFollowTheFormulas(t *testing.T) {
	ceil := func(n, divisor int) int { return int(math.Ceil(float64(n) / float64(divisor))) }
	for chance := 1; chance <= 100; chance++ {
		bands := BandsFor(chance)
		spans := mapValues(bands.Rolls, Results()...)
		assertPrints(t, sumIntegers(mapValues(Span.Len, spans...)), "100")
		for roll := 1; roll <= 100; roll++ {
			expected := Failure
			switch {
			case roll == 100 || roll >= 101-ceil(101-chance, 20):
				expected = Fumble
			case roll <= ceil(chance, 20):
				expected = Critical
			case roll <= ceil(chance, 5):
				expected = Special
			case roll <= chance && roll < 96:
				expected = Success
			}
			for i, result := range Results() {
				if spans[i].Contains(roll) != (result == expected) || bands.Result(roll) != expected {
					t.Fatalf("chance %d, roll %d: want %s alone, got %s and spans %v", chance, roll, expected,
						bands.Result(roll), spans)
				}
			}
		}
	}
}

func TestChanceBracketsAreRunsOfFive(t *testing.T) {
	brackets := ChanceBrackets()
	assertPrints(t, len(brackets), "20")
	for i, bracket := range brackets {
		if expected := (Span{5*i + 1, 5*i + 5}); bracket != expected {
			t.Errorf("got %v, want %v", bracket, expected)
		}
	}
}

func TestReaction(t *testing.T) {
	assertPrints(t, ReadinessSkills(), "[Tradecraft Insight Spot Listen]")
	assertPrints(t, []int{Readiness(16, 58, 25), Readiness(16, 47)}, "[58 48]")
	assertPrints(t, mapValues(Reflex, 9, 10, 12, 13), "[3 4 4 5]")
	assertPrints(t, mapValues(Awareness, 50, 51, 60), "[5 6 6]")
	assertPrints(t, []Tenths{BaseReaction(Lane(4, 6)), BaseReaction(Lane(5, 3))}, "[18 15]")
	assertPrints(t, ReactionModifiers(), "[{Weapon already aimed 2} {Prone -1} {Surprised -3}]")
	assertPrints(t, []Tenths{RoundReaction(176, 4), RoundReaction(120, 1, -1, -3), RoundReaction(120, 1, 2, 2)},
		"[21.6 10 16]")
	assertPrints(t, mapValues(Tenths.Fixed, 180, 176, -1, 0), "[18.0 17.6 −0.1 0.0]")
	assertPrints(t, slices.SortedFunc(slices.Values([]Turn{{170, 10}, {170, 12}, {171, 8}}), CompareTurns),
		"[{17.1 8} {17 12} {17 10}]")
}

func TestRaceOddsMatchTheDice(t *testing.T) {
	assertPrints(t, mapValues(RaceOdds, 1, 2), "[{1 30 3 3 36} {2 36 0 0 36}]")
	for lanes := -3; lanes <= 3; lanes++ {
		race := RaceOdds(lanes)
		margin := must(dice.D(1, 6).Add(dice.D(1, 6).Negate()).Plus(3 * lanes).Odds())
		counts := map[int]int{}
		for _, outcome := range margin.Outcomes() {
			counts[clamp(outcome.Value, -1, 1)] += int(outcome.Ways.Int64())
		}
		if expected := (Race{lanes, counts[1], counts[0], counts[-1], 36}); race != expected {
			t.Errorf("got %v, want %v", race, expected)
		}
	}
}

func TestABaseFromACharacteristicHasTheFamiliarFloor(t *testing.T) {
	hopeless := func(skill Skill) int { return must(SkillNamed(skill)).Chance(30, Difficult, 0, -60) }
	assertPrints(t, mapValues(hopeless, Transposition, Dodge, Persuade, Locks, Medicine), "[5 5 5 5 1]")
}
