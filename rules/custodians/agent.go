package custodians

import (
	"errors"
	"fmt"
	"slices"
)

// The rules for making an agent. House value.
const (
	// ScorePoints is shared among a new agent's characteristics.
	ScorePoints = 84
	// MinScore is the least that a new agent has in any characteristic.
	MinScore = 8
	// MaxScore is the most that a new agent has in any characteristic.
	MaxScore = 17
	// MinKeyScore is the least in the posting's key characteristic.
	MinKeyScore = 13
	// TrainingBonus is added to each of the posting's trained skills.
	TrainingBonus = 35
	// InterestCount is how many different skills a player picks as interests.
	InterestCount = 6
	// InterestBonus is added to each of them, trained or not.
	InterestBonus = 20
	// MaxStartingRating is the most that a new agent has in any skill.
	MaxStartingRating = 75
	// MaxWeapons is how many weapons a new agent may draw.
	MaxWeapons = 2
)

// Agent is the choices that a player makes to create a Custodian.
type Agent struct {
	Name        string
	Description string
	// Anchor is someone or something that knew the agent's old self.
	Anchor    string
	Scores    Scores
	Interests []Skill
	// Posting, Weapons and Armour are names from their tables. Armour may be "".
	Posting string
	Weapons []string
	Armour  string
}

// Character computes the agent's statistics. It fails only on an unknown name; [Agent.Validate] checks the other rules.
func (a Agent) Character() (Character, error) {
	posting, err := PostingNamed(a.Posting)
	if err != nil {
		return Character{}, err
	}
	c := Character{Name: a.Name, Description: a.Description, Scores: a.Scores, OtherKg: KitWeight}
	for _, entry := range Skills() {
		base := entry.BaseFor(a.Scores)
		rating := base
		if slices.Contains(posting.Trained, entry.Skill) {
			rating += TrainingBonus
		}
		if slices.Contains(a.Interests, entry.Skill) {
			rating += InterestBonus
		}
		if rating > base {
			c.Ratings = append(c.Ratings, Rating{entry.Skill, min(rating, MaxStartingRating)})
		}
	}
	return c.withEquipment(a.Armour, a.Weapons...)
}

// Validate reports every way in which the agent breaks the rules for making
// one, or returns nil.
func (a Agent) Validate() error {
	_, err := a.Character()
	errs := slices.Concat([]error{err}, a.validateScores(), a.validateInterests())
	if len(a.Weapons) > MaxWeapons {
		errs = append(errs, fmt.Errorf("%d weapons are drawn, and the limit is %d", len(a.Weapons), MaxWeapons))
	}
	return errors.Join(errs...)
}

func (a Agent) validateScores() (errs []error) {
	if total := a.Scores.Total(); total != ScorePoints {
		errs = append(errs, fmt.Errorf("the characteristics total %d, not %d", total, ScorePoints))
	}
	for _, c := range Characteristics() {
		if score := a.Scores.Of(c); score < MinScore || score > MaxScore {
			errs = append(errs, fmt.Errorf("%s is %d, outside %d to %d", c, score, MinScore, MaxScore))
		}
	}
	if posting, err := PostingNamed(a.Posting); err == nil && a.Scores.Of(posting.Key) < MinKeyScore {
		errs = append(errs, fmt.Errorf("the posting of %s needs %s %d", posting.Name, posting.Key, MinKeyScore))
	}
	return errs
}

func (a Agent) validateInterests() (errs []error) {
	if len(a.Interests) != InterestCount {
		errs = append(errs, fmt.Errorf("there are %d interests, not %d", len(a.Interests), InterestCount))
	}
	for i, skill := range a.Interests {
		if _, err := SkillNamed(skill); err != nil {
			errs = append(errs, err)
		}
		if slices.Contains(a.Interests[:i], skill) {
			errs = append(errs, fmt.Errorf("%s is an interest more than once", skill))
		}
	}
	return errs
}
