package pdf

import (
	"encoding/binary"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// buffer builds PDF syntax. Every operand is followed by a space.
type buffer []byte

func (b *buffer) write(s string) *buffer {
	*b = append(*b, s...)
	return b
}

func (b *buffer) writeInt(n int) *buffer {
	*b = append(strconv.AppendInt(*b, int64(n), 10), ' ')
	return b
}

func (b *buffer) writeRef(object int) *buffer { return b.writeInt(object).write("0 R ") }

// toHundredths rounds a length to the precision of the file.
func toHundredths(v float64) int { return int(math.Round(v * 100)) }

// writeLengths writes each of values, rounded to 0.01 point.
func (b *buffer) writeLengths(values ...float64) *buffer {
	for _, v := range values {
		b.writeDecimal(toHundredths(v), 100)
	}
	return b
}

// writeFloat writes v with four decimal places.
func (b *buffer) writeFloat(v float64) *buffer {
	return b.writeDecimal(int(math.Round(v*10000)), 10000)
}

// writeDecimal writes n/denominator without trailing zeros. denominator is a power of ten.
func (b *buffer) writeDecimal(n, denominator int) *buffer {
	output := *b
	if n < 0 {
		output, n = append(output, '-'), -n
	}
	output = strconv.AppendInt(output, int64(n/denominator), 10)
	if n %= denominator; n != 0 {
		output = append(output, '.')
	}
	for n != 0 {
		denominator /= 10
		output, n = append(output, byte('0'+n/denominator)), n%denominator
	}
	*b = output
	return b.write(" ")
}

// writeStringByte writes one byte inside a literal string.
func (b *buffer) writeStringByte(c byte) {
	switch c {
	case '(', ')', '\\':
		*b = append(*b, '\\', c)
	case '\r':
		*b = append(*b, '\\', 'r')
	default:
		*b = append(*b, c)
	}
}

// writeString writes a literal string.
func (b *buffer) writeString(s string) *buffer {
	b.write("(")
	for i := range len(s) {
		b.writeStringByte(s[i])
	}
	return b.write(")")
}

// writeText writes s as a PDF text string.
func (b *buffer) writeText(s string) *buffer { return b.writeString(encodeText(s)) }

// encodeText leaves printable ASCII as it is, and makes anything else UTF-16.
func encodeText(s string) string {
	isASCII := true
	for i := range len(s) {
		isASCII = isASCII && s[i] >= ' ' && s[i] < utf8.RuneSelf-1
	}
	if isASCII {
		return s
	}
	encoded := []byte{0xFE, 0xFF}
	for _, unit := range utf16.Encode([]rune(s)) {
		encoded = binary.BigEndian.AppendUint16(encoded, unit)
	}
	return string(encoded)
}
