package figure

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"rulebook/internal/doc"
	"rulebook/internal/locale"
)

// InheritStampLocations gives each figure the StampLocation of its match among the published figures, so that renaming
// or moving a section, row or column leaves the fingerprint unchanged. A figure inherits nothing if its published
// location still exists, because the old printout then shows it under a label that means something else now.
func (inv Inventory) InheritStampLocations(published []Entry) {
	current := make(map[Location]bool, len(inv.Figures))
	for _, entry := range inv.Figures {
		current[entry.Location] = true
	}
	// A figure that is added to a renamed section shares the section's entry in the ledger.
	sections := map[string]string{}
	matches := matchEntries(published, inv.Figures)
	for i, old := range matches {
		if entry := &inv.Figures[i]; old != nil && (old.Location == entry.Location || !current[old.Location]) {
			entry.StampLocation, sections[entry.Section] = old.StampLocation, old.StampLocation.Section
		}
	}
	for i, old := range matches {
		if entry := &inv.Figures[i]; old == nil {
			entry.StampLocation.Section = cmp.Or(sections[entry.Section], entry.Section)
		}
	}
}

// ComputeFingerprint hashes each figure's StampLocation and value. The order of locations does not affect it, and nor
// do the calls, so renaming a rule does not outdate a printout. The order of the figures within one location does.
func (inv Inventory) ComputeFingerprint() string {
	order := make([]*Entry, len(inv.Figures))
	for i := range order {
		order[i] = &inv.Figures[i]
	}
	slices.SortFunc(order, func(a, b *Entry) int {
		x, y := a.StampLocation, b.StampLocation
		return cmp.Or(cmp.Compare(x.Section, y.Section), cmp.Compare(x.Row, y.Row), cmp.Compare(x.Column, y.Column),
			a.readingIndex-b.readingIndex)
	})
	hash := sha256.New()
	for _, e := range order {
		fmt.Fprintf(hash, "%s\t%s\t%s\t%s\n", e.StampLocation.Section, e.StampLocation.Row, e.StampLocation.Column,
			cmp.Or(e.Branch(), e.Delocalized, e.Value))
	}
	sum := hash.Sum(nil)
	return fmt.Sprintf("%x-%x", sum[:2], sum[2:4])
}

// FormatStamp returns the line that identifies a printout's edition, such as "212 figures · 3f9a-c2d1".
func (inv Inventory) FormatStamp(l locale.Locale) string {
	return l.Translate("figures", inv.Count(doc.Computed)) + " · " + inv.ComputeFingerprint()
}
