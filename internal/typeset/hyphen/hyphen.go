// Package hyphen finds where words may be hyphenated, by Liang's patterns.
package hyphen

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxWordLength is the number of letters in the longest word that is hyphenated.
const maxWordLength = 64

// Patterns hyphenate one language. They are safe for concurrent use, and nil
// Patterns hyphenate nothing.
type Patterns struct {
	// compounds, which may be empty, splits a compound word into its parts. syllables hyphenates each part.
	compounds, syllables patternTrie
	// isDictionary is set for a Hunspell file, in which only the longest match that ends at each letter applies.
	isDictionary bool
	// exceptions hold whole words' weights, one for the gap before each letter.
	exceptions map[string][]byte
	// leftMin and rightMin are the minimum numbers of letters before and after a hyphen.
	leftMin, rightMin int
	// compoundLeftMin and compoundRightMin are the minimum numbers of letters between a hyphen and a compound boundary.
	compoundLeftMin, compoundRightMin int

	mutex sync.RWMutex
	cache map[string][]int
}

// FindBreaks returns, in order, the offsets in bytes at which word may take a
// hyphen. The result is shared and must not be changed.
//
// Punctuation around the word is ignored. A word stays whole if it holds a
// digit, a capital after its first letter, or any punctuation but an apostrophe.
func (p *Patterns) FindBreaks(word string) []int {
	if p == nil || len(word) < p.leftMin+p.rightMin {
		return nil
	}
	word = strings.TrimRightFunc(word, isPunctuation) // "sword," and "sword" share a cache entry.
	p.mutex.RLock()
	points, ok := p.cache[word]
	p.mutex.RUnlock()
	if !ok {
		points = p.computeBreaks(word)
		p.mutex.Lock()
		p.cache[word] = points
		p.mutex.Unlock()
	}
	return points
}

func (p *Patterns) computeBreaks(word string) []int {
	start, letters := extractLetters(word)
	count := utf8.RuneCountInString(letters)
	if count < p.leftMin+p.rightMin || count > maxWordLength {
		return nil
	}
	weights := p.computeWeights(strings.Map(unicode.ToLower, letters), true, true)
	var points []int
	i := 0
	for offset := range letters {
		if i >= p.leftMin && count-i >= p.rightMin && weights[i]%2 == 1 {
			points = append(points, start+offset)
		}
		i++
	}
	return slices.Clip(points)
}

// extractLetters returns the part of a word that patterns apply to, and its offset.
// Of a word with an apostrophe, that is the longest part.
func extractLetters(word string) (start int, letters string) {
	core := strings.TrimFunc(word, isPunctuation)
	for part := range strings.FieldsFuncSeq(core, func(r rune) bool { return r == '\'' || r == '’' }) {
		for i, r := range part {
			if !unicode.IsLetter(r) || i > 0 && unicode.IsUpper(r) {
				return 0, ""
			}
		}
		if len(part) > len(letters) {
			letters = part
		}
	}
	return strings.Index(word, letters), letters
}

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// computeWeights returns the weight of the gap before each letter of word, which may be part of a compound. isWordStart
// and isWordEnd say whether it is the first or the last part.
func (p *Patterns) computeWeights(word string, isWordStart, isWordEnd bool) []byte {
	if weights, ok := p.exceptions[word]; ok {
		return weights
	}
	letters := []rune(word)
	weights, from := p.compounds.computeWeights(word, p.isDictionary), 0
	for to := 1; to <= len(letters); to++ {
		if last := to == len(letters); last && from > 0 || !last && weights[to]%2 == 1 {
			// A part may be a compound itself.
			part := p.computeWeights(string(letters[from:to]), isWordStart && from == 0, isWordEnd && last)
			copy(weights[from+1:to], part[1:])
			from = to
		}
	}
	if from > 0 {
		return weights
	}
	weights = p.syllables.computeWeights(word, p.isDictionary)
	for i := range letters {
		if !isWordStart && i < p.compoundLeftMin || !isWordEnd && len(letters)-i < p.compoundRightMin {
			weights[i] = 0
		}
	}
	return weights
}

// patternTrie is a trie of patterns. Node 0 is its root.
type patternTrie struct {
	next map[uint64]int32
	// weights has, for the pattern that ends at a node, one weight for each gap,
	// the two ends included. A node that only begins a pattern has "".
	weights []string
}

func newEdgeKey(node int32, letter rune) uint64 { return uint64(node)<<32 | uint64(letter) }

func (l *patternTrie) add(letters, weights string) {
	if l.next == nil {
		l.next, l.weights = map[uint64]int32{}, []string{""}
	}
	var node int32
	for _, letter := range letters {
		next := l.next[newEdgeKey(node, letter)]
		if next == 0 {
			next = int32(len(l.weights))
			l.next[newEdgeKey(node, letter)], l.weights = next, append(l.weights, "")
		}
		node = next
	}
	l.weights[node] = weights
}

func (l *patternTrie) computeWeights(word string, longestOnly bool) []byte {
	dotted := []rune("." + word + ".")
	weights, reached := make([]byte, len(dotted)+1), -1
	for start := 0; l.next != nil && start < len(dotted); start++ {
		var node int32
		for end := start; end < len(dotted); end++ {
			if node = l.next[newEdgeKey(node, dotted[end])]; node == 0 {
				break
			}
			if longestOnly && end <= reached {
				continue
			}
			reached = end
			for i, weight := range []byte(l.weights[node]) {
				weights[start+i] = max(weights[start+i], weight)
			}
		}
	}
	return weights[1:]
}
