package behavior

import (
	"strings"

	"rulebook/internal/doc"
)

// RefreshSentences updates a chapter's explanations after its secrets were redacted.
func RefreshSentences(chapter *doc.Chapter) {
	for _, p := range listWordLocations(chapter) {
		if e := p.text.Explains; e != nil {
			e.Heading = p.heading
			if text := doc.Plain(p.run); !strings.Contains(strings.Join(strings.Fields(text), " "), e.Sentence) {
				refreshed := p.newExplanation()
				e.Sentence, e.Wording = refreshed.Sentence, refreshed.Wording
			}
		}
	}
}
