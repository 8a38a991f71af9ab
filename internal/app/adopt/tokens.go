package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A tokenSet holds the stemmed words of a label or an identifier, so that "Fumbling a crossing" matches
// fumbledCrossing.
type tokenSet []string

var (
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{L}+|\d+`)
	// acronymBoundaryPattern matches the boundary between "HP" and "Share" in "HPShare".
	acronymBoundaryPattern = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
	stopWords              = strings.Fields(
		"a an and are at by config data each for in is it list of on or per s table the their this to value with " +
			"you your")
	synonyms = map[string]string{
		"everything": "all", "mod": "modifier", "mods": "modifier", "dmg": "damage",
	}
)

func tokenize(texts ...string) (s tokenSet) {
	for _, word := range wordPattern.FindAllString(
		acronymBoundaryPattern.ReplaceAllString(strings.Join(texts, " "), "$1 $2"), -1) {
		word = strings.ToLower(word)
		if !slices.Contains(stopWords, word) && !slices.Contains(s, stemWord(word)) {
			s = append(s, stemWord(word))
		}
	}
	return s
}

func stemWord(word string) string {
	if same, ok := synonyms[word]; ok {
		word = same
	}
	for _, suffix := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= 3 {
			return rest
		}
	}
	return word
}

// isSameWord compares two stems. It accepts a prefix (crit) and an edit distance of 1 (a variant spelling).
func isSameWord(a, b string) bool {
	short := min(len(a), len(b))
	return a == b || short >= 4 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a)) ||
		short >= 5 && a[0] == b[0] && levenshtein.ComputeDistance(a, b) == 1
}

// computeOverlap returns the fraction of the tokens of s that other contains.
func (s tokenSet) computeOverlap(other tokenSet) float64 {
	shared := 0
	for _, word := range s {
		if slices.ContainsFunc(other, func(w string) bool { return isSameWord(word, w) }) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(s), 1))
}

// computeSimilarity returns the mean of the two overlaps, from 0 to 1.
func (s tokenSet) computeSimilarity(other tokenSet) float64 {
	return (s.computeOverlap(other) + other.computeOverlap(s)) / 2
}

// matchesName reports whether more than half of either set is in the other. "Left arm" does not match rightArm.
func (s tokenSet) matchesName(other tokenSet) bool {
	return max(s.computeOverlap(other), other.computeOverlap(s)) > 0.5
}

// formatKey returns a string that is equal for sets of the same tokens.
func (s tokenSet) formatKey() string { return strings.Join(slices.Sorted(slices.Values(s)), " ") }
