package custodians

import (
	"fmt"
	"strings"
)

// WoundDie is rolled on the wound table for each Major Wound.
const WoundDie = 10

// Wound is a row of the wound table.
type Wound struct {
	Roll int
	Name string
	// Always applies whichever variant is suffered.
	Always Effect
	// Variants are the forms that the wound can take, if it has several.
	Variants []Variant
	// Staunch is the difficulty of the First Aid that stops its bleeding, if it
	// bleeds. Ruling: restoring hit points does not stop it.
	Staunch Difficulty
}

// Variant is one form of a wound.
type Variant struct {
	Name   string
	Effect Effect
	// Assumed marks the harsher form, which applies if none was recorded.
	Assumed bool
}

// Wounds is the wound table, in the order of the die.
// House value: which variants are assumed.
func Wounds() []Wound {
	wounds := []Wound{
		{Name: "Concussed", Always: Effect{Penalties: newPenalties(-20, Categories()...)}},
		{Name: "Winded", Always: Effect{Penalties: newPenalties(-20, Physical), LosesAction: true}},
		{Name: "Bleeding", Always: Effect{Bleeding: 1}, Staunch: Average},
		{Name: "Manipulation", Always: Effect{Penalties: newPenalties(-30, Manipulation)}},
		{Name: "Mobility", Always: Effect{Penalties: newPenalties(-30, Physical), HalvesMOV: true}},
		{Name: "Deep bleeding", Always: Effect{Bleeding: 2}, Staunch: Difficult},
		{Name: "Sensory", Always: Effect{Penalties: newPenalties(-40, Perception)}, Variants: []Variant{
			{Name: "sight", Effect: Effect{Penalties: newPenalties(-40, Manipulation)}, Assumed: true},
			{Name: "hearing", Effect: Effect{Penalties: newPenalties(-40, Communication)}},
		}},
		{Name: "Broken", Variants: []Variant{
			{Name: "arm", Effect: Effect{Penalties: newPenalties(-30, Manipulation)}},
			{Name: "leg", Effect: Effect{Penalties: newPenalties(-30, Physical), HalvesMOV: true}, Assumed: true},
		}},
		{Name: "Crippling", Always: Effect{DefendsOnly: true, Crawls: true}},
		{Name: "Catastrophic", Always: Effect{Unconscious: true, DefendsOnly: true, Crawls: true}},
	}
	for i := range wounds {
		wounds[i].Roll = i + 1
	}
	return wounds
}

// WoundFor is the wound for a roll of the [WoundDie].
func WoundFor(roll int) (Wound, error) {
	for _, wound := range Wounds() {
		if wound.Roll == roll {
			return wound, nil
		}
	}
	return Wound{}, fmt.Errorf("the wound die is a d%d and cannot show %d", WoundDie, roll)
}

// WoundNamed finds one of the [Wounds].
func WoundNamed(name string) (Wound, error) {
	return findByName("wound", name, Wounds(), func(w Wound) string { return w.Name })
}

// Effect is what the wound does when no variant was recorded.
func (w Wound) Effect() Effect {
	return Combine(w.Always, findFirstOrLast(w.Variants, func(v Variant) bool { return v.Assumed }).Effect)
}

// VariantEffect is what the wound does in one of its forms, such as "hearing".
func (w Wound) VariantEffect(name string) (Effect, error) {
	variant, err := findByName("form of this wound", name, w.Variants, func(v Variant) string { return v.Name })
	if err != nil {
		return Effect{}, err
	}
	return Combine(w.Always, variant.Effect), nil
}

// WoundForm is a wound as a character sheet records it.
type WoundForm struct {
	Name   string
	Effect Effect
}

// ListWoundForms returns "None", and then each wound, followed by each of its variants, such as "Broken (arm)".
func ListWoundForms() []WoundForm {
	forms := []WoundForm{{Name: "None"}}
	for _, wound := range Wounds() {
		forms = append(forms, WoundForm{wound.Name, wound.Effect()})
		for _, variant := range wound.Variants {
			name := fmt.Sprintf("%s (%s)", wound.Name, variant.Name)
			forms = append(forms, WoundForm{name, Combine(wound.Always, variant.Effect)})
		}
	}
	return forms
}

// Description is the wound's entry in the table, with every variant.
func (w Wound) Description() string {
	var forms []string
	for _, v := range w.Variants {
		forms = append(forms, fmt.Sprintf("%s (%s)", formatSeries("and", v.Effect.listClauses()), v.Name))
	}
	always := w.Always.String()
	switch {
	case forms == nil:
		return always
	case always == "":
		return strings.Join(forms, ", or ")
	default:
		return always + ", with " + formatSeries("or", forms)
	}
}

// IsStaunchedBy reports whether a successful roll of this skill, at this
// difficulty, stops the wound's bleeding. Medicine always does.
func (w Wound) IsStaunchedBy(skill Skill, difficulty Difficulty) bool {
	return skill == Medicine || skill == FirstAid && (w.Staunch != Difficult || difficulty == Difficult)
}
