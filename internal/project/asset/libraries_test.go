package asset

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"testing"

	"golang.org/x/image/draw"
)

// BenchmarkAgainstLibraries compares this package's codecs and scaler with the libraries that could replace them.
func BenchmarkAgainstLibraries(b *testing.B) {
	const width, height, scaledWidth, scaledHeight = 2400, 1800, 1000, 750
	m, a := newNoiseImage(b, width, height)
	data, _ := a.Read()
	pixels := bitmap{pixelLayout{width, height, 4, true}, m.Pix}
	small := pixels.scale(scaledWidth, scaledHeight)
	photograph, _ := encodeJPEG(pixels, 90)
	for _, test := range []struct {
		name string
		run  func()
	}{
		{"decode/asset", func() { _, _ = decodeScaled(data, scaledWidth, scaledHeight) }}, // This includes scaling.
		{"decode/library", func() { _, _ = png.Decode(bytes.NewReader(data)) }},
		{"verify/asset", func() { _ = verifyJPEG(photograph) }},
		{"verify/library", func() { _, _ = jpeg.Decode(bytes.NewReader(photograph)) }},
		{"scale/asset", func() { pixels.scale(scaledWidth, scaledHeight) }},
		{"scale/library", func() {
			scaled := image.NewRGBA(image.Rect(0, 0, scaledWidth, scaledHeight))
			draw.BiLinear.Scale(scaled, scaled.Rect, m, m.Rect, draw.Src, nil)
		}},
		{"encode/asset", func() { encodePNG(small) }},
		{"encode/library", func() { _ = png.Encode(new(bytes.Buffer), small.toNRGBA()) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				test.run()
			}
		})
	}
}
