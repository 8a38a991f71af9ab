package custodians

import (
	"fmt"
	"slices"
)

// Ruling is the interpretation chosen where the designer's texts disagree or are unclear.
type Ruling struct {
	Matter string
	// Stands is the interpretation in force, using the current constants.
	Stands string
	// SetAside is the other reading, in the old text's own numbers, or "" if the
	// texts offer none.
	SetAside string
}

// Rulings lists the rulings in the order of the rules.
func Rulings() []Ruling {
	example := BandsFor(43)
	var pools []string
	for _, art := range Arts() {
		pools = append(pools, fmt.Sprintf("%d–%d", art.Pool.Low, art.Pool.High))
	}
	return []Ruling{
		{"The cap", fmt.Sprintf("Only circumstances are held to ±%d", CircumstanceCap), "So is every other modifier"},
		{"The floor", fmt.Sprintf("A skill with a base of at least %d never falls below %d", FamiliarBase,
			FamiliarFloor),
			"Any skill can fall to 1"},
		{"Further defences", fmt.Sprintf("Your second is at %s and your third at %s, and so on",
			formatSigned(DefenceStep), formatSigned(NthDefence(3).Modifier)),
			"Your second is at −60 and your third at −90, as the old screen may have meant"},
		{"A lesser defence", "Its rank comes off the blow’s, and what is left decides armour", ""},
		{"Flagged credentials", "You may force one, at the price of a stage of merging", ""},
		{
			"Bleeding", "It goes on even if hit points are restored",
			"One First Aid roll both restores them and stops it",
		},
		{"Coherence and talk", "Communication skills suffer both of a band’s penalties", ""},
		{"The way home", "You roll for extraction, and again for the return", "A single roll covers both"},
		{
			"A fumbled return",
			fmt.Sprintf("Its cost of %d Coherence is that of any fumbled crossing, and is paid once",
				FumbledCrossingCost), "",
		},
		{"Pools of Arts", "They are for Coherence " + formatSeries("and", slices.Compact(pools)), ""},
		{"Free carry", "Where one text has MAS, read SIZ", "MAS is a characteristic in its own right"},
		{"The tracks of a case", "They are " + formatSeries("and", Tracks()), ""},
		{"Ceyla’s bands", fmt.Sprintf("At a chance of %d the formulas give %02d, %02d and %02d", example.Chance,
			example.Critical, example.Special, example.Fumble),
			"02, 08 and 97, which were typed into the old example and went stale"},
	}
}
