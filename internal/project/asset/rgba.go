package asset

import (
	"encoding/binary"
	"image"
	"image/draw"
	"math"
	"slices"
	"strings"

	"rulebook/internal/doc"
)

// DecodeRGBA returns the raster image a in sRGB, with its orientation applied, scaled to width × height pixels.
func DecodeRGBA(a *doc.Asset, width, height int) (*image.RGBA, error) {
	data, err := readSource(a)
	if err != nil {
		return nil, err
	}
	if swapsAxes(a.Orientation) {
		width, height = height, width
	}
	d, err := decodeToSRGB(data, width, height)
	if err != nil {
		return nil, newCorruptError(a.Name, strings.TrimPrefix(a.MediaType, "image/"), err)
	}
	m := d.applyOrientation(a.Orientation).toNRGBA()
	premultiplied := (*image.RGBA)(m)
	if !d.isOpaque() {
		draw.Draw(premultiplied, m.Rect, m, image.Point{}, draw.Src)
	}
	return premultiplied, nil
}

// IsOpaque reports whether the raster image a has no visible transparency.
func IsOpaque(a *doc.Asset) (bool, error) {
	if a.MediaType == "image/jpeg" {
		return true, nil
	}
	const maxSide = 256
	files, err := deriveFiles(a, "opaque", func(data []byte) ([][]byte, error) {
		if layer := parseLayer(data); layer != nil {
			return [][]byte{{1}}, nil
		}
		d, err := decodeScaled(data, min(a.Width, a.Height, maxSide), min(a.Width, a.Height, maxSide))
		if !d.isOpaque() {
			return [][]byte{{0}}, err
		}
		return [][]byte{{1}}, err
	})
	return err == nil && files[0][0] == 1, err
}

// EncodeOpaquePNG encodes m without its alpha channel, and records its resolution.
func EncodeOpaquePNG(m *image.RGBA, dpi float64) []byte {
	const headerEnd, metersPerInch = 33, 0.0254
	width, height := m.Rect.Dx(), m.Rect.Dy()
	w := newPNGWriter(pixelLayout{width, height, 3, false}, defaultCompression)
	filtered, previous := make([]byte, 1+3*width), make([]byte, 4*width)
	filtered[0] = upFilter
	for y := range height {
		row := m.Pix[y*m.Stride:][:4*width]
		for x := range width {
			for c := range 3 {
				filtered[1+3*x+c] = row[4*x+c] - previous[4*x+c]
			}
		}
		w.writeRow(filtered)
		previous = row
	}
	density := binary.BigEndian.AppendUint32(nil, uint32(math.Round(dpi/metersPerInch)))
	return slices.Insert(w.finish(), headerEnd,
		appendPNGChunk(nil, "pHYs", slices.Concat(density, density, []byte{1}))...)
}
