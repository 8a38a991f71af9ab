package webp

import (
	"encoding/binary"
	"image"
	"slices"
)

// boolEncoder is VP8's arithmetic coder. A probability is that of false, out of 256.
type boolEncoder struct {
	out        []byte
	low, width uint32
	// shifts counts the bits of low that have not been written.
	shifts int
}

func (c *boolEncoder) writeBool(probability byte, value bool) bool {
	if split := 1 + (c.width-1)*uint32(probability)>>8; value {
		c.low, c.width = c.low+split, c.width-split
	} else {
		c.width = split
	}
	for ; c.width < 128; c.width <<= 1 {
		if c.low <<= 1; c.shifts < 7 {
			c.shifts++
			continue
		}
		for i, carry := len(c.out)-1, c.low>>16 > 0; carry; i-- {
			c.out[i]++
			carry = c.out[i] == 0
		}
		c.out, c.low, c.shifts = append(c.out, byte(c.low>>8)), c.low&0xFF, 0
	}
	return value
}

func (c *boolEncoder) writeLiteral(value, length int) {
	for i := range length {
		c.writeBool(128, value>>(length-1-i)&1 == 1)
	}
}

func (c *boolEncoder) finish() []byte {
	c.writeLiteral(0, 32)
	return c.out
}

// probabilityCount is the number of token probabilities: 11 for each of 3 contexts, 8 bands and 4 kinds of block.
const probabilityCount = 4 * 8 * 3 * 11

func encodeFrame(macroblocks []macroblock, size image.Point) []byte {
	const filterLevel = 10
	columns := (size.X + 15) / 16
	// The first pass counts the branches taken, and the second encodes them.
	t := &tokenEncoder{}
	t.encodeMacroblocks(macroblocks, columns)
	head := boolEncoder{width: 255}
	head.writeLiteral(0, 4) // default color space, one segment, normal loop filter
	head.writeLiteral(filterLevel, 6)
	head.writeLiteral(0, 6) // default sharpness, one partition
	head.writeLiteral(quality, 7)
	head.writeLiteral(0, 6) // no quantizer deltas
	for i, counts := range t.counts {
		if total := counts[0] + counts[1]; head.writeBool(updateProbabilities[i], total > 0) {
			t.probabilities[i] = byte(min(max(256*counts[0]/total, 1), 255))
			head.writeLiteral(int(t.probabilities[i]), 8)
		}
	}
	head.writeLiteral(0, 1) // no macroblock is skipped
	for _, mb := range macroblocks {
		if head.writeBool(145, true); head.writeBool(156, mb.lumaMode >= predictHorizontal) {
			head.writeBool(128, mb.lumaMode == predictTrueMotion)
		} else {
			head.writeBool(163, mb.lumaMode == predictVertical)
		}
		_ = head.writeBool(142, mb.chromaMode > predictDC) && head.writeBool(114, mb.chromaMode > predictVertical) &&
			head.writeBool(183, mb.chromaMode > predictHorizontal)
	}
	t.encoder = &boolEncoder{width: 255}
	t.encodeMacroblocks(macroblocks, columns)

	const showFrameFlag = 1 << 4
	first := head.finish()
	start := showFrameFlag | len(first)<<5
	tag := []byte{byte(start), byte(start >> 8), byte(start >> 16), 0x9D, 0x01, 0x2A}
	return slices.Concat(binary.LittleEndian.AppendUint32(tag, uint32(size.X|size.Y<<16)), first, t.encoder.finish())
}

// tokenEncoder encodes coefficients or, while encoder is nil, counts the branches of their tokens.
type tokenEncoder struct {
	encoder       *boolEncoder
	counts        [probabilityCount][2]int
	probabilities [probabilityCount]byte
}

func (t *tokenEncoder) encodeBranch(branch int, value bool) bool {
	switch {
	case t.encoder != nil:
		t.encoder.writeBool(t.probabilities[branch], value)
	case value:
		t.counts[branch][1]++
	default:
		t.counts[branch][0]++
	}
	return value
}

// The kinds of block.
const lumaBlockKind, dcBlockKind, chromaBlockKind = 0, 1, 2

func (t *tokenEncoder) encodeMacroblocks(macroblocks []macroblock, columns int) {
	// Each column and row of blocks has 1 if its last block had a nonzero coefficient.
	above, left := make([][9]int, columns), [9]int{}
	for i := range macroblocks {
		if i%columns == 0 {
			left = [9]int{}
		}
		put := func(kind, n, column, row int) {
			up := &above[i%columns][column]
			*up = t.encodeBlock(kind, *up+left[row], &macroblocks[i].coefficients[n])
			left[row] = *up
		}
		put(dcBlockKind, 24, 8, 8)
		for n := range 16 {
			put(lumaBlockKind, n, n%4, n/4)
		}
		for n := range 8 {
			put(chromaBlockKind, 16+n, 4+n/4*2+n%2, 4+n/2)
		}
	}
}

var (
	zigzag = [16]int{0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15}
	bands  = [16]int{0, 1, 2, 3, 6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 7}
	// extraBitProbabilities are for the extra bits of the magnitude categories that start at 5, 7, 11, 19, 35 and 67.
	extraBitProbabilities = [6][]byte{
		{159}, {165, 145}, {173, 148, 140}, {176, 155, 140, 135}, {180, 157, 141, 134, 130},
		{254, 254, 243, 230, 196, 177, 153, 140, 133, 130, 129},
	}
)

// encodeBlock returns 1 if any coefficient is nonzero, and otherwise 0.
func (t *tokenEncoder) encodeBlock(kind, context int, coefficients *[16]int16) int {
	first, end := 0, 16
	if kind == lumaBlockKind {
		first = 1
	}
	for end > first && coefficients[zigzag[end-1]] == 0 {
		end--
	}
	for n, mayEnd := first, true; n < 16; n++ {
		offset, coefficient := ((kind*8+bands[n])*3+context)*11, int(coefficients[zigzag[n]])
		if mayEnd && !t.encodeBranch(offset, n < end) {
			break
		}
		size := max(coefficient, -coefficient)
		if context, mayEnd = min(size, 2), size > 0; t.encodeBranch(offset+1, size > 0) {
			t.encodeMagnitude(offset, size)
			if t.encoder != nil {
				t.encoder.writeBool(128, coefficient < 0)
			}
		}
	}
	return min(end-first, 1)
}

func (t *tokenEncoder) encodeMagnitude(offset, size int) {
	if !t.encodeBranch(offset+2, size > 1) {
		return
	}
	if !t.encodeBranch(offset+3, size > 4) {
		_ = t.encodeBranch(offset+4, size > 2) && t.encodeBranch(offset+5, size > 3)
		return
	}
	class := 0
	for class < 5 && size >= 3+4<<class {
		class++
	}
	switch {
	case !t.encodeBranch(offset+6, class > 1):
		t.encodeBranch(offset+7, class == 1)
	case !t.encodeBranch(offset+8, class > 3):
		t.encodeBranch(offset+9, class == 3)
	default:
		t.encodeBranch(offset+10, class == 5)
	}
	for i, probability := range extraBitProbabilities[class] {
		if t.encoder != nil {
			t.encoder.writeBool(probability, (size-3-2<<class)>>(len(extraBitProbabilities[class])-1-i)&1 == 1)
		}
	}
}
