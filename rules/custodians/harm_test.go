package custodians

import (
	"strings"
	"testing"
)

func TestHitPointsAndArmor(t *testing.T) {
	hp := MaxHitPoints(11, 14)
	assertPrints(t, []any{hp, hp.MajorWoundThreshold(), hp.IsMajorWound(6), hp.IsMajorWound(7), hp.After(5),
		hp.After(20)}, "[13 7 false true 8 0]")
	assertPrints(t, mapValues(func(r Result) int { return ArmourAgainst(r, 5) }, Critical, Special, Success), "[0 2 5]")
	assertPrints(t, DamageThrough(1, 4), "0")
}

func TestDamageModifierAtEveryBoundary(t *testing.T) {
	for expected, totals := range map[string]Span{
		"−1d6": {1, 8}, "−1d3": {9, 16}, "none": {17, 24}, "+1d3": {25, 32}, "+1d6": {33, 40}, "+2d6": {41, 50},
		"+3d6": {51, 60}, "+4d6": {61, 70}, "+5d6": {71, 80}, "+6d6": {81, 90}, "+17d6": {191, 200},
	} {
		for _, total := range []int{totals.Low, totals.High} {
			assertPrints(t, DamageModifierFor(total-1, 1), expected)
			if actual := DamageBandFor(total).Totals; actual != totals {
				t.Errorf("%d is in %v, want %v", total, actual, totals)
			}
		}
	}
}

func TestLocations(t *testing.T) {
	assertPrints(t, mapValues(func(l Location) []any {
		return []any{l.Name, l.Melee, l.Ranged, l.Part.Share()}
	}, Locations()...),
		"[[Right leg {1 4} {1 3} 42] [Left leg {5 8} {4 6} 42] [Abdomen {9 11} {7 10} 42] [Chest {12 12} {11 15} 50] "+
			"[Right arm {13 15} {16 17} 35] [Left arm {16 18} {18 19} 35] [Head {19 20} {20 20} 40]]")
	assertPrints(t, mapValues(func(damage HitPoints) PartState {
		return Leg.State(12, damage)
	}, 5, 6, 11, 12), "[working disabled disabled destroyed]")
	assertPrints(t, mapValues(func(p Part) Effect { return p.Effect(Disabled) }, Parts()...),
		"[−30 physical; MOV halved down down −30 manipulation, melee and ranged unconscious]")
	assertPrints(t, mapValues(func(p Part) bool {
		return p.Effect(Destroyed).Dying
	}, Parts()...), "[false true true false true]")
	assertPrints(t, Head.Effect(Working), "")
	assertPrints(t, getErrorText(RangedLocation(21)), "the location die is a d20 and cannot show 21")
}

func TestBothLocationColumnsCoverTheDieOnce(t *testing.T) {
	for roll := 1; roll <= 20; roll++ {
		var melee, ranged []string
		for _, l := range Locations() {
			if l.Melee.Contains(roll) {
				melee = append(melee, l.Name)
			}
			if l.Ranged.Contains(roll) {
				ranged = append(ranged, l.Name)
			}
		}
		assertPrints(t, melee, "["+must(MeleeLocation(roll)).Name+"]")
		assertPrints(t, ranged, "["+must(RangedLocation(roll)).Name+"]")
	}
}

func TestWoundTable(t *testing.T) {
	row := func(roll int) string { w := must(WoundFor(roll)); return w.Name + ": " + w.Description() }
	assertPrints(t, strings.Join(mapValues(row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10), "\n"), `Concussed: −20 to everything
Winded: −20 physical; the action is lost
Bleeding: 1 HP at each round’s end
Manipulation: −30 manipulation
Mobility: −30 physical; MOV halved
Deep bleeding: 2 HP at each round’s end
Sensory: −40 perception, with −40 manipulation (sight) or −40 communication (hearing)
Broken: −30 manipulation (arm), or −30 physical and MOV halved (leg)
Crippling: may only defend; MOV 1
Catastrophic: unconscious; may only defend; MOV 1`)
	assertPrints(t, getErrorText(WoundFor(11)), "the wound die is a d10 and cannot show 11")
}

func TestInjuriesAddUp(t *testing.T) {
	concussed, sensory, broken := must(WoundFor(1)).Effect(), must(WoundFor(7)), must(WoundFor(8))
	penalties := func(effects ...Effect) []int {
		return mapValues(func(c Category) int { return InjuryPenalty(c, effects...) }, Categories()...)
	}
	assertPrints(t, Categories(), "[physical manipulation perception communication mental melee ranged]")
	assertPrints(t, penalties(concussed, concussed), "[-40 -40 -40 -40 -40 -40 -40]")
	assertPrints(t, penalties(sensory.Effect(), Arm.Effect(Disabled)), "[0 -70 -40 0 0 -30 -30]")
	assertPrints(t, penalties(must(sensory.VariantEffect("hearing"))), "[0 0 -40 -40 0 0 0]")
	assertPrints(t, broken.Effect(), "−30 physical; MOV halved")
	assertPrints(t, getErrorText(broken.VariantEffect("heart")),
		`there is no form of this wound called "heart": choose from arm, leg`)
}

func TestStoppingBleeding(t *testing.T) {
	light, deep := must(WoundNamed("Bleeding")), must(WoundNamed("Deep bleeding"))
	assertPrints(t, []bool{
		light.IsStaunchedBy(FirstAid, Average), deep.IsStaunchedBy(FirstAid, Average),
		deep.IsStaunchedBy(FirstAid, Difficult),
		deep.IsStaunchedBy(Medicine, Easy), light.IsStaunchedBy(Repair, Difficult),
	}, "[true false true true false]")
	assertPrints(t, Combine(light.Effect(), deep.Effect()).Bleeding, "3")
}

func TestDying(t *testing.T) {
	assertPrints(t, mapValues(HitPoints.Condition, 3, 2, 1, 0), "[up down down dying]")
	assertPrints(t, mapValues(HitPoints.DeathCount, 11, 4), "[6 3]")
	assertPrints(t, []any{FirstAidHealing(), StabilisingSkills()}, "[1d3 [First Aid Medicine]]")
	stable := Decline{}.AfterRound().AfterTreatment(Failure).AfterTreatment(Fumble).AfterTreatment(Success).AfterRound()
	assertPrints(t, []any{stable, stable.IsFatal(4), stable.AfterDamage(), stable.AfterDamage().IsFatal(4)},
		"[{2 true} false {3 false} true]")
	for _, band := range CoherenceBands() {
		if band.DeathRecord() == "" {
			t.Errorf("no record of a death for %s", band.Name)
		}
	}
}

func TestEnvironment(t *testing.T) {
	assertPrints(t, FallOf(2).Damage.IsZero(), "true")
	assertPrints(t, mapValues(FallOf, 3, 10, 59, 60, 500), "[{3 1d6} {10 3d6} {59 19d6} {60 20d6} {500 20d6}]")
	assertPrints(t, []any{AirlessDamage, BreathFor(11)}, "[1 {22 11}]")
}

func TestEncumbrance(t *testing.T) {
	assertPrints(t, mapValues(Encumbrance, 0, 1, 5, 10, 15, 20, 30),
		"[{0 0 0 0 0} {1 0 0 0 −0.1} {5 0 0 0 −0.5} {10 1 -10 -1 −1} {15 1 -10 -1 −1.5} {20 2 -20 -2 −2} {30 3 -30 "+
			"-3 −3}]")
	assertPrints(t, mapValues(Encumbrance(10).Penalty, Categories()...), "[-10 -10 0 0 0 -10 -10]")
	assertPrints(t, KgOver(15, FreeCarry(10, 11)), "0")
}
