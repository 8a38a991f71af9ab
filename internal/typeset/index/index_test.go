package index

import (
	"fmt"
	"testing"

	"rulebook/internal/doc"
)

func formatIndex(lang string, terms ...doc.Term) (text string) {
	var index Index[int]
	for location := range terms {
		index.Add(&terms[location], location)
	}
	formatEntry := func(entry *Entry[int]) string {
		if len(entry.See) > 0 {
			return fmt.Sprint(entry.Term, entry.Places, entry.GetSeeKey(), entry.See)
		}
		return fmt.Sprint(entry.Term, entry.Places)
	}
	for _, group := range index.SortIntoGroups(lang) {
		text += "(" + group.Initial + ":"
		for _, entry := range group.Entries {
			text += " " + formatEntry(entry)
			for _, subentry := range entry.Subentries {
				text += "/" + formatEntry(subentry)
			}
		}
		text += ") "
	}
	return text
}

func TestEntriesAreSortedByLanguage(t *testing.T) {
	var terms []doc.Term
	for _, entry := range []string{"Zeal", "axe", "Ånger", "d100", " AXE ", "d6", "2nd try", " "} {
		terms = append(terms, doc.Term{Entry: entry})
	}
	for lang, expected := range map[string]string{
		"en": "(: 2nd try[6]) (A: Ånger[2] Axe[1 4]) (D: d6[5] d100[3]) (Z: Zeal[0]) ",
		"sv": "(: 2nd try[6]) (A: Axe[1 4]) (D: d6[5] d100[3]) (Z: Zeal[0]) (Å: Ånger[2]) ",
	} {
		if actual := formatIndex(lang, terms...); actual != expected {
			t.Errorf("%s:\nactual   %s\nexpected %s", lang, actual, expected)
		}
	}
}

func TestSubentriesSortKeysAndCrossReferences(t *testing.T) {
	actual := formatIndex("en",
		doc.Term{Entry: "wounds!healing"}, doc.Term{Entry: "Wounds!bleeding"},
		doc.Term{Entry: "The Wood", SortKey: "Wood"},
		doc.Term{Entry: "Injury", See: "wounds!bleeding"}, doc.Term{Entry: "Charge!"},
		doc.Term{Entry: "Charge!", See: "Run"},
		doc.Term{Entry: "Wounds!the cost", SortKey: "cost"},
	)
	expected := "(C: Charge![4]see_also[Run]) (I: Injury[]see[Wounds: bleeding]) " +
		"(W: The Wood[2] Wounds[]/bleeding[1]/the cost[6]/healing[0]) "
	if actual != expected {
		t.Errorf("\nactual   %s\nexpected %s", actual, expected)
	}
}
