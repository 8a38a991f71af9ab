// Package memo is the cache of the incremental compiler. A result is stored under a key that names all of its inputs,
// so nothing is ever invalidated: changed inputs have another key.
package memo

import "sync"

// Cache holds the results that the current or the previous build used. It is safe for concurrent use. A nil Cache
// stores nothing, so that a stage runs the same code for a clean build.
type Cache struct {
	mu                sync.Mutex
	current, previous map[any]any
}

// Get returns the value stored under key, which must be comparable. Keys of different types are never equal.
func (c *Cache) Get[V any](key any) (value V, ok bool) {
	if c == nil {
		return value, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if value, ok = c.current[key].(V); !ok {
		if value, ok = c.previous[key].(V); ok {
			c.putLocked(key, value)
		}
	}
	return value, ok
}

// Put stores value under key. Later builds share value, so it must not be modified afterwards.
func (c *Cache) Put(key, value any) {
	if c != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.putLocked(key, value)
	}
}

func (c *Cache) putLocked(key, value any) {
	if c.current == nil {
		c.current = map[any]any{}
	}
	c.current[key] = value
}

// GetOrCompute returns the value stored under key, calling compute and storing its result if there is none.
func (c *Cache) GetOrCompute[V any](key any, compute func() V) V {
	value, ok := c.Get[V](key)
	if !ok {
		value = compute()
		c.Put(key, value)
	}
	return value
}

// EvictUnused removes the entries that have not been read or written since the previous call.
func (c *Cache) EvictUnused() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current, c.previous = nil, c.current
}
