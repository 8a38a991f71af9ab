// Package webp encodes lossy WebP with lossless alpha, the only format that every browser supports for compact painted
// images with transparency. It uses a minimal subset of RFC 6386 and RFC 9649.
//
// github.com/gen2brain/webp v0.6.4 is not used. Unless it is built with a tag that go install does not set, it makes
// the
// program depend on glibc, and prefers an installed libwebp, so that the output would differ between machines.
package webp

import (
	"encoding/binary"
	"image"
)

// MaxSide is the maximum width and height that Encode accepts.
const MaxSide = 8192

// Encode returns the file.
func Encode(m *image.NRGBA) []byte {
	const hasAlpha = 0x10
	size := m.Rect.Size()
	file := []byte("RIFF....WEBP")
	chunk := func(name string, body []byte) {
		file = append(binary.LittleEndian.AppendUint32(append(file, name...), uint32(len(body))), body...)
		file = append(file, make([]byte, len(body)%2)...)
	}
	w, h := size.X-1, size.Y-1
	chunk("VP8X", []byte{hasAlpha, 0, 0, 0, byte(w), byte(w >> 8), 0, byte(h), byte(h >> 8), 0})
	chunk("ALPH", encodeAlpha(m))
	chunk("VP8 ", encodeFrame(quantize(m), size))
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8))
	return file
}
