package custodians

import "rulebook/dice"

// HitPoints measures damage, and how much of it a character can take.
type HitPoints int

const (
	// HitPointDivisor divides CON + SIZ to give hit points, rounding up.
	HitPointDivisor = 2
	// MajorWoundDivisor divides maximum hit points to give the Major Wound
	// threshold, rounding up.
	MajorWoundDivisor = 2
	// SpecialArmourDivisor divides armor against a special, rounding down.
	SpecialArmourDivisor = 2
	// DamageStep is how much STR + SIZ, or part of it, earns each further die
	// past the end of the DamageBands.
	DamageStep = 10
)

// MaxHitPoints returns (con + siz) / 2, rounded up. CON 11 and SIZ 14 give 13.
func MaxHitPoints(con, siz int) HitPoints { return HitPoints(divideUp(con+siz, HitPointDivisor)) }

// MajorWoundThreshold is the smallest blow that is a Major Wound to someone
// with this maximum. With 13 hit points, your threshold is 7.
func (hp HitPoints) MajorWoundThreshold() HitPoints { return divideUp(hp, MajorWoundDivisor) }

// IsMajorWound reports whether one blow, after armor, is a Major Wound to
// someone with this maximum.
func (hp HitPoints) IsMajorWound(blow HitPoints) bool { return blow >= hp.MajorWoundThreshold() }

// After returns hp less damage, and at least 0.
func (hp HitPoints) After(damage HitPoints) HitPoints { return clampToZero(hp - damage) }

// ArmourAgainst returns the points of armor that count against blow: none against a critical, and a fraction against a
// special.
func ArmourAgainst(blow Result, armor int) int {
	switch blow {
	case Critical:
		return 0
	case Special:
		return armor / SpecialArmourDivisor
	default:
		return armor
	}
}

// DamageThrough returns rolled less armor, and at least 0.
func DamageThrough(rolled, armor int) HitPoints { return HitPoints(clampToZero(rolled - armor)) }

// DamageModifier is the dice added to melee and thrown damage.
type DamageModifier struct{ Dice dice.Expr }

// String writes the modifier as the sheet does: +1d3, −1d6 or none.
func (m DamageModifier) String() string {
	switch {
	case m.Dice.IsZero():
		return "none"
	case m.Dice.Max() > m.Dice.Negate().Max():
		return "+" + m.Dice.String()
	default:
		return toTrueMinus(m.Dice.String())
	}
}

// DamageBand is a range of STR + SIZ totals that share a damage modifier.
type DamageBand struct {
	Totals   Span
	Modifier DamageModifier
}

// The last of the DamageBands, from which larger totals carry on.
const (
	topBandTotal = 70
	topBandDice  = 4
	topBandSides = 6
)

// DamageBands lists the damage modifiers up to where they become regular.
func DamageBands() []DamageBand {
	var bands []DamageBand
	var totals Span
	add := func(upTo int, modifier dice.Expr) {
		totals = totals.nextSpanTo(upTo)
		bands = append(bands, DamageBand{totals, DamageModifier{modifier}})
	}
	add(8, dice.D(1, 6).Negate())
	add(16, dice.D(1, 3).Negate())
	add(24, dice.Expr{})
	add(32, dice.D(1, 3))
	add(40, dice.D(1, 6))
	add(50, dice.D(2, 6))
	add(60, dice.D(3, 6))
	add(topBandTotal, dice.D(topBandDice, topBandSides))
	return bands
}

// DamageBandFor is the band that holds a total of STR + SIZ, however large.
func DamageBandFor(total int) DamageBand {
	for _, band := range DamageBands() {
		if total <= band.Totals.High {
			return band
		}
	}
	steps := divideUp(total-topBandTotal, DamageStep)
	high := topBandTotal + steps*DamageStep
	return DamageBand{
		Span{High: high - DamageStep}.nextSpanTo(high), DamageModifier{dice.D(topBandDice+steps, topBandSides)},
	}
}

// DamageModifierFor returns the damage modifier for str + siz. STR 13 and SIZ 14 give +1d3.
func DamageModifierFor(str, siz int) DamageModifier { return DamageBandFor(str + siz).Modifier }
