package custodians_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"unicode/utf8"
)

// TestChaptersAreMostlyProse measures the characters in template actions, and in the ids that marks refer to.
func TestChaptersAreMostlyProse(t *testing.T) {
	const maxPercent = 20
	paths, err := filepath.Glob("../../content/custodians/rulebook/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no chapters: %v", err)
	}
	markup := regexp.MustCompile(`(?s)\{\{.*?\}\}|\{#[\w-]+\}`)
	markupLength, totalLength := 0, 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		totalLength += utf8.RuneCount(text)
		for _, match := range markup.FindAll(text, -1) {
			markupLength += utf8.RuneCount(match)
		}
	}
	percent := 100 * float64(markupLength) / float64(totalLength)
	if t.Logf("actions and ids are %.1f%% of %d characters", percent, totalLength); percent >= maxPercent {
		t.Errorf("expected less than %d%%", maxPercent)
	}
}
