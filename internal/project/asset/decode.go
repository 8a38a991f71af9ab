package asset

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
)

// decodedImage is a bitmap with the metadata of its file.
type decodedImage struct {
	bitmap
	metadata
	// isLossy is set if the file's compression has already lost detail.
	isLossy bool
}

// decodeToSRGB is decodeScaled followed by conversion to sRGB.
func decodeToSRGB(data []byte, width, height int) (decodedImage, error) {
	d, err := decodeScaled(data, width, height)
	if err == nil {
		table, _ := d.colorSpace.ToSRGB() // An unusable profile was reported when the file was loaded.
		d.bitmap = d.convertColors(table)
	}
	return d, err
}

// decodeScaled decodes data at width × height pixels, in the orientation and color space in which it is stored.
func decodeScaled(data []byte, width, height int) (d decodedImage, err error) {
	if bytes.HasPrefix(data, []byte(pngSignature)) {
		if f, err := parsePNG(data); err == nil && f.isStreamable() {
			rows, err := f.readRows()
			if d.metadata = f.metadata; err == nil {
				d.bitmap, err = rows.scale(width, height)
			}
			return d, err
		}
	}
	c, err := parseContainer(data)
	if err != nil {
		return d, err
	}
	m, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return d, err
	}
	d.metadata, d.isLossy = c.metadata, true
	switch m := m.(type) {
	case *image.YCbCr:
		d.bitmap = scaleYCbCr(m, nil, width, height, c.format == "webp")
	case *image.NYCbCrA:
		d.bitmap = scaleYCbCr(&m.YCbCr, m, width, height, true)
	default:
		d.isLossy = c.format == "jpeg"
		d.bitmap, err = newImageReader(m, c.colorSpace.Channels == 1).scale(width, height)
	}
	return d, err
}

// newImageReader returns the rows of m. With isGray, an image in a general format is reduced to gray and alpha.
func newImageReader(m image.Image, isGray bool) rowReader {
	bounds := m.Bounds()
	layout := pixelLayout{bounds.Dx(), bounds.Dy(), 4, true}
	switch m := m.(type) {
	case *image.Gray:
		return newMemoryReader(m.Pix, m.Stride, pixelLayout{layout.width, layout.height, 1, false})
	case *image.CMYK:
		return newMemoryReader(m.Pix, m.Stride, pixelLayout{layout.width, layout.height, 4, false})
	case *image.NRGBA:
		if !isGray {
			return newMemoryReader(m.Pix, m.Stride, layout)
		}
	}
	row, y := image.NewNRGBA(image.Rect(0, 0, bounds.Dx(), 1)), bounds.Min.Y
	fillRow := func() { draw.Draw(row, row.Rect, m, image.Pt(bounds.Min.X, y), draw.Src) }
	if m, ok := m.(*image.Paletted); ok {
		var palette [256][4]byte
		for i, entry := range m.Palette {
			c := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = [4]byte{c.R, c.G, c.B, c.A}
		}
		fillRow = func() {
			for x, index := range m.Pix[m.PixOffset(bounds.Min.X, y):][:bounds.Dx()] {
				*(*[4]byte)(row.Pix[4*x:]) = palette[index]
			}
		}
	}
	if isGray {
		layout.channels = 2
	}
	return rowReader{layout, func() ([]byte, error) {
		fillRow()
		for x := 0; isGray && x < layout.width; x++ {
			row.Pix[2*x], row.Pix[2*x+1] = row.Pix[4*x], row.Pix[4*x+3]
		}
		y++
		return row.Pix[:layout.width*layout.channels], nil
	}}
}

// scaleYCbCr scales each plane before it converts to RGB, so that fewer pixels are converted. withAlpha may be nil.
// isLimitedRange is for lossy WebP, whose luma runs from 16 to 235.
func scaleYCbCr(m *image.YCbCr, withAlpha *image.NYCbCrA, width, height int, isLimitedRange bool) bitmap {
	scalePlane := func(data []byte, stride int, size image.Point) []byte {
		rows := newMemoryReader(data, stride, pixelLayout{size.X, size.Y, 1, false})
		scaled, _ := rows.scale(width, height) // Reading memory cannot fail.
		return scaled.data
	}
	size := m.Rect.Size()
	lastOffset := m.COffset(size.X-1, size.Y-1)
	chromaSize := image.Pt(lastOffset%m.CStride+1, lastOffset/m.CStride+1)
	luma := scalePlane(m.Y, m.YStride, size)
	blue, red := scalePlane(m.Cb, m.CStride, chromaSize), scalePlane(m.Cr, m.CStride, chromaSize)
	if isLimitedRange {
		expandRange := func(plane []uint8, from, to, span int) {
			for i, level := range plane {
				plane[i] = uint8(min(max(to+(int(level)-from)*255/span, 0), 255))
			}
		}
		expandRange(luma, 16, 0, 219)
		expandRange(blue, 128, 128, 224)
		expandRange(red, 128, 128, 224)
	}
	out := newBitmap(pixelLayout{width, height, 4, true})
	for i, y := range luma {
		r, g, b := color.YCbCrToRGB(y, blue[i], red[i])
		*(*[4]byte)(out.data[4*i:]) = [4]byte{r, g, b, 0xFF}
	}
	if withAlpha != nil {
		for i, alpha := range scalePlane(withAlpha.A, withAlpha.AStride, size) {
			out.data[4*i+3] = alpha
		}
	}
	return out
}
