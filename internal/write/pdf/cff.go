package pdf

import (
	"encoding/binary"
	"math"
	"slices"

	"rulebook/internal/typeset/font"
)

// The operators of the Compact Font Format (Adobe's Technical Note 5176) and of
// its glyph programs (5177).
const (
	cffBounds, cffCharset, cffCharStrings, cffPrivate = "\x05", "\x0f", "\x11", "\x12"
	cffROS, cffCount, cffFDArray, cffFDSelect         = "\x0c\x1e", "\x0c\x22", "\x0c\x24", "\x0c\x25"
	cffNominalWidth                                   = "\x15"

	opLine, opCurve, opEnd, opMove = 5, 8, 14, 21
)

// buildCFF returns the entries' outlines as a CFF font whose glyph indexes equal the CIDs. It supports every font
// format and every instance of a variable font.
func (s *subset) buildCFF(name string) ([]byte, error) {
	scale := unitsPerEm / s.face.Em()
	programs := make([][]byte, len(s.entries))
	for cid, entry := range s.entries {
		program := charString{output: appendOperand(nil, math.Round(float64(s.widths[cid])*scale)), scale: scale}
		for _, component := range entry.decodeComponents() {
			steps, err := s.face.Outline(component.ID)
			if err != nil {
				return nil, err
			}
			program.appendOutline(steps, float64(component.X), float64(component.Y))
		}
		programs[cid] = append(program.output, opEnd)
	}
	count := len(programs)
	const oneRange, ranges, firstCustomSID = 2, 3, 391
	charset := []byte{0}
	if count > 1 {
		charset = binary.BigEndian.AppendUint16([]byte{oneRange, 0, 1}, uint16(count-2))
	}
	fdSelect := binary.BigEndian.AppendUint16([]byte{ranges, 0, 1, 0, 0, 0}, uint16(count))
	private, glyphs := encodeCFFEntry(cffNominalWidth, 0), encodeCFFIndex(programs...)
	bounds := s.face.Metrics().Bounds
	for i := range bounds {
		bounds[i] = int(float64(bounds[i]) * scale)
	}
	// The length of the header does not depend on the offsets in it.
	buildHeader := func(start int) []byte {
		top := slices.Concat(
			encodeCFFEntry(cffROS, firstCustomSID, firstCustomSID+1, 0),
			encodeCFFEntry(cffCount, count),
			encodeCFFEntry(cffBounds, bounds[:]...),
			encodeCFFEntry(cffCharset, start), encodeCFFEntry(cffFDSelect, start+len(charset)),
			encodeCFFEntry(cffCharStrings, start+len(charset)+len(fdSelect)),
			encodeCFFEntry(cffFDArray, start+len(charset)+len(fdSelect)+len(glyphs)+len(private)))
		return slices.Concat([]byte{1, 0, 4, 4}, encodeCFFIndex([]byte(name)), encodeCFFIndex(top),
			encodeCFFIndex([]byte("Adobe"), []byte("Identity")), encodeCFFIndex())
	}
	body := slices.Concat(buildHeader(len(buildHeader(0))), charset, fdSelect, glyphs)
	return slices.Concat(body, private, encodeCFFIndex(encodeCFFEntry(cffPrivate, len(private), len(body)))), nil
}

// encodeCFFEntry encodes a DICT entry, with five bytes for each operand.
func encodeCFFEntry(operator string, operands ...int) (output []byte) {
	const longInteger = 29
	for _, n := range operands {
		output = binary.BigEndian.AppendUint32(append(output, longInteger), uint32(n))
	}
	return append(output, operator...)
}

func encodeCFFIndex(items ...[]byte) []byte {
	const offsetSize = 4
	output := binary.BigEndian.AppendUint16(nil, uint16(len(items)))
	if len(items) == 0 {
		return output
	}
	offset := 1
	output = binary.BigEndian.AppendUint32(append(output, offsetSize), uint32(offset))
	for _, item := range items {
		offset += len(item)
		output = binary.BigEndian.AppendUint32(output, uint32(offset))
	}
	return append(output, slices.Concat(items...)...)
}

// charString is a Type 2 charstring. Its deltas are between rounded points, so rounding errors do not accumulate.
type charString struct {
	output   []byte
	scale    float64
	position font.Point
}

func (g *charString) appendOutline(steps []font.Segment, x, y float64) {
	const precision = 16 // subdivisions of 1/1000 em
	appendPoint := func(to font.Point) {
		to = font.Point{
			X: math.Round((to.X+x)*g.scale*precision) / precision,
			Y: math.Round((to.Y+y)*g.scale*precision) / precision,
		}
		g.output, g.position = appendOperand(appendOperand(g.output, to.X-g.position.X), to.Y-g.position.Y), to
	}
	for i, s := range steps {
		operator := byte(opLine)
		switch {
		case s.Move || i == 0:
			operator = opMove
		case s.Curve:
			operator = opCurve
			appendPoint(s.C1)
			appendPoint(s.C2)
		}
		appendPoint(s.To)
		g.output = append(g.output, operator)
	}
}

func appendOperand(output []byte, v float64) []byte {
	const short, fixed = 28, 255
	switch n := int(v); {
	case float64(n) != v:
		return binary.BigEndian.AppendUint32(append(output, fixed), uint32(int32(v*(1<<16))))
	case n >= -107 && n <= 107:
		return append(output, byte(n+139))
	default:
		return binary.BigEndian.AppendUint16(append(output, short), uint16(n))
	}
}
