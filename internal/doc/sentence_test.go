package doc

import (
	"strings"
	"testing"
)

func TestSentenceAround(t *testing.T) {
	for text, expected := range map[string]string{
		"Go on. Add # to it! Then stop.":       "Add # to it! ",
		"Add a skill, e.g. Sailing, to #. Go.": "Add a skill, e.g. Sailing, to #. ",
		"Los. Nimm #, z. B. Seile. Geh.":       "Nimm #, z. B. Seile. ",
		"Move 5 ft. for each #.":               "Move 5 ft. for each #.",
		"He said “Go.” Roll # vs. STR.":        "Roll # vs. STR.",
		"行け。#を振る。止まれ。":                         "#を振る。",
	} {
		at := strings.Index(text, "#")
		if before, after := SentenceAround(text, at, at+1); before+"#"+after != expected {
			t.Errorf("%q: got %q and %q", text, before, after)
		}
	}
}
