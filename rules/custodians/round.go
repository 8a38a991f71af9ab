package custodians

const (
	// MetresWithAction is how far you move at BaseMOV in a round when you act.
	MetresWithAction = 15
	// MetresWithoutAction is how far you move at BaseMOV if you do nothing else.
	MetresWithoutAction = 30
	// CoverPenalty is what solid partial cover gives the attacker.
	CoverPenalty = -30
	// BaseMOV is everyone's MOV when unhurt and unladen. House value.
	BaseMOV = 10
	// MinMOV is the least that load and wounds can leave you. House value.
	MinMOV = 1
	// AimBonus is added to your next shot after a round spent aiming. House value.
	AimBonus = 20
)

// Actions lists what you can do with your one action in a round.
func Actions() []string {
	return []string{"attack", "aim", "take cover", "reload", "give First Aid", "work a device"}
}

// Movement is how many meters you can cover in a round.
type Movement struct{ MOV, WithAction, WithoutAction int }

// MovementAt scales the usual distances by your MOV, rounding down.
func MovementAt(mov int) Movement {
	return Movement{mov, MetresWithAction * mov / BaseMOV, MetresWithoutAction * mov / BaseMOV}
}

// MOV returns [BaseMOV] after applying load and then each of effects.
func MOV(load Load, effects ...Effect) int {
	mov := max(BaseMOV+load.MOV, MinMOV)
	for _, effect := range effects {
		mov = effect.ApplyToMOV(mov)
	}
	return mov
}

// ApplyToMOV returns mov as reduced by the effect.
func (e Effect) ApplyToMOV(mov int) int {
	if e.HalvesMOV {
		mov /= 2
	}
	if e.Crawls {
		mov = min(mov, CrawlingMOV)
	}
	return max(mov, MinMOV)
}
