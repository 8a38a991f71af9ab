package custodians

import "rulebook/dice"

// KitWeight is the kilograms of the standard kit and a posting's loadout
// together. House value.
const KitWeight = 15

// StandardKit lists what every agent is issued. House value.
func StandardKit() []string {
	return []string{"warrant card", "return docket", "torch", "field dressings", "wireless", "notebook", "flask of tea"}
}

// Weapon is a row of the weapon table.
type Weapon struct {
	Name   string
	Skill  Skill
	Damage dice.Expr
	// Ranges is zero for a melee weapon.
	Ranges Ranges
	// Mode and Shots are zero for a weapon that is not loaded.
	Mode  FireMode
	Shots int
	Kg    int
	// CrossingTech costs Coherence to use.
	CrossingTech bool
}

// IsRanged reports whether the weapon is shot or thrown.
func (w Weapon) IsRanged() bool { return w.Ranges != Ranges{} }

// AddsDamageModifier reports whether the weapon is swung or thrown.
func (w Weapon) AddsDamageModifier() bool { return !w.IsRanged() || w.Skill == Throw }

// Weapons lists the weapons. House value: all but the lance's damage.
func Weapons() []Weapon {
	return []Weapon{
		{Name: "Fist", Skill: Brawl, Damage: dice.D(1, 3)},
		{Name: "Knife", Skill: MeleeWeapon, Damage: dice.D(1, 4).Plus(1)},
		{Name: "Truncheon", Skill: MeleeWeapon, Damage: dice.D(1, 6), Kg: 1},
		{Name: "Fire axe", Skill: MeleeWeapon, Damage: dice.D(1, 8).Plus(1), Kg: 3},
		{Name: "Paperweight", Skill: Throw, Damage: dice.D(1, 4), Ranges: Ranges{5, 10, 15}, Kg: 1},
		{
			Name: "Revolver", Skill: Firearm, Damage: dice.D(1, 10), Ranges: Ranges{10, 25, 50}, Mode: SingleFire,
			Shots: 6, Kg: 1,
		},
		{
			Name: "Automatic", Skill: Firearm, Damage: dice.D(1, 8), Ranges: Ranges{10, 20, 40}, Mode: FastFire,
			Shots: 8, Kg: 1,
		},
		{
			Name: "Rifle", Skill: Firearm, Damage: dice.D(2, 6).Plus(2), Ranges: Ranges{50, 150, 300}, Mode: SlowFire,
			Shots: 1, Kg: 4,
		},
		{
			Name: "Carbine", Skill: Firearm, Damage: dice.D(1, 6), Ranges: Ranges{15, 40, 80}, Mode: RapidFire,
			Shots: 30, Kg: 4,
		},
		{
			Name: "Redaction lance", Skill: EnergyWeapon, Damage: dice.D(1, 4).Plus(6), Ranges: Ranges{15, 30, 60},
			Mode: SingleFire, Shots: 8, Kg: 2, CrossingTech: true,
		},
		{
			Name: "Bleaching lamp", Skill: EnergyWeapon, Damage: dice.D(2, 6), Ranges: Ranges{10, 20, 30},
			Mode: BeamFire, Shots: 10, Kg: 8, CrossingTech: true,
		},
	}
}

// WeaponNamed finds one of the [Weapons].
func WeaponNamed(name string) (Weapon, error) {
	return findByName("weapon", name, Weapons(), func(w Weapon) string { return w.Name })
}

// Armour is a row of the armor table. Its Points apply to every hit location.
type Armour struct {
	Name       string
	Points, Kg int
}

// Armours lists the armor. House value: all but the stab vest's points.
func Armours() []Armour {
	return []Armour{
		{"Overcoat", 1, 2},
		{"Stab vest", 2, 4},
		{"Flak jacket", 4, 10},
		{"Disposal suit", 6, 25},
	}
}

// ArmourNamed finds one of the [Armours].
func ArmourNamed(name string) (Armour, error) {
	return findByName("armour", name, Armours(), func(a Armour) string { return a.Name })
}
