package webp

import (
	"cmp"
	"image"
	"math/bits"
	"slices"
)

// bitWriter fills each byte from its lowest bit.
type bitWriter struct {
	out     []byte
	pending uint64
	count   int
}

func (w *bitWriter) writeBits(value, length int) {
	w.pending |= uint64(value) << w.count
	for w.count += length; w.count >= 8; w.count -= 8 {
		w.out, w.pending = append(w.out, byte(w.pending)), w.pending>>8
	}
}

// writeCode writes a prefix code, which starts with its highest bit.
func (w *bitWriter) writeCode(code, length int) {
	w.writeBits(int(bits.Reverse16(uint16(code))>>(16-length)), length)
}

// symbol is a literal or, from 256, a run length prefix with its extra bits.
type symbol struct{ value, extra, extraBits uint16 }

const symbolCount = 256 + 24

// tokenizeAlpha returns the difference of each pixel's alpha from the previous one, run-length encoded.
func tokenizeAlpha(m *image.NRGBA) (symbols []symbol) {
	const minRun, maxRun = 5, 4096
	deltas := make([]byte, 0, m.Rect.Dx()*m.Rect.Dy())
	for y, above := 0, byte(0); y < m.Rect.Dy(); y++ {
		row, left := m.Pix[y*m.Stride:][:4*m.Rect.Dx()], above
		for i := 3; i < len(row); i += 4 {
			deltas, left = append(deltas, row[i]-left), row[i]
		}
		above = row[3]
	}
	for i := 0; i < len(deltas); {
		run := 0
		for i > 0 && run < maxRun && i+run < len(deltas) && deltas[i+run] == deltas[i-1] {
			run++
		}
		if run < minRun {
			symbols, i = append(symbols, symbol{value: uint16(deltas[i])}), i+1
			continue
		}
		n := uint16(run - 1)
		extraBits := uint16(bits.Len16(n) - 2)
		symbols, i = append(symbols, symbol{256 + 2*extraBits + n>>extraBits, n & (1<<extraBits - 1), extraBits}), i+run
	}
	return symbols
}

// encodeAlpha encodes the alpha of m as the green channel of a lossless image.
func encodeAlpha(m *image.NRGBA) []byte {
	const losslessFromLeft, maxCodeLength = 1 | 1<<2, 15
	symbols, counts := tokenizeAlpha(m), [symbolCount]int{0: 1, 1: 1} // A code needs two symbols.
	for _, s := range symbols {
		counts[s.value]++
	}
	lengths := computeCodeLengths(counts, 1)
	for minimum := 2; slices.Max(lengths[:]) > maxCodeLength; minimum *= 2 {
		lengths = computeCodeLengths(counts, minimum)
	}
	var codes [symbolCount]int
	for length, next := 1, 0; length <= maxCodeLength; length, next = length+1, next*2 {
		for value := range codes {
			if lengths[value] == length {
				codes[value], next = next, next+1
			}
		}
	}

	w := bitWriter{out: []byte{losslessFromLeft}}
	w.writeBits(0, 4) // no transform, color cache or meta prefix codes; a normal code for green
	// Its lengths are written in a code of four bits each.
	order := [...]int{17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	w.writeBits(len(order)-4, 4)
	for _, length := range order {
		w.writeBits(4*(1-length/16), 3)
	}
	w.writeBits(0, 1)
	for _, length := range lengths {
		w.writeCode(length, 4)
	}
	// Red, blue and alpha are always 0, and a run always copies the pixel to its left.
	for _, singleSymbol := range [...]int{0, 0, 0, 1} {
		w.writeBits(1|singleSymbol<<3, 4)
	}
	for _, s := range symbols {
		w.writeCode(codes[s.value], lengths[s.value])
		w.writeBits(int(s.extra), int(s.extraBits))
	}
	w.writeBits(0, 7)
	return w.out
}

// computeCodeLengths builds a Huffman code, raising each nonzero count to at least minimum.
func computeCodeLengths(counts [symbolCount]int, minimum int) (lengths [symbolCount]int) {
	type tree struct {
		count  int
		values []int
	}
	var trees []tree
	for value, count := range counts {
		if count > 0 {
			trees = append(trees, tree{max(count, minimum), []int{value}})
		}
	}
	for ; len(trees) > 1; trees = trees[1:] {
		slices.SortStableFunc(trees, func(a, b tree) int { return cmp.Compare(a.count, b.count) })
		trees[1] = tree{trees[0].count + trees[1].count, append(trees[0].values, trees[1].values...)}
		for _, value := range trees[1].values {
			lengths[value]++
		}
	}
	return lengths
}
