package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulebook/internal/doc"
	"rulebook/internal/project/asset"
	"rulebook/internal/project/design"
	"rulebook/internal/typeset/frame"
)

// newTwoColorImage returns an image that is red on the left, and blue with the given opacity on the right.
func newTwoColorImage(opacity uint8) *image.NRGBA {
	m := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	draw.Draw(m, m.Rect, image.NewUniform(color.NRGBA{B: 255, A: opacity}), image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(0, 0, 16, 32), image.NewUniform(color.NRGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return m
}

func encodeAsset(t *testing.T, format string, m image.Image) *doc.Asset {
	t.Helper()
	var data bytes.Buffer
	var err error
	switch format {
	case "png":
		err = png.Encode(&data, m)
	case "jpeg":
		err = jpeg.Encode(&data, m, nil)
	case "gif":
		err = gif.Encode(&data, m, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return decodeAsset(t, data.Bytes())
}

func decodeAsset(t *testing.T, data []byte) *doc.Asset {
	t.Helper()
	a, err := asset.Decode("image", data)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func readAsset(t *testing.T, name string) *doc.Asset {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return decodeAsset(t, data)
}

func classifyColor(c color.Color) string {
	r, g, b, _ := c.RGBA()
	switch {
	case min(r, g, b) > 0xF000:
		return "white"
	case r == g && g == b:
		return "gray"
	case r > 2*max(g, b):
		return "red"
	case b > 2*max(r, g):
		return "blue"
	}
	return fmt.Sprint(c)
}

// sampleCorners paints a, and returns the names of its corner colors in row order.
func sampleCorners(t *testing.T, a *doc.Asset, options Options) string {
	t.Helper()
	s := newTestDocument(1)
	s.addItem(0, frame.Image{Box: frame.Box{X: 20, Y: 20, Width: 100, Height: 100}, Asset: a})
	page := rasterizeFirstPage(t, s.writePDF(t, options))
	return strings.Join([]string{
		classifyColor(page.At(30, 30)),
		classifyColor(page.At(110, 30)),
		classifyColor(page.At(30, 110)),
		classifyColor(page.At(110, 110)),
	}, " ")
}

func TestEveryImageFormatKeepsItsColors(t *testing.T) {
	paletted := func(right color.Color) image.Image {
		m := image.NewPaletted(image.Rect(0, 0, 32, 32), color.Palette{color.NRGBA{R: 255, A: 255}, right})
		for i := range m.Pix {
			m.Pix[i] = uint8(i / 16 % 2)
		}
		return m
	}
	opaque := map[string]*doc.Asset{
		"png":     encodeAsset(t, "png", newTwoColorImage(255)),
		"jpeg":    encodeAsset(t, "jpeg", newTwoColorImage(255)),
		"gif":     encodeAsset(t, "gif", newTwoColorImage(255)),
		"palette": encodeAsset(t, "png", paletted(color.NRGBA{B: 255, A: 255})),
	}
	for _, name := range []string{"interlaced.png", "16-bit.png", "cmyk.jpg", "progressive.jpg", "lossy.webp",
		"lossless.webp"} {
		opaque[name] = readAsset(t, name)
	}
	for name, a := range opaque {
		if actual := sampleCorners(t, a, Options{}); actual != "red blue red blue" {
			t.Errorf("%s is %s", name, actual)
		}
		if actual := sampleCorners(t, a, Options{Color: design.Gray}); actual != "gray gray gray gray" {
			t.Errorf("%s in gray is %s", name, actual)
		}
	}
	for _, a := range []*doc.Asset{
		encodeAsset(t, "png", newTwoColorImage(0)), encodeAsset(t, "png", paletted(color.NRGBA{B: 255, A: 5})),
		encodeAsset(t, "gif", paletted(color.NRGBA{})),
	} {
		if actual := sampleCorners(t, a, Options{}); actual != "red white red white" {
			t.Errorf("the transparent %s is %s", a.Path, actual)
		}
	}
}

func TestWhiteInALossyWebPStaysWhite(t *testing.T) {
	if actual := sampleCorners(t, readAsset(t, "white.webp"), Options{}); actual != "white white white white" {
		t.Errorf("the corners are %s", actual)
	}
}

func TestEXIFOrientationIsApplied(t *testing.T) {
	// As stored, it is red and white above blue.
	stored := newTwoColorImage(255).SubImage(image.Rect(0, 0, 32, 16)).(*image.NRGBA)
	draw.Draw(stored, image.Rect(0, 8, 32, 16), image.NewUniform(color.NRGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(stored, image.Rect(16, 0, 32, 8), image.White, image.Point{}, draw.Src)
	data, _ := encodeAsset(t, "jpeg", stored).Read()
	for orientation, expected := range map[byte]string{
		1: "red white blue blue", 2: "white red blue blue", 3: "blue blue white red", 4: "blue blue red white",
		5: "red blue white blue", 6: "blue red blue white", 7: "blue white blue red", 8: "white blue red blue",
	} {
		exif := fmt.Appendf(nil, "\xFF\xE1\x00\x1EExif\x00\x00MM\x00*\x00\x00\x00\x08"+
			"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00", orientation)
		a := decodeAsset(t, slices.Concat(data[:2], exif, data[2:]))
		if actual := sampleCorners(t, a, Options{}); actual != expected || (a.Width < a.Height) != (orientation >= 5) {
			t.Errorf("orientation %d is %s at %d × %d, expected %s", orientation, actual, a.Width, a.Height, expected)
		}
	}
}
