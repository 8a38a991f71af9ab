package memo

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math"
)

// Hash is a SHA-256 content hash.
type Hash = [sha256.Size]byte

// Hasher computes the Hash of a sequence of values. Each Add method writes its argument count and each string's
// length, so that different sequences of the same types have different encodings.
type Hasher struct {
	state  hash.Hash
	buffer *bufio.Writer // Writes to a hash.Hash never fail.
}

// NewHasher returns a Hasher of the empty sequence.
func NewHasher() *Hasher {
	state := sha256.New()
	return &Hasher{state, bufio.NewWriterSize(state, 1024)}
}

func (h *Hasher) writeUint(value uint64) {
	_, _ = h.buffer.Write(binary.AppendUvarint(h.buffer.AvailableBuffer(), value))
}

// AddString appends values, and returns h.
func (h *Hasher) AddString(values ...string) *Hasher {
	h.writeUint(uint64(len(values)))
	for _, value := range values {
		h.writeUint(uint64(len(value)))
		_, _ = h.buffer.WriteString(value)
	}
	return h
}

// AddInt appends values, and returns h.
func (h *Hasher) AddInt(values ...int) *Hasher {
	h.writeUint(uint64(len(values)))
	for _, value := range values {
		h.writeUint(uint64(value))
	}
	return h
}

// AddFloat appends values, and returns h.
func (h *Hasher) AddFloat(values ...float64) *Hasher {
	h.writeUint(uint64(len(values)))
	for _, value := range values {
		h.writeUint(math.Float64bits(value))
	}
	return h
}

// AddBool appends values, and returns h.
func (h *Hasher) AddBool(values ...bool) *Hasher {
	h.writeUint(uint64(len(values)))
	for _, value := range values {
		var bit uint64
		if value {
			bit = 1
		}
		h.writeUint(bit)
	}
	return h
}

// AddHash appends values, and returns h.
func (h *Hasher) AddHash(values ...Hash) *Hasher {
	h.writeUint(uint64(len(values)))
	for i := range values {
		_, _ = h.buffer.Write(values[i][:])
	}
	return h
}

// Sum returns the Hash of the values added so far.
func (h *Hasher) Sum() Hash {
	_ = h.buffer.Flush()
	return Hash(h.state.Sum(nil))
}
