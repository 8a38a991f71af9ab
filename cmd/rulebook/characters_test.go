package main

import (
	"fmt"
	"math/rand/v2"

	"rulebook/internal/numeral"
	"rulebook/rules/contractors"
	"rulebook/rules/custodians"
)

// A sheetCase holds the inputs of a sheet, and the values that the Go rules compute from them, by field name.
type sheetCase struct {
	inputs   [][2]string
	expected map[string]string
}

// enterRandomNumber adds an input from low to high, in multiples of step, and returns it.
func (f *sheetCase) enterRandomNumber(random *rand.Rand, name string, low, high, step int) int {
	n := low + step*random.IntN((high-low)/step+1)
	f.inputs = append(f.inputs, [2]string{name, fmt.Sprint(n)})
	return n
}

func (f *sheetCase) expectValue(name string, v any) {
	f.expected[name] = numeral.ToTrueMinus(fmt.Sprint(v))
}

func (f *sheetCase) expectBands(names [4]string, chance int) {
	b := custodians.BandsFor(chance)
	for i, roll := range []int{b.Critical, b.Special, b.Success, b.Fumble} {
		f.expectValue(names[i], fmt.Sprintf("%02d", roll%100))
	}
}

func (f *sheetCase) expectRating(name string, rating int) {
	f.expectBands([4]string{name + ", critical", name + ", special", name + ", success", name + ", fumble"}, rating)
}

func generateAgent(random *rand.Rand) sheetCase {
	f := sheetCase{expected: map[string]string{}}
	var c custodians.Character
	s := &c.Scores
	for i, score := range []*int{&s.STR, &s.CON, &s.SIZ, &s.DEX, &s.INT, &s.POW, &s.CHA} {
		name := string(custodians.Characteristics()[i])
		*score = f.enterRandomNumber(random, name, 3, 24, 1)
		f.expectValue(name+" roll", custodians.CharacteristicRating(*score))
	}
	c.OtherKg = f.enterRandomNumber(random, "Kg carried", 0, 80, 1)
	for _, entry := range custodians.Skills() {
		if random.IntN(3) == 0 { // The others are left blank, and count as their base.
			c.Ratings = append(c.Ratings, custodians.Rating{
				Skill: entry.Skill, Rating: f.enterRandomNumber(random, string(entry.Skill), 1, 105, 1),
			})
		}
		f.expectRating(string(entry.Skill),
			entry.Chance(c.Rating(entry.Skill), custodians.Average, 0, c.Load().Penalty(entry.Category)))
	}
	f.expectRating("First Art rating", f.enterRandomNumber(random, "First Art rating", 1, 105, 1))
	for _, location := range custodians.Locations() {
		f.expectValue(location.Name+" capacity", location.Part.Capacity(c.HitPoints()))
	}
	for name, v := range map[string]any{
		"Hit points": c.HitPoints(), "Major Wound": c.HitPoints().MajorWoundThreshold(),
		"Damage modifier": c.DamageModifier(),
		"Reflex":          custodians.Reflex(s.DEX), "Base Reaction": custodians.BaseReaction(c.Lane()),
		"Reaction": c.Reaction().Fixed(),
		"Kg over":  c.Load().KgOver, "Skill penalty": c.Load().Skills, "MOV": custodians.MOV(c.Load()),
		"Second Art rating, critical": "",
	} {
		f.expectValue(name, v)
	}
	return f
}

func generateRoll(random *rand.Rand) sheetCase {
	difficulty := custodians.Difficulties()[random.IntN(3)]
	skill, band := custodians.Skills()[random.IntN(3)], custodians.RangeBands()[random.IntN(4)]
	f := sheetCase{expected: map[string]string{}, inputs: [][2]string{{"Difficulty", string(difficulty)}}}
	chance := skill.Chance(f.enterRandomNumber(random, "Rating", 1, 105, 1), difficulty,
		f.enterRandomNumber(random, "Circumstances", -90, 90, 10),
		f.enterRandomNumber(random, "Other modifiers", -60, 40, 5), band.ToHit)
	f.inputs = append(f.inputs, [2]string{"Skill", string(skill.Skill)}, [2]string{"Range", band.Name})
	f.expectValue("Chance", chance)
	f.expectBands([4]string{"Critical", "Special", "Success", "Fumble"}, chance)
	return f
}

func generateContractor(random *rand.Rand) sheetCase {
	f := sheetCase{expected: map[string]string{}}
	motivation := contractors.Motivation(f.enterRandomNumber(random, "Motivation", 0, 99, 1))
	for _, stat := range []string{"First Stat", "Third Stat", "Sixth Stat"} {
		check := contractors.NewCheck(f.enterRandomNumber(random, stat, 0, 30, 1), motivation)
		f.expectValue(stat+", Target", check.Target())
		f.expectValue(stat+", with advantage", check.WithAdvantage().Target())
		f.expectValue(stat+", with disadvantage", check.WithoutSkill().Target())
	}
	return f
}
