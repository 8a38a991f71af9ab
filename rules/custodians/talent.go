package custodians

import "fmt"

// Talent is a special ability that a posting grants.
type Talent string

// The talents.
const (
	Ambidextrous  Talent = "Ambidextrous"
	BedsideManner Talent = "Bedside Manner"
	GoodWithForms Talent = "Good with Forms"
	Homing        Talent = "Homing"
	KnowsAMan     Talent = "Knows a Man"
	LightSleeper  Talent = "Light Sleeper"
	MakeDo        Talent = "Make Do"
	NoseForIt     Talent = "Nose for It"
	OldHand       Talent = "Old Hand"
	SeenWorse     Talent = "Seen Worse"
	TotalRecall   Talent = "Total Recall"
	Unmemorable   Talent = "Unmemorable"
)

// Talents lists the talents. House value.
func Talents() []Talent {
	return []Talent{
		Ambidextrous, BedsideManner, GoodWithForms, Homing, KnowsAMan, LightSleeper,
		MakeDo, NoseForIt, OldHand, SeenWorse, TotalRecall, Unmemorable,
	}
}

// Effect says what the talent lets you do.
func (t Talent) Effect() string {
	return map[Talent]string{
		Ambidextrous: fmt.Sprintf("You are trained with a weapon in each hand: %s to both.",
			formatSigned(TrainedHandsPenalty)),
		BedsideManner: "Talking someone down is Easy for you.",
		GoodWithForms: "Once a case, a request that you make costs no Trust.",
		Homing:        "Once a case, make a return as if the clock stood a step earlier.",
		KnowsAMan:     "Once a case, name someone local who owes you a small favour.",
		LightSleeper:  "You are never surprised.",
		MakeDo:        "Poor tools, or none, are never a circumstance against you.",
		NoseForIt:     "Once a scene, ask whether a thing in view is misfiled. The GM answers truly.",
		OldHand:       "Once a case, reroll a failure with a trained skill. A fumble stands.",
		SeenWorse:     "Once a case, decline a gain of Panic.",
		TotalRecall:   "You remember every page that you have read, as it was when you read it.",
		Unmemorable:   "Once a case, a red flag that you break goes unnoticed.",
	}[t]
}
