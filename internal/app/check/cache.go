package check

import (
	"slices"

	"rulebook/internal/memo"
	"rulebook/internal/verify/behavior"
)

// probesKey is the cache key of a run of the probes that found no change.
type probesKey memo.Hash

// verifyProbes runs the probes, unless the same rules have already given publishedResults for the same calls.
func (c *comparison) verifyProbes(publishedResults []string) []behavior.Change {
	if c.cache == nil {
		return c.probes.Verify(publishedResults)
	}
	hasher := memo.NewHasher().AddHash(c.book.LibraryHash)
	for i := range c.goldens {
		for _, probed := range c.probes.GetDocumentResults(i, publishedResults) {
			hasher.AddString(probed.Call).AddString(slices.Concat(probed.Results...)...)
		}
	}
	key := probesKey(hasher.Sum())
	if _, hasPassed := c.cache.Get[bool](key); hasPassed {
		return nil
	}
	changes := c.probes.Verify(publishedResults)
	if len(changes) == 0 {
		c.cache.Put(key, true)
	}
	return changes
}
