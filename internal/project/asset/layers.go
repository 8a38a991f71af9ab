package asset

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"

	"rulebook/internal/doc"
)

// Layer is an opaque image in an encoding that PDF supports.
type Layer struct {
	Width, Height, Depth int
	// Channels is 1 for gray or for indexes into the RGB Palette, 3 for RGB and 4 for CMYK.
	Channels int
	Palette  []byte
	// Data is a complete file if JPEG is set, and otherwise the IDAT stream of a PNG.
	JPEG bool
	Data []byte
}

// DeriveLayers returns the sRGB or gray color of a, and its alpha or nil, at no more than width × height pixels. The
// caller
// must apply a.Orientation. The file's compressed data is reused whenever possible.
func DeriveLayers(a *doc.Asset, width, height int, toGray bool) (colors, alpha *Layer, err error) {
	width, height = min(max(width, 1), a.Width), min(max(height, 1), a.Height)
	isUnchanged := width == a.Width && height == a.Height && !toGray && !a.NeedsColorConversion
	if swapsAxes(a.Orientation) {
		width, height = height, width
	}
	if isUnchanged {
		data, err := a.Read()
		if err != nil {
			return nil, nil, err
		}
		if layer := parseLayer(data); layer != nil {
			return layer, nil, nil
		}
	}
	files, err := deriveFiles(a, fmt.Sprint("layers ", width, height, toGray), func(data []byte) ([][]byte, error) {
		if isUnchanged && a.MediaType == "image/png" {
			if f, err := parsePNG(data); err == nil && f.isStreamable() {
				colors, alpha, err := f.splitAlpha()
				return [][]byte{colors, alpha}, err
			}
		}
		return encodeLayers(data, width, height, toGray)
	})
	if err != nil {
		return nil, nil, err
	}
	return parseLayer(files[0]), parseLayer(files[1]), nil
}

// encodeLayers returns a color file and an alpha file, which may be empty. Only a lossy source is encoded with loss.
func encodeLayers(data []byte, width, height int, toGray bool) (files [][]byte, err error) {
	const quality = 90
	d, err := decodeToSRGB(data, width, height)
	if err != nil {
		return nil, err
	}
	files = make([][]byte, 2)
	colors, alpha := d.splitAlpha()
	if !d.isOpaque() {
		files[1] = encodePNG(alpha)
	}
	if toGray {
		colors = colors.toGray()
	}
	if d.isLossy {
		files[0], err = encodeJPEG(colors, quality)
	} else {
		files[0] = encodePNG(colors)
	}
	return files, err
}

// parseLayer accepts a JPEG, or a PNG that is opaque, not interlaced, and at most 8 bits deep. It returns nil for any
// other data.
func parseLayer(data []byte) *Layer {
	if bytes.HasPrefix(data, []byte(pngSignature)) {
		f, err := parsePNG(data)
		if err != nil || f.depth > 8 || f.interlaced || f.hasColorKey || f.getLayout().hasAlpha {
			return nil
		}
		layer := &Layer{
			Width: f.width, Height: f.height, Depth: f.depth, Channels: f.getLayout().channels,
			Data: f.joinCompressed(),
		}
		if f.colorType == pngIndexed {
			layer.Palette = f.palette
		}
		return layer
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	layer := &Layer{Width: config.Width, Height: config.Height, Depth: 8, Channels: 3, JPEG: true, Data: data}
	switch config.ColorModel {
	case color.GrayModel:
		layer.Channels = 1
	case color.CMYKModel:
		layer.Channels = 4
	}
	return layer
}
