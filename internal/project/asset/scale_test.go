package asset

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/testenv"
)

// newNoiseImage returns a PNG whose rows use every filter.
func newNoiseImage(t testing.TB, width, height int) (*image.NRGBA, *doc.Asset) {
	t.Helper()
	random, m := rand.New(rand.NewPCG(1, 2)), image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range m.Pix {
		x, y := i%m.Stride/4, i/m.Stride
		m.Pix[i] = byte(x*(y/8%3) + y*(x/16%2) + random.IntN(1+y%4*y%40))
	}
	var data bytes.Buffer
	if err := png.Encode(&data, m); err != nil {
		t.Fatal(err)
	}
	a, err := Decode("noise.png", data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return m, a
}

func TestScalingAveragesEachArea(t *testing.T) {
	m, a := newNoiseImage(t, 90, 60)
	data, _ := a.Read()
	for _, size := range []image.Point{{90, 60}, {40, 25}, {1, 1}} {
		p, err := decodeScaled(data, size.X, size.Y)
		if err != nil {
			t.Fatal(err)
		}
		// Subdivide each pixel so that every part lies in one output pixel.
		sums := make([][4]float64, size.X*size.Y)
		for y := range 60 * 5 {
			for x := range 90 * 4 {
				c, sum := m.NRGBAAt(x/4, y/5), &sums[y*size.Y/300*size.X+x*size.X/360]
				alpha := float64(c.A)
				*sum = [4]float64{
					sum[0] + alpha*float64(c.R), sum[1] + alpha*float64(c.G), sum[2] + alpha*float64(c.B),
					sum[3] + alpha,
				}
			}
		}
		for i, level := range p.data {
			sum := sums[i/4]
			expected := sum[i%4] / sum[3]
			if i%4 == 3 {
				expected = sum[3] * float64(len(sums)) / (300 * 360)
			}
			if math.Abs(float64(level)-expected) > 0.6 {
				t.Fatalf("at %v, byte %d is %d, expected %.2f", size, i, level, expected)
			}
		}
	}
}

func TestSplittingAlphaIsLossless(t *testing.T) {
	m, a := newNoiseImage(t, 90, 60)
	data, _ := a.Read()
	file, _ := parsePNG(data)
	colorFile, alphaFile, err := file.splitAlpha()
	colors, colorErr := png.Decode(bytes.NewReader(colorFile))
	alpha, alphaErr := png.Decode(bytes.NewReader(alphaFile))
	if err != nil || colorErr != nil || alphaErr != nil {
		t.Fatal(err, colorErr, alphaErr)
	}
	for i := range 90 * 60 {
		c, a := colors.At(i%90, i/90).(color.RGBA), alpha.At(i%90, i/90).(color.Gray)
		if actual, expected := (color.NRGBA{c.R, c.G, c.B, a.Y}), m.NRGBAAt(i%90, i/90); actual != expected {
			t.Fatalf("pixel %d is %v, expected %v", i, actual, expected)
		}
	}
}

func TestOrientationIsApplied(t *testing.T) {
	stored := bitmap{pixelLayout{3, 2, 1, false}, []byte("abcdef")}
	for orientation, expected := range []string{
		1: "abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead",
	} {
		if actual := string(stored.applyOrientation(orientation).data); orientation > 0 && actual != expected {
			t.Errorf("orientation %d gives %s, expected %s", orientation, actual, expected)
		}
	}
}

func TestCacheDoesNotChangeResults(t *testing.T) {
	_, a := newNoiseImage(t, 600, 500)
	read, reads := a.Read, 0
	a.Read = func() ([]byte, error) { reads++; return read() }
	t.Setenv("RULEBOOK_CACHE", "off")
	expected, err := DeriveCopies(a, []int{400, 100}, true)
	if err != nil || len(expected) != 2 || expected[0].Width != 100 || expected[1].MediaType != "image/webp" {
		t.Fatalf("%d copies: %v", len(expected), err)
	}
	dir := t.TempDir()
	t.Setenv("RULEBOOK_CACHE", dir)
	for _, step := range []struct {
		name    string
		corrupt func([]byte) []byte
		reads   int
	}{
		{"empty", nil, 1}, {"full", nil, 0}, {"truncated", func(b []byte) []byte { return b[:len(b)/2] }, 1},
		{"altered", func(b []byte) []byte { b[len(b)/2]++; return b }, 1}, {"rewritten", nil, 0},
	} {
		entries, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
		for _, entry := range entries {
			if data, _ := os.ReadFile(entry); step.corrupt != nil {
				_ = os.WriteFile(entry, step.corrupt(data), 0o600)
			}
		}
		reads = 0
		if actual, err := DeriveCopies(a, []int{400, 100}, true); err != nil || !reflect.DeepEqual(actual, expected) ||
			reads != step.reads {
			t.Errorf("with the cache %s, the image was read %d times: %v", step.name, reads, err)
		}
	}
}

func TestHundredMegapixelImageIsScaled(t *testing.T) {
	testenv.MarkIntegration(t)
	t.Setenv("RULEBOOK_CACHE", "off")
	const side = 10_000
	w := newPNGWriter(pixelLayout{side, side, 1, false}, fastCompression)
	row := append([]byte{noFilter}, bytes.Repeat([]byte{0, 200}, side/2)...)
	for range side {
		w.writeRow(row)
	}
	a, err := Decode("map.png", w.finish())
	if err != nil {
		t.Fatal(err)
	}
	copies, err := DeriveCopies(a, []int{1000}, true)
	if err != nil {
		t.Fatal(err)
	}
	if m, err := png.Decode(bytes.NewReader(copies[0].Data)); err != nil || m.Bounds().Dx() != 1000 ||
		m.At(999, 999) != (color.Gray{100}) {
		t.Errorf("the copy is wrong: %v", err)
	}
}
