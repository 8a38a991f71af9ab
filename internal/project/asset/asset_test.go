package asset

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"rulebook/internal/doc"
)

// encodeSamples returns an image of 3 × 2 pixels in each format.
func encodeSamples(t *testing.T) map[string][]byte {
	sample := image.NewGray(image.Rect(0, 0, 3, 2))
	var p, j, g bytes.Buffer
	webp, err := base64.StdEncoding.DecodeString(
		"UklGRjwAAABXRUJQVlA4IDAAAADQAQCdASoDAAIAAgA0JaACdLoB+AADsAD+8MQL/yC5YXXI1/8gP+QH/ID/+PIAAAA=")
	if err := errors.Join(err, png.Encode(&p, sample), jpeg.Encode(&j, sample, nil),
		gif.Encode(&g, sample, nil)); err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{"png": p.Bytes(), "jpeg": j.Bytes(), "gif": g.Bytes(), "webp": webp}
}

func TestContentDecidesTheFormat(t *testing.T) {
	for format, data := range encodeSamples(t) {
		asset, err := Decode("art/Épée #1.bmp", data)
		if err != nil {
			t.Fatal(err)
		}
		path := regexp.MustCompile(`^images/epee-1-[0-9a-f]{8}\.` + strings.Replace(format, "jpeg", "jpg", 1) + "$")
		if asset.MediaType != "image/"+format || asset.Width != 3 || asset.Height != 2 ||
			!path.MatchString(asset.Path) {
			t.Errorf("%s gave %s, %d × %d, at %s", format, asset.MediaType, asset.Width, asset.Height, asset.Path)
		}
		if _, err := Decode("cut", data[:len(data)-4]); err == nil ||
			!strings.HasPrefix(err.Error(), "cut is corrupt") {
			t.Errorf("a truncated %s gave %v", format, err)
		}
	}
}

func TestInvalidFilesAreRejected(t *testing.T) {
	for data, expected := range map[string]string{
		"":                                   "is empty",
		"version https://git-lfs.github.com": "git lfs pull",
		"BM":                                 "is not a PNG, JPEG, GIF, WebP or SVG",
		"GIF89a\xff\xff\xff\xff\x00\x00\x00": "65535 × 65535, over the limit of 400 million pixels",
		"GIF89a\x00\x00\x00\x00\x00\x00\x00": "has no pixels",
	} {
		if _, err := Decode("a.png", []byte(data)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q gave %v, expected %q", data, err, expected)
		}
	}
}

func TestInvalidSizeIsAnErrorAtItsPosition(t *testing.T) {
	for value, isValid := range map[string]bool{"auto": true, "2.5cm": true, "big": false,
		"0": false, "-3mm": false, "2,5cm": false, "3 parsecs": false, "": false} {
		setting := doc.Setting{Key: "width", Value: value}
		setting.Pos.File, setting.Pos.Line, setting.Pos.Col = "a.md", 3, 9
		_, diagnostics := ParseSize(&doc.Image{Attrs: doc.Attrs{Settings: []doc.Setting{setting}}})
		if isValid != (len(diagnostics) == 0) || !isValid && !strings.HasPrefix(diagnostics.String(), "a.md:3:9: ") {
			t.Errorf("%q gives %q", value, diagnostics)
		}
	}
}
