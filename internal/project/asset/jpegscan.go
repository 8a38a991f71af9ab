package asset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
)

// JPEG has no checksum, and most JPEGs are published without being decoded. verifyJPEG therefore walks the Huffman
// codes. That is several times faster than image/jpeg, which also accepts coefficients past the end of a block.

var (
	errInvalidScan   = errors.New("the compressed pixel data is invalid")
	errInvalidHeader = errors.New("a segment header is invalid")
)

// huffmanTable decodes the next bits of a scan.
type huffmanTable struct {
	// codes maps 16 bits to the code length times 256 plus the symbol, or to 0.
	codes [1 << 16]uint16
	// steps maps stepBits bits to the result of decodeStep, or to 0 for a longer code. It fits in the CPU's cache.
	steps [1 << stepBits]uint16
}

const stepBits = 11

// The steps of an end-of-block symbol and of an invalid code, which are both past any block.
const endOfBlockStep, invalidStep = 128, 255

// decodeStep returns, for the AC symbol that starts bits, its length with its coefficient, plus 256 times the number of
// coefficients that it covers.
func (t *huffmanTable) decodeStep(bits uint16) uint16 {
	entry := t.codes[bits]
	length, run, size := entry>>8, entry>>4&15, entry&15
	switch {
	case entry == 0:
		return invalidStep << 8
	case size == 0 && run != 15:
		return endOfBlockStep<<8 | length
	}
	return (run+1)<<8 | (length + size)
}

type jpegComponent struct {
	id                   byte
	samplingX, samplingY int
	// nonzero has, for each block of a progressive image, one bit for each coefficient that earlier scans have set.
	nonzero []uint64
}

type jpegVerifier struct {
	width, height, maxSamplingX, maxSamplingY int
	progressive                               bool
	components                                []jpegComponent
	// tables is indexed by class (DC or AC) and table ID.
	tables          [2][4]*huffmanTable
	restartInterval int
}

// verifyJPEG checks that every scan of data codes all of its blocks.
func verifyJPEG(data []byte) error {
	var v jpegVerifier
	err := errTruncated
	for segment := range splitJPEG(data) {
		switch body := segment.body; segment.marker {
		case baselineMarker, extendedMarker, progressiveMarker:
			v.progressive = segment.marker == progressiveMarker
			if !v.readFrameHeader(body) {
				return errInvalidHeader
			}
		case huffmanMarker:
			if !v.readHuffmanTables(body) {
				return errInvalidHeader
			}
		case restartIntervalMarker:
			if len(body) != 2 {
				return errInvalidHeader
			}
			v.restartInterval = int(binary.BigEndian.Uint16(body))
		case scanMarker:
			if err = v.verifyScan(body, segment.scan); err != nil {
				return err
			}
		}
	}
	return err
}

func (v *jpegVerifier) readFrameHeader(body []byte) (ok bool) {
	if v.components != nil || len(body) < 9 || len(body) != 6+3*int(body[5]) {
		return false
	}
	v.height, v.width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	for entry := range slices.Chunk(body[6:], 3) {
		c := jpegComponent{id: entry[0], samplingX: int(entry[1] >> 4), samplingY: int(entry[1] & 15)}
		v.components = append(v.components, c)
		v.maxSamplingX, v.maxSamplingY = max(v.maxSamplingX, c.samplingX), max(v.maxSamplingY, c.samplingY)
	}
	return min(v.maxSamplingX, v.maxSamplingY) > 0
}

func (v *jpegVerifier) readHuffmanTables(body []byte) (ok bool) {
	for len(body) > 0 {
		if len(body) < 17 || body[0]&^0x13 != 0 {
			return false
		}
		table, symbols := new(huffmanTable), body[17:]
		unassigned := table.codes[:]
		for i, count := range body[1:17] {
			span := len(table.codes) >> (i + 1)
			if int(count) > len(symbols) || int(count)*span > len(unassigned) {
				return false
			}
			for _, symbol := range symbols[:count] {
				for k := range span {
					unassigned[k] = uint16(i+1)<<8 | uint16(symbol)
				}
				unassigned = unassigned[span:]
			}
			symbols = symbols[count:]
		}
		for prefix := range uint16(len(table.steps)) {
			if bits := prefix << (16 - stepBits); table.codes[bits]>>8 <= stepBits {
				table.steps[prefix] = table.decodeStep(bits)
			}
		}
		v.tables[body[0]>>4][body[0]&3], body = table, symbols
	}
	return true
}

func divideRoundingUp(a, b int) int { return (a + b - 1) / b }

func (v *jpegVerifier) verifyScan(header, data []byte) error {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) {
		return errInvalidHeader
	}
	s := scanReader{rest: data, last: 63}
	if parameters := header[len(header)-3:]; v.progressive {
		s.first, s.last, s.refines = int(parameters[0]), int(parameters[1]), parameters[2]>>4 != 0
	}
	// blocks has the DC and AC tables of each block of a minimum coded unit.
	var blocks [][2]*huffmanTable
	var c *jpegComponent
	for entry := range slices.Chunk(header[1:len(header)-3], 2) {
		index := slices.IndexFunc(v.components, func(c jpegComponent) bool { return c.id == entry[0] })
		dc, ac := v.tables[0][entry[1]>>4&3], v.tables[1][entry[1]&3]
		if index < 0 || s.last > 63 || dc == nil && s.first == 0 && !s.refines || ac == nil && s.last > 0 {
			return errInvalidHeader
		}
		c = &v.components[index]
		blocks = append(blocks, slices.Repeat([][2]*huffmanTable{{dc, ac}}, max(c.samplingX*c.samplingY, 1))...)
	}
	unitCount := divideRoundingUp(v.width, 8*v.maxSamplingX) * divideRoundingUp(v.height, 8*v.maxSamplingY)
	if header[0] == 1 {
		blocks = blocks[:1]
		unitCount = divideRoundingUp(v.width*c.samplingX, 8*v.maxSamplingX) *
			divideRoundingUp(v.height*c.samplingY, 8*v.maxSamplingY)
	}
	if s.first > 0 && len(c.nonzero) != unitCount {
		c.nonzero = make([]uint64, unitCount)
	}
	for unit := range unitCount {
		if unit == 0 || v.restartInterval > 0 && unit%v.restartInterval == 0 {
			s.startInterval()
		}
		for _, tables := range blocks {
			if s.first == 0 {
				s.skipBlock(tables[0], tables[1])
			} else {
				s.skipBand(tables[1], &c.nonzero[unit])
			}
		}
		if s.invalid || s.position > s.bitCount {
			return errInvalidScan
		}
	}
	return nil
}

// scanReader reads the entropy-coded data of one scan.
type scanReader struct {
	// first and last are the indexes of the coded coefficients. refines is set if the scan adds one bit to each.
	first, last int
	refines     bool
	// interval is the current restart interval without byte stuffing, and rest the data after it.
	interval, rest     []byte
	position, bitCount int
	// emptyBands counts the blocks that remain in an end-of-band run.
	emptyBands int
	invalid    bool
}

// startInterval advances to the data before the next restart marker.
func (s *scanReader) startInterval() {
	s.interval = s.interval[:0]
	for len(s.rest) > 0 {
		before, after, _ := bytes.Cut(s.rest, []byte{0xFF})
		for len(after) > 0 && after[0] == 0xFF { // fill bytes
			after = after[1:]
		}
		s.interval, s.rest = append(s.interval, before...), after[min(1, len(after)):]
		if len(after) == 0 || after[0] != 0 {
			break
		}
		s.interval = append(s.interval, 0xFF)
	}
	s.position, s.bitCount, s.emptyBands = 0, 8*len(s.interval), 0
	s.interval = append(s.interval, make([]byte, 8)...)
}

func (s *scanReader) peek16() uint16 {
	return uint16(binary.BigEndian.Uint32(s.interval[min(s.position, s.bitCount)>>3:]) << (s.position & 7) >> 16)
}

// readSymbol returns the two halves of the next symbol: a run of zeros and the bit length of a coefficient.
func (s *scanReader) readSymbol(table *huffmanTable) (run, size int) {
	entry := int(table.codes[s.peek16()])
	if entry == 0 {
		s.invalid = true
	}
	s.position += entry >> 8
	return entry >> 4 & 15, entry & 15
}

// skipBlock reads the DC coefficient of a block and, in a sequential scan, its AC coefficients.
func (s *scanReader) skipBlock(dc, ac *huffmanTable) {
	if s.refines {
		s.position++
		return
	}
	_, size := s.readSymbol(dc)
	s.position += size
	index, position := 1, s.position
	for index <= s.last {
		// window has at least 57 bits, and a symbol with its coefficient has at most 31.
		window, used := binary.BigEndian.Uint64(s.interval[min(position, s.bitCount)>>3:])<<(position&7), 0
		for used <= 57-31 && index < 64 {
			step := ac.steps[window>>(64-stepBits)]
			if step == 0 {
				step = ac.decodeStep(uint16(window >> 48))
			}
			window, used, index = window<<(step&63), used+int(step&63), index+int(step>>8)
		}
		position += used
	}
	s.position = position
	if index > 64 && (index < endOfBlockStep || index >= invalidStep) {
		s.invalid = true
	}
}

// skipBand reads the AC coefficients of a block in a progressive scan, and updates the block's nonzero bits.
func (s *scanReader) skipBand(ac *huffmanTable, nonzero *uint64) {
	index := s.first
	for ; s.emptyBands == 0 && index <= s.last; index++ {
		run, size := s.readSymbol(ac)
		if size == 0 && run != 15 {
			s.emptyBands = 1<<run + int(s.peek16())>>(16-run)
			s.position += run
			break
		}
		s.position += size
		for ; index <= s.last; index++ {
			if s.refines && *nonzero>>index&1 != 0 {
				s.position++ // a correction bit
			} else if run--; run < 0 {
				break
			}
		}
		if size > 0 {
			s.invalid = s.invalid || index > s.last
			*nonzero |= 1 << index
		}
	}
	if s.emptyBands > 0 {
		if s.emptyBands--; s.refines {
			s.position += bits.OnesCount64(*nonzero << (63 - s.last) >> (63 - s.last + index))
		}
	}
}
