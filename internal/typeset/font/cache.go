package font

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
)

// wordCache holds the shaped words of one face and direction. About one word in ten of a book is distinct.
//
// Every goroutine looks up every word here, so this is an open-addressing hash table that is read without a lock.
type wordCache struct {
	table atomic.Pointer[[]atomic.Pointer[Word]]
	mu    sync.Mutex
	count int
	// freeList holds preallocated words.
	freeList []Word
}

// A preview runs for hours, so a cache holds at most maxCachedWords words. Words longer than maxCachedLength bytes,
// such as lines of Chinese, rarely repeat.
const maxCachedWords, maxCachedLength = 1 << 18, 96

// maxInlineKeyLength is the length of the longest text that is stored in its key.
const maxInlineKeyLength = 7

var seed = maphash.MakeSeed()

// computeKey returns the bytes of text if it is short, and otherwise its hash.
func computeKey(text string) uint64 {
	if len(text) > maxInlineKeyLength {
		return maphash.String(seed, text) | 1<<63
	}
	key := uint64(len(text))
	for i := range len(text) {
		key = key<<8 | uint64(text[i])
	}
	return key << (8 * (maxInlineKeyLength - len(text)))
}

// findSlot returns the slot that holds text, or else the empty slot for it.
func findSlot(table []atomic.Pointer[Word], key uint64, text string) (*atomic.Pointer[Word], *Word) {
	const multiplier = 0x9E3779B97F4A7C15
	for i := int((key ^ key>>32) * multiplier >> 40); ; i++ {
		slot := &table[i&(len(table)-1)]
		if w := slot.Load(); w == nil || w.key == key && (len(text) <= maxInlineKeyLength || w.Text == text) {
			return slot, w
		}
	}
}

func (c *wordCache) get(key uint64, text string) (w *Word) {
	if table := c.table.Load(); table != nil {
		_, w = findSlot(*table, key, text)
	}
	return w
}

// allocate returns an unused Word. Common words are allocated early, and so are adjacent in the CPU cache.
func (c *wordCache) allocate() *Word {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.freeList) == 0 {
		c.freeList = make([]Word, min(16+c.count, 1024))
	}
	w := &c.freeList[0]
	c.freeList = c.freeList[1:]
	return w
}

// put inserts w and returns it, or returns the equal word that another goroutine inserted first.
func (c *wordCache) put(w *Word, serials *atomic.Int32) *Word {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.count == maxCachedWords {
		return w
	}
	if old := c.table.Load(); old == nil || 2*c.count >= len(*old) {
		table := make([]atomic.Pointer[Word], max(8*c.count, 64))
		for i := 0; old != nil && i < len(*old); i++ {
			if existing := (*old)[i].Load(); existing != nil {
				slot, _ := findSlot(table, existing.key, existing.Text)
				slot.Store(existing)
			}
		}
		c.table.Store(&table)
	}
	slot, first := findSlot(*c.table.Load(), w.key, w.Text)
	if first != nil {
		return first
	}
	w.Serial = serials.Add(1)
	slot.Store(w)
	c.count++
	return w
}
