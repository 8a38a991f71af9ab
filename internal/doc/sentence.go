package doc

import (
	"regexp"
	"sync"
)

// sentenceBoundary matches the end of a sentence or, in its group, a period that ends none: that of "e.g.", "z. B." or
// "vs.", or one before a lowercase letter.
var sentenceBoundary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\b(?:\pL\.\pZ?\pL|vs|cf|Mrs?|Ms|Dr|St|bzw|ca)\. |\. \p{Ll})|[.!?؟।][”“»]? |[。！？]`)
})

// SentenceAround returns the parts of the sentence in text that lie before start and after end.
func SentenceAround(text string, start, end int) (before, after string) {
	sentenceStart := 0
	for _, boundary := range sentenceBoundary().FindAllStringSubmatchIndex(text, -1) {
		switch {
		case boundary[2] >= 0:
		case boundary[1] <= start:
			sentenceStart = boundary[1]
		case boundary[0] >= end:
			return text[sentenceStart:start], text[end:boundary[1]]
		}
	}
	return text[sentenceStart:start], text[end:]
}
