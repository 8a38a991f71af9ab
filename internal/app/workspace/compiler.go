// Package workspace keeps a book compiled while its files change, for the preview and the language server. A [Monitor]
// reports changes and recompiles Go rules, a [Worker] runs requests with the current rules, and a [Compiler] reuses
// the unchanged part of the previous build.
package workspace

import (
	"rulebook/internal/app/build"
	"rulebook/internal/memo"
	"rulebook/internal/source"
)

// Compiler holds the cache of one book's builds. It runs one build at a time.
type Compiler struct {
	Games build.Games
	cache memo.Cache
}

// NewBuilder starts a build over a new snapshot, in which overlays replace files by real path. It evicts the cache
// entries that the previous build did not use.
func (c *Compiler) NewBuilder(overlays map[string]string) build.Builder {
	c.cache.EvictUnused()
	return build.Builder{Games: c.Games, Cache: &c.cache, Snapshot: source.NewSnapshot(overlays)}
}
