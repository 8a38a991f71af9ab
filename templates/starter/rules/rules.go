// Package rules holds the rules of The Midnight Pantry. Every number in the book comes from here or from its data
// directory.
package rules

import "math"

// SneakDice is the dice expression of a sneak roll.
const SneakDice = "2d6"

const (
	emptyPawedTarget = 5
	morselsForEach   = 4
)

// SneakTarget returns the minimum successful roll. It rises by one for every two ounces carried, rounding up.
func SneakTarget(ounces int) int { return emptyPawedTarget + int(math.Ceil(float64(ounces)/2)) }

// Sneaks reports whether a sneak roll succeeds.
func Sneaks(roll, ounces int) bool { return roll >= SneakTarget(ounces) }

// Feast is how many morsels feed a band of mice.
func Feast(mice int) int { return mice * morselsForEach }

// Mood is what the cat does on a range of rolls.
type Mood struct {
	Low, High int
	Deed      string
}

// CatDie is what you roll when the cat hears you.
const CatDie = "d6"

// CatMoods covers every face of CatDie.
var CatMoods = []Mood{
	{1, 3, "Dreams of sardines. Tiptoe home with your loot."},
	{4, 5, "Opens an eye. Drop your loot and run."},
	{6, 6, "Pounces! Hide in the teapot until dawn."},
}

// All gives each rule the name that templates call it by.
func All() map[string]any {
	return map[string]any{
		"sneakDice":   SneakDice,
		"sneakTarget": SneakTarget,
		"sneaks":      Sneaks,
		"feast":       Feast,
		"catDie":      CatDie,
		"catMoods":    CatMoods,
	}
}
