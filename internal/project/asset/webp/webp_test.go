package webp

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/webp"
)

func TestDecoderReproducesTheImage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, paint := range map[string]func(x, y int) color.NRGBA{
		"flat":  func(int, int) color.NRGBA { return color.NRGBA{200, 30, 90, 128} },
		"ramps": func(x, y int) color.NRGBA { return color.NRGBA{byte(x), byte(y), byte(x/2 + y/2), byte(x * y)} },
		"noise": func(int, int) color.NRGBA {
			return color.NRGBA{0, byte(random.IntN(256)), 0, byte(random.IntN(256))}
		},
		"edges": func(x, y int) color.NRGBA {
			level := byte((x/16 + y/5) % 2 * 255)
			return color.NRGBA{level, level, level, byte(x / 40 % 2 * 255)}
		},
	} {
		for _, size := range []image.Point{{1, 1}, {17, 3}, {250, 131}} {
			m := image.NewNRGBA(image.Rectangle{Max: size})
			for i := range size.X * size.Y {
				m.SetNRGBA(i%size.X, i/size.X, paint(i%size.X, i/size.X))
			}
			decoded, err := webp.Decode(bytes.NewReader(Encode(m)))
			if err != nil || decoded.Bounds() != m.Rect {
				t.Fatalf("%s at %v: %v", name, size, err)
			}
			result, squares := decoded.(*image.NYCbCrA), 0.0
			for i := range size.X * size.Y {
				expected, actual := m.NRGBAAt(i%size.X, i/size.X), result.NYCbCrAAt(i%size.X, i/size.X)
				if actual.A != expected.A {
					t.Fatalf("%s at %v: pixel %d has an alpha of %d, expected %d", name, size, i, actual.A, expected.A)
				}
				y, cb, cr := color.RGBToYCbCr(expected.R, expected.G, expected.B)
				if expected.A > 0 {
					squares += math.Pow(float64(actual.Y)-16-float64(y)*219/255, 2)
				}
				for _, pair := range [][2]uint8{{cb, actual.Cb}, {cr, actual.Cr}} {
					if name != "noise" && expected.A > 0 &&
						math.Abs(float64(pair[1])-128-(float64(pair[0])-128)*224/255) > 8 {
						t.Fatalf("%s at %v: pixel %d is %v, expected %v", name, size, i, actual, expected)
					}
				}
			}
			if rmsError := math.Sqrt(squares / float64(size.X*size.Y)); rmsError > 5 {
				t.Errorf("%s at %v: the light is off by %.1f levels", name, size, rmsError)
			}
		}
	}
}
