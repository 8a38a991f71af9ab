package adopt

import (
	"cmp"
	"maps"
	"slices"
)

// These bound the work for one table, so that the total is linear in the number of tables.
const (
	maxCandidates = 24
	maxPostings   = 64
)

// A tokenIndex is an inverted index from tokens to the items that have them.
type tokenIndex[T any] struct {
	items    []T
	postings map[indexKey][]int
}

type indexKey struct {
	token string
	// isName separates the tokens of an item's name from those of its content, which are much more common.
	isName bool
}

// listKeys returns the keys of name and content. Each token is also keyed by its prefix, which its abbreviations and
// most of its other spellings share.
func listKeys(name, content tokenSet) map[indexKey]bool {
	const prefixLength = 4
	keys := map[indexKey]bool{}
	for i, token := range slices.Concat(name, content) {
		keys[indexKey{token, i < len(name)}] = true
		keys[indexKey{token[:min(len(token), prefixLength)], i < len(name)}] = true
	}
	return keys
}

func (x *tokenIndex[T]) add(item T, name, content tokenSet) {
	if x.postings == nil {
		x.postings = map[indexKey][]int{}
	}
	for key := range listKeys(name, content) {
		x.postings[key] = append(x.postings[key], len(x.items))
	}
	x.items = append(x.items, item)
}

// search returns up to maxCandidates items that share the most rare tokens with name and content, in insertion order.
func (x *tokenIndex[T]) search(name, content tokenSet) (items []T) {
	const nameWeight, unit = 8, 1 << 20
	scores := map[int]int{}
	for key := range listKeys(name, content) {
		postings, weight := x.postings[key], unit
		if key.isName {
			weight *= nameWeight
		}
		for _, index := range postings[:min(len(postings), maxPostings)] {
			scores[index] += weight / len(postings)
		}
	}
	indexes := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(scores[b]-scores[a], a-b) })
	indexes = indexes[:min(len(indexes), maxCandidates)]
	slices.Sort(indexes)
	for _, index := range indexes {
		items = append(items, x.items[index])
	}
	return items
}
