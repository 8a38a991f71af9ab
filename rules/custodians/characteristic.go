package custodians

// Characteristic names one of the scores that describe a person.
type Characteristic string

// The characteristics.
const (
	STR Characteristic = "STR"
	CON Characteristic = "CON"
	SIZ Characteristic = "SIZ"
	DEX Characteristic = "DEX"
	INT Characteristic = "INT"
	POW Characteristic = "POW"
	CHA Characteristic = "CHA"
)

// CharacteristicMultiplier turns a score into a rating, for a roll that no
// skill covers. House value.
const CharacteristicMultiplier = 5

// Characteristics lists the characteristics in the order of the sheet.
// House value: CHA.
func Characteristics() []Characteristic { return []Characteristic{STR, CON, SIZ, DEX, INT, POW, CHA} }

// Measures says what the characteristic is a measure of.
func (c Characteristic) Measures() string {
	return map[Characteristic]string{
		STR: "Strength: what you can lift, force or hold shut",
		CON: "Constitution: what you can survive",
		SIZ: "Size: how much of you there is",
		DEX: "Dexterity: how quick and how neat you are",
		INT: "Intelligence: how soon you see the point",
		POW: "Power: how firmly you insist on existing",
		CHA: "Charm: how long people let you keep talking",
	}[c]
}

// Scores holds one person's characteristics.
type Scores struct{ STR, CON, SIZ, DEX, INT, POW, CHA int }

// Of is the score in one characteristic.
func (s Scores) Of(c Characteristic) int {
	return map[Characteristic]int{STR: s.STR, CON: s.CON, SIZ: s.SIZ, DEX: s.DEX, INT: s.INT, POW: s.POW, CHA: s.CHA}[c]
}

// Total adds the scores up.
func (s Scores) Total() int { return s.STR + s.CON + s.SIZ + s.DEX + s.INT + s.POW + s.CHA }

// CharacteristicRating is the rating for a roll on a bare score.
func CharacteristicRating(score int) int { return score * CharacteristicMultiplier }
