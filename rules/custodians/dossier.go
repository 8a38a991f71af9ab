package custodians

import (
	"fmt"
	"slices"
)

// The limits of a dossier. House value.
const (
	// MaxDossierItems is the most items that a dossier holds.
	MaxDossierItems = 4
	// MaxComputerItems is the most items that Computer Use can supply.
	MaxComputerItems = 1
	// BaseTrust is a credential's Trust before its items are counted.
	BaseTrust = 2
	// StartingTier is a credential's scope until something widens it.
	StartingTier = Routine
)

// StartingTrust returns the Trust of a credential whose dossier has the given number of items.
func StartingTrust(items int) int { return BaseTrust + min(items, MaxDossierItems) }

// Dossier is the information gathered about a credential's owner.
type Dossier struct {
	// Items holds the skill that won each item, in a scene of its own.
	Items []Skill
	// ShowsWork is set if an item shows what the owner does.
	ShowsWork bool
}

// Credential is another person's access rights, as used by an agent.
type Credential struct {
	Scope Tier
	Trust int
}

// Credential builds a credential from the dossier, or says why it cannot.
func (d Dossier) Credential() (Credential, error) {
	if len(d.Items) > MaxDossierItems {
		return Credential{}, fmt.Errorf("a dossier holds at most %d items, not %d", MaxDossierItems, len(d.Items))
	}
	var byComputer int
	for i, skill := range d.Items {
		if skill == ComputerUse {
			byComputer++
		} else if slices.Contains(d.Items[:i], skill) {
			return Credential{}, fmt.Errorf("each item needs a different skill, and %s is used again", skill)
		}
	}
	if byComputer > MaxComputerItems {
		return Credential{}, fmt.Errorf("%s can supply at most %d of the items", ComputerUse, MaxComputerItems)
	}
	credential := Credential{StartingTier, StartingTrust(len(d.Items))}
	if d.ShowsWork {
		credential.Scope = credential.Scope.Widened()
	}
	return credential, nil
}
