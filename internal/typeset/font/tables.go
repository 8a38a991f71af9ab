package font

import (
	"encoding/binary"
	"errors"
	"maps"
	"math/bits"
	"slices"
)

// Table is the content of an OpenType table. A read past its end returns 0.
type Table []byte

// Uint16 reads the number at an offset.
func (t Table) Uint16(offset int) int {
	if offset < 0 || offset+2 > len(t) {
		return 0
	}
	return int(binary.BigEndian.Uint16(t[offset:]))
}

// Uint32 reads the number at an offset.
func (t Table) Uint32(offset int) int { return t.Uint16(offset)<<16 | t.Uint16(offset+2) }

func (t Table) readInt16(offset int) int { return int(int16(t.Uint16(offset))) }

// readFixed reads a 16.16 fixed-point number.
func (t Table) readFixed(offset int) float64 { return float64(int32(t.Uint32(offset))) / (1 << 16) }

// Tables maps each tag of a font to its table.
type Tables map[string]Table

const directorySize, entrySize = 12, 16

var errTruncated = errors.New("the file is truncated")

// readCollection returns the tables of each font in a file, without copying them.
func readCollection(file Table) ([]Tables, error) {
	if string(file[:4]) != "ttcf" {
		tables, err := readTables(file, 0)
		return []Tables{tables}, err
	}
	const maxFonts = 2048
	var fonts []Tables
	for i := range min(file.Uint32(8), maxFonts) {
		tables, err := readTables(file, file.Uint32(12+4*i))
		if err != nil {
			return nil, err
		}
		fonts = append(fonts, tables)
	}
	if len(fonts) == 0 {
		return nil, errTruncated
	}
	return fonts, nil
}

func readTables(file Table, directory int) (Tables, error) {
	tables := Tables{}
	for i := range file.Uint16(directory + 4) {
		entry := directory + directorySize + i*entrySize
		start, size := file.Uint32(entry+8), file.Uint32(entry+12)
		if entry+entrySize > len(file) || start < 0 || size < 0 || size > len(file)-start {
			return nil, errTruncated
		}
		tables[string(file[entry:entry+4])] = file[start : start+size : start+size]
	}
	return tables, nil
}

// File serializes the tables as a standalone font file.
func (t Tables) File() []byte {
	size := directorySize
	for _, table := range t {
		size += entrySize + len(table) + 3
	}
	out := append(make([]byte, 0, size), "\x00\x01\x00\x00"...)
	if t["glyf"] == nil {
		copy(out, "OTTO")
	}
	depth := bits.Len(uint(len(t))) - 1
	for _, n := range []int{len(t), entrySize << depth, depth, entrySize * (len(t) - 1<<depth)} {
		out = binary.BigEndian.AppendUint16(out, uint16(n))
	}
	out = out[:directorySize+entrySize*len(t)]
	for i, tag := range slices.Sorted(maps.Keys(t)) {
		start, sum := len(out), uint32(0)
		out = append(append(out, t[tag]...), make([]byte, -len(t[tag])&3)...)
		for offset := start; offset < len(out); offset += 4 {
			sum += binary.BigEndian.Uint32(out[offset:])
		}
		entry := out[directorySize+entrySize*i:][:0]
		entry = append(entry, tag...)
		for _, n := range []uint32{sum, uint32(start), uint32(len(t[tag]))} {
			entry = binary.BigEndian.AppendUint32(entry, n)
		}
	}
	return out
}
