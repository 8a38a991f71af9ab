package custodians

import (
	"fmt"
	"slices"
	"strings"
)

// CrawlingMOV is the MOV of someone who can only crawl.
const CrawlingMOV = 1

// Penalty is a modifier to the skills of some categories.
type Penalty struct {
	Amount     int
	Categories []Category
}

func newPenalties(amount int, categories ...Category) []Penalty {
	return []Penalty{{amount, categories}}
}

func (p Penalty) appliesTo(category Category) bool {
	return slices.Contains(p.Categories, category) || slices.Equal(p.Categories, Categories())
}

// String writes the penalty as the tables do: −30 physical.
func (p Penalty) String() string {
	if p.appliesTo(General) {
		return formatSigned(p.Amount) + " to everything"
	}
	return formatSigned(p.Amount) + " " + formatSeries("and", p.Categories)
}

// Effect is the consequences of a wound or a damaged location.
type Effect struct {
	Penalties []Penalty
	// Bleeding is lost at the end of each round.
	Bleeding    HitPoints
	LosesAction bool
	HalvesMOV   bool
	// Crawls caps MOV at CrawlingMOV.
	Crawls      bool
	DefendsOnly bool
	Down        bool
	Unconscious bool
	Dying       bool
}

// Combine adds effects together: two concussions are −40. For MOV, which is
// halved once for each effect, use [MOV].
func Combine(effects ...Effect) (all Effect) {
	for _, e := range effects {
		all.Penalties = append(all.Penalties, e.Penalties...)
		all.Bleeding += e.Bleeding
		all.LosesAction = all.LosesAction || e.LosesAction
		all.HalvesMOV = all.HalvesMOV || e.HalvesMOV
		all.Crawls = all.Crawls || e.Crawls
		all.DefendsOnly = all.DefendsOnly || e.DefendsOnly
		all.Down = all.Down || e.Down
		all.Unconscious = all.Unconscious || e.Unconscious
		all.Dying = all.Dying || e.Dying
	}
	return all
}

// InjuryPenalty returns the total modifier from effects to a skill in category.
func InjuryPenalty(category Category, effects ...Effect) (total int) {
	for _, p := range Combine(effects...).Penalties {
		if p.appliesTo(category) {
			total += p.Amount
		}
	}
	return total
}

// String describes the effect, from the same fields that [InjuryPenalty] and
// [MOV] read.
func (e Effect) String() string { return strings.Join(e.listClauses(), "; ") }

func (e Effect) listClauses() []string {
	var clauses []string
	for _, p := range e.Penalties {
		clauses = append(clauses, p.String())
	}
	addClause := func(applies bool, clause string) {
		if applies {
			clauses = append(clauses, clause)
		}
	}
	addClause(e.Bleeding != 0, fmt.Sprintf("%d HP at each round’s end", e.Bleeding))
	addClause(e.LosesAction, "the action is lost")
	addClause(e.Dying, "dying")
	addClause(e.Unconscious, "unconscious")
	addClause(e.Down, "down")
	addClause(e.DefendsOnly, "may only defend")
	addClause(e.HalvesMOV, "MOV halved")
	addClause(e.Crawls, fmt.Sprintf("MOV %d", CrawlingMOV))
	return clauses
}
